/* A partition as lists of members. */
#ifndef MS_MEASURE_GROUPS_H
#define MS_MEASURE_GROUPS_H

#include <modscope/support.h>

/* Groups are numbered as by ms_labels_renumber, so nothing depends on the labels' own numbers. */
typedef struct ms_groups {
    int32_t count;
    int32_t members;  /* how many nodes are in a group */
    int32_t *of_node; /* or -1 */
    int32_t *member;  /* the nodes, group by group and in order within each */
    int32_t *start;   /* where each group begins in `member`, and where the last ends */
    int32_t *label;   /* each group's own label */
} ms_groups;

/* Groups the labelled nodes, or those of them that are `included` if that is not NULL. The pool
 * owns the arrays. */
ms_status ms_groups_build(const int32_t *labels, int32_t nodes, const bool *included, ms_pool *pool,
                          ms_groups *groups, ms_context *context);

static inline int32_t ms_group_size(const ms_groups *groups, int32_t group) {
    return groups->start[group + 1] - groups->start[group];
}

typedef struct ms_members {
    const int32_t *point;
    int32_t count;
} ms_members;

static inline ms_members ms_group_members(const ms_groups *groups, int32_t group) {
    return (ms_members){groups->member + groups->start[group], ms_group_size(groups, group)};
}

#endif
