#include "cli/summary.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/context.h"
#include "cli/console.h"

json_t *cli_real(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *cli_text(const char *text) {
    size_t size = 4 * strlen(text) + 1;
    char *escaped = malloc(size);
    json_t *value = escaped ? json_string(ms_escape(text, escaped, size)) : NULL;
    free(escaped);
    return value;
}

json_t *cli_append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *cli_reals(const double *numbers, int32_t count) {
    json_t *array = json_array();
    for (int32_t i = 0; i < count; i++)
        array = cli_append(array, cli_real(numbers[i]));
    return array;
}

ms_status cli_add(json_t *summary, ms_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *fields = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    int failed = json_object_update_recursive(summary, fields);
    json_decref(fields);
    return failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

ms_status cli_add_input(json_t *summary, const app_workspace *workspace, ms_context *context) {
    const char *reading =
        app_setting_named("as")->choice((int)ms_dataset_reading(workspace->dataset));
    MS_TRY(cli_add(summary, context, "{ss ss si}", "format", ms_dataset_format(workspace->dataset),
                   "as", reading, "nodes", workspace->nodes));
    if (workspace->points && ms_points_dimensions(workspace->points) > 0)
        MS_TRY(
            cli_add(summary, context, "{si}", "features", ms_points_dimensions(workspace->points)));
    if (workspace->graph) {
        const ms_graph_info *info = ms_graph_describe(workspace->graph);
        MS_TRY(cli_add(summary, context, "{sI so sb sb sb si}", "edges", (json_int_t)info->edges,
                       "total_weight", cli_real(info->total_weight), "directed", info->directed,
                       "signed", info->is_signed, "bipartite", info->bipartite, "isolated",
                       info->isolated));
    }
    return cli_add(summary, context, "{s{sf}}", "seconds", "load", workspace->load_seconds);
}

ms_status cli_add_objective(json_t *summary, const app_settings *settings, ms_context *context) {
    char buffer[APP_VALUE_SIZE];
    return cli_add(summary, context, "{ss}", "objective",
                   app_get(settings, app_setting_named("objective"), buffer));
}

ms_status cli_add_scores(json_t *summary, const app_settings *settings, double quality,
                         double modularity, ms_context *context) {
    MS_TRY(cli_add_objective(summary, settings, context));
    MS_TRY(cli_add(summary, context, "{sf so}", "resolution", settings->objective.resolution,
                   "modularity", cli_real(modularity)));
    if (settings->objective.quality == MS_QUALITY_MODULARITY)
        return MS_OK;
    return cli_add(summary, context, "{so}", "quality", cli_real(quality));
}

ms_status cli_add_run(json_t *summary, const app_settings *settings, double seconds,
                      ms_context *context) {
    return cli_add(summary, context, "{ss sI s{sf}}", "method", settings->optimizer.method, "seed",
                   (json_int_t)settings->optimizer.seed, "seconds", "optimize", seconds);
}

json_t *cli_agreement(const ms_comparison *comparison) {
    return json_pack("{si so so so so so so so si}", "nodes", comparison->nodes, "alignment_greedy",
                     cli_real(comparison->alignment_greedy), "alignment_optimal",
                     cli_real(comparison->alignment_optimal), "p_value",
                     cli_real(comparison->p_value), "ari", cli_real(comparison->ari), "nmi",
                     cli_real(comparison->nmi), "ami", cli_real(comparison->ami), "vi",
                     cli_real(comparison->vi), "differing", comparison->differing_count);
}

ms_status cli_print_summary(const json_t *summary, ms_context *context) {
    size_t layout = isatty(STDOUT_FILENO) ? JSON_INDENT(2) : 0;
    /* With any more digits, 0.15 would not print as it was typed. */
    char *text = json_dumps(summary, layout | JSON_REAL_PRECISION(DBL_DIG));
    if (!text)
        return MS_FAIL_MEMORY(context);
    cli_clear_progress();
    puts(text);
    free(text);
    return cli_flush(context);
}
