/* Whether clusters are real: null models, consensus, and sweeps of the resolution.
 *
 * Each is a study: many independent runs of an optimizer, taken a batch at a time. A screen calls
 * ms_study_step and draws the findings so far; a batch job calls ms_study_run. The final findings
 * depend on neither that choice nor the threads. See modscope-evidence(7). */
#ifndef MODSCOPE_EVIDENCE_H
#define MODSCOPE_EVIDENCE_H

#include <modscope/base.h>
#include <modscope/graph.h>
#include <modscope/measure.h>
#include <modscope/optimize.h>
#include <modscope/partition.h>
#include <modscope/points.h>

typedef struct ms_study ms_study;

/* What is studied, and how each run optimizes it. The struct is copied, but all that it points to
 * must outlive the study. */
typedef struct ms_subject {
    const ms_graph *graph;
    /* How the graph came about, which decides its null model and the points of its silhouettes. */
    const ms_graph *source;               /* before the transform, or NULL if there was none */
    const ms_points *points;              /* what the source was built from, or NULL */
    const ms_points *const *layer_points; /* in their place, those of each layer; or NULL */
    ms_construction construction;         /* how, if there are points */
    ms_transform transform;

    ms_objective_options objective;
    ms_optimizer_options optimizer; /* its seed is the seed of the whole study */
} ms_subject;

/* A graph as it stands, under the default objective, optimized by leiden. */
MS_API ms_subject ms_subject_defaults(const ms_graph *graph);

/* MS_OK after a batch of runs, or MS_DONE if none was left. A cancelled batch does not count: the
 * next call takes it afresh. After any other failure the study can only be freed. */
MS_API ms_status ms_study_step(ms_study *study, ms_context *context);
/* Takes all the runs that are left, reporting progress, and returns MS_OK. */
MS_API ms_status ms_study_run(ms_study *study, ms_context *context);
/* The share of the runs that are done, from 0 to 1. */
MS_API double ms_study_progress(const ms_study *study);
MS_API void ms_study_free(ms_study *study);

/* Significance: the score of the graph beside those of null graphs, all optimized alike; or,
 * for a graph of neighbours, whether a gap separates the clusters of its points. */

typedef enum ms_null {
    MS_NULL_AUTOMATIC, /* the one that suits the subject */
    MS_NULL_REWIRE,    /* edges swapped, keeping each node's degree */
    MS_NULL_WEIGHTS,   /* weights reassigned, keeping each node's strength nearly */
    MS_NULL_MOMENTS,   /* a random correlation or covariance matrix with matched moments */
    MS_NULL_PERMUTE,   /* each variable's observations permuted */
    MS_NULL_GAUSSIAN,  /* points from one Gaussian of the same covariance */
    MS_NULL_UNIMODAL   /* one cloud of any shape; it draws no graphs, and gives only a p-value */
} ms_null;

typedef struct ms_null_info {
    const char *name, *summary;
} ms_null_info;

/* The name of each ms_null; NULL past the last. */
MS_API const ms_null_info *ms_null_at(int index);

/* All zeros is the default. */
typedef struct ms_significance_options {
    ms_null null;
    int32_t samples; /* 0 means 100 */
    /* The partition to test (copied), or NULL for the one that the optimizer finds. */
    const int32_t *labels;
} ms_significance_options;

#define MS_SIGNIFICANCE_LEVEL 0.05
enum { MS_VERDICT_SIZE = 320 };

/* A figure is NaN until there are runs enough for it. */
typedef struct ms_significance {
    ms_null null;          /* never automatic */
    double score;          /* of the partition that is tested */
    const int32_t *labels; /* that partition; NULL before the first step */
    /* What z and p set against the nulls: `score`, or if it is less, what the search that the nulls
     * get finds in the graph itself. A longer search would otherwise make noise significant.
     * Where a few weights dwarf the rest, both are taken with those capped. */
    double tested_score;
    int32_t samples, planned;
    const double *null_scores; /* `samples` of them so far */
    double null_mean, null_sd, z, p_value;
    char verdict[MS_VERDICT_SIZE]; /* what that shows, in a sentence; empty until the last step */
} ms_significance;

