/* What all criteria share. */
#include <math.h>
#include <stdio.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/criterion.h"
#include "graph/graph.h"
#include "partition/objective.h"

bool ms_is_of_neighbors(const ms_subject *subject) {
    return subject->points && subject->construction.similarity == MS_SIMILARITY_KNN;
}

static const ms_criterion *criterion_for(const ms_subject *subject) {
    if (subject->graph->layers)
        return &ms_criterion_layers;
    return ms_is_of_neighbors(subject) ? &ms_criterion_separation : &ms_criterion_compression;
}

int32_t ms_count_clusters(const ms_graph *graph, const int32_t *labels) {
    int32_t clusters = 0;
    for (int32_t node = 0; node < graph->info.nodes; node++)
        clusters = MS_MAX(clusters, labels[node] + 1);
    return clusters;
}

ms_optimizer_options ms_constraints_of(const ms_optimizer_options *given, const char *method) {
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = method;
    options.seed = given->seed;
    options.max_clusters = given->max_clusters;
    options.min_size = given->min_size;
    options.pins = given->pins;
    return options;
}

ms_status ms_optimize_at(const ms_subject *subject, double resolution, int32_t *labels,
                         double *score, ms_context *context) {
    ms_objective_options options = subject->objective;
    options.resolution = resolution;
    ms_objective *objective = NULL;
    MS_TRY(ms_objective_create(subject->graph, &options, &objective, context));
    ms_status status = ms_optimize(objective, &subject->optimizer, labels, score, context);
    ms_objective_free(objective);
    return status;
}

/* Past this, clusters are mere pairs and triples, or as many as the constraints allow. */
static int32_t count_many(const ms_subject *subject) {
    enum { SMALLEST_OF_USE = 4 };
    const ms_optimizer_options *limits = &subject->optimizer;
    int32_t live = subject->graph->info.nodes - subject->graph->info.isolated;
    int32_t many = (int32_t)(live / MS_MAX(SMALLEST_OF_USE, 2.0 * limits->min_size));
    many = MS_MAX(many, (int32_t)ceil(2 * sqrt(live) / MS_MAX(limits->min_size, 1)));
    return MS_MIN(many, limits->max_clusters > 0 ? MS_MIN(limits->max_clusters, live) : live);
}

ms_status ms_judge_init(ms_judge *judge, const ms_subject *subject, int32_t wanted, bool by_grains,
                        ms_pool *pool, ms_context *context) {
    *judge = (ms_judge){wanted ? &ms_criterion_count : criterion_for(subject),
                        *subject,
                        pool,
                        .wanted = wanted,
                        .many = count_many(subject),
                        .enough = INFINITY};
    if (by_grains) {
        MS_TRY(ms_grains_make(subject, pool, &judge->grains, context));
        judge->many = MS_MIN(judge->many, judge->grains.graph->info.nodes);
    }
    return judge->criterion->prepare ? judge->criterion->prepare(judge, context) : MS_OK;
}

void ms_judge_release(ms_judge *judge) {
    ms_graph_free(judge->grains.graph);
}

const ms_graph *ms_judge_graph(const ms_judge *judge) {
    return judge->grains.graph ? judge->grains.graph : judge->subject.graph;
}

ms_status ms_judge_try(const ms_judge *judge, const ms_objective_options *objective,
                       const ms_optimizer_options *optimizer, ms_trial *trial,
                       ms_context *context) {
    ms_objective *made = NULL;
    MS_TRY(ms_objective_create(ms_judge_graph(judge), objective, &made, context));
    ms_status status = ms_optimize(made, optimizer, trial->labels, &trial->score, context);
    if (status == MS_OK)
        status = ms_objective_expect(made, trial->labels, &trial->expected, context);
    trial->expected /= objective->resolution;
    ms_objective_free(made);
    if (status != MS_OK || !judge->grains.graph)
        return status;
    return ms_grains_spread(&judge->grains, judge->subject.graph, trial->labels, context);
}

ms_status ms_judge_resume(const ms_judge *judge, const ms_sweep_level *level, int32_t max_clusters,
                          int32_t *labels, ms_context *context) {
    ms_subject subject = judge->subject;
    subject.optimizer = ms_constraints_of(&subject.optimizer, "leiden");
    subject.optimizer.max_clusters = max_clusters;
    subject.optimizer.initial = &level->labels;
    subject.optimizer.initial_count = 1;
    return ms_optimize_at(&subject, level->resolution, labels, NULL, context);
}

