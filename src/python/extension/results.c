/* Running a command, and reading or writing its result. */
#include "python/extension/extension.h"

#include "figure/figure.h"

static void free_result(void *result) {
    ms_result_free(result);
}

const py_kind py_result = {"result", free_result};

/* What an interrupted search had found goes with the exception, in place of being lost. */
static void give_to_exception(ms_result *result, PyObject *parent) {
    PyObject *type = NULL, *exception = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    PyObject *handle = py_wrap(&py_result, result, parent);
    if (handle)
        PyObject_SetAttrString(exception, "_modscope_result", handle);
    Py_XDECREF(handle);
    PyErr_Restore(type, exception, traceback);
}

PyObject *py_call_result(py_call *call, ms_status status, ms_result *result, PyObject *parent) {
    if (py_call_end(call, status))
        return result ? py_wrap(&py_result, result, parent) : Py_BuildValue("");
    if (result)
        give_to_exception(result, parent);
    return NULL;
}

static ms_status run(const ms_settings *settings, ms_result **result, figure_note *note,
                     ms_context *context) {
    char buffer[MS_VALUE_SIZE];
    const char *figure = ms_settings_given(settings, "figure", 0, buffer);
    if (figure)
        MS_TRY(figure_check(settings, figure, context));
    MS_TRY(ms_analyze(settings, &(ms_listener){.traces = true}, result, context));
    MS_TRY(ms_result_write(*result, NULL, context));
    if (!figure)
        return MS_OK;
    return figure_export_result(*result, ms_result_settings(*result), figure, note, context);
}

static PyObject *analyze(PyObject *module, PyObject *handle) {
    (void)module;
    const ms_settings *settings = py_settings_of(handle);
    if (!settings)
        return NULL;
    py_call call;
    ms_result *result = NULL;
    py_call_begin(&call, settings);
    figure_note note = {""};
    ms_status status = run(settings, &result, &note, &call.context);
    PyObject *made = py_call_result(&call, status, result, handle);
    return made ? Py_BuildValue("Ny", made, note.text) : NULL;
}

static int convert_result(PyObject *handle, void *result) {
    return (*(ms_result **)result = py_unwrap(&py_result, handle)) != NULL;
}

static PyObject *export_table(PyObject *module, PyObject *arguments) {
    (void)module;
    ms_result *result = NULL;
    const char *name = NULL, *path = NULL, *format = NULL;
    if (!PyArg_ParseTuple(arguments, "O&syz", convert_result, &result, &name, &path, &format))
        return NULL;
    py_call call;
    py_call_begin(&call, ms_result_settings(result));
    ms_status status = ms_result_export(result, name, path, format, &call.context);
    return py_call_end(&call, status) ? Py_BuildValue("") : NULL;
}

/* Each of `changes` is a setting's name and its values, which replace those that it has. */
static bool change_settings(ms_settings *settings, PyObject *changes) {
    ms_context context = {0};
    for (Py_ssize_t i = 0; i < PyList_Size(changes); i++) {
        const char *name = NULL;
        PyObject *values = NULL;
        if (!PyArg_ParseTuple(PyList_GetItem(changes, i), "sO!", &name, &PyList_Type, &values))
            return false;
        ms_settings_unset(settings, name);
        for (Py_ssize_t at = 0; at < PyList_Size(values); at++) {
            const char *text = NULL;
            if (!PyArg_Parse(PyList_GetItem(values, at), "y", &text) ||
                !py_check(ms_settings_set(settings, name, text, &context), &context))
                return false;
        }
    }
    return true;
}

