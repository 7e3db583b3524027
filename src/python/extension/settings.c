/* Settings, which borrow the memory of the arrays and bytes that are attached to them. */
#include "python/extension/extension.h"

enum { VALUES, ROWS, COLUMNS, SIDES, ROW_NAMES, COLUMN_NAMES, PARTS };
enum { MOST_AXES = 3 };

typedef struct borrowed {
    struct borrowed *next;
    Py_buffer parts[PARTS]; /* zeros where there is none */
    int64_t strides[MOST_AXES];
    const char **names[2];
    ms_arrays arrays;
} borrowed;

typedef struct held_settings {
    ms_settings *settings;
    borrowed *attached;
} held_settings;

static void free_settings(void *object) {
    held_settings *self = object;
    ms_settings_free(self->settings);
    for (borrowed *data = self->attached, *next = NULL; data; data = next) {
        next = data->next;
        for (int i = 0; i < PARTS; i++)
            PyBuffer_Release(&data->parts[i]);
        PyMem_Free(data->names[0]);
        PyMem_Free(data->names[1]);
        PyMem_Free(data);
    }
    PyMem_Free(self);
}

const py_kind py_settings = {"settings", free_settings};

const ms_settings *py_settings_of(PyObject *handle) {
    const held_settings *self = py_unwrap(&py_settings, handle);
    return self ? self->settings : NULL;
}

static PyObject *create(PyObject *module, PyObject *arguments) {
    (void)module;
    int command = 0;
    if (!PyArg_ParseTuple(arguments, "i", &command))
        return NULL;
    held_settings *self = PyMem_Malloc(sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    *self = (held_settings){0};
    ms_context context = {0};
    if (py_check(ms_settings_create((ms_command)command, &self->settings, &context), &context))
        return py_wrap(&py_settings, self, NULL);
    PyMem_Free(self);
    return NULL;
}

static int convert_settings(PyObject *handle, void *self) {
    return (*(held_settings **)self = py_unwrap(&py_settings, handle)) != NULL;
}

static PyObject *none_unless_failed(ms_status status, const ms_context *context) {
    return py_check(status, context) ? Py_BuildValue("") : NULL;
}

static PyObject *set(PyObject *module, PyObject *arguments) {
    (void)module;
    held_settings *self = NULL;
    const char *name = NULL, *text = NULL;
    if (!PyArg_ParseTuple(arguments, "O&sy", convert_settings, &self, &name, &text))
        return NULL;
    ms_context context = {0};
    return none_unless_failed(ms_settings_set(self->settings, name, text, &context), &context);
}

static PyObject *count_given(PyObject *module, PyObject *arguments) {
    (void)module;
    held_settings *self = NULL;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "O&s", convert_settings, &self, &name))
        return NULL;
    char buffer[MS_VALUE_SIZE];
    int count = 0;
    while (ms_settings_given(self->settings, name, count, buffer))
        count++;
    return PyLong_FromLong(count);
}

static PyObject *add_operand(PyObject *module, PyObject *arguments) {
    (void)module;
    held_settings *self = NULL;
    const char *path = NULL;
    if (!PyArg_ParseTuple(arguments, "O&y", convert_settings, &self, &path))
        return NULL;
    ms_context context = {0};
    return none_unless_failed(ms_settings_add_operand(self->settings, path, &context), &context);
}

static borrowed *add_borrowed(held_settings *self) {
    borrowed *data = PyMem_Malloc(sizeof *data);
    if (!data)
        return (borrowed *)PyErr_NoMemory();
    *data = (borrowed){.next = self->attached};
    return self->attached = data;
}

static PyObject *attach_bytes(PyObject *module, PyObject *arguments) {
    (void)module;
    held_settings *self = NULL;
    const char *name = NULL;
    PyObject *bytes = NULL;
    if (!PyArg_ParseTuple(arguments, "O&yS", convert_settings, &self, &name, &bytes))
        return NULL;
    borrowed *data = add_borrowed(self);
    if (!data || PyObject_GetBuffer(bytes, data->parts, PyBUF_SIMPLE) != 0)
        return NULL;
    ms_attachment attachment = {name, .bytes = data->parts->buf, .size = (size_t)data->parts->len};
    ms_context context = {0};
    return none_unless_failed(ms_settings_attach(self->settings, &attachment, &context), &context);
}

static bool refuse(const char *cause) {
    PyErr_SetString(PyExc_ValueError, cause);
    return false;
}

/* The formats are those of the struct module, in this machine's byte order. */
static bool take_numbers(const Py_buffer *part, ms_numbers *numbers) {
    static const struct {
        const char *formats;
        ms_number_type first, last;
    } kinds[] = {{"dfe", MS_FLOAT64, MS_FLOAT16},
                 {"qlihb", MS_INT64, MS_INT8},
                 {"QLIHB?", MS_UINT64, MS_UINT8}};
    if (!part->obj)
        return true;
    for (size_t i = 0; strlen(part->format) == 1 && i < MS_COUNT(kinds); i++) {
        if (!strchr(kinds[i].formats, *part->format))
            continue;
        for (ms_number_type type = kinds[i].first; type <= kinds[i].last; type++)
            if (ms_number_size(type) == (size_t)part->itemsize) {
                *numbers = (ms_numbers){part->buf, type};
                return true;
            }
    }
    return refuse("the array does not hold this machine's real numbers");
}

static int64_t length_of(const Py_buffer *part) {
    return part->obj ? part->len / part->itemsize : 0;
}

