/* A figure for a paper: heatmap, silhouettes, traces and legend. */
#ifndef FIGURE_FIGURE_H
#define FIGURE_FIGURE_H

#include <modscope/analysis.h>
#include <modscope/features.h>

typedef enum figure_format { FIGURE_NONE, FIGURE_PNG, FIGURE_SVG, FIGURE_PDF } figure_format;

typedef struct figure_content {
    const char *title;
    ms_view_source source;
    ms_view_look look;
    const char *metric; /* of the source's silhouettes */
    /* The rest may be NULL. */
    const ms_view_trace *trace;
    const uint8_t *colours;           /* of each cluster */
    const int32_t *reference;         /* labels, drawn as a second strip */
    const ms_names *classes;          /* what the reference calls them; required with it */
    const char *const *cluster_names; /* each may be NULL too */
    const ms_annotation *strips[MS_VIEW_MAX_STRIPS];
    int strip_count;
    const ms_marker_map *markers; /* drawn in place of the matrix and all around it */
    const ms_features *features;  /* required with them */
    const char **note; /* gets a static text, if the user should know something of the figure */
} figure_content;

/* By the path's extension. */
figure_format figure_format_of(const char *path);
/* A failed write is reported when the caller closes the output. */
ms_status figure_write(const figure_content *content, figure_format format, ms_output *output,
                       ms_context *context);

/* From export.c. A figure's format is that of its path's extension. */
ms_status figure_check_name(const char *path, ms_context *context);
/* Adds the strips that the workspace's settings ask for, and the key or the markers that the look
 * does. The file never replaces one that the settings read. */
ms_status figure_export(const ms_workspace *workspace, const figure_content *content,
                        const char *path, ms_context *context);
/* The figure of a result that has a partition of a graph. `note` is as in the content. */
ms_status figure_export_result(const ms_result *result, const char *path, const char **note,
                               ms_context *context);

#endif
