/* The transforms of an ms_transform. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "graph/layers.h"

bool ms_transform_is_identity(const ms_transform *transform) {
    return !transform->normalize && !transform->symmetrize &&
           transform->negative == MS_NEGATIVE_KEEP && transform->threshold == 0 &&
           transform->sparsify == 0 && !transform->binarize;
}

static ms_status divide_rows(ms_matrix *matrix, const double *deviation, ms_context *context) {
    for (int32_t i = 0; i < matrix->size; i++) {
        ms_row row = ms_matrix_row(matrix, i);
        double *value = matrix->value + ms_matrix_offset(matrix, i);
        for (int32_t k = 0; k < row.count; k++) {
            double scale = deviation[i] * deviation[row.column[k]];
            if (value[k] == 0)
                continue;
            if (!(scale > 0))
                return MS_FAIL(context, MS_ERROR_INPUT,
                               "`normalize` needs a covariance matrix, but entry %d of the "
                               "diagonal is not positive",
                               1 + (deviation[i] > 0 ? row.column[k] : i));
            value[k] = row.column[k] == i ? 1 : value[k] / scale;
        }
    }
    return MS_OK;
}

static ms_status normalize(const ms_graph *graph, ms_matrix *matrix, ms_context *context) {
    double *deviation = ms_allocate((size_t)matrix->size, sizeof *deviation);
    if (!deviation)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < matrix->size; i++)
        deviation[i] = sqrt(graph->diagonal ? graph->diagonal[i] : ms_matrix_at(matrix, i, i));
    ms_status status = divide_rows(matrix, deviation, context);
    free(deviation);
    return status;
}

static void filter(ms_matrix *matrix, ms_negative negative, double threshold, bool binarize) {
    size_t count = ms_matrix_offset(matrix, matrix->size);
    for (size_t k = 0; k < count; k++) {
        double value = matrix->value[k];
        double size = fabs(value);
        value = negative == MS_NEGATIVE_ABS ? size : value;
        value = negative == MS_NEGATIVE_DROP && value < 0 ? 0 : value;
        value = size < threshold ? 0 : value;
        matrix->value[k] = binarize ? (double)((value > 0) - (value < 0)) : value;
    }
}

/* Magnitudes are ordered as their bits are, so the cut is found a digit at a time, with no copy. */
static double magnitude_of_rank(const double *values, size_t count, size_t rank) {
    enum { BITS = 11, DIGITS = 1 << BITS };
    uint64_t found = 0;
    for (int shift = 5 * BITS; shift >= 0; shift -= BITS) {
        size_t tally[DIGITS] = {0};
        for (size_t k = 0; k < count; k++) {
            uint64_t bits = 0;
            memcpy(&bits, &values[k], sizeof bits);
            bits = (bits & INT64_MAX) >> shift;
            if (bits >> BITS == found)
                tally[bits % DIGITS]++;
        }
        unsigned digit = DIGITS - 1;
        for (; digit > 0 && tally[digit] < rank; digit--)
            rank -= tally[digit];
        found = found << BITS | digit;
    }
    double magnitude = 0;
    memcpy(&magnitude, &found, sizeof magnitude);
    return magnitude;
}

/* The smallest magnitude among the heaviest pairs. An undirected pair is stored twice. */
static double sparsify_cut(const ms_matrix *matrix, double fraction, bool directed) {
    size_t copies = directed ? 1 : 2;
    size_t pairs = ms_matrix_nonzeros(matrix) / copies;
    /* Rounding must not turn 0.1 × 820 into 83. */
    size_t kept = (size_t)ceil(fraction * (double)pairs * (1 - 1e-14));
    return magnitude_of_rank(matrix->value, ms_matrix_offset(matrix, matrix->size), kept * copies);
}

static ms_status apply(const ms_graph *graph, const ms_transform *transform, ms_matrix *matrix,
                       bool directed, ms_context *context) {
    if (transform->normalize)
        MS_TRY(normalize(graph, matrix, context));
    if (graph->info.directed && !directed)
        MS_TRY(ms_matrix_add_transpose(matrix, 0.5, context));
    filter(matrix, transform->negative, transform->threshold,
           transform->binarize && transform->sparsify == 0);
    if (transform->sparsify > 0) {
        ms_matrix_scale_diagonal(matrix, 0);
        filter(matrix, MS_NEGATIVE_KEEP, sparsify_cut(matrix, transform->sparsify, directed),
               transform->binarize);
    }
    return ms_check_cancelled(context);
}

ms_status ms_graph_transform(const ms_graph *graph, const ms_transform *transform,
                             ms_graph **result, ms_context *context) {
    *result = NULL;
    if (!(transform->threshold >= 0))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the threshold must not be negative");
    if (!(transform->sparsify >= 0 && transform->sparsify <= 1))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the fraction to keep must be from 0 to 1");
    if (graph->layers)
        return ms_layers_transform(graph->layers, transform, result, context);
    ms_graph_options options = {.directed = graph->info.directed && !transform->symmetrize,
                                .keep_diagonal = true,
                                .sides = graph->sides};
    ms_matrix matrix;
    MS_TRY(ms_matrix_copy(&graph->weights, &matrix, context));
    ms_status status = apply(graph, transform, &matrix, options.directed, context);
    if (status == MS_OK)
        return ms_graph_adopt(&matrix, &options, result, context);
    ms_matrix_release(&matrix);
    return status;
}
