/* MATLAB's .mat, through matio. */
#include "io/formats/matio_api.h"
#include "io/hdf5/store.h"

static ms_status refuse_without_matio(ms_reader *reader) {
    return MS_REFUSE(reader->context, 0,
                     "this is a MATLAB .mat file, and modscope lacks the matio library that reads "
                     "them; save the matrix as CSV: writematrix(A, 'out.csv')");
}

#ifdef HAVE_MATIO
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { LONGEST_PATH = 256 };

/* It stays loaded, because HDF5 has work to do at exit. */
static bool load_matio(ms_matio *api) {
    void *library = ms_load_library(MATIO_PATH, MATIO_NAME);
#define FIND(name) &&ms_find_symbol(library, "Mat_" #name, &api->name)
    return library MS_MATIO_FUNCTIONS(FIND);
}

static unsigned count_fields(const ms_matio *api, matvar_t *variable) {
    return variable->class_type == MAT_C_STRUCT && variable->data
               ? api->VarGetNumberOfFields(variable)
               : 0;
}

static bool is_single(const matvar_t *variable) {
    return variable->rank == 2 && variable->dims && variable->dims[0] * variable->dims[1] == 1;
}

/* matio takes the last letter off a class that h5py has padded with nothing, and then knows no
 * class. HDF5 gives numbers of any type as doubles. */
static void assume_numbers(const ms_matio *api, mat_t *file, matvar_t *variable) {
    if (api->GetVersion(file) == MAT_FT_MAT73 && variable->class_type == MAT_C_EMPTY) {
        variable->class_type = MAT_C_DOUBLE;
        variable->data_type = MAT_T_DOUBLE;
        variable->data_size = sizeof(double);
    }
}

/* A structure's fields are listed as name.field, which the length of a path keeps from going deep.
 */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool list_value(ms_matlab_value value, const char *path, ms_variables *variables) {
    ms_array array = ms_matlab_describe(value);
    bool listed = ms_variables_add(variables, path, strlen(path), &array);
    unsigned fields = value.field ? 0 : count_fields(value.api, value.variable);
    for (unsigned i = 0; listed && i < fields; i++) {
        matvar_t *field = value.api->VarGetStructFieldByIndex(value.variable, i, 0);
        char inner[LONGEST_PATH];
        if (!field || !field->name ||
            snprintf(inner, sizeof inner, "%s.%s", path, field->name) >= LONGEST_PATH)
            continue;
        listed = list_value(is_single(value.variable)
                                ? (ms_matlab_value){value.api, field, NULL}
                                : (ms_matlab_value){value.api, value.variable, field->name},
                            inner, variables);
    }
    return listed;
}

/* Reads the variable that a path begins with, and gives `use` the value at its end. */
static ms_status follow(const ms_matio *api, ms_reader *reader, mat_t *file, const char *path,
                        ms_status (*use)(ms_reader *, ms_matlab_value)) {
    char copy[LONGEST_PATH];
    snprintf(copy, sizeof copy, "%s", path);
    char *rest = copy;
    matvar_t *whole = api->VarReadInfo(file, strsep(&rest, "."));
    if (whole)
        assume_numbers(api, file, whole);
    ms_matlab_value value = {api, whole && !api->VarReadDataAll(file, whole) ? whole : NULL, NULL};
    while (rest && value.variable && is_single(value.variable))
        value.variable = api->VarGetStructFieldByName(value.variable, strsep(&rest, "."), 0);
    value.field = rest;
    ms_status status = value.variable ? use(reader, value) : ms_matlab_refuse(reader->context);
    api->VarFree(whole);
    return status;
}

typedef struct listed_file {
    const ms_matio *api;
    mat_t *file;
    const ms_variables *variables;
} listed_file;

static ms_status read_variable(ms_reader *reader, void *file, int32_t index) {
    const listed_file *self = file;
    return follow(self->api, reader, self->file, ms_names_get(self->variables->names, index),
                  ms_matlab_read_numbers);
}

static ms_status read_file(const ms_matio *api, ms_reader *reader, mat_t *file,
                           ms_variables *variables) {
    for (matvar_t *variable = NULL; (variable = api->VarReadNextInfo(file));) {
        assume_numbers(api, file, variable);
        bool listed = !variable->name ||
                      list_value((ms_matlab_value){api, variable, NULL}, variable->name, variables);
        api->VarFree(variable);
        if (!listed)
            return MS_FAIL_MEMORY(reader->context);
    }
    if (!variables->names)
        return ms_matlab_refuse(reader->context);
    ms_detail(reader, "MATLAB");
    MS_TRY(
        ms_variables_read(reader, variables, read_variable, &(listed_file){api, file, variables}));
    int32_t names = ms_variables_find_names(reader, variables);
    if (names < 0)
        return MS_OK;
    const char *path = ms_names_get(variables->names, names);
    MS_TRY(follow(api, reader, file, path, ms_matlab_read_names));
    return ms_keep_distinct_names(reader, path);
}

static void ignore_message(int level, __attribute__((unused)) char *message) {
    (void)level;
}

static ms_status read_with_matio(ms_reader *reader) {
    ms_matio *api = &(ms_matio){0};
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

/* A file of version 7.3 is one of HDF5. */
static ms_status read_matlab(ms_reader *reader) {
    ms_hdf5_lock();
    ms_status status = read_with_matio(reader);
    ms_hdf5_unlock();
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
