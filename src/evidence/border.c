#include "evidence/border.h"

#include <float.h>
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "graph/neighbors.h"
#include "points/distances.h"
#include "points/prepare.h"

enum {
    MOST_POINTS = 1200,
    MOST_IMBALANCE = 10, /* of the larger set to the smaller */
    PROBES = 4,          /* points of the smaller set by which the larger is trimmed */
    REFERENCES = 10      /* how many points of a set are "the nearest few" */
};

ms_status ms_border_prepare(const ms_subject *subject, ms_pool *pool, ms_subject *prepared,
                            ms_context *context) {
    *prepared = *subject;
    ms_metric metric = subject->construction.metric;
    if (metric != MS_METRIC_MANHATTAN)
        prepared->construction.metric = MS_METRIC_EUCLIDEAN;
    if (!ms_metric_is_angular(metric) || !subject->points->dimensions)
        return MS_OK;
    size_t width = ms_points_width(subject->points);
    ms_points *directions = MS_TAKE(pool, directions, 1);
    double *values = MS_TAKE(pool, values, (size_t)subject->points->count * width);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < subject->points->count; i++)
        ms_direction_of(subject->points, i, metric, values + (size_t)i * width);
    *directions = (ms_points){subject->points->count, subject->points->dimensions, values};
    prepared->points = directions;
    return MS_OK;
}

static double distance_between(const ms_frame *frame, int32_t left, int32_t right) {
    const double *row = ms_points_row(frame->points, left);
    if (!frame->points->dimensions)
        return row[right];
    return ms_frame_squared_distance(frame, row, ms_points_row(frame->points, right));
}

ms_status ms_border_frame(const ms_points *points, ms_members some, ms_pool *pool, ms_frame *frame,
                          ms_context *context) {
    *frame = (ms_frame){points, NULL, 1};
    return points->dimensions ? ms_frame_fit(points, some.point, some.count, pool, frame, context)
                              : MS_OK;
}

double ms_border_remoteness(const ms_frame *frame, ms_members left, ms_members right,
                            int32_t probes) {
    int32_t from_left = MS_MIN(probes, left.count), from_right = MS_MIN(probes, right.count);
    double least = DBL_MAX / 2;
    for (int64_t i = 0; i < from_left; i++)
        for (int64_t j = 0; j < from_right; j++)
            least = fmin(least, distance_between(frame, left.point[i * left.count / from_left],
                                                 right.point[j * right.count / from_right]));
    return least;
}

/* Leaves the part of a large set that is nearest a small one, which a sample would else miss. */
static ms_status trim(const ms_points *points, ms_members small, ms_members *large, ms_pool *pool,
                      ms_context *context) {
    ms_nearest nearest = {.k = MOST_IMBALANCE * small.count};
    ms_frame frame;
    MS_TRY(ms_border_frame(points, small, pool, &frame, context));
    int32_t *kept = MS_TAKE(pool, kept, nearest.k);
    if (!MS_TAKE(pool, nearest.heap, nearest.k) || !kept)
        return MS_FAIL_MEMORY(context);
    ms_nearest_clear(nearest);
    for (int32_t i = 0; i < large->count; i++) {
        MS_TRY(ms_check_cancelled_at(i, context));
        ms_members one = {&large->point[i], 1};
        ms_nearest_offer(nearest, ms_border_remoteness(&frame, one, small, PROBES), *one.point);
    }
    ms_nearest_store(nearest, kept);
    *large = (ms_members){kept, nearest.k};
    return MS_OK;
}

static void number_in_order(ms_border *border) {
    for (int32_t i = 0; i < border->count[0] + border->count[1]; i++)
        border->order[i] = i;
}

static void store_distances(void *data, ms_tile tile, int32_t row, const double *distances) {
    const ms_border *border = data;
    size_t count = (size_t)border->count[0] + (size_t)border->count[1];
    for (size_t j = (size_t)tile.left; j < (size_t)tile.left + (size_t)tile.columns; j++)
        border->distances[(size_t)row * count + j] = border->distances[j * count + (size_t)row] =
            *distances++;
}

static ms_status measure(const ms_points *points, ms_metric metric, ms_border *border,
                         ms_context *context) {
    ms_distance_job job = {
        points, border->order,      border->count[0] + border->count[1], metric, store_distances,
        border, "looking for a gap"};
    double scale = 1;
    return ms_distances_visit(&job, &scale, context);
}

/* A copy of a point is no further evidence of where points lie. */
static void drop_copies(ms_border *border) {
    int32_t all = border->count[0] + border->count[1], first = border->count[0], kept = 0;
    for (int32_t i = 0; i < all; i++) {
        const double *row = border->distances + (size_t)i * (size_t)all;
        bool is_copy = false;
        for (int32_t j = 0; j < kept; j++)
            is_copy |= row[border->order[j]] == 0;
        if (is_copy)
            border->count[i >= first]--;
        else
            border->order[kept++] = i;
    }
    double *cell = border->distances;
    for (int32_t i = 0; i < kept; i++)
        for (int32_t j = 0; j < kept; j++)
            *cell++ = border->distances[border->order[i] * all + border->order[j]];
}

