/* cluster, score and significance, on many files */
#include <stdio.h>
#include <sys/stat.h>

#include "analysis/commands/matched.h"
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
static const char *const last_fields[] = {"resolution", "null", "samples", "null_mean",
                                          "null_sd",    "z",    "p_value", "verdict"};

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

/* What there is for each file. */
typedef struct batch {
    ms_result *whole;
    size_t count;
    const char **tables;       /* where its assignments go, or NULL */
    const char *const *labels; /* its partition, or one for all, or NULL */
    size_t label_count;
    ms_matched matched;
} batch;

static ms_status settings_for(const batch *self, size_t index, ms_settings **one,
                              ms_context *context) {
    static const char *const of_the_whole[] = {"assignments", "output",     "format",
                                               "labels",      "allegiance", "group-partition"};
    const ms_settings *settings = self->whole->settings;
    MS_TRY(ms_settings_for_file(settings, ms_settings_file_at(settings, index), one, context));
    for (size_t i = 0; i < MS_COUNT(of_the_whole); i++)
        ms_settings_unset(*one, of_the_whole[i]);
    if (self->labels)
        MS_TRY(ms_settings_add_operand(*one, self->labels[self->label_count > 1 ? index : 0],
                                       context));
    return self->tables ? ms_settings_set(*one, "output", self->tables[index], context) : MS_OK;
}

static ms_status run_file(batch *self, size_t index, ms_result **result, ms_context *context) {
    const ms_listener to_whole = {pass_note, .user = self->whole};
    const char *file = ms_settings_file_at(self->whole->settings, index);
    ms_settings *one = NULL;
    ms_status status = settings_for(self, index, &one, context);
    if (status == MS_OK)
        status = ms_run_command(one, &to_whole, result, context);
    ms_settings_free(one);
    MS_TRY(status);
    MS_TRY(ms_result_write(*result, &to_whole, context));
    MS_TRY(ms_summarize(*result, context, "{so}", "file", ms_json_text(file)));
    MS_TRY(ms_matched_add(&self->matched, *result, self->tables ? self->tables[index] : NULL,
                          context));
    return add_row(self->whole, (*result)->summary, context);
}

static ms_status take_file(batch *self, size_t index, ms_context *context) {
    const char *file = ms_settings_file_at(self->whole->settings, index);
    const ms_listener *listener = self->whole->listener;
    ms_result_note(self->whole, "[%zu/%zu] %s", index + 1, self->count, file);
    ms_result *result = NULL;

    ms_status status = run_file(self, index, &result, context);
    if (status != MS_OK && !*context->error.file)
        snprintf(context->error.file, sizeof context->error.file, "%s", file);
    if (status != MS_CANCELLED && listener && listener->file_done)
        status = listener->file_done(listener->user, status == MS_OK ? result : NULL, context);
    ms_result_free(result);
    return status;
}

static bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

static ms_status plan(batch *self, ms_context *context) {
    const ms_settings *settings = self->whole->settings;
    ms_pool *pool = ms_shared_pool(self->whole);
    self->count = ms_settings_file_count(settings);
    self->labels = ms_settings_label_files(settings, &self->label_count);
    if (self->label_count == 1 && is_folder(*self->labels)) {
        self->labels = ms_name_tables(settings, *self->labels, pool);
        self->label_count = self->count;
    }
    if (settings->assignments)
        self->tables = ms_name_tables(settings, settings->assignments, pool);
    return pool->failed || !(self->whole->rows = json_array()) ? MS_FAIL_MEMORY(context) : MS_OK;
}

static ms_status run_batch(batch *self, ms_context *context) {
    ms_result *whole = self->whole;
    ms_status status = plan(self, context);
    for (size_t i = 0; i < self->count && status == MS_OK; i++)
        if ((status = ms_check_cancelled(context)) == MS_OK)
            status = take_file(self, i, context);
    /* The files that are done keep their rows. */
    whole->holds_search = json_array_size(whole->rows) > 0;
    if (!whole->holds_search || (status != MS_OK && status != MS_CANCELLED))
        return status;
    MS_TRY(ms_tabulate_rows(whole, context));
    bool (*cancelled)(void *) = context->cancelled;
    context->cancelled = NULL;
    status = ms_matched_finish(&self->matched, whole, context);
    context->cancelled = cancelled;
    return status;
}

ms_status ms_run_many(ms_result *self, ms_context *context) {
    batch files = {.whole = self};
    ms_status status = run_batch(&files, context);
    ms_matched_release(&files.matched);
    return status;
}
