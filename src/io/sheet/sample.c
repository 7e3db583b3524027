#include "io/sheet/sample.h"

#include <stdlib.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "io/sheet/records.h"

/* The sample is this many bytes or lines, whichever is longer, but at most MOST_RECORDS rows. */
enum { LEAST_BYTES = 64 << 10, LEAST_LINES = 12, MOST_RECORDS = 1000, SCORED_CELLS = 2000 };

void ms_kinds_add(ms_kinds *kinds, ms_cell cell, ms_commas commas) {
    double value = 0;
    uint64_t digits = 0;
    ms_kind kind = ms_cell_read(cell, commas, &value);
    bool plain = kind == MS_NUMBER && ms_parse_unsigned(cell.text, cell.length, &digits);
    /* Ids may have more digits than any integer. */
    for (uint32_t i = 0;
         !plain && kind == MS_NUMBER && value >= 1e19 && (unsigned)(cell.text[i] - '0') < 10; i++)
        plain = i + 1 == cell.length;
    kinds->of[kind]++;
    kinds->digits += plain;
    kinds->fractions += kind == MS_NUMBER && !plain && !ms_is_id(value);
}

ms_kinds ms_kinds_of_record(const ms_record *record, ms_commas commas) {
    ms_kinds kinds = {0};
    for (size_t i = 0; i < record->count; i++)
        ms_kinds_add(&kinds, record->cells[i], commas);
    return kinds;
}

void ms_sample_release(ms_sample *sample) {
    ms_source_close(&sample->head);
    free(sample->records);
    free(sample->cells);
    ms_pool_release(&sample->copies);
    *sample = (ms_sample){0};
}

/* Finds how many bytes of whole lines the sample takes. Comments and empty lines do not count. */
static ms_status measure_head(ms_source *source, size_t *length) {
    size_t lines = 0;
    size_t bytes = 0;
    *length = 0;
    while (lines < LEAST_LINES || (bytes < LEAST_BYTES && lines <= MOST_RECORDS)) {
        const char *line = source->at + *length;
        const char *end = line + strcspn(line, "\r\n");
        if (end == source->end && !source->ended) {
            if (lines > 1 && ms_source_held(source) > MS_MAX_LINE / 2)
                break;
            MS_TRY(ms_source_extend(source));
            continue;
        }
        *length = (size_t)(end - source->at) + (end < source->end);
        if (*end == '\0')
            break;
        if (end > line && (!strchr("#%", *line) || *length > 1 << 20)) {
            lines++;
            bytes += (size_t)(end - line);
        }
    }
    return MS_OK;
}

static bool keep_record(ms_sample *sample, ms_record record) {
    if (!MS_RESERVE(sample->cells, sample->cell_capacity, sample->cell_count + record.count) ||
        !MS_RESERVE(sample->records, sample->record_capacity, sample->count + 1))
        return false;
    for (size_t i = 0; i < record.count; i++) {
        ms_cell cell = record.cells[i];
        /* The splitter keeps the text of a quoted cell only until the next split. */
        if (cell.quoted) {
            char *copy = MS_TAKE(&sample->copies, copy, cell.length + MS_PADDING);
            if (!copy)
                return false;
            cell.text = memcpy(copy, cell.text, cell.length);
        }
        sample->cells[sample->cell_count++] = cell;
    }
    sample->records[sample->count++] = record;
    return true;
}

/* A fault in the text only ends the sample, unless it leaves none: reading will come upon it. */
static ms_status split_head(const ms_source *source, size_t length, ms_context *quiet,
                            ms_sample *sample) {
    sample->head = ms_source_memory(source->name, source->at, length, quiet);
    sample->head.line = source->line;
    ms_splitter splitter = {.source = &sample->head, .separator = sample->separator};
    ms_status status = ms_source_fill(&sample->head, length + 1);
    bool gap = false;
    while (status == MS_OK && (status = ms_split(&splitter)) == MS_OK && splitter.record.line) {
        splitter.record.after_gap = gap;
        gap = ms_record_is_empty(&splitter.record);
        if (!gap && !keep_record(sample, splitter.record))
            status = MS_FAIL_MEMORY(quiet);
    }
    ms_splitter_release(&splitter);
    ms_cell *cells = sample->cells;
    for (size_t r = 0; r < sample->count; cells += sample->records[r++].count)
        sample->records[r].cells = cells;
    sample->whole = status == MS_OK && source->ended && length == ms_source_held(source);
    return status == MS_ERROR_INPUT && sample->count > 0 ? MS_OK : status;
}

