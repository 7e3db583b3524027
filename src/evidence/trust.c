/* The first jobs each cluster one resample. The rest find what noise would show: each clusters a
 * null graph or, among points, looks for the gap around one cluster. */
#include <modscope/trust.h>

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/edges.h"
#include "evidence/gap.h"
#include "evidence/locality.h"
#include "evidence/null.h"
#include "evidence/resample.h"
#include "evidence/study.h"
#include "measure/cuts.h"

/* A large graph's runs cost more and differ less, so it gets fewer. */
enum { MOST_RESAMPLES = 20, LEAST_RESAMPLES = 5, RESAMPLED_EDGES = 5000000 };
enum { RESAMPLES_PER_NULL = 2 };
/* The partition may come from a longer search than the null graphs get, and a background is
 * sparser, and so easier to cut, than nulls that also hold the edges of the true clusters. */
static const double SEARCH_ALLOWANCE = 1.15;

typedef struct trust {
    ms_study study;
    ms_null_sampler sampler;
    ms_subject bordered; /* for the gaps among points */
    ms_groups groups;
    double density;
    ms_cut *cuts;
    ms_trust_basis basis;
    double *jaccards; /* resamples × groups; NaN where a resample holds none of the group */
    double *chance;   /* the highest contrast in each null graph, or each group's separation */
} trust;

static ms_status plan(ms_study *study, const void *labels, ms_context *context) {
    trust *self = (trust *)study;
    ms_optimizer_options *optimizer = &study->subject.optimizer;
    optimizer->initial_count = 0;
    optimizer->pins = NULL;
    optimizer->logits = NULL;
    const ms_graph *graph = study->subject.graph;
    MS_TRY(ms_groups_build(labels, graph->info.nodes, graph->live, &study->pool, &self->groups,
                           context));
    MS_TRY(ms_null_fit_fairly(&study->subject, MS_NULL_AUTOMATIC, &study->pool, &self->sampler,
                              context));
    self->density = ms_edge_density(graph);
    ms_null null = self->sampler.null;
    if (ms_null_moves_edges(null) && ms_looks_like_neighbors(self->sampler.subject->graph, labels))
        null = MS_NULL_AUTOMATIC;
    if (null == MS_NULL_UNIMODAL)
        MS_TRY(ms_border_prepare(&study->subject, &study->pool, &self->bordered, context));
    int64_t affordable = MS_MAX(RESAMPLED_EDGES / (graph->info.edges + 1), LEAST_RESAMPLES);
    int32_t resamples = (int32_t)MS_MIN(affordable, MOST_RESAMPLES), groups = self->groups.count;
    self->basis = (ms_trust_basis){resamples, ms_resampled_of(&study->subject), null};

    study->planned = resamples;
    if (groups > 1 && null != MS_NULL_AUTOMATIC)
        study->planned += null == MS_NULL_UNIMODAL ? groups : resamples / RESAMPLES_PER_NULL;
    study->job_bytes += ms_null_bytes(&study->subject);
    MS_TAKE(&study->pool, self->cuts, groups);
    MS_TAKE(&study->pool, self->jaccards, (size_t)resamples * (size_t)groups);
    MS_TAKE(&study->pool, self->chance, study->planned - resamples);
    if (study->pool.failed)
        return MS_FAIL_MEMORY(context);
    /* The contrasts are to be set against those of the nulls, whose weights may be capped. */
    return ms_measure_cuts(self->sampler.subject->graph, self->density, &self->groups, self->cuts,
                           context);
}

/* The clusters of a graph drawn for a job, which may have no edges and so none. */
static ms_status find_groups(const ms_study *study, const ms_graph *graph, ms_random *random,
                             ms_pool *pool, ms_groups *found, ms_context *context) {
    int32_t *labels = MS_TAKE(pool, labels, graph->info.nodes);
    if (!labels)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_study_optimize_drawn(study, graph, random, labels, NULL, context));
    return ms_groups_build(labels, graph->info.nodes, graph->live, pool, found, context);
}

