/* The places of border.h put two sets of points on a line. A gap is an interval of it that holds
 * far fewer points, for its width, than the intervals on either side. */
#include "evidence/gap.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/union_find.h"
#include "evidence/approach.h"
#include "graph/graph.h"
#include "measure/groups.h"
#include "points/vectors.h"

enum { HALVINGS = 4, MOST_CUTS = 6 };
/* Fewer could hardly show a gap that was there. */
enum { LEAST_BRIDGE_POINTS = 40 };
/* How many points of one cluster, and of all, measure how far apart clusters are. */
enum { MOST_PROBES = 32, ALL_PROBES = 1000 };

/* Across a gap a place changes at up to twice the rate that it does within a set, since both of its
 * distances change. So even in an even cloud, places can be half as dense on the border. */
static const double NULL_DENSITY = 0.5;
/* The formula for p is not to be believed further than this. */
static const double LEAST_P = 1e-6;
/* A link below this share of the median one is no bridge between its clusters. */
static const double WEAK_LINK = 0.3;
/* A bridge is broad if it has this share of the edges that halve the narrower of its clusters. */
static const double BROAD_LINK = 0.2;
/* A gap that edges bridge needs this much more evidence, by trials on spirals. */
static const double BRIDGE_DOUBT = 5;

/* One set's places, as distances that rise away from the other set. */
typedef struct flank {
    const double *place;
    int32_t count;
} flank;

static int32_t next_rank(int32_t rank) {
    return rank + 1 + rank / 2;
}

/* The signed root of the likelihood ratio, for `inside` points in a gap of that width against the
 * best of the intervals that begin at the flank's point of the given rank. */
static double contrast(flank side, int32_t rank, double inside, double width) {
    double best = 0;
    int32_t left = side.count - 1 - rank;
    for (int32_t beside = MS_GAP_LEAST_POINTS - 1; beside <= left; beside = next_rank(beside)) {
        double span = side.place[rank + beside] - side.place[rank];
        if (span <= 0 || inside * span > NULL_DENSITY * beside * width)
            continue;
        double all = inside + beside;
        double expected = all * NULL_DENSITY * width / (NULL_DENSITY * width + span);
        best =
            fmax(best, inside * log(inside / expected) + beside * log(beside / (all - expected)));
    }
    return sqrt(2 * best);
}

/* Tries gaps from a point of one set to a point of the other. Every point that lies beyond its own
 * set's end of the gap counts as inside it, so sets that are mixed have none. */
static ms_gap scan(ms_border *border) {
    for (int32_t i = 0; i < border->count[0]; i++)
        border->place[i] = -border->place[i];
    ms_sort_values(border->place, (size_t)border->count[0]);
    ms_sort_values(border->place + border->count[0], (size_t)border->count[1]);
    flank first = {border->place, border->count[0]};
    flank second = {border->place + first.count, border->count[1]};
    ms_gap best = {0};
    for (int32_t i = 0; i <= first.count / 2; i = next_rank(i))
        for (int32_t j = 0; j <= second.count / 2; j = next_rank(j)) {
            double width = first.place[i] + second.place[j];
            if (width <= 0)
                continue;
            double own = contrast(first, i, i + j + 1, width);
            best.from_first = fmax(best.from_first, own);
            if (own > best.from_both)
                best.from_both =
                    fmax(best.from_both, fmin(own, contrast(second, j, i + j + 1, width)));
        }
    return best;
}

ms_status ms_gap_between(const ms_subject *subject, const ms_members sets[2], ms_random *random,
                         ms_gap *gap, ms_context *context) {
    *gap = (ms_gap){0};
    if (MS_MIN(sets[0].count, sets[1].count) < MS_GAP_LEAST_POINTS)
        return MS_OK;
    ms_pool pool = {0};
    ms_border border;
    ms_status status = ms_border_sample(subject, sets, random, &pool, &border, context);
    if (status == MS_OK && MS_MIN(border.count[0], border.count[1]) >= MS_GAP_LEAST_POINTS)
        for (int halving = 0; halving < HALVINGS; halving++) {
            ms_border_place(&border, random);
            ms_gap found = scan(&border);
            gap->from_first += found.from_first / HALVINGS;
            gap->from_both += found.from_both / HALVINGS;
            gap->points = border.count[0] + border.count[1];
        }
    ms_pool_release(&pool);
    return status;
}

/* About how often one cloud would show such a gap, at most. The border could have been drawn beside
 * any point, and this share of them count as independent tries on a thin curve, the worst case. */
static double chance_of(ms_gap gap) {
    const double tries_per_point = 0.125;
    return gap.from_both > 0 ? tries_per_point * gap.points * erfc(gap.from_both / M_SQRT2) / 2 : 1;
}

