/* Writing results. Every file is written whole or not at all, and never replaces an input. */
#ifndef APP_EXPORT_H
#define APP_EXPORT_H

#include "app/workspace.h"

/* MS_ERROR_ARGUMENT if `path` is, under any name, a file that the settings read. The exports below
 * check this themselves; a figure must be checked first. */
ms_status app_check_output(const app_settings *settings, const char *path, ms_context *context);

/* What the user should know of an export, such as how many names were guarded; often empty. */
typedef struct app_note {
    char text[256];
} app_note;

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

/* A run's history as CSV, one row a step, streamed. */
typedef struct app_history app_history;

ms_status app_history_open(const app_settings *settings, const ms_method_info *method,
                           const char *path, app_history **history, ms_context *context);
/* Reads the step's index, score, best, clusters and series. */
ms_status app_history_add(app_history *history, const ms_step *step, ms_context *context);
/* Puts the file in place if `status` is MS_OK, and otherwise discards it and returns `status`.
 * Frees the history, which may be NULL. */
ms_status app_history_close(app_history *history, ms_status status, ms_context *context);

#endif
