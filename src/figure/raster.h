/* The figures of many partitions: raster.c prepares them, and raster_page.c draws them. */
#ifndef FIGURE_RASTER_H
#define FIGURE_RASTER_H

#include "figure/page.h"

typedef struct figure_layers {
    figure_kind kind;
    const char *noun;          /* for a layer */
    const char *const *groups; /* of the layers, which have those of a group together; or NULL */
    ms_view_raster raster;
    bool has_raster; /* among its panels */
    ms_view_tiles tiles;
    ms_view_alluvial alluvial;
    /* The allegiance of the tiles' rows, or the agreement of their layers. */
    bool of_agreement;
    ms_view_picture matrix;
    const char *names[FIGURE_MOST_NAMES]; /* of the rows, unless they are too many */
    int32_t name_count;
} figure_layers;

/* For a figure_page, whose data is a figure_layers. */
double figure_draw_layers(figure_canvas *canvas, const void *data, figure_box box);

/* From flows.c. */

enum { FIGURE_MOST_STAGES = 26 };

/* figure_flows, with the sizes at both ends and an axis, all within the box. */
void figure_stages(figure_canvas *canvas, const ms_view_raster *raster,
                   const ms_view_alluvial *flows, const char *noun, figure_box box);
/* Names as many of the layers as fit, at a round interval. The first and the last are at the ends
 * of the axis. `layers` may be NULL for all of them. */
void figure_layer_axis(figure_canvas *canvas, const ms_view_raster *raster, const int32_t *layers,
                       int32_t count, const char *noun, figure_box axis);

#endif
