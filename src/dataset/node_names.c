/* The names of nodes: from the rows, the columns, a file of their own, or by number. */
#include <math.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "dataset/dataset.h"

/* Integer ids are places in the list of names, counted from 0, or from 1 if the last needs it. */
static ms_status pick_by_id(ms_reader *reader, const ms_names *ids, ms_names **names) {
    int32_t listed = (*names)->count;
    int32_t *places = ms_allocate((size_t)ids->count, sizeof *places);
    if (!places)
        return MS_FAIL_MEMORY(reader->context);
    bool fit = true;
    for (int32_t i = 0; fit && i < ids->count; i++) {
        char *end = NULL;
        long long id = strtoll(ms_names_get(ids, i), &end, 10);
        fit = *end == '\0' && id >= 0 && id <= listed && (i == 0 || id > places[i - 1]);
        places[i] = (int32_t)id;
    }
    bool from_one = places[ids->count - 1] == listed;
    fit &= from_one != (places[0] == 0);
    for (int32_t i = 0; i < ids->count; i++)
        places[i] -= from_one;
    ms_names *picked = fit ? ms_names_subset(*names, places, ids->count) : NULL;
    free(places);
    if (picked) {
        ms_names_free(*names);
        *names = picked;
    }
    return fit && !picked ? MS_FAIL_MEMORY(reader->context) : MS_OK;
}

static ms_status read_given_names(ms_reader *reader, const ms_names *ids, int32_t count,
                                  ms_names **names) {
    const char *path = reader->options->names_file;
    MS_TRY(reader->read_names(reader->options, count, names, reader->context));
    if ((*names)->count > count && ids && reader->content.layout == MS_EDGES)
        MS_TRY(pick_by_id(reader, ids, names));
    if ((*names)->count != count)
        return MS_FAIL_AT(reader->context, MS_ERROR_INPUT, path, 0,
                          "found %lld name%s for %d nodes", MS_PLURAL((*names)->count), count);
    ms_detail(reader, "names from %s", path);
    return MS_OK;
}

static ms_status check_distinct(const ms_reader *reader, ms_names *names) {
    const char *path = reader->options->names_file;
    const int64_t *lines = path ? NULL : reader->content.lines;
    int32_t pair[2] = {0};
    /* The ids of edges were told apart as they were read. */
    bool known_distinct = names->slots && !path && reader->content.layout == MS_EDGES &&
                          reader->options->as != MS_AS_BIPARTITE;
    int32_t repeats = known_distinct ? 0 : ms_names_index(names, pair);
    if (repeats <= 0)
        return repeats ? MS_FAIL_MEMORY(reader->context) : MS_OK;
    bool from_column = !path && !reader->options->nodes_are_columns &&
                       reader->content.rows != reader->content.columns;
    const char *cure =
        from_column
            ? ", number the rows with `name-column=none`, or give other names with `names=FILE`"
            : ", or give other names with `names=FILE`";
    ms_status status =
        MS_FAIL_AT(reader->context, MS_ERROR_AMBIGUOUS, path, lines ? lines[pair[1]] : 0,
                   "the name \"%.60s\" is used twice, %s %lld and %lld, so an export could not "
                   "be joined back; rename one%s",
                   ms_names_get(names, pair[0]), lines ? "on lines" : "for nodes",
                   (long long)(lines ? lines[pair[0]] : pair[0] + 1),
                   (long long)(lines ? lines[pair[1]] : pair[1] + 1), path ? "" : cure);
    return from_column ? ms_offer_value(status, "name-column", "none", reader->context) : status;
}

ms_status ms_name_nodes(ms_reader *reader, ms_names **list, int32_t count, ms_names **names) {
    if (reader->options->names_file) {
        MS_TRY(read_given_names(reader, *list, count, names));
        if (*list && reader->content.layout == MS_EDGES) {
            ms_names **ids = (*list)->ids ? &(*list)->ids : list;
            (*names)->ids = *ids;
            *ids = NULL;
        }
    } else if (*list) {
        *names = *list;
        *list = NULL;
    } else {
        *names = ms_names_numbered(count, reader->content.first_number);
        return *names ? MS_OK : MS_FAIL_MEMORY(reader->context);
    }
    return check_distinct(reader, *names);
}

static bool is_digits(const char *text) {
    return text[strspn(text, "0123456789")] == '\0';
}

ms_status ms_count_shared_names(ms_reader *reader, int32_t *shared) {
    ms_content *content = &reader->content;
    *shared = 0;
    if (!content->row_names || !content->column_names)
        return MS_OK;
    if (ms_names_index(content->column_names, NULL) < 0)
        return MS_FAIL_MEMORY(reader->context);
    for (int32_t i = 0; i < content->rows; i++) {
        const char *name = ms_names_get(content->row_names, i);
        *shared += !is_digits(name) && ms_names_find(content->column_names, name) >= 0;
    }
    return MS_OK;
}

