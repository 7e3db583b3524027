#include "partition/partition.h"

#include <math.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"

void ms_partition_release(ms_partition *partition) {
    ms_pool_release(&partition->pool);
}

static void put_at(ms_partition *partition, int32_t label, int32_t place) {
    int32_t displaced = partition->order[place];
    partition->order[partition->place[label]] = displaced;
    partition->place[displaced] = partition->place[label];
    partition->order[place] = label;
    partition->place[label] = place;
}

/* Adds the node to the cluster's sums if `sign` is 1, or takes it away if -1. */
static void account(ms_partition *partition, int32_t node, int32_t label, int sign) {
    const ms_objective *objective = partition->objective;
    double *mass = partition->mass + (size_t)label * (size_t)objective->rank;
    partition->size[label] += sign;
    for (int r = 0; r < objective->rank; r++)
        mass[r] += sign * ms_objective_mass(objective, node)[r];
    if (partition->links) {
        ms_row row = ms_objective_row(objective, node, partition->buffer);
        double *links = partition->links[label];
        double before = links[node]; /* a loop goes wherever its node goes */
        ms_add_scaled(links, sign * objective->scale, row.value, (size_t)row.count);
        links[node] = before;
    }
}

static ms_status join(ms_partition *partition, int32_t node, int32_t label, ms_context *context) {
    size_t nodes = (size_t)partition->objective->nodes;
    size_t rank = (size_t)partition->objective->rank;
    if (partition->size[label] == 0) {
        if (partition->links && partition->links[label])
            memset(partition->links[label], 0, nodes * sizeof(double));
        else if (partition->links && !MS_TAKE(&partition->pool, partition->links[label], nodes))
            return MS_FAIL_MEMORY(context);
        memset(partition->mass + (size_t)label * rank, 0, rank * sizeof(double));
        put_at(partition, label, partition->clusters++);
    }
    account(partition, node, label, 1);
    partition->labels[node] = label;
    return MS_OK;
}

ms_status ms_partition_init(ms_partition *partition, const ms_objective *objective,
                            const int32_t *labels, ms_context *context) {
    int32_t nodes = objective->nodes;
    *partition = (ms_partition){.objective = objective};
    MS_TAKE(&partition->pool, partition->labels, nodes);
    MS_TAKE(&partition->pool, partition->order, nodes);
    MS_TAKE(&partition->pool, partition->place, nodes);
    MS_TAKE(&partition->pool, partition->size, nodes);
    MS_TAKE(&partition->pool, partition->mass, (size_t)nodes * (size_t)objective->rank);
    if (ms_matrix_is_dense(&objective->weights))
        MS_TAKE(&partition->pool, partition->links, nodes);
    ms_row_buffer_init(&partition->buffer, objective, &partition->pool);
    if (objective->multilayer)
        ms_tally_init(&partition->tally, &objective->multilayer->masses, &partition->pool);
    if (partition->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < nodes; i++) {
        partition->order[i] = partition->place[i] = i;
        partition->labels[i] = -1;
    }
    for (int32_t i = 0; i < nodes; i++)
        if (objective->graph->live[i])
            MS_TRY(join(partition, i, labels[i], context));
    if (objective->multilayer)
        ms_tally_load(&partition->tally, &objective->multilayer->masses, partition->labels);
    return ms_score(objective, partition->labels, &partition->score, context);
}

static void gather_links(const ms_partition *partition, int32_t node, double *links) {
    if (partition->links) {
        for (int32_t p = 0; p < partition->clusters; p++)
            links[p] = partition->links[partition->order[p]][node];
        return;
    }
    memset(links, 0, (size_t)partition->clusters * sizeof *links);
    ms_row row = ms_objective_row(partition->objective, node, partition->buffer);
    for (int32_t k = 0; k < row.count; k++)
        if (row.column[k] != node)
            links[partition->place[partition->labels[row.column[k]]]] +=
                row.value[k] * partition->objective->scale;
}

/* Returns the size of the terms. */
static double subtract_sparse_nulls(const ms_partition *partition, int32_t node, double *gains) {
    const ms_multilayer *terms = partition->objective->multilayer;
    ms_mass_list own = ms_masses_of(&terms->masses, node);
    double magnitude = 0;
    for (const ms_mass *mass = own.begin; mass < own.end; mass++) {
        double pull = terms->coefficients[mass->dimension] * mass->amount;
        const ms_sum *sums = ms_tally_list(&partition->tally, mass->dimension);
        for (int32_t k = 0; k < partition->tally.length[mass->dimension]; k++)
            gains[partition->place[sums[k].cluster]] -= pull * sums[k].amount;
        magnitude += fabs(pull);
        gains[partition->place[partition->labels[node]]] += pull * mass->amount;
    }
    return magnitude;
}

double ms_partition_price(const ms_partition *partition, int32_t node, double *gains) {
    const ms_objective *objective = partition->objective;
    const double *mass = ms_objective_mass(objective, node);
    size_t rank = (size_t)objective->rank;
    int32_t clusters = partition->clusters;
    gather_links(partition, node, gains);
    double magnitude = 0;
    for (int32_t p = 0; p < clusters; p++)
        magnitude += fabs(gains[p]);
    double pull[MS_MAX_NULL_RANK] = {0};
    ms_objective_pull(objective, node, pull);
    for (size_t r = 0; r < rank; r++) {
        magnitude += fabs(pull[r]);
        for (int32_t p = 0; p < clusters; p++)
            gains[p] -= pull[r] * partition->mass[(size_t)partition->order[p] * rank + r];
    }
    if (objective->multilayer)
        magnitude += subtract_sparse_nulls(partition, node, gains);
    int32_t own = partition->place[partition->labels[node]];
    gains[own] += ms_objective_null(objective, mass, mass);
    gains[clusters] = 0;
    double staying = gains[own];
    for (int32_t p = 0; p <= clusters; p++)
        gains[p] = 2 * (gains[p] - staying);
    return magnitude;
}

ms_status ms_partition_move(ms_partition *partition, int32_t node, int32_t label, double gain,
                            ms_context *context) {
    int32_t from = partition->labels[node];
    MS_TRY(join(partition, node, label, context));
    account(partition, node, from, -1);
    if (partition->objective->multilayer)
        ms_tally_move(&partition->tally, node, from, label);
    if (partition->size[from] == 0)
        put_at(partition, from, --partition->clusters);
    partition->score += gain;
    return MS_OK;
}
