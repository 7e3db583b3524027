#include "optimize/multilevel/quotient.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"

void ms_quotient_release(ms_quotient *quotient) {
    free(quotient->own_column);
    free(quotient->weight);
    ms_pool_release(&quotient->sparse.pool);
    ms_pool_release(&quotient->pool);
    *quotient = (ms_quotient){0};
}

ms_status ms_quotient_reserve(ms_quotient *quotient, int32_t size, bool dense, size_t arcs,
                              ms_context *context) {
    size_t nodes = (size_t)size;
    if (size > quotient->node_room) {
        ms_pool_release(&quotient->pool);
        MS_TAKE(&quotient->pool, quotient->start, nodes + 1);
        MS_TAKE(&quotient->pool, quotient->mass, nodes * (size_t)quotient->model.rank);
        MS_TAKE(&quotient->pool, quotient->members, nodes);
        MS_TAKE(&quotient->pool, quotient->pin, nodes);
        quotient->node_room = quotient->pool.failed ? 0 : size;
    }
    size_t weights = quotient->lender ? 0 : dense ? nodes * nodes : arcs;
    /* One more than needed lets a row be written before it is known to be kept. */
    if (quotient->pool.failed ||
        !MS_RESERVE(quotient->own_column, quotient->column_room, (dense ? nodes : arcs) + 1) ||
        !MS_RESERVE(quotient->weight, quotient->weight_room, weights + 1))
        return MS_FAIL_MEMORY(context);
    quotient->column = quotient->own_column;
    quotient->size = size;
    quotient->dense = dense;
    quotient->first_column = quotient->start;
    quotient->start[0] = 0;
    for (int32_t i = 0; dense && i < size; i++) {
        quotient->column[i] = i;
        quotient->start[i + 1] = quotient->start[i] + nodes;
    }
    return MS_OK;
}

void ms_quotient_borrow_columns(ms_quotient *quotient, int32_t *column) {
    free(quotient->own_column);
    quotient->own_column = NULL;
    quotient->column_room = 0;
    quotient->column = column;
}

void ms_quotient_import(const ms_search *search, const int32_t *graph_labels, int32_t *labels) {
    for (int32_t i = 0; i < search->objective->nodes; i++)
        if (search->objective->graph->live[i])
            *labels++ = graph_labels[i];
}

void ms_quotient_publish(ms_search *search, const int32_t *labels) {
    if (search->live == search->objective->nodes) {
        ms_search_assign_all(search, labels);
        return;
    }
    const bool *live = search->objective->graph->live;
    int32_t *current = search->labels;
    int32_t difference = 0;
    for (int32_t i = 0, nodes = search->objective->nodes; i < nodes; i++)
        if (live[i]) {
            difference |= current[i] ^ *labels;
            current[i] = *labels++;
        }
    search->step.changed |= difference != 0;
    search->all_stale = true;
}

MS_VECTORIZED static void add_floats(double *sums, double factor, const float *values,
                                     int32_t count) {
#pragma omp simd
    for (int32_t k = 0; k < count; k++)
        sums[k] += factor * values[k];
}

void ms_quotient_add_row(const ms_quotient *quotient, int32_t node, double factor, double *sums) {
    if (quotient->lender)
        ms_add_lent_row(quotient, node, factor, sums);
    else
        add_floats(sums, factor, ms_quotient_row(quotient, node).weight, quotient->size);
}

double ms_quotient_null(const ms_quotient *quotient, int32_t left, int32_t right) {
    int rank = quotient->model.rank;
    if (rank != MS_SPARSE) {
        double pull[MS_MAX_NULL_RANK] = {0};
        ms_quotient_pull(quotient, ms_quotient_mass(quotient, left, rank), rank, pull);
        return ms_null_term(pull, ms_quotient_mass(quotient, right, rank), rank);
    }
    ms_mass_list one = ms_masses_of(&quotient->sparse, left);
    ms_mass_list other = ms_masses_of(&quotient->sparse, right);
    double null = 0;
    for (; ms_masses_meet(&one, &other); one.begin++, other.begin++)
        null += ms_quotient_coefficient(quotient, one.begin->dimension) * one.begin->amount *
                other.begin->amount;
    return null;
}

ms_quotient ms_quotient_at_resolution(const ms_quotient *quotient, double factor) {
    ms_quotient scaled = *quotient;
    scaled.model.resolution *= factor;
    for (int r = 0; r < quotient->model.rank; r++)
        for (int s = 0; s < quotient->model.rank; s++)
            scaled.model.coupling[r][s] *= factor;
    return scaled;
}

void ms_quotient_separate(const ms_quotient *quotient, int32_t *labels) {
    int32_t next = 0;
    for (int32_t i = 0; i < quotient->size; i++)
        next = MS_MAX(next, quotient->pin[i] + 1);
    for (int32_t i = 0; i < quotient->size; i++)
        labels[i] = quotient->pin[i] >= 0 ? quotient->pin[i] : next++;
}

void ms_quotient_shuffle(const ms_quotient *quotient, ms_random *random, int32_t *order) {
    /* Runs keep reads of the rows in sequence, which matters once they outgrow the cache. */
    enum { ENOUGH_RUNS = 512, LONGEST_RUN = 64 };
    int32_t size = quotient->size;
    int32_t run = MS_MIN(size / ENOUGH_RUNS + 1, LONGEST_RUN);
    int32_t runs = (size - 1) / run + 1;
    /* The runs' first nodes wait at the end, where each is read before the order reaches it. */
    int32_t *firsts = order + size - runs;
    for (int32_t k = 0; k < runs; k++)
        firsts[k] = k * run;
    ms_random_shuffle(random, firsts, runs);
    for (int32_t k = 0; run > 1 && k < runs; k++) {
        int32_t first = firsts[k];
        int32_t count = MS_MIN(run, size - first);
        int32_t turn = ms_random_below(random, count);
        for (int32_t i = 0; i < count; i++)
            *order++ = first + (i + turn < count ? i + turn : i + turn - count);
    }
}

int32_t ms_compact(int32_t *labels, int32_t count, int32_t limit, int32_t *numbers) {
    memset(numbers, -1, (size_t)limit * sizeof *numbers);
    int32_t used = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t known = numbers[labels[i]];
        labels[i] = numbers[labels[i]] = ms_choose(known < 0, used, known);
        used += known < 0;
    }
    return used;
}
