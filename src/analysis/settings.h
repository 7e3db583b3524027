/* The inside of an ms_settings, which is a shared object. Its strings are in its pool. */
#ifndef MS_ANALYSIS_SETTINGS_H
#define MS_ANALYSIS_SETTINGS_H

#include <modscope/evidence.h>
#include <modscope/io.h>
#include <modscope/settings.h>
#include <modscope/view.h>

enum { MS_MAX_SETTINGS = 128 };

typedef struct ms_paths {
    const char **at;
    size_t count, capacity;
} ms_paths;

struct ms_settings {
    ms_command command;
    ms_paths operands;
    const char *example; /* NULL is FILE, or without one the first example */
    ms_attachment *attachments;
    size_t attachment_count, attachment_capacity;

    /* Of a saved exploration. The last three are set once its own settings are in place. */
    const char *input;
    bool accept_changes;
    const char *saved;       /* its file, which a command must not replace */
    bool saved_by_hand;      /* its partition was edited */
    uint64_t names_checksum; /* of the nodes that the input must have, or 0 */

    ms_load_options load;
    ms_objective_options objective;
    int32_t clusters;   /* exactly so many, or 0 */
    int negative, axis; /* `negative` and `nodes` as given; `load` and `objective` follow them */
    ms_optimizer_options optimizer; /* without its label arrays */
    ms_texts labels;
    ms_paths initial;
    ms_texts annotations;
    const char *pin, *reference, *column;
    ms_silhouette_options silhouette;

    int32_t shuffles;
    const char *groups;
    ms_significance_options significance;
    ms_sweep_options sweep; /* its range and levels: see ms_workspace_study */

    int32_t top_markers; /* or 0 */
    bool suggest_names, skip_trust;
    const char *markers, *enrichment, *differences, *mixing;

    const char *output, *format, *history, *figure, *memberships, *assignments;
    const char *view, *panels, *title, *size, *limits; /* of the figure, as are the next three */
    int32_t dpi;
    ms_view_ramp ramp;
    ms_view_spacing spacing;
    ms_texts strips;
    struct {
        const char *axes, *colour;
        int marks;
        int32_t seed;
    } map;
    const char *nulls, *partitions, *contingency, *differing, *tests;
    const char *group_partition, *allegiance, *per_layer;
    bool raw_names;
    int32_t threads;
    int graphics;

    /* Set in a workspace's own settings if its graph joins the neighbours among features. */
    bool metric_builds_graph;

    bool given[MS_MAX_SETTINGS]; /* by position in the catalogue */
    /* Likewise: given as "auto". A workspace's own settings then hold the number it chose. */
    bool automatic[MS_MAX_SETTINGS];
};

/* What was attached under this name, or else an attachment of the name alone. */
ms_attachment ms_settings_attachment(const ms_settings *settings, const char *name);

/* As ms_setting_effects, but allowing for what the input turned out to be. */
unsigned ms_settings_effects(const ms_settings *settings, const ms_setting *setting);

bool ms_settings_is_auto(const ms_settings *settings, const char *name);

bool ms_settings_is_attached(const ms_settings *settings, const char *name);
/* The files that a setting reads, from 0; NULL past the last. */
const char *ms_settings_input_file(const ms_settings *settings, const ms_setting *setting,
                                   int index);
/* Whether FILE or a setting names this input. */
bool ms_settings_read(const ms_settings *settings, const char *name);
/* NULL if the input is a file. */
const struct ms_example *ms_settings_example(const ms_settings *settings);

/* How many of the operands, from the first, are inputs. */
size_t ms_settings_file_count(const ms_settings *settings);
/* Another share of the settings; or a copy with `labels=none`, if a second operand that could be
 * LABELS turns out to be a graph. */
ms_status ms_settle_operands(const ms_settings *settings, ms_settings **settled,
                             ms_context *context);
/* Whether the graph is layered. */
bool ms_settings_have_layers(const ms_settings *settings);
/* Whether only the example makes them so. */
bool ms_settings_imply_layers(const ms_settings *settings);
/* Those of `labels`, or else the operands that name label files. */
const char *const *ms_settings_label_files(const ms_settings *settings, size_t *count);
/* Whether the command is a consensus of given partitions, which runs no optimizer. */
bool ms_settings_merge_files(const ms_settings *settings);
/* Whether the command gives a row for each file in place of one file's table. */
bool ms_settings_have_many_files(const ms_settings *settings);

#endif