/* Returns what the user should know of the figure. */
static PyObject *export_figure(PyObject *module, PyObject *arguments) {
    (void)module;
    ms_result *result = NULL;
    const char *path = NULL;
    PyObject *changes = NULL, *said = NULL;
    if (!PyArg_ParseTuple(arguments, "O&yO!", convert_result, &result, &path, &PyList_Type,
                          &changes))
        return NULL;
    ms_settings *settings = NULL;
    ms_context context = {0};
    if (py_check(ms_settings_copy(ms_result_settings(result), &settings, &context), &context) &&
        change_settings(settings, changes)) {
        py_call call;
        figure_note note = {""};
        py_call_begin(&call, settings);
        ms_status status = figure_export_result(result, settings, path, &note, &call.context);
        said = py_call_end(&call, status) ? PyBytes_FromString(note.text) : NULL;
    }
    ms_settings_free(settings);
    return said;
}

static PyObject *has_figure(PyObject *module, PyObject *handle) {
    (void)module;
    const ms_result *result = py_unwrap(&py_result, handle);
    return result ? PyBool_FromLong(figure_is_of_result(result)) : NULL;
}

static PyObject *notes(PyObject *module, PyObject *handle) {
    (void)module;
    const ms_result *result = py_unwrap(&py_result, handle);
    return result ? PyBytes_FromString(ms_result_notes(result)) : NULL;
}

static PyObject *summary(PyObject *module, PyObject *handle) {
    (void)module;
    const ms_result *result = py_unwrap(&py_result, handle);
    if (!result)
        return NULL;
    char *text = ms_result_summary(result, false);
    PyObject *bytes = text ? PyBytes_FromString(text) : PyErr_NoMemory();
    free(text);
    return bytes;
}

static PyObject *labels(PyObject *module, PyObject *handle) {
    (void)module;
    const ms_result *result = py_unwrap(&py_result, handle);
    if (!result)
        return NULL;
    const ms_ensemble *rows = ms_result_ensemble(result);
    const int32_t *found = ms_result_labels(result);
    if (rows)
        return Py_BuildValue(
            "Ni", py_copy(*rows->labels, (size_t)rows->count * (size_t)rows->nodes * sizeof *found),
            rows->count);
    const ms_workspace *input = ms_result_workspace(result);
    const ms_layers *layers = found && input->graph ? ms_graph_layers(input->graph) : NULL;
    return py_labels(found, found ? input->nodes : 0, layers);
}

PyObject *py_labels(const int32_t *labels, int32_t nodes, const ms_layers *layers) {
    if (!layers)
        return Py_BuildValue("Ni", py_copy(labels, (size_t)nodes * sizeof *labels), 0);
    size_t size = (size_t)layers->count * (size_t)layers->nodes * sizeof *labels;
    PyObject *spread = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (spread)
        ms_spread_labels(layers, labels, (int32_t *)PyByteArray_AsString(spread));
    return Py_BuildValue("Ni", spread, layers->count);
}

static PyObject *allegiance(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *given = NULL;
    int nodes = 0;
    if (!PyArg_ParseTuple(arguments, "Yi", &given, &nodes))
        return NULL;
    if (nodes < 1)
        return PyErr_Format(PyExc_ValueError, "expected at least one node");
    size_t n = (size_t)nodes, count = (size_t)PyByteArray_Size(given) / sizeof(int32_t) / n;
    const int32_t **rows = ms_allocate(count, sizeof *rows);
    PyObject *cells =
        rows ? PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(n * n * sizeof(double)))
             : PyErr_NoMemory();
    for (size_t s = 0; rows && s < count; s++)
        rows[s] = (const int32_t *)PyByteArray_AsString(given) + s * n;
    ms_context context = {0};
    if (cells && !py_check(ms_allegiance(&(ms_ensemble){nodes, (int32_t)count, rows},
                                         (double *)PyByteArray_AsString(cells), &context),
                           &context))
        Py_CLEAR(cells);
    free(rows);
    return cells;
}

static const char *text_at(const ms_column *column, int64_t row) {
    if (column->type == MS_COLUMN_NAMES)
        return ms_names_get(column->values, (int32_t)row);
    size_t stride = column->stride ? column->stride : sizeof(const char *);
    return *(const char *const *)((const char *)column->values + (size_t)row * stride);
}

