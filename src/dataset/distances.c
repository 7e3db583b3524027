/* Checking a matrix of distances, and telling it from one of weights: among distances far pairs
 * weigh most, so no split of the nodes raises Q. */
#include <math.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "base/random.h"
#include "dataset/dataset.h"

/* From whichever triangle has it; 0 or NaN if neither does. */
static double distance_at(const ms_content *content, size_t i, size_t j) {
    size_t n = (size_t)content->rows;
    double there = content->values[i * n + j];
    double back = content->values[j * n + i];
    return isnan(there) || (there == 0 && !isnan(back)) ? back : there;
}

/* Points that coincide are about as far from any third. */
static bool coincide(const ms_content *content, size_t i, size_t j) {
    for (size_t k = 0; k < (size_t)content->rows; k++)
        if (k != i && k != j &&
            (distance_at(content, i, k) == 0) != (distance_at(content, j, k) == 0))
            return false;
    return true;
}

/* The share of the pairs that are 0, if those are gaps as a search for neighbours leaves them; and
 * otherwise none. A few may come from rounding. */
static double share_absent(const ms_content *content) {
    const double rounded = 0.05;
    size_t n = (size_t)content->rows;
    double pairs = (double)n * (double)(n - 1) / 2;
    double entries = (double)content->arcs.count;
    if (content->layout == MS_ENTRIES)
        return entries < pairs ? 1 - entries / (content->one_triangle ? pairs : 2 * pairs) : 0;
    double zeros = 0;
    size_t tested = 0;
    size_t apart = 0;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0, first = 1; j < i; j++)
            if (content->values[i * n + j] == 0 && distance_at(content, i, j) == 0) {
                zeros++;
                tested += first;
                apart += first && !coincide(content, i, j);
                first = 0;
            }
    return zeros > rounded * pairs && 2 * apart > tested ? zeros / pairs : 0;
}

bool ms_has_all_distances(const ms_content *content) {
    return share_absent(content) == 0;
}

static ms_status check_complete(const ms_reader *reader) {
    double absent = share_absent(&reader->content);
    if (absent == 0)
        return MS_OK;
    bool graphs = !reader->options->points_only;
    return MS_REFUSE(
        reader->context, 0,
        "distances are needed for all pairs, and %.0f%% are absent or 0, as in a sparse "
        "matrix of nearest neighbours; give all of them or the features%s",
        100 * absent, graphs ? ", or take the pairs for edges with `as=matrix` `binarize`" : "");
}

ms_status ms_check_distances(ms_reader *reader) {
    ms_content *content = &reader->content;
    size_t n = (size_t)content->rows;
    if (content->layout == MS_ENTRIES) {
        MS_TRY(check_complete(reader));
        MS_TRY(ms_entries_to_grid(reader));
    }
    MS_TRY(check_complete(reader));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double *value = &content->values[i * n + j];
            if (!(*value > 0))
                *value = distance_at(content, i, j);
            if (i != j && !(*value >= 0 && isfinite(*value)))
                return ms_refuse_cell(reader, i * n + j,
                                      isnan(*value) ? "a distance is missing"
                                                    : "a distance is negative or infinite");
        }
    return MS_OK;
}

bool ms_may_hold_distances(const ms_content *content) {
    const double nought = 1e-6;
    const double rounding = 1e-3;
    size_t n = (size_t)content->rows;
    const ms_arcs *arcs = &content->arcs;
    for (size_t k = 0; content->layout == MS_ENTRIES && k < arcs->count; k++) {
        bool diagonal = ms_arc_from(arcs->ends[k]) == ms_arc_to(arcs->ends[k]);
        if (ms_arc_weight(arcs, k) < 0 || (diagonal && ms_arc_weight(arcs, k) > nought))
            return false;
    }
    for (size_t i = 0; content->layout == MS_GRID && i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            double below = content->values[i * n + j];
            double above = content->values[j * n + i];
            if (below < 0 || above < 0 || (i == j && below > nought) ||
                (i != j && below > 0 && above > 0 && fabs(below - above) > rounding * below))
                return false;
        }
    return true;
}

/* With sides s of ±1, Q = (sᵀAs − (kᵀs)²/S) / 2S. Weights are taken as shares of S. */
typedef struct search {
    const double *weights;
    size_t n;
    double scale;     /* 1/S */
    double *strength; /* k/S */
    double *side;
    double *pull; /* As/S */
} search;

