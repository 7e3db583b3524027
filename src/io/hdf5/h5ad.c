/* AnnData's .h5ad: which of its matrices is clustered, and which has the features. */
#include "io/hdf5/cells.h"

#ifdef HAVE_HDF5
#include <stdio.h>

#include "dataset/annotations.h"
#include "dataset/counts.h"

typedef enum slot { EXPRESSION, EMBEDDING, GRAPH } slot;

typedef struct variable {
    const char *name;  /* such as obsm/X_pca */
    const char *brief; /* such as X_pca */
    slot slot;
    ms_stored_matrix matrix;
} variable;

enum { MOST_VARIABLES = 256 };

typedef struct h5ad {
    ms_store *store;
    const ms_item *root;
    ms_reader *reader;
    ms_item raw_genes;
    variable *variables;
    int count;
    char list[400]; /* their names, for messages */
} h5ad;

/* One that cannot be used is listed too, so that choosing it says why. */
static ms_status add_variable(h5ad *self, const ms_item *parent, const char *key, slot where,
                              const char *name, const char *brief) {
    variable found = {name, brief, where, {.rows = -1}};
    MS_TRY(ms_stored_matrix_open(self->store, parent, key, &found.matrix));
    if ((found.matrix.rows < 0 && !found.matrix.item.problem) || self->count == MOST_VARIABLES)
        return MS_OK;
    found.name = name ? name : found.matrix.item.path;
    self->variables[self->count++] = found;
    ms_list_word(self->list, sizeof self->list, ms_cell_of(found.name));
    return ms_preview_add_variable(self->reader, found.name);
}

static ms_status add_folder(h5ad *self, const char *name, slot where) {
    ms_item folder;
    ms_texts keys = {0};
    MS_TRY(ms_item_open(self->store, self->root, name, &folder));
    MS_TRY(ms_item_list(self->store, &folder, &keys));
    for (int64_t i = 0; i < keys.count; i++)
        MS_TRY(add_variable(self, &folder, keys.texts[i], where, NULL, keys.texts[i]));
    return MS_OK;
}

/* Before anndata 0.7, the parts of `raw` were at the top. */
static ms_status list_variables(h5ad *self) {
    ms_item raw;
    if (!MS_TAKE(ms_store_pool(self->store), self->variables, MOST_VARIABLES))
        return MS_FAIL_MEMORY(self->reader->context);
    MS_TRY(ms_item_open(self->store, self->root, "raw", &raw));
    bool old = raw.kind != MS_ITEM_GROUP;
    const ms_item *parent = old ? self->root : &raw;
    MS_TRY(ms_item_open(self->store, parent, old ? "raw.var" : "var", &self->raw_genes));
    MS_TRY(add_variable(self, self->root, "X", EXPRESSION, "X", "X"));
    MS_TRY(add_variable(self, parent, old ? "raw.X" : "X", EXPRESSION, "raw/X", "raw"));
    MS_TRY(add_folder(self, "layers", EXPRESSION));
    MS_TRY(add_folder(self, "obsm", EMBEDDING));
    return add_folder(self, "obsp", GRAPH);
}

/* By its name, or by a brief one that no other has. */
static const variable *find(const h5ad *self, const char *name) {
    const variable *found = NULL;
    int alike = 0;
    for (const variable *at = self->variables; at < self->variables + self->count; at++) {
        if (strcmp(at->name, name) == 0)
            return at;
        if (strcmp(at->brief, name) == 0 && ++alike)
            found = at;
    }
    return alike == 1 ? found : NULL;
}

static const variable *find_either(const h5ad *self, const char *first, const char *second) {
    const variable *found = find(self, first);
    return found ? found : find(self, second);
}

static ms_status ask(const h5ad *self) {
    const char *given = self->reader->options->variable;
    ms_context *context = self->reader->context;
    if (self->count == 0)
        return MS_REFUSE(context, 0,
                         "the file holds no matrix, and can only give labels or "
                         "`annotations=FILE`");
    ms_status status =
        given
            ? MS_ASK(context, 0, "there is no variable %s; the matrices are %s", given, self->list)
            : MS_ASK(context, 0, "the file has no X; choose among %s with `variable=NAME`",
                     self->list);
    for (int i = 0; i < self->count; i++)
        ms_offer_cell(context, "variable", ms_cell_of(self->variables[i].name));
    return status;
}

/* Taken for weights, distances would bind the furthest neighbours most. */
static bool is_mistaken_for_weights(const variable *chosen, const ms_load_options *options) {
    return chosen->slot == GRAPH && chosen->matrix.sparse && strstr(chosen->brief, "distances") &&
           options->as == MS_AS_DETECTED && !options->transform.binarize;
}

