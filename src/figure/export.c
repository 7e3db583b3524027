/* Figures as files. */
#include "figure/figure.h"

ms_status figure_check_name(const char *path, ms_context *context) {
    if (figure_format_of(path) == FIGURE_NONE)
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                          "the name of a figure ends in .png, .svg or .pdf");
    return MS_OK;
}

ms_status figure_export(const ms_settings *settings, const figure_content *content,
                        const char *path, ms_context *context) {
    MS_TRY(figure_check_name(path, context));
    ms_output *output = NULL;
    MS_TRY(ms_settings_open_output(settings, path, &output, context));
    ms_status status = figure_write(content, figure_format_of(path), output, context);
    return ms_output_close(output, status, context);
}

ms_status figure_export_result(const ms_result *result, const char *path, ms_context *context) {
    const ms_workspace *input = ms_result_workspace(result);
    const ms_assessment *measured = ms_result_assessment(result);
    if (!measured || !input->objective)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a figure needs a partition of a graph");
    figure_content content = {
        .title = input->title,
        .source = {input->objective, input->names, measured->labels, measured->clusters,
                   measured->silhouettes, .roles = measured->roles},
        .metric = input->metric,
        .trace = ms_result_trace(result),
        .reference = input->reference,
        .classes = input->classes,
    };
    return figure_export(input->settings, &content, path, context);
}
