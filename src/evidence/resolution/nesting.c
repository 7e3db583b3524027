#include "evidence/resolution/nesting.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/criterion.h"
#include "partition/labels.h"

/* The nodes, cluster by cluster. */
typedef struct roster {
    int32_t clusters, *first, *members;
} roster;

/* The parts into which a finer partition cuts the clusters of a coarser one. */
typedef struct overlay {
    int32_t clusters, parts;
    int32_t *labels; /* of the parts */
    int32_t *parent; /* of each part, in rising order */
    const ms_cluster_weight *whole, *part;
} overlay;

/* These two are false if memory runs out. */
static bool list_members(const ms_graph *graph, const int32_t *labels, roster *list,
                         ms_pool *pool) {
    list->clusters = ms_count_clusters(graph, labels);
    MS_TAKE(pool, list->first, list->clusters + 1);
    MS_TAKE(pool, list->members, graph->info.nodes);
    if (!pool->failed)
        ms_labels_group(labels, graph->info.nodes, list->clusters, list->first, list->members);
    return !pool->failed;
}

static bool lay_over(const ms_compressor *compressor, const int32_t *coarse, const int32_t *fine,
                     overlay *self, ms_pool *pool) {
    int32_t nodes = compressor->graph->info.nodes;
    int32_t *latest = MS_TAKE(pool, latest, nodes); /* of each fine cluster, its part plus 1 */
    MS_TAKE(pool, self->labels, nodes);
    MS_TAKE(pool, self->parent, nodes);
    roster list;
    if (!list_members(compressor->graph, coarse, &list, pool))
        return false;
    self->clusters = list.clusters;
    self->parts = 0;
    memcpy(self->labels, coarse, (size_t)nodes * sizeof *coarse);
    for (int32_t k = 0; k < list.first[list.clusters]; k++) {
        int32_t node = list.members[k], *part = &latest[fine[node]];
        if (*part == 0 || self->parent[*part - 1] != coarse[node]) {
            self->parent[self->parts] = coarse[node];
            *part = ++self->parts;
        }
        self->labels[node] = *part - 1;
    }
    self->whole = ms_weigh_clusters(compressor, coarse, self->clusters, pool);
    self->part = ms_weigh_clusters(compressor, self->labels, self->parts, pool);
    return !pool->failed;
}

/* The terms of the saving that depend on one cluster alone. Its size costs about ln N. */
static double rate_cluster(const ms_compressor *compressor, const ms_cluster_weight *cluster,
                           double outer) {
    return ms_own_density_gain(cluster, outer, compressor->models->edges) +
           ms_log_factorial(cluster->nodes) - log(compressor->graph->info.nodes);
}

static ms_status subdivide(const ms_compressor *compressor, const int32_t *finer, int32_t *labels,
                           ms_pool *pool, ms_context *context) {
    int32_t nodes = compressor->graph->info.nodes, count = 0;
    overlay cut;
    double *gain = MS_TAKE(pool, gain, nodes);
    if (!lay_over(compressor, labels, finer, &cut, pool))
        return MS_FAIL_MEMORY(context);
    double outer = ms_outer_density(cut.whole, cut.clusters);
    for (int32_t c = 0; c < cut.clusters; c++)
        gain[c] = -rate_cluster(compressor, &cut.whole[c], outer);
    for (int32_t p = 0; p < cut.parts; p++)
        gain[cut.parent[p]] += rate_cluster(compressor, &cut.part[p], outer);
    for (int32_t node = 0; node < nodes; node++)
        if (labels[node] >= 0)
            cut.labels[node] =
                gain[labels[node]] > 0 ? cut.clusters + cut.labels[node] : labels[node];
    MS_TRY(ms_labels_renumber(cut.labels, nodes, NULL, &count, context));
    if (count == cut.clusters)
        return MS_OK;
    ms_compression before, after;
    MS_TRY(ms_compress(compressor, labels, cut.clusters, &before, context));
    MS_TRY(ms_compress(compressor, cut.labels, count, &after, context));
    if (after.gain - after.cost > before.gain - before.cost)
        memcpy(labels, cut.labels, (size_t)nodes * sizeof *labels);
    return MS_OK;
}

static ms_status cluster_members(const ms_subject *subject, const int32_t *members, int32_t count,
                                 int32_t *found, ms_context *context) {
    ms_graph *graph = NULL;
    MS_TRY(ms_graph_induce(subject->graph, members, count, &graph, context));
    ms_subject within = ms_subject_defaults(graph);
    within.objective = subject->objective;
    within.optimizer.seed = subject->optimizer.seed;
    ms_status status =
        graph->info.edges > 0 ? ms_optimize_at(&within, 1, found, NULL, context) : MS_OK;
    ms_graph_free(graph);
    return status;
}

