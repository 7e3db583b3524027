/* Scores of hard partitions, from scratch. */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "partition/labels.h"
#include "partition/objective.h"

MS_VECTORIZED static double weight_to_own_cluster(const ms_matrix *weights, const int32_t *labels,
                                                  int32_t node) {
    ms_row row = ms_matrix_row(weights, node);
    int32_t own = labels[node];
    double sum = 0;
    if (ms_matrix_is_dense(weights)) {
#pragma omp simd reduction(+ : sum)
        for (int32_t j = 0; j < row.count; j++)
            sum += row.value[j] * (labels[j] == own);
    } else {
        for (int32_t k = 0; k < row.count; k++)
            sum += row.value[k] * ms_indicator(labels[row.column[k]] == own);
    }
    return sum;
}

static ms_status check_labels(const ms_objective *objective, const int32_t *labels,
                              int32_t clusters, ms_context *context) {
    for (int32_t i = 0; i < objective->nodes; i++)
        if (labels[i] >= clusters)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "node %d has label %d, of only %d clusters",
                           i, labels[i], clusters);
    return MS_OK;
}

ms_status ms_score_clusters(const ms_objective *objective, const int32_t *labels, int32_t clusters,
                            double *shares, ms_context *context) {
    MS_TRY(check_labels(objective, labels, clusters, context));
    size_t rank = (size_t)objective->rank;
    double *mass = ms_allocate((size_t)clusters, rank * sizeof *mass);
    if (!mass)
        return MS_FAIL_MEMORY(context);
    for (int32_t c = 0; c < clusters; c++)
        shares[c] = 0;
    for (int32_t i = 0; i < objective->nodes; i++) {
        if (labels[i] < 0)
            continue;
        shares[labels[i]] +=
            objective->scale * weight_to_own_cluster(&objective->weights, labels, i);
        for (size_t r = 0; r < rank; r++)
            mass[(size_t)labels[i] * rank + r] += ms_objective_mass(objective, i)[r];
    }
    for (size_t c = 0; c < (size_t)clusters; c++) {
        double null = ms_objective_null(objective, mass + c * rank, mass + c * rank);
        /* Terms that cancel, as they do for a single cluster, should leave 0 and not rounding. */
        shares[c] = fabs(shares[c] - null) < 1e-13 * fabs(null) ? 0 : shares[c] - null;
    }
    free(mass);
    return MS_OK;
}

ms_status ms_score(const ms_objective *objective, const int32_t *labels, double *score,
                   ms_context *context) {
    ms_pool pool = {0};
    int32_t *complete = MS_TAKE(&pool, complete, objective->nodes);
    double *shares = MS_TAKE(&pool, shares, objective->nodes);
    int32_t clusters = 0;
    ms_status status =
        pool.failed ? MS_FAIL_MEMORY(context)
                    : ms_labels_complete(labels, objective->graph, complete, &clusters, context);
    if (status == MS_OK)
        status = ms_score_clusters(objective, complete, clusters, shares, context);
    *score = 0;
    for (int32_t c = 0; status == MS_OK && c < clusters; c++)
        *score += shares[c];
    ms_pool_release(&pool);
    return status;
}

ms_status ms_score_moves(const ms_objective *objective, const int32_t *labels, int32_t clusters,
                         int32_t node, double *scores, ms_context *context) {
    if (node < 0 || node >= objective->nodes)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the graph has no node %d", node);
    MS_TRY(check_labels(objective, labels, clusters, context));
    double now = 0;
    MS_TRY(ms_score(objective, labels, &now, context));
    /* First, what joining each cluster would add to the score with the node alone. */
    for (int32_t c = 0; c <= clusters; c++)
        scores[c] = 0;
    ms_row row = ms_matrix_row(&objective->weights, node);
    for (int32_t k = 0; k < row.count; k++)
        if (row.column[k] != node && labels[row.column[k]] >= 0)
            scores[labels[row.column[k]]] += 2 * objective->scale * row.value[k];
    const double *mass = ms_objective_mass(objective, node);
    for (int32_t j = 0; j < objective->nodes; j++)
        if (j != node && labels[j] >= 0)
            scores[labels[j]] -=
                2 * ms_objective_null(objective, mass, ms_objective_mass(objective, j));
    double alone = labels[node] < 0 ? now : now - scores[labels[node]];
    for (int32_t c = 0; c <= clusters; c++)
        scores[c] += alone;
    return MS_OK;
}
