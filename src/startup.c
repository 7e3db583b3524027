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

#include <modscope/support.h>

#endif

#ifndef __linux__
extern char **environ;
#endif

/* Starts the program afresh with the variable that tells OpenBLAS to take one thread. Returns if
 * that is set already, or cannot be done. */
static void restart_with_one_thread(char **arguments, char **environment) {
    static char openmp[] = "OMP_NUM_THREADS=1", pthreads[] = "OPENBLAS_NUM_THREADS=1";
    char *setting = openblas_get_parallel() == OPENBLAS_OPENMP ? openmp : pthreads;
    size_t count = 0;
    for (; environment[count]; count++)
        if (strcmp(environment[count], setting) == 0)
            return;
    char **changed = calloc(count + 2, sizeof *changed);
    if (!changed)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environment[i], setting, strlen(setting) - strlen("1")) != 0)
            changed[kept++] = environment[i];
    changed[kept] = setting;
#ifdef __linux__
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    execve((const char *)getauxval(AT_EXECFN), arguments, changed);
#else
    environ = changed;
    execvp(arguments[0], arguments);
    environ = environment;
#endif
    free(changed);
}

#if defined(__linux__) && defined(__GLIBC__)
/* Only .preinit_array runs early enough to show it a single processor, and musl skips that. */
static cpu_set_t processors[MS_PROCESSOR_SETS];
static bool narrowed;

static void hide_processors(int count, char **arguments, char **environment) {
    (void)count;
    if (openblas_get_parallel() == OPENBLAS_OPENMP) /* which counts them whatever the affinity */
        restart_with_one_thread(arguments, environment);
    int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof processors, processors) != 0)
        return;
    static cpu_set_t one[MS_PROCESSOR_SETS];
    CPU_SET_S((size_t)current, sizeof one, one);
    narrowed = sched_setaffinity(0, sizeof one, one) == 0;
}

__attribute__((section(".preinit_array"),
               used)) static void (*const early)(int, char **, char **) = hide_processors;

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
void startup_trim(char **arguments) {
    if (openblas_get_num_threads() > 1)
        restart_with_one_thread(arguments, environ);
}
#endif
