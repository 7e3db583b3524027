/* Write C_ij for the share of the runs that put i and j together. The parts of a run are called
 * blocks here, and those of the consensus clusters. The mean of C between a node and a cluster is
 * the mean, over the node's blocks, of the share of the cluster that lies in the block. So a list
 * of the clusters in each block stands in for C.
 *
 * Nodes move to the nearest cluster, as in k-means with C for inner products. When they have
 * settled, clusters that most runs join are merged, and parts that most runs set apart are split.
 */
#include "evidence/vote.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "measure/accumulator.h"
#include "measure/groups.h"

/* A block lists only the clusters that lie most in it, so that one giant block costs no more. */
enum { MOST_LISTED = 8, MOST_ROUNDS = 40, VISITS_PER_JOB = 1 << 17 };
/* Moves count as settled when no more than one node in this many still moves. */
enum { NODES_PER_UNSETTLED = 2000 };
/* Shares are single precision, so a smaller gain may be rounding. */
static const double least_gain = 1e-6;

typedef struct overlap {
    int32_t cluster;
    float share; /* of the cluster that lies in the block */
} overlap;

typedef struct block {
    overlap *overlaps; /* by falling share; there are always two, of which the second may be 0 */
    int32_t listed, size;
    int32_t new_label; /* of those who split off by this block in this round, or 0 */
} block;

typedef struct run_blocks {
    const int32_t *labels;
    block *blocks; /* by label */
    int32_t count;
} run_blocks;

typedef struct vote {
    const ms_ensemble *ensemble;
    int32_t *labels;
    run_blocks *runs; /* by run */
    int64_t jobs;
    int workers;
    /* These are of the labels as they were when the round began. */
    ms_groups clusters;
    ms_accumulator *sums; /* for each worker */
    double *affinity;     /* each node's mean C with its cluster, itself included */
    double *other_bound;  /* no other cluster has a higher mean C with the node than this */
    double *cohesion;     /* each cluster's mean affinity */
    double least_cohesion;
} vote;

static block *block_of(const vote *all, int32_t run, int32_t node) {
    return &all->runs[run].blocks[all->runs[run].labels[node]];
}

static bool find_blocks(vote *all, int32_t run, ms_pool *pool) {
    const int32_t *labels = all->ensemble->labels[run];
    int32_t count = 0;
    for (int32_t i = 0; i < all->ensemble->nodes; i++)
        count = MS_MAX(count, labels[i] + 1);
    block *blocks = MS_TAKE(pool, blocks, count);
    all->runs[run] = (run_blocks){labels, blocks, count};
    size_t room = (size_t)count;
    for (int32_t i = 0; blocks && i < all->ensemble->nodes; i++)
        if (labels[i] >= 0)
            room += ++blocks[labels[i]].size <= MOST_LISTED;
    overlap *overlaps = MS_TAKE(pool, overlaps, room);
    for (int32_t b = 0; !pool->failed && b < count; b++) {
        blocks[b].overlaps = overlaps;
        overlaps += MS_MIN(blocks[b].size, MOST_LISTED) + 1;
    }
    return !pool->failed;
}

static void list_overlap(block *owner, overlap added) {
    if (owner->listed == MOST_LISTED && added.share <= owner->overlaps[MOST_LISTED - 1].share)
        return;
    owner->listed += owner->listed < MOST_LISTED;
    int32_t place = owner->listed - 1;
    for (; place > 0 && owner->overlaps[place - 1].share < added.share; place--)
        owner->overlaps[place] = owner->overlaps[place - 1];
    owner->overlaps[place] = added;
}

/* Each worker adds whole numbers to its own part of `affinity`, so the order cannot matter. */
static ms_status count_runs(void *data, int64_t job, int worker, ms_context *context) {
    (void)context;
    const vote *all = data;
    const ms_groups *clusters = &all->clusters;
    ms_accumulator shared = all->sums[worker];
    double *coassigned = all->affinity + (size_t)worker * (size_t)all->ensemble->nodes;
    for (int64_t run = job; run < all->ensemble->count; run += all->jobs) {
        const int32_t *labels = all->ensemble->labels[run];
        block *blocks = all->runs[run].blocks;
        for (int32_t b = 0; b < all->runs[run].count; b++) {
            blocks[b].listed = blocks[b].new_label = 0;
            blocks[b].overlaps[1].share = 0;
        }
        for (int32_t c = 0; c < clusters->count; c++) {
            const int32_t *first = clusters->member + clusters->start[c];
            const int32_t *end = clusters->member + clusters->start[c + 1];
            for (const int32_t *node = first; node < end;) {
                const int32_t *alike = node;
                while (node < end && labels[*node] == labels[*alike])
                    node++;
                ms_accumulate(&shared, labels[*alike], (double)(node - alike));
            }
            for (const int32_t *node = first; node < end; node++)
                coassigned[*node] += shared.sum[labels[*node]];
            for (int32_t k = 0; k < shared.count; k++)
                list_overlap(
                    &blocks[shared.keys[k]],
                    (overlap){c, (float)(shared.sum[shared.keys[k]] / (double)(end - first))});
            ms_accumulator_clear(&shared);
        }
    }
    return MS_OK;
}

