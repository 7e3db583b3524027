/* Figures for a paper, as files: see modscope-figures(7). */
#ifndef FIGURE_FIGURE_H
#define FIGURE_FIGURE_H

#include <modscope/figure_options.h>
#include <modscope/raster.h>

/* Each has a row in kinds.c. */
typedef enum figure_kind {
    FIGURE_PARTITION, /* the heatmap, and what lines up with it */
    FIGURE_MARKERS,
    FIGURE_MAP,
    FIGURE_CONSENSUS,
    FIGURE_SWEEP,
    FIGURE_SIGNIFICANCE,
    FIGURE_COMPARISON, /* of two partitions */
    /* Of layers or many partitions: all of the rest at once, or one. */
    FIGURE_LAYERS,
    FIGURE_RASTER,
    FIGURE_FLOWS,
    FIGURE_ALLEGIANCE,
    FIGURE_AGREEMENT,
    FIGURE_KINDS
} figure_kind;

/* One of two partitions that are compared. */
typedef struct figure_side {
    const char *title;
    const int32_t *labels;
    const ms_names *words; /* for its labels, or NULL */
} figure_side;

/* What a kind does not show may be zero. */
typedef struct figure_content {
    figure_kind kind;
    const ms_settings *settings;   /* whose options it follows */
    const ms_workspace *workspace; /* NULL for `compare` */
    const char *edits;             /* sentences on what was done by hand; may be NULL */

    /* A partition of the workspace. The last three may be NULL. */
    ms_view_source source;
    ms_view_look look;
    const uint8_t *colours;
    const char *const *cluster_names; /* each may be NULL too */
    const ms_view_trace *trace;
    bool with_history; /* that is shown without being asked for */

    const ms_consensus *consensus;
    const ms_sweep *sweep;
    const ms_significance *significance;
    /* With a workspace, the first is its partition, and the second unless given its reference. */
    figure_side sides[2];

    /* In place of the workspace's layers: the partitions that are compared, or their raster. */
    const ms_partition_list *partitions;
    const ms_view_raster *raster;
    const char *remark; /* on them, after their counts; may be NULL */
} figure_content;

/* What the user should know of a figure that was written; most often empty. */
typedef struct figure_note {
    char text[320];
} figure_note;

/* Whether it ends in the extension of a format of figures. */
bool figure_is_name(const char *path);
/* Fails as a figure would for its name and its options, and draws nothing. */
ms_status figure_check(const ms_settings *settings, const char *path, ms_context *context);
/* In the format of the extension. The file never replaces one that the settings read. */
ms_status figure_export(const figure_content *content, const char *path, figure_note *note,
                        ms_context *context);

/* From result.c. */
bool figure_is_of_result(const ms_result *result);
/* The one that the setting `view` asks for, or else the command's own. The settings are the
 * result's, or a changed copy. */
ms_status figure_export_result(const ms_result *result, const ms_settings *settings,
                               const char *path, figure_note *note, ms_context *context);

/* From kinds.c. */
/* Sets the kind and the matrix that a word of the setting `view` stands for. */
void figure_choose(figure_content *content, const char *view);

#endif
