#include "optimize/multilevel/batch.h"

#include <stdlib.h>

#include "base/context.h"
#include "optimize/multilevel/visit.h"

enum {
    BATCHES = 128,       /* in a sweep: so few nodes of one batch are neighbours */
    JOBS_PER_WORKER = 4, /* in a batch */
    LEAST_JOB_WORK = 1 << 11,
    MOST_RIVALS = 7,
    MOST_SLOT_BITS = 16, /* of a scout's table */
    LEAST_SLOT_BITS = 10,
    SPARE_SLOT_BITS = 2, /* it is at most a quarter full */
    UNDECIDED = -1,
    NO_LABEL = -1
};

/* A neighbour in the same batch, which may move first. */
typedef struct rival {
    int32_t node, label;
    float weight;
} rival;

typedef struct proposal {
    int32_t node;
    int32_t to; /* or UNDECIDED, to have the node visited in its turn */
    double own_link, link;
    int32_t rival_count;
    rival rivals[MOST_RIVALS];
} proposal;

/* A worker's links, to the clusters around one node only: a hash table that stays in the cache. */
typedef struct scout {
    ms_links links;
    int32_t *labels; /* of each slot, and NO_LABEL between uses */
} scout;

typedef struct batch {
    ms_mover *mover;
    const int32_t *nodes;
    int32_t count;
    uint64_t *holds; /* a bit for each node of the quotient */
    int64_t jobs;
    proposal *proposals; /* those of a job lie where its nodes do */
    int32_t *proposed;   /* by each job */
    scout *scouts;
} batch;

static int64_t work_of_visits(const ms_quotient *quotient, int32_t visits) {
    return ms_quotient_work(quotient) / quotient->size * visits;
}

bool ms_batches_pay(const ms_quotient *quotient, int32_t visits) {
    return ms_quotient_is_large(quotient) && quotient->model.rank != MS_SPARSE &&
           visits >= quotient->size / BATCHES;
}

MS_INLINE int32_t find_slot(const scout *self, int32_t label, int bits) {
    const uint32_t golden = 0x9e3779b9U;
    uint32_t slot = (uint32_t)label * golden >> (32 - bits);
    /* A product, as compilers would branch on each factor, and only a collision is rare. */
    while ((int64_t)(self->labels[slot] - label) * (self->labels[slot] - NO_LABEL) != 0)
        slot = (slot + 1) & ((1U << bits) - 1);
    self->labels[slot] = label;
    return (int32_t)slot;
}

/* Notes the node's rivals, and wakes its neighbours as the move would. */
MS_INLINE void prepare_move(const batch *self, const ms_mover *mover, ms_float_row arcs,
                            proposal *move) {
    int32_t rivals = 0;
    for (int32_t k = 0; k < arcs.count; k++) {
        uint32_t other = (uint32_t)arcs.node[k];
        if (self->holds[other / 64] >> other % 64 & 1 && rivals++ < MOST_RIVALS)
            move->rivals[rivals - 1] = (rival){arcs.node[k], mover->labels[other], arcs.weight[k]};
    }
    move->rival_count = rivals;
    if (rivals > MOST_RIVALS)
        move->to = UNDECIDED;
    if (move->to == UNDECIDED || mover->full_sweep)
        return;
    /* Only a new mark is written to the shared flags, as writing takes them from other caches. */
    bool unread = false;
    for (int32_t k = 0; k < arcs.count; k++) {
        bool *queued = &mover->queued[arcs.node[k]];
        bool is_asleep = !__atomic_load_n(queued, __ATOMIC_RELAXED);
        bool wakes = ms_move_wakes(mover, arcs.node[k], move->to) & is_asleep;
        __atomic_store_n(wakes ? queued : &unread, true, __ATOMIC_RELAXED);
    }
}

/* Lists the clusters of the node's neighbours. Returns whether its own is worth more than all its
 * other arcs together, as it is for most nodes after the first rounds. */
MS_INLINE bool is_anchored(const ms_mover *mover, int32_t node, ms_float_row arcs, int32_t *around,
                           int rank) {
    const ms_model *model = &mover->quotient->model;
    int32_t own = mover->labels[node];
    int64_t inside = 0, all = 0;
    for (int32_t k = 0; k < arcs.count; k++) {
        int64_t weight = (int64_t)arcs.weight[k];
        around[k] = mover->labels[arcs.node[k]];
        inside += weight & -(int64_t)(around[k] == own);
        all += weight;
    }
    return !model->attracts && !model->repels &&
           ms_weigh_staying(mover->quotient, &mover->links, node, own, (double)inside, rank)
                   .worth >= (double)(all - inside);
}

