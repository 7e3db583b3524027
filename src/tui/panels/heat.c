/* The cells of the heatmap. A cell of text is two pixels tall. */
#include <math.h>

#include "tui/camera.h"
#include "tui/layers.h"
#include "tui/panels/heatmap.h"

/* A span along so many pixels. Where there are few items, their edges keep to whole cells. */
typedef struct pixel_axis {
    ms_view_span span;
    int units, unit;
} pixel_axis;

static int32_t bin_at(pixel_axis along, int pixel) {
    return ms_view_span_at(along.span, pixel / along.unit, along.units);
}

/* Where an item begins, or a place just outside the axis. */
static int pixel_of(pixel_axis along, int32_t item) {
    int64_t offset = item - along.span.first;
    if (offset < 0 || offset > along.span.count)
        return offset < 0 ? -4 : along.units * along.unit + 4;
    return (int)(offset * along.units / along.span.count) * along.unit;
}

typedef struct grid {
    const scene *scene;
    const request *request;
    area place;
    pixel_axis down, across;
} grid;

static heat heat_at(const grid *on, int x, int pixel) {
    const ms_view_picture *picture = &on->scene->picture;
    size_t cell = (size_t)bin_at(on->down, pixel) * (size_t)picture->columns.bins +
                  (size_t)bin_at(on->across, x);
    return (heat){on->scene->intensities[cell], picture->scale.ramp};
}

/* The stronger of a cell's two pixels, for what is written over it. */
static heat heat_under(const grid *on, int x, int y) {
    heat upper = heat_at(on, x, 2 * y), lower = heat_at(on, x, 2 * y + 1);
    return fabs(upper.intensity) > fabs(lower.intensity) ? upper : lower;
}

static pen pen_of(const grid *on, int32_t cluster) {
    return theme_cluster(cluster < 0 ? -1 : on->request->shown->colours[cluster]);
}

static void draw_cells(const grid *on) {
    const scene *drawn = on->scene;
    for (int y = 0; y < on->place.height; y++) {
        int32_t cluster = drawn->rows[ms_view_span_at(drawn->span, y, on->place.height)].cluster;
        for (int x = 0; x < on->place.width; x++) {
            bool within = cluster >= 0 && cluster == drawn->column_clusters[bin_at(on->across, x)];
            pen chosen = within && drawn->block_count ? pen_of(on, cluster) : theme_pen(PLAIN);
            wchar_t glyph = theme_heat(heat_at(on, x, 2 * y), heat_at(on, x, 2 * y + 1), &chosen);
            canvas_glyph(on->place.x + x, on->place.y + y, chosen, glyph);
        }
    }
}

/* An outline gives way to what it would hide: the difference between a cell's two pixels or, with
 * few colours, any shade. */
static bool can_cover(const grid *on, int x, int y) {
    heat upper = heat_at(on, x, 2 * y), lower = heat_at(on, x, 2 * y + 1);
    if (!theme_is_rich())
        return upper.ramp == MS_VIEW_BLUE_RED ? fabs(upper.intensity + lower.intensity) < 0.25
                                              : upper.intensity + lower.intensity == 0;
    bool single_edges = on->down.span.bins == on->down.span.count && upper.ramp != MS_VIEW_BLUE_RED;
    return fabs(upper.intensity - lower.intensity) < 0.3 &&
           !(single_edges && (upper.intensity == 0) != (lower.intensity == 0));
}

static void draw_edge(const grid *on, area edge, pen chosen, wchar_t glyph) {
    for (int y = MS_MAX(edge.y, 0); y < MS_MIN(edge.y + edge.height, on->place.height); y++)
        for (int x = MS_MAX(edge.x, 0); x < MS_MIN(edge.x + edge.width, on->place.width); x++)
            if (can_cover(on, x, y))
                canvas_glyph(on->place.x + x, on->place.y + y,
                             theme_on_heat(chosen, heat_under(on, x, y)), glyph);
}

/* Thin lines along the inner edges of the cells around the block. */
static void draw_outline(const grid *on, scene_block block) {
    int left = pixel_of(on->across, block.first), right = pixel_of(on->across, block.end);
    int top = pixel_of(on->down, block.first) / 2, bottom = (pixel_of(on->down, block.end) + 1) / 2;
    pen chosen = pen_of(on, block.cluster);
    draw_edge(on, (area){left, top - 1, right - left, 1}, chosen, L'▁');
    draw_edge(on, (area){left, bottom, right - left, 1}, chosen, L'▔');
    draw_edge(on, (area){left - 1, top, 1, bottom - top}, chosen, L'▕');
    draw_edge(on, (area){right, top, 1, bottom - top}, chosen, L'▏');
}

static bool has_room_for_values(const grid *on) {
    const ms_view_picture *picture = &on->scene->picture;
    return picture->rows.count <= on->place.height &&
           picture->columns.count * (VALUE_WIDTH - 1) <= on->place.width;
}

/* The middle row of a cell. */
static line cell_line(const grid *on, int32_t row, int32_t column) {
    int y = (pixel_of(on->down, row) / 2 + pixel_of(on->down, row + 1) / 2 - 1) / 2;
    return (line){on->place.x + pixel_of(on->across, column), on->place.y + y,
                  on->place.x + pixel_of(on->across, column + 1), GROUND_NONE};
}

