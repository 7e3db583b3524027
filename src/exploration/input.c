/* Opening inputs, and changing settings. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/workspace_map.h>

#include "analysis/capture.h"
#include "analysis/saved.h"
#include "exploration/scope.h"

enum {
    MOST_NODES_TO_WATCH_SINGLY = 2000,
    OF_THE_INPUT = MS_STALE_LOAD | MS_STALE_TRANSFORMS | MS_STALE_LABELS
};

static void note_input(const ms_exploration *self) {
    const ms_workspace *workspace = self->top->workspace;
    bool plain_example =
        workspace->credit && strcspn(workspace->notes, "\n") + 1 == strlen(workspace->notes);
    ms_tell_lines(self, plain_example ? workspace->credit : workspace->notes);
}

ms_status ms_show_chosen(ms_exploration *self, const int32_t *labels, ms_context *context) {
    const ms_scope *top = self->top;
    ms_draft *made;
    MS_TRY(
        ms_clustering_derive(top->workspace, top->shown, labels, top->shown, NAN, &made, context));
    made->shown.origin = ms_known_origin("chosen");
    made->by_hand &= top->shown->pins > 0;
    ms_status status = ms_exploration_adopt(self, &made->shown, true, context);
    ms_shared_drop(made);
    return status;
}

/* Several files of `init`, such as checkpoints, are results to look through. */
static ms_status list_files(ms_scope *scope, ms_context *context) {
    const ms_workspace *of = scope->workspace;
    for (int i = 0; of->initial_count > 1 && i < of->initial_count; i++) {
        ms_draft *draft = ms_draft_create(of->nodes, NULL);
        if (draft)
            memcpy(draft->shown.labels, of->initial[i], (size_t)of->nodes * sizeof **of->initial);
        const ms_clustering *before = i ? scope->results[scope->result_count - 1].clustering : NULL;
        MS_TRY(ms_draft_finish(draft, of, before, NAN, context));
        ms_scope_list(scope, (ms_entry){&draft->shown, .method = ms_known_origin("file"),
                                        .seconds = NAN, .given = i + 1});
        ms_shared_drop(draft);
    }
    return MS_OK;
}

/* Closes all that was open, for an input of other nodes. */
static ms_status replace(ms_exploration *self, const ms_workspace *loaded, ms_context *context) {
    ms_settings settings = *loaded->settings;
    if (!ms_settings_has(&settings, "method"))
        settings.optimizer.method =
            loaded->nodes <= MOST_NODES_TO_WATCH_SINGLY ? "monte-carlo" : "evolve";
    ms_workspace *workspace;
    ms_scope *opened;
    MS_TRY(ms_workspace_revise(loaded, &settings, 0, &workspace, context));
    workspace->checksum = loaded->checksum;
    MS_TRY(ms_scope_open(workspace, &opened, context));
    ms_status status = list_files(opened, context);
    if (status == MS_OK)
        status = ms_rescue_from(self, 0, 0, context);
    if (!ms_shared_result(opened, status))
        return status;
    ms_close_scopes(self, 0);
    self->top = self->scopes[0] = opened;
    note_input(self);
    if (!workspace->choice)
        return MS_OK;
    ms_tell_lines(self, workspace->choice->account);
    return settings.clusters > 0 ? ms_show_chosen(self, workspace->choice->labels, context) : MS_OK;
}

static bool have_same_nodes(const ms_workspace *left, const ms_workspace *right) {
    if (left->nodes != right->nodes)
        return false;
    for (int32_t node = 0; left->names != right->names && node < left->nodes; node++)
        if (strcmp(ms_names_get(left->names, node), ms_names_get(right->names, node)) != 0)
            return false;
    return true;
}

/* Under a new objective, the best seen is among the best so far and the results of its resolution.
 * The settings are in effect by now, so this is past cancelling, and leaves out what it has no
 * memory for. */
