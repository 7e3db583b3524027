/* The inside of an exploration, which is a stack of scopes. */
#ifndef MS_EXPLORATION_SCOPE_H
#define MS_EXPLORATION_SCOPE_H

#include "analysis/workspace.h"
#include "base/context.h"
#include "exploration/naming.h"
#include "exploration/studies.h"
#include "exploration/timeline.h"

enum { MS_MAX_UNDO = 500 };

/* The oldest fall off the bottom. */
typedef struct ms_undo_stack {
    const ms_clustering *at[MS_MAX_UNDO];
    const ms_naming *namings[MS_MAX_UNDO]; /* that went with them */
    int count;
} ms_undo_stack;

typedef struct ms_scope_run {
    ms_timeline *timeline; /* NULL until the first step */
    const ms_workspace *workspace;
    const ms_clustering *from;  /* shown when it began: the timeline borrows its labels and pins */
    const ms_clustering *start; /* shown at step 0: the same, or a random one */
    ms_derivation derivation;   /* of its end; it borrows from the fields above */
    double seconds;
    int64_t shown_flips; /* the timeline's count when the partition shown was taken from it */
    int result;          /* its number in the list, or 0 */
} ms_scope_run;

/* The whole graph, or a cluster opened as a graph of its own: a shared object. */
typedef struct ms_scope {
    const ms_workspace *workspace;
    const int32_t *members; /* of a cluster: each node's number in the scope above; shared */

    const ms_clustering *shown, *best;
    ms_scope_run run;
    bool following, previewing, moved_many;
    bool method_chosen;
    ms_undo_stack undo, redo;
    ms_entry results[MS_MAX_RESULTS];
    int result_count, results_made;
    /* Edits are numbered from 1. A file holds those up to `edits_saved`, and `edit_exported`. */
    int edits_made, edits_saved, edit_exported;
    const ms_naming *naming;
    /* The serials up to which names are in a file of the user's, and in a rescue. */
    int names_saved, names_rescued;
} ms_scope;

struct ms_exploration {
    ms_scope *scopes[MS_MAX_SCOPES];
    ms_scope *top;
    int depth;
    ms_studies *studies;
    ms_observer observer;
    bool resumed;
    ms_viewpoint viewpoint;
};

/* The inside of an ms_snapshot. Its scopes are copies, without their runs. */
typedef struct ms_whole_snapshot {
    ms_snapshot shown;
    const ms_scope *scopes[MS_MAX_SCOPES];
    ms_studies *studies;
} ms_whole_snapshot;

static inline const ms_whole_snapshot *ms_behind(const ms_snapshot *snapshot) {
    return (const ms_whole_snapshot *)snapshot;
}

/* From scope.c. */

/* A number that nothing else in the process has had, from 1. */
int ms_next_serial(void);
/* Empty but for the workspace, which it takes over, and which gets a node set of its own. */
ms_status ms_scope_create(ms_workspace *workspace, ms_scope **made, ms_context *context);
/* The same, at its opening partition. */
ms_status ms_scope_open(ms_workspace *workspace, ms_scope **made, ms_context *context);
/* Without its run; or NULL. */
ms_scope *ms_scope_copy(const ms_scope *self);
/* Its workspace under other settings, as one of its node set. With a stale load, the caller is to
 * check that, and to set the checksum. */
ms_status ms_scope_revise(const ms_scope *self, const ms_settings *settings, unsigned stale,
                          ms_workspace **made, ms_context *context);

