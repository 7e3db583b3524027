#include "evidence/resolution/plateaus.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "measure/agreement/contingency.h"

/* The levels of a plateau all have at least this ARI with its typical level. */
static const double PLATEAU_ARI = 0.95;

ms_status ms_plateau_finder_init(ms_plateau_finder *self, const ms_graph *graph, int32_t most,
                                 ms_pool *pool, ms_context *context) {
    *self = (ms_plateau_finder){ms_graph_describe(graph), .most = most};
    MS_TAKE(pool, self->ari, most * most);
    MS_TAKE(pool, self->reach, most);
    MS_TAKE(pool, self->plateaus, most);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t k = 0; k < most * most; k++)
        self->ari[k] = NAN;
    return MS_OK;
}

static double *ari_between(const ms_plateau_finder *self, const ms_sweep_level *first,
                           const ms_sweep_level *second) {
    return &self->ari[MS_MIN(first->order, second->order) * self->most +
                      MS_MAX(first->order, second->order)];
}

/* Walks from a level, up or down, for as long as the partitions stay like its own. */
static ms_status walk(const ms_plateau_finder *self, const ms_sweep_level *levels, int32_t count,
                      int32_t from, int32_t step, int32_t *end, ms_context *context) {
    for (*end = from; *end + step >= 0 && *end + step < count; *end += step) {
        double *ari = ari_between(self, &levels[from], &levels[*end + step]);
        if (isnan(*ari)) {
            MS_TRY(ms_check_cancelled(context));
            MS_TRY(ms_adjusted_rand(levels[from].labels, levels[*end + step].labels,
                                    self->graph->nodes, ari, context));
        }
        if (*ari < PLATEAU_ARI)
            break;
    }
    return MS_OK;
}

/* The part of a level's reach that no plateau has yet, and its merit: 0 if it cannot be one, and
 * otherwise its width, with its mean ARI to break ties. */
static double rate_plateau(const ms_plateau_finder *self, const ms_sweep_level *levels,
                           int32_t count, int32_t typical, ms_plateau *plateau) {
    const double tie_breaker = 1e-6;
    const ms_sweep_level *own = &levels[typical];
    *plateau = (ms_plateau){typical, typical, typical};
    if (own->plateau >= 0 || own->clusters == 1 ||
        own->clusters == self->graph->nodes - self->graph->isolated)
        return 0;
    double sum = 1;
    while (plateau->first > self->reach[typical].first && levels[plateau->first - 1].plateau < 0)
        sum += *ari_between(self, own, &levels[--plateau->first]);
    while (plateau->last < self->reach[typical].last && levels[plateau->last + 1].plateau < 0)
        sum += *ari_between(self, own, &levels[++plateau->last]);
    double least = MS_MIN(1.5, pow(levels[count - 1].resolution / levels->resolution, 0.1));
    double ratio = levels[plateau->last].resolution / levels[plateau->first].resolution;
    return ratio > least ? log(ratio) + tie_breaker * sum / (plateau->last - plateau->first + 1)
                         : 0;
}

static int32_t mark_plateaus(ms_plateau_finder *self, ms_sweep_level *levels, int32_t count) {
    for (;;) {
        ms_plateau best = {0};
        double best_merit = 0;
        for (int32_t k = 0; k < count; k++) {
            ms_plateau plateau;
            double merit = rate_plateau(self, levels, count, k, &plateau);
            if (merit > best_merit) {
                best_merit = merit;
                best = plateau;
            }
        }
        if (best_merit == 0)
            break;
        for (int32_t k = best.first; k <= best.last; k++)
            levels[k].plateau = 0;
        self->reach[best.first] = best;
    }
    /* Number them by rising resolution. */
    int32_t found = 0;
    for (int32_t k = 0; k < count; k++) {
        if (levels[k].plateau < 0)
            continue;
        if (found == 0 || k > self->plateaus[found - 1].last)
            self->plateaus[found++] = self->reach[k];
        levels[k].plateau = found - 1;
    }
    return found;
}

ms_status ms_find_plateaus(ms_plateau_finder *self, ms_sweep_level *levels, int32_t count,
                           int32_t *plateau_count, ms_context *context) {
    for (int32_t k = 0; k < count; k++) {
        MS_TRY(walk(self, levels, count, k, -1, &self->reach[k].first, context));
        MS_TRY(walk(self, levels, count, k, 1, &self->reach[k].last, context));
        levels[k].similarity = k > 0 ? *ari_between(self, &levels[k - 1], &levels[k]) : NAN;
        levels[k].plateau = -1;
    }
    *plateau_count = mark_plateaus(self, levels, count);
    return MS_OK;
}
