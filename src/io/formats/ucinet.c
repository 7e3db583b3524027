#include "io/formats/ucinet.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "io/formats/network.h"

typedef struct ucinet {
    ms_reader *reader;
    ms_scanner words;
    ms_dl_header header;
    ms_edge_buffer edges;
    ms_arcs entries; /* of the matrix being read, among all the nodes: the rows, then any others */
    ms_names *seen[MS_DL_MATRICES]; /* the labels of the rows, and of any other columns */
    ms_names *word;                 /* a list of one, for looking a label up */
    int32_t *places;                /* of the columns of the matrix being read */
} ucinet;

static int32_t count_nodes(const ms_dl_header *header) {
    return header->counts[MS_DL_ROWS] + (header->two_mode ? header->counts[MS_DL_COLUMNS] : 0);
}

static ms_status place_label(ucinet *file, ms_dl_axis axis, ms_cell label, int32_t *place) {
    ms_reader *reader = file->reader;
    ms_names **seen = &file->seen[file->header.two_mode ? axis : MS_DL_ROWS];
    MS_TRY(ms_intern_name(reader, seen, &file->word, label, place));
    if (*place >= file->header.counts[axis])
        return MS_REFUSE(reader->context, ms_reader_line(reader),
                         "\"%.*s\" is one label more than the %d that UCINET's header counts; "
                         "correct the count, and quote labels that hold blanks",
                         MS_CELL(label), file->header.counts[axis]);
    return MS_OK;
}

static ms_status place_listed_labels(ucinet *file, ms_dl_axis axis) {
    const ms_names *labels = file->header.labels[axis];
    for (int32_t i = 0, place = 0; labels && i < labels->count; i++) {
        MS_TRY(place_label(file, axis, ms_cell_of(ms_names_get(labels, i)), &place));
        if (place != i)
            return MS_REFUSE(file->reader->context, 0, "two nodes have the label %.60s; rename one",
                             ms_names_get(labels, i));
    }
    return MS_OK;
}

static ms_status add_entry(ucinet *file, int32_t row, int32_t column, double weight) {
    const ms_dl_header *header = &file->header;
    bool mirrored = header->two_mode || header->layout == MS_DL_UPPER_HALF ||
                    header->layout == MS_DL_LOWER_HALF;
    double *grid = file->reader->content.values;
    size_t width = (size_t)header->counts[MS_DL_COLUMNS];
    if (grid) {
        grid[(size_t)row * width + (size_t)column] = weight;
        if (mirrored && !header->two_mode)
            grid[(size_t)column * width + (size_t)row] = weight;
        return MS_OK;
    }
    int32_t to = column + (header->two_mode ? header->counts[MS_DL_ROWS] : 0);
    return ms_add_relation_entry(&file->edges, &file->entries, row, to, weight, mirrored);
}

static ms_status next_cell(ucinet *file, ms_cell *word) {
    MS_TRY(ms_scan_next_word(&file->words, MS_DL_SEPARATORS "!", word));
    return word->text ? MS_OK
                      : MS_REFUSE(file->reader->context, ms_reader_line(file->reader),
                                  "the file is truncated: it has less data than UCINET's header "
                                  "promises; check its counts, format and diagonal");
}

/* The place of a matrix's next row or column, which its label gives if that is embedded. */
static ms_status next_place(ucinet *file, ms_dl_axis axis, int32_t index, int32_t *place) {
    ms_cell label = {0};
    *place = index;
    if (!file->header.embedded[axis])
        return MS_OK;
    MS_TRY(next_cell(file, &label));
    return place_label(file, axis, label, place);
}

static bool has_cell(const ms_dl_header *header, int32_t row, int32_t column) {
    if (row == column)
        return !header->lacks_diagonal || header->two_mode;
    return header->layout != (row < column ? MS_DL_LOWER_HALF : MS_DL_UPPER_HALF);
}

static ms_status read_matrix(ucinet *file) {
    const ms_dl_header *header = &file->header;
    for (int32_t j = 0; j < header->counts[MS_DL_COLUMNS]; j++)
        MS_TRY(next_place(file, MS_DL_COLUMNS, j, &file->places[j]));
    for (int32_t i = 0, row = 0; i < header->counts[MS_DL_ROWS]; i++) {
        MS_TRY(next_place(file, MS_DL_ROWS, i, &row));
        for (int32_t j = 0; j < header->counts[MS_DL_COLUMNS]; j++) {
            ms_cell cell = {0};
            double weight = 0;
            if (!has_cell(header, i, j))
                continue;
            MS_TRY(next_cell(file, &cell));
            MS_TRY(ms_read_weight(file->reader, cell, &weight));
            /* UCINET writes a missing value as 1E38. */
            MS_TRY(add_entry(file, row, file->places[j], weight == 1e38 ? NAN : weight));
        }
    }
    return MS_OK;
}

