/* What is particular to results over layers, or over many files. */
#ifndef MS_ANALYSIS_LAYERS_H
#define MS_ANALYSIS_LAYERS_H

#include "analysis/result.h"

/* NULL unless there is a workspace, and its graph is layered. */
static inline const ms_layers *ms_workspace_layers(const ms_workspace *workspace) {
    return workspace && workspace->graph ? ms_graph_layers(workspace->graph) : NULL;
}

/* From layer_tables.c. */

enum { MS_LAYER_COLUMNS = 2 };

/* Turns a table whose first column names the pairs into node, layer, the rest, and layer_name if
 * the layers have names. `columns` has room for MS_LAYER_COLUMNS more. */
ms_status ms_name_layer_columns(ms_result *self, ms_column *columns, size_t *count,
                                ms_context *context);
/* Makes the assessed labels the result's ensemble, and gives each pair its node's flexibility. */
ms_status ms_spread_partition(ms_result *self, const double **flexibility, ms_context *context);
/* The table "per-layer", with what the assessment says of each layer if there is one. */
ms_status ms_add_layer_rows(ms_result *self, ms_context *context);
/* The table that stands for the one of this name in a file at `path`: for a .npy file of the
 * assignments, layers × nodes. */
ms_status ms_table_to_write(ms_result *self, const char *name, const char *path, const char *format,
                            const ms_table **table, ms_context *context);
/* Refuses the formats that have one row for each node of one graph. */
ms_status ms_check_layered_output(const ms_settings *settings, const char *name, const char *path,
                                  const char *format, ms_context *context);

/* From group_tables.c. Both are of the result's ensemble. */

/* The table "group-partition", the mean flexibility, and the allegiance if it is asked for. */
ms_status ms_add_group_tables(ms_result *self, bool ordered, ms_context *context);
ms_status ms_add_allegiance(ms_result *self, ms_context *context);

#endif
