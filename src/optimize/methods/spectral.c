/* Splits clusters in two by the leading eigenvector, breadth first (Newman 2006). */
#include <math.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "optimize/method.h"
#include "optimize/methods/group.h"
#include "partition/labels.h"

/* A cluster, as a stretch of `members`. */
typedef struct span {
    int32_t first, count;
} span;

typedef struct spectral {
    int32_t *members;
    span *queue; /* the clusters still to try; there are never more than 2n in all */
    size_t head, tail;
    double work_done, work_left; /* as the next two functions count it */
    bool shattered;              /* a cluster has fallen into very many pieces */
    /* Scratch, by node or by place in the group. */
    int32_t *place, *leaving;
    double *signs, *product;
    bool *fixed;
    ms_pool pool;
} spectral;

static void release(void *state) {
    ms_pool_release(&((spectral *)state)->pool);
}

/* The work of trying to split a cluster, in arbitrary units. */
static double work_of_try(const ms_search *search, span cluster) {
    return pow(cluster.count, ms_matrix_is_dense(&search->objective->weights) ? 2 : 1);
}

/* A guess at the work of a cluster and all its parts. On a dense graph each generation of halves
 * takes half as long as the last. On a sparse one it takes as long, and splitting goes on down to
 * about the square root of the nodes, which is modularity's resolution limit. */
static double work_of_subtree(const ms_search *search, span cluster) {
    if (ms_matrix_is_dense(&search->objective->weights))
        return 2 * work_of_try(search, cluster);
    double smallest = fmax(sqrt(search->live), (double)search->live / search->options.max_clusters);
    return work_of_try(search, cluster) * fmax(1, log2(cluster.count / smallest));
}

static void enqueue(spectral *self, const ms_search *search, span cluster) {
    if (cluster.count > 1) {
        self->queue[self->tail++] = cluster;
        self->work_left += work_of_subtree(search, cluster);
    }
}

static void publish(const spectral *self, ms_search *search) {
    ms_search_offer(search, search->step.score);
    search->step.series[1] = search->step.clusters;
    search->progress = self->work_done / fmax(self->work_done + self->work_left, 1);
    search->finished =
        self->head == self->tail || search->step.clusters >= search->options.max_clusters;
}

static ms_status start(void *state, ms_search *search, ms_context *context) {
    spectral *self = state;
    int32_t nodes = search->objective->nodes;
    MS_TAKE(&self->pool, self->members, nodes);
    MS_TAKE(&self->pool, self->queue, 2 * (size_t)nodes);
    MS_TAKE(&self->pool, self->place, nodes);
    MS_TAKE(&self->pool, self->leaving, (size_t)nodes + 1);
    MS_TAKE(&self->pool, self->signs, nodes);
    MS_TAKE(&self->pool, self->product, nodes);
    MS_TAKE(&self->pool, self->fixed, nodes);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_blas_prepare(context));
    MS_TRY(ms_search_seed(search, context));
    int32_t *labels = self->members;
    MS_TRY(ms_labels_complete(search->labels, search->objective->graph, labels,
                              &search->step.clusters, context));
    ms_search_assign_all(search, labels);
    int32_t *first = self->leaving;
    ms_labels_group(search->labels, nodes, search->step.clusters, first, self->members);
    for (int32_t c = 0; c < search->step.clusters; c++)
        enqueue(self, search, (span){first[c], first[c + 1] - first[c]});
    MS_TRY(ms_score(search->objective, search->labels, &search->step.score, context));
    publish(self, search);
    return MS_OK;
}

/* Turns the eigenvector into signs. A cluster's pinned nodes go together, to the side they lean. */
static void take_signs(spectral *self, const int32_t *nodes, int32_t count, const int32_t *pins) {
    /* Entries that are zero but for rounding side with the first one that is not. */
    double noise = 1e-11 * ms_largest_magnitude(self->signs, (size_t)count);
    int32_t first = 0;
    while (first + 1 < count && fabs(self->signs[first]) <= noise)
        first++;
    double orientation = self->signs[first] < 0 ? -1 : 1;
    double lean = 0;
    for (int32_t i = 0; i < count; i++) {
        self->fixed[i] = pins && pins[nodes[i]] >= 0;
        lean += self->fixed[i] ? self->signs[i] : 0;
    }
    for (int32_t i = 0; i < count; i++)
        self->signs[i] = orientation * (self->fixed[i] ? lean : self->signs[i]) < -noise ? -1 : 1;
}

