#include "dataset/array.h"

#include <math.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "dataset/layers/stack.h"
#include "dataset/rows.h"

enum { WIDEST = 16 };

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
        memcpy(&item, bytes + (int64_t)k * step, sizeof item);                                     \
        values[k] = (double)(expression);                                                          \
    }                                                                                              \
    return

static void convert_native(const ms_array *array, const char *bytes, int64_t step, size_t count,
                           double *values) {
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

void ms_array_convert(const ms_array *array, const char *bytes, int64_t step, size_t count,
                      double *values) {
    if (!array->swapped)
        convert_native(array, bytes, step, count, values);
    for (size_t k = 0; array->swapped && k < count; k++) {
        char item[WIDEST] = "";
        for (size_t i = 0; i < array->item; i++)
            item[i] = (bytes + (int64_t)k * step)[array->item - 1 - i];
        convert_native(array, item, 0, 1, &values[k]);
    }
}

/* The axes of an array that are longer than 1, or two at least. */
typedef struct view {
    int rank;
    int64_t shape[MS_MAX_AXES], strides[MS_MAX_AXES];
    int64_t offset; /* of the first item */
} view;

static view squeeze(const ms_array *array) {
    int64_t packed[MS_MAX_AXES];
    int64_t stride = (int64_t)array->item;
    for (int k = 0; k < array->rank; k++) {
        int axis = array->column_major ? k : array->rank - 1 - k;
        packed[axis] = stride;
        stride *= array->shape[axis];
    }
    view result = {.shape = {1, 1}};
    for (int axis = 0; axis < array->rank; axis++)
        if (array->shape[axis] != 1) {
            result.shape[result.rank] = array->shape[axis];
            result.strides[result.rank++] = (array->strides ? array->strides : packed)[axis];
        }
    result.rank = MS_MAX(result.rank, 2);
    return result;
}

ms_status ms_ask_for_slice(const ms_reader *reader, const int64_t *shape, int64_t slices) {
    bool offers_layers = ms_offers_layers(reader) && reader->options->slice < 0;
    ms_status status =
        MS_ASK(reader->context, 0,
               "the array has shape (%lld, %lld, %lld), a stack of %lld matrices; "
               "choose one with `slice=I`, from 0 to %lld%s",
               (long long)shape[0], (long long)shape[1], (long long)shape[2], (long long)slices,
               (long long)slices - 1, offers_layers ? MS_OR_LAYERS : "");
    for (int64_t i = 0; i < MS_MIN(slices, MS_MAX_CHOICES); i++)
        ms_offer_choice(reader->context, "slice", (const char[]){(char)('0' + i), '\0'});
    if (offers_layers)
        ms_offer_layers(reader->context);
    return status;
}

/* The axis along which the matrices of a stack lie: 0 or 2. */
static int stack_axis(const ms_array *array, const view *stack) {
    bool first_two_match = stack->shape[0] == stack->shape[1];
    bool shape_tells = first_two_match != (stack->shape[1] == stack->shape[2]);
    return (shape_tells ? first_two_match : array->stacks_last) ? 2 : 0;
}

static view slice_of(const view *stack, int axis, int64_t slice) {
    int first = axis == 0;
    return (view){.rank = 2,
                  .shape = {stack->shape[first], stack->shape[first + 1]},
                  .strides = {stack->strides[first], stack->strides[first + 1]},
                  .offset = slice * stack->strides[axis]};
}

/* Narrows the view of a stack to one matrix. */
static ms_status select_matrix(ms_reader *reader, const ms_array *array, view *matrix) {
    int64_t slice = reader->options->slice;
    if (matrix->rank > 3)
        return MS_REFUSE(reader->context, 0, "the array has %d axes, and a stack of matrices has 3",
                         matrix->rank);
    reader->took_slice = matrix->rank == 3 || slice == 0;
    if (matrix->rank == 2)
        return MS_OK;
    int axis = stack_axis(array, matrix);
    if (slice < 0 || slice >= matrix->shape[axis])
        return ms_ask_for_slice(reader, matrix->shape, matrix->shape[axis]);
    ms_detail(reader, "slice %lld of %lld along the %s axis", (long long)slice,
              (long long)matrix->shape[axis], axis ? "last" : "first");
    *matrix = slice_of(matrix, axis, slice);
    return MS_OK;
}

/* A stream must be read in the order stored, and a square is best read so and turned in place.
 * Turning any other shape would take a second copy. */
static ms_status read_rows(ms_reader *reader, const ms_array *array, ms_items items,
                           const view *matrix) {
    bool turned = llabs(matrix->strides[0]) < llabs(matrix->strides[1]) &&
                  (!items.memory || matrix->shape[0] == matrix->shape[1]);
    size_t width = (size_t)matrix->shape[!turned];
    int64_t step = matrix->strides[!turned];
    ms_rows rows = ms_rows_begin(reader, width, (size_t)matrix->shape[turned]);
    for (int64_t r = 0; r < matrix->shape[turned]; r++) {
        int64_t offset = matrix->offset + r * matrix->strides[turned];
        double *values = NULL;
        MS_TRY(ms_rows_next(&rows, &values));
        if (items.memory)
            ms_array_convert(array, items.memory + offset, step, width, values);
        else
            MS_TRY(items.fetch(items.stream, offset, step, width, values));
        MS_TRY(ms_rows_keep(&rows));
    }
    MS_TRY(ms_rows_finish(&rows, true));
    return turned ? ms_transpose_grid(reader) : MS_OK;
}

/* For a stream in which the matrices' cells alternate. `line` has room for a row or a column of
 * each, whichever lies together. */
static ms_status deal_cells(ms_items items, const view *matrix, int64_t step, ms_content *slices,
                            size_t count, double *line) {
    int inner = matrix->strides[0] < matrix->strides[1] ? 0 : 1;
    size_t length = (size_t)matrix->shape[inner];
    size_t jumps[2] = {(size_t)matrix->shape[1], 1};
    for (int64_t r = 0; r < matrix->shape[!inner]; r++) {
        MS_TRY(items.fetch(items.stream, r * matrix->strides[!inner], step, length * count, line));
        for (size_t s = 0; s < count; s++)
            for (size_t k = 0; k < length; k++)
                slices[s].values[(size_t)r * jumps[!inner] + k * jumps[inner]] =
                    line[k * count + s];
    }
    return MS_OK;
}

static ms_status read_alternating(ms_reader *reader, const ms_array *array, ms_items items,
                                  const view *matrix, size_t count) {
    size_t rows = (size_t)matrix->shape[0];
    size_t columns = (size_t)matrix->shape[1];
    MS_TRY(ms_stack_check_size(reader, (double)count, 8.0 * (double)(rows * columns)));
    for (size_t s = 0; s < count; s++) {
        reader->content = (ms_content){.rows = (int32_t)rows,
                                       .columns = (int32_t)columns,
                                       .values = ms_allocate(rows * columns, sizeof(double)),
                                       .precision = ms_array_precision(array)};
        MS_TRY(reader->content.values ? ms_stack_push(reader, NULL)
                                      : MS_FAIL_MEMORY(reader->context));
    }
    double *line = ms_allocate(MS_MAX(rows, columns) * count, sizeof *line);
    ms_status status =
        line ? deal_cells(items, matrix, (int64_t)array->item, reader->stack->slices, count, line)
             : MS_FAIL_MEMORY(reader->context);
    free(line);
    return status;
}

/* Every matrix becomes a layer, in one pass over the items. */
static ms_status read_stack(ms_reader *reader, const ms_array *array, ms_items items,
                            const view *stack) {
    int axis = stack_axis(array, stack);
    int64_t count = stack->shape[axis];
    view matrix = slice_of(stack, axis, 0);
    double bytes = (double)matrix.shape[0] * (double)matrix.shape[1] * (double)array->item;
    MS_TRY(ms_check_size(reader, (double)matrix.shape[0], (double)matrix.shape[1], bytes));
    MS_TRY(ms_stack_check_size(reader, (double)count, bytes));
    ms_detail(reader, "stacked along the %s axis", axis ? "last" : "first");
    if (!items.memory && stack->strides[axis] == (int64_t)array->item)
        return read_alternating(reader, array, items, &matrix, (size_t)count);
    for (int64_t slice = 0; slice < count; slice++) {
        matrix = slice_of(stack, axis, slice);
        reader->content.precision = ms_array_precision(array);
        MS_TRY(read_rows(reader, array, items, &matrix));
        MS_TRY(ms_stack_push(reader, NULL));
        MS_TRY(ms_check_cancelled(reader->context));
    }
    return MS_OK;
}

ms_status ms_array_read(ms_reader *reader, const ms_array *array, ms_items items) {
    ms_content *content = &reader->content;
    const ms_load_options *options = reader->options;
    double count = ms_array_count(array);
    if (!ms_array_is_numeric(array))
        return MS_REFUSE(reader->context, 0,
                         "the array does not hold real numbers; convert it with astype(float)");
    if (count == 0)
        return MS_REFUSE(reader->context, 0, "the array is empty");
    if (count > 0x1p53)
        return ms_check_size(reader, count, 1, count);
    view matrix = squeeze(array);
    bool takes_all = array->rank >= 3 && ms_takes_all_slices(reader);
    if (takes_all && matrix.rank == 3)
        return read_stack(reader, array, items, &matrix);
    MS_TRY(select_matrix(reader, array, &matrix));
    double cells = (double)matrix.shape[0] * (double)matrix.shape[1];
    MS_TRY(ms_check_size(reader, (double)matrix.shape[0], (double)matrix.shape[1],
                         cells * (double)array->item));
    if (matrix.shape[1] == 1 && options->as != MS_AS_FEATURES && !options->points_only)
        return MS_REFUSE(reader->context, 0,
                         "the array is a vector of %.0f numbers; if it is a partition, the graph "
                         "comes first; else make a condensed matrix square with squareform, or use "
                         "`as=features`",
                         cells);
    ms_tell_reading(reader, "%lldx%lld numbers", (long long)matrix.shape[0],
                    (long long)matrix.shape[1]);
    if (reader->previewing)
        return MS_DONE;
    content->precision = ms_array_precision(array);
    MS_TRY(read_rows(reader, array, items, &matrix));
    if (takes_all && !options->windows && reader->stack->inputs == 1)
        return ms_stack_push(reader, NULL);
    return ms_array_take_edges(
        reader, &(ms_stored_grid){array, items.memory ? items.memory + matrix.offset : NULL,
                                  matrix.strides});
}
