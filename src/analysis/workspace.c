#include "analysis/workspace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/workspace_map.h>

#include "analysis/capture.h"
#include "analysis/examples.h"
#include "analysis/labels.h"
#include "analysis/saved.h"
#include "base/context.h"
#include "base/numeric.h"

/* The parts that workspaces share. Each is NULL until it is built. */
typedef struct data_part {
    ms_dataset *dataset;
} data_part;

typedef struct objective_part {
    ms_objective *objective;
    ms_resolution *choice;  /* or NULL */
    ms_label_files *labels; /* whose pins the choice borrows */
} objective_part;

typedef struct whole_workspace {
    ms_workspace shown; /* first, so that a pointer to it is one to the whole */
    ms_settings *settings;
    data_part *data;
    ms_label_files *labels;
    ms_coupling *estimate; /* shared too, and kept while a coupling is given */
    objective_part *objective;
    char *notes;
    bool focused;
} whole_workspace;

static void release_data(void *part) {
    ms_dataset_free(((data_part *)part)->dataset);
}

static void release_objective(void *part) {
    objective_part *self = part;
    ms_objective_free(self->objective);
    ms_resolution_free(self->choice);
    ms_shared_drop(self->labels);
}

static void release(void *object) {
    whole_workspace *self = object;
    ms_shared_drop(self->objective);
    ms_shared_drop(self->estimate);
    ms_shared_drop(self->labels);
    ms_shared_drop(self->data);
    ms_settings_free(self->settings);
    free(self->notes);
}

void ms_workspace_free(ms_workspace *workspace) {
    ms_shared_drop(workspace);
}

ms_workspace *ms_workspace_hold(const ms_workspace *workspace) {
    return ms_shared_hold(workspace);
}

/* With `data`, it shares that dataset; otherwise the caller is to make one. */
static ms_status begin(const ms_settings *settings, data_part *data, whole_workspace **made,
                       ms_context *context) {
    whole_workspace *self = *made = ms_shared_new(sizeof *self, release);
    if (!self ||
        !(self->data = data ? ms_shared_hold(data) : ms_shared_new(sizeof *data, release_data)))
        return MS_FAIL_MEMORY(context);
    return ms_settings_copy(settings, &self->settings, context);
}

static const char *title_of(const char *file) {
    if (strcmp(file, "-") == 0)
        return "standard input";
    const char *title = file;
    for (const char *at = file; *at; at++)
        if (*at == '/' && at[1] && at[1] != '/') /* a folder's name may end in one */
            title = at + 1;
    return title;
}

const ms_points *ms_workspace_measured_points(const ms_workspace *workspace) {
    return ms_silhouette_space(workspace->points, ms_dataset_construction(workspace->dataset),
                               workspace->settings->silhouette.metric);
}

/* Refuses the settings that this input has no use for. Loading cannot tell the first three from
 * their defaults, and a metric would be refused only when the search is over. */
static ms_status check_used(const ms_workspace *workspace, ms_context *context) {
    static const char *const of_points[] = {"graph", "neighbors", "nodes"};
    const ms_settings *settings = workspace->settings;
    bool had_points = workspace->points || workspace->layer_points || settings->load.average;
    for (size_t i = 0; !had_points && i < MS_COUNT(of_points); i++)
        if (ms_settings_has(settings, of_points[i]))
            return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, ms_settings_file(settings), 0,
                              "`%s` is for a table of features, and this was read as a graph; "
                              "`as=features` reads it as a table",
                              of_points[i]);
    bool has_distances = ms_dataset_reading(workspace->dataset) == MS_AS_DISTANCES;
    if (has_distances != (strcmp(workspace->metric, ms_metric_name(MS_METRIC_PRECOMPUTED)) == 0))
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, ms_settings_file(settings), 0,
                          "`metric=%s` does not apply, as this holds %sdistances",
                          workspace->metric, has_distances ? "" : "no ");
    return MS_OK;
}

/* Before the work, and not when it is drawn. An exploration, saved or not, may keep a strip whose
 * column has been given another role. */
