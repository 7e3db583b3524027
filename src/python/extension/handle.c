/* The library's objects, and its arrays, as Python's. */
#include "python/extension/extension.h"

typedef struct handle {
    const py_kind *kind;
    void *object;
    PyObject *parent;
} handle;

static const char capsule_name[] = "modscope._core.Handle";

static void destroy(PyObject *capsule) {
    handle *self = PyCapsule_GetPointer(capsule, capsule_name);
    self->kind->free(self->object);
    Py_XDECREF(self->parent);
    PyMem_Free(self);
}

PyObject *py_wrap(const py_kind *kind, void *object, PyObject *parent) {
    handle *self = PyMem_Malloc(sizeof *self);
    PyObject *capsule = self ? PyCapsule_New(self, capsule_name, destroy) : PyErr_NoMemory();
    if (!self || !capsule) {
        kind->free(object);
        PyMem_Free(self);
        return NULL;
    }
    Py_XINCREF(parent);
    *self = (handle){kind, object, parent};
    return capsule;
}

void *py_unwrap(const py_kind *kind, PyObject *capsule) {
    const handle *self = PyCapsule_GetPointer(capsule, capsule_name);
    if (self && self->kind != kind)
        return PyErr_Format(PyExc_TypeError, "expected %s, not %s", kind->name, self->kind->name);
    return self ? self->object : NULL;
}

void py_append(PyObject **list, PyObject *item) {
    if (*list && (!item || PyList_Append(*list, item) != 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

PyObject *py_copy(const void *values, size_t size) {
    return values ? PyByteArray_FromStringAndSize(values, (Py_ssize_t)size) : Py_BuildValue("");
}
