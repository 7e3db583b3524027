/* The reader of ms_arrays. */
#include <math.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "dataset/array.h"
#include "dataset/edge_buffer.h"

#define REFUSE_ARGUMENT(reader, ...) MS_FAIL((reader)->context, MS_ERROR_ARGUMENT, __VA_ARGS__)

static ms_array array_of(ms_number_type type) {
    static const struct {
        char kind;
        uint8_t size;
    } types[] = {[MS_FLOAT64] = {'f', 8}, [MS_FLOAT32] = {'f', 4}, [MS_FLOAT16] = {'f', 2},
                 [MS_INT64] = {'i', 8},   [MS_INT32] = {'i', 4},   [MS_INT16] = {'i', 2},
                 [MS_INT8] = {'i', 1},    [MS_UINT64] = {'u', 8},  [MS_UINT32] = {'u', 4},
                 [MS_UINT16] = {'u', 2},  [MS_UINT8] = {'u', 1}};
    if ((size_t)type >= MS_COUNT(types))
        return (ms_array){0};
    return (ms_array){.kind = types[type].kind, .item = types[type].size};
}

size_t ms_number_size(ms_number_type type) {
    return array_of(type).item;
}

static bool are_indices(ms_numbers numbers, int64_t count) {
    return count == 0 || (numbers.data && (numbers.type == MS_INT32 || numbers.type == MS_INT64));
}

MS_INLINE int64_t index_at(ms_numbers indices, int64_t k) {
    return indices.type == MS_INT32 ? ((const int32_t *)indices.data)[k]
                                    : ((const int64_t *)indices.data)[k];
}

static ms_status read_dense(ms_reader *reader, const ms_arrays *arrays) {
    ms_array array = array_of(arrays->values.type);
    array.rank = arrays->shape[2] ? 3 : 2;
    array.strides = arrays->strides;
    memcpy(array.shape, arrays->shape, sizeof arrays->shape);
    if (!arrays->values.data && ms_array_count(&array) > 0)
        return REFUSE_ARGUMENT(reader, "a dense array needs values");
    reader->format = "array";
    ms_detail(reader, "dense array");
    return ms_array_read(reader, &array, (ms_items){.memory = arrays->values.data});
}

/* Makes room for the arcs, and lays their weights in it, if they have any. */
static ms_status reserve_arcs(ms_reader *reader, const ms_arrays *arrays, bool weighted) {
    ms_arcs *arcs = &reader->content.arcs;
    ms_array type = array_of(arrays->values.type);
    if (!ms_arcs_reserve(arcs, (size_t)arrays->count, weighted))
        return MS_FAIL_MEMORY(reader->context);
    if (weighted)
        ms_array_convert(&type, arrays->values.data, (int64_t)type.item, (size_t)arrays->count,
                         arcs->weights);
    reader->content.precision = ms_array_precision(&type);
    return MS_OK;
}

static ms_status read_csr(ms_reader *reader, const ms_arrays *arrays) {
    ms_content *content = &reader->content;
    ms_numbers columns = arrays->columns;
    MS_TRY(ms_begin_entries(reader, (double)arrays->shape[0], (double)arrays->shape[1],
                            (double)arrays->count));
    if (!are_indices(arrays->rows, 1) || !are_indices(columns, arrays->count))
        return REFUSE_ARGUMENT(reader, "CSR needs offsets and columns of 32 or 64 bits");
    MS_TRY(reserve_arcs(reader, arrays, arrays->values.data != NULL));
    bool rises =
        index_at(arrays->rows, 0) == 0 && index_at(arrays->rows, content->rows) == arrays->count;
    for (int32_t i = 0; i < content->rows; i++)
        rises &= index_at(arrays->rows, i) <= index_at(arrays->rows, i + 1);
    if (!rises)
        return MS_REFUSE(reader->context, 0, "the rows' offsets do not rise from 0 to %lld",
                         (long long)arrays->count);
    int64_t k = 0;
    for (int32_t i = 0; i < content->rows; i++)
        for (int64_t end = index_at(arrays->rows, i + 1); k < end; k++) {
            int64_t j = index_at(columns, k);
            if (j < 0 || j >= content->columns)
                return MS_REFUSE(reader->context, 0, "entry %lld lies outside the sparse matrix",
                                 (long long)k);
            content->arcs.ends[k] = ms_arc(i, (int32_t)j);
        }
    content->arcs.count = (size_t)arrays->count;
    reader->format = "csr";
    ms_detail(reader, "sparse array");
    return MS_OK;
}