/* Only the nodes that have a cluster in both partitions count. */
static ms_status match(const ms_groups *given, const ms_groups *found, const int32_t *nodes,
                       ms_pool *pool, double *jaccards, ms_context *context) {
    int32_t *present = MS_TAKE(pool, present, given->count);
    int32_t *shared = MS_TAKE(pool, shared, given->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t group = 0; group < given->count; group++)
        jaccards[group] = NAN;
    for (int32_t k = 0; k < found->members; k++)
        if (given->of_node[nodes[found->member[k]]] >= 0)
            present[given->of_node[nodes[found->member[k]]]]++;
    for (int32_t cluster = 0; cluster < found->count; cluster++) {
        ms_members members = ms_group_members(found, cluster);
        double size = 0;
        for (int32_t i = 0; i < members.count; i++) {
            int32_t group = given->of_node[nodes[members.point[i]]];
            if (group >= 0) {
                shared[group]++;
                size++;
            }
        }
        for (int32_t i = 0; i < members.count; i++) {
            int32_t group = given->of_node[nodes[members.point[i]]];
            if (group < 0)
                continue;
            jaccards[group] =
                fmax(jaccards[group], shared[group] / (size + present[group] - shared[group]));
            shared[group] = 0;
        }
    }
    return MS_OK;
}

static ms_status match_resample(const trust *self, ms_random *random, ms_pool *pool,
                                double *jaccards, ms_context *context) {
    const ms_subject *subject = &self->study.subject;
    int32_t *nodes = MS_TAKE(pool, nodes, subject->graph->info.nodes);
    if (!nodes)
        return MS_FAIL_MEMORY(context);
    ms_graph *graph = NULL;
    MS_TRY(ms_resample(subject, random, nodes, &graph, context));
    ms_groups found;
    ms_status status = find_groups(&self->study, graph, random, pool, &found, context);
    ms_graph_free(graph);
    MS_TRY(status);
    return match(&self->groups, &found, nodes, pool, jaccards, context);
}

static ms_status highest_contrast(const trust *self, const ms_graph *graph, ms_random *random,
                                  ms_pool *pool, double *highest, ms_context *context) {
    ms_groups found;
    MS_TRY(find_groups(&self->study, graph, random, pool, &found, context));
    ms_cut *cuts = MS_TAKE(pool, cuts, found.count);
    if (!cuts)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_measure_cuts(graph, self->density, &found, cuts, context));
    *highest = 0;
    for (int32_t group = 0; group < found.count; group++)
        *highest = fmax(*highest, cuts[group].contrast);
    return MS_OK;
}

static ms_status measure_null(const trust *self, ms_random *random, ms_pool *pool, double *highest,
                              ms_context *context) {
    ms_graph *graph = NULL;
    MS_TRY(ms_null_draw(&self->sampler, random, &graph, context));
    ms_status status = highest_contrast(self, graph, random, pool, highest, context);
    ms_graph_free(graph);
    return status;
}

/* A dense cluster in a thin background has no gap around it, so only its own side need be denser
 * than the border. */
static ms_status measure_gap(const trust *self, int32_t group, ms_random *random, ms_pool *pool,
                             double *separation, ms_context *context) {
    const ms_groups *groups = &self->groups;
    int32_t nearest = self->cuts[group].nearest;
    ms_members sets[2] = {ms_group_members(groups, group)};
    *separation = NAN;
    if (sets[0].count < MS_GAP_LEAST_POINTS)
        return MS_OK;
    if (nearest >= 0 && ms_group_size(groups, nearest) >= MS_GAP_LEAST_POINTS) {
        sets[1] = ms_group_members(groups, nearest);
    } else {
        int32_t *rest = MS_TAKE(pool, rest, groups->members);
        if (!(sets[1].point = rest))
            return MS_FAIL_MEMORY(context);
        for (int32_t k = 0; k < groups->members; k++)
            if (groups->of_node[groups->member[k]] != group)
                rest[sets[1].count++] = groups->member[k];
    }
    ms_gap gap;
    MS_TRY(ms_gap_between(&self->bordered, sets, random, &gap, context));
    /* The largest of n normal numbers is about √(2 ln n). */
    if (gap.points > 0)
        *separation = gap.from_first / sqrt(2 * log(gap.points));
    return MS_OK;
}

