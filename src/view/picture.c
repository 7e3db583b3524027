#include <math.h>
#include <stdlib.h>

#include <modscope/view.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/random.h"
#include "partition/objective.h"
#include "view/bands.h"
#include "view/bins.h"
#include "view/layer_rows.h"

static ms_bins assign_bins(const ms_view_layout *layout, ms_view_span span, int32_t nodes,
                           int32_t *of_node) {
    for (int32_t node = 0; node < nodes; node++)
        of_node[node] = -1;
    for (int32_t bin = 0; bin < span.bins; bin++) {
        ms_view_members inside = ms_view_members_of(layout, span, bin);
        for (int32_t i = 0; i < inside.count; i++)
            of_node[inside.nodes[i]] = bin;
    }
    return (ms_bins){span.bins, of_node};
}

static ms_status paint_pairs(const ms_view_source *source, ms_view_matrix matrix,
                             const ms_view_layout *layout, ms_view_picture *picture,
                             ms_context *context) {
    int32_t nodes = source->objective->nodes;
    int32_t *bins = ms_allocate((size_t)nodes, 2 * sizeof *bins);
    if (!bins)
        return MS_FAIL_MEMORY(context);
    ms_bins rows = assign_bins(layout, picture->rows, nodes, bins);
    ms_bins columns = assign_bins(layout, picture->columns, nodes, bins + nodes);
    ms_status status =
        matrix == MS_VIEW_COASSIGNMENT
            ? ms_coassignment(source->ensemble, &rows, &columns, picture->cells, context)
        : matrix == MS_VIEW_ALLEGIANCE
            ? ms_view_bin_allegiance(source, &rows, &columns, picture->cells, context)
            : ms_view_bin(source->objective, layout->layer, matrix == MS_VIEW_RESIDUAL, &rows,
                          &columns, picture->cells, context);
    free(bins);
    return status;
}

/* Columns go in the order of the rows that they hold, so that clusters form a staircase. Returns
 * how many come before those that no node has any part in. */
static int32_t order_columns(const ms_view_source *source, const ms_view_layout *layout,
                             ms_view_entry *columns) {
    enum { LEAST_PART = 3 };
    for (int32_t column = 0; column < source->columns; column++)
        columns[column] = (ms_view_entry){.key = NAN, .index = column};
    for (int32_t position = layout->nodes - 1; position >= 0; position--) {
        const uint8_t *row =
            source->memberships + (size_t)layout->order[position] * (size_t)source->columns;
        int32_t largest = 0;
        for (int32_t column = 0; column < source->columns; column++) {
            if (row[column] > row[largest])
                largest = column;
            if (row[column] >= LEAST_PART && isnan(columns[column].key))
                columns[column].key = -INFINITY;
        }
        if (row[largest] > 0)
            columns[largest].key = -position;
    }
    ms_view_sort(columns, source->columns);
    int32_t used = 1;
    while (used < source->columns && !isnan(columns[used].key))
        used++;
    return used;
}

static ms_status paint_memberships(const ms_view_source *source, const ms_view_layout *layout,
                                   ms_view_picture *picture, ms_context *context) {
    ms_view_entry *columns = ms_allocate((size_t)source->columns, sizeof *columns);
    if (!columns)
        return MS_FAIL_MEMORY(context);
    int32_t used = order_columns(source, layout, columns);
    picture->columns = ms_view_span_of(0, used, picture->columns.bins);
    for (int32_t bin = 0; bin < picture->rows.bins; bin++) {
        ms_view_members inside = ms_view_members_of(layout, picture->rows, bin);
        double *cells = picture->cells + (size_t)bin * (size_t)picture->columns.bins;
        for (int32_t i = 0; i < inside.count; i++) {
            const uint8_t *row =
                source->memberships + (size_t)inside.nodes[i] * (size_t)source->columns;
            for (int32_t place = 0; place < used; place++)
                cells[ms_view_span_bin(picture->columns, place)] +=
                    row[columns[place].index] / (255.0 * inside.count);
        }
    }
    free(columns);
    return MS_OK;
}

