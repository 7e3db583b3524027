/* The summary that --json prints. Values pass into it with their references, and a NULL one is
 * taken for a failed allocation. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include <jansson.h>

#include "app/workspace.h"

/* null if the number is not finite. */
json_t *cli_real(double number);
/* Any bytes, escaped. */
json_t *cli_text(const char *text);
json_t *cli_reals(const double *numbers, int32_t count);
/* Returns the array, or releases both and returns NULL. */
json_t *cli_append(json_t *array, json_t *item);

/* Adds the fields that json_pack makes of its arguments, merging objects within. */
ms_status cli_add(json_t *summary, ms_context *context, const char *format, ...);

ms_status cli_add_input(json_t *summary, const app_workspace *workspace, ms_context *context);
ms_status cli_add_objective(json_t *summary, const app_settings *settings, ms_context *context);
/* The objective's score, and the modularity if that is something else. */
ms_status cli_add_scores(json_t *summary, const app_settings *settings, double quality,
                         double modularity, ms_context *context);
ms_status cli_add_run(json_t *summary, const app_settings *settings, double seconds,
                      ms_context *context);
json_t *cli_agreement(const ms_comparison *comparison);

/* To standard output, on one line unless that is a terminal. */
ms_status cli_print_summary(const json_t *summary, ms_context *context);

#endif
