/* What significance, consensus and sweep have in common. */
#include "cli/commands.h"
#include "cli/summary.h"

ms_status cli_study(const app_workspace *workspace, const app_settings *settings,
                    const app_study_input *input, cli_findings *report, json_t *summary,
                    ms_context *context) {
    double start = ms_clock();
    ms_study *study = NULL;
    MS_TRY(app_study_create(workspace, settings, settings->command, input, &study, context));
    ms_status status = ms_study_run(study, context);
    if (status == MS_OK && !input->ensemble)
        status = cli_add_run(summary, settings, ms_clock() - start, context);
    if (status == MS_OK)
        status = report(workspace, settings, study, summary, context);
    ms_study_free(study);
    return status;
}
