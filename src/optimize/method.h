/* What a method provides, and what it is given. To add one, see HACKING.md. */
#ifndef MS_OPTIMIZE_METHOD_H
#define MS_OPTIMIZE_METHOD_H

#include <modscope/optimize.h>

#include "base/random.h"
#include "optimize/timer.h"
#include "partition/objective.h"

/* One start of a method, and the best partition of all starts so far. */
typedef struct ms_search {
    const ms_objective *objective;
    /* The pins and initial labels are numbered from 0, and max_clusters is never 0. */
    ms_optimizer_options options;
    bool limits_clusters; /* the caller gave max_clusters */
    int32_t live;         /* the number of connected nodes */
    ms_random random;

    int64_t taken, limit; /* steps of this start; a limit of 0 is none */
    ms_timer timer;
    double spent;    /* the share of this start's steps or time that is used */
    double progress; /* of this start, from 0 to 1, if the method can tell more than `spent` does */
    bool finished;   /* set by the method with its last step */

    ms_step step;
    int32_t *labels, *best;
    bool best_connected; /* it is known to need no splitting */
    /* The nodes whose labels may differ from the best ones. */
    int32_t *stale, stale_count;
    bool *is_stale, all_stale;
} ms_search;

typedef struct ms_method {
    ms_method_info info;
    size_t state_size;
    bool takes_many_initial;
    /* The number of steps when the caller sets neither steps nor seconds; may be NULL. */
    int64_t (*default_steps)(const ms_search *search);
    /* Prepares a zeroed state, and publishes the starting partition. */
    ms_status (*start)(void *state, ms_search *search, ms_context *context);
    /* Publishes the step's partition and fills in search->step. When cancelled, it leaves the
     * state such that the next call gives what this one would have. */
    ms_status (*step)(void *state, ms_search *search, ms_context *context);
    /* The time is up, maybe in the middle of `start` or `step`, and no step will follow. Offers
     * what the method has found but not yet offered. May be NULL. */
    void (*salvage)(void *state, ms_search *search);
    /* Also called after a failed start. */
    void (*release)(void *state);
    const double *(*memberships)(const void *state, int32_t *columns); /* may be NULL */
} ms_method;

const ms_method *ms_method_find(const char *name);

extern const ms_method ms_method_spectral, ms_method_monte_carlo, ms_method_gradient,
    ms_method_leiden, ms_method_evolve;

static inline void ms_search_mark_stale(ms_search *search, int32_t node) {
    if (!search->is_stale[node]) {
        search->is_stale[node] = true;
        search->stale[search->stale_count++] = node;
    }
}

/* Changes one current label. */
static inline void ms_search_assign(ms_search *search, int32_t node, int32_t label) {
    if (search->labels[node] == label)
        return;
    search->labels[node] = label;
    search->step.changed = true;
    ms_search_mark_stale(search, node);
}

/* Changes them all. */
void ms_search_assign_all(ms_search *search, const int32_t *labels);
/* Keeps the current labels as the best if this, their score, is the best yet. Only a partition
 * that meets the constraints may be offered. */
void ms_search_offer(ms_search *search, double score);
/* Says that the current clusters are as connected as the constraints allow. If they are also the
 * best, that spares the driver its own check. */
void ms_search_note_connected(ms_search *search);
/* Offers the current labels with one node moved. */
void ms_search_offer_move(ms_search *search, double score, int32_t node, int32_t label);

/* Sets the current labels to where a method that needs a partition starts: the initial labels,
 * random ones if asked, or else one cluster, in each case made to meet the constraints. */
ms_status ms_search_seed(ms_search *search, ms_context *context);
/* A bound on the clusters of those labels. */
int32_t ms_search_seed_clusters(const ms_search *search);
/* Offers the initial partitions that meet the constraints as they are. If there is still no best,
 * offers as few clusters as the pins allow. Takes linear time, and is never cancelled. */
ms_status ms_search_fall_back(ms_search *search, ms_context *context);

#endif
