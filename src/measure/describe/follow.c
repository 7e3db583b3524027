/* Which cluster of a changed partition continues which of the old. */
#include <modscope/description.h>

#include "measure/agreement/contingency.h"

static ms_status follow(const int32_t *before, const int32_t *after, int32_t nodes,
                        int32_t *origins, ms_pool *pool, ms_context *context) {
    ms_groups old, new;
    ms_contingency table;
    MS_TRY(ms_groups_build(before, nodes, NULL, pool, &old, context));
    MS_TRY(ms_groups_build(after, nodes, NULL, pool, &new, context));
    MS_TRY(ms_contingency_build(old.of_node, new.of_node, nodes, pool, &table, context));
    for (int32_t k = 0; k < table.cell_count; k++) {
        ms_contingency_cell cell = table.cells[k];
        int32_t from = table.rows.label[cell.row];
        int32_t to = table.columns.label[cell.column];
        int64_t either = (int64_t)ms_group_size(&old, from) + ms_group_size(&new, to) - cell.nodes;
        if (2 * (int64_t)cell.nodes > either)
            origins[new.label[to]] = old.label[from];
    }
    return MS_OK;
}

ms_status ms_clusters_follow(const int32_t *before, const int32_t *after, int32_t nodes,
                             int32_t clusters, int32_t *origins, ms_context *context) {
    for (int32_t cluster = 0; cluster < clusters; cluster++)
        origins[cluster] = -1;
    ms_pool pool = {0};
    ms_status status = follow(before, after, nodes, origins, &pool, context);
    ms_pool_release(&pool);
    return status;
}
