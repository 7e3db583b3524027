/* The map in pixels. */
#include "figure/map.h"

#include "tui/pictures/pictures.h"
#include "tui/work/map_scene.h"

static const double ENLARGEMENT = 1.2;

/* A figure's type is too small beside the terminal's. Returns the box in the larger points. */
static figure_box enlarge(picture_sheet *sheet) {
    figure_box box = sheet->box;
    cairo_scale(sheet->canvas.cairo, ENLARGEMENT, ENLARGEMENT);
    return (figure_box){box.x / ENLARGEMENT, box.y / ENLARGEMENT, box.width / ENLARGEMENT,
                        box.height / ENLARGEMENT};
}

static void paint(picture_sheet *sheet, const void *source, const void *labelled) {
    const map_scene *drawn = ((const product *)source)->data;
    /* Without fonts there are no labels, and the legend has to do. */
    figure_load_fonts(&(ms_context){0});
    figure_map(&sheet->canvas,
               &(figure_map_view){drawn->map, &drawn->sight, *(const bool *)labelled,
                                  sheet->pixel / ENLARGEMENT},
               enlarge(sheet));
}

static void paint_cursor(picture_sheet *sheet, const void *source, const void *node) {
    const map_scene *drawn = ((const product *)source)->data;
    figure_map_cursor(&sheet->canvas, &(figure_map_view){drawn->map, .sight = &drawn->sight},
                      *(const int32_t *)node, enlarge(sheet));
}

bool picture_map(const product *report, area frame, bool labelled, int32_t cursor) {
    if (!picture_place(frame, paint, report, &labelled, sizeof labelled))
        return false;
    picture_mark(paint_cursor, &cursor, sizeof cursor);
    return true;
}
