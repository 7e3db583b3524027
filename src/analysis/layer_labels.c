/* A file of labels, for the pairs of a layered graph. */
#include <stdlib.h>
#include <string.h>

#include "analysis/labels.h"
#include "base/context.h"

static int32_t find_by_name(const ms_layers *layers, const char *name, int32_t likely) {
    for (int32_t k = 0; k < layers->count; k++)
        if (strcmp(layers->each[(likely + k) % layers->count].name, name) == 0)
            return (likely + k) % layers->count;
    return -1;
}

static int32_t find_by_number(const ms_layers *layers, const char *name, int32_t likely) {
    (void)likely;
    char *end = NULL;
    long number = strtol(name, &end, 10);
    return *name && !*end && number >= 0 && number < layers->count ? (int32_t)number : -1;
}

/* Whether `find` gives each of the file's partitions a layer of its own. */
static bool place_all(const ms_labeling *file, const ms_layers *layers,
                      int32_t (*find)(const ms_layers *, const char *, int32_t), int32_t *source) {
    for (int32_t s = 0; s < layers->count; s++)
        source[s] = -1;
    for (int32_t own = 0; own < file->layers; own++) {
        int32_t layer = find(layers, ms_names_get(file->layer_names, own), own % layers->count);
        if (layer < 0 || source[layer] >= 0)
            return false;
        source[layer] = own;
    }
    return true;
}

/* Gives each layer the file's partition for it, or -1. A table may leave layers out. */
static bool find_sources(const ms_labeling *file, const ms_layers *layers, int32_t *source) {
    if (file->layered && (place_all(file, layers, find_by_name, source) ||
                          place_all(file, layers, find_by_number, source)))
        return true;
    for (int32_t s = 0; s < layers->count; s++)
        source[s] = file->layers == 1 ? 0 : s;
    return file->layers == layers->count || (file->layers == 1 && !file->layered);
}

static ms_status gather(ms_labeling *file, const ms_layers *layers, const int32_t *source,
                        ms_context *context) {
    int32_t pairs = layers->first[layers->count];
    int32_t *labels = ms_allocate((size_t)pairs, sizeof *labels);
    bool *pinned = file->pinned ? ms_allocate((size_t)pairs, sizeof *pinned) : NULL;
    bool made = labels && (pinned || !file->pinned);
    for (int32_t pair = 0; made && pair < pairs; pair++) {
        int32_t own = source[layers->layer[pair]];
        size_t cell = (size_t)own * (size_t)file->nodes + (size_t)layers->node[pair];
        labels[pair] = own < 0 ? -1 : file->labels[cell];
        if (pinned)
            pinned[pair] = own >= 0 && file->pinned[cell];
    }
    free(file->labels);
    free(file->pinned);
    file->labels = labels;
    file->pinned = pinned;
    file->nodes = pairs;
    file->layers = 1;
    return made ? MS_OK : MS_FAIL_MEMORY(context);
}

ms_status ms_label_pairs(ms_labeling *file, const ms_layers *layers, const char *path,
                         ms_context *context) {
    int32_t *source = ms_allocate((size_t)layers->count, sizeof *source);
    if (!source)
        return MS_FAIL_MEMORY(context);
    ms_status status =
        find_sources(file, layers, source)
            ? gather(file, layers, source, context)
            : MS_FAIL_AT(context, MS_ERROR_INPUT, path, 0,
                         "its %d layers are not among the %d of the input; number them from 0, or "
                         "give one label a node for all layers",
                         file->layers, layers->count);
    free(source);
    return status;
}
