/* modscope._core: the library's calls, as the package in ../modscope needs them. _core.pyi gives
 * their types. All text crosses as bytes. */
#ifndef PYTHON_EXTENSION_H
#define PYTHON_EXTENSION_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdlib.h>
#include <string.h>

#include <modscope/analysis.h>
#include <modscope/support.h>

/* From handle.c. A handle is a capsule that owns one object of the library. */
typedef struct py_kind {
    const char *name;
    void (*free)(void *object);
} py_kind;

extern const py_kind py_settings, py_result;

/* Takes the object, even on failure. `parent` is the handle that must outlive it, or NULL. */
PyObject *py_wrap(const py_kind *kind, void *object, PyObject *parent);
/* NULL, with an exception, if it is no handle of that kind. */
void *py_unwrap(const py_kind *kind, PyObject *capsule);
/* Appends an item and lets go of it. If that fails, or the item is NULL, the list becomes NULL. */
void py_append(PyObject **list, PyObject *item);
/* A bytearray, or None for NULL. */
PyObject *py_copy(const void *values, size_t size);

/* From call.c. A stretch of the library's work, during which other Python threads run. */
typedef struct py_call {
    ms_context context;
    PyThreadState *thread;
    double next_look;
    _Atomic bool interrupted; /* a signal's handler has raised an exception */
} py_call;

bool py_calls_prepare(void);
/* No Python object may be touched between these two. The second returns false with an exception,
 * which after an interruption it does even if the work succeeded. */
void py_call_begin(py_call *call, const ms_settings *settings);
bool py_call_end(py_call *call, ms_status status);
/* True for MS_OK and MS_DONE. Otherwise raises the context's error. */
bool py_check(ms_status status, const ms_context *context);

/* From settings.c. */
const ms_settings *py_settings_of(PyObject *handle);
/* From results.c. Ends a call that made a result, which may be NULL. */
PyObject *py_call_result(py_call *call, ms_status status, ms_result *result, PyObject *parent);
/* A copy of labels, and 0; or with layers, a row of labels for each, and how many they are. */
PyObject *py_labels(const int32_t *labels, int32_t nodes, const ms_layers *layers);

extern PyMethodDef py_settings_functions[], py_result_functions[], py_step_functions[],
    py_explore_functions[];

#endif
