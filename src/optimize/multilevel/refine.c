#include "optimize/multilevel/refine.h"

#include "base/context.h"

void ms_refiner_init(ms_refiner *refiner, const ms_quotient *quotient, ms_pool *pool) {
    *refiner = (ms_refiner){0};
    ms_links_init(&refiner->links, quotient, pool);
    ms_roster_init(&refiner->roster, quotient, pool);
    MS_TAKE(pool, refiner->order, quotient->size);
    MS_TAKE(pool, refiner->group, quotient->size);
    MS_TAKE(pool, refiner->joined, quotient->size);
}

/* Seats cost a small quotient more than they save, and a tally knows nodes by their numbers. */
static bool goes_by_seat(const ms_quotient *quotient) {
    return ms_quotient_is_large(quotient) && quotient->model.rank != MS_SPARSE;
}

/* A sweep over some whole clusters. */
typedef struct sweeper {
    const ms_refiner *refiner;
    const ms_quotient *quotient;
    const int32_t *labels;
    ms_links links;
    int64_t jobs;
} sweeper;

/* Sets the links from a node to the groups of its own cluster, and returns how many it touched. */
MS_INLINE int32_t gather_within(const sweeper *self, int32_t node, int32_t name, bool by_seat,
                                int rank) {
    const ms_roster *roster = &self->refiner->roster;
    const ms_links *links = &self->links;
    const int32_t *labels = self->labels, *groups = self->refiner->group;
    ms_float_row arcs = ms_quotient_row_at_rank(self->quotient, node, rank);
    int32_t own = labels[node];
    int32_t count = 0;
    if (by_seat) {
        /* The slots of other clusters are other threads'. */
        ms_span seats = ms_roster_seats(roster, own);
        for (int32_t k = 0; k < arcs.count; k++) {
            int32_t seat = ms_roster_seat_among(roster, arcs.node[k], seats, name);
            int32_t group = links->touched[count] = groups[seat];
            ms_links_slot(links, group, rank)->link +=
                (int64_t)arcs.weight[k] & -(int64_t)(seat != name);
            count += seat != name;
        }
    } else if (self->quotient->dense) {
        ms_span seats = ms_roster_seats(roster, own);
        for (int32_t seat = seats.begin; seat < seats.end; seat++) {
            int32_t group = links->touched[count++] = groups[roster->node[seat]];
            ms_links_add(links, group,
                         ms_quotient_arc_weight(self->quotient, node, arcs, roster->node[seat]),
                         rank);
        }
    } else {
        for (int32_t k = 0; k < arcs.count; k++) {
            int32_t group = groups[arcs.node[k]];
            int64_t weight = (int64_t)arcs.weight[k] & -(int64_t)(labels[arcs.node[k]] == own);
            if (rank == MS_SPARSE) {
                count = ms_links_touch(links, count, group, weight);
            } else {
                links->touched[count++] = group;
                ms_links_slot(links, group, rank)->link += weight;
            }
        }
    }
    if (rank == MS_SPARSE) {
        count = ms_links_nominate(*links, self->quotient, node, labels, count);
        ms_links_set_nulls(*links, self->quotient, node, count);
    }
    return count;
}

/* A node that is still alone joins the group that gains most, if any does. */
MS_INLINE void join_best(const sweeper *self, int32_t node, int32_t name, bool by_seat, int rank) {
    const ms_quotient *quotient = self->quotient;
    const ms_links *links = &self->links;
    int32_t count = gather_within(self, node, name, by_seat, rank);
    const double *mass = ms_quotient_mass(quotient, node, rank);
    double pull[MS_MAX_NULL_RANK] = {0};
    ms_quotient_pull(quotient, mass, rank, pull);
    double to_beat = 0;
    int32_t best = name;
    for (int32_t k = 0; k < count; k++) {
        double worth = ms_links_take_worth(links, links->touched[k], pull, true, rank);
        best = ms_choose(worth > to_beat, links->touched[k], best);
        to_beat = MS_MAX(worth, to_beat);
    }
    if (best == name)
        return;
    self->refiner->group[name] = best;
    self->refiner->joined[best] = true;
    if (rank == MS_SPARSE)
        ms_tally_move(links->tally, node, node, best);
    for (int r = 0; r < rank; r++)
        ms_links_mass(links, best, rank)[r] += mass[r];
}

/* One greedy sweep over the nodes that have these names. */
MS_INLINE ms_status grow_groups(const sweeper *self, ms_span names, ms_context *context,
                                bool by_seat, int rank) {
    const ms_refiner *refiner = self->refiner;
    const ms_quotient *quotient = self->quotient;
    const int32_t *order = by_seat ? refiner->roster.node : refiner->order;
    for (int32_t name = names.begin; name < names.end; name++) {
        int32_t node = by_seat ? order[name] : name;
        refiner->group[name] = name;
        refiner->joined[name] = quotient->model.pinned && quotient->pin[node] >= 0;
        for (int r = 0; r < rank; r++)
            ms_links_mass(&self->links, name, rank)[r] = ms_quotient_mass(quotient, node, rank)[r];
    }
    if (rank == MS_SPARSE)
        ms_tally_load(self->links.tally, &quotient->sparse, refiner->group);
    for (int32_t i = names.begin; i < names.end; i++) {
        MS_TRY(ms_check_cancelled_at(i, context));
        if (by_seat)
            ms_quotient_prefetch(quotient, order + i, names.end - i);
        int32_t name = by_seat ? i : order[i];
        if (!refiner->joined[name])
            join_best(self, order[i], name, by_seat, rank);
    }
    return MS_OK;
}

static ms_status sweep_share(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    sweeper own = *(const sweeper *)data;
    const ms_roster *roster = &own.refiner->roster;
    ms_span clusters = ms_roster_share(roster, index, own.jobs);
    ms_span seats = {roster->first[clusters.begin], roster->first[clusters.end]};
    own.links.touched +=
        seats.begin; /* a node has fewer neighbours in its cluster than that has seats */
    return MS_BY_DENSE_RANK(own.quotient, grow_groups, &own, seats, context, true);
}

ms_status ms_refine(ms_refiner *refiner, const ms_quotient *quotient, const int32_t *labels,
                    int32_t clusters, ms_random *random, int32_t *groups, int32_t *count,
                    ms_context *context) {
    int32_t size = quotient->size;
    bool by_seat = goes_by_seat(quotient);
    ms_random advanced = *random;
    ms_quotient_shuffle(quotient, &advanced, refiner->order);
    if (by_seat || quotient->dense)
        ms_roster_fill(&refiner->roster, labels, size, clusters, by_seat ? refiner->order : NULL);
    sweeper all = {refiner, quotient, labels, refiner->links, ms_quotient_jobs(quotient)};
    MS_TRY(by_seat ? ms_sweep_in_jobs(sweep_share, &all, all.jobs, context)
                   : MS_BY_RANK(quotient, grow_groups, &all, ((ms_span){0, size}), context, false));
    /* By seat, groups are numbered cluster by cluster, so neighbours lie near in the next quotient.
     */
    *count = ms_compact(refiner->group, size, size, groups);
    for (int32_t i = 0; i < size; i++)
        groups[i] = refiner->group[by_seat ? refiner->roster.seat[i] : i];
    *random = advanced;
    refiner->work += ms_quotient_work(quotient) * (quotient->dense ? 2 : 1);
    return MS_OK;
}
