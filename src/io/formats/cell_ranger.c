#include "io/formats/cell_ranger.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MATRIX[] = "matrix.mtx";

static bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

/* Plain or gzipped, after the first `length` bytes of `start`. */
static bool find_file(const char *start, size_t length, const char *name, char path[PATH_MAX]) {
    struct stat facts;
    for (int packed = 0; packed < 2; packed++)
        if (snprintf(path, PATH_MAX, "%.*s%s%s", (int)length, start, name, packed ? ".gz" : "") <
                PATH_MAX &&
            stat(path, &facts) == 0 && S_ISREG(facts.st_mode))
            return true;
    return false;
}

static bool find_matrix(const char *path, char matrix[PATH_MAX]) {
    size_t length = strlen(path);
    if (!is_folder(path))
        return snprintf(matrix, PATH_MAX, "%s", path) < PATH_MAX;
    return find_file(path, length - (path[length - 1] == '/'), "/matrix.mtx", matrix);
}

bool ms_find_cell_files(const char *path, ms_cell_files *files) {
    char *matrix = files->paths[MS_CELL_MATRIX];
    if (!find_matrix(path, matrix))
        return false;
    bool packed = ms_ends_with(matrix, "matrix.mtx.gz");
    if (!packed && !ms_ends_with(matrix, MATRIX))
        return false;
    size_t prefix = strlen(matrix) - strlen(MATRIX) - (packed ? strlen(".gz") : 0);
    return find_file(matrix, prefix, "barcodes.tsv", files->paths[MS_CELL_BARCODES]) &&
           (find_file(matrix, prefix, "features.tsv", files->paths[MS_CELL_GENES]) ||
            find_file(matrix, prefix, "genes.tsv", files->paths[MS_CELL_GENES]));
}

/* The source owns its name. */
static void close_matrix(ms_source *source) {
    if (source->descriptor >= 0)
        close(source->descriptor);
    free(source->state);
}

ms_status ms_source_open_input(ms_source *source, const char *path, ms_context *context) {
    ms_cell_files files;
    if (strcmp(path, "-") == 0 || !is_folder(path))
        return ms_source_open(source, path, context);
    *source = ms_source_memory(path, "", 0, context);
    if (!ms_find_cell_files(path, &files))
        return MS_FAIL_AT(context, MS_ERROR_SYSTEM, path, 0,
                          "this is a directory, and not one of Cell Ranger's with matrix.mtx, "
                          "barcodes.tsv, and features.tsv or genes.tsv; name a file in it");
    size_t size = strlen(files.paths[MS_CELL_MATRIX]) + 1;
    char *matrix = ms_allocate(size, 1);
    if (!matrix)
        return MS_FAIL_MEMORY(context);
    ms_status status =
        ms_source_open(source, memcpy(matrix, files.paths[MS_CELL_MATRIX], size), context);
    source->state = matrix;
    source->finish = close_matrix;
    return status;
}

/* A line of genes has an id, a symbol and, since version 3, a type. */
static ms_status read_lines(ms_reader *reader, size_t name_field, ms_names **names,
                            ms_names **types, ms_splitter *lines) {
    enum { TYPE_FIELD = 2 };
    const ms_record *record = &lines->record;
    MS_TRY(ms_source_decompress(lines->source));
    MS_TRY(ms_source_decode(lines->source, reader->options->encoding));
    for (;;) {
        MS_TRY(ms_split(lines));
        if (!record->line)
            return MS_OK;
        if (record->count == 0)
            continue;
        MS_TRY(ms_add_name(reader, names, record->cells[MS_MIN(name_field, record->count - 1)],
                           record->line));
        if (types && record->count > TYPE_FIELD)
            MS_TRY(ms_add_name(reader, types, record->cells[TYPE_FIELD], record->line));
    }
}

