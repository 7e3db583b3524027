#include "dataset/dataset.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

ms_meaning *ms_meaning_new(void) {
    ms_meaning *meaning = ms_allocate(1, sizeof *meaning);
    if (meaning)
        atomic_init(&meaning->users, 1);
    return meaning;
}

void ms_meaning_release(ms_meaning *meaning) {
    if (!meaning || atomic_fetch_sub(&meaning->users, 1) > 1)
        return;
    ms_graph_free(meaning->graph);
    ms_points_free(meaning->points);
    ms_names_free(meaning->names);
    free(meaning->notes);
    free(meaning);
}

void ms_dataset_free(ms_dataset *dataset) {
    if (!dataset)
        return;
    ms_meaning_release(dataset->meaning);
    ms_graph_free(dataset->transformed);
    free(dataset->notes);
    free(dataset);
}

static ms_status apply_transform(ms_dataset *dataset, ms_context *context) {
    const ms_meaning *meaning = dataset->meaning;
    if (!meaning->graph || ms_transform_is_identity(&dataset->transform))
        return MS_OK;
    MS_TRY(ms_graph_transform(meaning->graph, &dataset->transform, &dataset->transformed, context));
    long long before = ms_graph_describe(meaning->graph)->edges;
    long long after = ms_graph_describe(dataset->transformed)->edges;
    if (after == 0)
        return MS_REFUSE(context, 0,
                         "the transforms leave none of the %lld edges, so modularity is undefined",
                         before);
    if (after != before && asprintf(&dataset->notes, "%sthe transforms leave %lld of %lld edges\n",
                                    meaning->notes, after, before) < 0) {
        dataset->notes = NULL;
        return MS_FAIL_MEMORY(context);
    }
    return MS_OK;
}

ms_status ms_dataset_create(ms_meaning *meaning, const ms_transform *transform,
                            ms_dataset **dataset, ms_context *context) {
    *dataset = NULL;
    ms_dataset *made = ms_allocate(1, sizeof *made);
    if (!made)
        return MS_FAIL_MEMORY(context);
    atomic_fetch_add(&meaning->users, 1);
    *made = (ms_dataset){.meaning = meaning, .transform = *transform};
    ms_status status = apply_transform(made, context);
    if (status == MS_OK)
        *dataset = made;
    else
        ms_dataset_free(made);
    return status;
}

ms_status ms_dataset_transformed(const ms_dataset *dataset, const ms_transform *transform,
                                 ms_dataset **result, ms_context *context) {
    return ms_dataset_create(dataset->meaning, transform, result, context);
}

static ms_status take_part(const ms_dataset *dataset, const int32_t *nodes, int32_t count,
                           ms_meaning *part, ms_context *context) {
    const ms_meaning *whole = dataset->meaning;
    part->reading = whole->reading;
    part->construction = whole->construction;
    part->format = whole->format;
    if (whole->graph)
        MS_TRY(ms_graph_induce(ms_dataset_graph(dataset), nodes, count, &part->graph, context));
    if (whole->points)
        MS_TRY(ms_points_subset(whole->points, nodes, count, &part->points, context));
    part->names = ms_names_subset(whole->names, nodes, count);
    if (asprintf(&part->notes, "%skept %d of %d nodes\n", ms_dataset_notes(dataset), count,
                 whole->names->count) < 0)
        part->notes = NULL;
    return part->names && part->notes ? MS_OK : MS_FAIL_MEMORY(context);
}

ms_status ms_dataset_subset(const ms_dataset *dataset, const int32_t *nodes, int32_t count,
                            ms_dataset **subset, ms_context *context) {
    *subset = NULL;
    ms_meaning *part = ms_meaning_new();
    ms_status status =
        part ? take_part(dataset, nodes, count, part, context) : MS_FAIL_MEMORY(context);
    if (status == MS_OK)
        status = ms_dataset_create(part, &(ms_transform){0}, subset, context);
    ms_meaning_release(part);
    return status;
}

const ms_graph *ms_dataset_graph(const ms_dataset *dataset) {
    return dataset->transformed ? dataset->transformed : dataset->meaning->graph;
}

const ms_graph *ms_dataset_source(const ms_dataset *dataset) {
    return dataset->meaning->graph;
}

const ms_points *ms_dataset_points(const ms_dataset *dataset) {
    return dataset->meaning->points;
}

const ms_names *ms_dataset_names(const ms_dataset *dataset) {
    return dataset->meaning->names;
}

const char *ms_dataset_format(const ms_dataset *dataset) {
    return dataset->meaning->format;
}

ms_reading ms_dataset_reading(const ms_dataset *dataset) {
    return dataset->meaning->reading;
}

const char *ms_dataset_notes(const ms_dataset *dataset) {
    return dataset->notes ? dataset->notes : dataset->meaning->notes;
}

const ms_construction *ms_dataset_construction(const ms_dataset *dataset) {
    return &dataset->meaning->construction;
}

const ms_transform *ms_dataset_transform(const ms_dataset *dataset) {
    return &dataset->transform;
}
