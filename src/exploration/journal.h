/* The latest steps of a run, in bounded memory. Records fill one of two pages; when it is full, the
 * older page is wiped and takes its place. */
#ifndef MS_EXPLORATION_JOURNAL_H
#define MS_EXPLORATION_JOURNAL_H

#include <modscope/optimize.h>

/* The label before XOR the label after, so that one operation both undoes and redoes it. */
typedef struct ms_journal_change {
    int32_t node, flip;
} ms_journal_change;

/* Valid until the next addition. */
typedef struct ms_journal_record {
    ms_step step;
    size_t change_count;
    ms_journal_change *changes;
    uint8_t *memberships;
} ms_journal_record;

typedef struct ms_journal_page {
    int64_t first; /* the step of its first record */
    size_t *offsets, count, capacity;
    unsigned char *bytes;
    size_t used, room;
} ms_journal_page;

/* Start from zeros, with the two sizes set. */
typedef struct ms_journal {
    size_t page_bytes, membership_bytes;
    ms_journal_page older, newer;
} ms_journal;

/* Copies the next step and its candidates, and returns where the caller is to write the changes,
 * which the memberships follow; or NULL if memory runs out. */
ms_journal_change *ms_journal_add(ms_journal *self, const ms_step *step, size_t change_count);
/* False if the step is not held. */
bool ms_journal_find(const ms_journal *self, int64_t index, ms_journal_record *record);
/* Forgets every step, and frees the memory. */
void ms_journal_clear(ms_journal *self);

#endif
