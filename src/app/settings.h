/* The one table of settings, behind the flags, --help, the screen's prompt and shell completion. */
#ifndef APP_SETTINGS_H
#define APP_SETTINGS_H

#include <modscope/modscope.h>

typedef enum app_command {
    APP_EXPLORE,
    APP_CLUSTER,
    APP_SCORE,
    APP_SILHOUETTE,
    APP_INFO,
    APP_CONVERT,
    APP_COMPARE,
    APP_SIGNIFICANCE,
    APP_CONSENSUS,
    APP_SWEEP,
    APP_COMMANDS
} app_command;

typedef struct app_command_info {
    const char *name; /* empty for APP_EXPLORE */
    const char *operands, *summary;
    int least, most; /* how many operands, counting an --example as one */
} app_command_info;

const app_command_info *app_command_at(app_command command);

/* What a change of a setting makes stale. Each of the first three also spoils what is built on it:
 * see app_effects. */
enum {
    APP_STALE_LOAD = 1,
    APP_STALE_TRANSFORMS = 2,
    APP_STALE_OBJECTIVE = 4,
    APP_STALE_OPTIMIZER = 8,
    APP_STALE_SILHOUETTE = 16,
    APP_STALE_LABELS = 32, /* the files of --init, --pin and --reference */
    APP_STALE_EVIDENCE = 64
};

enum { APP_MAX_SETTINGS = 80, APP_MAX_INITIAL = 1024 };

/* A plain value, which may be copied to another thread. It borrows every string. */
typedef struct app_settings {
    app_command command;
    const char *file;      /* "-" is standard input; NULL asks for `example` */
    const char *example;   /* NULL is the first example */
    char *const *operands; /* as on the command line, FILE included */
    int operand_count;

    ms_load_options load;
    ms_objective_options objective;
    int negative, axis; /* --negative and --nodes as given; `load` and `objective` follow them */
    /* Without its label arrays: see app_optimizer_options. */
    ms_optimizer_options optimizer;
    const char *initial[APP_MAX_INITIAL];
    int32_t initial_count;
    const char *pin, *reference, *column;
    ms_silhouette_options silhouette;

    int32_t shuffles;
    ms_significance_options significance;
    ms_sweep_options sweep; /* its range and levels: see app_study_create */

    const char *output, *format, *history, *figure, *memberships, *assignments;
    const char *nulls, *partitions, *contingency, *differing;
    bool json, quiet, raw_names, help, version;
    const char *completions;
    int32_t threads;

    bool given[APP_MAX_SETTINGS]; /* by position in the table */
} app_settings;

typedef enum app_kind {
    APP_FLAG,    /* takes no value; at the prompt also "on" or "off" */
    APP_NO_FLAG, /* the same, and clears its field */
    APP_CHOICE,  /* one of app_choice_at, stored as its index */
    APP_WORD,    /* one of app_choice_at, stored as a string */
    APP_COUNT,   /* int32_t */
    APP_LARGE,   /* int64_t */
    APP_SEED,    /* uint64_t */
    APP_NUMBER,  /* double */
    APP_TEXT,
    APP_INPUT,  /* a file to read */
    APP_INPUTS, /* a file to read, any number of times */
    APP_OUTPUT  /* a file to write */
} app_kind;

typedef struct app_setting {
    const char *name;  /* without dashes */
    const char *value; /* as --help calls it, such as "FRACTION"; NULL for a flag */
    const char *help;
    const char *group; /* its heading in --help */
    char letter;       /* of its short form, or 0 */
    app_kind kind;
    size_t offset;      /* in app_settings */
    unsigned commands;  /* 1 << command, for each that takes it */
    unsigned stale;     /* APP_STALE_* */
    const char *method; /* the only method that takes it, or NULL */
    /* Of an APP_CHOICE or APP_WORD: NULL past the last, and "" where an index has no name. */
    const char *(*choice)(int index);
    double least, most; /* of a number */
    bool above;         /* it must exceed `least` */
} app_setting;

app_settings app_defaults(app_command command);

/* Each is NULL if there is no such setting. */
const app_setting *app_setting_at(int index);
const app_setting *app_setting_named(const char *name);

bool app_takes(app_command command, const app_setting *setting);
bool app_given(const app_settings *settings, const char *name);
/* The `index`th value that was given to a setting, as app_get has it, or NULL. */
enum { APP_VALUE_SIZE = 32 };
const char *app_given_value(const app_settings *settings, const app_setting *setting, int index,
                            char buffer[APP_VALUE_SIZE]);
/* The named values of a setting, from 0; NULL past the last. */
const char *app_choice_at(const app_setting *setting, int index);
/* The APP_STALE_* flags of everything that a change of the setting spoils. */
unsigned app_effects(const app_setting *setting);

/* Parses and stores `text`, which must outlive the settings and their copies; it is NULL for a
 * bare flag. MS_ERROR_ARGUMENT, with nothing changed, if the value is wrong or missing. */
ms_status app_set(app_settings *settings, const app_setting *setting, const char *text,
                  ms_context *context);
/* Goes back to the default. */
void app_unset(app_settings *settings, const app_setting *setting);
/* The present value as app_set takes it, or "" if there is none. May return `buffer`. */
const char *app_get(const app_settings *settings, const app_setting *setting,
                    char buffer[APP_VALUE_SIZE]);

/* The named values, joined by commas. Returns `text`. */
enum { APP_CHOICES_SIZE = 160 };
const char *app_list_choices(const app_setting *setting, char text[APP_CHOICES_SIZE]);

/* The operands that name label files. */
char *const *app_label_files(const app_settings *settings, int *count);
/* Whether the command is a consensus of given partitions, which runs no optimizer. */
bool app_merges_files(const app_settings *settings);

/* MS_ERROR_ARGUMENT if a setting was given that the method, or another setting, leaves without
 * effect. On the screen the method can change, so every method's settings pass there. */
ms_status app_check_settings(const app_settings *settings, ms_context *context);

/* A shell command that repeats the run, for free(); NULL if memory runs out. */
char *app_command_line(const app_settings *settings);

#endif
