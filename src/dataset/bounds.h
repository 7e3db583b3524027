/* The limits that modscope-formats(5) states, and how bad input is refused. */
#ifndef MS_DATASET_BOUNDS_H
#define MS_DATASET_BOUNDS_H

#include "base/context.h"

/* Bad input. The file's name is added on the way out. */
#define MS_REFUSE(context, line, ...) MS_FAIL_AT(context, MS_ERROR_INPUT, NULL, line, __VA_ARGS__)
#define MS_ASK(context, line, ...) MS_FAIL_AT(context, MS_ERROR_AMBIGUOUS, NULL, line, __VA_ARGS__)

enum {
    MS_MAX_NODES = 100000000,
    MS_MAX_LINE = 64 << 20,
    MS_MAX_NAME = 4096,
    MS_MAX_NESTING = 64,
};

#endif
