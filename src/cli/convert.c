/* modscope convert */
#include "cli/commands.h"

ms_status cli_convert(const app_workspace *workspace, const app_settings *settings, json_t *summary,
                      ms_context *context) {
    (void)summary;
    const char *path = cli_table_path(settings);
    if (!path)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "with --json, convert needs -o FILE");
    app_note note;
    cli_clear_progress();
    MS_TRY(app_export_graph(workspace, settings, path, &note, context));
    cli_note("%s", note.text);
    return MS_OK;
}
