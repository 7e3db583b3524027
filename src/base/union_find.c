#include "base/union_find.h"

void ms_sets_init(uint32_t *parents, size_t count) {
    for (size_t item = 0; item < count; item++)
        parents[item] = (uint32_t)item;
}

bool ms_sets_join(uint32_t *parents, uint32_t first, uint32_t second) {
    uint32_t kept = ms_sets_find(parents, first);
    uint32_t joined = ms_sets_find(parents, second);
    parents[joined] = kept;
    return kept != joined;
}
