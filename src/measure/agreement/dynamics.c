/* Flexibility, allegiance, the group partition and flows. */
#include <math.h>
#include <stdlib.h>

#include <modscope/measure.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/rising.h"

void ms_spread_labels(const ms_layers *layers, const int32_t *labels, int32_t *spread) {
    size_t nodes = (size_t)layers->nodes;
    for (size_t k = 0; k < (size_t)layers->count * nodes; k++)
        spread[k] = -1;
    for (int32_t pair = 0; pair < layers->first[layers->count]; pair++)
        spread[(size_t)layers->layer[pair] * nodes + (size_t)layers->node[pair]] = labels[pair];
}

/* The clusters that a node is in, in the order of the partitions. Returns how many. */
static int32_t list_visits(const ms_ensemble *ensemble, int32_t node, int32_t *visits) {
    int32_t count = 0;
    for (int32_t s = 0; s < ensemble->count; s++)
        if (ensemble->labels[s][node] >= 0)
            visits[count++] = ensemble->labels[s][node];
    return count;
}

typedef struct tally {
    int32_t commonest, times;
    double equal_pairs;
} tally;

/* Sorts the visits. */
static tally tally_visits(int32_t *visits, int32_t count) {
    qsort(visits, (size_t)count, sizeof *visits, ms_rising_int32s);
    tally found = {.commonest = -1};
    for (int32_t k = 0, earlier = 0; k < count; k++) {
        earlier = k > 0 && visits[k] == visits[k - 1] ? earlier + 1 : 0;
        found.equal_pairs += earlier;
        if (earlier + 1 > found.times) {
            found.commonest = visits[k];
            found.times = earlier + 1;
        }
    }
    return found;
}

static double share_of_changes(const int32_t *visits, int32_t count) {
    double changes = 0;
    for (int32_t k = 1; k < count; k++)
        changes += visits[k] != visits[k - 1];
    return changes / (count - 1);
}

static double share_of_unequal_pairs(int32_t *visits, int32_t count) {
    double pairs = (double)count * (count - 1) / 2;
    return (pairs - tally_visits(visits, count).equal_pairs) / pairs;
}

ms_status ms_flexibility(const ms_ensemble *ensemble, bool ordered, double *flexibility,
                         ms_context *context) {
    int32_t *visits = ms_allocate((size_t)ensemble->count, sizeof *visits);
    if (!visits)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < ensemble->nodes; i++) {
        int32_t count = list_visits(ensemble, i, visits);
        if (count < 2)
            flexibility[i] = NAN;
        else if (ordered)
            flexibility[i] = share_of_changes(visits, count);
        else
            flexibility[i] = share_of_unequal_pairs(visits, count);
    }
    free(visits);
    return MS_OK;
}

ms_status ms_group_partition(const ms_ensemble *ensemble, int32_t *group, double *shares,
                             ms_context *context) {
    int32_t *visits = ms_allocate((size_t)ensemble->count, sizeof *visits);
    if (!visits)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < ensemble->nodes; i++) {
        int32_t count = list_visits(ensemble, i, visits);
        tally found = tally_visits(visits, count);
        group[i] = found.commonest;
        if (shares)
            shares[i] = count ? (double)found.times / count : NAN;
    }
    free(visits);
    return MS_OK;
}

/* One partition's part of the row of a node with this label. */
MS_VECTORIZED static void count_allies(const int32_t *labels, int32_t nodes, int32_t label,
                                       int32_t *restrict together, int32_t *restrict present) {
    for (int32_t j = 0; j < nodes; j++) {
        together[j] += labels[j] == label;
        present[j] += labels[j] >= 0;
    }
}

ms_status ms_allegiance(const ms_ensemble *ensemble, double *cells, ms_context *context) {
    size_t n = (size_t)ensemble->nodes;
    int32_t *together = ms_allocate(2 * n, sizeof *together);
    if (!together)
        return MS_FAIL_MEMORY(context);
    int32_t *present = together + n;
    ms_status status = MS_OK;
    for (size_t i = 0; status == MS_OK && i < n; i++) {
        memset(together, 0, 2 * n * sizeof *together);
        for (int32_t s = 0; s < ensemble->count; s++)
            if (ensemble->labels[s][i] >= 0)
                count_allies(ensemble->labels[s], ensemble->nodes, ensemble->labels[s][i], together,
                             present);
        for (size_t j = 0; j < n; j++)
            cells[i * n + j] = present[j] ? (double)together[j] / present[j] : NAN;
        status = ms_check_cancelled(context);
    }
    free(together);
    return status;
}

double ms_label_change(const int32_t *before, const int32_t *after, int32_t nodes) {
    int32_t shared = 0;
    int32_t changed = 0;
    for (int32_t i = 0; i < nodes; i++)
        if (before[i] >= 0 && after[i] >= 0) {
            shared++;
            changed += before[i] != after[i];
        }
    return shared ? (double)changed / shared : NAN;
}

static int by_clusters(const void *left, const void *right) {
    const ms_flow *a = left;
    const ms_flow *b = right;
    return a->from != b->from ? ms_rising_int32s(&a->from, &b->from)
                              : ms_rising_int32s(&a->to, &b->to);
}

int32_t ms_flows(const int32_t *before, const int32_t *after, int32_t nodes, ms_flow *flows) {
    int32_t listed = 0;
    for (int32_t i = 0; i < nodes; i++)
        if (before[i] >= 0 || after[i] >= 0)
            flows[listed++] = (ms_flow){MS_MAX(before[i], -1), MS_MAX(after[i], -1), 1};
    qsort(flows, (size_t)listed, sizeof *flows, by_clusters);
    int32_t count = 0;
    for (int32_t k = 0; k < listed; k++)
        if (count > 0 && by_clusters(&flows[count - 1], &flows[k]) == 0)
            flows[count - 1].nodes++;
        else
            flows[count++] = flows[k];
    return count;
}
