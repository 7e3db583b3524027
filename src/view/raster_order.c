#include "view/raster_order.h"

#include <stdlib.h>

#include "base/context.h"
#include "measure/accumulator.h"

/* How a node strays from its own cluster. */
typedef struct wanderer {
    int32_t node;
    int32_t home,
        away;        /* its commonest cluster and its next, or its own again; later their ranks */
    int32_t stays;   /* the layers that it spends in `away` */
    int32_t arrival; /* the first layer in which it has a cluster */
    bool early;      /* most of those stays are in the first half of the layers */
} wanderer;

static wanderer follow(const ms_view_raster *raster, int32_t node, ms_accumulator *visits) {
    const ms_ensemble *all = &raster->ensemble;
    wanderer found = {node, raster->group[node], .away = raster->group[node]};
    for (int32_t layer = all->count; layer-- > 0;) {
        int32_t label = all->labels[layer][node];
        found.arrival = label >= 0 ? layer : found.arrival;
        if (label < 0 || label == found.home)
            continue;
        ms_accumulate(visits, label, 1);
        if (visits->sum[label] > found.stays) {
            found.stays++;
            found.away = label;
        }
    }
    ms_accumulator_clear(visits);
    int32_t early = 0;
    for (int32_t layer = 0; layer < all->count / 2; layer++)
        early += all->labels[layer][node] == found.away;
    found.early = raster->ordered && found.stays > 0 && 2 * early > found.stays;
    return found;
}

/* Two clusters, and how often a node goes from one to the other. */
typedef struct bond {
    int32_t ends[2], nodes;
} bond;

static int by_ends(const void *left, const void *right) {
    const bond *a = left, *b = right;
    return a->ends[0] != b->ends[0] ? a->ends[0] - b->ends[0] : a->ends[1] - b->ends[1];
}

static int by_strength(const void *left, const void *right) {
    const bond *a = left, *b = right;
    return a->nodes != b->nodes ? b->nodes - a->nodes : by_ends(a, b);
}

static size_t list_bonds(const ms_view_raster *raster, bond *bonds) {
    size_t listed = 0, count = 0;
    for (int32_t layer = 0; layer < raster->ensemble.count; layer++) {
        const int32_t *before = ms_view_raster_before(raster, layer);
        for (int32_t node = 0; before && node < raster->ensemble.nodes; node++) {
            int32_t from = before[node], to = raster->ensemble.labels[layer][node];
            if (from != to && from >= 0 && to >= 0)
                bonds[listed++] = (bond){{MS_MIN(from, to), MS_MAX(from, to)}, 1};
        }
    }
    qsort(bonds, listed, sizeof *bonds, by_ends);
    for (size_t i = 0; i < listed; i++)
        if (count > 0 && by_ends(&bonds[count - 1], &bonds[i]) == 0)
            bonds[count - 1].nodes++;
        else
            bonds[count++] = bonds[i];
    qsort(bonds, count, sizeof *bonds, by_strength);
    return count;
}

/* Clusters are strung into chains, each known by one of its members. */
typedef struct bead {
    int32_t chain, place, next; /* `next` is another member, in no order, or -1 */
    int32_t low, high;          /* for the one that a chain is known by: the places of its ends */
} bead;

static int32_t length_of(const bead *chain) {
    return chain->high - chain->low + 1;
}

/* Hangs the chain of `added` on that of `kept`, so that the two are as near as they can be. */
static void join_chains(bead *beads, const bead *kept, const bead *added) {
    int32_t name = kept->chain, first = added->chain;
    bead *chain = &beads[name], other = beads[first];
    bool below = chain->high - kept->place <= kept->place - chain->low;
    bool reversed = other.high - added->place < added->place - other.low;
    for (int32_t at = first, next; at >= 0; at = next) {
        int32_t distance =
            1 + (reversed ? other.high - beads[at].place : beads[at].place - other.low);
        next = beads[at].next;
        beads[at] = (bead){name, below ? chain->high + distance : chain->low - distance,
                           .next = chain->next};
        chain->next = at;
    }
    chain->high += below ? length_of(&other) : 0;
    chain->low -= below ? 0 : length_of(&other);
}

/* The strongest bonds join chains first, and the chains that remain follow each other. */
static ms_status rank_clusters(ms_view_raster *raster, ms_pool *pool, ms_context *context) {
    bond *bonds =
        MS_TAKE(pool, bonds, (size_t)raster->ensemble.nodes * (size_t)raster->ensemble.count);
    bead *beads = MS_TAKE(pool, beads, raster->clusters);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < raster->clusters; cluster++) {
        beads[cluster] = (bead){cluster, .next = -1};
        raster->rank[cluster] = -1;
    }
    size_t count = list_bonds(raster, bonds);
    for (const bond *at = bonds; at < bonds + count; at++) {
        const bead *one = &beads[at->ends[0]], *other = &beads[at->ends[1]];
        bool is_longer = length_of(&beads[one->chain]) >= length_of(&beads[other->chain]);
        if (one->chain != other->chain)
            join_chains(beads, is_longer ? one : other, is_longer ? other : one);
    }
    int32_t ranked = 0;
    for (int32_t cluster = 0; cluster < raster->clusters; cluster++) {
        if (raster->rank[cluster] >= 0)
            continue;
        const bead *chain = &beads[beads[cluster].chain];
        for (int32_t at = beads[cluster].chain; at >= 0; at = beads[at].next)
            raster->rank[at] = ranked + beads[at].place - chain->low;
        ranked += length_of(chain);
    }
    return MS_OK;
}

/* The longer a node is away, the nearer it stands to where it goes, so drift makes a staircase. */
static int by_place(const void *left, const void *right) {
    const wanderer *a = left, *b = right;
    if (a->home != b->home)
        return a->home - b->home;
    if (a->away != b->away)
        return a->away - b->away;
    if (a->early != b->early)
        return a->early - b->early;
    if (a->stays != b->stays)
        return a->away > a->home ? a->stays - b->stays : b->stays - a->stays;
    return a->arrival != b->arrival ? a->arrival - b->arrival : a->node - b->node;
}

static ms_status order(ms_view_raster *raster, ms_pool *pool, ms_context *context) {
    int32_t nodes = raster->ensemble.nodes;
    wanderer *wanderers = MS_TAKE(pool, wanderers, nodes);
    ms_accumulator visits = ms_accumulator_take(pool, raster->clusters);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < nodes; node++) {
        wanderers[node] = follow(raster, node, &visits);
        MS_TRY(ms_check_cancelled_at(node, context));
    }
    MS_TRY(rank_clusters(raster, pool, context));
    for (wanderer *at = wanderers; at < wanderers + nodes; at++) {
        at->away = at->home < 0 ? raster->clusters : raster->rank[at->away];
        at->home = at->home < 0 ? raster->clusters : raster->rank[at->home];
    }
    qsort(wanderers, (size_t)nodes, sizeof *wanderers, by_place);
    for (int32_t row = 0; row < nodes; row++) {
        raster->order[row] = wanderers[row].node;
        raster->row[wanderers[row].node] = row;
        raster->rows += raster->group[wanderers[row].node] >= 0;
    }
    raster->rows = raster->rows ? raster->rows : nodes;
    return MS_OK;
}

ms_status ms_view_order_raster(ms_view_raster *raster, ms_context *context) {
    ms_pool pool = {0};
    ms_status status = order(raster, &pool, context);
    ms_pool_release(&pool);
    return status;
}