static ms_status place_end(ucinet *file, ms_dl_axis axis, ms_cell word, int32_t *place) {
    if (file->header.embedded[axis])
        return place_label(file, axis, word, place);
    if (ms_cell_kind(word, MS_COMMAS_UNSEEN) == MS_WORD)
        return MS_REFUSE(file->reader->context, ms_reader_line(file->reader),
                         "\"%.*s\" is no node's number; add \"labels embedded\" to UCINET's header",
                         MS_CELL(word));
    return ms_read_index(file->reader, word, file->header.counts[axis], place);
}

/* A row and then its columns; or in a list of edges, one column and perhaps a weight. */
static ms_status read_list_line(ucinet *file, ms_cell first) {
    int32_t row = 0;
    MS_TRY(place_end(file, MS_DL_ROWS, first, &row));
    for (ms_cell word; (word = ms_scan_word(&file->words, MS_DL_SEPARATORS)).text;) {
        int32_t column = 0;
        double weight = 1;
        MS_TRY(place_end(file, MS_DL_COLUMNS, word, &column));
        if (file->header.layout == MS_DL_EDGE_LIST) {
            word = ms_scan_word(&file->words, MS_DL_SEPARATORS);
            if (word.text)
                MS_TRY(ms_read_weight(file->reader, word, &weight));
            file->words.at = file->words.end;
        }
        MS_TRY(add_entry(file, row, column, weight));
    }
    return MS_OK;
}

/* A line with an exclamation mark ends each list but the last. */
static ms_status read_list(ucinet *file) {
    for (;;) {
        ms_cell first = {0};
        MS_TRY(ms_scan_next_word(&file->words, MS_DL_SEPARATORS, &first));
        if (!first.text || (!first.quoted && ms_cell_is(first, "!")))
            return MS_OK;
        MS_TRY(read_list_line(file, first));
    }
}

static ms_status read_relation(ucinet *file, int32_t index) {
    const ms_dl_header *header = &file->header;
    const ms_names *labels = header->labels[MS_DL_MATRICES];
    bool listed = header->layout == MS_DL_EDGE_LIST || header->layout == MS_DL_NODE_LIST;
    char number[MS_NUMBER_SIZE + 1] = "";
    ms_format_integer(index + 1, number);
    if (header->counts[MS_DL_MATRICES] > 1)
        MS_TRY(
            ms_edge_buffer_enter_layer(&file->edges, MS_LAYERS_MATRICES,
                                       ms_cell_of(labels ? ms_names_get(labels, index) : number)));
    MS_TRY(listed ? read_list(file) : read_matrix(file));
    return ms_add_relation_matrix(&file->edges, &file->entries, count_nodes(header));
}

/* A node that no embedded label names is called by its place. */
static ms_status name_the_rest(ucinet *file, ms_dl_axis axis) {
    ms_names **names = &file->seen[axis];
    for (int32_t i = *names ? (*names)->count : 0; i < file->header.counts[axis]; i++) {
        char name[2 * MS_NUMBER_SIZE];
        snprintf(name, sizeof name, "%s%d", file->header.embedded[axis] ? "unnamed " : "", i + 1);
        MS_TRY(ms_add_name(file->reader, names, ms_cell_of(name), 0));
    }
    return ms_names_index(*names, NULL) < 0 ? MS_FAIL_MEMORY(file->reader->context) : MS_OK;
}

static ms_status name_nodes(ucinet *file) {
    ms_content *content = &file->reader->content;
    MS_TRY(name_the_rest(file, MS_DL_ROWS));
    content->row_names = file->seen[MS_DL_ROWS];
    file->seen[MS_DL_ROWS] = NULL;
    if (!file->header.two_mode)
        return MS_OK;
    MS_TRY(name_the_rest(file, MS_DL_COLUMNS));
    content->column_names = file->seen[MS_DL_COLUMNS];
    file->seen[MS_DL_COLUMNS] = NULL;
    content->rows = content->row_names->count;
    content->columns = content->column_names->count;
    return MS_OK;
}

