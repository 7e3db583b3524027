/* The table of methods. */
#include <string.h>

#include "optimize/method.h"

static const ms_method *const methods[] = {
    &ms_method_spectral, &ms_method_monte_carlo, &ms_method_gradient,
    &ms_method_leiden,   &ms_method_evolve,      NULL,
};

const ms_method *ms_method_find(const char *name) {
    for (size_t i = 0; name && methods[i]; i++)
        if (strcmp(methods[i]->info.name, name) == 0)
            return methods[i];
    return NULL;
}

const ms_method_info *ms_method_at(int index) {
    for (int i = 0; methods[i]; i++)
        if (i == index)
            return &methods[i]->info;
    return NULL;
}

const ms_method_info *ms_method_named(const char *name) {
    const ms_method *method = ms_method_find(name);
    return method ? &method->info : NULL;
}
