/* A layout by forces, from the coarsest backbone to the finest. The forces are those of a neighbour
 * embedding, as in t-SNE and UMAP. With q = 1 / (1 + d²), a link pulls by its weight × q × d, and
 * every node pushes by its mass × q × d / (d² + softness). Both fade with distance, so clusters
 * part, where springs would leave one ball.
 *
 * In each round all nodes move at once, from where all were before, so threads change nothing. In a
 * large graph, each block of nodes is pushed by a new sample of the others. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/random.h"
#include "view/map/backbone.h"

enum { BLOCK = 64, BLOCKS_A_JOB = 32 };
/* Up to so many nodes, every one pushes. */
enum { MOST_UNSAMPLED = 500, SAMPLES = 64 };
/* A backbone gets about so many moves of a node, within these numbers of rounds. A large one needs
 * few, since the coarser ones have settled all but the detail. */
enum { MOVES = 4000000, LEAST_ROUNDS = 20, MOST_ROUNDS = 300 };

/* Of all the nodes together. With much more, the clusters of a social network dissolve. */
static const float REPULSION = 6, SOFTNESS = 0.05F;
/* Each link is also a spring of this over the number of nodes, which keeps a small graph even. */
static const float SPRING = 10;
/* Keeps components from drifting apart. */
static const float GRAVITY = 0.0015F;
static const float STEP = 0.8F, MOMENTUM = 0.7F, LEAST_STIFFNESS = 0.05F;
/* The width of the square in which nodes start: around their group, and at the very first. */
static const double SCATTER = 0.3, FIRST_SCATTER = 3;

typedef struct position {
    float x, y;
} position;

typedef struct motion {
    const ms_backbone *backbone;
    position *now, *next, *velocity;
    float total_mass;
    float heat; /* falls from 1 to 0 over the rounds of each backbone */
    uint64_t seed, round;
} motion;

typedef struct pushes {
    float x[BLOCK], y[BLOCK], along_x[BLOCK], along_y[BLOCK];
} pushes;

/* The inner loop is over the block, so no sum depends on the width of the vectors. */
MS_VECTORIZED static void push_block(const motion *self, ms_random *random, pushes *restrict on) {
    int32_t nodes = self->backbone->links.size, count = nodes > MOST_UNSAMPLED ? SAMPLES : nodes;
    float share = REPULSION / self->total_mass * (float)nodes / (float)count;
    for (int32_t k = 0; k < count; k++) {
        int32_t other = count < nodes ? ms_random_below(random, nodes) : k;
        position from = self->now[other];
        float strength = share * self->backbone->mass[other];
#pragma omp simd
        for (int i = 0; i < BLOCK; i++) {
            float dx = on->x[i] - from.x, dy = on->y[i] - from.y, squared = dx * dx + dy * dy;
            float push = strength / ((1 + squared) * (SOFTNESS + squared));
            on->along_x[i] += push * dx;
            on->along_y[i] += push * dy;
        }
    }
}

/* Its step is the force over the stiffness of its links, which alone would take it to where they
 * balance. No step is longer than 1, the reach of the forces. */
static void move_node(const motion *self, int32_t node, position push) {
    position at = self->now[node], pull = {0, 0}, *velocity = &self->velocity[node];
    ms_row row = ms_matrix_row(&self->backbone->links, node);
    float stiffness = 0, mass = MS_MAX(self->backbone->mass[node], 1);
    float spring = SPRING / self->total_mass;
    for (int32_t k = 0; k < row.count; k++) {
        position other = self->now[row.column[k]];
        float dx = other.x - at.x, dy = other.y - at.y;
        float tension = (float)row.value[k] * (1 / (1 + dx * dx + dy * dy) + spring);
        pull.x += tension * dx;
        pull.y += tension * dy;
        stiffness += tension;
    }
    float ease = STEP * self->heat / (stiffness / mass + LEAST_STIFFNESS);
    float dx = ease * (pull.x / mass + push.x - GRAVITY * at.x);
    float dy = ease * (pull.y / mass + push.y - GRAVITY * at.y);
    float brake = 1 / sqrtf(1 + dx * dx + dy * dy);
    *velocity =
        (position){MOMENTUM * velocity->x + brake * dx, MOMENTUM * velocity->y + brake * dy};
    self->next[node] = (position){at.x + velocity->x, at.y + velocity->y};
}

