/* Records with a separator, split by libcsv.
 *
 * The window is cut at line ends into chunks, which are split at once and handed out in order. A
 * cut may fall within quotes, so a chunk counts only if it begins where the one before it stopped.
 */
#include <csv.h>
#include <math.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "io/stream/split.h"

/* A chunk takes far longer than waking its thread, and its cells stay in the cache. With
 * more chunks than these, the time goes to the one thread that reads the cells. */
enum { CHUNK_BYTES = 128 << 10, MOST_CHUNKS = 8, CACHE_LINE = 64 };

typedef struct split_record {
    const char *next; /* where the following record begins */
    uint32_t cells, lines;
} split_record;

typedef struct chunk {
    const ms_source *source;
    char separator, decimal_mark;
    const char *begin, *limit; /* it holds the records that begin between these */
    const char *end;           /* of the last whole record */
    ms_split_outcome outcome;  /* why it ends before its limit, if it does */
    ms_cell *cells;
    double *numbers; /* for each cell, if there is a decimal mark */
    split_record *records;
    size_t cell_count, cell_capacity, number_capacity, record_count, record_capacity;
    ms_pool copies; /* of the cells that differ from their text in the window */
    /* The record being split. */
    size_t first_cell;
    const char *field; /* where the next one begins, or NULL once quotes have hidden that */
    bool one_line;     /* it ends with its line, even within quotes */
    bool complete;     /* any more fields are part of the last cell */
    bool quoting;      /* the lines so far end within quotes */
    bool ended;
    char apart[CACHE_LINE]; /* from the next chunk, which another thread writes */
} chunk;

struct ms_batch {
    chunk chunks[MOST_CHUNKS];
    int workers;
    ms_team *team;
    size_t count;               /* of the chunks that count */
    size_t chunk, record, cell; /* the next to hand out */
};

MS_INLINE const char *skip_blanks(const char *at, char separator) {
    while (*at == ' ' || (*at == '\t' && separator != '\t'))
        at++;
    return at;
}

MS_INLINE void add_cell(chunk *part, ms_cell cell) {
    if (part->cell_count < part->cell_capacity ||
        MS_RESERVE(part->cells, part->cell_capacity, part->cell_count + 64))
        part->cells[part->cell_count++] = cell;
    else
        part->outcome = MS_SPLIT_NO_MEMORY;
}

/* libcsv does not say whether a field was quoted, and reuses its buffer. So each field is found
 * again in the window, which stays as it is, and copied only if its quotes were doubled. */
__attribute__((noinline)) static void take_any_field(chunk *part, const char *text, size_t length) {
    if (part->complete)
        return;
    const char *at = part->field ? skip_blanks(part->field, part->separator) : NULL;
    if (at && ms_begins_dictionary(at, part->cell_count - part->first_cell)) {
        add_cell(part, ms_trimmed(at, at + strcspn(at, "\r\n")));
        part->complete = part->one_line = true;
        part->field = NULL;
    } else if (at && *at != '"') {
        add_cell(part, ms_trimmed(at, at + length));
        part->field = skip_blanks(at + length, part->separator) + 1;
    } else if (at && !(length && memchr(text, '"', length))) {
        add_cell(part, (ms_cell){at + 1, (uint32_t)length, true});
        part->field = skip_blanks(at + length + 2, part->separator) + 1;
    } else {
        char *copy = MS_TAKE(&part->copies, copy, length + MS_PADDING);
        if (copy && length)
            memcpy(copy, text, length);
        add_cell(part, (ms_cell){copy, (uint32_t)length, true});
        part->field = NULL;
    }
}

/* Nearly every field begins and ends in plain ASCII, with nothing around it. */
static void take_field(void *text, size_t length, void *data) {
    chunk *part = data;
    const char *at = part->field;
    if (at && length && *at > '"' && *at < '{' && (signed char)at[length - 1] > ' ' &&
        at[length] != ' ' && (at[length] != '\t' || part->separator == '\t') &&
        part->cell_count < part->cell_capacity) {
        part->cells[part->cell_count++] = (ms_cell){at, (uint32_t)length, false};
        part->field = at + length + 1;
    } else {
        take_any_field(part, text, length);
    }
}

static void end_record(int character, void *data) {
    (void)character;
    ((chunk *)data)->ended = true;
}

static bool feed(chunk *part, struct csv_parser *parser, const char *text, size_t length) {
    return csv_parse(parser, text, length, take_field, end_record, part) == length;
}

static bool begins_cell(const chunk *part, const char *line, const char *at) {
    while (at > line && skip_blanks(at - 1, part->separator) != at - 1)
        at--;
    return at == line || at[-1] == part->separator;
}

