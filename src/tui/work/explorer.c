#include "tui/work/explorer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tui/work/described.h"
#include "tui/work/figures.h"
#include "tui/work/recovery.h"
#include "tui/work/worker.h"

void explorer_release(explorer *self) {
    ms_exploration_free(self->exploration);
    ms_settings_free(self->attempt);
}

static void say(explorer *self, const char *sentence) {
    size_t length = strlen(self->message);
    if (*sentence && length > 0 && length + 1 < sizeof self->message)
        self->message[length++] = ' ';
    ms_reword(sentence, ":", self->message + length, sizeof self->message - length);
}

static void say_of(explorer *self, const char *before, const char *text) {
    char sentence[MS_MESSAGE_SIZE];
    snprintf(sentence, sizeof sentence, "%s %.2000s.", before, text);
    say(self, sentence);
}

static void note(void *user, const char *sentence, ms_advice advice) {
    static const char *const cures[] = {[MS_ADVICE_NONE] = "",
                                        [MS_ADVICE_NEW_RUN] =
                                            "1-5 carries on from here, r starts again.",
                                        [MS_ADVICE_UNDO] = "u undoes.",
                                        [MS_ADVICE_SHOW_BEST] = "b goes to it.",
                                        [MS_ADVICE_LEAVE] = "Backspace comes back."};
    explorer *self = user;
    /* Advice alone goes with a refusal, which is shown in place of all that came before. */
    if (!*sentence)
        *self->message = '\0';
    self->advised = !*sentence;
    say(self, sentence);
    say(self, cures[advice]);
}

static void post(void *user, const ms_snapshot *snapshot) {
    worker_post(((explorer *)user)->context, ms_shared_hold(snapshot));
}

static ms_status rescue(void *user, const ms_snapshot *snapshot, ms_context *context) {
    explorer *self = user;
    recovery_file file = {0};
    ms_status status = recovery_save(&file, snapshot, &self->given->viewpoint, context);
    if (status == MS_OK)
        say_of(self, "The unsaved work is in", file.path);
    recovery_close(&file, status == MS_OK ? RECOVERY_KEEP : RECOVERY_REMOVE);
    return status;
}

static ms_status carry_out_attempt(explorer *self, ms_context *context) {
    const ms_observer observer = {note, post, rescue, self};
    if (!self->exploration)
        return ms_exploration_open(self->attempt, &observer, &self->exploration, context);
    if (self->attempt_renews)
        return ms_exploration_revise(self->exploration, self->attempt, self->attempt_renews,
                                     context);
    return ms_exploration_load(self->exploration, self->attempt, context);
}

static bool has_table(const ms_settings *settings, const ms_context *failed) {
    const char *file = ms_settings_file(settings);
    if (file && ms_is_saved_exploration(file))
        return false;
    ms_context context = *failed;
    ms_preview *preview = NULL;
    bool found = ms_settings_preview(settings, &preview, &context) == MS_OK &&
                 (preview->columns > 0 || preview->variables);
    ms_preview_free(preview);
    return found;
}

/* Whether another reading of the input might cure the failure. */
static bool is_about_the_input(const ms_settings *settings, const ms_error *error) {
    const char *file = ms_settings_file(settings);
    bool names_it = file && (strcmp(file, "-") == 0 || strcmp(error->file, file) == 0);
    return error->status == MS_ERROR_AMBIGUOUS || (error->status == MS_ERROR_INPUT && names_it);
}

static ms_status try_attempt(explorer *self, ms_context *context) {
    ms_status status = carry_out_attempt(self, context);
    self->has_table = status != MS_OK && is_about_the_input(self->attempt, &context->error) &&
                      has_table(self->attempt, context);
    return status;
}

static ms_status load(explorer *self, const ms_settings *settings, ms_context *context) {
    ms_settings *next;
    MS_TRY(ms_settings_copy(settings, &next, context));
    ms_shared_store(&self->attempt, next);
    self->attempt_renews = NULL;
    return try_attempt(self, context);
}

/* Of the innermost scope, or with `whole` of the whole graph. */
static const ms_settings *settings_now(const explorer *self, bool whole) {
    const ms_settings *settings = self->attempt, *deeper;
    for (int depth = 0; self->exploration && (depth == 0 || !whole) &&
                        (deeper = ms_exploration_settings(self->exploration, depth));
         depth++)
        settings = deeper;
    return settings;
}

bool explorer_is_of_input(const ms_setting *setting) {
    return (setting->stale & (MS_STALE_LOAD | MS_STALE_TRANSFORMS | MS_STALE_LABELS)) &&
           strcmp(setting->name, "example") != 0 && strcmp(setting->name, "init") != 0;
}

