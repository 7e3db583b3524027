#include "view/order/sequence.h"

#include <math.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"

/* A speck is this many times smaller than the cluster of a typical node. */
enum { SPECK = 50 };
/* A colour waits until so many others have passed, if one of the next few clusters can go first. */
enum { APART = 3, LOOK_AHEAD = 8 };

/* Specks would only fray the edges of the blocks that they stood between. */
static bool is_speck(int32_t size, double typical) {
    return size == 1 || (double)size * SPECK < typical;
}

/* A cluster stands at the mean rank of its nodes, which moves little when a few of them do. */
static void sort_clusters(const ms_view_source *source, const int32_t *ranks, int32_t *sizes,
                          ms_view_entry *entries, ms_view_layout *layout) {
    double typical = 0;
    for (const int32_t *node = layout->order; node < layout->order + layout->nodes; node++) {
        int32_t cluster = source->labels[*node];
        if (cluster < 0)
            continue;
        typical += (2.0 * sizes[cluster]++ + 1) / layout->nodes;
        entries[cluster].key -= ranks ? ranks[*node] : 0;
    }
    for (int32_t cluster = 0; cluster < source->clusters; cluster++) {
        if (sizes[cluster] == 0)
            continue;
        bool is_placed = ranks && !is_speck(sizes[cluster], typical);
        entries[layout->clusters++] = (ms_view_entry){
            .key = is_placed ? entries[cluster].key / sizes[cluster] : NAN, .index = cluster};
    }
    if (ranks)
        ms_view_sort(entries, layout->clusters);
    for (int32_t place = 0; place < layout->clusters; place++)
        layout->sequence[place] = entries[place].index;
}

static int colour_of(const ms_view_source *source, int32_t cluster) {
    return source->colours ? source->colours[cluster] : cluster % MS_VIEW_COLOURS;
}

/* How many of the clusters just before a place differ from this one, up to APART. */
static int clearance(const ms_view_source *source, const int32_t *sequence, int32_t place,
                     int32_t cluster) {
    for (int back = 1; back <= MS_MIN(APART, place); back++)
        if (colour_of(source, sequence[place - back]) == colour_of(source, cluster))
            return back - 1;
    return APART;
}

static void move_forward(int32_t *sequence, int32_t from, int32_t to) {
    int32_t cluster = sequence[from];
    memmove(sequence + to + 1, sequence + to, (size_t)(from - to) * sizeof *sequence);
    sequence[to] = cluster;
}

/* The last place before this one where its cluster would stand between two of other colours. */
static int32_t find_gap(const ms_view_source *source, const int32_t *sequence, int32_t place) {
    int32_t cluster = sequence[place];
    for (int32_t gap = place - 1; gap >= 0; gap--)
        if (colour_of(source, sequence[gap]) != colour_of(source, cluster) &&
            clearance(source, sequence, gap, cluster) > 0)
            return gap;
    return place;
}

/* The order gives way rather than the colours, which other panels show and a run keeps. */
static void separate_colours(const ms_view_source *source, int32_t *sequence, int32_t count,
                             int wanted) {
    for (int32_t place = 1; place < count; place++) {
        int32_t best = place;
        int most = clearance(source, sequence, place, sequence[place]);
        for (int32_t next = place + 1; next < MS_MIN(count, place + LOOK_AHEAD) && most < wanted;
             next++) {
            int room = clearance(source, sequence, place, sequence[next]);
            best = room > most ? next : best;
            most = MS_MAX(most, room);
        }
        if (most > 0)
            move_forward(sequence, best, place);
        else
            move_forward(sequence, place, find_gap(source, sequence, place));
    }
}

ms_status ms_sequence_clusters(const ms_view_source *source, const int32_t *ranks,
                               ms_view_layout *layout, ms_context *context) {
    ms_pool pool = {0};
    int32_t *sizes = MS_TAKE(&pool, sizes, source->clusters);
    ms_view_entry *entries = MS_TAKE(&pool, entries, source->clusters);
    bool failed = !sizes || !entries;
    if (!failed) {
        sort_clusters(source, ranks, sizes, entries, layout);
        separate_colours(source, layout->sequence, layout->clusters, ranks ? APART : 1);
    }
    ms_pool_release(&pool);
    return failed ? MS_FAIL_MEMORY(context) : MS_OK;
}
