#include "io/hdf5/write_h5ad.h"

#include <strings.h>

#include "io/hdf5/cells.h"
#include "io/hdf5/format.h"

bool ms_asks_for_h5ad(const char *path, const ms_write_options *options) {
    return options->format ? strcasecmp(options->format, "h5ad") == 0 : ms_ends_with(path, ".h5ad");
}

static ms_status refuse_input(ms_context *context) {
    return MS_FAIL(
        context, MS_ERROR_ARGUMENT,
        "an .h5ad is written only as a copy of an .h5ad file, with a value for each cell "
        "added to it; write this as .csv");
}

#ifdef HAVE_HDF5
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/write/output.h"

enum { TITLE_SIZE = 256 };

typedef struct addition {
    const ms_h5ad_copy *copy;
    ms_output *output;
    ms_store *store;
    ms_item obs;
    ms_names *cells;
    int32_t *cell_of_row;
    ms_names *words; /* the categories of the column at hand */
} addition;

static ms_status set_text(ms_store *store, const ms_item *item, const char *name,
                          const char *text) {
    return ms_item_set(store, item, name,
                       &(ms_new_values){MS_ITEM_TEXTS, .values = &text, .count = MS_SCALAR});
}

/* With NULL for `values`, a categorical. */
static ms_status add_element(ms_store *store, const ms_item *parent, const char *name,
                             const ms_new_values *values, ms_item *item) {
    MS_TRY(ms_item_create(store, parent, name, values, item));
    MS_TRY(set_text(store, item, "encoding-version", "0.2.0"));
    return set_text(store, item, "encoding-type",
                    !values                         ? "categorical"
                    : values->kind == MS_ITEM_TEXTS ? "string-array"
                                                    : "array");
}

/* Labels are their own codes, and texts are numbered as they come. */
static bool find_codes(addition *self, const ms_column *column, int32_t *codes) {
    int32_t rows = (int32_t)self->copy->table->rows, count = 0;
    ms_names_free(self->words);
    if (!ms_column_is_text(column)) {
        for (int32_t row = 0; row < rows; row++) {
            codes[row] = (int32_t)fmax(ms_column_real(column, row), -1);
            count = MS_MAX(count, codes[row] + 1);
        }
        return (self->words = ms_names_numbered(count, 0));
    }
    ms_names *one = ms_names_new();
    bool made = (self->words = ms_names_new()) && one;
    for (int32_t row = 0; made && row < rows; row++) {
        char safe[4 * MS_MAX_NAME + 1];
        const char *text = ms_column_text(column, row);
        codes[row] = -1;
        one->count = 0;
        made = !text || (ms_names_append(one, safe, strlen(ms_escape(text, safe, sizeof safe))) &&
                         ms_names_intern(self->words, one, &codes[row]));
    }
    ms_names_free(one);
    return made;
}

static ms_status add_categorical(addition *self, const ms_column *column, const char *title) {
    ms_store *store = self->store;
    ms_pool *pool = ms_store_pool(store);
    int32_t *by_row = MS_TAKE(pool, by_row, self->copy->table->rows);
    int32_t *codes = MS_TAKE(pool, codes, self->cells->count);
    const char **words = NULL;
    if (pool->failed || !find_codes(self, column, by_row) ||
        !MS_TAKE(pool, words, self->words->count))
        return MS_FAIL_MEMORY(ms_store_context(store));
    for (int32_t cell = 0; cell < self->cells->count; cell++)
        codes[cell] = -1;
    for (int64_t row = 0; row < self->copy->table->rows; row++)
        codes[self->cell_of_row[row]] = by_row[row];
    for (int32_t c = 0; c < self->words->count; c++)
        words[c] = ms_names_get(self->words, c);
    ms_item group, part;
    MS_TRY(add_element(store, &self->obs, title, NULL, &group));
    MS_TRY(ms_item_set(
        store, &group, "ordered",
        &(ms_new_values){MS_ITEM_BOOLEANS, .values = &(bool){false}, .count = MS_SCALAR}));
    MS_TRY(add_element(store, &group, "codes",
                       &(ms_new_values){MS_ITEM_NUMBERS, MS_INT32, codes, self->cells->count},
                       &part));
    return add_element(
        store, &group, "categories",
        &(ms_new_values){MS_ITEM_TEXTS, .values = words, .count = self->words->count}, &part);
}

