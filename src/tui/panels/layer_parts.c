#include "tui/panels/layer_parts.h"

#include <math.h>

#include "tui/panels/panel.h"

const layer_scene *layers_draw_title(ui *self, area *room, const char *of_layers,
                                     const char *of_results) {
    const ms_layers *layers = layers_of(self);
    line title = canvas_title(room, "%s", layers ? of_layers : of_results);
    ui_mark_stale(&title, &self->report);
    if (layers || self->now->result_count > 0)
        return layers_scene(self);
    canvas_paragraph(&(area){room->x + 1, room->y, room->width - 2, room->height}, FAINT,
                     "This graph has no layers, and no results yet. Runs, edits and the files of "
                     "--init stand here side by side.");
    return NULL;
}

static int32_t ink_of(flow_pixel pixel) {
    if (pixel.colour < 0)
        return PEN_DEFAULT;
    return (pixel.faint ? theme_cluster_faint(pixel.colour) : theme_cluster(pixel.colour)).ink;
}

/* With few colours or none, clusters also differ by their glyphs. */
static wchar_t glyph_of(int32_t colour, wchar_t solid) {
    enum { BASIC_COLOURS = 5 };
    if (theme_is_rich())
        return solid;
    if (theme_has_colours())
        return colour < BASIC_COLOURS ? solid : L"▒░"[colour / BASIC_COLOURS - 1];
    return L"#o=x*%@s:~&$?"[colour];
}

void layers_draw_cell(int x, int y, flow_pixel upper, flow_pixel lower) {
    flow_pixel stronger = upper.colour < 0 || (upper.faint && lower.colour >= 0) ? lower : upper;
    if (stronger.colour < 0)
        return;
    if (!theme_is_rich() || !theme_is_unicode())
        canvas_glyph(x, y, theme_cluster(stronger.colour),
                     stronger.faint ? L'·' : glyph_of(stronger.colour, L'█'));
    else if (upper.colour < 0)
        canvas_glyph(x, y, (pen){ink_of(lower), PEN_DEFAULT, 0}, L'▄');
    else
        canvas_glyph(x, y, (pen){ink_of(upper), ink_of(lower), 0},
                     ink_of(upper) == ink_of(lower) ? L' ' : L'▀');
}

void layers_draw_axis(const layer_scene *drawn, const layer_tick *ticks, int count,
                      layer_tick current, line row) {
    enum { WIDEST = 20, GAP = 2 };
    const char *const *titles = drawn->raster.titles;
    int widest = 1;
    for (int i = 0; i < count; i++)
        widest = MS_MIN(MS_MAX(widest, canvas_width(titles[ticks[i].layer])), WIDEST);
    int width = MS_MIN(canvas_width(titles[current.layer]), WIDEST);
    bool leftwards = current.x + 1 + width > row.end;
    line own = {MS_MAX(row.x, leftwards ? current.x - width : current.x + 1), row.y,
                leftwards ? current.x : current.x + 1 + width, GROUND_NONE};
    double pitch = count > 1 ? (double)(ticks[count - 1].x - ticks[0].x) / (count - 1) : 1;
    int interval = ms_view_round_interval((widest + GAP) / pitch);
    for (int i = 0; i < count; i += interval) {
        const char *title = titles[ticks[i].layer];
        width = MS_MIN(canvas_width(title), WIDEST);
        int left = MS_MAX(row.x, ticks[i].x - (width - 1) / 2), right = left + width;
        if (right <= row.end &&
            (right < MS_MIN(own.x, current.x) || left > MS_MAX(own.end, current.x + 1))) {
            line_say(&(line){left, row.y, right, GROUND_NONE}, FAINT, "%s", title);
            row.x = right + 1;
        }
    }
    canvas_glyph(current.x, row.y, theme_pen(KEY), L'▲');
    line_say(&own, KEY, "%s", titles[current.layer]);
}

/* The clusters of results are matched under numbers that nothing else shows. */
static void draw_end(const layer_scene *drawn, int32_t cluster, bool numbered, line *row) {
    int32_t colour = drawn->raster.colours[cluster];
    line_repeat(row, theme_cluster(colour), glyph_of(colour, L'■'), 1);
    if (numbered)
        line_say(row, PLAIN, " %d", cluster);
}

void layers_draw_moves(const ui *self, const layer_scene *drawn, line row) {
    const ms_view_raster *raster = &drawn->raster;
    bool layered = layers_of(self);
    if (isnan(raster->change[drawn->current])) {
        line_say(&row, FAINT, " %s in %s", ms_view_counted(raster->rows, "node").text,
                 ms_view_counted(raster->ensemble.count, layered ? "layer" : "partition").text);
        return;
    }
    line_say(&row, PLAIN, " %s", ms_view_counted(drawn->moved, "node").text);
    line_say(&row, FAINT, raster->ordered ? " moved" : " unlike the group");
    for (const ms_flow *move = drawn->moves; move < drawn->moves + drawn->move_count; move++) {
        ms_view_number nodes = ms_view_count(move->nodes);
        int numbers = 2 + canvas_width(ms_view_count(move->from).text) +
                      canvas_width(ms_view_count(move->to).text);
        if (canvas_width(nodes.text) + canvas_width(", ■ → ■ ()") + (layered ? numbers : 0) >
            line_room(&row))
            break;
        line_say(&row, FAINT, move == drawn->moves ? ": " : ", ");
        draw_end(drawn, move->from, layered, &row);
        line_say(&row, FAINT, " → ");
        draw_end(drawn, move->to, layered, &row);
        line_say(&row, FAINT, " (%s)", nodes.text);
    }
}

static int32_t count_shown(const list *place, int32_t items, int32_t least) {
    return MS_MIN(items, MS_MAX(least, (int32_t)ceil(ldexp(items, -place->zoom))));
}

int32_t layers_zoomed(const ui *self, int32_t items, int32_t least) {
    return self->list.zoom ? count_shown(&self->list, items, least) : 0;
}

void layers_scroll(ui *self, int32_t items, int32_t least, int32_t item) {
    list *place = &self->list;
    while (place->zoom > 0 && ceil(ldexp(items, 1 - place->zoom)) <= least)
        place->zoom--;
    int32_t count = count_shown(place, items, least);
    if (item >= 0 && (item < place->top || item >= place->top + count))
        place->top = item - count / 2;
    place->top = MS_MAX(0, MS_MIN(place->top, items - count));
}
