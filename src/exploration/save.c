/* Writing a saved exploration. See modscope-formats(5). */
#include <stdlib.h>
#include <string.h>

#include "analysis/outputs.h"
#include "analysis/saved.h"
#include "analysis/summary.h"
#include "exploration/fields.h"
#include "exploration/scope.h"

/* Objects that are saved once, and then named by their place in a list. */
typedef struct register_of {
    json_t *list;
    const void **objects;
    size_t capacity;
} register_of;

typedef struct saver {
    ms_archive archive;
    const ms_settings *whole;
    register_of settings;
    register_of clusterings, namings; /* of the scope at hand */
    const ms_findings **studies;      /* held, for their arrays are read at the end */
    size_t study_count, study_capacity;
} saver;

/* NULL if it is not there yet. */
static json_t *look_up(const register_of *self, const void *object) {
    for (size_t i = 0; i < json_array_size(self->list); i++)
        if (self->objects[i] == object)
            return json_integer((json_int_t)i);
    return NULL;
}

static json_t *enter(register_of *self, const void *object, json_t *saved) {
    size_t place = json_array_size(self->list);
    if (!MS_RESERVE(self->objects, self->capacity, place + 1)) {
        json_decref(saved);
        return NULL;
    }
    self->objects[place] = object;
    return json_array_append_new(self->list, saved) == 0 ? json_integer((json_int_t)place) : NULL;
}

static json_t *save_settings(saver *self, const ms_settings *settings) {
    json_t *place = look_up(&self->settings, settings);
    return place ? place
                 : enter(&self->settings, settings, ms_save_settings(settings, self->whole));
}

static json_t *save_provenance(saver *self, ms_provenance provenance) {
    return json_pack("{so so sf}", "settings", save_settings(self, provenance.settings), "checksum",
                     ms_archive_put_checksum(provenance.checksum), "resolution",
                     provenance.resolution);
}

static json_t *save_labels(saver *self, const int32_t *labels, int32_t nodes) {
    return ms_archive_put_items(&self->archive, labels, (size_t)nodes, sizeof *labels);
}

static json_t *save_reals(saver *self, const double *reals, int32_t count) {
    return ms_archive_put_items(&self->archive, count ? reals : NULL, (size_t)count, sizeof *reals);
}

/* Those that it names come before it in the list. Their chain is short: see MS_MAX_DERIVATION. */
// NOLINTNEXTLINE(misc-no-recursion)
static json_t *save_clustering(saver *self, const ms_clustering *shown) {
    json_t *place = shown ? look_up(&self->clusterings, shown) : json_null();
    if (place)
        return place;
    const ms_draft *draft = ms_inside(shown);
    const ms_derivation *derivation = &draft->derivation;
    json_t *derived = json_null();
    if (derivation->command != MS_COMMAND_EXPLORE || derivation->from)
        derived =
            ms_save_fields(ms_derivation_fields, derivation,
                           json_pack("{so so}", "from", save_clustering(self, derivation->from),
                                     "provenance", save_provenance(self, derivation->provenance)));
    size_t nodes = (size_t)shown->nodes;
    bool has_pins = memchr(shown->pinned, true, nodes);
    json_t *saved = json_pack(
        "{so so so so ss? so so}", "labels", save_labels(self, shown->labels, shown->nodes),
        "pinned", ms_archive_put_items(&self->archive, has_pins ? shown->pinned : NULL, nodes, 1),
        "pin_groups", save_labels(self, draft->opening ? draft->pin_groups : NULL, shown->nodes),
        "colours", ms_archive_put_items(&self->archive, shown->colours, (size_t)shown->clusters, 1),
        "origin", shown->origin, "uncut", save_clustering(self, draft->uncut), "derivation",
        derived);
    return enter(&self->clusterings, shown, ms_save_fields(ms_draft_fields, draft, saved));
}

static json_t *save_clusterings(saver *self, const ms_clustering *const *clusterings, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        list = ms_json_append(list, save_clustering(self, clusterings[i]));
    return list;
}

static json_t *save_naming(saver *self, const ms_naming *naming) {
    json_t *place = naming ? look_up(&self->namings, naming) : json_null();
    if (place)
        return place;
    json_t *names = json_array();
    for (int32_t i = 0; i < naming->count; i++)
        names = ms_json_append(names, ms_archive_put_text(naming->names[i].text));
    return enter(&self->namings, naming,
                 json_pack("{so so}", "names", names, "labels",
                           save_labels(self, naming->of_node, naming->nodes)));
}

