#include "measure/cuts.h"

#include <float.h>
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "points/vectors.h"

/* Sums over some entries of the matrix. */
typedef struct block {
    double weight, positive, magnitude, squares;
} block;

typedef struct survey {
    const ms_matrix *weights;
    const ms_groups *groups;
    double scale; /* which keeps the squares in range */
    double density;
    block whole;
    block *rows, *inner; /* of each group */
    block *toward;       /* from one group to each other */
    int32_t *touched;
} survey;

static void add(block *sums, double weight) {
    sums->weight += weight;
    sums->positive += MS_MAX(weight, 0);
    sums->magnitude += fabs(weight);
    sums->squares += weight * weight;
}

static ms_status sum_blocks(survey *all, ms_context *context) {
    for (int32_t node = 0; node < all->weights->size; node++) {
        MS_TRY(ms_check_cancelled_at(node, context));
        int32_t group = all->groups->of_node[node];
        ms_row row = ms_matrix_row(all->weights, node);
        for (int32_t k = 0; k < row.count; k++) {
            double weight = row.value[k] * all->scale;
            add(&all->whole, weight);
            if (group >= 0)
                add(&all->rows[group], weight);
            if (group >= 0 && all->groups->of_node[row.column[k]] == group)
                add(&all->inner[group], weight);
        }
    }
    return MS_OK;
}

static int32_t find_nearest(const survey *all, int32_t group, block *between) {
    ms_members members = ms_group_members(all->groups, group);
    int32_t touched = 0, nearest = -1;
    for (int32_t i = 0; i < members.count; i++) {
        ms_row row = ms_matrix_row(all->weights, members.point[i]);
        for (int32_t k = 0; k < row.count; k++) {
            int32_t other = all->groups->of_node[row.column[k]];
            double weight = row.value[k] * all->scale;
            if (other < 0 || other == group || weight == 0)
                continue;
            if (all->toward[other].magnitude == 0)
                all->touched[touched++] = other;
            add(&all->toward[other], weight);
        }
    }
    double outward = all->rows[group].weight - all->inner[group].weight, most = -INFINITY;
    double elsewhere = fmax(all->whole.magnitude - all->rows[group].magnitude, DBL_MIN);
    for (int32_t k = 0; k < touched; k++) {
        int32_t other = all->touched[k];
        double excess =
            all->toward[other].weight - outward * fmin(all->rows[other].magnitude / elsewhere, 1);
        if (excess > most) {
            most = excess;
            nearest = other;
            *between = all->toward[other];
        }
        all->toward[other] = (block){0};
    }
    return nearest;
}

/* Were the two one cluster, a share of this one's weight would stay in it, by their strengths. The
 * excess over that grows as the root of the number of nodes, and so does what a search can gain by
 * placing them. */
static double contrast_of(const survey *all, int32_t group, int32_t nearest, block between) {
    block own = all->inner[group];
    double size = ms_group_size(all->groups, group);
    double other_size =
        nearest >= 0 ? ms_group_size(all->groups, nearest) : all->groups->members - size;
    double other = nearest >= 0 ? all->inner[nearest].magnitude
                                : all->whole.magnitude - all->rows[group].magnitude;
    double share =
        (own.magnitude + between.magnitude) / (own.magnitude + 2 * between.magnitude + other);
    double excess = (1 - share) * own.weight - share * between.weight;
    double variance = 2 * pow(1 - share, 2) * own.squares + share * share * between.squares;
    return variance > 0 ? excess / sqrt(variance * size * other_size / (size + other_size)) : 0;
}

/* A search cuts a sparse graph into pieces that each leak a little to many others, so that any two
 * look well apart. Where every pair is joined, weight that leaves says nothing of the kind. */
static double retention_of(const survey *all, int32_t group) {
    double inner = all->inner[group].magnitude, outward = all->rows[group].magnitude - inner;
    return inner > 0 ? sqrt(inner / (inner + (1 - all->density) * outward)) : 0;
}

static ms_status measure(survey *all, ms_pool *pool, ms_cut *cuts, ms_context *context) {
    int32_t count = all->groups->count;
    MS_TAKE(pool, all->rows, count);
    MS_TAKE(pool, all->inner, count);
    MS_TAKE(pool, all->toward, count);
    MS_TAKE(pool, all->touched, count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    size_t stored = ms_matrix_offset(all->weights, all->weights->size);
    all->scale = ms_unit_scale(ms_largest_magnitude(all->weights->value, stored));
    MS_TRY(sum_blocks(all, context));
    for (int32_t group = 0; group < count; group++) {
        MS_TRY(ms_check_cancelled(context));
        double volume = all->rows[group].positive;
        double smaller = fmin(volume, all->whole.positive - volume);
        block between = {0};
        int32_t nearest = find_nearest(all, group, &between);
        cuts[group] = (ms_cut){
            smaller > 0 ? (volume - all->inner[group].positive) / smaller : NAN, nearest,
            count > 1 ? contrast_of(all, group, nearest, between) * retention_of(all, group) : NAN};
    }
    return MS_OK;
}

ms_status ms_measure_cuts(const ms_graph *graph, double density, const ms_groups *groups,
                          ms_cut *cuts, ms_context *context) {
    ms_matrix symmetric = {0};
    if (graph->info.directed)
        MS_TRY(ms_matrix_symmetrized(&graph->weights, &symmetric, context));
    survey all = {.weights = graph->info.directed ? &symmetric : &graph->weights,
                  .groups = groups,
                  .density = density};
    ms_pool pool = {0};
    ms_status status = measure(&all, &pool, cuts, context);
    ms_pool_release(&pool);
    ms_matrix_release(&symmetric);
    return status;
}
