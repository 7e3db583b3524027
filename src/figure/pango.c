#include "figure/pango.h"

#include <dlfcn.h>
#include <string.h>

#include "figure/parts.h"

static figure_pango functions;
static bool loaded;

static bool find_symbol(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}

/* It stays loaded, as GLib's types cannot be taken back. */
static void load(void) {
    void *library = dlopen(PANGO_PATH, RTLD_LAZY | RTLD_LOCAL);
    if (!library) /* on another machine than the one that built the program */
        library = dlopen(PANGO_NAME, RTLD_LAZY | RTLD_LOCAL);
#define FIND(name) &&find_symbol(library, #name, &functions.name)
    loaded = library FIGURE_PANGO_FUNCTIONS(FIND);
}

const figure_pango *figure_pango_get(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return loaded ? &functions : NULL;
}

ms_status figure_load_fonts(ms_context *context) {
    if (!figure_pango_get())
        return MS_FAIL(context, MS_ERROR_SYSTEM,
                       "the text of a figure needs pango, and %s cannot be loaded", PANGO_NAME);
    return MS_OK;
}
