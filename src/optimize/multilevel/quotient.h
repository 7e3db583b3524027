/* The objective as leiden and evolve climb it: quotient graphs, whose nodes stand for groups of the
 * connected nodes. In the finest, each stands for one. Weights are floats that hold whole numbers,
 * so that their sums are exact. */
#ifndef MS_OPTIMIZE_MULTILEVEL_QUOTIENT_H
#define MS_OPTIMIZE_MULTILEVEL_QUOTIENT_H

#include <math.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "optimize/method.h"
#include "partition/multilayer.h"

#include <modscope/support.h>

/* The rank of a layered graph, whose masses are sparse. */
enum { MS_SPARSE = 0 };

/* What all the quotients of one objective share. */
typedef struct ms_model {
    int rank;
    double coupling[MS_MAX_NULL_RANK][MS_MAX_NULL_RANK];
    double unit;         /* the score of a weight of 1 */
    double above, below; /* take the objective's positive and negative weights to that unit */
    double edge;         /* the mean magnitude of the finest quotient's weights */
    bool attracts;       /* the null term or a limit can favour joining nodes that share no edge */
    bool repels;         /* some weights are negative */
    bool pinned;         /* some nodes are */
    int32_t max_clusters, min_size;
    /* For sparse masses: the objective's terms, and a multiple of their resolution. */
    const ms_multilayer *terms;
    double resolution, per_unit;
} ms_model;

/* How the nodes of a finest quotient lie in their layers. */
typedef struct ms_pairs {
    int32_t *first;    /* node of each layer, and then their number */
    int32_t *previous; /* the node that each is coupled to in the ordered layer before, or -1 */
    int32_t *earliest; /* the first node that stands for the same common node */
} ms_pairs;

/* Symmetric, and without loops. Start from {0}; the arrays are reused when it is built again. */
typedef struct ms_quotient {
    ms_model model;
    int32_t size;
    bool dense; /* the rows are whole, and share `column` */
    size_t *start;
    size_t *first_column; /* of each row: `start`, unless the rows of dense layers share theirs */
    int32_t *column, *own_column; /* the same, unless the objective lends its own */
    float *weight;
    /* In place of those, the finest quotient of a lean, dense objective converts them as they are
     * read: by ms_quotient_read_row, ms_quotient_arc_weight or ms_quotient_add_row. */
    const ms_objective *lender;
    /* Then, each node's number in the graph, and where those numbers next skip an isolated node. */
    int32_t *origin, *run_end;
    double inside;    /* the weight hidden within the nodes */
    double *mass;     /* size × rank */
    ms_masses sparse; /* in place of `mass`, for a layered graph */
    int32_t *members; /* how many of the graph's nodes each node stands for */
    int32_t *pin;     /* the pinned cluster that holds the node, or -1 */
    ms_pairs *pairs;  /* NULL but in the finest quotient of layers that are coupled */
    int32_t node_room;
    size_t column_room, weight_room;
    ms_pool pool;
} ms_quotient;

typedef struct ms_float_row {
    int32_t count;
    const int32_t *node;
    const float *weight;
} ms_float_row;

/* For inner loops that know the rank: only layers have rows that share columns. */
MS_INLINE ms_float_row ms_quotient_row_at_rank(const ms_quotient *quotient, int32_t node,
                                               int rank) {
    size_t first = quotient->start[node];
    size_t first_column = rank == MS_SPARSE ? quotient->first_column[node] : first;
    return (ms_float_row){(int32_t)(quotient->start[node + 1] - first),
                          quotient->column + (quotient->dense ? 0 : first_column),
                          quotient->weight + (quotient->lender ? 0 : first)};
}

static inline ms_float_row ms_quotient_row(const ms_quotient *quotient, int32_t node) {
    return ms_quotient_row_at_rank(quotient, node, MS_SPARSE);
}

/* From finest.c, for a quotient with a lender. */
void ms_lent_row(const ms_quotient *quotient, int32_t node, float *weights);
float ms_lent_weight(const ms_quotient *quotient, int32_t node, int32_t other);
void ms_add_lent_row(const ms_quotient *quotient, int32_t node, double factor, double *sums);