/* Turns the listed clusters into slots with their links and masses, and returns their count. The
 * slot of the node's own cluster follows them. */
MS_INLINE int32_t gather_slots(const scout *own, const ms_mover *mover, int32_t node,
                               ms_float_row arcs, int bits, int rank) {
    const ms_links *links = &own->links;
    int32_t count = 0;
    for (; count < arcs.count; count++) {
        __builtin_prefetch(ms_links_mass(&mover->links, links->touched[count], rank));
        links->touched[count] = find_slot(own, links->touched[count], bits);
        ms_links_add(links, links->touched[count], arcs.weight[count], rank);
    }
    if (mover->quotient->model.attracts) {
        ms_random random = ms_random_seeded(mover->random.state, (uint64_t)node);
        links->touched[count] = find_slot(own, ms_draw_stranger(mover, &random), bits);
        ms_links_add(links, links->touched[count++], MS_TOKEN_LINK, rank);
    }
    links->touched[count] = find_slot(own, mover->labels[node], bits);
    for (int32_t k = 0; k <= count; k++)
        for (int r = 0; r < rank; r++)
            ms_links_mass(links, links->touched[k], rank)[r] =
                ms_links_mass(&mover->links, own->labels[links->touched[k]], rank)[r];
    return count;
}

/* Returns whether the node may have a better place. */
MS_INLINE bool propose(const batch *self, const scout *own, ms_mover *mover, int32_t node,
                       proposal *move, int rank) {
    const ms_quotient *quotient = mover->quotient;
    if (!ms_may_leave(mover, node))
        return false;
    ms_float_row arcs = ms_quotient_row_at_rank(quotient, node, rank);
    int bits =
        MS_MAX(32 - __builtin_clz((unsigned)arcs.count + 2) + SPARE_SLOT_BITS, LEAST_SLOT_BITS);
    move->node = node;
    move->to = UNDECIDED;
    if (bits > MOST_SLOT_BITS)
        return true;
    const ms_links *links = &own->links;
    if (is_anchored(mover, node, arcs, links->touched, rank))
        return false;
    int32_t count = gather_slots(own, mover, node, arcs, bits, rank);
    int32_t home = links->touched[count];
    ms_verdict best = ms_choose_cluster(mover, links, node, home, count, 0, false, false, rank);
    bool opens = best.prefers_none && ms_may_open(mover, node);
    if (best.slot != home && !opens) {
        move->to = own->labels[best.slot];
        move->own_link = best.own_link;
        move->link = best.worth + ms_null_with(quotient, links, node, best.slot, rank);
        prepare_move(self, mover, arcs, move);
    }
    for (int32_t k = 0; k <= count; k++)
        own->labels[links->touched[k]] = NO_LABEL;
    return best.slot != home || opens;
}

MS_INLINE int32_t scout_nodes(const batch *self, scout own, ms_span span, int rank) {
    ms_mover mover = *self->mover; /* on the stack, so that it can stay in registers */
    int32_t count = 0;
    for (int32_t i = span.begin; i < span.end; i++) {
        ms_quotient_prefetch(mover.quotient, self->nodes + i, span.end - i);
        if (i + 1 < span.end)
            ms_quotient_prefetch_neighbours(mover.quotient, self->nodes[i + 1], mover.labels);
        count +=
            propose(self, &own, &mover, self->nodes[i], &self->proposals[span.begin + count], rank);
    }
    return count;
}

static ms_status scout_share(void *data, int64_t index, int worker, ms_context *context) {
    (void)context;
    const batch *self = data;
    self->proposed[index] =
        MS_BY_DENSE_RANK(self->mover->quotient, scout_nodes, self, self->scouts[worker],
                         ms_span_share(self->count, index, self->jobs));
    return MS_OK;
}