/* A search cuts one cloud into many clusters, so the gaps lie between groups of them. The strongest
 * links join the clusters into a tree, which is cut at its weakest. */
typedef struct cluster_tree {
    ms_groups groups;
    ms_edge *links; /* groups.count - 1 of them, by falling strength */
    uint32_t *parents;
    int32_t *members; /* of both sides of a cut */
} cluster_tree;

static int by_falling_weight(const void *left, const void *right) {
    const ms_edge *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

/* Lists the pairs of clusters that edges join, with those edges for each point of the smaller. */
static size_t list_links(const ms_graph *graph, const ms_groups *groups, size_t *slot,
                         ms_edge *links) {
    size_t count = 0;
    for (int32_t group = 0; group < groups->count; group++) {
        size_t first = count;
        for (int32_t k = groups->start[group]; k < groups->start[group + 1]; k++) {
            ms_row row = ms_matrix_row(&graph->weights, groups->member[k]);
            for (int32_t e = 0; e < row.count; e++) {
                int32_t larger = groups->of_node[row.column[e]];
                if (larger < 0 || larger >= group || row.value[e] == 0)
                    continue;
                if (slot[larger] <= first) {
                    links[count++] = (ms_edge){group, larger, 0};
                    slot[larger] = count;
                }
                links[slot[larger] - 1].weight += 1.0 / ms_group_size(groups, group);
            }
        }
    }
    return count;
}

/* Joins what no edges do by the shortest links, after Prim. Their strength is minus their length.
 */
static ms_status join_parts(const ms_points *points, const cluster_tree *tree, size_t kept,
                            ms_pool *pool, ms_context *context) {
    const ms_groups *groups = &tree->groups;
    int32_t probes = MS_MAX(1, MS_MIN(MOST_PROBES, ALL_PROBES / groups->count));
    ms_edge *shortest = MS_TAKE(pool, shortest, groups->count);
    bool *reached = MS_TAKE(pool, reached, groups->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    ms_frame frame;
    MS_TRY(ms_border_frame(points, ms_group_members(groups, 0), pool, &frame, context));
    for (int32_t group = 0; group < groups->count; group++)
        shortest[group] = (ms_edge){group, 0, -INFINITY};
    for (int32_t last = 0, next = -1; last >= 0; last = next, next = -1) {
        MS_TRY(ms_check_cancelled(context));
        reached[last] = true;
        if (ms_sets_join(tree->parents, 0, (uint32_t)last))
            tree->links[kept++] = shortest[last];
        for (int32_t group = 0; group < groups->count; group++) {
            if (reached[group])
                continue;
            bool is_joined =
                ms_sets_find(tree->parents, (uint32_t)group) == ms_sets_find(tree->parents, 0);
            double strength = is_joined
                                  ? 1
                                  : -ms_border_remoteness(&frame, ms_group_members(groups, group),
                                                          ms_group_members(groups, last), probes);
            if (strength > shortest[group].weight)
                shortest[group] = (ms_edge){group, last, strength};
            if (next < 0 || shortest[group].weight > shortest[next].weight)
                next = group;
        }
    }
    qsort(tree->links, kept, sizeof *tree->links, by_falling_weight);
    return MS_OK;
}

static ms_status grow_tree(const ms_subject *subject, const int32_t *labels, ms_pool *pool,
                           cluster_tree *tree, ms_context *context) {
    const ms_graph *graph = subject->graph;
    MS_TRY(ms_groups_build(labels, graph->info.nodes, NULL, pool, &tree->groups, context));
    size_t clusters = (size_t)tree->groups.count;
    size_t *slot = MS_TAKE(pool, slot, clusters);
    MS_TAKE(pool, tree->links, MS_MIN((size_t)graph->info.edges, clusters * clusters) + clusters);
    MS_TAKE(pool, tree->parents, clusters);
    MS_TAKE(pool, tree->members, tree->groups.members);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    size_t count = list_links(graph, &tree->groups, slot, tree->links), kept = 0;
    qsort(tree->links, count, sizeof *tree->links, by_falling_weight);
    ms_sets_init(tree->parents, clusters);
    for (size_t k = 0; k < count; k++)
        if (ms_sets_join(tree->parents, (uint32_t)tree->links[k].from, (uint32_t)tree->links[k].to))
            tree->links[kept++] = tree->links[k];
    return kept + 1 < clusters ? join_parts(subject->points, tree, kept, pool, context) : MS_OK;
}

static void cut_tree(const cluster_tree *tree, int32_t link, ms_members sides[2]) {
    const ms_groups *groups = &tree->groups;
    ms_sets_init(tree->parents, (size_t)groups->count);
    for (int32_t k = 0; k < groups->count - 1; k++)
        if (k != link)
            ms_sets_join(tree->parents, (uint32_t)tree->links[k].from, (uint32_t)tree->links[k].to);
    uint32_t root = ms_sets_find(tree->parents, 0);
    int32_t front = 0, back = groups->members;
    for (int32_t k = 0; k < groups->members; k++) {
        uint32_t group = (uint32_t)groups->of_node[groups->member[k]];
        tree->members[ms_sets_find(tree->parents, group) == root ? front++ : --back] =
            groups->member[k];
    }
    sides[0] = (ms_members){tree->members, front};
    sides[1] = (ms_members){tree->members + back, groups->members - back};
}

static bool is_bridge(const cluster_tree *tree, ms_edge link) {
    int32_t of_edges = 0;
    while (of_edges < tree->groups.count - 1 && tree->links[of_edges].weight > 0)
        of_edges++;
    return link.weight > 0 && link.weight > WEAK_LINK * tree->links[of_edges / 2].weight;
}

/* The far ends of two bent clusters may face each other across a gap. Over a broad bridge, only the
 * halves that meet there count. */
static ms_status narrow_to_bridge(const ms_subject *subject, const ms_groups *groups, ms_edge link,
                                  ms_random *random, ms_gap *gap, ms_context *context) {
    ms_pool pool = {0};
    ms_approach from, to;
    ms_status status =
        ms_approach_find(subject->graph, groups, link.from, link.to, &pool, &from, context);
    if (status == MS_OK)
        status = ms_approach_find(subject->graph, groups, link.to, link.from, &pool, &to, context);
    if (status == MS_OK &&
        (double)from.outward > BROAD_LINK * (double)MS_MIN(from.inward, to.inward))
        status =
            ms_gap_between(subject, (ms_members[]){from.members, to.members}, random, gap, context);
    ms_pool_release(&pool);
    return status;
}

/* The turns of a spiral lie apart nearly everywhere, and yet are one cloud. So if two clusters link
 * the sides as strongly as others are linked, the gap must show between those two as well. */
static ms_status measure_cut(const ms_subject *subject, const cluster_tree *tree, ms_edge link,
                             const ms_members sides[2], ms_random *random, double *chance,
                             ms_context *context) {
    ms_gap gap;
    MS_TRY(ms_gap_between(subject, sides, random, &gap, context));
    *chance = chance_of(gap);
    if (*chance >= 1 || tree->groups.count == 2 || !is_bridge(tree, link))
        return MS_OK;
    const ms_members pair[2] = {ms_group_members(&tree->groups, link.from),
                                ms_group_members(&tree->groups, link.to)};
    ms_gap bridge;
    MS_TRY(ms_gap_between(subject, pair, random, &bridge, context));
    if (bridge.points < LEAST_BRIDGE_POINTS)
        return MS_OK;
    MS_TRY(narrow_to_bridge(subject, &tree->groups, link, random, &bridge, context));
    gap.from_both = fmin(gap.from_both, bridge.from_both);
    *chance = BRIDGE_DOUBT * chance_of(gap);
    return MS_OK;
}

static ms_status test_cuts(const ms_subject *subject, const cluster_tree *tree, ms_random *random,
                           double *p_value, ms_context *context) {
    int cuts = 0;
    for (int32_t link = tree->groups.count - 2; link >= 0 && cuts < MOST_CUTS; link--) {
        MS_TRY(ms_check_cancelled(context));
        ms_members sides[2];
        cut_tree(tree, link, sides);
        if (MS_MIN(sides[0].count, sides[1].count) < MS_GAP_LEAST_POINTS)
            continue;
        double chance = 1;
        MS_TRY(measure_cut(subject, tree, tree->links[link], sides, random, &chance, context));
        /* Bonferroni's rule, with most of the allowance for the weakest links: the sum of
         * 1 / (r (r + 1)) over all ranks r is 1. */
        cuts++;
        *p_value = fmin(*p_value, fmin(fmax(chance * cuts * (cuts + 1), LEAST_P), 1));
    }
    return MS_OK;
}

ms_status ms_gap_test(const ms_subject *subject, const int32_t *labels, ms_random *random,
                      double *p_value, ms_context *context) {
    *p_value = NAN;
    ms_pool pool = {0};
    cluster_tree tree;
    ms_subject prepared;
    ms_status status = ms_border_prepare(subject, &pool, &prepared, context);
    if (status == MS_OK)
        status = grow_tree(&prepared, labels, &pool, &tree, context);
    if (status == MS_OK)
        status = test_cuts(&prepared, &tree, random, p_value, context);
    ms_pool_release(&pool);
    return status;
}
