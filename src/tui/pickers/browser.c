#include "tui/pickers/browser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tui/actions.h"
#include "tui/pickers/picker.h"
#include "tui/term/terminal.h"

/* Two parts that each fit PATH_MAX, so that the system is the one to refuse a path too long. */
enum { JOINED_SIZE = 2 * PATH_MAX + 4 };

/* A quicker one needs no glimpse of its file meanwhile. */
static const double SLOW_LOAD = 0.1;

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The first so many bytes of the line, as a path from the working folder. */
static char *resolve(const ui *self, size_t length, char path[JOINED_SIZE]) {
    const char *typed = prompt_text(self);
    const char *home = strncmp(typed, "~/", 2) == 0 ? getenv("HOME") : NULL;
    const char *start = home ? home : *typed == '/' ? "" : self->browser.base;
    snprintf(path, JOINED_SIZE, "%s%.*s", start, (int)length - !!home, typed + !!home);
    return path;
}

static char *folder_named(const ui *self, char path[JOINED_SIZE]) {
    return resolve(self, (size_t)(last_part(prompt_text(self)) - prompt_text(self)), path);
}

/* A file that is called - is not standard input. */
static char *path_to(const ui *self, const char *name, bool as_folder, char path[JOINED_SIZE]) {
    size_t length = strlen(folder_named(self, path));
    snprintf(path + length, JOINED_SIZE - length, "%s%s%s",
             length == 0 && strcmp(name, "-") == 0 ? "./" : "", name, as_folder ? "/" : "");
    return path;
}

const listing *browser_listing(const ui *self) {
    char path[JOINED_SIZE];
    const product *listed = self->browser.filtered;
    return listed && strcmp(listed->request.path, folder_named(self, path)) == 0 ? listed->data
                                                                                 : NULL;
}

const file_entry *browser_entry(const ui *self, int32_t index) {
    const listing *listed = browser_listing(self);
    return listed && index < self->browser.count ? &listed->entries[self->browser.matches[index]]
                                                 : NULL;
}

/* Each word of the filter may be anywhere in the name. Hidden names need a filter with their dot.
 */
static bool passes(const char *name, const char *filter) {
    if (*name == '.' && *filter != '.')
        return !*filter && strcmp(name, "..") == 0;
    char word[PROMPT_SIZE];
    for (size_t length; *(filter += strspn(filter, " ")); filter += length) {
        length = strcspn(filter, " ");
        memcpy(word, filter, length);
        word[length] = '\0';
        if (!strcasestr(name, word))
            return false;
    }
    return true;
}

/* How surely the user means this one. */
static int claim_of(const browser *self, const file_entry *each) {
    enum { PARENT, ANY, BEGINS, JUST_LEFT, WHOLE_NAME };
    if (strcmp(each->name, self->filter) == 0)
        return WHOLE_NAME;
    if (!*self->filter && strcmp(each->name, self->left) == 0)
        return JUST_LEFT;
    if (!*self->filter)
        return strcmp(each->name, "..") == 0 ? PARENT : ANY;
    bool begins = strncasecmp(each->name, self->filter, strlen(self->filter)) == 0;
    return begins && each->class <= FILE_INPUT ? BEGINS : ANY;
}

static void filter_files(ui *screen) {
    browser *self = &screen->browser;
    const product *latest = screen->listing.latest;
    const char *filter = last_part(prompt_text(screen));
    if (latest == self->filtered && strcmp(filter, self->filter) == 0)
        return;
    const listing *listed = latest ? latest->data : NULL;
    ms_shared_store(&self->filtered, ms_shared_hold(latest));
    snprintf(self->filter, sizeof self->filter, "%s", filter);
    screen->picked = (list){0};
    self->count = 0;
    if (!listed || !MS_RESERVE(self->matches, self->capacity, (size_t)listed->count + 1))
        return;
    for (int32_t i = 0, surest = -1; i < listed->count; i++) {
        if (!passes(listed->entries[i].name, filter))
            continue;
        int claim = claim_of(self, &listed->entries[i]);
        screen->picked.selected = claim > surest ? self->count : screen->picked.selected;
        surest = MS_MAX(surest, claim);
        self->matches[self->count++] = i;
    }
}

/* Requests tell paths apart by their address, so an unchanged one is kept. */
static request ask_for(const char **kept, const char *path,
                       ms_status (*task)(product *, ms_context *)) {
    if (!*kept || strcmp(*kept, path) != 0)
        ms_shared_store(kept, files_share_path(path));
    return (request){*kept ? task : NULL, .path = *kept};
}

static const file_entry *selection(ui *self) {
    filter_files(self);
    self->picked.selected = MS_MAX(0, MS_MIN(self->picked.selected, self->browser.count - 1));
    return browser_entry(self, self->picked.selected);
}

