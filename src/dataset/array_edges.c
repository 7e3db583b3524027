/* An array of two or three columns, or of two rows, as a list of edges. */
#include <math.h>
#include <stdlib.h>

#include "dataset/array.h"
#include "dataset/edge_buffer.h"

/* From here on, a double no longer tells one integer from the next. */
static const double inexact = 0x1p53;

static bool has_long_integers(const ms_array *array) {
    return (array->kind == 'i' || array->kind == 'u') && array->item == sizeof(uint64_t);
}

bool ms_array_may_have_long_ids(const ms_array *array, const char *head, size_t size) {
    if (!has_long_integers(array) || array->rank != 2 ||
        (array->shape[0] != 2 && array->shape[1] > 3))
        return false;
    for (size_t at = 0;
         at + array->item <= size && (double)at < ms_array_count(array) * sizeof(uint64_t);
         at += array->item) {
        double value = 0;
        ms_array_convert(array, head + at, 0, 1, &value);
        if (value >= inexact)
            return true;
    }
    return false;
}

/* Two long rows, as in PyTorch's edge_index. */
static bool runs_across(const ms_content *content) {
    return content->rows == 2 && content->columns > 3;
}

static bool is_long_id(const ms_stored_grid *stored, double value) {
    return value >= inexact && has_long_integers(stored->array);
}

/* Whether the first two columns, or both rows, hold nothing but ids that can be read exactly. */
static bool holds_ids(const ms_content *content, const ms_stored_grid *stored, size_t *edge) {
    size_t width = (size_t)content->columns;
    size_t ends = runs_across(content) ? width : 2;
    for (size_t i = 0; i < (size_t)content->rows; i++)
        for (size_t j = 0; j < ends; j++) {
            double value = content->values[i * width + j];
            if (is_long_id(stored, value) ? !stored->memory : !ms_is_id(value)) {
                *edge = runs_across(content) ? j : i;
                return false;
            }
        }
    return true;
}

MS_INLINE uint64_t id_at(const ms_content *content, const ms_stored_grid *stored, size_t row,
                         size_t column) {
    double value = content->values[row * (size_t)content->columns + column];
    if (!is_long_id(stored, value))
        return (uint64_t)(int64_t)value;
    uint64_t id = 0;
    memcpy(&id,
           stored->memory + (int64_t)row * stored->strides[0] +
               (int64_t)column * stored->strides[1],
           sizeof id);
    return stored->array->swapped ? __builtin_bswap64(id) : id;
}

static ms_status refuse_edge(const ms_reader *reader, size_t edge) {
    return MS_REFUSE(reader->context, 0,
                     "edge %zu needs two whole numbers as ids, and a finite weight", edge + 1);
}

/* Pairs of ids down two columns, with or without weights; or integers along two rows. */
static bool resembles_edges(const ms_content *content, const ms_stored_grid *stored) {
    bool across = runs_across(content);
    bool down = content->rows > 3 && (content->columns == 2 || content->columns == 3);
    size_t edge = 0;
    return !content->row_names && (down || (across && stored->array->kind != 'f')) &&
           holds_ids(content, stored, &edge);
}

static ms_status list_edges(ms_reader *reader, const ms_stored_grid *stored, ms_edge_buffer *list) {
    ms_content *content = &reader->content;
    bool across = runs_across(content);
    size_t count = (size_t)(across ? content->columns : content->rows);
    size_t width = (size_t)(across ? content->rows : content->columns);
    bool weighted = width == 3 && !ms_is_unweighted(reader->options);
    for (size_t k = 0; k < count; k++) {
        uint64_t from = across ? id_at(content, stored, 0, k) : id_at(content, stored, k, 0);
        uint64_t to = across ? id_at(content, stored, 1, k) : id_at(content, stored, k, 1);
        double weight = weighted ? content->values[k * width + 2] : 1;
        if (isinf(weight) && from != to)
            return refuse_edge(reader, k);
        MS_TRY(ms_edge_buffer_add_integers(list, from, to, weight, false));
    }
    free(content->values);
    ms_names_free(content->row_names);
    ms_names_free(content->column_names);
    *content = (ms_content){.arcs = content->arcs, .precision = content->precision};
    return ms_edge_buffer_finish(list, NULL);
}

ms_status ms_array_take_edges(ms_reader *reader, const ms_stored_grid *stored) {
    const ms_load_options *options = reader->options;
    bool guessed = options->as == MS_AS_DETECTED && !ms_asks_for_points(options) &&
                   resembles_edges(&reader->content, stored);
    bool doubtful = guessed && !options->weight && !options->repeats;
    if (doubtful && reader->content.column_names)
        return ms_ask_edges_or_features(reader->context);
    if (!guessed && options->as != MS_AS_EDGES)
        return MS_OK;
    size_t edge = 0;
    if (!runs_across(&reader->content) &&
        (reader->content.columns < 2 || reader->content.columns > 3))
        return MS_REFUSE(reader->context, 0, "an array of edges has two or three columns");
    if (!guessed && !holds_ids(&reader->content, stored, &edge))
        return refuse_edge(reader, edge);
    ms_edge_buffer list = {.reader = reader};
    ms_status status = list_edges(reader, stored, &list);
    ms_edge_buffer_release(&list);
    return status == MS_OK && doubtful ? ms_check_ids_recur(reader) : status;
}
