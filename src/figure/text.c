/* Text in any script. pango finds the fonts, and shapes and orders the characters. */
#include <math.h>
#include <string.h>

#include "figure/files.h"
#include "figure/pango.h"

/* Text is set at one size and then scaled, so that a font is opened once, and so that a width is
 * the same on every surface. */
#define SET_SIZE 100
#define FONT(weight) FIGURE_FONTS ", " weight " " G_STRINGIFY(SET_SIZE) "px"

enum { TEXT_SIZE = 2048 };

static const char ELLIPSIS[] = "…";
/* As shares of the size. */
static const double BASELINE = 0.36, LINE_PITCH = 1.3;

typedef struct typeset {
    const figure_pango *call;
    PangoLayout *layout;
    double scale; /* from pango's units to points */
    char text[TEXT_SIZE];
} typeset;

/* False without pango. Otherwise the caller ends it. */
static bool begin(typeset *self, figure_type type, const char *text) {
    const figure_pango *call = self->call = figure_pango_get();
    if (!call)
        return false;
    PangoContext *fonts =
        call->pango_font_map_create_context(call->pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    call->pango_cairo_context_set_font_options(fonts, options);
    cairo_font_options_destroy(options);
    call->pango_context_set_round_glyph_positions(fonts, false);
    call->pango_context_set_base_dir(fonts, PANGO_DIRECTION_LTR);
    self->layout = call->pango_layout_new(fonts);
    call->g_object_unref(fonts);
    PangoFontDescription *font =
        call->pango_font_description_from_string(type.bold ? FONT("Bold") : FONT("Regular"));
    call->pango_layout_set_font_description(self->layout, font);
    call->pango_font_description_free(font);
    /* One line, from left to right whatever it begins with, as a viewer sets that of an SVG. */
    call->pango_layout_set_auto_dir(self->layout, false);
    call->pango_layout_set_single_paragraph_mode(self->layout, true);
    call->pango_layout_set_text(self->layout,
                                ms_escape(text, self->text, TEXT_SIZE - sizeof ELLIPSIS), -1);
    self->scale = type.size / SET_SIZE / PANGO_SCALE;
    return true;
}

static void end(typeset *self) {
    self->call->g_object_unref(self->layout);
}

static double width_of(const typeset *self) {
    int width = 0;
    self->call->pango_layout_get_size(self->layout, &width, NULL);
    return width * self->scale;
}

/* Where each character starts, as a reader counts them: with its accents, or as a whole emoji. The
 * entry after the last is the end. */
static int find_characters(const typeset *self, int starts[TEXT_SIZE]) {
    int code_points = 0, count = 0, at = 0;
    const PangoLogAttr *each =
        self->call->pango_layout_get_log_attrs_readonly(self->layout, &code_points);
    for (; self->text[at]; at++)
        if ((self->text[at] & 0xc0) != 0x80 && each++->is_cursor_position)
            starts[count++] = at;
    starts[count] = at;
    return count;
}

/* Names differ at their ends as often as at their starts, so both stay. */
static void keep_ends(typeset *self, const char *whole, const int *starts, int count, int kept) {
    int tail = 2 * kept / 5;
    snprintf(self->text, TEXT_SIZE, "%.*s%s%s", starts[kept - tail], whole, ELLIPSIS,
             whole + starts[count - tail]);
    self->call->pango_layout_set_text(self->layout, self->text, -1);
}

static double fit(typeset *self, double room) {
    const double rounding = 0.01;
    if (room <= 0 || width_of(self) <= room + rounding)
        return width_of(self);
    char whole[TEXT_SIZE];
    int starts[TEXT_SIZE], count = find_characters(self, starts), fitting = 0;
    memcpy(whole, self->text, TEXT_SIZE);
    for (int too_many = count; too_many - fitting > 1;) {
        int kept = (fitting + too_many) / 2;
        keep_ends(self, whole, starts, count, kept);
        *(width_of(self) <= room ? &fitting : &too_many) = kept;
    }
    keep_ends(self, whole, starts, count, fitting);
    return width_of(self);
}

/* With the start of its baseline at the origin. */
static void show(figure_canvas *canvas, const typeset *self, figure_type type, uint32_t colour) {
    cairo_t *cairo = canvas->cairo;
    PangoLayoutLine *line = self->call->pango_layout_get_line_readonly(self->layout, 0);
    cairo_scale(cairo, type.size / SET_SIZE, type.size / SET_SIZE);
    if (type.haloed) {
        cairo_move_to(cairo, 0, 0);
        self->call->pango_cairo_layout_line_path(cairo, line);
        figure_stroke(canvas, figure_shade(canvas, FIGURE_GROUND), FIGURE_HALO * SET_SIZE, false);
    }
    figure_ink(canvas, colour, 1);
    cairo_move_to(cairo, 0, 0);
    self->call->pango_cairo_show_layout_line(cairo, line);
    cairo_new_path(cairo);
}

double figure_text(figure_canvas *canvas, double x, double y, figure_type type, const char *text) {
    typeset set;
    if (!*text || !begin(&set, type, text))
        return 0;
    double width = fit(&set, type.room);
    uint32_t colour = figure_shade(canvas, type.reversed ? FIGURE_GROUND
                                           : type.faint  ? FIGURE_GREY
                                                         : FIGURE_INK);
    canvas->lacks_glyphs |= set.call->pango_layout_get_unknown_glyphs_count(set.layout) > 0;
    cairo_save(canvas->cairo);
    cairo_translate(canvas->cairo, x, y);
    cairo_rotate(canvas->cairo, type.upright ? -M_PI / 2 : 0);
    cairo_translate(canvas->cairo, 0, BASELINE * type.size);
    if (canvas->svg) {
        figure_svg_text(canvas, type, colour, set.text);
    } else if (!canvas->measuring) {
        cairo_translate(canvas->cairo, -type.anchor * width, 0);
        show(canvas, &set, type, colour);
    }
    cairo_restore(canvas->cairo);
    end(&set);
    return width;
}

double figure_text_width(figure_type type, const char *text) {
    typeset set;
    if (!*text || !begin(&set, type, text))
        return 0;
    double width = fit(&set, type.room);
    end(&set);
    return width;
}

double figure_paragraph(figure_canvas *canvas, double x, double top, figure_type type,
                        const char *text) {
    typeset set;
    if (!*text || !begin(&set, type, text))
        return 0;
    set.call->pango_layout_set_wrap(set.layout, PANGO_WRAP_WORD_CHAR);
    set.call->pango_layout_set_width(set.layout, (int)(type.room / set.scale));
    int count = 0;
    for (const PangoLayoutLine *line;
         (line = set.call->pango_layout_get_line_readonly(set.layout, count)); count++) {
        char words[TEXT_SIZE];
        const char *start = set.text + line->start_index;
        int length = line->length;
        while (length > 0 && start[length - 1] == ' ')
            length--;
        snprintf(words, sizeof words, "%.*s", length, start);
        figure_text(canvas, x, top + (count + 0.5) * LINE_PITCH * type.size, type, words);
    }
    end(&set);
    return count * LINE_PITCH * type.size;
}
