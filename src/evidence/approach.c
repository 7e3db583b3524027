#include "evidence/approach.h"

#include "base/context.h"
#include "graph/graph.h"

typedef struct search {
    const ms_graph *graph;
    const int32_t *of_node;
    bool *reached;
    int32_t *queue;
    int32_t count;
} search;

static bool leads_into(const search *self, ms_row row, int32_t entry, int32_t group) {
    int32_t node = row.column[entry];
    return row.value[entry] != 0 && self->of_node[node] == group && !self->reached[node];
}

static void reach_from(search *self, int32_t node, int32_t group, int32_t most) {
    ms_row row = ms_matrix_row(&self->graph->weights, node);
    for (int32_t e = 0; e < row.count && self->count < most; e++)
        if (leads_into(self, row, e, group)) {
            self->reached[row.column[e]] = true;
            self->queue[self->count++] = row.column[e];
        }
}

static int64_t edges_into(const search *self, int32_t group) {
    int64_t edges = 0;
    for (int32_t k = 0; k < self->count; k++) {
        ms_row row = ms_matrix_row(&self->graph->weights, self->queue[k]);
        for (int32_t e = 0; e < row.count; e++)
            edges += leads_into(self, row, e, group);
    }
    return edges;
}

ms_status ms_approach_find(const ms_graph *graph, const ms_groups *groups, int32_t own,
                           int32_t other, ms_pool *pool, ms_approach *approach,
                           ms_context *context) {
    int32_t size = ms_group_size(groups, own);
    search self = {.graph = graph, .of_node = groups->of_node};
    MS_TAKE(pool, self.reached, graph->info.nodes);
    MS_TAKE(pool, self.queue, size);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    ms_members start = ms_group_members(groups, other);
    for (int32_t k = 0; k < start.count; k++)
        reach_from(&self, start.point[k], own, size);
    for (int32_t k = 0; k < self.count && self.count < size / 2; k++)
        reach_from(&self, self.queue[k], own, size / 2);
    *approach =
        (ms_approach){{self.queue, self.count}, edges_into(&self, other), edges_into(&self, own)};
    return MS_OK;
}
