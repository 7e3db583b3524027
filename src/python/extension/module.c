/* The module, and the catalogue of commands and settings. */
#include "python/extension/extension.h"

static PyObject *list_commands(void) {
    PyObject *commands = PyList_New(0);
    for (int i = 0; commands && ms_command_at(i); i++)
        py_append(&commands, PyUnicode_FromString(ms_command_at(i)->name));
    return commands;
}

static const char *kind_of(const ms_setting *setting) {
    switch (setting->kind) {
    case MS_SETTING_INPUT:
        return "input";
    case MS_SETTING_INPUTS:
        return "inputs";
    case MS_SETTING_OUTPUT:
        return "output";
    default:
        return setting->value ? "value" : "flag";
    }
}

static PyObject *describe(const ms_setting *setting) {
    PyObject *choices = PyList_New(0);
    for (int i = 0; choices && ms_setting_choice(setting, i); i++)
        py_append(&choices, PyUnicode_FromString(ms_setting_choice(setting, i)));
    return Py_BuildValue("sszsszIN", setting->name, kind_of(setting), setting->value, setting->help,
                         setting->group, setting->method, setting->commands, choices);
}

static PyObject *list_settings(void) {
    PyObject *settings = PyList_New(0);
    for (int i = 0; settings && ms_setting_at(i); i++)
        py_append(&settings, describe(ms_setting_at(i)));
    return settings;
}

static bool add(PyObject *module, const char *name, PyObject *value) {
    bool added = value && PyObject_SetAttrString(module, name, value) == 0;
    Py_XDECREF(value);
    return added;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "modscope._core",
                                     .m_size = -1};
    PyObject *module = py_calls_prepare() ? PyModule_Create(&definition) : NULL;
    if (module && PyModule_AddFunctions(module, py_settings_functions) == 0 &&
        PyModule_AddFunctions(module, py_result_functions) == 0 &&
        PyModule_AddFunctions(module, py_step_functions) == 0 &&
        PyModule_AddFunctions(module, py_explore_functions) == 0 &&
        add(module, "VERSION", PyUnicode_FromString(ms_version())) &&
        add(module, "COMMANDS", list_commands()) && add(module, "SETTINGS", list_settings()))
        return module;
    Py_XDECREF(module);
    return NULL;
}