static ms_status choose(h5ad *self, const variable **chosen) {
    ms_reader *reader = self->reader;
    const ms_load_options *options = reader->options;
    reader->took_variable = true;
    *chosen = options->variable ? find(self, options->variable)
              : options->counts ? find_either(self, "layers/counts", "X")
                                : find_either(self, "obsm/X_pca", "X");
    if (!*chosen)
        return ask(self);
    if (is_mistaken_for_weights(*chosen, options))
        return ms_offer_readings(
            MS_ASK(reader->context, 0,
                   "%.100s holds distances, which are no weights; choose "
                   "`variable=connectivities`, or use them anyway with `as=matrix`",
                   (*chosen)->name),
            "matrix", reader->context);
    if (options->nodes_are_columns)
        return MS_FAIL(reader->context, MS_ERROR_ARGUMENT,
                       "the nodes of an .h5ad file are its cells, so it takes no `nodes=columns`");
    ms_detail(reader, "AnnData, variable %.100s", (*chosen)->name);
    if (!options->variable && self->count > 1)
        ms_note(reader, "`variable` chooses among %s", self->list);
    return MS_OK;
}

static ms_status check_shape(const h5ad *self, const variable *of, int64_t columns) {
    const ms_stored_matrix *matrix = &of->matrix;
    int32_t rows = self->reader->content.rows;
    if (matrix->rows < 0)
        return ms_item_refuse(self->store, &matrix->item, "a matrix");
    if (matrix->rows != rows || matrix->columns != columns)
        return MS_REFUSE(
            self->reader->context, 0, "%.100s is %lld by %lld, and should be %d by %lld", of->name,
            (long long)matrix->rows, (long long)matrix->columns, rows, (long long)columns);
    return MS_OK;
}

static ms_status read_expression(const h5ad *self, const variable *from) {
    ms_expression *expression = &self->reader->content.expression;
    ms_item genes = self->raw_genes;
    int32_t renamed = 0;
    if (strcmp(from->name, "raw/X") != 0)
        MS_TRY(ms_item_open(self->store, self->root, "var", &genes));
    MS_TRY(ms_frame_names(self->store, &genes, &expression->names, &renamed));
    MS_TRY(check_shape(self, from, expression->names->count));
    expression->by_node = !from->matrix.by_column;
    return ms_stored_matrix_entries(self->store, &from->matrix, &expression->table);
}

/* As scanpy does, since X has often been cut to the variable genes and scaled. */
static ms_status read_features(const h5ad *self) {
    const variable *from = find_either(self, "raw/X", "X");
    if (!from || from->matrix.columns == 0 || self->reader->options->without_features)
        return MS_OK;
    ms_detail(self->reader, "features from %s", from->name);
    return read_expression(self, from);
}

/* A layout such as X_umap becomes the annotations umap_1 and umap_2. */
static ms_status annotate_with(const h5ad *self, const variable *layout) {
    ms_content *content = &self->reader->content;
    int64_t axes = layout->matrix.columns;
    double *values = NULL;
    MS_TRY(ms_item_doubles(self->store, &layout->matrix.item, &values));
    for (int64_t axis = 0; axis < axes; axis++) {
        char title[128];
        snprintf(title, sizeof title, "%.100s_%d",
                 layout->brief + (strncmp(layout->brief, "X_", 2) == 0 ? 2 : 0), (int)axis + 1);
        int32_t place =
            ms_builder_add(&content->annotations, ms_cell_of(title), MS_ANNOTATION_NUMBERS);
        bool made = place >= 0;
        for (int32_t i = 0; made && i < content->rows; i++)
            made = ms_builder_put_number(content->annotations, place, i, values[i * axes + axis]);
        if (!made)
            return MS_FAIL_MEMORY(self->reader->context);
    }
    return MS_OK;
}

static bool is_layout(const h5ad *self, const variable *at) {
    enum { MOST_AXES = 3 };
    return at->slot == EMBEDDING && !at->matrix.sparse && at->matrix.columns <= MOST_AXES &&
           at->matrix.rows == self->reader->content.rows;
}

ms_status ms_read_h5ad(ms_store *store, const ms_item *root, void *data) {
    ms_reader *reader = data;
    ms_content *content = &reader->content;
    h5ad self = {.store = store, .root = root, .reader = reader};
    const variable *chosen = NULL;
    reader->format = "h5ad";
    MS_TRY(list_variables(&self));
    if (reader->previewing)
        return MS_DONE;
    MS_TRY(choose(&self, &chosen));
    MS_TRY(ms_read_obs(store, root, reader));
    for (const variable *at = self.variables; at < self.variables + self.count; at++)
        if (at != chosen && is_layout(&self, at))
            MS_TRY(annotate_with(&self, at));
    if (chosen->slot == EXPRESSION) {
        MS_TRY(read_expression(&self, chosen));
        ms_take_expression(content);
        return MS_OK;
    }
    MS_TRY(
        check_shape(&self, chosen, chosen->slot == GRAPH ? content->rows : chosen->matrix.columns));
    MS_TRY(ms_stored_matrix_read(store, &chosen->matrix, reader));
    content->are_features = chosen->slot == EMBEDDING;
    return read_features(&self);
}
#endif
