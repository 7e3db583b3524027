/* The keys that write files, open them, and quit. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "figure/figure.h"
#include "tui/actions.h"
#include "tui/obstacles.h"
#include "tui/panels/panel.h"
#include "tui/pickers/browser.h"

static const struct {
    const char *label, *ending, *formats;
    const char *output; /* the setting that writes the same in batch, or is checked alike */
    order_kind order;
} exports[] = {
    [EXPORT_ASSIGNMENTS] = {"Export to: ", "clusters.csv",
                            ".csv .tsv .json .npy .graphml, or .png .svg .pdf for a figure",
                            "output", ORDER_EXPORT},
    [EXPORT_FIGURE] = {"Figure to: ", "figure.png", ".png .svg .pdf", "figure", ORDER_FIGURE},
    [EXPORT_HISTORY] = {"History to: ", "history.csv", ".csv", "history", ORDER_EXPORT},
    [EXPORT_MEMBERSHIPS] = {"Memberships to: ", "memberships.csv", ".csv .tsv .json .npy",
                            "memberships", ORDER_EXPORT},
    [EXPORT_PARTITIONS] = {"Partitions to: ", "sweep.csv", ".csv .tsv .json .npy", "partitions",
                           ORDER_EXPORT},
    [EXPORT_EXPLORATION] = {"Save as: ", "exploration" MS_SAVED_EXTENSION, MS_SAVED_EXTENSION,
                            "figure", ORDER_SAVE},
    [EXPORT_RECIPE] = {"Recipe to: ", "recipe.sh", "a shell script", "figure", ORDER_RECIPE},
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
    found->are_paths = true;
    snprintf(found->hint, sizeof found->hint, "Tab completes a file's name");
}

static void complete_export(const ui *self, const char *text, bool asked, offers *found) {
    complete_file(self, text, asked, found);
    snprintf(found->hint, sizeof found->hint, "%s", exports[self->exporting].formats);
}

static void suggest(ui *self, export_kind kind) {
    const char *title = self->now->workspace->title, *part = strstr(title, " › ");
    int stem = (int)MS_MIN(strcspn(title, "."), part ? (size_t)(part - title) : SIZE_MAX);
    char name[PROMPT_SIZE];
    int length = snprintf(name, sizeof name, "%.*s-%s%s", stem, title,
                          self->now->depth && kind != EXPORT_EXPLORATION ? "part-" : "",
                          exports[kind].ending);
    for (int i = 0; i < length && name[i]; i++)
        if (name[i] == ' ')
            name[i] = '-';
    bool saved_before = kind == EXPORT_EXPLORATION && self->saved_as;
    prompt_open(self, (prompt_request){exports[kind].label,
                                       saved_before ? self->saved_as : name + (*name == '-'),
                                       complete_export, act_export, .which = (int)kind});
}

/* That of the panel which is open, or else of the heatmap. */
static figure_kind figure_shown(const ui *self) {
    static const struct {
        const panel *shown;
        figure_kind kind;
    } figures[] = {{&panel_raster, FIGURE_RASTER},
                   {&panel_flows, FIGURE_FLOWS},
                   {&panel_sweep, FIGURE_SWEEP},
                   {&panel_significance, FIGURE_SIGNIFICANCE},
                   {&panel_consensus, FIGURE_CONSENSUS},
                   {&panel_compare, FIGURE_COMPARISON},
                   {&panel_map, FIGURE_MAP},
                   {&panel_wide_map, FIGURE_MAP}};
    for (size_t i = 0; i < MS_COUNT(figures); i++)
        if (figures[i].shown == self->panel)
            return figures[i].kind;
    return self->look.matrix == MS_VIEW_MARKERS ? FIGURE_MARKERS : FIGURE_PARTITION;
}

static void write_file(ui *self, int confirmed, const char *path) {
    export_kind kind = (export_kind)self->exporting;
    order given = {exports[kind].order, .text = path,
                   .setting = ms_setting_named(exports[kind].output), .doing = "writing",
                   .essential = true};
    given.figure = figure_shown(self);
    given.with_history = self->panel == &panel_traces;
    if (kind == EXPORT_FIGURE && given.figure == FIGURE_COMPARISON && self->other) {
        given.clustering = self->other;
        given.title = ui_keep(self, self->other_name);
    }
    if (confirmed)
        ui_order(self, given);
    else
        ui_say(self, PLAIN, "Nothing was written.");
}

