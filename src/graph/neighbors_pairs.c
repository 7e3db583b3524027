/* Nearest neighbours from every pair, each worked out once for both of its points. */
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "graph/finder.h"
#include "points/tiles.h"

/* A point, its place and its seat all have the same number. */

static void compare_tile(void *data, ms_tile tile, int worker) {
    const ms_finder *finder = data;
    ms_meeting meeting = {finder->panels->point + tile.top, tile.rows, tile.left,
                          tile.left + ms_whole_panels(tile.columns), tile.top != tile.left};
    ms_finder_compare(finder, meeting, worker);
}

static int32_t end_of_block(const ms_finder *finder, int64_t block) {
    return (int32_t)MS_MIN((block + 1) * MS_TILE, finder->search->frame.points->count);
}

static ms_status seat_block(void *finder, int64_t block, int worker, ms_context *context) {
    (void)worker;
    (void)context;
    for (int32_t point = (int32_t)block * MS_TILE; point < end_of_block(finder, block); point++)
        ms_finder_seat(finder, point, point);
    return MS_OK;
}

static ms_status store_block(void *finder, int64_t block, int worker, ms_context *context) {
    (void)context;
    for (int32_t point = (int32_t)block * MS_TILE; point < end_of_block(finder, block); point++)
        ms_finder_store(finder, point, worker);
    return MS_OK;
}

static ms_status search_pairs(const ms_neighbor_search *search, ms_pool *pool,
                              ms_context *context) {
    int32_t count = search->frame.points->count, places = ms_whole_panels(count);
    int32_t *point = MS_TAKE(pool, point, places), blocks = (count - 1) / MS_TILE + 1;
    if (!point)
        return MS_FAIL_MEMORY(context);
    for (int32_t place = 0; place < places; place++)
        point[place] = place < count ? place : -1;
    ms_panels panels = {&search->frame, search->manhattan, places, .point = point};
    MS_TRY(ms_panels_fill(&panels, pool, context));
    int workers = ms_tile_workers(count, ms_seat_bytes(search), context);
    ms_finder finder = {search, &panels, places, workers, .first_copies_do = true};
    MS_TRY(ms_finder_init(&finder, pool, context));
    MS_TRY(ms_parallel(seat_block, &finder, blocks, workers, NULL, context));
    MS_TRY(ms_tiles_visit(count, compare_tile, &finder, workers, MS_NEIGHBORS_STAGE, context));
    return ms_parallel(store_block, &finder, blocks, workers, NULL, context);
}

ms_status ms_neighbors_by_pairs(const ms_neighbor_search *search, ms_context *context) {
    ms_pool pool = {0};
    ms_status status = search_pairs(search, &pool, context);
    ms_pool_release(&pool);
    return status;
}
