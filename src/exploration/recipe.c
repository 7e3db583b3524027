/* The commands that repeat a partition. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/workspace_map.h>

#include "analysis/examples.h"
#include "exploration/methods_text.h"
#include "exploration/scope.h"

static const char FINAL_FILE[] = "recipe-clusters.csv";

typedef struct recipe {
    FILE *script;
    const ms_workspace *workspace;
    bool brief;
    int files;
    char file[32]; /* the latest that is written */
} recipe;

static const char *next_file(recipe *self) {
    snprintf(self->file, sizeof self->file, "recipe-%d.csv", ++self->files);
    return self->file;
}

static void explain_table(recipe *self, const ms_clustering *given) {
    const char *why = ms_inside(given)->by_hand   ? "was edited by hand"
                      : ms_inside(given)->opening ? "is the one that the exploration began with"
                                                  : "is not the end of a run on this graph";
    fprintf(self->script, "# No command gives this partition, which %s.\n", why);
}

static ms_status add_table(recipe *self, const ms_clustering *given, const char *const *names,
                           ms_context *context) {
    fprintf(self->script, "cat >%s <<'END'\n", next_file(self));
    char *table = self->brief ? NULL : ms_clustering_table(given, names, self->workspace);
    if (self->brief)
        fprintf(self->script, "(%s)\n", ms_view_counted(given->nodes, "row").text);
    else if (!table)
        return MS_FAIL_MEMORY(context);
    fprintf(self->script, "%sEND\n", table ? table : "");
    free(table);
    return MS_OK;
}

/* An exploration's settings as a command takes them: without those of other methods and commands,
 * and without the reference and the options of figures, which change no partition. `method` is NULL
 * for `score`. */
static ms_status settings_for(ms_command command, ms_provenance then, const char *method,
                              ms_settings **made, ms_context *context) {
    MS_TRY(ms_settings_copy(then.settings, made, context));
    ms_settings *settings = *made;
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if (setting->method && (!method || strcmp(setting->method, method) != 0))
            ms_settings_unset(settings, setting->name);
    if (settings->reference)
        ms_settings_unset(settings, "column");
    ms_settings_unset(settings, "reference");
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if (ms_setting_is_of_figure(setting))
            ms_settings_unset(settings, setting->name);
    if (!ms_settings_file(settings))
        MS_TRY(ms_settings_set(settings, "example", ms_settings_example(settings)->name, context));
    if (method)
        MS_TRY(ms_settings_set(settings, "method", method, context));
    /* A run on screen ends on what it finds, and not on the partition of a choice. */
    MS_TRY(ms_settings_set_number(settings, "resolution", then.resolution, context));
    if (settings->clusters > 0)
        MS_TRY(ms_settings_set_number(settings, "max-clusters", settings->clusters, context));
    ms_settings_unset(settings, "clusters");
    bool several = ms_settings_file_count(settings) > 1;
    settings->command = command;
    if (several && command == MS_COMMAND_CONSENSUS)
        MS_TRY(ms_settings_set(settings, "labels", "none", context));
    return MS_OK;
}

static void forget_label_files(ms_settings *settings) {
    ms_settings_unset(settings, "init");
    ms_settings_unset(settings, "pin");
    ms_settings_unset(settings, "column");
}

/* `file` has the partition that it starts from, or its pins; or is NULL. */
static ms_status set_start(ms_settings *settings, ms_start start, const char *file,
                           ms_context *context) {
    if (start == MS_START_AS_SET)
        return MS_OK;
    forget_label_files(settings);
    if (start == MS_START_AT_RANDOM)
        MS_TRY(ms_settings_set(settings, "init", "random", context));
    const char *use = start == MS_START_FROM_PARTITION ? "init" : "pin";
    return file ? ms_settings_set(settings, use, file, context) : MS_OK;
}

