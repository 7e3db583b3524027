/* The heatmap and what lines up with it. */
#include <math.h>

#include "tui/pictures/pictures.h"
#include "tui/work/scene.h"

/* The share of a cell's width that a strip of clusters takes, and the gap beside it. */
static const double STRIP = 0.65, GAP = 0.2;

typedef struct heatmap_details {
    area cells;
    int outlines; /* no bool, which would leave padding */
} heatmap_details;

typedef struct cursor_details {
    area cells;
    cursor_items at;
} cursor_details;

static figure_scene scene_of(const product *painted) {
    const scene *drawn = painted->data;
    const ms_clustering *shown = painted->request.shown;
    return (figure_scene){.look = &drawn->look,
                          .layout = &drawn->layout,
                          .picture = &drawn->picture,
                          .clusters = {shown->labels, shown->clusters, shown->colours}};
}

static double cell_width(const picture_sheet *sheet) {
    return sheet->box.width / sheet->place.width;
}

static void paint_heatmap(picture_sheet *sheet, const void *source, const void *details) {
    const heatmap_details *asked = details;
    const scene *drawn = ((const product *)source)->data;
    figure_scene shown = scene_of(source);
    figure_canvas *canvas = &sheet->canvas;
    figure_box box = picture_box(sheet, asked->cells);
    /* Edges that fall between pixels would blur. */
    cairo_set_antialias(canvas->cairo, CAIRO_ANTIALIAS_NONE);
    figure_heatmap(canvas, &shown, box);
    /* The clusters' own colours would be lost among many cells. */
    figure_scene outlined = shown;
    if (!drawn->is_sparse)
        outlined.clusters.colours = NULL;
    if (asked->outlines)
        figure_outlines(canvas, &outlined, box);

    double thickness = picture_snap(sheet, STRIP * cell_width(sheet));
    double offset = thickness + picture_snap(sheet, GAP * cell_width(sheet));
    figure_box side = {box.x - offset, box.y, thickness, box.height};
    figure_label_strip(canvas, shown.layout, drawn->picture.rows, &shown.clusters, true, side);
    side.x -= cell_width(sheet);
    if (drawn->classes.labels)
        figure_label_strip(canvas, shown.layout, drawn->picture.rows, &drawn->classes, true, side);
    if (drawn->look.matrix != MS_VIEW_MEMBERSHIPS)
        figure_label_strip(canvas, shown.layout, drawn->picture.columns, &shown.clusters, false,
                           (figure_box){box.x, box.y - offset, box.width, thickness});
}

void picture_draw_cursor(picture_sheet *sheet, figure_box box) {
    const double least_side = 7, rim = 3, line_width = 1;
    double width = picture_snap(sheet, fmax(box.width + rim, least_side));
    double height = picture_snap(sheet, fmax(box.height + rim, least_side));
    figure_box frame = {picture_snap(sheet, box.x + (box.width - width) / 2),
                        picture_snap(sheet, box.y + (box.height - height) / 2), width, height};
    figure_frame(&sheet->canvas, frame, 0x000000, rim);
    figure_frame(&sheet->canvas, frame, 0xffffff, line_width);
}

/* A triangle whose tip is at the point, and which points right or else down. */
static void draw_pointer(picture_sheet *sheet, double x, double y, bool right) {
    double length = cell_width(sheet), half = 0.6 * length;
    cairo_t *cairo = sheet->canvas.cairo;
    cairo_move_to(cairo, x, y);
    cairo_line_to(cairo, x - (right ? length : half), y - (right ? half : length));
    cairo_rel_line_to(cairo, right ? 0 : 2 * half, right ? 2 * half : 0);
    cairo_close_path(cairo);
    figure_ink(&sheet->canvas, figure_shade(&sheet->canvas, FIGURE_INK), 1);
    cairo_fill_preserve(cairo);
    figure_stroke(&sheet->canvas, figure_shade(&sheet->canvas, FIGURE_GROUND), 0.5, false);
}

/* It has no lines across the picture, since each move would then change much of it. */
static void paint_cursor(picture_sheet *sheet, const void *source, const void *details) {
    const cursor_details *asked = details;
    const ms_view_picture *picture = &((const scene *)((const product *)source)->data)->picture;
    figure_box box = picture_box(sheet, asked->cells), cell = box;
    cell.width /= picture->columns.count;
    cell.height /= picture->rows.count;
    cell.x += (asked->at.column - picture->columns.first) * cell.width;
    cell.y += (asked->at.row - picture->rows.first) * cell.height;
    picture_draw_cursor(sheet, cell);
    draw_pointer(sheet, box.x, cell.y + cell.height / 2, true);
    draw_pointer(sheet, cell.x + cell.width / 2, box.y, false);
}

bool picture_heatmap(const product *painted, area cells, bool outlines, cursor_items cursor) {
    const scene *drawn = painted->data;
    int beside = MS_MIN(cells.x, drawn->classes.labels ? 2 : 1);
    area place = {cells.x - beside, cells.y - 1, cells.width + beside, cells.height + 1};
    heatmap_details details = {cells, outlines};
    if (!picture_place(place, paint_heatmap, painted, &details, sizeof details))
        return false;
    if (ms_view_span_bin(drawn->picture.rows, cursor.row) >= 0 &&
        ms_view_span_bin(drawn->picture.columns, cursor.column) >= 0)
        picture_mark(paint_cursor, &(cursor_details){cells, cursor}, sizeof(cursor_details));
    return true;
}

/* Each under its letter, as the blocks are. */
static void paint_strips(picture_sheet *sheet, const void *source, const void *details) {
    (void)details;
    const product *painted = source;
    const scene *drawn = painted->data;
    area cells = sheet->place;
    int pitch = cells.width / drawn->strip_count;
    cells.width = painted->request.window.strip_width;
    for (int i = 0; i < drawn->strip_count; i++, cells.x += pitch) {
        figure_box box = picture_box(sheet, cells);
        if (cells.width == pitch)
            box.width -= picture_snap(sheet, GAP * cell_width(sheet));
        figure_strip(&sheet->canvas, &drawn->strips[i], true, box);
    }
}

bool picture_strips(const product *painted, area place) {
    const scene *drawn = painted->data;
    return drawn->strip_count > 0 && picture_place(place, paint_strips, painted, NULL, 0);
}

static void paint_silhouettes(picture_sheet *sheet, const void *source, const void *details) {
    (void)details;
    const scene *drawn = ((const product *)source)->data;
    figure_scene shown = scene_of(source);
    figure_silhouettes(&sheet->canvas, &shown, drawn->fine_span, drawn->fine_bands, drawn->axis,
                       sheet->box);
}

bool picture_silhouettes(const product *painted, area place) {
    const scene *drawn = painted->data;
    return drawn->fine_bands && picture_place(place, paint_silhouettes, painted, NULL, 0);
}

static void paint_colour_bar(picture_sheet *sheet, const void *source, const void *details) {
    (void)details;
    const scene *drawn = ((const product *)source)->data;
    double inset = picture_snap(sheet, sheet->box.height / 5);
    figure_colour_bar(&sheet->canvas, &drawn->picture.scale,
                      (figure_box){0, inset, sheet->box.width, sheet->box.height - 2 * inset});
}

bool picture_colour_bar(const product *painted, area place) {
    return picture_place(place, paint_colour_bar, painted, NULL, 0);
}
