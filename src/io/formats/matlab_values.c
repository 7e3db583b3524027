/* What a MATLAB variable holds: a matrix, a stack of them, or names. */
#include "io/formats/matio_api.h"

#ifdef HAVE_MATIO
#include <math.h>

#include "base/escape.h"
#include "dataset/layers/stack.h"

/* Only numbers and text get a kind. */
static ms_array type_of(const ms_matio *api, enum matio_types type) {
    static const char kinds[] = {
        [MAT_T_INT8] = 'i',  [MAT_T_UINT8] = 'u',  [MAT_T_INT16] = 'i',  [MAT_T_UINT16] = 'u',
        [MAT_T_INT32] = 'i', [MAT_T_UINT32] = 'u', [MAT_T_SINGLE] = 'f', [MAT_T_DOUBLE] = 'f',
        [MAT_T_INT64] = 'i', [MAT_T_UINT64] = 'u', [MAT_T_UTF8] = 'u',   [MAT_T_UTF16] = 'u',
        [MAT_T_UTF32] = 'u'};
    ms_array array = {.column_major = true, .stacks_last = true};
    if ((size_t)type < sizeof kinds && kinds[type]) {
        array.kind = kinds[type];
        array.item = api->SizeOf(type);
    }
    return array;
}

/* Before a variable is read, its class is known but not the type that it is stored in. */
static ms_array describe_plain(const ms_matio *api, const matvar_t *variable) {
    if (!variable)
        return (ms_array){0};
    bool numeric = variable->class_type >= MAT_C_SPARSE && variable->class_type <= MAT_C_UINT64;
    ms_array array = type_of(api, variable->data ? variable->data_type : MAT_T_DOUBLE);
    if (!numeric || variable->isComplex || variable->rank > MS_MAX_AXES)
        array.kind = '\0';
    array.rank = variable->dims ? MS_MIN(variable->rank, MS_MAX_AXES) : 0;
    for (int axis = 0; axis < array.rank; axis++)
        array.shape[axis] = (int64_t)variable->dims[axis];
    return array;
}

static bool has_members(ms_matlab_value value) {
    return value.field || value.variable->class_type == MAT_C_CELL;
}

static int64_t count_members(ms_matlab_value value) {
    ms_array array = describe_plain(value.api, value.variable);
    double count = ms_array_count(&array);
    return value.variable->data && count <= INT32_MAX ? (int64_t)count : 0;
}

/* In MATLAB's linear order, or NULL. */
static const matvar_t *member_of(ms_matlab_value value, int64_t index) {
    if (index >= count_members(value))
        return NULL;
    return value.field
               ? value.api->VarGetStructFieldByName(value.variable, value.field, (size_t)index)
               : value.api->VarGetCell(value.variable, (int)index);
}

ms_array ms_matlab_describe(ms_matlab_value value) {
    ms_array array = describe_plain(value.api, value.variable);
    if (value.variable->class_type == MAT_C_CHAR && array.rank == 2)
        return (ms_array){.kind = 'U', .rank = 1, .shape = {array.shape[0]}};
    if (!has_members(value))
        return array;
    const matvar_t *first = member_of(value, 0);
    array = describe_plain(value.api, first);
    if (first && first->class_type == MAT_C_CHAR)
        return (ms_array){.kind = 'U', .rank = 1, .shape = {count_members(value)}};
    if (!array.kind || array.rank != 2 || array.shape[0] < 2 || array.shape[1] < 2)
        return (ms_array){0};
    return (ms_array){.kind = 'f',
                      .item = sizeof(double),
                      .column_major = true,
                      .stacks_last = true,
                      .is_stack = true,
                      .rank = 3,
                      .shape = {array.shape[0], array.shape[1], count_members(value)}};
}

static bool is_whole_sparse(const mat_sparse_t *sparse, const ms_array *array) {
    if (array->rank != 2 || sparse->njc <= array->shape[1] || sparse->jc[0] != 0)
        return false;
    for (int64_t column = 0; column < array->shape[1]; column++)
        if (sparse->jc[column] > sparse->jc[column + 1])
            return false;
    size_t count = sparse->jc[array->shape[1]];
    if (count > sparse->nir || count > sparse->ndata)
        return false;
    for (size_t k = 0; k < count; k++)
        if (sparse->ir[k] >= array->shape[0])
            return false;
    return true;
}

/* Whether a variable that has been read holds all the numbers that its shape promises. */
static bool is_whole(const matvar_t *variable, const ms_array *array) {
    if (!variable || !variable->data || !ms_array_is_numeric(array))
        return false;
    return variable->class_type == MAT_C_SPARSE
               ? is_whole_sparse(variable->data, array)
               : ms_array_count(array) * (double)array->item <= (double)variable->nbytes;
}

static double number_at(const ms_array *array, const void *items, size_t index) {
    double number = 0;
    ms_array_convert(array, (const char *)items + index * array->item, 0, 1, &number);
    return number;
}

static ms_status read_sparse(ms_reader *reader, const mat_sparse_t *sparse, const ms_array *array) {
    MS_TRY(
        ms_begin_entries(reader, (double)array->shape[0], (double)array->shape[1], sparse->ndata));
    for (int32_t column = 0; column < reader->content.columns; column++)
        for (size_t k = sparse->jc[column]; k < sparse->jc[column + 1]; k++)
            if (!ms_arcs_add(&reader->content.arcs, ms_arc((int32_t)sparse->ir[k], column),
                             number_at(array, sparse->data, k)))
                return MS_FAIL_MEMORY(reader->context);
    return MS_OK;
}

