/* One function for each command, and what they share. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include <stdio.h>

#include <jansson.h>

#include "app/export.h"
#include "base/context.h"
#include "cli/console.h"

/* Given the open input, does the work, writes the tables and adds to the summary, which already
 * describes the input. `compare` has no workspace. */
typedef ms_status cli_command(const app_workspace *workspace, const app_settings *settings,
                              json_t *summary, ms_context *context);

cli_command cli_cluster, cli_score, cli_info, cli_convert, cli_compare, cli_significance,
    cli_consensus, cli_sweep;

/* Opens the input and runs the command. The summary is for json_decref, even after a failure. */
ms_status cli_execute(cli_command *command, const app_settings *settings, json_t **summary,
                      ms_context *context);
/* `cluster` on each operand in turn. Sets `failures` to how many were reported and passed over. */
ms_status cli_cluster_many(const app_settings *settings, int *failures, ms_context *context);
bool cli_has_many_files(const app_settings *settings);

void cli_print_help(app_command command);
void cli_print_completions(const char *shell);

/* Fails if an output cannot be written, or two paths clash. */
ms_status cli_check_paths(const app_settings *settings, ms_context *context);
/* Where the command's table goes, or NULL if the summary takes its place. */
const char *cli_table_path(const app_settings *settings);
/* Each of these does nothing if it has no path. */
ms_status cli_write_table(const app_settings *settings, const ms_table *table, const char *path,
                          ms_context *context);
/* The command's table, with a row for each summary, and a column for each of the fields that is a
 * single value in the first. */
ms_status cli_write_rows(const app_settings *settings, const json_t *summaries,
                         const char *const *fields, size_t count, ms_context *context);
/* The same for all the fields of one summary. */
ms_status cli_write_fields(const app_settings *settings, json_t *summary, ms_context *context);

void cli_note_agreement(const char *other, const ms_comparison *comparison);

/* What a command that ends in one partition adds to it. All but the labels may be NULL. */
typedef struct cli_partition {
    const int32_t *labels;
    const double *stability;
    const ms_labeling *given;
    const view_trace *trace;
} cli_partition;

/* Measures the partition, writes its table and figure, and adds it to the summary and the notes. */
ms_status cli_deliver(const app_workspace *workspace, const app_settings *settings,
                      const cli_partition *partition, json_t *summary, ms_context *context);

typedef ms_status cli_findings(const app_workspace *workspace, const app_settings *settings,
                               const ms_study *study, json_t *summary, ms_context *context);

/* Runs the command's study to the end, and has it reported. */
ms_status cli_study(const app_workspace *workspace, const app_settings *settings,
                    const app_study_input *input, cli_findings *report, json_t *summary,
                    ms_context *context);

#endif
