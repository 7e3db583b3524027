/* The examples of data/, compiled in. */
#ifndef MS_ANALYSIS_EXAMPLES_H
#define MS_ANALYSIS_EXAMPLES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ms_example {
    const char *name;
    const char *credit; /* what it is and whose, in a line */
    const unsigned char *bytes;
    size_t size;
    bool layered; /* it opens as ordered layers, unless the settings say otherwise */
} ms_example;

/* The first is the default. NULL past the last. */
const ms_example *ms_example_at(int index);

#endif
