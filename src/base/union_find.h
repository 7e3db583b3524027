/* Disjoint sets of the items from 0, as a forest in the caller's array of parents. */
#ifndef MS_BASE_UNION_FIND_H
#define MS_BASE_UNION_FIND_H

#include <modscope/base.h>

/* Makes each item a set of its own. */
void ms_sets_init(uint32_t *parents, size_t count);

/* The root of the item's set. Halves the path to it, which keeps the trees shallow. */
static inline uint32_t ms_sets_find(uint32_t *parents, uint32_t item) {
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

/* Joins the sets of two items under the root of the first. False if they were one set already. */
bool ms_sets_join(uint32_t *parents, uint32_t first, uint32_t second);

#endif
