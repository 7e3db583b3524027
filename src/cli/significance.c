/* modscope significance */
#include <langinfo.h>
#include <math.h>
#include <string.h>

#include "base/numeric.h"
#include "cli/commands.h"
#include "cli/summary.h"

enum { BINS = 10, WIDEST_BAR = 40 };

static void note_bar(double middle, int count, int most, const char *remark) {
    const char *block = strcmp(nl_langinfo(CODESET), "UTF-8") == 0 ? "█" : "#";
    char bar[4 * WIDEST_BAR + 1] = "", *end = bar;
    for (int i = 0; i * (int64_t)most < count * (int64_t)WIDEST_BAR; i++)
        end = stpcpy(end, block);
    if (count > 0)
        cli_note("%10.5f |%s %d%s", middle, bar, count, remark);
    else
        cli_note("%10.5f |%s", middle, remark);
}

/* The bins span the nulls alone, which a distant observed score would squeeze into one. */
static void note_histogram(const ms_significance *found) {
    static const char observed[] = " <- observed";
    view_range range = view_range_empty();
    for (int32_t i = 0; i < found->samples; i++)
        view_range_include(&range, found->null_scores[i]);
    int bins = range.high > range.low ? BINS : 1, counts[BINS] = {0}, most = 0;
    double width = bins > 1 ? (range.high - range.low) / bins : 1;
    for (int32_t i = 0; i < found->samples; i++) {
        int bin = MS_MIN((int)((found->null_scores[i] - range.low) / width), bins - 1);
        counts[bin]++;
        most = MS_MAX(most, counts[bin]);
    }
    bool below = found->score<range.low, above = found->score> range.high;
    int own = below || above ? -1 : MS_MIN((int)((found->score - range.low) / width), bins - 1);
    if (below)
        note_bar(found->score, 0, most, observed);
    for (int bin = 0; bin < bins; bin++)
        note_bar(range.low + (bin + 0.5) * (range.high - range.low) / bins, counts[bin], most,
                 bin == own ? observed : "");
    if (above)
        note_bar(found->score, 0, most, observed);
}

static ms_status report(const app_workspace *workspace, const app_settings *settings,
                        const ms_study *study, json_t *summary, ms_context *context) {
    const ms_significance *found = ms_study_significance(study);
    const ms_null_info *null = ms_null_at((int)found->null);
    const ms_column columns[] = {{"score", MS_COLUMN_REAL, .values = found->null_scores}};
    MS_TRY(
        cli_write_table(settings, &APP_TABLE(found->samples, columns), settings->nulls, context));

    double modularity = NAN;
    MS_TRY(app_modularity(workspace, settings, found->labels, found->score, &modularity, context));
    MS_TRY(cli_add_scores(summary, settings, found->score, modularity, context));
    MS_TRY(cli_add(summary, context, "{ss si so so so so so}", "null", null->name, "samples",
                   found->samples, "null_mean", cli_real(found->null_mean), "null_sd",
                   cli_real(found->null_sd), "z", cli_real(found->z), "p_value",
                   cli_real(found->p_value), "null_scores",
                   cli_reals(found->null_scores, found->samples)));
    MS_TRY(cli_write_fields(settings, summary, context));

    cli_note("null model %s: %s", null->name, null->summary);
    note_histogram(found);
    char z[32] = "undefined";
    if (isfinite(found->z))
        snprintf(z, sizeof z, "%.1f", found->z);
    cli_note("%.5f against a mean of %.5f in %d null graph%s: z %s, p %.3g", found->score,
             found->null_mean, found->samples, cli_plural(found->samples), z, found->p_value);
    return MS_OK;
}

ms_status cli_significance(const app_workspace *workspace, const app_settings *settings,
                           json_t *summary, ms_context *context) {
    int count = 0;
    char *const *paths = app_label_files(settings, &count);
    ms_labeling *given = NULL;
    if (count > 0) {
        MS_TRY(app_read_labels(workspace, settings, *paths, &given, context));
        cli_notes(given->notes);
    }
    app_study_input input = {.tested = given ? given->labels : NULL};
    ms_status status = cli_study(workspace, settings, &input, report, summary, context);
    ms_labeling_free(given);
    return status;
}
