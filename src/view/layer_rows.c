#include "view/layer_rows.h"

#include <math.h>

#include <modscope/raster.h>

#include "base/context.h"

const ms_layers *ms_view_layers_of(const ms_view_source *source) {
    return ms_graph_layers(ms_objective_graph(source->objective));
}

const char *ms_view_row_name(const ms_view_source *source, int32_t node) {
    const ms_layers *layers = ms_view_layers_of(source);
    return layers && source->common_names ? ms_names_get(source->common_names, layers->node[node])
                                          : ms_names_get(source->names, node);
}

/* A node's row is its first pair in the cluster that it is in most, so rows go by the group
 * partition. */
static ms_status list_typical_pairs(const ms_view_source *source, ms_view_layout *layout,
                                    ms_pool *scratch, ms_context *context) {
    const ms_layers *layers = ms_view_layers_of(source);
    ms_ensemble unfolded;
    int32_t *group = MS_TAKE(scratch, group, layers->nodes);
    if (!group)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_view_unfold(layers, source->labels, scratch, &unfolded, context));
    MS_TRY(ms_group_partition(&unfolded, group, NULL, context));
    layout->nodes = 0;
    for (int32_t node = 0; node < layers->nodes; node++) {
        int32_t copy = layers->first_copy[node], end = layers->first_copy[node + 1];
        while (copy < end && source->labels[layers->copies[copy]] != group[node])
            copy++;
        if (copy < end)
            layout->order[layout->nodes++] = layers->copies[copy];
    }
    return MS_OK;
}

ms_status ms_view_list_rows(const ms_view_source *source, const ms_view_look *look, ms_pool *pool,
                            ms_view_layout *layout, ms_context *context) {
    const ms_layers *layers = ms_view_layers_of(source);
    int32_t first = 0, count = ms_graph_describe(ms_objective_graph(source->objective))->nodes;
    layout->of_all_layers = layers && look->matrix == MS_VIEW_ALLEGIANCE;
    if (layers && !layout->of_all_layers) {
        layout->layer = MS_MAX(0, MS_MIN(look->layer, layers->count - 1));
        first = layers->first[layout->layer];
        count = layers->first[layout->layer + 1] - first;
    }
    layout->mean_silhouette =
        source->silhouettes ? ms_silhouette_mean(source->silhouettes + first, count) : NAN;
    layout->nodes = layout->of_all_layers ? layers->nodes : count;
    if (!MS_TAKE(pool, layout->order, layout->nodes))
        return MS_FAIL_MEMORY(context);
    if (!layout->of_all_layers) {
        for (int32_t i = 0; i < count; i++)
            layout->order[i] = first + i;
        return MS_OK;
    }
    ms_pool scratch = {0};
    ms_status status = list_typical_pairs(source, layout, &scratch, context);
    ms_pool_release(&scratch);
    return status;
}

void ms_view_share_items(const ms_view_source *source, ms_view_layout *layout) {
    const ms_layers *layers = ms_view_layers_of(source);
    for (int32_t item = 0; layout->of_all_layers && item < layout->nodes; item++) {
        int32_t node = layers->node[layout->order[item]];
        for (int32_t copy = layers->first_copy[node]; copy < layers->first_copy[node + 1]; copy++)
            layout->item[layers->copies[copy]] = item;
    }
}

double ms_view_row_silhouette(const ms_view_source *source, const ms_view_layout *layout,
                              int32_t node) {
    if (!source->silhouettes || !layout->of_all_layers)
        return source->silhouettes ? source->silhouettes[node].value : NAN;
    const ms_layers *layers = ms_view_layers_of(source);
    int32_t common = layers->node[node], measured = 0;
    double sum = 0;
    for (int32_t copy = layers->first_copy[common]; copy < layers->first_copy[common + 1]; copy++) {
        double value = source->silhouettes[layers->copies[copy]].value;
        sum += isnan(value) ? 0 : value;
        measured += !isnan(value);
    }
    return measured ? sum / measured : NAN;
}

static ms_bins bin_common_nodes(const ms_layers *layers, const ms_bins *of_pairs, ms_pool *pool) {
    int32_t *bins = MS_TAKE(pool, bins, layers->nodes);
    for (int32_t node = 0; bins && node < layers->nodes; node++) {
        bins[node] = -1;
        for (int32_t copy = layers->first_copy[node]; copy < layers->first_copy[node + 1]; copy++)
            bins[node] = MS_MAX(bins[node], of_pairs->of_node[layers->copies[copy]]);
    }
    return (ms_bins){of_pairs->count, bins};
}

ms_status ms_view_bin_allegiance(const ms_view_source *source, const ms_bins *rows,
                                 const ms_bins *columns, double *cells, ms_context *context) {
    const ms_layers *layers = ms_view_layers_of(source);
    ms_pool pool = {0};
    ms_ensemble unfolded;
    ms_bins down = bin_common_nodes(layers, rows, &pool);
    ms_bins across = bin_common_nodes(layers, columns, &pool);
    ms_status status = pool.failed
                           ? MS_FAIL_MEMORY(context)
                           : ms_view_unfold(layers, source->labels, &pool, &unfolded, context);
    if (status == MS_OK)
        status = ms_view_allegiance(&unfolded, &down, &across, cells, context);
    ms_pool_release(&pool);
    return status;
}
