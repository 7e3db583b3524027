#include "optimize/multilevel/contract.h"

#include <stdlib.h>

#include "base/context.h"
#include "partition/labels.h"

void ms_contractor_init(ms_contractor *contractor, const ms_quotient *quotient, ms_pool *pool) {
    *contractor = (ms_contractor){0};
    MS_TAKE(pool, contractor->first, (size_t)quotient->size + 1);
    MS_TAKE(pool, contractor->members, quotient->size);
    if (!quotient->dense)
        MS_TAKE(pool, contractor->links, quotient->size);
    if (quotient->dense || quotient->model.attracts)
        MS_TAKE(pool, contractor->row_sum, quotient->size);
}

static void sum_nodes(const ms_quotient *quotient, const int32_t *groups, ms_quotient *coarse) {
    size_t rank = (size_t)quotient->model.rank;
    size_t size = (size_t)coarse->size;
    memset(coarse->mass, 0, size * rank * sizeof *coarse->mass);
    memset(coarse->members, 0, size * sizeof *coarse->members);
    memset(coarse->pin, -1, size * sizeof *coarse->pin);
    for (size_t i = 0; i < (size_t)quotient->size; i++) {
        size_t group = (size_t)groups[i];
        for (size_t r = 0; r < rank; r++)
            coarse->mass[group * rank + r] += quotient->mass[i * rank + r];
        coarse->members[group] += quotient->members[i];
        if (quotient->pin[i] >= 0)
            coarse->pin[group] = quotient->pin[i];
    }
}

/* Each pair is summed once and mirrored, since rounding must not break the symmetry. */
static ms_status sum_dense_rows(const ms_contractor *contractor, const ms_quotient *quotient,
                                ms_quotient *coarse, ms_context *context) {
    size_t size = (size_t)coarse->size;
    double *sums = contractor->row_sum;
    for (size_t group = 0; group < size; group++) {
        memset(sums, 0, (size_t)quotient->size * sizeof *sums);
        for (int32_t i = contractor->first[group]; i < contractor->first[group + 1]; i++) {
            MS_TRY(ms_check_cancelled_at(i, context));
            ms_quotient_add_row(quotient, contractor->members[i], 1, sums);
        }
        for (size_t other = 0; other <= group; other++) {
            double sum = 0;
            for (int32_t i = contractor->first[other]; i < contractor->first[other + 1]; i++)
                sum += sums[contractor->members[i]];
            coarse->inside += other == group ? sum : 0;
            coarse->weight[group * size + other] = coarse->weight[other * size + group] =
                other == group ? 0 : (float)sum;
        }
    }
    return MS_OK;
}

static ms_status sum_sparse_rows(const ms_contractor *contractor, const ms_quotient *quotient,
                                 const int32_t *groups, ms_quotient *coarse, ms_context *context) {
    int64_t *links = contractor->links;
    size_t at = 0;
    for (int32_t group = 0; group < coarse->size; group++) {
        MS_TRY(ms_check_cancelled_at(group, context));
        /* The row is first listed with repeats, in the room that it will shrink into. */
        int32_t *column = coarse->column;
        size_t end = at;
        for (int32_t i = contractor->first[group]; i < contractor->first[group + 1]; i++) {
            ms_float_row arcs = ms_quotient_row(quotient, contractor->members[i]);
            for (int32_t k = 0; k < arcs.count; k++) {
                column[end] = groups[arcs.node[k]];
                links[column[end++]] += (int64_t)arcs.weight[k];
            }
        }
        coarse->inside += (double)links[group];
        links[group] = 0;
        for (size_t k = at; k < end; k++) {
            int32_t other = column[k];
            int64_t link = links[other];
            links[other] = 0;
            column[at] = other;
            coarse->weight[at] = (float)link;
            at += link != 0;
        }
        coarse->start[group + 1] = at;
    }
    return MS_OK;
}

/* Turns a small sparse quotient into a dense one. */
static ms_status spread_rows(ms_quotient *quotient, ms_context *context) {
    size_t size = (size_t)quotient->size;
    float *whole = ms_allocate(size * size, sizeof *whole);
    if (!whole)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < size; i++)
        for (size_t k = quotient->start[i]; k < quotient->start[i + 1]; k++)
            whole[i * size + (size_t)quotient->column[k]] = quotient->weight[k];
    ms_status status = ms_quotient_reserve(quotient, quotient->size, true, 0, context);
    if (status == MS_OK)
        memcpy(quotient->weight, whole, size * size * sizeof *whole);
    free(whole);
    return status;
}

ms_status ms_contract(ms_contractor *contractor, const ms_quotient *quotient, const int32_t *groups,
                      int32_t count, ms_quotient *coarse, ms_context *context) {
    coarse->model = quotient->model;
    coarse->inside = quotient->inside;
    MS_TRY(ms_quotient_reserve(coarse, count, quotient->dense, quotient->start[quotient->size],
                               context));
    contractor->work += ms_quotient_work(quotient);
    sum_nodes(quotient, groups, coarse);
    if (quotient->model.rank == MS_SPARSE)
        MS_TRY(ms_masses_merge(&quotient->sparse, groups, count, &coarse->sparse, context));
    ms_labels_group(groups, quotient->size, count, contractor->first, contractor->members);
    if (quotient->dense)
        return sum_dense_rows(contractor, quotient, coarse, context);
    MS_TRY(sum_sparse_rows(contractor, quotient, groups, coarse, context));
    return ms_quotient_needs_whole_rows(quotient, count) ? spread_rows(coarse, context) : MS_OK;
}
