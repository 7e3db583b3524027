#include "analysis/annotated.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "analysis/labels.h"
#include "analysis/summary.h"
#include "dataset/reader.h"
#include "io/annotation_table.h"

static ms_status add_table(const ms_settings *settings, const char *path,
                           const ms_join_target *target, ms_annotations **annotations, char **notes,
                           ms_context *context) {
    ms_input input = ms_settings_input(settings, path);
    char *own = NULL;
    MS_TRY(ms_read_annotation_table(&input, settings->load.encoding, target, annotations, &own,
                                    context));
    char *all = NULL;
    bool made = asprintf(&all, "%s%s", *notes ? *notes : "", own) >= 0;
    free(own);
    if (!made)
        return MS_FAIL_MEMORY(context);
    free(*notes);
    *notes = all;
    return MS_OK;
}

ms_status ms_gather_annotations(const ms_settings *settings, const ms_dataset *dataset,
                                ms_annotations **annotations, char **notes, ms_context *context) {
    const ms_annotations *own = ms_dataset_annotations(dataset);
    if (settings->annotations.count == 0) {
        *annotations = ms_shared_hold(own);
        return MS_OK;
    }
    const ms_graph *graph = ms_dataset_graph(dataset);
    const ms_layers *layers = graph ? ms_graph_layers(graph) : NULL;
    ms_annotations *made = NULL;
    ms_status status =
        ms_annotations_subset(own, NULL, ms_dataset_names(dataset)->count, &made, context);
    ms_join_target target = {ms_dataset_node_names(dataset), layers ? layers->node : NULL,
                             ms_dataset_names(dataset)->count};
    for (int64_t i = 0; status == MS_OK && i < settings->annotations.count; i++)
        status =
            add_table(settings, settings->annotations.texts[i], &target, &made, notes, context);
    *annotations = ms_shared_result(made, status);
    return status;
}

/* As in a file of labels, -1 is no cluster. Classes that no node has are no clusters either. */
static ms_status keep_clusters(const ms_names *classes, ms_labeling *labeling,
                               ms_context *context) {
    int32_t *cluster_of = ms_allocate((size_t)classes->count, sizeof *cluster_of);
    int32_t *kept = ms_allocate((size_t)classes->count, sizeof *kept);
    if (cluster_of && kept) {
        for (int32_t node = 0; node < labeling->nodes; node++)
            if (labeling->labels[node] >= 0)
                cluster_of[labeling->labels[node]] = 1;
        for (int32_t code = 0; code < classes->count; code++) {
            bool is_cluster = cluster_of[code] && strcmp(ms_names_get(classes, code), "-1") != 0;
            kept[labeling->clusters] = code;
            cluster_of[code] = is_cluster ? labeling->clusters++ : -1;
        }
        for (int32_t node = 0; node < labeling->nodes; node++)
            if (labeling->labels[node] >= 0)
                labeling->labels[node] = cluster_of[labeling->labels[node]];
        labeling->words = ms_names_subset(classes, kept, labeling->clusters);
    }
    free(cluster_of);
    free(kept);
    return labeling->words ? MS_OK : MS_FAIL_MEMORY(context);
}

static ms_status fill_labeling(const ms_annotation *annotation, ms_labeling *labeling,
                               ms_context *context) {
    labeling->nodes = annotation->nodes;
    labeling->layers = 1;
    labeling->labels = ms_allocate((size_t)annotation->nodes, sizeof *labeling->labels);
    labeling->notes = strdup("");
    if (!labeling->labels || !labeling->notes)
        return MS_FAIL_MEMORY(context);
    if (annotation->codes) {
        memcpy(labeling->labels, annotation->codes, (size_t)annotation->nodes * sizeof(int32_t));
        return keep_clusters(annotation->classes, labeling, context);
    }
    for (int32_t node = 0; node < annotation->nodes; node++)
        if (islessgreater(annotation->values[node], floor(annotation->values[node])))
            return MS_FAIL(context, MS_ERROR_INPUT,
                           "the annotation %.200s holds measurements such as %g, and no classes; "
                           "describe tells how it differs between clusters",
                           annotation->title, annotation->values[node]);
    ms_names *classes = NULL;
    ms_status status = ms_classes_of_numbers(annotation->values, annotation->nodes,
                                             labeling->labels, &classes, context);
    if (status == MS_OK)
        status = keep_clusters(classes, labeling, context);
    ms_names_free(classes);
    return status;
}