/* The rows and then the columns are the nodes. */
static ms_status declare_modes(ms_reader *reader) {
    ms_content *content = &reader->content;
    MS_TRY(ms_join_side_names(reader, "row:", "column:"));
    content->sides = ms_allocate((size_t)content->row_names->count, sizeof *content->sides);
    if (!content->sides || ms_names_index(content->row_names, NULL) < 0)
        return MS_FAIL_MEMORY(reader->context);
    memset(content->sides + content->rows, 1, (size_t)content->columns);
    ms_names_free(content->column_names);
    content->column_names = NULL;
    return MS_OK;
}

static ms_status finish_edges(ucinet *file) {
    ms_reader *reader = file->reader;
    if (file->header.two_mode)
        MS_TRY(declare_modes(reader));
    ms_names *ids = ms_names_numbered(count_nodes(&file->header), 1);
    ms_status status =
        ids ? ms_edge_buffer_finish(&file->edges, ids) : MS_FAIL_MEMORY(reader->context);
    ms_names_free(ids);
    return status;
}

/* Features and distances are a grid, and no relation. */
static ms_status begin_grid(ucinet *file) {
    ms_reader *reader = file->reader;
    ms_content *content = &reader->content;
    ms_reading as = reader->options->as;
    if ((as != MS_AS_FEATURES && as != MS_AS_DISTANCES && !ms_asks_for_points(reader->options)) ||
        file->header.counts[MS_DL_MATRICES] > 1)
        return MS_OK;
    content->rows = file->header.counts[MS_DL_ROWS];
    content->columns = file->header.counts[MS_DL_COLUMNS];
    return ms_entries_to_grid(reader);
}

static ms_status read_all(ucinet *file) {
    ms_reader *reader = file->reader;
    const ms_dl_header *header = &file->header;
    MS_TRY(ms_dl_read_header(reader, &file->words, &file->header));
    MS_TRY(ms_check_size(reader, count_nodes(header), 1, 0));
    if (reader->options->weight && !ms_is_unweighted(reader->options))
        return MS_REFUSE(reader->context, 0,
                         "UCINET's weights have no title; choose a matrix with `relation=NAME`");
    MS_TRY(begin_grid(file));
    MS_TRY(place_listed_labels(file, MS_DL_ROWS));
    MS_TRY(place_listed_labels(file, MS_DL_COLUMNS));
    file->places = ms_allocate((size_t)header->counts[MS_DL_COLUMNS], sizeof *file->places);
    if (!file->places)
        return MS_FAIL_MEMORY(reader->context);
    for (int32_t i = 0; i < header->counts[MS_DL_MATRICES] && file->words.at; i++)
        MS_TRY(read_relation(file, i));
    ms_cell rest = {0};
    MS_TRY(ms_scan_next_word(&file->words, MS_DL_SEPARATORS "!\x1a", &rest));
    if (rest.text)
        return MS_REFUSE(reader->context, ms_reader_line(reader),
                         "the file has more data than UCINET's header promises; check its counts, "
                         "format and labels");
    ms_detail(reader, "UCINET DL");
    MS_TRY(name_nodes(file));
    return reader->content.values ? MS_OK : finish_edges(file);
}

static ms_status read_ucinet(ms_reader *reader) {
    ucinet file = {reader, .words = {reader->source, .comments = "", .quotes = "\""},
                   .edges.reader = reader};
    ms_status status = read_all(&file);
    for (ms_dl_axis axis = MS_DL_ROWS; axis < MS_DL_AXES; axis++)
        ms_names_free(file.header.labels[axis]);
    ms_names_free(file.seen[MS_DL_ROWS]);
    ms_names_free(file.seen[MS_DL_COLUMNS]);
    ms_names_free(file.word);
    free(file.places);
    ms_arcs_release(&file.entries);
    ms_edge_buffer_release(&file.edges);
    return status;
}

/* "DL", and then a keyword, since a node may be called so too. */
static bool matches_ucinet(const ms_source *source) {
    static const char between[] = MS_DL_SEPARATORS "=:\r\n";
    const char *at = source->at + strspn(source->at, " \t\r\n");
    if (strncasecmp(at, "dl", 2) != 0 || strspn(at + 2, between) == 0)
        return false;
    at += 2 + strspn(at + 2, between);
    return ms_cell_is((ms_cell){at, (uint32_t)strcspn(at, between), false},
                      "n|nr|nc|nm|format|title|labels") &&
           (strcasestr(at, "data") || !source->ended);
}

const ms_format ms_format_ucinet = {"dl", true, matches_ucinet, read_ucinet};
