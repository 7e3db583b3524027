/* Writing results. Every file is written whole or not at all, and never replaces an input. */
#ifndef APP_EXPORT_H
#define APP_EXPORT_H

#include "app/result.h"
#include "figure/figure.h"

typedef enum app_output {
    APP_OUTPUT_TABLE,
    APP_OUTPUT_GRAPH,
    APP_OUTPUT_FIGURE,
    APP_OUTPUT_STREAM /* any name will do, as for a history */
} app_output;

/* Fails as the export to `path` would for its name, format or folder, and writes nothing. Here and
 * below, "-" is standard output, and --format names the format of --output alone. */
ms_status app_check_output(const app_settings *settings, app_output kind, const char *path,
                           ms_context *context);

/* ms_output_open, guarding every file that the settings read. */
ms_status app_open_output(const app_settings *settings, const char *path, ms_output **output,
                          ms_context *context);

/* What the user should know of an export, such as how many names were guarded; often empty. */
typedef struct app_note {
    char text[1024];
    unsigned lost; /* MS_LOST_* */
} app_note;

/* The ms_column of one field of an array of structs. */
#define APP_COLUMN(title, type, array, field)                                                      \
    { title, MS_COLUMN_##type, &(array)->field, sizeof *(array), false }
/* The ms_table of an array of columns. */
#define APP_TABLE(rows, columns)                                                                   \
    ((ms_table){rows, sizeof(columns) / sizeof *(columns), columns, NULL})

ms_status app_export_table(const app_settings *settings, const ms_table *table, const char *path,
                           app_note *note, ms_context *context);
ms_status app_export_graph(const app_workspace *workspace, const app_settings *settings,
                           const char *path, app_note *note, ms_context *context);
ms_status app_export_figure(const app_settings *settings, const figure_content *content,
                            const char *path, ms_context *context);

/* The assignments table. */
ms_status app_export_result(const app_workspace *workspace, const app_settings *settings,
                            const app_result *result, const char *path, app_note *note,
                            ms_context *context);
/* Renumbers and measures `labels`, and writes their assignments in the format of the path's
 * extension. `pins` may be NULL; a node is pinned where it is not negative, and --init on the file
 * pins it again. */
ms_status app_export_labels(const app_workspace *workspace, const app_settings *settings,
                            const int32_t *labels, const int32_t *pins, const char *path,
                            app_note *note, ms_context *context);
/* Writes nodes × columns soft memberships, likewise. */
ms_status app_export_memberships(const app_workspace *workspace, const app_settings *settings,
                                 const double *memberships, int32_t columns, const char *path,
                                 app_note *note, ms_context *context);

/* A column for each level of a sweep so far, titled by its resolution. */
ms_status app_export_partitions(const app_workspace *workspace, const app_settings *settings,
                                const ms_sweep *sweep, const char *path, app_note *note,
                                ms_context *context);

/* A run's history as CSV, one row a step, streamed. */
typedef struct app_history app_history;

ms_status app_history_open(const app_settings *settings, const ms_method_info *method,
                           const char *path, app_history **history, ms_context *context);
/* Reads the step's index, score, best, clusters and series. After a failure, close the history. */
ms_status app_history_add(app_history *history, const ms_step *step, ms_context *context);
/* Puts the file in place if `status` is MS_OK, and otherwise discards it and returns `status`.
 * Frees the history, which may be NULL. */
ms_status app_history_close(app_history *history, ms_status status, ms_context *context);

#endif
