#include "analysis/commands/matched.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/layers.h"
#include "graph/names.h"
#include "io/write/output.h"

typedef struct ms_kept_file {
    int32_t nodes, clusters;
    int32_t *places; /* of its nodes among all */
    int32_t *labels;
    int32_t *classes; /* of the reference, or NULL */
    bool numbered;
    const char *path;   /* of its table, or NULL */
    ms_column *columns; /* a copy of that table */
    int32_t column_count;
    ms_annotations *annotations;
} ms_kept_file;

void ms_matched_release(ms_matched *self) {
    for (size_t i = 0; i < self->count; i++)
        ms_shared_drop(self->files[i].annotations);
    free(self->files);
    ms_names_free(self->nodes);
    ms_pool_release(&self->pool);
    *self = (ms_matched){0};
}

static ms_column copy_column(const ms_column *column, size_t rows, ms_pool *pool) {
    static const size_t sizes[] = {[MS_COLUMN_BOOL] = sizeof(bool),
                                   [MS_COLUMN_INT32] = sizeof(int32_t),
                                   [MS_COLUMN_INT64] = sizeof(int64_t),
                                   [MS_COLUMN_REAL] = sizeof(double)};
    ms_column copy = {ms_pool_text(pool, column->title), .type = column->type};
    if (ms_column_is_text(column)) {
        const char **texts = MS_TAKE(pool, texts, rows);
        for (size_t row = 0; texts && row < rows; row++) {
            const char *text = ms_column_text(column, (int64_t)row);
            texts[row] = text ? ms_pool_text(pool, text) : NULL;
        }
        return (ms_column){copy.title, MS_COLUMN_TEXT, .values = texts};
    }
    size_t size = sizes[column->type], stride = column->stride ? column->stride : size;
    char *values = ms_pool_take(pool, rows, size);
    for (size_t row = 0; values && row < rows; row++)
        memcpy(values + row * size, (const char *)column->values + row * stride, size);
    copy.values = values;
    return copy;
}

static void copy_table(const ms_table *table, ms_kept_file *file, ms_pool *pool) {
    file->column_count = table->column_count;
    MS_TAKE(pool, file->columns, table->column_count);
    for (int32_t c = 0; file->columns && c < table->column_count; c++)
        file->columns[c] = copy_column(&table->columns[c], (size_t)table->rows, pool);
}

/* Classes that are whole numbers keep them, as an atlas's networks do. */
static void number_classes(const ms_workspace *input, int32_t *classes) {
    enum { MOST_DIGITS = 9 };
    bool are_numbers = true;
    for (int32_t c = 0; c < ms_names_count(input->classes); c++) {
        const char *word = ms_names_get(input->classes, c);
        are_numbers &= !word[strspn(word, "0123456789")] && strlen(word) <= MOST_DIGITS;
    }
    for (int32_t node = 0; node < input->nodes; node++) {
        int32_t class = input->reference[node];
        classes[node] = are_numbers && class >= 0
                            ? (int32_t)strtol(ms_names_get(input->classes, class), NULL, 10)
                            : class;
    }
}

/* Files are of the same nodes if they share most of their names or, without names, their count. */
static bool is_related(const ms_matched *self, const ms_kept_file *file, int32_t known) {
    const ms_kept_file *first = self->files;
    if (file->numbered && first->numbered)
        return file->nodes == first->nodes;
    int32_t shared = file->nodes - (self->nodes->count - known);
    return 2 * (int64_t)shared >= MS_MIN(file->nodes, known);
}

ms_status ms_matched_add(ms_matched *self, const ms_result *result, const char *path,
                         ms_context *context) {
    if (self->unrelated || !result->assessment)
        return MS_OK;
    const ms_workspace *input = result->workspace;
    if ((!self->nodes && !(self->nodes = ms_names_new())) ||
        !MS_RESERVE(self->files, self->capacity, self->count + 1))
        return MS_FAIL_MEMORY(context);
    ms_kept_file *file = &self->files[self->count];
    *file = (ms_kept_file){input->nodes, result->assessment->clusters, .path = path};
    file->numbered = ms_dataset_reading(input->dataset) != MS_AS_EDGES &&
                     (ms_names_count_from(input->names, 0) || ms_names_count_from(input->names, 1));
    MS_TAKE(&self->pool, file->places, file->nodes);
    MS_TAKE(&self->pool, file->labels, file->nodes);
    if (input->reference)
        MS_TAKE(&self->pool, file->classes, file->nodes);
    if (path)
        copy_table(ms_result_table(result, "output"), file, &self->pool);
    int32_t known = self->nodes->count;
    if (self->pool.failed || !ms_names_intern(self->nodes, input->names, file->places))
        return MS_FAIL_MEMORY(context);
    if (!is_related(self, file, known)) {
        ms_matched_release(self);
        self->unrelated = true;
        return MS_OK;
    }
    memcpy(file->labels, result->assessment->labels, (size_t)file->nodes * sizeof *file->labels);
    if (input->reference)
        number_classes(input, file->classes);
    file->annotations = ms_shared_hold(input->annotations);
    self->count++;
    return MS_OK;
}

