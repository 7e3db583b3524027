/* Reading a saved exploration, of which nothing is trusted. See modscope-formats(5). */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/capture.h"
#include "analysis/labels.h"
#include "analysis/saved.h"
#include "exploration/fields.h"
#include "exploration/scope.h"

enum { MOST_LISTED = 1 << 20 };

/* After a failure, whatever these functions return may be NULL, and is only fit to be dropped. */
typedef struct reader {
    ms_archive *archive;
    const ms_settings **settings;
    int32_t settings_count;
    /* Of the scope at hand, as far as they have been read. */
    ms_scope *scope;
    const ms_clustering **clusterings;
    int32_t clustering_count;
} reader;

static bool is_well(const reader *self) {
    return self->archive->status == MS_OK;
}

/* It borrows the reader's settings. */
static ms_provenance read_provenance(reader *self, const json_t *owner) {
    const json_t *saved = json_object_get(owner, "provenance");
    int32_t place = ms_archive_count(self->archive, saved, "settings", 0, self->settings_count - 1);
    return (ms_provenance){self->settings[place],
                           ms_archive_checksum(self->archive, saved, "checksum"),
                           ms_archive_real(self->archive, saved, "resolution")};
}

/* It is borrowed likewise. */
static const ms_clustering *clustering_at(reader *self, const json_t *place) {
    json_int_t index = json_integer_value(place);
    bool sound = json_is_integer(place) && index >= 0 && index < self->clustering_count;
    return ms_archive_require(self->archive, sound, "a partition's number")
               ? self->clusterings[index]
               : NULL;
}

static const ms_clustering *optional_clustering(reader *self, const json_t *saved,
                                                const char *key) {
    return ms_archive_has(saved, key) ? clustering_at(self, json_object_get(saved, key)) : NULL;
}

static int32_t *read_labels(reader *self, const json_t *name, ms_pool *pool) {
    int32_t nodes = self->scope->workspace->nodes;
    int32_t *labels = ms_archive_items(self->archive, name, (size_t)nodes, sizeof *labels, pool);
    for (int32_t node = 0; labels && node < nodes; node++)
        if (!ms_archive_require(self->archive, labels[node] >= -1 && labels[node] < nodes,
                                "labels"))
            return NULL;
    return labels;
}

static const double *read_scores(reader *self, const json_t *name, int32_t count, ms_pool *pool) {
    const double *scores =
        count ? ms_archive_items(self->archive, name, (size_t)count, sizeof *scores, pool) : NULL;
    for (int32_t i = 0; scores && i < count; i++)
        ms_archive_require(self->archive, isfinite(scores[i]), "scores");
    return scores;
}

static const char *read_word(reader *self, const json_t *saved, const char *key) {
    const char *word = ms_known_origin(ms_archive_text(self->archive, json_object_get(saved, key)));
    ms_archive_require(self->archive, word, key);
    return word;
}

static void read_pins(reader *self, const json_t *saved, ms_draft *draft, ms_pool *scratch) {
    ms_clustering *shown = &draft->shown;
    const uint8_t *pinned = !ms_archive_has(saved, "pinned")
                                ? NULL
                                : ms_archive_items(self->archive, json_object_get(saved, "pinned"),
                                                   (size_t)shown->nodes, 1, scratch);
    for (int32_t node = 0; pinned && node < shown->nodes; node++)
        shown->pinned[node] = pinned[node];
    if (!is_well(self) ||
        !ms_archive_try(self->archive, ms_draft_count(draft, NULL, self->archive->context)) ||
        !ms_archive_has(saved, "pin_groups"))
        return;
    const int32_t *groups = read_labels(self, json_object_get(saved, "pin_groups"), scratch);
    for (int32_t node = 0; groups && node < shown->nodes; node++)
        ms_archive_require(self->archive, (groups[node] >= 0) == shown->pinned[node], "pin_groups");
    if (is_well(self))
        ms_archive_obtain(self->archive, ms_draft_group_pins(draft, groups));
}

static void read_colours(reader *self, const json_t *saved, ms_clustering *shown) {
    size_t count = (size_t)shown->clusters;
    shown->colours = ms_archive_has(saved, "colours")
                         ? ms_archive_items(self->archive, json_object_get(saved, "colours"), count,
                                            1, ms_shared_pool(shown))
                         : ms_archive_take(self->archive, count, 1, ms_shared_pool(shown));
    for (size_t i = 0; shown->colours && i < count; i++)
        ms_archive_require(self->archive, shown->colours[i] < MS_VIEW_COLOURS, "colours");
}

