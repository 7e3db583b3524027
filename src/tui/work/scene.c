#include "tui/work/scene.h"

/* In pixels. Among many clusters, small outlines are only noise. */
enum { LEAST_BLOCK = 3, LEAST_BLOCK_OF_MANY = 4, MANY = 12 };

static bool has_same_layout(const product *earlier, const request *wanted) {
    request moved = earlier->request;
    moved.window = wanted->window;
    moved.naming = wanted->naming;
    moved.settings = wanted->settings;
    moved.look.spacing = wanted->look.spacing;
    return request_equals(&moved, wanted);
}

product *scene_base(product *earlier, const request *wanted) {
    if (!earlier || earlier->request.workspace->graph != wanted->workspace->graph)
        return NULL;
    return earlier->base ? earlier->base : earlier;
}

static bool any_pinned(const ms_clustering *shown, const scene *self, int32_t bin) {
    int32_t first = ms_view_position(&self->layout, ms_view_span_item(self->span, bin));
    for (int32_t i = 0; shown->pins && i < self->bands[bin].nodes; i++)
        if (shown->pinned[self->layout.order[first + i]])
            return true;
    return false;
}

ms_status scene_colour_classes(product *made, ms_view_colouring *classes, ms_context *context) {
    const ms_clustering *shown = made->request.shown, *other = made->request.other;
    const ms_workspace *workspace = made->request.workspace;
    *classes = (ms_view_colouring){other ? other->labels : workspace->reference, 0, NULL};
    if (!classes->labels)
        return MS_OK;
    classes->clusters = other ? other->clusters : ms_names_count(workspace->classes);
    if (!MS_TAKE(ms_shared_pool(made), classes->colours, classes->clusters))
        return MS_FAIL_MEMORY(context);
    ms_view_colouring clusters = {shown->labels, shown->clusters, shown->colours};
    return ms_view_match_colours(&clusters, classes, shown->nodes, context);
}

static void summarize_rows(const request *asked, const ms_view_source *source, scene *self) {
    const int32_t *classes = self->classes.labels;
    for (int32_t bin = 0; bin < self->span.bins; bin++) {
        self->bands[bin] = ms_view_summarize(source, &self->layout, self->span, bin);
        int32_t label = classes ? ms_view_majority(classes, &self->layout, self->span, bin) : -1;
        self->rows[bin] = (scene_row){
            ms_view_majority(source->labels, &self->layout, self->span, bin),
            label < 0 ? -1 : self->classes.colours[label], any_pinned(asked->shown, self, bin)};
    }
    self->axis = ms_view_silhouette_axis(self->bands, self->span.bins);
}

static void list_blocks(window shown, scene *self) {
    const ms_view_layout *layout = &self->layout;
    if (layout->in_file_order || layout->clusters < 2 || layout->of_clusters ||
        self->look.matrix == MS_VIEW_MEMBERSHIPS)
        return;
    int64_t least = layout->clusters > MANY ? LEAST_BLOCK_OF_MANY : LEAST_BLOCK;
    for (int32_t place = 0; place < layout->clusters; place++) {
        scene_block block = {layout->sequence[place], layout->start[place],
                             layout->start[place + 1]};
        bool large = (int64_t)(block.end - block.first) * 2 * shown.height >= least * shown.rows;
        if (large && block.end > shown.top && block.first < shown.top + shown.rows &&
            block.end > shown.left && block.first < shown.left + shown.columns)
            self->blocks[self->block_count++] = block;
    }
}

static ms_status paint_strips(product *made, scene *self, ms_context *context) {
    const request *asked = &made->request;
    const char *titles[MS_VIEW_MAX_STRIPS];
    ms_view_colouring clusters = {asked->shown->labels, asked->shown->clusters,
                                  asked->shown->colours};
    unsigned used = 0;
    self->strip_count = ms_workspace_strips(asked->workspace, asked->settings, titles);
    for (int i = 0; i < self->strip_count; i++) {
        ms_view_strip *strip = &self->strips[i];
        MS_TRY(ms_workspace_attribute(asked->workspace, titles[i], ms_shared_pool(made), &strip->of,
                                      context));
        /* A cell of text has two halves: side by side for classes, and one over the other for
         * numbers. */
        strip->span = self->fine_bands   ? self->fine_span
                      : strip->of->codes ? self->span
                                         : self->picture.rows;
        strip->slots = 2 * asked->window.strip_width;
        MS_TRY(ms_view_paint_strip(&self->layout, &clusters, &used, ms_shared_pool(made), strip,
                                   context));
    }
    return MS_OK;
}

static window fit_window(window shown, int32_t items) {
    shown.rows = MS_MIN(shown.rows, items);
    shown.columns = MS_MIN(shown.columns, items);
    shown.top = MS_MIN(shown.top, items - shown.rows);
    shown.left = MS_MIN(shown.left, items - shown.columns);
    return shown;
}

/* A base that has only the dendrogram to give is let go, or each scene of a run would hold on to
 * all those before it. */
static ms_status arrange(product *made, ms_view_source *source, ms_context *context) {
    scene *self = made->data;
    const scene *earlier = made->base ? made->base->data : NULL;
    if (earlier && has_same_layout(made->base, &made->request)) {
        self->layout = earlier->layout;
        self->classes = earlier->classes;
        return MS_OK;
    }
    source->ranks = earlier ? earlier->layout.ranks : NULL;
    MS_TRY(ms_view_arrange(source, &self->look, ms_shared_pool(made), &self->layout, context));
    source->ranks = NULL;
    ms_shared_store(&made->base, NULL);
    return scene_colour_classes(made, &self->classes, context);
}

