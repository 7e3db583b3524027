#include "analysis/summary.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/layers.h"

json_t *ms_json_real(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *ms_json_text(const char *text) {
    size_t size = 4 * strlen(text) + 1;
    char *escaped = malloc(size);
    json_t *value = escaped ? json_string(ms_escape(text, escaped, size)) : NULL;
    free(escaped);
    return value;
}

json_t *ms_json_append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *json_cell(const ms_column *column, size_t row) {
#define CELL(type)                                                                                 \
    (*(type const *)((const char *)column->values +                                                \
                     row * (column->stride ? column->stride : sizeof(type))))
    switch (column->type) {
    case MS_COLUMN_REAL:
        return ms_json_real(CELL(double));
    case MS_COLUMN_BOOL:
        return json_boolean(CELL(bool));
    case MS_COLUMN_TEXT:
        return CELL(const char *) ? ms_json_text(CELL(const char *)) : json_null();
    default:
        return json_integer(CELL(int32_t));
    }
#undef CELL
}

static json_t *json_row(const ms_table *table, size_t row) {
    json_t *fields = json_object();
    for (const ms_column *at = table->columns; at < table->columns + table->column_count; at++) {
        json_t *value = json_cell(at, row);
        if (json_object_set_new(fields, at->title, value) != 0) {
            json_decref(fields);
            return NULL;
        }
    }
    return fields;
}

json_t *ms_json_rows(const ms_table *table) {
    json_t *rows = json_array();
    for (size_t row = 0; row < (size_t)table->rows; row++)
        rows = ms_json_append(rows, json_row(table, row));
    return rows;
}

json_t *ms_json_agreement(const ms_comparison *comparison) {
    return json_pack("{si so so so so so so so si}", "nodes", comparison->nodes, "alignment_greedy",
                     ms_json_real(comparison->alignment_greedy), "alignment_optimal",
                     ms_json_real(comparison->alignment_optimal), "p_value",
                     ms_json_real(comparison->p_value), "ari", ms_json_real(comparison->ari), "nmi",
                     ms_json_real(comparison->nmi), "ami", ms_json_real(comparison->ami), "vi",
                     ms_json_real(comparison->vi), "differing", comparison->differing_count);
}

ms_status ms_summarize(ms_result *self, ms_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *fields = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    int failed = json_object_update_recursive(self->summary, fields);
    json_decref(fields);
    return failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

ms_status ms_summarize_input(ms_result *self, ms_context *context) {
    const ms_workspace *input = self->workspace;
    const char *reading = ms_setting_named("as")->choice((int)ms_dataset_reading(input->dataset));
    const ms_layers *layers = ms_workspace_layers(input);
    MS_TRY(ms_summarize(self, context, "{ss ss si}", "format", ms_dataset_format(input->dataset),
                        "as", reading, "nodes", layers ? layers->nodes : input->nodes));
    if (layers)
        MS_TRY(ms_summarize(self, context, "{si ss si}", "layers", layers->count, "layering",
                            ms_setting_named("layers")->choice((int)layers->layering), "pairs",
                            input->nodes));
    if (input->points && ms_points_dimensions(input->points) > 0)
        MS_TRY(
            ms_summarize(self, context, "{si}", "features", ms_points_dimensions(input->points)));
    if (input->graph) {
        const ms_graph_info *info = ms_graph_describe(input->graph);
        MS_TRY(ms_summarize(self, context, "{sI so sb sb sb si}", "edges", (json_int_t)info->edges,
                            "total_weight", ms_json_real(info->total_weight), "directed",
                            info->directed, "signed", info->is_signed, "bipartite", info->bipartite,
                            "isolated", info->isolated));
    }
    double recall = input->graph ? ms_graph_describe(ms_dataset_source(input->dataset))->recall : 0;
    MS_TRY(recall > 0 ? ms_summarize(self, context, "{s[s] sf}", "approximate", "neighbors",
                                     "recall", recall)
                      : ms_summarize(self, context, "{s[]}", "approximate"));
    return ms_summarize(self, context, "{s{sf}}", "seconds", "load", input->load_seconds);
}

ms_status ms_summarize_objective(ms_result *self, ms_context *context) {
    char buffer[MS_VALUE_SIZE];
    const ms_workspace *input = self->workspace;
    MS_TRY(ms_summarize(self, context, "{ss}", "objective",
                        ms_settings_get(self->settings, "objective", buffer)));
    if (ms_workspace_layers(input))
        MS_TRY(ms_summarize(self, context, "{sf}", "coupling", input->coupling));
    if (!input->estimate)
        return MS_OK;
    return ms_summarize(self, context, "{so s{sf}}", "persistence",
                        ms_json_real(input->estimate->persistence), "seconds", "coupling",
                        input->coupling_seconds);
}

ms_status ms_summarize_scores(ms_result *self, double quality, double modularity,
                              ms_context *context) {
    const ms_objective_options *objective = &self->workspace->settings->objective;
    MS_TRY(ms_summarize_objective(self, context));
    MS_TRY(ms_summarize(self, context, "{sf so}", "resolution", objective->resolution, "modularity",
                        ms_json_real(modularity)));
    if (objective->quality == MS_QUALITY_MODULARITY)
        return MS_OK;
    return ms_summarize(self, context, "{so}", "quality", ms_json_real(quality));
}

ms_status ms_summarize_choice(ms_result *self, const ms_resolution *choice, ms_context *context) {
    ms_result_note(self, "%s", choice->account);
    json_t *scales = json_array();
    for (const ms_scale *at = choice->scales; at < choice->scales + choice->scale_count; at++)
        scales = ms_json_append(
            scales, json_pack("{sf si}", "resolution", at->resolution, "clusters", at->clusters));
    return ms_summarize(self, context, "{s{sf si sb so ss so}}", "choice", "resolution",
                        choice->resolution, "clusters", choice->clusters, "no_clusters",
                        choice->no_clusters, "criterion", ms_json_real(choice->criterion), "reason",
                        choice->reason, "scales", scales);
}

ms_status ms_summarize_estimates(ms_result *self, ms_context *context) {
    ms_result_note(self,
                   "the silhouettes are estimates, each within 0.01; `exact` sums every distance");
    json_t *approximate = json_object_get(self->summary, "approximate");
    return json_array_append_new(approximate, json_string("silhouettes")) == 0
               ? MS_OK
               : MS_FAIL_MEMORY(context);
}

ms_status ms_summarize_run(ms_result *self, double seconds, ms_context *context) {
    const ms_optimizer_options *search = &self->settings->optimizer;
    return ms_summarize(self, context, "{ss sI s{sf}}", "method", search->method, "seed",
                        (json_int_t)search->seed, "seconds", "optimize", seconds);
}

static ms_column column_of(const json_t *rows, const char *field, ms_pool *pool) {
    union {
        const char *text;
        bool flag;
        int64_t whole;
        double real;
    } *cells = MS_TAKE(pool, cells, json_array_size(rows));
    ms_column column = {field, MS_COLUMN_REAL, cells, .stride = sizeof *cells};
    for (size_t row = 0; cells && row < json_array_size(rows); row++) {
        const json_t *value = json_object_get(json_array_get(rows, row), field);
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

ms_status ms_tabulate_rows(ms_result *self, ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    json_t *first = json_array_get(self->rows, 0), *value = NULL;
    ms_column *columns = MS_TAKE(pool, columns, json_object_size(first));
    size_t count = 0;
    const char *field = NULL;
    json_object_foreach(first, field, value) {
        if (columns && !json_is_object(value) && !json_is_array(value))
            columns[count++] = column_of(self->rows, field, pool);
    }
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    return ms_result_add_table(self, "output", (int64_t)json_array_size(self->rows), columns, count,
                               context);
}

ms_status ms_tabulate_summary(ms_result *self, ms_context *context) {
    self->rows = json_pack("[O]", self->summary);
    return self->rows ? ms_tabulate_rows(self, context) : MS_FAIL_MEMORY(context);
}