static ms_status check_figure(const ms_workspace *workspace, ms_context *context) {
    const ms_settings *settings = workspace->settings;
    if (settings->view && strcmp(settings->view, ms_view_matrix_name(MS_VIEW_MARKERS)) == 0 &&
        !ms_dataset_features(workspace->dataset))
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, ms_settings_file(settings), 0,
                          "`view=markers` is for an input that has features");
    if (settings->command == MS_COMMAND_EXPLORE || settings->saved)
        return MS_OK;
    MS_TRY(ms_workspace_check_map(workspace, NULL, context));
    return ms_workspace_check_strips(workspace, context);
}

static void show_dataset(whole_workspace *self) {
    ms_workspace *shown = &self->shown;
    const ms_example *example = ms_settings_example(self->settings);
    shown->settings = self->settings;
    shown->title = example ? example->name : title_of(ms_settings_file(self->settings));
    shown->credit = example ? example->credit : NULL;
    shown->dataset = self->data->dataset;
    shown->names = ms_dataset_names(shown->dataset);
    shown->nodes = ms_names_count(shown->names);
    shown->graph = ms_dataset_graph(shown->dataset);
    shown->points = ms_dataset_points(shown->dataset);
    self->settings->metric_builds_graph =
        ms_dataset_reading(shown->dataset) == MS_AS_FEATURES &&
        ms_dataset_construction(shown->dataset)->similarity == MS_SIMILARITY_KNN;
    ms_metric metric = self->settings->silhouette.metric;
    const ms_points *points =
        shown->points ? shown->points : ms_dataset_layer_points(shown->dataset, 0);
    shown->metric = ms_metric_name(ms_silhouette_metric(
        ms_silhouette_space(points, ms_dataset_construction(shown->dataset), metric), metric));
}