static void read_derivation(reader *self, const json_t *saved, ms_draft *draft) {
    ms_derivation derivation = {.provenance = read_provenance(self, saved),
                                .from = optional_clustering(self, saved, "from")};
    ms_restore_fields(self->archive, ms_derivation_fields, saved, 0, &derivation);
    ms_command command = derivation.command;
    ms_archive_require(self->archive,
                       (command == MS_COMMAND_EXPLORE || command == MS_COMMAND_CLUSTER ||
                        command == MS_COMMAND_CONSENSUS || command == MS_COMMAND_SWEEP) &&
                           (derivation.from || derivation.start != MS_START_FROM_PARTITION),
                       "derivation");
    if (is_well(self))
        ms_draft_set_derivation(draft, derivation);
}

static const ms_clustering *read_clustering(reader *self, const json_t *saved) {
    const ms_workspace *workspace = self->scope->workspace;
    ms_pool scratch = {0};
    const int32_t *labels = read_labels(self, json_object_get(saved, "labels"), &scratch);
    ms_draft *draft = labels ? ms_draft_create(workspace->nodes, NULL) : NULL;
    if (ms_archive_obtain(self->archive, draft) && draft) {
        memcpy(draft->shown.labels, labels, (size_t)workspace->nodes * sizeof *labels);
        read_pins(self, saved, draft, &scratch);
    }
    ms_pool_release(&scratch);
    if (!draft)
        return NULL;
    draft->shown.node_set = workspace->node_set;
    read_colours(self, saved, &draft->shown);
    ms_restore_fields(self->archive, ms_draft_fields, saved, workspace->nodes, draft);
    ms_archive_require(self->archive, draft->shown.edit <= self->scope->edits_made, "edit");
    if (ms_archive_has(saved, "origin"))
        draft->shown.origin = read_word(self, saved, "origin");
    const ms_draft *uncut = ms_inside(optional_clustering(self, saved, "uncut"));
    if (uncut &&
        ms_archive_require(self->archive, !uncut->uncut && !uncut->derivation.from, "uncut"))
        draft->uncut = ms_shared_hold(uncut);
    if (ms_archive_has(saved, "derivation"))
        read_derivation(self, json_object_get(saved, "derivation"), draft);
    return &draft->shown;
}

/* Holds each, and counts them as it goes. */
static void read_list(reader *self, const json_t *list, const ms_clustering **into, int *count) {
    for (size_t i = 0; i < json_array_size(list) && is_well(self); i++)
        into[(*count)++] = ms_shared_hold(clustering_at(self, json_array_get(list, i)));
}

static void read_results(reader *self, const json_t *list) {
    ms_scope *scope = self->scope;
    for (size_t i = 0; i < json_array_size(list) && is_well(self); i++) {
        const json_t *saved = json_array_get(list, i);
        ms_entry *entry = &scope->results[scope->result_count++];
        ms_restore_fields(self->archive, ms_entry_fields, saved, scope->results_made + 1, entry);
        entry->clustering =
            ms_shared_hold(clustering_at(self, json_object_get(saved, "clustering")));
        entry->method = read_word(self, saved, "method");
        entry->provenance = read_provenance(self, saved);
        ms_shared_hold(entry->provenance.settings);
    }
}

static const ms_naming *read_naming(reader *self, const json_t *saved) {
    int32_t nodes = self->scope->workspace->nodes;
    const json_t *names = ms_archive_list(self->archive, saved, "names", (size_t)nodes);
    ms_naming *naming = ms_naming_create(nodes, (int32_t)json_array_size(names));
    if (!ms_archive_obtain(self->archive, naming) || !naming)
        return naming;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *text = ms_archive_text(self->archive, json_array_get(names, i));
        ms_archive_obtain(self->archive, ms_naming_add(naming, (ms_cluster_name){text, 0}));
    }
    naming->of_node = read_labels(self, json_object_get(saved, "labels"), ms_shared_pool(naming));
    for (int32_t node = 0; naming->of_node && node < nodes; node++)
        ms_archive_require(self->archive, naming->of_node[node] < naming->count, "cluster_names");
    return naming;
}

/* A share of the one at that place, or NULL for a null. */
static const ms_naming *naming_at(reader *self, const ms_naming *const *namings, size_t count,
                                  const json_t *place) {
    size_t index = (size_t)json_integer_value(place);
    bool sound = json_is_integer(place) && index < count;
    ms_archive_require(self->archive, sound || json_is_null(place), "cluster_names");
    return sound ? ms_shared_hold(namings[index]) : NULL;
}