static ms_status add_column(addition *self, const ms_column *column, const char *title) {
    if (column->type == MS_COLUMN_INT32 || ms_column_is_text(column))
        return add_categorical(self, column, title);
    ms_pool *pool = ms_store_pool(self->store);
    double *numbers = MS_TAKE(pool, numbers, self->cells->count);
    bool *truths = MS_TAKE(pool, truths, self->cells->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(ms_store_context(self->store));
    for (int32_t cell = 0; cell < self->cells->count; cell++)
        numbers[cell] = NAN;
    for (int64_t row = 0; row < self->copy->table->rows; row++) {
        numbers[self->cell_of_row[row]] = ms_column_real(column, row);
        truths[self->cell_of_row[row]] = ms_column_real(column, row) > 0;
    }
    ms_new_values values = {MS_ITEM_NUMBERS, MS_FLOAT64, numbers, self->cells->count};
    if (column->type == MS_COLUMN_BOOL)
        values = (ms_new_values){MS_ITEM_BOOLEANS, .values = truths, .count = self->cells->count};
    return add_element(self->store, &self->obs, title, &values, &(ms_item){0});
}

/* No column of the original is replaced. */
static ms_status find_free_title(const addition *self, const char *wanted, char title[TITLE_SIZE]) {
    snprintf(title, TITLE_SIZE, "%.200s", wanted);
    for (int suffix = 2;; suffix++) {
        ms_item taken;
        MS_TRY(ms_item_open(self->store, &self->obs, title, &taken));
        if (!taken.kind)
            return MS_OK;
        snprintf(title, TITLE_SIZE, "%.200s_%d", wanted, suffix);
    }
}

static ms_status join(addition *self) {
    const ms_table *table = self->copy->table;
    ms_context *context = ms_store_context(self->store);
    int32_t renamed = 0;
    MS_TRY(ms_frame_names(self->store, &self->obs, &self->cells, &renamed));
    if (!MS_TAKE(ms_store_pool(self->store), self->cell_of_row, table->rows))
        return MS_FAIL_MEMORY(context);
    bool by_position = self->copy->by_position && table->rows == self->cells->count;
    for (int32_t row = 0; row < table->rows; row++) {
        const char *name = ms_column_text(table->columns, row);
        self->cell_of_row[row] = by_position ? row : ms_names_find(self->cells, name);
        if (self->cell_of_row[row] < 0)
            return MS_REFUSE(context, 0, "the input has no cell %.60s to add this to; write .csv",
                             name);
    }
    return MS_OK;
}

static ms_status open_obs(ms_store *store, const ms_item *root, void *data) {
    addition *self = data;
    self->store = store;
    MS_TRY(ms_item_open(store, root, "obs", &self->obs));
    if (self->obs.kind == MS_ITEM_RECORDS)
        return MS_FAIL(
            ms_store_context(store), MS_ERROR_ARGUMENT,
            "the input is of anndata 0.6, whose obs takes no more columns; save it again "
            "with a later one, or write .csv");
    return self->obs.kind == MS_ITEM_GROUP ? MS_OK : refuse_input(ms_store_context(store));
}

static ms_status add_columns(ms_store *store, const ms_item *root, void *data) {
    addition *self = data;
    const ms_table *table = self->copy->table;
    ms_pool *pool = ms_store_pool(store);
    ms_texts old = {0};
    MS_TRY(open_obs(store, root, self));
    MS_TRY(join(self));
    MS_TRY(ms_frame_titles(store, &self->obs, &old));
    const char **order = MS_TAKE(pool, order, old.count + table->column_count);
    char(*titles)[TITLE_SIZE] = MS_TAKE(pool, titles, table->column_count);
    if (pool->failed)
        return MS_FAIL_MEMORY(ms_store_context(store));
    int64_t count = 0;
    for (; count < old.count; count++)
        order[count] = old.texts[count];
    char note[TITLE_SIZE + 64] = "";
    for (int32_t c = 1; c < table->column_count; c++) {
        MS_TRY(find_free_title(self, table->columns[c].title, titles[c]));
        MS_TRY(add_column(self, &table->columns[c], titles[c]));
        order[count++] = titles[c];
        if (!*note && strcmp(titles[c], table->columns[c].title) != 0) {
            snprintf(note, sizeof note, "obs has such columns already, so ours are called as %s is",
                     titles[c]);
            ms_output_note(self->output, 0, note);
        }
    }
    return ms_item_set(store, &self->obs, "column-order",
                       &(ms_new_values){MS_ITEM_TEXTS, .values = order, .count = count});
}

static ms_status send_file(const char *path, ms_output *output) {
    ms_source source;
    ms_status status = ms_source_open(&source, path, output->context);
    while (status == MS_OK && !source.ended) {
        source.at = source.end;
        status = ms_source_fill(&source, 1);
        if (status == MS_OK && !ms_output_write(output, source.at, ms_source_held(&source)))
            break;
    }
    ms_source_close(&source);
    return status;
}

/* HDF5 changes only files that have a name, so a temporary copy is changed and then sent. */
static ms_status use_original(addition *self, ms_source *source) {
    char path[PATH_MAX];
    bool writes = self->output;
    MS_TRY(ms_source_decompress(source));
    if (!ms_format_hdf5.matches(source))
        return refuse_input(source->context);
    source->is_file &= !writes;
    MS_TRY(ms_source_spool(source, path, sizeof path));
    ms_status status =
        ms_with_store(path, writes, writes ? add_columns : open_obs, self, source->context);
    if (status == MS_OK && writes)
        status = send_file(path, self->output);
    if (!source->is_file)
        unlink(path);
    return status;
}

/* A pipe cannot be read twice. */
static ms_status open_original(const ms_input *original, ms_source *source, ms_context *context) {
    struct stat facts;
    *source = ms_source_memory(original->name, original->bytes, original->size, context);
    if (original->bytes)
        return MS_OK;
    if (!original->name || strcmp(original->name, "-") == 0 ||
        (stat(original->name, &facts) == 0 && !S_ISREG(facts.st_mode)))
        return refuse_input(context);
    return ms_source_open(source, original->name, context);
}

ms_status ms_write_h5ad(const char *path, const ms_h5ad_copy *copy, const ms_write_options *options,
                        ms_written *written, ms_context *context) {
    addition self = {.copy = copy};
    ms_source source;
    ms_status status = open_original(&copy->original, &source, context);
    if (status == MS_OK)
        status = copy->table ? ms_output_open(path, options->inputs, &self.output, context)
                             : ms_output_check(path, options->inputs, context);
    if (status == MS_OK && self.output && self.output->is_terminal)
        status = MS_FAIL(context, MS_ERROR_ARGUMENT, "will not write .h5ad to a terminal");
    if (status == MS_OK)
        status = use_original(&self, &source);
    if (self.output) {
        *written = self.output->written;
        written->format = "h5ad";
    }
    ms_source_close(&source);
    ms_names_free(self.cells);
    ms_names_free(self.words);
    return ms_blame(path, ms_output_close(self.output, status, context), context);
}
#else
ms_status ms_write_h5ad(const char *path, const ms_h5ad_copy *copy, const ms_write_options *options,
                        ms_written *written, ms_context *context) {
    (void)copy, (void)options, (void)written;
    return ms_blame(path, refuse_input(context), context);
}
#endif
