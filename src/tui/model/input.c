/* Opening inputs, and changing settings. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tui/model/level.h"
#include "tui/model/rescue.h"

enum {
    MOST_NODES_TO_WATCH_SINGLY = 2000,
    OF_THE_INPUT = MS_STALE_LOAD | MS_STALE_TRANSFORMS | MS_STALE_LABELS,
    OF_THE_SUBJECT = OF_THE_INPUT | MS_STALE_OBJECTIVE | MS_STALE_SILHOUETTE
};

void session_say_notes(session *self, const char *lines) {
    for (const char *line = lines; *line;) {
        int length = (int)strcspn(line, "\n");
        if (length > 0)
            session_say(self, "%c%.*s%s",
                        line[strspn(line, "abcdefghijklmnopqrstuvwxyz")] == ' '
                            ? toupper((unsigned char)*line)
                            : *line,
                        length - 1, line + 1, line[length - 1] == '.' ? "" : ".");
        line += length + (line[length] == '\n');
    }
}

static ms_status rescue_all(session *self, ms_context *context) {
    for (int depth = 0; self->top && depth <= self->depth; depth++)
        MS_TRY(level_rescue(self, self->levels[depth], 0, context));
    return MS_OK;
}

/* Takes over the workspace, and closes all that was open. */
static ms_status replace(session *self, ms_workspace *loaded, ms_context *context) {
    if (!ms_settings_has(self->attempt, "method"))
        self->attempt->optimizer.method =
            loaded->nodes <= MOST_NODES_TO_WATCH_SINGLY ? "monte-carlo" : "evolve";
    ms_workspace *workspace;
    ms_status status = ms_workspace_revise(loaded, self->attempt, 0, &workspace, context);
    ms_workspace_free(loaded);
    MS_TRY(status);
    level *opened;
    MS_TRY(level_create(self, workspace, &opened, context));
    status = rescue_all(self, context);
    if (status != MS_OK) {
        level_free(opened);
        return status;
    }
    for (; self->top && self->depth >= 0; self->depth--)
        level_free(self->levels[self->depth]);
    self->depth = 0;
    self->top = self->levels[0] = opened;
    bool plain_example =
        workspace->credit && strcspn(workspace->notes, "\n") + 1 == strlen(workspace->notes);
    session_say_notes(self, plain_example ? workspace->credit : workspace->notes);
    return MS_OK;
}

static ms_status open_attempt(session *self, ms_context *context) {
    ms_workspace *workspace;
    self->attempt_spoils = 0;
    MS_TRY(ms_workspace_open(self->attempt, &workspace, context));
    return replace(self, workspace, context);
}

ms_status session_start(session *self, const order *given, ms_context *context) {
    (void)given;
    MS_TRY(open_attempt(self, context));
    rescue_path saved;
    if (rescue_take_notice(&saved)) {
        *self->message = '\0';
        session_say(self, "Unexported work was saved as %s; --init resumes edits.", saved.text);
    }
    return MS_OK;
}

/* Begins a new attempt. */
static ms_status attempt(session *self, const ms_settings *from, const char *file,
                         ms_context *context) {
    ms_settings *copy;
    MS_TRY(ms_settings_for_file(from, file, &copy, context));
    ms_shared_store(&self->attempt, copy);
    return MS_OK;
}

