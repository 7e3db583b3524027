/* Which columns of a table hold a partition's labels, and the names of its nodes. */
#include "io/lists.h"

#define LABEL_TITLES                                                                               \
    "cluster|community|module|modularity_class|membership|partition|leiden|louvain|clusters|"      \
    "labels|class|group"
/* Whole numbers that repeat, as labels do. */
#define COUNT_TITLES "pinned|degree|indegree|outdegree|weighted degree|strength|size|triangles"

bool ms_is_label_title(ms_cell title, const char *column) {
    return (column && ms_cells_equal(title, ms_cell_of(column))) ||
           ms_cell_is(title, "label|" LABEL_TITLES);
}

/* Words above words look like a row, unless one is known as a title of labels. The first could as
 * well be a node's name, so it counts only above numbers. */
static void find_titles(ms_sheet *sheet, const char *column) {
    size_t first = sheet->row_count < 2 || sheet->columns[0].of[MS_WORD] > 1;
    for (size_t i = first; !sheet->titles.cells && sheet->row_count > 1 && i < sheet->rows->count;
         i++)
        if (ms_is_label_title(sheet->rows->cells[i], column)) {
            sheet->titles = *sheet->rows++;
            sheet->row_count--;
            sheet->first_line = sheet->rows->line;
        }
}

static bool has_label_title(const ms_sheet *sheet, size_t field) {
    return ms_cell_is(ms_sheet_title(sheet, field), LABEL_TITLES);
}

/* Whether a column that stands where names would holds labels too. A few repeats among names are a
 * fault to report, so most of its cells must repeat. */
static bool holds_classes(ms_sheet *sheet, size_t field) {
    ms_cell title = ms_sheet_title(sheet, field);
    return has_label_title(sheet, field) ||
           (title.length && !ms_is_name_title(title) && sheet->row_count > 0 &&
            2 * ms_sheet_repeats(sheet, field, MS_NO_FIELD) >= sheet->row_count);
}

/* Gephi's node table begins with Id and Label. */
static size_t find_gephi_label(const ms_sheet *sheet) {
    bool is_gephi = sheet->width > 2 && ms_cell_is(ms_sheet_title(sheet, 0), "id") &&
                    ms_cell_is(ms_sheet_title(sheet, 1), "label");
    return is_gephi ? 1 : MS_NO_FIELD;
}

/* Three columns, as pandas writes a table of names and labels: an index without a title first. */
static bool has_index_and_names(const ms_sheet *sheet) {
    return sheet->used_count == 3 && sheet->row_count &&
           !ms_sheet_title(sheet, sheet->used[0]).length &&
           ms_sheet_counts(sheet, sheet->used[0]) && !has_label_title(sheet, sheet->used[1]) &&
           (ms_sheet_is_text(sheet, sheet->used[1]) ||
            ms_is_name_title(ms_sheet_title(sheet, sheet->used[1])));
}

/* The names are in the first column, or after an index. */
static size_t find_name_field(ms_sheet *sheet, size_t label) {
    size_t field = ms_sheet_find(sheet, "node|name");
    if (field != MS_NO_FIELD && field != label)
        return field;
    if (sheet->used[0] == label)
        return sheet->used_count == 2 && ms_sheet_is_text(sheet, sheet->used[1]) &&
                       !holds_classes(sheet, sheet->used[1])
                   ? sheet->used[1]
                   : MS_NO_FIELD;
    if (holds_classes(sheet, sheet->used[0]))
        return MS_NO_FIELD;
    return sheet->used[has_index_and_names(sheet) && sheet->used[2] == label];
}

