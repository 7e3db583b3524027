/* Nodes that a layer lacks, for which its matrix or table holds only missing cells. */
#include <math.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "dataset/layers/stack.h"

/* The axes along which a content's nodes lie. */
typedef struct axes {
    bool rows, columns;
} axes;

static axes find_axes(const ms_content *content, const ms_load_options *options) {
    bool of_features =
        options->as == MS_AS_FEATURES || content->are_features || options->nodes_are_columns ||
        options->construction.similarity != MS_SIMILARITY_KNN || content->rows != content->columns;
    if (of_features)
        return (axes){!options->nodes_are_columns, options->nodes_are_columns};
    return (axes){true, true};
}

static bool list_gaps(const ms_content *content, ms_arcs *gaps) {
    bool listed = true;
    const double *value = content->values;
    gaps->count = 0;
    for (int32_t i = 0; content->layout == MS_GRID && i < content->rows; i++)
        for (int32_t j = 0; j < content->columns; j++)
            if (isnan(*value++))
                listed = listed && ms_arcs_add(gaps, ms_arc(i, j), 1);
    for (size_t k = 0; content->layout == MS_ENTRIES && k < content->arcs.count; k++)
        if (isnan(ms_arc_weight(&content->arcs, k)))
            listed = listed && ms_arcs_add(gaps, content->arcs.ends[k], 1);
    return listed;
}

/* Lists the nodes that have a number, other than on a matrix's diagonal, and returns how many. */
static int32_t list_present(const ms_content *content, axes along, const ms_arcs *gaps,
                            int32_t *nodes) {
    bool square = along.rows && along.columns;
    for (size_t k = 0; k < gaps->count; k++) {
        int32_t i = ms_arc_from(gaps->ends[k]);
        int32_t j = ms_arc_to(gaps->ends[k]);
        if (along.rows && !(square && i == j))
            nodes[i]++;
        if (along.columns && !(square && i == j))
            nodes[j]++;
    }
    int32_t all = along.rows ? content->rows : content->columns;
    int32_t cells = square ? 2 * (all - 1) : along.rows ? content->columns : content->rows;
    int32_t count = 0;
    for (int32_t i = 0; i < all; i++)
        if (nodes[i] < MS_MAX(cells, 1))
            nodes[count++] = i;
    return count;
}

static void keep_cells(ms_content *content, axes along, const int32_t *present, int32_t count) {
    int32_t rows = along.rows ? count : content->rows;
    int32_t columns = along.columns ? count : content->columns;
    double *next = content->values;
    for (int32_t i = 0; i < rows; i++) {
        size_t row = (size_t)(along.rows ? present[i] : i) * (size_t)content->columns;
        for (int32_t j = 0; j < columns; j++)
            *next++ = content->values[row + (size_t)(along.columns ? present[j] : j)];
    }
}

/* `place` is 1 + each node's place among those present, or 0. */
static void keep_entries(ms_arcs *arcs, axes along, const int32_t *place) {
    size_t kept = 0;
    for (size_t k = 0; k < arcs->count; k++) {
        int32_t i = ms_arc_from(arcs->ends[k]);
        int32_t j = ms_arc_to(arcs->ends[k]);
        i = along.rows ? place[i] - 1 : i;
        j = along.columns ? place[j] - 1 : j;
        if (i < 0 || j < 0)
            continue;
        arcs->weights[kept] = arcs->weights[k];
        arcs->ends[kept++] = ms_arc(i, j);
    }
    arcs->count = kept;
}

static ms_status keep_nodes(ms_reader *reader, axes along, const int32_t *present, int32_t count,
                            ms_names **all, ms_pool *pool) {
    ms_content *content = &reader->content;
    int32_t before = along.rows ? content->rows : content->columns;
    ms_names **names = along.rows ? &content->row_names : &content->column_names;
    int32_t *place = MS_TAKE(pool, place, before);
    *all = *names ? *names : ms_names_numbered(before, content->first_number);
    *names = *all ? ms_names_subset(*all, present, count) : NULL;
    if (!place || !*names ||
        !ms_builder_keep(along.rows ? content->annotations : content->column_annotations, present,
                         count))
        return MS_FAIL_MEMORY(reader->context);
    for (int32_t i = 0; i < count; i++)
        place[present[i]] = i + 1;
    if (content->layout == MS_GRID)
        keep_cells(content, along, present, count);
    else
        keep_entries(&content->arcs, along, place);
    for (int32_t i = 0; i < count; i++) {
        if (along.rows && content->lines)
            content->lines[i] = content->lines[present[i]];
        if (along.columns && content->fields)
            content->fields[i] = content->fields[present[i]];
    }
    content->rows = along.rows ? count : content->rows;
    content->columns = along.columns ? count : content->columns;
    return MS_OK;
}

static ms_status drop(ms_reader *reader, axes along, ms_arcs *gaps, ms_names **all, ms_pool *pool) {
    ms_content *content = &reader->content;
    if (!list_gaps(content, gaps))
        return MS_FAIL_MEMORY(reader->context);
    if (gaps->count == 0)
        return MS_OK;
    bool unrelated = false;
    if (along.rows && along.columns && content->column_names) {
        MS_TRY(ms_align_names(reader, &unrelated));
        if (!list_gaps(content, gaps))
            return MS_FAIL_MEMORY(reader->context);
    }
    int32_t nodes = along.rows ? content->rows : content->columns;
    int32_t *present = MS_TAKE(pool, present, nodes);
    if (!present)
        return MS_FAIL_MEMORY(reader->context);
    int32_t count = list_present(content, along, gaps, present);
    if (count == 0)
        return MS_REFUSE(reader->context, 0, "every cell is missing; leave this layer out");
    if (count == nodes)
        return MS_OK;
    MS_TRY(keep_nodes(reader, along, present, count, all, pool));
    return list_gaps(content, gaps) ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

ms_status ms_drop_absent(ms_reader *reader, ms_load_options *options, ms_names **all,
                         ms_arcs *missing) {
    if (reader->content.layout == MS_EDGES || options->as == MS_AS_BIPARTITE)
        return MS_OK;
    axes along = find_axes(&reader->content, options);
    ms_pool pool = {0};
    ms_arcs gaps = {0};
    ms_status status = drop(reader, along, missing ? missing : &gaps, all, &pool);
    ms_arcs_release(&gaps);
    ms_pool_release(&pool);
    /* What is left of a table may happen to be square. */
    if (*all && along.rows != along.columns && options->as == MS_AS_DETECTED)
        options->as = MS_AS_FEATURES;
    return status;
}