static void find_best_again(ms_scope *scope, int threads) {
    ms_context unhurried = {.threads = threads};
    const ms_clustering *old = scope->best, *rescored;
    scope->best = ms_shared_hold(scope->shown);
    for (int i = -1; i < scope->result_count; i++) {
        if (i >= 0 && scope->results[i].provenance.resolution != scope->workspace->resolution)
            continue;
        if (ms_scope_carry(scope, i < 0 ? old : scope->results[i].clustering, NULL, &rescored,
                           &unhurried) == MS_OK) {
            ms_scope_note_best(scope, rescored);
            ms_shared_drop(rescored);
        }
    }
    ms_shared_drop(old);
}

static bool has_start(const ms_workspace *workspace) {
    return workspace->initial_count || workspace->pins;
}

static bool is_new_start(const ms_workspace *workspace, unsigned stale) {
    return (stale & MS_STALE_LABELS) && (stale & MS_STALE_OPTIMIZER) && !(stale & MS_STALE_LOAD) &&
           has_start(workspace);
}

/* Carries the partition over to a workspace of the same nodes. All that can fail comes before the
 * first change. */
static ms_status rebase(ms_scope *scope, const ms_workspace *workspace, unsigned stale,
                        ms_context *context) {
    bool opening = ms_inside(scope->shown)->opening, restarts = is_new_start(workspace, stale);
    /* The partition of a file of labels stays when the file is given up. */
    bool given_up =
        has_start(scope->workspace) && (stale & MS_STALE_LABELS) && !has_start(workspace);
    ms_draft *shown = NULL;
    if (restarts || (opening && !given_up && (stale & MS_STALE_OBJECTIVE)))
        MS_TRY(ms_clustering_opening(workspace, &shown, context));
    else if ((stale & MS_STALE_OBJECTIVE) || (given_up && opening))
        MS_TRY(ms_clustering_carry(scope->shown, workspace, &shown, context));
    ms_status status = stale & MS_STALE_OPTIMIZER ? ms_scope_retire(scope, context) : MS_OK;
    shown = ms_shared_result(shown, status);
    MS_TRY(status);
    ms_shared_store(&scope->workspace, ms_shared_hold(workspace));
    if (restarts)
        ms_scope_show(scope, &shown->shown);
    else if (shown)
        ms_shared_store(&scope->shown, shown);
    if (stale & MS_STALE_OBJECTIVE)
        find_best_again(scope, context->threads);
    return MS_OK;
}

/* The names in the file of a new start take the place of those that there were. */
static ms_status rebase_with_names(ms_exploration *self, ms_scope *scope,
                                   const ms_workspace *workspace, unsigned stale,
                                   ms_context *context) {
    if (!is_new_start(workspace, stale) || !workspace->initial_names)
        return rebase(scope, workspace, stale, context);
    const ms_naming *naming;
    if (ms_naming_count_since(scope->naming, scope->names_saved) > 0)
        MS_TRY(ms_rescue(self, context));
    MS_TRY(ms_naming_of_start(workspace, &naming, context));
    ms_status status = rebase(scope, workspace, stale, context);
    if (status == MS_OK)
        ms_shared_store(&scope->naming, ms_shared_hold(naming));
    ms_shared_drop(naming);
    return status;
}

static ms_status take_up(ms_exploration *self, int depth, const ms_workspace *workspace,
                         unsigned stale, ms_context *context) {
    ms_scope *scope = self->scopes[depth];
    if (!scope || !have_same_nodes(workspace, scope->workspace))
        return replace(self, workspace, context);
    MS_TRY(ms_rescue_from(self, depth + 1, 0, context));
    MS_TRY(rebase_with_names(self, scope, workspace, stale, context));
    ms_close_scopes(self, depth + 1);
    /* The first line, on the kind of file, is news only if that was read again. */
    const char *notes = workspace->notes;
    if (stale & OF_THE_INPUT)
        ms_tell_lines(self, stale & MS_STALE_LOAD ? notes : notes + strcspn(notes, "\n"));
    if (workspace->choice && (stale & MS_STALE_OBJECTIVE))
        ms_tell_lines(self, workspace->choice->account);
    return MS_OK;
}

