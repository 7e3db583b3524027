/* A run's history as a table. */
#include <math.h>
#include <string.h>

#include "analysis/layers.h"
#include "analysis/outputs.h"

enum { COMMON_COLUMNS = 4, MOVE_COLUMNS = 5 };

/* One row, with the values that the step does not hold as they are written. Numbers that a step may
 * lack are real, so that they can be undefined. */
typedef struct history_row {
    ms_table table;
    ms_column columns[COMMON_COLUMNS + MS_SERIES + MOVE_COLUMNS];
    const char *node;
    double node_index, layer, from, to;
} history_row;

static void add_column(history_row *row, const char *title, ms_column_type type,
                       const void *value) {
    row->columns[row->table.column_count++] = (ms_column){title, type, .values = value};
}

static void add_move(history_row *row, const ms_workspace *workspace, const ms_move *move) {
    const ms_layers *layers = ms_workspace_layers(workspace);
    row->node_index = row->layer = row->from = row->to = NAN;
    if (move->node >= 0) {
        int32_t node = layers ? layers->node[move->node] : move->node;
        row->node = ms_names_get(
            layers ? ms_dataset_node_names(workspace->dataset) : workspace->names, node);
        row->node_index = node;
        row->layer = layers ? layers->layer[move->node] : 0;
        row->from = move->from;
        row->to = move->to;
    }
    add_column(row, "node", MS_COLUMN_TEXT, &row->node);
    add_column(row, "node_index", MS_COLUMN_REAL, &row->node_index);
    if (layers)
        add_column(row, "layer", MS_COLUMN_REAL, &row->layer);
    add_column(row, "from", MS_COLUMN_REAL, &row->from);
    add_column(row, "to", MS_COLUMN_REAL, &row->to);
}

static void fill_row(history_row *row, const ms_history *history, const ms_step *step) {
    const ms_method_info *method = history->method;
    *row = (history_row){.table = {.rows = 1, .columns = row->columns}};
    add_column(row, "step", MS_COLUMN_INT64, &step->index);
    add_column(row, "score", MS_COLUMN_REAL, &step->score);
    add_column(row, "best", MS_COLUMN_REAL, &step->best);
    add_column(row, "clusters", MS_COLUMN_INT32, &step->clusters);
    for (int i = 0; i < MS_SERIES && method->series[i].name; i++)
        if (strcmp(method->series[i].name, "clusters") != 0) /* spectral plots its clusters */
            add_column(row, method->series[i].name, MS_COLUMN_REAL, &step->series[i]);
    if (method->draws_nodes)
        add_move(row, history->workspace, &step->move);
}

ms_status ms_history_open(ms_history *history, const ms_workspace *workspace,
                          const ms_method_info *method, const char *path, ms_context *context) {
    *history = (ms_history){.workspace = workspace, .method = method};
    history_row titles;
    fill_row(&titles, history, &(ms_step){.move.node = -1});
    ms_pool pool = {0};
    ms_write_options options = {.raw_names = workspace->settings->raw_names,
                                .inputs = ms_list_inputs(workspace->settings, &pool)};
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context)
                                   : ms_table_stream_open(path, &titles.table, &options,
                                                          &history->stream, context);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_history_add(const ms_history *history, const ms_step *step, ms_context *context) {
    history_row row;
    fill_row(&row, history, step);
    return ms_table_stream_add(history->stream, &row.table, context);
}
