#include "tui/model/provenance.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/shared.h"

provenance *provenance_create(const app_settings *settings, const provenance *read) {
    provenance *self = ms_shared_new(sizeof *self, NULL);
    struct stat file;
    if (!self)
        return NULL;
    if (read) {
        *self = *read;
    } else if (settings->file && stat(settings->file, &file) == 0) {
        self->file_time = file.st_mtime;
        self->file_size = file.st_size;
    }
    self->settings = *settings;
    return self;
}

bool provenance_same_file(const provenance *left, const provenance *right) {
    return left->file_time == right->file_time && left->file_size == right->file_size;
}

static bool agree(const app_setting *setting, const app_settings *left, const app_settings *right) {
    char one[APP_VALUE_SIZE], other[APP_VALUE_SIZE];
    return strcmp(app_get(left, setting, one), app_get(right, setting, other)) == 0;
}

bool provenance_differs(const provenance *then, const provenance *now, char *text, size_t size) {
    snprintf(text, size, "%s", provenance_same_file(then, now) ? "" : "the file as it was");
    const app_setting *setting;
    for (int i = 0; then != now && (setting = app_setting_at(i)); i++) {
        if (!(app_effects(setting) & APP_STALE_OBJECTIVE) ||
            agree(setting, &then->settings, &now->settings))
            continue;
        char buffer[APP_VALUE_SIZE];
        const char *value = app_get(&then->settings, setting, buffer);
        size_t length = strlen(text);
        snprintf(text + length, size - length, "%s%s %s", length ? ", " : "", setting->name,
                 *value ? value : "not set");
    }
    return *text;
}

const char *settings_study_method(const app_settings *settings) {
    return app_given(settings, "method") ? settings->optimizer.method
                                         : ms_subject_defaults(NULL).optimizer.method;
}

/* Two settings have other defaults in a study than on screen. */
static app_settings as_studied(const app_settings *settings) {
    app_settings studied = *settings;
    studied.optimizer.method = settings_study_method(settings);
    if (!app_given(settings, "restarts"))
        studied.optimizer.restarts = 0;
    return studied;
}

bool settings_same_study(app_command kind, const app_settings *left, const app_settings *right) {
    app_settings one = as_studied(left), other = as_studied(right);
    const app_setting *setting;
    for (int i = 0; (setting = app_setting_at(i)); i++) {
        bool matters = app_takes(kind, setting) && setting->stale &&
                       !(setting->stale & APP_STALE_LABELS) &&
                       (!setting->method || strcmp(setting->method, one.optimizer.method) == 0);
        if (matters && !agree(setting, &one, &other))
            return false;
    }
    return true;
}