static ms_status read_list(ms_reader *reader, const char *path, int32_t expected, ms_names **names,
                           ms_names **types) {
    ms_source source;
    ms_splitter lines = {.source = &source, .separator = '\t'};
    ms_status status = ms_source_open(&source, path, reader->context);
    if (status == MS_OK)
        status = read_lines(reader, types ? 1 : 0, names, types, &lines);
    int32_t found = *names ? (*names)->count : 0;
    if (status == MS_OK && found != expected)
        status = MS_REFUSE(reader->context, 0,
                           "found %lld line%s for the %d %s of the matrix; to read that alone, "
                           "copy it to another folder",
                           MS_PLURAL(found), expected, types ? "rows" : "columns");
    ms_splitter_release(&lines);
    ms_source_close(&source);
    return ms_blame(path, status, reader->context);
}

static ms_status read_lists(ms_reader *reader, const ms_cell_files *files, ms_names **types) {
    ms_content *content = &reader->content;
    MS_TRY(read_list(reader, files->paths[MS_CELL_BARCODES], content->columns, &content->row_names,
                     NULL));
    MS_TRY(read_list(reader, files->paths[MS_CELL_GENES], content->rows, &content->expression.names,
                     types));
    MS_TRY(ms_entries_to_sparse(content, &content->expression.table, reader->context));
    return ms_finish_cell_ranger(reader, *types);
}

ms_status ms_read_cell_lists(ms_reader *reader) {
    const ms_source *file = reader->source;
    ms_reading as = reader->options->as;
    ms_cell_files files;
    while (file->inner)
        file = file->inner;
    if (!file->is_file || (as != MS_AS_DETECTED && as != MS_AS_FEATURES) ||
        reader->content.layout != MS_ENTRIES || !ms_find_cell_files(file->name, &files))
        return MS_OK;
    ms_names *types = NULL;
    ms_status status = read_lists(reader, &files, &types);
    ms_names_free(types);
    return status;
}

/* Antibodies, guides and peaks are counted on other scales. Without genes, all stay. */
static ms_status keep_genes(ms_reader *reader, const ms_names *types, int32_t *genes) {
    ms_expression *expression = &reader->content.expression;
    int32_t count = 0;
    const char *other = "";
    for (int32_t j = 0; j < types->count; j++)
        if (strcmp(ms_names_get(types, j), "Gene Expression") == 0)
            genes[count++] = j;
        else
            other = ms_names_get(types, j);
    if (count == 0 || count == types->count)
        return MS_OK;
    ms_note(reader, "left out %lld feature%s other than genes, such as %.60s",
            MS_PLURAL(types->count - count), other);
    MS_TRY(ms_expression_by_feature(expression, reader->context));
    ms_sparse table = {0};
    ms_status status = ms_sparse_of_rows(&expression->table, genes, count, &table, reader->context);
    ms_names *names = ms_names_subset(expression->names, genes, count);
    ms_sparse_release(&expression->table);
    ms_names_free(expression->names);
    *expression = (ms_expression){.table = table, .names = names};
    return names ? status : MS_FAIL_MEMORY(reader->context);
}

ms_status ms_finish_cell_ranger(ms_reader *reader, const ms_names *types) {
    ms_content *content = &reader->content;
    if (types && types->count != content->expression.names->count)
        return MS_REFUSE(reader->context, 0, "found %lld type%s for %d features",
                         MS_PLURAL(types->count), content->expression.names->count);
    if (types) {
        int32_t *genes = ms_allocate((size_t)types->count, sizeof *genes);
        ms_status status =
            genes ? keep_genes(reader, types, genes) : MS_FAIL_MEMORY(reader->context);
        free(genes);
        MS_TRY(status);
    }
    int32_t renamed = 0;
    MS_TRY(ms_make_distinct(&content->expression.names, &renamed, reader->context));
    reader->format = "cellranger";
    ms_detail(reader, "Cell Ranger");
    ms_take_expression(content);
    return MS_OK;
}
