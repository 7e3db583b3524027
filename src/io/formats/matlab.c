/* MATLAB's .mat, through matio. */
#include "io/formats/array.h"

static ms_status refuse_without_matio(ms_reader *reader) {
    return MS_REFUSE(reader->context, 0,
                     "this is a MATLAB .mat file, and modscope lacks the matio library that reads "
                     "them; save the matrix as CSV: writematrix(A, 'out.csv')");
}

#ifdef HAVE_MATIO
#include <dlfcn.h>
#include <limits.h>
#include <matio.h>
#include <stdio.h>
#include <unistd.h>

#include "base/numeric.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(Close) X(LogInitFunc) X(Open) X(SizeOf) X(VarFree) X(VarGetCell) X(VarGetNumberOfFields) \
    X(VarGetStructFieldByIndex) X(VarGetStructFieldByName) X(VarRead) X(VarReadNextInfo)
/* clang-format on */

/* matio brings dozens of shared objects with it, so it is loaded only for a .mat file. */
typedef struct matio {
#define DECLARE(name) __typeof__(Mat_##name) *(name);
    FUNCTIONS(DECLARE)
} matio;

static bool find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* It stays loaded, because HDF5 has work to do at exit. */
static bool load_matio(matio *api) {
    void *library = dlopen(MATIO_PATH, RTLD_LAZY);
    if (!library) /* on another machine than the one that built the program */
        library = dlopen(MATIO_NAME, RTLD_LAZY);
#define FIND(name) &&find_function(library, "Mat_" #name, &api->name)
    return library FUNCTIONS(FIND);
}

/* Only numbers and text get a kind. */
static ms_array type_of(const matio *api, enum matio_types type) {
    static const char kinds[] = {
        [MAT_T_INT8] = 'i',  [MAT_T_UINT8] = 'u',  [MAT_T_INT16] = 'i',  [MAT_T_UINT16] = 'u',
        [MAT_T_INT32] = 'i', [MAT_T_UINT32] = 'u', [MAT_T_SINGLE] = 'f', [MAT_T_DOUBLE] = 'f',
        [MAT_T_INT64] = 'i', [MAT_T_UINT64] = 'u', [MAT_T_UTF8] = 'u',   [MAT_T_UTF16] = 'u',
        [MAT_T_UTF32] = 'u'};
    ms_array array = {.column_major = true, .stacks_last = true};
    if ((size_t)type < sizeof kinds && kinds[type]) {
        array.kind = kinds[type];
        array.item = api->SizeOf(type);
    }
    return array;
}

/* Before a variable is read, its class is known but not the type that it is stored in. */
static ms_array describe(const matio *api, const matvar_t *variable) {
    bool numeric = variable->class_type >= MAT_C_SPARSE && variable->class_type <= MAT_C_UINT64;
    ms_array array = type_of(api, variable->data ? variable->data_type : MAT_T_DOUBLE);
    if (!numeric || variable->isComplex || variable->rank > MS_MAX_AXES)
        array.kind = variable->class_type == MAT_C_CELL ? 'U' : '\0';
    array.rank = variable->dims ? MS_MIN(variable->rank, MS_MAX_AXES) : 0;
    for (int axis = 0; axis < array.rank; axis++)
        array.shape[axis] = (int64_t)variable->dims[axis];
    return array;
}

static unsigned count_fields(const matio *api, matvar_t *variable) {
    ms_array array = describe(api, variable);
    return variable->class_type == MAT_C_STRUCT && ms_array_count(&array) == 1
               ? api->VarGetNumberOfFields(variable)
               : 0;
}

/* A structure's fields are listed as name.field. */
static bool list_variable(const matio *api, matvar_t *variable, ms_variables *variables) {
    ms_array array = describe(api, variable);
    bool listed = ms_variables_add(variables, variable->name, strlen(variable->name), &array);
    for (unsigned i = 0; listed && i < count_fields(api, variable); i++) {
        const matvar_t *field = api->VarGetStructFieldByIndex(variable, i, 0);
        if (!field || !field->name)
            continue;
        char name[256];
        snprintf(name, sizeof name, "%s.%s", variable->name, field->name);
        array = describe(api, field);
        listed = ms_variables_add(variables, name, strlen(name), &array);
    }
    return listed;
}

/* Reads name or name.field. The caller frees *whole. */
static matvar_t *fetch(const matio *api, mat_t *file, const char *name, matvar_t **whole) {
    char outer[256];
    size_t length = strcspn(name, ".");
    snprintf(outer, sizeof outer, "%.*s", (int)length, name);
    *whole = api->VarRead(file, outer);
    matvar_t *found = *whole && name[length]
                          ? api->VarGetStructFieldByName(*whole, name + length + 1, 0)
                          : *whole;
    return found && found->data ? found : NULL;
}

