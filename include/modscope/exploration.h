/* Explorations: one input, a partition of it that runs and edits change, and all that can be
 * returned to. This is the screen of modscope-screen(7) without the drawing.
 *
 * One thread at a time works on an exploration. It takes snapshots, which never change, and which
 * any thread may read, study, export or save meanwhile. A call that fails changes nothing, but that
 * a cancelled run keeps the steps it took. */
#ifndef MODSCOPE_EXPLORATION_H
#define MODSCOPE_EXPLORATION_H

#include <modscope/analysis.h>
#include <modscope/figure_options.h>
#include <modscope/map.h>

typedef struct ms_exploration ms_exploration;

/* What a snapshot shows. Clusterings, findings and snapshots are shared objects (see support.h),
 * and are only to be read. */

/* A partition, with its pins and colours. */
typedef struct ms_clustering {
    int node_set; /* that of its workspace */
    int32_t nodes, clusters;
    int32_t *labels; /* numbered as an export numbers them */
    bool *pinned;
    int32_t pins;
    int32_t *sizes;
    uint8_t *colours;
    double score, effective;
    const char *origin; /* a word, such as "edited", or NULL */
    int edit;           /* the serial number of the manual edit whose work it holds, or 0 */
} ms_clustering;

MS_API bool ms_clustering_equals(const ms_clustering *left, const ms_clustering *right);

/* The names given to clusters, each kept with the nodes that it was given to: a shared object. NULL
 * is one without names. */
typedef struct ms_naming ms_naming;

/* The name of each cluster of any partition of those nodes, or NULL, by ms_clusters_follow. The
 * array is NULL if no cluster has one. It comes from the pool, and borrows the naming's texts. */
MS_API ms_status ms_naming_apply(const ms_naming *naming, const ms_clustering *clustering,
                                 ms_pool *pool, const char *const **names, ms_context *context);

/* What something was computed from, small enough to keep after its graph is gone. */
typedef struct ms_provenance {
    const ms_settings *settings;
    uint64_t checksum; /* of the input */
    double resolution;
} ms_provenance;

/* A partition that the user may want to return to: an entry in the list of results. */
typedef struct ms_entry {
    const ms_clustering *clustering;
    int number; /* from 1 */
    const char *method;
    ms_provenance provenance;
    int64_t steps;
    double seconds; /* NaN unless it came from a run */
    bool unsaved;   /* a manual edit that no file holds, and that no later edit was made on */
    int given;      /* if it is the partition of one of several files of `init`: which, from 1 */
} ms_entry;

/* The file that it was read from, or NULL. */
MS_API const char *ms_entry_file(const ms_entry *entry);

/* A cluster that the last step offered to its node. */
typedef struct ms_offer {
    int32_t cluster; /* of the partition shown, or -1 for one that has no nodes */
    bool own, chosen;
    double gain, chance;
} ms_offer;

/* A scope is the whole graph, or a cluster opened as a graph of its own. */
enum { MS_MAX_SCOPES = 12, MS_MAX_RESULTS = 99, MS_MAX_OFFERS = 64 };

/* Of the innermost scope. */
typedef struct ms_snapshot {
    const ms_workspace *workspace;
    const ms_workspace *whole; /* that of the whole graph */
    const ms_clustering *shown;
    int depth; /* how many clusters have been opened, one inside another */
    const ms_naming *naming;
    const char *const *cluster_names; /* of the partition shown, as ms_naming_apply gives them */
    int hidden_names;                 /* that none of its clusters has */

    const ms_method_info *method;   /* of the step, or else of the next run */
    const ms_method_info *finisher; /* which carries on after the trace's method, or NULL */
    ms_view_trace trace;
    bool following;  /* the partition shown is the run's, rather than one put in its place */
    bool lagging;    /* it is that of an earlier step, for the run is too fast to keep up with */
    bool moved_many; /* the last step changed many labels at once */
    ms_step step;    /* without its candidates */
    ms_offer offers[MS_MAX_OFFERS]; /* the one chosen, and the likeliest of the rest */
    int offer_count;
    const uint8_t *memberships; /* as for an ms_view_source; NULL unless the step has them */
    int32_t columns;

    double best; /* seen in this exploration, under this objective */
    const ms_entry *results;
    int result_count;
    bool can_undo, can_redo;
    int unsaved_edits;  /* in every scope */
    bool shows_unsaved; /* the partition shown holds one */
    int unsaved_names;  /* in every scope */
} ms_snapshot;

/* What a study has found so far, in the field of its kind. */
typedef struct ms_findings {
    ms_command kind;
    const char *method;
    bool complete;
    double progress;
    ms_significance significance;
    ms_consensus consensus;
    ms_sweep sweep;
    const ms_clustering **partitions; /* one for each level of a sweep, or the consensus */
    int32_t partition_count;
} ms_findings;

