/* Delimited text: deciding whether a table lists edges. */
#include "base/numeric.h"
#include "io/sheet/sheet.h"

typedef enum verdict { GRID, EDGES, EDGES_OR_MATRIX, EDGES_OR_FEATURES } verdict;

static bool holds_ids(const ms_sheet *sheet, size_t field, bool titled) {
    const ms_kinds *column = &sheet->columns[field];
    return ms_sheet_is_text(sheet, field) ||
           (column->fractions == 0 && (titled || 2 * column->of[MS_NUMBER] > sheet->row_count));
}

static size_t count_numeric(const ms_sheet *sheet, size_t from_use) {
    size_t count = 0;
    for (size_t u = from_use; u < sheet->used_count; u++)
        count += !ms_sheet_is_text(sheet, sheet->used[u]);
    return count;
}

/* Up to three rows of as many numbers. */
static verdict judge_tiny_square(const ms_sheet *sheet) {
    size_t n = sheet->row_count;
    bool level = true;
    bool symmetric = n > 2;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            ms_cell cell = ms_record_at(&sheet->rows[i], sheet->used[j]);
            level &= i != j || ms_cells_equal(cell, ms_record_at(sheet->rows, sheet->used[0]));
            symmetric &= ms_cells_equal(cell, ms_record_at(&sheet->rows[j], sheet->used[i]));
        }
    return level || symmetric ? GRID : EDGES_OR_MATRIX;
}

/* Judges a table whose two fields from used[first] on could both hold ids. */
static verdict judge_ids(ms_sheet *sheet, size_t first) {
    size_t from = sheet->used[first];
    size_t to = sheet->used[first + 1];
    size_t values = count_numeric(sheet, first + 2);
    size_t repeats = ms_sheet_repeats(sheet, from, MS_NO_FIELD);
    bool recurring = repeats > 0 && 10 * repeats >= sheet->row_count;
    bool shared =
        ms_sheet_repeats(sheet, from, to) > repeats + ms_sheet_repeats(sheet, to, MS_NO_FIELD);
    bool titled = ms_are_paired_titles(&sheet->titles, from);
    int texts = ms_sheet_is_text(sheet, from) + ms_sheet_is_text(sheet, to);
    if (texts == 2)
        return values <= 1 || titled || shared || recurring ? EDGES : GRID;
    if (texts == 1)
        return values <= 2 && (titled || shared || recurring) ? EDGES : GRID;
    /* One row more than a square may be a matrix under its ids. */
    if (!sheet->titles.cells && sheet->row_count == sheet->used_count + 1 && values > 1)
        return GRID;
    if (!sheet->titles.cells)
        return values <= 1 ? EDGES : values == 2 ? EDGES_OR_FEATURES : GRID;
    ms_cell title = ms_sheet_title(sheet, from);
    size_t weight = ms_sheet_find(sheet, "weight");
    bool weighted = weight != MS_NO_FIELD && weight > to;
    if (ms_cell_is(title, "x"))
        return values <= 1 ? EDGES_OR_FEATURES : GRID;
    if ((titled && values <= 2) || (weighted && (shared || values == 1)))
        return EDGES;
    if (values > 1 || (ms_is_name_title(title) && repeats == 0))
        return GRID;
    return shared ? EDGES : EDGES_OR_FEATURES;
}

