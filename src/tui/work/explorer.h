/* Orders, which a worker carries out in turn on the exploration. The screen sees what comes of them
 * only in snapshots. */
#ifndef TUI_WORK_EXPLORER_H
#define TUI_WORK_EXPLORER_H

#include <modscope/exploration.h>

#include "figure/figure.h"

/* With the fields that each reads. */
typedef enum order_kind {
    /* These may come before anything is open. */
    ORDER_START,
    ORDER_OPEN,         /* text: a file */
    ORDER_OPEN_ALIKE,   /* the same, with the reading options, transforms and label files kept */
    ORDER_OPEN_EXAMPLE, /* text */
    ORDER_ANSWER,       /* setting, text: tries the last of these again, with that choice */
    ORDER_LOAD,         /* settings */
    ORDER_SET,          /* setting, text */
    ORDER_UNSET,        /* setting */

    ORDER_RAISE, /* setting: to the next round value */
    ORDER_LOWER,
    ORDER_ADD_STRIP,    /* text */
    ORDER_REMOVE_STRIP, /* text, or NULL for all */
    ORDER_STEP,         /* steps: how many, or how many back if negative */
    ORDER_GO_TO,        /* steps: since the start */
    ORDER_ADVANCE,      /* steps: of a size that the eye can see */
    ORDER_NEXT_CHANGE,
    ORDER_PREVIOUS_CHANGE,
    ORDER_FINISH,
    ORDER_METHOD, /* text */
    ORDER_RANDOMIZE,
    ORDER_BEST,
    ORDER_PREVIEW, /* clustering */
    ORDER_RETURN,  /* clustering: of a result */
    ORDER_ADOPT,   /* clustering: of a study */

    ORDER_MOVE,   /* node, cluster */
    ORDER_MERGE,  /* node, cluster */
    ORDER_RENAME, /* node, text */
    ORDER_PIN,    /* node, as do the next three */
    ORDER_PIN_CLUSTER,
    ORDER_SPLIT,
    ORDER_ENTER,
    ORDER_LEAVE,
    ORDER_BRING_BACK,
    ORDER_NAME_ALL,
    ORDER_UNDO,
    ORDER_REDO,

    ORDER_EXPORT, /* text: a file, as for the rest; setting: the one that writes it in batch */
    ORDER_FIGURE, /* viewpoint */
    ORDER_SAVE,   /* viewpoint */
    ORDER_RECIPE
} order_kind;

/* Strings must outlive the explorer. */
typedef struct order {
    order_kind kind;
    int64_t steps;
    int32_t node, cluster;
    bool all_layers;    /* of a move or a pin */
    figure_kind figure; /* to export */
    bool with_history;  /* of a figure, which shows the traces */
    const char *title;  /* of the clustering that a figure compares with */
    const char *text;
    const ms_setting *setting;
    const ms_clustering *clustering; /* the order holds these two */
    const ms_settings *settings;

    int node_set;           /* of what was on screen when it was given */
    ms_viewpoint viewpoint; /* likewise */
    const char *doing;      /* for the status line, if it takes long */
    bool yields;            /* any later order cancels it */
    int pace;               /* the screen's before it, to go back to if it fails */
    bool essential;         /* quitting waits for it */
} order;

typedef struct explorer {
    ms_exploration *exploration; /* NULL while nothing is open */
    ms_settings *attempt;        /* the last that were tried */
    const char *attempt_renews;  /* the setting that they change, or NULL if they open an input */
    char message[2048];          /* what the last order has to tell the user; often empty */

    bool advised;   /* it is the cure for the order's failure */
    bool has_table; /* the attempt failed on an input that the import panel can show */
    int node_set;   /* of the last snapshot */

    const order *given; /* while one is carried out */
    ms_context *context;
} explorer;

/* Start from zeros, with an `attempt` for ORDER_START. */
void explorer_release(explorer *self);
/* A worker's work: carries out the order, and posts a snapshot if anything is open. */
ms_status explorer_obey(explorer *self, const order *given, ms_context *context);
/* Whether ORDER_OPEN drops the setting, and ORDER_OPEN_ALIKE keeps it. */
bool explorer_is_of_input(const ms_setting *setting);

#endif
