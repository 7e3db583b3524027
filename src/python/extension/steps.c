/* An optimizer, a step at a time. */
#include "python/extension/extension.h"

typedef struct run {
    ms_workspace *workspace;
    ms_optimizer *optimizer;
    bool busy; /* a call is using the optimizer without the GIL */
} run;

static void free_run(void *object) {
    run *self = object;
    ms_optimizer_free(self->optimizer);
    ms_workspace_free(self->workspace);
    PyMem_Free(self);
}

static const py_kind py_run = {"run", free_run};

static ms_status open_run(run *self, const ms_settings *settings, ms_context *context) {
    ms_settings *expanded = NULL;
    MS_TRY(ms_settings_check(settings, context));
    MS_TRY(ms_settings_expand(settings, &expanded, context));
    ms_status status = ms_workspace_open(expanded, &self->workspace, context);
    ms_settings_free(expanded);
    MS_TRY(status);
    return ms_workspace_optimizer(self->workspace, &self->optimizer, context);
}

static PyObject *start(PyObject *module, PyObject *handle) {
    (void)module;
    const ms_settings *settings = py_settings_of(handle);
    if (!settings)
        return NULL;
    run *self = PyMem_Malloc(sizeof *self);
    if (!self)
        return PyErr_NoMemory();
    *self = (run){0};
    py_call call;
    py_call_begin(&call, settings);
    if (py_call_end(&call, open_run(self, settings, &call.context)))
        return py_wrap(&py_run, self, handle);
    free_run(self);
    return NULL;
}

/* Begins a call that has the optimizer to itself. */
static run *occupy(PyObject *handle, py_call *call) {
    run *self = py_unwrap(&py_run, handle);
    if (!self)
        return NULL;
    if (self->busy)
        return (run *)PyErr_Format(PyExc_RuntimeError, "the optimizer is already taking a step");
    self->busy = true;
    py_call_begin(call, self->workspace->settings);
    return self;
}

static bool vacate(run *self, py_call *call, ms_status status) {
    bool succeeded = py_call_end(call, status);
    self->busy = false;
    return succeeded;
}

static PyObject *list_series(const run *self, const ms_step *step) {
    char buffer[MS_VALUE_SIZE];
    const ms_method_info *method =
        ms_method_named(ms_settings_get(self->workspace->settings, "method", buffer));
    PyObject *series = PyList_New(0);
    for (int i = 0; series && i < MS_SERIES && method->series[i].name; i++)
        py_append(&series, Py_BuildValue("sd", method->series[i].name, step->series[i]));
    return series;
}

static PyObject *describe_step(const run *self) {
    const ms_step *step = ms_optimizer_state(self->optimizer);
    size_t nodes = (size_t)self->workspace->nodes;
    int32_t columns = 0;
    const double *memberships = ms_optimizer_memberships(self->optimizer, &columns);
    bool has_new_labels = step->changed || step->index == 1;
    return Py_BuildValue("(LddisdNN)(iii)NNN", (long long)step->index, step->score, step->best,
                         step->clusters, step->action, step->progress,
                         PyBool_FromLong(step->improved), PyBool_FromLong(step->done),
                         step->move.node, step->move.from, step->move.to, list_series(self, step),
                         py_copy(has_new_labels ? ms_optimizer_labels(self->optimizer) : NULL,
                                 nodes * sizeof(int32_t)),
                         py_copy(memberships, nodes * (size_t)columns * sizeof *memberships));
}

static PyObject *step(PyObject *module, PyObject *handle) {
    (void)module;
    py_call call;
    run *self = occupy(handle, &call);
    if (!self)
        return NULL;
    ms_status status = ms_optimizer_step(self->optimizer, &call.context);
    if (!vacate(self, &call, status))
        return NULL;
    return status == MS_DONE ? Py_BuildValue("") : describe_step(self);
}

static PyObject *best(PyObject *module, PyObject *handle) {
    (void)module;
    py_call call;
    run *self = occupy(handle, &call);
    if (!self)
        return NULL;
    size_t size = (size_t)self->workspace->nodes * sizeof(int32_t);
    int32_t *labels = malloc(size);
    ms_status status = labels ? ms_optimizer_best(self->optimizer, labels, NULL, &call.context)
                              : MS_FAIL_MEMORY(&call.context);
    PyObject *copy = vacate(self, &call, status) ? py_copy(labels, size) : NULL;
    free(labels);
    return copy;
}

/* Parses a run, and a label for each of its nodes. Returns a copy of those, or NULL. */
static PyObject *parse_labels(PyObject *arguments, PyObject **handle, const ms_workspace **input) {
    PyObject *labels = NULL;
    if (!PyArg_ParseTuple(arguments, "OY", handle, &labels))
        return NULL;
    const run *self = py_unwrap(&py_run, *handle);
    if (!self)
        return NULL;
    *input = self->workspace;
    if ((size_t)PyByteArray_Size(labels) != (size_t)(*input)->nodes * sizeof(int32_t))
        return PyErr_Format(PyExc_ValueError, "expected a label for each node");
    return PyByteArray_FromObject(labels);
}

static PyObject *renumber(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *handle = NULL;
    const ms_workspace *input = NULL;
    PyObject *labels = parse_labels(arguments, &handle, &input);
    int32_t clusters = 0;
    ms_context context = {0};
    if (labels && !py_check(ms_labels_renumber((int32_t *)PyByteArray_AsString(labels),
                                               input->nodes, input->graph, &clusters, &context),
                            &context))
        Py_CLEAR(labels);
    PyObject *shaped = labels ? py_labels((const int32_t *)PyByteArray_AsString(labels),
                                          input->nodes, ms_graph_layers(input->graph))
                              : NULL;
    Py_XDECREF(labels);
    return shaped;
}

static PyObject *result_of(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *handle = NULL;
    const ms_workspace *input = NULL;
    PyObject *labels = parse_labels(arguments, &handle, &input);
    if (!labels)
        return NULL;
    ms_assignment assignment = {.labels = (const int32_t *)PyByteArray_AsString(labels)};
    py_call call;
    ms_result *result = NULL;
    py_call_begin(&call, input->settings);
    ms_status status = ms_result_of(input, &assignment, &result, &call.context);
    PyObject *made = py_call_result(&call, status, result, handle);
    Py_DECREF(labels);
    return made;
}

static PyObject *input_notes(PyObject *module, PyObject *handle) {
    (void)module;
    const run *self = py_unwrap(&py_run, handle);
    return self ? PyBytes_FromString(self->workspace->notes) : NULL;
}

PyMethodDef py_step_functions[] = {
    {"start", start, METH_O, NULL},
    {"step", step, METH_O, NULL},
    {"best", best, METH_O, NULL},
    {"renumber", renumber, METH_VARARGS, NULL},
    {"result_of", result_of, METH_VARARGS, NULL},
    {"input_notes", input_notes, METH_O, NULL},
    {0},
};