static ms_status read_sparse(ms_reader *reader, const matvar_t *variable, const ms_array *array) {
    const mat_sparse_t *sparse = variable->data;
    if (array->rank != 2 || !ms_array_is_numeric(array) || sparse->njc <= array->shape[1])
        return ms_matlab_refuse(reader->context);
    MS_TRY(
        ms_begin_entries(reader, (double)array->shape[0], (double)array->shape[1], sparse->ndata));
    for (int32_t column = 0; column < reader->content.columns; column++)
        for (size_t k = sparse->jc[column]; k < sparse->jc[column + 1]; k++) {
            if (k >= sparse->nir || k >= sparse->ndata || sparse->ir[k] >= array->shape[0] ||
                k != reader->content.arcs.count)
                return ms_matlab_refuse(reader->context);
            double weight = 0;
            ms_array_convert(array, (const char *)sparse->data + k * array->item, 0, 1, &weight);
            if (!ms_arcs_add(&reader->content.arcs, ms_arc((int32_t)sparse->ir[k], column), weight))
                return MS_FAIL_MEMORY(reader->context);
        }
    return MS_OK;
}

static ms_status read_matrix(const matio *api, ms_reader *reader, const matvar_t *variable) {
    if (!variable)
        return ms_matlab_refuse(reader->context);
    ms_array array = describe(api, variable);
    if (variable->class_type == MAT_C_SPARSE)
        return read_sparse(reader, variable, &array);
    if (ms_array_count(&array) * (double)array.item > (double)variable->nbytes)
        return ms_matlab_refuse(reader->context);
    return ms_array_read(reader, &array, (ms_items){.memory = variable->data});
}

static ms_status read_names(const matio *api, ms_reader *reader, matvar_t *cells,
                            const char *name) {
    if (!cells)
        return ms_matlab_refuse(reader->context);
    for (int32_t i = 0; i < reader->content.rows; i++) {
        const matvar_t *cell = api->VarGetCell(cells, i);
        bool text = cell && cell->class_type == MAT_C_CHAR && cell->data;
        ms_array unit = type_of(api, text ? cell->data_type : MAT_T_UTF8);
        MS_TRY(ms_array_add_text(reader, &reader->content.row_names, &unit, text ? cell->data : "",
                                 text && unit.kind ? cell->nbytes : 0));
    }
    return ms_keep_distinct_names(reader, name);
}

static ms_status read_file(const matio *api, ms_reader *reader, mat_t *file,
                           ms_variables *variables) {
    for (matvar_t *variable = NULL; (variable = api->VarReadNextInfo(file));) {
        bool listed = !variable->name || list_variable(api, variable, variables);
        api->VarFree(variable);
        if (!listed)
            return MS_FAIL_MEMORY(reader->context);
    }
    if (!variables->names)
        return ms_matlab_refuse(reader->context);
    ms_detail(reader, "MATLAB");
    int32_t chosen = 0;
    MS_TRY(ms_variables_choose(reader, variables, &chosen));
    matvar_t *whole = NULL;
    ms_status status =
        read_matrix(api, reader, fetch(api, file, ms_names_get(variables->names, chosen), &whole));
    api->VarFree(whole);
    int32_t names = status == MS_OK ? ms_variables_find_names(reader, variables) : -1;
    if (names < 0)
        return status;
    const char *name = ms_names_get(variables->names, names);
    status = read_names(api, reader, fetch(api, file, name, &whole), name);
    api->VarFree(whole);
    return status;
}

static void ignore_message(int level, __attribute__((unused)) char *message) {
    (void)level;
}

static ms_status read_matlab(ms_reader *reader) {
    matio *api = &(matio){0};
    if (!load_matio(api))
        return refuse_without_matio(reader);
    char path[PATH_MAX];
    MS_TRY(ms_source_spool(reader->source, path, sizeof path));
    /* Otherwise matio prints. */
    api->LogInitFunc("modscope", ignore_message);
    ms_status status = ms_matlab_check(path, reader->context);
    mat_t *file = status == MS_OK ? api->Open(path, MAT_ACC_RDONLY) : NULL;
    if (!reader->source->is_file)
        unlink(path);
    MS_TRY(status);
    if (!file)
        return ms_matlab_refuse(reader->context);
    ms_variables variables = {0};
    status = read_file(api, reader, file, &variables);
    ms_variables_release(&variables);
    api->Close(file);
    return status;
}
#else
#define read_matlab refuse_without_matio
#endif

/* The header is 116 bytes of text, an offset, a version and a mark of the byte order. */
static bool matches_matlab(const ms_source *source) {
    return ms_source_held(source) >= 128 && ms_source_begins(source, "MATLAB ", 7) &&
           (source->at[124] == '\0' || source->at[125] == '\0');
}

const ms_format ms_format_matlab = {"mat", false, matches_matlab, read_matlab};
