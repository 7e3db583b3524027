#include "figure/drawing.h"

#include <stdio.h>
#include <string.h>

#include <modscope/support.h>

void page_ink(cairo_t *cairo, uint32_t colour, double opacity) {
    cairo_set_source_rgba(cairo, (colour >> 16 & 255) / 255.0, (colour >> 8 & 255) / 255.0,
                          (colour & 255) / 255.0, opacity);
}

uint32_t page_colour(const ms_view_colouring *colouring, int32_t label) {
    return label < 0 ? FIGURE_PALE : ms_view_colour(colouring->colours[label], MS_VIEW_ON_LIGHT);
}

void page_fill(cairo_t *cairo, page_box box, uint32_t colour, double opacity) {
    page_ink(cairo, colour, opacity);
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_fill(cairo);
}

void page_frame(cairo_t *cairo, page_box box, uint32_t colour, double thickness) {
    page_ink(cairo, colour, 1);
    cairo_set_line_width(cairo, thickness);
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_stroke(cairo);
}

void page_line(cairo_t *cairo, double x, double y, double right, double down) {
    page_ink(cairo, FIGURE_GREY, 1);
    cairo_set_line_width(cairo, 0.4);
    cairo_move_to(cairo, x, y);
    cairo_rel_line_to(cairo, right, down);
    cairo_stroke(cairo);
}

static double width_of(cairo_t *cairo, const char *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    return extents.x_advance;
}

enum { TEXT_SIZE = 256 };

static const cairo_user_data_key_t LACKS_GLYPHS = {0};

bool figure_lacks_glyphs(cairo_t *cairo) {
    return cairo_get_user_data(cairo, &LACKS_GLYPHS) != NULL;
}

static bool has_glyphs(cairo_t *cairo, const char *text) {
    cairo_glyph_t *glyphs = NULL;
    int count = 0;
    cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(cairo), 0, 0, text, -1, &glyphs, &count,
                                     NULL, NULL, NULL);
    bool has_all = true;
    for (int i = 0; i < count; i++)
        has_all &= glyphs[i].index != 0;
    cairo_glyph_free(glyphs);
    return has_all;
}

/* cairo sets a text in one font, and the usual one has no Chinese, Japanese or Korean. */
static void choose_font(cairo_t *cairo, page_type type, const char *text) {
    static const char *const families[] = {"sans-serif", "Noto Sans CJK SC", "WenQuanYi Micro Hei",
                                           "Arial Unicode MS"};
    cairo_font_weight_t weight = type.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL;
    cairo_set_font_size(cairo, type.size);
    for (size_t i = 0; i < MS_COUNT(families); i++) {
        cairo_select_font_face(cairo, families[i], CAIRO_FONT_SLANT_NORMAL, weight);
        if (has_glyphs(cairo, text))
            return;
    }
    cairo_select_font_face(cairo, families[0], CAIRO_FONT_SLANT_NORMAL, weight);
    cairo_set_user_data(cairo, &LACKS_GLYPHS, cairo, NULL);
}

/* Chooses the font, and returns the width of the text as it is escaped and cut. */
static double set_text(cairo_t *cairo, page_type type, const char *text, char safe[TEXT_SIZE]) {
    static const char ellipsis[] = "…";
    size_t length = strlen(ms_escape(text, safe, TEXT_SIZE - sizeof ellipsis));
    choose_font(cairo, type, safe);
    while (type.room > 0 && length > 0 && width_of(cairo, safe) > type.room) {
        do
            length--;
        while (length > 0 && (safe[length] & 0xc0) == 0x80);
        memcpy(safe + length, ellipsis, sizeof ellipsis);
    }
    return width_of(cairo, safe);
}

double page_text_width(cairo_t *cairo, page_type type, const char *text) {
    char safe[TEXT_SIZE];
    return set_text(cairo, type, text, safe);
}

figure_label figure_cluster_label(const char *const *names, int32_t cluster) {
    const char *name = names ? names[cluster] : NULL;
    figure_label label;
    snprintf(label.text, sizeof label.text, "%d%s%s", cluster, name ? ": " : "", name ? name : "");
    return label;
}

double page_text(cairo_t *cairo, double x, double y, page_type type, const char *text) {
    char safe[TEXT_SIZE];
    double width = set_text(cairo, type, text, safe);
    page_ink(cairo, FIGURE_INK, 1);
    cairo_move_to(cairo, x - type.anchor * width, y + 0.36 * type.size);
    cairo_show_text(cairo, safe);
    cairo_new_path(cairo);
    return width;
}
