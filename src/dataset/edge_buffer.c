#include "dataset/edge_buffer.h"

#include <math.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "base/numeric.h"

/* Ids below SMALL are numbered through a bitmap, which stays in the cache as no table would. */
enum { SMALL = 1 << 26, PENDING = 512 };
#define DIRECTED ((uint64_t)1 << 63)

bool ms_is_unweighted(const ms_load_options *options) {
    return ms_is_none(options->weight);
}

void ms_edge_buffer_release(ms_edge_buffer *list) {
    ms_names_free(list->ids);
    ms_names_free(list->pending);
    ms_names_free(list->layer_name);
    list->ids = list->pending = list->layer_name = NULL;
}

ms_status ms_edge_buffer_enter_layer(ms_edge_buffer *list, ms_layer_kind kind, ms_cell name) {
    ms_reader *reader = list->reader;
    ms_edge_layers *layers = &reader->content.layers;
    if (layers->names && ms_cells_equal(name, ms_cell_of(ms_names_get(layers->names, list->layer))))
        return MS_OK;
    if (!layers->names) {
        layers->kind = kind;
        layers->capacity = reader->content.arcs.count;
        layers->of_arc = ms_allocate(layers->capacity, sizeof *layers->of_arc);
        layers->names = ms_names_new();
    }
    if (list->layer_name)
        list->layer_name->count = 0;
    MS_TRY(ms_add_name(reader, &list->layer_name, name, ms_reader_line(reader)));
    return layers->of_arc && layers->names &&
                   ms_names_intern(layers->names, list->layer_name, &list->layer)
               ? MS_OK
               : MS_FAIL_MEMORY(reader->context);
}

MS_INLINE bool append_arc(ms_content *content, uint64_t ends, double weight, int32_t layer) {
    ms_edge_layers *layers = &content->layers;
    if (layers->names) {
        if (!MS_RESERVE(layers->of_arc, layers->capacity, content->arcs.count + 1))
            return false;
        layers->of_arc[content->arcs.count] = layer;
    }
    return ms_arcs_add(&content->arcs, ends, weight);
}

static uint64_t with_ends(uint64_t arc, int32_t from, int32_t to) {
    return (arc & DIRECTED) | ms_arc(from, to);
}

/* The pending ids belong to the arcs just before `end`. */
static ms_status look_up(ms_edge_buffer *list, size_t end) {
    int32_t numbers[PENDING];
    if (!ms_names_intern(list->ids, list->pending, numbers))
        return MS_FAIL_MEMORY(list->reader->context);
    size_t count = (size_t)list->pending->count / 2;
    uint64_t *ends = list->reader->content.arcs.ends;
    for (size_t k = 0; k < count; k++)
        ends[end - count + k] =
            with_ends(ends[end - count + k], numbers[2 * k], numbers[2 * k + 1]);
    list->pending->count = 0;
    if (list->ids->count > MS_MAX_NODES)
        return MS_REFUSE(list->reader->context, ms_reader_line(list->reader),
                         "the file is past the limit of %d nodes", MS_MAX_NODES);
    return MS_OK;
}

static ms_status queue_integers(ms_edge_buffer *list, uint64_t from, uint64_t to, size_t end) {
    if (!ms_names_append_integer(list->pending, from) ||
        !ms_names_append_integer(list->pending, to))
        return MS_FAIL_MEMORY(list->reader->context);
    return list->pending->count == PENDING ? look_up(list, end) : MS_OK;
}

static ms_status turn_to_names(ms_edge_buffer *list) {
    list->ids = ms_names_new();
    list->pending = ms_names_new();
    if (!list->ids || !list->pending)
        return MS_FAIL_MEMORY(list->reader->context);
    const ms_arcs *arcs = &list->reader->content.arcs;
    for (size_t k = 0; k < arcs->count; k++)
        MS_TRY(queue_integers(list, (uint64_t)ms_arc_from(arcs->ends[k]),
                              (uint64_t)ms_arc_to(arcs->ends[k]), k + 1));
    return MS_OK;
}

MS_INLINE ms_status add_arc(ms_edge_buffer *list, uint64_t ends, double weight, bool directed) {
    list->missing += isnan(weight) != 0;
    list->zeros += weight == 0;
    list->directed += directed;
    if (!append_arc(&list->reader->content, directed ? ends | DIRECTED : ends,
                    isnan(weight) ? 0 : weight, list->layer))
        return MS_FAIL_MEMORY(list->reader->context);
    return MS_OK;
}