static ms_status open_input(explorer *self, const order *given, ms_context *context) {
    const char *file = given->kind == ORDER_OPEN_EXAMPLE ? NULL : given->text;
    bool resumes = file && ms_is_saved_exploration(file);
    ms_settings *next;
    MS_TRY(ms_settings_for_file(settings_now(self, true), file, &next, context));
    ms_shared_store(&self->attempt, next);
    self->attempt_renews = NULL;
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if (resumes ? strcmp(setting->name, "threads") != 0
                    : explorer_is_of_input(setting) && given->kind != ORDER_OPEN_ALIKE)
            ms_settings_unset(next, setting->name);
    static const char *const of_one_input[] = {"example",        "init",     "input",
                                               "accept-changes", "strip",    "map-axes",
                                               "map-colour",     "map-marks"};
    /* Those that came with a folder were meant for the first file that is chosen in it. */
    bool is_first = !self->exploration && given->kind == ORDER_OPEN_ALIKE;
    for (size_t i = 0; !is_first && i < MS_COUNT(of_one_input); i++)
        ms_settings_unset(next, of_one_input[i]);
    if (!file)
        MS_TRY(ms_settings_set(next, "example", given->text, context));
    return try_attempt(self, context);
}

/* Without `gives`, it goes back to the default. */
static ms_status set(explorer *self, const ms_setting *setting, bool gives, const char *text,
                     ms_context *context) {
    ms_settings *next;
    MS_TRY(ms_settings_copy(settings_now(self, false), &next, context));
    ms_shared_store(&self->attempt, next);
    self->attempt_renews = setting->name;
    /* At the prompt, a file takes the place of the one before, and is not one more. */
    if (!gives || setting->kind != MS_SETTING_TEXTS)
        ms_settings_unset(next, setting->name);
    if (gives)
        MS_TRY(ms_settings_set(next, setting->name, text, context));
    char buffer[MS_VALUE_SIZE], named[64];
    const char *value = gives && setting->kind == MS_SETTING_TEXTS
                            ? text
                            : ms_settings_get(next, setting->name, buffer);
    snprintf(named, sizeof named, "%s is", setting->name);
    /* A choice speaks for itself. */
    if (strcmp(setting->name, "resolution") != 0 || strcmp(value, "auto") != 0)
        say_of(self, named, *value ? value : "not set");
    return try_attempt(self, context);
}

/* Where there is no more room, the oldest strip makes way. */
static ms_status list_strips(const ms_workspace *workspace, const order *given, ms_settings *next,
                             ms_context *context) {
    const char *titles[MS_VIEW_MAX_STRIPS];
    int count = ms_workspace_strips(workspace, workspace->settings, titles);
    bool adds = given->kind == ORDER_ADD_STRIP;
    ms_settings_unset(next, "strip");
    for (int i = adds && count == MS_VIEW_MAX_STRIPS; given->text && i < count; i++)
        if (strcmp(titles[i], given->text) != 0)
            MS_TRY(ms_settings_set(next, "strip", titles[i], context));
    return adds ? ms_settings_set(next, "strip", given->text, context) : MS_OK;
}

static ms_status change_strips(explorer *self, const order *given, ms_context *context) {
    const ms_snapshot *now;
    ms_settings *next = NULL;
    MS_TRY(ms_exploration_snapshot(self->exploration, &now, context));
    ms_status status = ms_settings_copy(now->workspace->settings, &next, context);
    if (status == MS_OK)
        status = list_strips(now->workspace, given, next, context);
    if (status == MS_OK)
        status = ms_exploration_revise(self->exploration, next, NULL, context);
    ms_settings_free(next);
    ms_shared_drop(now);
    return status;
}

static ms_status turn(explorer *self, const ms_setting *setting, bool up, ms_context *context) {
    static const double round_values[] = {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9};
    const int per_decade = MS_COUNT(round_values);
    double now = ms_settings_number(settings_now(self, false), setting->name), next = 0;
    /* A resolution that was chosen may lie far below the usual ones. */
    int lowest = now > 0 && now < 1e-3 ? (int)floor(log10(now)) - 1 : -3;
    for (int rung = 0; rung <= (3 - lowest) * per_decade; rung++) {
        int decade = rung / per_decade + lowest;
        double value = round_values[rung % per_decade] * pow(10, decade);
        if (up ? next < now * 1.001 || next == 0 : value < now * 0.999 || rung == 0)
            next = value;
    }
    char text[MS_VALUE_SIZE];
    snprintf(text, sizeof text, "%.3g", next);
    return set(self, setting, true, text, context);
}

static ms_status write_recipe(const ms_snapshot *now, const char *path, ms_context *context) {
    char *script;
    ms_output *output;
    MS_TRY(ms_snapshot_recipe(now, false, &script, context));
    ms_status status = ms_settings_open_output(now->workspace->settings, path, &output, context);
    if (status == MS_OK)
        ms_output_write(output, script, strlen(script));
    free(script);
    return ms_output_close(output, status, context);
}

static ms_status write_picture_or_recipe(explorer *self, const order *given, ms_context *context) {
    const ms_snapshot *now;
    MS_TRY(ms_exploration_snapshot(self->exploration, &now, context));
    figure_note note = {""};
    ms_status status = given->kind == ORDER_FIGURE ? figures_export(now, given, &note, context)
                                                   : write_recipe(now, given->text, context);
    if (status == MS_OK)
        say_of(self, "Wrote", given->text);
    if (status == MS_OK && *note.text)
        say_of(self, "Note:", note.text);
    ms_shared_drop(now);
    return status;
}

