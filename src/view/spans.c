/* Items divided among bins. */
#include <modscope/view.h>

#include "base/context.h"
#include "base/numeric.h"

ms_view_span ms_view_span_of(int32_t first, int32_t count, int32_t most_bins) {
    return (ms_view_span){.first = first, .count = count, .bins = MS_MIN(count, most_bins)};
}

int32_t ms_view_span_item(ms_view_span span, int32_t bin) {
    if (span.edges)
        return span.edges[bin];
    return span.first + (int32_t)(((int64_t)bin * span.count + span.bins - 1) / span.bins);
}

int32_t ms_view_span_bin(ms_view_span span, int32_t item) {
    if (item < span.first || item - span.first >= span.count)
        return -1;
    int32_t bin = (int32_t)((int64_t)(item - span.first) * span.bins / span.count);
    while (span.edges && item < span.edges[bin])
        bin--;
    while (span.edges && item >= span.edges[bin + 1])
        bin++;
    return bin;
}

int32_t ms_view_span_at(ms_view_span span, int place, int places) {
    return (int32_t)(((int64_t)(place + 1) * span.bins + places - 1) / places - 1);
}

/* A border between clusters, and the larger of the two. */
typedef struct border {
    int32_t item, size;
} border;

/* Keeps, for each whole unit, the border of the largest cluster among those nearest to it. */
static void choose_borders(const ms_view_layout *layout, ms_view_span span, int32_t units,
                           border *borders) {
    for (int32_t place = 0; place < layout->clusters; place++) {
        int32_t size = layout->start[place + 1] - layout->start[place];
        bool fills_half_a_unit = 2 * (int64_t)size * units >= span.count;
        for (int end = 0; end < 2 && fills_half_a_unit; end++) {
            int64_t offset = layout->start[place + end] - span.first;
            if (offset <= 0 || offset >= span.count)
                continue;
            border *nearest = &borders[(offset * units + span.count / 2) / span.count];
            if (size > nearest->size)
                *nearest = (border){layout->start[place + end], size};
        }
    }
}

ms_status ms_view_span_snap(const ms_view_layout *layout, int unit, ms_pool *pool,
                            ms_view_span *span, ms_context *context) {
    if (layout->in_file_order || layout->of_clusters || span->bins == span->count ||
        span->bins % unit != 0)
        return MS_OK;
    int32_t units = span->bins / unit, end = span->first + span->count;
    int32_t *edges = MS_TAKE(pool, edges, span->bins + 1);
    border *borders = MS_TAKE(pool, borders, units + 1);
    if (!edges || !borders)
        return MS_FAIL_MEMORY(context);
    choose_borders(layout, *span, units, borders);
    borders[units] = (border){end, 1};
    edges[0] = span->first;
    for (int32_t bin = unit, done = 0; bin <= span->bins; bin += unit) {
        border next = borders[bin / unit];
        bool leaves_no_bin_empty =
            next.item - edges[done] >= bin - done && end - next.item >= span->bins - bin;
        if (next.size == 0 || !leaves_no_bin_empty)
            continue;
        ms_view_span between = ms_view_span_of(edges[done], next.item - edges[done], bin - done);
        for (int32_t i = 1; i <= between.bins; i++)
            edges[done + i] = ms_view_span_item(between, i);
        done = bin;
    }
    span->edges = edges;
    return MS_OK;
}
