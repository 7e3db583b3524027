#include <strings.h>

#include "io/formats/ucinet.h"

#define BETWEEN_KEYWORDS MS_DL_SEPARATORS "=:"

typedef struct parser {
    ms_reader *reader;
    ms_scanner *words;
    ms_dl_header *header;
} parser;

static ms_status refuse(const parser *dl, const char *expected, ms_cell found) {
    return MS_REFUSE(dl->reader->context, dl->words->source->line,
                     "UCINET's header needs %s, and has \"%.*s\"; correct that, and quote labels "
                     "that hold blanks",
                     expected, MS_CELL(found));
}

static ms_status next_keyword(const parser *dl, ms_cell *word) {
    MS_TRY(ms_scan_next_word(dl->words, BETWEEN_KEYWORDS, word));
    return word->text ? MS_OK : refuse(dl, "\"data:\" at its end", ms_cell_of(""));
}

static ms_status read_count(const parser *dl, int32_t *count) {
    ms_cell word = {0};
    uint64_t number = 0;
    MS_TRY(next_keyword(dl, &word));
    if (!ms_parse_unsigned(word.text, word.length, &number) || number == 0)
        return refuse(dl, "a count", word);
    MS_TRY(ms_check_size(dl->reader, (double)number, (double)number, 256.0 * (double)number));
    *count = (int32_t)number;
    return MS_OK;
}

static ms_status read_layout(const parser *dl) {
    static const char *const spellings[] = {
        [MS_DL_FULL] = "fullmatrix|full|fm",
        [MS_DL_UPPER_HALF] = "upperhalf|uh",
        [MS_DL_LOWER_HALF] = "lowerhalf|lh",
        [MS_DL_EDGE_LIST] = "edgelist1|el1|edgelist2|el2|edgelist",
        [MS_DL_NODE_LIST] = "nodelist1|nl1|nodelist2|nl2|nodelist"};
    ms_cell word = {0};
    MS_TRY(next_keyword(dl, &word));
    for (size_t layout = 0; layout < MS_COUNT(spellings); layout++)
        if (ms_cell_is(word, spellings[layout])) {
            dl->header->layout = (ms_dl_layout)layout;
            dl->header->two_mode |= word.text[word.length - 1] == '2';
            return MS_OK;
        }
    return MS_REFUSE(dl->reader->context, dl->words->source->line,
                     "UCINET's format %.*s is not read; export the data as fullmatrix or edgelist1",
                     MS_CELL(word));
}

/* What follows "labels": the word "embedded", or one for each place along the axis. */
static ms_status read_labels(const parser *dl, ms_dl_axis axis, bool for_both) {
    ms_dl_header *header = dl->header;
    ms_scan_past(dl->words, "=:");
    if (dl->words->at && strncasecmp(dl->words->at, "embedded", 8) == 0 && axis != MS_DL_MATRICES) {
        header->embedded[axis] = true;
        header->embedded[MS_DL_COLUMNS] |= for_both;
        return next_keyword(dl, &(ms_cell){0});
    }
    if (header->counts[axis] == 0 || header->labels[axis])
        return refuse(dl, "a count, and then one list of labels", ms_cell_of("labels"));
    for (int32_t i = 0; i < header->counts[axis]; i++) {
        ms_cell label = {0};
        MS_TRY(ms_scan_next_word(dl->words, MS_DL_SEPARATORS, &label));
        if (!label.text || ms_cell_is(label, "data:"))
            return refuse(dl, "as many labels as it counts", label.text ? label : ms_cell_of(""));
        MS_TRY(ms_add_name(dl->reader, &header->labels[axis], label, dl->words->source->line));
    }
    return MS_OK;
}

static ms_status read_clause(const parser *dl, ms_cell keyword) {
    static const char *const counts[MS_DL_AXES] = {"nr", "nc", "nm"};
    static const char *const axes[MS_DL_AXES] = {"row", "col|column", "matrix|level"};
    ms_dl_header *header = dl->header;
    for (ms_dl_axis axis = MS_DL_ROWS; axis < MS_DL_AXES; axis++) {
        if (ms_cell_is(keyword, counts[axis])) {
            header->two_mode |= axis != MS_DL_MATRICES;
            return read_count(dl, &header->counts[axis]);
        }
        if (ms_cell_is(keyword, axes[axis])) {
            MS_TRY(next_keyword(dl, &keyword));
            return ms_cell_is(keyword, "labels") ? read_labels(dl, axis, false)
                                                 : refuse(dl, "\"labels\"", keyword);
        }
    }
    if (ms_cell_is(keyword, "n")) {
        MS_TRY(read_count(dl, &header->counts[MS_DL_ROWS]));
        header->counts[MS_DL_COLUMNS] = header->counts[MS_DL_ROWS];
        return MS_OK;
    }
    if (ms_cell_is(keyword, "format"))
        return read_layout(dl);
    if (ms_cell_is(keyword, "labels"))
        return read_labels(dl, MS_DL_ROWS, true);
    if (ms_cell_is(keyword, "title"))
        dl->words->at = dl->words->end;
    else if (!ms_cell_is(keyword, "dl|diagonal|present|absent"))
        return refuse(dl, "a keyword", keyword);
    header->lacks_diagonal |= ms_cell_is(keyword, "absent");
    return MS_OK;
}

/* UCINET also gives the rows and columns of a square matrix their own labels, which then agree. */
static ms_status find_modes(const parser *dl) {
    ms_dl_header *header = dl->header;
    const ms_names *rows = header->labels[MS_DL_ROWS];
    const ms_names *columns = header->labels[MS_DL_COLUMNS];
    for (ms_dl_axis axis = MS_DL_ROWS; axis < MS_DL_AXES; axis++)
        if (header->labels[axis] && header->labels[axis]->count != header->counts[axis])
            return refuse(dl, "each count once", ms_cell_of("two"));
    bool square = header->counts[MS_DL_ROWS] == header->counts[MS_DL_COLUMNS];
    bool alike = square && rows && columns;
    for (int32_t i = 0; alike && i < rows->count; i++)
        alike = strcmp(ms_names_get(rows, i), ms_names_get(columns, i)) == 0;
    header->two_mode = !alike && (header->two_mode || !square || (rows && columns));
    bool is_half = header->layout == MS_DL_UPPER_HALF || header->layout == MS_DL_LOWER_HALF;
    return header->two_mode && is_half
               ? refuse(dl, "one set of nodes for half a matrix", ms_cell_of("two"))
               : MS_OK;
}

ms_status ms_dl_read_header(ms_reader *reader, ms_scanner *words, ms_dl_header *header) {
    const parser dl = {reader, words, header};
    header->counts[MS_DL_MATRICES] = 1;
    for (;;) {
        ms_cell keyword = {0};
        MS_TRY(next_keyword(&dl, &keyword));
        if (ms_cell_is(keyword, "data"))
            break;
        MS_TRY(read_clause(&dl, keyword));
    }
    ms_scan_past(words, ":");
    if (!header->counts[MS_DL_ROWS] || !header->counts[MS_DL_COLUMNS])
        return refuse(&dl, "n, or nr and nc, before the data", ms_cell_of("data"));
    return find_modes(&dl);
}
