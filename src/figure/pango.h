/* The functions of pango that figures use. It has some twenty libraries behind it, which would slow
 * the start of every command, so it is loaded for the first text. */
#ifndef FIGURE_PANGO_H
#define FIGURE_PANGO_H

#include <pango/pangocairo.h>

#define FIGURE_PANGO_FUNCTIONS(X)                                                                  \
    X(g_object_unref)                                                                              \
    X(pango_cairo_context_set_font_options)                                                        \
    X(pango_cairo_font_map_get_default)                                                            \
    X(pango_cairo_layout_line_path)                                                                \
    X(pango_cairo_show_layout_line)                                                                \
    X(pango_context_set_base_dir)                                                                  \
    X(pango_context_set_round_glyph_positions)                                                     \
    X(pango_font_description_free)                                                                 \
    X(pango_font_description_from_string)                                                          \
    X(pango_font_map_create_context)                                                               \
    X(pango_layout_get_line_readonly)                                                              \
    X(pango_layout_get_log_attrs_readonly)                                                         \
    X(pango_layout_get_size)                                                                       \
    X(pango_layout_get_unknown_glyphs_count)                                                       \
    X(pango_layout_new)                                                                            \
    X(pango_layout_set_auto_dir)                                                                   \
    X(pango_layout_set_font_description)                                                           \
    X(pango_layout_set_single_paragraph_mode)                                                      \
    X(pango_layout_set_text)                                                                       \
    X(pango_layout_set_width)                                                                      \
    X(pango_layout_set_wrap)

typedef struct figure_pango {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FIGURE_DECLARE(name) __typeof__(name) *name;
    FIGURE_PANGO_FUNCTIONS(FIGURE_DECLARE)
} figure_pango;

/* NULL if it cannot be loaded. */
const figure_pango *figure_pango_get(void);

#endif
