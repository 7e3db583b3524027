/* Lines into cells between runs of blanks, which libcsv cannot do; and what both ways share. */
#include "io/stream/split.h"

#include <stdlib.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <modscope/support.h>

MS_INLINE bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

MS_INLINE bool ends_cell(char character) {
    return (unsigned char)character <= ' ' && (is_blank(character) || ms_ends_line(character));
}

ms_cell ms_trimmed(const char *begin, const char *end) {
    static const char no_break_space[] = "\xc2\xa0";
    while (end - begin >= 2 && memcmp(begin, no_break_space, 2) == 0)
        begin += 2;
    while (end > begin)
        if (is_blank(end[-1]))
            end--;
        else if (end - begin >= 2 && memcmp(end - 2, no_break_space, 2) == 0)
            end -= 2;
        else
            break;
    return (ms_cell){begin, (uint32_t)(end - begin), false};
}

/* Takes the cells of plain ASCII that end in a space, many at a time. Returns where the first other
 * cell begins, and sets *stop to a place in it before which it cannot end. */
MS_INLINE const char *take_plain_cells(ms_splitter *splitter, const char *at, size_t *count,
                                       const char **stop) {
    *stop = at;
#ifdef __SSE2__
    enum { STEP = 2 * sizeof(__m128i) };
    uint32_t others = 0;
    for (const char *block = at; !others && *count + STEP <= splitter->capacity; block += STEP) {
        uint32_t ends = 0;
        for (int half = 0; half < 2; half++) {
            __m128i bytes = _mm_loadu_si128((const __m128i *)block + half);
            /* Adding 5 turns { and all after it negative, as bytes past ASCII are already. */
            __m128i odd = _mm_or_si128(_mm_cmplt_epi8(bytes, _mm_set1_epi8('#' + 1)),
                                       _mm_add_epi8(bytes, _mm_set1_epi8(5)));
            ends |= (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(' ')))
                    << 16 * half;
            others |= (uint32_t)_mm_movemask_epi8(odd) << 16 * half;
        }
        others &= ~ends;
        *stop = block + (others ? __builtin_ctz(others) : STEP);
        for (ends &= others ^ (others - 1); ends; ends &= ends - 1) {
            const char *end = block + __builtin_ctz(ends);
            splitter->cells[*count] = (ms_cell){at, (uint32_t)(end - at), false};
            *count += end > at;
            at = end + 1;
        }
    }
#else
    (void)splitter, (void)count;
#endif
    return at;
}

/* The quote that is not doubled and has a blank after it, or else the end of the line. */
static const char *find_closing_quote(const char *at, bool *doubled) {
    for (; !ms_ends_line(*at) && !(*at == '"' && ends_cell(at[1])); at++)
        if (at[0] == '"' && at[1] == '"') {
            *doubled = true;
            at++;
        }
    return at;
}

/* A cell only shrinks as it loses its doubled quotes, so it is stored over its text. */
static void undouble_quotes(ms_source *source, ms_cell *cell) {
    char *text = source->buffer + (cell->text - source->buffer);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cell->length; i++) {
        i += text[i] == '"' && i + 1 < cell->length && text[i + 1] == '"';
        text[kept++] = text[i];
    }
    cell->length = kept;
}

/* Leaves *end where the line ends. */
static ms_split_outcome split_blanks(ms_splitter *splitter, const char **end) {
    const char *at = splitter->source->at;
    size_t count = 0;
    bool doubled = false;
    while (!ms_ends_line(*at)) {
        const char *stop = NULL;
        at = take_plain_cells(splitter, at, &count, &stop);
        while (is_blank(*at))
            at++;
        if (count > 0 && at[0] == '#' && is_blank(at[1]))
            at += strcspn(at, "\r\n");
        if (ms_ends_line(*at))
            break;
        if (count == splitter->capacity &&
            !MS_RESERVE(splitter->cells, splitter->capacity, count + 64))
            return MS_SPLIT_NO_MEMORY;
        const char *begin = at;
        if (*at == '"') {
            at = find_closing_quote(at + 1, &doubled);
            splitter->cells[count++] = (ms_cell){begin + 1, (uint32_t)(at - begin - 1), true};
            at += *at == '"';
            continue;
        }
        at = ms_begins_dictionary(at, count) ? at + strcspn(at, "\r\n") : MS_MAX(at, stop);
        while (!ends_cell(*at))
            at++;
        bool plain = (signed char)*begin > ' ' && (signed char)at[-1] > ' ';
        splitter->cells[count++] =
            plain ? (ms_cell){begin, (uint32_t)(at - begin), false} : ms_trimmed(begin, at);
    }
    *end = at;
    ms_split_outcome outcome = ms_check_line_end(splitter->source, at);
    for (size_t i = 0; doubled && outcome == MS_SPLIT_DONE && i < count; i++)
        if (splitter->cells[i].quoted)
            undouble_quotes(splitter->source, &splitter->cells[i]);
    splitter->record = (ms_record){.cells = splitter->cells, .count = count};
    return outcome;
}

ms_status ms_split_recover(ms_source *source, ms_split_outcome outcome) {
    if (outcome == MS_SPLIT_NEEDS_MORE)
        return ms_source_extend(source);
    if (outcome == MS_SPLIT_NO_MEMORY)
        return MS_FAIL_MEMORY(source->context);
    if (outcome == MS_SPLIT_UNCLOSED)
        return MS_REFUSE(source->context, source->line + 1, "a quote is not closed");
    return MS_REFUSE(source->context, source->line + 1,
                     "found a NUL byte: this is a binary format that modscope does not read, or "
                     "text that needs `encoding=UTF-16LE`");
}

ms_status ms_split(ms_splitter *splitter) {
    if (splitter->separator != MS_BLANKS)
        return ms_split_csv(splitter);
    ms_source *source = splitter->source;
    const char *end = NULL;
    for (ms_split_outcome outcome; (outcome = split_blanks(splitter, &end)) != MS_SPLIT_DONE;)
        MS_TRY(ms_split_recover(source, outcome));
    splitter->record.line = source->at < source->end ? ++source->line : 0;
    source->at = ms_after_line_end(end);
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
    free(splitter->cells);
    ms_batch_free(splitter->batch);
    *splitter = (ms_splitter){0};
}
