#include "io/formats/array.h"

#include <modscope/support.h>

#include "base/escape.h"
#include "base/numeric.h"

/* How much of the stream is converted at a time. */
enum { BLOCK_BYTES = 64 << 10 };

/* UTF-16 spells a character from FIRST_PAIRED on with a surrogate of each half. */
enum { HIGH_HALF = 0xd800, LOW_HALF = 0xdc00, SURROGATES = 0x400, FIRST_PAIRED = 0x10000 };
enum { REPLACEMENT = 0xfffd };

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

typedef struct cursor {
    ms_source *source;
    const ms_array *array;
    int64_t origin; /* where the items begin in the source */
} cursor;

/* Makes the window begin at `offset` among the items, and hold `size` bytes. */
static ms_status reach(const cursor *items, int64_t offset, size_t size) {
    ms_source *source = items->source;
    while (source->pulled < items->origin + offset && !source->ended) {
        source->at = source->end;
        MS_TRY(ms_source_fill(source, 1));
    }
    if (source->pulled >= items->origin + offset) {
        source->at += items->origin + offset - position_of(source);
        MS_TRY(ms_source_fill(source, size));
        if (ms_source_held(source) >= size)
            return MS_OK;
    }
    return refuse_truncated(source, items->array, source->pulled - items->origin);
}

static ms_status fetch(void *stream, int64_t offset, int64_t step, size_t count, double *values) {
    const cursor *items = stream;
    size_t most = BLOCK_BYTES / (size_t)MS_MAX(step, 1) + 1;
    for (size_t done = 0; done < count; done += most) {
        size_t block = MS_MIN(count - done, most);
        MS_TRY(reach(items, offset + (int64_t)done * step,
                     (block - 1) * (size_t)step + items->array->item));
        ms_array_convert(items->array, items->source->at, step, block, values + done);
    }
    return MS_OK;
}

static ms_status reach_end(const cursor *items) {
    return reach(items, (int64_t)ms_array_count(items->array) * (int64_t)items->array->item, 0);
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
    cursor items = {source, array, position_of(source)};
    MS_TRY(fetch(&items, 0, (int64_t)array->item, (size_t)count, *values));
    return ms_source_drain(source);
}

ms_status ms_array_read_content(ms_reader *reader, ms_source *source, const ms_array *array) {
    if (ms_array_is_numeric(array))
        MS_TRY(ms_array_check(reader, source, array));
    cursor items = {source, array, position_of(source)};
    bool whole = ms_array_may_have_long_ids(array, source->at, ms_source_held(source));
    if (whole) {
        double bytes = ms_array_count(array) * (double)array->item;
        MS_TRY(ms_check_size(reader, 1, 1, bytes));
        MS_TRY(reach(&items, 0, (size_t)bytes));
    }
    MS_TRY(ms_array_read(reader, array, (ms_items){whole ? source->at : NULL, fetch, &items}));
    MS_TRY(reach_end(&items));
    return ms_source_drain(source);
}

static uint32_t unit_at(const ms_array *unit, const char *bytes) {
    enum { LAST_POINT = 0x10ffff };
    double value = 0;
    ms_array_convert(unit, bytes, 0, 1, &value);
    return value >= 0 && value <= LAST_POINT ? (uint32_t)value : REPLACEMENT;
}

static bool is_surrogate(uint32_t point, uint32_t half) {
    return point >= half && point < half + SURROGATES;
}

ms_status ms_array_add_text(const ms_reader *reader, ms_names **texts, const ms_array *unit,
                            const char *bytes, size_t size) {
    char text[MS_MAX_NAME + 4];
    size_t length = 0;
    for (size_t at = 0; at + unit->item <= size && length <= MS_MAX_NAME; at += unit->item) {
        uint32_t point = unit_at(unit, bytes + at);
        if (point == 0)
            break;
        uint32_t next = at + 2 * unit->item <= size ? unit_at(unit, bytes + at + unit->item) : 0;
        if (is_surrogate(point, HIGH_HALF) && is_surrogate(next, LOW_HALF)) {
            point = FIRST_PAIRED + (point - HIGH_HALF) * SURROGATES + (next - LOW_HALF);
            at += unit->item;
        } else if (is_surrogate(point, HIGH_HALF) || is_surrogate(point, LOW_HALF)) {
            point = REPLACEMENT;
        }
        if (unit->item == 1)
            text[length++] = bytes[at];
        else
            length += ms_utf8_encode(point, text + length);
    }
    return ms_add_name(reader, texts, (ms_cell){text, (uint32_t)length, true}, 0);
}
