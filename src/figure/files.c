/* What the formats share, and PDF, which cairo writes as it is wanted. */
#include "figure/files.h"

#include <cairo-pdf.h>
#include <string.h>
#include <strings.h>

figure_writer *figure_writer_of(const char *path) {
    static const struct {
        const char *extension;
        figure_writer *write;
    } formats[] = {
        {".png", figure_write_png}, {".svg", figure_write_svg}, {".pdf", figure_write_pdf}};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < MS_COUNT(formats); i++)
        if (strcasecmp(dot, formats[i].extension) == 0)
            return formats[i].write;
    return NULL;
}

ms_status figure_check_cairo(cairo_status_t outcome, ms_context *context) {
    if (outcome == CAIRO_STATUS_NO_MEMORY)
        return MS_FAIL_MEMORY(context);
    if (outcome)
        return MS_FAIL(context, MS_ERROR_SYSTEM, "cannot draw the figure: %s",
                       cairo_status_to_string(outcome));
    return MS_OK;
}

ms_status figure_paint(const figure_paper *paper, cairo_surface_t *surface, FILE *svg,
                       ms_context *context) {
    figure_canvas canvas = {cairo_create(surface), .labelled = true, .svg = svg};
    figure_ink(&canvas, figure_shade(&canvas, FIGURE_GROUND), 1);
    cairo_paint(canvas.cairo);
    paper->draw(&canvas, paper->data);
    cairo_status_t outcome = cairo_status(canvas.cairo);
    cairo_destroy(canvas.cairo);
    if (cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE)
        cairo_surface_flush(surface);
    else
        cairo_surface_finish(surface);
    return figure_check_cairo(outcome ? outcome : cairo_surface_status(surface), context);
}

static cairo_status_t write_bytes(void *output, const unsigned char *bytes, unsigned size) {
    ms_output_write(output, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

ms_status figure_write_pdf(const figure_paper *paper, ms_output *output, ms_context *context) {
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(write_bytes, output, paper->width, paper->height);
    char title[512];
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE,
                                   ms_escape(paper->title, title, sizeof title));
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "modscope");
    ms_status status = figure_paint(paper, surface, NULL, context);
    cairo_surface_destroy(surface);
    return status;
}
