#include "tui/model/rescue.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/context.h"

static const char NOTICE[] = "notice", SEPARATOR[] = " and ";

static bool locate(const char *name, rescue_path *path) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    bool has_state = state && *state == '/';
    return (has_state || home) &&
           snprintf(path->text, sizeof path->text, "%s%s/modscope/%s", has_state ? state : home,
                    has_state ? "" : "/.local/state", name) < (int)sizeof path->text;
}

static ms_status fail(const rescue_path *path, ms_context *context) {
    return MS_FAIL_AT(context, MS_ERROR_SYSTEM, path->text, 0, "cannot save the edits: %s",
                      strerror(errno));
}

/* Claims a name of the subject and the time, making the folders on the way. */
static ms_status claim(const char *title, rescue_path *path, ms_context *context) {
    char stem[48], stamp[24], name[96];
    snprintf(stem, sizeof stem, "%.40s", title);
    for (char *letter = stem; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) && isascii(*letter) ? *letter : '_';
    time_t now = time(NULL);
    struct tm date;
    strftime(stamp, sizeof stamp, "%Y%m%d", localtime_r(&now, &date));
    for (int copy = 1;; copy++) {
        snprintf(name, sizeof name, "%s-%s-%d.csv", stem, stamp, copy);
        if (!locate(name, path))
            return MS_FAIL(context, MS_ERROR_SYSTEM, "cannot save the edits: HOME is not set");
        for (char *slash = path->text; (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            mkdir(path->text, 0700);
        }
        int file = open(path->text, O_WRONLY | O_CREAT | O_EXCL, 0600);
        if (file >= 0)
            return close(file) == 0 ? MS_OK : fail(path, context);
        if (errno != EEXIST)
            return fail(path, context);
    }
}

ms_status rescue_save(unsaved edits, rescue_path *path, ms_context *context) {
    MS_TRY(claim(edits.subject->title, path, context));
    const ms_column columns[] = {
        {"node", MS_COLUMN_NAMES, .values = edits.subject->workspace->names},
        {"cluster", MS_COLUMN_INT32, .values = edits.partition->labels},
        {"pinned", MS_COLUMN_BOOL, .values = edits.partition->pinned},
    };
    ms_table table = {edits.partition->nodes, 3, columns, NULL};
    ms_written written;
    ms_status status =
        ms_write_table(path->text, &table, &(ms_write_options){0}, &written, context);
    if (status != MS_OK)
        unlink(path->text);
    return status;
}

ms_status rescue_leave_notice(const rescue_path *path, ms_context *context) {
    rescue_path notice;
    FILE *file = locate(NOTICE, &notice) ? fopen(notice.text, "a") : NULL;
    if (!file)
        return fail(path, context);
    fprintf(file, "%s%s", SEPARATOR, path->text);
    return fclose(file) == 0 ? MS_OK : fail(&notice, context);
}

bool rescue_take_notice(rescue_path *paths) {
    rescue_path notice;
    FILE *file = locate(NOTICE, &notice) ? fopen(notice.text, "r") : NULL;
    if (!file)
        return false;
    fseek(file, (long)strlen(SEPARATOR), SEEK_SET);
    size_t length = fread(paths->text, 1, sizeof paths->text - 1, file);
    paths->text[length] = '\0';
    fclose(file);
    unlink(notice.text);
    return length > 0;
}
