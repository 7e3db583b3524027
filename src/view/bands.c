#include "view/bands.h"

#include <math.h>

#include "base/numeric.h"
#include "points/vectors.h"
#include "view/layer_rows.h"

/* Quantiles are taken from at most so many values, evenly spaced. */
enum { MOST_SAMPLED = 256 };
static const double TAIL = 0.1;

ms_view_members ms_view_members_of(const ms_view_layout *layout, ms_view_span span, int32_t bin) {
    int32_t first = ms_view_position(layout, ms_view_span_item(span, bin));
    int32_t end = ms_view_position(layout, ms_view_span_item(span, bin + 1));
    return (ms_view_members){layout->order + first, end - first};
}

typedef struct sample {
    double values[MOST_SAMPLED];
    int count;
} sample;

static int32_t stride_for(int32_t count) {
    return count / MOST_SAMPLED + 1;
}

static ms_view_range without_tails(sample *of) {
    if (of->count == 0)
        return ms_view_range_empty();
    ms_sort_values(of->values, (size_t)of->count);
    int trimmed = (int)(TAIL * of->count);
    return (ms_view_range){of->values[trimmed], of->values[of->count - 1 - trimmed]};
}

static int32_t strongest_of(const ms_view_source *source, ms_view_members inside, int32_t cluster) {
    int32_t strongest = inside.nodes[0];
    for (int32_t i = 0; i < inside.count; i++) {
        int32_t node = inside.nodes[i];
        bool stronger =
            source->roles && source->roles[node].strength > source->roles[strongest].strength;
        if (source->labels[node] == cluster && (stronger || source->labels[strongest] != cluster))
            strongest = node;
    }
    return strongest;
}

ms_view_band ms_view_summarize(const ms_view_source *source, const ms_view_layout *layout,
                               ms_view_span span, int32_t bin) {
    ms_view_members inside = ms_view_members_of(layout, span, bin);
    int32_t cluster = ms_view_majority(source->labels, layout, span, bin);
    ms_view_band band = {.nodes = inside.count,
                         .representative = strongest_of(source, inside, cluster),
                         .spread = ms_view_range_empty()};
    sample some;
    some.count = 0;
    int32_t measured = 0, worst = -1, stride = stride_for(inside.count);
    for (int32_t i = 0; i < inside.count; i++) {
        double value = ms_view_row_silhouette(source, layout, inside.nodes[i]);
        if (isnan(value))
            continue;
        if (value < band.spread.low)
            worst = inside.nodes[i];
        ms_view_range_include(&band.spread, value);
        band.mean += value;
        band.misfits += value < 0;
        if (measured++ % stride == 0)
            some.values[some.count++] = value;
    }
    band.mean = measured ? band.mean / measured : NAN;
    if (band.mean < 0 && !layout->of_clusters)
        band.representative = worst;
    band.misfits /= MS_MAX(measured, 1);
    band.bulk = without_tails(&some);
    return band;
}

/* Boyer and Moore's vote. */
int32_t ms_view_majority(const int32_t *labels, const ms_view_layout *layout, ms_view_span span,
                         int32_t bin) {
    ms_view_members inside = ms_view_members_of(layout, span, bin);
    int32_t leader = -1, lead = 0;
    for (int32_t i = 0; i < inside.count; i++) {
        if (lead == 0)
            leader = labels[inside.nodes[i]];
        lead += labels[inside.nodes[i]] == leader ? 1 : -1;
    }
    return leader;
}

/* Tiny clusters have silhouettes near 1, which would flatten all the others of a large graph. Where
 * each row is one node, every one counts. */
ms_view_range ms_view_silhouette_axis(const ms_view_band *bands, int32_t count) {
    enum { STEPS = 4 };
    sample lows = {.count = 0}, highs = {.count = 0};
    ms_view_range whole = {0, 0};
    bool of_groups = false;
    for (int32_t i = 0, measured = 0; i < count; i++) {
        if (isnan(bands[i].mean))
            continue;
        ms_view_range_include(&whole, bands[i].mean);
        of_groups |= bands[i].nodes > 1;
        if (measured++ % stride_for(count) == 0) {
            lows.values[lows.count++] = fmin(bands[i].bulk.low, bands[i].mean);
            highs.values[highs.count++] = fmax(bands[i].bulk.high, bands[i].mean);
        }
    }
    ms_view_range axis = whole;
    if (of_groups)
        axis =
            (ms_view_range){fmin(0, without_tails(&lows).low), fmax(0, without_tails(&highs).high)};
    if (axis.high == 0)
        axis.high = axis.low < 0 ? -axis.low : 1;
    axis = ms_view_range_round(axis, STEPS);
    return (ms_view_range){fmax(axis.low, -1), fmin(axis.high, 1)};
}
