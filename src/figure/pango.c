#include "figure/pango.h"

#include <modscope/support.h>

#include "figure/parts.h"

static figure_pango functions;
static bool loaded;

/* It stays loaded, as GLib's types cannot be taken back. */
static void load(void) {
    void *library = ms_load_library(PANGO_PATH, PANGO_NAME);
#define FIND(name) &&ms_find_symbol(library, #name, &functions.name)
    loaded = library FIGURE_PANGO_FUNCTIONS(FIND);
    /* A new fontconfig, such as conda's, prints a warning if an older pango does not start it. */
    int (*start_fontconfig)(void) = NULL;
    if (loaded && ms_find_symbol(library, "FcInit", &start_fontconfig))
        start_fontconfig();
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