ms_status ms_edge_buffer_add_integers(ms_edge_buffer *list, uint64_t from, uint64_t to,
                                      double weight, bool directed) {
    if (!list->ids && (from | to) < SMALL) {
        list->largest = MS_MAX(list->largest, (int32_t)MS_MAX(from, to));
        return add_arc(list, ms_arc((int32_t)from, (int32_t)to), weight, directed);
    }
    if (!list->ids)
        MS_TRY(turn_to_names(list));
    MS_TRY(add_arc(list, 0, weight, directed));
    return queue_integers(list, from, to, list->reader->content.arcs.count);
}

/* 007 is a name, and not the integer 7. */
MS_INLINE bool is_integer(ms_cell id, uint64_t *integer) {
    return ms_parse_unsigned(id.text, id.length, integer) && (*id.text != '0' || id.length == 1);
}

/* Writes an id such as 1e+05 as the integer that it is. */
static ms_cell respell(ms_cell id, char *buffer) {
    uint64_t integer = 0;
    double value = 0;
    if (id.quoted || ms_parse_unsigned(id.text, id.length, &integer) ||
        !(memchr(id.text, '.', id.length) || memchr(id.text + 1, '+', id.length - 1)) ||
        !ms_parse_real(id.text, id.length, '.', &value) || !ms_is_id(value))
        return id;
    return (ms_cell){buffer, (uint32_t)ms_format_unsigned((uint64_t)value, buffer), false};
}

static ms_status add_by_name(ms_edge_buffer *list, ms_cell from, ms_cell to, double weight,
                             bool directed) {
    ms_reader *reader = list->reader;
    char buffers[2][MS_NUMBER_SIZE + MS_PADDING];
    if (list->numbered) {
        memset(buffers, 0, sizeof buffers);
        from = respell(from, buffers[0]);
        to = respell(to, buffers[1]);
    }
    uint64_t ends[2];
    if (!list->ids && is_integer(from, &ends[0]) && is_integer(to, &ends[1]))
        return ms_edge_buffer_add_integers(list, ends[0], ends[1], weight, directed);
    if (!list->ids)
        MS_TRY(turn_to_names(list));
    MS_TRY(add_arc(list, 0, weight, directed));
    MS_TRY(ms_add_name(reader, &list->pending, from, ms_reader_line(reader)));
    MS_TRY(ms_add_name(reader, &list->pending, to, ms_reader_line(reader)));
    return list->pending->count == PENDING ? look_up(list, reader->content.arcs.count) : MS_OK;
}

ms_status ms_edge_buffer_add(ms_edge_buffer *list, ms_cell from, ms_cell to, double weight,
                             bool directed) {
    ms_reader *reader = list->reader;
    int64_t line = ms_reader_line(reader);
    if (from.length == 0 || to.length == 0)
        return MS_REFUSE(reader->context, line, "an edge lacks one of its ends");
    if (isinf(weight) && !ms_cells_equal(from, to))
        return MS_REFUSE(reader->context, line, "the weight between %.*s and %.*s is infinite",
                         MS_CELL(from), MS_CELL(to));
    uint64_t ends[2];
    if (!list->ids && is_integer(from, &ends[0]) && is_integer(to, &ends[1]))
        return ms_edge_buffer_add_integers(list, ends[0], ends[1], weight, directed);
    return add_by_name(list, from, to, weight, directed);
}

/* A loop of weight 0 names the node, and is no edge. */
ms_status ms_edge_buffer_add_lone(ms_edge_buffer *list, ms_cell id) {
    MS_TRY(ms_edge_buffer_add(list, id, id, 0, false));
    list->zeros--;
    return MS_OK;
}

/* 32 ids: which of them occur, and how many occur before them. */
typedef struct id_block {
    uint32_t present;
    int32_t before;
} id_block;

MS_INLINE int32_t rank_of(const id_block *blocks, int32_t id) {
    id_block block = blocks[id / 32];
    return block.before + __builtin_popcount(block.present & ((1U << id % 32) - 1));
}

MS_VECTORIZED static void rank_arcs(ms_arcs *arcs, const id_block *blocks) {
    for (size_t k = 0; k < arcs->count; k++)
        arcs->ends[k] = with_ends(arcs->ends[k], rank_of(blocks, ms_arc_from(arcs->ends[k])),
                                  rank_of(blocks, ms_arc_to(arcs->ends[k])));
}

static bool rank_integers(ms_edge_buffer *list) {
    ms_arcs *arcs = &list->reader->content.arcs;
    size_t count = (size_t)list->largest / 32 + 1;
    id_block *blocks = ms_allocate(count, sizeof *blocks);
    list->ids = ms_names_new();
    bool made = blocks && list->ids;
    for (size_t k = 0; made && k < arcs->count; k++) {
        uint32_t from = (uint32_t)ms_arc_from(arcs->ends[k]);
        uint32_t to = (uint32_t)ms_arc_to(arcs->ends[k]);
        blocks[from / 32].present |= 1U << from % 32;
        blocks[to / 32].present |= 1U << to % 32;
    }
    for (size_t b = 0; made && b < count; b++) {
        blocks[b].before = list->ids->count;
        for (uint32_t rest = blocks[b].present; made && rest; rest &= rest - 1)
            made = ms_names_append_integer(list->ids, 32 * b + (unsigned)__builtin_ctz(rest));
    }
    if (made && list->ids->count <= list->largest)
        rank_arcs(arcs, blocks);
    free(blocks);
    return made;
}

