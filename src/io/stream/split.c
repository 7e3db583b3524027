/* Lines into cells. Plain and simply quoted cells are found by a vector scan; a record with any
 * other use of quotes goes to libcsv. */
#include <csv.h>
#include <stdlib.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/memory.h"
#include "base/numeric.h"
#include "io/stream/split.h"

typedef enum outcome { SPLIT, NEEDS_MORE, NEEDS_LIBCSV, UNCLOSED, NO_MEMORY } outcome;

/* The first `stop` or control character up to CR, which includes the NUL after the window. */
MS_INLINE const char *find_stop(const char *at, char stop) {
#ifdef __SSE2__
    for (;; at += sizeof(__m128i)) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        __m128i control = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8('\r')), bytes);
        int found =
            _mm_movemask_epi8(_mm_or_si128(control, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(stop))));
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#else
    while (*at != stop && (unsigned char)*at > '\r')
        at++;
    return at;
#endif
}

MS_INLINE bool ends_line(char character) {
    return character == '\n' || character == '\r' || character == '\0';
}

static const char *after_line_end(const char *at) {
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0');
}

MS_INLINE bool is_blank(char character, char separator) {
    return character == ' ' || (character == '\t' && separator != '\t');
}

MS_INLINE bool ends_cell(char character, char separator) {
    return character == separator || ends_line(character) ||
           (separator == MS_BLANKS && character == '\t');
}

/* Spreadsheets leave no-break spaces around cells, too. */
static ms_cell trimmed(const char *begin, const char *end) {
    while (end - begin >= 2 && memcmp(begin, "\xc2\xa0", 2) == 0)
        begin += 2;
    while (end > begin)
        if (is_blank(end[-1], ' '))
            end--;
        else if (end - begin >= 2 && memcmp(end - 2, "\xc2\xa0", 2) == 0)
            end -= 2;
        else
            break;
    return (ms_cell){begin, (uint32_t)(end - begin), false};
}

MS_INLINE bool add_cell(ms_splitter *splitter, size_t count, ms_cell cell) {
    if (count == splitter->capacity &&
        !MS_RESERVE(splitter->record.cells, splitter->capacity, count + 64))
        return false;
    splitter->record.cells[count] = cell;
    return true;
}

/* Takes the cells that end in a separator and need no trimming or unquoting, many at a time, and
 * returns where the first other cell begins. */
MS_INLINE const char *take_simple_cells(ms_splitter *splitter, const char *at, size_t *count) {
#ifdef __SSE2__
    enum { STEP = 2 * sizeof(__m128i) };
    const __m128i separator = _mm_set1_epi8(splitter->separator);
    const bool keeps_empty = splitter->separator != MS_BLANKS;
    ms_cell *cells = splitter->record.cells;
    size_t taken = *count;
    uint32_t others = splitter->separator == MS_WHOLE_LINES;
    for (const char *block = at; !others && taken + STEP <= splitter->capacity; block += STEP) {
        uint32_t ends = 0;
        for (int half = 0; half < 2; half++) {
            __m128i bytes = _mm_loadu_si128((const __m128i *)block + half);
            /* Adding 5 turns { and all that follows it negative, as bytes past ASCII are already.
             */
            __m128i odd = _mm_or_si128(_mm_cmplt_epi8(bytes, _mm_set1_epi8('#' + 1)),
                                       _mm_add_epi8(bytes, _mm_set1_epi8(5)));
            ends |= (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, separator)) << 16 * half;
            others |= (uint32_t)_mm_movemask_epi8(odd) << 16 * half;
        }
        others &= ~ends;
        for (ends &= others ^ (others - 1); ends; ends &= ends - 1) {
            const char *end = block + __builtin_ctz(ends);
            cells[taken] = (ms_cell){at, (uint32_t)(end - at), false};
            taken += keeps_empty | (end > at);
            at = end + 1;
        }
    }
    *count = taken;
#else
    (void)splitter, (void)count;
#endif
    return at;
}

/* Leaves *end where the line ends. */
static outcome split_plain(ms_splitter *splitter, const char **end) {
    const char separator = splitter->separator;
    const char *at = splitter->source->at;
    size_t count = 0;
    for (;; at++) {
        at = take_simple_cells(splitter, at, &count);
        while (is_blank(*at, separator))
            at++;
        if (separator == MS_BLANKS && count > 0 && at[0] == '#' && is_blank(at[1], separator))
            at += strcspn(at, "\r\n");
        if ((count == 0 || separator == MS_BLANKS) && ends_line(*at))
            break;
        const char *begin = at;
        ms_cell cell;
        if (*at == '"') {
            at = find_stop(at + 1, '"');
            if (*at != '"' || !ends_cell(at[1], separator))
                return NEEDS_LIBCSV;
            cell = (ms_cell){begin + 1, (uint32_t)(at++ - begin - 1), true};
        } else {
            /* NetworkX ends an edge with a dictionary, whose commas and blanks divide nothing. */
            at = *at == '{' && count == 2 && (at[1] == '\'' || at[1] == '}')
                     ? at + strcspn(at, "\r\n")
                     : find_stop(at, separator);
            while (!ends_cell(*at, separator))
                at = find_stop(at + 1, separator);
            cell = (ms_cell){begin, (uint32_t)(at - begin), false};
            if (at > begin && ((signed char)at[-1] <= ' ' || *begin == '\xc2'))
                cell = trimmed(begin, at);
        }
        if (!add_cell(splitter, count++, cell))
            return NO_MEMORY;
        if (ends_line(*at))
            break;
    }
    splitter->record.count = count;
    *end = at;
    return SPLIT;
}

