/* The one table of keys, behind dispatch, the prompt's commands, the footer and the help. */
#ifndef TUI_KEYS_H
#define TUI_KEYS_H

#include "tui/prompt.h"
#include "tui/term/terminal.h"

/* What the screen is showing. */
enum {
    IN_HEATMAP = 1,
    IN_CURSOR = 2,
    IN_TABLE = 4,
    IN_RESULTS = 8,
    IN_TRACES = 16,
    IN_TEXT = 32,
    IN_SIGNIFICANCE = 64,
    IN_CONSENSUS = 128,
    IN_SWEEP = 256,
    IN_COMPARE = 512,
    IN_QUESTION = 1024,
    IN_NOTHING = 2048, /* no input is open */
    IN_PART = 4096,    /* with another: a cluster has been opened */
    IN_CLUSTER = 8192,
    IN_IMPORT = 16384,
    IN_RASTER = 32768,
    IN_FLOWS = 65536,
    IN_LAYERS = 131072 /* with another: the graph is layered */
};

enum { MOST_KEYS = 8 };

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
    unsigned hinted;  /* where the footer makes room for it; elsewhere it may fill what is left */
    unsigned only;    /* if not 0, where it works, before any other binding of the key */
    bool anytime;     /* it needs no input to be open */
} binding;

/* NULL past the last. */
const binding *keys_at(int index);
unsigned keys_context(const ui *self);
/* Calls the action, if it can be called now. */
void keys_invoke(ui *self, const binding *bound, int which, const char *argument);
void keys_dispatch(ui *self, input event);

#endif
