#include "io/label_layers.h"

#include "io/label_words.h"

void ms_layer_clues_release(ms_layer_clues *clues) {
    ms_names_free(clues->layers);
    ms_names_free(clues->layer_names);
    ms_names_free(clues->titles);
}

static int32_t count_labels(const ms_reader *reader) {
    return reader->attributes[MS_LABEL_ATTRIBUTE]->count;
}

static ms_status take_room(const ms_reader *reader, ms_pool *pool, ms_label_layout *layout) {
    MS_TAKE(pool, layout->layer_of, count_labels(reader));
    MS_TAKE(pool, layout->node_of, count_labels(reader));
    return pool->failed ? MS_FAIL_MEMORY(reader->context) : MS_OK;
}

static bool has_partitions_in_rows(const ms_layer_clues *grid, ms_label_axis asked,
                                   int32_t expected) {
    if (asked != MS_LABELS_AS_USUAL)
        return asked == MS_LABELS_IN_ROWS;
    if ((grid->rows == expected) != (grid->columns == expected))
        return grid->columns == expected;
    return grid->axis == MS_LABELS_IN_ROWS;
}

static ms_status lay_out_grid(ms_reader *reader, ms_layer_clues *grid, bool in_rows,
                              ms_label_layout *layout) {
    int32_t *row_of = in_rows ? layout->layer_of : layout->node_of;
    int32_t *column_of = in_rows ? layout->node_of : layout->layer_of;
    for (int32_t i = 0; i < count_labels(reader); i++) {
        row_of[i] = i / grid->columns;
        column_of[i] = i % grid->columns;
    }
    layout->layers = in_rows ? grid->rows : grid->columns;
    layout->nodes = in_rows ? grid->columns : grid->rows;
    layout->names = in_rows ? reader->content.row_names : grid->titles;
    if (in_rows)
        reader->content.row_names = grid->titles;
    grid->titles = NULL;
    if (!layout->names && !(layout->names = ms_names_numbered(layout->layers, 0)))
        return MS_FAIL_MEMORY(reader->context);
    if (!grid->has_layers)
        ms_note(reader, "read a partition of %lld node%s from each of %d %s; `nodes=%s` turns that",
                MS_PLURAL(layout->nodes), layout->layers, in_rows ? "rows" : "columns",
                in_rows ? "rows" : "columns");
    return MS_OK;
}

/* Refuses a row without a layer, and a node that is twice in one. */
static ms_status check_rows(const ms_reader *reader, const ms_label_layout *layout, ms_pool *pool) {
    double cells = (double)layout->layers * layout->nodes;
    if (cells > INT32_MAX)
        return MS_REFUSE(reader->context, 0, "%d nodes in %d layers are too many", layout->nodes,
                         layout->layers);
    MS_TRY(ms_check_size(reader, 1, 1, 2 * sizeof(int32_t) * cells));
    bool *seen = MS_TAKE(pool, seen, cells);
    if (!seen)
        return MS_FAIL_MEMORY(reader->context);
    for (int32_t i = 0; i < count_labels(reader); i++) {
        int32_t layer = layout->layer_of[i], node = layout->node_of[i];
        if (layer < 0)
            return MS_REFUSE(reader->context, 0, "row %d has no layer", i + 1);
        if (seen[layer * layout->nodes + node])
            return MS_REFUSE(reader->context, 0, "the name \"%.60s\" is used twice in layer %.60s",
                             ms_names_get(reader->content.row_names, node),
                             ms_names_get(layout->names, layer));
        seen[layer * layout->nodes + node] = true;
    }
    return MS_OK;
}

static ms_status name_layers(const ms_reader *reader, const ms_names *names, ms_pool *pool,
                             ms_label_layout *layout) {
    int32_t *a_row = MS_TAKE(pool, a_row, layout->layers);
    if (!a_row)
        return MS_FAIL_MEMORY(reader->context);
    for (int32_t i = 0; i < names->count; i++)
        a_row[layout->layer_of[i]] = i;
    ms_names_free(layout->names);
    layout->names = ms_names_subset(names, a_row, layout->layers);
    return layout->names ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

/* Unless names repeat, a column called layer says something of each node, as in the cortex. */
static ms_status lay_out_table(ms_reader *reader, const ms_layer_clues *clues, ms_pool *pool,
                               ms_label_layout *layout) {
    ms_names *distinct = ms_names_new();
    if (!distinct || !ms_names_intern(distinct, reader->content.row_names, layout->node_of)) {
        ms_names_free(distinct);
        return MS_FAIL_MEMORY(reader->context);
    }
    ms_names_free(reader->content.row_names);
    reader->content.row_names = distinct;
    if (distinct->count == count_labels(reader) && !clues->has_layers) {
        layout->layer_of = layout->node_of = NULL;
        return MS_OK;
    }
    MS_TRY(ms_number_words(clues->layers, NULL, layout->layer_of, &layout->names, reader->context));
    layout->layers = layout->names->count;
    layout->nodes = distinct->count;
    layout->layered = true;
    MS_TRY(check_rows(reader, layout, pool));
    return clues->layer_names ? name_layers(reader, clues->layer_names, pool, layout) : MS_OK;
}

ms_status ms_lay_out_labels(ms_reader *reader, ms_layer_clues *clues, ms_label_axis axis,
                            int32_t expected, ms_pool *pool, ms_label_layout *layout) {
    *layout = (ms_label_layout){.layers = 1, .nodes = count_labels(reader)};
    if (clues->rows == 0 && !(clues->layers && reader->content.row_names))
        return MS_OK;
    MS_TRY(take_room(reader, pool, layout));
    return clues->rows > 0
               ? lay_out_grid(reader, clues, has_partitions_in_rows(clues, axis, expected), layout)
               : lay_out_table(reader, clues, pool, layout);
}