/* How many of its partitions it is reasonable to keep in a list of at most `most`. */
int ms_scope_room(const ms_scope *self, int most);
/* The partition shown, with the naming. */
void ms_scope_push(const ms_scope *self, ms_undo_stack *onto);
void ms_scope_pop(ms_undo_stack *from);
/* How many the stack has, without those on top that are just what is shown. */
int ms_scope_count_changes(const ms_scope *self, const ms_undo_stack *stack);
/* What follows can be undone, and leaves nothing to redo. */
void ms_scope_begin_change(ms_scope *self);
/* Takes over `shown`, and puts it in place of the run's partition; the one before can be undone. */
void ms_scope_show(ms_scope *self, const ms_clustering *shown);
/* A copy, for the present objective, of a partition made under an earlier one. */
ms_status ms_scope_carry(const ms_scope *self, const ms_clustering *old, const char *origin,
                         const ms_clustering **copy, ms_context *context);
void ms_scope_note_best(ms_scope *self, const ms_clustering *seen);
double ms_scope_best_score(const ms_scope *self);
/* Lists a result, in place of the one of that number if any, and returns its number. */
int ms_scope_list(ms_scope *self, ms_entry listed);

bool ms_scope_shows_unsaved(const ms_scope *self);
/* How many edits closing it would lose, other than the one of that number. */
int ms_scope_count_unsaved(const ms_scope *self, int but_for);
/* That edit has been built upon or exported; or with 0, all have been saved. */
void ms_scope_settle_edit(ms_scope *self, int edit);

/* From input.c: shows and lists the partition that goes with a chosen resolution. */
ms_status ms_show_chosen(ms_exploration *self, const int32_t *labels, ms_context *context);

/* From run.c. */

/* Notes the run's best partition, and lists it as a result. */
ms_status ms_scope_record_run(ms_scope *self, ms_context *context);
/* Records and ends the run. */
ms_status ms_scope_retire(ms_scope *self, ms_context *context);
void ms_scope_free_run(ms_scope *self);
/* Whether a run begun now would be handed over to evolve. */
bool ms_scope_hands_over(const ms_scope *self);

/* From edit.c. */

/* Fails, saying why, for a node that is in none. */
ms_status ms_scope_cluster_of(const ms_scope *top, int32_t node, int32_t *cluster,
                              ms_context *context);
/* The cluster of a node, as a workspace of its own. `members` is shared, even on failure. */
ms_status ms_scope_focus(const ms_scope *self, int32_t node, int32_t **members, ms_workspace **part,
                         ms_context *context);
/* An edit that divides those nodes as `part` does, and adds its pins; and the names of `inner`, if
 * that is the scope that it comes from. */
ms_status ms_edit_within(ms_exploration *self, const int32_t *members, const ms_clustering *part,
                         const ms_scope *inner, ms_context *context);
/* The note of the last edit, with what it did to the score. */
void ms_tell_edit(ms_exploration *self, const char *format, ...) MS_PRINTF(2, 3);

/* From rename.c. */

/* The naming to go with an edit of the partition shown, whose clusters still have their numbers in
 * `labels`. `inner` is as for ms_edit_within. */
ms_status ms_names_after_edit(ms_exploration *self, const int32_t *labels, const ms_scope *inner,
                              const ms_naming **made, ms_context *context);
/* Those with a serial after `since` that no cluster shown has. */
ms_status ms_scope_count_hidden_names(const ms_scope *self, int since, int *count,
                                      ms_context *context);

/* From observer.c. */

void ms_tell(const ms_exploration *self, ms_advice advice, const char *format, ...) MS_PRINTF(3, 4);
/* A sentence for each line. */
void ms_tell_lines(const ms_exploration *self, const char *lines);
/* Lets the observer keep all that is open. */
ms_status ms_rescue(const ms_exploration *self, ms_context *context);
/* Does so if the scopes from that depth on have unsaved work, other than that edit of the top. */
ms_status ms_rescue_from(const ms_exploration *self, int depth, int but_for, ms_context *context);

/* From nesting.c. */

/* Drops the scopes from that depth on, and their studies. */
void ms_close_scopes(ms_exploration *self, int depth);

/* From restore.c: fills an exploration that is empty but for its studies. */
ms_status ms_restore(ms_exploration *exploration, const ms_settings *asked, ms_context *context);

#endif
