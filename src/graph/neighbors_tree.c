/* Nearest neighbours through a k-d tree, which beats all pairs when the points are many and
 * really span few dimensions. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/random.h"
#include "graph/neighbors.h"

enum { LEAF = 24, TRIALS = 32, QUERIES_PER_JOB = 1024, MOST_DEPTH = 64 };

/* Box b holds the places from `begin` up to `end`, and splits into boxes 2b and 2b + 1. */
typedef struct box {
    int32_t begin, end;
    int32_t earliest; /* the lowest point number inside */
} box;

typedef struct tree {
    const ms_neighbor_search *search;
    size_t width;
    int32_t count;
    int32_t first_leaf;
    box *boxes;
    double *corners; /* the lowest and the highest of each box */
    int32_t *point;  /* at each place */
    double *rows;    /* by place */
    ms_neighbor *heaps;
} tree;

static double *corners_of(const tree *all, int32_t number) {
    return all->corners + 2 * (size_t)number * all->width;
}

/* Returns the feature along which the box is longest. */
static size_t fit_box(const tree *all, int32_t number) {
    box *own = &all->boxes[number];
    double *low = corners_of(all, number);
    double *high = low + all->width;
    own->earliest = INT32_MAX;
    for (size_t j = 0; j < all->width; j++) {
        low[j] = INFINITY;
        high[j] = -INFINITY;
    }
    for (int32_t place = own->begin; place < own->end; place++) {
        const double *row = ms_points_row(all->search->frame.points, all->point[place]);
        own->earliest = MS_MIN(own->earliest, all->point[place]);
        for (size_t j = 0; j < all->width; j++) {
            low[j] = MS_MIN(low[j], row[j]);
            high[j] = MS_MAX(high[j], row[j]);
        }
    }
    size_t longest = 0;
    for (size_t j = 1; j < all->width; j++)
        if (high[j] - low[j] > high[longest] - low[longest])
            longest = j;
    return longest;
}

/* Moves the smaller half of the keys, which are distinct, to the front. */
static void halve(ms_neighbor *keys, int32_t count, ms_random *random) {
    for (int32_t low = 0, high = count, middle = count / 2; low < middle && middle < high;) {
        ms_neighbor pivot = keys[low + ms_random_below(random, high - low)];
        int32_t below = low;
        for (int32_t i = low; i < high; i++) {
            ms_neighbor key = keys[i];
            keys[i] = keys[below];
            keys[below] = key;
            below += ms_is_nearer(key, pivot);
        }
        if (below < middle)
            low = below;
        else
            high = below;
    }
}

static ms_status grow(tree *all, ms_neighbor *keys, ms_context *context) {
    const ms_points *points = all->search->frame.points;
    ms_random random = ms_random_seeded(0, 0);
    for (int32_t i = 0; i < all->count; i++)
        all->point[i] = i;
    all->boxes[1] = (box){.end = all->count};
    for (int32_t number = 1; number < 2 * all->first_leaf; number++) {
        size_t feature = fit_box(all, number);
        if (number >= all->first_leaf)
            continue;
        MS_TRY(ms_check_cancelled(context));
        box own = all->boxes[number];
        int32_t *point = all->point + own.begin;
        int32_t count = own.end - own.begin;
        for (int32_t i = 0; i < count; i++)
            keys[i] = (ms_neighbor){ms_points_row(points, point[i])[feature], point[i]};
        halve(keys, count, &random);
        for (int32_t i = 0; i < count; i++)
            point[i] = keys[i].point;
        box *halves = all->boxes + 2 * (size_t)number;
        halves[0] = (box){.begin = own.begin, .end = own.begin + count / 2};
        halves[1] = (box){.begin = own.begin + count / 2, .end = own.end};
    }
    for (int32_t place = 0; place < all->count; place++)
        memcpy(all->rows + (size_t)place * all->width, ms_points_row(points, all->point[place]),
               all->width * sizeof *all->rows);
    return MS_OK;
}

/* A box still to open, and the best that it could hold. */
typedef struct prospect {
    ms_neighbor best;
    int32_t number;
} prospect;

/* The distance to the box's nearest spot is rounded as a point's would be, so it never exceeds it.
 */
