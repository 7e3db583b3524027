#include "app/workspace.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/examples.h"
#include "app/labels.h"
#include "app/message.h"
#include "app/spool.h"
#include "base/context.h"
#include "base/memory.h"
#include "base/numeric.h"

/* In the order that they are built: each may point into those before it. */
enum { DATASET, LABELS, OBJECTIVE, PARTS };

typedef struct part {
    atomic_int users;
    union {
        ms_dataset *dataset;
        app_labels *labels;
        ms_objective *objective;
    };
} part;

typedef struct workspace_parts {
    app_workspace shown; /* first, so that a pointer to it is one to the whole */
    part *parts[PARTS];
    char *title, *notes;
    bool focused;
} workspace_parts;

void app_workspace_free(app_workspace *workspace) {
    workspace_parts *self = (workspace_parts *)workspace;
    if (!self)
        return;
    for (int i = PARTS - 1; i >= 0; i--) {
        part *held = self->parts[i];
        if (!held || atomic_fetch_sub(&held->users, 1) > 1)
            continue;
        if (i == DATASET)
            ms_dataset_free(held->dataset);
        else if (i == LABELS)
            app_labels_free(held->labels);
        else
            ms_objective_free(held->objective);
        free(held);
    }
    free(self->title);
    free(self->notes);
    free(self);
}

/* A workspace that has those parts of `old` whose bits are in `kept`, and empty ones otherwise. */
static ms_status begin(const char *title, const workspace_parts *old, unsigned kept,
                       workspace_parts **made, ms_context *context) {
    workspace_parts *self = *made = ms_allocate(1, sizeof *self);
    if (!self)
        return MS_FAIL_MEMORY(context);
    self->shown.title = self->title = strdup(title);
    for (int i = 0; i < PARTS; i++) {
        self->parts[i] = kept >> i & 1 ? old->parts[i] : ms_allocate(1, sizeof(part));
        if (!self->parts[i] || !self->title)
            return MS_FAIL_MEMORY(context);
        atomic_fetch_add(&self->parts[i]->users, 1);
    }
    return MS_OK;
}

static const app_example *example_of(const app_settings *settings) {
    int index = 0;
    while (settings->example && strcmp(app_example_at(index)->name, settings->example) != 0)
        index++;
    return app_example_at(index);
}

static bool needs_objective(app_command command) {
    return command != APP_SILHOUETTE && command != APP_INFO && command != APP_CONVERT;
}

/* Given the dataset, builds the parts that are still empty. */
static ms_status complete(workspace_parts *self, const app_settings *settings,
                          ms_context *context) {
    app_workspace *shown = &self->shown;
    shown->credit = settings->file ? NULL : example_of(settings)->credit;
    shown->dataset = self->parts[DATASET]->dataset;
    shown->names = ms_dataset_names(shown->dataset);
    shown->nodes = ms_names_count(shown->names);
    shown->graph = ms_dataset_graph(shown->dataset);
    shown->points = ms_dataset_points(shown->dataset);

    if (!self->parts[LABELS]->labels)
        MS_TRY(app_labels_read(settings, shown->names, &self->parts[LABELS]->labels, context));
    const app_labels *labels = self->parts[LABELS]->labels;
    shown->initial = labels->initial;
    shown->initial_count = labels->initial_count;
    shown->pins = labels->pins;
    shown->reference = labels->reference;
    shown->classes = labels->classes;

    if (!self->parts[OBJECTIVE]->objective && needs_objective(settings->command))
        MS_TRY(ms_objective_create(shown->graph, &settings->objective,
                                   &self->parts[OBJECTIVE]->objective, context));
    shown->objective = self->parts[OBJECTIVE]->objective;

    char *notes = NULL;
    if (asprintf(&notes, "%s%s", ms_dataset_notes(shown->dataset),
                 labels->notes ? labels->notes : "") < 0)
        return MS_FAIL_MEMORY(context);
    shown->notes = self->notes = strdup(notes);
    if (self->notes)
        app_reword(notes, self->notes, strlen(notes) + 1);
    free(notes);
    return self->notes ? MS_OK : MS_FAIL_MEMORY(context);
}

static ms_status finish(workspace_parts *self, ms_status status, const app_settings *settings,
                        app_workspace **workspace, ms_context *context) {
    if (status == MS_OK)
        status = complete(self, settings, context);
    *workspace = status == MS_OK ? &self->shown : NULL;
    if (status != MS_OK)
        app_workspace_free((app_workspace *)self);
    return status;
}

