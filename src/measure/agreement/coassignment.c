/* How often the nodes of two bins share a cluster, from each cluster's count in each bin. */
#include <math.h>

#include <modscope/measure.h>

#include "base/context.h"
#include "base/numeric.h"
#include "measure/accumulator.h"
#include "measure/groups.h"

/* One direction of the heatmap. */
typedef struct axis {
    const ms_bins *bins;
    ms_accumulator counts;
} axis;

static void count_node(axis *side, int32_t node) {
    if (side->bins->of_node[node] >= 0)
        ms_accumulate(&side->counts, side->bins->of_node[node], 1);
}

static void add_cluster(const axis *rows, const axis *columns, double *cells) {
    const ms_accumulator *across = &columns->counts;
    size_t width = (size_t)columns->bins->count;
    for (int32_t r = 0; r < rows->counts.count; r++) {
        double count = rows->counts.sum[rows->counts.keys[r]];
        double *row = cells + (size_t)rows->counts.keys[r] * width;
        if ((size_t)across->count > width / 4)
            ms_add_scaled(row, count, across->sum, width);
        else
            for (int32_t k = 0; k < across->count; k++)
                row[across->keys[k]] += count * across->sum[across->keys[k]];
    }
}

static ms_status add_partition(const int32_t *labels, int32_t nodes, axis *rows, axis *columns,
                               double *cells, ms_context *context) {
    ms_pool pool = {0};
    ms_groups groups;
    ms_status status = ms_groups_build(labels, nodes, NULL, &pool, &groups, context);
    for (int32_t group = 0; status == MS_OK && group < groups.count; group++) {
        for (int32_t i = groups.start[group]; i < groups.start[group + 1]; i++) {
            count_node(rows, groups.member[i]);
            count_node(columns, groups.member[i]);
        }
        add_cluster(rows, columns, cells);
        ms_accumulator_clear(&rows->counts);
        ms_accumulator_clear(&columns->counts);
    }
    ms_pool_release(&pool);
    return status;
}

static void divide_by_pairs(const ms_ensemble *ensemble, axis *rows, axis *columns, double *cells) {
    for (int32_t i = 0; i < ensemble->nodes; i++) {
        count_node(rows, i);
        count_node(columns, i);
    }
    for (int32_t r = 0; r < rows->bins->count; r++)
        for (int32_t c = 0; c < columns->bins->count; c++, cells++) {
            double pairs = rows->counts.sum[r] * columns->counts.sum[c] * ensemble->count;
            *cells = pairs > 0 ? *cells / pairs : NAN;
        }
}

ms_status ms_coassignment(const ms_ensemble *ensemble, const ms_bins *rows, const ms_bins *columns,
                          double *cells, ms_context *context) {
    ms_pool pool = {0};
    axis down = {rows, ms_accumulator_take(&pool, rows->count)};
    axis across = {columns, ms_accumulator_take(&pool, columns->count)};
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    memset(cells, 0, (size_t)rows->count * (size_t)columns->count * sizeof *cells);
    for (int32_t run = 0; status == MS_OK && run < ensemble->count; run++) {
        status = ms_report(context, "co-assignment", (double)run / ensemble->count);
        if (status == MS_OK)
            status = add_partition(ensemble->labels[run], ensemble->nodes, &down, &across, cells,
                                   context);
    }
    if (status == MS_OK)
        divide_by_pairs(ensemble, &down, &across, cells);
    ms_pool_release(&pool);
    return status;
}
