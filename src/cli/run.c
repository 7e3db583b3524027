/* What happens around every command. */
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/summary.h"

static cli_command *const commands[APP_COMMANDS] = {
    [APP_CLUSTER] = cli_cluster,
    [APP_SCORE] = cli_score,
    [APP_SILHOUETTE] = cli_score,
    [APP_INFO] = cli_info,
    [APP_CONVERT] = cli_convert,
    [APP_COMPARE] = cli_compare,
    [APP_SIGNIFICANCE] = cli_significance,
    [APP_CONSENSUS] = cli_consensus,
    [APP_SWEEP] = cli_sweep,
};

bool cli_wants_screen(const app_settings *settings) {
    return settings->command == APP_EXPLORE && !settings->help && !settings->version &&
           !settings->completions;
}

static ms_status add_origin(json_t *summary, const app_settings *settings, ms_context *context) {
    char *line = app_command_line(settings);
    ms_status status = cli_add(summary, context, "{ss so}", "version", ms_version(), "command",
                               line ? cli_text(line) : NULL);
    free(line);
    return status;
}

ms_status cli_execute(cli_command *command, const app_settings *settings, json_t **summary,
                      ms_context *context) {
    app_workspace *workspace = NULL;
    *summary = json_object();
    if (settings->command != APP_COMPARE)
        MS_TRY(app_open(settings, &workspace, context));
    ms_status status = MS_OK;
    if (workspace) {
        if (workspace->credit)
            cli_note("%s: %s", workspace->title, workspace->credit);
        cli_notes(workspace->notes);
        status = cli_add_input(*summary, workspace, context);
    }
    if (status == MS_OK)
        status = command(workspace, settings, *summary, context);
    app_workspace_free(workspace);
    return status == MS_OK ? add_origin(*summary, settings, context) : status;
}

static ms_status run_one(const app_settings *settings, ms_context *context) {
    json_t *summary = NULL;
    ms_status status = cli_execute(commands[settings->command], settings, &summary, context);
    if (status == MS_OK && settings->json)
        status = cli_print_summary(summary, context);
    json_decref(summary);
    return status;
}

static ms_status run(const app_settings *settings, int *failures, ms_context *context) {
    if (settings->help) {
        cli_print_help(settings->command);
    } else if (settings->version) {
        printf("modscope %s\n", ms_version());
    } else if (settings->completions) {
        cli_print_completions(settings->completions);
    } else {
        MS_TRY(cli_check_paths(settings, context));
        return cli_has_many_files(settings) ? cli_cluster_many(settings, failures, context)
                                            : run_one(settings, context);
    }
    return cli_flush(context);
}

int cli_run(const app_settings *settings) {
    ms_context context = {.threads = settings->threads};
    cli_open_console(settings->quiet, &context);
    cli_catch_signals(&context);
    int failures = 0;
    ms_status status = run(settings, &failures, &context);
    cli_clear_progress();
    int code = failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
    if (status == MS_CANCELLED)
        cli_note("modscope: interrupted");
    else if (status != MS_OK)
        code = cli_report(&context.error);
    cli_pass_on_signal();
    return code;
}