static ms_status read_edges(ms_reader *reader, const ms_arrays *arrays) {
    ms_content *content = &reader->content;
    const char *attribute = reader->options->weight;
    bool weighted = arrays->values.data && !ms_is_unweighted(reader->options);
    double nodes = (double)arrays->shape[0];
    MS_TRY(ms_begin_entries(reader, nodes, nodes, (double)arrays->count));
    if (!are_indices(arrays->rows, arrays->count) || !are_indices(arrays->columns, arrays->count))
        return REFUSE_ARGUMENT(reader, "edges need sources and targets of 32 or 64 bits");
    if (attribute && !arrays->values.data && !ms_is_unweighted(reader->options))
        return MS_REFUSE(reader->context, 0, "no edge has the attribute %s", attribute);
    MS_TRY(reserve_arcs(reader, arrays, weighted));
    ms_edge_buffer list = {.reader = reader};
    for (int64_t k = 0; k < arrays->count; k++) {
        int64_t from = index_at(arrays->rows, k);
        int64_t to = index_at(arrays->columns, k);
        double weight = ms_arc_weight(&content->arcs, (size_t)k);
        if (MS_MIN(from, to) < 0 || MS_MAX(from, to) >= content->rows)
            return MS_REFUSE(reader->context, 0, "edge %lld has an end outside 0 to %d",
                             (long long)k, content->rows - 1);
        if (isinf(weight) && from != to)
            return MS_REFUSE(reader->context, 0, "the weight between %lld and %lld is infinite",
                             (long long)from, (long long)to);
        MS_TRY(
            ms_edge_buffer_add_nodes(&list, (int32_t)from, (int32_t)to, weight, arrays->directed));
    }
    if (arrays->sides) {
        content->sides = ms_allocate((size_t)content->rows, 1);
        if (!content->sides)
            return MS_FAIL_MEMORY(reader->context);
        for (int32_t i = 0; i < content->rows; i++)
            content->sides[i] = arrays->sides[i] != 0;
    }
    content->declared = true;
    reader->format = "edges";
    ms_detail(reader, "arrays, %s", weighted ? "weighted" : "unweighted");
    return ms_edge_buffer_finish_nodes(&list, content->rows);
}

static ms_status copy_names(const ms_reader *reader, ms_texts given, ms_names **names) {
    for (int64_t i = 0; i < given.count; i++) {
        if (!given.texts || !given.texts[i])
            return REFUSE_ARGUMENT(reader, "name %lld is NULL", (long long)i);
        MS_TRY(ms_add_name(reader, names, ms_cell_of(given.texts[i]), 0));
    }
    return MS_OK;
}

static ms_status check_names(const ms_reader *reader, const ms_names *names, int32_t count,
                             const char *named) {
    if (names && names->count != count)
        return REFUSE_ARGUMENT(reader, "found %lld name%s for %d %s", MS_PLURAL(names->count),
                               count, named);
    return MS_OK;
}

ms_status ms_arrays_read(ms_reader *reader, const ms_arrays *arrays) {
    static ms_status (*const readers[])(ms_reader *, const ms_arrays *) = {
        [MS_ARRAYS_DENSE] = read_dense, [MS_ARRAYS_CSR] = read_csr, [MS_ARRAYS_EDGES] = read_edges};
    ms_content *content = &reader->content;
    bool edges = arrays->form == MS_ARRAYS_EDGES;
    if ((size_t)arrays->form >= MS_COUNT(readers) || !ms_number_size(arrays->values.type))
        return REFUSE_ARGUMENT(reader, "the arrays have an unknown form or type");
    if (arrays->shape[0] < 0 || arrays->shape[1] < 0 || arrays->shape[2] < 0 || arrays->count < 0)
        return REFUSE_ARGUMENT(reader, "the size of an array cannot be negative");
    if (edges ? arrays->column_names.count > 0 : arrays->directed || arrays->sides)
        return REFUSE_ARGUMENT(reader, edges ? "edges have no column names"
                                             : "only edges declare a direction or sides");
    MS_TRY(copy_names(reader, arrays->row_names, &content->row_names));
    MS_TRY(copy_names(reader, arrays->column_names, &content->column_names));
    MS_TRY(readers[arrays->form](reader, arrays));
    MS_TRY(check_names(reader, content->row_names, content->rows, edges ? "nodes" : "rows"));
    return check_names(reader, content->column_names, content->columns, "columns");
}
