/* Commands, and their settings by name. Each setting is an option of modscope(1) without its
 * dashes, and takes the same values, as text. */
#ifndef MODSCOPE_SETTINGS_H
#define MODSCOPE_SETTINGS_H

#include <modscope/base.h>
#include <modscope/dataset.h>

typedef enum ms_command {
    MS_COMMAND_EXPLORE,
    MS_COMMAND_CLUSTER,
    MS_COMMAND_SCORE,
    MS_COMMAND_SILHOUETTE,
    MS_COMMAND_INFO,
    MS_COMMAND_CONVERT,
    MS_COMMAND_COMPARE,
    MS_COMMAND_SIGNIFICANCE,
    MS_COMMAND_CONSENSUS,
    MS_COMMAND_SWEEP,
    MS_COMMAND_DESCRIBE,
    MS_COMMANDS
} ms_command;

typedef struct ms_command_info {
    const char *name, *operands, *summary;
    int least, most; /* how many operands, counting an example as one */
} ms_command_info;

/* By ms_command; NULL past the last. */
MS_API const ms_command_info *ms_command_at(int index);

/* How the screen draws pictures. */
typedef enum ms_graphics {
    MS_GRAPHICS_AUTO,
    MS_GRAPHICS_KITTY,
    MS_GRAPHICS_SIXEL,
    MS_GRAPHICS_BLOCKS
} ms_graphics;

/* The catalogue of settings */

typedef enum ms_setting_kind {
    MS_SETTING_FLAG,    /* takes no value, or "on" or "off" */
    MS_SETTING_NO_FLAG, /* the same, for a setting that turns something off */
    MS_SETTING_CHOICE,  /* one of ms_setting_choice, held as a number */
    MS_SETTING_WORD,    /* the same, held as a word */
    MS_SETTING_COUNT,   /* a whole number of 32 bits */
    MS_SETTING_LARGE,   /* one of 64 */
    MS_SETTING_NUMBER,
    MS_SETTING_TEXT,
    MS_SETTING_TEXTS,  /* a text, any number of times */
    MS_SETTING_INPUT,  /* a file to read */
    MS_SETTING_INPUTS, /* a file to read, any number of times */
    MS_SETTING_OUTPUT  /* a file to write */
} ms_setting_kind;

/* What a change of a setting makes stale. */
enum {
    MS_STALE_LOAD = 1,
    MS_STALE_TRANSFORMS = 2,
    MS_STALE_OBJECTIVE = 4,
    MS_STALE_OPTIMIZER = 8,
    MS_STALE_SILHOUETTE = 16,
    MS_STALE_LABELS = 32, /* the files of `init`, `pin` and `reference` */
    MS_STALE_EVIDENCE = 64
};

typedef struct ms_setting {
    const char *name;
    const char *value; /* what the help calls it, such as "FRACTION"; NULL for a flag */
    const char *help, *group;
    ms_setting_kind kind;
    unsigned commands;  /* 1 << command, for each that takes it */
    unsigned stale;     /* what it spoils directly: see ms_setting_effects */
    const char *method; /* the only method that takes it, or NULL */
    double least, most; /* of a number */
    bool above;         /* it must exceed `least` */
    bool takes_auto;    /* the word "auto" may stand for the number */

    /* The library's own. */
    const char *(*choice)(int index); /* NULL past the last, and "" where an index has no name */
    size_t offset;
} ms_setting;

/* Each is NULL if there is no such setting. */
MS_API const ms_setting *ms_setting_at(int index);
MS_API const ms_setting *ms_setting_named(const char *name);
MS_API bool ms_setting_applies(const ms_setting *setting, ms_command command);
/* The MS_STALE_* flags of what the setting spoils, and of all that is built on that. */
MS_API unsigned ms_setting_effects(const ms_setting *setting);
/* Its named values, from 0; NULL past the last. */
MS_API const char *ms_setting_choice(const ms_setting *setting, int index);
/* All of them, joined by commas. Returns `text`. */
enum { MS_CHOICES_SIZE = 160 };
MS_API const char *ms_setting_choices(const ms_setting *setting, char text[MS_CHOICES_SIZE]);

/* The settings of one command, with its operands. They copy every string that they are given, and
 * a call that fails leaves them as they were. */
typedef struct ms_settings ms_settings;

MS_API ms_status ms_settings_create(ms_command command, ms_settings **settings,
                                    ms_context *context);
MS_API ms_status ms_settings_copy(const ms_settings *settings, ms_settings **copy,
                                  ms_context *context);