static const char *title_of(const app_settings *settings) {
    if (!settings->file)
        return example_of(settings)->name;
    if (strcmp(settings->file, "-") == 0)
        return "standard input";
    const char *slash = strrchr(settings->file, '/');
    return slash ? slash + 1 : settings->file;
}

static ms_status load(const app_settings *settings, ms_dataset **dataset, ms_context *context) {
    if (!settings->file) {
        const app_example *example = example_of(settings);
        return ms_load_memory(example->name, example->bytes, example->size, &settings->load,
                              dataset, context);
    }
    if (settings->command == APP_EXPLORE && strcmp(settings->file, "-") == 0)
        MS_TRY(app_rewind_input(context));
    return ms_load(settings->file, &settings->load, dataset, context);
}

/* Refuses the settings that this input has no use for. The library cannot tell the first three from
 * its defaults, and would refuse a metric only when the search is over. */
static ms_status check_used(const app_settings *settings, const ms_dataset *dataset,
                            ms_context *context) {
    static const char *const of_points[] = {"graph", "neighbors", "nodes"};
    for (size_t i = 0; !ms_dataset_points(dataset) && i < MS_COUNT(of_points); i++)
        if (app_given(settings, of_points[i]))
            return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, settings->file, 0,
                              "--%s is for a table of features, and this was read as a graph; "
                              "--as features reads it as a table",
                              of_points[i]);
    bool has_distances = ms_dataset_reading(dataset) == MS_AS_DISTANCES;
    ms_metric metric =
        ms_silhouette_metric(ms_dataset_points(dataset), settings->silhouette.metric);
    if (has_distances != (metric == MS_METRIC_PRECOMPUTED))
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, settings->file, 0,
                          "--metric %s does not apply, as this holds %sdistances",
                          ms_metric_name(metric), has_distances ? "" : "no ");
    return MS_OK;
}

ms_status app_open(const app_settings *settings, app_workspace **workspace, ms_context *context) {
    double start = ms_clock();
    workspace_parts *self = NULL;
    ms_status status = begin(title_of(settings), NULL, 0, &self, context);
    if (status == MS_OK)
        status = load(settings, &self->parts[DATASET]->dataset, context);
    if (status == MS_OK)
        status = check_used(settings, self->parts[DATASET]->dataset, context);
    MS_TRY(finish(self, status, settings, workspace, context));
    (*workspace)->load_seconds = ms_clock() - start;
    return MS_OK;
}

ms_status app_revise(const app_workspace *old, const app_settings *settings, unsigned stale,
                     app_workspace **workspace, ms_context *context) {
    if (stale & APP_STALE_LOAD)
        return app_open(settings, workspace, context);
    const workspace_parts *before = (const workspace_parts *)old;
    unsigned kept = 0;
    if (!(stale & APP_STALE_TRANSFORMS))
        kept |= 1U << DATASET | (stale & APP_STALE_OBJECTIVE ? 0 : 1U << OBJECTIVE);
    if (!(stale & APP_STALE_LABELS) || before->focused)
        kept |= 1U << LABELS;

    workspace_parts *self = NULL;
    ms_status status = begin(old->title, before, kept, &self, context);
    if (status == MS_OK) {
        self->focused = before->focused;
        self->shown.load_seconds = old->load_seconds;
        if (stale & APP_STALE_TRANSFORMS)
            status = ms_dataset_transformed(old->dataset, &settings->load.transform,
                                            &self->parts[DATASET]->dataset, context);
    }
    return finish(self, status, settings, workspace, context);
}

ms_status app_focus(const app_workspace *whole, const app_settings *settings, const int32_t *nodes,
                    int32_t count, app_workspace **workspace, ms_context *context) {
    const app_labels *labels = ((const workspace_parts *)whole)->parts[LABELS]->labels;
    workspace_parts *self = NULL;
    ms_status status = begin(whole->title, NULL, 0, &self, context);
    if (status == MS_OK) {
        self->focused = true;
        status = ms_dataset_subset(whole->dataset, nodes, count, &self->parts[DATASET]->dataset,
                                   context);
    }
    if (status == MS_OK)
        status = app_labels_subset(labels, nodes, count, &self->parts[LABELS]->labels, context);
    return finish(self, status, settings, workspace, context);
}
