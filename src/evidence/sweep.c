/* The search over resolutions. It goes in rounds of a few levels, each round placed by those before
 * it. A job is one run at one level. */
#include "evidence/sweep.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/ladder.h"
#include "evidence/resolution/plateaus.h"
#include "evidence/study.h"
#include "measure/agreement/contingency.h"
#include "partition/multilayer.h"

enum { DEFAULT_LEVELS = 21, MOST_LEVELS = 1000, MOST_RUNS = 100000 };

typedef struct request {
    ms_sweep_options options;
    ms_objective_options objective; /* of every level, but for the resolution */
    int32_t wanted;                 /* clusters, or 0 */
    bool bare;                      /* without silhouettes */
} request;

typedef struct sweep {
    ms_study study;
    request asked;
    ms_judge judge;
    ms_plateau_finder finder;

    double round[MS_ROUND]; /* the resolutions at work */
    ms_trial *runs;         /* of those, level by level */
    int32_t *partitions;    /* by the levels' order */
    ms_sweep_level *draft;  /* the levels, until nothing more can fail */

    ms_sweep findings;
    ms_sweep_level *levels;
    ms_plateau *plateaus;
    ms_resolution choice;
    int32_t *chosen;
    bool decided; /* those two are final */
} sweep;

/* Fewer for a larger graph, where runs cost more and differ less. */
static int32_t default_runs(const ms_graph *graph) {
    const double least = 2, most = 5, edges_in_all = 5e4;
    return (int32_t)MS_MAX(least, MS_MIN(most, edges_in_all / (double)graph->info.edges));
}

static ms_status check_options(ms_sweep_options *options, const ms_graph *graph,
                               ms_context *context) {
    options->levels = options->levels ? options->levels : DEFAULT_LEVELS;
    options->runs = options->runs ? options->runs : default_runs(graph);
    if (!(options->lowest >= 0 && options->highest >= 0 &&
          isfinite(options->lowest + options->highest)) ||
        (options->highest > 0 && options->lowest > options->highest))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "a sweep goes up from a resolution above 0, not from %g to %g",
                       options->lowest, options->highest);
    if (options->levels < 1 || options->levels > MOST_LEVELS)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a sweep takes from 1 to %d resolutions",
                       MOST_LEVELS);
    if (options->runs < 1 || options->runs > MOST_RUNS)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "a sweep takes from 1 to %d runs at each resolution", MOST_RUNS);
    return MS_OK;
}

static ms_status plan(ms_study *study, const void *asked, ms_context *context) {
    sweep *self = (sweep *)study;
    self->asked = *(const request *)asked;
    const ms_graph *graph = study->subject.graph;
    ms_sweep_options *options = &self->asked.options;
    ms_subject subject = study->subject;
    subject.objective = self->asked.objective;
    bool by_grains = self->asked.bare && ms_grains_suit(&subject, self->asked.wanted);
    if (by_grains) /* the last run, on the whole graph, gains more than a second one would */
        options->runs = 1;
    MS_TRY(check_options(options, graph, context));
    MS_TRY(ms_judge_init(&self->judge, &subject, self->asked.wanted, by_grains, &study->pool,
                         context));
    MS_TRY(ms_plateau_finder_init(&self->finder, graph, options->levels, &study->pool, context));

    size_t nodes = (size_t)graph->info.nodes, count = (size_t)options->levels;
    MS_TAKE(&study->pool, self->runs, MS_ROUND * options->runs);
    for (int32_t k = 0; !study->pool.failed && k < MS_ROUND * options->runs; k++)
        MS_TAKE(&study->pool, self->runs[k].labels, nodes);
    MS_TAKE(&study->pool, self->partitions, count * nodes);
    MS_TAKE(&study->pool, self->draft, count);
    MS_TAKE(&study->pool, self->levels, count);
    MS_TAKE(&study->pool, self->plateaus, count);
    MS_TAKE(&study->pool, self->chosen, nodes);
    if (study->pool.failed)
        return MS_FAIL_MEMORY(context);
    self->findings = (ms_sweep){.planned = options->levels,
                                .levels = self->levels,
                                .plateaus = self->plateaus,
                                .criterion = self->judge.criterion->name};
    study->job_bytes += ms_objective_bytes(study->objective); /* for its objective */
    study->planned = options->levels * options->runs;
    study->ready =
        ms_ladder_extend(&self->findings, options, &self->judge, self->round) * options->runs;
    return MS_OK;
}

