/* NumPy's .npz, a zip of arrays, which is also how SciPy saves a sparse matrix. */
#include <stdio.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "io/formats/array.h"
#include "io/formats/zipped.h"

/* Opens NAME.npy and reads its header. Close the member even on failure. */
static ms_status open_member(ms_reader *reader, zip_t *archive, const char *name, ms_source *member,
                             ms_array *array) {
    char full[MS_MAX_NAME];
    snprintf(full, sizeof full, "%s.npy", name);
    *member = (ms_source){0};
    zip_stat_t facts;
    if (zip_stat(archive, full, 0, &facts) != 0)
        return MS_REFUSE(reader->context, 0,
                         "the archive lacks the array %s; save it with scipy.sparse.save_npz",
                         name);
    MS_TRY(ms_zip_member(reader, archive, &facts, member));
    return ms_npy_read_header(member, array);
}

static ms_status read_texts(ms_reader *reader, zip_t *archive, const char *name, ms_names **texts) {
    ms_source member;
    ms_array array;
    ms_status status = open_member(reader, archive, name, &member, &array);
    if (status == MS_OK)
        status = ms_npy_read_texts(reader, &member, &array, texts);
    ms_source_close(&member);
    return status;
}

typedef struct vector {
    double *values;
    size_t count;
} vector;

static ms_status read_vector(ms_reader *reader, zip_t *archive, const char *name, vector *result) {
    ms_source member;
    ms_array array;
    ms_status status = open_member(reader, archive, name, &member, &array);
    if (status == MS_OK)
        status = ms_array_read_all(reader, &member, &array, &result->values);
    result->count = status == MS_OK ? (size_t)ms_array_count(&array) : 0;
    ms_source_close(&member);
    return status;
}

enum { SHAPE, MAJOR, MINOR, DATA, PARTS };

/* The minor indices become the arcs' ends where they lie, and the data their weights. */
static ms_status join_entries(ms_reader *reader, vector *parts, bool compressed, bool by_column) {
    ms_content *content = &reader->content;
    size_t count = parts[DATA].count;
    const vector *major = &parts[MAJOR];
    size_t run = 0;
    for (size_t k = 0; k < count; k++) {
        while (compressed && run + 1 < major->count && major->values[run + 1] <= (double)k)
            run++;
        double ends[2] = {compressed ? (double)run : major->values[k], parts[MINOR].values[k]};
        double row = ends[by_column];
        double column = ends[!by_column];
        if (!(row >= 0 && row < content->rows && column >= 0 && column < content->columns))
            return MS_REFUSE(reader->context, 0,
                             "entry %zu lies outside the sparse matrix; save it again", k);
        uint64_t arc = ms_arc((int32_t)row, (int32_t)column);
        memcpy(&parts[MINOR].values[k], &arc, sizeof arc);
    }
    content->arcs = (ms_arcs){(uint64_t *)parts[MINOR].values, parts[DATA].values, count, count};
    parts[MINOR].values = parts[DATA].values = NULL;
    return MS_OK;
}

static ms_status read_parts(ms_reader *reader, zip_t *archive, const char *layout, vector *parts) {
    bool compressed = strcmp(layout, "coo") != 0;
    if (!ms_cell_is(ms_cell_of(layout), "coo|csr|csc"))
        return MS_REFUSE(reader->context, 0,
                         "the sparse layout %s is not read; save matrix.tocsr() instead", layout);
    const char *const names[PARTS] = {"shape", compressed ? "indptr" : "row",
                                      compressed ? "indices" : "col", "data"};
    for (int part = 0; part < PARTS; part++)
        MS_TRY(read_vector(reader, archive, names[part], &parts[part]));
    const double *shape = parts[SHAPE].values;
    if (parts[SHAPE].count != 2 || !(shape[0] >= 1 && shape[1] >= 1) ||
        parts[MINOR].count != parts[DATA].count ||
        (!compressed && parts[MAJOR].count != parts[DATA].count))
        return MS_REFUSE(reader->context, 0,
                         "the arrays of the sparse matrix do not fit together; save it again");
    MS_TRY(ms_begin_entries(reader, shape[0], shape[1], (double)parts[DATA].count));
    ms_detail(reader, "SciPy sparse matrix");
    return join_entries(reader, parts, compressed, strcmp(layout, "csc") == 0);
}

static ms_status read_sparse(ms_reader *reader, zip_t *archive) {
    ms_names *layout = NULL;
    vector parts[PARTS] = {{0}};
    ms_status status = read_texts(reader, archive, "format", &layout);
    if (status == MS_OK)
        status = read_parts(reader, archive, ms_names_get(layout, 0), parts);
    for (int part = 0; part < PARTS; part++)
        free(parts[part].values);
    ms_names_free(layout);
    return status;
}

