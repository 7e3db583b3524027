/* Allocation with overflow checks, and pools that free many arrays at once. */
#ifndef MS_BASE_MEMORY_H
#define MS_BASE_MEMORY_H

#include <modscope/base.h>

/* Zeroed memory for free(), or NULL. A count of 0 is not a failure. */
void *ms_allocate(size_t count, size_t size);

/* Makes room for `needed` items in the array at *(void **)array, at least doubling it when it must
 * grow. New items are not zeroed. On failure the array stays as it was. */
bool ms_reserve(void *array, size_t *capacity, size_t needed, size_t size);
#define MS_RESERVE(array, capacity, needed)                                                        \
    ms_reserve(&(array), &(capacity), needed, sizeof *(array))

/* Arrays with one owner and one lifetime. Start from {0}, take them all, then test `failed`. */
typedef struct ms_pool {
    struct ms_block *blocks;
    bool failed;
} ms_pool;

/* Zeroed memory, or NULL. */
void *ms_pool_take(ms_pool *pool, size_t count, size_t size);
#define MS_TAKE(pool, pointer, count)                                                              \
    ((pointer) = ms_pool_take(pool, (size_t)(count), sizeof *(pointer)))
/* Frees every array, and leaves the pool ready for use. The pool may live inside one of them. */
void ms_pool_release(ms_pool *pool);

#endif
