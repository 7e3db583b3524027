/* What the parts of a figure of many partitions share. */
#ifndef FIGURE_RASTER_H
#define FIGURE_RASTER_H

#include "figure/drawing.h"

typedef struct figure_sheet {
    const figure_layers *content;
    ms_view_raster raster;
    ms_view_tiles tiles;
    ms_view_alluvial alluvial;
    /* The allegiance of the tiles' rows, or the agreement of their layers. */
    bool of_agreement;
    int32_t side;
    double *matrix;
    ms_view_range range;
} figure_sheet;

/* From raster_parts.c. Each draws its data in the box, and its labels around it. */
void figure_raster(cairo_t *cairo, const figure_sheet *sheet, page_box box);
void figure_flexibility(cairo_t *cairo, const figure_sheet *sheet, page_box box);
void figure_change(cairo_t *cairo, const figure_sheet *sheet, page_box box);
void figure_matrix(cairo_t *cairo, const figure_sheet *sheet, page_box box);
void figure_flows(cairo_t *cairo, const figure_sheet *sheet, page_box box);

#endif