static ms_status work(const ms_study *study, int32_t job, ms_context *context) {
    const sweep *self = (const sweep *)study;
    int32_t runs = self->asked.options.runs, place = job - self->findings.level_count * runs;
    ms_objective_options objective = self->asked.objective;
    objective.resolution = self->round[place / runs];
    ms_optimizer_options optimizer = study->subject.optimizer;
    ms_random random = ms_study_random(study, job);
    optimizer.seed = ms_random_bits(&random);
    return ms_judge_try(&self->judge, &objective, &optimizer, &self->runs[place], context);
}

static ms_status measure_silhouette(const sweep *self, ms_sweep_level *level, ms_context *context) {
    const ms_subject *subject = &self->study.subject;
    ms_pool pool = {0};
    ms_silhouette *each = MS_TAKE(&pool, each, subject->graph->info.nodes);
    if (!each)
        return MS_FAIL_MEMORY(context);
    ms_silhouette_options options = self->asked.options.silhouette;
    options.partitions = self->asked.options.levels;
    const ms_points *points =
        ms_silhouette_space(subject->points, &subject->construction, options.metric);
    ms_status status =
        points ? ms_silhouette_points(points, level->labels, &options, each, context)
               : ms_silhouette_graph(subject->graph, level->labels, &options, each, context);
    level->mean_silhouette = ms_silhouette_mean(each, subject->graph->info.nodes);
    level->estimated = ms_any_estimated(each, subject->graph->info.nodes);
    ms_pool_release(&pool);
    return status;
}

static ms_status measure(const sweep *self, ms_sweep_level *level, ms_context *context) {
    int32_t nodes = self->study.subject.graph->info.nodes;
    level->clusters = ms_count_clusters(self->study.subject.graph, level->labels);
    MS_TRY(ms_effective_clusters(level->labels, nodes, &level->effective_clusters, context));
    MS_TRY(ms_judge_rate(&self->judge, level->labels, level->clusters, &level->criterion, context));
    level->modularity = level->mean_silhouette = level->reference_ari = level->reference_ami = NAN;
    if (self->asked.bare)
        return MS_OK;
    MS_TRY(ms_score(self->study.objective, level->labels, &level->modularity, context));
    if (self->asked.options.reference) {
        ms_comparison *comparison = NULL;
        MS_TRY(ms_compare(level->labels, self->asked.options.reference, nodes,
                          &(ms_compare_options){0}, &comparison, context));
        level->reference_ari = comparison->ari;
        level->reference_ami = comparison->ami;
        ms_comparison_free(comparison);
    }
    return measure_silhouette(self, level, context);
}

/* Makes a level of the best of its runs. */
static ms_status make_level(const sweep *self, int32_t order, ms_sweep_level *level,
                            ms_context *context) {
    int32_t nodes = self->study.subject.graph->info.nodes, count = self->asked.options.runs;
    int32_t place = order - self->findings.level_count;
    const ms_trial *runs = self->runs + (ptrdiff_t)place * count, *best = runs;
    for (const ms_trial *at = runs; at < runs + count; at++)
        best = at->score > best->score ? at : best;
    double sum = 0;
    for (const ms_trial *at = runs; at < runs + count; at++) {
        double ari = 0;
        if (at != best)
            MS_TRY(ms_adjusted_rand(best->labels, at->labels, nodes, &ari, context));
        sum += ari;
    }
    *level = (ms_sweep_level){.resolution = self->round[place],
                              .labels = memcpy(self->partitions + (ptrdiff_t)order * nodes,
                                               best->labels, (size_t)nodes * sizeof(int32_t)),
                              .order = order,
                              .score = best->score,
                              .expected = best->expected,
                              .agreement = count > 1 ? sum / (count - 1) : NAN};
    return measure(self, level, context);
}

