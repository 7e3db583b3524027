/* The order in which nodes and clusters are shown. */
#ifndef VIEW_LAYOUT_H
#define VIEW_LAYOUT_H

#include <modscope/measure.h>
#include <modscope/partition.h>

#include "base/memory.h"
#include "view/scale.h"

typedef enum view_within {
    VIEW_BY_SILHOUETTE,
    VIEW_BY_STRENGTH,
    VIEW_BY_NAME,
    VIEW_BY_FILE
} view_within;

typedef enum view_matrix {
    VIEW_WEIGHTS,
    VIEW_RESIDUAL, /* the weights minus the null model */
    VIEW_BLOCKS,   /* cluster by cluster */
    VIEW_MEMBERSHIPS,
    VIEW_COASSIGNMENT
} view_matrix;

/* All zeros is the default. */
typedef struct view_look {
    view_matrix matrix;
    view_spacing spacing;
    view_within within;
    bool related; /* put related clusters side by side, rather than the largest first */
    bool file_order;
} view_look;

bool view_look_equals(view_look left, view_look right);
/* Each is NULL past the last. */
const char *view_within_name(int within);
const char *view_matrix_name(int matrix);

/* What is shown. */
typedef struct view_source {
    const ms_objective *objective;
    const ms_names *names;
    const int32_t *labels; /* as ms_labels_renumber leaves them */
    int32_t clusters;
    /* The rest may be NULL, unless the look shows it. */
    const ms_silhouette *silhouettes;
    const ms_role *roles;
    const uint8_t *memberships; /* nodes × columns, where 255 is certain */
    int32_t columns;
    const ms_ensemble *ensemble;
} view_source;

/* The look, with the weights in place of a matrix that the source does not have. */
view_look view_possible(view_look look, const view_source *source);

/* The heatmap's rows are items: the nodes in order or, for VIEW_BLOCKS, the clusters. */
typedef struct view_layout {
    int32_t nodes, items;
    bool of_clusters, in_file_order;
    int32_t *order; /* the node at each position */
    int32_t *item;  /* of each node; -1 if items are clusters and the node has none */
    /* The clusters in order: each one's label, and its first position unless in file order.
     * `start` has one more entry, where the nodes without a cluster begin. */
    int32_t *sequence, *start;
} view_layout;

/* The arrays come from the pool. */
ms_status view_arrange(const view_source *source, const view_look *look, ms_pool *pool,
                       view_layout *layout, ms_context *context);
/* The position of an item's first node. `items` gives the end of the last. */
int32_t view_position(const view_layout *layout, int32_t item);

/* Sorts by falling key with NaN last, then by name where there are names, then by index. */
typedef struct view_entry {
    double key;
    const char *name;
    int32_t index;
} view_entry;

void view_sort(view_entry *entries, int32_t count);

#endif
