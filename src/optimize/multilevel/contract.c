#include "optimize/multilevel/contract.h"

#include <stdlib.h>

#include "base/context.h"

void ms_contractor_init(ms_contractor *contractor, const ms_quotient *quotient, ms_pool *pool) {
    *contractor = (ms_contractor){0};
    ms_roster_init(&contractor->roster, quotient, pool);
    if (!quotient->dense)
        MS_TAKE(pool, contractor->links, quotient->size);
    if (quotient->dense || quotient->model.attracts)
        MS_TAKE(pool, contractor->row_sum, quotient->size);
}

static void sum_nodes(const ms_quotient *quotient, const int32_t *groups, ms_quotient *coarse) {
    size_t rank = (size_t)quotient->model.rank;
    size_t size = (size_t)coarse->size;
    memset(coarse->mass, 0, size * rank * sizeof *coarse->mass);
    memset(coarse->members, 0, size * sizeof *coarse->members);
    memset(coarse->pin, -1, size * sizeof *coarse->pin);
    for (size_t i = 0; i < (size_t)quotient->size; i++) {
        size_t group = (size_t)groups[i];
        for (size_t r = 0; r < rank; r++)
            coarse->mass[group * rank + r] += quotient->mass[i * rank + r];
        coarse->members[group] += quotient->members[i];
        if (quotient->pin[i] >= 0)
            coarse->pin[group] = quotient->pin[i];
    }
}

/* Each pair is summed once and mirrored, since rounding must not break the symmetry. */
static ms_status sum_dense_rows(const ms_contractor *contractor, const ms_quotient *quotient,
                                ms_quotient *coarse, ms_context *context) {
    size_t size = (size_t)coarse->size;
    double *sums = contractor->row_sum;
    for (size_t group = 0; group < size; group++) {
        memset(sums, 0, (size_t)quotient->size * sizeof *sums);
        for (int32_t i = contractor->roster.first[group]; i < contractor->roster.first[group + 1];
             i++) {
            MS_TRY(ms_check_cancelled_at(i, context));
            ms_quotient_add_row(quotient, contractor->roster.node[i], 1, sums);
        }
        for (size_t other = 0; other <= group; other++) {
            double sum = 0;
            for (int32_t i = contractor->roster.first[other];
                 i < contractor->roster.first[other + 1]; i++)
                sum += sums[contractor->roster.node[i]];
            coarse->inside += other == group ? sum : 0;
            coarse->weight[group * size + other] = coarse->weight[other * size + group] =
                other == group ? 0 : (float)sum;
        }
    }
    return MS_OK;
}

/* The rows of some groups, apart from the rest until it is known where they begin. */
typedef struct stretch {
    ms_span groups;
    int32_t *column;
    float *weight;
    size_t arcs, offset;
    int64_t inside;
} stretch;

/* Fills the stretch, and leaves the ends of its rows within it in the coarse quotient. */
static ms_status sum_sparse_rows(const ms_roster *roster, const ms_quotient *quotient,
                                 int64_t *links, stretch *rows, size_t *ends, ms_context *context) {
    const int32_t *groups = roster->labels;
    int32_t *column = rows->column;
    bool large = ms_quotient_is_large(quotient);
    size_t at = 0;
    int64_t inside = 0;
    for (int32_t group = rows->groups.begin; group < rows->groups.end; group++) {
        MS_TRY(ms_check_cancelled_at(group, context));
        /* The row is first listed with repeats, in the room that it will shrink into. */
        size_t end = at;
        ms_span seats = ms_roster_seats(roster, group);
        for (int32_t seat = seats.begin; seat < seats.end; seat++) {
            if (large)
                ms_quotient_prefetch(quotient, roster->node + seat, roster->size - seat);
            ms_float_row arcs = ms_quotient_row(quotient, roster->node[seat]);
            for (int32_t k = 0; k < arcs.count; k++) {
                column[end] = groups[arcs.node[k]];
                links[column[end++]] += (int64_t)arcs.weight[k];
            }
        }
        inside += links[group];
        links[group] = 0;
        for (size_t k = at; k < end; k++) {
            int32_t other = column[k];
            int64_t link = links[other];
            links[other] = 0;
            column[at] = other;
            rows->weight[at] = (float)link;
            at += link != 0;
        }
        ends[group] = at;
    }
    rows->arcs = at;
    rows->inside = inside;
    return MS_OK;
}

/* Threads contract in waves: each job sums a stretch in a buffer, and when all know their lengths,
 * each copies its own into place. The result is that of a single stretch. */
enum { JOBS_PER_WORKER = 16 };

typedef struct buffer {
    stretch rows;
    size_t column_room, weight_room;
} buffer;

typedef struct wave {
    const ms_roster *roster;
    const ms_quotient *quotient;
    ms_quotient *coarse;
    int64_t first_job, jobs;
    int64_t width;   /* the most jobs of one wave */
    buffer *buffers; /* one for each of them */
    int64_t **links; /* of each worker */
} wave;