/* Each name ends in a zero byte. */
static bool take_names(const Py_buffer *part, const char ***kept, ms_texts *names) {
    const char *bytes = part->buf;
    size_t count = 0;
    for (Py_ssize_t i = 0; i < part->len; i++)
        count += bytes[i] == '\0';
    const char **texts = *kept = PyMem_Malloc(count * sizeof *texts);
    if (!texts)
        return PyErr_NoMemory() != NULL;
    for (size_t i = 0; i < count; i++, bytes += strlen(bytes) + 1)
        texts[i] = bytes;
    *names = (ms_texts){texts, (int64_t)count};
    return true;
}

static bool take_dense_shape(borrowed *data) {
    const Py_buffer *values = &data->parts[VALUES];
    if (values->ndim < 2 || values->ndim > MOST_AXES || values->len == 0)
        return refuse(values->len ? "an array has at most three axes" : "the array is empty");
    for (int axis = 0; axis < values->ndim; axis++) {
        data->arrays.shape[axis] = values->shape[axis];
        data->strides[axis] = values->strides[axis];
    }
    data->arrays.strides = data->strides;
    return true;
}

/* The library checks what the arrays hold, but has to be told the truth about their lengths. */
static bool take_sparse_shape(borrowed *data) {
    ms_arrays *arrays = &data->arrays;
    const Py_buffer *parts = data->parts;
    arrays->count = length_of(&parts[COLUMNS]);
    arrays->sides = parts[SIDES].buf;
    int64_t rows = arrays->form == MS_ARRAYS_CSR ? arrays->shape[0] + 1 : arrays->count;
    bool fit = length_of(&parts[ROWS]) == rows &&
               (!parts[VALUES].obj || length_of(&parts[VALUES]) == arrays->count) &&
               (!arrays->sides || parts[SIDES].len == arrays->shape[0]);
    return fit || refuse("the arrays of the sparse matrix do not fit one another");
}

static bool take_arrays(borrowed *data, PyObject *const objects[PARTS]) {
    ms_arrays *arrays = &data->arrays;
    Py_buffer *parts = data->parts;
    bool dense = arrays->form == MS_ARRAYS_DENSE;
    int request = PyBUF_FORMAT | (dense ? PyBUF_STRIDES : PyBUF_C_CONTIGUOUS);
    for (int i = 0; i < PARTS; i++)
        if (objects[i] != Py_None && PyObject_GetBuffer(objects[i], &parts[i], request) != 0)
            return false;
    return (dense ? take_dense_shape(data) : take_sparse_shape(data)) &&
           take_numbers(&parts[VALUES], &arrays->values) &&
           take_numbers(&parts[ROWS], &arrays->rows) &&
           take_numbers(&parts[COLUMNS], &arrays->columns) &&
           take_names(&parts[ROW_NAMES], &data->names[0], &arrays->row_names) &&
           take_names(&parts[COLUMN_NAMES], &data->names[1], &arrays->column_names);
}

static PyObject *attach_arrays(PyObject *module, PyObject *arguments) {
    (void)module;
    held_settings *self = NULL;
    const char *name = NULL, *form = NULL;
    long long rows = 0, columns = 0;
    int directed = 0;
    PyObject *objects[PARTS];
    if (!PyArg_ParseTuple(arguments, "O&y(sO(LL)OOpOOO)", convert_settings, &self, &name, &form,
                          &objects[VALUES], &rows, &columns, &objects[ROWS], &objects[COLUMNS],
                          &directed, &objects[SIDES], &objects[ROW_NAMES], &objects[COLUMN_NAMES]))
        return NULL;
    borrowed *data = add_borrowed(self);
    if (!data)
        return NULL;
    data->arrays = (ms_arrays){.form = strcmp(form, "csr") == 0     ? MS_ARRAYS_CSR
                                       : strcmp(form, "edges") == 0 ? MS_ARRAYS_EDGES
                                                                    : MS_ARRAYS_DENSE,
                               .shape = {rows, columns},
                               .directed = directed};
    if (!take_arrays(data, objects))
        return NULL;
    ms_attachment attachment = {name, .arrays = &data->arrays};
    ms_context context = {0};
    return none_unless_failed(ms_settings_attach(self->settings, &attachment, &context), &context);
}

static PyObject *column_roles(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(arguments, "y#", &bytes, &size))
        return NULL;
    ms_context context = {.threads = 1};
    ms_load_options options = ms_load_defaults();
    ms_preview *preview = NULL;
    if (!py_check(
            ms_preview_read(&(ms_input){"", bytes, (size_t)size}, &options, &preview, &context),
            &context))
        return NULL;
    PyObject *roles = PyList_New(0);
    for (int32_t column = 0; roles && column < preview->columns; column++)
        py_append(&roles, PyUnicode_FromString(ms_column_role_name(preview->roles[column])));
    ms_preview_free(preview);
    return roles;
}

PyMethodDef py_settings_functions[] = {
    {"create", create, METH_VARARGS, NULL},
    {"set", set, METH_VARARGS, NULL},
    {"count_given", count_given, METH_VARARGS, NULL},
    {"column_roles", column_roles, METH_VARARGS, NULL},
    {"add_operand", add_operand, METH_VARARGS, NULL},
    {"attach_bytes", attach_bytes, METH_VARARGS, NULL},
    {"attach_arrays", attach_arrays, METH_VARARGS, NULL},
    {0},
};
