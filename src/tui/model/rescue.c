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

#include "analysis/outputs.h"

static const char NOTICE[] = "notice", SEPARATOR[] = " and ";

static bool locate(const char *name, rescue_path *path) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    bool has_state = state && *state == '/';
    return (has_state || home) &&
           snprintf(path->text, sizeof path->text, "%s%s/modscope/%s", has_state ? state : home,
                    has_state ? "" : "/.local/state", name) < (int)sizeof path->text;
}

static ms_status fail(const rescue_path *path, ms_context *context) {
    return MS_FAIL_AT(context, MS_ERROR_SYSTEM, path->text, 0, "cannot save the work: %s",
                      strerror(errno));
}

/* Claims a name of the subject and the time, making the folders on the way. */
static ms_status claim(const char *title, const char *kind, rescue_path *path,
                       ms_context *context) {
    char stem[48], stamp[24], name[128];
    snprintf(stem, sizeof stem, "%.40s", title);
    for (char *letter = stem; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) && isascii(*letter) ? *letter : '_';
    time_t now = time(NULL);
    struct tm date;
    strftime(stamp, sizeof stamp, "%Y%m%d", localtime_r(&now, &date));
    for (int copy = 1;; copy++) {
        snprintf(name, sizeof name, "%s-%s%s%s-%d.csv", stem, kind, *kind ? "-" : "", stamp, copy);
        if (!locate(name, path))
            return MS_FAIL(context, MS_ERROR_SYSTEM, "cannot save the work: HOME is not set");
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

/* Gives up the name that was claimed, if nothing could be written there. */
static ms_status conclude(const rescue_path *path, ms_status status) {
    if (status != MS_OK)
        unlink(path->text);
    return status;
}

static ms_status write_table(const rescue_path *path, ms_table table, ms_context *context) {
    ms_written written;
    return ms_write_table(path->text, &table, &(ms_write_options){0}, &written, context);
}

/* `stability` may be NULL. */
static ms_status write_partition(const rescue_path *path, const subject *of, const partition *saved,
                                 const double *stability, ms_context *context) {
    const ms_column columns[] = {
        {"node", MS_COLUMN_NAMES, .values = of->workspace->names},
        {"cluster", MS_COLUMN_INT32, .values = saved->labels},
        {"pinned", MS_COLUMN_BOOL, .values = saved->pinned},
        {"stability", MS_COLUMN_REAL, .values = stability},
    };
    return write_table(path, (ms_table){saved->nodes, stability ? 4 : 3, columns, NULL}, context);
}

ms_status rescue_save(unsaved edits, rescue_path *path, ms_context *context) {
    MS_TRY(claim(edits.subject->title, "", path, context));
    partition *whole = partition_restore(edits.partition);
    ms_status status = whole ? write_partition(path, edits.subject, whole, NULL, context)
                             : MS_FAIL_MEMORY(context);
    ms_shared_drop(whole);
    return conclude(path, status);
}

static ms_status write_study(const rescue_path *path, const findings *found, ms_context *context) {
    const study *of = found->study;
    if (of->kind == MS_COMMAND_CONSENSUS)
        return write_partition(path, of->subject, found->partitions[0], found->consensus.stability,
                               context);
    if (of->kind == MS_COMMAND_SWEEP) {
        ms_result *table;
        ms_status status = export_sweep(found, path->text, &table, context);
        ms_result_free(table);
        return status;
    }
    const ms_significance *test = &found->significance;
    ms_pool pool = {0};
    double *scores = NULL, *p_values = NULL;
    MS_TAKE(&pool, scores, test->samples);
    MS_TAKE(&pool, p_values, test->samples);
    for (int32_t i = 0; !pool.failed && i < test->samples; i++) {
        scores[i] = test->score;
        p_values[i] = test->p_value;
    }
    const ms_column columns[] = {
        {"null_score", MS_COLUMN_REAL, .values = test->null_scores},
        {"score", MS_COLUMN_REAL, .values = scores},
        {"p_value", MS_COLUMN_REAL, .values = p_values},
    };
    ms_status status =
        pool.failed ? MS_FAIL_MEMORY(context)
                    : write_table(path, (ms_table){test->samples, 3, columns, NULL}, context);
    ms_pool_release(&pool);
    return status;
}

ms_status rescue_save_study(const findings *found, rescue_path *path, ms_context *context) {
    const study *of = found->study;
    MS_TRY(claim(of->subject->title, ms_command_at(of->kind)->name, path, context));
    return conclude(path, write_study(path, found, context));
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