static ms_status show_layers(whole_workspace *self, ms_context *context) {
    ms_workspace *shown = &self->shown;
    size_t files = ms_settings_file_count(self->settings);
    if (files > 1) {
        char title[MS_MESSAGE_SIZE];
        snprintf(title, sizeof title, "%s and %zu more", shown->title, files - 1);
        shown->title = ms_pool_text(ms_shared_pool(self), title);
    }
    if (ms_dataset_layer_points(shown->dataset, 0)) {
        int32_t count = ms_graph_layers(shown->graph)->count;
        const ms_points **points =
            ms_pool_take(ms_shared_pool(self), (size_t)count, sizeof(ms_points *));
        for (int32_t s = 0; points && s < count; s++)
            points[s] = ms_dataset_layer_points(shown->dataset, s);
        shown->layer_points = points;
    }
    return ms_shared_pool(self)->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static ms_status show_coupling(whole_workspace *self, ms_context *context) {
    ms_workspace *shown = &self->shown;
    ms_settings *settings = self->settings;
    if (!shown->graph || !ms_graph_layers(shown->graph) ||
        !ms_setting_applies(ms_setting_named("coupling"), settings->command))
        return MS_OK;
    if (ms_settings_is_auto(settings, "coupling")) {
        if (!self->estimate) {
            double start = ms_clock();
            if (!(self->estimate = ms_shared_new(sizeof *self->estimate, NULL)))
                return MS_FAIL_MEMORY(context);
            MS_TRY(ms_coupling_estimate(shown->graph, self->estimate, context));
            shown->coupling_seconds = ms_clock() - start;
        }
        shown->estimate = self->estimate;
        settings->objective.coupling = self->estimate->coupling;
    }
    shown->coupling = settings->objective.coupling;
    return MS_OK;
}

static ms_status show_labels(whole_workspace *self, ms_context *context) {
    ms_workspace *shown = &self->shown;
    if (!self->labels)
        MS_TRY(ms_label_files_read(self->settings, shown->dataset, &self->labels, context));
    shown->annotations = self->labels->annotations;
    shown->initial_names = self->labels->initial_names;
    shown->initial = self->labels->initial;
    shown->initial_count = self->labels->initial_count;
    shown->pins = self->labels->pins;
    shown->reference = self->labels->reference;
    shown->classes = self->labels->classes;
    char *notes = NULL;
    if (asprintf(&notes, "%s%s%s%s", ms_dataset_notes(shown->dataset),
                 self->labels->notes ? self->labels->notes : "",
                 shown->estimate ? shown->estimate->account : "", shown->estimate ? "\n" : "") < 0)
        return MS_FAIL_MEMORY(context);
    shown->notes = self->notes = notes;
    return MS_OK;
}

static ms_status choose_resolution(whole_workspace *self, ms_context *context) {
    double start = ms_clock();
    self->objective->labels = ms_shared_hold(self->labels);
    MS_TRY(ms_workspace_choose(&self->shown, self->shown.pins, self->settings->clusters,
                               &self->objective->choice, context));
    self->shown.choice_seconds = ms_clock() - start;
    return MS_OK;
}

static ms_status show_objective(whole_workspace *self, ms_context *context) {
    if (!ms_setting_applies(ms_setting_named("objective"), self->settings->command))
        return MS_OK;
    if (!self->objective) {
        if (!(self->objective = ms_shared_new(sizeof *self->objective, release_objective)))
            return MS_FAIL_MEMORY(context);
        if (self->settings->clusters > 0 || ms_workspace_chooses(&self->shown))
            MS_TRY(choose_resolution(self, context));
    }
    objective_part *part = self->objective;
    ms_objective_options *options = &self->settings->objective;
    if (part->choice)
        options->resolution = part->choice->resolution;
    else if (!ms_settings_has(self->settings, "resolution"))
        ms_settings_unset(self->settings, "resolution"); /* it may hold an earlier choice */
    if (!part->objective)
        MS_TRY(ms_objective_create(self->shown.graph, options, &part->objective, context));
    self->shown.objective = part->objective;
    self->shown.choice = part->choice;
    self->shown.resolution = options->resolution;
    return MS_OK;
}

/* Given the dataset, builds the parts that are still missing. */
static ms_status complete(whole_workspace *self, ms_context *context) {
    show_dataset(self);
    MS_TRY(show_layers(self, context));
    MS_TRY(check_used(&self->shown, context));
    MS_TRY(show_coupling(self, context));
    MS_TRY(show_labels(self, context));
    MS_TRY(check_figure(&self->shown, context));
    return show_objective(self, context);
}

static ms_status finish(whole_workspace *self, ms_status status, ms_workspace **workspace,
                        ms_context *context) {
    if (status == MS_OK)
        status = complete(self, context);
    *workspace = ms_shared_result(self, status);
    return status;
}

static bool shows_features(const ms_settings *settings) {
    return settings->command == MS_COMMAND_EXPLORE || settings->command == MS_COMMAND_DESCRIBE ||
           settings->command == MS_COMMAND_INFO || settings->figure || settings->view ||
           settings->strips.count > 0 || settings->map.axes || settings->map.colour ||
           settings->markers || settings->top_markers > 0 || settings->suggest_names;
}

static ms_status load_files(const ms_settings *settings, const ms_load_options *options,
                            ms_dataset **dataset, ms_context *context) {
    size_t count = ms_settings_file_count(settings);
    ms_attachment *inputs = ms_allocate(count, sizeof *inputs);
    if (!inputs)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < count; i++)
        inputs[i] = ms_settings_attachment(settings, ms_settings_file_at(settings, i));
    ms_status status = ms_load_layers(inputs, (int32_t)count, options, dataset, context);
    free(inputs);
    return status;
}