static ms_status list_arrays(ms_reader *reader, zip_t *archive, ms_variables *variables) {
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *full = zip_get_name(archive, (zip_uint64_t)i, 0);
        if (!full || !ms_ends_with(full, ".npy"))
            continue;
        char name[MS_MAX_NAME - 4];
        snprintf(name, sizeof name, "%.*s", (int)strlen(full) - 4, full);
        ms_source member;
        ms_array array;
        ms_status status = open_member(reader, archive, name, &member, &array);
        ms_source_close(&member);
        MS_TRY(status);
        if (!ms_variables_add(variables, name, strlen(name), &array))
            return MS_FAIL_MEMORY(reader->context);
    }
    return MS_OK;
}

static ms_status verify_member(ms_reader *reader, zip_t *archive, const char *name) {
    ms_source member;
    ms_array array;
    ms_status status = open_member(reader, archive, name, &member, &array);
    if (status == MS_OK)
        status = ms_source_drain(&member);
    ms_source_close(&member);
    return status;
}

/* The others' headers decided which array is read and which names it, so they are verified too; but
 * large ones are spared where the user chose. */
static ms_status verify_others(ms_reader *reader, zip_t *archive, const ms_variables *variables,
                               int32_t chosen) {
    enum { LARGE = 1 << 20 };
    for (int32_t i = 0; i < variables->names->count; i++)
        if (i != chosen &&
            !(reader->options->variable && ms_array_count(&variables->arrays[i]) > LARGE))
            MS_TRY(verify_member(reader, archive, ms_names_get(variables->names, i)));
    return MS_OK;
}

/* pandas keeps text as objects, which NumPy saves as a pickle: a program for Python to run. */
static void note_pickled_names(ms_reader *reader, const ms_variables *variables) {
    for (int32_t i = 0; !reader->options->names_file && i < variables->names->count; i++)
        if (variables->arrays[i].kind == 'O' &&
            ms_array_count(&variables->arrays[i]) == reader->content.rows)
            ms_note(reader,
                    "did not name the nodes by %.60s, which is pickled; save it with astype(str), "
                    "or give `names=FILE`",
                    ms_names_get(variables->names, i));
}

typedef struct listed_archive {
    zip_t *archive;
    const ms_variables *variables;
    bool verified;
} listed_archive;

static ms_status read_variable(ms_reader *reader, void *file, int32_t index) {
    listed_archive *self = file;
    if (!self->verified)
        MS_TRY(verify_others(reader, self->archive, self->variables, index));
    self->verified = true;
    ms_source member;
    ms_array array;
    ms_status status = open_member(reader, self->archive,
                                   ms_names_get(self->variables->names, index), &member, &array);
    if (status == MS_OK)
        status = ms_array_read_content(reader, &member, &array);
    ms_source_close(&member);
    return status;
}

static ms_status read_dense(ms_reader *reader, zip_t *archive, ms_variables *variables) {
    MS_TRY(list_arrays(reader, archive, variables));
    ms_detail(reader, "NumPy archive");
    MS_TRY(ms_variables_read(reader, variables, read_variable,
                             &(listed_archive){archive, variables, false}));
    int32_t names = ms_variables_find_names(reader, variables);
    if (names < 0) {
        note_pickled_names(reader, variables);
        return MS_OK;
    }
    MS_TRY(read_texts(reader, archive, ms_names_get(variables->names, names),
                      &reader->content.row_names));
    return ms_keep_distinct_names(reader, ms_names_get(variables->names, names));
}

static ms_status read_npz(ms_reader *reader) {
    zip_t *archive = NULL;
    MS_TRY(ms_zip_open(reader, &archive));
    ms_variables variables = {0};
    bool sparse = zip_name_locate(archive, "format.npy", 0) >= 0 &&
                  zip_name_locate(archive, "shape.npy", 0) >= 0;
    ms_status status =
        sparse ? read_sparse(reader, archive) : read_dense(reader, archive, &variables);
    ms_variables_release(&variables);
    zip_discard(archive);
    return status;
}

/* A zip whose first member is an array. */
static bool matches_npz(const ms_source *source) {
    enum { LENGTH_AT = 26, NAME_AT = 30 };
    if (!ms_source_begins(source, "PK\x03\x04", 4) || ms_source_held(source) < NAME_AT)
        return false;
    const unsigned char *bytes = (const unsigned char *)source->at;
    size_t end = NAME_AT + (size_t)(bytes[LENGTH_AT] | bytes[LENGTH_AT + 1] << 8);
    return end <= ms_source_held(source) && memcmp(bytes + end - 4, ".npy", 4) == 0;
}

const ms_format ms_format_npz = {"npz", false, matches_npz, read_npz};