static void centre(line *cell, const char *text) {
    cell->x += MS_MAX(0, line_room(cell) - canvas_width(text)) / 2;
}

static void draw_values(const grid *on, int32_t cursor_row, int32_t cursor_column) {
    const ms_view_picture *picture = &on->scene->picture;
    int digits = MS_MAX(VALUE_WIDTH - 1, on->place.width / picture->columns.count - 2);
    for (int32_t i = 0; i < picture->rows.count * picture->columns.count; i++) {
        int32_t row = picture->rows.first + i / picture->columns.count;
        int32_t column = picture->columns.first + i % picture->columns.count;
        bool under_cursor = row == cursor_row && column == cursor_column;
        if (picture->cells[i] == 0 && !under_cursor)
            continue;
        line cell = cell_line(on, row, column);
        pen chosen =
            theme_on_heat(theme_pen(PLAIN), (heat){on->scene->intensities[i], picture->scale.ramp});
        chosen.style = under_cursor ? PEN_REVERSE : 0;
        if (under_cursor)
            line_repeat(&(line){cell.x, cell.y, cell.end, GROUND_NONE}, chosen, L' ',
                        line_room(&cell));
        ms_view_number value = ms_view_brief(
            picture->cells[i], MS_MIN(line_room(&cell) - 1, digits + (picture->cells[i] < 0)));
        centre(&cell, value.text);
        line_write(&cell, chosen, value.text);
    }
}

static void draw_column_names(const grid *on, int32_t cursor) {
    ms_view_span columns = on->across.span;
    const ms_view_layout *layout = &on->scene->layout;
    for (int32_t item = columns.first; item < columns.first + columns.count; item++) {
        int32_t node = layout->order[ms_view_position(layout, item)];
        int32_t cluster = on->request->shown->labels[node];
        ms_view_number number = ms_view_count(cluster);
        const char *name =
            layout->of_clusters ? number.text : layers_node_name(on->request->workspace, node);
        line cell = cell_line(on, on->down.span.first, item);
        cell.y = on->place.y - 1;
        cell.end--;
        cell.under = item == cursor ? GROUND_SELECTED : GROUND_NONE;
        centre(&cell, name);
        line_write(&cell, pen_of(on, cluster), name);
    }
}

void strip_draw(strip *self, const ms_clustering *of, int32_t cluster, int x, int y) {
    self->changes += cluster != self->cluster && !theme_has_colours();
    self->cluster = cluster;
    if (cluster >= 0)
        canvas_glyph(x, y, theme_cluster(of->colours[cluster]), self->glyphs[self->changes % 2]);
}

static void draw_top_strip(const grid *on) {
    strip top = {.glyphs = L"▂ "};
    for (int x = 0; x < on->place.width; x++)
        strip_draw(&top, on->request->shown, on->scene->column_clusters[bin_at(on->across, x)],
                   on->place.x + x, on->place.y - 1);
}

static void draw_cursor(const grid *on, int32_t row, int32_t column) {
    if (ms_view_span_bin(on->down.span, row) < 0 || ms_view_span_bin(on->across.span, column) < 0)
        return;
    int x = pixel_of(on->across, column), y = pixel_of(on->down, row) / 2;
    x += MS_MAX(0, pixel_of(on->across, column + 1) - x - 1) / 2;
    y += MS_MAX(0, pixel_of(on->down, row + 1) / 2 - y - 1) / 2;
    pen mark = theme_on_heat(theme_pen(STRONG), heat_under(on, x, y));
    mark.style |= PEN_REVERSE;
    canvas_glyph(on->place.x + x, on->place.y + y, mark, L'+');
    canvas_glyph(on->place.x + x, on->place.y - 1, theme_pen(STRONG), L'▼');
}

void heat_draw(const ui *self, const product *painted, area place) {
    const scene *drawn = painted->data;
    const ms_view_picture *picture = &drawn->picture;
    int tall = picture->rows.count <= place.height ? 2 : 1;
    int wide = picture->columns.count == picture->rows.count ? tall : 1;
    grid on = {drawn,
               &painted->request,
               place,
               {picture->rows, 2 * place.height / tall, tall},
               {picture->columns, place.width / wide, wide}};
    if (has_room_for_values(&on))
        on.across = (pixel_axis){picture->columns, place.width, 1};
    draw_cells(&on);
    for (int i = 0; self->outlines && i < drawn->block_count; i++)
        draw_outline(&on, drawn->blocks[i]);

    bool of_pairs = drawn->look.matrix != MS_VIEW_MEMBERSHIPS;
    camera at = self->camera;
    int32_t row = at.node < 0 || !of_pairs ? -1 : drawn->layout.item[at.node];
    int32_t column = at.column < 0 ? row : drawn->layout.item[at.column];
    if (has_room_for_values(&on)) {
        draw_values(&on, row, column);
        if (of_pairs)
            draw_column_names(&on, column);
    } else {
        draw_top_strip(&on);
        draw_cursor(&on, row, column);
    }
}