typedef struct score {
    size_t rows, split, steady; /* in all; of several cells; of as many as the row before */
    size_t first, last;         /* the cells of those rows */
    size_t numbers, words;
    size_t stray;      /* words with a comma in them, or after the two that might be ids */
    size_t cut_quotes; /* cells with a quote inside, as when a quoted name is cut in two */
} score;

/* Titles come first, so only the later half of the rows is judged. */
static score score_of(const ms_sample *sample) {
    score result = {.first = sample->count ? sample->records->count : 0};
    size_t plain = 0;
    for (size_t r = 0; r < sample->count; r++)
        plain += !ms_cell_is_marked(sample->records[r].cells[0]);
    size_t wanted = MS_MIN(((plain ? plain : sample->count) + 1) / 2, 50);
    size_t before = 0;
    for (size_t r = sample->count; r-- > 0 && result.rows < wanted;) {
        const ms_record *record = &sample->records[r];
        if (plain && ms_cell_is_marked(record->cells[0]))
            continue;
        result.last = result.rows++ ? result.last : record->count;
        result.split += record->count > 1;
        result.steady += record->count == before || !before;
        before = record->count;
        for (size_t i = 0; i < MS_MIN(record->count, SCORED_CELLS / wanted); i++) {
            ms_cell cell = record->cells[i];
            ms_kind kind =
                ms_cell_is_dictionary(cell) ? MS_NUMBER : ms_cell_kind(cell, MS_COMMAS_DECIMAL);
            if (kind == MS_WORD)
                kind = ms_cell_kind(cell, MS_COMMAS_GROUP);
            result.cut_quotes += !cell.quoted && memchr(cell.text, '"', cell.length);
            result.numbers += kind == MS_NUMBER;
            result.words += kind == MS_WORD;
            result.stray += kind == MS_WORD && (i >= 2 || memchr(cell.text, ',', cell.length));
        }
    }
    return result;
}

/* Blanks occur within names, so they win over a separator that splits the rows only where they
 * leave nothing but numbers and up to two ids, and it leaves words. */
static bool blanks_split_better(score blanks, score best) {
    bool clean = blanks.numbers > 0 && blanks.stray == 0 && blanks.steady == blanks.rows;
    bool may_cut_names = blanks.words > 0 && best.numbers > 0 && best.split == best.rows;
    return clean && best.words > 0 && !may_cut_names;
}

/* One separator splits the first line as it does all the rows, and the other leaves it whole. */
static bool alone_splits_header(score one, score other) {
    return one.first > 1 && one.first == one.last && one.steady == one.rows && other.first == 1;
}

static bool splits_better(score trial, char separator, score best, char rival) {
    if (2 * trial.split < trial.rows || trial.split == 0)
        return false;
    if (best.split == 0)
        return true;
    if (separator == MS_BLANKS)
        return blanks_split_better(trial, best);
    if (alone_splits_header(best, trial))
        return false;
    /* Databases put bars between the synonyms in a cell. */
    if (rival == '|' && alone_splits_header(trial, best))
        return true;
    /* A stray quote joins rows under one separator and not under another, so shares count. */
    if (trial.split * best.rows != best.split * trial.rows)
        return trial.split * best.rows > best.split * trial.rows;
    bool mends_quotes = best.cut_quotes > 0 && trial.cut_quotes == 0;
    return best.words > 0 && trial.numbers > best.numbers &&
           (trial.words <= best.words || mends_quotes);
}

/* A row such as "a b 1,5" is an edge with a decimal comma, or the name "a b 1" and a number. */
static bool has_two_readings(score blanks, score commas) {
    return blanks.rows > 0 && blanks.steady == blanks.rows && blanks.stray == 0 &&
           blanks.numbers == blanks.rows && blanks.words == 2 * blanks.rows &&
           commas.numbers == commas.rows && commas.words == commas.rows;
}