ms_status ms_judge_rate(const ms_judge *judge, const int32_t *labels, int32_t clusters,
                        double *merit, ms_context *context) {
    *merit = NAN;
    return judge->criterion->rate ? judge->criterion->rate(judge, labels, clusters, merit, context)
                                  : MS_OK;
}

ms_status ms_judge_scores_no_less(const ms_judge *judge, const ms_resolution *choice,
                                  const int32_t *labels, bool *no_less, ms_context *context) {
    ms_objective_options options = judge->subject.objective;
    options.resolution = choice->resolution;
    ms_objective *objective = NULL;
    double chosen = 0, offered = 0;
    MS_TRY(ms_objective_create(judge->subject.graph, &options, &objective, context));
    ms_status status = ms_score(objective, choice->labels, &chosen, context);
    if (status == MS_OK)
        status = ms_score(objective, labels, &offered, context);
    ms_objective_free(objective);
    *no_less = offered >= chosen;
    return status;
}

static bool pins_divide(const ms_subject *subject) {
    const int32_t *pins = subject->optimizer.pins;
    int32_t seen = -1;
    for (int32_t node = 0; pins && node < subject->graph->info.nodes; node++) {
        if (pins[node] < 0 || !subject->graph->live[node])
            continue;
        if (seen >= 0 && pins[node] != seen)
            return true;
        seen = pins[node];
    }
    return false;
}

/* One cluster, at the resolution of the coarsest level. Pins that forbid it get that level. */
static void choose_none(const ms_judge *judge, const ms_sweep *sweep, ms_resolution *choice,
                        int32_t *labels) {
    size_t size = (size_t)judge->subject.graph->info.nodes * sizeof *labels;
    choice->resolution = sweep->levels[0].resolution;
    choice->no_clusters = !pins_divide(&judge->subject);
    if (choice->no_clusters)
        memset(labels, 0, size);
    else
        memcpy(labels, sweep->levels[0].labels, size);
}

static bool runs_agree(const ms_sweep *sweep, const ms_resolution *choice) {
    const double least_ari = 0.95;
    for (const ms_sweep_level *at = sweep->levels; at < sweep->levels + sweep->level_count; at++)
        if (at->resolution == choice->resolution)
            return at->agreement >= least_ari;
    return false;
}

static void write_account(ms_resolution *choice) {
    char *text = choice->account;
    size_t size = sizeof choice->account;
    if (choice->no_clusters) {
        snprintf(text, size, "no clusters: %s", choice->reason);
        return;
    }
    size_t length =
        (size_t)snprintf(text, size, "resolution %g gives %d cluster%s: %s", choice->resolution,
                         choice->clusters, choice->clusters == 1 ? "" : "s", choice->reason);
    for (int32_t i = 0; i < choice->scale_count && length < size; i++)
        length += (size_t)snprintf(text + length, size - length, "%s %d at %g",
                                   i ? "," : "; also well supported:", choice->scales[i].clusters,
                                   choice->scales[i].resolution);
}

ms_status ms_judge_choose(const ms_judge *judge, const ms_sweep *sweep, ms_sweep_level *levels,
                          ms_resolution *choice, int32_t *labels, ms_context *context) {
    const ms_graph *graph = judge->subject.graph;
    *choice = (ms_resolution){.labels = labels};
    choice->grains = judge->grains.graph ? judge->grains.graph->info.nodes : 0;
    MS_TRY(judge->criterion->choose(judge, sweep, levels, choice, labels, context));
    if (choice->no_clusters)
        choose_none(judge, sweep, choice, labels);
    MS_TRY(ms_labels_renumber(labels, graph->info.nodes, graph, &choice->clusters, context));
    /* Among points, runs differ by where they cut a cloud, and a higher score cuts it no better. */
    bool by_valleys = judge->criterion == &ms_criterion_separation;
    choice->settled = choice->no_clusters || by_valleys || choice->grains > 0 ||
                      (!judge->wanted && runs_agree(sweep, choice));
    write_account(choice);
    size_t length = strlen(choice->account);
    if (choice->grains > 0)
        snprintf(choice->account + length, sizeof choice->account - length,
                 " (among %d grains of close points; `exact` searches all)", choice->grains);
    return ms_judge_rate(judge, labels, choice->clusters, &choice->criterion, context);
}
