#include "tui/import.h"

#include <string.h>

#include "tui/panels/panel.h"

ms_column_role import_role_at(int key) {
    static const ms_column_role roles[IMPORT_ROLES] = {
        MS_ROLE_NAME,   MS_ROLE_FEATURE, MS_ROLE_ANNOTATION, MS_ROLE_END,
        MS_ROLE_WEIGHT, MS_ROLE_LAYER,   MS_ROLE_IGNORED};
    return roles[key];
}

static ms_status compute(product *made, ms_context *context) {
    return ms_settings_preview(made->request.settings, &made->preview, context);
}

request import_ask(const ui *self) {
    return (request){self->import.draft ? compute : NULL, .settings = self->import.draft};
}

const ms_preview *import_preview(const ui *self) {
    const product *report = ui_report(self);
    return report && report->request.task == compute ? report->preview : NULL;
}

void import_begin(ui *self, const ms_settings *settings, const ms_error *refusal) {
    ms_shared_store(&self->import.start, ms_shared_hold(settings));
    ms_shared_store(&self->import.draft, ms_shared_hold(settings));
    ms_shared_store(&self->report.latest, NULL);
    self->report.superseded = true;
    *self->import.refusal = '\0';
    if (refusal)
        ms_error_message(refusal, ":", self->import.refusal);
}

ACTION(act_import) {
    if (self->panel == &panel_import) {
        panel_open(self, &panel_overview);
        return;
    }
    if (self->now && self->panel != &panel_question)
        import_begin(self, self->now->whole->settings, NULL);
    if (self->import.draft)
        panel_open(self, &panel_import);
    else
        ui_say(self, WARNING, "There is no table to show: O opens a file.");
}

/* NULL, having said so, if memory runs out. */
static ms_settings *copy_draft(ui *self, ms_context *context) {
    ms_settings *next;
    if (ms_settings_copy(self->import.draft, &next, context) != MS_OK)
        ui_say_error(self, &context->error);
    return next;
}

static void take_draft(ui *self, ms_settings *next, ms_status status, const ms_context *context) {
    if (ms_shared_result(next, status))
        ms_shared_store(&self->import.draft, next);
    else
        ui_say_error(self, &context->error);
}

void import_set(ui *self, const char *name, bool gives, const char *value) {
    ms_context context = {.threads = 1};
    ms_settings *next = copy_draft(self, &context);
    if (!next)
        return;
    if (!gives || ms_setting_named(name)->kind != MS_SETTING_TEXTS)
        ms_settings_unset(next, name);
    take_draft(self, next, gives ? ms_settings_set(next, name, value, &context) : MS_OK, &context);
}

ACTION(act_role) {
    const ms_preview *preview = import_preview(self);
    ms_context context = {.threads = 1};
    ms_settings *next = preview && preview->columns > 0 ? copy_draft(self, &context) : NULL;
    if (!next)
        return;
    int32_t column = MS_MIN(self->list.selected, preview->columns - 1);
    take_draft(self, next,
               ms_settings_give_role(next, preview, column, import_role_at(which), &context),
               &context);
}

bool import_has(const ui *self, const char *name, const char *value) {
    char buffer[MS_VALUE_SIZE];
    return strcmp(ms_settings_get(self->import.draft, name, buffer), value) == 0;
}

ACTION(act_transpose) {
    bool transposes = !import_has(self, "nodes", "columns");
    import_set(self, "nodes", transposes, "columns");
    if (transposes)
        import_set(self, "as", true, "features");
}

ACTION(act_counts) {
    bool counts = !ms_settings_has(self->import.draft, "counts");
    import_set(self, "no-counts", false, NULL);
    import_set(self, "counts", counts, NULL);
}

ACTION(act_reading) {
    const ms_setting *as = ms_setting_named("as");
    int index = 0;
    while (ms_setting_choice(as, index) && !import_has(self, "as", ms_setting_choice(as, index)))
        index++;
    const char *next =
        ms_setting_choice(as, ms_settings_has(self->import.draft, "as") ? index + 1 : 0);
    import_set(self, "as", next, next);
}

int32_t import_count_variables(const ui *self) {
    const ms_preview *preview = import_preview(self);
    return preview && preview->variables ? ms_names_count(preview->variables) : 0;
}

int32_t import_chosen_variable(const ui *self) {
    int32_t index = import_count_variables(self) - 1;
    while (index >= 0 &&
           !import_has(self, "variable", ms_names_get(import_preview(self)->variables, index)))
        index--;
    return index;
}

static bool names_columns(const ms_setting *setting) {
    return (setting->stale & MS_STALE_LOAD) && setting->value &&
           (strcmp(setting->value, "COLUMN") == 0 || strcmp(setting->name, "ends") == 0);
}

/* The columns of one sheet mean nothing in another. */
ACTION(act_choose_variable) {
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if (names_columns(setting) && ms_settings_has(self->import.draft, setting->name))
            import_set(self, setting->name, false, NULL);
    import_set(self, "variable", true, ms_names_get(import_preview(self)->variables, which));
}

ACTION(act_variable) {
    int32_t count = import_count_variables(self), chosen = import_chosen_variable(self);
    if (count == 0)
        ui_say(self, WARNING, "This file has no sheets or variables to choose from.");
    else
        act_choose_variable(self, (which ? MS_MAX(chosen, 0) + count - 1 : chosen + 1) % count,
                            NULL);
}

ACTION(act_revert) {
    ms_shared_store(&self->import.draft, ms_shared_hold(self->import.start));
}

void import_try_answer(ui *self, const ms_choice *choice) {
    act_revert(self, 0, NULL);
    const ms_setting *setting = ms_setting_named(choice->option);
    if (self->import.draft && setting && (*choice->value || !setting->value))
        import_set(self, setting->name, true, *choice->value ? choice->value : NULL);
}