/* A saved exploration gets its extension, for it is known by that. */
static const char *output_path(ui *self, const char *typed) {
    char named[PROMPT_SIZE + sizeof MS_SAVED_EXTENSION];
    bool lacks = self->exporting == EXPORT_EXPLORATION && *typed && !ms_is_saved_exploration(typed);
    snprintf(named, sizeof named, "%s%s", typed, lacks ? MS_SAVED_EXTENSION : "");
    return path_of(self, named);
}

ACTION(act_export) {
    ui_pause(self);
    self->exporting = which;
    if (which == EXPORT_PARTITIONS && obstacle_stops(self, needs_sweep(self)))
        return;
    if (!argument) {
        suggest(self, (export_kind)which);
        return;
    }
    const char *path = output_path(self, argument);
    if (!path)
        return;
    if (which == EXPORT_ASSIGNMENTS && ms_is_saved_exploration(path))
        self->exporting = EXPORT_EXPLORATION;
    bool is_own = self->exporting == EXPORT_EXPLORATION && self->saved_as &&
                  strcmp(path, self->saved_as) == 0;
    if (which == EXPORT_ASSIGNMENTS && figure_is_name(path))
        self->exporting = EXPORT_FIGURE;
    ms_context context = {.threads = 1};
    struct stat existing;
    if ((self->exporting == EXPORT_FIGURE &&
         figure_check(self->now->workspace->settings, path, &context)) ||
        ms_settings_check_output(self->now->workspace->settings, exports[self->exporting].output,
                                 path, &context)) {
        ui_say_error(self, &context.error);
    } else if (!is_own && stat(path, &existing) == 0 && S_ISREG(existing.st_mode)) {
        ui_say(self, WARNING, "%s exists. Overwrite it?", path);
        ui_ask(self, write_file, path);
    } else {
        write_file(self, true, path);
    }
}

static void open_file(ui *self, int keeps, const char *path) {
    order given = {keeps ? ORDER_OPEN_ALIKE : ORDER_OPEN, .text = path, .doing = "loading",
                   .pace = (int)self->pace};
    if (ui_is_opening(self))
        ui_cancel_orders(self);
    ui_pause(self);
    ui_order(self, given);
}

/* The names of the options that the next file could be read with. False if there are none. */
static bool list_input_options(const ms_settings *settings, char *names, size_t size) {
    size_t length = 0;
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)) && length < size; i++)
        if (explorer_is_of_input(setting) && ms_settings_has(settings, setting->name))
            length += (size_t)snprintf(names + length, size - length, "%s%s", length ? ", " : "",
                                       setting->name);
    return length > 0;
}

void open_path(ui *self, const char *path) {
    char names[256];
    if (self->now && !ms_is_saved_exploration(path) &&
        list_input_options(self->now->whole->settings, names, sizeof names)) {
        ui_say(self, WARNING, "Keep the options of this file (%s)?", names);
        ui_ask(self, open_file, path);
    } else {
        open_file(self, !self->now && self->began_in_folder, path);
    }
}

ACTION(act_open) {
    const char *path = argument ? path_of(self, argument) : NULL;
    if (!argument || (path && ms_kind_of_folder(path) == MS_FOLDER_OF_FILES))
        browser_open(self, path);
    else if (path)
        open_path(self, path);
}

static ACTION(quit) {
    self->ended = which;
}

ACTION(act_quit) {
    ui_pause(self);
    const ms_snapshot *now = self->now;
    bool edits =
        now && now->unsaved_edits > (self->hands_back && now->shows_unsaved && now->depth == 0);
    bool names = now && now->unsaved_names > 0 &&
                 !(self->hands_back && now->depth == 0 && now->hidden_names == 0);
    if (ui_has_essential_orders(self)) {
        self->quitting = true;
    } else if (names && !edits) {
        ui_say(self, WARNING, "Names of clusters have not been exported or saved. Quit anyway?");
        ui_ask(self, quit, NULL);
    } else if (edits || (now && ms_snapshot_unsaved_studies(now) > 0)) {
        ui_say(self, WARNING, "%s not been exported or saved. Quit anyway?",
               !edits                     ? "A finished study has"
               : self->now->shows_unsaved ? "Your edits have"
                                          : "Edits that are not on screen have");
        ui_ask(self, quit, NULL);
    } else {
        self->ended = true;
    }
}
