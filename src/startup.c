/* As it loads, before main, OpenBLAS starts a thread and maps a buffer for each processor that it
 * sees. The threads spin for a tenth of a second, hang under a memory cap, and are never used, for
 * the library brings its own. */
#include "startup.h"

#include <cblas.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <malloc.h>
#include <sys/auxv.h>
#endif

#include "base/machine.h"

#if defined(__linux__) && defined(__GLIBC__)
/* Only .preinit_array runs early enough to show it a single processor, and musl skips that. */
static cpu_set_t processors[MS_PROCESSOR_SETS];
static bool narrowed;

static void hide_processors(void) {
    int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof processors, processors) != 0)
        return;
    static cpu_set_t one[MS_PROCESSOR_SETS];
    CPU_SET_S((size_t)current, sizeof one, one);
    narrowed = sched_setaffinity(0, sizeof one, one) == 0;
}

__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = hide_processors;

/* malloc reserves an arena for each thread. Under a cap, threads share a few instead. */
static void limit_arenas(void) {
    const double share = 1.0 / 8;
    const double most = 1024;
    double arenas = 1 + share * ms_address_space() / MS_ARENA_BYTES;
    if (arenas < most)
        mallopt(M_ARENA_MAX, (int)arenas);
}

void startup_trim(char **arguments) {
    (void)arguments;
    if (narrowed)
        sched_setaffinity(0, sizeof processors, processors);
    limit_arenas();
}
#else
/* Elsewhere it is too late, and the program starts again with the variable that OpenBLAS reads. */
void startup_trim(char **arguments) {
    const char *name =
        openblas_get_parallel() == OPENBLAS_OPENMP ? "OMP_NUM_THREADS" : "OPENBLAS_NUM_THREADS";
    const char *value = getenv(name);
    if (openblas_get_num_threads() == 1 || (value && strcmp(value, "1") == 0) ||
        setenv(name, "1", true) != 0)
        return;
#ifdef __linux__
    execv((const char *)getauxval(AT_EXECFN), arguments);
#else
    execvp(arguments[0], arguments);
#endif
}
#endif
