#include "io/formats/array.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/numeric.h"
#include "dataset/edge_buffer.h"
#include "dataset/rows.h"

enum { BLOCK = 8192, WIDEST = 16 };

bool ms_array_is_numeric(const ms_array *array) {
    size_t item = array->item;
    if (array->kind == 'f')
        return item == 2 || item == 4 || item == 8 || item == sizeof(long double);
    return array->kind && strchr("iub", array->kind) &&
           (item == 1 || item == 2 || item == 4 || item == 8);
}

double ms_array_count(const ms_array *array) {
    double count = 1;
    for (int axis = 0; axis < array->rank; axis++)
        count *= (double)array->shape[axis];
    return count;
}

static double from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (fraction + 1024) * 0x1p-25 * (1 << exponent)
                                 : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

#define CONVERT(type, expression)                                                                  \
    for (size_t k = 0; k < count; k++) {                                                           \
        type item;                                                                                 \
        memcpy(&item, bytes + k * sizeof item, sizeof item);                                       \
        values[k] = (double)(expression);                                                          \
    }                                                                                              \
    return

static void convert_native(const ms_array *array, const char *bytes, size_t count, double *values) {
    switch (array->kind << 8 | (int)array->item) {
    case 'f' << 8 | 2:
        CONVERT(uint16_t, from_half(item));
    case 'f' << 8 | 4:
        CONVERT(float, item);
    case 'f' << 8 | 8:
        CONVERT(double, item);
    case 'i' << 8 | 1:
        CONVERT(int8_t, item);
    case 'i' << 8 | 2:
        CONVERT(int16_t, item);
    case 'i' << 8 | 4:
        CONVERT(int32_t, item);
    case 'i' << 8 | 8:
        CONVERT(int64_t, item);
    case 'u' << 8 | 2:
        CONVERT(uint16_t, item);
    case 'u' << 8 | 4:
        CONVERT(uint32_t, item);
    case 'u' << 8 | 8:
        CONVERT(uint64_t, item);
    default:
        if (array->kind == 'f') {
            CONVERT(long double, item);
        }
        CONVERT(uint8_t, item);
    }
}

void ms_array_convert(const ms_array *array, const char *bytes, size_t count, double *values) {
    if (!array->swapped)
        convert_native(array, bytes, count, values);
    for (size_t k = 0; array->swapped && k < count; k++) {
        char item[WIDEST] = "";
        for (size_t i = 0; i < array->item; i++)
            item[i] = bytes[(k + 1) * array->item - 1 - i];
        convert_native(array, item, 1, &values[k]);
    }
}

static int64_t position_of(const ms_source *source) {
    return source->pulled - (int64_t)ms_source_held(source);
}

static ms_status refuse_truncated(const ms_source *source, const ms_array *array, int64_t found) {
    return MS_REFUSE(source->context, 0,
                     "the array is truncated: expected %.0f bytes of data, found %lld",
                     ms_array_count(array) * (double)array->item, (long long)found);
}

ms_status ms_array_check(const ms_reader *reader, const ms_source *source, const ms_array *array) {
    double count = ms_array_count(array);
    int64_t left = source->size - position_of(source);
    if (source->size >= 0 && count * (double)array->item > (double)left)
        return refuse_truncated(source, array, left);
    return count > 0x1p53 ? ms_check_size(reader, count, 1, count) : MS_OK;
}

/* The items to read: runs of `length`, each `stride` after the last, from `first`. */
typedef struct selection {
    size_t first, length, stride;
} selection;

typedef struct cursor {
    ms_source *source;
    const ms_array *array;
    selection part;
    int64_t origin;   /* where the items begin in the source */
    size_t at, taken; /* items passed, and those of them that were selected */
} cursor;

/* Passes items, and converts them unless `values` is NULL. */
static ms_status advance(cursor *items, size_t count, double *values) {
    ms_source *source = items->source;
    for (size_t done = 0; done < count;) {
        size_t block = MS_MIN(count - done, BLOCK);
        MS_TRY(ms_source_fill(source, block * items->array->item));
        if (ms_source_held(source) < block * items->array->item)
            return refuse_truncated(source, items->array, source->pulled - items->origin);
        if (values)
            ms_array_convert(items->array, source->at, block, values + done);
        source->at += block * items->array->item;
        done += block;
    }
    items->at += count;
    return MS_OK;
}

