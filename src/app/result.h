/* A partition with all that the assignments table and the summary say of it. */
#ifndef APP_RESULT_H
#define APP_RESULT_H

#include "app/workspace.h"
#include "base/memory.h"

typedef struct app_result {
    int32_t *labels; /* numbered by ms_labels_renumber */
    int32_t clusters;
    int32_t unassigned; /* connected nodes without a cluster */
    double quality;     /* the workspace's objective; NaN if it has none */
    double modularity;  /* the same, or beside the Potts model, modularity at resolution 1 */
    double effective_clusters, mean_silhouette;
    ms_silhouette *silhouettes;
    ms_role *roles; /* NULL without a graph */
    bool *pinned;   /* NULL without pins */
    double silhouette_seconds;

    /* Further columns, which the caller may lend. */
    const double *stability;
    const ms_labeling *given; /* the file that the labels came from, for its own words */

    ms_pool pool;
} app_result;

/* `pins` may be NULL. Release the result even after a failure. */
ms_status app_assess(const app_workspace *workspace, const app_settings *settings,
                     const int32_t *labels, const int32_t *pins, app_result *result,
                     ms_context *context);
void app_result_release(app_result *result);

/* The modularity that a summary reports beside `quality`, the score of the same labels. */
ms_status app_modularity(const app_workspace *workspace, const app_settings *settings,
                         const int32_t *labels, double quality, double *modularity,
                         ms_context *context);

#endif
