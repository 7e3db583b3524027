/* Calling the library without the GIL, while Ctrl-C still works; and its errors as exceptions. */
#include "python/extension/extension.h"

/* A look for signals takes the GIL, for which a busy thread can keep it waiting 5 ms. */
static const double seconds_between_looks = 0.05;

/* Python runs the handlers of signals on this thread alone. */
static unsigned long main_thread;
/* Makes the exception for an ms_error. */
static PyObject *exception_of;

/* The thread that forks is the child's main one. */
static void become_main_thread(void) {
    main_thread = PyThread_get_thread_ident();
}

bool py_calls_prepare(void) {
    PyObject *errors = PyImport_ImportModule("modscope._errors");
    exception_of = errors ? PyObject_GetAttrString(errors, "exception_of") : NULL;
    PyObject *threading = exception_of ? PyImport_ImportModule("threading") : NULL;
    PyObject *thread = threading ? PyObject_CallMethod(threading, "main_thread", NULL) : NULL;
    PyObject *number = thread ? PyObject_GetAttrString(thread, "ident") : NULL;
    main_thread = number ? PyLong_AsUnsignedLong(number) : 0;
    Py_XDECREF(number);
    Py_XDECREF(thread);
    Py_XDECREF(threading);
    Py_XDECREF(errors);
    if (pthread_atfork(NULL, NULL, become_main_thread) != 0)
        PyErr_NoMemory();
    return !PyErr_Occurred();
}

/* Any thread asks. The one that made the call also lets Python handle its signals, and an exception
 * from a handler stays pending until the call ends. */
static bool is_interrupted(void *user) {
    py_call *call = user;
    if (!call->interrupted && PyThread_get_thread_ident() == main_thread &&
        ms_clock() >= call->next_look) {
        PyEval_RestoreThread(call->thread);
        call->interrupted = PyErr_CheckSignals() != 0;
        call->thread = PyEval_SaveThread();
        call->next_look = ms_clock() + seconds_between_looks;
    }
    return call->interrupted;
}

void py_call_begin(py_call *call, const ms_settings *settings) {
    bool on_main_thread = PyThread_get_thread_ident() == main_thread;
    *call = (py_call){.context = {.threads = ms_settings_threads(settings),
                                  .cancelled = on_main_thread ? is_interrupted : NULL,
                                  .user = call},
                      .next_look = ms_clock() + seconds_between_looks};
    call->thread = PyEval_SaveThread();
}

bool py_call_end(py_call *call, ms_status status) {
    PyEval_RestoreThread(call->thread);
    return !call->interrupted && py_check(status, &call->context);
}

bool py_check(ms_status status, const ms_context *context) {
    static const char *const kinds[] = {
        [MS_CANCELLED] = "cancelled", [MS_ERROR_ARGUMENT] = "argument",
        [MS_ERROR_INPUT] = "input",   [MS_ERROR_AMBIGUOUS] = "ambiguous",
        [MS_ERROR_SYSTEM] = "system", [MS_ERROR_MEMORY] = "memory"};
    if (status == MS_OK || status == MS_DONE)
        return true;
    const ms_error *error = &context->error;
    char file[4 * sizeof error->file], cause[4 * sizeof error->cause];
    PyObject *choices = PyList_New(0);
    for (int i = 0; choices && i < error->choice_count; i++)
        py_append(&choices, Py_BuildValue("sy", error->choices[i].option, error->choices[i].value));
    PyObject *exception = PyObject_CallFunction(
        exception_of, "ssLsN", kinds[status], ms_escape(error->file, file, sizeof file),
        (long long)error->line, ms_escape(error->cause, cause, sizeof cause), choices);
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_XDECREF(exception);
    return false;
}
