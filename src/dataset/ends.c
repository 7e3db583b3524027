/* Second thoughts about the ends of a table's edges, once all of them have been read. */
#include <stdlib.h>

#include <modscope/support.h>

#include "dataset/edge_buffer.h"

/* R fills the targets of nodes without ties with NA, and so their weights too. */
static bool stands_for_none(const ms_arcs *arcs, int32_t node, bool weighted) {
    for (size_t k = 0; k < arcs->count; k++)
        if (ms_arc_from(arcs->ends[k]) == node ||
            (ms_arc_to(arcs->ends[k]) == node && weighted && ms_arc_weight(arcs, k) != 0))
            return false;
    return true;
}

static ms_status drop_node(ms_reader *reader, int32_t node) {
    ms_content *content = &reader->content;
    ms_arcs *arcs = &content->arcs;
    size_t kept = 0;
    for (size_t k = 0; k < arcs->count; k++) {
        int32_t from = ms_arc_from(arcs->ends[k]);
        int32_t to = ms_arc_to(arcs->ends[k]);
        if (to == node)
            continue;
        if (arcs->weights)
            arcs->weights[kept] = arcs->weights[k];
        if (content->layers.of_arc)
            content->layers.of_arc[kept] = content->layers.of_arc[k];
        arcs->ends[kept++] = ms_arc(from - (from > node), to - (to > node));
    }
    ms_note(reader, "took %lld row%s with the target %s for no edge", MS_PLURAL(arcs->count - kept),
            ms_names_get(content->row_names, node));
    arcs->count = kept;
    content->rows = --content->columns;
    int32_t *others = ms_allocate((size_t)content->rows, sizeof *others);
    for (int32_t i = 0; others && i < content->rows; i++)
        others[i] = i + (i >= node);
    ms_names *names = others ? ms_names_subset(content->row_names, others, content->rows) : NULL;
    free(others);
    ms_names_free(content->row_names);
    content->row_names = names;
    return names ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

ms_status ms_drop_absent_ends(ms_reader *reader, bool weighted) {
    ms_content *content = &reader->content;
    for (int32_t node = content->rows; node-- > 0;) {
        const ms_names *names = content->row_names;
        ms_cell name = {ms_names_get(names, node), (uint32_t)ms_names_length(names, node), false};
        if (!ms_cell_is_missing(name))
            continue;
        if (stands_for_none(&content->arcs, node, weighted))
            MS_TRY(drop_node(reader, node));
        else
            ms_note(reader, "took %s for the name of a node", name.text);
    }
    return MS_OK;
}

ms_status ms_check_ids_recur(const ms_reader *reader) {
    enum { LEAST_EDGES = 10 };
    size_t edges = reader->content.arcs.count;
    /* A tree has a node for each edge, and points in the plane have nearly two values each. */
    bool scattered = 2 * (size_t)reader->content.rows > 3 * edges;
    return edges >= LEAST_EDGES && scattered ? ms_ask_edges_or_features(reader->context) : MS_OK;
}
