/* The screen. */
#include "python/extension/extension.h"

#include "tui/tui.h"

static PyObject *explore(PyObject *module, PyObject *handle) {
    (void)module;
    const ms_settings *settings = py_settings_of(handle);
    if (!settings)
        return NULL;
    py_call call;
    ms_result *result = NULL;
    py_call_begin(&call, settings);
    ms_status status = ms_settings_check(settings, &call.context);
    if (status == MS_OK)
        status = tui_explore(settings, &result, &call.context);
    return py_call_result(&call, status, result, handle);
}

PyMethodDef py_explore_functions[] = {{"explore", explore, METH_O, NULL}, {0}};