static bool is_letter_or_digit(char character) {
    return (unsigned)((character | 0x20) - 'a') < 26 || (unsigned)(character - '0') < 10;
}

/* R rewrites a column's name: X before a digit, a dot for a blank, or V and its number. */
static bool is_rewritten(const char *row, const char *column) {
    if (is_digits(column + strcspn(column, "0123456789")) && strchr("VX0123456789", *column))
        return true;
    column += *column == 'X' && *row != 'X';
    for (;; row++, column++) {
        while (*row && !is_letter_or_digit(*row))
            row++;
        while (*column && !is_letter_or_digit(*column))
            column++;
        if (*row != *column || !*row)
            return *row == *column;
    }
}

/* Moves each column to the node of its name, among the rows and any nodes that are added. */
static ms_status move_columns(ms_reader *reader, const int32_t *places) {
    ms_content *content = &reader->content;
    size_t n = (size_t)content->row_names->count;
    size_t columns = (size_t)content->columns;
    MS_TRY(ms_check_size(reader, (double)n, (double)n, 8.0 * (double)(n * n)));
    if (content->layout == MS_ENTRIES)
        MS_TRY(ms_entries_to_grid(reader));
    double *values = ms_allocate(n * n, sizeof *values);
    if (!values)
        return MS_FAIL_MEMORY(reader->context);
    for (size_t i = 0; i < (size_t)content->rows; i++)
        for (size_t j = 0; j < columns; j++)
            values[i * n + (size_t)places[j]] = content->values[i * columns + j];
    free(content->values);
    free(content->fields);
    content->values = values;
    content->fields = NULL;
    if (n > (size_t)content->rows) {
        free(content->lines);
        content->lines = NULL;
    }
    content->rows = content->columns = (int32_t)n;
    ms_note(reader, "matched the columns to the rows by name");
    return MS_OK;
}

/* Finds each column's row, or else the one row that R would have rewritten to its name. */
static int32_t find_row(const ms_content *content, int32_t column) {
    const char *name = ms_names_get(content->column_names, column);
    int32_t row = ms_names_find(content->row_names, name);
    return row < 0 && column < content->rows && content->rows == content->columns &&
                   is_rewritten(ms_names_get(content->row_names, column), name)
               ? column
               : row;
}

/* pandas numbers columns from 0 whatever the rows are called, even if that is 1, 2, 3. */
static bool has_default_titles(const ms_content *content) {
    for (int32_t j = 0; j < content->columns; j++) {
        const char *title = ms_names_get(content->column_names, j);
        if (!is_digits(title) || strtol(title, NULL, 10) != j)
            return false;
    }
    return ms_names_find(content->row_names, "0") < 0;
}

static ms_status align(ms_reader *reader, int32_t *places, bool *unrelated) {
    ms_content *content = &reader->content;
    int32_t repeats[] = {ms_names_index(content->row_names, NULL),
                         ms_names_index(content->column_names, NULL)};
    if (repeats[0] < 0 || repeats[1] < 0)
        return MS_FAIL_MEMORY(reader->context);
    int32_t found = 0;
    int32_t moved = 0;
    for (int32_t j = 0; j < content->columns; j++) {
        places[j] = find_row(content, j);
        found += places[j] >= 0;
        moved += places[j] >= 0 && places[j] != j;
    }
    bool square = content->rows == content->columns;
    bool numbered = has_default_titles(content);
    if (repeats[0] || repeats[1] || (square && (moved == 0 || numbered))) {
        *unrelated = !numbered && 2 * found < content->columns;
        if (square && !numbered && found < content->columns)
            ms_note(reader,
                    "matched the columns to the rows by position, since their names differ");
        return MS_OK;
    }
    for (int32_t j = 0; j < content->columns; j++)
        if (places[j] < 0) {
            places[j] = content->row_names->count;
            MS_TRY(ms_add_name(reader, &content->row_names,
                               ms_cell_of(ms_names_get(content->column_names, j)), 0));
        }
    *unrelated = content->row_names->count > content->rows;
    return move_columns(reader, places);
}

ms_status ms_align_names(ms_reader *reader, bool *unrelated) {
    ms_content *content = &reader->content;
    reader->may_be_guarded = false;
    if (content->row_names && content->column_names) {
        int32_t *places = ms_allocate((size_t)content->columns, sizeof *places);
        ms_status status =
            places ? align(reader, places, unrelated) : MS_FAIL_MEMORY(reader->context);
        free(places);
        MS_TRY(status);
    } else if (content->column_names) {
        content->row_names = content->column_names;
        content->column_names = NULL;
    }
    ms_names_free(content->column_names);
    content->column_names = NULL;
    if (content->rows == content->columns)
        return MS_OK;
    return ms_offer_readings(
        MS_REFUSE(reader->context, 0,
                  "a matrix must be square, and this has %d rows and %d columns; other tables "
                  "are read `as=features` or `as=bipartite`",
                  content->rows, content->columns),
        reader->options->points_only ? "features" : "features|bipartite", reader->context);
}
