/* The objective as leiden and evolve climb it: compact graphs whose nodes stand for groups of the
 * connected nodes. Weights are floats that hold whole numbers, so that their sums are exact. */
#ifndef MS_OPTIMIZE_LEVEL_H
#define MS_OPTIMIZE_LEVEL_H

#include "base/memory.h"
#include "optimize/method.h"

/* What all the levels of one objective share. */
typedef struct ms_model {
    int rank;
    double coupling[MS_MAX_RANK][MS_MAX_RANK];
    double unit;   /* the score of a weight of 1 */
    double edge;   /* the mean magnitude of the first level's weights */
    bool attracts; /* the null term or a limit can favour joining nodes that share no edge */
    bool repels;   /* some weights are negative */
    int32_t max_clusters, min_size;
} ms_model;

/* Symmetric, and without loops. Start from {0}; the arrays are reused when it is built again. */
typedef struct ms_level {
    ms_model model;
    int32_t size;
    bool dense; /* the rows are whole, and share `column` */
    size_t *start;
    int32_t *column;
    float *weight;
    double inside;    /* the weight hidden within the nodes */
    double *mass;     /* size × rank */
    int32_t *members; /* how many of the graph's nodes each node stands for */
    int32_t *pin;     /* the pinned cluster that holds the node, or -1 */
    int32_t node_room;
    size_t column_room, weight_room;
    ms_pool pool;
} ms_level;

typedef struct ms_arcs {
    int32_t count;
    const int32_t *node;
    const float *weight;
} ms_arcs;

static inline ms_arcs ms_level_arcs(const ms_level *level, int32_t node) {
    size_t first = level->start[node];
    return (ms_arcs){(int32_t)(level->start[node + 1] - first),
                     level->column + (level->dense ? 0 : first), level->weight + first};
}

enum { MS_WHOLE_ROWS = 128, MS_NODE_WORK = 10, MS_DENSE_SPEEDUP = 8 };

/* Where strangers can attract, a small level is dense, so that every cluster is a candidate. */
static inline bool ms_level_needs_whole_rows(const ms_level *level, int32_t size) {
    return level->model.attracts && size <= MS_WHOLE_ROWS;
}

/* The effort of one sweep over a level, in about the time that one arc takes. */
static inline int64_t ms_level_work(const ms_level *level) {
    return (int64_t)(level->start[level->size] / (level->dense ? MS_DENSE_SPEEDUP : 1)) +
           MS_NODE_WORK * (int64_t)level->size;
}

/* The first level: the search's connected nodes, in order. */
ms_status ms_level_from_search(ms_level *level, const ms_search *search, ms_context *context);
/* Takes the first level's labels from the graph's, which are as ms_labels_complete leaves them. */
void ms_level_import(const ms_search *search, const int32_t *graph_labels, int32_t *labels);
/* Makes the first level's labels the search's current ones. */
void ms_level_publish(ms_search *search, const int32_t *labels);

/* Sizes the arrays, leaving their contents undefined. */
ms_status ms_level_reserve(ms_level *level, int32_t size, bool dense, size_t arcs,
                           ms_context *context);
void ms_level_release(ms_level *level);

/* sums += factor · the node's row, on a dense level. */
void ms_level_add_row(const ms_level *level, int32_t node, double factor, double *sums);
/* The level at a multiple of its resolution. The copy shares its arrays, and is not released. */
ms_level ms_level_at_resolution(const ms_level *level, double factor);
/* Labels that leave each node alone, but for those pinned together. */
void ms_level_separate(const ms_level *level, int32_t *labels);
/* Renumbers labels below `limit` by first appearance, and returns their count. `scratch` has room
 * for `limit` numbers. */
int32_t ms_compact(int32_t *labels, int32_t count, int32_t limit, int32_t *scratch);

#endif
