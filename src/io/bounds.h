/* The limits that modscope-formats(5) states. */
#ifndef MS_IO_BOUNDS_H
#define MS_IO_BOUNDS_H

enum {
    MS_MAX_NODES = 100000000,
    MS_MAX_LINE = 64 << 20,
    MS_MAX_NAME = 4096,
    MS_MAX_NESTING = 64,
};

#endif
