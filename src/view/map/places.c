/* Where the nodes go: at given coordinates, at components, or in a layout. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <modscope/map.h>

#include "base/context.h"
#include "points/prepare.h"
#include "points/vectors.h"
#include "view/map/backbone.h"

/* Columns whose spreads differ more than this are taken to be in different units. */
static const double MOST_ASPECT = 4;
/* The shares of the variance, and for distances of its square, that make a projection faithful. */
static const double FAITHFUL_VARIANCE = 0.85, FAITHFUL_SCALING = 0.99;
enum { MOST_PIVOTS = 200 };

/* Each node's coordinates are `stride` after the last one's. */
typedef struct coordinates {
    const double *along[2];
    size_t stride;
} coordinates;

static bool has_place(coordinates of, size_t node) {
    return isfinite(of.along[0][node * of.stride]) && isfinite(of.along[1][node * of.stride]);
}

/* Halved, since the length of a range of doubles may not be one. */
static double half_length(ms_view_range range) {
    return range.high / 2 - range.low / 2;
}

static ms_view_range range_along(coordinates of, int axis, size_t nodes) {
    ms_view_range range = ms_view_range_empty();
    for (size_t node = 0; node < nodes; node++)
        if (has_place(of, node))
            ms_view_range_include(&range, of.along[axis][node * of.stride]);
    if (ms_view_range_is_empty(range))
        return (ms_view_range){0, 1};
    double margin = half_length(range) > 0 ? 0 : fmax(1, fabs(range.low) / 1024);
    return (ms_view_range){range.low - margin, range.high + margin};
}

static ms_status adopt(coordinates of, int32_t nodes, ms_pool *pool, ms_map_places *places,
                       ms_context *context) {
    ms_view_range x = range_along(of, 0, (size_t)nodes), y = range_along(of, 1, (size_t)nodes);
    *places = (ms_map_places){nodes, .ranges = {x, y}, .aspect = half_length(x) / half_length(y),
                              .stretch = 1};
    if (!MS_TAKE(pool, places->points, nodes))
        return MS_FAIL_MEMORY(context);
    for (size_t node = 0; node < (size_t)nodes; node++) {
        double right = (of.along[0][node * of.stride] / 2 - x.low / 2) / half_length(x);
        double up = (of.along[1][node * of.stride] / 2 - y.low / 2) / half_length(y);
        places->points[node] = has_place(of, node) ? (ms_map_point){(float)right, (float)up}
                                                   : (ms_map_point){NAN, NAN};
    }
    return MS_OK;
}

ms_status ms_map_place_at(const ms_annotation *x, const ms_annotation *y, ms_pool *pool,
                          ms_map_places *places, ms_context *context) {
    MS_TRY(adopt((coordinates){{x->values, y->values}, 1}, x->nodes, pool, places, context));
    if (places->aspect > MOST_ASPECT || places->aspect < 1 / MOST_ASPECT)
        places->stretch = INFINITY;
    places->has_units = true;
    snprintf(places->captions[0], sizeof *places->captions, "%s", x->title);
    snprintf(places->captions[1], sizeof *places->captions, "%s", y->title);
    snprintf(places->origin, sizeof places->origin, "%s and %s", places->captions[0],
             places->captions[1]);
    return MS_OK;
}

/* The squared distances to some of the points, with each row centred. Their components are those of
 * classical scaling, but for their lengths (Brandes and Pich 2007); exactly, if all are pivots. */
static ms_status square_to_pivots(const ms_points *distances, ms_points **table,
                                  ms_context *context) {
    size_t count = (size_t)distances->count, pivots = MS_MIN(count, MOST_PIVOTS);
    double *values = ms_allocate(count * pivots, sizeof *values), longest = 0;
    if (!values)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < count * pivots; i++) {
        size_t point = i / pivots, pivot = i % pivots * count / pivots;
        values[i] = point == pivot ? 0 : distances->values[point * count + pivot];
        longest = fmax(longest, values[i]);
    }
    double scale = ms_unit_scale(longest);
    for (size_t i = 0; i < count * pivots; i++)
        values[i] = (values[i] * scale) * (values[i] * scale);
    for (size_t point = 0; point < count; point++)
        ms_center(values + point * pivots, pivots);
    return ms_points_adopt((int32_t)count, (int32_t)pivots, values, table, context);
}

