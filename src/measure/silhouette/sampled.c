/* Euclidean silhouettes of many points, without most of their pairs.
 *
 * Bounds from the groups' moments show which groups cannot be a point's nearest. For the others,
 * the root mean square r of the distances d is known exactly, and
 *
 *     E d = r − E (d − r)² / 2r.
 *
 * Only that correction is summed over members, and it varies so little that a sample will do. */
#include <cblas.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "measure/silhouette/moments.h"
#include "measure/silhouette/task.h"
#include "points/tiles.h"

enum { BATCH = 128, LEAST_MEAN_SIZE = 64, TRIAL_BLOCKS = 32 };

/* Each mean distance is within this share of the truth, so a silhouette is within twice that. */
static const double TOLERANCE = 0.004;
static const double STANDARD_ERRORS = 4;
/* The sum over all pairs serves both ends of each, and so wins unless most can be skipped. */
static const double MOST_EXACT_SHARE = 0.4;
/* Keeps a group that only rounding would rule out. */
static const double ROUNDING = 1e-12;

/* One point's mean distance to one group, as far as it is known. */
typedef struct inquiry {
    int32_t slot; /* the point's, in its block */
    double squared;
    double least, most;
    double outlying, sum, squares; /* of (d − r)²: over the outlying members, and over the sample */
} inquiry;

/* A worker's points. */
typedef struct block {
    int32_t count, open;
    const int32_t *points;
    double ceiling[MS_TILE]; /* no nearest group is further */
    ms_distance_sums sums[MS_TILE];
    inquiry inquiries[MS_TILE]; /* the open ones, with their points' `offsets` from the centre */
    double products[MS_TILE * BATCH];
    double *rows, *offsets, *batch;
} block;

typedef struct measuring {
    const ms_silhouette_task *task;
    ms_frame frame;
    size_t width;
    ms_group_moments *moments;
    block *blocks; /* one for each worker */
} measuring;

static bool is_own(const measuring *all, const block *part, int32_t slot, int32_t group) {
    return all->task->groups.of_node[part->points[slot]] == group;
}

static bool is_ruled_out(const measuring *all, const block *part, int32_t slot, int32_t group,
                         double least) {
    return all->task->between == MS_BETWEEN_NEAREST && !is_own(all, part, slot, group) &&
           least * (1 - ROUNDING) > part->ceiling[slot];
}

static void load_block(const measuring *all, int64_t index, block *part) {
    const ms_groups *groups = &all->task->groups;
    part->points = groups->member + index * MS_TILE;
    part->count = (int32_t)MS_MIN(MS_TILE, groups->members - index * MS_TILE);
    for (int32_t i = 0; i < part->count; i++) {
        ms_frame_place(&all->frame, part->points[i], part->rows + (size_t)i * all->width);
        part->sums[i] = ms_distance_sums_empty();
        part->ceiling[i] = INFINITY;
    }
    double squared[MS_TILE];
    for (int32_t g = 0; g < groups->count; g++) {
        ms_squared_distances(all->moments[g].center, part->rows, all->width, part->count, squared);
        for (int32_t i = 0; i < part->count; i++)
            if (!is_own(all, part, i, g))
                part->ceiling[i] =
                    MS_MIN(part->ceiling[i], ms_mean_distance_most(&all->moments[g], squared[i]));
    }
}

static void open_inquiries(const measuring *all, block *part, int32_t g) {
    const ms_group_moments *group = &all->moments[g];
    double squared[MS_TILE];
    ms_squared_distances(group->center, part->rows, all->width, part->count, squared);
    part->open = 0;
    for (int32_t i = 0; i < part->count; i++) {
        double least = ms_mean_distance_least(group, squared[i]);
        if (is_ruled_out(all, part, i, g, least))
            continue;
        ms_frame_offset(&all->frame, part->points[i], group->center,
                        part->offsets + (size_t)part->open * all->width);
        part->inquiries[part->open++] = (inquiry){.slot = i,
                                                  .squared = squared[i],
                                                  .least = least,
                                                  .most = ms_mean_distance_most(group, squared[i])};
    }
}

MS_VECTORIZED static void add_deviations(inquiry *asked, const double *radii,
                                         const double *products, int32_t count) {
    double sum = 0, squares = 0, own = asked->squared, root = asked->most;
#pragma omp simd reduction(+ : sum, squares)
    for (int32_t j = 0; j < count; j++) {
        double squared = own + radii[j] - 2 * products[j];
        double deviation = sqrt(squared > 0 ? squared : 0) - root;
        sum += deviation * deviation;
        squares += deviation * deviation * deviation * deviation;
    }
    asked->sum += sum;
    asked->squares += squares;
}

static void meet_members(const measuring *all, block *part, const ms_group_moments *group,
                         int32_t first, int32_t count) {
    double radii[BATCH];
    for (int32_t j = 0; j < count; j++)
        radii[j] = ms_frame_offset(&all->frame, group->members[first + j], group->center,
                                   part->batch + (size_t)j * all->width);
    MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, part->open, count, (int)all->width,
                        1, part->offsets, (int)all->width, part->batch, (int)all->width, 0,
                        part->products, count));
    for (int32_t i = 0; i < part->open; i++)
        add_deviations(&part->inquiries[i], radii, part->products + (ptrdiff_t)i * count, count);
}

