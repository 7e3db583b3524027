/* The cells of the heatmap. A cell of text is two pixels tall. */
#include <math.h>

#include "tui/camera.h"
#include "tui/layers.h"
#include "tui/panels/heatmap.h"
#include "tui/panels/panel.h"
#include "tui/pictures/pictures.h"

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
    if (along.span.edges && offset < along.span.count)
        return ms_view_span_bin(along.span, item);
    return (int)(offset * along.units / MS_MAX(along.span.count, 1)) * along.unit;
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
    return (heat){ms_view_scale_intensity(&picture->scale, picture->cells[cell]),
                  picture->scale.ramp};
}

/* The stronger of a cell's two pixels, for what is written over it. */
static heat heat_under(const grid *on, int x, int y) {
    heat upper = heat_at(on, x, 2 * y), lower = heat_at(on, x, 2 * y + 1);
    return fabs(upper.intensity) > fabs(lower.intensity) ? upper : lower;
}

static int32_t colour_of(const grid *on, int32_t cluster) {
    return cluster < 0 ? -1 : on->request->shown->colours[cluster];
}

static pen pen_of(const grid *on, int32_t cluster) {
    return theme_cluster(colour_of(on, cluster));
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

/* An outline gives way to what it would hide: a single edge or, with few colours, any shade. */
static bool can_cover(const grid *on, int x, int y) {
    static const double LIKE = 0.3, BLANK = 0.25;
    heat upper = heat_at(on, x, 2 * y), lower = heat_at(on, x, 2 * y + 1);
    bool diverging = on->scene->picture.scale.diverging;
    if (!theme_is_rich())
        return diverging ? fabs(upper.intensity + lower.intensity) < BLANK
                         : upper.intensity + lower.intensity == 0;
    return on->down.span.bins < on->down.span.count ||
           (fabs(upper.intensity - lower.intensity) < LIKE &&
            (diverging || (upper.intensity == 0) == (lower.intensity == 0)));
}

static void draw_edge(const grid *on, area edge, pen chosen, wchar_t glyph) {
    for (int y = MS_MAX(edge.y, 0); y < MS_MIN(edge.y + edge.height, on->place.height); y++)
        for (int x = MS_MAX(edge.x, 0); x < MS_MIN(edge.x + edge.width, on->place.width); x++) {
            heat under = heat_at(on, x, 2 * y);
            under.intensity = (under.intensity + heat_at(on, x, 2 * y + 1).intensity) / 2;
            if (can_cover(on, x, y))
                canvas_glyph(on->place.x + x, on->place.y + y, theme_on_heat(chosen, under), glyph);
        }
}

/* The nearest border between cells, where the bins were stretched to put clusters on them. */
static int border_of(pixel_axis along, int32_t item) {
    int pixel = pixel_of(along, item);
    return along.span.edges ? pixel + (pixel & 1) : pixel;
}

/* Thin lines in the cells around the block, along their inner edges, or through their middle where
 * it ends within them. The colours of clusters show only on a heatmap that is mostly empty. */
static void draw_outline(const grid *on, scene_block block) {
    int left = border_of(on->across, block.first), right = border_of(on->across, block.end);
    int top = border_of(on->down, block.first), bottom = border_of(on->down, block.end);
    int first = (top + 1) / 2, end = bottom / 2;
    pen chosen = on->scene->is_sparse || !theme_is_rich() ? pen_of(on, block.cluster)
                                                          : theme_on(theme_pen(PLAIN), GROUND_BAR);
    draw_edge(on, (area){left, first - 1, right - left, 1}, chosen, top % 2 ? L'─' : L'▁');
    draw_edge(on, (area){left, end, right - left, 1}, chosen, bottom % 2 ? L'─' : L'▔');
    draw_edge(on, (area){left - 1, first, 1, end - first}, chosen, L'▕');
    draw_edge(on, (area){right, first, 1, end - first}, chosen, L'▏');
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
        pen chosen = theme_on_heat(
            theme_pen(PLAIN), (heat){ms_view_scale_intensity(&picture->scale, picture->cells[i]),
                                     picture->scale.ramp});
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
    int32_t count = MS_MIN(columns.count, MOST_NAMES);
    const char *names[MOST_NAMES] = {0};
    ms_view_name shortened[MOST_NAMES];
    for (int32_t i = 0; i < count; i++)
        names[i] = layers_node_name(on->request->workspace,
                                    layout->order[ms_view_position(layout, columns.first + i)]);
    fit_names(names, count, on->place.width / columns.count - 1, shortened);
    for (int32_t item = columns.first; item < columns.first + count; item++) {
        int32_t node = layout->order[ms_view_position(layout, item)];
        int32_t cluster = on->request->shown->labels[node];
        ms_view_number number = ms_view_count(cluster);
        const char *name = layout->of_clusters ? number.text : shortened[item - columns.first].text;
        line cell = cell_line(on, on->down.span.first, item);
        cell.y = on->place.y - 1;
        cell.end--;
        cell.under = item == cursor ? GROUND_SELECTED : GROUND_NONE;
        centre(&cell, name);
        line_write(&cell, cluster_text_pen(colour_of(on, cluster)), name);
    }
}

void strip_draw(strip *self, const ms_clustering *of, int32_t cluster, int x, int y) {
    if (cluster < 0)
        return;
    pen own = theme_cluster(of->colours[cluster]);
    if (self->has_begun && cluster != self->cluster) {
        bool is_alike =
            !theme_has_colours() || own.ink == theme_cluster(of->colours[self->cluster]).ink;
        self->is_other = is_alike && !self->is_other;
    }
    self->has_begun = true;
    self->cluster = cluster;
    canvas_glyph(x, y, own, self->glyphs[self->is_other]);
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
    bool of_pairs = drawn->look.matrix != MS_VIEW_MEMBERSHIPS;
    camera at = self->camera;
    int32_t row = at.node < 0 || !of_pairs ? -1 : drawn->layout.item[at.node];
    int32_t column = at.column < 0 ? row : drawn->layout.item[at.column];
    if (!has_room_for_values(&on) &&
        picture_heatmap(painted, place, self->outlines, (cursor_items){row, column}))
        return;
    draw_cells(&on);
    for (int i = 0; self->outlines && i < drawn->block_count; i++)
        draw_outline(&on, drawn->blocks[i]);
    if (has_room_for_values(&on)) {
        draw_values(&on, row, column);
        if (of_pairs)
            draw_column_names(&on, column);
    } else {
        draw_top_strip(&on);
        draw_cursor(&on, row, column);
    }
}
