/* Collecting annotations cell by cell, and typing them at the end. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "dataset/annotations.h"
#include "graph/names.h"

enum { MISSING = -1, NEVER_PUT = -2 };

/* Numbers are kept as text too, which is exact, so that every column is held in one way. */
typedef struct draft {
    ms_annotation_type type;
    ms_names *texts; /* the declared classes, and then each cell as it came */
    int32_t declared;
    int32_t fallback; /* the text of the cells never put */
    int32_t *cells;   /* each row's text */
    size_t rows, capacity;
} draft;

struct ms_annotation_builder {
    ms_names *titles;
    draft *columns;
    size_t capacity;
    ms_commas commas;
};

int32_t ms_builder_count(const ms_annotation_builder *builder) {
    return builder && builder->titles ? builder->titles->count : 0;
}

void ms_builder_free(ms_annotation_builder *builder) {
    if (!builder)
        return;
    for (int32_t j = 0; j < ms_builder_count(builder); j++) {
        ms_names_free(builder->columns[j].texts);
        free(builder->columns[j].cells);
    }
    ms_names_free(builder->titles);
    free(builder->columns);
    free(builder);
}

int32_t ms_builder_add(ms_annotation_builder **builder, ms_cell title, ms_annotation_type type) {
    if (!*builder && (*builder = ms_allocate(1, sizeof **builder)))
        (*builder)->titles = ms_names_new();
    ms_annotation_builder *self = *builder;
    int32_t column = ms_builder_count(self);
    if (!self || !self->titles || !MS_RESERVE(self->columns, self->capacity, (size_t)column + 1))
        return -1;
    self->columns[column] = (draft){type, ms_names_new(), .fallback = MISSING};
    if (self->columns[column].texts && ms_names_append(self->titles, title.text, title.length))
        return column;
    ms_names_free(self->columns[column].texts);
    return -1;
}

static ms_cell cell_at(const ms_names *texts, int32_t index) {
    return (ms_cell){ms_names_get(texts, index), (uint32_t)ms_names_length(texts, index), false};
}

int32_t ms_builder_find(const ms_annotation_builder *builder, ms_cell title) {
    for (int32_t j = 0; j < ms_builder_count(builder); j++)
        if (ms_cells_equal(cell_at(builder->titles, j), title))
            return j;
    return -1;
}

void ms_builder_set_commas(ms_annotation_builder *builder, ms_commas commas) {
    if (builder)
        builder->commas = commas;
}

bool ms_builder_declare(ms_annotation_builder *builder, int32_t column, ms_cell word) {
    draft *self = &builder->columns[column];
    if (!ms_names_append(self->texts, word.text, word.length))
        return false;
    self->type = MS_ANNOTATION_CLASSES;
    self->declared++;
    return true;
}

bool ms_builder_default(ms_annotation_builder *builder, int32_t column, ms_cell text) {
    draft *self = &builder->columns[column];
    if (!ms_names_append(self->texts, text.text, text.length))
        return false;
    self->fallback = self->texts->count - 1;
    return true;
}

static bool put(draft *self, int32_t row, int32_t text) {
    if (!MS_RESERVE(self->cells, self->capacity, (size_t)row + 1))
        return false;
    while (self->rows <= (size_t)row)
        self->cells[self->rows++] = NEVER_PUT;
    self->cells[row] = text;
    return true;
}

static int32_t text_of_row(const draft *self, int32_t row) {
    bool was_put = (size_t)row < self->rows && self->cells[row] != NEVER_PUT;
    return was_put ? self->cells[row] : self->fallback;
}

bool ms_builder_put_text(ms_annotation_builder *builder, int32_t column, int32_t row,
                         ms_cell text) {
    draft *self = &builder->columns[column];
    if (text.length == 0)
        return put(self, row, MISSING);
    return ms_names_append(self->texts, text.text, text.length) &&
           put(self, row, self->texts->count - 1);
}

bool ms_builder_put_number(ms_annotation_builder *builder, int32_t column, int32_t row,
                           double value) {
    char text[MS_NUMBER_SIZE];
    size_t length = isnan(value) ? 0 : ms_format_real(value, text);
    char *point = builder->commas == MS_COMMAS_DECIMAL ? memchr(text, '.', length) : NULL;
    if (point)
        *point = ',';
    return ms_builder_put_text(builder, column, row, (ms_cell){text, (uint32_t)length, false});
}

