/* Two edges at a time trade ends, unless that makes a loop or repeats an
 * edge. Only edges of one sign and from one side trade, and each keeps its weight. */
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/edges.h"
#include "evidence/null.h"

enum { KINDS = 4, TRADES_PER_EDGE = 3, MOST_SWEEPS = 60, AHEAD = 8 };

typedef struct fit {
    ms_edge_list list;
    int32_t start[KINDS + 1]; /* the list is in order of kind */
} fit;

/* The pairs that are joined: one bit for each if that is smaller, or else a hash set. */
typedef struct pair_set {
    uint64_t *words;
    uint64_t nodes;
    size_t mask; /* 0 for bits */
    bool directed;
} pair_set;

static inline uint64_t key_of(const pair_set *set, int32_t from, int32_t to) {
    int32_t first = set->directed ? from : MS_MIN(from, to);
    return (uint64_t)first * set->nodes + (uint64_t)(from ^ to ^ first);
}

static inline size_t home_of(const pair_set *set, uint64_t key) {
    return set->mask ? (key * 0x9e3779b97f4a7c15U) >> 28 & set->mask : key / 64;
}

/* Only a loop has the key 0, which marks an empty slot. */
static inline size_t slot_of(const pair_set *set, uint64_t key) {
    size_t slot = home_of(set, key);
    while (set->words[slot] && set->words[slot] != key)
        slot = (slot + 1) & set->mask;
    return slot;
}

static inline bool contains(const pair_set *set, uint64_t key) {
    return set->mask ? set->words[slot_of(set, key)] != 0 : set->words[key / 64] >> key % 64 & 1;
}

static inline void insert(const pair_set *set, uint64_t key) {
    if (set->mask)
        set->words[slot_of(set, key)] = key;
    else
        set->words[key / 64] |= (uint64_t)1 << key % 64;
}

static inline void erase(const pair_set *set, uint64_t key) {
    if (!set->mask) {
        set->words[key / 64] &= ~((uint64_t)1 << key % 64);
        return;
    }
    size_t hole = slot_of(set, key);
    for (size_t slot = (hole + 1) & set->mask; set->words[slot]; slot = (slot + 1) & set->mask)
        if (((slot - home_of(set, set->words[slot])) & set->mask) >= ((slot - hole) & set->mask)) {
            set->words[hole] = set->words[slot];
            hole = slot;
        }
    set->words[hole] = 0;
}

static pair_set take_set(const ms_graph *graph, size_t edges, ms_pool *pool) {
    size_t slots = 64;
    while (slots < 4 * edges)
        slots *= 2;
    pair_set set = {.nodes = (uint64_t)graph->info.nodes, .directed = graph->info.directed};
    size_t words = set.nodes * set.nodes / 64 + 1;
    set.mask = words <= 2 * slots ? 0 : slots - 1;
    MS_TAKE(pool, set.words, set.mask ? slots : words);
    return set;
}

static inline bool trade(const pair_set *set, ms_edge *left, ms_edge *right) {
    if (left->from == right->to || right->from == left->to)
        return false;
    uint64_t first = key_of(set, left->from, right->to);
    uint64_t second = key_of(set, right->from, left->to);
    if (contains(set, first) || contains(set, second))
        return false;
    erase(set, key_of(set, left->from, left->to));
    erase(set, key_of(set, right->from, right->to));
    insert(set, first);
    insert(set, second);
    int32_t to = left->to;
    left->to = right->to;
    right->to = to;
    return true;
}

typedef struct chain {
    pair_set set;
    bool flips; /* an edge's ends may change places */
    ms_random random;
} chain;

static inline ms_edge *draw_partner(chain *state, ms_edge *edges, int32_t count) {
    ms_edge *partner = edges + ms_random_below(&state->random, count);
    __builtin_prefetch(partner);
    return partner;
}

/* Offers each edge one trade, and returns how many were made. The partners are drawn, and the slots
 * that they will need fetched, a few edges ahead. */
