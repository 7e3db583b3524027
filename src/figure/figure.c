/* The page: what goes where, and in which format. */
#include "figure/figure.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "figure/drawing.h"

/* With traces, the page is as wide as two columns of a journal. */
static const double PAGE_WIDTH = 540, TRACES_WIDTH = 138, MARGIN = 8;
static const double NAMES_WIDTH = 40, STRIP_PITCH = 9;
static const figure_box HEATMAP = {58, 36, 260, 260};
static const double PIXELS_PER_POINT = 300 / 72.0;

/* Up to MOST_BINS items have a row each, of a pixel or more. The means of a larger sparse graph
 * are faint, so its dots must be larger to print. */
enum { MOST_BINS = 1000, MOST_SPARSE_BINS = 360, STRIP_SLOTS = 6 };

figure_format figure_format_of(const char *path) {
    static const char *const extensions[] = {"", ".png", ".svg", ".pdf"};
    const char *dot = strrchr(path, '.');
    for (figure_format format = FIGURE_PNG; dot && format <= FIGURE_PDF; format++)
        if (strcasecmp(dot, extensions[format]) == 0)
            return format;
    return FIGURE_NONE;
}

static bool has_traces(const figure_content *content) {
    return content->trace && content->trace->steps > 0;
}

static void draw_title(const figure_drawing *drawing, double width) {
    const ms_view_source *source = &drawing->content->source;
    const ms_objective_options *options = ms_objective_describe(source->objective);
    char facts[160];
    int length = snprintf(facts, sizeof facts, "%s, %s, %s = %s",
                          ms_view_counted(drawing->layout.nodes, "node").text,
                          ms_view_counted(source->clusters, "cluster").text,
                          options->quality == MS_QUALITY_CPM ? "quality" : "Q",
                          ms_view_fixed(drawing->score, 4).text);
    if (options->resolution != 1)
        snprintf(facts + length, sizeof facts - (size_t)length, " at resolution %.3g",
                 options->resolution);
    double taken = figure_text(drawing->cairo, MARGIN, 12,
                               (figure_type){.size = 9, .bold = true, .room = width * 0.4},
                               drawing->content->title);
    figure_text(drawing->cairo, MARGIN + taken + 8, 12, (figure_type){.size = 8}, facts);
}

/* Names of clusters and titles of strips need more room than numbers do. */
static double indent_of(const figure_content *content) {
    return content->cluster_names || content->strip_count > 0 ? NAMES_WIDTH : 0;
}

static figure_box draw_matrix(const figure_drawing *drawing) {
    const figure_content *content = drawing->content;
    double width = PAGE_WIDTH - (has_traces(content) ? 0 : TRACES_WIDTH) + indent_of(content);
    double strips = content->strip_count * STRIP_PITCH;
    figure_box map = {HEATMAP.x + indent_of(content), HEATMAP.y + strips, HEATMAP.width,
                      HEATMAP.height};
    double right = map.x + map.width, bottom = map.y + map.height;
    figure_strips(drawing, (figure_box){map.x, HEATMAP.y - 6, map.width, strips});
    figure_heatmap(drawing, map);
    figure_colour_bar(drawing, (figure_box){map.x, bottom + 8, 110, 6});
    if (content->source.silhouettes)
        figure_silhouettes(drawing, (figure_box){right + 8, map.y, 62, map.height});
    if (has_traces(content))
        figure_traces(drawing, (figure_box){right + 104, map.y, 100, map.height});
    double legends =
        figure_legends(drawing, (figure_box){map.x, bottom + 35, width - MARGIN - map.x, 0});
    return (figure_box){.width = width, .height = bottom + 34 + legends};
}

