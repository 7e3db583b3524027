#include "optimize/constrain.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"

void ms_constrain_pins(ms_mover *mover, const ms_level *level, int32_t *labels) {
    int32_t *home = mover->first;     /* of each pin */
    int32_t *occupants = mover->list; /* of each label */
    bool *claimed = mover->queued;
    size_t size = (size_t)level->size;
    memset(home, -1, size * sizeof *home);
    memset(occupants, 0, size * sizeof *occupants);
    memset(claimed, 0, size * sizeof *claimed);
    for (size_t i = 0; i < size; i++) {
        int32_t pin = level->pin[i];
        bool founds = pin >= 0 && home[pin] < 0 && !claimed[labels[i]];
        if (founds) {
            home[pin] = labels[i];
            claimed[labels[i]] = true;
        }
        occupants[labels[i]] += pin < 0 || founds;
    }
    int32_t vacant = 0;
    for (size_t i = 0; i < size; i++) {
        int32_t pin = level->pin[i];
        if (pin < 0)
            continue;
        for (; home[pin] < 0; vacant++)
            home[pin] = occupants[vacant] == 0 ? vacant : -1;
        labels[i] = home[pin];
    }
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

static void weigh_partner(const ms_level *level, merger *offer, int32_t partner, double link) {
    int rank = level->model.rank;
    if (partner == offer->cluster || (level->pin[partner] >= 0 && level->pin[offer->cluster] >= 0))
        return;
    double pull[MS_MAX_RANK] = {0};
    ms_mover_pull(level, level->mass + (size_t)offer->cluster * (size_t)rank, rank, pull);
    double loss = ms_mover_null(pull, level->mass + (size_t)partner * (size_t)rank, rank) - link;
    if (loss < offer->key)
        *offer = (merger){loss, offer->cluster, partner};
}

/* Finds each cluster's cheapest merger: with a neighbour, or with a stranger that is small. */
static void list_mergers(const ms_level *clusters, merger *by_size, merger *offers) {
    int32_t count = clusters->size;
    for (int32_t c = 0; c < count; c++)
        by_size[c] = (merger){clusters->members[c], c, -1};
    qsort(by_size, (size_t)count, sizeof *by_size, by_rising_key);
    int32_t free_place = 0;
    while (free_place + 1 < count && clusters->pin[by_size[free_place].cluster] >= 0)
        free_place++;
    for (int32_t i = 0; i < count; i++) {
        offers[i] = (merger){INFINITY, by_size[i].cluster, -1};
        ms_arcs arcs = ms_level_arcs(clusters, offers[i].cluster);
        for (int32_t k = 0; k < arcs.count; k++)
            weigh_partner(clusters, &offers[i], arcs.node[k], arcs.weight[k]);
        /* Pairing by size lets a round merge many strangers, and not all into one. */
        for (int32_t j = MS_MAX(i - 1, 0); j < MS_MIN(i + 2, count); j++)
            weigh_partner(clusters, &offers[i], by_size[j].cluster, 0);
        if (offers[i].partner < 0)
            weigh_partner(clusters, &offers[i], by_size[free_place].cluster, 0);
    }
    qsort(offers, (size_t)count, sizeof *offers, by_rising_key);
}

/* Takes the cheapest mergers that share no cluster, and returns how many. */
static int32_t choose_mergers(const ms_level *clusters, const merger *offers, bool *busy,
                              int32_t *target) {
    const ms_model *model = &clusters->model;
    int32_t small = 0;
    for (int32_t c = 0; c < clusters->size; c++) {
        small += clusters->members[c] < model->min_size;
        target[c] = c;
        busy[c] = false;
    }
    int32_t excess = clusters->size - model->max_clusters;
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

static ms_status merge(ms_mover *mover, const ms_level *level, int32_t *labels, ms_level pair[2],
                       ms_pool *pool, ms_context *context) {
    int32_t count = ms_compact(labels, level->size, level->size, mover->scratch);
    merger *by_size = MS_TAKE(pool, by_size, count);
    merger *offers = MS_TAKE(pool, offers, count);
    int32_t *target = MS_TAKE(pool, target, count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_mover_contract(mover, level, labels, count, &pair[0], context));
    for (int now = 0;; now = !now) {
        MS_TRY(ms_check_cancelled(context));
        list_mergers(&pair[now], by_size, offers);
        if (choose_mergers(&pair[now], offers, mover->queued, target) == 0)
            return MS_OK;
        count = ms_compact(target, count, count, mover->scratch);
        for (int32_t i = 0; i < level->size; i++)
            labels[i] = target[labels[i]];
        MS_TRY(ms_mover_contract(mover, &pair[now], target, count, &pair[!now], context));
    }
}

/* Pinned clusters cannot merge, so one that is too small takes free nodes from the others: first
 * its own neighbours, then any. */
static void top_up(ms_mover *mover, const ms_level *level, int32_t *labels) {
    int32_t least = level->model.min_size;
    int32_t *members = mover->members;
    for (int any = 0; any < 2; any++)
        for (int32_t i = 0; i < level->size; i++) {
            ms_arcs arcs = ms_level_arcs(level, i);
            int32_t own = labels[i];
            for (int32_t k = 0; members[own] < least && k < (any ? level->size : arcs.count); k++) {
                int32_t other = any ? k : arcs.node[k];
                if (level->pin[other] >= 0 || (!any && arcs.weight[k] <= 0) ||
                    members[labels[other]] - level->members[other] < least)
                    continue;
                members[labels[other]] -= level->members[other];
                members[own] += level->members[other];
                labels[other] = own;
            }
        }
}

ms_status ms_constrain_sizes(ms_mover *mover, const ms_level *level, int32_t *labels,
                             ms_context *context) {
    ms_mover_load(mover, level, labels, mover->marks);
    if (ms_mover_is_feasible(mover))
        return MS_OK;
    ms_pool pool = {0};
    ms_level pair[2] = {0};
    ms_status status = merge(mover, level, labels, pair, &pool, context);
    ms_level_release(&pair[0]);
    ms_level_release(&pair[1]);
    ms_pool_release(&pool);
    MS_TRY(status);
    ms_mover_load(mover, level, labels, mover->marks);
    if (!ms_mover_is_feasible(mover)) {
        top_up(mover, level, labels);
        ms_mover_load(mover, level, labels, mover->marks);
    }
    return MS_OK;
}

bool ms_constrain_offer(ms_search *search, const ms_mover *mover) {
    bool feasible = ms_mover_is_feasible(mover);
    search->step.score = ms_mover_score(mover);
    search->step.clusters = mover->clusters;
    ms_level_publish(search, mover->labels);
    if (feasible)
        ms_search_offer(search, search->step.score);
    return feasible;
}

static ms_status constrain(ms_search *search, const int32_t *graph_labels, ms_level *level,
                           ms_mover *mover, ms_context *context) {
    MS_TRY(ms_level_from_search(level, search, context));
    MS_TRY(ms_mover_init(mover, level, context));
    int32_t *labels = MS_TAKE(&mover->pool, labels, level->size);
    if (!labels)
        return MS_FAIL_MEMORY(context);
    ms_level_import(search, graph_labels, labels);
    ms_constrain_pins(mover, level, labels);
    MS_TRY(ms_constrain_sizes(mover, level, labels, context));
    if (search->options.initial_count == 0 && !search->options.random_start) {
        /* The free nodes were given no place, so let each find one among the pinned clusters. */
        level->model.max_clusters = mover->clusters;
        mover->random = search->random;
        ms_mover_queue_all(mover);
        MS_TRY(ms_mover_settle(mover, INT32_MAX, context));
    }
    ms_compact(labels, level->size, level->size, mover->scratch);
    ms_level_publish(search, labels);
    return MS_OK;
}

ms_status ms_constrain_and_publish(ms_search *search, const int32_t *graph_labels,
                                   ms_context *context) {
    ms_level level = {0};
    ms_mover mover = {0};
    ms_status status = constrain(search, graph_labels, &level, &mover, context);
    ms_pool_release(&mover.pool);
    ms_level_release(&level);
    return status;
}