/* Whether what follows a quote, up to a separator, lies outside the quotes. Otherwise that quote
 * is one within the cell that its writer did not double. */
static bool is_bare_tail(ms_cell tail) {
    size_t quotes = 0;
    for (uint32_t i = 0; i < tail.length; i++)
        quotes += tail.text[i] == '"';
    return quotes % 2 == 0 && tail.text[tail.length - 1] != '"';
}

/* Feeds it as the end of a quoted cell. */
static bool feed_tail(chunk *part, struct csv_parser *parser, const char *at, const char *end) {
    part->field = NULL;
    bool fed = true;
    for (; fed && at < end; at++)
        fed = feed(part, parser, at, 1) && (*at != '"' || feed(part, parser, at, 1));
    return fed && feed(part, parser, "\"", 1);
}

/* In a cell such as "x" text, libcsv would look on for a closing quote, where pandas and R read
 * x text. So it is given that quote after the text. */
static bool feed_line(chunk *part, struct csv_parser *parser, const char *line, const char *end) {
    const char *fed = line;
    for (const char *at = line; at < end && (at = memchr(at, '"', (size_t)(end - at))); at++) {
        if (!part->quoting) {
            part->quoting = begins_cell(part, line, at);
            continue;
        }
        if (at[1] == '"') {
            at++;
            continue;
        }
        const char *stop = at + 1;
        while (stop < end && *stop != part->separator)
            stop++;
        ms_cell tail = ms_trimmed(at + 1, stop);
        part->quoting = tail.length && !is_bare_tail(tail);
        if (part->quoting || !tail.length)
            continue;
        if (!feed(part, parser, fed, (size_t)(at - fed)) ||
            !feed_tail(part, parser, at + 1, tail.text + tail.length))
            return false;
        fed = at = stop;
    }
    return feed(part, parser, fed, (size_t)(end - fed));
}

/* libcsv finds an empty cell between the two. */
static void join_colons(chunk *part) {
    size_t kept = part->first_cell;
    for (size_t c = kept; c < part->cell_count; c++)
        if (part->cells[c].length)
            part->cells[kept++] = part->cells[c];
    part->cell_count = kept;
}

/* Feeds libcsv a line at a time, to count the lines, until the record at the chunk's end is whole.
 */
static ms_split_outcome split_record_at_end(chunk *part, struct csv_parser *parser,
                                            split_record *record) {
    const char *at = part->field = part->end;
    const char *first = skip_blanks(at, part->separator);
    part->first_cell = part->cell_count;
    part->one_line = *first == '#' || *first == '%';
    part->complete = part->quoting = false;
    part->ended = ms_ends_line(*first); /* libcsv passes over an empty line */
    for (record->lines = 1;; record->lines++, at = record->next) {
        const char *end = at + strcspn(at, "\r\n");
        ms_split_outcome outcome = ms_check_line_end(part->source, end);
        if (outcome != MS_SPLIT_DONE)
            return outcome;
        record->next = ms_after_line_end(end);
        size_t ending = (size_t)(record->next - end);
        if (!feed_line(part, parser, at, end))
            return MS_SPLIT_NO_MEMORY;
        if (part->one_line)
            csv_fini(parser, take_field, end_record, part);
        else if (!feed(part, parser, ending ? end : "\n", MS_MAX(ending, 1)))
            return MS_SPLIT_NO_MEMORY;
        if (part->separator == MS_DOUBLE_COLONS)
            join_colons(part);
        record->cells = (uint32_t)(part->cell_count - part->first_cell);
        if (part->ended)
            return part->copies.failed ? MS_SPLIT_NO_MEMORY : part->outcome;
        if (!ending)
            return MS_SPLIT_UNCLOSED;
    }
}

static ms_status read_numbers(chunk *part, ms_context *context) {
    if (!MS_RESERVE(part->numbers, part->number_capacity, part->cell_capacity + 1))
        return MS_FAIL_MEMORY(context);
    for (size_t c = 0; c < part->cell_count; c++)
        if (!ms_cell_read_plain(part->cells[c], part->decimal_mark, &part->numbers[c]))
            part->numbers[c] = NAN;
    return MS_OK;
}

