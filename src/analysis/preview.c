/* The head of the input that settings name, and the settings that give its columns their roles. */
#include <stdio.h>
#include <string.h>

#include "analysis/examples.h"
#include "analysis/settings.h"
#include "base/context.h"

ms_status ms_settings_preview(const ms_settings *settings, ms_preview **preview,
                              ms_context *context) {
    const ms_example *example = ms_settings_example(settings);
    ms_attachment found =
        example ? (ms_attachment){example->name, NULL, example->bytes, example->size, NULL}
                : ms_settings_attachment(settings, ms_settings_file(settings));
    /* Arrays have no more of a head than an empty file. */
    ms_input input = {found.name, found.arrays ? "" : found.bytes, found.arrays ? 0 : found.size};
    return ms_preview_read(&input, &settings->load, preview, context);
}

/* The setting that gives each role. */
static const char *const role_settings[] = {
    [MS_ROLE_IGNORED] = "ignore",     [MS_ROLE_END] = "ends",         [MS_ROLE_WEIGHT] = "weight",
    [MS_ROLE_LAYER] = "layer",        [MS_ROLE_NAME] = "name-column", [MS_ROLE_FEATURE] = "feature",
    [MS_ROLE_ANNOTATION] = "annotate"};

/* The column that a setting's value means, or -1. */
static int32_t column_called(const ms_preview *preview, const char *value) {
    char number[MS_VALUE_SIZE];
    for (int32_t column = 0; column < preview->columns; column++)
        if (strcmp(ms_names_get(preview->titles, column), value) == 0)
            return column;
    for (int32_t column = 0; column < preview->columns; column++) {
        snprintf(number, sizeof number, "%d", column + 1);
        if (strcmp(number, value) == 0 || (*value == '#' && strcmp(number, value + 1) == 0))
            return column;
    }
    return -1;
}

/* Its title if that means it and nothing else, or its number, after a # if that is a title. */
static const char *call_column(const ms_preview *preview, int32_t column,
                               char number[MS_VALUE_SIZE]) {
    const char *title = ms_names_get(preview->titles, column);
    if (*title && !strchr(title, ',') && strcmp(title, "none") != 0 &&
        column_called(preview, title) == column)
        return title;
    snprintf(number, MS_VALUE_SIZE, "#%d", column + 1);
    return column_called(preview, number + 1) == column ? number + 1 : number;
}

/* Leaves in `to` the values that `from` has of a role's setting, but for those of this column. */
static ms_status withdraw(ms_settings *to, const ms_settings *from, const char *name,
                          const ms_preview *preview, int32_t column, ms_context *context) {
    char buffer[MS_VALUE_SIZE];
    const char *value = NULL;
    ms_settings_unset(to, name);
    for (int i = 0; (value = ms_settings_given(from, name, i, buffer)); i++)
        if (column_called(preview, value) != column)
            MS_TRY(ms_settings_set(to, name, value, context));
    return MS_OK;
}

/* The end that goes with a new one: the present target, or else the names, or else a neighbour. */
static int32_t other_end(const ms_preview *preview, int32_t column) {
    if (preview->ends[0] >= 0)
        return preview->ends[preview->ends[1] != column];
    for (int32_t other = 0; other < preview->columns; other++)
        if (other != column && preview->roles[other] == MS_ROLE_NAME)
            return other;
    return column > 0 ? column - 1 : 1;
}

static ms_status give_ends(ms_settings *settings, const ms_preview *preview, int32_t column,
                           ms_context *context) {
    if (preview->columns < 2)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the ends of edges need two columns");
    char numbers[2][MS_VALUE_SIZE];
    int32_t other = other_end(preview, column);
    const char *source = call_column(preview, other, numbers[0]);
    const char *target = call_column(preview, column, numbers[1]);
    size_t size = strlen(source) + strlen(target) + 2;
    char *both = MS_TAKE(ms_shared_pool(settings), both, size);
    if (!both)
        return MS_FAIL_MEMORY(context);
    snprintf(both, size, "%s,%s", source, target);
    return ms_settings_set(settings, "ends", both, context);
}

/* Takes back the settings that go with the other kind of table. */
static void suit_reading(ms_settings *settings, ms_column_role role) {
    static const char *const of_edges[] = {"ends", "weight", "layer", "relation", "repeats"};
    static const char *const of_grids[] = {"name-column", "feature", "nodes", "graph",
                                           "neighbors",   "scale",   "pca"};
    bool edges = role == MS_ROLE_END || role == MS_ROLE_WEIGHT || role == MS_ROLE_LAYER;
    bool grid = role == MS_ROLE_NAME || role == MS_ROLE_FEATURE;
    for (size_t i = 0; grid && i < MS_COUNT(of_edges); i++)
        ms_settings_unset(settings, of_edges[i]);
    for (size_t i = 0; edges && i < MS_COUNT(of_grids); i++)
        ms_settings_unset(settings, of_grids[i]);
    ms_reading as = settings->load.as;
    if (as != MS_AS_BIPARTITE && (as == MS_AS_EDGES ? grid : edges))
        ms_settings_unset(settings, "as");
}

static ms_status give_role(ms_settings *to, const ms_settings *from, const ms_preview *preview,
                           int32_t column, ms_column_role role, ms_context *context) {
    for (size_t other = 0; other < MS_COUNT(role_settings); other++)
        if (other != MS_ROLE_END)
            MS_TRY(withdraw(to, from, role_settings[other], preview, column, context));
    if (preview->roles[column] == MS_ROLE_END)
        ms_settings_unset(to, "ends");
    suit_reading(to, role);
    char number[MS_VALUE_SIZE];
    return role == MS_ROLE_END ? give_ends(to, preview, column, context)
                               : ms_settings_set(to, role_settings[role],
                                                 call_column(preview, column, number), context);
}

ms_status ms_settings_give_role(ms_settings *settings, const ms_preview *preview, int32_t column,
                                ms_column_role role, ms_context *context) {
    if (column < 0 || column >= preview->columns || (size_t)role >= MS_COUNT(role_settings))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no such column, or role to give it");
    ms_settings *before = NULL;
    MS_TRY(ms_settings_copy(settings, &before, context));
    /* The strings of the old values stay in the settings' pool, so a failure can put them back. */
    const ms_settings kept = *settings;
    ms_status status = give_role(settings, before, preview, column, role, context);
    if (status != MS_OK)
        *settings = kept;
    ms_settings_free(before);
    return status;
}
