/* A result's summary, and the passage between summaries and tables. Values pass into a summary with
 * their references, and a NULL one is taken for a failed allocation. */
#ifndef MS_ANALYSIS_SUMMARY_H
#define MS_ANALYSIS_SUMMARY_H

#include "analysis/result.h"

/* null if the number is not finite. */
json_t *ms_json_real(double number);
/* Any bytes, escaped. */
json_t *ms_json_text(const char *text);
/* Returns the array, or releases both and returns NULL. */
json_t *ms_json_append(json_t *array, json_t *item);
/* An object for each row of a table without node names or 64-bit integers. */
json_t *ms_json_rows(const ms_table *table);
json_t *ms_json_agreement(const ms_comparison *comparison);

/* Adds the fields that json_pack makes of its arguments, merging objects within. */
ms_status ms_summarize(ms_result *self, ms_context *context, const char *format, ...);
ms_status ms_summarize_input(ms_result *self, ms_context *context);
ms_status ms_summarize_objective(ms_result *self, ms_context *context);
/* The objective's score, and the modularity if that is something else. */
ms_status ms_summarize_scores(ms_result *self, double quality, double modularity,
                              ms_context *context);
/* What was chosen and why, as a note too. */
ms_status ms_summarize_choice(ms_result *self, const ms_resolution *choice, ms_context *context);
/* That silhouettes were estimated, likewise. */
ms_status ms_summarize_estimates(ms_result *self, ms_context *context);
ms_status ms_summarize_run(ms_result *self, double seconds, ms_context *context);

/* Makes the command's table of `self->rows`, an array of objects: a column for each field that is a
 * single value in the first. */
ms_status ms_tabulate_rows(ms_result *self, ms_context *context);
/* The same, with the summary so far as the only row. */
ms_status ms_tabulate_summary(ms_result *self, ms_context *context);

#endif
