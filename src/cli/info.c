/* modscope info */
#include "cli/commands.h"

ms_status cli_info(const app_workspace *workspace, const app_settings *settings, json_t *summary,
                   ms_context *context) {
    (void)workspace;
    return cli_write_fields(settings, summary, context);
}
