/* The files that the settings name, and whether they can serve. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/outputs.h"
#include "base/numeric.h"
#include "io/formats/cell_ranger.h"
#include "io/write/paths.h"

const char **ms_list_inputs(const ms_settings *settings, ms_pool *pool) {
    const char *single[] = {settings->load.names_file, settings->pin, settings->reference,
                            settings->saved, settings->groups};
    const ms_paths *operands = &settings->operands, *initial = &settings->initial;
    const char **inputs = NULL;
    if (!MS_TAKE(pool, inputs,
                 operands->count * (1 + MS_CELL_FILES) + initial->count +
                     (size_t)settings->labels.count + (size_t)settings->annotations.count +
                     MS_COUNT(single) + 1))
        return NULL;
    size_t count = 0;
    for (size_t i = 0; i < operands->count; i++)
        inputs[count++] = operands->at[i];
    for (size_t i = 0; i < initial->count; i++)
        inputs[count++] = initial->at[i];
    for (int64_t i = 0; i < settings->labels.count; i++)
        inputs[count++] = settings->labels.texts[i];
    for (int64_t i = 0; i < settings->annotations.count; i++)
        inputs[count++] = settings->annotations.texts[i];
    for (size_t i = 0; i < MS_COUNT(single); i++)
        if (single[i])
            inputs[count++] = single[i];
    for (size_t i = 0; i < operands->count; i++) {
        ms_cell_files files;
        for (int k = ms_find_cell_files(operands->at[i], &files) ? MS_CELL_FILES : 0; k-- > 0;)
            inputs[count++] = ms_pool_text(pool, files.paths[k]);
    }
    return pool->failed ? NULL : inputs;
}

/* How many bytes of folders begin every path. */
static size_t shared_folders(const ms_paths *paths) {
    const char *first = paths->at[0];
    size_t shared = strlen(first);
    for (size_t i = 0; i < paths->count; i++)
        shared = ms_shared_folders(first, paths->at[i], shared);
    return shared;
}

const char **ms_name_tables(const ms_settings *settings, const char *folder, ms_pool *pool) {
    const ms_paths *files =
        &(ms_paths){settings->operands.at, .count = ms_settings_file_count(settings)};
    const char **tables = MS_TAKE(pool, tables, files->count);
    size_t shared = shared_folders(files), before = strlen(folder) + 1;
    for (size_t i = 0; i < files->count; i++) {
        const char *name = files->at[i] + shared;
        size_t size = before + strlen(name) + sizeof ".clusters.csv";
        char *path = MS_TAKE(pool, path, size);
        if (!path)
            return NULL;
        snprintf(path, size, "%s/%s.clusters.csv", folder, name);
        for (char *slash = path + before; (slash = strchr(slash, '/'));)
            *slash = '_';
        tables[i] = path;
    }
    return tables;
}

static ms_status check_standard_input(const ms_settings *settings, const char *const *inputs,
                                      ms_context *context) {
    /* The files that are not operands are read again for each of many. */
    int readers = 0, repeats = ms_settings_have_many_files(settings) ? 2 : 1;
    for (size_t i = 0; inputs[i]; i++)
        if (strcmp(inputs[i], "-") == 0)
            readers += i < ms_settings_file_count(settings) ? 1 : repeats;
    if (readers > 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "standard input can be read only once");
    return MS_OK;
}

/* The file that the setting at this place of the catalogue writes, or NULL. */
static const char *output_at(const ms_settings *settings, int index) {
    char unused[MS_VALUE_SIZE];
    const ms_setting *setting = ms_setting_at(index);
    bool writes_file = setting->kind == MS_SETTING_OUTPUT && settings->given[index] &&
                       strcmp(setting->name, "assignments") != 0;
    return writes_file ? ms_settings_get(settings, setting->name, unused) : NULL;
}

static ms_status check_paths(const ms_settings *settings, bool prints, ms_pool *pool,
                             ms_context *context) {
    size_t table_count = settings->assignments ? ms_settings_file_count(settings) : 0, count = 0;
    const char **tables =
        table_count ? ms_name_tables(settings, settings->assignments, pool) : NULL;
    const char **inputs = ms_list_inputs(settings, pool);
    const char **outputs = MS_TAKE(pool, outputs, table_count + MS_MAX_SETTINGS);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(check_standard_input(settings, inputs, context));
    for (; count < table_count; count++)
        outputs[count] = tables[count];
    for (int i = 0; ms_setting_at(i); i++)
        if (output_at(settings, i))
            outputs[count++] = output_at(settings, i);
    outputs[count] = prints ? "-" : NULL;
    MS_TRY(ms_output_check_distinct(outputs, inputs, context));

    if (tables && mkdir(settings->assignments, 0777) != 0 && errno != EEXIST)
        return MS_FAIL_AT(context, MS_ERROR_SYSTEM, settings->assignments, 0, "%s",
                          strerror(errno));
    for (size_t i = 0; i < table_count; i++) {
        MS_TRY(ms_check_cancelled(context));
        MS_TRY(ms_output_check(tables[i], NULL, context));
    }
    for (int i = 0; ms_setting_at(i); i++)
        if (output_at(settings, i))
            MS_TRY(ms_settings_check_output(settings, ms_setting_at(i)->name,
                                            output_at(settings, i), context));
    return MS_OK;
}

ms_status ms_check_paths(const ms_settings *settings, bool prints, ms_context *context) {
    ms_pool pool = {0};
    ms_status status = check_paths(settings, prints, &pool, context);
    ms_pool_release(&pool);
    return status;
}
