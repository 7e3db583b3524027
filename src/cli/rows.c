/* Summaries as the rows of a table. */
#include <math.h>
#include <stdlib.h>

#include "cli/commands.h"

static ms_column column_of(const json_t *summaries, const char *field, ms_pool *pool) {
    typedef union cell {
        const char *text;
        bool flag;
        int64_t whole;
        double real;
    } cell;
    cell *cells = NULL;
    MS_TAKE(pool, cells, json_array_size(summaries));
    ms_column column = {field, MS_COLUMN_REAL, cells, sizeof *cells, false};
    for (size_t row = 0; cells && row < json_array_size(summaries); row++) {
        const json_t *value = json_object_get(json_array_get(summaries, row), field);
        if (json_is_string(value)) {
            column.type = MS_COLUMN_TEXT;
            cells[row].text = json_string_value(value);
        } else if (json_is_boolean(value)) {
            column.type = MS_COLUMN_BOOL;
            cells[row].flag = json_is_true(value);
        } else if (json_is_integer(value)) {
            column.type = MS_COLUMN_INT64;
            cells[row].whole = json_integer_value(value);
        } else {
            cells[row].real = json_is_real(value) ? json_real_value(value) : NAN;
        }
    }
    return column;
}

ms_status cli_write_rows(const app_settings *settings, const json_t *summaries,
                         const char *const *fields, size_t count, ms_context *context) {
    ms_pool pool = {0};
    ms_column *columns = NULL;
    ms_table table = {(int64_t)json_array_size(summaries), 0, MS_TAKE(&pool, columns, count), NULL};
    for (size_t i = 0; columns && i < count; i++) {
        const json_t *first = json_object_get(json_array_get(summaries, 0), fields[i]);
        if (first && !json_is_object(first) && !json_is_array(first))
            columns[table.column_count++] = column_of(summaries, fields[i], &pool);
    }
    ms_status status = pool.failed
                           ? MS_FAIL_MEMORY(context)
                           : cli_write_table(settings, &table, cli_table_path(settings), context);
    ms_pool_release(&pool);
    return status;
}

ms_status cli_write_fields(const app_settings *settings, json_t *summary, ms_context *context) {
    const char **fields = ms_allocate(json_object_size(summary), sizeof *fields);
    size_t count = 0;
    for (void *at = json_object_iter(summary); fields && at;
         at = json_object_iter_next(summary, at))
        fields[count++] = json_object_iter_key(at);
    json_t *summaries = json_pack("[O]", summary);
    ms_status status = fields && summaries
                           ? cli_write_rows(settings, summaries, fields, count, context)
                           : MS_FAIL_MEMORY(context);
    json_decref(summaries);
    free(fields);
    return status;
}