/* Puts the settings into effect in the scope at that depth, if there is one yet. */
static ms_status apply(ms_exploration *self, int depth, ms_settings *settings, unsigned stale,
                       const char *renewed, ms_context *context) {
    const ms_scope *scope = self->scopes[depth];
    ms_workspace *workspace;
    uint64_t checksum = 0;
    if (stale & MS_STALE_LABELS)
        MS_TRY(ms_settings_capture(settings, renewed, context));
    if (stale & MS_STALE_LOAD)
        MS_TRY(ms_input_checksum(settings, &checksum, context));
    MS_TRY(scope ? ms_scope_revise(scope, settings, stale, &workspace, context)
                 : ms_workspace_open(settings, &workspace, context));
    if (stale & MS_STALE_LOAD)
        workspace->checksum = checksum;
    /* Later, a strip whose column is gone just waits for it to come back. */
    bool asks_for_strips = !scope || (renewed && strcmp(renewed, "strip") == 0);
    ms_status status = asks_for_strips ? ms_workspace_check_strips(workspace, context) : MS_OK;
    if (status == MS_OK && (scope ? renewed != NULL : !settings->saved))
        status = ms_workspace_check_map(workspace, scope ? renewed : NULL, context);
    if (status == MS_OK)
        status = take_up(self, depth, workspace, stale, context);
    ms_workspace_free(workspace);
    return status;
}

static ms_status check(const ms_settings *settings, ms_context *context) {
    if (settings->command != MS_COMMAND_EXPLORE)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "these are the settings of another command");
    return ms_settings_check(settings, context);
}

/* A workspace knows only the pins of a file. So with pins, the choice is made here, and the
 * settings get its number. */
static ms_status choose(ms_exploration *self, ms_settings *settings, unsigned stale,
                        ms_context *context) {
    const ms_scope *top = self->top;
    ms_resolution *pinned = NULL;
    ms_status status = MS_OK;
    if (top->shown->pins > 0 || top->workspace->pins) {
        MS_TRY(ms_workspace_choose(top->workspace, ms_inside(top->shown)->pin_groups,
                                   settings->clusters, &pinned, context));
        ms_settings_unset(settings, "clusters");
        status = ms_settings_set_number(settings, "resolution", pinned->resolution, context);
    }
    if (status == MS_OK)
        status = apply(self, self->depth, settings, stale, NULL, context);
    if (status == MS_OK && pinned)
        ms_tell_lines(self, pinned->account);
    /* The settings are in effect by now, so this is past cancelling. */
    ms_context unhurried = {.threads = context->threads};
    if (status == MS_OK && ms_show_chosen(self, (pinned ? pinned : top->workspace->choice)->labels,
                                          &unhurried) != MS_OK)
        ms_tell(self, MS_ADVICE_NONE, "It cannot be shown: %s.", unhurried.error.cause);
    ms_resolution_free(pinned);
    return status;
}

/* Of `resolution` and `clusters`, the later one holds. Returns whether it asks for a choice. */
static bool settle_resolution(ms_settings *settings, const char *renewed) {
    bool by_count = strcmp(renewed, "clusters") == 0;
    if ((!by_count && strcmp(renewed, "resolution") != 0) || !ms_settings_has(settings, renewed))
        return false;
    ms_settings_unset(settings, by_count ? "resolution" : "clusters");
    return by_count || ms_settings_is_auto(settings, renewed);
}

