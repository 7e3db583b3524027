#include "evidence/resolution/pieces.h"

#include "base/context.h"
#include "base/numeric.h"
#include "base/random.h"
#include "graph/graph.h"
#include "points/prepare.h"
#include "points/vectors.h"

/* A larger table is sampled down to about this many points, but no piece below the second. */
enum { MOST_SAMPLES = 20000, LEAST_SAMPLES = 50 };

/* Samples are in random order within a piece, since a file's own order often follows position. */
static ms_status draw_samples(ms_pieces *self, const int32_t *labels, ms_context *context) {
    int32_t nodes = self->points->count;
    int32_t *order = MS_TAKE(self->pool, order, nodes);
    int32_t *left = MS_TAKE(self->pool, left, self->count);
    MS_TAKE(self->pool, self->start, self->count + 1);
    MS_TAKE(self->pool, self->node, nodes);
    if (self->pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < nodes; node++) {
        order[node] = node;
        if (labels[node] >= 0)
            left[labels[node]]++;
    }
    /* One share serves all the pieces, or a sparse one would seem as dense as its neighbours. */
    int64_t wanted = MS_MAX(MOST_SAMPLES, LEAST_SAMPLES * self->count);
    for (int32_t piece = 0; piece < self->count; piece++) {
        if (wanted < nodes)
            left[piece] = (int32_t)((left[piece] * wanted + nodes - 1) / nodes);
        self->start[piece + 1] = self->start[piece] + left[piece];
    }
    ms_random random = ms_random_seeded(0, 0);
    ms_random_shuffle(&random, order, nodes);
    for (int32_t i = 0; i < nodes; i++) {
        int32_t piece = labels[order[i]];
        if (piece >= 0 && left[piece] > 0)
            self->node[self->start[piece] + --left[piece]] = order[i];
    }
    return MS_OK;
}

static void weigh_pairs(ms_pieces *self, const ms_graph *graph, const int32_t *labels) {
    for (int32_t node = 0; node < graph->info.nodes; node++) {
        ms_row row = ms_matrix_row(&graph->weights, node);
        for (int32_t k = 0; k < row.count; k++) {
            if (row.value[k] == 0)
                continue;
            int32_t own = labels[node], other = labels[row.column[k]];
            self->strength[own] += row.value[k];
            self->weight[ms_pieces_pair(self, own, other)] += own == other ? 0 : row.value[k];
        }
    }
}

/* The piece that comes first may fill only half of a contact. */
static ms_status find_contacts(ms_pieces *self, const ms_graph *graph, const int32_t *labels,
                               ms_context *context) {
    for (int32_t sample = 0; sample < self->start[self->count]; sample++) {
        ms_row row = ms_matrix_row(&graph->weights, self->node[sample]);
        for (int32_t k = 0; k < row.count; k++) {
            int32_t own = labels[self->node[sample]], other = labels[row.column[k]];
            if (row.value[k] == 0 || own == other)
                continue;
            size_t pair = ms_pieces_pair(self, MS_MIN(own, other), MS_MAX(own, other));
            if (!self->contact[pair] && !MS_TAKE(self->pool, self->contact[pair], 1))
                return MS_FAIL_MEMORY(context);
            ms_contact *contact = self->contact[pair];
            bool listed = contact->count > 0 && contact->sample[contact->count - 1] == sample;
            if (!listed && contact->count < MS_CONTACT_POINTS / (own < other ? 2 : 1))
                contact->sample[contact->count++] = sample;
        }
    }
    return MS_OK;
}

static double *row_of(const ms_pieces *self, double *table, int32_t row) {
    return table + (size_t)row * ms_points_width(self->points);
}

static double squared_difference(const ms_pieces *self, const double *left, const double *right) {
    return ms_frame_squared_distance(&(ms_frame){self->points, .scale = 1}, left, right);
}

