/* Which settings go together. */
#include <string.h>

#include "app/settings.h"
#include "base/context.h"

char *const *app_label_files(const app_settings *settings, int *count) {
    int skipped = settings->file != NULL;
    *count = settings->command == APP_CLUSTER ? 0 : settings->operand_count - skipped;
    return settings->operands + skipped;
}

static bool has_label_operands(const app_settings *settings) {
    int count = 0;
    app_label_files(settings, &count);
    return count > 0;
}

bool app_merges_files(const app_settings *settings) {
    return settings->command == APP_CONSENSUS && has_label_operands(settings);
}

static ms_status check_in_batch(const app_settings *settings, ms_context *context) {
    const char *method = settings->optimizer.method;
    const app_setting *setting = NULL;
    for (int i = 0; (setting = app_setting_at(i)); i++) {
        if (!settings->given[i])
            continue;
        if (setting->stale == APP_STALE_OPTIMIZER && app_merges_files(settings))
            return MS_FAIL(context, MS_ERROR_ARGUMENT,
                           "--%s does not apply when LABELS take the place of runs", setting->name);
        if (setting->method && strcmp(setting->method, method) != 0)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s goes with --method %s, not %s",
                           setting->name, setting->method, method);
    }
    if (settings->column && !has_label_operands(settings) && settings->initial_count == 0 &&
        !settings->pin && !settings->reference)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "--column picks from a file of labels, and none is given; --weight picks "
                       "from an edge list");
    return MS_OK;
}

ms_status app_check_settings(const app_settings *settings, ms_context *context) {
    if (app_given(settings, "neighbors") &&
        settings->load.construction.similarity != MS_SIMILARITY_KNN)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--neighbors goes with --graph knn");
    if (settings->optimizer.random_start && settings->initial_count > 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--init takes files or \"random\", not both");
    return settings->command == APP_EXPLORE ? MS_OK : check_in_batch(settings, context);
}