static ms_status split_chunk(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    chunk *part = (chunk *)data + index;
    struct csv_parser parser;
    csv_init(&parser, 0);
    /* No line holds a NUL, so whole lines are one field. */
    csv_set_delim(&parser, part->separator == MS_WHOLE_LINES ? 0 : (unsigned char)part->separator);
    csv_set_blk_size(&parser, CHUNK_BYTES);
    ms_pool_release(&part->copies);
    part->cell_count = part->record_count = 0;
    part->outcome = MS_SPLIT_DONE;
    for (part->end = part->begin; part->end < part->limit && part->outcome == MS_SPLIT_DONE;) {
        bool room = part->record_count < part->record_capacity ||
                    MS_RESERVE(part->records, part->record_capacity, part->record_count + 64);
        part->outcome = room
                            ? split_record_at_end(part, &parser, &part->records[part->record_count])
                            : MS_SPLIT_NO_MEMORY;
        if (part->outcome == MS_SPLIT_DONE)
            part->end = part->records[part->record_count++].next;
    }
    csv_free(&parser);
    if (part->copies.failed)
        return MS_FAIL_MEMORY(context);
    return part->decimal_mark ? read_numbers(part, context) : MS_OK;
}

/* Splits at least one record, unless the source has ended. */
static ms_status split_batch(ms_splitter *splitter) {
    ms_source *source = splitter->source;
    ms_batch *batch = splitter->batch;
    chunk *chunks = batch->chunks;
    batch->count = batch->chunk = batch->record = batch->cell = 0;
    MS_TRY(ms_source_fill(source, (size_t)batch->workers * CHUNK_BYTES));
    while (source->at < source->end) {
        size_t held = ms_source_held(source);
        size_t jobs = MS_MIN((size_t)batch->workers, held / CHUNK_BYTES + 1);
        size_t share = MS_MIN(held / jobs + 1, (size_t)2 * CHUNK_BYTES);
        for (size_t k = 0; k < jobs; k++) {
            const char *cut = source->at + MS_MIN((k + 1) * share, held);
            chunks[k].source = source;
            chunks[k].separator = splitter->separator;
            /* A lone thread would only read the numbers further from where they go. */
            chunks[k].decimal_mark = (char)(jobs > 1 ? splitter->decimal_mark : 0);
            chunks[k].begin = k ? chunks[k - 1].limit : source->at;
            chunks[k].limit = ms_after_line_end(cut + strcspn(cut, "\r\n"));
        }
        MS_TRY(ms_team_run(batch->team, split_chunk, chunks, (int64_t)jobs, NULL, source->context));
        for (const char *at = source->at; batch->count < jobs && chunks[batch->count].begin == at &&
                                          chunks[batch->count].record_count > 0;)
            at = chunks[batch->count++].end;
        if (batch->count > 0)
            break;
        /* A fault is reported only once every record before it has been handed out. */
        MS_TRY(ms_split_recover(source, chunks->outcome));
    }
    return MS_OK;
}

ms_status ms_split_csv(ms_splitter *splitter) {
    ms_source *source = splitter->source;
    if (!splitter->batch) {
        splitter->batch = ms_allocate(1, sizeof *splitter->batch);
        if (!splitter->batch)
            return MS_FAIL_MEMORY(source->context);
        bool small = source->size >= 0 && source->size < CHUNK_BYTES;
        splitter->batch->workers = ms_workers(source->context, small ? 1 : MOST_CHUNKS,
                                              CHUNK_BYTES * (sizeof(ms_cell) + sizeof(double)));
    }
    ms_batch *batch = splitter->batch;
    if (!batch->team && !(batch->team = ms_team_start(batch->workers)))
        return MS_FAIL_MEMORY(source->context);
    if (batch->chunk == batch->count) {
        splitter->record = (ms_record){0};
        MS_TRY(split_batch(splitter));
        if (batch->count == 0)
            return MS_OK;
    }
    const chunk *part = &batch->chunks[batch->chunk];
    split_record next = part->records[batch->record++];
    splitter->record = (ms_record){.cells = next.cells ? part->cells + batch->cell : NULL,
                                   .count = next.cells,
                                   .line = source->line + 1};
    splitter->numbers = part->decimal_mark ? part->numbers + batch->cell : NULL;
    source->line += next.lines;
    source->at = next.next;
    batch->cell += next.cells;
    if (batch->record == part->record_count) {
        batch->chunk++;
        batch->record = batch->cell = 0;
    }
    return MS_OK;
}

void ms_batch_free(ms_batch *batch) {
    if (!batch)
        return;
    ms_team_end(batch->team);
    for (size_t k = 0; k < MOST_CHUNKS; k++) {
        free(batch->chunks[k].cells);
        free(batch->chunks[k].numbers);
        free(batch->chunks[k].records);
        ms_pool_release(&batch->chunks[k].copies);
    }
    free(batch);
}
