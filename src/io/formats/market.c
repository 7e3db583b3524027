/* Matrix Market. */
#include <strings.h>

#include <modscope/support.h>

#include "io/reader.h"

typedef struct market {
    ms_reader *reader;
    ms_splitter lines;
    bool sparse, pattern, symmetric;
    uint64_t entries;
} market;

static ms_status read_banner(market *file) {
    MS_TRY(ms_split(&file->lines));
    const ms_record *record = &file->lines.record;
    const ms_cell *cells = record->cells;
    if (record->count < 5 || !ms_cell_is(cells[1], "matrix") ||
        !ms_cell_is(cells[2], "coordinate|array") ||
        !ms_cell_is(cells[3], "real|double|integer|unsigned-integer|pattern") ||
        !ms_cell_is(cells[4], "general|symmetric|hermitian"))
        return MS_REFUSE(file->reader->context, 1,
                         "of Matrix Market files, only a general or symmetric matrix of real "
                         "numbers, integers or a pattern is read");
    file->sparse = ms_cell_is(cells[2], "coordinate");
    file->pattern = ms_cell_is(cells[3], "pattern");
    file->symmetric = !ms_cell_is(cells[4], "general");
    return MS_OK;
}

static ms_status read_size(market *file) {
    ms_reader *reader = file->reader;
    MS_TRY(ms_split_data(&file->lines));
    const ms_record *record = &file->lines.record;
    uint64_t size[3] = {0};
    bool valid = record->line && record->count == 2U + file->sparse;
    for (size_t i = 0; valid && i < record->count; i++)
        valid = ms_parse_unsigned(record->cells[i].text, record->cells[i].length, &size[i]);
    if (!valid || size[0] == 0 || size[1] == 0 || (file->symmetric && size[0] != size[1]))
        return MS_REFUSE(reader->context, reader->source->line, "expected the matrix's size");
    double cells = (double)size[0] * (double)size[1];
    if (file->sparse)
        MS_TRY(ms_begin_entries(reader, (double)size[0], (double)size[1], (double)size[2]));
    else
        MS_TRY(ms_check_size(reader, (double)size[0], (double)size[1], 8 * cells));
    file->entries = file->sparse      ? size[2]
                    : file->symmetric ? size[0] * (size[0] + 1) / 2
                                      : size[0] * size[1];
    if (reader->source->size >= 0 && file->entries > (uint64_t)reader->source->size / 2)
        return MS_REFUSE(reader->context, record->line,
                         "the file is truncated: it is too short for %llu entries",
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
        MS_TRY(ms_split_data(&file->lines));
        if (!record->line && found == file->entries)
            return MS_OK;
        if (!record->line || found == file->entries)
            return MS_REFUSE(reader->context, record->line,
                             "%s: expected %llu entries, found %s%llu",
                             record->line ? "the file goes on" : "the file is truncated",
                             (unsigned long long)file->entries, record->line ? "over " : "",
                             (unsigned long long)found);
        if (record->count != width)
            return MS_REFUSE(reader->context, record->line, "found %lld field%s, expected %zu",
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

/* Some archives write the banner with a single percent sign. */
static bool matches_market(const ms_source *source) {
    size_t marks = strspn(source->at, "%");
    return marks > 0 && strncasecmp(source->at + marks, "MatrixMarket ", 13) == 0;
}

const ms_format ms_format_market = {"mtx", true, matches_market, read_market};