/* Sets `ends` to the fields that would hold the ends of edges, if there are two. */
static verdict judge(ms_sheet *sheet, size_t ends[2]) {
    size_t first_field = sheet->used[0];
    bool matrix = ms_sheet_echoes_titles(sheet, first_field);
    bool named = !matrix && ms_find_named_ends(&sheet->titles, ends) &&
                 MS_MAX(ends[0], ends[1]) < sheet->width;
    /* pandas and R put their index, without a title, before the columns. */
    size_t first = sheet->used_count > 2 && !ms_sheet_title(sheet, first_field).length &&
                   ms_sheet_title(sheet, sheet->used[1]).length;
    first |= sheet->used_count > 2 && !sheet->titles.cells && sheet->row_count > 3 &&
             ms_sheet_counts(sheet, first_field) && ms_sheet_is_text(sheet, sheet->used[1]) &&
             ms_sheet_is_text(sheet, sheet->used[2]);
    if (!named) {
        ends[0] = sheet->used[first];
        ends[1] = sheet->used[first + 1];
    }
    if (named && ms_sheet_find(sheet, "weight") != MS_NO_FIELD)
        return EDGES;
    if (matrix || !holds_ids(sheet, ends[0], named) || !holds_ids(sheet, ends[1], named))
        return GRID;
    bool square =
        sheet->sample.whole && !ms_sheet_is_text(sheet, sheet->used[1]) &&
        count_numeric(sheet, first || ms_sheet_is_text(sheet, first_field)) == sheet->row_count;
    if (named && !(square && sheet->row_count > 3 && ms_sheet_title(sheet, ends[0]).length == 1))
        return EDGES;
    if (square && !sheet->titles.cells && sheet->used_count == sheet->row_count &&
        sheet->row_count <= 3)
        return judge_tiny_square(sheet);
    if ((square && !ms_are_paired_titles(&sheet->titles, ends[0])) ||
        (first && ms_sheet_is_text(sheet, first_field)))
        return GRID;
    return judge_ids(sheet, first);
}

static ms_status read_sheet(ms_sheet *sheet) {
    const ms_load_options *options = sheet->reader->options;
    ms_context *context = sheet->reader->context;
    /* The sample also ends at a fault in the text, which is then the thing to report. */
    for (int line = 0; sheet->row_count == 0 && !sheet->sample.whole && line < 100; line++)
        MS_TRY(ms_split(&sheet->splitter));
    if (sheet->row_count == 0)
        return MS_REFUSE(context, sheet->titles.line, "found a header, but no data rows");
    ms_sheet_describe(sheet);
    size_t ends[2] = {0};
    bool possible = sheet->used_count > 1 && !sheet->step;
    verdict kind = possible ? judge(sheet, ends) : GRID;
    if (sheet->pool.failed)
        return MS_FAIL_MEMORY(context);
    if (options->as == MS_AS_EDGES && !possible)
        return MS_REFUSE(context, sheet->rows->line, "an edge list needs two fields in every row");
    if (options->as == MS_AS_EDGES || (options->as == MS_AS_BIPARTITE && kind == EDGES))
        return ms_sheet_read_edges(sheet, ends);
    if (options->as != MS_AS_DETECTED || kind == GRID || ms_asks_for_points(options))
        return ms_sheet_read_grid(sheet);
    if (kind == EDGES || options->weight)
        return ms_sheet_read_edges(sheet, ends);
    size_t n = sheet->row_count;
    if (kind == EDGES_OR_MATRIX)
        return ms_offer_readings(MS_ASK(context, 0,
                                        "this may be a %zux%zu matrix or %zu %sedges; choose with "
                                        "`as=matrix` or `as=edges`",
                                        n, n, n, n > 2 ? "weighted " : ""),
                                 "matrix|edges", context);
    return ms_ask_edges_or_features(context);
}

static ms_status read_delimited(ms_reader *reader) {
    if (ms_looks_like_json(reader->source))
        return MS_REFUSE(reader->context, 0,
                         "this looks like JSON or a printed array, which is not read as a graph; "
                         "save it as CSV, .npy or GraphML");
    ms_sheet sheet;
    ms_status status = ms_sheet_open(reader, &sheet);
    if (status == MS_OK && sheet.sample.may_be_edges && reader->options->as == MS_AS_DETECTED)
        status =
            ms_offer_readings(MS_ASK(reader->context, 0,
                                     "the commas may be decimal commas in the weights of edges, "
                                     "or may end the names of rows; choose with `as=edges` or "
                                     "`as=features`"),
                              "edges|features", reader->context);
    if (status == MS_OK)
        status = read_sheet(&sheet);
    ms_sheet_close(&sheet);
    return status;
}

static bool matches_any(const ms_source *source) {
    (void)source;
    return true;
}

const ms_format ms_format_delimited = {"csv", true, matches_any, read_delimited};
