/* A run that can go back as well as forward. Recent steps are undone from a journal; older ones are
 * reached by replaying the run, whose steps depend only on its options. */
#ifndef MS_EXPLORATION_TIMELINE_H
#define MS_EXPLORATION_TIMELINE_H

#include <modscope/view.h>

#include "exploration/journal.h"
#include "exploration/relay.h"

typedef struct ms_timeline {
    int64_t position;
    int32_t *labels;     /* at the position, numbered as the optimizer has them */
    int64_t flips;       /* counts every change to a label, in either direction */
    int32_t columns;     /* of the memberships, or 0 */
    ms_view_trace trace; /* as far as the run has ever been */

    const ms_objective *objective;
    ms_optimizer_options options;
    bool hands_over;
    int64_t hand_over; /* as a relay's, but it outlasts a replay */
    ms_relay *relay;   /* NULL after a failure, which only ms_timeline_best survives */
    int64_t head;      /* the optimizer's step */
    int64_t end;       /* the last step, or -1 until it is known */
    int32_t nodes;
    int32_t *first_labels, *best_labels;
    double best_score;
    double fetched_at; /* the step's best then, which splitting disconnected clusters may beat */
    ms_journal journal;
    ms_journal_record redone;
} ms_timeline;

/* Step 0 shows `labels`, or with NULL the optimizer's own start. All that the objective and the
 * options point to must outlive the timeline. */
ms_status ms_timeline_create(const ms_objective *objective, const ms_optimizer_options *options,
                             bool hands_over, const int32_t *labels, ms_timeline **made,
                             ms_context *context);
void ms_timeline_free(ms_timeline *self);

/* MS_DONE at the end. `step`, valid until the next call, is the one just taken. */
ms_status ms_timeline_forward(ms_timeline *self, const ms_step **step, ms_context *context);
/* Goes to a step, or to the end if that comes first. If cancelled, it stops on the way. */
ms_status ms_timeline_seek(ms_timeline *self, int64_t index, ms_context *context);
/* The step at the position. */
ms_journal_record ms_timeline_now(const ms_timeline *self);
/* Differs whenever the partition to show does. The end shows the best, so that counts too. */
static inline int64_t ms_timeline_changes(const ms_timeline *self) {
    return self->position == self->end ? -1 : self->flips;
}
/* The best labels found so far and their score; `labels` is NULL if none meets the constraints. */
ms_status ms_timeline_best(ms_timeline *self, const int32_t **labels, double *score,
                           ms_context *context);

typedef ms_status ms_timeline_visitor(void *data, const ms_step *step, ms_context *context);
/* Visits each step that the trace covers, without moving. */
ms_status ms_timeline_visit(const ms_timeline *self, ms_timeline_visitor *visit, void *data,
                            ms_context *context);

#endif