bool ms_names_a_file(const ms_settings *settings, const char *path) {
    struct stat facts;
    return strcmp(path, "-") == 0 || ms_settings_is_attached(settings, path) ||
           (stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode));
}

static ms_status note_both(const char *path, ms_labeling *labeling, ms_context *context) {
    char title[MS_MAX_NAME];
    char *notes = NULL;
    if (asprintf(&notes, "%sread the file %s; rename it to use the annotation of that title\n",
                 labeling->notes, ms_escape(path, title, sizeof title)) < 0)
        return MS_FAIL_MEMORY(context);
    free(labeling->notes);
    labeling->notes = notes;
    return MS_OK;
}

static ms_status refuse_unknown(const char *path, const ms_annotations *annotations,
                                ms_context *context) {
    char list[400] = "";
    for (int32_t index = 0; index < ms_annotations_count(annotations); index++)
        ms_list_word(list, sizeof list, ms_cell_of(ms_annotations_get(annotations, index)->title));
    return MS_FAIL_AT(context, MS_ERROR_SYSTEM, path, 0,
                      "No such file, and no such annotation; the annotations are %s", list);
}

ms_status ms_read_labels_or_annotation(const ms_settings *settings, const char *path,
                                       const ms_dataset *dataset, const ms_annotations *annotations,
                                       ms_labeling **labeling, ms_context *context) {
    const ms_annotation *annotation = ms_annotations_find(annotations, path);
    ms_status status = MS_OK;
    *labeling = NULL;
    if (!annotations || ms_names_a_file(settings, path) || (!annotation && strchr(path, '/'))) {
        MS_TRY(ms_read_labels_for(settings, path, dataset, labeling, context));
        status = annotation ? note_both(path, *labeling, context) : MS_OK;
    } else if (annotation) {
        *labeling = ms_allocate(1, sizeof **labeling);
        status =
            *labeling ? fill_labeling(annotation, *labeling, context) : MS_FAIL_MEMORY(context);
    } else {
        return refuse_unknown(path, annotations, context);
    }
    if (status != MS_OK) {
        ms_labeling_free(*labeling);
        *labeling = NULL;
    }
    return status;
}

static void note_annotation(ms_result *self, const ms_annotation *annotation) {
    enum { EXAMPLES = 4 };
    char contents[400] = "";
    char gaps[48] = "";
    if (annotation->missing > 0)
        snprintf(gaps, sizeof gaps, "; missing for %d", annotation->missing);
    if (annotation->codes) {
        for (int32_t code = 0; code < MS_MIN(annotation->classes->count, EXAMPLES); code++)
            ms_list_word(contents, sizeof contents,
                         ms_cell_of(ms_names_get(annotation->classes, code)));
        ms_result_note(self, "annotation %.200s: %d %s (%s%s)%s", annotation->title,
                       annotation->present,
                       ms_annotation_is_identifier(annotation) ? "identifiers"
                       : annotation->present == 1              ? "class"
                                                               : "classes",
                       contents, annotation->classes->count > EXAMPLES ? ", ..." : "", gaps);
        return;
    }
    double least = NAN, greatest = NAN;
    for (int32_t node = 0; node < annotation->nodes; node++) {
        least = fmin(least, annotation->values[node]);
        greatest = fmax(greatest, annotation->values[node]);
    }
    ms_result_note(self, "annotation %.200s: numbers from %g to %g%s", annotation->title, least,
                   greatest, gaps);
}

ms_status ms_summarize_annotations(ms_result *self, ms_context *context) {
    const ms_annotations *annotations = self->workspace->annotations;
    if (!annotations)
        return MS_OK;
    json_t *list = json_array();
    for (int32_t index = 0; index < ms_annotations_count(annotations); index++) {
        const ms_annotation *one = ms_annotations_get(annotations, index);
        list = ms_json_append(list, json_pack("{so ss si si}", "title", ms_json_text(one->title),
                                              "type", one->codes ? "classes" : "numbers", "classes",
                                              one->present, "missing", one->missing));
        if (self->settings->command == MS_COMMAND_INFO)
            note_annotation(self, one);
    }
    return ms_summarize(self, context, "{so}", "annotations", list);
}
