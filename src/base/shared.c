#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/support.h>

typedef struct header {
    _Alignas(max_align_t) atomic_int owners;
    void (*release)(void *object);
    ms_pool pool;
} header;

static header *header_of(void *object) {
    return (header *)object - 1;
}

void *ms_shared_new(size_t size, void (*release)(void *object)) {
    header *head = ms_allocate(1, sizeof *head + size);
    if (!head)
        return NULL;
    atomic_init(&head->owners, 1);
    head->release = release;
    return head + 1;
}

ms_pool *ms_shared_pool(void *object) {
    return &header_of(object)->pool;
}

/* The count of owners is no part of what is constant. */
static void *unconst(const void *object) {
    void *same = NULL;
    memcpy(&same, &object, sizeof same);
    return same;
}

void *ms_shared_hold(const void *object) {
    if (object)
        atomic_fetch_add(&header_of(unconst(object))->owners, 1);
    return unconst(object);
}

void ms_shared_drop(const void *object) {
    if (!object || atomic_fetch_sub(&header_of(unconst(object))->owners, 1) > 1)
        return;
    header *head = header_of(unconst(object));
    if (head->release)
        head->release(unconst(object));
    ms_pool_release(&head->pool);
    free(head);
}

void *ms_shared_result(void *object, ms_status status) {
    if (status == MS_OK)
        return object;
    ms_shared_drop(object);
    return NULL;
}

void ms_shared_store(void *slot, const void *object) {
    void *old;
    memcpy(&old, slot, sizeof old);
    memcpy(slot, &object, sizeof object);
    ms_shared_drop(old);
}
