/* What significance, consensus and sweep have in common. */
#include "cli/commands.h"
#include "cli/summary.h"

ms_status cli_study(const app_workspace *workspace, const app_settings *settings,
                    const ms_ensemble *given, json_t *summary, ms_study **study,
                    ms_context *context) {
    double start = ms_clock();
    MS_TRY(app_study_create(workspace, settings, settings->command, given, study, context));
    MS_TRY(ms_study_run(*study, context));
    return given ? MS_OK : cli_add_run(summary, settings, ms_clock() - start, context);
}
