#include "tui/camera.h"

#include <math.h>

#include "tui/term/graphics.h"

static int32_t clamp(int64_t value, int32_t most) {
    return (int32_t)MS_MAX(0, MS_MIN(value, most));
}

window camera_window(const ui *self, int32_t items) {
    const camera *at = &self->camera;
    area cells = self->heatmap.heat;
    int32_t rows = at->values ? cells.height : at->span ? at->span : items;
    int32_t columns = at->values ? cells.width / VALUE_WIDTH : rows;
    rows = MS_MAX(1, MS_MIN(rows, items));
    columns = MS_MAX(1, MS_MIN(columns, items));
    return (window){clamp(at->top, items - rows),
                    rows,
                    clamp(at->left, items - columns),
                    columns,
                    cells.height,
                    cells.width,
                    self->heatmap.strip_width,
                    cells.height * graphics_cell().height,
                    cells.width * graphics_cell().width};
}

/* The camera against the scene on screen. */
typedef struct sight {
    const scene *scene;
    window window;
    int32_t row, column; /* the cursor's items */
} sight;

static bool look(ui *self, sight *seen) {
    seen->scene = ui_scene(self);
    if (!seen->scene || self->heatmap.all.width == 0 || self->look.matrix == MS_VIEW_MARKERS)
        return false;
    const ms_view_layout *layout = &seen->scene->layout;
    camera *at = &self->camera;
    seen->window = camera_window(self, layout->items);
    at->top = seen->window.top;
    at->left = seen->window.left;
    seen->row = at->node < 0 ? at->top : MS_MAX(0, layout->item[at->node]);
    seen->column = at->column < 0 ? seen->row : MS_MAX(0, layout->item[at->column]);
    return true;
}

static int32_t node_of(const sight *seen, int64_t item) {
    const ms_view_layout *layout = &seen->scene->layout;
    return layout->order[ms_view_position(layout, clamp(item, layout->items - 1))];
}

/* The bins that are on screen, if the scene has caught up with the window. */
static ms_view_span as_drawn(ms_view_span wanted, ms_view_span drawn) {
    return drawn.first == wanted.first && drawn.count == wanted.count && drawn.bins == wanted.bins
               ? drawn
               : wanted;
}

static ms_view_span rows_of(const sight *seen) {
    window shown = seen->window;
    return as_drawn(ms_view_span_of(shown.top, shown.rows, shown.height), seen->scene->span);
}

static ms_view_span columns_of(const sight *seen) {
    window shown = seen->window;
    return as_drawn(ms_view_span_of(shown.left, shown.columns, shown.width),
                    seen->scene->picture.columns);
}

/* The node whose name the row bears, if the row is on screen yet. */
static int32_t node_of_row(const sight *seen, ms_view_span rows, int32_t bin) {
    ms_view_span drawn = seen->scene->span;
    if (drawn.first == rows.first && drawn.count == rows.count && drawn.bins == rows.bins)
        return seen->scene->bands[bin].representative;
    return node_of(seen, ms_view_span_item(rows, bin));
}

/* Slides to a near item, and centres a far one. */
static int32_t reveal(int32_t first, int32_t count, int32_t item) {
    int32_t beyond = item < first ? item - first : MS_MAX(0, item - (first + count - 1));
    return MS_MAX(beyond, -beyond) <= 1 + count / 8 ? first + beyond : item - count / 2;
}

void camera_follow(ui *self) {
    sight seen;
    if (self->camera.node < 0 || self->pace != PAUSED || !look(self, &seen))
        return;
    self->camera.top = reveal(seen.window.top, seen.window.rows, seen.row);
    self->camera.left = reveal(seen.window.left, seen.window.columns, seen.column);
}

/* Moves so many bins from the item's, sliding the span at its ends. Returns the new bin. */
static int32_t step(ms_view_span *span, int32_t items, int32_t item, int steps) {
    int32_t inside = span->first + clamp(item - span->first, span->count - 1);
    int64_t wanted = (int64_t)ms_view_span_bin(*span, inside) + steps;
    int32_t bin = clamp(wanted, span->bins - 1);
    int32_t first = clamp(span->first + (wanted - bin) * ((span->count - 1) / span->bins + 1),
                          items - span->count);
    if (first != span->first)
        *span = ms_view_span_of(first, span->count, span->bins);
    return bin;
}

