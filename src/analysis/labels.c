#include "analysis/labels.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/annotated.h"
#include "analysis/saved.h"
#include "base/context.h"
#include "dataset/annotations.h"
#include "graph/names.h"

static void release(void *object) {
    ms_label_files *labels = object;
    ms_shared_drop(labels->annotations);
    ms_names_free(labels->classes);
    free(labels->notes);
}

ms_input ms_settings_input(const ms_settings *settings, const char *path) {
    ms_attachment attached = ms_settings_attachment(settings, path);
    return (ms_input){path, attached.bytes, attached.size};
}

static ms_labeling_options options_for(const ms_settings *settings, const char *path) {
    bool titled = !settings->reference || path == settings->reference ||
                  !ms_names_a_file(settings, settings->reference);
    return (ms_labeling_options){.column = titled ? settings->column : NULL,
                                 .encoding = settings->load.encoding};
}

ms_status ms_read_labels(const ms_settings *settings, const char *path, const ms_names *nodes,
                         ms_labeling **labeling, ms_context *context) {
    ms_labeling_options options = options_for(settings, path);
    ms_input input = ms_settings_input(settings, path);
    if (ms_is_saved_exploration(path))
        return ms_read_saved_labels(&input, nodes, labeling, context);
    return ms_labeling_read(&input, &options, nodes, labeling, context);
}

ms_status ms_read_labels_for(const ms_settings *settings, const char *path,
                             const ms_dataset *dataset, ms_labeling **labeling,
                             ms_context *context) {
    const ms_graph *graph = ms_dataset_graph(dataset);
    const ms_layers *layers = graph ? ms_graph_layers(graph) : NULL;
    if (!layers || ms_is_saved_exploration(path))
        return ms_read_labels(settings, path, ms_dataset_names(dataset), labeling, context);
    ms_labeling_options options = options_for(settings, path);
    options.several = true;
    /* Known classes may well have a column of cortical layers. */
    options.layered = path != settings->reference;
    ms_input input = ms_settings_input(settings, path);
    MS_TRY(ms_labeling_read(&input, &options, ms_dataset_node_names(dataset), labeling, context));
    ms_status status = ms_label_pairs(*labeling, layers, path, context);
    if (status != MS_OK) {
        ms_labeling_free(*labeling);
        *labeling = NULL;
    }
    return status;
}

const char **ms_copy_cluster_names(const ms_labeling *file, ms_pool *pool) {
    const char **names = file->cluster_names ? MS_TAKE(pool, names, file->clusters) : NULL;
    for (int32_t cluster = 0; names && cluster < file->clusters; cluster++)
        if (*ms_names_get(file->cluster_names, cluster))
            names[cluster] = ms_pool_text(pool, ms_names_get(file->cluster_names, cluster));
    return names;
}

static ms_status copy_classes(ms_label_files *labels, const ms_names *classes,
                              ms_context *context) {
    labels->classes = ms_names_copy(classes);
    return labels->classes ? MS_OK : MS_FAIL_MEMORY(context);
}

/* With `pinned`, the nodes that the file does not mark are left out. NULL if none is left. */
static int32_t *copy_labels(ms_label_files *labels, const ms_labeling *file, const bool *pinned) {
    int32_t *copy = NULL;
    bool any = !pinned;
    if (!MS_TAKE(ms_shared_pool(labels), copy, file->nodes))
        return NULL;
    for (int32_t node = 0; node < file->nodes; node++) {
        copy[node] = !pinned || pinned[node] ? file->labels[node] : -1;
        any |= copy[node] >= 0;
    }
    return any ? copy : NULL;
}

typedef enum purpose { TO_START, TO_PIN, TO_COMPARE } purpose;

static ms_status keep(ms_label_files *labels, const ms_labeling *file, purpose use,
                      ms_context *context) {
    char *notes = NULL;
    if (asprintf(&notes, "%s%s", labels->notes ? labels->notes : "", file->notes) < 0)
        return MS_FAIL_MEMORY(context);
    free(labels->notes);
    labels->notes = notes;

    if (use == TO_PIN || (use == TO_START && file->pinned && !labels->pins))
        labels->pins = copy_labels(labels, file, file->pinned);
    if (use == TO_START && labels->initial_count == 0)
        labels->initial_names = ms_copy_cluster_names(file, ms_shared_pool(labels));
    if (use == TO_START)
        labels->initial[labels->initial_count++] = copy_labels(labels, file, NULL);
    if (use == TO_COMPARE) {
        labels->reference = copy_labels(labels, file, NULL);
        MS_TRY(copy_classes(labels, file->words, context));
    }
    return ms_shared_pool(labels)->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static ms_status read_file(ms_label_files *labels, const ms_settings *settings, const char *path,
                           purpose use, const ms_dataset *dataset, ms_context *context) {
    if (!path)
        return MS_OK;
    ms_labeling *file = NULL;
    MS_TRY(
        ms_read_labels_or_annotation(settings, path, dataset, labels->annotations, &file, context));
    ms_status status = keep(labels, file, use, context);
    ms_labeling_free(file);
    return status;
}

ms_status ms_label_files_read(const ms_settings *settings, const ms_dataset *dataset,
                              ms_label_files **labels, ms_context *context) {
    ms_label_files *self = *labels = ms_shared_new(sizeof *self, release);
    if (!self || !MS_TAKE(ms_shared_pool(self), self->initial, settings->initial.count))
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_gather_annotations(settings, dataset, &self->annotations, &self->notes, context));
    for (size_t i = 0; i < settings->initial.count; i++)
        MS_TRY(read_file(self, settings, settings->initial.at[i], TO_START, dataset, context));
    MS_TRY(read_file(self, settings, settings->pin, TO_PIN, dataset, context));
    return read_file(self, settings, settings->reference, TO_COMPARE, dataset, context);
}

ms_status ms_label_files_subset(const ms_label_files *whole, const int32_t *nodes, int32_t count,
                                ms_label_files **labels, ms_context *context) {
    ms_label_files *self = *labels = ms_shared_new(sizeof *self, release);
    if (!self || (whole->reference && !MS_TAKE(ms_shared_pool(self), self->reference, count)))
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_annotations_subset(whole->annotations, nodes, count, &self->annotations, context));
    if (!whole->reference)
        return MS_OK;
    for (int32_t i = 0; i < count; i++)
        self->reference[i] = whole->reference[nodes[i]];
    return copy_classes(self, whole->classes, context);
}
