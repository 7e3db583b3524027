/* The one table of keys, behind dispatch, the prompt's commands, the palette, the footer and the
 * help. */
#ifndef TUI_KEYS_H
#define TUI_KEYS_H

#include "tui/prompt.h"
#include "tui/term/terminal.h"

/* What the screen is showing. */
enum {
    IN_HEATMAP = 1 << 0,
    IN_TABLE = 1 << 1,
    IN_RESULTS = 1 << 2,
    IN_TRACES = 1 << 3,
    IN_TEXT = 1 << 4,
    IN_SIGNIFICANCE = 1 << 5,
    IN_CONSENSUS = 1 << 6,
    IN_SWEEP = 1 << 7,
    IN_COMPARE = 1 << 8,
    IN_QUESTION = 1 << 9,
    IN_CLUSTER = 1 << 10,
    IN_IMPORT = 1 << 11,
    IN_RASTER = 1 << 12,
    IN_FLOWS = 1 << 13,
    IN_MAP = 1 << 14,
    IN_LAYERS = 1 << 15 /* with another: the graph is layered */
};

enum { MOST_KEYS = 8 };

/* The footer keeps room for the keys of this group. */
#define KEYS_LAST_GROUP "Anything else"

typedef struct binding {
    const char *group;   /* its heading in the help; NULL if it has the one before */
    const char *label;   /* of its keys; NULL if it is only a command */
    int keys[MOST_KEYS]; /* each calls the action with `which` plus its place here */
    const char *help;    /* NULL to leave it out of the help */
    action *act;
    int which;

    const char *command;              /* its name at the prompt, or NULL */
    const char *(*choice)(int index); /* the command's arguments, if there is a list of them */
    completer *complete;              /* or else what completes them */

    const char *hint; /* its word in the footer, or NULL */
    unsigned hinted;  /* the panels whose footer has it; footer.c chooses for the overview */
    unsigned only;    /* if not 0, where it works, before any other binding of the key */
    bool anytime;     /* it needs no input to be open */
} binding;

/* NULL past the last. */
const binding *keys_at(int index);
/* Of those that work in every panel, by its command, or by its label if it has none; or NULL. */
const binding *keys_named(const char *name);
/* The one that the key calls now, or NULL. `which` gets the key's place in it, unless it is NULL.
 */
const binding *keys_find(const ui *self, int key, int *which);
unsigned keys_context(const ui *self);
/* Why it cannot be called while nothing is open, or NULL. */
const char *keys_obstacle(const ui *self, const binding *bound);
/* Calls the action, if it can be called now. */
void keys_invoke(ui *self, const binding *bound, int which, const char *argument);
void keys_dispatch(ui *self, input event);

#endif