/* Gives the result its ensemble, in the order of the files. */
static ms_status match(ms_matched *self, ms_result *whole, ms_context *context) {
    size_t nodes = (size_t)self->nodes->count;
    ms_pool *pool = ms_shared_pool(whole);
    int32_t *found = MS_TAKE(&self->pool, found, (self->count + 1) * nodes);
    int32_t *matched = MS_TAKE(pool, matched, self->count * nodes);
    const int32_t **rows = MS_TAKE(pool, rows, self->count);
    if (self->pool.failed || pool->failed)
        return MS_FAIL_MEMORY(context);
    for (size_t k = 0; k < (self->count + 1) * nodes; k++)
        found[k] = -1;
    int32_t *reference = self->files->classes ? found + self->count * nodes : NULL;
    for (size_t s = 0; s < self->count; s++) {
        const ms_kept_file *file = &self->files[s];
        rows[s] = found + s * nodes;
        for (int32_t i = 0; i < file->nodes; i++) {
            found[s * nodes + (size_t)file->places[i]] = file->labels[i];
            if (reference)
                reference[file->places[i]] = file->classes[i];
        }
    }
    ms_ensemble ensemble = {(int32_t)nodes, (int32_t)self->count, rows};
    MS_TRY(ms_match_labels(&ensemble, reference, matched, context));
    for (size_t s = 0; s < self->count; s++)
        rows[s] = matched + s * nodes;
    whole->ensemble = ensemble;
    return MS_OK;
}

static ms_status write_again(ms_matched *self, const ms_kept_file *file, const int32_t *matched,
                             const ms_settings *settings, ms_context *context) {
    int32_t *renamed = MS_TAKE(&self->pool, renamed, file->clusters);
    if (!renamed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < file->nodes; i++)
        if (file->labels[i] >= 0)
            renamed[file->labels[i]] = matched[file->places[i]];
    for (ms_column *column = file->columns; column < file->columns + file->column_count; column++) {
        if (strcmp(column->title, "cluster") != 0 && strcmp(column->title, "nearest_cluster") != 0)
            continue;
        const int32_t *own = column->values;
        int32_t *labels = MS_TAKE(&self->pool, labels, file->nodes);
        if (!(column->values = labels))
            return MS_FAIL_MEMORY(context);
        for (int32_t i = 0; i < file->nodes; i++)
            labels[i] = own[i] < 0 ? -1 : renamed[own[i]];
    }
    ms_table table = {file->nodes, file->column_count, .columns = file->columns};
    ms_write_options options = {.raw_names = settings->raw_names, .annotations = file->annotations};
    return ms_write_table(file->path, &table, &options, NULL, context);
}

ms_status ms_matched_finish(ms_matched *self, ms_result *whole, ms_context *context) {
    const ms_settings *settings = whole->settings;
    if (self->unrelated && (settings->allegiance || settings->group_partition))
        return MS_FAIL(context, MS_ERROR_INPUT,
                       "`allegiance` and `group-partition` need files of the same nodes, by name "
                       "or else by number");
    if (self->unrelated && settings->assignments)
        ms_result_note(whole, "the files have different nodes, so their clusters are not matched");
    if (self->count == 0)
        return MS_OK;
    MS_TRY(match(self, whole, context));
    for (size_t s = 0; s < self->count; s++)
        if (self->files[s].path)
            MS_TRY(
                write_again(self, &self->files[s], whole->ensemble.labels[s], settings, context));
    if (settings->assignments && (self->count > 1 || settings->reference))
        ms_result_note(whole, "matched the clusters of %zu file%s to %s", self->count,
                       ms_plural((int64_t)self->count),
                       settings->reference ? "the reference" : "each other");
    whole->ensemble_names = whole->united_names = self->nodes;
    self->nodes = NULL;
    return ms_add_group_tables(whole, false, context);
}
