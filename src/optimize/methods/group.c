#include "optimize/methods/group.h"

#include <cblas.h>
#include <math.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"

static void copy_weights(ms_group *group, const ms_objective *objective, const int32_t *nodes,
                         int32_t *place, ms_row_buffer buffer) {
    ms_matrix *part = &group->weights;
    size_t kept = 0;
    for (int32_t i = 0; i < group->size; i++)
        place[nodes[i]] = i + 1;
    for (int32_t i = 0; i < group->size; i++) {
        ms_row row = ms_objective_row(objective, nodes[i], buffer);
        if (ms_matrix_is_dense(&objective->weights)) {
            part->column[i] = i;
            for (int32_t j = 0; j < group->size; j++)
                part->value[kept++] = row.value[nodes[j]];
            continue;
        }
        for (int32_t k = 0; k < row.count; k++)
            if (place[row.column[k]]) {
                part->column[kept] = place[row.column[k]] - 1;
                part->value[kept++] = row.value[k];
            }
        part->start[i + 1] = kept;
    }
    for (int32_t i = 0; i < group->size; i++)
        place[nodes[i]] = 0;
}

/* Sets `totals` to each dimension's coefficient times Σ_i mass_i·vector_i. NULL stands for ones. */
static void sum_sparse_masses(const ms_group *group, const double *vector) {
    const ms_masses *masses = &group->sparse;
    for (size_t k = 0; k < ms_masses_count(masses); k++)
        group->totals[masses->entries[k].dimension] = 0;
    for (int32_t i = 0; i < masses->nodes; i++)
        for (size_t k = masses->start[i]; k < masses->start[i + 1]; k++) {
            ms_mass mass = masses->entries[k];
            group->totals[mass.dimension] +=
                group->terms->coefficients[mass.dimension] * mass.amount * (vector ? vector[i] : 1);
        }
}

static void sum_rows(ms_group *group) {
    size_t size = (size_t)group->size;
    double total[MS_MAX_NULL_RANK] = {0};
    for (size_t r = 0; r < (size_t)group->rank; r++)
        for (size_t i = 0; i < size; i++)
            total[r] += group->mass[r * size + i];
    sum_sparse_masses(group, NULL);
    for (int32_t i = 0; i < group->size; i++) {
        ms_row row = ms_matrix_row(&group->weights, i);
        double sum = 0;
        double magnitude = 0;
#pragma omp simd reduction(+ : sum, magnitude)
        for (int32_t k = 0; k < row.count; k++) {
            sum += row.value[k];
            magnitude += fabs(row.value[k]);
        }
        for (size_t r = 0; r < (size_t)group->rank; r++) {
            sum -= group->pull[r * size + (size_t)i] * total[r];
            magnitude += fabs(group->pull[r * size + (size_t)i] * total[r]);
        }
        for (ms_mass_list rest = ms_group_masses(group, i); rest.begin != rest.end; rest.begin++) {
            sum -= rest.begin->amount * group->totals[rest.begin->dimension];
            magnitude += fabs(rest.begin->amount * group->totals[rest.begin->dimension]);
        }
        group->row_sums[i] = sum;
        group->magnitude = MS_MAX(group->magnitude, 2 * magnitude);
    }
}

