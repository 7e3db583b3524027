/* An exploration as it stands. */
#include <math.h>
#include <string.h>

#include "exploration/scope.h"

static void release(void *object) {
    ms_whole_snapshot *self = object;
    for (int depth = 0; depth < MS_MAX_SCOPES; depth++)
        ms_shared_drop(self->scopes[depth]);
    ms_shared_drop(self->studies);
}

static bool copy_offers(ms_snapshot *taken, const ms_timeline *line, const ms_move *move) {
    ms_pool pool = {0};
    int32_t *shown_as = ms_pool_take(&pool, (size_t)line->nodes, sizeof *shown_as); /* plus 1 */
    ms_view_entry *ranks = ms_pool_take(&pool, (size_t)move->candidate_count, sizeof *ranks);
    bool copied = !pool.failed;
    if (copied) {
        for (int32_t node = 0; node < line->nodes; node++)
            if (line->labels[node] >= 0)
                shown_as[line->labels[node]] = taken->shown->labels[node] + 1;
        for (int32_t i = 0; i < move->candidate_count; i++) {
            bool chosen = move->candidates[i].cluster == move->to;
            ranks[i] = (ms_view_entry){chosen ? INFINITY : move->candidates[i].gain, NULL, i};
        }
        ms_view_sort(ranks, move->candidate_count);
        taken->offer_count = MS_MIN(move->candidate_count, MS_MAX_OFFERS);
    }
    for (int i = 0; i < taken->offer_count; i++) {
        const ms_candidate *offer = &move->candidates[ranks[i].index];
        bool exists = offer->cluster >= 0 && offer->cluster < line->nodes;
        taken->offers[i] =
            (ms_offer){exists ? shown_as[offer->cluster] - 1 : -1, offer->cluster == move->from,
                       offer->cluster == move->to, offer->gain, offer->chance};
    }
    ms_pool_release(&pool);
    return copied;
}

static bool copy_run(ms_snapshot *taken, const ms_scope *top) {
    const ms_timeline *line = top->run.timeline;
    ms_journal_record now = ms_timeline_now(line);
    taken->trace = line->trace;
    taken->lagging = top->following && top->run.shown_flips != ms_timeline_changes(line);
    if (top->following && line->hand_over >= 0 && line->position > line->hand_over)
        taken->method = ms_method_named(MS_RELAY_FINISHER);
    taken->step = now.step;
    taken->step.move.candidates = NULL;
    taken->step.done &= top->following;
    if (top->following && now.memberships) {
        size_t bytes = line->journal.membership_bytes;
        uint8_t *memberships = MS_TAKE(ms_shared_pool(taken), memberships, bytes);
        if (!memberships)
            return false;
        taken->memberships = memcpy(memberships, now.memberships, bytes);
        taken->columns = line->columns;
    }
    bool has_move = top->following && !taken->lagging && now.step.move.node >= 0 && !now.step.done;
    return !has_move || copy_offers(taken, line, &now.step.move);
}

static bool copy_names(ms_snapshot *taken, const ms_scope *top) {
    ms_context unhurried = {.threads = 1};
    taken->naming = top->naming;
    if (ms_naming_apply(top->naming, top->shown, ms_shared_pool(taken), &taken->cluster_names,
                        &unhurried) != MS_OK)
        return false;
    taken->hidden_names = top->naming ? top->naming->count : 0;
    for (int32_t cluster = 0; taken->cluster_names && cluster < top->shown->clusters; cluster++)
        taken->hidden_names -= taken->cluster_names[cluster] != NULL;
    return true;
}

static bool fill(ms_whole_snapshot *whole, const ms_exploration *self) {
    const ms_scope *top = self->top;
    ms_snapshot *taken = &whole->shown;
    whole->studies = ms_shared_hold(self->studies);
    for (int depth = 0; depth <= self->depth; depth++) {
        if (!(whole->scopes[depth] = ms_scope_copy(self->scopes[depth])))
            return false;
        taken->unsaved_edits += ms_scope_count_unsaved(self->scopes[depth], 0);
        taken->unsaved_names +=
            ms_naming_count_since(self->scopes[depth]->naming, self->scopes[depth]->names_saved);
    }
    taken->workspace = top->workspace;
    taken->whole = self->scopes[0]->workspace;
    taken->shown = top->shown;
    taken->depth = self->depth;
    taken->method = taken->trace.method =
        ms_method_named(top->workspace->settings->optimizer.method);
    taken->finisher = ms_scope_hands_over(top) ? ms_method_named(MS_RELAY_FINISHER) : NULL;
    taken->following = top->following;
    taken->moved_many = top->moved_many;
    taken->best = ms_scope_best_score(top);
    taken->results = whole->scopes[self->depth]->results;
    taken->result_count = top->result_count;
    taken->can_undo = ms_scope_count_changes(top, &top->undo) > 0;
    taken->can_redo = ms_scope_count_changes(top, &top->redo) > 0;
    taken->shows_unsaved = ms_scope_shows_unsaved(top);
    return copy_names(taken, top) && (!top->run.timeline || copy_run(taken, top));
}

ms_status ms_exploration_snapshot(const ms_exploration *exploration, const ms_snapshot **snapshot,
                                  ms_context *context) {
    ms_whole_snapshot *whole = ms_shared_new(sizeof *whole, release);
    ms_status status = whole && fill(whole, exploration) ? MS_OK : MS_FAIL_MEMORY(context);
    *snapshot = ms_shared_result(whole, status);
    return status;
}