static ms_status take_selected(cursor *items, size_t count, double *values) {
    selection part = items->part;
    for (size_t done = 0; done < count;) {
        size_t within = items->taken % part.length;
        size_t run = MS_MIN(part.length - within, count - done);
        MS_TRY(advance(items,
                       part.first + items->taken / part.length * part.stride + within - items->at,
                       NULL));
        MS_TRY(advance(items, run, values + done));
        items->taken += run;
        done += run;
    }
    return MS_OK;
}

/* A compressed stream is checked as it ends. */
static ms_status pass_the_rest(cursor *items) {
    MS_TRY(advance(items, (size_t)ms_array_count(items->array) - items->at, NULL));
    return ms_source_fill(items->source, 1);
}

ms_status ms_array_read_all(ms_reader *reader, ms_source *source, const ms_array *array,
                            double **values) {
    double count = ms_array_count(array);
    if (!ms_array_is_numeric(array))
        return MS_REFUSE(reader->context, 0, "the array does not hold real numbers");
    MS_TRY(ms_array_check(reader, source, array));
    MS_TRY(ms_check_size(reader, 1, 1, 8 * count));
    *values = ms_allocate((size_t)count, sizeof **values);
    if (!*values)
        return MS_FAIL_MEMORY(reader->context);
    cursor items = {.source = source, .array = array, .origin = position_of(source)};
    MS_TRY(advance(&items, (size_t)count, *values));
    return pass_the_rest(&items);
}

/* Drops axes of length 1 down to two axes, and gives a vector its second. */
static ms_array squeezed(const ms_array *array) {
    ms_array result = *array;
    result.rank = 0;
    for (int axis = 0; axis < array->rank; axis++)
        if (array->shape[axis] != 1)
            result.shape[result.rank++] = array->shape[axis];
    while (result.rank < 2)
        result.shape[result.rank++] = 1;
    return result;
}

static ms_status ask_for_slice(const ms_reader *reader, const ms_array *array, int64_t slices) {
    const int64_t *shape = array->shape;
    ms_status status = MS_ASK(reader->context, 0,
                              "the array has shape (%lld, %lld, %lld), a stack of %lld matrices; "
                              "choose one with `slice=I`, from 0 to %lld",
                              (long long)shape[0], (long long)shape[1], (long long)shape[2],
                              (long long)slices, (long long)slices - 1);
    for (int64_t i = 0; i < MS_MIN(slices, MS_MAX_CHOICES); i++)
        ms_offer_choice(reader->context, "slice", (const char[]){(char)('0' + i), '\0'});
    return status;
}

/* Leaves the matrix's own shape in the first two axes. */
static ms_status select_matrix(ms_reader *reader, ms_array *array, selection *part) {
    int64_t *shape = array->shape;
    int64_t slice = reader->options->slice;
    if (array->rank > 3)
        return MS_REFUSE(reader->context, 0, "the array has %d axes, and a stack of matrices has 3",
                         array->rank);
    if (array->rank == 2) {
        *part = (selection){0, (size_t)(shape[0] * shape[1]), 0};
        reader->took_slice = slice == 0;
        return MS_OK;
    }
    reader->took_slice = true;
    bool last = (shape[0] == shape[1]) == (shape[1] == shape[2]) ? array->stacks_last
                                                                 : shape[0] == shape[1];
    size_t slices = (size_t)shape[last ? 2 : 0];
    if (slice < 0 || (size_t)slice >= slices)
        return ask_for_slice(reader, array, (int64_t)slices);
    size_t cells = (size_t)ms_array_count(array) / slices;
    *part = last == array->column_major ? (selection){(size_t)slice * cells, cells, 0}
                                        : (selection){(size_t)slice, 1, slices};
    if (!last)
        memmove(shape, shape + 1, 2 * sizeof *shape);
    ms_detail(reader, "slice %lld of %zu along the %s axis", (long long)slice, slices,
              last ? "last" : "first");
    return MS_OK;
}