MS_API void ms_settings_free(ms_settings *settings);
MS_API ms_command ms_settings_command(const ms_settings *settings);

/* `text` is NULL for a bare flag. MS_ERROR_ARGUMENT if the command has no such setting, or the
 * value is wrong. */
MS_API ms_status ms_settings_set(ms_settings *settings, const char *name, const char *text,
                                 ms_context *context);
MS_API ms_status ms_settings_set_number(ms_settings *settings, const char *name, double number,
                                        ms_context *context);
/* Goes back to the default. */
MS_API void ms_settings_unset(ms_settings *settings, const char *name);
MS_API bool ms_settings_has(const ms_settings *settings, const char *name);

/* These two return values as ms_settings_set takes them, perhaps in `buffer`. */
enum { MS_VALUE_SIZE = 32 };
/* The value in effect, or "" if there is none. */
MS_API const char *ms_settings_get(const ms_settings *settings, const char *name,
                                   char buffer[MS_VALUE_SIZE]);
/* The values that were set, from 0; NULL past the last. */
MS_API const char *ms_settings_given(const ms_settings *settings, const char *name, int index,
                                     char buffer[MS_VALUE_SIZE]);

/* The value in effect of a setting that takes a number. */
MS_API double ms_settings_number(const ms_settings *settings, const char *name);
/* What `threads` asks for, as an ms_context takes it. */
MS_API int ms_settings_threads(const ms_settings *settings);
MS_API ms_graphics ms_settings_graphics(const ms_settings *settings);

/* Appends an operand: FILE, then any LABELS. The path "-" is standard input. */
MS_API ms_status ms_settings_add_operand(ms_settings *settings, const char *path,
                                         ms_context *context);
/* The operand FILE, or NULL for an example and for `compare`. */
MS_API const char *ms_settings_file(const ms_settings *settings);
/* Of several, each from 0; NULL past the last. */
MS_API const char *ms_settings_file_at(const ms_settings *settings, size_t index);

/* A copy with `file` as its only operand, or with none if that is NULL. */
MS_API ms_status ms_settings_for_file(const ms_settings *settings, const char *file,
                                      ms_settings **copy, ms_context *context);

/* A FILE of this extension is a saved exploration, which stands for its input and settings. */
#define MS_SAVED_EXTENSION ".modscope"
MS_API bool ms_is_saved_exploration(const char *path);
/* A copy in which its input, settings and partition take the place of such a FILE; or else another
 * share of the same settings. ms_analyze does this by itself, and ms_workspace_open does not. */
MS_API ms_status ms_settings_expand(const ms_settings *settings, ms_settings **expanded,
                                    ms_context *context);

/* Its data is read in place of a file wherever an operand or a setting gives its name. It replaces
 * any of the same name. Only the name is copied: unless the data has an owner, it must outlive the
 * settings and all that is made from them. */
MS_API ms_status ms_settings_attach(ms_settings *settings, const ms_attachment *attachment,
                                    ms_context *context);

/* ms_preview_read for FILE or the example. Standard input must be attached, or it is used up. */
MS_API ms_status ms_settings_preview(const ms_settings *settings, ms_preview **preview,
                                     ms_context *context);
/* Changes the settings so that a column of their preview, from 0, takes this role, and the table is
 * read as the role needs. A new end becomes the target, and the old target the source. */
MS_API ms_status ms_settings_give_role(ms_settings *settings, const ms_preview *preview,
                                       int32_t column, ms_column_role role, ms_context *context);

/* MS_ERROR_ARGUMENT if the operands are too few or too many, or the method or another setting
 * leaves a setting without effect. An exploration can change its method, so there the settings of
 * every method pass. */
MS_API ms_status ms_settings_check(const ms_settings *settings, ms_context *context);

/* The shell command that repeats the analysis, for free(); NULL if memory runs out. */
MS_API char *ms_settings_recipe(const ms_settings *settings);

/* Messages and notes mention a setting in backquotes, as `directed` or `as=features`. These two
 * copy them with `prefix`, of at most two bytes, in place of the quotes and a blank for the equals
 * sign: "--" gives --as features. The text gets no longer. Both return `buffer`. */
MS_API char *ms_reword(const char *text, const char *prefix, char *buffer, size_t size);
/* File, line and cause on one line, not yet escaped. */
enum { MS_MESSAGE_SIZE = 2100 };
MS_API char *ms_error_message(const ms_error *error, const char *prefix,
                              char buffer[MS_MESSAGE_SIZE]);

#endif