static void read_names(reader *self, const json_t *saved) {
    ms_archive *archive = self->archive;
    ms_scope *scope = self->scope;
    const json_t *list = ms_archive_list(archive, saved, "namings", 2 * MS_MAX_UNDO + 1);
    const ms_naming *namings[2 * MS_MAX_UNDO + 1];
    size_t count = 0;
    for (; count < json_array_size(list) && is_well(self); count++)
        namings[count] = read_naming(self, json_array_get(list, count));
    scope->naming = naming_at(self, namings, count, json_object_get(saved, "shown"));
    for (int redo = 0; redo < 2; redo++) {
        ms_undo_stack *stack = redo ? &scope->redo : &scope->undo;
        list = json_object_get(saved, redo ? "redo" : "undo");
        for (int i = 0; i < stack->count; i++)
            stack->namings[i] = naming_at(self, namings, count, json_array_get(list, (size_t)i));
    }
    while (count > 0)
        ms_shared_drop(namings[--count]);
}

static void read_significance(reader *self, const json_t *saved, ms_whole_findings *found) {
    ms_significance *test = &found->shown.significance;
    ms_restore_fields(self->archive, ms_significance_fields, saved, 0, test);
    test->planned = test->samples;
    test->labels = found->job->shown->labels;
    test->null_scores = read_scores(self, json_object_get(saved, "null_scores"), test->samples,
                                    ms_shared_pool(found));
}

static void read_consensus(reader *self, const json_t *saved, ms_findings *found) {
    ms_pool *pool = ms_shared_pool(found);
    ms_consensus *agreed = &found->consensus;
    const json_t *runs = ms_archive_list(self->archive, saved, "runs", MOST_LISTED);
    int32_t count = (int32_t)json_array_size(runs), nodes = self->scope->workspace->nodes;
    const int32_t **labels = ms_archive_take(self->archive, (size_t)count, sizeof *labels, pool);
    if (!ms_archive_require(self->archive, count > 0 && found->partition_count == 1, "consensus") ||
        !labels)
        return;
    for (int32_t i = 0; i < count; i++)
        labels[i] = read_labels(self, json_array_get(runs, (size_t)i), pool);
    ms_restore_fields(self->archive, ms_consensus_fields, saved, 0, agreed);
    agreed->ensemble = (ms_ensemble){nodes, count, labels};
    agreed->planned = count;
    agreed->labels = found->partitions[0]->labels;
    agreed->scores = read_scores(self, json_object_get(saved, "scores"), count, pool);
    agreed->stability = ms_archive_items(self->archive, json_object_get(saved, "stability"),
                                         (size_t)nodes, sizeof(double), pool);
}

static const ms_resolution *read_choice(reader *self, const json_t *saved, ms_pool *pool) {
    ms_resolution *choice = ms_archive_take(self->archive, 1, sizeof *choice, pool);
    const json_t *scales = ms_archive_list(self->archive, saved, "scales", MS_MAX_SCALES);
    if (!choice)
        return NULL;
    ms_restore_fields(self->archive, ms_resolution_fields, saved, 0, choice);
    choice->labels = read_labels(self, json_object_get(saved, "labels"), pool);
    for (size_t i = 0; i < json_array_size(scales); i++)
        ms_restore_fields(self->archive, ms_scale_fields, json_array_get(scales, i), 0,
                          &choice->scales[choice->scale_count++]);
    return choice;
}

static void read_sweep(reader *self, const json_t *saved, ms_findings *found) {
    ms_archive *archive = self->archive;
    ms_pool *pool = ms_shared_pool(found);
    ms_sweep *sweep = &found->sweep;
    int32_t count = sweep->level_count = sweep->planned = found->partition_count;
    const json_t *listed = ms_archive_list(archive, saved, "levels", MOST_LISTED);
    const json_t *plateaus = ms_archive_list(archive, saved, "plateaus", (size_t)count);
    ms_archive_require(archive, count > 0 && json_array_size(listed) == (size_t)count, "levels");
    sweep->plateau_count = (int32_t)json_array_size(plateaus);
    sweep->plateaus =
        ms_restore_structs(archive, ms_plateau_fields, plateaus, count, sizeof(ms_plateau), pool);
    ms_sweep_level *levels = ms_restore_structs(archive, ms_sweep_level_fields, listed,
                                                sweep->plateau_count, sizeof *levels, pool);
    for (int32_t i = 0; levels && i < count; i++)
        levels[i].labels = found->partitions[i]->labels;
    sweep->levels = levels;
    sweep->criterion =
        ms_pool_text(pool, ms_archive_text(archive, json_object_get(saved, "criterion")));
    ms_archive_obtain(archive, sweep->criterion);
    sweep->choice = read_choice(self, json_object_get(saved, "choice"), pool);
}

