/* Cosine and correlation silhouettes without pairs: with unit rows x, the summed distance from i to
 * a group C is |C| − x_i · Σ_{j∈C} x_j. */
#include <cblas.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "measure/silhouette/task.h"
#include "points/vectors.h"

enum { MOST_ROWS = 128, MOST_GROUPS = 256, CELLS_PER_JOB = 1 << 18 };

typedef struct centroids {
    const ms_silhouette_task *task;
    const ms_row_source *source;
    int32_t block;    /* rows a job */
    double *sums;     /* groups × width */
    double *rows;     /* block × width for each worker */
    double *products; /* block × MOST_GROUPS at most, for each worker */
} centroids;

static bool fetch_unit_row(const centroids *all, int32_t node, double *row) {
    all->source->fetch(all->source->data, node, row);
    return ms_normalize(row, all->source->width, all->task->metric == MS_METRIC_CORRELATION);
}

static ms_status measure_block(void *data, int64_t index, int worker, ms_context *context) {
    (void)context;
    const centroids *all = data;
    const ms_groups *groups = &all->task->groups;
    size_t width = all->source->width;
    const int32_t *nodes = groups->member + index * all->block;
    int32_t count = MS_MIN(all->block, groups->members - (int32_t)index * all->block);
    size_t offset = (size_t)worker * (size_t)all->block;
    double *rows = all->rows + offset * width;
    double *products = all->products + offset * (size_t)MS_MIN(groups->count, MOST_GROUPS);
    ms_distance_sums totals[MOST_ROWS];
    bool has_direction[MOST_ROWS];
    for (int32_t i = 0; i < count; i++) {
        totals[i] = ms_distance_sums_empty();
        has_direction[i] = fetch_unit_row(all, nodes[i], rows + (size_t)i * width);
    }
    for (int32_t first = 0; first < groups->count; first += MOST_GROUPS) {
        int32_t some = MS_MIN(MOST_GROUPS, groups->count - first);
        MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, some, (int)width, 1,
                            rows, (int)width, all->sums + (size_t)first * width, (int)width, 0,
                            products, some));
        const double *product = products;
        for (int32_t i = 0; i < count; i++) {
            int32_t own = groups->of_node[nodes[i]];
            ms_distance_sums summed = totals[i];
            for (int32_t group = first; group < first + some; group++) {
                int32_t size = ms_group_size(groups, group);
                ms_distance_sums_add(&summed, group == own, group, size, size - *product++);
            }
            totals[i] = summed;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        /* A row of zeros is at distance 1 from every row but itself. */
        totals[i].inside -= !has_direction[i];
        ms_silhouette_store(all->task, nodes[i], &totals[i], 1);
    }
    return MS_OK;
}

ms_status ms_silhouette_by_centroids(ms_silhouette_task *task, const ms_row_source *rows,
                                     ms_context *context) {
    const ms_groups *groups = &task->groups;
    size_t width = rows->width;
    size_t fitting = MS_MAX(CELLS_PER_JOB / width, (size_t)MS_MIN(groups->count, 32));
    centroids all = {.task = task, .source = rows, .block = (int32_t)MS_MIN(fitting, MOST_ROWS)};
    all.block = MS_MIN(all.block, groups->members);
    int64_t jobs = (groups->members - 1) / all.block + 1;
    MS_TRY(ms_blas_prepare(context));
    int workers =
        ms_workers(context, jobs, (size_t)all.block * (width + MOST_GROUPS) * sizeof(double));
    size_t held = (size_t)workers * (size_t)all.block;
    MS_TAKE(&task->pool, all.sums, (size_t)groups->count * width);
    MS_TAKE(&task->pool, all.rows, held * width);
    MS_TAKE(&task->pool, all.products, held * (size_t)MS_MIN(groups->count, MOST_GROUPS));
    if (task->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < groups->members; i++) {
        if (i % all.block == 0)
            MS_TRY(ms_check_cancelled(context));
        int32_t node = groups->member[i];
        fetch_unit_row(&all, node, all.rows);
        ms_add_scaled(all.sums + (size_t)groups->of_node[node] * width, 1, all.rows, width);
    }
    return ms_parallel(measure_block, &all, jobs, workers, MS_SILHOUETTE_STAGE, context);
}
