/* Optimizers, which advance one visible step at a time.
 *
 * The steps depend only on the objective and the options: a second optimizer made from the same
 * ones repeats them exactly, on any number of threads, unless `seconds` is set. */
#ifndef MODSCOPE_OPTIMIZE_H
#define MODSCOPE_OPTIMIZE_H

#include <modscope/base.h>
#include <modscope/partition.h>

typedef struct ms_optimizer ms_optimizer;

enum { MS_SERIES = 2 };

/* A quantity that a method reports at each step, beside the score. */
typedef struct ms_series {
    const char *name;
    bool logarithmic; /* best plotted on a log scale */
} ms_series;

typedef struct ms_method_info {
    const char *name, *summary;
    ms_series series[MS_SERIES];
    bool honours_min_size; /* every method honours the other constraints */
    bool draws_nodes;      /* its steps have moves */
} ms_method_info;

/* spectral, monte-carlo, gradient, leiden and evolve, from 0; NULL past the last. */
MS_API const ms_method_info *ms_method_at(int index);
MS_API const ms_method_info *ms_method_named(const char *name);

/* The arrays are copied when the optimizer is created. */
typedef struct ms_optimizer_options {
    const char *method;
    uint64_t seed;
    int64_t steps; /* the most steps of one start; 0 leaves it to the method */
    /* If above 0, stop after this long, even within a step; evolve then uses all of it. Creating
     * the optimizer counts, and pauses between steps do not. */
    double seconds;
    int32_t restarts; /* independent starts, one after another, of which the best counts */

    /* Label arrays to start from. evolve takes any number, and the other methods one. */
    const int32_t *const *initial;
    int32_t initial_count;
    bool random_start;

    int32_t max_clusters; /* 0 means no limit */
    int32_t min_size;
    /* Labels or NULL. Nodes pinned alike stay together, and nodes pinned differently apart. */
    const int32_t *pins;

    bool refine; /* spectral: Kernighan–Lin fine-tuning of each split */

    double entropy; /* monte-carlo: the target, in nats */
    bool cool;      /* monte-carlo: lower the target to 0 over the run */

    bool anneal;                        /* gradient: keep a random start soft at first */
    int32_t starts;                     /* gradient: climb from the best of this many draws */
    double rate, beta1, beta2, epsilon; /* gradient: Adam's parameters */
    const double *logits;               /* gradient: nodes × max_clusters to start from, or NULL */
} ms_optimizer_options;

/* A place that monte-carlo offered to a node. */
typedef struct ms_candidate {
    int32_t cluster; /* as in ms_optimizer_labels */
    double gain, chance;
} ms_candidate;

typedef struct ms_move {
    int32_t node; /* -1 unless the step drew a single node; then no other label changed */
    int32_t from, to;
    bool offered_new; /* the last candidate is a new cluster */
    int32_t candidate_count;
    const ms_candidate *candidates;
    /* Among many clusters, most of those that the node has no edge to are not listed. This is how
     * many, and their chance together. The one that was drawn is always listed. */
    int32_t unlisted;
    double unlisted_chance;
} ms_move;

/* The state after the latest step. A run's history is the sequence of these. */
typedef struct ms_step {
    int64_t index;   /* steps taken */
    int64_t total;   /* steps in the whole run, or 0 if that is not known */
    double progress; /* an estimate, from 0 to 1 */
    bool done;
    bool changed;  /* the step changed the labels */
    bool improved; /* the step found a new best partition */
    double score;  /* of the current partition; for gradient, of the soft memberships */
    double best;   /* of the best partition that meets the constraints; -inf while there is none */
    int32_t clusters;
    double series[MS_SERIES]; /* as named by the method; NaN where the step has no value */
    const char *action;       /* what the step did, in a few words; a static string */
    ms_move move;
} ms_step;

/* The defaults, with the method evolve. */
MS_API ms_optimizer_options ms_optimizer_defaults(void);
/* The objective must outlive the optimizer. A constraint that the method cannot honour, or that
 * no partition can meet, is an MS_ERROR_ARGUMENT. */
MS_API ms_status ms_optimizer_create(const ms_objective *objective,
                                     const ms_optimizer_options *options, ms_optimizer **optimizer,
                                     ms_context *context);
MS_API void ms_optimizer_free(ms_optimizer *optimizer);

/* MS_OK after a step, or MS_DONE if none was left. A cancelled step does not count: the next call
 * takes it afresh. After any other failure, only the best labels remain of use. */
MS_API ms_status ms_optimizer_step(ms_optimizer *optimizer, ms_context *context);
/* Steps to the end, reporting progress, and returns MS_OK. */
MS_API ms_status ms_optimizer_run(ms_optimizer *optimizer, ms_context *context);

/* Valid until the next step. */
MS_API const ms_step *ms_optimizer_state(const ms_optimizer *optimizer);
/* The current labels, each below the number of nodes and with gaps; -1 for an isolated node.
 * Valid until the next step. */
MS_API const int32_t *ms_optimizer_labels(const ms_optimizer *optimizer);
/* The best labels so far, numbered by ms_labels_renumber, and their recomputed score (`score` may
 * be NULL). On an unsigned graph, clusters are split into their connected parts as far as the
 * constraints allow, so until the run is done the score can exceed the step's `best`.
 * MS_ERROR_ARGUMENT if no partition has met the constraints yet. Never cancelled. */
MS_API ms_status ms_optimizer_best(const ms_optimizer *optimizer, int32_t *labels, double *score,
                                   ms_context *context);
/* gradient's memberships, valid until the next step; NULL for the other methods. */
MS_API const double *ms_optimizer_memberships(const ms_optimizer *optimizer, int32_t *columns);

/* Create, run, best and free in one call. */
MS_API ms_status ms_optimize(const ms_objective *objective, const ms_optimizer_options *options,
                             int32_t *labels, double *score, ms_context *context);

#endif
