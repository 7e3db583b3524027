/* modscope score, and modscope silhouette, which is the same on a workspace without a graph. */
#include "cli/commands.h"

ms_status cli_score(const app_workspace *workspace, const app_settings *settings, json_t *summary,
                    ms_context *context) {
    int count = 0;
    ms_labeling *given = NULL;
    MS_TRY(
        app_read_labels(workspace, settings, *app_label_files(settings, &count), &given, context));
    cli_notes(given->notes);
    cli_partition partition = {.labels = given->labels, .given = given};
    ms_status status = cli_deliver(workspace, settings, &partition, summary, context);
    ms_labeling_free(given);
    return status;
}
