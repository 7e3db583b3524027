/* The latest steps of a run, in bounded memory. Records fill one of two pages; when it is full, the
 * older page is wiped and takes its place. */
#ifndef TUI_MODEL_JOURNAL_H
#define TUI_MODEL_JOURNAL_H

#include <modscope/optimize.h>

/* The label before XOR the label after, so that one operation both undoes and redoes it. */
typedef struct journal_change {
    int32_t node, flip;
} journal_change;

/* Valid until the next addition. */
typedef struct journal_record {
    ms_step step;
    size_t change_count;
    journal_change *changes;
    uint8_t *memberships;
} journal_record;

typedef struct journal_page {
    int64_t first; /* the step of its first record */
    size_t *offsets, count, capacity;
    unsigned char *bytes;
    size_t used, room;
} journal_page;

/* Start from zeros, with the two sizes set. */
typedef struct journal {
    size_t page_bytes, membership_bytes;
    journal_page older, newer;
} journal;

/* Copies the next step and its candidates, and returns where the caller is to write the changes,
 * which the memberships follow; or NULL if memory runs out. */
journal_change *journal_add(journal *self, const ms_step *step, size_t change_count);
/* False if the step is not held. */
bool journal_find(const journal *self, int64_t index, journal_record *record);
/* Forgets every step, and frees the memory. */
void journal_clear(journal *self);

#endif