static ms_status move_blocks(void *data, int64_t job, int worker, ms_context *context) {
    (void)worker, (void)context;
    const motion *self = data;
    int64_t end = MS_MIN((job + 1) * BLOCKS_A_JOB * BLOCK, self->backbone->links.size);
    ms_random random = ms_random_seeded(self->seed, self->round << 32 | (uint64_t)job);
    for (int64_t first = job * BLOCKS_A_JOB * BLOCK; first < end; first += BLOCK) {
        int count = (int)MS_MIN(BLOCK, end - first);
        pushes on = {0};
        for (int i = 0; i < count; i++) {
            on.x[i] = self->now[first + i].x;
            on.y[i] = self->now[first + i].y;
        }
        push_block(self, &random, &on);
        for (int i = 0; i < count; i++)
            move_node(self, (int32_t)first + i, (position){on.along_x[i], on.along_y[i]});
    }
    return MS_OK;
}

static int rounds_for(const ms_backbone *backbone) {
    return MS_MAX(LEAST_ROUNDS, MS_MIN(MOST_ROUNDS, MOVES / backbone->links.size));
}

static double work_of(const ms_backbone *backbone) {
    return (double)rounds_for(backbone) * backbone->links.size;
}

static void swap_positions(motion *self) {
    position *former = self->now;
    self->now = self->next;
    self->next = former;
}

/* Each node starts near its group, or anywhere if there is no coarser backbone. */
static void scatter(motion *self, bool has_coarser) {
    ms_random random = ms_random_seeded(self->seed, ++self->round << 32);
    double spread = has_coarser ? SCATTER : FIRST_SCATTER;
    for (int32_t node = 0; node < self->backbone->links.size; node++) {
        int32_t group = has_coarser ? self->backbone->group[node] : -1;
        position at = group < 0 ? (position){0, 0} : self->now[group];
        at.x += (float)(spread * (ms_random_unit(&random) - 0.5));
        at.y += (float)(spread * (ms_random_unit(&random) - 0.5));
        self->next[node] = at;
        self->velocity[node] = (position){0, 0};
    }
    swap_positions(self);
}

static ms_status settle(motion *self, const ms_backbones *all, ms_context *context) {
    double work = 0, done = 0;
    for (int level = 0; level < all->count; level++)
        work += work_of(&all->at[level]);
    for (int level = all->count - 1; level >= 0; level--) {
        self->backbone = &all->at[level];
        int32_t nodes = self->backbone->links.size;
        int64_t jobs = (nodes - 1) / (BLOCK * BLOCKS_A_JOB) + 1;
        int rounds = rounds_for(self->backbone), workers = ms_workers(context, jobs, 0);
        scatter(self, level + 1 < all->count);
        for (int round = 0; round < rounds; round++) {
            MS_TRY(ms_report(context, MS_LAYOUT_STAGE, (done += nodes) / work));
            self->heat = 1 - (float)round / (float)rounds;
            self->round++;
            MS_TRY(ms_parallel(move_blocks, self, jobs, workers, NULL, context));
            swap_positions(self);
        }
    }
    return MS_OK;
}

static ms_status lay_out(ms_backbones *all, uint64_t seed, double *coordinates,
                         ms_context *context) {
    const ms_backbone *finest = &all->at[0];
    size_t nodes = (size_t)finest->links.size;
    motion self = {.seed = seed};
    MS_TAKE(&all->pool, self.now, nodes);
    MS_TAKE(&all->pool, self.next, nodes);
    MS_TAKE(&all->pool, self.velocity, nodes);
    if (all->pool.failed)
        return MS_FAIL_MEMORY(context);
    double linked = 0;
    for (size_t node = 0; node < nodes; node++)
        linked += finest->mass[node];
    self.total_mass = (float)fmax(linked, 1);
    MS_TRY(settle(&self, all, context));
    for (size_t node = 0; node < nodes; node++) {
        coordinates[2 * node] = finest->mass[node] > 0 ? self.now[node].x : NAN;
        coordinates[2 * node + 1] = finest->mass[node] > 0 ? self.now[node].y : NAN;
    }
    return MS_OK;
}

ms_status ms_lay_out(const ms_objective *objective, uint64_t seed, double *coordinates,
                     ms_context *context) {
    ms_backbones all = {0};
    ms_status status = ms_backbones_build(objective, seed, &all, context);
    if (status == MS_OK)
        status = lay_out(&all, seed, coordinates, context);
    ms_backbones_release(&all);
    return status;
}
