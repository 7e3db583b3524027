/* What the palette knows of the keys and settings, beyond their own tables. One that has no phrase
 * is listed by its line of help. */
#ifndef TUI_PICKERS_PHRASES_H
#define TUI_PICKERS_PHRASES_H

#include "tui/obstacles.h"

typedef struct phrase {
    action *act;
    int which;
    const char *title;
    const char *words;  /* that users would look for it by, divided by commas */
    obstacle *obstacle; /* may be NULL */
} phrase;

/* NULL if the action has none. */
const phrase *phrase_of(action *act, int which);
/* NULL past the last. */
const phrase *phrase_at(int index);
/* The like words of a setting, or with `choice` of that choice of a setting or command; or NULL. */
const char *phrase_words_of(const char *name, const char *choice);

#endif