/* Returns the size that the page must have. */
/* Below the page. Returns the height that it takes. */
static double note_missing_glyphs(const figure_drawing *drawing, figure_box page) {
    static const char note[] = "the figure has boxes for characters that the fonts lack; install "
                               "a font that has them, such as Noto Sans CJK";
    const figure_type type = {.size = 6, .anchor = 0.5, .room = page.width};
    figure_text(drawing->cairo, page.width / 2, page.height + type.size / 2, type, note);
    if (drawing->content->note)
        *drawing->content->note = note;
    return 2 * type.size;
}

static figure_box draw_page(const figure_drawing *drawing) {
    figure_ink(drawing->cairo, 0xffffff, 1);
    cairo_paint(drawing->cairo);
    figure_box page = drawing->content->markers ? figure_markers(drawing) : draw_matrix(drawing);
    draw_title(drawing, page.width);
    if (figure_lacks_glyphs(drawing->cairo))
        page.height += note_missing_glyphs(drawing, page);
    return page;
}

static cairo_status_t draw_on(cairo_surface_t *surface, figure_drawing *drawing, figure_box *page) {
    drawing->cairo = cairo_create(surface);
    cairo_font_options_t *fonts = cairo_font_options_create();
    cairo_font_options_set_antialias(fonts, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(fonts, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(drawing->cairo, fonts);
    cairo_font_options_destroy(fonts);
    *page = draw_page(drawing);
    cairo_status_t outcome = cairo_status(drawing->cairo);
    cairo_destroy(drawing->cairo);
    return outcome;
}

static cairo_status_t write_bytes(void *output, const unsigned char *bytes, unsigned size) {
    ms_output_write(output, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *create_surface(figure_format format, ms_output *output, double width,
                                       double height) {
    if (format == FIGURE_SVG)
        return cairo_svg_surface_create_for_stream(write_bytes, output, width, height);
    if (format == FIGURE_PDF)
        return cairo_pdf_surface_create_for_stream(write_bytes, output, width, height);
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)(width * PIXELS_PER_POINT), (int)(height * PIXELS_PER_POINT));
    cairo_surface_set_device_scale(image, PIXELS_PER_POINT, PIXELS_PER_POINT);
    return image;
}

static ms_status render(figure_drawing *drawing, figure_format format, ms_output *output,
                        ms_context *context) {
    /* The size depends on that of the text, so the page is first drawn on nothing. */
    figure_box page;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 0, 0);
    draw_on(surface, drawing, &page);
    cairo_surface_destroy(surface);
    surface = create_surface(format, output, ceil(page.width), ceil(page.height));
    cairo_status_t outcome = draw_on(surface, drawing, &page);
    if (!outcome && format == FIGURE_PNG)
        outcome = cairo_surface_write_to_png_stream(surface, write_bytes, output);
    cairo_surface_finish(surface);
    if (!outcome)
        outcome = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (outcome)
        return MS_FAIL(context, MS_ERROR_SYSTEM, "cannot draw the figure: %s",
                       cairo_status_to_string(outcome));
    return MS_OK;
}

static ms_status choose_colours(figure_drawing *drawing, ms_pool *pool, ms_context *context) {
    const figure_content *content = drawing->content;
    ms_view_colouring *clusters = &drawing->clusters, *classes = &drawing->classes;
    int32_t nodes = drawing->layout.nodes;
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
    for (int i = 0, next_colour = 0; i < drawing->content->strip_count; i++) {
        drawing->strips[i] =
            (ms_view_strip){drawing->content->strips[i], all, .slots = STRIP_SLOTS};
        MS_TRY(ms_view_paint_strip(&drawing->layout, &next_colour, pool, &drawing->strips[i],
                                   context));
    }
    return MS_OK;
}

ms_status figure_write(const figure_content *content, figure_format format, ms_output *output,
                       ms_context *context) {
    ms_pool pool = {0};
    figure_drawing drawing = {.content = content};
    ms_status status = prepare(&drawing, &pool, context);
    if (status == MS_OK)
        status = render(&drawing, format, output, context);
    ms_pool_release(&pool);
    return status;
}
