/* How a graph came from its input, in words. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "analysis/account.h"
#include "analysis/result.h"
#include "dataset/dataset.h"

static void add(ms_account *account, const char *format, ...) MS_PRINTF(2, 3);

static void add(ms_account *account, const char *format, ...) {
    size_t length = strlen(account->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(account->text + length, sizeof account->text - length, format, arguments);
    va_end(arguments);
}

ms_account ms_account_of_features(const ms_workspace *workspace) {
    ms_account account = {""};
    const char *standardized = ms_dataset_is_standardized(workspace->dataset) ? "standardized" : "";
    if (workspace->dataset->meaning->of_counts && workspace->points)
        add(&account, " from %s of %s%slog-normalized counts",
            ms_view_counted(ms_points_dimensions(workspace->points), "principal component").text,
            standardized, *standardized ? ", " : "");
    else if (*standardized)
        add(&account, " from standardized features");
    return account;
}

/* Only those whose values are numbers or the catalogue's words. */
ms_account ms_account_of_settings(const ms_settings *settings) {
    ms_account account = {""};
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        char buffer[MS_VALUE_SIZE];
        const char *value = ms_settings_given(settings, setting->name, 0, buffer);
        bool plain = setting->kind < MS_SETTING_TEXT && strcmp(setting->name, "example") != 0;
        if (value && plain && (ms_settings_effects(settings, setting) & MS_STALE_TRANSFORMS) &&
            strcmp(value, "off") != 0)
            add(&account, "%s%s%s%s", *account.text ? ", " : "", setting->name,
                setting->value ? " " : "", setting->value ? value : "");
    }
    return account;
}

ms_account ms_workspace_account(const ms_workspace *workspace) {
    const ms_load_options *load = &workspace->settings->load;
    ms_account account = {""}, settings = ms_account_of_settings(workspace->settings);
    if (workspace->points || workspace->layer_points) {
        char buffer[MS_VALUE_SIZE];
        const ms_construction *how = ms_dataset_construction(workspace->dataset);
        if (how->similarity == MS_SIMILARITY_KNN)
            add(&account, "Graph of nearest neighbours");
        else
            add(&account, "Graph of %s", ms_settings_get(workspace->settings, "graph", buffer));
        add(&account, "%s. ", ms_account_of_features(workspace).text);
    }
    if (load->windows)
        add(&account, "Windows of %.40s. ", load->windows);
    if (load->relation)
        add(&account, "Edges of %.80s. ", load->relation);
    if (*settings.text)
        add(&account, "Transforms: %s. ", settings.text);
    return account;
}

ms_account ms_account_of_edits(bool by_hand, int32_t pins) {
    ms_account account = {""};
    if (by_hand)
        add(&account, "The partition holds edits made by hand. ");
    if (pins > 0)
        add(&account, "%s %s pinned. ", ms_view_counted(pins, "node").text,
            pins == 1 ? "is" : "are");
    return account;
}

ms_account ms_result_edits(const ms_result *result) {
    const ms_workspace *workspace = result->workspace;
    const ms_settings *settings = result->settings;
    int32_t pins = 0;
    for (int32_t node = 0; workspace && workspace->pins && node < workspace->nodes; node++)
        pins += workspace->pins[node] >= 0;
    bool starts_afresh =
        settings->command == MS_COMMAND_CONSENSUS || settings->command == MS_COMMAND_SWEEP;
    return ms_account_of_edits(result->by_hand || (settings->saved_by_hand && !starts_afresh),
                               pins);
}