static void read_study(reader *self, const json_t *saved, ms_studies *studies) {
    ms_command kind = ms_archive_has(saved, "sweep")       ? MS_COMMAND_SWEEP
                      : ms_archive_has(saved, "consensus") ? MS_COMMAND_CONSENSUS
                                                           : MS_COMMAND_SIGNIFICANCE;
    const json_t *own = json_object_get(saved, ms_command_at((int)kind)->name);
    const json_t *partitions = ms_archive_list(self->archive, saved, "partitions", MOST_LISTED);
    ms_study_job *job = ms_study_job_create(kind, read_provenance(self, saved),
                                            clustering_at(self, json_object_get(saved, "of")));
    ms_whole_findings *whole = ms_findings_create(job, (int32_t)json_array_size(partitions));
    ms_shared_drop(job);
    if (!whole) {
        ms_archive_obtain(self->archive, false);
        return;
    }
    ms_findings *found = &whole->shown;
    found->complete = true;
    found->progress = 1;
    ms_findings_note_saved(found);
    read_list(self, partitions, found->partitions, &found->partition_count);
    if (is_well(self) && kind == MS_COMMAND_SIGNIFICANCE)
        read_significance(self, own, whole);
    else if (is_well(self))
        (kind == MS_COMMAND_SWEEP ? read_sweep : read_consensus)(self, own, found);
    if (is_well(self))
        ms_archive_obtain(self->archive, ms_studies_keep(studies, whole));
    ms_shared_drop(whole);
}

static void read_contents(reader *self, const json_t *saved, ms_studies *studies) {
    ms_archive *archive = self->archive;
    ms_scope *scope = self->scope;
    ms_restore_fields(archive, ms_scope_fields, saved, 0, scope);
    scope->edits_saved = scope->edits_made;
    const json_t *list = ms_archive_list(archive, saved, "clusterings", MOST_LISTED);
    self->clusterings =
        ms_archive_take(archive, json_array_size(list), sizeof(void *), &archive->pool);
    for (size_t i = 0; i < json_array_size(list) && is_well(self); i++) {
        const ms_clustering *read = read_clustering(self, json_array_get(list, i));
        self->clusterings[self->clustering_count++] = read;
    }
    scope->shown = ms_shared_hold(clustering_at(self, json_object_get(saved, "shown")));
    scope->best = ms_shared_hold(clustering_at(self, json_object_get(saved, "best")));
    read_list(self, ms_archive_list(archive, saved, "undo", MS_MAX_UNDO), scope->undo.at,
              &scope->undo.count);
    read_list(self, ms_archive_list(archive, saved, "redo", MS_MAX_UNDO), scope->redo.at,
              &scope->redo.count);
    if (ms_archive_has(saved, "cluster_names"))
        read_names(self, json_object_get(saved, "cluster_names"));
    read_results(self, ms_archive_list(archive, saved, "results", MS_MAX_RESULTS));
    list = ms_archive_list(archive, saved, "studies", MOST_LISTED);
    for (size_t i = 0; i < json_array_size(list) && is_well(self); i++)
        read_study(self, json_array_get(list, i), studies);
    while (self->clustering_count > 0)
        ms_shared_drop(self->clusterings[--self->clustering_count]);
}

static ms_status open_whole(reader *self, ms_workspace **workspace) {
    uint64_t checksum;
    MS_TRY(ms_input_checksum(self->settings[0], &checksum, self->archive->context));
    MS_TRY(ms_workspace_open(self->settings[0], workspace, self->archive->context));
    (*workspace)->checksum = checksum;
    return MS_OK;
}

/* It takes the files and the checksum of the scope above. `members` is shared, even on failure. */
static ms_status open_part(reader *self, const json_t *saved, const ms_settings *own,
                           int32_t **members, ms_workspace **workspace) {
    ms_archive *archive = self->archive;
    const ms_workspace *above = self->scope->workspace;
    size_t count = (size_t)ms_archive_count(archive, saved, "nodes", 2, above->nodes);
    const int32_t *nodes = ms_archive_items(archive, json_object_get(saved, "members"), count,
                                            sizeof *nodes, &archive->pool);
    for (size_t i = 0; nodes && i < count; i++)
        ms_archive_require(archive, nodes[i] > (i ? nodes[i - 1] : -1) && nodes[i] < above->nodes,
                           "members");
    const char *title = ms_archive_text(archive, json_object_get(saved, "title"));
    *members = ms_shared_new(count * sizeof *nodes, NULL);
    if (!ms_archive_obtain(archive, *members) || !nodes)
        return archive->status;
    memcpy(*members, nodes, count * sizeof *nodes);
    ms_workspace *cut;
    MS_TRY(ms_workspace_focus(above, nodes, (int32_t)count, &cut, archive->context));
    unsigned stale = ms_setting_effects(ms_setting_named("binarize"));
    ms_status status = ms_workspace_revise(cut, own, stale, workspace, archive->context);
    ms_workspace_free(cut);
    MS_TRY(status);
    (*workspace)->checksum = above->checksum;
    (*workspace)->title = ms_pool_text(ms_shared_pool(*workspace), title);
    ms_archive_obtain(archive, (*workspace)->title);
    return archive->status;
}

