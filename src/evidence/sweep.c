/* Each job takes all the runs of one resolution. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/study.h"
#include "graph/graph.h"
#include "measure/agreement/contingency.h"
#include "points/points.h"

enum { DEFAULT_LEVELS = 21, DEFAULT_RUNS = 5, MOST_LEVELS = 1000 };

/* The levels of a plateau all have at least this ARI with its typical level. */
static const double plateau_ari = 0.95;

typedef struct sweep {
    ms_study study;
    ms_sweep findings;
    ms_sweep_options options;
    ms_objective_options objective; /* of every level, but for the resolution */
    int32_t *partitions;            /* by level */
    ms_sweep_level *results;        /* as the jobs leave them */
    ms_sweep_level *levels;         /* as the findings show them */
    double *ari;                    /* levels × levels; NaN until it is needed */
    ms_plateau *reach;              /* of each level, the levels around it that are like it */
    ms_plateau *plateaus;
} sweep;

static ms_status check_options(ms_sweep_options *options, ms_context *context) {
    options->lowest = options->lowest != 0 ? options->lowest : 0.1;
    options->highest = options->highest != 0 ? options->highest : 10;
    options->levels = options->levels ? options->levels : DEFAULT_LEVELS;
    options->runs = options->runs ? options->runs : DEFAULT_RUNS;
    if (!(options->lowest > 0 && options->lowest <= options->highest && isfinite(options->highest)))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "a sweep goes up from a resolution above 0, not from %g to %g",
                       options->lowest, options->highest);
    if (options->levels < 1 || options->levels > MOST_LEVELS)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a sweep takes from 1 to %d resolutions",
                       MOST_LEVELS);
    if (options->runs < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a sweep needs a run at each resolution");
    return MS_OK;
}

/* Rounded to few digits, so that a user can type it again, but enough to keep the steps even. */
static double resolution_at(const ms_sweep_options *options, int32_t level) {
    if (level == 0 || options->lowest == options->highest)
        return options->lowest;
    if (level == options->levels - 1)
        return options->highest;
    double step = (log10(options->highest) - log10(options->lowest)) / (options->levels - 1);
    double exponent = log10(options->lowest) + step * level;
    double scale = pow(10, 1 - floor(log10(MS_MIN(step, 0.1))) - floor(exponent));
    return isfinite(scale) ? round(pow(10, exponent) * scale) / scale : pow(10, exponent);
}

/* The runs' partitions, an objective, and the copy of the points that silhouettes are taken of. */
static size_t scratch_bytes(const ms_subject *subject, int32_t runs) {
    size_t features = subject->points ? (size_t)subject->points->dimensions : 0;
    return ms_matrix_bytes(&subject->graph->weights) +
           (size_t)subject->graph->info.nodes *
               ((size_t)runs * sizeof(int32_t) + features * sizeof(double));
}