static ms_status carry_out(explorer *self, const order *given, ms_context *context) {
    ms_exploration *open = self->exploration;
    order_kind kind = given->kind;
    switch (kind) {
    case ORDER_START:
        return try_attempt(self, context);
    case ORDER_OPEN:
    case ORDER_OPEN_ALIKE:
    case ORDER_OPEN_EXAMPLE:
        return open_input(self, given, context);
    case ORDER_ANSWER:
        MS_TRY(ms_settings_set(self->attempt, given->setting->name, given->text, context));
        return try_attempt(self, context);
    case ORDER_LOAD:
        return load(self, given->settings, context);
    case ORDER_ADD_STRIP:
    case ORDER_REMOVE_STRIP:
        return change_strips(self, given, context);
    case ORDER_SET:
    case ORDER_UNSET:
        return set(self, given->setting, kind == ORDER_SET, given->text, context);
    case ORDER_RAISE:
    case ORDER_LOWER:
        return turn(self, given->setting, kind == ORDER_RAISE, context);
    case ORDER_STEP:
        return ms_exploration_step(open, given->steps, context);
    case ORDER_GO_TO:
        return ms_exploration_go_to(open, given->steps, context);
    case ORDER_ADVANCE:
        return ms_exploration_advance(open, given->steps, context);
    case ORDER_NEXT_CHANGE:
    case ORDER_PREVIOUS_CHANGE:
        return ms_exploration_next_change(open, kind == ORDER_NEXT_CHANGE, context);
    case ORDER_FINISH:
        return ms_exploration_finish(open, context);
    case ORDER_METHOD:
        return ms_exploration_choose_method(open, given->text, context);
    case ORDER_RANDOMIZE:
        return ms_exploration_randomize(open, context);
    case ORDER_BEST:
        return ms_exploration_show_best(open, context);
    case ORDER_PREVIEW:
        return ms_exploration_preview(open, given->clustering, context);
    case ORDER_RETURN:
    case ORDER_ADOPT:
        return ms_exploration_adopt(open, given->clustering, kind == ORDER_ADOPT, context);
    case ORDER_MOVE:
        return (given->all_layers ? ms_exploration_move_everywhere : ms_exploration_move)(
            open, given->node, given->cluster, context);
    case ORDER_MERGE:
        return ms_exploration_merge(open, given->node, given->cluster, context);
    case ORDER_RENAME:
        return ms_exploration_rename(open, given->node, given->text, context);
    case ORDER_NAME_ALL:
        return described_name_all(open, context);
    case ORDER_PIN:
        return given->all_layers ? ms_exploration_pin_everywhere(open, given->node, context)
                                 : ms_exploration_pin(open, given->node, false, context);
    case ORDER_PIN_CLUSTER:
        return ms_exploration_pin(open, given->node, true, context);
    case ORDER_SPLIT:
        return ms_exploration_split(open, given->node, context);
    case ORDER_ENTER:
        return ms_exploration_enter(open, given->node, context);
    case ORDER_LEAVE:
    case ORDER_BRING_BACK:
        return ms_exploration_leave(open, kind == ORDER_BRING_BACK, context);
    case ORDER_UNDO:
        return ms_exploration_undo(open, context);
    case ORDER_REDO:
        return ms_exploration_redo(open, context);
    case ORDER_EXPORT:
        return ms_exploration_export(open, given->setting->name, given->text, context);
    case ORDER_SAVE:
        return ms_exploration_save(open, &given->viewpoint, given->text, context);
    case ORDER_FIGURE:
    case ORDER_RECIPE:
        break;
    }
    return write_picture_or_recipe(self, given, context);
}

/* An order may have waited behind one that opened something else. */
static bool is_outdated(const explorer *self, const order *given) {
    bool names_nodes =
        given->clustering || (given->kind >= ORDER_MOVE && given->kind <= ORDER_ENTER);
    return names_nodes && given->node_set != self->node_set;
}

ms_status explorer_obey(explorer *self, const order *given, ms_context *context) {
    *self->message = '\0';
    self->advised = self->has_table = false;
    if (!self->exploration && given->kind > ORDER_UNSET)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "nothing is open");
    if (is_outdated(self, given))
        return given->clustering
                   ? MS_OK
                   : MS_FAIL(context, MS_ERROR_ARGUMENT, "that node is no longer shown");
    self->given = given;
    self->context = context;
    context->threads = ms_settings_threads(settings_now(self, false));
    ms_status status = carry_out(self, given, context);
    if (!self->exploration)
        return status;
    /* What was done before a cancellation or a failure must still reach the screen. */
    ms_context spare = {.threads = 1};
    const ms_snapshot *now;
    if (ms_exploration_snapshot(self->exploration, &now, &spare) != MS_OK)
        return status == MS_OK ? MS_FAIL_MEMORY(context) : status;
    self->node_set = now->workspace->node_set;
    worker_post(context, now);
    return status;
}