/* The labels of `finer` tell nodes apart only within a cluster. */
static ms_status cluster_within(const ms_subject *subject, const int32_t *labels, int32_t *finer,
                                ms_pool *pool, ms_context *context) {
    /* Each subgraph takes a pass over all the nodes, so only the largest clusters get one. */
    enum { MOST_SUBGRAPHS = 64 };
    int32_t nodes = subject->graph->info.nodes;
    int32_t *found = MS_TAKE(pool, found, nodes); /* in the roster's order */
    roster list;
    if (!list_members(subject->graph, labels, &list, pool))
        return MS_FAIL_MEMORY(context);
    for (int32_t c = 0; c < MS_MIN(list.clusters, MOST_SUBGRAPHS); c++)
        MS_TRY(cluster_members(subject, list.members + list.first[c],
                               list.first[c + 1] - list.first[c], found + list.first[c], context));
    memcpy(finer, labels, (size_t)nodes * sizeof *labels);
    for (int32_t k = 0; k < list.first[list.clusters]; k++)
        finer[list.members[k]] = MS_MAX(found[k], 0);
    return MS_OK;
}

ms_status ms_divide_clusters(const ms_subject *subject, const ms_compressor *compressor,
                             int32_t *labels, ms_context *context) {
    enum { DEPTH = 2 };
    ms_status status = MS_OK;
    for (int32_t depth = 0, before = 0; status == MS_OK && depth < DEPTH; depth++) {
        int32_t clusters = ms_count_clusters(subject->graph, labels);
        if (clusters == before)
            break;
        before = clusters;
        ms_pool pool = {0};
        int32_t *finer = MS_TAKE(&pool, finer, subject->graph->info.nodes);
        status = finer ? cluster_within(subject, labels, finer, &pool, context)
                       : MS_FAIL_MEMORY(context);
        if (status == MS_OK)
            status = subdivide(compressor, finer, labels, &pool, context);
        ms_pool_release(&pool);
    }
    return status;
}

static double log_likelihood(double weight, double expected) {
    return weight > 0 && expected > 0 ? weight * log(weight / expected) : 0;
}

/* What two sets of pairs gain by a density each, if the first is the denser. */
static double contrast(ms_cluster_weight denser, ms_cluster_weight other) {
    if (denser.inner * other.expected <= other.inner * denser.expected)
        return 0;
    return log_likelihood(denser.inner, denser.expected) +
           log_likelihood(other.inner, other.expected) -
           log_likelihood(denser.inner + other.inner, denser.expected + other.expected);
}

static void add(ms_cluster_weight *sum, double factor, ms_cluster_weight term) {
    sum->inner += factor * term.inner;
    sum->expected += factor * term.expected;
}

static double count_pairs(const ms_cluster_weight *cluster) {
    return (double)cluster->nodes * (cluster->nodes - 1);
}

/* Edges that are there or not scatter less than counts do, the more so the denser they are. */
static double scatter_within(const ms_compressor *compressor, const ms_cluster_weight *cluster) {
    const double least = 0.1;
    double density = cluster->inner * compressor->models->total / fmax(count_pairs(cluster), 1);
    return compressor->unweighted ? fmax(1 - density, least) : 1;
}

/* A pair of nodes is in one part, or between the parts of a cluster, or between clusters. The fine
 * partition tells the first two apart, and the coarse one the last two. */
static ms_nesting compare_densities(const ms_compressor *compressor, const overlay *cut) {
    const ms_graph_info *info = &compressor->graph->info;
    double edges = compressor->models->edges, fine = 0;
    double pairs = count_pairs(&(ms_cluster_weight){.nodes = info->nodes - info->isolated});
    ms_cluster_weight middle = {0}, outer = {.inner = 1, .expected = 1};
    double middle_pairs = 0, outer_pairs = pairs;
    for (int32_t c = 0, p = 0; c < cut->clusters; c++) {
        ms_cluster_weight in_parts = {0}, rest = cut->whole[c];
        int32_t first = p;
        for (; p < cut->parts && cut->parent[p] == c; p++) {
            add(&in_parts, 1, cut->part[p]);
            middle_pairs -= count_pairs(&cut->part[p]);
        }
        add(&rest, -1, in_parts);
        fine += edges * contrast(in_parts, rest) / scatter_within(compressor, &cut->whole[c]) -
                ms_partition_cost(cut->part + first, p - first);
        add(&middle, 1, rest);
        add(&outer, -1, cut->whole[c]);
        middle_pairs += count_pairs(&cut->whole[c]);
        outer_pairs -= count_pairs(&cut->whole[c]);
    }
    /* Small clusters have weak nodes, so little is expected between them, and beside that they seem
     * to belong together. Their weight for each pair must say so too. */
    double coarse = contrast(middle, outer);
    middle.expected = middle_pairs / pairs;
    outer.expected = outer_pairs / pairs;
    coarse = MS_MIN(coarse, contrast(middle, outer));
    return (ms_nesting){edges * coarse - ms_partition_cost(cut->whole, cut->clusters), fine};
}

ms_status ms_rate_nesting(const ms_compressor *compressor, const int32_t *coarse,
                          const int32_t *fine, ms_nesting *savings, ms_context *context) {
    ms_pool pool = {0};
    overlay cut;
    bool made = lay_over(compressor, coarse, fine, &cut, &pool);
    if (made)
        *savings = compare_densities(compressor, &cut);
    ms_pool_release(&pool);
    return made ? MS_OK : MS_FAIL_MEMORY(context);
}
