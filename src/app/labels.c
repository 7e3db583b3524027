#include "app/labels.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/context.h"

void app_labels_free(app_labels *labels) {
    if (!labels)
        return;
    ms_names_free(labels->classes);
    free(labels->notes);
    ms_pool_release(&labels->pool);
    free(labels);
}

ms_labeling_options app_labeling_options(const app_settings *settings, const char *path) {
    bool titled = !settings->reference || path == settings->reference;
    return (ms_labeling_options){titled ? settings->column : NULL, settings->load.encoding};
}

static ms_status copy_classes(app_labels *labels, const ms_names *classes, ms_context *context) {
    const char **words = NULL;
    int32_t count = ms_names_count(classes);
    if (!MS_TAKE(&labels->pool, words, count))
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < count; i++)
        words[i] = ms_names_get(classes, i);
    return ms_names_create(words, count, &labels->classes, context);
}

/* With `pinned`, the nodes that the file does not mark are left out. NULL if none is left. */
static int32_t *copy_labels(app_labels *labels, const ms_labeling *file, const bool *pinned) {
    int32_t *copy = NULL;
    bool any = !pinned;
    if (!MS_TAKE(&labels->pool, copy, file->nodes))
        return NULL;
    for (int32_t node = 0; node < file->nodes; node++) {
        copy[node] = !pinned || pinned[node] ? file->labels[node] : -1;
        any |= copy[node] >= 0;
    }
    return any ? copy : NULL;
}

typedef enum purpose { TO_START, TO_PIN, TO_COMPARE } purpose;

static ms_status keep(app_labels *labels, const ms_labeling *file, purpose use,
                      ms_context *context) {
    char *notes = NULL;
    if (asprintf(&notes, "%s%s", labels->notes ? labels->notes : "", file->notes) < 0)
        return MS_FAIL_MEMORY(context);
    free(labels->notes);
    labels->notes = notes;

    if (use == TO_PIN || (use == TO_START && file->pinned && !labels->pins))
        labels->pins = copy_labels(labels, file, file->pinned);
    if (use == TO_START)
        labels->initial[labels->initial_count++] = copy_labels(labels, file, NULL);
    if (use == TO_COMPARE) {
        labels->reference = copy_labels(labels, file, NULL);
        MS_TRY(copy_classes(labels, file->words, context));
    }
    return labels->pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static ms_status read_file(app_labels *labels, const app_settings *settings, const char *path,
                           purpose use, const ms_names *nodes, ms_context *context) {
    if (!path)
        return MS_OK;
    ms_labeling_options options = app_labeling_options(settings, path);
    ms_labeling *file = NULL;
    MS_TRY(ms_labeling_load(path, &options, nodes, &file, context));
    ms_status status = keep(labels, file, use, context);
    ms_labeling_free(file);
    return status;
}

ms_status app_labels_read(const app_settings *settings, const ms_names *nodes, app_labels **labels,
                          ms_context *context) {
    app_labels *self = *labels = ms_allocate(1, sizeof *self);
    if (!self || !MS_TAKE(&self->pool, self->initial, settings->initial_count))
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < settings->initial_count; i++)
        MS_TRY(read_file(self, settings, settings->initial[i], TO_START, nodes, context));
    MS_TRY(read_file(self, settings, settings->pin, TO_PIN, nodes, context));
    return read_file(self, settings, settings->reference, TO_COMPARE, nodes, context);
}

ms_status app_labels_subset(const app_labels *whole, const int32_t *nodes, int32_t count,
                            app_labels **labels, ms_context *context) {
    app_labels *self = *labels = ms_allocate(1, sizeof *self);
    if (!self || (whole->reference && !MS_TAKE(&self->pool, self->reference, count)))
        return MS_FAIL_MEMORY(context);
    if (!whole->reference)
        return MS_OK;
    for (int32_t i = 0; i < count; i++)
        self->reference[i] = whole->reference[nodes[i]];
    return copy_classes(self, whole->classes, context);
}