/* A row of a dense quotient. `room` is for its weights, and is used only if there is a lender. */
static inline const float *ms_quotient_read_row(const ms_quotient *quotient, int32_t node,
                                                float *room) {
    if (!quotient->lender)
        return ms_quotient_row(quotient, node).weight;
    ms_lent_row(quotient, node, room);
    return room;
}

/* Of one arc of any quotient, given its node's row. */
MS_INLINE float ms_quotient_arc_weight(const ms_quotient *quotient, int32_t node, ms_float_row arcs,
                                       int32_t k) {
    return quotient->lender ? ms_lent_weight(quotient, node, k) : arcs.weight[k];
}

enum {
    MS_WHOLE_ROWS = 128, /* the most nodes of a quotient that is made dense */
    MS_NODE_WORK = 10,   /* a visit to a node takes as long as this many arcs */
    MS_MASS_WORK = 4,    /* and so many more for each of its sparse masses */
    MS_DENSE_SPEEDUP = 8 /* this many weights of a dense row take as long as one arc */
};

/* Where non-neighbours can attract, a small quotient is dense, so that every cluster is a
 * candidate. */
static inline bool ms_quotient_needs_whole_rows(const ms_quotient *quotient, int32_t size) {
    return quotient->model.attracts && size <= MS_WHOLE_ROWS;
}

/* The effort of one sweep over a quotient, in about the time that one arc takes. */
static inline int64_t ms_quotient_work(const ms_quotient *quotient) {
    return (int64_t)(quotient->start[quotient->size] / (quotient->dense ? MS_DENSE_SPEEDUP : 1)) +
           MS_NODE_WORK * (int64_t)quotient->size +
           (int64_t)ms_masses_count(&quotient->sparse) * 2 * MS_MASS_WORK;
}

enum {
    MS_LARGE_WORK = 1 << 20, /* a sweep of this much outgrows the cache, and repays threads */
    MS_JOB_WORK = 1 << 15    /* what a thread takes at a time */
};

static inline bool ms_quotient_is_large(const ms_quotient *quotient) {
    return !quotient->dense && ms_quotient_work(quotient) >= MS_LARGE_WORK;
}

/* Into how many jobs a sweep is cut. */
static inline int64_t ms_quotient_jobs(const ms_quotient *quotient) {
    return ms_quotient_is_large(quotient) ? ms_quotient_work(quotient) / MS_JOB_WORK : 1;
}

/* Runs the jobs of a sweep that need no memory of their own. A single one runs as it is, since on a
 * small quotient even setting up a team would show. */
static inline ms_status ms_sweep_in_jobs(ms_job *job, void *data, int64_t jobs,
                                         ms_context *context) {
    return jobs == 1 ? job(data, 0, 0, context)
                     : ms_parallel(job, data, jobs, ms_workers(context, jobs, 0), NULL, context);
}

/* For a loop over scattered nodes of a sparse quotient, of which `left` remain from `nodes` on:
 * asks for the rows that it will soon read, and before that for where they start. */
MS_INLINE void ms_quotient_prefetch(const ms_quotient *quotient, const int32_t *nodes,
                                    int32_t left) {
    enum { AHEAD = 4, PER_LINE = 16, LINES = 3 };
    if (left > 2 * AHEAD)
        __builtin_prefetch(quotient->start + nodes[AHEAD + AHEAD]);
    if (left <= AHEAD)
        return;
    ms_float_row arcs = ms_quotient_row(quotient, nodes[AHEAD]);
    for (int line = 0; line < LINES; line++) {
        int32_t k = MS_MIN(line * PER_LINE, arcs.count);
        __builtin_prefetch(arcs.node + k);
        __builtin_prefetch(arcs.weight + k);
    }
}

/* Asks for the values of the node's neighbours. */
MS_INLINE void ms_quotient_prefetch_neighbours(const ms_quotient *quotient, int32_t node,
                                               const int32_t *values) {
    ms_float_row arcs = ms_quotient_row(quotient, node);
    for (int32_t k = 0; k < arcs.count; k++)
        __builtin_prefetch(values + arcs.node[k]);
}

MS_INLINE const double *ms_quotient_mass(const ms_quotient *quotient, int32_t node, int rank) {
    return quotient->mass + (size_t)node * (size_t)rank;
}

