#include "dataset/counts.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "points/vectors.h"

MS_VECTORIZED static ms_value_range range_of_floats(const float *values, size_t count) {
    const float rounder = 0x1p23F; /* from here up, every float is whole */
    float least = 0, most = 0;
    int broken = 0, fractions = 0;
#pragma omp simd reduction(min : least) reduction(max : most) reduction(| : broken, fractions)
    for (size_t k = 0; k < count; k++) {
        float value = values[k], size = fabsf(value);
        least = value < least ? value : least;
        most = value > most ? value : most;
        broken |= !(size < INFINITY);
        fractions |= (size < rounder) & (size + rounder - rounder != size);
    }
    return (ms_value_range){least, most, !broken, !fractions};
}

ms_value_range ms_range_of_values(const ms_sparse *table) {
    return range_of_floats(table->value, ms_sparse_entries(table));
}

void ms_sum_depths(const ms_sparse *counts, double *depths) {
    for (size_t k = 0, end = ms_sparse_entries(counts); k < end; k++)
        depths[counts->column[k]] += counts->value[k];
}

typedef struct pass {
    ms_sparse *table;
    const double *factors; /* for each node; or NULL if the table holds logs, which stay */
    ms_amounts *amounts;
    int32_t nodes; /* that the amounts are over */
} pass;

enum { FEATURES_PER_JOB = 256 };

static ms_status pass_features(void *data, int64_t job, int worker, ms_context *context) {
    (void)worker;
    const pass *self = data;
    const ms_sparse table = *self->table;
    int64_t last = MS_MIN(table.rows, (job + 1) * FEATURES_PER_JOB);
    for (int64_t j = job * FEATURES_PER_JOB; j < last; j++) {
        double sum = 0, squares = 0, n = self->nodes;
        for (size_t k = table.start[j]; k < table.start[j + 1]; k++) {
            double amount = self->factors ? table.value[k] * self->factors[table.column[k]]
                                          : expm1((double)table.value[k]);
            sum += amount;
            squares += amount * amount;
            if (self->factors) /* log1pf takes four times as long */
                table.value[k] = logf((float)(1 + amount));
        }
        self->amounts[j] = (ms_amounts){sum / n, (squares - sum * sum / n) / fmax(n - 1, 1)};
    }
    return ms_check_cancelled(context);
}

static ms_status run_pass(pass self, ms_context *context) {
    int64_t jobs = (self.table->rows + FEATURES_PER_JOB - 1) / FEATURES_PER_JOB;
    return ms_parallel(pass_features, &self, jobs, ms_workers(context, jobs, 0), "normalizing",
                       context);
}

static double median_depth(const double *depths, size_t nodes, double *sorted) {
    size_t count = 0;
    for (size_t i = 0; i < nodes; i++)
        if (depths[i] > 0)
            sorted[count++] = depths[i];
    ms_sort_values(sorted, count);
    return count ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : 0;
}

ms_status ms_normalize_counts(ms_sparse *counts, const double *depths, double *target,
                              ms_amounts *amounts, ms_context *context) {
    /* The usual target. Cells are not scaled down to it, which would flatten their low counts. */
    const double least_target = 1e4;
    size_t nodes = (size_t)counts->columns;
    double *factors = ms_allocate(nodes, sizeof *factors);
    if (!factors)
        return MS_FAIL_MEMORY(context);
    *target = fmax(median_depth(depths, nodes, factors), least_target);
    int32_t counted = 0;
    for (size_t i = 0; i < nodes; i++) {
        factors[i] = depths[i] > 0 ? *target / depths[i] : 0;
        counted += depths[i] > 0;
    }
    ms_status status = run_pass((pass){counts, factors, amounts, MS_MAX(counted, 1)}, context);
    free(factors);
    return status;
}

ms_status ms_describe_logs(ms_sparse *logs, ms_amounts *amounts, ms_context *context) {
    return run_pass((pass){logs, NULL, amounts, logs->columns}, context);
}

/* The rule of Satija et al. (2015): a feature's log of variance over mean, as a z-score among the
 * features of like mean. */

enum { BINS = 20 };

typedef struct candidate {
    int32_t feature, bin;
    double level, dispersion;
} candidate;

static void standardize_in_bins(candidate *candidates, size_t count) {
    double least = INFINITY, most = -INFINITY;
    double sizes[BINS] = {0}, sums[BINS] = {0}, squares[BINS] = {0};
    for (const candidate *at = candidates; at < candidates + count; at++) {
        least = fmin(least, at->level);
        most = fmax(most, at->level);
    }
    for (candidate *at = candidates; at < candidates + count; at++) {
        double place = most > least ? (at->level - least) / (most - least) : 0;
        at->bin = (int32_t)fmax(ceil(place * BINS) - 1, 0);
        sizes[at->bin]++;
        sums[at->bin] += at->dispersion;
    }
    for (candidate *at = candidates; at < candidates + count; at++) {
        at->dispersion -= sums[at->bin] / sizes[at->bin];
        squares[at->bin] += at->dispersion * at->dispersion;
    }
    /* A feature without others to go by counts as one deviation above them. */
    for (candidate *at = candidates; at < candidates + count; at++)
        at->dispersion = squares[at->bin] > 0
                             ? at->dispersion / sqrt(squares[at->bin] / (sizes[at->bin] - 1))
                             : 1;
}

static int by_feature(const void *left, const void *right) {
    return ((const candidate *)left)->feature - ((const candidate *)right)->feature;
}

static int by_falling_dispersion(const void *left, const void *right) {
    double first = ((const candidate *)left)->dispersion;
    double second = ((const candidate *)right)->dispersion;
    return first != second ? (first < second) - (first > second) : by_feature(left, right);
}

ms_status ms_choose_variable(const ms_sparse *table, const ms_amounts *amounts, int32_t *chosen,
                             int32_t *count, ms_context *context) {
    enum { FEWEST_NODES = 3 }; /* with fewer, a stray count looks as variable as can be */
    candidate *candidates = ms_allocate((size_t)table->rows, sizeof *candidates);
    if (!candidates)
        return MS_FAIL_MEMORY(context);
    size_t found = 0;
    for (int32_t j = 0; j < table->rows; j++)
        if (table->start[j + 1] - table->start[j] >= FEWEST_NODES && amounts[j].variance > 0)
            candidates[found++] = (candidate){j, 0, log1p(amounts[j].mean),
                                              log(amounts[j].variance / amounts[j].mean)};
    standardize_in_bins(candidates, found);
    qsort(candidates, found, sizeof *candidates, by_falling_dispersion);
    *count = (int32_t)MS_MIN(found, MS_VARIABLE_FEATURES);
    qsort(candidates, (size_t)*count, sizeof *candidates, by_feature);
    for (int32_t k = 0; k < *count; k++)
        chosen[k] = candidates[k].feature;
    free(candidates);
    return MS_OK;
}
