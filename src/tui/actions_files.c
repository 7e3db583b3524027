/* The keys that write files, open them, and quit. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "figure/figure.h"
#include "tui/actions.h"
#include "tui/panels/panel.h"
#include "tui/studies.h"

static const struct {
    const char *label, *ending, *formats;
    const char *output; /* the setting that writes the same in batch */
    session_task *task;
} exports[] = {
    [EXPORT_ASSIGNMENTS] = {"Export to: ", "clusters.csv",
                            ".csv .tsv .json .npy .graphml, or .png .svg .pdf for a figure",
                            "output", session_export},
    [EXPORT_FIGURE] = {"Figure to: ", "figure.png", ".png .svg .pdf", "figure",
                       session_export_figure},
    [EXPORT_HISTORY] = {"History to: ", "history.csv", ".csv", "history", session_export_history},
    [EXPORT_MEMBERSHIPS] = {"Memberships to: ", "memberships.csv", ".csv .tsv .json .npy",
                            "memberships", session_export_memberships},
    [EXPORT_PARTITIONS] = {"Partitions to: ", "sweep.csv", ".csv .tsv .json .npy", "partitions",
                           session_export_partitions},
};

static void expand_home(const char *typed, char path[PROMPT_SIZE]) {
    const char *home = strncmp(typed, "~/", 2) == 0 ? getenv("HOME") : NULL;
    snprintf(path, PROMPT_SIZE, "%s%s", home ? home : "", typed + (home != NULL));
}

const char *path_of(ui *self, const char *typed) {
    char path[PROMPT_SIZE];
    expand_home(typed, path);
    if (strcmp(path, "-") == 0)
        ui_say(self, BAD, "the screen is using standard input and output: name a file");
    return *path && strcmp(path, "-") != 0 ? ui_keep(self, path) : NULL;
}

void complete_file(const ui *self, const char *text, bool asked, offers *found) {
    (void)self;
    char path[PROMPT_SIZE], pattern[2 * PROMPT_SIZE + 2], *next = pattern;
    expand_home(text, path);
    for (const char *letter = path; *letter; *next++ = *letter++)
        if (strchr("*?[\\", *letter))
            *next++ = '\\';
    memcpy(next, "*", 2);
    glob_t files = {0};
    if (asked && glob(pattern, GLOB_MARK, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc; i++)
            offers_add(found, files.gl_pathv[i]);
    globfree(&files);
    snprintf(found->hint, sizeof found->hint, "Tab completes a file's name");
}

static void complete_export(const ui *self, const char *text, bool asked, offers *found) {
    complete_file(self, text, asked, found);
    snprintf(found->hint, sizeof found->hint, "%s", exports[self->exporting].formats);
}

static void suggest(ui *self, export_kind kind) {
    const char *title = self->now->subject->workspace->title;
    char name[PROMPT_SIZE];
    int length = snprintf(name, sizeof name, "%.*s-%s%s", (int)strcspn(title, "."), title,
                          self->now->depth ? "part-" : "", exports[kind].ending);
    for (int i = 0; i < length && name[i]; i++)
        if (name[i] == ' ')
            name[i] = '-';
    prompt_open(self, (prompt_request){exports[kind].label, name + (*name == '-'), complete_export,
                                       act_export, (int)kind});
}

static void write_file(ui *self, int confirmed, const char *path) {
    export_kind kind = (export_kind)self->exporting;
    order given = {exports[kind].task, self->now->subject->family, .text = path,
                   .look = self->look, .doing = "writing",         .precious = true};
    given.object =
        self->findings[kind == EXPORT_PARTITIONS ? MS_COMMAND_SWEEP : MS_COMMAND_CONSENSUS];
    if (confirmed && (given.object || kind != EXPORT_PARTITIONS))
        ui_order(self, given);
    else
        ui_say(self, PLAIN, "Nothing was written.");
}

ACTION(act_export) {
    ui_pause(self);
    self->exporting = which;
    if (which == EXPORT_PARTITIONS && !self->findings[MS_COMMAND_SWEEP]) {
        ui_say(self, WARNING, "There is no sweep of these settings: W starts one.");
        return;
    }
    if (!argument) {
        suggest(self, (export_kind)which);
        return;
    }
    const char *path = path_of(self, argument);
    if (!path)
        return;
    if (which == EXPORT_ASSIGNMENTS && figure_format_of(path) != FIGURE_NONE)
        self->exporting = EXPORT_FIGURE;
    ms_context context = {.threads = 1};
    struct stat existing;
    if ((self->exporting == EXPORT_FIGURE && figure_check_name(path, &context)) ||
        ms_settings_check_output(self->now->settings, exports[self->exporting].output, path,
                                 &context)) {
        ui_say_error(self, &context.error);
    } else if (stat(path, &existing) == 0 && S_ISREG(existing.st_mode)) {
        ui_say(self, WARNING, "%s exists. Overwrite it?", path);
        ui_ask(self, write_file, path);
    } else {
        write_file(self, true, path);
    }
}

ACTION(act_open) {
    if (!argument) {
        prompt_open(self, (prompt_request){"Open: ", NULL, complete_file, .accept = act_open});
        return;
    }
    const char *path = path_of(self, argument);
    if (!path)
        return;
    order given = {session_open, .text = path, .doing = "loading", .pace = (int)self->pace};
    ui_pause(self);
    ui_order(self, given);
}

static ACTION(quit) {
    self->ended = which;
}

ACTION(act_quit) {
    ui_pause(self);
    bool edits = self->now && self->now->unsaved_count > 0;
    if (ui_has_precious_orders(self)) {
        self->quitting = true;
    } else if (edits || studies_are_unsaved(self)) {
        ui_say(self, WARNING, "%s not been exported. Quit anyway?",
               !edits                     ? "A finished study has"
               : self->now->shows_unsaved ? "Your edits have"
                                          : "Edits that are not on screen have");
        ui_ask(self, quit, NULL);
    } else {
        self->ended = true;
    }
}