/* How a client shows an exploration, to be saved with it. All zeros is valid. */
typedef struct ms_viewpoint {
    ms_view_look look;
    bool outlines, values;
    int32_t rows, top, left; /* of the part of the heatmap in view; 0 rows for all */
    int32_t node, column;    /* the nodes under the cursor, or -1 */
    int32_t panel, selected; /* the client's own, from 0 */
    ms_map_window map;
} ms_viewpoint;

/* Opening */

/* What the user might do about a note or a refusal. The client words it. */
typedef enum ms_advice {
    MS_ADVICE_NONE,
    MS_ADVICE_NEW_RUN,
    MS_ADVICE_UNDO,
    MS_ADVICE_SHOW_BEST,
    MS_ADVICE_LEAVE
} ms_advice;

/* Each function may be NULL, and is called by the thread that works on the exploration. */
typedef struct ms_observer {
    /* A sentence on what a call did, not yet escaped. It may be empty but for its advice. */
    void (*note)(void *user, const char *sentence, ms_advice advice);
    /* Some ten times a second, during a long run. Hold the snapshot to keep it. */
    void (*progress)(void *user, const ms_snapshot *snapshot);
    /* The call is about to give up unsaved work, which the snapshot still has. If this fails, so
     * does the call. */
    ms_status (*rescue)(void *user, const ms_snapshot *snapshot, ms_context *context);
    void *user;
} ms_observer;

/* Opens the input of settings for MS_COMMAND_EXPLORE, or resumes the saved exploration that they
 * name. It attaches to them whatever can be read only once, so that after MS_ERROR_AMBIGUOUS they
 * can be given one of its choices and tried again. The observer is copied, and may be NULL. */
MS_API ms_status ms_exploration_open(ms_settings *settings, const ms_observer *observer,
                                     ms_exploration **exploration, ms_context *context);
/* The same, in place of all that is open. If the nodes are the same, the partition and the results
 * stay. */
MS_API ms_status ms_exploration_load(ms_exploration *exploration, ms_settings *settings,
                                     ms_context *context);
MS_API void ms_exploration_free(ms_exploration *exploration);

/* Those of the scope at that depth, until the next call that changes anything; or NULL. */
MS_API const ms_settings *ms_exploration_settings(const ms_exploration *exploration, int depth);
/* How it was shown, if the last load resumed a saved exploration; otherwise NULL. */
MS_API const ms_viewpoint *ms_exploration_viewpoint(const ms_exploration *exploration);
/* For ms_shared_drop. It may outlive the exploration. */
MS_API ms_status ms_exploration_snapshot(const ms_exploration *exploration,
                                         const ms_snapshot **snapshot, ms_context *context);

/* Puts a changed copy of the innermost scope's settings into effect. The partition stays for as
 * long as the nodes do. The setting `renewed`, if any, counts as changed, and its file is read
 * again.
 * If it is `resolution=auto` or `clusters`, the partition that is chosen is shown. */
MS_API ms_status ms_exploration_revise(ms_exploration *exploration, ms_settings *settings,
                                       const char *renewed, ms_context *context);

/* Runs. Going forward from a partition that is not the run's starts a new run from it. */

/* So many steps, or if negative so many back. */
MS_API ms_status ms_exploration_step(ms_exploration *exploration, int64_t steps,
                                     ms_context *context);
MS_API ms_status ms_exploration_go_to(ms_exploration *exploration, int64_t step,
                                      ms_context *context);
/* To the next step that changes the partition, or back to the last that did. */
MS_API ms_status ms_exploration_next_change(ms_exploration *exploration, bool forward,
                                            ms_context *context);
/* Forward by so many changes of a size that the eye can see, or for a twentieth of a second. */
MS_API ms_status ms_exploration_advance(ms_exploration *exploration, int64_t changes,
                                        ms_context *context);
MS_API ms_status ms_exploration_finish(ms_exploration *exploration, ms_context *context);
/* For runs alone: studies keep to the setting `method`. */
MS_API ms_status ms_exploration_choose_method(ms_exploration *exploration, const char *method,
                                              ms_context *context);
/* Starts a run from a random partition, with the next seed. */
MS_API ms_status ms_exploration_randomize(ms_exploration *exploration, ms_context *context);

/* Other partitions */

MS_API ms_status ms_exploration_show_best(ms_exploration *exploration, ms_context *context);
/* Shows that of a result or a study. Previews in a row are undone as one. */
MS_API ms_status ms_exploration_preview(ms_exploration *exploration,
                                        const ms_clustering *clustering, ms_context *context);
/* The same, to end such a row. With `listed`, it joins the results. */
MS_API ms_status ms_exploration_adopt(ms_exploration *exploration, const ms_clustering *clustering,
                                      bool listed, ms_context *context);

/* Edits. A cluster is named by any `node` of it. */

enum { MS_NEW_CLUSTER = -1 };

MS_API ms_status ms_exploration_move(ms_exploration *exploration, int32_t node, int32_t cluster,
                                     ms_context *context);
/* Pins the node, or unpins it if it is pinned; and likewise its whole cluster, if asked. */
MS_API ms_status ms_exploration_pin(ms_exploration *exploration, int32_t node, bool whole_cluster,
                                    ms_context *context);
