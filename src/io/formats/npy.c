/* NumPy's .npy: a header that is a Python dictionary, and then the items. */
#include <stdlib.h>

#include "base/numeric.h"
#include "io/formats/array.h"

enum { MAX_HEADER = 4096, MAGIC = 6 };

/* The text after 'key': and any blanks, or the empty string. */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_shape(const char *at, ms_array *array) {
    if (*at++ != '(')
        return false;
    for (;;) {
        at += strspn(at, ", L");
        size_t digits = strspn(at, "0123456789");
        uint64_t length = 0;
        if (array->rank == MS_MAX_AXES || digits > 18 || !ms_parse_unsigned(at, digits, &length))
            return *at == ')';
        array->shape[array->rank++] = (int64_t)length;
        at += digits;
    }
}

/* A structured type is left without a kind. */
static void parse_type(const char *at, ms_array *array) {
    uint64_t size = 0;
    if (strncmp(at, "|O", 2) == 0)
        array->kind = 'O';
    if (!at[0] || !strchr("<>|=", at[0]) || !at[1] ||
        !ms_parse_unsigned(at + 2, strspn(at + 2, "0123456789"), &size) || size > MS_MAX_NAME)
        return;
    array->kind = at[1];
    array->item = array->kind == 'U' ? 4 * size : size;
    array->swapped = at[0] == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '<' : '>');
}

static bool matches_npy(const ms_source *source) {
    return ms_source_begins(source, "\x93NUMPY", MAGIC);
}

ms_status ms_npy_read_header(ms_source *source, ms_array *array) {
    *array = (ms_array){0};
    MS_TRY(ms_source_fill(source, MAGIC + 6));
    if (!matches_npy(source))
        return MS_REFUSE(source->context, 0,
                         "the data is not a NumPy array; save it with numpy.save");
    const unsigned char *bytes = (const unsigned char *)source->at;
    size_t first = bytes[MAGIC] == 1 ? MAGIC + 4 : MAGIC + 6;
    size_t length = 0;
    for (size_t i = first; i-- > MAGIC + 2;)
        length = length << 8 | bytes[i];
    if (length > MAX_HEADER)
        return MS_REFUSE(
            source->context, 0,
            "the array's header is too long for plain numbers; save it with astype(float)");
    MS_TRY(ms_source_fill(source, first + length));
    if (ms_source_held(source) < first + length)
        return MS_REFUSE(source->context, 0,
                         "the array is truncated within its header; copy or save it again");
    char header[MAX_HEADER + MS_PADDING] = "";
    memcpy(header, source->at + first, length);
    source->at += first + length;
    parse_type(value_of(header, "descr"), array);
    array->column_major = *value_of(header, "fortran_order") == 'T';
    if (!parse_shape(value_of(header, "shape"), array))
        return MS_REFUSE(
            source->context, 0,
            "the array's header gives no shape of up to %d axes; save a matrix, or a stack of them",
            MS_MAX_AXES);
    return MS_OK;
}

ms_status ms_npy_read_texts(ms_reader *reader, ms_source *source, const ms_array *array,
                            ms_names **texts) {
    double count = ms_array_count(array);
    if (count == 0 || array->item == 0)
        return MS_REFUSE(reader->context, 0, "the array is empty");
    MS_TRY(ms_array_check(reader, source, array));
    MS_TRY(ms_check_size(reader, count, 1, count));
    ms_array unit = {.kind = 'u', .item = array->kind == 'U' ? 4 : 1, .swapped = array->swapped};
    for (int32_t i = 0; i < (int32_t)count; i++) {
        MS_TRY(ms_source_fill(source, array->item));
        if (ms_source_held(source) < array->item)
            return MS_REFUSE(reader->context, 0, "the array is truncated; copy or save it again");
        MS_TRY(ms_array_add_text(reader, texts, &unit, source->at, array->item));
        source->at += array->item;
    }
    return ms_source_drain(source);
}

static ms_status read_npy(ms_reader *reader) {
    ms_array array;
    MS_TRY(ms_npy_read_header(reader->source, &array));
    ms_detail(reader, "NumPy array");
    return ms_array_read_content(reader, reader->source, &array);
}

const ms_format ms_format_npy = {"npy", false, matches_npy, read_npy};
