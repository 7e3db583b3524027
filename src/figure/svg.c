/* cairo would write text as outlines. So it gets only the shapes, and the text goes over them. */
#include <cairo-svg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "figure/files.h"

/* Not %f, which follows the locale of a program that has set one. */
static void put_length(FILE *stream, const char *before, double length, const char *after) {
    long hundredths = lround(fabs(length) * 100);
    fprintf(stream, "%s%s%ld.%02ld%s", before, length < 0 ? "-" : "", hundredths / 100,
            hundredths % 100, after);
}

static void put_characters(FILE *stream, const char *text) {
    for (; *text; text++)
        if (strchr("<>&", *text))
            fputs(*text == '<' ? "&lt;" : *text == '>' ? "&gt;" : "&amp;", stream);
        else
            fputc(*text, stream);
}

void figure_svg_text(const figure_canvas *canvas, figure_type type, uint32_t colour,
                     const char *text) {
    FILE *stream = canvas->svg;
    cairo_matrix_t place;
    cairo_get_matrix(canvas->cairo, &place);
    double size = type.size * hypot(place.xx, place.yx);
    put_length(stream, "<text x=\"", place.x0, "\"");
    put_length(stream, " y=\"", place.y0, "\"");
    put_length(stream, " font-size=\"", size, "\"");
    if (type.upright) {
        put_length(stream, " transform=\"rotate(-90 ", place.x0, " ");
        put_length(stream, "", place.y0, ")\"");
    }
    if (type.anchor > 0)
        fprintf(stream, " text-anchor=\"%s\"", type.anchor < 1 ? "middle" : "end");
    if (type.bold)
        fputs(" font-weight=\"bold\"", stream);
    if (type.haloed) {
        fprintf(stream, " paint-order=\"stroke\" stroke-linejoin=\"round\" stroke=\"#%06x\"",
                figure_shade(canvas, FIGURE_GROUND));
        put_length(stream, " stroke-width=\"", FIGURE_HALO * size, "\"");
    }
    fprintf(stream, " fill=\"#%06x\">", colour);
    put_characters(stream, text);
    fputs("</text>\n", stream);
}

typedef struct svg_buffer {
    char *bytes;
    size_t size;
    FILE *stream;
} svg_buffer;

static bool close_buffer(svg_buffer *buffer) {
    bool whole = buffer->stream && !ferror(buffer->stream);
    return buffer->stream && fclose(buffer->stream) == 0 && whole && buffer->bytes;
}

static cairo_status_t keep_bytes(void *stream, const unsigned char *bytes, unsigned size) {
    return fwrite(bytes, 1, size, stream) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
}

static ms_status draw(const figure_paper *paper, FILE *shapes, FILE *texts, ms_context *context) {
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(keep_bytes, shapes, paper->width, paper->height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    fputs("<style>image { image-rendering: optimizeSpeed; image-rendering: pixelated }</style>\n"
          "<g id=\"text\" font-family=\"" FIGURE_FONTS "\" xml:space=\"preserve\">\n",
          texts);
    ms_status status = figure_paint(paper, surface, texts, context);
    fputs("</g>\n</svg>\n", texts);
    cairo_surface_destroy(surface);
    return status;
}

ms_status figure_write_svg(const figure_paper *paper, ms_output *output, ms_context *context) {
    svg_buffer shapes = {0}, texts = {0};
    shapes.stream = open_memstream(&shapes.bytes, &shapes.size);
    texts.stream = open_memstream(&texts.bytes, &texts.size);
    ms_status status = shapes.stream && texts.stream
                           ? draw(paper, shapes.stream, texts.stream, context)
                           : MS_FAIL_MEMORY(context);
    bool has_shapes = close_buffer(&shapes), has_texts = close_buffer(&texts);
    if (status == MS_OK && has_shapes && has_texts) {
        const char *closing_tag = strrchr(shapes.bytes, '<');
        ms_output_write(output, shapes.bytes, (size_t)(closing_tag - shapes.bytes));
        ms_output_write(output, texts.bytes, texts.size);
    } else if (status == MS_OK) {
        status = MS_FAIL_MEMORY(context);
    }
    free(shapes.bytes);
    free(texts.bytes);
    return status;
}
