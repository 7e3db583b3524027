#include "exploration/journal.h"

#include <stdlib.h>
#include <string.h>

#include <modscope/support.h>

/* The candidates, the changes and the memberships follow it. */
typedef struct entry {
    ms_step step;
    size_t change_count;
} entry;

static size_t candidate_bytes(const ms_step *step) {
    return step->move.node < 0 ? 0 : (size_t)step->move.candidate_count * sizeof(ms_candidate);
}

static void turn_page(ms_journal *self) {
    ms_journal_page wiped = self->older;
    wiped.count = wiped.used = 0;
    self->older = self->newer;
    self->newer = wiped;
}

ms_journal_change *ms_journal_add(ms_journal *self, const ms_step *step, size_t change_count) {
    size_t candidates = candidate_bytes(step);
    size_t size = sizeof(entry) + candidates + change_count * sizeof(ms_journal_change) +
                  (self->membership_bytes + 7) / 8 * 8;
    ms_journal_page *page = &self->newer;
    if (page->count > 0 && page->used + size > self->page_bytes)
        turn_page(self);
    if ((page->count == page->capacity || page->used + size > page->room) &&
        (!MS_RESERVE(page->offsets, page->capacity, page->count + 1) ||
         !MS_RESERVE(page->bytes, page->room, page->used + size)))
        return NULL;
    if (page->count == 0)
        page->first = step->index;
    entry *added = (entry *)(void *)(page->bytes + page->used);
    page->offsets[page->count++] = page->used;
    page->used += size;
    added->step = *step;
    added->change_count = change_count;
    if (candidates)
        memcpy(added + 1, step->move.candidates, candidates);
    return (ms_journal_change *)(void *)((unsigned char *)(added + 1) + candidates);
}

static entry *find_on(const ms_journal_page *page, int64_t index) {
    if (index < page->first || (size_t)(index - page->first) >= page->count)
        return NULL;
    return (entry *)(void *)(page->bytes + page->offsets[index - page->first]);
}

bool ms_journal_find(const ms_journal *self, int64_t index, ms_journal_record *record) {
    entry *found = find_on(&self->newer, index);
    if (!found)
        found = find_on(&self->older, index);
    if (!found)
        return false;
    record->step = found->step;
    record->step.move.candidates = (const ms_candidate *)(found + 1);
    record->change_count = found->change_count;
    record->changes =
        (ms_journal_change *)(void *)((unsigned char *)(found + 1) + candidate_bytes(&found->step));
    record->memberships =
        self->membership_bytes ? (uint8_t *)(record->changes + record->change_count) : NULL;
    return true;
}

void ms_journal_clear(ms_journal *self) {
    free(self->older.offsets);
    free(self->older.bytes);
    free(self->newer.offsets);
    free(self->newer.bytes);
    self->older = self->newer = (ms_journal_page){0};
}
