#include "analysis/partitions.h"

#include <stdio.h>
#include <string.h>

#include <modscope/figure_options.h>

#include "analysis/capture.h"
#include "analysis/labels.h"
#include "analysis/saved.h"

/* Puts the table of a saved exploration's partition in place of the file. */
static ms_status open_saved(ms_input *input, uint64_t *checksum, ms_pool *pool,
                            ms_context *context) {
    ms_archive archive;
    ms_archive_open(&archive, input, context);
    *input = ms_saved_table(&archive, checksum, pool);
    ms_status status = archive.status;
    ms_archive_close(&archive);
    return status;
}

/* The last names are those of all the nodes. */
static const ms_names *names_of(const ms_result *self) {
    const ms_names *names = NULL;
    for (size_t i = 0; i < self->file_count; i++)
        names = self->files[i]->names ? self->files[i]->names : names;
    return names;
}

/* A saved partition goes by position, so all must have the same nodes in the same order. */
static ms_status check_saved(const ms_result *self, const uint64_t *checksums,
                             ms_context *context) {
    const ms_names *names = names_of(self);
    uint64_t expected = names ? ms_names_checksum(names) : 0;
    for (size_t i = 0; i < self->file_count; i++) {
        if (checksums[i] && expected && checksums[i] != expected)
            return ms_refuse_other_nodes(self->settings->operands.at[i], context);
        expected = checksums[i] ? checksums[i] : expected;
    }
    return MS_OK;
}

static ms_status refuse_count(ms_context *context) {
    return MS_FAIL(context, MS_ERROR_INPUT, "at most %d partitions can be compared at once",
                   MS_MAX_PARTITIONS);
}

/* Among many files, a note says which it is about. */
static void pass_notes(ms_result *self, size_t file) {
    const char *lines = self->files[file]->notes;
    if (self->file_count <= 2) {
        ms_result_add_notes(self, lines);
        return;
    }
    for (int length = 0; *lines; lines += length + (lines[length] == '\n')) {
        length = (int)strcspn(lines, "\n");
        ms_result_note(self, "%s: %.*s", self->settings->operands.at[file], length, lines);
    }
}

ms_status ms_read_operands(ms_result *self, ms_context *context) {
    const ms_settings *settings = self->settings;
    ms_pool *pool = ms_shared_pool(self);
    size_t count = settings->operands.count;
    if (count > MS_MAX_PARTITIONS)
        return refuse_count(context);
    ms_input *inputs = MS_TAKE(pool, inputs, count);
    uint64_t *checksums = MS_TAKE(pool, checksums, count);
    self->files = ms_pool_take(pool, count, sizeof(ms_labeling *));
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < count; i++) {
        inputs[i] = ms_settings_input(settings, settings->operands.at[i]);
        if (ms_is_saved_exploration(inputs[i].name))
            MS_TRY(open_saved(&inputs[i], &checksums[i], pool, context));
    }
    ms_labeling_options options = {.column = settings->column,
                                   .encoding = settings->load.encoding,
                                   .variable = settings->load.variable,
                                   .several = true,
                                   .unites = count > 2 || settings->groups,
                                   .column_optional = settings->groups != NULL};
    if (ms_settings_has(settings, "nodes"))
        options.axis = settings->axis == 0 ? MS_LABELS_IN_COLUMNS : MS_LABELS_IN_ROWS;
    MS_TRY(ms_labeling_read_all(inputs, count, &options, self->files, context));
    self->file_count = count;
    for (size_t i = 0; i < count; i++)
        pass_notes(self, i);
    return check_saved(self, checksums, context);
}

/* The file's name, the layer's, or among several files both. */
static const char *title_of(ms_result *self, size_t file, int32_t layer) {
    const char *path = self->settings->operands.at[file];
    if (!self->files[file]->layer_names)
        return path;
    const char *name = ms_names_get(self->files[file]->layer_names, layer);
    if (self->file_count == 1)
        return name;
    size_t size = strlen(path) + strlen(name) + sizeof ":";
    char *title = MS_TAKE(ms_shared_pool(self), title, size);
    if (title)
        snprintf(title, size, "%s:%s", path, name);
    return title;
}

/* A file lacks the nodes that later ones brought. */
static const int32_t *labels_of(ms_result *self, const ms_labeling *file, int32_t layer,
                                int32_t nodes) {
    const int32_t *labels = file->labels + (size_t)layer * (size_t)file->nodes;
    if (file->nodes == nodes)
        return labels;
    int32_t *longer = MS_TAKE(ms_shared_pool(self), longer, nodes);
    for (int32_t i = 0; longer && i < nodes; i++)
        longer[i] = i < file->nodes ? labels[i] : -1;
    return longer;
}

ms_status ms_list_partitions(ms_result *self, ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    int64_t total = 0;
    for (size_t i = 0; i < self->file_count; i++)
        total += self->files[i]->layers;
    if (total > MS_MAX_PARTITIONS)
        return refuse_count(context);
    const int32_t **labels = MS_TAKE(pool, labels, total);
    const char **titles = MS_TAKE(pool, titles, total);
    int32_t nodes = self->files[self->file_count - 1]->nodes, count = 0;
    for (size_t i = 0; i < self->file_count && !pool->failed; i++)
        for (int32_t layer = 0; layer < self->files[i]->layers; layer++) {
            labels[count] = labels_of(self, self->files[i], layer, nodes);
            titles[count++] = title_of(self, i, layer);
        }
    self->partitions = (ms_partition_list){
        .ensemble = {nodes, count, labels},
        .titles = titles,
        .names = names_of(self),
        .words = self->file_count == 1 && self->files[0]->layered ? self->files[0]->words : NULL};
    return pool->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

const ms_partition_list *ms_result_partitions(const ms_result *result) {
    return result->partitions.ensemble.count > 0 ? &result->partitions : NULL;
}

const ms_names *ms_result_words(const ms_result *result, int32_t partition) {
    return result->files[partition == 0 ? 0 : result->file_count - 1]->words;
}