ms_status ms_exploration_revise(ms_exploration *self, ms_settings *settings, const char *renewed,
                                ms_context *context) {
    const ms_setting *setting = renewed ? ms_setting_named(renewed) : NULL;
    bool chooses = setting && settle_resolution(settings, renewed);
    unsigned stale = ms_settings_changes(self->top->workspace->settings, settings) |
                     (setting ? ms_setting_effects(setting) : 0);
    MS_TRY(check(settings, context));
    if (self->depth > 0 && (stale & (MS_STALE_LOAD | MS_STALE_LABELS))) {
        ms_tell(self, MS_ADVICE_LEAVE, "%s", "");
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "that is for the whole graph");
    }
    if (chooses)
        return choose(self, settings, stale, context);
    MS_TRY(apply(self, self->depth, settings, stale, renewed, context));
    /* The setting has taken effect, even if no run can start from it. */
    if (setting == ms_setting_named("init") && settings->optimizer.random_start &&
        ms_exploration_randomize(self, context) != MS_OK)
        ms_tell(self, MS_ADVICE_NONE, "No run can start: %s.", context->error.cause);
    return MS_OK;
}

/* Settings that are given with a saved exploration change it, as they would once it is open. */
static ms_status override(ms_exploration *self, const ms_settings *asked, ms_context *context) {
    ms_settings *settings;
    MS_TRY(ms_settings_copy(self->top->workspace->settings, &settings, context));
    ms_status status = ms_settings_override(settings, asked, context);
    if (status == MS_OK)
        status = ms_exploration_revise(self, settings, NULL, context);
    ms_settings_free(settings);
    return status;
}

static ms_status resume(ms_exploration *self, const ms_settings *asked, ms_context *context) {
    ms_exploration next = {.studies = ms_studies_create(), .resumed = true};
    ms_status status = next.studies ? ms_restore(&next, asked, context) : MS_FAIL_MEMORY(context);
    if (status == MS_OK)
        status = override(&next, asked, context);
    if (status == MS_OK)
        status = ms_rescue_from(self, 0, 0, context);
    if (status == MS_OK) {
        ms_exploration old = *self;
        next.observer = old.observer;
        *self = next;
        next = old;
        ms_tell(self, MS_ADVICE_NONE, "Resumed %s.", ms_settings_file(asked));
    }
    for (int depth = 0; depth < MS_MAX_SCOPES; depth++)
        ms_shared_drop(next.scopes[depth]);
    ms_shared_drop(next.studies);
    return status;
}

ms_status ms_exploration_load(ms_exploration *self, ms_settings *settings, ms_context *context) {
    MS_TRY(check(settings, context));
    if (ms_settings_name_saved(settings))
        return resume(self, settings, context);
    MS_TRY(apply(self, 0, settings, ms_setting_effects(ms_setting_named("as")), NULL, context));
    self->resumed = false;
    return MS_OK;
}

ms_status ms_exploration_open(ms_settings *settings, const ms_observer *observer,
                              ms_exploration **exploration, ms_context *context) {
    ms_exploration *self = *exploration = ms_allocate(1, sizeof *self);
    if (self && observer)
        self->observer = *observer;
    ms_status status = self && (self->studies = ms_studies_create())
                           ? ms_exploration_load(self, settings, context)
                           : MS_FAIL_MEMORY(context);
    if (status != MS_OK) {
        ms_exploration_free(self);
        *exploration = NULL;
    }
    return status;
}

void ms_exploration_free(ms_exploration *self) {
    for (int depth = 0; self && depth < MS_MAX_SCOPES; depth++)
        ms_shared_drop(self->scopes[depth]);
    if (self)
        ms_shared_drop(self->studies);
    free(self);
}

const ms_settings *ms_exploration_settings(const ms_exploration *self, int depth) {
    return depth >= 0 && depth <= self->depth ? self->scopes[depth]->workspace->settings : NULL;
}

const ms_viewpoint *ms_exploration_viewpoint(const ms_exploration *self) {
    return self->resumed ? &self->viewpoint : NULL;
}