static json_t *save_stack_namings(saver *self, const ms_undo_stack *stack) {
    json_t *list = json_array();
    for (int i = 0; i < stack->count; i++)
        list = ms_json_append(list, save_naming(self, stack->namings[i]));
    return list;
}

static json_t *save_names(saver *self, const ms_scope *scope) {
    self->namings.list = json_array();
    return json_pack("{so so so so}", "shown", save_naming(self, scope->naming), "undo",
                     save_stack_namings(self, &scope->undo), "redo",
                     save_stack_namings(self, &scope->redo), "namings", self->namings.list);
}

static json_t *save_results(saver *self, const ms_scope *scope) {
    json_t *list = json_array();
    for (const ms_entry *entry = scope->results; entry < scope->results + scope->result_count;
         entry++) {
        json_t *saved = json_pack("{so ss so}", "clustering",
                                  save_clustering(self, entry->clustering), "method", entry->method,
                                  "provenance", save_provenance(self, entry->provenance));
        list = ms_json_append(list, ms_save_fields(ms_entry_fields, entry, saved));
    }
    return list;
}

static json_t *save_significance(saver *self, const ms_significance *test) {
    json_t *scores = save_reals(self, test->null_scores, test->samples);
    return ms_save_fields(ms_significance_fields, test, json_pack("{so}", "null_scores", scores));
}

static json_t *save_consensus(saver *self, const ms_consensus *agreed) {
    const ms_ensemble *ensemble = &agreed->ensemble;
    json_t *runs = json_array();
    for (int32_t i = 0; i < ensemble->count; i++)
        runs = ms_json_append(runs, save_labels(self, ensemble->labels[i], ensemble->nodes));
    return ms_save_fields(ms_consensus_fields, agreed,
                          json_pack("{so so so}", "runs", runs, "scores",
                                    save_reals(self, agreed->scores, ensemble->count), "stability",
                                    save_reals(self, agreed->stability, ensemble->nodes)));
}

static json_t *save_choice(saver *self, const ms_resolution *choice, int32_t nodes) {
    if (!choice)
        return json_null();
    json_t *scales =
        ms_save_structs(ms_scale_fields, choice->scales, choice->scale_count, sizeof(ms_scale));
    return ms_save_fields(
        ms_resolution_fields, choice,
        json_pack("{so so}", "labels", save_labels(self, choice->labels, nodes), "scales", scales));
}

static json_t *save_sweep(saver *self, const ms_sweep *sweep, int32_t nodes) {
    return json_pack("{so so so so}", "levels",
                     ms_save_structs(ms_sweep_level_fields, sweep->levels, sweep->level_count,
                                     sizeof(ms_sweep_level)),
                     "plateaus",
                     ms_save_structs(ms_plateau_fields, sweep->plateaus, sweep->plateau_count,
                                     sizeof(ms_plateau)),
                     "criterion", ms_archive_put_text(sweep->criterion), "choice",
                     save_choice(self, sweep->choice, nodes));
}

static json_t *save_study(saver *self, const ms_whole_findings *whole) {
    const ms_findings *found = &whole->shown;
    const ms_study_job *job = whole->job;
    json_t *own =
        found->kind == MS_COMMAND_SIGNIFICANCE ? save_significance(self, &found->significance)
        : found->kind == MS_COMMAND_CONSENSUS  ? save_consensus(self, &found->consensus)
                                               : save_sweep(self, &found->sweep, job->shown->nodes);
    return json_pack("{so so so so}", "of", save_clustering(self, job->shown), "provenance",
                     save_provenance(self, job->provenance), "partitions",
                     save_clusterings(self, found->partitions, found->partition_count),
                     ms_command_at((int)found->kind)->name, own);
}

static json_t *save_studies(saver *self, ms_studies *studies, int node_set) {
    json_t *list = json_array();
    for (size_t i = 0;
         ms_reserve(&self->studies, &self->study_capacity, self->study_count + 1, sizeof(void *));
         i++) {
        const ms_whole_findings *found = ms_studies_complete_at(studies, node_set, i);
        if (!found)
            return list;
        self->studies[self->study_count++] = &found->shown;
        list = ms_json_append(list, save_study(self, found));
    }
    json_decref(list);
    return NULL;
}