static int64_t sweep(chain *shared, ms_edge *edges, int32_t count) {
    chain state = *shared;
    const pair_set *set = &state.set;
    ms_edge *partners[2 * AHEAD];
    for (int k = 0; k < 2 * AHEAD; k++)
        partners[k] = draw_partner(&state, edges, count);
    int64_t trades = 0;
    for (int64_t k = 0; k < count; k++) {
        ms_edge *left = &edges[MS_MIN(k + AHEAD, count - 1)];
        const ms_edge *right = partners[(k + AHEAD) % (2L * AHEAD)];
        int32_t flip =
            -(int32_t)(ms_random_bits(&state.random) & state.flips) & (left->from ^ left->to);
        left->from ^= flip;
        left->to ^= flip;
        __builtin_prefetch(&set->words[home_of(set, key_of(set, left->from, right->to))]);
        __builtin_prefetch(&set->words[home_of(set, key_of(set, right->from, left->to))]);
        __builtin_prefetch(&set->words[home_of(set, key_of(set, left->from, left->to))]);
        __builtin_prefetch(&set->words[home_of(set, key_of(set, right->from, right->to))]);
        trades += trade(set, &edges[k], partners[k % (2L * AHEAD)]);
        partners[k % (2L * AHEAD)] = draw_partner(&state, edges, count);
    }
    *shared = state;
    return trades;
}

/* The second sweep, which is already far from the start, shows how many are needed. Stopping at a
 * count of trades instead would favour the graphs that allow many. */
static ms_status mix(chain *state, ms_edge *edges, int32_t count, ms_context *context) {
    int64_t sweeps = 2;
    for (int64_t done = 0; count > 1 && done < sweeps; done++) {
        MS_TRY(ms_check_cancelled(context));
        int64_t trades = sweep(state, edges, count);
        if (done == 1)
            sweeps =
                MS_MIN(MOST_SWEEPS, 1 + (TRADES_PER_EDGE * (int64_t)count + 1000) / (trades + 1));
    }
    return MS_OK;
}

static ms_status draw(const ms_subject *subject, const void *fitted, ms_random *random,
                      ms_pool *scratch, ms_graph **graph, ms_context *context) {
    const fit *model = fitted;
    const ms_graph_info *info = &subject->graph->info;
    ms_edge_list list = ms_edge_list_copy(&model->list, scratch);
    chain state = {take_set(subject->graph, list.count, scratch),
                   !info->directed && !info->bipartite, *random};
    if (scratch->failed)
        return MS_FAIL_MEMORY(context);
    for (size_t k = 0; k < list.count; k++)
        insert(&state.set, key_of(&state.set, list.edges[k].from, list.edges[k].to));
    for (int kind = 0; kind < KINDS; kind++)
        MS_TRY(mix(&state, list.edges + model->start[kind],
                   model->start[kind + 1] - model->start[kind], context));
    *random = state.random;
    return ms_edge_list_graph(&list, subject->graph, graph, context);
}

static ms_status fit_edges(const ms_subject *subject, ms_pool *pool, const void **fitted,
                           ms_context *context) {
    const ms_graph *graph = subject->graph;
    fit *model = MS_TAKE(pool, model, 1);
    if (!model)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_edge_list_build(graph, false, pool, &model->list, context));
    ms_edge *edges = model->list.edges;
    int32_t placed = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        for (size_t k = (size_t)placed; k < model->list.count; k++) {
            ms_edge edge = edges[k];
            if (2 * (edge.weight < 0) + (graph->sides && graph->sides[edge.from]) == kind) {
                edges[k] = edges[placed];
                edges[placed++] = edge;
            }
        }
        model->start[kind + 1] = placed;
    }
    *fitted = model;
    return MS_OK;
}

const ms_null_model ms_rewire_null = {
    {"rewire", "edges swapped, keeping each node's degree"}, false, fit_edges, draw};
