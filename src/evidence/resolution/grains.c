#include "evidence/resolution/grains.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "evidence/resolution/criterion.h"
#include "graph/assemble.h"
#include "graph/graph.h"
#include "measure/groups.h"

/* More clusters than this would have too few grains each. */
enum { MOST_WANTED = 100 };

bool ms_grains_suit(const ms_subject *subject, int32_t wanted) {
    const ms_graph_info *info = &subject->graph->info;
    const ms_optimizer_options *limits = &subject->optimizer;
    bool is_large = (double)info->edges > MS_MANY_EDGES && !subject->construction.exact;
    /* Pins, sizes and the null term of CPM are of single nodes. */
    bool contracts = subject->objective.quality == MS_QUALITY_MODULARITY && !limits->pins &&
                     limits->min_size <= 1 && !subject->graph->layers;
    return ms_is_of_neighbors(subject) && is_large && contracts && wanted <= MOST_WANTED;
}

/* `sums` is zeros before and after. */
static bool add_row(const ms_graph *graph, const ms_groups *grains, int32_t own, double *sums,
                    int32_t *touched, ms_arcs *arcs) {
    ms_members members = ms_group_members(grains, own);
    int32_t count = 0;
    for (int32_t i = 0; i < members.count; i++) {
        ms_row row = ms_matrix_row(&graph->weights, members.point[i]);
        for (int32_t k = 0; k < row.count; k++) {
            if (row.value[k] == 0)
                continue;
            int32_t other = touched[count] = grains->of_node[row.column[k]];
            count += sums[other] == 0;
            sums[other] += row.value[k];
        }
    }
    bool added = true;
    for (int32_t k = 0; k < count; k++) {
        added = added && ms_arcs_add(arcs, ms_arc(own, touched[k]), sums[touched[k]]);
        sums[touched[k]] = 0;
    }
    return added;
}

static ms_status list_arcs(const ms_graph *graph, const ms_groups *grains, ms_pool *pool,
                           ms_arcs *arcs, ms_context *context) {
    double *sums = MS_TAKE(pool, sums, grains->count);
    int32_t *touched = MS_TAKE(pool, touched, grains->count + 1);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t own = 0; own < grains->count; own++) {
        MS_TRY(ms_check_cancelled(context));
        if (!add_row(graph, grains, own, sums, touched, arcs))
            return MS_FAIL_MEMORY(context);
    }
    return MS_OK;
}

static ms_status contract(const ms_graph *graph, ms_grains *self, ms_pool *scratch, ms_arcs *arcs,
                          ms_context *context) {
    ms_groups grains;
    ms_matrix weights;
    size_t repeats = 0;
    MS_TRY(ms_groups_build(self->of_node, graph->info.nodes, NULL, scratch, &grains, context));
    memcpy(self->of_node, grains.of_node, (size_t)graph->info.nodes * sizeof *self->of_node);
    MS_TRY(list_arcs(graph, &grains, scratch, arcs, context));
    MS_TRY(ms_matrix_from_arcs(grains.count, arcs, &weights, &repeats, context));
    ms_graph_options options = {.keep_diagonal = true, .storage = MS_STORAGE_SPARSE};
    return ms_graph_adopt(&weights, &options, &self->graph, context);
}

ms_status ms_grains_make(const ms_subject *subject, ms_pool *pool, ms_grains *grains,
                         ms_context *context) {
    if (!MS_TAKE(pool, grains->of_node, subject->graph->info.nodes))
        return MS_FAIL_MEMORY(context);
    ms_subject plain = ms_subject_defaults(subject->graph);
    plain.optimizer.seed = subject->optimizer.seed;
    MS_TRY(ms_optimize_at(&plain, MS_GRAIN_RESOLUTION, grains->of_node, NULL, context));
    ms_pool scratch = {0};
    ms_arcs arcs = {0};
    ms_status status = contract(subject->graph, grains, &scratch, &arcs, context);
    ms_arcs_release(&arcs);
    ms_pool_release(&scratch);
    return status;
}

ms_status ms_grains_spread(const ms_grains *grains, const ms_graph *whole, int32_t *labels,
                           ms_context *context) {
    int32_t count = grains->graph->info.nodes, clusters = 0;
    int32_t *of_grain = ms_allocate((size_t)count, sizeof *of_grain);
    if (!of_grain)
        return MS_FAIL_MEMORY(context);
    memcpy(of_grain, labels, (size_t)count * sizeof *labels);
    for (int32_t node = 0; node < whole->info.nodes; node++)
        labels[node] = grains->of_node[node] < 0 ? -1 : of_grain[grains->of_node[node]];
    free(of_grain);
    return ms_labels_renumber(labels, whole->info.nodes, whole, &clusters, context);
}
