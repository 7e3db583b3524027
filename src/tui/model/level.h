/* The inside of a session, for the files that hold its tasks. */
#ifndef TUI_MODEL_LEVEL_H
#define TUI_MODEL_LEVEL_H

#include "base/context.h"
#include "tui/model/session.h"
#include "tui/model/timeline.h"

enum { MOST_UNDO = 500 };

/* The oldest fall off the bottom. */
typedef struct pile {
    partition *partitions[MOST_UNDO];
    int count;
} pile;

typedef struct run {
    timeline *timeline; /* NULL until the first step */
    subject *subject;
    partition *from;  /* shown when it began: the timeline borrows its labels and pins */
    partition *start; /* shown at step 0: the same, or a random one */
    double seconds;
    int64_t shown_flips; /* the timeline's count when the partition shown was taken from it */
    int result;          /* its number in the list, or 0 */
} run;

/* The whole graph, or a cluster opened as a graph of its own. */
typedef struct level {
    subject *subject;
    const ms_settings *settings; /* the subject's */
    int32_t *members;            /* of an opened cluster: each node's number in the level above */

    partition *shown, *best;
    run run;
    bool following, previewing, leapt;
    pile undo, redo;
    bool method_chosen;           /* with a key */
    partition *edits[MOST_EDITS]; /* see unsaved.c */
    int edit_count;
    int exported_edit;

    result results[MOST_RESULTS];
    int result_count, results_made;
} level;

struct session {
    level *top; /* NULL while nothing is open */
    level *levels[MOST_DEPTH];
    int depth;
    ms_settings *attempt;    /* of the input that is being opened */
    unsigned attempt_spoils; /* MS_STALE_*, if it only changes settings */
    int serial;
    char message[2048];
};

/* Adds a sentence to the message. */
void session_say(session *self, const char *format, ...) MS_PRINTF(2, 3);
/* The same for each line. */
void session_say_notes(session *self, const char *lines);
/* Unless `thorough`, only the step and the trace are new, which costs next to nothing. */
ms_status session_post(session *self, bool thorough, ms_context *context);

/* The caller sets the subject's family. Takes over the workspace. */
ms_status session_subject(session *self, ms_workspace *workspace, const provenance *read,
                          subject **made, ms_context *context);
/* A level at its opening partition. Takes over the workspace. */
ms_status level_create(session *owner, ms_workspace *workspace, level **made, ms_context *context);
void level_free(level *self);
/* A subject that differs from the level's only in settings that spoil nothing of a workspace. */
ms_status level_resettle(const level *self, const ms_settings *settings, subject **made,
                         ms_context *context);
/* Takes over the subject. */
void level_adopt(level *self, subject *revised);
/* The --init partition, or all nodes together but for those that --pin sets apart. */
ms_status level_opening(const subject *of, partition **made, ms_context *context);

/* How many partitions of this level it is reasonable to keep in a list of at most `most`. */
int level_room(const level *self, int most);
void level_push(const level *self, pile *onto, partition *pushed);
/* Takes over `shown`, and puts it in place of the run's partition; the one before can be undone. */
void level_show(level *self, partition *shown);
/* The same for a copy of a partition made under an earlier objective. */
ms_status level_copy(const level *self, const partition *old, const char *origin, partition **copy,
                     ms_context *context);
void level_note_best(level *self, partition *seen);
/* Lists a result, in place of the one of that number if any, and returns its number. */
int level_list(level *self, result listed);

/* Shows the partition at the run's position, if the level follows its run. */
ms_status level_follow(level *self, ms_context *context);
/* Notes the run's best partition, and lists it as a result. */
ms_status level_record_run(level *self, ms_context *context);
/* Records and ends the run. */
ms_status level_retire(level *self, ms_context *context);
void level_free_run(level *self);

/* Whether a run begun now would be handed over to evolve. */
bool level_hands_over(const level *self);

/* Lists an edit of the partition shown, before it takes that one's place. */
ms_status level_note_edit(session *owner, level *self, partition *edited, ms_context *context);
/* A file now holds the partition shown. */
void level_note_export(level *self);
bool level_shows_unsaved(const level *self);
/* Lists the edits that quitting would lose, and returns how many. */
int level_unsaved(const level *self, partition *list[MOST_UNSAVED]);
/* Writes them to rescue files and says where, but for the edit of that serial number. */
ms_status level_rescue(session *owner, const level *self, int but_for, ms_context *context);

double level_best_score(const level *self);

#endif
