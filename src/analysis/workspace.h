/* What the library itself asks of a workspace, which is a shared object. */
#ifndef MS_ANALYSIS_WORKSPACE_H
#define MS_ANALYSIS_WORKSPACE_H

#include <modscope/analysis.h>

#include "analysis/settings.h"

/* The same input under new settings, redoing only what is `stale` (see ms_setting_effects). It
 * shares the rest with the old workspace, and they may be freed in any order. */
ms_status ms_workspace_revise(const ms_workspace *old, const ms_settings *settings, unsigned stale,
                              ms_workspace **workspace, ms_context *context);
/* The given distinct nodes as a graph of their own, in that order, with their names, points and
 * reference, and without `init` or pins. Revising it keeps to these nodes and labels, unless the
 * load is stale. */
ms_status ms_workspace_focus(const ms_workspace *whole, const int32_t *nodes, int32_t count,
                             ms_workspace **workspace, ms_context *context);
/* Another share of it, for ms_workspace_free. */
ms_workspace *ms_workspace_hold(const ms_workspace *workspace);

/* The points that silhouettes are measured between, or NULL for the rows of the graph. */
const ms_points *ms_workspace_measured_points(const ms_workspace *workspace);

/* From searches.c. */

/* The settings' options with the workspace's label arrays, which they borrow. */
ms_optimizer_options ms_workspace_search(const ms_workspace *workspace);

/* Whether the settings leave the resolution of this input to be chosen. */
bool ms_workspace_chooses(const ms_workspace *workspace);
/* ms_resolution_choose for its graph. It need not have its objective yet. */
ms_status ms_workspace_choose(const ms_workspace *workspace, const int32_t *pins, int32_t clusters,
                              ms_resolution **choice, ms_context *context);

/* For a workspace with a choice: turns the best labels of a whole run of its method into those that
 * `cluster` ends on by default. */
ms_status ms_workspace_conclude(const ms_workspace *workspace, int32_t *labels,
                                ms_context *context);
/* ms_resolution_doubt, of a partition found at the workspace's resolution. */
ms_status ms_workspace_doubt(const ms_workspace *workspace, const int32_t *labels, ms_scale *better,
                             ms_context *context);

/* What a study is of, besides the workspace. Each may be NULL, and must outlive the study. */
typedef struct ms_study_input {
    const int32_t *tested;       /* significance: the partition, in place of the one it finds */
    const int32_t *pins;         /* consensus and sweep: for every run */
    const ms_ensemble *ensemble; /* consensus: partitions to use in place of runs */
} ms_study_input;

/* The study of the command `kind` that the settings ask for, by leiden unless they give a method.
 * The workspace must outlive it. */
ms_status ms_workspace_study(const ms_workspace *workspace, ms_command kind,
                             const ms_study_input *input, ms_study **study, ms_context *context);

/* From assess.c. */

/* ms_assess for a partition that was costly to find. A cancellation does not fail it: the
 * silhouettes get a moment more, and are otherwise left undefined, which sets `cut_short`. */
ms_status ms_assess_regardless(const ms_workspace *workspace, const int32_t *labels,
                               ms_assessment **assessment, bool *cut_short, ms_context *context);
/* The modularity that a summary reports beside `quality`, the score of the same labels. */
ms_status ms_workspace_modularity(const ms_workspace *workspace, const int32_t *labels,
                                  double quality, double *modularity, ms_context *context);

#endif
