/* Scores of hard partitions, from scratch. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "partition/labels.h"
#include "partition/multilayer.h"

MS_VECTORIZED static double weight_to_cluster(ms_row row, bool dense, const int32_t *labels,
                                              int32_t own) {
    double sum = 0;
    if (dense) {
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

/* Adds the null terms of the layers' own dimensions, or else of all. */
static void add_sparse_nulls(const ms_multilayer *terms, const int32_t *labels, bool of_layers,
                             double *nulls, ms_pool *pool) {
    ms_tally tally;
    ms_tally_init(&tally, &terms->masses, pool);
    if (pool->failed)
        return;
    ms_tally_load(&tally, &terms->masses, labels);
    for (int32_t d = 0; d < (of_layers ? terms->layer_dimensions : terms->masses.dimensions); d++) {
        const ms_sum *sums = ms_tally_list(&tally, d);
        for (int32_t k = 0; k < tally.length[d]; k++)
            nulls[sums[k].cluster] += terms->coefficients[d] * sums[k].amount * sums[k].amount;
    }
}

/* Each cluster's null term, in an array from the pool; or NULL. */
static double *find_nulls(const ms_objective *objective, const int32_t *labels, int32_t clusters,
                          bool of_layers, ms_pool *pool) {
    size_t rank = (size_t)objective->rank;
    double *nulls = MS_TAKE(pool, nulls, clusters);
    double *mass = MS_TAKE(pool, mass, (size_t)clusters * rank);
    if (objective->multilayer)
        add_sparse_nulls(objective->multilayer, labels, of_layers, nulls, pool);
    if (pool->failed)
        return NULL;
    for (int32_t i = 0; i < objective->nodes; i++)
        for (size_t r = 0; labels[i] >= 0 && r < rank; r++)
            mass[(size_t)labels[i] * rank + r] += ms_objective_mass(objective, i)[r];
    for (size_t c = 0; c < (size_t)clusters; c++)
        nulls[c] += ms_objective_null(objective, mass + c * rank, mass + c * rank);
    return nulls;
}

ms_status ms_objective_expect(const ms_objective *objective, const int32_t *labels,
                              double *expected, ms_context *context) {
    ms_pool pool = {0};
    const double *nulls = find_nulls(objective, labels, objective->nodes, true, &pool);
    *expected = 0;
    for (int32_t c = 0; nulls && c < objective->nodes; c++)
        *expected += nulls[c];
    ms_status status = nulls ? MS_OK : MS_FAIL_MEMORY(context);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_score_clusters(const ms_objective *objective, const int32_t *labels, int32_t clusters,
                            double *shares, ms_context *context) {
    MS_TRY(check_labels(objective, labels, clusters, context));
    ms_pool pool = {0};
    ms_row_buffer buffer;
    ms_row_buffer_init(&buffer, objective, &pool);
    const double *nulls = find_nulls(objective, labels, clusters, false, &pool);
    if (!nulls) {
        ms_pool_release(&pool);
        return MS_FAIL_MEMORY(context);
    }
    bool dense = ms_matrix_is_dense(&objective->weights);
    for (int32_t c = 0; c < clusters; c++)
        shares[c] = 0;
    for (int32_t i = 0; i < objective->nodes; i++)
        if (labels[i] >= 0)
            shares[labels[i]] +=
                objective->scale *
                weight_to_cluster(ms_objective_row(objective, i, buffer), dense, labels, labels[i]);
    /* Terms that cancel, as they do for a single cluster, should leave 0 and not rounding. */
    for (int32_t c = 0; c < clusters; c++)
        shares[c] = fabs(shares[c] - nulls[c]) < 1e-13 * fabs(nulls[c]) ? 0 : shares[c] - nulls[c];
    ms_pool_release(&pool);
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

/* Takes twice the node's null term with each other node from the score of that one's cluster. */
static void subtract_nulls(const ms_objective *objective, const int32_t *labels, int32_t node,
                           double *scores) {
    const ms_multilayer *terms = objective->multilayer;
    if (!terms) {
        const double *mass = ms_objective_mass(objective, node);
        for (int32_t j = 0; j < objective->nodes; j++)
            if (j != node && labels[j] >= 0)
                scores[labels[j]] -=
                    2 * ms_objective_null(objective, mass, ms_objective_mass(objective, j));
        return;
    }
    for (int32_t j = 0; j < objective->nodes; j++)
        if (j != node && labels[j] >= 0)
            scores[labels[j]] -= 2 * ms_masses_null(&terms->masses, terms->coefficients, node, j);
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
    ms_pool pool = {0};
    ms_row_buffer buffer;
    ms_row_buffer_init(&buffer, objective, &pool);
    if (pool.failed) {
        ms_pool_release(&pool);
        return MS_FAIL_MEMORY(context);
    }
    ms_row row = ms_objective_row(objective, node, buffer);
    for (int32_t k = 0; k < row.count; k++)
        if (row.column[k] != node && labels[row.column[k]] >= 0)
            scores[labels[row.column[k]]] += 2 * objective->scale * row.value[k];
    ms_pool_release(&pool);
    subtract_nulls(objective, labels, node, scores);
    double alone = labels[node] < 0 ? now : now - scores[labels[node]];
    for (int32_t c = 0; c <= clusters; c++)
        scores[c] += alone;
    return MS_OK;
}