static prospect size_up(const tree *all, const double *row, int32_t number) {
    const double *low = corners_of(all, number);
    const double *high = low + all->width;
    double spot[MS_FEW_FEATURES];
    for (size_t j = 0; j < all->width; j++) {
        double raised = MS_MAX(row[j], low[j]);
        spot[j] = MS_MIN(raised, high[j]);
    }
    return (prospect){
        {ms_frame_squared_distance(&all->search->frame, row, spot), all->boxes[number].earliest},
        number};
}

/* Returns how many distances it worked out. */
static int64_t query(const tree *all, int32_t place, ms_nearest nearest) {
    const double *row = all->rows + (size_t)place * all->width;
    prospect stack[MOST_DEPTH] = {{.number = 1}};
    int64_t work = 0;
    ms_nearest_clear(nearest);
    for (int depth = 1; depth > 0;) {
        prospect next = stack[--depth];
        if (!ms_is_nearer(next.best, nearest.heap[0]))
            continue;
        if (next.number < all->first_leaf) {
            prospect left = size_up(all, row, 2 * next.number);
            prospect right = size_up(all, row, 2 * next.number + 1);
            bool left_first = ms_is_nearer(left.best, right.best);
            stack[depth++] = left_first ? right : left;
            stack[depth++] = left_first ? left : right;
            work += 6;
            continue;
        }
        box leaf = all->boxes[next.number];
        double distances[LEAF];
        ms_frame_squared_distances(&all->search->frame, row,
                                   all->rows + (size_t)leaf.begin * all->width,
                                   leaf.end - leaf.begin, distances);
        for (int32_t other = leaf.begin; other < leaf.end; other++)
            if (other != place)
                ms_nearest_offer(nearest, distances[other - leaf.begin], all->point[other]);
        work += leaf.end - leaf.begin;
    }
    return work;
}

static size_t heap_room(const tree *all) {
    return (size_t)all->search->k + 8;
}

static ms_status query_places(void *data, int64_t index, int worker, ms_context *context) {
    (void)context;
    const tree *all = data;
    ms_nearest nearest = {all->heaps + (size_t)worker * heap_room(all), all->search->k};
    int64_t end = MS_MIN((index + 1) * QUERIES_PER_JOB, all->count);
    for (int32_t place = (int32_t)index * QUERIES_PER_JOB; place < end; place++) {
        query(all, place, nearest);
        ms_nearest_store(nearest,
                         all->search->neighbors + (size_t)all->point[place] * (size_t)nearest.k);
    }
    return MS_OK;
}

/* A distance in the tree costs about as much as this many points do among all pairs. */
enum { TREE_COST = 24 };

static ms_status search_tree(tree *all, ms_pool *pool, ms_context *context) {
    int64_t jobs = (all->count - 1) / QUERIES_PER_JOB + 1;
    MS_TAKE(pool, all->boxes, 2 * (size_t)all->first_leaf);
    MS_TAKE(pool, all->corners, 4 * (size_t)all->first_leaf * all->width);
    MS_TAKE(pool, all->point, all->count);
    MS_TAKE(pool, all->rows, (size_t)all->count * all->width);
    int workers = ms_workers(context, jobs, heap_room(all) * sizeof *all->heaps);
    MS_TAKE(pool, all->heaps, (size_t)workers * heap_room(all));
    ms_neighbor *keys = MS_TAKE(pool, keys, all->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(grow(all, keys, context));
    int64_t work = 0;
    for (int64_t trial = 0; trial < TRIALS; trial++) {
        work += query(all, (int32_t)((2 * trial + 1) * all->count / TRIALS / 2),
                      (ms_nearest){all->heaps, all->search->k});
        if (work * TREE_COST > (int64_t)TRIALS * all->count)
            return MS_DONE;
    }
    return ms_parallel(query_places, all, jobs, workers, MS_NEIGHBORS_STAGE, context);
}

ms_status ms_neighbors_by_tree(const ms_neighbor_search *search, ms_context *context) {
    const ms_points *points = search->frame.points;
    /* With fewer points than this for each dimension, even the trial is a waste. */
    if (search->manhattan || points->dimensions > MS_FEW_FEATURES ||
        points->count / points->dimensions < 1000)
        return MS_DONE;
    tree all = {.search = search,
                .width = ms_points_width(points),
                .count = points->count,
                .first_leaf = 1};
    while ((int64_t)all.first_leaf * LEAF < all.count)
        all.first_leaf *= 2;
    ms_pool pool = {0};
    ms_status status = search_tree(&all, &pool, context);
    ms_pool_release(&pool);
    return status;
}
