/* What both front ends work on: an input as the settings read it, and the measures of a partition.
 * Nothing here prints or keeps state of its own, so any thread may call it with its own context. */
#ifndef APP_WORKSPACE_H
#define APP_WORKSPACE_H

#include "app/settings.h"

/* Never changes once made, so threads may share it. A change of settings makes a new workspace,
 * which shares the unchanged parts with the old one; they may be freed in any order. */
typedef struct app_workspace {
    const char *title;  /* the file's name without its folder, or the example's */
    const char *credit; /* of an example, or NULL */
    const char *notes;  /* lines on how the input and the label files were read; safe to show */
    const ms_dataset *dataset;
    int32_t nodes;
    const ms_names *names;
    const ms_graph *graph;         /* after the transforms; NULL for `silhouette` */
    const ms_points *points;       /* NULL unless the file held features or distances */
    const ms_objective *objective; /* NULL for `silhouette`, `info` and `convert` */
    const int32_t *const *initial; /* --init */
    int32_t initial_count;
    const int32_t *pins;      /* --pin, else the pins of an export given to --init, else NULL */
    const int32_t *reference; /* --reference, or NULL */
    const ms_names *classes;  /* what the reference calls each of its labels */
    double load_seconds;
} app_workspace;

/* Reads the settings' file, standard input or example, and their label files. On the screen,
 * standard input is kept aside, so that it can be opened again with other settings. */
ms_status app_open(const app_settings *settings, app_workspace **workspace, ms_context *context);
/* The same input under new settings, redoing only what is `stale`: see app_effects. */
ms_status app_revise(const app_workspace *old, const app_settings *settings, unsigned stale,
                     app_workspace **workspace, ms_context *context);
/* The given distinct nodes as a graph of their own, in that order, with their names, points and
 * reference, and without --init or pins. Revising it keeps to these nodes and labels, unless the
 * load is stale. */
ms_status app_focus(const app_workspace *whole, const app_settings *settings, const int32_t *nodes,
                    int32_t count, app_workspace **workspace, ms_context *context);
void app_workspace_free(app_workspace *workspace);

/* Reads a LABELS operand for the workspace's nodes. */
ms_status app_read_labels(const app_workspace *workspace, const app_settings *settings,
                          const char *path, ms_labeling **labeling, ms_context *context);

/* The settings' options with the workspace's label arrays, which they borrow. */
ms_optimizer_options app_optimizer_options(const app_workspace *workspace,
                                           const app_settings *settings);

/* What a study is of, besides the workspace. Each may be NULL, and must outlive the study. */
typedef struct app_study_input {
    const int32_t *tested; /* significance: the partition, in place of the one that it finds */
    const int32_t *pins;   /* consensus and sweep: for every run */
    const ms_ensemble *ensemble; /* consensus: partitions to use in place of runs */
} app_study_input;

/* The study of APP_SIGNIFICANCE, APP_CONSENSUS or APP_SWEEP that the settings ask for, by leiden
 * unless a method was given. The workspace must outlive the study. */
ms_status app_study_create(const app_workspace *workspace, const app_settings *settings,
                           app_command kind, const app_study_input *input, ms_study **study,
                           ms_context *context);
/* ms_compare, with the settings' shuffles and seed. */
ms_status app_compare(const app_settings *settings, const int32_t *first, const int32_t *second,
                      int32_t nodes, ms_comparison **comparison, ms_context *context);

/* One for each node: from the points if the input had them, and otherwise from the graph. */
ms_status app_silhouettes(const app_workspace *workspace, const app_settings *settings,
                          const int32_t *labels, ms_silhouette *silhouettes, ms_context *context);
/* The metric that app_silhouettes uses, such as "cosine". */
const char *app_metric_name(const app_workspace *workspace, const app_settings *settings);

#endif