ms_status ms_group_init(ms_group *group, const ms_objective *objective, const int32_t *nodes,
                        int32_t count, int32_t *place, ms_context *context) {
    const ms_matrix *whole = &objective->weights;
    bool dense = ms_matrix_is_dense(whole);
    size_t size = (size_t)count;
    *group = (ms_group){
        .size = count, .rank = objective->rank, .weights = *whole, .terms = objective->multilayer};
    bool copied = count < whole->size || group->terms || ms_objective_has_two_scales(objective);
    ms_row_buffer buffer;
    ms_row_buffer_init(&buffer, objective, &group->pool);
    if (group->terms) {
        MS_TAKE(&group->pool, group->totals, group->terms->masses.dimensions);
        MS_TRY(ms_masses_select(&group->terms->masses, nodes, count, &group->sparse, context));
    }
    MS_TAKE(&group->pool, group->mass, size * (size_t)group->rank);
    MS_TAKE(&group->pool, group->pull, size * (size_t)group->rank);
    MS_TAKE(&group->pool, group->row_sums, size);
    if (copied && !group->pool.failed) {
        size_t most = 0;
        for (int32_t i = 0; i < count; i++)
            most += dense ? size : (size_t)ms_objective_row(objective, nodes[i], buffer).count;
        group->weights.size = count;
        MS_TAKE(&group->pool, group->weights.value, most);
        MS_TAKE(&group->pool, group->weights.column, dense ? size : most);
        if (!dense)
            MS_TAKE(&group->pool, group->weights.start, size + 1);
    }
    if (group->pool.failed)
        return MS_FAIL_MEMORY(context);
    if (copied)
        copy_weights(group, objective, nodes, place, buffer);
    for (size_t i = 0; i < size; i++) {
        double pull[MS_MAX_NULL_RANK] = {0};
        ms_objective_pull(objective, nodes[i], pull);
        for (size_t r = 0; r < (size_t)group->rank; r++) {
            group->mass[r * size + i] = ms_objective_mass(objective, nodes[i])[r];
            group->pull[r * size + i] = pull[r] / objective->scale;
        }
    }
    sum_rows(group);
    return MS_OK;
}

void ms_group_release(ms_group *group) {
    ms_pool_release(&group->sparse.pool);
    ms_pool_release(&group->pool);
}

void ms_group_multiply(const ms_group *group, const double *vector, double *product) {
    const ms_matrix *weights = &group->weights;
    size_t size = (size_t)group->size;
    bool dense = ms_matrix_is_dense(weights);
    if (dense)
        MS_BLAS(cblas_dsymv(CblasRowMajor, CblasUpper, group->size, 1, weights->value, group->size,
                            vector, 1, 0, product, 1));
    for (size_t i = 0; i < size; i++) {
        double sum = dense ? product[i] : 0;
        if (!dense)
            for (size_t k = weights->start[i]; k < weights->start[i + 1]; k++)
                sum += weights->value[k] * vector[weights->column[k]];
        product[i] = sum - group->row_sums[i] * vector[i];
    }
    for (size_t r = 0; r < (size_t)group->rank; r++)
        ms_add_scaled(product, -ms_dot(group->mass + r * size, vector, size),
                      group->pull + r * size, size);
    sum_sparse_masses(group, vector);
    for (int32_t i = 0; i < group->sparse.nodes; i++)
        for (ms_mass_list rest = ms_group_masses(group, i); rest.begin != rest.end; rest.begin++)
            product[i] -= rest.begin->amount * group->totals[rest.begin->dimension];
}

/* Gives the node's sign to the pairs that unordered layers couple it to, and lists them. Returns
 * how many are now found. */
static int32_t reach_coupled(const ms_group *group, int32_t node, int32_t *found, int32_t count,
                             double *signs) {
    const ms_masses *masses = &group->sparse;
    for (ms_mass_list rest = ms_group_masses(group, node); rest.begin != rest.end; rest.begin++) {
        if (rest.begin->dimension < group->terms->layer_dimensions)
            continue;
        const size_t *first = masses->first_holder + rest.begin->dimension;
        for (size_t k = first[0]; k < first[1]; k++)
            if (signs[masses->holders[k]] == 0) {
                signs[masses->holders[k]] = signs[node];
                found[count++] = masses->holders[k];
            }
    }
    return count;
}

int32_t ms_group_halve_pieces(const ms_group *group, int32_t *found, double *signs) {
    memset(signs, 0, (size_t)group->size * sizeof *signs);
    double balance = 0;
    int32_t pieces = 0;
    for (int32_t root = 0; root < group->size; root++) {
        if (signs[root] != 0)
            continue;
        signs[root] = balance > 0 ? -1 : 1;
        found[0] = root;
        int32_t count = 1;
        for (int32_t i = 0; i < count && count < group->size; i++) {
            ms_row row = ms_matrix_row(&group->weights, found[i]);
            for (int32_t k = 0; k < row.count; k++)
                if (row.value[k] != 0 && signs[row.column[k]] == 0) {
                    signs[row.column[k]] = signs[root];
                    found[count++] = row.column[k];
                }
            count = reach_coupled(group, found[i], found, count, signs);
        }
        balance += signs[root] * count;
        pieces++;
    }
    return pieces;
}
