#include "evidence/resolution/chance.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "evidence/resolution/criterion.h"
#include "measure/null_summary.h"

enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 96 };

typedef struct batch {
    const ms_chance *chance;
    const double *resolutions;
    int32_t count;
    double *scores; /* samples × count */
} batch;

ms_status ms_chance_init(ms_chance *self, const ms_subject *subject, double edges, ms_pool *pool,
                         ms_context *context) {
    /* The scores of random graphs deviate by 0.1 to 0.3 over the root of their edges. At a low
     * resolution, though, several in a row may score alike, as one cluster. */
    *self = (ms_chance){.least_deviation = 0.05 / sqrt(edges)};
    MS_TRY(ms_null_fit(subject, MS_NULL_AUTOMATIC, pool, &self->sampler, context));
    if (self->sampler.null != MS_NULL_UNIMODAL) /* which draws no graphs */
        return MS_OK;
    return ms_null_fit(subject, MS_NULL_GAUSSIAN, pool, &self->sampler, context);
}

/* Without the pins, which mean nothing in a null graph. */
static ms_status score_graph(const batch *self, const ms_graph *graph, ms_random *random,
                             double *scores, ms_context *context) {
    ms_subject subject = ms_subject_defaults(graph);
    subject.objective = self->chance->sampler.subject->objective;
    int32_t *labels = ms_allocate((size_t)graph->info.nodes, sizeof *labels);
    ms_status status = labels ? MS_OK : MS_FAIL_MEMORY(context);
    for (int32_t k = 0; status == MS_OK && k < self->count; k++) {
        subject.optimizer.seed = ms_random_bits(random);
        scores[k] = 0;
        if (graph->info.edges > 0) /* a threshold can leave nothing */
            status = ms_optimize_at(&subject, self->resolutions[k], labels, &scores[k], context);
    }
    free(labels);
    return status;
}

static ms_random random_of(const ms_chance *self, int64_t sample) {
    /* Apart from the streams of the sweep's own runs. */
    return ms_random_seeded(self->sampler.subject->optimizer.seed, ~(uint64_t)sample);
}

static ms_status score_null(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    const batch *self = data;
    ms_random random = random_of(self->chance, self->chance->drawn + index);
    ms_graph *graph = NULL;
    MS_TRY(ms_null_draw(&self->chance->sampler, &random, &graph, context));
    ms_status status =
        score_graph(self, graph, &random, self->scores + index * self->count, context);
    ms_graph_free(graph);
    return status;
}

static ms_status draw(ms_chance *self, batch work, int32_t samples, ms_context *context) {
    int workers = ms_workers(context, samples, 2 * ms_null_bytes(self->sampler.subject));
    MS_TRY(ms_parallel(score_null, &work, samples, workers, NULL, context));
    self->drawn += samples;
    return MS_OK;
}

/* As many as hold this many edges in all, within limits. */
static int32_t afford(const ms_chance *self, double edges, int32_t least, int32_t most) {
    double samples = edges / (double)self->sampler.subject->graph->info.edges;
    return (int32_t)MS_MAX(least, MS_MIN(samples, most));
}

ms_status ms_chance_scores(ms_chance *self, const double *resolutions, int32_t count, double *means,
                           ms_context *context) {
    int32_t samples = afford(self, 5e4, 1, 24);
    double *scores = ms_allocate((size_t)samples, (size_t)count * sizeof *scores);
    ms_status status = scores
                           ? draw(self, (batch){self, resolutions, count, scores}, samples, context)
                           : MS_FAIL_MEMORY(context);
    memset(means, 0, (size_t)count * sizeof *means);
    for (int32_t k = 0; status == MS_OK && k < samples * count; k++)
        means[k % count] += scores[k] / samples;
    free(scores);
    return status;
}

/* How far a new draw lies above `count` earlier ones: Student's t, as the normal deviate of equal
 * tail (Wallace 1959). */
static double deviate(const ms_chance *self, double score, const double *scores, int32_t count) {
    ms_null_summary null = ms_summarize_null(score, scores, count);
    double t = (score - null.mean) / (fmax(null.sd, self->least_deviation) * sqrt(1 + 1.0 / count));
    double freedom = count - 1;
    return copysign((8 * freedom + 1) / (8 * freedom + 3) * sqrt(freedom * log1p(t * t / freedom)),
                    t);
}

ms_status ms_chance_test(ms_chance *self, double resolution, bool *significant,
                         ms_context *context) {
    /* One-sided p of 0.001 and 0.16 to stop early, and of 0.005 at the end. */
    const double plainly_above = 3.1, plainly_not = 1, above = 2.58;
    double score = 0, scores[MOST_SAMPLES];
    batch work = {self, &resolution, 1, scores};
    /* The graph gets a single new run, as each null graph does. */
    ms_random random = random_of(self, self->drawn++);
    MS_TRY(score_graph(&work, self->sampler.subject->graph, &random, &score, context));
    int32_t most = afford(self, 1e6, 4 * FEWEST_SAMPLES, MOST_SAMPLES);
    for (int32_t done = 0, count = FEWEST_SAMPLES;; done = count, count *= 2) {
        work.scores = scores + done;
        MS_TRY(draw(self, work, count - done, context));
        double z = deviate(self, score, scores, count);
        *significant = z > above;
        if (z > plainly_above || z < (done > 0 ? plainly_not : 0) || 2 * count > most)
            return MS_OK;
    }
}