/* A null model that cannot serve the subject is an MS_ERROR_ARGUMENT, and so is a start from given
 * labels or pins, which mean nothing in a null graph. */
MS_API ms_status ms_significance_create(const ms_subject *subject,
                                        const ms_significance_options *options, ms_study **study,
                                        ms_context *context);

/* Consensus: one partition for many. */

/* All zeros is the default. */
typedef struct ms_consensus_options {
    int32_t runs; /* 0 means 100 */
    /* Label arrays to use in place of runs. They are copied. */
    const int32_t *const *given;
    int32_t given_count;
} ms_consensus_options;

typedef struct ms_consensus {
    /* The partitions so far, for ms_coassignment. Later steps neither move nor change them. */
    ms_ensemble ensemble;
    int32_t planned;
    const double *scores; /* of each of them */
    int32_t distinct;     /* how many different ones there are */
    /* The rest holds once the ensemble has a partition. Until the last step it may leave out the
     * latest ones. */
    const int32_t *labels; /* numbered by ms_labels_renumber */
    int32_t clusters;
    double score;
    const double *stability; /* of each node, from 0 to 1; NaN for one without a cluster */
    double mean_stability;
} ms_consensus;

MS_API ms_status ms_consensus_create(const ms_subject *subject, const ms_consensus_options *options,
                                     ms_study **study, ms_context *context);

/* Sweep: partitions across resolutions, and the choice among them (see resolution.h). */

/* All zeros is the default. */
typedef struct ms_sweep_options {
    /* With both, the steps between them are of equal ratio. The sweep finds an end that is 0, and
     * then puts its levels where the partition changes. */
    double lowest, highest;
    int32_t levels; /* 0 means 21 */
    int32_t runs;   /* at each level; 0 means 5, and for a large graph down to 2 */
    ms_silhouette_options silhouette;
    const int32_t *reference; /* labels to compare each level with, or NULL; not copied */
} ms_sweep_options;

/* The best run at one resolution. ms_compare shows how the clusters of two levels split. */
typedef struct ms_sweep_level {
    double resolution;
    const int32_t *labels; /* numbered by ms_labels_renumber; later steps leave them as they are */
    int32_t order;         /* how many levels were tried before it */
    int32_t clusters;
    double effective_clusters;
    double score;      /* under the subject's objective, at this resolution */
    double expected;   /* what that score loses for each unit of resolution */
    double modularity; /* at resolution 1, to compare levels by */
    double mean_silhouette;
    bool estimated;    /* some of those silhouettes are */
    double agreement;  /* the mean ARI of the other runs with the best; NaN for a single run */
    double similarity; /* the ARI with the level before; NaN for the first */
    int32_t plateau;   /* which plateau the level is on, or -1 */
    double criterion;  /* more is better; it may be NaN until the last step */
    double reference_ari, reference_ami; /* NaN without a reference */
} ms_sweep_level;

/* A range of levels over which the partition holds still. */
typedef struct ms_plateau {
    int32_t first, last;
    int32_t typical; /* the level that stands for it */
} ms_plateau;

typedef struct ms_sweep {
    int32_t level_count, planned;
    const ms_sweep_level *levels; /* by rising resolution; a step may put new ones between them */
    int32_t plateau_count;
    const ms_plateau *plateaus;
    const char *criterion;              /* what the levels' criterion measures */
    const struct ms_resolution *choice; /* NULL until the last step */
} ms_sweep;

MS_API ms_status ms_sweep_create(const ms_subject *subject, const ms_sweep_options *options,
                                 ms_study **study, ms_context *context);

/* The findings so far, or NULL for a study of another kind. The study owns them, and each step
 * updates them in place. */
MS_API const ms_significance *ms_study_significance(const ms_study *study);
MS_API const ms_consensus *ms_study_consensus(const ms_study *study);
MS_API const ms_sweep *ms_study_sweep(const ms_study *study);

#endif
