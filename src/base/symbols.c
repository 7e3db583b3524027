/* Libraries that are loaded only when they are needed. */
#include <dlfcn.h>
#include <string.h>

#include <modscope/support.h>

void *ms_load_library(const char *path, const char *name) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    return library ? library : dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

/* ISO C has no cast from a pointer to data to one to a function. */
bool ms_find_symbol(void *library, const char *name, void *slot) {
    void *address = dlsym(library ? library : RTLD_DEFAULT, name);
    memcpy(slot, &address, sizeof address);
    return address != NULL;
}
