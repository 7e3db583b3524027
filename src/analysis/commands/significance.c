/* significance */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/summary.h"

static void note(ms_result *self, const ms_significance *found) {
    const ms_null_info *null = ms_null_at((int)found->null);
    ms_result_note(self, "null model %s: %s", null->name, null->summary);
    if (found->null == MS_NULL_UNIMODAL) {
        ms_result_note(self, "the test for a gap between clusters gives p %.3g", found->p_value);
        return;
    }
    const double least_shown = 0.000005;
    if (fabs(found->tested_score - found->score) > least_shown)
        ms_result_note(self,
                       "the partition scores %.5f, but is tested on the same terms as the nulls",
                       found->score);
    char z[32] = "undefined";
    if (isfinite(found->z))
        snprintf(z, sizeof z, "%.1f", found->z);
    ms_result_note(self, "%.5f against a mean of %.5f in %d null graph%s: z %s, p %.3g",
                   found->tested_score, found->null_mean, found->samples, ms_plural(found->samples),
                   z, found->p_value);
}

static ms_status summarize(ms_result *self, const ms_significance *found, ms_context *context) {
    double modularity = NAN;
    MS_TRY(ms_workspace_modularity(self->workspace, found->labels, found->score, &modularity,
                                   context));
    MS_TRY(ms_summarize_scores(self, found->score, modularity, context));
    json_t *scores = json_array();
    for (int32_t i = 0; i < found->samples; i++)
        scores = ms_json_append(scores, ms_json_real(found->null_scores[i]));
    return ms_summarize(self, context, "{ss si so so so so so ss so}", "null",
                        ms_null_at((int)found->null)->name, "samples", found->samples, "null_mean",
                        ms_json_real(found->null_mean), "null_sd", ms_json_real(found->null_sd),
                        "z", ms_json_real(found->z), "p_value", ms_json_real(found->p_value),
                        "tested_score", ms_json_real(found->tested_score), "verdict",
                        found->verdict, "null_scores", scores);
}

static ms_status read_tested(ms_result *self, const char *path, ms_context *context) {
    ms_status status = ms_read_given(self, path, context);
    char *cause = context->error.cause;
    if (status == MS_ERROR_INPUT && self->settings->labels.count == 0)
        snprintf(cause + strlen(cause), sizeof context->error.cause - strlen(cause),
                 " (if this is a second input, and no partition, add `labels=none`)");
    return status;
}

ms_status ms_run_significance(ms_result *self, ms_context *context) {
    size_t count = 0;
    const char *const *labels = ms_settings_label_files(self->settings, &count);
    if (labels)
        MS_TRY(read_tested(self, *labels, context));
    ms_study_input input = {.tested = labels ? self->given->labels : NULL};
    MS_TRY(ms_run_study(self, &input, context));

    const ms_significance *found = ms_study_significance(self->study);
    self->labels = found->labels;
    const ms_column scores = {"score", MS_COLUMN_REAL, .values = found->null_scores};
    MS_TRY(ms_result_add_table(self, "nulls", found->samples, &scores, 1, context));
    note(self, found);
    ms_result_note(self, "%s", found->verdict);
    MS_TRY(summarize(self, found, context));
    return ms_tabulate_summary(self, context);
}