/* Flips single nodes while that helps, and stops as soon as Q is above 0. */
static bool climbs_above_zero(const search *state, ms_random *random) {
    enum { SWEEPS = 50 };
    const double noise = 1e-11;
    size_t n = state->n;
    size_t seed = (size_t)ms_random_below(random, (int32_t)n);
    /* Start with the nodes that one node is closer to than chance would have it. */
    for (size_t j = 0; j < n; j++) {
        double excess = state->weights[seed * n + j] * state->scale -
                        state->strength[seed] * state->strength[j];
        bool flipped = ms_random_below(random, 8) == 0;
        state->side[j] = (excess > 0 || j == seed) != flipped ? 1 : -1;
    }
    for (size_t i = 0; i < n; i++)
        state->pull[i] = ms_dot(state->weights + i * n, state->side, n) * state->scale;
    double balance = ms_dot(state->strength, state->side, n);
    double score = ms_dot(state->pull, state->side, n) - balance * balance;
    bool moved = true;
    for (int sweep = 0; moved && sweep < SWEEPS; sweep++) {
        moved = false;
        for (size_t i = 0; i < n && score <= noise; i++) {
            double change = -2 * state->side[i];
            double after = balance + change * state->strength[i];
            double gain = 2 * change * state->pull[i] + balance * balance - after * after;
            if (gain <= noise / (double)n)
                continue;
            state->side[i] += change;
            ms_add_scaled(state->pull, change * state->scale, state->weights + i * n, n);
            balance = after;
            score += gain;
            moved = true;
        }
    }
    return score > noise;
}

static ms_status search_splits(const ms_matrix *matrix, bool *found, ms_context *context) {
    size_t n = (size_t)matrix->size;
    search state = {.weights = matrix->value, .n = n};
    ms_pool pool = {0};
    MS_TAKE(&pool, state.strength, n);
    MS_TAKE(&pool, state.side, n);
    MS_TAKE(&pool, state.pull, n);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    double total = 0;
    for (size_t i = 0; status == MS_OK && i < n; i++)
        state.side[i] = 1;
    for (size_t i = 0; status == MS_OK && i < n; i++)
        total += state.strength[i] = ms_dot(matrix->value + i * n, state.side, n);
    state.scale = 1 / total;
    for (size_t i = 0; status == MS_OK && i < n; i++)
        state.strength[i] *= state.scale;
    /* Weights whose sum is out of range cannot be judged, and are let through. */
    *found = !isnormal(state.scale) || total < 0;
    size_t tries = MS_MIN(4 + 20000000 / (n * n), 500);
    ms_random random = ms_random_seeded(0, 0);
    for (size_t t = 0; status == MS_OK && !*found && t < tries; t++) {
        *found = climbs_above_zero(&state, &random);
        status = ms_check_cancelled(context);
    }
    ms_pool_release(&pool);
    return status;
}

/* Judges the first rows. Points that coincide leave a few zeros among distances. */
static bool has_the_form(const ms_matrix *matrix, size_t rows) {
    size_t n = (size_t)matrix->size;
    const double *values = matrix->value;
    size_t allowed = n + n * (n - 1) / 20;
    size_t zeros = 0;
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < n; j++) {
            double value = values[i * n + j];
            zeros += value == 0;
            least = MS_MIN(least, value == 0 ? INFINITY : value);
            most = MS_MAX(most, value);
        }
        if (values[i * n + i] != 0 || least < 0 || zeros > allowed)
            return false;
    }
    return least < most || rows < n;
}

ms_status ms_resembles_distances(const ms_matrix *matrix, bool directed, bool *resembles,
                                 ms_context *context) {
    *resembles = false;
    /* A split of similarities is found sooner than all their cells are looked at. */
    size_t n = (size_t)matrix->size;
    if (!ms_matrix_is_dense(matrix) || n < 3 || !has_the_form(matrix, MS_MIN(n, 32)))
        return MS_OK;
    ms_matrix mean = {0};
    if (directed)
        MS_TRY(ms_matrix_symmetrized(matrix, &mean, context));
    bool splits = false;
    ms_status status = search_splits(directed ? &mean : matrix, &splits, context);
    ms_matrix_release(&mean);
    *resembles = !splits && has_the_form(matrix, n);
    return status;
}