/* The findings with the round's levels among them, in memory that the caller does not see. */
static ms_status draft_findings(sweep *self, int32_t count, ms_sweep *draft, ms_context *context) {
    ms_sweep_level *levels = self->draft;
    memcpy(levels, self->levels, (size_t)self->findings.level_count * sizeof *levels);
    for (int32_t order = self->findings.level_count; order < count; order++) {
        ms_sweep_level level;
        MS_TRY(make_level(self, order, &level, context));
        int32_t place = order;
        for (; place > 0 && levels[place - 1].resolution > level.resolution; place--)
            levels[place] = levels[place - 1];
        levels[place] = level;
    }
    *draft = (ms_sweep){.level_count = count, .levels = levels, .plateaus = self->finder.plateaus};
    return ms_find_plateaus(&self->finder, levels, count, &draft->plateau_count, context);
}

static ms_status conclude(ms_study *study, int32_t done, ms_context *context) {
    sweep *self = (sweep *)study;
    if (done < study->ready)
        return MS_OK;
    int32_t runs = self->asked.options.runs, count = done / runs;
    ms_sweep draft;
    MS_TRY(draft_findings(self, count, &draft, context));
    double round[MS_ROUND] = {0};
    int32_t more = ms_ladder_extend(&draft, &self->asked.options, &self->judge, round);
    /* A whole sweep goes on after that, but keeps the choice at which a bare one ends. */
    if (!self->decided &&
        (more == 0 || ms_ladder_suffices(&draft, &self->asked.options, &self->judge))) {
        MS_TRY(ms_judge_choose(&self->judge, &draft, self->draft, &self->choice, self->chosen,
                               context));
        self->decided = true;
    }
    more = self->decided && self->asked.bare ? 0 : more;
    if (more == 0) {
        self->findings.choice = &self->choice;
        self->findings.planned = count;
        study->planned = done;
    }
    memcpy(self->round, round, sizeof round);
    memcpy(self->levels, draft.levels, (size_t)count * sizeof *self->levels);
    memcpy(self->plateaus, draft.plateaus, (size_t)draft.plateau_count * sizeof *self->plateaus);
    self->findings.level_count = count;
    self->findings.plateau_count = draft.plateau_count;
    study->ready += more * runs;
    return MS_OK;
}

static void release(ms_study *study) {
    ms_judge_release(&((sweep *)study)->judge);
}

static const ms_study_kind kind = {"resolutions", sizeof(sweep), plan, work, conclude, release};

static ms_status create(const ms_subject *subject, request asked, ms_study **study,
                        ms_context *context) {
    /* The study's own objective is the plain modularity that the levels are compared by. */
    ms_subject plain = *subject;
    plain.objective.quality = MS_QUALITY_MODULARITY;
    plain.objective.resolution = 1;
    asked.objective = subject->objective;
    return ms_study_create(&kind, &plain, &asked, study, context);
}

ms_status ms_sweep_create(const ms_subject *subject, const ms_sweep_options *options,
                          ms_study **study, ms_context *context) {
    return create(subject, (request){.options = *options}, study, context);
}

ms_status ms_sweep_create_bare(const ms_subject *subject, int32_t clusters, ms_study **study,
                               ms_context *context) {
    return create(subject, (request){.wanted = clusters, .bare = true}, study, context);
}

const ms_judge *ms_sweep_judge(const ms_study *study) {
    return &((const sweep *)study)->judge;
}

const ms_sweep *ms_study_sweep(const ms_study *study) {
    return study->kind == &kind ? &((const sweep *)study)->findings : NULL;
}
