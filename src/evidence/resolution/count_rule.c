/* The criterion for a given number of clusters. Where no resolution gives it, a finer partition is
 * merged down to it; and where the optimizer would merge further, pins hold the clusters apart. */
#include <math.h>
#include <stdio.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/criterion.h"
#include "graph/graph.h"

/* The subject's pins, numbered from 0 among the connected nodes. */
static ms_status copy_pins(const ms_subject *subject, int32_t *pins, int32_t *groups,
                           ms_context *context) {
    for (int32_t node = 0; node < subject->graph->info.nodes; node++)
        pins[node] = subject->optimizer.pins ? subject->optimizer.pins[node] : -1;
    return ms_labels_renumber(pins, subject->graph->info.nodes, subject->graph, groups, context);
}

static ms_status prepare(ms_judge *judge, ms_context *context) {
    const ms_subject *subject = &judge->subject;
    const ms_graph_info *info = &subject->graph->info;
    int32_t wanted = judge->wanted, groups = 0, least = MS_MAX(subject->optimizer.min_size, 1);
    int32_t *pins = MS_TAKE(judge->pool, pins, info->nodes);
    int32_t *sizes = MS_TAKE(judge->pool, sizes, info->nodes);
    if (judge->pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(copy_pins(subject, pins, &groups, context));
    if (subject->optimizer.max_clusters > 0 && wanted > subject->optimizer.max_clusters)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`clusters=%d` is more than `max-clusters=%d`",
                       wanted, subject->optimizer.max_clusters);
    if (wanted < groups)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`clusters=%d` is too few, as the pins make %d clusters", wanted, groups);
    int64_t needed = (int64_t)wanted * least;
    for (int32_t node = 0; node < info->nodes; node++)
        needed += pins[node] >= 0 && ++sizes[pins[node]] > least;
    if (needed > info->nodes - info->isolated)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`clusters=%d` needs %lld connected nodes%s%s, and the graph has %d", wanted,
                       (long long)needed, least > 1 ? " of this `min-size`" : "",
                       groups > 0 ? " with these pins" : "", info->nodes - info->isolated);
    judge->many = wanted + (needed + least <= info->nodes - info->isolated);
    return MS_OK;
}

/* Pins one free node of each cluster that has no pin yet, largest first, up to the number wanted.
 * NULL labels put every node alone. */
static void pin_more(const ms_judge *judge, const int32_t *labels, int32_t *pins, int32_t *groups,
                     int32_t *member) {
    enum { NONE = -1, PINNED = -2 };
    const ms_graph *graph = judge->subject.graph;
    for (int32_t node = 0; node < graph->info.nodes; node++)
        member[node] = NONE;
    for (int32_t node = 0; node < graph->info.nodes; node++) {
        int32_t cluster = labels ? labels[node] : node;
        if (graph->live[node] && (pins[node] >= 0 || member[cluster] == NONE))
            member[cluster] = pins[node] >= 0 ? PINNED : node;
    }
    for (int32_t cluster = 0; cluster < graph->info.nodes && *groups < judge->wanted; cluster++)
        if (member[cluster] >= 0)
            pins[member[cluster]] = (*groups)++;
}

static ms_status force(const ms_judge *judge, const ms_sweep_level *level, int32_t *labels,
                       ms_pool *pool, ms_context *context) {
    MS_TRY(ms_judge_resume(judge, level, judge->wanted, labels, context));
    if (ms_count_clusters(judge->subject.graph, labels) == judge->wanted)
        return MS_OK;
    ms_judge pinned = *judge;
    int32_t nodes = judge->subject.graph->info.nodes, groups = 0;
    int32_t *pins = MS_TAKE(pool, pins, nodes), *member = MS_TAKE(pool, member, nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(copy_pins(&judge->subject, pins, &groups, context));
    pin_more(judge, labels, pins, &groups, member);
    pin_more(judge, level->labels, pins, &groups, member);
    pin_more(judge, NULL, pins, &groups, member);
    pinned.subject.optimizer.pins = pins;
    return ms_judge_resume(&pinned, level, judge->wanted, labels, context);
}

/* Of the levels with the number wanted, the one nearest the middle of their range; else the first
 * with more; else the last. */
static const ms_sweep_level *find_nearest(const ms_sweep *sweep, int32_t wanted) {
    const ms_sweep_level *end = sweep->levels + sweep->level_count, *nearest = sweep->levels;
    double lowest = INFINITY, highest = 0, distance = INFINITY;
    while (nearest->clusters < wanted && nearest + 1 < end)
        nearest++;
    for (const ms_sweep_level *at = sweep->levels; at < end; at++)
        if (at->clusters == wanted) {
            lowest = MS_MIN(lowest, at->resolution);
            highest = at->resolution;
        }
    for (const ms_sweep_level *at = sweep->levels; at < end; at++) {
        double off_middle = fabs(log(at->resolution / lowest) - log(highest / at->resolution));
        if (at->clusters == wanted && off_middle < distance) {
            distance = off_middle;
            nearest = at;
        }
    }
    return nearest;
}

static ms_status choose(const ms_judge *judge, const ms_sweep *sweep, ms_sweep_level *levels,
                        ms_resolution *choice, int32_t *labels, ms_context *context) {
    (void)levels;
    const ms_sweep_level *level = find_nearest(sweep, judge->wanted);
    choice->resolution = level->resolution;
    bool hits = level->clusters == judge->wanted;
    if (hits)
        snprintf(choice->reason, MS_REASON_SIZE, "the number asked for");
    else
        snprintf(choice->reason, MS_REASON_SIZE,
                 "the number asked for, by %s its %d, as no resolution gave just so many",
                 level->clusters > judge->wanted ? "merging" : "dividing", level->clusters);
    if (hits && !judge->grains.graph) {
        memcpy(labels, level->labels, (size_t)judge->subject.graph->info.nodes * sizeof *labels);
        return MS_OK;
    }
    ms_pool pool = {0};
    ms_status status = force(judge, level, labels, &pool, context);
    ms_pool_release(&pool);
    return status;
}

static ms_status accepts(const ms_judge *judge, const ms_resolution *choice, const int32_t *labels,
                         int32_t clusters, bool *accepted, ms_context *context) {
    *accepted = false;
    return clusters == judge->wanted
               ? ms_judge_scores_no_less(judge, choice, labels, accepted, context)
               : MS_OK;
}

const ms_criterion ms_criterion_count = {"none", prepare, .choose = choose, .accepts = accepts};
