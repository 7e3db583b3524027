/* What this process may use of the machine. A limit that is not set, or cannot be read, is
 * INFINITY. */
#ifndef MS_BASE_MACHINE_H
#define MS_BASE_MACHINE_H

#include <modscope/support.h>

typedef struct ms_limits {
    double processors; /* a quota can make this a fraction */
    double memory;     /* bytes in all */
    double available;  /* of those, how many are free or hold only cached files */
} ms_limits;

/* The tightest of physical memory and of the process's control groups, version 1 or 2, and their
 * ancestors. Reads /proc and /sys under `root`, which is "" but in tests. That takes hundreds of
 * microseconds, so needs below MS_SMALL_MEMORY are not worth asking about. */
ms_limits ms_limits_read(const char *root);
enum { MS_SMALL_MEMORY = 32 << 20 };

/* How many threads can run at once, given affinity and control groups: at least 1. Quick. */
int ms_processors(void);
#endif
