/* Bipartite graphs: rows against columns, or any graph whose nodes fall into two sides. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "base/union_find.h"
#include "dataset/dataset.h"

typedef struct bipartition {
    ms_matrix matrix;
    uint8_t *sides;
    uint32_t *parents; /* of two items a node */
} bipartition;

/* Puts the ends of every edge on opposite sides, if that can be done. In each component, side 0
 * is that of some edge's source, so a list that keeps each side in its column is followed. */
static bool find_sides(const ms_arcs *arcs, int32_t nodes, bipartition *state) {
    /* Item 2i + s says that node i is on side s, and the items of a set imply each other. */
    uint32_t *parents = state->parents;
    ms_sets_init(parents, 2 * (size_t)nodes);
    for (size_t k = 0; k < arcs->count; k++) {
        uint32_t from = 2 * (uint32_t)ms_arc_from(arcs->ends[k]);
        uint32_t to = 2 * (uint32_t)ms_arc_to(arcs->ends[k]);
        if (ms_arc_weight(arcs, k) == 0)
            continue;
        if (ms_sets_find(parents, from) == ms_sets_find(parents, to))
            return false;
        if (ms_sets_join(parents, from, to + 1))
            ms_sets_join(parents, from + 1, to);
    }
    for (int32_t i = 0; i < nodes; i++)
        state->sides[i] = ms_sets_find(parents, 2 * (uint32_t)i) % 2;
    return true;
}

static bool append_side(ms_names *all, const ms_names *names, const char *prefix) {
    bool made = true;
    for (int32_t i = 0; made && i < names->count; i++) {
        char text[MS_MAX_NAME + 16];
        snprintf(text, sizeof text, "%s%s", prefix, ms_names_get(names, i));
        made = ms_names_append(all, text, strlen(text));
    }
    return made;
}