/* Settled by the graph where it can be, so that it holds still during a run. */
static ms_view_spacing choose_spacing(const ms_graph_info *graph, const ms_view_look *look) {
    if (look->spacing != MS_VIEW_AUTOMATIC)
        return look->spacing;
    if (look->matrix == MS_VIEW_MEMBERSHIPS || look->matrix == MS_VIEW_COASSIGNMENT ||
        look->matrix == MS_VIEW_ALLEGIANCE)
        return MS_VIEW_LINEAR;
    double pairs = (double)graph->nodes * graph->nodes / (graph->directed ? 1 : 2);
    return (double)graph->edges < pairs / 5 && !graph->is_signed ? MS_VIEW_LOG : MS_VIEW_AUTOMATIC;
}

static size_t count_cells(const ms_view_picture *picture) {
    return (size_t)picture->rows.bins * (size_t)picture->columns.bins;
}

/* Memberships add up across a row, rather than being averaged. */
static bool has_means(const ms_view_picture *picture, const ms_view_look *look,
                      const ms_view_layout *layout) {
    return layout->of_clusters || picture->rows.bins < picture->rows.count ||
           (look->matrix != MS_VIEW_MEMBERSHIPS && picture->columns.bins < picture->columns.count);
}

enum { WEIGHTS_SAMPLED = 4096 };

/* Single cells are coloured against the whole graph, so that a weight keeps its colour as the
 * window moves. */
static size_t sample_weights(const ms_matrix *weights, double *sample) {
    size_t stored = ms_matrix_offset(weights, weights->size);
    size_t count = MS_MIN(stored, WEIGHTS_SAMPLED);
    for (size_t i = 0; i < count; i++)
        sample[i] = weights->value[count == stored ? i : ms_mix(i) % stored];
    return count;
}

/* A few weak negative weights, as most correlations have, are not worth half of the colours. */
static bool has_both_signs(const ms_graph *graph) {
    static const double LEAST_NEGATIVE_SHARE = 0.15;
    double sample[WEIGHTS_SAMPLED], negative = 0, total = 0;
    size_t count = graph->info.is_signed ? sample_weights(&graph->weights, sample) : 0;
    for (size_t i = 0; i < count; i++) {
        negative += fmax(0, -sample[i]);
        total += fabs(sample[i]);
    }
    return negative > LEAST_NEGATIVE_SHARE * total;
}

ms_status ms_view_paint(const ms_view_source *source, const ms_view_look *look,
                        const ms_view_layout *layout, ms_pool *pool, ms_view_picture *picture,
                        ms_context *context) {
    if (!MS_TAKE(pool, picture->cells, count_cells(picture) + WEIGHTS_SAMPLED))
        return MS_FAIL_MEMORY(context);
    MS_TRY(look->matrix == MS_VIEW_MEMBERSHIPS
               ? paint_memberships(source, layout, picture, context)
               : paint_pairs(source, look->matrix, layout, picture, context));
    const ms_layers *layers = ms_view_layers_of(source);
    const ms_graph *shown = layers ? layers->each[layout->layer].graph : source->objective->graph;
    const ms_graph_info *graph = ms_graph_describe(shown);
    picture->scale =
        (ms_view_scale){.spacing = choose_spacing(graph, look),
                        .ramp = look->ramp,
                        .limits = look->limits,
                        .diverging = look->matrix == MS_VIEW_RESIDUAL ||
                                     (look->matrix <= MS_VIEW_BLOCKS && has_both_signs(shown)),
                        .of_means = has_means(picture, look, layout)};
    size_t count = count_cells(picture);
    if (look->matrix == MS_VIEW_WEIGHTS && !picture->scale.of_means)
        count += sample_weights(&shown->weights, picture->cells + count);
    return ms_view_scale_fit(&picture->scale, picture->cells, count, context);
}