static ms_status sum_stretch(void *data, int64_t index, int worker, ms_context *context) {
    const wave *self = data;
    const ms_roster *roster = self->roster;
    buffer *own = &self->buffers[index];
    ms_span groups = own->rows.groups =
        ms_roster_share(roster, self->first_job + index, self->jobs);
    size_t room = 1;
    for (int32_t seat = roster->first[groups.begin]; seat < roster->first[groups.end]; seat++)
        room += (size_t)ms_quotient_row(self->quotient, roster->node[seat]).count;
    if (!MS_RESERVE(own->rows.column, own->column_room, room) ||
        !MS_RESERVE(own->rows.weight, own->weight_room, room))
        return MS_FAIL_MEMORY(context);
    return sum_sparse_rows(roster, self->quotient, self->links[worker], &own->rows,
                           self->coarse->start + 1, context);
}

static ms_status place_stretch(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    (void)context;
    const wave *self = data;
    const stretch *rows = &self->buffers[index].rows;
    memcpy(self->coarse->column + rows->offset, rows->column, rows->arcs * sizeof *rows->column);
    memcpy(self->coarse->weight + rows->offset, rows->weight, rows->arcs * sizeof *rows->weight);
    for (int32_t group = rows->groups.begin; group < rows->groups.end; group++)
        self->coarse->start[group + 1] += rows->offset;
    return MS_OK;
}

static ms_status run_waves(wave *self, ms_team *team, int64_t *inside, ms_context *context) {
    for (size_t placed = 0; self->first_job < self->jobs; self->first_job += self->width) {
        int64_t count = MS_MIN(self->width, self->jobs - self->first_job);
        MS_TRY(ms_team_run(team, sum_stretch, self, count, NULL, context));
        for (int64_t k = 0; k < count; k++) {
            stretch *rows = &self->buffers[k].rows;
            rows->offset = placed;
            placed += rows->arcs;
            *inside += rows->inside;
        }
        MS_TRY(ms_team_run(team, place_stretch, self, count, NULL, context));
    }
    return MS_OK;
}

static ms_status sum_in_waves(wave *self, int workers, int64_t *inside, ms_context *context) {
    ms_pool pool = {0};
    self->width = (int64_t)workers * JOBS_PER_WORKER;
    MS_TAKE(&pool, self->buffers, self->width);
    MS_TAKE(&pool, self->links, workers);
    for (int i = 0; !pool.failed && i < workers; i++)
        MS_TAKE(&pool, self->links[i], self->coarse->size);
    ms_team *team = pool.failed ? NULL : ms_team_start(workers);
    ms_status status = team ? run_waves(self, team, inside, context) : MS_FAIL_MEMORY(context);
    ms_team_end(team);
    for (int64_t k = 0; self->buffers && k < self->width; k++) {
        free(self->buffers[k].rows.column);
        free(self->buffers[k].rows.weight);
    }
    ms_pool_release(&pool);
    return status;
}

static ms_status sum_sparse(const ms_contractor *contractor, const ms_quotient *quotient,
                            ms_quotient *coarse, ms_context *context) {
    const ms_roster *roster = &contractor->roster;
    int64_t jobs = ms_quotient_jobs(quotient);
    size_t buffers = (size_t)JOBS_PER_WORKER * MS_JOB_WORK * (sizeof(int32_t) + sizeof(float));
    int workers = ms_workers(context, jobs, (size_t)coarse->size * sizeof(int64_t) + buffers);
    stretch all = {.groups = {0, coarse->size}, .column = coarse->column, .weight = coarse->weight};
    wave waves = {.roster = roster, .quotient = quotient, .coarse = coarse, .jobs = jobs};
    MS_TRY(workers > 1 ? sum_in_waves(&waves, workers, &all.inside, context)
                       : sum_sparse_rows(roster, quotient, contractor->links, &all,
                                         coarse->start + 1, context));
    coarse->inside += (double)all.inside;
    return MS_OK;
}

/* Turns a small sparse quotient into a dense one. */
static ms_status spread_rows(ms_quotient *quotient, ms_context *context) {
    size_t size = (size_t)quotient->size;
    float *whole = ms_allocate(size * size, sizeof *whole);
    if (!whole)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < size; i++)
        for (size_t k = quotient->start[i]; k < quotient->start[i + 1]; k++)
            whole[i * size + (size_t)quotient->column[k]] = quotient->weight[k];
    ms_status status = ms_quotient_reserve(quotient, quotient->size, true, 0, context);
    if (status == MS_OK)
        memcpy(quotient->weight, whole, size * size * sizeof *whole);
    free(whole);
    return status;
}

ms_status ms_contract(ms_contractor *contractor, const ms_quotient *quotient, const int32_t *groups,
                      int32_t count, ms_quotient *coarse, ms_context *context) {
    coarse->model = quotient->model;
    coarse->inside = quotient->inside;
    MS_TRY(ms_quotient_reserve(coarse, count, quotient->dense, quotient->start[quotient->size],
                               context));
    contractor->work += ms_quotient_work(quotient);
    sum_nodes(quotient, groups, coarse);
    if (quotient->model.rank == MS_SPARSE)
        MS_TRY(ms_masses_merge(&quotient->sparse, groups, count, &coarse->sparse, context));
    ms_roster_fill(&contractor->roster, groups, quotient->size, count, NULL);
    if (quotient->dense)
        return sum_dense_rows(contractor, quotient, coarse, context);
    MS_TRY(sum_sparse(contractor, quotient, coarse, context));
    return ms_quotient_needs_whole_rows(quotient, count) ? spread_rows(coarse, context) : MS_OK;
}