typedef struct unquoting {
    ms_splitter *splitter;
    char *store; /* NULL while only the record's end is sought */
    bool ended, failed;
} unquoting;

static void take_field(void *text, size_t length, void *data) {
    unquoting *state = data;
    ms_splitter *splitter = state->splitter;
    if (!state->store || (length == 0 && splitter->separator == MS_BLANKS))
        return;
    if (length)
        memcpy(state->store, text, length);
    ms_cell cell = {state->store, (uint32_t)length, true};
    state->failed |= !add_cell(splitter, splitter->record.count, cell);
    splitter->record.count += !state->failed;
    state->store += length;
}

static void end_record(int character, void *data) {
    (void)character;
    ((unquoting *)data)->ended = true;
}

/* Feeds libcsv a line at a time until the record ends, and counts the line ends within it. */
static outcome feed(unquoting *state, const char **end, int64_t *breaks) {
    const ms_source *source = state->splitter->source;
    char separator = state->splitter->separator;
    bool one_line = separator == MS_BLANKS || *source->at == '#' || *source->at == '%';
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator == MS_WHOLE_LINES ? '\0' : (unsigned char)separator);
    csv_set_blk_size(&parser, MS_MAX_NAME);
    outcome result = SPLIT;
    *breaks = -1;
    for (const char *at = source->at; result == SPLIT && !state->ended; ++*breaks) {
        *end = at + strcspn(at, "\r\n");
        const char *next = after_line_end(*end);
        size_t length = (size_t)((one_line ? *end : next) - at);
        if (*end + 1 >= source->end && !source->ended)
            result = NEEDS_MORE;
        else if (csv_parse(&parser, at, length, take_field, end_record, state) != length)
            result = NO_MEMORY;
        else if (!one_line && **end == '\0' &&
                 csv_parse(&parser, "\n", 1, take_field, end_record, state) && !state->ended)
            result = UNCLOSED;
        else if (one_line || **end == '\0')
            state->ended = csv_fini(&parser, take_field, end_record, state) == 0;
        at = next;
    }
    csv_free(&parser);
    return state->failed ? NO_MEMORY : result;
}

/* Cells only shrink as they lose their quotes, so they are stored over the text that they were. */
static outcome split_quoted(ms_splitter *splitter, const char **end, int64_t *breaks) {
    outcome result = feed(&(unquoting){.splitter = splitter}, end, breaks);
    if (result != SPLIT)
        return result;
    ms_source *source = splitter->source;
    splitter->record.count = 0;
    char *store = source->buffer + (source->at - source->buffer);
    bool marked = *store == '#' || *store == '%';
    result = feed(&(unquoting){.splitter = splitter, .store = store}, end, breaks);
    if (splitter->record.count > 0 && marked)
        splitter->record.cells[0].quoted = false;
    return result;
}

ms_status ms_split(ms_splitter *splitter) {
    ms_source *source = splitter->source;
    const char *end = NULL;
    int64_t breaks = 0;
    outcome result = NEEDS_MORE;
    for (;;) {
        result = split_plain(splitter, &end);
        if (result == NEEDS_LIBCSV)
            result = split_quoted(splitter, &end, &breaks);
        else if (result == SPLIT && end + 1 >= source->end && !source->ended)
            result = NEEDS_MORE;
        if (result != NEEDS_MORE)
            break;
        MS_TRY(ms_source_extend(source));
    }
    if (result == NO_MEMORY)
        return MS_FAIL_MEMORY(source->context);
    if (*end == '\0' && end < source->end)
        return MS_REFUSE(source->context, source->line + 1,
                         "found a NUL byte: this is a binary format that modscope does not read, "
                         "or text that needs `encoding=UTF-16LE`");
    if (result == UNCLOSED)
        return MS_REFUSE(source->context, source->line + 1, "a quote is not closed");
    splitter->record.line = source->at < source->end ? source->line + 1 : 0;
    source->line += breaks + (source->at < source->end);
    source->at = after_line_end(end);
    return MS_OK;
}

ms_status ms_split_data(ms_splitter *splitter) {
    const ms_record *record = &splitter->record;
    do
        MS_TRY(ms_split(splitter));
    while (record->line && (record->count == 0 || ms_cell_is_marked(record->cells[0])));
    return MS_OK;
}

void ms_splitter_release(ms_splitter *splitter) {
    free(splitter->record.cells);
    splitter->record = (ms_record){0};
    splitter->capacity = 0;
}
