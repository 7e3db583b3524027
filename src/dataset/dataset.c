#include "dataset/dataset.h"

#include <stdio.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "base/escape.h"
#include "dataset/layers/stack.h"

ms_load_options ms_load_defaults(void) {
    return (ms_load_options){.slice = -1};
}

static void release_meaning(void *object) {
    ms_meaning *meaning = object;
    ms_graph_free(meaning->graph);
    ms_features_free(meaning->features);
    ms_points_free(meaning->points);
    ms_names_free(meaning->names);
    ms_shared_drop(meaning->annotations);
    ms_shared_drop(meaning->layers);
    ms_preview_free(meaning->preview);
    free(meaning->aside);
    free(meaning->notes);
}

ms_meaning *ms_meaning_new(void) {
    return ms_shared_new(sizeof(ms_meaning), release_meaning);
}

void ms_dataset_free(ms_dataset *dataset) {
    if (!dataset)
        return;
    ms_shared_drop(dataset->meaning);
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

static ms_status transform_meaning(ms_meaning *meaning, const ms_transform *transform,
                                   ms_dataset **dataset, ms_context *context) {
    *dataset = NULL;
    ms_dataset *made = ms_allocate(1, sizeof *made);
    if (!made)
        return MS_FAIL_MEMORY(context);
    *made = (ms_dataset){.meaning = ms_shared_hold(meaning), .transform = *transform};
    ms_status status = apply_transform(made, context);
    if (status == MS_OK)
        *dataset = made;
    else
        ms_dataset_free(made);
    return status;
}

static void note_foreign_bytes(ms_reader *reader, const ms_names *names) {
    for (int32_t i = 0; i < names->count; i++)
        if (!ms_is_utf8(ms_names_get(names, i))) {
            ms_note(reader,
                    "names such as %.60s are not UTF-8: give their `encoding`, such as CP1252",
                    ms_names_get(names, i));
            return;
        }
}

ms_status ms_interpret_content(ms_reader *reader, ms_meaning *meaning) {
    MS_TRY(ms_interpret(reader, meaning));
    const ms_content *content = &reader->content;
    bool turned = meaning->reading == MS_AS_FEATURES && reader->options->nodes_are_columns;
    return ms_builder_finish(turned ? content->column_annotations : content->annotations,
                             meaning->names->count, &meaning->annotations, reader->context);
}

static ms_status find_meaning(ms_reader *reader, ms_meaning *meaning) {
    reader->line = NULL;
    MS_TRY(ms_report(reader->context, "building the graph", 0));
    MS_TRY(reader->stack ? ms_stack_interpret(reader, meaning)
                         : ms_interpret_content(reader, meaning));
    if (meaning->graph && ms_graph_describe(meaning->graph)->edges == 0)
        return MS_REFUSE(reader->context, 0,
                         "the graph has %lld node%s and no edges, so modularity is undefined",
                         MS_PLURAL(meaning->names->count));
    note_foreign_bytes(reader, meaning->names);
    MS_TRY(ms_preview_take(reader, &meaning->preview));
    meaning->format = reader->format;
    meaning->notes = ms_notes_text(&reader->notes, meaning->summary);
    return meaning->notes ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

ms_status ms_dataset_create(ms_reader *reader, ms_status status, ms_dataset **dataset) {
    *dataset = NULL;
    ms_meaning *meaning = ms_meaning_new();
    if (status == MS_OK)
        status = meaning ? find_meaning(reader, meaning) : MS_FAIL_MEMORY(reader->context);
    ms_reader_release(reader);
    if (status == MS_OK)
        status = transform_meaning(meaning, &reader->options->transform, dataset, reader->context);
    if (status == MS_OK && reader->context->known)
        reader->context->known(reader->context->user, ms_dataset_notes(*dataset));
    ms_shared_drop(meaning);
    return status;
}

ms_status ms_dataset_transformed(const ms_dataset *dataset, const ms_transform *transform,
                                 ms_dataset **result, ms_context *context) {
    return transform_meaning(dataset->meaning, transform, result, context);
}

static ms_status take_part(const ms_dataset *dataset, const int32_t *nodes, int32_t count,
                           ms_meaning *part, ms_context *context) {
    const ms_meaning *whole = dataset->meaning;
    part->reading = whole->reading;
    part->construction = whole->construction;
    part->standardized = whole->standardized;
    part->of_counts = whole->of_counts;
    part->format = whole->format;
    if (whole->graph)
        MS_TRY(ms_graph_induce(ms_dataset_graph(dataset), nodes, count, &part->graph, context));
    if (whole->layers)
        MS_TRY(ms_take_layers_part(whole, nodes, part, context));
    if (whole->points)
        MS_TRY(ms_points_subset(whole->points, nodes, count, &part->points, context));
    if (whole->features)
        MS_TRY(ms_features_subset(whole->features, nodes, count, part->points, &part->features,
                                  context));
    MS_TRY(ms_annotations_subset(whole->annotations, nodes, count, &part->annotations, context));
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
        status = transform_meaning(part, &(ms_transform){0}, subset, context);
    ms_shared_drop(part);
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

const ms_features *ms_dataset_features(const ms_dataset *dataset) {
    return dataset->meaning->features;
}

const ms_names *ms_dataset_names(const ms_dataset *dataset) {
    return dataset->meaning->names;
}

const ms_annotations *ms_dataset_annotations(const ms_dataset *dataset) {
    return dataset->meaning->annotations;
}

const ms_preview *ms_dataset_preview(const ms_dataset *dataset) {
    return dataset->meaning->preview;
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

bool ms_dataset_is_standardized(const ms_dataset *dataset) {
    return dataset->meaning->standardized;
}

const ms_construction *ms_dataset_construction(const ms_dataset *dataset) {
    return &dataset->meaning->construction;
}

const ms_transform *ms_dataset_transform(const ms_dataset *dataset) {
    return &dataset->transform;
}