static ms_status find_declared(const ms_edge_buffer *list, const ms_names *declared,
                               int32_t *numbers) {
    for (int32_t i = 0; i < list->ids->count; i++) {
        numbers[i] = ms_names_find(declared, ms_names_get(list->ids, i));
        if (numbers[i] < 0)
            return MS_REFUSE(list->reader->context, 0,
                             "an edge ends at %.60s, which is not among the file's nodes",
                             ms_names_get(list->ids, i));
    }
    return MS_OK;
}

static ms_status renumber(ms_edge_buffer *list, const ms_names *declared) {
    int32_t *numbers = ms_allocate((size_t)list->ids->count, sizeof *numbers);
    if (!numbers)
        return MS_FAIL_MEMORY(list->reader->context);
    bool sorted = false;
    ms_status status =
        declared ? find_declared(list, declared, numbers)
                 : ms_names_sort_integers(&list->ids, numbers, &sorted, list->reader->context);
    ms_arcs *arcs = &list->reader->content.arcs;
    for (size_t k = 0; status == MS_OK && (declared || sorted) && k < arcs->count; k++)
        arcs->ends[k] = with_ends(arcs->ends[k], numbers[ms_arc_from(arcs->ends[k])],
                                  numbers[ms_arc_to(arcs->ends[k])]);
    free(numbers);
    return status;
}

/* Among directed edges, an undirected one runs both ways. */
static ms_status mirror_undirected(const ms_edge_buffer *list) {
    ms_reader *reader = list->reader;
    ms_arcs *arcs = &reader->content.arcs;
    size_t count = arcs->count;
    reader->content.directed = list->directed > 0;
    if (list->directed == 0 || list->directed == count)
        return MS_OK;
    ms_note(reader, "took %lld undirected edge%s among the directed ones to run both ways",
            MS_PLURAL(count - list->directed));
    const ms_edge_layers *layers = &reader->content.layers;
    for (size_t k = 0; k < count; k++)
        if (!(arcs->ends[k] & DIRECTED) &&
            !append_arc(&reader->content,
                        ms_arc(ms_arc_to(arcs->ends[k]), ms_arc_from(arcs->ends[k])),
                        ms_arc_weight(arcs, k), layers->names ? layers->of_arc[k] : 0))
            return MS_FAIL_MEMORY(reader->context);
    return MS_OK;
}

ms_status ms_edge_buffer_finish(ms_edge_buffer *list, const ms_names *declared) {
    ms_reader *reader = list->reader;
    ms_content *content = &reader->content;
    bool named = list->ids != NULL;
    if (named)
        MS_TRY(look_up(list, content->arcs.count));
    else if (!rank_integers(list))
        return MS_FAIL_MEMORY(reader->context);
    if (named || declared)
        MS_TRY(renumber(list, declared));
    int32_t nodes = (declared ? declared : list->ids)->count;
    content->declared = declared != NULL;
    if (!declared) {
        content->row_names = list->ids;
        list->ids = NULL;
    }
    return ms_edge_buffer_finish_nodes(list, nodes);
}

ms_status ms_edge_buffer_add_nodes(ms_edge_buffer *list, int32_t from, int32_t to, double weight,
                                   bool directed) {
    return add_arc(list, ms_arc(from, to), weight, directed);
}

ms_status ms_edge_buffer_finish_nodes(ms_edge_buffer *list, int32_t nodes) {
    ms_reader *reader = list->reader;
    reader->took_weight = true;
    reader->content.layout = MS_EDGES;
    reader->content.rows = reader->content.columns = nodes;
    const ms_arcs *arcs = &reader->content.arcs;
    size_t listed = arcs->count;
    MS_TRY(ms_settle_layers(reader));
    if (arcs->count < listed) {
        list->directed = 0;
        for (size_t k = 0; k < arcs->count; k++)
            list->directed += (arcs->ends[k] & DIRECTED) != 0;
    }
    if (list->missing)
        ms_note(reader, "left out %lld edge%s without a weight", MS_PLURAL(list->missing));
    if (list->zeros)
        ms_note(reader, "left out %lld edge%s of weight 0", MS_PLURAL(list->zeros));
    return mirror_undirected(list);
}
