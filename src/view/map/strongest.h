/* The few strongest of many links. */
#ifndef MS_VIEW_MAP_STRONGEST_H
#define MS_VIEW_MAP_STRONGEST_H

#include <modscope/base.h>

enum { MS_MOST_STRONGEST = 10 };

/* Start from zeros, with `room` set. By falling strength, and of equal ones the earlier first. */
typedef struct ms_strongest {
    int room, count;
    int32_t items[MS_MOST_STRONGEST];
    double strengths[MS_MOST_STRONGEST];
} ms_strongest;

static inline void ms_strongest_offer(ms_strongest *self, int32_t item, double strength) {
    if (self->count == self->room && !(strength > self->strengths[self->count - 1]))
        return;
    self->count += self->count < self->room;
    int at = self->count - 1;
    for (; at > 0 && strength > self->strengths[at - 1]; at--) {
        self->items[at] = self->items[at - 1];
        self->strengths[at] = self->strengths[at - 1];
    }
    self->items[at] = item;
    self->strengths[at] = strength;
}

#endif
