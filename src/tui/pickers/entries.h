/* What the palette lists: every key, command and setting, and each of their choices. */
#ifndef TUI_PICKERS_ENTRIES_H
#define TUI_PICKERS_ENTRIES_H

#include "tui/keys.h"
#include "tui/pickers/phrases.h"

enum { MOST_ENTRIES = 400, ENTRY_TEXT = 160 };

typedef struct entry {
    const binding *bound; /* or else the setting */
    const ms_setting *setting;
    const phrase *phrase;    /* may be NULL */
    int key;                 /* which of the binding's, or -1 if the entry is for them all */
    const char *value;       /* a choice, or a number that was typed; or NULL */
    const char *group;       /* of the binding, in the help */
    int found, score, place; /* of the search: the words found, how well, and the tables' order */
} entry;

/* The best first. With nothing typed, the likely next steps come first. Returns how many. */
int entries_search(const ui *self, const char *typed, entry found[MOST_ENTRIES]);

/* Each of these may return `text`. */
const char *entry_title(const entry *self, char text[ENTRY_TEXT]);
/* What does the same outside the palette: a key, or else a line at the prompt. */
const char *entry_key(const ui *screen, const entry *self, char text[ENTRY_TEXT]);
/* Why it cannot be taken now, or NULL. */
const char *entry_obstacle(const ui *screen, const entry *self, char text[ENTRY_TEXT]);
/* The line at the prompt, without its colon; NULL if it has only a key. */
const char *entry_command(const entry *self, char text[ENTRY_TEXT]);

#endif
