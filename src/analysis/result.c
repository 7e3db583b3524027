#include "analysis/result.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/layers.h"

static void release(void *object) {
    ms_result *self = object;
    json_decref(self->summary);
    json_decref(self->rows);
    free(self->notes);
    ms_names_free(self->united_names);
    ms_comparison_free(self->comparison);
    ms_description_free(self->description);
    ms_study_free(self->study);
    ms_labeling_free(self->given);
    for (size_t i = 0; i < self->file_count; i++)
        ms_labeling_free(self->files[i]);
    ms_assessment_free(self->assessment);
    ms_workspace_free(self->workspace);
    ms_settings_free(self->settings);
}

ms_status ms_result_create(const ms_settings *settings, const ms_listener *listener,
                           ms_result **result, ms_context *context) {
    ms_result *self = *result = ms_shared_new(sizeof *self, release);
    if (!self || !(self->summary = json_object()))
        return MS_FAIL_MEMORY(context);
    self->listener = listener;
    return ms_settings_copy(settings, &self->settings, context);
}

ms_status ms_result_finish(ms_result **result, ms_status status, ms_context *context) {
    if (status == MS_OK) {
        (*result)->listener = NULL;
        status = (*result)->lost_a_note ? MS_FAIL_MEMORY(context) : MS_OK;
    }
    *result = ms_shared_result(*result, status);
    return status;
}

ms_status ms_result_persist(ms_result *self, ms_command_work *work, ms_context *context) {
    bool (*cancelled)(void *) = context->cancelled;
    context->cancelled = self->holds_search ? NULL : cancelled;
    ms_status status = work(self, context);
    context->cancelled = cancelled;
    return status;
}

void ms_result_free(ms_result *result) {
    ms_shared_drop(result);
}

static void add_line(ms_result *self, const char *line, size_t length) {
    if (!MS_RESERVE(self->notes, self->notes_capacity, self->notes_length + length + 2)) {
        self->lost_a_note = true;
        return;
    }
    char *added = memcpy(self->notes + self->notes_length, line, length);
    added[length] = added[length + 1] = '\0';
    if (self->listener && self->listener->note)
        self->listener->note(self->listener->user, added);
    added[length] = '\n';
    self->notes_length += length + 1;
}

void ms_result_add_notes(ms_result *self, const char *lines) {
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        add_line(self, lines, length);
        lines += length + (lines[length] == '\n');
    }
}

void ms_result_note(ms_result *self, const char *format, ...) {
    enum { LINE_SIZE = 2048 };
    char line[LINE_SIZE], escaped[4 * LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ms_result_add_notes(self, ms_escape(line, escaped, sizeof escaped));
}

ms_status ms_result_add_table(ms_result *self, const char *name, int64_t rows,
                              const ms_column *columns, size_t count, ms_context *context) {
    ms_column *kept = MS_TAKE(ms_shared_pool(self), kept, count + MS_LAYER_COLUMNS);
    if (!kept)
        return MS_FAIL_MEMORY(context);
    bool of_nodes = count > 0 && self->workspace && columns->values == self->workspace->names;
    memcpy(kept, columns, count * sizeof *kept);
    if (of_nodes && ms_workspace_layers(self->workspace))
        MS_TRY(ms_name_layer_columns(self, kept, &count, context));
    self->tables[self->table_count].name = name;
    self->tables[self->table_count++].table =
        (ms_table){.rows = rows,
                   .column_count = (int32_t)count,
                   .columns = kept,
                   .graph = of_nodes ? self->workspace->graph : NULL};
    return MS_OK;
}

const ms_table *ms_result_table(const ms_result *result, const char *name) {
    for (int i = 0; i < result->table_count; i++)
        if (strcmp(result->tables[i].name, name) == 0)
            return &result->tables[i].table;
    return NULL;
}

const char *ms_result_notes(const ms_result *result) {
    return result->notes ? result->notes : "";
}

const ms_settings *ms_result_settings(const ms_result *result) {
    return result->settings;
}

const int32_t *ms_result_labels(const ms_result *result) {
    return result->assessment ? result->assessment->labels : result->labels;
}

const ms_ensemble *ms_result_ensemble(const ms_result *result) {
    return result->ensemble.count ? &result->ensemble : NULL;
}

const ms_names *ms_result_node_names(const ms_result *result) {
    return result->workspace ? ms_dataset_node_names(result->workspace->dataset)
                             : result->ensemble_names;
}

const ms_workspace *ms_result_workspace(const ms_result *result) {
    return result->workspace;
}

const ms_assessment *ms_result_assessment(const ms_result *result) {
    return result->assessment;
}

const ms_study *ms_result_study(const ms_result *result) {
    return result->study;
}

const ms_view_trace *ms_result_trace(const ms_result *result) {
    return result->trace;
}

char *ms_result_summary(const ms_result *result, bool indented) {
    /* With any more digits, 0.15 would not print as it was typed. */
    return json_dumps(result->summary,
                      JSON_INDENT(indented ? 2 : 0) | JSON_REAL_PRECISION(DBL_DIG));
}

double ms_result_number(const ms_result *result, const char *field) {
    const json_t *value = json_object_get(result->summary, field);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
