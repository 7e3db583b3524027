/* The figure of one partition: partition.c prepares it, and partition_page.c lays it out. */
#ifndef FIGURE_PARTITION_H
#define FIGURE_PARTITION_H

#include "figure/page.h"

typedef struct figure_partition {
    const figure_job *job;
    ms_view_layout layout;
    ms_view_picture picture;
    figure_scene scene;

    ms_view_band *bands; /* of the picture's rows, or of as many in the order of silhouettes */
    ms_view_range axis;  /* of their silhouettes */
    double *stability;   /* the mean of each row, or NULL */

    ms_view_strip strips[MS_VIEW_MAX_STRIPS + 1]; /* the first may be the reference */
    int strip_count;
    figure_tag tags[FIGURE_MOST_TAGS]; /* of the largest clusters */
    int32_t tag_count;
    const char *names[FIGURE_MOST_NAMES]; /* of the rows, unless they are too many */
    int32_t name_count;
} figure_partition;

/* For a figure_page, whose data is a figure_partition. */
double figure_draw_partition(figure_canvas *canvas, const void *data, figure_box box);
double figure_partition_least_width(const figure_partition *self);

/* From history.c. The box includes the axes. */
void figure_history(figure_canvas *canvas, const ms_view_trace *trace, figure_box box);

#endif