static double length_of(const ms_points *components, size_t axis) {
    double length = 0;
    for (int32_t point = 0; point < components->count; point++)
        length = hypot(length, ms_points_row(components, point)[axis]);
    return length;
}

static void describe_projection(const ms_points *components, bool of_distances, double explained,
                                ms_map_places *places) {
    double lengths[2] = {length_of(components, 0), length_of(components, 1)};
    double both = hypot(lengths[0], lengths[1]);
    snprintf(places->origin, sizeof places->origin, "%s",
             of_distances ? "classical scaling of the distances" : "principal components");
    if (of_distances && lengths[1] > 0)
        places->aspect *= sqrt(lengths[1] / lengths[0]);
    for (int axis = 0; !of_distances && axis < 2; axis++)
        snprintf(places->captions[axis], sizeof *places->captions, "component %d (%.0f%%)",
                 axis + 1, both > 0 ? 100 * explained * pow(lengths[axis] / both, 2) : 0);
    places->has_units = !of_distances;
}

ms_status ms_map_project(const ms_points *points, bool *faithful, ms_pool *pool,
                         ms_map_places *places, ms_context *context) {
    bool of_distances = points->dimensions == 0;
    if (points->count < 2 || points->dimensions == 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "these points do not have two components");
    ms_points *table = NULL, *two = NULL;
    double explained = 0;
    if (of_distances)
        MS_TRY(square_to_pivots(points, &table, context));
    ms_status status = ms_take_components(table ? table : points, 2, &explained, &two, context);
    if (status == MS_OK)
        status = adopt((coordinates){{two->values, two->values + 1}, 2}, points->count, pool,
                       places, context);
    if (status == MS_OK)
        describe_projection(two, of_distances, explained, places);
    *faithful = explained >= (of_distances ? FAITHFUL_SCALING : FAITHFUL_VARIANCE);
    ms_points_free(table);
    ms_points_free(two);
    return status;
}

/* Turns pairs of coordinates so that their longest direction is level, as screens are. */
static void lay_flat(double *pairs, size_t count) {
    double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (const double *at = pairs; at < pairs + 2 * count; at += 2)
        if (!isnan(at[0])) {
            n++;
            x += at[0], y += at[1];
            xx += at[0] * at[0], xy += at[0] * at[1], yy += at[1] * at[1];
        }
    double angle = atan2(2 * (n * xy - x * y), n * (xx - yy) - x * x + y * y) / 2;
    double cosine = cos(angle), sine = sin(angle);
    for (double *at = pairs; at < pairs + 2 * count; at += 2) {
        double along = cosine * at[0] + sine * at[1];
        at[1] = cosine * at[1] - sine * at[0];
        at[0] = along;
    }
}

static ms_status share_among_pairs(const ms_layers *layers, ms_pool *pool, ms_map_places *places,
                                   ms_context *context) {
    const ms_map_point *common = places->points;
    places->nodes = layers->first[layers->count];
    if (!MS_TAKE(pool, places->points, places->nodes))
        return MS_FAIL_MEMORY(context);
    for (int32_t pair = 0; pair < places->nodes; pair++)
        places->points[pair] = common[layers->node[pair]];
    return MS_OK;
}

ms_status ms_map_lay_out(const ms_objective *objective, uint64_t seed, ms_pool *pool,
                         ms_map_places *places, ms_context *context) {
    const ms_layers *layers = objective->graph->layers;
    int32_t nodes = layers ? layers->nodes : objective->nodes;
    double *pairs = ms_allocate((size_t)nodes, 2 * sizeof *pairs);
    if (!pairs)
        return MS_FAIL_MEMORY(context);
    ms_status status = ms_lay_out(objective, seed, pairs, context);
    if (status == MS_OK) {
        lay_flat(pairs, (size_t)nodes);
        status = adopt((coordinates){{pairs, pairs + 1}, 2}, nodes, pool, places, context);
    }
    free(pairs);
    MS_TRY(status);
    places->stretch = MS_MAP_SOME_STRETCH;
    snprintf(places->origin, sizeof places->origin, "a layout of %s",
             layers ? "all the layers" : "the graph");
    return layers ? share_among_pairs(layers, pool, places, context) : MS_OK;
}
