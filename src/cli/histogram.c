#include "cli/histogram.h"

#include <langinfo.h>
#include <string.h>

#include <modscope/view.h>

#include "cli/console.h"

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
void cli_note_histogram(const ms_significance *found) {
    static const char observed[] = " <- observed";
    if (found->samples == 0)
        return;
    double tested = found->tested_score;
    ms_view_range range = ms_view_range_empty();
    for (int32_t i = 0; i < found->samples; i++)
        ms_view_range_include(&range, found->null_scores[i]);
    int bins = range.high > range.low ? BINS : 1, counts[BINS] = {0}, most = 0;
    double width = bins > 1 ? (range.high - range.low) / bins : 1;
    for (int32_t i = 0; i < found->samples; i++) {
        int bin = MS_MIN((int)((found->null_scores[i] - range.low) / width), bins - 1);
        counts[bin]++;
        most = MS_MAX(most, counts[bin]);
    }
    bool below = tested < range.low;
    bool above = tested > range.high;
    int own = below || above ? -1 : MS_MIN((int)((tested - range.low) / width), bins - 1);
    if (below)
        note_bar(tested, 0, most, observed);
    for (int bin = 0; bin < bins; bin++)
        note_bar(range.low + (bin + 0.5) * (range.high - range.low) / bins, counts[bin], most,
                 bin == own ? observed : "");
    if (above)
        note_bar(tested, 0, most, observed);
}