static ms_status work(const ms_study *study, int32_t job, ms_context *context) {
    const trust *self = (const trust *)study;
    ms_random random = ms_study_random(study, job);
    ms_pool pool = {0};
    ms_status status = MS_OK;
    int32_t later = job - self->basis.resamples;
    if (later < 0)
        status = match_resample(self, &random, &pool,
                                self->jaccards + (size_t)job * (size_t)self->groups.count, context);
    else if (self->basis.null == MS_NULL_UNIMODAL)
        status = measure_gap(self, later, &random, &pool, &self->chance[later], context);
    else
        status = measure_null(self, &random, &pool, &self->chance[later], context);
    ms_pool_release(&pool);
    return status;
}

/* Nobody sees this study until it is done. */
static ms_status conclude(ms_study *study, int32_t done, ms_context *context) {
    (void)study;
    (void)done;
    (void)context;
    return MS_OK;
}

static void release(ms_study *study) {
    ms_null_release(&((trust *)study)->sampler);
}

static const ms_study_kind kind = {"resampling", sizeof(trust), plan, work, conclude, release};

static double stability_of(const trust *self, int32_t group) {
    double sum = 0, count = 0;
    for (size_t job = 0; job < (size_t)self->basis.resamples; job++) {
        double jaccard = self->jaccards[job * (size_t)self->groups.count + (size_t)group];
        sum += isnan(jaccard) ? 0 : jaccard;
        count += !isnan(jaccard);
    }
    return count > 0 ? sum / count : NAN;
}

static double separation_of(const trust *self, int32_t group) {
    size_t count = (size_t)(self->study.planned - self->basis.resamples);
    if (count > 0 && self->basis.null == MS_NULL_UNIMODAL)
        return self->chance[group];
    double noise = SEARCH_ALLOWANCE * ms_largest_magnitude(self->chance, count);
    return noise > 0 ? fmax(self->cuts[group].contrast, 0) / noise : NAN;
}

static ms_status report(trust *self, ms_cluster_trust *each, ms_context *context) {
    const ms_groups *groups = &self->groups;
    ms_cut *uncapped = self->cuts;
    if (self->sampler.capped) {
        if (!MS_TAKE(&self->study.pool, uncapped, groups->count))
            return MS_FAIL_MEMORY(context);
        MS_TRY(
            ms_measure_cuts(self->study.subject.graph, self->density, groups, uncapped, context));
    }
    for (int32_t group = 0; group < groups->count; group++) {
        int32_t nearest = self->cuts[group].nearest;
        double separation = separation_of(self, group);
        each[groups->label[group]] = (ms_cluster_trust){
            uncapped[group].conductance, stability_of(self, group),
            nearest < 0 ? -1 : groups->label[nearest], separation, separation > 1};
    }
    return MS_OK;
}

ms_status ms_trust_measure(const ms_subject *subject, const int32_t *labels, int32_t clusters,
                           ms_cluster_trust *each, ms_trust_basis *basis, ms_context *context) {
    for (int32_t node = 0; node < subject->graph->info.nodes; node++)
        if (labels[node] >= clusters)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "label %d is not below the %d clusters",
                           labels[node], clusters);
    for (int32_t cluster = 0; cluster < clusters; cluster++)
        each[cluster] = (ms_cluster_trust){NAN, NAN, -1, NAN, false};
    ms_study *study = NULL;
    MS_TRY(ms_study_create(&kind, subject, labels, &study, context));
    *basis = ((trust *)study)->basis;
    ms_status status = ms_study_run(study, context);
    if (status == MS_OK)
        status = report((trust *)study, each, context);
    ms_study_free(study);
    return status;
}
