#include "tui/work/recovery.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MARKER ".open"

static bool locate(const char *name, char path[PATH_MAX]) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    bool has_state = state && *state == '/';
    return (has_state || home) &&
           snprintf(path, PATH_MAX, "%s%s/modscope/%s", has_state ? state : home,
                    has_state ? "" : "/.local/state", name) < PATH_MAX;
}

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
}

/* Turns the path of a marker into that of its file. */
static char *unmark(char *path) {
    path[strlen(path) - strlen(MARKER)] = '\0';
    return path;
}

/* Takes a name of the title and the date. */
static ms_status claim(recovery_file *self, const char *title, ms_context *context) {
    char stem[48], stamp[24], name[128], path[PATH_MAX];
    snprintf(stem, sizeof stem, "%.40s", title);
    for (char *letter = stem; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) && isascii(*letter) ? *letter : '_';
    time_t now = time(NULL);
    struct tm date;
    strftime(stamp, sizeof stamp, "%Y%m%d", localtime_r(&now, &date));
    for (int copy = 1;; copy++) {
        snprintf(name, sizeof name, "%s-%s-%d" MS_SAVED_EXTENSION MARKER, stem, stamp, copy);
        if (!locate(name, path))
            return MS_FAIL(context, MS_ERROR_SYSTEM, "cannot save the work: HOME is not set");
        make_folders(path);
        if (access(unmark(memcpy(self->path, path, PATH_MAX)), F_OK) == 0)
            continue;
        self->marker = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (self->marker >= 0) {
            flock(self->marker, LOCK_EX);
            return MS_OK;
        }
        *self->path = '\0';
        if (errno != EEXIST)
            return MS_FAIL_AT(context, MS_ERROR_SYSTEM, unmark(path), 0, "cannot save the work: %s",
                              strerror(errno));
    }
}

ms_status recovery_save(recovery_file *self, const ms_snapshot *snapshot,
                        const ms_viewpoint *viewpoint, ms_context *context) {
    if (!*self->path)
        MS_TRY(claim(self, snapshot->workspace->title, context));
    return ms_snapshot_save(snapshot, viewpoint, self->path, context);
}

void recovery_close(recovery_file *self, recovery_fate fate) {
    if (!*self->path)
        return;
    char marker[PATH_MAX + sizeof MARKER];
    snprintf(marker, sizeof marker, "%s" MARKER, self->path);
    if (fate == RECOVERY_REMOVE)
        unlink(self->path);
    if (fate != RECOVERY_ANNOUNCE)
        unlink(marker);
    close(self->marker);
    *self->path = '\0';
}

/* A marker with no file may be about to get its lock, and is left alone. */
static bool take_marker(char path[PATH_MAX]) {
    char file[PATH_MAX];
    int marker = open(path, O_RDWR | O_CLOEXEC);
    bool taken = marker >= 0 && access(unmark(memcpy(file, path, PATH_MAX)), F_OK) == 0 &&
                 flock(marker, LOCK_EX | LOCK_NB) == 0 && unlink(path) == 0;
    if (marker >= 0)
        close(marker);
    return taken;
}

bool recovery_take_news(char *paths, size_t size) {
    char path[PATH_MAX];
    size_t length = 0;
    DIR *folder = locate("", path) ? opendir(path) : NULL;
    for (struct dirent *entry; folder && length < size / 2 && (entry = readdir(folder));) {
        const char *ending = strrchr(entry->d_name, '.');
        if (ending && strcmp(ending, MARKER) == 0 && locate(entry->d_name, path) &&
            take_marker(path))
            length += (size_t)snprintf(paths + length, size - length, "%s%s", length ? " and " : "",
                                       unmark(path));
    }
    if (folder)
        closedir(folder);
    return length > 0;
}
