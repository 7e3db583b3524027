/* Contracting each group of a level to one node. */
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
static void sum_dense_rows(const ms_mover *mover, const ms_level *level, ms_level *coarse) {
    size_t size = (size_t)coarse->size;
    double *sums = mover->table;
    for (size_t group = 0; group < size; group++) {
        memset(sums, 0, (size_t)level->size * sizeof *sums);
        for (int32_t i = mover->first[group]; i < mover->first[group + 1]; i++)
            ms_level_add_row(level, mover->list[i], 1, sums);
        for (size_t other = 0; other <= group; other++) {
            double sum = 0;
            for (int32_t i = mover->first[other]; i < mover->first[other + 1]; i++)
                sum += sums[mover->list[i]];
            coarse->inside += other == group ? sum : 0;
            coarse->weight[group * size + other] = coarse->weight[other * size + group] =
                other == group ? 0 : (float)sum;
        }
    }
}

MS_INLINE int sum_sparse_rows(const ms_mover *mover, const ms_level *level, const int32_t *groups,
                              ms_level *coarse, int rank) {
    size_t at = 0;
    for (int32_t group = 0; group < coarse->size; group++) {
        int32_t count = 0;
        for (int32_t i = mover->first[group]; i < mover->first[group + 1]; i++) {
            ms_arcs arcs = ms_level_arcs(level, mover->list[i]);
            for (int32_t k = 0; k < arcs.count; k++)
                count = ms_mover_link(mover, count, groups[arcs.node[k]], arcs.weight[k], rank);
        }
        double *own = ms_mover_slot(mover, group, rank);
        coarse->inside += *own;
        *own = 0;
        for (int32_t k = 0; k < count; k++) {
            double *link = ms_mover_slot(mover, mover->touched[k], rank);
            if (!coarse->dense) {
                coarse->column[at] = mover->touched[k];
                coarse->weight[at] = (float)*link;
                at += coarse->weight[at] != 0;
            } else {
                coarse->weight[coarse->start[group] + (size_t)mover->touched[k]] = (float)*link;
            }
            *link = 0;
        }
        if (!coarse->dense)
            coarse->start[group + 1] = at;
    }
    return rank;
}

ms_status ms_mover_contract(ms_mover *mover, const ms_level *level, const int32_t *groups,
                            int32_t count, ms_level *coarse, ms_context *context) {
    size_t cells = (size_t)count * (size_t)count;
    coarse->model = level->model;
    coarse->inside = level->inside;
    MS_TRY(ms_level_reserve(coarse, count, level->dense || ms_level_needs_whole_rows(level, count),
                            MS_MIN(level->start[level->size], cells), context));
    sum_nodes(level, groups, coarse);
    ms_labels_group(groups, level->size, count, mover->first, mover->list);
    if (level->dense) {
        sum_dense_rows(mover, level, coarse);
        return MS_OK;
    }
    if (coarse->dense)
        memset(coarse->weight, 0, cells * sizeof *coarse->weight);
    MS_BY_RANK(level, sum_sparse_rows, mover, level, groups, coarse);
    return MS_OK;
}
