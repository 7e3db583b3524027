/* Matrix Market. */
#include <strings.h>

#include <modscope/support.h>

#include "io/formats/signs.h"

typedef struct market {
    ms_reader *reader;
    ms_splitter lines;
    bool sparse, pattern, symmetric;
    bool is_ahead; /* the first entry has been split */
    uint64_t entries;
} market;

/* Some archives write the banner with a single percent sign. */
static bool has_banner(const ms_source *source) {
    size_t marks = strspn(source->at, "%");
    return marks > 0 && strncasecmp(source->at + marks, "MatrixMarket ", 13) == 0;
}

/* Without a banner, the first line must be a size: rows and columns that no entry in the file's
 * head lies beyond, and a count of entries that is right for all that can be seen. */
static bool begins_with_size(const ms_source *source, bool *pattern) {
    const char *at = ms_skip_comments(source->at);
    uint64_t size[3] = {0};
    uint64_t entries = 0;
    if (ms_scan_integers(&at, size, 3, &(uint64_t){0}) != 3)
        return false;
    for (; *(at = ms_skip_comments(at)) && ms_is_whole_line(source, at); entries++) {
        uint64_t place[2] = {0};
        *pattern = ms_scan_integers(&at, place, 2, &(uint64_t){0}) == 2;
        if (place[0] - 1 >= size[0] || place[1] - 1 >= size[1])
            return false;
    }
    return source->ended ? entries == size[2] : entries <= size[2];
}

static ms_status read_banner(market *file) {
    if (!has_banner(file->reader->source)) {
        ms_note(file->reader, "found no banner, and took the first line for the matrix's size");
        file->sparse = begins_with_size(file->reader->source, &file->pattern);
        return MS_OK;
    }
    MS_TRY(ms_split(&file->lines));
    const ms_record *record = &file->lines.record;
    const ms_cell *cells = record->cells;
    if (record->count < 5 || !ms_cell_is(cells[1], "matrix") ||
        !ms_cell_is(cells[2], "coordinate|array") ||
        !ms_cell_is(cells[3], "real|double|integer|unsigned-integer|pattern") ||
        !ms_cell_is(cells[4], "general|symmetric|hermitian"))
        return MS_REFUSE(file->reader->context, 1,
                         "of Matrix Market files, only a general or symmetric matrix of real "
                         "numbers, integers or a pattern is read; save it as one with "
                         "scipy.io.mmwrite(FILE, abs(matrix), symmetry='general')");
    file->sparse = ms_cell_is(cells[2], "coordinate");
    file->pattern = ms_cell_is(cells[3], "pattern");
    file->symmetric = !ms_cell_is(cells[4], "general");
    return MS_OK;
}

static bool parse_size(const market *file, const ms_cell *cells, size_t count, uint64_t size[3]) {
    uint64_t found[3] = {0};
    bool valid = count == 2U + file->sparse;
    for (size_t i = 0; valid && i < count; i++)
        valid = ms_parse_unsigned(cells[i].text, cells[i].length, &found[i]);
    if (valid)
        memcpy(size, found, sizeof found);
    return valid;
}

/* The size is the first line that is no comment. Network Repository has it in the last comment
 * instead, which shows where the first line is too short for it. That line is then an entry. */
static ms_status find_size(market *file, uint64_t size[3]) {
    const ms_record *record = &file->lines.record;
    for (;;) {
        MS_TRY(ms_split(&file->lines));
        if (record->count > 0 && ms_cell_is_marked(record->cells[0]))
            parse_size(file, record->cells + 1, record->count - 1, size);
        else if (record->count > 0 || !record->line)
            break;
    }
    file->is_ahead = !parse_size(file, record->cells, record->count, size);
    if (file->is_ahead && size[0])
        ms_note(file->reader, "took the matrix's size from a comment");
    return MS_OK;
}