/* One number such as 0,5 or 1,234.5 settles what the commas of all the others mean. */
static ms_status interpret_commas(const ms_reader *reader, ms_sample *sample) {
    size_t decimal = 0;
    size_t grouped = 0;
    size_t points = 0;
    ms_cell either = {0};
    int64_t line = 0;
    for (size_t r = 0; r < sample->count; r++)
        for (size_t i = 0; i < MS_MIN(sample->records[r].count, SCORED_CELLS); i++) {
            ms_cell cell = sample->records[r].cells[i];
            if (!memchr(cell.text, ',', cell.length)) {
                points += !points && ms_cell_kind(cell, MS_COMMAS_GROUP) == MS_NUMBER &&
                          memchr(cell.text, '.', cell.length);
                continue;
            }
            bool as_decimal = ms_cell_kind(cell, MS_COMMAS_DECIMAL) == MS_NUMBER;
            bool as_grouped = ms_cell_kind(cell, MS_COMMAS_GROUP) == MS_NUMBER;
            decimal += as_decimal && !as_grouped;
            grouped += as_grouped && !as_decimal;
            if (as_decimal && as_grouped && !line) {
                either = cell;
                line = sample->records[r].line;
            }
        }
    if (decimal > grouped || (line && !grouped && !points && sample->separator == ';'))
        sample->commas = MS_COMMAS_DECIMAL;
    else if (grouped || (line && points))
        sample->commas = MS_COMMAS_GROUP;
    else if (line)
        return MS_REFUSE(reader->context, line,
                         "the comma in \"%.*s\" may mark decimals or thousands; save the file "
                         "with decimal points and without thousands separators",
                         MS_CELL(either));
    return MS_OK;
}

/* As in MovieLens. Between words, two colons are part of a name. */
static bool has_double_colons(const char *line) {
    size_t length = strspn(line, "0123456789.:");
    return ms_ends_line(line[length]) && memmem(line, length, "::", 2);
}

/* Blanks come last, and are the answer when nothing splits the rows. */
static ms_status choose_separator(const ms_reader *reader, size_t length, ms_context *quiet,
                                  ms_sample *sample) {
    const ms_source *source = reader->source;
    if (reader->records || has_double_colons(source->at)) {
        sample->separator = (char)(reader->records ? MS_RECORDS_SEPARATOR : MS_DOUBLE_COLONS);
        return split_head(source, length, quiet, sample);
    }
    score best = {0};
    for (const char *separator = "\t;|, "; *separator; separator++) {
        bool last = *separator == MS_BLANKS && best.split == 0;
        if (!last && !memchr(source->at, *separator, length))
            continue;
        ms_sample trial = {.separator = *separator};
        ms_status status = split_head(source, length, quiet, &trial);
        score result = score_of(&trial);
        sample->may_be_edges =
            *separator == MS_BLANKS && sample->separator == ',' && has_two_readings(result, best);
        bool chosen = sample->may_be_edges && reader->options->as == MS_AS_EDGES;
        if (status == MS_OK &&
            (last || chosen || splits_better(result, *separator, best, sample->separator))) {
            ms_sample_release(sample);
            *sample = trial;
            best = result;
        } else {
            ms_sample_release(&trial);
        }
        if (status == MS_ERROR_MEMORY || (status != MS_OK && last))
            return status;
    }
    return MS_OK;
}

static ms_status skip_lines(ms_reader *reader) {
    ms_source *source = reader->source;
    while (source->line < reader->options->skip && (source->at < source->end || !source->ended)) {
        const char *end = source->at + strcspn(source->at, "\r\n");
        ms_split_outcome outcome = ms_check_line_end(source, end);
        if (outcome != MS_SPLIT_DONE) {
            MS_TRY(ms_split_recover(source, outcome));
            continue;
        }
        source->at = ms_after_line_end(end);
        source->line++;
    }
    return MS_OK;
}

ms_status ms_sample_take(ms_reader *reader, ms_sample *sample) {
    *sample = (ms_sample){0};
    size_t length = 0;
    MS_TRY(skip_lines(reader));
    MS_TRY(measure_head(reader->source, &length));
    ms_context quiet = {.threads = 1};
    ms_status status = choose_separator(reader, length, &quiet, sample);
    sample->head.context = NULL;
    if (status != MS_OK) {
        reader->context->error = quiet.error;
        return status;
    }
    return reader->records ? MS_OK : interpret_commas(reader, sample);
}