/* Bytes that are not UTF-8 survive, as they do in the names of files. */
static PyObject *list_texts(const ms_column *column, int64_t rows) {
    PyObject *texts = PyList_New(0);
    for (int64_t row = 0; texts && row < rows; row++) {
        const char *text = text_at(column, row);
        py_append(&texts,
                  text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "surrogateescape")
                       : Py_BuildValue(""));
    }
    return texts;
}

static PyObject *gather(const ms_column *column, int64_t rows, size_t size) {
    PyObject *array = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)((size_t)rows * size));
    char *to = array ? PyByteArray_AsString(array) : NULL;
    size_t stride = column->stride ? column->stride : size;
    for (size_t row = 0; to && row < (size_t)rows; row++)
        memcpy(to + row * size, (const char *)column->values + row * stride, size);
    return array;
}

/* Its title, its type as NumPy spells it, and its values. */
static PyObject *describe_column(const ms_column *column, int64_t rows) {
    static const struct {
        const char *name;
        size_t size;
    } types[] = {[MS_COLUMN_NAMES] = {"object", 0},
                 [MS_COLUMN_TEXT] = {"object", 0},
                 [MS_COLUMN_BOOL] = {"bool", sizeof(bool)},
                 [MS_COLUMN_INT32] = {"int32", sizeof(int32_t)},
                 [MS_COLUMN_INT64] = {"int64", sizeof(int64_t)},
                 [MS_COLUMN_REAL] = {"float64", sizeof(double)}};
    size_t size = types[column->type].size;
    return Py_BuildValue("ysN", column->title, types[column->type].name,
                         size ? gather(column, rows, size) : list_texts(column, rows));
}

static PyObject *table(PyObject *module, PyObject *arguments) {
    (void)module;
    ms_result *result = NULL;
    const char *name = NULL;
    if (!PyArg_ParseTuple(arguments, "O&s", convert_result, &result, &name))
        return NULL;
    const ms_table *found = ms_result_table(result, name);
    const ms_workspace *input = ms_result_workspace(result);
    ms_pool pool = {0};
    ms_table whole = {0};
    bool failed = found && ms_table_annotate(found, input ? input->annotations : NULL, &pool,
                                             &whole, &(ms_context){0}) != MS_OK;
    PyObject *columns = failed ? PyErr_NoMemory() : PyList_New(0);
    for (int32_t i = 0; columns && i < whole.column_count; i++)
        py_append(&columns, describe_column(&whole.columns[i], whole.rows));
    ms_pool_release(&pool);
    return columns;
}

static PyObject *table_names(PyObject *module, PyObject *handle) {
    (void)module;
    const ms_result *result = py_unwrap(&py_result, handle);
    PyObject *names = result ? PyList_New(0) : NULL;
    for (int i = 0; names && ms_setting_at(i); i++)
        if (ms_result_table(result, ms_setting_at(i)->name))
            py_append(&names, PyUnicode_FromString(ms_setting_at(i)->name));
    return names;
}

static PyObject *node_names(PyObject *module, PyObject *handle) {
    (void)module;
    const ms_result *result = py_unwrap(&py_result, handle);
    if (!result)
        return NULL;
    const ms_names *names = ms_result_node_names(result);
    return list_texts(&(ms_column){.type = MS_COLUMN_NAMES, .values = names},
                      names ? ms_names_count(names) : 0);
}

PyMethodDef py_result_functions[] = {
    {"analyze", analyze, METH_O, NULL},
    {"export_table", export_table, METH_VARARGS, NULL},
    {"export_figure", export_figure, METH_VARARGS, NULL},
    {"has_figure", has_figure, METH_O, NULL},
    {"notes", notes, METH_O, NULL},
    {"summary", summary, METH_O, NULL},
    {"labels", labels, METH_O, NULL},
    {"allegiance", allegiance, METH_VARARGS, NULL},
    {"table", table, METH_VARARGS, NULL},
    {"table_names", table_names, METH_O, NULL},
    {"node_names", node_names, METH_O, NULL},
    {0},
};