static ms_status add_command(recipe *self, const ms_settings *settings, const char *output,
                             const char *file, ms_context *context) {
    char *command = ms_settings_recipe(settings);
    if (!command)
        return MS_FAIL_MEMORY(context);
    /* The output goes first, for the operands may follow a "--". */
    int words = (int)(strchr(strchr(command, ' ') + 1, ' ') - command);
    fprintf(self->script, "%.*s %s %s%s\n", words, command, output, file, command + words);
    free(command);
    return MS_OK;
}

static ms_status add_search(recipe *self, const ms_derivation *how, const char *method,
                            ms_start start, bool has_file, bool last, ms_context *context) {
    ms_settings *settings;
    ms_status status = settings_for(how->command, how->provenance, method, &settings, context);
    if (status == MS_OK)
        status = set_start(settings, start, has_file ? self->file : NULL, context);
    if (status == MS_OK && settings->optimizer.seconds > 0) {
        fputs("# With a limit on its time, a run may end elsewhere.\n", self->script);
        settings->optimizer.seconds /= 1 + how->relayed;
    }
    if (status == MS_OK)
        status =
            add_command(self, settings, how->command == MS_COMMAND_SWEEP ? "--partitions" : "-o",
                        last ? FINAL_FILE : next_file(self), context);
    ms_settings_free(settings);
    return status;
}

/* Measures the latest file, or that column of it. */
static ms_status add_score(recipe *self, ms_provenance with, const char *column, bool last,
                           ms_context *context) {
    ms_settings *settings;
    ms_status status = settings_for(MS_COMMAND_SCORE, with, NULL, &settings, context);
    if (status == MS_OK) {
        forget_label_files(settings);
        status = ms_settings_add_operand(settings, self->file, context);
    }
    if (status == MS_OK && column)
        status = ms_settings_set(settings, "column", column, context);
    if (status == MS_OK)
        status = add_command(self, settings, "-o", last ? FINAL_FILE : next_file(self), context);
    ms_settings_free(settings);
    return status;
}

/* The latest file has what it comes from. If it is the `last`, it writes the final file. */
static ms_status add_derived(recipe *self, const ms_derivation *how, bool last,
                             ms_context *context) {
    const ms_settings *settings = how->provenance.settings;
    if (how->command == MS_COMMAND_CLUSTER) {
        bool twice = how->finished_by_relay;
        MS_TRY(add_search(self, how, settings->optimizer.method, how->start, how->from,
                          last && !twice, context));
        return twice ? add_search(self, how, MS_RELAY_FINISHER, MS_START_FROM_PARTITION, true, last,
                                  context)
                     : MS_OK;
    }
    bool sweeps = how->command == MS_COMMAND_SWEEP;
    MS_TRY(add_search(self, how, ms_study_method(settings), how->start, how->from, last && !sweeps,
                      context));
    char column[64];
    snprintf(column, sizeof column, "resolution_%g", how->resolution);
    return sweeps ? add_score(self, how->provenance, column, last, context) : MS_OK;
}

/* A table of a sweep has no pins, so a level that has them cannot pass them on. */
static bool is_derived(const ms_clustering *link, bool last) {
    ms_command command = ms_inside(link)->derivation.command;
    return command != MS_COMMAND_EXPLORE && (last || command != MS_COMMAND_SWEEP || !link->pins);
}

static ms_status add_commands(recipe *self, const ms_snapshot *now, ms_context *context) {
    const ms_clustering *chain[MS_MAX_DERIVATION + 1], *link = now->shown;
    int length = 0;
    for (; link && is_derived(link, length == 0); link = ms_inside(link)->derivation.from)
        chain[length++] = link;
    bool names_follow = now->cluster_names && length > 0;
    if (link) {
        explain_table(self, link);
        MS_TRY(add_table(self, link, length == 0 ? now->cluster_names : NULL, context));
    }
    ms_provenance present = ms_provenance_of(now->workspace);
    char unused[2];
    const ms_provenance *made = &ms_inside(now->shown)->derivation.provenance;
    bool rescored = length == 0 || names_follow ||
                    ms_provenance_differs(*made, present, unused, sizeof unused) ||
                    (ms_settings_changes(made->settings, present.settings) & MS_STALE_SILHOUETTE);
    while (length-- > 0)
        MS_TRY(add_derived(self, &ms_inside(chain[length])->derivation, length == 0 && !rescored,
                           context));
    if (names_follow) {
        fprintf(self->script, "# The partition of %s, with the names that it was given.\n",
                self->file);
        MS_TRY(add_table(self, now->shown, now->cluster_names, context));
    }
    return rescored ? add_score(self, present, NULL, true, context) : MS_OK;
}

