/* Average-linkage agglomeration on the mean weights. Each group is a chain, and two
 * chains join at the ends that are most closely tied. */
#include "view/related.h"

#include <math.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "partition/objective.h"
#include "view/bins.h"
#include "view/layer_rows.h"

/* Smaller clusters than these are too thin to see. */
enum { MOST_CLUSTERS = 256 };

typedef struct chain {
    int32_t length;
    int32_t members[MOST_CLUSTERS];
} chain;

typedef struct forest {
    size_t count;
    chain *chains;
    double *ties, *linkage; /* count × count: between clusters, and between chains */
} forest;

static void reverse(chain *line) {
    for (int32_t front = 0, back = line->length - 1; front < back; front++, back--) {
        int32_t member = line->members[front];
        line->members[front] = line->members[back];
        line->members[back] = member;
    }
}

static void face_each_other(const forest *all, chain *left, chain *right) {
    double best = -INFINITY;
    int flips = 0;
    for (int choice = 0; choice < 4; choice++) {
        size_t tail = (size_t)left->members[choice & 1 ? 0 : left->length - 1];
        size_t head = (size_t)right->members[choice & 2 ? right->length - 1 : 0];
        if (all->ties[tail * all->count + head] > best) {
            best = all->ties[tail * all->count + head];
            flips = choice;
        }
    }
    if (flips & 1)
        reverse(left);
    if (flips & 2)
        reverse(right);
}

static void join(forest *all, size_t first, size_t second) {
    chain *left = &all->chains[first], *right = &all->chains[second];
    double share = (double)right->length / (left->length + right->length);
    for (size_t other = 0; other < all->count; other++) {
        double *link = &all->linkage[first * all->count + other];
        *link += share * (all->linkage[second * all->count + other] - *link);
        all->linkage[other * all->count + first] = *link;
    }
    face_each_other(all, left, right);
    memcpy(left->members + left->length, right->members, (size_t)right->length * sizeof(int32_t));
    left->length += right->length;
    right->length = 0;
}

static void join_closest(forest *all) {
    size_t first = 0, second = 0;
    for (size_t i = 0; i < all->count; i++)
        for (size_t j = i + 1; all->chains[i].length && j < all->count; j++)
            if (all->chains[j].length &&
                (!second ||
                 all->linkage[i * all->count + j] > all->linkage[first * all->count + second])) {
                first = i;
                second = j;
            }
    join(all, first, second);
}

ms_status ms_view_relate(const ms_view_source *source, const ms_view_layout *layout,
                         int32_t *sequence, ms_context *context) {
    int32_t count = MS_MIN(source->clusters, MOST_CLUSTERS), *bin;
    if (count < 3)
        return MS_OK;
    ms_pool pool = {0};
    forest all = {.count = (size_t)count};
    MS_TAKE(&pool, bin, source->objective->nodes);
    MS_TAKE(&pool, all.chains, count);
    MS_TAKE(&pool, all.ties, all.count * all.count);
    MS_TAKE(&pool, all.linkage, all.count * all.count);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    if (status == MS_OK) {
        for (int32_t node = 0; node < source->objective->nodes; node++)
            bin[node] = -1;
        for (const int32_t *node = layout->order; node < layout->order + layout->nodes; node++)
            bin[*node] = source->labels[*node] < count ? source->labels[*node] : -1;
        ms_bins bins = {count, bin};
        status = layout->of_all_layers
                     ? ms_view_bin_allegiance(source, &bins, &bins, all.ties, context)
                     : ms_view_bin(source->objective, layout->layer, false, &bins, &bins, all.ties,
                                   context);
    }
    if (status == MS_OK) {
        for (size_t i = 0; i < all.count * all.count; i++)
            all.linkage[i] = all.ties[i] + all.ties[i % all.count * all.count + i / all.count];
        memcpy(all.ties, all.linkage, all.count * all.count * sizeof(double));
        for (int32_t cluster = 0; cluster < count; cluster++)
            all.chains[cluster] = (chain){1, {cluster}};
        for (int32_t joins = 1; joins < count; joins++)
            join_closest(&all);
        memcpy(sequence, all.chains[0].members, all.count * sizeof *sequence);
    }
    ms_pool_release(&pool);
    return status;
}
