/* Every pair of points once, in square tiles that fit the cache. */
#ifndef MS_POINTS_TILES_H
#define MS_POINTS_TILES_H

#include <modscope/base.h>

enum { MS_TILE = 256 };

/* The points from `top` against those from `left`, which is not less. */
typedef struct ms_tile {
    int32_t top, rows, left, columns;
} ms_tile;

typedef void ms_tile_job(void *data, ms_tile tile, int worker);

/* Whether so many passes over all pairs take more than a few seconds of one thread, so that an
 * approximation is in order. It goes by their number and not by the machine, so results are the
 * same everywhere. */
static inline bool ms_pairs_are_many(int32_t count, size_t width, int32_t passes) {
    const double least_points = 20000, most_work = 3e9, features_per_unit = 50;
    return count >= least_points &&
           0.5 * passes * count * count * (1 + (double)width / features_per_unit) > most_work;
}

/* ms_workers for the tiles of `count` points. */
int ms_tile_workers(int32_t count, size_t bytes, const ms_context *context);
/* Tiles that run at once share no point, and each point meets the others in rising order. So a job
 * may update the state of its rows and of its columns, and no result depends on the threads. */
ms_status ms_tiles_visit(int32_t count, ms_tile_job *job, void *data, int workers,
                         const char *stage, ms_context *context);

/* The inner products of a tile's rows of a table, stored `stride` apart. Needs ms_blas_prepare. */
void ms_tile_products(const double *table, size_t width, ms_tile tile, double *products,
                      size_t stride);
/* The count × count inner products of the rows of a table, exactly symmetric. */
ms_status ms_gram(const double *table, int32_t count, size_t width, double *products,
                  const char *stage, ms_context *context);

#endif
