/* The mean unit row of every group of a sparse graph, stored by column: a column lists only the
 * groups in which some member has an entry there. If the groups are few, it simply holds them all.
 */
#ifndef MS_MEASURE_SILHOUETTE_POSTINGS_H
#define MS_MEASURE_SILHOUETTE_POSTINGS_H

#include "measure/accumulator.h"
#include "measure/silhouette/task.h"

/* A list at least this long can be searched: see ms_long_list. */
enum { MS_LONG_LIST = 64 };
/* A table's columns are padded to a multiple of this many groups. */
enum { MS_TABLE_STEP = 8 };

/* Packed, because there may be as many as there are edges. */
typedef struct __attribute__((packed, aligned(4))) ms_posting {
    double value;
    int32_t group;
} ms_posting;

typedef struct ms_posting_list {
    const ms_posting *postings;
    int32_t count;
} ms_posting_list;

/* Lies just before the postings of a long list, which are sorted by group. */
typedef struct ms_long_list {
    const ms_posting *ranked; /* the same by falling value */
    const double *dense;      /* every group's value if the list names many of them, or NULL */
    const int32_t *directory; /* otherwise, at group >> shift, where to start looking for a group */
    int32_t shift;
    int32_t lacking; /* the first group that the list lacks, or -1 */
} ms_long_list;

static inline const ms_long_list *ms_long_list_of(ms_posting_list list) {
    return (const ms_long_list *)(const void *)list.postings - 1;
}

/* A group's value in a long list, or 0. */
static inline double ms_postings_find(ms_posting_list list, int32_t group) {
    const ms_long_list *lookup = ms_long_list_of(list);
    if (lookup->dense)
        return lookup->dense[group];
    const ms_posting *found = list.postings + lookup->directory[group >> lookup->shift];
    while (found->group < group)
        found++;
    return found->value * (found->group == group);
}

/* A node's unit row is its weights times `factor`, less a constant vector: its offset. */
typedef struct ms_unit_row {
    double factor;
    int32_t group;
} ms_unit_row;

typedef struct ms_postings {
    ms_unit_row *rows;
    double *offsets; /* for correlation; otherwise NULL */
    /* One for each node, and last the groups' mean offsets. */
    ms_posting_list *lists;
    /* In place of the lists, if not NULL: `padded` values for each column, by group. */
    double *table;
    size_t padded;
    double *totals; /* of each column over all members, if the task's b needs them */
    int64_t jobs;   /* how many parts a pass over the graph is worth cutting into */
    int workers;
    ms_pool *pools;               /* hold the lists; one for each worker */
    ms_accumulator *accumulators; /* over groups, for each worker */
} ms_postings;

/* The default, which alone has shortcuts for few groups. */
static inline bool ms_wants_nearest_cosine(const ms_silhouette_task *task) {
    return task->metric == MS_METRIC_COSINE && task->between == MS_BETWEEN_NEAREST;
}

/* Release the postings, even after a failure, before the task's pool. */
ms_status ms_postings_build(ms_silhouette_task *task, const ms_adjacency *rows,
                            ms_postings *postings, ms_context *context);
void ms_postings_release(ms_postings *postings);

#endif
