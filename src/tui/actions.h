/* Everything that the table of keys can call. */
#ifndef TUI_ACTIONS_H
#define TUI_ACTIONS_H

#include "tui/prompt.h"

/* actions_run.c */
action act_run, act_finish, act_step, act_next_change, act_speed, act_go_to, act_method, act_best,
    act_random, act_resolution, act_auto, act_entropy;

/* actions_look.c */
action act_arrow, act_pan, act_end, act_zoom, act_fit, act_matrix, act_scale, act_order,
    act_related, act_file_order, act_outlines, act_theme, act_graphics, act_why, act_cancel;
/* Whether that is what Esc would do now. */
bool cancel_closes_panel(const ui *self);
/* The orders within clusters that need no annotation; NULL past the last. */
const char *order_name(int within);

/* actions_find.c */
action act_find, act_strip;
/* Of anything that can be found; of annotations and features; and of annotations alone. */
completer complete_name, complete_attribute, complete_annotation;
/* Unless it is shown already. */
void show_strip(ui *self, const char *title);

/* actions_change.c */
action act_move, act_pin, act_merge, act_split, act_undo, act_enter, act_leave, act_rename,
    act_name_all;
completer complete_cluster_name;
/* Fills the prompt for a name, if it was opened before there was a suggestion. */
void offer_cluster_name(ui *self);

/* actions_files.c */
typedef enum export_kind {
    EXPORT_ASSIGNMENTS,
    EXPORT_FIGURE,
    EXPORT_HISTORY,
    EXPORT_MEMBERSHIPS,
    EXPORT_PARTITIONS,
    EXPORT_EXPLORATION,
    EXPORT_RECIPE
} export_kind;

action act_export, act_open, act_quit;
/* The path must last as long as the screen. */
void open_path(ui *self, const char *path);
completer complete_file;
/* With a leading ~/ spelled out; lasts as long as the screen. NULL, having said why, for a path
 * that cannot be used. */
const char *path_of(ui *self, const char *typed);

/* command.c */
action act_command;
/* The value in effect, perhaps in `buffer`; "" if there is none, or nothing is open. */
const char *setting_now(const ui *self, const ms_setting *setting, char buffer[MS_VALUE_SIZE]);

/* pickers/palette.c */
action act_palette;

/* A whole number from 0, which may have commas. False, having said so, for any other text. */
bool parse_count(ui *self, const char *text, int64_t *count);

#endif
