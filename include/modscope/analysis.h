/* The commands of modscope(1). Each takes settings, and gives tables, a summary and notes. */
#ifndef MODSCOPE_ANALYSIS_H
#define MODSCOPE_ANALYSIS_H

#include <modscope/annotations.h>
#include <modscope/description.h>
#include <modscope/evidence.h>
#include <modscope/io.h>
#include <modscope/resolution.h>
#include <modscope/settings.h>
#include <modscope/trust.h>
#include <modscope/view.h>

/* An input as the settings read it. It never changes, so threads may share it. */
typedef struct ms_workspace {
    const ms_settings *settings; /* its own copy */
    const char *title;           /* the file's name without its folder, or the example's */
    const char *credit;          /* of an example, or NULL */
    const char *notes;           /* lines on how the input and the label files were read */
    const ms_dataset *dataset;
    int32_t nodes;
    const ms_names *names;
    const ms_annotations *annotations;    /* the input's own, and then those of `annotations` */
    const ms_graph *graph;                /* after the transforms; NULL for `silhouette` */
    const ms_points *points;              /* NULL unless the input held features or distances */
    const ms_points *const *layer_points; /* in their place, those of each layer; or NULL */
    const ms_objective *objective;        /* NULL for `silhouette`, `info` and `convert` */
    double resolution;                    /* of the objective */
    const ms_resolution *choice;          /* NULL unless the resolution was chosen from the data */
    double coupling;                      /* of the objective, if the graph is layered */
    const ms_coupling *estimate;          /* NULL unless that was estimated */
    const int32_t *const *initial;        /* of `init` */
    int32_t initial_count;
    /* The names of the clusters of the first, by label, with NULL for none; or NULL. */
    const char *const *initial_names;
    const int32_t *pins;      /* of `pin`, else those of an export given to `init`, else NULL */
    const int32_t *reference; /* NULL without `reference` */
    const ms_names *classes;  /* what the reference calls its labels */
    const char *metric;       /* of its silhouettes, such as "cosine" */
    double load_seconds, coupling_seconds, choice_seconds;

    /* In an exploration, and otherwise 0. */
    uint64_t checksum; /* of FILE, as it was read */
    int node_set;      /* equal for workspaces over the same nodes */
    int revision;      /* equal for those that give the same scores and silhouettes */
} ms_workspace;

/* Reads FILE or the example, and the label files. After MS_ERROR_AMBIGUOUS, set one of the error's
 * choices and try again. */
MS_API ms_status ms_workspace_open(const ms_settings *settings, ms_workspace **workspace,
                                   ms_context *context);
MS_API void ms_workspace_free(ms_workspace *workspace);
/* The optimizer that `cluster` would run, for the caller to step. The workspace must outlive it. */
MS_API ms_status ms_workspace_optimizer(const ms_workspace *workspace, ms_optimizer **optimizer,
                                        ms_context *context);

/* The annotation of that title, or else the feature of that name, as spelled in the input; or NULL.
 */
MS_API const char *ms_workspace_title(const ms_workspace *workspace, const char *title);
/* The same as a column over the nodes, or NULL. A feature's comes from the pool. */
MS_API ms_status ms_workspace_attribute(const ms_workspace *workspace, const char *title,
                                        ms_pool *pool, const ms_annotation **attribute,
                                        ms_context *context);

/* The titles of the setting `strip` that the workspace has, each once. Returns how many. */
MS_API int ms_workspace_strips(const ms_workspace *workspace, const ms_settings *settings,
                               const char *titles[MS_VIEW_MAX_STRIPS]);
/* MS_ERROR_ARGUMENT unless it has all those of its own settings, and there is room for them. */
MS_API ms_status ms_workspace_check_strips(const ms_workspace *workspace, ms_context *context);

/* A partition, with all that the assignments table and the summary say of it. */
typedef struct ms_assessment {
    const int32_t *labels; /* numbered by ms_labels_renumber */
    int32_t clusters;
    int32_t unassigned; /* connected nodes without a cluster */
    double quality;     /* the workspace's objective; NaN if it has none */
    double modularity;  /* the same, or beside the Potts model, modularity at resolution 1 */
    double effective_clusters, mean_silhouette;
    const ms_silhouette *silhouettes;
    const ms_role *roles; /* NULL without a graph */
    double silhouette_seconds;
} ms_assessment;

MS_API ms_status ms_assess(const ms_workspace *workspace, const int32_t *labels,
                           ms_assessment **assessment, ms_context *context);
MS_API void ms_assessment_free(ms_assessment *assessment);

/* ms_trust_measure as `describe` does it: by leiden, at the workspace's seed and objective. */
MS_API ms_status ms_workspace_trust(const ms_workspace *workspace, const int32_t *labels,
                                    int32_t clusters, ms_cluster_trust *each, ms_trust_basis *basis,
                                    ms_context *context);

