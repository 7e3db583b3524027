#include "points/points.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"

const char *ms_metric_name(ms_metric metric) {
    static const char *const names[] = {"default",     "euclidean", "cosine",
                                        "correlation", "manhattan", "precomputed"};
    return names[(size_t)metric < MS_COUNT(names) ? metric : MS_METRIC_DEFAULT];
}

static ms_status check_cells(const ms_points *points, ms_context *context) {
    size_t width = ms_points_width(points);
    for (int32_t i = 0; i < points->count; i++) {
        const double *row = ms_points_row(points, i);
        if (points->dimensions && isfinite(ms_dot(row, row, width)))
            continue;
        for (size_t j = 0; j < width; j++) {
            if (!isfinite(row[j]))
                return MS_FAIL(context, MS_ERROR_INPUT, "row %d, column %zu is %s", i + 1, j + 1,
                               isnan(row[j]) ? "not a number" : "infinite");
            if (row[j] < 0 && !points->dimensions)
                return MS_FAIL(context, MS_ERROR_INPUT,
                               "row %d, column %zu is %g, but a distance cannot be negative", i + 1,
                               j + 1, row[j]);
        }
    }
    return MS_OK;
}

static void average_mirrored_cells(double *distances, size_t n) {
    enum { TILE = 32 };
    for (size_t top = 0; top < n; top += TILE)
        for (size_t left = 0; left <= top; left += TILE)
            for (size_t i = top; i < MS_MIN(top + TILE, n); i++)
                for (size_t j = left; j < MS_MIN(left + TILE, i); j++) {
                    double lower = distances[i * n + j];
                    double mean = lower + (distances[j * n + i] - lower) / 2;
                    distances[i * n + j] = distances[j * n + i] = mean;
                }
}

ms_status ms_points_adopt(int32_t count, int32_t dimensions, double *values, ms_points **points,
                          ms_context *context) {
    *points = NULL;
    ms_points *made = ms_allocate(1, sizeof *made);
    if (!made || !values) {
        free(made);
        free(values);
        return MS_FAIL_MEMORY(context);
    }
    *made = (ms_points){count, dimensions, values};
    size_t n = (size_t)count;
    for (size_t i = 0; !dimensions && i < n; i++)
        values[i * n + i] = 0;
    ms_status status = check_cells(made, context);
    if (status != MS_OK) {
        ms_points_free(made);
        return status;
    }
    if (!dimensions)
        average_mirrored_cells(values, n);
    *points = made;
    return MS_OK;
}

ms_status ms_points_from_features(int32_t count, int32_t dimensions, const double *values,
                                  ms_points **points, ms_context *context) {
    *points = NULL;
    if (count < 1 || dimensions < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there must be at least one %s",
                       dimensions < 1 ? "feature" : "point");
    size_t cells = (size_t)count * (size_t)dimensions;
    double *copy = ms_allocate(cells, sizeof *copy);
    if (copy)
        memcpy(copy, values, cells * sizeof *copy);
    return ms_points_adopt(count, dimensions, copy, points, context);
}

ms_status ms_check_members(const int32_t *members, int32_t count, int32_t total, const char *noun,
                           ms_context *context) {
    if (count < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there must be at least one %s", noun);
    bool *seen = ms_allocate((size_t)total, sizeof *seen);
    ms_status status = seen ? MS_OK : MS_FAIL_MEMORY(context);
    for (int32_t i = 0; status == MS_OK && i < count; i++)
        if (members[i] < 0 || members[i] >= total)
            status = MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no %s %d", noun, members[i]);
        else if (seen[members[i]])
            status = MS_FAIL(context, MS_ERROR_ARGUMENT, "%s %d is given twice", noun, members[i]);
        else
            seen[members[i]] = true;
    free(seen);
    return status;
}

ms_status ms_points_subset(const ms_points *points, const int32_t *members, int32_t count,
                           ms_points **subset, ms_context *context) {
    *subset = NULL;
    MS_TRY(ms_check_members(members, count, points->count, "point", context));
    size_t width = (size_t)(points->dimensions ? points->dimensions : count);
    double *values = ms_allocate((size_t)count * width, sizeof *values);
    for (int32_t i = 0; values && i < count; i++) {
        const double *row = ms_points_row(points, members[i]);
        for (size_t j = 0; j < width; j++)
            values[(size_t)i * width + j] = row[points->dimensions ? j : (size_t)members[j]];
    }
    return ms_points_adopt(count, points->dimensions, values, subset, context);
}

void ms_points_free(ms_points *points) {
    if (points)
        free(points->values);
    free(points);
}

int32_t ms_points_count(const ms_points *points) {
    return points->count;
}

int32_t ms_points_dimensions(const ms_points *points) {
    return points->dimensions;
}