static ms_status read_size(market *file) {
    ms_reader *reader = file->reader;
    const ms_record *record = &file->lines.record;
    uint64_t size[3] = {0};
    MS_TRY(find_size(file, size));
    if (size[0] == 0 || size[1] == 0 || (file->symmetric && size[0] != size[1]))
        return MS_REFUSE(
            reader->context, reader->source->line,
            "expected the matrix's size; put a line with its rows%s before the numbers",
            file->sparse ? ", columns and entries" : " and columns");
    double cells = (double)size[0] * (double)size[1];
    if (file->sparse)
        MS_TRY(ms_begin_entries(reader, (double)size[0], (double)size[1], (double)size[2]));
    else
        MS_TRY(ms_check_size(reader, (double)size[0], (double)size[1], 8 * cells));
    file->entries = file->sparse      ? size[2]
                    : file->symmetric ? size[0] * (size[0] + 1) / 2
                                      : size[0] * size[1];
    if (reader->source->size >= 0 && file->entries > (uint64_t)reader->source->size / 2)
        return MS_REFUSE(
            reader->context, record->line,
            "the file is truncated: it is too short for %llu entries; copy or save it again",
            (unsigned long long)file->entries);
    if (file->sparse)
        return MS_OK;
    /* An array comes by columns, and is read as its transpose. */
    reader->content.rows = (int32_t)size[1];
    reader->content.columns = (int32_t)size[0];
    reader->content.values = ms_allocate((size_t)cells, sizeof(double));
    return reader->content.values ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

static ms_status read_entry(market *file) {
    ms_reader *reader = file->reader;
    const ms_cell *cells = file->lines.record.cells;
    int32_t row = 0;
    int32_t column = 0;
    double weight = 1;
    MS_TRY(ms_read_index(reader, cells[0], reader->content.rows, &row));
    MS_TRY(ms_read_index(reader, cells[1], reader->content.columns, &column));
    if (!file->pattern)
        MS_TRY(ms_read_weight(reader, cells[2], &weight));
    uint64_t ends = file->symmetric && row < column ? ms_arc(column, row) : ms_arc(row, column);
    return ms_arcs_add(&reader->content.arcs, ends, weight) ? MS_OK
                                                            : MS_FAIL_MEMORY(reader->context);
}

static ms_status read_entries(market *file) {
    ms_reader *reader = file->reader;
    ms_content *content = &reader->content;
    const ms_record *record = &file->lines.record;
    size_t width = file->sparse ? 3U - file->pattern : 1;
    size_t n = (size_t)content->columns;
    size_t at = 0;
    for (uint64_t found = 0;; found++) {
        if (found > 0 || !file->is_ahead)
            MS_TRY(ms_split_data(&file->lines));
        if (!record->line && found == file->entries)
            return MS_OK;
        if (!record->line || found == file->entries)
            return MS_REFUSE(
                reader->context, record->line,
                "%s: expected %llu entries, found %s%llu; correct the size, or copy the file again",
                record->line ? "the file goes on" : "the file is truncated",
                (unsigned long long)file->entries, record->line ? "over " : "",
                (unsigned long long)found);
        if (record->count != width)
            return MS_REFUSE(reader->context, record->line,
                             "found %lld field%s, expected %zu; correct the line, or the banner",
                             MS_PLURAL(record->count), width);
        if (file->sparse) {
            MS_TRY(read_entry(file));
            continue;
        }
        MS_TRY(ms_read_weight(reader, record->cells[0], &content->values[at]));
        if (file->symmetric)
            content->values[at % n * n + at / n] = content->values[at];
        at++;
        at += file->symmetric && at % n == 0 ? at / n : 0;
    }
}

static ms_status read_all(market *file) {
    ms_reader *reader = file->reader;
    MS_TRY(read_banner(file));
    MS_TRY(read_size(file));
    MS_TRY(read_entries(file));
    ms_detail(reader, "Matrix Market");
    reader->content.first_number = 1;
    reader->content.one_triangle = file->sparse && file->symmetric;
    return file->sparse || file->symmetric ? MS_OK : ms_transpose_grid(reader);
}

static ms_status read_market(ms_reader *reader) {
    market file = {.reader = reader, .lines = {.source = reader->source, .separator = MS_BLANKS}};
    ms_status status = read_all(&file);
    ms_splitter_release(&file.lines);
    return status;
}

static bool matches_market(const ms_source *source) {
    return has_banner(source) ||
           (ms_has_extension(source, ".mtx") && begins_with_size(source, &(bool){false}));
}

const ms_format ms_format_market = {"mtx", true, matches_market, read_market};