/* Pairs of ids down two columns, with or without weights; or along two rows, as in edge_index. */
static bool lists_edges(const ms_reader *reader, const ms_array *array, bool *across) {
    const ms_content *content = &reader->content;
    ms_reading as = reader->options->as;
    *across = content->rows == 2 && content->columns > 3;
    if (as == MS_AS_EDGES)
        return true;
    if (as != MS_AS_DETECTED || ms_asks_for_points(reader->options) ||
        (*across ? array->kind == 'f'
                 : content->columns > 3 || content->columns < 2 || content->rows < 4))
        return false;
    for (size_t k = 0; k < (size_t)content->rows * (size_t)content->columns; k++)
        if ((*across || k % (size_t)content->columns < 2) && !ms_is_id(content->values[k]))
            return false;
    return true;
}

static ms_status list_edges(ms_reader *reader, bool across, ms_edge_buffer *list) {
    ms_content *content = &reader->content;
    size_t count = (size_t)(across ? content->columns : content->rows);
    size_t width = (size_t)(across ? content->rows : content->columns);
    if (width < 2 || width > 3)
        return MS_REFUSE(reader->context, 0, "an array of edges has two or three columns");
    bool weighted = width == 3 && !ms_is_unweighted(reader->options);
    for (size_t k = 0; k < count; k++) {
        const double *edge = content->values + (across ? k : k * width);
        double to = edge[across ? count : 1];
        double weight = weighted ? edge[2] : 1;
        if (!ms_is_id(*edge) || !ms_is_id(to) || (isinf(weight) && *edge != to))
            return MS_REFUSE(reader->context, 0,
                             "edge %zu needs two whole numbers as ids, and a finite weight", k + 1);
        MS_TRY(ms_edge_buffer_add_integers(list, (uint64_t)*edge, (uint64_t)to, weight, false));
    }
    free(content->values);
    content->values = NULL;
    return ms_edge_buffer_finish(list, NULL);
}

static ms_status read_rows(ms_reader *reader, cursor *items, size_t count, size_t width) {
    ms_rows rows = ms_rows_begin(reader, width, count);
    for (size_t r = 0; r < count; r++) {
        double *values = NULL;
        MS_TRY(ms_rows_next(&rows, &values));
        MS_TRY(take_selected(items, width, values));
        MS_TRY(ms_rows_keep(&rows));
    }
    MS_TRY(pass_the_rest(items));
    MS_TRY(ms_rows_finish(&rows, true));
    return items->array->column_major ? ms_transpose_grid(reader) : MS_OK;
}

ms_status ms_array_read_content(ms_reader *reader, ms_source *source, const ms_array *array) {
    ms_content *content = &reader->content;
    if (!ms_array_is_numeric(array))
        return MS_REFUSE(reader->context, 0,
                         "the array does not hold real numbers; convert it with astype(float)");
    if (ms_array_count(array) == 0)
        return MS_REFUSE(reader->context, 0, "the array is empty");
    MS_TRY(ms_array_check(reader, source, array));
    ms_array matrix = squeezed(array);
    selection part = {0};
    MS_TRY(select_matrix(reader, &matrix, &part));
    double cells = (double)matrix.shape[0] * (double)matrix.shape[1];
    MS_TRY(ms_check_size(reader, (double)matrix.shape[0], (double)matrix.shape[1],
                         cells * (double)array->item));
    if (matrix.shape[1] == 1 && reader->options->as != MS_AS_FEATURES &&
        !reader->options->points_only)
        return MS_REFUSE(reader->context, 0,
                         "the array is a vector of %.0f numbers; make a condensed matrix square "
                         "with squareform, or use `as=features`",
                         cells);
    content->precision = array->kind == 'f' && array->item == 2 ? 0x1p-10 : 0;
    cursor items = {.source = source, .array = array, .part = part, .origin = position_of(source)};
    MS_TRY(read_rows(reader, &items, (size_t)matrix.shape[array->column_major],
                     (size_t)matrix.shape[!array->column_major]));
    bool across = false;
    if (!lists_edges(reader, array, &across))
        return MS_OK;
    ms_edge_buffer list = {.reader = reader};
    ms_status status = list_edges(reader, across, &list);
    ms_edge_buffer_release(&list);
    return status;
}
