#include "optimize/multilevel/constrain.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"

ms_status ms_constrain_pins(const ms_quotient *quotient, int32_t *labels, ms_context *context) {
    if (!quotient->model.pinned)
        return MS_OK;
    size_t size = (size_t)quotient->size;
    ms_pool pool = {0};
    int32_t *home = MS_TAKE(&pool, home, size);           /* of each pin */
    int32_t *occupants = MS_TAKE(&pool, occupants, size); /* of each label */
    bool *claimed = MS_TAKE(&pool, claimed, size);
    if (pool.failed) {
        ms_pool_release(&pool);
        return MS_FAIL_MEMORY(context);
    }
    memset(home, -1, size * sizeof *home);
    for (size_t i = 0; i < size; i++) {
        int32_t pin = quotient->pin[i];
        bool founds = pin >= 0 && home[pin] < 0 && !claimed[labels[i]];
        if (founds) {
            home[pin] = labels[i];
            claimed[labels[i]] = true;
        }
        occupants[labels[i]] += pin < 0 || founds;
    }
    int32_t vacant = 0;
    for (size_t i = 0; i < size; i++) {
        int32_t pin = quotient->pin[i];
        if (pin < 0)
            continue;
        for (; home[pin] < 0; vacant++)
            home[pin] = occupants[vacant] == 0 ? vacant : -1;
        labels[i] = home[pin];
    }
    ms_pool_release(&pool);
    return MS_OK;
}

ms_status ms_constrain_import(const ms_search *search, const ms_quotient *quotient,
                              const int32_t *graph_labels, int32_t *labels, ms_context *context) {
    ms_quotient_import(search, graph_labels, labels);
    return ms_constrain_pins(quotient, labels, context);
}

typedef struct merger {
    double key; /* the lowest goes first */
    int32_t cluster, partner;
} merger;

static int by_rising_key(const void *left, const void *right) {
    const merger *a = left;
    const merger *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->cluster - b->cluster;
}

static void weigh_partner(const ms_quotient *quotient, merger *offer, int32_t partner,
                          double link) {
    if (partner == offer->cluster ||
        (quotient->pin[partner] >= 0 && quotient->pin[offer->cluster] >= 0))
        return;
    double loss = ms_quotient_null(quotient, offer->cluster, partner) - link;
    if (loss < offer->key)
        *offer = (merger){loss, offer->cluster, partner};
}

/* In unordered layers, the clusters that have the same nodes elsewhere are neighbours too. A few of
 * those nodes are enough to find them. */
static void weigh_coupled(const ms_quotient *clusters, merger *offer) {
    enum { ENOUGH_TIES = 4 };
    const ms_masses *masses = &clusters->sparse;
    ms_mass_list ties = ms_quotient_ties(clusters, offer->cluster);
    for (int taken = 0; ties.begin < ties.end && taken < ENOUGH_TIES; taken++) {
        const size_t *first = masses->first_holder + (ties.begin++)->dimension;
        for (size_t k = first[0]; k < first[1]; k++)
            weigh_partner(clusters, offer, masses->holders[k], 0);
    }
}

/* Finds each cluster's cheapest merger: with a neighbour, or with a non-neighbour that is small. */
static void list_mergers(const ms_quotient *clusters, merger *by_size, merger *offers) {
    int32_t count = clusters->size;
    for (int32_t c = 0; c < count; c++)
        by_size[c] = (merger){clusters->members[c], c, -1};
    qsort(by_size, (size_t)count, sizeof *by_size, by_rising_key);
    int32_t free_place = 0;
    while (free_place + 1 < count && clusters->pin[by_size[free_place].cluster] >= 0)
        free_place++;
    for (int32_t i = 0; i < count; i++) {
        offers[i] = (merger){INFINITY, by_size[i].cluster, -1};
        ms_float_row arcs = ms_quotient_row(clusters, offers[i].cluster);
        for (int32_t k = 0; k < arcs.count; k++)
            weigh_partner(clusters, &offers[i], arcs.node[k], arcs.weight[k]);
        weigh_coupled(clusters, &offers[i]);
        /* Pairing by size lets a round merge many non-neighbours, and not all into one. */
        for (int32_t j = MS_MAX(i - 1, 0); j < MS_MIN(i + 2, count); j++)
            weigh_partner(clusters, &offers[i], by_size[j].cluster, 0);
        if (offers[i].partner < 0)
            weigh_partner(clusters, &offers[i], by_size[free_place].cluster, 0);
    }
    qsort(offers, (size_t)count, sizeof *offers, by_rising_key);
}

/* Takes the cheapest mergers that share no cluster, and returns how many. */
static int32_t choose_mergers(const ms_quotient *clusters, const merger *offers, bool *busy,
                              int32_t *target) {
    const ms_model *model = &clusters->model;
    int32_t small = 0;
    for (int32_t c = 0; c < clusters->size; c++) {
        small += clusters->members[c] < model->min_size;
        target[c] = c;
        busy[c] = false;
    }
    int32_t excess = clusters->size - model->max_clusters;
    /* A quarter of the need at a time, so that the later mergers are priced afresh. */
    int32_t wanted = (MS_MAX(excess, small) + 3) / 4;
    int32_t taken = 0;
    for (int32_t i = 0; i < clusters->size && taken < wanted; i++) {
        int32_t cluster = offers[i].cluster;
        int32_t partner = offers[i].partner;
        if (partner < 0 || busy[cluster] || target[partner] != partner ||
            (excess <= small && clusters->members[cluster] >= model->min_size))
            continue;
        /* A cluster may take in many, but only one pin. */
        if (clusters->pin[cluster] >= 0 && busy[partner])
            continue;
        target[cluster] = partner;
        busy[cluster] = busy[partner] = true;
        taken++;
    }
    return taken;
}

