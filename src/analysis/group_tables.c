/* The tables that sum up many partitions with a row for each node. */
#include <math.h>

#include "analysis/layers.h"
#include "analysis/summary.h"
#include "dataset/reader.h"

static ms_column node_column(const ms_result *self) {
    return (ms_column){"node", MS_COLUMN_NAMES, .values = self->ensemble_names};
}

ms_status ms_add_allegiance(ms_result *self, ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    size_t n = (size_t)self->ensemble.nodes;
    MS_TRY(ms_check_size(&(ms_reader){.context = context}, (double)n, (double)n,
                         (double)(n * n * sizeof(double))));
    double *cells = MS_TAKE(pool, cells, n * n);
    ms_column *columns = MS_TAKE(pool, columns, n + 1);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_allegiance(&self->ensemble, cells, context));
    columns[0] = node_column(self);
    /* It is symmetric, so its rows serve as its columns. */
    for (size_t j = 0; j < n; j++)
        columns[j + 1] = (ms_column){ms_names_get(self->ensemble_names, (int32_t)j), MS_COLUMN_REAL,
                                     .values = cells + j * n};
    return ms_result_add_table(self, "allegiance", (int64_t)n, columns, n + 1, context);
}

static double mean_of_defined(const double *values, int32_t count) {
    double sum = 0;
    int32_t defined = 0;
    for (int32_t i = 0; i < count; i++)
        if (!isnan(values[i])) {
            sum += values[i];
            defined++;
        }
    return defined ? sum / defined : NAN;
}

ms_status ms_add_group_tables(ms_result *self, bool ordered, ms_context *context) {
    const ms_ensemble *ensemble = &self->ensemble;
    ms_pool *pool = ms_shared_pool(self);
    int32_t nodes = ensemble->nodes;
    int32_t *group = MS_TAKE(pool, group, nodes), *visits = MS_TAKE(pool, visits, nodes);
    double *shares = MS_TAKE(pool, shares, nodes), *flexibility = MS_TAKE(pool, flexibility, nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_group_partition(ensemble, group, shares, context));
    MS_TRY(ms_flexibility(ensemble, ordered, flexibility, context));
    for (int32_t s = 0; s < ensemble->count; s++)
        for (int32_t node = 0; node < nodes; node++)
            visits[node] += ensemble->labels[s][node] >= 0;
    const ms_column columns[] = {
        node_column(self),
        {"cluster", MS_COLUMN_INT32, group, .in_array = true},
        {"share", MS_COLUMN_REAL, .values = shares},
        {"flexibility", MS_COLUMN_REAL, .values = flexibility},
        {"present", MS_COLUMN_INT32, .values = visits},
    };
    self->group = group;
    self->flexibility = flexibility;
    MS_TRY(
        ms_result_add_table(self, "group-partition", nodes, columns, MS_COUNT(columns), context));
    MS_TRY(ms_summarize(self, context, "{so}", "mean_flexibility",
                        ms_json_real(mean_of_defined(flexibility, nodes))));
    return self->settings->allegiance ? ms_add_allegiance(self, context) : MS_OK;
}
