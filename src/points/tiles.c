#include "points/tiles.h"

#include <cblas.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"

/* The tiles whose two block numbers have the same sum. */
typedef struct diagonal {
    ms_tile_job *job;
    void *data;
    int32_t count, sum, first_block;
} diagonal;

static int32_t count_blocks(int32_t count) {
    return (count - 1) / MS_TILE + 1;
}

int ms_tile_workers(int32_t count, size_t bytes, const ms_context *context) {
    return ms_workers(context, (count_blocks(count) + 1) / 2, bytes);
}

static ms_status visit_tile(void *data, int64_t index, int worker, ms_context *context) {
    (void)context;
    const diagonal *line = data;
    int32_t block = line->first_block + (int32_t)index;
    ms_tile tile = {.top = block * MS_TILE, .left = (line->sum - block) * MS_TILE};
    tile.rows = MS_MIN(MS_TILE, line->count - tile.top);
    tile.columns = MS_MIN(MS_TILE, line->count - tile.left);
    line->job(line->data, tile, worker);
    return MS_OK;
}

ms_status ms_tiles_visit(int32_t count, ms_tile_job *job, void *data, int workers,
                         const char *stage, ms_context *context) {
    int32_t blocks = count_blocks(count);
    double done = 0;
    for (int32_t sum = 0; sum < 2 * blocks - 1; sum++) {
        MS_TRY(ms_report(context, stage, 2 * done / blocks / (blocks + 1)));
        diagonal line = {job, data, count, sum, MS_MAX(0, sum - blocks + 1)};
        int32_t tiles = sum / 2 - line.first_block + 1;
        MS_TRY(ms_parallel(visit_tile, &line, tiles, workers, NULL, context));
        done += tiles;
    }
    return MS_OK;
}

/* Fills the mirror image of a tile; of one on the diagonal, the lower half. */
static void mirror(const double *tile_start, ms_tile tile, double *image, size_t stride) {
    enum { STRIP = 8 };
    size_t columns = (size_t)tile.columns;
    for (size_t left = 0; left < columns; left += STRIP)
        for (size_t i = 0; i < (size_t)tile.rows; i++)
            for (size_t j = MS_MAX(left, image == tile_start ? i + 1 : 0);
                 j < MS_MIN(left + STRIP, columns); j++)
                image[j * stride + i] = tile_start[i * stride + j];
}

void ms_tile_products(const double *table, size_t width, ms_tile tile, double *products,
                      size_t stride) {
    const double *rows = table + (size_t)tile.top * width;
    if (tile.top == tile.left) {
        MS_BLAS(cblas_dsyrk(CblasRowMajor, CblasUpper, CblasNoTrans, tile.rows, (int)width, 1, rows,
                            (int)width, 0, products, (int)stride));
        mirror(products, tile, products, stride);
    } else {
        MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, tile.rows, tile.columns,
                            (int)width, 1, rows, (int)width, table + (size_t)tile.left * width,
                            (int)width, 0, products, (int)stride));
    }
}

typedef struct gram {
    const double *table;
    size_t count, width;
    double *products;
} gram;

static void fill_gram(void *data, ms_tile tile, int worker) {
    (void)worker;
    const gram *all = data;
    size_t top = (size_t)tile.top;
    size_t left = (size_t)tile.left;
    double *corner = all->products + top * all->count + left;
    ms_tile_products(all->table, all->width, tile, corner, all->count);
    if (top != left)
        mirror(corner, tile, all->products + left * all->count + top, all->count);
}

ms_status ms_gram(const double *table, int32_t count, size_t width, double *products,
                  const char *stage, ms_context *context) {
    gram all = {.table = table, .count = (size_t)count, .width = width};
    all.products = products;
    MS_TRY(ms_blas_prepare(context));
    return ms_tiles_visit(count, fill_gram, &all, ms_tile_workers(count, 0, context), stage,
                          context);
}
