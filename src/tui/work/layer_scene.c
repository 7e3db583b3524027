#include "tui/work/layer_scene.h"

#include <math.h>
#include <stdlib.h>

/* The fewest cells from one stage of the flows to the next, for a ribbon to be seen to bend. */
enum { LEAST_PITCH = 6 };

static const char *title_of(const ms_entry *result, ms_pool *pool) {
    return ms_entry_file(result) ? ms_entry_file(result)
                                 : ms_pool_text(pool, ms_view_count(result->number).text);
}

static ms_status arrange_results(const request *asked, ms_pool *pool, layer_scene *self,
                                 ms_context *context) {
    const ms_snapshot *now = asked->snapshot;
    const ms_clustering *shown = now->shown;
    int32_t count = now->result_count;
    const int32_t **labels = MS_TAKE(pool, labels, count + 1);
    const char **titles = MS_TAKE(pool, titles, count + 1);
    self->current = count;
    for (int32_t i = 0; i < count && !pool->failed; i++) {
        labels[i] = now->results[i].clustering->labels;
        titles[i] = title_of(&now->results[i], pool);
        if ((self->current == count || self->current != asked->node) &&
            ms_clustering_equals(now->results[i].clustering, shown))
            self->current = i;
    }
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    labels[count] = shown->labels;
    titles[count] = "now";
    ms_partition_list list = {{shown->nodes, count + (self->current == count), labels},
                              .titles = titles};
    MS_TRY(ms_view_raster_of_list(&list, pool, &self->raster, context));
    ms_view_colouring like = {shown->labels, shown->clusters, shown->colours};
    return ms_view_raster_recolour(&self->raster, self->current, &like, pool, context);
}

ms_status layer_scene_arrange(const request *asked, ms_pool *pool, layer_scene *scene,
                              ms_context *context) {
    if (asked->snapshot)
        return arrange_results(asked, pool, scene, context);
    const ms_clustering *shown = asked->shown;
    const ms_layers *layers = ms_graph_layers(asked->workspace->graph);
    scene->current = MS_MIN(asked->look.layer, layers->count - 1);
    return ms_view_raster_of_layers(
        layers, &(ms_view_colouring){shown->labels, shown->clusters, shown->colours}, pool,
        &scene->raster, context);
}

/* From the layer before or, if they are unordered, from the group partition. */
static ms_status list_moves(layer_scene *self, ms_context *context) {
    const ms_view_raster *raster = &self->raster;
    const int32_t *before = ms_view_raster_before(raster, self->current);
    if (!before)
        return MS_OK;
    ms_flow *flows = ms_allocate((size_t)raster->ensemble.nodes, sizeof *flows);
    if (!flows)
        return MS_FAIL_MEMORY(context);
    int32_t count =
        ms_flows(before, raster->ensemble.labels[self->current], raster->ensemble.nodes, flows);
    for (const ms_flow *flow = flows; flow < flows + count; flow++) {
        if (flow->from == flow->to || flow->from < 0 || flow->to < 0)
            continue;
        self->moved += flow->nodes;
        int at = self->move_count;
        self->move_count = MS_MIN(at + 1, MOST_MOVES);
        for (; at > 0 && self->moves[at - 1].nodes < flow->nodes; at--)
            if (at < MOST_MOVES)
                self->moves[at] = self->moves[at - 1];
        if (at < MOST_MOVES)
            self->moves[at] = *flow;
    }
    free(flows);
    return MS_OK;
}

static ms_status begin(product *made, ms_context *context) {
    MS_TRY(product_reserve(made, sizeof(layer_scene), context));
    MS_TRY(layer_scene_arrange(&made->request, ms_shared_pool(made), made->data, context));
    return list_moves(made->data, context);
}

/* A count of 0 stands for all. */
static ms_view_span span_within(int32_t first, int32_t count, int32_t items, int places) {
    count = count ? MS_MIN(count, items) : items;
    return ms_view_span_of(MS_MAX(0, MS_MIN(first, items - count)), count, places);
}

