/* The agreement of every two partitions of an ensemble. */
#include <math.h>

#include <modscope/measure.h>

#include "base/context.h"
#include "base/parallel.h"
#include "measure/agreement/contingency.h"

typedef struct pairs_task {
    const ms_ensemble *ensemble;
    ms_groups *groups;  /* of each partition */
    ms_urn_cache *urns; /* for each worker */
    ms_agreement *pairs;
} pairs_task;

static bool cover_same_nodes(const ms_groups *first, const ms_groups *second, int32_t nodes) {
    if (first->members != second->members)
        return false;
    for (int32_t i = 0; first->members < nodes && i < nodes; i++)
        if ((first->of_node[i] < 0) != (second->of_node[i] < 0))
            return false;
    return true;
}

static ms_status measure_pair(const pairs_task *task, ms_urn_cache *urns, ms_agreement *pair,
                              ms_pool *pool, ms_context *context) {
    const ms_ensemble *all = task->ensemble;
    ms_contingency table = {task->groups[pair->first], task->groups[pair->second], .cells = NULL};
    int32_t labelled = MS_MIN(table.rows.members, table.columns.members);
    MS_TRY(cover_same_nodes(&table.rows, &table.columns, all->nodes)
               ? ms_contingency_fill(&table, pool, context)
               : ms_contingency_build(all->labels[pair->first], all->labels[pair->second],
                                      all->nodes, pool, &table, context));
    ms_comparison found = {.alignment_optimal = NAN, .ari = NAN, .nmi = NAN, .ami = NAN, .vi = NAN};
    if (table.rows.members > 0) {
        int32_t *partner = MS_TAKE(pool, partner, table.rows.count), shared = 0;
        if (!partner)
            return MS_FAIL_MEMORY(context);
        MS_TRY(ms_match_optimally(&table, partner, context));
        for (int32_t k = 0; k < table.cell_count; k++)
            if (partner[table.cells[k].row] == table.cells[k].column)
                shared += table.cells[k].nodes;
        found.alignment_optimal = (double)shared / labelled;
        ms_contingency_indices(&table, urns, &found);
    }
    *pair = (ms_agreement){pair->first,      pair->second,        table.rows.members,
                           table.rows.count, table.columns.count, found.alignment_optimal,
                           found.ari,        found.nmi,           found.ami,
                           found.vi};
    return MS_OK;
}

/* One partition with each later one. */
static ms_status measure_row(void *data, int64_t index, int worker, ms_context *context) {
    const pairs_task *task = data;
    int32_t first = (int32_t)index, count = task->ensemble->count;
    ms_agreement *pair = task->pairs + ms_pair_count(count) - ms_pair_count(count - first);
    for (int32_t second = first + 1; second < count; second++, pair++) {
        ms_pool pool = {0};
        *pair = (ms_agreement){.first = first, .second = second};
        ms_status status = measure_pair(task, &task->urns[worker], pair, &pool, context);
        ms_pool_release(&pool);
        MS_TRY(status);
        MS_TRY(ms_check_cancelled(context));
    }
    return MS_OK;
}

static ms_status compare_all(pairs_task *task, ms_pool *pool, ms_context *context) {
    const ms_ensemble *all = task->ensemble;
    /* A pair's table and its matching take a few numbers for each node. */
    size_t scratch = (size_t)all->nodes * 8 * sizeof(int64_t);
    int workers = ms_workers(context, all->count - 1, sizeof *task->urns + scratch);
    MS_TAKE(pool, task->groups, all->count);
    MS_TAKE(pool, task->urns, workers);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < all->count; i++)
        MS_TRY(ms_groups_build(all->labels[i], all->nodes, NULL, pool, &task->groups[i], context));
    return ms_parallel(measure_row, task, all->count - 1, workers, "comparing", context);
}

ms_status ms_compare_all(const ms_ensemble *ensemble, ms_agreement *pairs, ms_context *context) {
    if (ensemble->count < 2)
        return MS_OK;
    ms_pool pool = {0};
    ms_status status =
        compare_all(&(pairs_task){.ensemble = ensemble, .pairs = pairs}, &pool, context);
    ms_pool_release(&pool);
    return status;
}