/* What each cluster is, of labels that are below `clusters`. It can be cancelled. The measures of
 * trust are apart, in ms_workspace_trust. */
MS_API ms_status ms_describe(const ms_workspace *workspace, const int32_t *labels, int32_t clusters,
                             const ms_description_options *options, ms_description **description,
                             ms_context *context);
MS_API void ms_description_free(ms_description *description);

/* What a command found. */
typedef struct ms_result ms_result;

/* For a caller that shows the work as it goes. Either function may be NULL. */
typedef struct ms_listener {
    /* Each line of the notes as it is added, without its newline. */
    void (*note)(void *user, const char *line);
    /* Of many files, each one's result; or NULL, with its failure in the context. The rest go on
     * unless this returns a failure. Without this function, the first failure ends the work. */
    ms_status (*file_done)(void *user, const ms_result *result, ms_context *context);
    void *user;
    bool prints; /* the caller will write to standard output, so no table may go there */
    bool traces; /* the caller may draw a figure later, which shows the trace of the run */
} ms_listener;

/* Checks the settings and the paths that they name, and runs their command. `listener` may be NULL.
 * It writes only `history` and `assignments`, which stream; ms_result_write does the rest.
 *
 * A cancellation loses no partition: `cluster` returns its best so far with MS_OK, and it and
 * `consensus` leave the silhouettes undefined unless those take only a moment more. */
MS_API ms_status ms_analyze(const ms_settings *settings, const ms_listener *listener,
                            ms_result **result, ms_context *context);

/* A partition from elsewhere, such as a step of an optimizer. All but the labels may be NULL. */
typedef struct ms_assignment {
    const int32_t *labels;
    const bool *pinned;
    const double *stability;
    const char *const *cluster_names; /* by label, with NULL for a cluster without one */
} ms_assignment;

/* The result that `score` would give for it. */
MS_API ms_status ms_result_of(const ms_workspace *workspace, const ms_assignment *assignment,
                              ms_result **result, ms_context *context);
MS_API void ms_result_free(ms_result *result);

/* The result owns what these return. */
/* The table that an output setting names, such as "nulls", or NULL if the command has none.
 * "output" is the command's own, which `convert` lacks. */
MS_API const ms_table *ms_result_table(const ms_result *result, const char *name);
/* Each line ends in a newline, and is safe to show. */
MS_API const char *ms_result_notes(const ms_result *result);
MS_API const ms_settings *ms_result_settings(const ms_result *result);
/* The partition that was found, measured, tested or described; or NULL. */
MS_API const int32_t *ms_result_labels(const ms_result *result);
/* Of layers, or of many files with the same nodes: a row of labels for each, end to end; or NULL.
 */
MS_API const ms_ensemble *ms_result_ensemble(const ms_result *result);
/* The nodes of those rows, or else of the input; or NULL. */
MS_API const ms_names *ms_result_node_names(const ms_result *result);
/* By those labels, with NULL for a cluster without a name; or NULL if none has one. */
MS_API const char *const *ms_result_cluster_names(const ms_result *result);
/* Each of these four is NULL if the command has none. A trace is kept only for a `figure`, or a
 * listener that `traces`. */
MS_API const ms_workspace *ms_result_workspace(const ms_result *result);
MS_API const ms_assessment *ms_result_assessment(const ms_result *result);
MS_API const ms_study *ms_result_study(const ms_result *result);
MS_API const ms_view_trace *ms_result_trace(const ms_result *result);
/* What `compare` was given; otherwise NULL. */
MS_API const ms_partition_list *ms_result_partitions(const ms_result *result);

/* The summary as a JSON object, for free(); NULL if memory runs out. */
MS_API char *ms_result_summary(const ms_result *result, bool indented);
/* One number of the summary, such as "modularity", or NaN. */
MS_API double ms_result_number(const ms_result *result, const char *field);

/* Writes each table that the settings gave a path, standard output last, and adds to the notes. */
MS_API ms_status ms_result_write(ms_result *result, const ms_listener *listener,
                                 ms_context *context);

/* Writes the table of the output setting `name` to any path, and adds to the notes. A NULL `format`
 * goes by the extension. */
MS_API ms_status ms_result_export(ms_result *result, const char *name, const char *path,
                                  const char *format, ms_context *context);

/* Fails as the output setting `name`, such as "history", would for the folder, name or format of
 * `path`, and writes nothing. */
MS_API ms_status ms_settings_check_output(const ms_settings *settings, const char *name,
                                          const char *path, ms_context *context);
/* An output that the caller fills, such as a figure. It never replaces a file that is read. */
MS_API ms_status ms_settings_open_output(const ms_settings *settings, const char *path,
                                         ms_output **output, ms_context *context);

#endif
