#include "partition/labels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/rising.h"
#include "graph/graph.h"

/* Brings the labels below `nodes` in place, keeping their order. `sorted` is scratch. */
static void shrink(int32_t *labels, int32_t nodes, int32_t *sorted) {
    int32_t largest = -1;
    for (int32_t i = 0; i < nodes; i++)
        largest = MS_MAX(largest, labels[i]);
    if (largest < nodes)
        return;
    memcpy(sorted, labels, (size_t)nodes * sizeof *sorted);
    qsort(sorted, (size_t)nodes, sizeof *sorted, ms_rising_int32s);
    size_t distinct = 1;
    for (int32_t i = 1; i < nodes; i++)
        if (sorted[i] != sorted[distinct - 1])
            sorted[distinct++] = sorted[i];
    for (int32_t i = 0; i < nodes; i++) {
        const int32_t *found =
            bsearch(&labels[i], sorted, distinct, sizeof *found, ms_rising_int32s);
        labels[i] = labels[i] < 0 ? -1 : (int32_t)(found - sorted);
    }
}

void ms_labels_group(const int32_t *labels, int32_t nodes, int32_t clusters, int32_t *first,
                     int32_t *members) {
    memset(first, 0, ((size_t)clusters + 1) * sizeof *first);
    for (int32_t i = 0; i < nodes; i++)
        if (labels[i] >= 0)
            first[labels[i]]++;
    for (int32_t c = 0; c < clusters; c++)
        first[c + 1] += first[c];
    for (int32_t i = nodes - 1; i >= 0; i--)
        if (labels[i] >= 0)
            members[--first[labels[i]]] = i;
}

ms_status ms_labels_renumber(int32_t *labels, int32_t nodes, const ms_graph *graph,
                             int32_t *clusters, ms_context *context) {
    ms_pool pool = {0};
    int32_t *number = MS_TAKE(&pool, number, nodes);
    int32_t *size = MS_TAKE(&pool, size, nodes);
    int32_t *next_of_size = MS_TAKE(&pool, next_of_size, (size_t)nodes + 1);
    if (pool.failed) {
        ms_pool_release(&pool);
        return MS_FAIL_MEMORY(context);
    }
    shrink(labels, nodes, number);
    for (int32_t i = 0; i < nodes; i++) {
        number[i] = -1;
        if (labels[i] < 0 || (graph && !graph->live[i]))
            labels[i] = -1;
        else
            size[labels[i]]++;
    }
    for (int32_t c = 0; c < nodes; c++)
        next_of_size[size[c]]++;
    *clusters = 0;
    for (int32_t s = nodes; s > 0; s--) {
        int32_t alike = next_of_size[s];
        next_of_size[s] = *clusters;
        *clusters += alike;
    }
    for (int32_t i = 0; i < nodes; i++) {
        int32_t old = labels[i];
        if (old >= 0 && number[old] < 0)
            number[old] = next_of_size[size[old]]++;
        labels[i] = old < 0 ? -1 : number[old];
    }
    ms_pool_release(&pool);
    return MS_OK;
}

ms_status ms_labels_complete(const int32_t *labels, const ms_graph *graph, int32_t *complete,
                             int32_t *clusters, ms_context *context) {
    int32_t nodes = graph->info.nodes;
    memmove(complete, labels, (size_t)nodes * sizeof *labels);
    MS_TRY(ms_labels_renumber(complete, nodes, graph, clusters, context));
    for (int32_t i = 0; i < nodes; i++)
        if (complete[i] < 0 && graph->live[i])
            complete[i] = (*clusters)++;
    return MS_OK;
}

/* Groups any labels, by rising label. `first` comes from the pool, and has nodes + 1 items. */
static ms_status group_any(const int32_t *labels, int32_t nodes, int32_t **first, int32_t *members,
                           ms_pool *pool, ms_context *context) {
    int32_t *small = MS_TAKE(pool, small, nodes);
    MS_TAKE(pool, *first, (size_t)nodes + 1);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    memcpy(small, labels, (size_t)nodes * sizeof *small);
    shrink(small, nodes, members);
    ms_labels_group(small, nodes, nodes, *first, members);
    return MS_OK;
}

ms_status ms_labels_order(const int32_t *labels, int32_t nodes, int32_t *order,
                          ms_context *context) {
    ms_pool pool = {0};
    int32_t *first = NULL;
    ms_status status = group_any(labels, nodes, &first, order, &pool, context);
    for (int32_t i = 0; status == MS_OK && i < nodes; i++)
        if (labels[i] < 0)
            order[first[nodes]++] = i;
    ms_pool_release(&pool);
    return status;
}

/* For amounts x that sum to X, the entropy of their shares is ln X − Σ x ln x / X. */
typedef struct spread {
    double total, weighted_logs;
} spread;

static void add_amount(spread *sums, double amount) {
    sums->total += amount;
    sums->weighted_logs += amount > 0 ? amount * log(amount) : 0;
}

static double perplexity(spread sums) {
    return sums.total > 0 ? exp(log(sums.total) - sums.weighted_logs / sums.total) : 0;
}

ms_status ms_effective_clusters(const int32_t *labels, int32_t nodes, double *count,
                                ms_context *context) {
    ms_pool pool = {0};
    int32_t *first = NULL;
    int32_t *members = MS_TAKE(&pool, members, nodes);
    ms_status status = group_any(labels, nodes, &first, members, &pool, context);
    spread sums = {0};
    for (int32_t c = 0; status == MS_OK && c < nodes; c++)
        add_amount(&sums, first[c + 1] - first[c]);
    *count = perplexity(sums);
    ms_pool_release(&pool);
    return status;
}

double ms_effective_clusters_soft(const double *memberships, int32_t nodes, int32_t columns) {
    spread sums = {0};
    for (size_t c = 0; c < (size_t)columns; c++) {
        double amount = 0;
        for (size_t i = 0; i < (size_t)nodes; i++)
            amount += memberships[i * (size_t)columns + c];
        add_amount(&sums, amount);
    }
    return perplexity(sums);
}

void ms_harden(const double *memberships, int32_t nodes, int32_t columns, int32_t *labels) {
    for (int32_t i = 0; i < nodes; i++, memberships += columns) {
        double largest = 0;
        labels[i] = -1;
        for (int32_t c = 0; c < columns; c++)
            if (memberships[c] > largest) {
                largest = memberships[c];
                labels[i] = c;
            }
    }
}
