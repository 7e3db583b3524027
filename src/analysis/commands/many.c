/* cluster, on many files */
#include <stdio.h>

#include "analysis/outputs.h"
#include "analysis/summary.h"
#include "base/numeric.h"

/* The fields of a summary that make a row; and those of its `reference`, which follow them. */
static const char *const fields[] = {"file",
                                     "format",
                                     "nodes",
                                     "edges",
                                     "total_weight",
                                     "directed",
                                     "signed",
                                     "isolated",
                                     "quality",
                                     "modularity",
                                     "clusters",
                                     "effective_clusters",
                                     "mean_silhouette",
                                     "metric",
                                     "method",
                                     "seed",
                                     "steps",
                                     "interrupted"};
static const char *const agreement_fields[] = {"alignment_optimal", "ari", "nmi", "ami", "vi"};
/* Scripts take columns by position, so newer ones go here, at the end. */
static const char *const last_fields[] = {"resolution"};

static bool copy_fields(json_t *row, const char *prefix, const json_t *summary,
                        const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char title[64];
        snprintf(title, sizeof title, "%s%s", prefix, names[i]);
        json_t *value = json_object_get(summary, names[i]);
        if (value && json_object_set(row, title, value) != 0)
            return false;
    }
    return true;
}

static ms_status add_row(ms_result *self, const json_t *summary, ms_context *context) {
    json_t *row = json_object();
    bool added = copy_fields(row, "", summary, fields, MS_COUNT(fields)) &&
                 copy_fields(row, "reference_", json_object_get(summary, "reference"),
                             agreement_fields, MS_COUNT(agreement_fields)) &&
                 copy_fields(row, "", summary, last_fields, MS_COUNT(last_fields)) &&
                 json_array_append(self->rows, row) == 0;
    json_decref(row);
    return added ? MS_OK : MS_FAIL_MEMORY(context);
}

static void pass_note(void *whole, const char *line) {
    ms_result_add_notes(whole, line);
}

/* `table` is where the file's assignments go, or NULL. */
static ms_status cluster_file(ms_result *self, const char *file, const char *table,
                              ms_result **result, ms_context *context) {
    const ms_listener to_whole = {pass_note, .user = self};
    ms_settings *one = NULL;
    MS_TRY(ms_settings_for_file(self->settings, file, &one, context));
    ms_settings_unset(one, "assignments");
    ms_settings_unset(one, "output");
    ms_settings_unset(one, "format");
    ms_status status = table ? ms_settings_set(one, "output", table, context) : MS_OK;
    if (status == MS_OK)
        status = ms_run_command(one, &to_whole, result, context);
    ms_settings_free(one);
    MS_TRY(status);
    MS_TRY(ms_result_write(*result, &to_whole, context));
    MS_TRY(ms_summarize(*result, context, "{so}", "file", ms_json_text(file)));
    return add_row(self, (*result)->summary, context);
}

static ms_status take_file(ms_result *self, size_t index, const char *table, ms_context *context) {
    const ms_paths *files = &self->settings->operands;
    const ms_listener *listener = self->listener;
    ms_result_note(self, "[%zu/%zu] %s", index + 1, files->count, files->at[index]);
    ms_result *result = NULL;

    ms_status status = cluster_file(self, files->at[index], table, &result, context);
    if (status != MS_OK && !*context->error.file)
        snprintf(context->error.file, sizeof context->error.file, "%s", files->at[index]);
    if (status != MS_CANCELLED && listener && listener->file_done)
        status = listener->file_done(listener->user, status == MS_OK ? result : NULL, context);
    ms_result_free(result);
    return status;
}

ms_status ms_run_many(ms_result *self, ms_context *context) {
    const ms_settings *settings = self->settings;
    const char **tables =
        settings->assignments ? ms_name_tables(settings, ms_shared_pool(self)) : NULL;
    if (ms_shared_pool(self)->failed || !(self->rows = json_array()))
        return MS_FAIL_MEMORY(context);
    ms_status status = MS_OK;
    for (size_t i = 0; i < settings->operands.count && status == MS_OK; i++)
        if ((status = ms_check_cancelled(context)) == MS_OK)
            status = take_file(self, i, tables ? tables[i] : NULL, context);
    /* The files that are done keep their rows. */
    self->holds_search = json_array_size(self->rows) > 0;
    if (!self->holds_search || (status != MS_OK && status != MS_CANCELLED))
        return status;
    return ms_tabulate_rows(self, context);
}