/* Completes the split that the signs suggest, and sets its gain, or 0 if it has none. */
static ms_status price_split(spectral *self, const ms_search *search, const ms_group *group,
                             const int32_t *nodes, bool tune, double *gain, ms_context *context) {
    take_signs(self, nodes, group->size, search->options.pins);
    if (tune && search->options.refine)
        MS_TRY(ms_group_tune(group, self->fixed, self->signs, context));
    ms_group_multiply(group, self->signs, self->product);
    *gain = ms_dot(self->signs, self->product, (size_t)group->size) / 2;
    /* With every sign alike, rounding alone leaves a gain that grows with the group. */
    *gain = *gain > 1e-13 * group->magnitude * group->size ? *gain : 0;
    return MS_OK;
}

/* The eigenvector would peel off one piece a step, which takes quadratic time. Where that is
 * bearable it is still preferred for signed weights, whose pieces may attract, and for layers,
 * between which pieces gain nothing by parting. */
static ms_status split_between_pieces(spectral *self, const ms_search *search,
                                      const ms_group *group, const int32_t *nodes, double *gain,
                                      ms_context *context) {
    enum { FEW = 128 };
    if (group->size <= FEW && !self->shattered)
        return MS_OK;
    int32_t pieces = ms_group_halve_pieces(group, self->leaving, self->signs);
    self->shattered |= pieces > FEW;
    bool pieces_repel = !search->objective->graph->info.is_signed && !group->terms;
    if (pieces == 1 || !(pieces_repel || self->shattered))
        return MS_OK;
    /* Tuning could only even the halves out, which later splits make pointless. */
    bool tune = !self->shattered || search->limits_clusters || search->options.pins;
    return price_split(self, search, group, nodes, tune, gain, context);
}

static ms_status find_split(spectral *self, ms_search *search, const ms_group *group,
                            const int32_t *nodes, double *gain, ms_context *context) {
    MS_TRY(split_between_pieces(self, search, group, nodes, gain, context));
    if (*gain > 0)
        return MS_OK;
    ms_random random = search->random;
    double eigenvalue = 0;
    MS_TRY(ms_group_eigenpair(group, &random, &eigenvalue, self->signs, context));
    if (eigenvalue > 1e-10 * group->magnitude) {
        MS_TRY(price_split(self, search, group, nodes, true, gain, context));
        search->step.series[0] = eigenvalue * search->objective->scale;
    }
    search->random = random;
    return MS_OK;
}

/* The side of the first member keeps the label. Both sides stay in rising order. */
static void split(spectral *self, ms_search *search, span cluster) {
    int32_t *nodes = self->members + cluster.first;
    int32_t staying = 0;
    int32_t left = 0;
    for (int32_t i = 0; i < cluster.count; i++)
        if (self->signs[i] == self->signs[0])
            nodes[staying++] = nodes[i];
        else
            self->leaving[left++] = nodes[i];
    for (int32_t i = 0; i < left; i++) {
        nodes[staying + i] = self->leaving[i];
        ms_search_assign(search, self->leaving[i], search->step.clusters);
    }
    search->step.clusters++;
    enqueue(self, search, (span){cluster.first, staying});
    enqueue(self, search, (span){cluster.first + staying, left});
}

static ms_status step(void *state, ms_search *search, ms_context *context) {
    spectral *self = state;
    span cluster = self->queue[self->head];
    const int32_t *nodes = self->members + cluster.first;
    double gain = 0;
    ms_group group;
    ms_status status =
        ms_group_init(&group, search->objective, nodes, cluster.count, self->place, context);
    if (status == MS_OK)
        status = find_split(self, search, &group, nodes, &gain, context);
    ms_group_release(&group);
    MS_TRY(status);
    self->head++;
    self->work_done += work_of_try(search, cluster);
    self->work_left -= work_of_subtree(search, cluster);
    if (gain > 0)
        split(self, search, cluster);
    search->step.score += gain * search->objective->scale;
    search->step.action = gain > 0 ? "split" : "indivisible";
    publish(self, search);
    return MS_OK;
}

const ms_method ms_method_spectral = {
    .info = {.name = "spectral",
             .summary = "split clusters in two by the leading eigenvector",
             .series = {{"eigenvalue", true}, {"clusters", false}}},
    .state_size = sizeof(spectral),
    .start = start,
    .step = step,
    .release = release,
};