/* A cell of text is two pixels tall, so clusters start at even ones, both ways. */
static ms_status divide(window shown, ms_pool *pool, scene *self, ms_context *context) {
    ms_view_span *rows = &self->picture.rows, *columns = &self->picture.columns;
    self->span = ms_view_span_of(shown.top, shown.rows, shown.height);
    *rows = ms_view_span_of(shown.top, shown.rows, 2 * shown.height);
    *columns = ms_view_span_of(shown.left, shown.columns, shown.width);
    MS_TRY(ms_view_span_snap(&self->layout, 2, pool, rows, context));
    if (self->look.matrix == MS_VIEW_MEMBERSHIPS)
        columns->bins = shown.width;
    else
        MS_TRY(ms_view_span_snap(&self->layout, 2, pool, columns, context));
    if (!rows->edges)
        return MS_OK;
    int32_t *edges = MS_TAKE(pool, edges, shown.height + 1);
    if (!edges)
        return MS_FAIL_MEMORY(context);
    for (size_t row = 0; row <= (size_t)shown.height; row++)
        edges[row] = rows->edges[2 * row];
    self->span.edges = edges;
    return MS_OK;
}

/* Bins of one item or two would draw equal weights in different colours, so up to twice as many
 * items as pixels have a bin each, which the painter blends. The means of a sparse graph are faint,
 * and its dots must be larger to be seen. */
static ms_view_span pixel_span(int32_t first, int32_t count, int pixels, bool is_dense) {
    enum { MOST_BINS = 1200, SPARSE_DOT = 2 };
    if (count <= MS_MIN(is_dense ? 2 * pixels : pixels / SPARSE_DOT, MOST_BINS))
        return ms_view_span_of(first, count, count);
    int side = is_dense ? 1 : SPARSE_DOT;
    while (pixels / side > (is_dense ? MOST_BINS : MOST_BINS / SPARSE_DOT))
        side++;
    return ms_view_span_of(first, count, MS_MAX(1, MS_MIN(pixels / side, count / 2)));
}

static void divide_finely(window shown, const ms_workspace *of, scene *self) {
    enum { LEAST_BAR = 2 };
    bool is_dense = ms_graph_describe(of->graph)->dense || self->look.matrix > MS_VIEW_RESIDUAL;
    self->span = ms_view_span_of(shown.top, shown.rows, shown.height);
    self->fine_span = ms_view_span_of(shown.top, shown.rows, shown.pixel_height / LEAST_BAR);
    self->picture.rows = pixel_span(shown.top, shown.rows, shown.pixel_height, is_dense);
    self->picture.columns = pixel_span(shown.left, shown.columns, shown.pixel_width, is_dense);
    if (self->look.matrix == MS_VIEW_MEMBERSHIPS)
        self->picture.columns.bins = shown.pixel_width;
}

static ms_status summarize_finely(const ms_view_source *source, ms_pool *pool, scene *self,
                                  ms_context *context) {
    if (!MS_TAKE(pool, self->fine_bands, self->fine_span.bins))
        return MS_FAIL_MEMORY(context);
    for (int32_t bin = 0; bin < self->fine_span.bins; bin++)
        self->fine_bands[bin] = ms_view_summarize(source, &self->layout, self->fine_span, bin);
    self->axis = ms_view_silhouette_axis(self->fine_bands, self->fine_span.bins);
    return MS_OK;
}

ms_status scene_compute(product *made, ms_context *context) {
    const request *asked = &made->request;
    ms_pool *pool = ms_shared_pool(made);
    MS_TRY(product_reserve(made, sizeof(scene), context));
    scene *self = made->data;
    ms_view_source source = source_of(asked->workspace, asked->shown,
                                      asked->measured ? asked->measured->assessment : NULL,
                                      asked->snapshot, asked->findings);
    source.colours = asked->shown->colours;
    if (asked->look.within == MS_VIEW_BY_KEY)
        MS_TRY(
            ms_workspace_attribute(asked->workspace, asked->look.key, pool, &source.key, context));
    self->look = ms_view_possible(asked->look, &source);
    MS_TRY(arrange(made, &source, context));
    window shown = fit_window(asked->window, self->layout.items);
    if (shown.pixel_height > 0)
        divide_finely(shown, asked->workspace, self);
    else
        MS_TRY(divide(shown, pool, self, context));
    ms_view_picture *picture = &self->picture;
    MS_TRY(ms_view_paint(&source, &self->look, &self->layout, pool, picture, context));

    size_t cells = (size_t)picture->rows.bins * (size_t)picture->columns.bins;
    MS_TAKE(pool, self->column_clusters, picture->columns.bins);
    MS_TAKE(pool, self->rows, self->span.bins);
    MS_TAKE(pool, self->bands, self->span.bins);
    MS_TAKE(pool, self->blocks, shown.height + 2);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    size_t empty = 0;
    for (size_t i = 0; i < cells; i++)
        empty += picture->cells[i] == 0;
    self->is_sparse = 4 * empty > 3 * cells;
    for (int32_t bin = 0; bin < picture->columns.bins; bin++)
        self->column_clusters[bin] =
            self->look.matrix == MS_VIEW_MEMBERSHIPS
                ? -1
                : ms_view_majority(source.labels, &self->layout, picture->columns, bin);
    summarize_rows(asked, &source, self);
    if (shown.pixel_height > 0)
        MS_TRY(summarize_finely(&source, pool, self, context));
    list_blocks(shown, self);
    return paint_strips(made, self, context);
}
