#include "optimize/methods/anneal.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"

/* These were set by trial, on half of the benchmark's small networks. */

/* The strength lies a share under Q/H, the slack, which grows by a constant factor to 1. Clusters
 * that few edges join part at a small slack, and entangled ones at a large. A pattern takes some
 * 1/slack steps to grow, so a short run cannot begin with the least. */
static const double LEAST_SLACK = 0.02, MOST_FIRST_SLACK = 0.4, GROWTHS_IN_RUN = 15;
/* The c of the penalty. At 0 large clusters end in parts, and near 1 small ones end joined. */
static const double GATHERING = 0.4;
/* Adam moves a logit by about the rate, so at first none goes far beyond 1 over this. */
static const double FIRST_DECAY = 0.2;

static void share_weight(const ms_objective *objective, ms_row_buffer buffer, double *shares) {
    double total = 0;
    for (int32_t i = 0; i < objective->nodes; i++) {
        ms_row row = ms_objective_row(objective, i, buffer);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int32_t k = 0; k < row.count; k++)
            sum += fabs(row.value[k]);
        total += shares[i] = sum;
    }
    /* Directed weights of opposite signs can cancel altogether. */
    for (int32_t i = 0; total > 0 && i < objective->nodes; i++)
        shares[i] /= total;
}

ms_status ms_annealing_init(ms_annealing *self, const ms_soft *soft, int64_t steps, ms_pool *pool,
                            ms_context *context) {
    const ms_objective *objective = soft->objective;
    *self = (ms_annealing){.soft = soft, .first_slack = LEAST_SLACK};
    if (steps > 0)
        self->first_slack =
            fmin(fmax(GROWTHS_IN_RUN / (double)steps, LEAST_SLACK), MOST_FIRST_SLACK);
    ms_row_buffer buffer;
    ms_row_buffer_init(&buffer, objective, pool);
    const int32_t *one_cluster = ms_pool_take(pool, (size_t)objective->nodes, sizeof *one_cluster);
    MS_TAKE(pool, self->shares, objective->nodes);
    MS_TAKE(pool, self->centre, soft->columns);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    share_weight(objective, buffer, self->shares);
    MS_TRY(ms_score(objective, one_cluster, &self->even_score, context));
    self->even_score /= soft->columns;
    return MS_OK;
}

/* Sets the centre, and returns H. */
MS_VECTORIZED static double measure_hardness(ms_annealing *self) {
    const ms_soft *soft = self->soft;
    size_t columns = (size_t)soft->columns;
    double even = 1.0 / soft->columns;
    double *centre = memset(self->centre, 0, columns * sizeof *centre);
    double hardness = 0;
    for (int32_t i = 0; i < soft->objective->nodes; i++) {
        const double *own = soft->memberships + (size_t)i * columns;
        double share = self->shares[i];
#pragma omp simd reduction(+ : hardness)
        for (size_t c = 0; c < columns; c++) {
            hardness += share * (own[c] - even) * (own[c] - even);
            centre[c] += share * own[c];
        }
    }
    for (size_t c = 0; c < columns; c++) {
        hardness -= GATHERING * (centre[c] - even) * (centre[c] - even);
        centre[c] *= GATHERING;
    }
    return hardness;
}

void ms_annealing_update(ms_annealing *self, double spent) {
    double hardness = measure_hardness(self);
    double gain = self->soft->score - self->even_score;
    double slack = pow(self->first_slack, 1 - spent);
    self->strength = gain > 0 && hardness > 0 ? (1 - slack) * gain / hardness : 0;
    self->decay = FIRST_DECAY * (1 - spent);
}
