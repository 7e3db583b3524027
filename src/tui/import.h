/* A draft of the settings for reading the input, which the import panel and a question show. Only
 * its preview sees a change, until it is loaded. */
#ifndef TUI_IMPORT_H
#define TUI_IMPORT_H

#include "tui/ui.h"

action act_import, act_role, act_transpose, act_counts, act_reading, act_variable,
    act_choose_variable, act_revert;

/* The roles that keys give, in their order. */
enum { IMPORT_ROLES = 7 };
ms_column_role import_role_at(int key);

/* Starts from these settings, which may be NULL, and perhaps were refused. */
void import_begin(ui *self, const ms_settings *settings, const ms_error *refusal);
/* Sets or unsets an option. */
void import_set(ui *self, const char *name, bool gives, const char *value);
bool import_has(const ui *self, const char *name, const char *value);
/* Goes back to the start, and sets that choice alone. */
void import_try_answer(ui *self, const ms_choice *choice);

request import_ask(const ui *self);
/* NULL until there is one. That of an earlier draft stands in while the next is read. */
const ms_preview *import_preview(const ui *self);
int32_t import_count_variables(const ui *self);
/* -1 if none is. */
int32_t import_chosen_variable(const ui *self);

#endif