static ms_status read_matrix(ms_reader *reader, const ms_matio *api, const matvar_t *variable) {
    ms_array array = describe_plain(api, variable);
    if (!variable || !ms_array_is_numeric(&array) || ms_array_count(&array) == 0)
        return MS_REFUSE(reader->context, 0,
                         "that is no matrix of real numbers; choose another with `variable=NAME`, "
                         "or with `slice=I` in a stack");
    if (!is_whole(variable, &array))
        return ms_matlab_refuse(reader->context);
    if (variable->class_type == MAT_C_SPARSE)
        return read_sparse(reader, variable->data, &array);
    return ms_array_read(reader, &array, (ms_items){.memory = variable->data});
}

static ms_status read_members(ms_reader *reader, ms_matlab_value value, int64_t count) {
    MS_TRY(ms_stack_check_size(reader, (double)count, 0));
    for (int64_t i = 0; i < count; i++) {
        const matvar_t *member = member_of(value, i);
        ms_array array = describe_plain(value.api, member);
        if (!array.kind || array.rank != 2 || ms_array_count(&array) == 0)
            return MS_REFUSE(reader->context, 0,
                             "item %lld of the stack is no matrix of real numbers; take it out",
                             (long long)i);
        MS_TRY(read_matrix(reader, value.api, member));
        MS_TRY(ms_stack_push(reader, NULL));
    }
    return MS_OK;
}

/* Each matrix is read for itself: they may differ in size, and may stay sparse. */
ms_status ms_matlab_read_numbers(ms_reader *reader, ms_matlab_value value) {
    ms_array stack = ms_matlab_describe(value);
    if (!stack.is_stack)
        return read_matrix(reader, value.api, value.variable);
    if (ms_takes_all_slices(reader))
        return read_members(reader, value, stack.shape[2]);
    int64_t slice = MS_MAX(reader->options->slice, stack.shape[2] == 1 ? 0 : -1);
    if (slice < 0 || slice >= stack.shape[2])
        return ms_ask_for_slice(reader, stack.shape, stack.shape[2]);
    MS_TRY(read_matrix(reader, value.api, member_of(value, slice)));
    ms_detail(reader, "slice %lld of %lld", (long long)slice, (long long)stack.shape[2]);
    reader->took_slice = true;
    return MS_OK;
}

/* Turns units of text into code points, and returns how many. Only UTF-8 takes several for one. */
static size_t decode(const matvar_t *matrix, const ms_array *unit, size_t count, uint32_t *points) {
    size_t made = 0;
    for (size_t at = 0; at < count; made++) {
        char bytes[5] = "";
        if (matrix->data_type == MAT_T_UTF8)
            memcpy(bytes, (const char *)matrix->data + at, MS_MIN(count - at, sizeof bytes - 1));
        size_t length = *bytes ? ms_utf8_decode(bytes, &points[made]) : 0;
        if (length == 0)
            points[made] = (uint32_t)fmin(fabs(number_at(unit, matrix->data, at)), UINT32_MAX);
        at += MS_MAX(length, 1);
    }
    return made;
}

/* A matrix of characters is stored by columns, and its shorter rows are padded with blanks. */
static ms_status read_character_rows(ms_reader *reader, const ms_matio *api,
                                     const matvar_t *matrix) {
    ms_array unit = type_of(api, matrix->data_type);
    size_t rows = matrix->dims[0];
    size_t count = unit.kind && matrix->data ? matrix->nbytes / unit.item : 0;
    ms_pool pool = {0};
    uint32_t *points = MS_TAKE(&pool, points, count);
    uint32_t *row = MS_TAKE(&pool, row, count / rows + 1);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(reader->context) : MS_OK;
    if (status == MS_OK)
        count = decode(matrix, &unit, count, points);
    for (size_t i = 0; status == MS_OK && i < rows; i++) {
        size_t length = count / rows;
        for (size_t j = 0; j < length; j++)
            row[j] = points[j * rows + i];
        while (length > 0 && row[length - 1] == ' ')
            length--;
        status = ms_array_add_text(reader, &reader->content.row_names,
                                   &(ms_array){.kind = 'u', .item = sizeof *row}, (const char *)row,
                                   length * sizeof *row);
    }
    ms_pool_release(&pool);
    return status;
}

ms_status ms_matlab_read_names(ms_reader *reader, ms_matlab_value value) {
    if (!has_members(value))
        return read_character_rows(reader, value.api, value.variable);
    for (int32_t i = 0; i < reader->content.rows; i++) {
        const matvar_t *cell = member_of(value, i);
        bool text = cell && cell->class_type == MAT_C_CHAR && cell->data;
        ms_array unit = type_of(value.api, text ? cell->data_type : MAT_T_UTF8);
        MS_TRY(ms_array_add_text(reader, &reader->content.row_names, &unit, text ? cell->data : "",
                                 text && unit.kind ? cell->nbytes : 0));
    }
    return MS_OK;
}
#endif