static json_t *save_scope(saver *self, const ms_scope *scope, ms_studies *studies) {
    const ms_workspace *workspace = scope->workspace;
    self->clusterings.list = json_array();
    json_t *saved = json_pack(
        "{so so si so so so so so so so so so}", "provenance",
        save_provenance(self, ms_provenance_of(workspace)), "title",
        ms_archive_put_text(workspace->title), "nodes", workspace->nodes, "members",
        save_labels(self, scope->members, workspace->nodes), "shown",
        save_clustering(self, scope->shown), "best", save_clustering(self, scope->best), "undo",
        save_clusterings(self, scope->undo.at, scope->undo.count), "redo",
        save_clusterings(self, scope->redo.at, scope->redo.count), "results",
        save_results(self, scope), "studies", save_studies(self, studies, workspace->node_set),
        "clusterings", self->clusterings.list, "cluster_names", save_names(self, scope));
    return ms_save_fields(ms_scope_fields, scope, saved);
}

static ms_status write_archive(saver *self, const ms_snapshot *snapshot,
                               const ms_viewpoint *viewpoint, const char *table) {
    ms_archive *archive = &self->archive;
    const ms_whole_snapshot *whole = ms_behind(snapshot);
    const ms_scope *root = whole->scopes[0];
    self->whole = root->workspace->settings;
    self->settings.list = json_array();
    json_t *first = save_settings(self, self->whole), *scopes = json_array();
    ms_archive_obtain(archive, first && table);
    json_decref(first);
    for (int depth = 0; depth <= snapshot->depth; depth++)
        scopes = ms_json_append(scopes, save_scope(self, whole->scopes[depth], whole->studies));
    ms_viewpoint view =
        viewpoint ? *viewpoint : (ms_viewpoint){.outlines = true, .node = -1, .column = -1};
    if (MS_MAX(view.node, view.column) >= snapshot->shown->nodes ||
        MS_MIN(view.node, view.column) < -1)
        view.node = view.column = -1;
    ms_save_input(archive, root->workspace);
    ms_archive_add(archive, "{so s{so sb sb sb} so so}", "settings", self->settings.list,
                   "partition", "table",
                   ms_archive_put_items(archive, table, table ? strlen(table) : 0, 1), "found",
                   !ms_inside(root->shown)->opening || root->workspace->initial_count > 0, "pinned",
                   root->shown->pins > 0, "by_hand", ms_inside(root->shown)->by_hand, "view",
                   ms_save_fields(ms_viewpoint_fields, &view, json_object()), "scopes", scopes);
    const char **inputs = ms_list_inputs(self->whole, &archive->pool);
    ms_archive_obtain(archive, inputs);
    return ms_archive_commit(archive, inputs);
}

static ms_status save(const ms_snapshot *snapshot, const ms_viewpoint *viewpoint, const char *path,
                      bool for_good, ms_context *context) {
    if (!ms_is_saved_exploration(path))
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                          "the name of a saved exploration ends in " MS_SAVED_EXTENSION);
    saver self = {0};
    const ms_scope *root = ms_behind(snapshot)->scopes[0];
    const char *const *names = NULL;
    ms_status status = ms_archive_create(&self.archive, path, context);
    if (status == MS_OK)
        status = ms_naming_apply(root->naming, root->shown, &self.archive.pool, &names, context);
    char *table = ms_clustering_table(root->shown, names, NULL);
    if (status == MS_OK)
        status = write_archive(&self, snapshot, viewpoint, table);
    ms_archive_close(&self.archive);
    for (size_t i = 0; i < self.study_count; i++) {
        if (for_good && status == MS_OK)
            ms_findings_note_saved(self.studies[i]);
        ms_shared_drop(self.studies[i]);
    }
    free(self.studies);
    free(self.settings.objects);
    free(self.clusterings.objects);
    free(self.namings.objects);
    free(table);
    return status;
}

ms_status ms_snapshot_save(const ms_snapshot *snapshot, const ms_viewpoint *viewpoint,
                           const char *path, ms_context *context) {
    return save(snapshot, viewpoint, path, false, context);
}

ms_status ms_exploration_save(ms_exploration *self, const ms_viewpoint *viewpoint, const char *path,
                              ms_context *context) {
    const ms_snapshot *snapshot;
    for (int depth = 0; depth <= self->depth; depth++)
        MS_TRY(ms_scope_record_run(self->scopes[depth], context));
    MS_TRY(ms_exploration_snapshot(self, &snapshot, context));
    ms_status status = save(snapshot, viewpoint, path, true, context);
    ms_shared_drop(snapshot);
    MS_TRY(status);
    for (int depth = 0; depth <= self->depth; depth++) {
        ms_scope_settle_edit(self->scopes[depth], 0);
        self->scopes[depth]->names_saved = ms_next_serial();
    }
    ms_tell(self, MS_ADVICE_NONE, "Saved %s.", path);
    return MS_OK;
}