/* By its title, or because it holds words or whole numbers that repeat, and are not all one. */
static bool could_be_labels(ms_sheet *sheet, size_t field) {
    ms_cell title = ms_sheet_title(sheet, field);
    if (field == sheet->used[0] || has_label_title(sheet, field))
        return holds_classes(sheet, field);
    if (field == find_gephi_label(sheet) || ms_is_name_title(title) ||
        ms_cell_is(title, COUNT_TITLES))
        return false;
    const ms_kinds *kinds = &sheet->columns[field];
    bool whole = kinds->of[MS_NUMBER] > 0 && kinds->fractions == 0;
    if (!whole && !ms_sheet_is_text(sheet, field))
        return false;
    size_t repeats = ms_sheet_repeats(sheet, field, MS_NO_FIELD);
    bool is_constant = sheet->sample.whole && repeats + 1 == sheet->row_count;
    return ms_cell_is(title, "label") || (repeats > 0 && !is_constant);
}

static size_t count_candidates(ms_sheet *sheet) {
    size_t count = 0;
    for (size_t u = 0; u < sheet->used_count; u++)
        count += could_be_labels(sheet, sheet->used[u]);
    return count;
}

/* MS_NO_FIELD unless one column stands out. */
static size_t choose_label_field(ms_sheet *sheet) {
    size_t field = ms_sheet_find(sheet, "cluster");
    if (field != MS_NO_FIELD || count_candidates(sheet) > 1)
        return field;
    field = ms_sheet_find(sheet, LABEL_TITLES);
    if (field != MS_NO_FIELD)
        return field;
    field = ms_sheet_find(sheet, "label");
    if (field != MS_NO_FIELD && field != sheet->used[0])
        return count_candidates(sheet) == could_be_labels(sheet, field) ? field : MS_NO_FIELD;
    if (sheet->used_count == 1)
        return sheet->used[0] + 1;
    bool is_last = (sheet->used_count == 2 && !holds_classes(sheet, sheet->used[0])) ||
                   (sheet->titles.cells && has_index_and_names(sheet));
    return is_last ? sheet->used[sheet->used_count - 1] : MS_NO_FIELD;
}

/* Offers the columns that could be labels, or all but the first if that leaves no choice. */
static ms_status ask_for_column(ms_sheet *sheet, const char *column) {
    ms_context *context = sheet->reader->context;
    bool selective = count_candidates(sheet) > 1;
    size_t offered[MS_MAX_CHOICES];
    size_t count = 0;
    char list[400] = "";
    char number[MS_NUMBER_SIZE];
    for (size_t u = 0; u < sheet->used_count; u++)
        if (could_be_labels(sheet, sheet->used[u]) || (!selective && u > 0)) {
            ms_list_word(list, sizeof list, ms_sheet_call(sheet, sheet->used[u], number));
            if (count < MS_MAX_CHOICES)
                offered[count++] = sheet->used[u];
        }
    ms_status status =
        column ? MS_ASK(context, 0, "there is no column %s; the labels may be in %s", column, list)
               : MS_ASK(context, 0,
                        "the labels may be in any of the columns %s; title one of them cluster, or "
                        "choose with `column=NAME`",
                        list);
    for (size_t i = 0; i < count; i++)
        ms_offer_cell(context, "column", ms_sheet_call(sheet, offered[i], number));
    return status;
}

ms_status ms_find_label_fields(ms_sheet *sheet, ms_label_request *request,
                               ms_label_fields *fields) {
    find_titles(sheet, request->column);
    size_t label = request->column ? ms_sheet_find_given(sheet, request->column) : MS_NO_FIELD;
    request->found = label != MS_NO_FIELD;
    if (!request->found && (!request->column || request->optional))
        label = choose_label_field(sheet);
    if (sheet->pool.failed)
        return MS_FAIL_MEMORY(sheet->reader->context);
    if (label == MS_NO_FIELD)
        return ask_for_column(sheet, request->column);
    *fields = (ms_label_fields){label, find_name_field(sheet, label),
                                ms_sheet_find(sheet, "pinned"), find_gephi_label(sheet)};
    if (fields->name != 0 || fields->gephi_label == label)
        fields->gephi_label = MS_NO_FIELD;
    return sheet->pool.failed ? MS_FAIL_MEMORY(sheet->reader->context) : MS_OK;
}
