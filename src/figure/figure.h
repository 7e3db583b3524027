/* A figure for a paper: heatmap, silhouettes, traces and legend. */
#ifndef FIGURE_FIGURE_H
#define FIGURE_FIGURE_H

#include <modscope/analysis.h>
#include <modscope/features.h>
#include <modscope/raster.h>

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

/* Of many partitions, a figure shows all of these parts or one. */
typedef enum figure_part {
    FIGURE_HEATMAP, /* none: it is the figure of one partition */
    FIGURE_ALL,
    FIGURE_RASTER,
    FIGURE_FLOWS,
    FIGURE_ALLEGIANCE,
    FIGURE_AGREEMENT
} figure_part;

typedef struct figure_layers {
    const char *title;
    const char *noun;   /* for a layer */
    const char *remark; /* after the counts in the title; may be empty */
    figure_part part;
    const ms_view_raster *raster;
    /* The rest may be NULL. */
    const ms_names *names;            /* of the nodes */
    const ms_names *words;            /* of the clusters, in place of their numbers */
    const char *const *cluster_names; /* each may be NULL too */
    const char *const *groups;        /* of the layers, which have those of a group together */
    const ms_agreement *pairs;        /* of partitions, for the agreement */
    const int32_t *places;            /* the layer of each of those; required with them */
    const char **note;                /* as in a figure_content */
} figure_layers;

enum { FIGURE_LABEL_SIZE = 200 };

typedef struct figure_label {
    char text[FIGURE_LABEL_SIZE];
} figure_label;

/* Q = 0.5, and what it was taken with. */
figure_label figure_score_label(const ms_objective *objective, double score);

/* By the path's extension. */
figure_format figure_format_of(const char *path);
/* A failed write is reported when the caller closes the output. */
ms_status figure_write(const figure_content *content, figure_format format, ms_output *output,
                       ms_context *context);
ms_status figure_write_layers(const figure_layers *content, figure_format format, ms_output *output,
                              ms_context *context);

/* From export.c. A figure's format is that of its path's extension. */
ms_status figure_check_name(const char *path, ms_context *context);
/* Adds the strips that the workspace's settings ask for, and the key or the markers that the look
 * does. The file never replaces one that the settings read. */
ms_status figure_export(const ms_workspace *workspace, const figure_content *content,
                        const char *path, ms_context *context);
/* The figure of a result that has a partition of a graph, or of `compare`. `note` is as in the
 * content. */
ms_status figure_export_result(const ms_result *result, const char *path, const char **note,
                               ms_context *context);

/* From export_layers.c. */
/* By the setting `view`. */
figure_part figure_part_asked(const ms_settings *settings);
ms_status figure_export_layers(const ms_settings *settings, const figure_layers *content,
                               const char *path, ms_context *context);
/* Of the content's partition of a layered graph. */
ms_status figure_export_layered(const ms_workspace *workspace, const figure_content *content,
                                figure_part part, const char *path, ms_context *context);
/* Of a result of `compare`. */
ms_status figure_export_partitions(const ms_result *result, const char *path, const char **note,
                                   ms_context *context);

#endif
