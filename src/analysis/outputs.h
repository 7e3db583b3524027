/* Writing results. Every file is written whole or not at all, and never replaces an input. */
#ifndef MS_ANALYSIS_OUTPUTS_H
#define MS_ANALYSIS_OUTPUTS_H

#include "analysis/result.h"

/* Writes the result's table of that name to any path, and notes what the format could not hold.
 * `lost`, unless NULL, gets the same as MS_LOST_* flags. */
ms_status ms_export(ms_result *result, const char *name, const char *path, unsigned *lost,
                    ms_context *context);

/* From paths.c. */

/* Every file that the settings read, ending in NULL; or NULL if the pool fails. */
const char **ms_list_inputs(const ms_settings *settings, ms_pool *pool);
/* Finds out, before any work is done, whether the named files can serve, and makes the folder of
 * `assignments`. If the caller `prints`, standard output is taken. */
ms_status ms_check_paths(const ms_settings *settings, bool prints, ms_context *context);
/* Where each file's table goes in such a folder: a/x.npy and b/x.npy give a_x.npy.clusters.csv and
 * b_x.npy.clusters.csv. NULL if the pool fails. */
const char **ms_name_tables(const ms_settings *settings, const char *folder, ms_pool *pool);

/* From history.c: a run's history, one row a step, streamed. */

typedef struct ms_history {
    const ms_workspace *workspace;
    const ms_method_info *method;
    ms_table_stream *stream; /* end it with ms_table_stream_close */
} ms_history;

ms_status ms_history_open(ms_history *history, const ms_workspace *workspace,
                          const ms_method_info *method, const char *path, ms_context *context);
ms_status ms_history_add(const ms_history *history, const ms_step *step, ms_context *context);

#endif
