/* What things were computed from. The catalogue says which settings matter to what. */
#include <stdio.h>
#include <string.h>

#include "analysis/settings.h"
#include "exploration/clustering.h"
#include "exploration/relay.h"

const char MS_EDITED[] = "edited", MS_RELAYED[] = "mc + " MS_RELAY_FINISHER;

const char *ms_known_origin(const char *word) {
    const char *const words[] = {MS_EDITED,   MS_RELAYED, "random", "best",
                                 "consensus", "sweep",    "chosen", "file"};
    for (size_t i = 0; i < MS_COUNT(words); i++)
        if (strcmp(words[i], word) == 0)
            return words[i];
    return ms_method_named(word) ? ms_method_named(word)->name : NULL;
}

const char *ms_entry_file(const ms_entry *entry) {
    const ms_paths *files = &entry->provenance.settings->initial;
    return entry->given > 0 && (size_t)entry->given <= files->count ? files->at[entry->given - 1]
                                                                    : NULL;
}

ms_provenance ms_provenance_of(const ms_workspace *workspace) {
    return (ms_provenance){workspace->settings, workspace->checksum, workspace->resolution};
}

static bool agree(const ms_setting *setting, const ms_settings *left, const ms_settings *right) {
    char one[MS_VALUE_SIZE], other[MS_VALUE_SIZE];
    return strcmp(ms_settings_get(left, setting->name, one),
                  ms_settings_get(right, setting->name, other)) == 0;
}

unsigned ms_settings_changes(const ms_settings *before, const ms_settings *after) {
    unsigned stale = 0;
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        stale |= agree(setting, before, after) ? 0 : ms_settings_effects(before, setting);
    return stale;
}

bool ms_provenance_differs(ms_provenance then, ms_provenance now, char *text, size_t size) {
    const char *file = ms_settings_file(then.settings), *present = ms_settings_file(now.settings);
    snprintf(text, size, "%s",
             then.checksum == now.checksum || !file  ? ""
             : present && strcmp(file, present) == 0 ? "the file as it was"
                                                     : file);
    const ms_setting *setting;
    for (int i = 0; then.settings != now.settings && (setting = ms_setting_at(i)); i++) {
        if (!(ms_settings_effects(now.settings, setting) & MS_STALE_OBJECTIVE) ||
            agree(setting, then.settings, now.settings))
            continue;
        char buffer[MS_VALUE_SIZE];
        const char *value = ms_settings_get(then.settings, setting->name, buffer);
        size_t length = strlen(text);
        snprintf(text + length, size - length, "%s%s %s", length ? ", " : "", setting->name,
                 *value ? value : "not set");
    }
    if (!*text && then.resolution != now.resolution)
        snprintf(text, size, "resolution %g", then.resolution);
    if (!*text && then.checksum != now.checksum)
        snprintf(text, size, "another input");
    return *text;
}

const char *ms_study_method(const ms_settings *settings) {
    return ms_settings_has(settings, "method") ? settings->optimizer.method
                                               : ms_subject_defaults(NULL).optimizer.method;
}

/* Two settings have other defaults in a study than in a run. */
static ms_settings as_studied(const ms_settings *settings) {
    ms_settings studied = *settings;
    studied.optimizer.method = ms_study_method(settings);
    if (!ms_settings_has(settings, "restarts"))
        studied.optimizer.restarts = 0;
    return studied;
}

bool ms_provenance_same_study(ms_command kind, ms_provenance left, ms_provenance right) {
    ms_settings one = as_studied(left.settings), other = as_studied(right.settings);
    const ms_setting *setting;
    for (int i = 0; left.settings != right.settings && (setting = ms_setting_at(i)); i++) {
        bool matters = ms_setting_applies(setting, kind) && setting->stale &&
                       !(setting->stale & MS_STALE_LABELS) &&
                       (!setting->method || strcmp(setting->method, one.optimizer.method) == 0);
        if (matters && !agree(setting, &one, &other))
            return false;
    }
    return left.checksum == right.checksum;
}