static ms_status load(const ms_settings *settings, ms_dataset **dataset, ms_context *context) {
    const ms_example *example = ms_settings_example(settings);
    ms_attachment input =
        example ? (ms_attachment){example->name, NULL, example->bytes, example->size, NULL}
                : ms_settings_attachment(settings, ms_settings_file(settings));
    ms_load_options options = settings->load;
    if (ms_settings_imply_layers(settings))
        options.layering = MS_LAYERS_ORDERED;
    options.without_features = !shows_features(settings);
    if (options.names_file) {
        ms_attachment names = ms_settings_attachment(settings, options.names_file);
        options.names_bytes = names.bytes;
        options.names_size = names.size;
    }
    options.guesses_axis = !ms_settings_has(settings, "nodes");
    options.guesses_graph =
        !ms_settings_has(settings, "graph") && !ms_settings_has(settings, "neighbors");
    if (ms_settings_file_count(settings) > 1 && ms_asks_for_layers(&options))
        return load_files(settings, &options, dataset, context);
    if (input.arrays)
        return ms_load_arrays(input.name, input.arrays, &options, dataset, context);
    if (input.bytes)
        return ms_load_memory(input.name, input.bytes, input.size, &options, dataset, context);

    return ms_load(input.name, &options, dataset, context);
}

/* A saved partition goes by position, so it means nothing for other nodes. Only the first load
 * is held to them: an exploration may go on to others. */
static ms_status check_nodes(whole_workspace *self, ms_context *context) {
    uint64_t expected = self->settings->names_checksum;
    self->settings->names_checksum = 0;
    if (expected && expected != ms_names_checksum(ms_dataset_names(self->data->dataset)))
        return MS_FAIL_AT(context, MS_ERROR_INPUT, ms_settings_file(self->settings), 0,
                          "its nodes are not those of the saved exploration; `input=FILE` names "
                          "the file that was explored");
    return MS_OK;
}

ms_status ms_workspace_open(const ms_settings *settings, ms_workspace **workspace,
                            ms_context *context) {
    double start = ms_clock();
    whole_workspace *self = NULL;
    ms_settings *expanded = NULL;
    *workspace = NULL;
    MS_TRY(ms_settings_expand(settings, &expanded, context));
    ms_status status = begin(expanded, NULL, &self, context);
    ms_settings_free(expanded);
    if (status == MS_OK)
        status = load(self->settings, &self->data->dataset, context);
    if (status == MS_OK)
        status = check_nodes(self, context);
    MS_TRY(finish(self, status, workspace, context));
    (*workspace)->load_seconds =
        ms_clock() - start - (*workspace)->coupling_seconds - (*workspace)->choice_seconds;
    return MS_OK;
}

ms_status ms_workspace_revise(const ms_workspace *old, const ms_settings *settings, unsigned stale,
                              ms_workspace **workspace, ms_context *context) {
    if (stale & MS_STALE_LOAD)
        return ms_workspace_open(settings, workspace, context);
    const whole_workspace *before = (const whole_workspace *)old;
    whole_workspace *self = NULL;
    ms_status status =
        begin(settings, stale & MS_STALE_TRANSFORMS ? NULL : before->data, &self, context);
    if (status != MS_OK)
        return finish(self, status, workspace, context);
    self->focused = before->focused;
    if (!(stale & MS_STALE_TRANSFORMS) || before->focused)
        self->estimate = ms_shared_hold(before->estimate);
    self->shown.load_seconds = old->load_seconds;
    if (!(stale & MS_STALE_LABELS) || before->focused)
        self->labels = ms_shared_hold(before->labels);
    if (stale & MS_STALE_TRANSFORMS)
        status = ms_dataset_transformed(old->dataset, &settings->load.transform,
                                        &self->data->dataset, context);
    else if (!(stale & MS_STALE_OBJECTIVE))
        self->objective = ms_shared_hold(before->objective);
    return finish(self, status, workspace, context);
}

ms_status ms_workspace_focus(const ms_workspace *whole, const int32_t *nodes, int32_t count,
                             ms_workspace **workspace, ms_context *context) {
    whole_workspace *self = NULL;
    ms_status status = begin(whole->settings, NULL, &self, context);
    if (status == MS_OK) {
        self->focused = true;
        self->estimate = ms_shared_hold(((const whole_workspace *)whole)->estimate);
        status = ms_dataset_subset(whole->dataset, nodes, count, &self->data->dataset, context);
    }
    if (status == MS_OK)
        status = ms_label_files_subset(((const whole_workspace *)whole)->labels, nodes, count,
                                       &self->labels, context);
    return finish(self, status, workspace, context);
}