static ms_status count_votes(vote *all, ms_pool *pool, ms_context *context) {
    int32_t nodes = all->ensemble->nodes;
    const ms_groups *clusters = &all->clusters;
    MS_TRY(ms_groups_build(all->labels, nodes, NULL, pool, &all->clusters, context));
    memcpy(all->labels, clusters->of_node, (size_t)nodes * sizeof *all->labels);
    all->sums = ms_accumulators_take(pool, all->workers, nodes);
    MS_TAKE(pool, all->affinity, (size_t)all->workers * (size_t)nodes);
    MS_TAKE(pool, all->other_bound, nodes);
    MS_TAKE(pool, all->cohesion, clusters->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_parallel(count_runs, all, all->jobs, all->workers, NULL, context));
    for (size_t worker = 1; worker < (size_t)all->workers; worker++)
        ms_add_scaled(all->affinity, 1, all->affinity + worker * (size_t)nodes, (size_t)nodes);
    all->least_cohesion = 1;
    for (int32_t c = 0; c < clusters->count; c++) {
        double size = ms_group_size(clusters, c);
        for (int32_t i = clusters->start[c]; i < clusters->start[c + 1]; i++) {
            all->affinity[clusters->member[i]] /= size * all->ensemble->count;
            all->cohesion[c] += all->affinity[clusters->member[i]] / size;
        }
        all->least_cohesion = MS_MIN(all->least_cohesion, all->cohesion[c]);
    }
    return MS_OK;
}

/* Adds R times the node's mean C with each cluster, multiplied by `weight`. */
static void add_overlaps(const vote *all, int32_t node, double weight, ms_accumulator *sums) {
    for (int32_t run = 0; run < all->ensemble->count; run++) {
        const block *own = block_of(all, run, node);
        for (int32_t k = 0; k < own->listed; k++)
            ms_accumulate(sums, own->overlaps[k].cluster, weight * own->overlaps[k].share);
    }
}

/* Stores `other_bound` for a range of nodes, which spares most of them a closer look. */
static void bound_other_clusters(const vote *all, int32_t first, int32_t end) {
    double per_run = 1.0 / all->ensemble->count;
    for (const run_blocks *run = all->runs; run < all->runs + all->ensemble->count; run++)
        for (int32_t i = first; i < end; i++) {
            if (run->labels[i] < 0)
                continue;
            const overlap *top = run->blocks[run->labels[i]].overlaps;
            all->other_bound[i] += per_run * top[top->cluster == all->clusters.of_node[i]].share;
        }
}

static ms_status move_nodes(void *data, int64_t job, int worker, ms_context *context) {
    (void)context;
    const vote *all = data;
    int64_t nodes = all->ensemble->nodes;
    ms_accumulator sums = all->sums[worker];
    int32_t first = (int32_t)(job * nodes / all->jobs);
    int32_t end = (int32_t)((job + 1) * nodes / all->jobs);
    bound_other_clusters(all, first, end);
    for (int32_t i = first; i < end; i++) {
        if (all->labels[i] < 0)
            continue;
        double best = all->affinity[i] - all->cohesion[all->labels[i]] / 2 + least_gain;
        if (all->other_bound[i] - all->least_cohesion / 2 <= best)
            continue;
        add_overlaps(all, i, 1.0 / all->ensemble->count, &sums);
        for (int32_t k = 0; k < sums.count; k++) {
            double closeness = sums.sum[sums.keys[k]] - all->cohesion[sums.keys[k]] / 2;
            if (closeness > best) {
                best = closeness;
                all->labels[i] = sums.keys[k];
            }
        }
        ms_accumulator_clear(&sums);
    }
    return MS_OK;
}

/* Joins each cluster to the larger one with which its mean C is highest, if that is over a half.
 * One that has joined another is joined by none until the next round. */
static bool merge_clusters(const vote *all, int32_t *target) {
    const ms_groups *clusters = &all->clusters;
    ms_accumulator sums = all->sums[0];
    bool merged = false;
    for (int32_t c = 0; c < clusters->count; c++) {
        double weight = 1.0 / ms_group_size(clusters, c);
        double other_bound = 0;
        for (int32_t i = clusters->start[c]; i < clusters->start[c + 1]; i++)
            other_bound += weight * all->other_bound[clusters->member[i]];
        for (int32_t i = clusters->start[c]; other_bound > 0.5 && i < clusters->start[c + 1]; i++)
            add_overlaps(all, clusters->member[i], weight, &sums);
        double best = all->ensemble->count * (0.5 + least_gain);
        target[c] = c;
        for (int32_t k = 0; k < sums.count; k++) {
            int32_t other = sums.keys[k];
            if (other < c && target[other] == other && sums.sum[other] > best) {
                best = sums.sum[other];
                target[c] = other;
                merged = true;
            }
        }
        ms_accumulator_clear(&sums);
    }
    for (int32_t i = 0; merged && i < all->ensemble->nodes; i++)
        all->labels[i] = all->labels[i] < 0 ? -1 : target[all->labels[i]];
    return merged;
}

