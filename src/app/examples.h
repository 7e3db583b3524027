/* The examples of data/, compiled in. */
#ifndef APP_EXAMPLES_H
#define APP_EXAMPLES_H

#include <stddef.h>

typedef struct app_example {
    const char *name;
    const char *credit; /* what it is and whose, in a line */
    const unsigned char *bytes;
    size_t size;
} app_example;

/* The first is the default. NULL past the last. */
const app_example *app_example_at(int index);

#endif