bool ms_builder_put_code(ms_annotation_builder *builder, int32_t column, int32_t row,
                         int64_t code) {
    draft *self = &builder->columns[column];
    return put(self, row, code >= 0 && code < self->declared ? (int32_t)code : MISSING);
}

bool ms_builder_raise_titles(ms_annotation_builder *builder) {
    ms_names *titles = ms_names_new();
    for (int32_t j = 0; titles && j < ms_builder_count(builder); j++) {
        draft *self = &builder->columns[j];
        int32_t text = text_of_row(self, 0);
        ms_cell title = text < 0 ? ms_cell_of("") : cell_at(self->texts, text);
        if (!ms_names_append(titles, title.text, title.length)) {
            ms_names_free(titles);
            return false;
        }
        if (self->rows > 0)
            memmove(self->cells, self->cells + 1, --self->rows * sizeof *self->cells);
    }
    if (!titles)
        return false;
    ms_names_free(builder->titles);
    builder->titles = titles;
    return true;
}

bool ms_builder_keep(ms_annotation_builder *builder, const int32_t *rows, int32_t count) {
    for (int32_t j = 0; j < ms_builder_count(builder); j++) {
        draft *self = &builder->columns[j];
        int32_t *kept = ms_allocate((size_t)count, sizeof *kept);
        if (!kept)
            return false;
        for (int32_t k = 0; k < count; k++)
            kept[k] = rows[k] < 0 ? MISSING : text_of_row(self, rows[k]);
        free(self->cells);
        self->cells = kept;
        self->rows = self->capacity = (size_t)count;
    }
    return true;
}

bool ms_builder_stack(ms_annotation_builder **builder, const ms_annotation_builder *below,
                      int32_t first) {
    for (int32_t j = 0; j < ms_builder_count(below); j++) {
        const draft *from = &below->columns[j];
        ms_cell title = cell_at(below->titles, j);
        int32_t column = ms_builder_find(*builder, title);
        if (column < 0 && (column = ms_builder_add(builder, title, from->type)) < 0)
            return false;
        for (int32_t row = 0; (size_t)row < from->rows; row++) {
            int32_t text = text_of_row(from, row);
            if (text >= 0 &&
                !ms_builder_put_text(*builder, column, first + row, cell_at(from->texts, text)))
                return false;
        }
    }
    return true;
}

/* Typing */

static bool is_spreadsheet_error(ms_cell cell) {
    return ms_cell_is(cell, "#div/0!|#value!|#num!|#ref!|#name?");
}

static ms_kind read_number(ms_cell cell, ms_commas commas, double *value) {
    enum { LONGEST = 64 };
    char padded[LONGEST + MS_PADDING] = "";
    *value = NAN;
    if (is_spreadsheet_error(cell))
        return MS_MISSING;
    if (cell.length > LONGEST)
        return MS_WORD;
    cell.text = memcpy(padded, cell.text, cell.length);
    return ms_cell_read(cell, commas, value);
}

/* What would lose its spelling as a number: a truth value, a code such as 007, or a long id. */
static bool is_word_despite_value(ms_cell cell) {
    bool is_digits = cell.length > 1 && strspn(cell.text, "0123456789") == cell.length;
    return (is_digits && (cell.text[0] == '0' || cell.length > DBL_DIG)) ||
           ms_cell_is(cell, "true|false");
}

/* Fills `values`, and tells whether the column is one of numbers. */
static bool read_numbers(const draft *self, ms_commas commas, int32_t nodes, double *values) {
    bool any = false;
    for (int32_t i = 0; self->type != MS_ANNOTATION_CLASSES && i < nodes; i++) {
        int32_t text = text_of_row(self, i);
        ms_cell cell = text < 0 ? ms_cell_of("") : cell_at(self->texts, text);
        bool is_word = read_number(cell, commas, &values[i]) == MS_WORD;
        if (self->type == MS_ANNOTATION_INFERRED && (is_word || is_word_despite_value(cell)))
            return false;
        any |= !isnan(values[i]);
    }
    return any || self->type == MS_ANNOTATION_NUMBERS;
}

