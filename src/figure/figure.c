/* The page: what goes where. */
#include "figure/figure.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "figure/drawing.h"

/* With traces, the page is as wide as two columns of a journal. */
static const double PAGE_WIDTH = 540, TRACES_WIDTH = 138, MARGIN = 8;
static const double NAMES_WIDTH = 40, STRIP_PITCH = 9;
static const page_box HEATMAP = {58, 36, 260, 260};

/* Up to MOST_BINS items have a row each, of a pixel or more. The means of a larger sparse graph
 * are faint, so its dots must be larger to print. */
enum { MOST_BINS = 1000, MOST_SPARSE_BINS = 360, STRIP_SLOTS = 6 };

static bool has_traces(const figure_content *content) {
    return content->trace && content->trace->steps > 0;
}

static void draw_title(const figure_drawing *drawing, double width) {
    const ms_view_source *source = &drawing->content->source;
    const ms_view_layout *layout = &drawing->layout;
    const ms_layers *layers = ms_graph_layers(ms_objective_graph(source->objective));
    char layer[96] = "", facts[2 * FIGURE_LABEL_SIZE];
    if (layers && !layout->of_all_layers)
        snprintf(layer, sizeof layer, "layer %.60s: ", layers->each[layout->layer].name);
    snprintf(facts, sizeof facts, "%s%s, %s%s %s", layer,
             ms_view_counted(layout->nodes, "node").text,
             ms_view_counted(layout->clusters, "cluster").text, layers ? "; over all layers" : ",",
             figure_score_label(source->objective, drawing->score).text);
    figure_title(drawing->cairo, width, drawing->content->title, facts);
}

/* Names of clusters and titles of strips need more room than numbers do. */
static double indent_of(const figure_content *content) {
    return content->cluster_names || content->strip_count > 0 ? NAMES_WIDTH : 0;
}

static page_box draw_matrix(const figure_drawing *drawing) {
    const figure_content *content = drawing->content;
    double width = PAGE_WIDTH - (has_traces(content) ? 0 : TRACES_WIDTH) + indent_of(content);
    double strips = content->strip_count * STRIP_PITCH;
    page_box map = {HEATMAP.x + indent_of(content), HEATMAP.y + strips, HEATMAP.width,
                    HEATMAP.height};
    double right = map.x + map.width, bottom = map.y + map.height;
    figure_strips(drawing, (page_box){map.x, HEATMAP.y - 6, map.width, strips});
    page_heatmap(drawing, map);
    page_colour_bar(drawing, (page_box){map.x, bottom + 8, 110, 6});
    if (content->source.silhouettes)
        page_silhouettes(drawing, (page_box){right + 8, map.y, 62, map.height});
    if (has_traces(content))
        figure_traces(drawing, (page_box){right + 104, map.y, 100, map.height});
    double legends =
        figure_legends(drawing, (page_box){map.x, bottom + 35, width - MARGIN - map.x, 0});
    return (page_box){.width = width, .height = bottom + 34 + legends};
}

static page_box draw_page(cairo_t *cairo, const void *data) {
    figure_drawing own = *(const figure_drawing *)data;
    const figure_drawing *drawing = &own;
    own.cairo = cairo;
    page_box page = drawing->content->markers ? figure_markers(drawing) : draw_matrix(drawing);
    draw_title(drawing, page.width);
    return page;
}

static ms_status choose_colours(figure_drawing *drawing, ms_pool *pool, ms_context *context) {
    const figure_content *content = drawing->content;
    ms_view_colouring *clusters = &drawing->clusters, *classes = &drawing->classes;
    int32_t nodes = ms_graph_describe(ms_objective_graph(content->source.objective))->nodes;
    *clusters = (ms_view_colouring){content->source.labels, content->source.clusters, NULL};
    if (content->reference)
        *classes = (ms_view_colouring){content->reference, ms_names_count(content->classes), NULL};
    if (!MS_TAKE(pool, clusters->colours, clusters->clusters) ||
        !MS_TAKE(pool, classes->colours, classes->clusters))
        return MS_FAIL_MEMORY(context);
    if (content->colours)
        memcpy(clusters->colours, content->colours, (size_t)clusters->clusters);
    else
        MS_TRY(ms_view_inherit_colours(NULL, clusters, nodes, context));
    return classes->labels ? ms_view_match_colours(clusters, classes, nodes, context) : MS_OK;
}

/* Bins that held one item or two would draw equal weights in different colours, so where there are
 * too many items, every bin has two or more. */
static int32_t count_bins(int32_t items, bool dense) {
    return items <= MOST_BINS ? items : MS_MIN(items / 2, dense ? MOST_BINS : MOST_SPARSE_BINS);
}

static ms_status prepare(figure_drawing *drawing, ms_pool *pool, ms_context *context) {
    const ms_view_source *source = &drawing->content->source;
    const ms_view_look *look = &drawing->content->look;
    MS_TRY(ms_score(source->objective, source->labels, &drawing->score, context));
    MS_TRY(ms_view_arrange(source, look, pool, &drawing->layout, context));
    MS_TRY(choose_colours(drawing, pool, context));
    if (drawing->content->markers)
        return MS_OK;
    int32_t items = drawing->layout.items;
    ms_view_span all = {
        0, items,
        count_bins(items, ms_graph_describe(ms_objective_graph(source->objective))->dense)};
    drawing->picture.rows = drawing->picture.columns = all;
    if (look->matrix == MS_VIEW_MEMBERSHIPS)
        drawing->picture.columns.bins = MOST_BINS;
    MS_TRY(ms_view_paint(source, look, &drawing->layout, pool, &drawing->picture, context));
    if (!MS_TAKE(pool, drawing->bands, all.bins))
        return MS_FAIL_MEMORY(context);
    for (int32_t bin = 0; bin < all.bins; bin++)
        drawing->bands[bin] = ms_view_summarize(source, &drawing->layout, all, bin);
    unsigned used = 0;
    for (int i = 0; i < drawing->content->strip_count; i++) {
        drawing->strips[i] =
            (ms_view_strip){drawing->content->strips[i], all, .slots = STRIP_SLOTS};
        MS_TRY(ms_view_paint_strip(&drawing->layout, &drawing->clusters, &used, pool,
                                   &drawing->strips[i], context));
    }
    return MS_OK;
}

ms_status figure_write(const figure_content *content, figure_format format, ms_output *output,
                       ms_context *context) {
    ms_pool pool = {0};
    figure_drawing drawing = {.content = content};
    ms_status status = prepare(&drawing, &pool, context);
    if (status == MS_OK)
        status = figure_render(&(figure_page){draw_page, &drawing, content->note}, format, output,
                               context);
    ms_pool_release(&pool);
    return status;
}