static ms_status plan(ms_study *study, const void *given, ms_context *context) {
    sweep *self = (sweep *)study;
    self->options = *(const ms_sweep_options *)given;
    MS_TRY(check_options(&self->options, context));
    size_t count = (size_t)(study->planned = self->options.levels);
    study->job_bytes += scratch_bytes(&study->subject, self->options.runs);
    MS_TAKE(&study->pool, self->partitions, count * (size_t)study->subject.graph->info.nodes);
    MS_TAKE(&study->pool, self->results, count);
    MS_TAKE(&study->pool, self->levels, count);
    MS_TAKE(&study->pool, self->ari, count * count);
    MS_TAKE(&study->pool, self->reach, count);
    MS_TAKE(&study->pool, self->plateaus, count);
    if (study->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (size_t k = 0; k < count * count; k++)
        self->ari[k] = NAN;
    for (int32_t k = 0; k < study->planned; k++)
        self->results[k] = self->levels[k] = (ms_sweep_level){
            resolution_at(&self->options, k), NULL, 0, NAN, NAN, NAN, NAN, NAN, -1};
    self->findings =
        (ms_sweep){.planned = study->planned, .levels = self->levels, .plateaus = self->plateaus};
    return MS_OK;
}

static ms_status take_runs(const sweep *self, int32_t job, const ms_objective *objective,
                           ms_pool *scratch, ms_context *context) {
    size_t nodes = (size_t)self->study.subject.graph->info.nodes;
    size_t runs = (size_t)self->options.runs;
    ms_sweep_level *level = &self->results[job];
    int32_t *partitions = MS_TAKE(scratch, partitions, runs * nodes);
    if (!partitions)
        return MS_FAIL_MEMORY(context);
    ms_random random = ms_study_random(&self->study, job);
    size_t best = 0;
    for (size_t run = 0; run < runs; run++) {
        double score = 0;
        MS_TRY(ms_study_optimize(&self->study, objective, &random, partitions + run * nodes, &score,
                                 context));
        if (run == 0 || score > level->score) {
            best = run;
            level->score = score;
        }
    }
    level->labels = memcpy(self->partitions + (size_t)job * nodes, partitions + best * nodes,
                           nodes * sizeof *partitions);
    double sum = 0;
    for (size_t run = 0; run < runs; run++) {
        double ari = 0;
        if (run != best)
            MS_TRY(ms_adjusted_rand(level->labels, partitions + run * nodes, (int32_t)nodes, &ari,
                                    context));
        sum += ari;
    }
    level->agreement = runs > 1 ? sum / (double)(runs - 1) : NAN;
    return MS_OK;
}

static ms_status describe(const sweep *self, ms_sweep_level *level, ms_pool *scratch,
                          ms_context *context) {
    const ms_subject *subject = &self->study.subject;
    int32_t nodes = subject->graph->info.nodes;
    for (int32_t i = 0; i < nodes; i++)
        level->clusters = MS_MAX(level->clusters, level->labels[i] + 1);
    MS_TRY(ms_score(self->study.objective, level->labels, &level->modularity, context));
    ms_silhouette *silhouettes = MS_TAKE(scratch, silhouettes, nodes);
    if (!silhouettes)
        return MS_FAIL_MEMORY(context);
    const ms_silhouette_options *options = &self->options.silhouette;
    const ms_points *points =
        ms_silhouette_space(subject->points, &subject->construction, options->metric);
    MS_TRY(points
               ? ms_silhouette_points(points, level->labels, options, silhouettes, context)
               : ms_silhouette_graph(subject->graph, level->labels, options, silhouettes, context));
    level->mean_silhouette = ms_silhouette_mean(silhouettes, nodes);
    return MS_OK;
}

static ms_status work(const ms_study *study, int32_t job, ms_context *context) {
    const sweep *self = (const sweep *)study;
    ms_objective_options options = self->objective;
    options.resolution = self->results[job].resolution;
    ms_objective *objective = NULL;
    MS_TRY(ms_objective_create(study->subject.graph, &options, &objective, context));
    ms_pool scratch = {0};
    ms_status status = take_runs(self, job, objective, &scratch, context);
    ms_objective_free(objective);
    if (status == MS_OK)
        status = describe(self, &self->results[job], &scratch, context);
    ms_pool_release(&scratch);
    return status;
}

static double *ari_between(const sweep *self, int32_t first, int32_t second) {
    return &self->ari[MS_MIN(first, second) * self->options.levels + MS_MAX(first, second)];
}

/* Walks from a level, up or down, for as long as the partitions stay like its own. */
static ms_status walk(const sweep *self, int32_t from, int32_t step, int32_t done, int32_t *end,
                      ms_context *context) {
    for (*end = from; *end + step >= 0 && *end + step < done; *end += step) {
        double *ari = ari_between(self, from, *end + step);
        if (isnan(*ari)) {
            MS_TRY(ms_check_cancelled(context));
            MS_TRY(ms_adjusted_rand(self->results[from].labels, self->results[*end + step].labels,
                                    self->study.subject.graph->info.nodes, ari, context));
        }
        if (*ari < plateau_ari)
            break;
    }
    return MS_OK;
}

/* The part of a level's reach that no plateau has yet, and its merit: 0 if it cannot be one, and
 * otherwise its length first and its mean ARI second. */
static double rate_plateau(const sweep *self, int32_t typical, ms_plateau *plateau) {
    const ms_sweep_level *levels = self->levels;
    const ms_graph_info *info = &self->study.subject.graph->info;
    *plateau = (ms_plateau){typical, typical, typical};
    if (levels[typical].plateau >= 0 || levels[typical].clusters == 1 ||
        levels[typical].clusters == info->nodes - info->isolated)
        return 0;
    double sum = 1;
    while (plateau->first > self->reach[typical].first && levels[plateau->first - 1].plateau < 0)
        sum += *ari_between(self, typical, --plateau->first);
    while (plateau->last < self->reach[typical].last && levels[plateau->last + 1].plateau < 0)
        sum += *ari_between(self, typical, ++plateau->last);
    double least_ratio = MS_MIN(1.5, pow(self->options.highest / self->options.lowest, 0.1));
    double length = plateau->last - plateau->first + 1;
    bool wide = levels[plateau->last].resolution > least_ratio * levels[plateau->first].resolution;
    return wide ? length + sum / length : 0;
}

static void mark_plateaus(sweep *self, int32_t done) {
    for (;;) {
        ms_plateau best = {0};
        double best_merit = 0;
        for (int32_t k = 0; k < done; k++) {
            ms_plateau plateau;
            double merit = rate_plateau(self, k, &plateau);
            if (merit > best_merit) {
                best_merit = merit;
                best = plateau;
            }
        }
        if (best_merit == 0)
            break;
        for (int32_t k = best.first; k <= best.last; k++)
            self->levels[k].plateau = 0;
        self->reach[best.first] = best;
    }
    /* Number them by rising resolution. */
    int32_t count = 0;
    for (int32_t k = 0; k < done; k++) {
        if (self->levels[k].plateau < 0)
            continue;
        if (count == 0 || k > self->plateaus[count - 1].last)
            self->plateaus[count++] = self->reach[k];
        self->levels[k].plateau = count - 1;
    }
    self->findings.plateau_count = count;
}

static ms_status conclude(ms_study *study, int32_t done, ms_context *context) {
    sweep *self = (sweep *)study;
    for (int32_t k = 0; k < done; k++) {
        MS_TRY(walk(self, k, -1, done, &self->reach[k].first, context));
        MS_TRY(walk(self, k, 1, done, &self->reach[k].last, context));
    }
    for (int32_t k = 0; k < done; k++) {
        self->levels[k] = self->results[k];
        self->levels[k].similarity = k > 0 ? *ari_between(self, k - 1, k) : NAN;
    }
    mark_plateaus(self, done);
    self->findings.level_count = done;
    return MS_OK;
}

static const ms_study_kind kind = {"resolutions", sizeof(sweep), plan, work, conclude};

ms_status ms_sweep_create(const ms_subject *subject, const ms_sweep_options *options,
                          ms_study **study, ms_context *context) {
    /* The study's own objective is the plain modularity that the levels are compared by. */
    ms_subject plain = *subject;
    plain.objective.quality = MS_QUALITY_MODULARITY;
    plain.objective.resolution = 1;
    MS_TRY(ms_study_create(&kind, &plain, options, study, context));
    ((sweep *)*study)->objective = subject->objective;
    return MS_OK;
}

const ms_sweep *ms_study_sweep(const ms_study *study) {
    return study->kind == &kind ? &((const sweep *)study)->findings : NULL;
}