static ms_status place_samples(ms_pieces *self, ms_metric metric, ms_context *context) {
    size_t width = ms_points_width(self->points);
    int32_t samples = self->start[self->count];
    ms_frame frame;
    MS_TRY(ms_frame_fit(self->points, self->node, samples, self->pool, &frame, context));
    MS_TAKE(self->pool, self->coordinates, (size_t)samples * width);
    MS_TAKE(self->pool, self->centroids, (size_t)self->count * width);
    MS_TAKE(self->pool, self->variances, self->count);
    if (self->pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t piece = 0; piece < self->count; piece++) {
        double share = 1.0 / ms_piece_size(self, piece);
        double *centroid = row_of(self, self->centroids, piece);
        for (int32_t sample = self->start[piece]; sample < self->start[piece + 1]; sample++) {
            double *place = row_of(self, self->coordinates, sample);
            if (ms_metric_is_angular(metric))
                ms_direction_of(self->points, self->node[sample], metric, place);
            else
                ms_frame_place(&frame, self->node[sample], place);
            ms_add_scaled(centroid, share, place, width);
        }
        for (int32_t sample = self->start[piece]; sample < self->start[piece + 1]; sample++)
            self->variances[piece] +=
                share * squared_difference(self, row_of(self, self->coordinates, sample), centroid);
    }
    return MS_OK;
}

ms_status ms_pieces_init(ms_pieces *self, const ms_subject *subject, const int32_t *labels,
                         int32_t count, ms_pool *pool, ms_context *context) {
    const ms_points *points = subject->points;
    *self = (ms_pieces){.count = count, .points = points, .pool = pool};
    size_t pairs = (size_t)count * (size_t)count;
    MS_TAKE(pool, self->strength, count);
    MS_TAKE(pool, self->weight, pairs);
    self->contact = (ms_contact **)ms_pool_take(pool, pairs, sizeof(ms_contact *));
    self->squares = (double **)ms_pool_take(pool, pairs, sizeof(double *));
    MS_TRY(draw_samples(self, labels, context));
    weigh_pairs(self, subject->graph, labels);
    MS_TRY(find_contacts(self, subject->graph, labels, context));
    if (points->dimensions)
        return place_samples(self, subject->construction.metric, context);
    /* No distance is more than twice the longest from one point, if triangles hold at all. */
    self->scale = ms_unit_scale(ms_largest_magnitude(points->values, ms_points_width(points)));
    return MS_OK;
}

static double square_between(const ms_pieces *self, int32_t first, int32_t second) {
    if (self->coordinates)
        return squared_difference(self, row_of(self, self->coordinates, first),
                                  row_of(self, self->coordinates, second));
    double distance =
        ms_points_row(self->points, self->node[first])[self->node[second]] * self->scale;
    return distance * distance;
}

static double mean_square(const ms_pieces *self, int32_t sample, int32_t piece) {
    if (self->coordinates)
        return self->variances[piece] + squared_difference(self,
                                                           row_of(self, self->coordinates, sample),
                                                           row_of(self, self->centroids, piece));
    double sum = 0;
    for (int32_t other = self->start[piece]; other < self->start[piece + 1]; other++)
        sum += square_between(self, sample, other);
    return sum / ms_piece_size(self, piece);
}

const double *ms_pieces_squares(const ms_pieces *self, int32_t from, int32_t to) {
    double **known = &self->squares[ms_pieces_pair(self, from, to)];
    if (!*known && MS_TAKE(self->pool, *known, ms_piece_size(self, from)))
        for (int32_t i = 0; i < ms_piece_size(self, from); i++)
            (*known)[i] = mean_square(self, self->start[from] + i, to);
    return *known;
}

double ms_contact_variance(const ms_pieces *self, ms_contact *contact) {
    if (contact->variance == 0)
        for (int32_t i = 0; i < contact->count; i++)
            for (int32_t j = 0; j < i; j++)
                contact->variance += square_between(self, contact->sample[i], contact->sample[j]) /
                                     (contact->count * contact->count);
    return contact->variance;
}
