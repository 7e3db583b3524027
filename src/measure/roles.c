/* Each node's strength, participation coefficient and within-module z-score. */
#include <math.h>

#include <modscope/measure.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "graph/graph.h"
#include "measure/accumulator.h"
#include "partition/labels.h"

enum { ENTRIES_PER_JOB = 1 << 17 };

typedef struct role_task {
    const ms_graph *graph;
    const ms_matrix *weights; /* symmetric */
    int32_t *labels;
    int64_t jobs;
    ms_accumulator *accumulators;
    ms_role *roles;
} role_task;

typedef struct spread {
    double members, largest, mean, squares;
} spread;

/* Leaves the weight into the node's own cluster in place of its z-score. */
static ms_role weigh_node(const role_task *all, int32_t node, ms_accumulator *positive) {
    ms_row row = ms_matrix_row(all->weights, node);
    double strength = 0;
    double inside = 0;
    double total = 0;
    for (int32_t k = 0; k < row.count; k++) {
        int32_t cluster = all->labels[row.column[k]];
        if (cluster < 0)
            continue;
        double weight = row.value[k];
        strength += weight;
        inside += weight * ms_indicator(cluster == all->labels[node]);
        weight = MS_MAX(weight, 0);
        total += weight;
        ms_accumulate(positive, cluster, weight);
    }
    double concentration = total > 0 ? 0 : 1;
    for (int32_t k = 0; total > 0 && k < positive->count; k++) {
        double share = positive->sum[positive->keys[k]] / total;
        concentration += share * share;
    }
    ms_accumulator_clear(positive);
    return (ms_role){all->graph->info.directed ? 2 * strength : strength, 1 - concentration,
                     inside};
}

static ms_status weigh_nodes(void *data, int64_t job, int worker, ms_context *context) {
    (void)context;
    const role_task *all = data;
    ms_accumulator positive = all->accumulators[worker];
    int64_t nodes = all->weights->size;
    for (int64_t i = job * nodes / all->jobs; i < (job + 1) * nodes / all->jobs; i++)
        all->roles[i] =
            all->graph->live[i] ? weigh_node(all, (int32_t)i, &positive) : (ms_role){0, NAN, NAN};
    return MS_OK;
}

static void standardize(const role_task *all, spread *clusters) {
    int32_t nodes = all->weights->size;
    for (int32_t i = 0; i < nodes; i++)
        if (all->labels[i] >= 0) {
            spread *own = &clusters[all->labels[i]];
            own->largest = MS_MAX(own->largest, fabs(all->roles[i].within_module_z));
        }
    for (int32_t i = 0; i < nodes; i++)
        if (all->labels[i] >= 0 && clusters[all->labels[i]].largest > 0) {
            spread *own = &clusters[all->labels[i]];
            double inside = all->roles[i].within_module_z /= own->largest;
            double deviation = inside - own->mean;
            own->mean += deviation / ++own->members;
            own->squares += deviation * (inside - own->mean);
        }
    for (int32_t i = 0; i < nodes; i++)
        if (all->labels[i] >= 0) {
            const spread *own = &clusters[all->labels[i]];
            double sd = own->members > 0 ? sqrt(own->squares / own->members) : 0;
            double *z = &all->roles[i].within_module_z;
            *z = sd > 1e-12 ? (*z - own->mean) / sd : 0;
        }
}

static ms_status find_roles(role_task *all, const int32_t *labels, ms_pool *pool,
                            ms_context *context) {
    int32_t nodes = all->weights->size;
    int32_t count = 0;
    if (!MS_TAKE(pool, all->labels, nodes))
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_labels_complete(labels, all->graph, all->labels, &count, context));
    all->jobs = (int64_t)(ms_matrix_offset(all->weights, nodes) / ENTRIES_PER_JOB) + 1;
    int workers = ms_workers(context, all->jobs, ms_accumulator_bytes(count));
    all->accumulators = ms_accumulators_take(pool, workers, count);
    spread *clusters = MS_TAKE(pool, clusters, count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_parallel(weigh_nodes, all, all->jobs, workers, NULL, context));
    standardize(all, clusters);
    return MS_OK;
}

static ms_status measure_graph(const ms_graph *graph, const int32_t *labels, ms_role *roles,
                               ms_context *context) {
    ms_matrix symmetric = {0};
    if (graph->info.directed)
        MS_TRY(ms_matrix_symmetrized(&graph->weights, &symmetric, context));
    role_task all = {.graph = graph,
                     .weights = graph->info.directed ? &symmetric : &graph->weights,
                     .roles = roles};
    ms_pool pool = {0};
    ms_status status = find_roles(&all, labels, &pool, context);
    ms_pool_release(&pool);
    ms_matrix_release(&symmetric);
    return status;
}

ms_status ms_node_roles(const ms_graph *graph, const int32_t *labels, ms_role *roles,
                        ms_context *context) {
    const ms_layers *layers = graph->layers;
    if (!layers)
        return measure_graph(graph, labels, roles, context);
    for (int32_t s = 0; s < layers->count; s++)
        MS_TRY(measure_graph(layers->each[s].graph, labels + layers->first[s],
                             roles + layers->first[s], context));
    return MS_OK;
}