/* The same two for the node of a pair, in every layer. It is pinned in each where it is. */
MS_API ms_status ms_exploration_move_everywhere(ms_exploration *exploration, int32_t pair,
                                                int32_t cluster, ms_context *context);
MS_API ms_status ms_exploration_pin_everywhere(ms_exploration *exploration, int32_t pair,
                                               ms_context *context);
MS_API ms_status ms_exploration_merge(ms_exploration *exploration, int32_t node, int32_t cluster,
                                      ms_context *context);
MS_API ms_status ms_exploration_split(ms_exploration *exploration, int32_t node,
                                      ms_context *context);
/* Names the cluster, or with "" takes its name away. A run carries on through this. */
MS_API ms_status ms_exploration_rename(ms_exploration *exploration, int32_t node, const char *name,
                                       ms_context *context);
/* The same for all the clusters shown, as one edit. Those with NULL stay as they are. */
MS_API ms_status ms_exploration_name_clusters(ms_exploration *exploration, const char *const *names,
                                              ms_context *context);
/* These two go through edits, names, whole runs, and jumps to other partitions. */
MS_API ms_status ms_exploration_undo(ms_exploration *exploration, ms_context *context);
MS_API ms_status ms_exploration_redo(ms_exploration *exploration, ms_context *context);
/* Opens the cluster as a scope, with its own runs and results. */
MS_API ms_status ms_exploration_enter(ms_exploration *exploration, int32_t node,
                                      ms_context *context);
/* Closes it. The pins of a cluster that is still whole come along in any case. */
MS_API ms_status ms_exploration_leave(ms_exploration *exploration, bool with_clusters,
                                      ms_context *context);

/* A result on the graph and objective of the snapshot, whatever it was found with. */
typedef struct ms_appraisal {
    double score, mean_silhouette;
    int32_t clusters;
    bool shown;
    char found_with[160]; /* the settings that differed, or empty */
} ms_appraisal;

/* Without `silhouettes`, which may be slow, their mean is NaN unless it is known already. */
MS_API ms_status ms_snapshot_appraise(const ms_snapshot *snapshot, int result, bool silhouettes,
                                      ms_appraisal *appraisal, ms_context *context);

/* Studies: MS_COMMAND_SIGNIFICANCE, MS_COMMAND_CONSENSUS and MS_COMMAND_SWEEP. An exploration keeps
 * each with all that it was computed from, so none goes stale, and none is lost to a setting that
 * is tried and taken back. */

/* Runs the study of what the snapshot shows, or takes up one that was cancelled. `news`, if any, is
 * called whenever there are new findings. One thread at a time may do this for an exploration. */
MS_API ms_status ms_snapshot_study(const ms_snapshot *snapshot, ms_command kind,
                                   void (*news)(void *user), void *user, ms_context *context);
/* The latest findings of that study, for ms_shared_drop; or NULL. */
MS_API const ms_findings *ms_snapshot_findings(const ms_snapshot *snapshot, ms_command kind);
/* Whether the study would be the same for the two. */
MS_API bool ms_snapshot_same_study(const ms_snapshot *left, const ms_snapshot *right,
                                   ms_command kind);
/* Whether there is one of this kind for the same nodes, whatever else it was of. */
MS_API bool ms_snapshot_has_study(const ms_snapshot *snapshot, ms_command kind);
/* How many are finished, and in no file. */
MS_API int ms_snapshot_unsaved_studies(const ms_snapshot *snapshot);

/* Files */

/* Writes the table of an output setting: "output" for the partition shown, "history",
 * "memberships", or a sweep's "partitions". */
MS_API ms_status ms_exploration_export(ms_exploration *exploration, const char *table,
                                       const char *path, ms_context *context);
/* Writes the whole exploration, after which no work counts as unsaved. `viewpoint` may be NULL. */
MS_API ms_status ms_exploration_save(ms_exploration *exploration, const ms_viewpoint *viewpoint,
                                     const char *path, ms_context *context);
/* The same file as a safety copy: what was unsaved stays so. */
MS_API ms_status ms_snapshot_save(const ms_snapshot *snapshot, const ms_viewpoint *viewpoint,
                                  const char *path, ms_context *context);
/* What `score` would give for the partition of the scope at that depth, with its pins. */
MS_API ms_status ms_snapshot_result(const ms_snapshot *snapshot, int depth, ms_result **result,
                                    ms_context *context);
/* Sentences for a figure, on the edits and pins of the partition shown, its scope, and a run that
 * is under way. Empty if there is nothing of the kind. */
MS_API ms_account ms_snapshot_edits(const ms_snapshot *snapshot);
/* A shell script, for free(), that repeats the partition shown and writes it to
 * recipe-clusters.csv. Its comments end with a sentence for a methods section. A partition that no
 * command gives, such as an edited one, is in it as a table, unless it is to be `brief`. */
MS_API ms_status ms_snapshot_recipe(const ms_snapshot *snapshot, bool brief, char **script,
                                    ms_context *context);

#endif