/* After `drawn` of the members that are not outlying. */
static double estimate(const inquiry *asked, const ms_group_moments *group, int32_t drawn,
                       double *error) {
    double rest = group->size - group->outlying, mean = asked->sum / drawn;
    double variance = MS_MAX(asked->squares / drawn - mean * mean, 0);
    double weight = asked->most > 0 ? 1 / (2 * asked->most * group->size) : 0;
    *error = STANDARD_ERRORS * weight * rest * sqrt(variance * (1 - drawn / rest) / drawn);
    return MS_MAX(asked->most - weight * (asked->outlying + rest * mean), asked->least);
}

/* Records the inquiries that are settled, and drops those of a group that is too far. */
static void close_inquiries(const measuring *all, block *part, int32_t g, int32_t drawn) {
    const ms_group_moments *group = &all->moments[g];
    int32_t kept = 0;
    for (int32_t i = 0; i < part->open; i++) {
        const inquiry *asked = &part->inquiries[i];
        int32_t slot = asked->slot;
        double error = 0, mean = estimate(asked, group, drawn, &error);
        bool own = is_own(all, part, slot, g);
        if (error <= TOLERANCE * mean) {
            ms_distance_sums_add(&part->sums[slot], own, g, group->size, mean * group->size);
            part->ceiling[slot] = MS_MIN(part->ceiling[slot], own ? INFINITY : mean + error);
        } else if (!is_ruled_out(all, part, slot, g, mean - error)) {
            memmove(part->offsets + (size_t)kept * all->width,
                    part->offsets + (size_t)i * all->width, all->width * sizeof *part->offsets);
            part->inquiries[kept++] = *asked;
        }
    }
    part->open = kept;
}

static ms_status measure_group(const measuring *all, block *part, int32_t g, ms_context *context) {
    const ms_group_moments *group = &all->moments[g];
    open_inquiries(all, part, g);
    for (int32_t met = 0; part->open > 0 && met < group->outlying; met += BATCH)
        meet_members(all, part, group, met, MS_MIN(BATCH, group->outlying - met));
    for (inquiry *asked = part->inquiries; asked < part->inquiries + part->open; asked++) {
        asked->outlying = asked->sum;
        asked->sum = asked->squares = 0;
    }
    for (int32_t met = group->outlying; part->open > 0;) {
        MS_TRY(ms_check_cancelled(context));
        int32_t count = MS_MIN(BATCH, group->size - met);
        meet_members(all, part, group, met, count);
        met += count;
        if (!all->task->exact || met == group->size)
            close_inquiries(all, part, g, met - group->outlying);
    }
    return MS_OK;
}

static ms_status measure_block(void *data, int64_t index, int worker, ms_context *context) {
    const measuring *all = data;
    block *part = &all->blocks[worker];
    load_block(all, index, part);
    for (int32_t g = 0; g < all->task->groups.count; g++)
        MS_TRY(measure_group(all, part, g, context));
    for (int32_t i = 0; i < part->count; i++) {
        ms_silhouette_store(all->task, part->points[i], &part->sums[i], all->frame.scale);
        all->task->results[part->points[i]].estimated = !all->task->exact;
    }
    return MS_OK;
}

/* The share of the pairs that the bounds leave, judged by some of the blocks. */
static double share_left(const measuring *all, int64_t blocks) {
    const ms_groups *groups = &all->task->groups;
    double left = 0, pairs = 0;
    for (int64_t trial = 0; trial < TRIAL_BLOCKS; trial++) {
        load_block(all, trial * blocks / TRIAL_BLOCKS, all->blocks);
        pairs += (double)all->blocks->count * groups->members;
        for (int32_t g = 0; g < groups->count; g++) {
            open_inquiries(all, all->blocks, g);
            left += (double)all->blocks->open * all->moments[g].size;
        }
    }
    return left / pairs;
}

ms_status ms_silhouette_by_samples(ms_silhouette_task *task, const ms_points *points,
                                   ms_context *context) {
    const ms_groups *groups = &task->groups;
    if (groups->count > groups->members / LEAST_MEAN_SIZE)
        return MS_DONE;
    measuring all = {.task = task, .width = ms_points_width(points)};
    MS_TRY(ms_frame_fit(points, groups->member, groups->members, &task->pool, &all.frame, context));
    MS_TRY(ms_group_moments_find(&all.frame, groups, &task->pool, &all.moments, context));
    int64_t blocks = (groups->members - 1) / MS_TILE + 1;
    size_t bytes = sizeof(block) + (2 * MS_TILE + BATCH) * all.width * sizeof(double);
    int workers = ms_workers(context, blocks, bytes);
    MS_TAKE(&task->pool, all.blocks, workers);
    for (int w = 0; all.blocks && w < workers; w++) {
        MS_TAKE(&task->pool, all.blocks[w].rows, MS_TILE * all.width);
        MS_TAKE(&task->pool, all.blocks[w].offsets, MS_TILE * all.width);
        MS_TAKE(&task->pool, all.blocks[w].batch, BATCH * all.width);
    }
    if (task->pool.failed || !all.blocks)
        return MS_FAIL_MEMORY(context);
    if (task->exact && share_left(&all, blocks) > MOST_EXACT_SHARE)
        return MS_DONE;
    return ms_parallel(measure_block, &all, blocks, workers, MS_SILHOUETTE_STAGE, context);
}
