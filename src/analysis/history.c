/* A run's history as a table. */
#include <string.h>

#include "analysis/outputs.h"

enum { COMMON_COLUMNS = 4, MOST_COLUMNS = COMMON_COLUMNS + MS_SERIES };

static ms_table row_of(const ms_method_info *method, const ms_step *step,
                       ms_column columns[MOST_COLUMNS]) {
    columns[0] = (ms_column){"step", MS_COLUMN_INT64, .values = &step->index};
    columns[1] = (ms_column){"score", MS_COLUMN_REAL, .values = &step->score};
    columns[2] = (ms_column){"best", MS_COLUMN_REAL, .values = &step->best};
    columns[3] = (ms_column){"clusters", MS_COLUMN_INT32, .values = &step->clusters};
    ms_table row = {.rows = 1, .column_count = COMMON_COLUMNS, .columns = columns};
    for (int i = 0; i < MS_SERIES && method->series[i].name; i++)
        if (strcmp(method->series[i].name, columns[3].title) != 0) /* spectral plots its clusters */
            columns[row.column_count++] =
                (ms_column){method->series[i].name, MS_COLUMN_REAL, .values = &step->series[i]};
    return row;
}

ms_status ms_history_open(const ms_settings *settings, const ms_method_info *method,
                          const char *path, ms_table_stream **history, ms_context *context) {
    ms_column columns[MOST_COLUMNS];
    ms_table titles = row_of(method, &(ms_step){0}, columns);
    ms_pool pool = {0};
    ms_write_options options = {.inputs = ms_list_inputs(settings, &pool)};
    ms_status status = pool.failed
                           ? MS_FAIL_MEMORY(context)
                           : ms_table_stream_open(path, &titles, &options, history, context);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_history_add(ms_table_stream *history, const ms_method_info *method,
                         const ms_step *step, ms_context *context) {
    ms_column columns[MOST_COLUMNS];
    ms_table row = row_of(method, step, columns);
    return ms_table_stream_add(history, &row, context);
}