/* coupling · mass, whose dot product with another mass is the null term between the two. */
MS_INLINE void ms_quotient_pull(const ms_quotient *quotient, const double *mass, int rank,
                                double *pull) {
    for (int r = 0; r < rank; r++) {
        pull[r] = quotient->model.coupling[r][0] * mass[0];
        for (int s = 1; s < rank; s++)
            pull[r] += quotient->model.coupling[r][s] * mass[s];
    }
}

MS_INLINE double ms_null_term(const double *pull, const double *mass, int rank) {
    double sum = pull[0] * mass[0];
    for (int r = 1; r < rank; r++)
        sum += pull[r] * mass[r];
    return sum;
}

MS_INLINE double ms_quotient_coefficient(const ms_quotient *quotient, int32_t dimension) {
    const ms_model *model = &quotient->model;
    return model->terms->coefficients[dimension] * model->per_unit *
           (dimension < model->terms->layer_dimensions ? model->resolution : 1);
}

/* The masses by which unordered layers couple the node to others: those of the common nodes. */
static inline ms_mass_list ms_quotient_ties(const ms_quotient *quotient, int32_t node) {
    if (!quotient->model.terms)
        return (ms_mass_list){0};
    ms_mass_list own = ms_masses_of(&quotient->sparse, node);
    const ms_mass *first = own.end;
    while (first > own.begin && first[-1].dimension >= quotient->model.terms->layer_dimensions)
        first--;
    return (ms_mass_list){first, own.end};
}

/* The null term between two nodes. */
double ms_quotient_null(const ms_quotient *quotient, int32_t left, int32_t right);

static inline float ms_whole_weight(double weight) {
    return truncf((float)weight);
}

/* Calls `function` with the quotient's rank as a constant last argument, so that it unrolls. */
#define MS_BY_RANK(quotient, function, ...)                                                        \
    ((quotient)->model.rank == MS_SPARSE ? function(__VA_ARGS__, MS_SPARSE)                        \
                                         : MS_BY_DENSE_RANK(quotient, function, __VA_ARGS__))
/* The same, where the masses are not sparse. */
#define MS_BY_DENSE_RANK(quotient, function, ...)                                                  \
    ((quotient)->model.rank == 1   ? function(__VA_ARGS__, 1)                                      \
     : (quotient)->model.rank == 2 ? function(__VA_ARGS__, 2)                                      \
                                   : function(__VA_ARGS__, MS_MAX_NULL_RANK))

/* The finest quotient: the search's connected nodes, in order. */
ms_status ms_quotient_from_search(ms_quotient *quotient, const ms_search *search,
                                  ms_context *context);
/* Its part for a layered graph, once the model is set. */
ms_status ms_quotient_stack_layers(ms_quotient *quotient, const ms_search *search,
                                   ms_context *context);
/* Takes the finest quotient's labels from the graph's, which are as ms_labels_complete leaves them.
 */
void ms_quotient_import(const ms_search *search, const int32_t *graph_labels, int32_t *labels);
/* Makes the finest quotient's labels the search's current ones. */
void ms_quotient_publish(ms_search *search, const int32_t *labels);

/* Sizes the arrays, leaving their contents undefined. */
ms_status ms_quotient_reserve(ms_quotient *quotient, int32_t size, bool dense, size_t arcs,
                              ms_context *context);
/* Gives up its room for columns, and reads these, which outlive it. */
void ms_quotient_borrow_columns(ms_quotient *quotient, int32_t *column);
void ms_quotient_release(ms_quotient *quotient);

/* sums += factor · the node's row, on a dense quotient. */
void ms_quotient_add_row(const ms_quotient *quotient, int32_t node, double factor, double *sums);
/* The quotient at a multiple of its resolution. The copy shares its arrays, and is not released. */
ms_quotient ms_quotient_at_resolution(const ms_quotient *quotient, double factor);
/* Labels that leave each node alone, but for those pinned together. */
void ms_quotient_separate(const ms_quotient *quotient, int32_t *labels);
/* Fills `order` with the nodes at random, but in runs of near ones if there are many. */
void ms_quotient_shuffle(const ms_quotient *quotient, ms_random *random, int32_t *order);
/* Renumbers labels below `limit` by first appearance, and returns their count. `numbers` has room
 * for `limit` numbers. */
int32_t ms_compact(int32_t *labels, int32_t count, int32_t limit, int32_t *numbers);

#endif