static bool lies_mostly_in(const vote *all, const block *part, int32_t cluster) {
    for (int32_t k = 0; k < part->listed; k++)
        if (part->overlaps[k].cluster == cluster)
            return 2.0 * part->overlaps[k].share * ms_group_size(&all->clusters, cluster) >
                   part->size + 0.5;
    return false;
}

/* A node leaves if most runs put it in a block that lies mostly in its cluster, but lacks the
 * cluster's most typical node. Returns the first such run, or -1. */
static int32_t run_that_parts(const vote *all, int32_t node, int32_t typical) {
    int32_t first = -1;
    int32_t votes = 0;
    for (int32_t run = all->ensemble->count - 1; run >= 0; run--) {
        const block *own = block_of(all, run, node);
        if (own != block_of(all, run, typical) &&
            lies_mostly_in(all, own, all->clusters.of_node[node])) {
            first = run;
            votes++;
        }
    }
    return 2 * (int64_t)votes > all->ensemble->count ? first : -1;
}

/* Those who leave by one block stay together. */
static bool split_clusters(const vote *all) {
    const ms_groups *clusters = &all->clusters;
    int32_t unused = clusters->count;
    for (int32_t c = 0; c < clusters->count; c++) {
        const int32_t *first = clusters->member + clusters->start[c];
        const int32_t *end = clusters->member + clusters->start[c + 1];
        int32_t typical = *first;
        for (const int32_t *node = first; node < end; node++)
            typical = all->affinity[*node] > all->affinity[typical] ? *node : typical;
        for (const int32_t *node = first; node < end; node++) {
            int32_t run = run_that_parts(all, *node, typical);
            if (run < 0)
                continue;
            block *leaving_by = block_of(all, run, *node);
            if (leaving_by->new_label == 0)
                leaving_by->new_label = unused++;
            all->labels[*node] = leaving_by->new_label;
        }
    }
    return unused > clusters->count;
}

static ms_status revise_labels(vote *all, ms_pool *pool, bool *changed, ms_context *context) {
    int32_t nodes = all->ensemble->nodes;
    int32_t *target = MS_TAKE(pool, target, all->clusters.count);
    if (!target)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_parallel(move_nodes, all, all->jobs, all->workers, NULL, context));
    int32_t moved = 0;
    for (int32_t i = 0; i < nodes; i++)
        moved += all->labels[i] != all->clusters.of_node[i];
    *changed = moved > nodes / NODES_PER_UNSETTLED;
    if (*changed)
        return MS_OK;
    memcpy(all->labels, all->clusters.of_node, (size_t)nodes * sizeof *all->labels);
    *changed = merge_clusters(all, target) || split_clusters(all);
    return MS_OK;
}

static void store_stability(const vote *all, double *stability) {
    for (int32_t i = 0; i < all->ensemble->nodes; i++) {
        stability[i] = NAN;
        if (all->labels[i] < 0)
            continue;
        double size = ms_group_size(&all->clusters, all->labels[i]);
        double alone = 0;
        for (int32_t run = 0; size == 1 && run < all->ensemble->count; run++)
            alone += block_of(all, run, i)->size == 1;
        stability[i] = size > 1 ? MS_MAX(all->affinity[i] * size - 1, 0) / (size - 1)
                                : alone / all->ensemble->count;
    }
}

static ms_status run_rounds(vote *all, int rounds, double *stability, ms_context *context) {
    ms_status status = MS_OK;
    for (bool changed = true; changed && status == MS_OK; rounds--) {
        ms_pool pool = {0};
        changed = false;
        status = count_votes(all, &pool, context);
        if (status == MS_OK && rounds > 0)
            status = revise_labels(all, &pool, &changed, context);
        if (status == MS_OK && !changed)
            store_stability(all, stability);
        ms_pool_release(&pool);
    }
    return status;
}

ms_status ms_vote(const ms_ensemble *ensemble, bool revise, int32_t *labels, double *stability,
                  ms_context *context) {
    vote all = {.ensemble = ensemble};
    all.labels = labels;
    all.jobs = MS_MIN((int64_t)ensemble->count * ensemble->nodes / VISITS_PER_JOB + 1, 1024);
    all.workers = ms_workers(context, all.jobs,
                             ms_accumulator_bytes(ensemble->nodes) +
                                 (size_t)ensemble->nodes * sizeof *all.affinity);
    ms_pool pool = {0};
    MS_TAKE(&pool, all.runs, ensemble->count);
    bool ready = !pool.failed;
    for (int32_t run = 0; ready && run < ensemble->count; run++)
        ready = find_blocks(&all, run, &pool);
    ms_status status = ready ? run_rounds(&all, revise ? MOST_ROUNDS : 0, stability, context)
                             : MS_FAIL_MEMORY(context);
    ms_pool_release(&pool);
    return status;
}