/* The least step between the values, if several of them recur as rounded ones do; or else 0. */
static double rounding_step(double *values, size_t count) {
    ms_sort_values(values, count);
    double step = INFINITY;
    int recurring = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] > values[i - 1])
            step = fmin(step, values[i] - values[i - 1]);
        else
            recurring += i == 1 || values[i - 2] < values[i];
    return recurring >= 2 && isfinite(step) ? step : 0;
}

/* Rounding leaves gaps between all values. Spreads each over the interval that it stands for, and
 * returns whether any was. */
static bool undo_rounding(ms_points *points, double *column, ms_random *random) {
    size_t count = (size_t)points->count, width = (size_t)points->dimensions;
    bool rounded = false;
    for (size_t k = 0; k < width; k++) {
        for (size_t i = 0; i < count; i++)
            column[i] = points->values[i * width + k];
        double step = rounding_step(column, count);
        for (size_t i = 0; step > 0 && i < count; i++)
            points->values[i * width + k] += step * (ms_random_unit(random) - 0.5);
        rounded |= step > 0;
    }
    return rounded;
}

/* Rounding shows in distances, and in rotated features, as a least distance that recurs. */
static double lattice_step(const ms_border *border) {
    const double tolerance = 1e-3;
    int32_t count = border->count[0] + border->count[1], recurrences = 0;
    double least = INFINITY;
    for (int32_t i = 0; i < count; i++)
        for (int32_t j = 0; j < i; j++) {
            double distance = border->distances[i * count + j];
            if (distance < least * (1 - tolerance)) {
                least = distance;
                recurrences = 0;
            } else {
                recurrences += distance < least * (1 + tolerance);
            }
        }
    return recurrences > count / 4 ? least : 0;
}

/* Only where a lattice is crowded do points coincide by chance, and then they all count. */
static ms_status measure_sample(ms_points *sample, ms_metric metric, ms_border *border,
                                ms_random *random, ms_context *context) {
    ms_border whole = *border;
    number_in_order(border);
    MS_TRY(measure(sample, metric, border, context));
    drop_copies(border);
    border->grain = lattice_step(border);
    if (!undo_rounding(sample, border->place, random))
        return MS_OK;
    if (border->grain > 0) {
        *border = whole;
        number_in_order(border);
    }
    return measure(sample, metric, border, context);
}

ms_status ms_border_sample(const ms_subject *subject, const ms_members given[2], ms_random *random,
                           ms_pool *pool, ms_border *border, ms_context *context) {
    *border = (ms_border){0};
    ms_members sets[2] = {given[0], given[1]};
    int larger = sets[1].count > sets[0].count;
    if (sets[larger].count > MS_MAX(MOST_POINTS, MOST_IMBALANCE * (int64_t)sets[!larger].count))
        MS_TRY(trim(subject->points, sets[!larger], &sets[larger], pool, context));
    int32_t left = sets[0].count + sets[1].count, count = MS_MIN(left, MOST_POINTS), drawn = 0;
    MS_TAKE(pool, border->distances, count * count);
    MS_TAKE(pool, border->place, count);
    MS_TAKE(pool, border->order, count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int set = 0; set < 2; set++)
        for (int32_t i = 0; i < sets[set].count; i++)
            if (ms_random_below(random, left--) < count - drawn) {
                border->order[drawn++] = sets[set].point[i];
                border->count[set]++;
            }
    ms_points *sample = NULL;
    MS_TRY(ms_points_subset(subject->points, border->order, count, &sample, context));
    ms_status status =
        measure_sample(sample, subject->construction.metric, border, random, context);
    ms_points_free(sample);
    return status;
}

static double mean_of_nearest(const double *distances, const int32_t *members, int32_t count,
                              int32_t k) {
    ms_neighbor heap[REFERENCES];
    ms_nearest nearest = {heap, k};
    ms_nearest_clear(nearest);
    for (int32_t i = 0; i < count; i++)
        ms_nearest_offer(nearest, distances[members[i]], members[i]);
    double sum = 0;
    for (int32_t i = 0; i < k; i++)
        sum += heap[i].distance;
    return sum / k;
}

void ms_border_place(ms_border *border, ms_random *random) {
    int32_t count = border->count[0] + border->count[1];
    int32_t k = MS_MIN(REFERENCES, MS_MIN(border->count[0], border->count[1]) / 2);
    number_in_order(border);
    ms_members halves[2][2];
    for (int set = 0; set < 2; set++) {
        int32_t *members = border->order + (set ? border->count[0] : 0), size = border->count[set];
        ms_random_shuffle(random, members, size);
        halves[0][set] = (ms_members){members, size / 2};
        halves[1][set] = (ms_members){members + size / 2, size - size / 2};
    }
    for (int half = 0; half < 2; half++) {
        const ms_members *other = halves[!half];
        for (int set = 0; set < 2; set++)
            for (int32_t i = 0; i < halves[half][set].count; i++) {
                int32_t point = halves[half][set].point[i];
                const double *row = border->distances + (size_t)point * (size_t)count;
                border->place[point] = mean_of_nearest(row, other[0].point, other[0].count, k) -
                                       mean_of_nearest(row, other[1].point, other[1].count, k) +
                                       border->grain * (2 * ms_random_unit(random) - 1);
            }
    }
}