static ms_status merge(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                       ms_quotient pair[2], ms_pool *pool, ms_context *context) {
    int32_t count = ms_cycle_compact(cycle, labels, quotient->size, quotient->size);
    merger *by_size = MS_TAKE(pool, by_size, count);
    merger *offers = MS_TAKE(pool, offers, count);
    int32_t *target = MS_TAKE(pool, target, count);
    bool *busy = MS_TAKE(pool, busy, count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_contract(&cycle->contractor, quotient, labels, count, &pair[0], context));
    for (int now = 0;; now = !now) {
        MS_TRY(ms_check_cancelled(context));
        list_mergers(&pair[now], by_size, offers);
        if (choose_mergers(&pair[now], offers, busy, target) == 0)
            return MS_OK;
        count = ms_cycle_compact(cycle, target, count, count);
        for (int32_t i = 0; i < quotient->size; i++)
            labels[i] = target[labels[i]];
        MS_TRY(ms_contract(&cycle->contractor, &pair[now], target, count, &pair[!now], context));
    }
}

/* Pinned clusters cannot merge, so one that is too small takes free nodes from the others: first
 * its own neighbours, then any. */
static void top_up(ms_mover *mover, const ms_quotient *quotient, int32_t *labels) {
    int32_t least = quotient->model.min_size;
    int32_t *members = mover->members;
    for (int any = 0; any < 2; any++)
        for (int32_t i = 0; i < quotient->size; i++) {
            ms_float_row arcs = ms_quotient_row(quotient, i);
            int32_t own = labels[i];
            for (int32_t k = 0; members[own] < least && k < (any ? quotient->size : arcs.count);
                 k++) {
                int32_t other = any ? k : arcs.node[k];
                if (quotient->pin[other] >= 0 ||
                    (!any && ms_quotient_arc_weight(quotient, i, arcs, k) <= 0) ||
                    members[labels[other]] - quotient->members[other] < least)
                    continue;
                members[labels[other]] -= quotient->members[other];
                members[own] += quotient->members[other];
                labels[other] = own;
            }
        }
}

ms_status ms_constrain_sizes(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                             ms_context *context) {
    ms_mover *mover = &cycle->mover;
    ms_mover_load(mover, quotient, labels, NULL);
    if (ms_mover_is_feasible(mover))
        return MS_OK;
    ms_pool pool = {0};
    ms_quotient pair[2] = {0};
    ms_status status = merge(cycle, quotient, labels, pair, &pool, context);
    ms_quotient_release(&pair[0]);
    ms_quotient_release(&pair[1]);
    ms_pool_release(&pool);
    MS_TRY(status);
    ms_mover_load(mover, quotient, labels, NULL);
    if (!ms_mover_is_feasible(mover)) {
        top_up(mover, quotient, labels);
        ms_mover_load(mover, quotient, labels, NULL);
    }
    return MS_OK;
}

bool ms_constrain_offer(ms_search *search, const ms_mover *mover) {
    bool feasible = ms_mover_is_feasible(mover);
    search->step.score = ms_mover_score(mover);
    search->step.clusters = mover->clusters;
    ms_quotient_publish(search, mover->labels);
    if (feasible)
        ms_search_offer(search, search->step.score);
    return feasible;
}

static ms_status constrain(ms_search *search, const int32_t *graph_labels, ms_quotient *quotient,
                           ms_cycle *cycle, ms_context *context) {
    ms_mover *mover = &cycle->mover;
    MS_TRY(ms_quotient_from_search(quotient, search, context));
    MS_TRY(ms_cycle_init(cycle, quotient, context));
    int32_t *labels = MS_TAKE(&cycle->pool, labels, quotient->size);
    if (!labels)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_constrain_import(search, quotient, graph_labels, labels, context));
    MS_TRY(ms_constrain_sizes(cycle, quotient, labels, context));
    if (search->options.initial_count == 0 && !search->options.random_start) {
        /* The free nodes were given no place, so let each find one among the pinned clusters. */
        quotient->model.max_clusters = mover->clusters;
        mover->random = search->random;
        ms_mover_queue_all(mover);
        MS_TRY(ms_mover_settle(mover, INT32_MAX, context));
    }
    ms_cycle_compact(cycle, labels, quotient->size, quotient->size);
    ms_quotient_publish(search, labels);
    return MS_OK;
}

ms_status ms_constrain_and_publish(ms_search *search, const int32_t *graph_labels,
                                   ms_context *context) {
    ms_quotient quotient = {0};
    ms_cycle cycle = {0};
    ms_status status = constrain(search, graph_labels, &quotient, &cycle, context);
    ms_cycle_release(&cycle);
    ms_quotient_release(&quotient);
    return status;
}