/* The reference is no part of a recipe, and a column may have been given another role. */
static bool can_repeat(const ms_workspace *workspace, const ms_setting *setting,
                       const char *value) {
    if (ms_setting_is_of_map(setting))
        return strcmp(value, "reference") != 0 &&
               ms_workspace_check_map(workspace, setting->name, &(ms_context){0}) == MS_OK;
    return setting != ms_setting_named("strip") || ms_workspace_title(workspace, value);
}

/* The map, if it has been given any settings; or else the heatmap, if it has more than strips,
 * which are as often for the screen alone. The final file has the partition. */
static ms_status add_figure(recipe *self, const ms_workspace *workspace, bool of_map,
                            ms_context *context) {
    char buffer[MS_VALUE_SIZE];
    ms_settings *settings;
    ms_status status =
        settings_for(MS_COMMAND_SCORE, ms_provenance_of(workspace), NULL, &settings, context);
    const ms_setting *setting;
    bool has_any = false;
    for (int i = 0; status == MS_OK && (setting = ms_setting_at(i)); i++) {
        if (!ms_setting_is_of_figure(setting) || (ms_setting_is_of_map(setting) && !of_map))
            continue;
        const char *given;
        for (int at = 0; status == MS_OK && (given = ms_settings_given(workspace->settings,
                                                                       setting->name, at, buffer));
             at++) {
            if (!can_repeat(workspace, setting, given))
                continue;
            has_any |=
                of_map ? ms_setting_is_of_map(setting) : setting != ms_setting_named("strip");
            status = ms_settings_set(settings, setting->name, given, context);
        }
    }
    if (status == MS_OK && has_any) {
        forget_label_files(settings);
        status = ms_settings_add_operand(settings, FINAL_FILE, context);
    }
    if (status == MS_OK && has_any)
        status = add_command(self, settings,
                             of_map ? "-o /dev/null --view map --figure" : "-o /dev/null --figure",
                             of_map ? "recipe-map.pdf" : "recipe-figure.pdf", context);
    ms_settings_free(settings);
    return status;
}

static ms_status write_script(recipe *self, const ms_snapshot *now, ms_context *context) {
    const ms_settings *settings = now->workspace->settings;
    const char *file = ms_settings_file(settings);
    if (!self->brief)
        fputs("#!/bin/sh\nset -e\n", self->script);
    if (file && ms_settings_is_attached(settings, file))
        fputs("# The data came from no file: put the name of one that has them in its place.\n",
              self->script);
    MS_TRY(add_commands(self, now, context));
    MS_TRY(add_figure(self, now->workspace, false, context));
    MS_TRY(add_figure(self, now->workspace, true, context));
    fputs("\n# ", self->script);
    ms_write_methods_text(now, self->script);
    return MS_OK;
}

ms_status ms_snapshot_recipe(const ms_snapshot *snapshot, bool brief, char **script,
                             ms_context *context) {
    *script = NULL;
    if (snapshot->depth > 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a recipe is for the whole graph");
    if (ms_inside(snapshot->shown)->opening && !snapshot->workspace->initial_count)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there are no clusters to repeat yet");
    size_t size;
    recipe self = {open_memstream(script, &size), .workspace = snapshot->whole, .brief = brief};
    if (!self.script)
        return MS_FAIL_MEMORY(context);
    ms_status status = write_script(&self, snapshot, context);
    bool failed = ferror(self.script);
    if ((fclose(self.script) != 0 || failed) && status == MS_OK)
        status = MS_FAIL_MEMORY(context);
    if (status != MS_OK) {
        free(*script);
        *script = NULL;
    }
    return status;
}
