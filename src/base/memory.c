#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <modscope/support.h>

struct ms_block {
    alignas(max_align_t) struct ms_block *next;
};

/* Large arrays are read at random, and huge pages spare most of the faults and TLB misses. */
static void *prefer_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    enum { PAGE = 4096, WORTHWHILE = 4 << 20 };
    if (memory && bytes >= WORTHWHILE) {
        size_t offset = (uintptr_t)memory % PAGE;
        madvise((char *)memory - offset, bytes + offset, MADV_HUGEPAGE);
    }
#else
    (void)bytes;
#endif
    return memory;
}

void *ms_allocate(size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    return prefer_huge_pages(calloc(bytes ? bytes : 1, 1), bytes);
}

bool ms_reserve(void *array, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity)
        return true;
    size_t grown = needed > 2 * *capacity ? needed : 2 * *capacity;
    size_t bytes = 0;
    if (__builtin_mul_overflow(grown, size, &bytes))
        return false;
    void *items = NULL;
    memcpy(&items, array, sizeof items);
    items = prefer_huge_pages(realloc(items, bytes), bytes);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}

void *ms_pool_take(ms_pool *pool, size_t count, size_t size) {
    size_t bytes = 0;
    struct ms_block *block = NULL;
    if (!pool->failed && !__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 2)
        block = ms_allocate(1, sizeof *block + bytes);
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    return block + 1;
}

void ms_pool_release(ms_pool *pool) {
    struct ms_block *block = pool->blocks;
    *pool = (ms_pool){0};
    while (block) {
        struct ms_block *next = block->next;
        free(block);
        block = next;
    }
}

char *ms_pool_text(ms_pool *pool, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = ms_pool_take(pool, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}
