/* An exploration: the input, the partition on screen, the run, and all that can be returned to.
 * The screen gives it orders, which a worker carries out in turn, and sees it only in snapshots. */
#ifndef TUI_MODEL_SESSION_H
#define TUI_MODEL_SESSION_H

#include "tui/model/snapshot.h"

typedef struct session session;
typedef struct order order;

typedef ms_status session_task(session *self, const order *given, ms_context *context);

/* Strings must outlive the session. */
struct order {
    session_task *task;
    int64_t number;
    int32_t node;
    const char *text;
    const ms_setting *setting;
    ms_view_look look;
    void *object;      /* a shared one, which the order holds */
    const char *doing; /* for the status line, if it takes long */
    bool yields;       /* any later order cancels it */
    int pace;          /* the screen's before it, to go back to if it fails */
    bool precious;     /* quitting waits for it */
};

/* NULL if memory runs out. */
session *session_create(const ms_settings *settings);
void session_free(session *self);
/* Carries out the order on a worker, and posts a snapshot if anything is open. */
ms_status session_obey(session *self, const order *given, ms_context *context);
/* What the last order has to tell the user; often empty. */
const char *session_message(const session *self);

/* The tasks, with the fields of the order that each reads. */

/* Time */
session_task session_step;        /* number: how many steps, or how many back if negative */
session_task session_go_to;       /* number: a step */
session_task session_next_change; /* number: 1, or -1 for the one before */
session_task session_beat;        /* number: how many changes of a size that the eye can see */
session_task session_finish;
session_task session_choose_method; /* text */
session_task session_randomize;
session_task session_show_best;
session_task session_preview; /* object: a partition; number: its family. Undone all at once. */
session_task session_adopt;   /* the same; text: its method, to list it as a result */

/* Edits. Each cluster is that of `node`. */
session_task session_move;  /* node; number: a cluster, or -1 for a new one */
session_task session_pin;   /* node; number: whether its whole cluster */
session_task session_merge; /* node; number: the other cluster */
session_task session_split; /* node */
session_task session_undo;  /* number: whether to redo instead */
session_task session_enter; /* node */
session_task session_leave; /* number: whether to bring the clusters along */

/* Input and settings. After MS_ERROR_AMBIGUOUS, session_answer tries again. */
session_task session_start;
session_task session_open;   /* text: a file, or with number 1 an example */
session_task session_answer; /* setting, text */
session_task session_set;    /* setting, text; or with number 1, back to the default */
session_task session_scale;  /* setting; number: 1 for the next round value, or -1 */

/* Output, to the file `text`. */
session_task session_export; /* object: a consensus or NULL */
session_task session_export_history;
session_task session_export_memberships;
session_task session_export_figure;     /* look; number: the family; object: a consensus or NULL */
session_task session_export_partitions; /* object: the findings of a sweep */

#endif
