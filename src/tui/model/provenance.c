#include "tui/model/provenance.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void release(void *object) {
    ms_settings_free(((provenance *)object)->settings);
}

provenance *provenance_create(const ms_settings *settings, const provenance *read) {
    provenance *self = ms_shared_new(sizeof *self, release);
    struct stat file;
    if (!self)
        return NULL;
    if (read) {
        *self = *read;
    } else if (ms_settings_file(settings) && stat(ms_settings_file(settings), &file) == 0) {
        self->file_time = file.st_mtime;
        self->file_size = file.st_size;
    }
    self->settings = ms_shared_hold(settings);
    return self;
}

bool provenance_same_file(const provenance *left, const provenance *right) {
    return left->file_time == right->file_time && left->file_size == right->file_size;
}

static bool agree(const ms_setting *setting, const ms_settings *left, const ms_settings *right) {
    char one[MS_VALUE_SIZE], other[MS_VALUE_SIZE];
    return strcmp(ms_settings_get(left, setting->name, one),
                  ms_settings_get(right, setting->name, other)) == 0;
}

bool provenance_differs(const provenance *then, const provenance *now, char *text, size_t size) {
    snprintf(text, size, "%s", provenance_same_file(then, now) ? "" : "the file as it was");
    const ms_setting *setting;
    for (int i = 0; then != now && (setting = ms_setting_at(i)); i++) {
        if (!(ms_setting_effects(setting) & MS_STALE_OBJECTIVE) ||
            agree(setting, then->settings, now->settings))
            continue;
        char buffer[MS_VALUE_SIZE];
        const char *value = ms_settings_get(then->settings, setting->name, buffer);
        size_t length = strlen(text);
        snprintf(text + length, size - length, "%s%s %s", length ? ", " : "", setting->name,
                 *value ? value : "not set");
    }
    return *text;
}

const char *settings_study_method(const ms_settings *settings) {
    return ms_settings_has(settings, "method") ? settings->optimizer.method
                                               : ms_subject_defaults(NULL).optimizer.method;
}

/* Two settings have other defaults in a study than on screen. */
static ms_settings as_studied(const ms_settings *settings) {
    ms_settings studied = *settings;
    studied.optimizer.method = settings_study_method(settings);
    if (!ms_settings_has(settings, "restarts"))
        studied.optimizer.restarts = 0;
    return studied;
}

bool settings_same_study(ms_command kind, const ms_settings *left, const ms_settings *right) {
    ms_settings one = as_studied(left), other = as_studied(right);
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        bool matters = ms_setting_applies(setting, kind) && setting->stale &&
                       !(setting->stale & MS_STALE_LABELS) &&
                       (!setting->method || strcmp(setting->method, one.optimizer.method) == 0);
        if (matters && !agree(setting, &one, &other))
            return false;
    }
    return true;
}