/* A resolution that is chosen again may come out otherwise, after a new seed or a new release. */
static ms_status keep_resolution(ms_scope *scope, double resolution, ms_context *context) {
    ms_settings *settings;
    ms_workspace *revised = NULL;
    MS_TRY(ms_settings_copy(scope->workspace->settings, &settings, context));
    ms_settings_unset(settings, "clusters");
    ms_status status = ms_settings_set_number(settings, "resolution", resolution, context);
    if (status == MS_OK)
        status = ms_scope_revise(scope, settings, MS_STALE_OBJECTIVE, &revised, context);
    if (status == MS_OK)
        ms_shared_store(&scope->workspace, revised);
    ms_settings_free(settings);
    return status;
}

/* The saved scores hold only for the graph that was. */
static ms_status rescore(ms_scope *scope, ms_context *context) {
    const ms_clustering *shown, *best;
    MS_TRY(ms_scope_carry(scope, scope->shown, scope->shown->origin, &shown, context));
    ms_shared_store(&scope->shown, shown);
    MS_TRY(ms_scope_carry(scope, scope->best, NULL, &best, context));
    ms_shared_store(&scope->best, best);
    ms_scope_note_best(scope, shown);
    return MS_OK;
}

static ms_status read_scope(reader *self, const json_t *saved, ms_exploration *into, int depth) {
    ms_archive *archive = self->archive;
    ms_provenance then = read_provenance(self, saved);
    MS_TRY(archive->status);
    ms_workspace *workspace = NULL;
    int32_t *members = NULL;
    ms_status status = depth ? open_part(self, saved, then.settings, &members, &workspace)
                             : open_whole(self, &workspace);
    if ((workspace = ms_shared_result(workspace, status)))
        status = ms_scope_create(workspace, &into->scopes[depth], archive->context);
    members = ms_shared_result(members, status);
    MS_TRY(status);
    ms_scope *scope = self->scope = into->top = into->scopes[into->depth = depth];
    scope->members = members;
    read_contents(self, saved, into->studies);
    MS_TRY(archive->status);
    if (scope->workspace->checksum != then.checksum)
        return rescore(scope, archive->context);
    return scope->workspace->resolution == then.resolution
               ? MS_OK
               : keep_resolution(scope, then.resolution, archive->context);
}

static ms_status read_all(reader *self, const ms_settings *asked, ms_exploration *into) {
    ms_archive *archive = self->archive;
    size_t count =
        json_array_size(ms_archive_list(archive, archive->document, "settings", MOST_LISTED));
    const json_t *scopes = ms_archive_list(archive, archive->document, "scopes", MS_MAX_SCOPES);
    ms_archive_require(archive, count > 0 && json_array_size(scopes) > 0, "scopes");
    self->settings = ms_archive_take(archive, count, sizeof(void *), &archive->pool);
    for (size_t i = 0; i < count && is_well(self); i++)
        self->settings[self->settings_count++] =
            ms_restore_settings(archive, i, i ? self->settings[0] : asked);
    MS_TRY(archive->status);
    for (size_t depth = 0; depth < json_array_size(scopes); depth++)
        MS_TRY(read_scope(self, json_array_get(scopes, depth), into, (int)depth));
    ms_restore_fields(archive, ms_viewpoint_fields, json_object_get(archive->document, "view"),
                      into->top->workspace->nodes, &into->viewpoint);
    return archive->status;
}

ms_status ms_restore(ms_exploration *exploration, const ms_settings *asked, ms_context *context) {
    ms_archive archive;
    reader self = {.archive = &archive};
    ms_input input = ms_settings_input(asked, ms_settings_file(asked));
    ms_archive_open(&archive, &input, context);
    ms_status status = read_all(&self, asked, exploration);
    while (self.settings_count > 0)
        ms_shared_drop(self.settings[--self.settings_count]);
    ms_archive_close(&archive);
    return status;
}
