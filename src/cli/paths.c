/* Finds out, before any work is done, whether the named files can serve. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "cli/commands.h"

const char *cli_table_path(const app_settings *settings) {
    if (settings->output)
        return settings->output;
    return settings->json ? NULL : "-";
}

static bool is_standard(const char *path) {
    return strcmp(path, "-") == 0;
}

static ms_status check_inputs(const app_settings *settings, ms_context *context) {
    int readers = 0;
    for (int i = 0; i < settings->operand_count; i++)
        readers += is_standard(settings->operands[i]);
    const app_setting *setting = NULL;
    for (int i = 0; (setting = app_setting_at(i)); i++) {
        char buffer[APP_VALUE_SIZE];
        const char *path = NULL;
        bool reads = setting->kind == APP_INPUT || setting->kind == APP_INPUTS;
        for (int j = 0; reads && (path = app_given_value(settings, setting, j, buffer)); j++)
            readers += is_standard(path) ? 1 + cli_has_many_files(settings) : 0;
    }
    if (readers > 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "standard input can be read only once");
    return MS_OK;
}

/* The folder of a file that need not exist, without links; returns the file's own name. */
static const char *locate(const char *path, char folder[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    char written[PATH_MAX];
    snprintf(written, sizeof written, "%.*s.", slash ? (int)(slash - path + 1) : 0, path);
    if (!realpath(written, folder))
        memcpy(folder, written, sizeof written);
    return slash ? slash + 1 : path;
}

static bool same_place(const char *first, const char *second) {
    char folders[2][PATH_MAX];
    return strcmp(locate(first, folders[0]), locate(second, folders[1])) == 0 &&
           strcmp(folders[0], folders[1]) == 0 && strcmp(first, "/dev/null") != 0;
}

ms_status cli_check_paths(const app_settings *settings, ms_context *context) {
    MS_TRY(check_inputs(settings, context));
    const struct {
        const char *path;
        app_output kind;
    } outputs[] = {
        {cli_table_path(settings),
         settings->command == APP_CONVERT ? APP_OUTPUT_GRAPH : APP_OUTPUT_TABLE},
        {settings->json ? "-" : NULL, APP_OUTPUT_STREAM},
        {settings->history, APP_OUTPUT_STREAM},
        {settings->figure, APP_OUTPUT_FIGURE},
        {settings->memberships, APP_OUTPUT_TABLE},
        {settings->nulls, APP_OUTPUT_TABLE},
        {settings->partitions, APP_OUTPUT_TABLE},
        {settings->contingency, APP_OUTPUT_TABLE},
        {settings->differing, APP_OUTPUT_TABLE},
    };
    if (settings->format && !outputs[0].path)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "with --json, --format needs -o FILE");
    for (size_t i = 0; i < MS_COUNT(outputs); i++) {
        const char *path = outputs[i].path;
        for (size_t j = 0; path && j < i; j++)
            if (outputs[j].path && same_place(path, outputs[j].path))
                return MS_FAIL(context, MS_ERROR_ARGUMENT, "two outputs would go to %s",
                               is_standard(path) ? "standard output" : path);
        if (path)
            MS_TRY(app_check_output(settings, outputs[i].kind, path, context));
    }
    return MS_OK;
}
