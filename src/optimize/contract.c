/* Contracting each group of a level to one node. */
#include <stdlib.h>

#include "base/context.h"
#include "optimize/mover.h"
#include "partition/labels.h"

static void sum_nodes(const ms_level *level, const int32_t *groups, ms_level *coarse) {
    size_t rank = (size_t)level->model.rank;
    size_t size = (size_t)coarse->size;
    memset(coarse->mass, 0, size * rank * sizeof *coarse->mass);
    memset(coarse->members, 0, size * sizeof *coarse->members);
    memset(coarse->pin, -1, size * sizeof *coarse->pin);
    for (size_t i = 0; i < (size_t)level->size; i++) {
        size_t group = (size_t)groups[i];
        for (size_t r = 0; r < rank; r++)
            coarse->mass[group * rank + r] += level->mass[i * rank + r];
        coarse->members[group] += level->members[i];
        if (level->pin[i] >= 0)
            coarse->pin[group] = level->pin[i];
    }
}

/* Each pair is summed once and mirrored, since rounding must not break the symmetry. */
static ms_status sum_dense_rows(const ms_mover *mover, const ms_level *level, ms_level *coarse,
                                ms_context *context) {
    size_t size = (size_t)coarse->size;
    double *sums = mover->table;
    for (size_t group = 0; group < size; group++) {
        memset(sums, 0, (size_t)level->size * sizeof *sums);
        for (int32_t i = mover->first[group]; i < mover->first[group + 1]; i++) {
            MS_TRY(ms_check_cancelled_at(i, context));
            ms_level_add_row(level, mover->list[i], 1, sums);
        }
        for (size_t other = 0; other <= group; other++) {
            double sum = 0;
            for (int32_t i = mover->first[other]; i < mover->first[other + 1]; i++)
                sum += sums[mover->list[i]];
            coarse->inside += other == group ? sum : 0;
            coarse->weight[group * size + other] = coarse->weight[other * size + group] =
                other == group ? 0 : (float)sum;
        }
    }
    return MS_OK;
}

MS_INLINE ms_status sum_sparse_rows(const ms_mover *mover, const ms_level *level,
                                    const int32_t *groups, ms_level *coarse, ms_context *context,
                                    int rank) {
    size_t at = 0;
    for (int32_t group = 0; group < coarse->size; group++) {
        MS_TRY(ms_check_cancelled_at(group, context));
        /* The row is first listed with repeats, in the room that it will shrink into. */
        int32_t *column = coarse->column;
        size_t end = at;
        for (int32_t i = mover->first[group]; i < mover->first[group + 1]; i++) {
            ms_arcs arcs = ms_level_arcs(level, mover->list[i]);
            for (int32_t k = 0; k < arcs.count; k++) {
                column[end] = groups[arcs.node[k]];
                ms_mover_link(mover, column[end++], arcs.weight[k], rank);
            }
        }
        coarse->inside += (double)ms_mover_take_link(mover, group, rank);
        for (size_t k = at; k < end; k++) {
            int32_t other = column[k];
            int64_t link = ms_mover_take_link(mover, other, rank);
            column[at] = other;
            coarse->weight[at] = (float)link;
            at += link != 0;
        }
        coarse->start[group + 1] = at;
    }
    return MS_OK;
}

/* Turns a small sparse level into a dense one. */
static ms_status spread_rows(ms_level *level, ms_context *context) {
    size_t size = (size_t)level->size;
    float *whole = ms_allocate(size * size, sizeof *whole);
    if (!whole)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < size; i++)
        for (size_t k = level->start[i]; k < level->start[i + 1]; k++)
            whole[i * size + (size_t)level->column[k]] = level->weight[k];
    ms_status status = ms_level_reserve(level, level->size, true, 0, context);
    if (status == MS_OK)
        memcpy(level->weight, whole, size * size * sizeof *whole);
    free(whole);
    return status;
}

ms_status ms_mover_contract(ms_mover *mover, const ms_level *level, const int32_t *groups,
                            int32_t count, ms_level *coarse, ms_context *context) {
    coarse->model = level->model;
    coarse->inside = level->inside;
    MS_TRY(ms_level_reserve(coarse, count, level->dense, level->start[level->size], context));
    mover->work += ms_level_work(level);
    sum_nodes(level, groups, coarse);
    ms_labels_group(groups, level->size, count, mover->first, mover->list);
    if (level->dense)
        return sum_dense_rows(mover, level, coarse, context);
    MS_TRY(MS_BY_RANK(level, sum_sparse_rows, mover, level, groups, coarse, context));
    return ms_level_needs_whole_rows(level, count) ? spread_rows(coarse, context) : MS_OK;
}
