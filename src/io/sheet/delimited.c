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
    bool constant_diagonal = true;
    bool symmetric = n > 2;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            ms_cell cell = ms_record_at(&sheet->rows[i], sheet->used[j]);
            constant_diagonal &=
                i != j || ms_cells_equal(cell, ms_record_at(sheet->rows, sheet->used[0]));
            symmetric &= ms_cells_equal(cell, ms_record_at(&sheet->rows[j], sheet->used[i]));
        }
    return constant_diagonal || symmetric ? GRID : EDGES_OR_MATRIX;
}

static verdict judge_untitled_integers(const ms_sheet *sheet, size_t values) {
    bool matrix_under_ids = sheet->row_count == sheet->used_count + 1;
    if (values <= 1)
        return EDGES;
    return values == 2 && !matrix_under_ids ? EDGES_OR_FEATURES : GRID;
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
    bool paired = ms_are_paired_titles(&sheet->titles, from);
    bool like_ends = paired || shared || recurring;
    int texts = ms_sheet_is_text(sheet, from) + ms_sheet_is_text(sheet, to);
    if (texts == 2)
        return values <= 1 || like_ends ? EDGES : GRID;
    if (texts == 1)
        return values <= 2 && like_ends ? EDGES : GRID;
    if (!sheet->titles.cells)
        return judge_untitled_integers(sheet, values);
    ms_cell title = ms_sheet_title(sheet, from);
    size_t weight = ms_sheet_find(sheet, "weight");
    bool weighted = weight != MS_NO_FIELD && weight > to;
    if (ms_cell_is(title, "x"))
        return values <= 1 ? EDGES_OR_FEATURES : GRID;
    if ((paired && values <= 2) || (weighted && (shared || values == 1)))
        return EDGES;
    if (values > 1 || (ms_is_name_title(title) && repeats == 0))
        return GRID;
    return shared ? EDGES : EDGES_OR_FEATURES;
}

/* pandas and R put their index before the columns: without a title, or counting beside words. */
static bool begins_with_index(const ms_sheet *sheet) {
    const size_t *used = sheet->used;
    if (sheet->used_count < 3)
        return false;
    if (sheet->titles.cells)
        return !ms_sheet_title(sheet, used[0]).length && ms_sheet_title(sheet, used[1]).length;
    return sheet->row_count > 3 && ms_sheet_counts(sheet, used[0]) &&
           ms_sheet_is_text(sheet, used[1]) && ms_sheet_is_text(sheet, used[2]);
}

/* As many rows as columns of numbers, past any index or names. */
static bool is_square(const ms_sheet *sheet, bool indexed) {
    bool labelled = indexed || ms_sheet_is_text(sheet, sheet->used[0]);
    return sheet->sample.whole && !ms_sheet_is_text(sheet, sheet->used[1]) &&
           count_numeric(sheet, labelled) == sheet->row_count;
}

/* The table in modscope-formats(5). Sets `ends` to the fields that would hold the ends of edges. */
static verdict judge(ms_sheet *sheet, size_t ends[2]) {
    bool same_names = ms_sheet_lists_titles(sheet, sheet->used[0]);
    bool named_ends = !same_names && ms_find_named_ends(&sheet->titles, ends) &&
                      MS_MAX(ends[0], ends[1]) < sheet->width;
    bool indexed = begins_with_index(sheet);
    if (!named_ends) {
        ends[0] = sheet->used[indexed];
        ends[1] = sheet->used[indexed + 1];
    }
    if (named_ends && ms_sheet_find(sheet, "weight") != MS_NO_FIELD)
        return EDGES;
    if (same_names || !holds_ids(sheet, ends[0], named_ends) ||
        !holds_ids(sheet, ends[1], named_ends))
        return GRID;
    bool square = is_square(sheet, indexed);
    /* u and v, or i and j, may as well be among the nodes of a matrix. */
    bool lettered = square && sheet->row_count > 3 && ms_sheet_title(sheet, ends[0]).length == 1;
    if (named_ends && !lettered)
        return EDGES;
    if (square && !sheet->titles.cells && sheet->used_count == sheet->row_count &&
        sheet->row_count <= 3)
        return judge_tiny_square(sheet);
    if ((square && !ms_are_paired_titles(&sheet->titles, ends[0])) ||
        (indexed && ms_sheet_is_text(sheet, sheet->used[0])))
        return GRID;
    return judge_ids(sheet, indexed);
}

static ms_status refuse_partition(ms_context *context) {
    return MS_REFUSE(context, 0,
                     "this is a partition, a table of nodes and their clusters, and the graph "
                     "comes first; if it is the graph, say how to read it, as with `as=edges`");
}

static bool has_assignment_keys(const ms_source *source) {
    return strstr(source->at, "\"node\":") && strstr(source->at, "\"cluster\":");
}

static ms_status fill_preview(ms_sheet *sheet, const size_t *ends) {
    enum { SHOWN_ROWS = 20 };
    ms_reader *reader = sheet->reader;
    ms_preview *preview = &reader->preview;
    preview->rows = (int32_t)MS_MIN(sheet->row_count, SHOWN_ROWS);
    preview->columns = (int32_t)sheet->width;
    preview->roles = ms_allocate(sheet->width, sizeof *preview->roles);
    if (!preview->roles)
        return MS_FAIL_MEMORY(reader->context);
    size_t name = ms_sheet_name_field(sheet);
    for (size_t field = 0; field < sheet->width; field++) {
        MS_TRY(ms_add_name(reader, &preview->titles, ms_sheet_title(sheet, field), 0));
        if (!ms_sheet_is_text(sheet, field))
            preview->roles[field] = ends ? MS_ROLE_WEIGHT : MS_ROLE_FEATURE;
        if (!ends && field == name)
            preview->roles[field] = MS_ROLE_NAME;
    }
    for (int end = 0; end < 2; end++) {
        preview->ends[end] = ends ? (int32_t)ends[end] : -1;
        if (ends)
            preview->roles[ends[end]] = MS_ROLE_END;
    }
    for (int32_t r = 0; r < preview->rows; r++)
        for (size_t field = 0; field < sheet->width; field++)
            MS_TRY(ms_add_name(reader, &preview->cells, ms_record_at(&sheet->rows[r], field), 0));
    return MS_DONE;
}

static ms_status read_sheet(ms_sheet *sheet) {
    const ms_load_options *options = sheet->reader->options;
    ms_context *context = sheet->reader->context;
    /* The sample also ends at a fault in the text, which is then the thing to report. */
    for (int line = 0; sheet->row_count == 0 && !sheet->sample.whole && line < 100; line++)
        MS_TRY(ms_split(&sheet->splitter));
    if (sheet->row_count == 0)
        return MS_REFUSE(context, sheet->titles.line, "found a header, but no data rows");
    if (options->as == MS_AS_DETECTED && ms_are_assignment_titles(&sheet->titles))
        return refuse_partition(context);
    ms_sheet_describe(sheet);
    size_t ends[2] = {0};
    bool possible = sheet->used_count > 1 && !sheet->step;
    verdict kind = possible ? judge(sheet, ends) : GRID;
    if (sheet->pool.failed)
        return MS_FAIL_MEMORY(context);
    if (sheet->reader->previewing)
        return fill_preview(sheet, kind == GRID ? NULL : ends);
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
    bool json = !reader->records && ms_looks_like_json(reader->source);
    if (json && reader->options->as == MS_AS_DETECTED && has_assignment_keys(reader->source))
        return refuse_partition(reader->context);
    if (json)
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
