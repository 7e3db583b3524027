/* Each cluster's hubs, and the clusters that it is most joined to. */
#include "base/context.h"
#include "graph/graph.h"
#include "measure/accumulator.h"
#include "measure/describe/parts.h"
#include "measure/groups.h"

/* The few heaviest of some items, the earlier first among equals. */
typedef struct heaviest {
    int32_t wanted, count;
    int32_t items[MS_MAX_HUBS + 1];
    double weights[MS_MAX_HUBS + 1];
} heaviest;

_Static_assert(MS_MAX_CLOSEST <= MS_MAX_HUBS, "the list serves for both");

static void consider(heaviest *list, int32_t item, double weight) {
    if (weight <= 0)
        return;
    int32_t at = list->count;
    for (; at > 0 && list->weights[at - 1] < weight; at--) {
        list->items[at] = list->items[at - 1];
        list->weights[at] = list->weights[at - 1];
    }
    list->items[at] = item;
    list->weights[at] = weight;
    list->count = MS_MIN(list->count + 1, list->wanted);
}

static void link_cluster(const ms_describing *task, const ms_matrix *weights, ms_members members,
                         ms_accumulator *leaving) {
    int32_t cluster = task->labels[members.point[0]];
    heaviest hubs = {.wanted = MS_MAX_HUBS};
    double total = 0;
    for (int32_t m = 0; m < members.count; m++) {
        ms_row row = ms_matrix_row(weights, members.point[m]);
        double inside = 0;
        for (int32_t k = 0; k < row.count; k++) {
            int32_t other = task->labels[row.column[k]];
            if (other == cluster) {
                inside += row.value[k];
            } else if (other >= 0 && row.value[k] > 0) {
                ms_accumulate(leaving, other, row.value[k]);
                total += row.value[k];
            }
        }
        consider(&hubs, members.point[m], inside);
    }
    heaviest closest = {.wanted = MS_MAX_CLOSEST};
    for (int32_t k = 0; k < leaving->count; k++)
        consider(&closest, leaving->keys[k], leaving->sum[leaving->keys[k]]);
    ms_accumulator_clear(leaving);

    ms_cluster_description *own = &task->each[cluster];
    own->hub_count = hubs.count;
    for (int32_t k = 0; k < hubs.count; k++)
        own->hubs[k] = hubs.items[k];
    own->closest_count = closest.count;
    for (int32_t k = 0; k < closest.count; k++)
        own->closest[k] = (ms_close_cluster){closest.items[k], closest.weights[k] / total};
}

static ms_status link_clusters(const ms_describing *task, const ms_matrix *weights, ms_pool *pool,
                               ms_context *context) {
    ms_groups groups;
    MS_TRY(ms_groups_build(task->labels, task->nodes, NULL, pool, &groups, context));
    ms_accumulator leaving = ms_accumulator_take(pool, task->clusters);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t group = 0; group < groups.count; group++) {
        MS_TRY(ms_check_cancelled(context));
        link_cluster(task, weights, ms_group_members(&groups, group), &leaving);
    }
    return MS_OK;
}

ms_status ms_describe_links(const ms_describing *task, const ms_graph *graph, ms_context *context) {
    ms_matrix symmetric = {0};
    if (graph->info.directed)
        MS_TRY(ms_matrix_symmetrized(&graph->weights, &symmetric, context));
    ms_pool pool = {0};
    ms_status status =
        link_clusters(task, graph->info.directed ? &symmetric : &graph->weights, &pool, context);
    ms_pool_release(&pool);
    ms_matrix_release(&symmetric);
    return status;
}
