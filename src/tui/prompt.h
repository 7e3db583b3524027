/* The line that is typed in: editing, completion and history. */
#ifndef TUI_PROMPT_H
#define TUI_PROMPT_H

#include "tui/ui.h"

enum { MOST_OFFERS = 100 };

/* Ways to complete the text from `start` on. */
typedef struct offers {
    size_t start;
    int count;
    bool are_paths;
    char words[MOST_OFFERS][PROMPT_SIZE];
    char hint[256]; /* shown when there are none */
} offers;

/* Past the limit, words are left off. */
void offers_add(offers *self, const char *word);

/* Work that may be slow is left until it is `asked` for with Tab. */
typedef void completer(const ui *self, const char *text, bool asked, offers *found);

typedef struct prompt_request {
    const char *label;
    const char *suggestion; /* which typing replaces; may be NULL */
    completer *complete;    /* may be NULL */
    action *accept;
    int which;
    const struct picker *picker; /* may be NULL; with one, `accept` only tells prompts apart */
} prompt_request;

/* For free(); NULL if memory runs out. */
struct prompt *prompt_create(void);
void prompt_open(ui *self, prompt_request wanted);
bool prompt_is_open(const ui *self);
bool prompt_is_for(const ui *self, action *accept);
/* A late suggestion, or NULL. It is taken only while the line is empty and untouched. */
void prompt_suggest(ui *self, const char *suggestion);
void prompt_close(ui *self);
/* NULL unless one is open. */
const struct picker *prompt_picker(const ui *self);
const char *prompt_text(const ui *self);
void prompt_set_text(ui *self, const char *text);
bool prompt_caret_is_last(const ui *self);
void prompt_press(ui *self, int key);
/* The label and the text. Returns where the caret is. */
area prompt_draw_line(const ui *self, line text);
/* The ways to complete it, or a hint. */
void prompt_draw_offers(const ui *self, line help);

#endif