void camera_go_to_cluster(ui *self, int32_t cluster) {
    const ms_clustering *shown = self->now->shown;
    int32_t node = 0;
    while (node < shown->nodes && shown->labels[node] != cluster)
        node++;
    if (node < shown->nodes) {
        self->camera.node = node;
        self->camera.column = -1;
    }
}

void camera_next_cluster(ui *self, int steps) {
    const ms_clustering *shown = self->now->shown;
    int32_t node = self->camera.node;
    int64_t wanted = node < 0 ? 0 : (int64_t)shown->labels[node] + steps;
    camera_go_to_cluster(self, clamp(wanted, shown->clusters - 1));
}

void camera_move(ui *self, int down, int right) {
    sight seen;
    camera *at = &self->camera;
    if (self->now && self->look.matrix == MS_VIEW_MARKERS)
        camera_next_cluster(self, down + right);
    if (!look(self, &seen))
        return;
    int32_t items = seen.scene->layout.items;
    bool hidden = at->node < 0;
    if (down || hidden) {
        ms_view_span rows = rows_of(&seen);
        int32_t bin = step(&rows, items, seen.row, hidden ? 0 : down);
        at->top = rows.first;
        at->node = node_of_row(&seen, rows, bin);
    } else if (right) {
        ms_view_span columns = columns_of(&seen);
        int32_t bin = step(&columns, items, seen.column, right);
        at->left = columns.first;
        at->column = node_of(&seen, ms_view_span_item(columns, bin));
    }
}

void camera_pan(ui *self, double down, double right) {
    sight seen;
    camera *at = &self->camera;
    if (!look(self, &seen))
        return;
    int32_t items = seen.scene->layout.items;
    int64_t rows = llround(down * seen.window.rows), columns = llround(right * seen.window.columns);
    at->top = clamp(at->top + rows, items);
    at->node = node_of(&seen, seen.row + rows);
    at->left = clamp(at->left + (columns || at->column >= 0 ? columns : rows), items);
    if (columns)
        at->column = node_of(&seen, seen.column + columns);
}

/* The zooms are all the items; then 2^k of them to a row, down to one; then the values. */
static void choose_zoom(camera *at, int32_t rows, int32_t items, int height, bool in) {
    int64_t span = height;
    if (in) {
        at->values = rows <= height;
        while (8 * span <= 3 * (int64_t)rows)
            span *= 2;
    } else {
        while (!at->values && span <= rows)
            span *= 2;
        at->values = false;
    }
    at->span = in || 4 * span <= 3 * (int64_t)items || span == height ? (int32_t)span : 0;
}

void camera_zoom(ui *self, bool in, bool anchored) {
    sight seen;
    camera *at = &self->camera;
    if (in && at->node < 0)
        camera_move(self, 0, 0);
    if (!look(self, &seen))
        return;
    int32_t items = seen.scene->layout.items;
    window before = seen.window;
    choose_zoom(at, before.rows, items, before.height, in);
    window after = camera_window(self, items);
    double down = anchored ? (double)(seen.row - before.top) / before.rows : 0.5;
    double across = anchored ? (double)(seen.column - before.left) / before.columns : 0.5;
    at->top = seen.row - (int32_t)(down * after.rows);
    at->left = seen.column - (int32_t)(across * after.columns);
}

void camera_point(ui *self, int x, int y) {
    sight seen;
    if (!look(self, &seen))
        return;
    area cells = self->heatmap.heat;
    ms_view_span rows = rows_of(&seen);
    int32_t bin = ms_view_span_at(rows, clamp(y - cells.y, cells.height - 1), cells.height);
    self->camera.node = node_of_row(&seen, rows, bin);
    self->camera.column = -1;
    if (area_contains(cells, x, y)) {
        ms_view_span columns = columns_of(&seen);
        bin = ms_view_span_at(columns, x - cells.x, cells.width);
        self->camera.column = node_of(&seen, ms_view_span_item(columns, bin));
    }
}

void camera_fit(ui *self) {
    self->camera = (camera){.node = self->camera.node, .column = -1};
}
