/* A figure for a paper: heatmap, silhouettes, traces and legend. */
#ifndef FIGURE_FIGURE_H
#define FIGURE_FIGURE_H

#include <stdio.h>

#include <modscope/measure.h>
#include <modscope/partition.h>

#include "view/trace.h"

typedef enum figure_format { FIGURE_NONE, FIGURE_PNG, FIGURE_SVG, FIGURE_PDF } figure_format;

typedef struct figure_content {
    const char *title;
    const ms_objective *objective;
    const ms_names *names;
    const int32_t *labels; /* as ms_labels_renumber leaves them */
    /* The rest may be NULL. */
    const ms_silhouette *silhouettes;
    const char *metric;
    const view_trace *trace;
    const int32_t *reference;     /* labels, drawn as a second strip */
    const struct view_look *look; /* order and colour scale */
    const uint8_t *colours;       /* of each cluster */
} figure_content;

/* By the path's extension. */
figure_format figure_format_of(const char *path);
/* The caller checks the stream for errors when closing it. */
ms_status figure_write(const figure_content *content, figure_format format, FILE *stream,
                       ms_context *context);

#endif