/* Makes the move if it is still allowed and still gains, and returns whether it did. */
MS_INLINE bool carry_out(ms_mover *mover, const proposal *move, int rank) {
    const ms_quotient *quotient = mover->quotient;
    int32_t node = move->node, to = move->to, own = mover->labels[node];
    if (to == UNDECIDED || mover->members[to] == 0 || !ms_may_leave(mover, node))
        return false;
    double own_link = move->own_link, link = move->link;
    for (const rival *other = move->rivals; other < move->rivals + move->rival_count; other++) {
        int32_t now = mover->labels[other->node];
        own_link += (double)other->weight * ((now == own) - (other->label == own));
        link += (double)other->weight * ((now == to) - (other->label == to));
    }
    ms_stay stay = ms_weigh_staying(quotient, &mover->links, node, own, own_link, rank);
    double worth = link - ms_null_with(quotient, &mover->links, node, to, rank);
    if (worth <= stay.worth + stay.margin)
        return false;
    ms_relocate(mover, node, to, worth - stay.worth, rank);
    return true;
}

MS_INLINE int take_proposals(const batch *self, int rank) {
    enum { AHEAD = 8 };
    ms_mover mover = *self->mover;
    for (int64_t job = 0; job < self->jobs; job++) {
        const proposal *moves = self->proposals + ms_span_share(self->count, job, self->jobs).begin;
        for (int32_t i = 0, count = self->proposed[job]; i < count; i++) {
            if (i + AHEAD < count && moves[i + AHEAD].to != UNDECIDED) {
                int32_t ends[] = {mover.labels[moves[i + AHEAD].node], moves[i + AHEAD].to};
                for (int k = 0; k < 2; k++) {
                    __builtin_prefetch(ms_links_slot(&mover.links, ends[k], rank));
                    __builtin_prefetch(mover.members + ends[k]);
                }
            }
            if (!carry_out(&mover, &moves[i], rank))
                ms_visit(&mover, moves[i].node, 0, false, false, rank);
        }
    }
    *self->mover = mover;
    return rank;
}

/* A cancelled batch has changed only marks in the queue, as it will again. */
static ms_status run_batch(batch *self, ms_team *team, int workers, ms_context *context) {
    ms_mover *mover = self->mover;
    for (int32_t i = 0; i < self->count; i++) {
        uint32_t node = (uint32_t)self->nodes[i];
        mover->queued[node] = false;
        self->holds[node / 64] |= (uint64_t)1 << node % 64;
    }
    int64_t work = work_of_visits(mover->quotient, self->count);
    self->jobs = MS_MIN(work / LEAST_JOB_WORK + 1, (int64_t)workers * JOBS_PER_WORKER);
    MS_TRY(ms_team_run(team, scout_share, self, self->jobs, NULL, context));
    for (int32_t i = 0; i < self->count; i++)
        self->holds[(uint32_t)self->nodes[i] / 64] = 0;
    mover->head += self->count;
    mover->round_left -= self->count;
    mover->work += work;
    MS_BY_DENSE_RANK(mover->quotient, take_proposals, self);
    return MS_OK;
}

static void equip_scout(scout *self, int rank, ms_pool *pool) {
    size_t slots = (size_t)1 << MOST_SLOT_BITS;
    MS_TAKE(pool, self->links.slots, slots * ms_links_width(rank));
    MS_TAKE(pool, self->links.touched, slots >> SPARE_SLOT_BITS);
    if (MS_TAKE(pool, self->labels, slots))
        memset(self->labels, NO_LABEL, slots * sizeof *self->labels);
}

ms_status ms_move_in_batches(ms_mover *mover, ms_context *context) {
    const ms_quotient *quotient = mover->quotient;
    int rank = quotient->model.rank;
    int32_t most = quotient->size / BATCHES + 1;
    int workers = ms_workers(context, work_of_visits(quotient, most) / LEAST_JOB_WORK,
                             (ms_links_width(rank) + 1) * sizeof(ms_slot) << MOST_SLOT_BITS);
    ms_pool pool = {0};
    batch self = {.mover = mover};
    MS_TAKE(&pool, self.holds, quotient->size / 64 + 1);
    MS_TAKE(&pool, self.proposals, most);
    MS_TAKE(&pool, self.proposed, (size_t)workers * JOBS_PER_WORKER);
    MS_TAKE(&pool, self.scouts, workers);
    for (int i = 0; !pool.failed && i < workers; i++)
        equip_scout(&self.scouts[i], rank, &pool);
    ms_team *team = pool.failed ? NULL : ms_team_start(workers);
    ms_status status = team ? MS_OK : MS_FAIL_MEMORY(context);
    while (status == MS_OK && mover->round_left > 0) {
        self.nodes = mover->queue + mover->head;
        self.count = MS_MIN(mover->round_left, most);
        status = run_batch(&self, team, workers, context);
    }
    ms_team_end(team);
    ms_pool_release(&pool);
    return status;
}
