/* What the library is built from, for the programs that are built on it. */
#ifndef MODSCOPE_SUPPORT_H
#define MODSCOPE_SUPPORT_H

#include <pthread.h>

#include <modscope/base.h>

#define MS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define MS_COUNT(array) (sizeof(array) / sizeof *(array))

/* Failing */

#define MS_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))

/* Returns from the calling function unless the call gives MS_OK. */
#define MS_TRY(call)                                                                               \
    do {                                                                                           \
        ms_status tried = (call);                                                                  \
        if (tried != MS_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

/* Replaces the context's error. `file` may be NULL, and `line` 0. */
MS_API void ms_set_error(ms_context *context, ms_status status, const char *file, int64_t line,
                         const char *format, ...) MS_PRINTF(5, 6);

/* These set the error and yield its status, which is evaluated twice. They are macros so that
 * compilers and analyzers can see that a failure is never MS_OK. */
#define MS_FAIL_AT(context, status, file, line, ...)                                               \
    (ms_set_error(context, status, file, line, __VA_ARGS__), (ms_status)(status))
#define MS_FAIL(context, status, ...) MS_FAIL_AT(context, status, NULL, 0, __VA_ARGS__)
#define MS_FAIL_MEMORY(context) MS_FAIL(context, MS_ERROR_MEMORY, "out of memory")

/* Memory */

/* Zeroed memory for free(), or NULL. A count of 0 is not a failure. */
MS_API void *ms_allocate(size_t count, size_t size);

/* Makes room for `needed` items in the array at *(void **)array, at least doubling it when it must
 * grow. New items are not zeroed. On failure the array stays as it was. */
MS_API bool ms_reserve(void *array, size_t *capacity, size_t needed, size_t size);
#define MS_RESERVE(array, capacity, needed)                                                        \
    ms_reserve(&(array), &(capacity), needed, sizeof *(array))

/* Arrays with one owner and one lifetime. Start from {0}, take them all, then test `failed`. */
typedef struct ms_pool {
    struct ms_block *blocks;
    bool failed;
} ms_pool;

/* Zeroed memory, or NULL. */
MS_API void *ms_pool_take(ms_pool *pool, size_t count, size_t size);
#define MS_TAKE(pool, pointer, count)                                                              \
    ((pointer) = ms_pool_take(pool, (size_t)(count), sizeof *(pointer)))
/* A copy, or NULL. */
MS_API char *ms_pool_text(ms_pool *pool, const char *text);
/* Frees every array, and leaves the pool ready for use. The pool may live inside one of them. */
MS_API void ms_pool_release(ms_pool *pool);

/* Shared objects have several owners. Each is filled in by one thread and never changes afterwards,
 * which is all the synchronization that threads need to share it. */

/* Zeroed, with one owner; or NULL. `release`, if any, lets go of what the object holds. */
MS_API void *ms_shared_new(size_t size, void (*release)(void *object));
/* For arrays that are freed with the object. */
MS_API ms_pool *ms_shared_pool(void *object);
/* These accept NULL. */
MS_API void *ms_shared_hold(const void *object);
MS_API void ms_shared_drop(const void *object);

/* For the end of a constructor: the object if `status` is MS_OK; otherwise NULL, having dropped it.
 */
MS_API void *ms_shared_result(void *object, ms_status status);

/* Hands the caller's share of `object` to the pointer at `slot`, dropping what that held. */
MS_API void ms_shared_store(void *slot, const void *object);

/* Words */

/* The fewest bytes to add, drop, change or swap with the next, to turn one word into the other.
 * Only the first 32 bytes of the typed one count. */
MS_API size_t ms_count_typos(const char *meant, size_t meant_length, const char *typed,
                             size_t length);

/* The machine */

/* Seconds on a clock that never goes back. */
MS_API double ms_clock(void);

/* A thread with a stack of the size that the library needs. The default is too small on some
 * systems, and on others follows `ulimit -s`, which may be gigabytes. */
MS_API bool ms_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Loads a shared library for good, with its symbols kept local: from the path that the build found,
 * or on another machine by its name. NULL if it is not there. */
MS_API void *ms_load_library(const char *path, const char *name);
/* Stores a symbol's address in the pointer at `slot`, and returns whether there is one. A `library`
 * of NULL stands for the program and all that it links. */
MS_API bool ms_find_symbol(void *library, const char *name, void *slot);

/* A cpu_set_t holds 1,024 processors, and the kernel refuses a mask with fewer than it has. */
enum { MS_PROCESSOR_SETS = 8 };

/* How many more bytes may be mapped, touched or not: what `ulimit -v`, `ulimit -d` and a kernel
 * that does not overcommit leave. Quick when there is no such limit. */
MS_API double ms_address_space(void);
/* What glibc's malloc maps for each thread that allocates. */
enum { MS_ARENA_BYTES = 64 << 20 };

#endif