/* Fewer words than among numbers: "None" is a treatment, and "-" a strand. */
static bool is_missing_class(const char *word) {
    static const char *const marks[] = {"",    "NA",   "NaN",  "nan",  "N/A",
                                        "n/a", "#N/A", "<NA>", "NULL", "null"};
    for (size_t i = 0; i < MS_COUNT(marks); i++)
        if (strcmp(word, marks[i]) == 0)
            return true;
    return is_spreadsheet_error(ms_cell_of(word));
}

typedef struct class_word {
    const char *text;
    int32_t number; /* among the distinct texts */
} class_word;

static int compare_naturally(const void *left, const void *right) {
    return strverscmp(((const class_word *)left)->text, ((const class_word *)right)->text);
}

/* Numbers the classes: the declared ones in their order, and then the rest in natural order. */
static bool find_classes(const draft *self, int32_t nodes, int32_t *codes, ms_names *classes) {
    ms_pool pool = {0};
    int32_t *distinct_of = NULL;
    int32_t *code_of = NULL;
    class_word *words = NULL;
    MS_TAKE(&pool, distinct_of, self->texts->count);
    MS_TAKE(&pool, code_of, self->texts->count);
    MS_TAKE(&pool, words, self->texts->count);
    bool *used = MS_TAKE(&pool, used, self->texts->count);
    ms_names *distinct = ms_names_new();
    bool made = !pool.failed && distinct && ms_names_intern(distinct, self->texts, distinct_of);
    int32_t declared = 0;
    for (int32_t t = 0; made && t < self->declared; t++)
        declared = MS_MAX(declared, distinct_of[t] + 1);
    for (int32_t i = 0; made && i < nodes; i++)
        if (text_of_row(self, i) >= 0)
            used[distinct_of[text_of_row(self, i)]] = true;
    int32_t count = 0;
    for (int32_t d = 0; made && d < distinct->count; d++) {
        code_of[d] = MISSING;
        if (d < declared || (used[d] && !is_missing_class(ms_names_get(distinct, d))))
            words[count++] = (class_word){ms_names_get(distinct, d), d};
    }
    if (made)
        qsort(words + declared, (size_t)(count - declared), sizeof *words, compare_naturally);
    for (int32_t c = 0; made && c < count; c++) {
        code_of[words[c].number] = c;
        made = ms_names_append(classes, words[c].text, ms_names_length(distinct, words[c].number));
    }
    for (int32_t i = 0; made && i < nodes; i++) {
        int32_t text = text_of_row(self, i);
        codes[i] = text < 0 ? MISSING : code_of[distinct_of[text]];
    }
    ms_names_free(distinct);
    ms_pool_release(&pool);
    return made;
}

static ms_status finish_column(const ms_annotation_builder *builder, int32_t column, int32_t nodes,
                               ms_annotations **set, ms_context *context) {
    const draft *self = &builder->columns[column];
    char numbered[sizeof MS_UNTITLED + MS_NUMBER_SIZE];
    snprintf(numbered, sizeof numbered, MS_UNTITLED " %d", column + 1);
    const char *title =
        ms_names_length(builder->titles, column) ? ms_names_get(builder->titles, column) : numbered;
    double *values = ms_allocate((size_t)nodes, sizeof *values);
    int32_t *codes = ms_allocate((size_t)nodes, sizeof *codes);
    ms_names *classes = ms_names_new();
    bool made = values && codes && classes;
    bool numeric = made && read_numbers(self, builder->commas, nodes, values);
    made = made && (numeric || find_classes(self, nodes, codes, classes));
    bool any = false;
    for (int32_t i = 0; made && i < nodes; i++)
        any |= numeric ? !isnan(values[i]) : codes[i] >= 0;
    ms_status status = made ? MS_OK : MS_FAIL_MEMORY(context);
    if (any)
        status = numeric ? ms_annotations_add_numbers(set, title, nodes, values, context)
                         : ms_annotations_add_classes(set, title, nodes, codes, classes, context);
    free(values);
    free(codes);
    ms_names_free(classes);
    return status;
}

ms_status ms_builder_finish(const ms_annotation_builder *builder, int32_t nodes,
                            ms_annotations **annotations, ms_context *context) {
    ms_annotations *made = NULL;
    ms_status status = MS_OK;
    for (int32_t j = 0; status == MS_OK && j < ms_builder_count(builder); j++)
        status = finish_column(builder, j, nodes, &made, context);
    *annotations = ms_shared_result(made, status);
    return status;
}
