/* The mean of the layers as one matrix, which is then interpreted as any other is. */
#include <math.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "base/rising.h"
#include "dataset/layers/stack.h"
#include "points/points.h"

enum { WORD_BITS = 64 };

typedef struct mean {
    const ms_stack *stack;
    int32_t nodes;
    size_t words;
    uint64_t *presence; /* for each node, a bit a layer */
    ms_matrix missing;  /* for each cell, how many layers have both its nodes and no number */
} mean;

static const ms_graph *graph_of(const mean *self, int32_t layer) {
    return self->stack->layers[layer].meaning->graph;
}

static bool holds_distances(const ms_stack *stack) {
    return stack->layers[0].meaning->reading == MS_AS_DISTANCES;
}

/* How many layers have a number in this cell. */
static double count_numbers(const mean *self, int32_t i, int32_t j) {
    double count = -ms_matrix_at(&self->missing, i, j);
    for (size_t w = 0; w < self->words; w++)
        count += __builtin_popcountll(self->presence[(size_t)i * self->words + w] &
                                      self->presence[(size_t)j * self->words + w]);
    return count;
}

/* Without direction, a gap is filled from across the diagonal unless that is a gap too. */
static bool list_missing(const ms_stacked *layer, ms_arcs *missing) {
    const ms_arcs *gaps = &layer->missing;
    if (gaps->count > 0)
        qsort(gaps->ends, gaps->count, sizeof *gaps->ends, ms_rising_uint64s);
    for (size_t k = 0; k < gaps->count; k++) {
        int32_t i = ms_arc_from(gaps->ends[k]);
        int32_t j = ms_arc_to(gaps->ends[k]);
        bool stays = layer->meaning->graph->info.directed ||
                     bsearch(&(uint64_t){ms_arc(j, i)}, gaps->ends, gaps->count, sizeof *gaps->ends,
                             ms_rising_uint64s);
        if (stays && layer->meaning->reading == MS_AS_MATRIX &&
            !ms_arcs_add(missing, ms_arc(layer->nodes[i], layer->nodes[j]), 1))
            return false;
    }
    return true;
}

static ms_status survey(mean *self, ms_content *content, ms_context *context) {
    ms_arcs missing = {0};
    bool listed = true;
    for (int32_t s = 0; s < self->stack->count; s++) {
        const ms_stacked *layer = &self->stack->layers[s];
        const ms_graph *graph = graph_of(self, s);
        for (int32_t i = 0; i < graph->info.nodes; i++) {
            size_t word = (size_t)layer->nodes[i] * self->words + (size_t)s / WORD_BITS;
            self->presence[word] |= (uint64_t)1 << s % WORD_BITS;
            if (content->sides && graph->sides)
                content->sides[layer->nodes[i]] = graph->sides[i];
        }
        listed = listed && list_missing(layer, &missing);
    }
    size_t repeats = 0;
    ms_status status =
        listed ? ms_matrix_from_arcs(self->nodes, &missing, &self->missing, &repeats, context)
               : MS_FAIL_MEMORY(context);
    ms_arcs_release(&missing);
    return status;
}

/* Cells are divided once they are summed, but entries before, as they are summed later. */
static bool add_weight(const mean *self, ms_content *content, int32_t i, int32_t j, double weight) {
    if (content->layout == MS_ENTRIES)
        return weight == 0 ||
               ms_arcs_add(&content->arcs, ms_arc(i, j), weight / count_numbers(self, i, j));
    content->values[(size_t)i * (size_t)self->nodes + (size_t)j] += weight;
    return true;
}

static bool add_graph(const mean *self, const ms_stacked *layer, ms_content *content) {
    const ms_graph *graph = layer->meaning->graph;
    const int32_t *nodes = layer->nodes;
    bool added = true;
    for (int32_t i = 0; added && i < graph->info.nodes; i++) {
        ms_row row = ms_matrix_row(&graph->weights, i);
        for (int32_t k = 0; added && k < row.count; k++)
            added = add_weight(self, content, nodes[i], nodes[row.column[k]], row.value[k]);
        if (graph->diagonal)
            added = added && add_weight(self, content, nodes[i], nodes[i], graph->diagonal[i]);
    }
    return added;
}

static void add_distances(const mean *self, const ms_stacked *layer, ms_content *content) {
    const ms_points *points = layer->meaning->points;
    for (int32_t i = 0; i < points->count; i++)
        for (int32_t j = 0; j < points->count; j++)
            add_weight(self, content, layer->nodes[i], layer->nodes[j],
                       ms_points_row(points, i)[j]);
}

/* Entries take twice the room of cells. */
static bool fills_a_grid(const mean *self) {
    double stored = 0;
    for (int32_t s = 0; s < self->stack->count; s++)
        stored +=
            (double)ms_matrix_offset(&graph_of(self, s)->weights, graph_of(self, s)->info.nodes);
    return holds_distances(self->stack) || 2 * stored > (double)self->nodes * self->nodes;
}

static ms_status take_mean(mean *self, ms_reader *reader) {
    const ms_stack *stack = self->stack;
    ms_content *content = &reader->content;
    size_t n = (size_t)self->nodes;
    content->rows = content->columns = self->nodes;
    content->layout = MS_ENTRIES;
    if (fills_a_grid(self))
        MS_TRY(ms_entries_to_grid(reader));
    self->words = (size_t)stack->count / WORD_BITS + 1;
    self->presence = ms_allocate(n * self->words, sizeof *self->presence);
    if (!self->presence || (graph_of(self, 0)->sides && !(content->sides = ms_allocate(n, 1))))
        return MS_FAIL_MEMORY(reader->context);
    MS_TRY(survey(self, content, reader->context));
    for (int32_t s = 0; s < stack->count; s++) {
        if (holds_distances(stack))
            add_distances(self, &stack->layers[s], content);
        else if (!add_graph(self, &stack->layers[s], content))
            return MS_FAIL_MEMORY(reader->context);
        MS_TRY(ms_report(reader->context, "averaging", (double)s / stack->count));
    }
    for (size_t k = 0; content->layout == MS_GRID && k < n * n; k++)
        content->values[k] /= count_numbers(self, (int32_t)(k / n), (int32_t)(k % n));
    return MS_OK;
}

ms_status ms_average_layers(const ms_stack *stack, const ms_names *names, ms_meaning *meaning,
                            ms_context *context) {
    const ms_meaning *first = stack->layers[0].meaning;
    ms_load_options options = ms_load_defaults();
    options.as = first->reading == MS_AS_DISTANCES || first->reading == MS_AS_BIPARTITE
                     ? first->reading
                     : MS_AS_MATRIX;
    options.directed = stack->has_direction;
    options.keep_diagonal = stack->options->keep_diagonal;
    if (holds_distances(stack))
        options.construction = stack->options->construction;
    ms_reader reader = {.options = &options, .context = context};
    reader.content.row_names = ms_names_copy(names);
    mean self = {.stack = stack, .nodes = names->count};
    ms_status status =
        reader.content.row_names ? take_mean(&self, &reader) : MS_FAIL_MEMORY(context);
    free(self.presence);
    ms_matrix_release(&self.missing);
    if (status == MS_OK)
        status = ms_interpret(&reader, meaning);
    ms_reader_release(&reader);
    return status;
}