ms_status layer_scene_tile(product *made, ms_context *context) {
    MS_TRY(begin(made, context));
    layer_scene *self = made->data;
    window shown = made->request.window;
    self->tiles.rows = span_within(shown.top, shown.rows, self->raster.rows,
                                   MS_MAX(2 * shown.height, shown.pixel_height));
    self->tiles.layers =
        span_within(0, 0, self->raster.ensemble.count, MS_MAX(shown.width, shown.pixel_width));
    return ms_view_tile(&self->raster, ms_shared_pool(made), &self->tiles, context);
}

int layer_scene_stage_x(const ms_view_alluvial *flows, int32_t stage, int width) {
    return (int)((int64_t)stage * (width - BLOCK_WIDTH) / MS_MAX(flows->stages - 1, 1));
}

/* The pixels of a column whose middles lie within the band, or else the nearest. */
static void fill(layer_scene *self, window shown, int x, ms_view_range band, flow_pixel pixel) {
    int rows = 2 * shown.height;
    int first = (int)lround(band.low * rows), end = (int)lround(band.high * rows);
    if (first == end)
        end = 1 + (first = (int)((band.low + band.high) / 2 * rows));
    for (int y = first; y < MS_MIN(end, rows); y++)
        self->pixels[y * shown.width + x] = pixel;
}

/* One that moves has the colour of where it goes, and is unbroken however steep. */
static void paint_ribbon(layer_scene *self, window shown, const ms_view_ribbon *ribbon) {
    int left = layer_scene_stage_x(&self->alluvial, ribbon->stage, shown.width) + BLOCK_WIDTH;
    int right = layer_scene_stage_x(&self->alluvial, ribbon->stage + 1, shown.width);
    flow_pixel pixel = {(int8_t)self->raster.colours[ribbon->flow.to],
                        ribbon->flow.from == ribbon->flow.to};
    double thickness = ribbon->flow.nodes * self->alluvial.unit;
    for (int x = left; x < right; x++) {
        double from = ms_view_ribbon_top(ribbon, (double)(x - left) / (right - left));
        double to = ms_view_ribbon_top(ribbon, (x - left + 1.0) / (right - left));
        double middle = (from + to + thickness) / 2, reach = fmax(thickness, fabs(to - from)) / 2;
        fill(self, shown, x, (ms_view_range){fmax(0, middle - reach), middle + reach}, pixel);
    }
}

/* No line is less than a pixel wide, so a thinner ribbon that went far would look like a large one.
 */
static bool is_visible(const ms_view_alluvial *flows, window shown, const ms_view_ribbon *ribbon) {
    const double thinnest = 0.4, rows = 2.0 * shown.height;
    double thickness = ribbon->flow.nodes * flows->unit * rows;
    bool is_shallow =
        fabs(ribbon->right - ribbon->left) * rows <= (double)shown.width / flows->stages;
    return thickness >= (is_shallow ? thinnest : 1);
}

static void paint_flows(layer_scene *self, window shown) {
    const ms_view_alluvial *flows = &self->alluvial;
    for (int moving = 0; moving < 2; moving++)
        for (const ms_view_ribbon *at = flows->ribbons; at < flows->ribbons + flows->ribbon_count;
             at++)
            if (!is_visible(flows, shown, at))
                self->omits = true;
            else if ((at->flow.from != at->flow.to) == moving)
                paint_ribbon(self, shown, at);
    for (const ms_view_block *at = flows->blocks; at < flows->blocks + flows->block_count; at++)
        fill(self, shown, layer_scene_stage_x(flows, at->stage, shown.width),
             (ms_view_range){at->top, at->top + at->nodes * flows->unit},
             (flow_pixel){(int8_t)self->raster.colours[at->cluster], false});
}

ms_status layer_scene_flow(product *made, ms_context *context) {
    MS_TRY(begin(made, context));
    layer_scene *self = made->data;
    window shown = made->request.window;
    ms_view_span layers = span_within(shown.left, shown.columns, self->raster.ensemble.count,
                                      1 + (shown.width - BLOCK_WIDTH) / LEAST_PITCH);
    MS_TRY(ms_view_flow(&self->raster, layers, ms_shared_pool(made), &self->alluvial, context));
    int count = 2 * shown.height * shown.width;
    if (!MS_TAKE(ms_shared_pool(made), self->pixels, count))
        return MS_FAIL_MEMORY(context);
    for (int i = 0; i < count; i++)
        self->pixels[i].colour = -1;
    paint_flows(self, shown);
    return MS_OK;
}