ms_status ms_join_side_names(ms_reader *reader, const char *first, const char *second) {
    ms_content *content = &reader->content;
    if (!content->row_names)
        content->row_names = ms_names_numbered(content->rows, content->first_number);
    if (!content->column_names)
        content->column_names = ms_names_numbered(content->columns, content->first_number);
    if (!content->row_names || !content->column_names ||
        ms_names_index(content->row_names, NULL) < 0)
        return MS_FAIL_MEMORY(reader->context);
    bool clash = false;
    for (int32_t j = 0; j < content->columns; j++)
        clash |= ms_names_find(content->row_names, ms_names_get(content->column_names, j)) >= 0;
    ms_names *all = ms_names_new();
    bool made = all && append_side(all, content->row_names, clash ? first : "") &&
                append_side(all, content->column_names, clash ? second : "");
    ms_names_free(content->row_names);
    content->row_names = all;
    if (clash)
        ms_note(reader, "told the sides' names apart by %s and %s", first, second);
    return made ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

/* Makes nodes of both the rows and the columns of a list of entries. */
static ms_status stack_sides(ms_reader *reader, bipartition *state, const char *first,
                             const char *second) {
    ms_content *content = &reader->content;
    MS_TRY(ms_check_size(reader, (double)content->rows + content->columns, 1, 0));
    MS_TRY(ms_join_side_names(reader, first, second));
    if (!ms_builder_stack(&content->annotations, content->column_annotations, content->rows))
        return MS_FAIL_MEMORY(reader->context);
    for (size_t k = 0; k < content->arcs.count; k++)
        content->arcs.ends[k] += (uint64_t)content->rows;
    free(state->sides);
    state->sides = ms_allocate((size_t)content->rows + (size_t)content->columns, 1);
    if (!state->sides)
        return MS_FAIL_MEMORY(reader->context);
    memset(state->sides + content->rows, 1, (size_t)content->columns);
    content->rows = content->columns = content->rows + content->columns;
    return MS_OK;
}

/* Keeps, of the ids of an edge list, those that occur at one end, and numbers them in that end. */
static ms_names *split_off(ms_content *content, int32_t *numbers, bool targets) {
    memset(numbers, 0, (size_t)content->row_names->count * sizeof *numbers);
    uint64_t *ends = content->arcs.ends;
    for (size_t k = 0; k < content->arcs.count; k++)
        numbers[targets ? ms_arc_to(ends[k]) : ms_arc_from(ends[k])] = 1;
    const ms_names *ids = content->row_names;
    ms_names *kept = ms_names_new();
    for (int32_t i = 0; kept && i < ids->count; i++) {
        if (numbers[i] && !ms_names_append(kept, ms_names_get(ids, i), ms_names_length(ids, i))) {
            ms_names_free(kept);
            return NULL;
        }
        numbers[i] = kept->count - 1;
    }
    for (size_t k = 0; kept && k < content->arcs.count; k++)
        ends[k] = targets ? ms_arc(ms_arc_from(ends[k]), numbers[ms_arc_to(ends[k])])
                          : ms_arc(numbers[ms_arc_from(ends[k])], ms_arc_to(ends[k]));
    return kept;
}

/* Users and items are often both numbered from 1. */
static ms_status separate_columns(ms_reader *reader, bipartition *state) {
    ms_content *content = &reader->content;
    /* They were of the ids, which no longer are the nodes. */
    ms_builder_free(content->annotations);
    content->annotations = NULL;
    ms_names *sources = split_off(content, (int32_t *)state->parents, false);
    content->column_names = split_off(content, (int32_t *)state->parents, true);
    ms_names_free(content->row_names);
    content->row_names = sources;
    if (!sources || !content->column_names)
        return MS_FAIL_MEMORY(reader->context);
    content->rows = sources->count;
    content->columns = content->column_names->count;
    return stack_sides(reader, state, "source:", "target:");
}

static ms_status grid_to_entries(ms_reader *reader) {
    ms_content *content = &reader->content;
    size_t missing = 0;
    size_t cell = 0;
    for (int32_t i = 0; i < content->rows; i++)
        for (int32_t j = 0; j < content->columns; j++, cell++) {
            double value = content->values[cell];
            if (isinf(value))
                return ms_refuse_cell(reader, cell, "the weight is infinite");
            missing += isnan(value) != 0;
            if (value != 0 && !isnan(value) && !ms_arcs_add(&content->arcs, ms_arc(i, j), value))
                return MS_FAIL_MEMORY(reader->context);
        }
    if (missing)
        ms_note(reader, "took %lld missing cell%s for absent edges", MS_PLURAL(missing));
    free(content->values);
    free(content->lines);
    free(content->fields);
    content->values = NULL;
    content->lines = NULL;
    content->fields = NULL;
    content->layout = MS_ENTRIES;
    return MS_OK;
}

/* A square matrix may be the adjacency of both sides together, but not if the names differ. */
static bool may_hold_both_sides(const ms_content *content) {
    const ms_names *rows = content->row_names;
    const ms_names *columns = content->column_names;
    return content->rows == content->columns &&
           (!rows || !columns || strcmp(ms_names_get(rows, 0), ms_names_get(columns, 0)) == 0);
}

static ms_status divide(ms_reader *reader, bipartition *state, bool *whole) {
    ms_content *content = &reader->content;
    state->sides = ms_allocate((size_t)content->rows, 1);
    state->parents = ms_allocate(2 * (size_t)content->rows, sizeof *state->parents);
    if (!state->sides || !state->parents)
        return MS_FAIL_MEMORY(reader->context);
    if (content->sides)
        memcpy(state->sides, content->sides, (size_t)content->rows);
    *whole = content->sides || (!content->ends_apart && may_hold_both_sides(content) &&
                                find_sides(&content->arcs, content->rows, state));
    if (*whole && !content->row_names) {
        content->row_names = content->column_names;
        content->column_names = NULL;
    }
    if (*whole)
        return MS_OK;
    if (content->declared || content->one_triangle)
        return MS_REFUSE(reader->context, 0,
                         "the graph is not bipartite: it has a cycle of odd length");
    return content->layout == MS_EDGES ? separate_columns(reader, state)
                                       : stack_sides(reader, state, "row:", "column:");
}

static ms_status interpret(ms_reader *reader, ms_meaning *meaning, bipartition *state) {
    ms_content *content = &reader->content;
    if (content->layout == MS_GRID)
        MS_TRY(grid_to_entries(reader));
    bool whole = false;
    MS_TRY(divide(reader, state, &whole));
    ms_graph_options options = {.sides = state->sides};
    content->one_triangle |= !whole;
    if (content->layout == MS_EDGES)
        MS_TRY(ms_weights_from_edges(reader, &state->matrix, &options.directed));
    else
        MS_TRY(
            ms_weights_from_matrix(reader, content->row_names, &state->matrix, &options.directed));
    /* Barber's modularity has no direction but that from one side to the other. */
    if (options.directed) {
        MS_TRY(ms_matrix_add_transpose(&state->matrix, 1, reader->context));
        options.directed = false;
    }
    MS_TRY(ms_name_nodes(reader, &content->row_names, content->rows, &meaning->names));
    int32_t second = 0;
    for (int32_t i = 0; i < content->rows; i++)
        second += state->sides[i];
    snprintf(meaning->summary, sizeof meaning->summary, "a bipartite graph of %d and %d nodes",
             content->rows - second, second);
    return ms_adopt_weights(reader, &state->matrix, options, meaning);
}

ms_status ms_interpret_bipartite(ms_reader *reader, ms_meaning *meaning) {
    bipartition state = {0};
    ms_status status = interpret(reader, meaning, &state);
    ms_matrix_release(&state.matrix);
    free(state.sides);
    free(state.parents);
    return status;
}