ms_status session_open(session *self, const order *given, ms_context *context) {
    MS_TRY(attempt(self, self->top ? self->levels[0]->settings : self->attempt,
                   given->number ? NULL : given->text, context));
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if (setting->stale & OF_THE_INPUT)
            ms_settings_unset(self->attempt, setting->name);
    if (given->number)
        MS_TRY(ms_settings_set(self->attempt, "example", given->text, context));
    return open_attempt(self, context);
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
static void find_best_again(level *top, int threads) {
    ms_context unhurried = {.threads = threads};
    partition *old = top->best, *rescored;
    top->best = ms_shared_hold(top->shown);
    for (int i = -1; i < top->result_count; i++) {
        if (i >= 0 && top->results[i].provenance->settings->objective.resolution !=
                          top->settings->objective.resolution)
            continue;
        if (level_copy(top, i < 0 ? old : top->results[i].partition, NULL, &rescored, &unhurried) ==
            MS_OK) {
            level_note_best(top, rescored);
            ms_shared_drop(rescored);
        }
    }
    ms_shared_drop(old);
}

/* Carries the partition over to a workspace of the same nodes, which it takes over. All that can
 * fail comes before the first change. */
static ms_status rebase(session *self, ms_workspace *workspace, unsigned stale,
                        ms_context *context) {
    level *top = self->top;
    subject *old = top->subject, *revised;
    MS_TRY(session_subject(self, workspace, stale & MS_STALE_LOAD ? NULL : old->provenance,
                           &revised, context));
    revised->family = old->family;
    memcpy(revised->title, old->title, sizeof old->title);
    bool restarts = (stale & MS_STALE_LABELS) && (stale & MS_STALE_OPTIMIZER) &&
                    !(stale & MS_STALE_LOAD) && (workspace->initial_count || workspace->pins);
    /* The partition of a file of labels stays when the file is given up. */
    bool was_given = old->workspace->initial_count || old->workspace->pins;
    bool given_up =
        was_given && (stale & MS_STALE_LABELS) && !workspace->initial_count && !workspace->pins;
    partition *shown = NULL;
    ms_status status = MS_OK;
    if (restarts || (top->shown->opening && !given_up && (stale & MS_STALE_OBJECTIVE)))
        status = level_opening(revised, &shown, context);
    else if ((stale & MS_STALE_OBJECTIVE) || (given_up && top->shown->opening))
        status = partition_carry(top->shown, revised, &shown, context);
    if (status == MS_OK && (stale & MS_STALE_OPTIMIZER))
        status = level_retire(top, context);
    if (status != MS_OK) {
        ms_shared_drop(shown);
        ms_shared_drop(revised);
        return status;
    }
    level_adopt(top, revised);
    if (restarts)
        level_show(top, shown);
    else if (shown)
        ms_shared_store(&top->shown, shown);
    return MS_OK;
}

/* Puts the attempted settings into effect. */
static ms_status revise(session *self, unsigned stale, ms_context *context) {
    level *top = self->top;
    if (!top)
        return open_attempt(self, context);
    self->attempt_spoils = stale;
    if (self->depth > 0 && (stale & (MS_STALE_LOAD | MS_STALE_LABELS)))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "that is for the whole graph: Backspace comes back to it");
    if (stale & OF_THE_SUBJECT) {
        ms_workspace *workspace;
        MS_TRY(ms_workspace_revise(top->subject->workspace, self->attempt, stale, &workspace,
                                   context));
        if (!have_same_nodes(workspace, top->subject->workspace))
            return replace(self, workspace, context);
        MS_TRY(rebase(self, workspace, stale, context));
    } else {
        subject *revised;
        if (stale & MS_STALE_OPTIMIZER)
            MS_TRY(level_retire(top, context));
        MS_TRY(level_resettle(top, self->attempt, &revised, context));
        level_adopt(top, revised);
    }
    if (stale & MS_STALE_OBJECTIVE)
        find_best_again(top, context->threads);
    /* The first line, on the kind of file, is news only if that was read again. */
    const char *notes = top->subject->workspace->notes;
    if (stale & OF_THE_INPUT)
        session_say_notes(self, stale & MS_STALE_LOAD ? notes : notes + strcspn(notes, "\n"));
    return MS_OK;
}

ms_status session_answer(session *self, const order *given, ms_context *context) {
    MS_TRY(ms_settings_set(self->attempt, given->setting->name, given->text, context));
    if (self->attempt_spoils)
        return revise(self, self->attempt_spoils | ms_setting_effects(given->setting), context);
    return open_attempt(self, context);
}

ms_status session_set(session *self, const order *given, ms_context *context) {
    if (self->top)
        MS_TRY(attempt(self, self->top->settings, ms_settings_file(self->top->settings), context));
    /* At the prompt, --init names the partition to show, and not one more for a population. */
    if (given->number || given->setting->kind == MS_SETTING_INPUTS)
        ms_settings_unset(self->attempt, given->setting->name);
    if (!given->number)
        MS_TRY(ms_settings_set(self->attempt, given->setting->name, given->text, context));
    MS_TRY(ms_settings_check(self->attempt, context));
    char buffer[MS_VALUE_SIZE];
    const char *value = ms_settings_get(self->attempt, given->setting->name, buffer);
    session_say(self, "%s is %s.", given->setting->name, *value ? value : "not set");
    MS_TRY(revise(self, ms_setting_effects(given->setting), context));
    /* The setting has taken effect, even if no run can start from it. */
    if (given->setting->kind == MS_SETTING_INPUTS && self->attempt->optimizer.random_start &&
        session_randomize(self, given, context) != MS_OK)
        session_say(self, "No run can start: %s.", context->error.cause);
    return MS_OK;
}

ms_status session_scale(session *self, const order *given, ms_context *context) {
    static const double round_values[] = {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9};
    const int per_decade = sizeof round_values / sizeof *round_values;
    double now, next = 0;
    memcpy(&now, (const char *)self->top->settings + given->setting->offset, sizeof now);
    for (int rung = 0; rung <= 6 * per_decade; rung++) {
        int decade = rung / per_decade - 3;
        double value = round_values[rung % per_decade] * pow(10, decade);
        if (given->number > 0 ? next < now * 1.001 || next == 0 : value < now * 0.999 || rung == 0)
            next = value;
    }
    char text[MS_VALUE_SIZE];
    snprintf(text, sizeof text, "%.3g", next);
    return session_set(self, &(order){.setting = given->setting, .text = text}, context);
}
