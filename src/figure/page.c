/* What every figure has: a format, a page and a title. */
#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "figure/drawing.h"

static const double PIXELS_PER_POINT = 300 / 72.0;

figure_format figure_format_of(const char *path) {
    static const char *const extensions[] = {"", ".png", ".svg", ".pdf"};
    const char *dot = strrchr(path, '.');
    for (figure_format format = FIGURE_PNG; dot && format <= FIGURE_PDF; format++)
        if (strcasecmp(dot, extensions[format]) == 0)
            return format;
    return FIGURE_NONE;
}

figure_label figure_score_label(const ms_objective *objective, double score) {
    const ms_objective_options *options = ms_objective_describe(objective);
    figure_label label;
    int length = snprintf(label.text, sizeof label.text, "%s = %s",
                          options->quality == MS_QUALITY_CPM ? "quality" : "Q",
                          ms_view_fixed(score, 4).text);
    if (options->resolution != 1)
        length += snprintf(label.text + length, sizeof label.text - (size_t)length,
                           " at resolution %.3g", options->resolution);
    if (ms_graph_layers(ms_objective_graph(objective)))
        snprintf(label.text + length, sizeof label.text - (size_t)length, " with coupling %.3g",
                 options->coupling);
    return label;
}

void figure_title(cairo_t *cairo, double width, const char *title, const char *facts) {
    const double margin = 8, y = 12;
    double left =
        2 * margin + page_text(cairo, margin, y,
                               (page_type){.size = 9, .bold = true, .room = width * 0.4}, title);
    page_type type = {.size = 8};
    type.size *= fmin(1, (width - margin - left) / page_text_width(cairo, type, facts));
    page_text(cairo, left, y, type, facts);
}

/* Below the page. Returns the height that it takes. */
static double note_missing_glyphs(cairo_t *cairo, const figure_page *content, page_box page) {
    static const char note[] = "the figure has boxes for characters that the fonts lack; install "
                               "a font that has them, such as Noto Sans CJK";
    const page_type type = {.size = 6, .anchor = 0.5, .room = page.width};
    page_text(cairo, page.width / 2, page.height + type.size / 2, type, note);
    if (content->note)
        *content->note = note;
    return 2 * type.size;
}

static cairo_status_t draw_on(cairo_surface_t *surface, const figure_page *content,
                              page_box *page) {
    cairo_t *cairo = cairo_create(surface);
    cairo_font_options_t *fonts = cairo_font_options_create();
    cairo_font_options_set_antialias(fonts, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(fonts, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cairo, fonts);
    cairo_font_options_destroy(fonts);
    page_ink(cairo, 0xffffff, 1);
    cairo_paint(cairo);
    *page = content->draw(cairo, content->data);
    if (figure_lacks_glyphs(cairo))
        page->height += note_missing_glyphs(cairo, content, *page);
    cairo_status_t outcome = cairo_status(cairo);
    cairo_destroy(cairo);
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

ms_status figure_render(const figure_page *content, figure_format format, ms_output *output,
                        ms_context *context) {
    /* The size depends on that of the text, so the page is first drawn on nothing. */
    page_box page;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 0, 0);
    draw_on(surface, content, &page);
    cairo_surface_destroy(surface);
    surface = create_surface(format, output, ceil(page.width), ceil(page.height));
    cairo_status_t outcome = draw_on(surface, content, &page);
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