void browser_follow(ui *self, request *listed, request *glimpsed) {
    char path[JOINED_SIZE];
    *listed = *glimpsed = (request){0};
    if (!prompt_is_for(self, act_open)) {
        if (ui_is_opening(self) && ui_opened_file(self) &&
            ms_clock() - self->engine.began > SLOW_LOAD)
            *glimpsed = ask_for(&self->browser.glimpsed, ui_opened_file(self), files_peek);
        return;
    }
    *listed = ask_for(&self->browser.listed, folder_named(self, path), files_list);
    const file_entry *selected = selection(self);
    if (selected && (selected->is_folder || selected->size >= 0))
        *glimpsed = ask_for(&self->browser.glimpsed,
                            path_to(self, selected->name, selected->is_folder, path),
                            selected->is_folder ? files_list : files_try);
}

static void stand_in(ui *self, const char *folder) {
    folder = strcmp(folder, ".") == 0 ? "" : folder;
    size_t length = strlen(folder);
    bool lacks_slash = length > 0 && folder[length - 1] != '/';
    if (length + lacks_slash >= sizeof self->browser.base) {
        ui_say(self, BAD, "That path is too long.");
        return;
    }
    snprintf(self->browser.base, sizeof self->browser.base, "%s%s", folder, lacks_slash ? "/" : "");
    *self->browser.left = '\0';
    prompt_set_text(self, "");
}

/* Back the way that it came, even through a link. */
static void go_up(ui *self) {
    char path[JOINED_SIZE], left[sizeof self->browser.left];
    const listing *listed = browser_listing(self);
    size_t length = strlen(folder_named(self, path));
    if (listed && strcmp(listed->place, "/") == 0)
        return;
    while (length > 0 && path[length - 1] == '/')
        path[--length] = '\0';
    const char *name = last_part(path);
    bool is_named = *name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
    snprintf(left, sizeof left, "%.255s", is_named ? name : listed ? last_part(listed->place) : "");
    if (is_named)
        path[name - path] = '\0';
    else
        path_to(self, "..", true, path);
    stand_in(self, path);
    memcpy(self->browser.left, left, sizeof left);
}

static void go_into(ui *self, const file_entry *folder) {
    char path[JOINED_SIZE];
    if (strcmp(folder->name, "..") == 0)
        go_up(self);
    else
        stand_in(self, path_to(self, folder->name, true, path));
}

static void take(ui *self, const char *path) {
    if (ms_kind_of_folder(path) == MS_FOLDER_OF_FILES) {
        stand_in(self, path);
        return;
    }
    prompt_close(self);
    const char *kept = ui_keep(self, path);
    if (kept)
        open_path(self, kept);
}

/* A path counts as it was typed if there is such a file, or if the list has none to offer. */
static void choose(ui *self) {
    char path[JOINED_SIZE];
    const file_entry *chosen = selection(self);
    const char *typed = prompt_text(self);
    path_to(self, last_part(typed), false, path);
    if (*typed && (!chosen || (!self->picked.touched && access(path, F_OK) == 0)))
        take(self, path);
    else if (chosen && chosen->class == FILE_FOLDER)
        go_into(self, chosen);
    else if (chosen && chosen->class == FILE_UNUSABLE)
        ui_say(self, WARNING, "%s cannot be opened.", chosen->name);
    else if (chosen)
        take(self, path_to(self, chosen->name, false, path));
}

ACTION(act_point_at_file) {
    bool again = self->picked.selected == which;
    self->picked.selected = which;
    self->picked.touched = true;
    if (again)
        choose(self);
}

static void complete(ui *self, const file_entry *file) {
    char text[2 * PROMPT_SIZE];
    const char *typed = prompt_text(self);
    snprintf(text, sizeof text, "%.*s%s", (int)(last_part(typed) - typed), typed, file->name);
    prompt_set_text(self, text);
}

static bool press(ui *self, int key) {
    const file_entry *selected = selection(self);
    bool is_blank = !*prompt_text(self);
    if (is_blank && (key == PRESS_LEFT || key == PRESS_BACKSPACE))
        go_up(self);
    else if (selected && selected->is_folder &&
             (key == PRESS_TAB || (key == PRESS_RIGHT && prompt_caret_is_last(self))))
        go_into(self, selected);
    else if (selected && key == PRESS_TAB)
        complete(self, selected);
    else if (is_blank && (key == PRESS_HOME || key == PRESS_END))
        picker_move(self, key == PRESS_END ? MOST_FILES : -MOST_FILES - 1);
    else
        return false;
    return true;
}

void browser_open(ui *self, const char *folder) {
    static const picker files = {press, choose, browser_draw};
    const char *file = self->now ? ms_settings_file(self->now->whole->settings) : NULL;
    prompt_open(self, (prompt_request){"Open: ", .accept = act_open, .picker = &files});
    /* The folder may have changed since it was last listed. */
    ms_shared_store(&self->browser.listed, NULL);
    ms_shared_store(&self->browser.glimpsed, NULL);
    ms_shared_store(&self->listing.latest, NULL);
    if (folder) {
        stand_in(self, folder);
    } else if (file && strncmp(file, "/dev/", strlen("/dev/")) != 0) {
        stand_in(self, file);
        go_up(self);
    }
}

void browser_release(ui *self) {
    ms_shared_drop(self->browser.listed);
    ms_shared_drop(self->browser.glimpsed);
    ms_shared_drop(self->browser.filtered);
    free(self->browser.matches);
}
