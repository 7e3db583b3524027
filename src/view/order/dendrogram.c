/* Average linkage, with the weight between two groups taken against the product of their strengths,
 * so that hubs do not gather everything. Each fork then turns its branches to face what they are
 * tied to. */
#include "view/order/dendrogram.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"

/* The leaves come first, and then the forks as they are made. */
typedef struct branch {
    int32_t left, right, leaves;
    int32_t first; /* the place of its first leaf */
} branch;

/* A group of leaves goes by the index of the first of them. */
typedef struct group {
    int32_t branch; /* -1 once it has joined another */
    int32_t nearest;
    double strength;
} group;

typedef struct tree {
    int32_t count;
    double *ties, *linkage; /* count × count: between leaves, and between groups */
    double *strengths, *pulls;
    group *groups;
    branch *branches;
    int32_t *order;
} tree;

static double *cell(const tree *self, double *square, int32_t row, int32_t column) {
    return square + (size_t)row * (size_t)self->count + (size_t)column;
}

static double closeness(const tree *self, int32_t one, int32_t other) {
    return *cell(self, self->linkage, one, other) / self->groups[one].strength /
           self->groups[other].strength;
}

static void find_nearest(const tree *self, int32_t one) {
    int32_t nearest = -1;
    double best = 0;
    for (int32_t other = 0; other < self->count; other++) {
        if (other == one || self->groups[other].branch < 0)
            continue;
        double value = closeness(self, one, other);
        if (nearest < 0 || value > best) {
            nearest = other;
            best = value;
        }
    }
    self->groups[one].nearest = nearest;
}

static int32_t find_closest(const tree *self) {
    int32_t closest = -1;
    for (int32_t one = 0; one < self->count; one++)
        if (self->groups[one].branch >= 0 &&
            (closest < 0 || closeness(self, one, self->groups[one].nearest) >
                                closeness(self, closest, self->groups[closest].nearest)))
            closest = one;
    return closest;
}

/* A union is no closer to anything than the closer of its parts, so few nearest groups change. */
static void join(const tree *self, int32_t kept, int32_t gone, int32_t fork) {
    group *groups = self->groups;
    int32_t left = groups[kept].branch, right = groups[gone].branch;
    self->branches[fork] =
        (branch){left, right, .leaves = self->branches[left].leaves + self->branches[right].leaves};
    groups[kept].branch = fork;
    groups[kept].strength += groups[gone].strength;
    groups[gone].branch = -1;
    for (int32_t other = 0; other < self->count; other++)
        *cell(self, self->linkage, other, kept) = *cell(self, self->linkage, kept, other) +=
            *cell(self, self->linkage, gone, other);
    for (int32_t one = 0; one < self->count; one++)
        if (groups[one].branch >= 0 &&
            (one == kept || groups[one].nearest == kept || groups[one].nearest == gone))
            find_nearest(self, one);
}

/* Divides a fork's stretch of the order between its branches. */
static void place_branches(const tree *self, int32_t fork) {
    branch at = self->branches[fork];
    self->branches[at.left].first = at.first;
    self->branches[at.right].first = at.first + self->branches[at.left].leaves;
}

static void reverse(int32_t *order, int32_t count) {
    for (int32_t front = 0, back = count - 1; front < back; front++, back--) {
        int32_t leaf = order[front];
        order[front] = order[back];
        order[back] = leaf;
    }
}

/* Each keeps the order of its own leaves. */
static void swap_branches(const tree *self, int32_t fork) {
    branch *at = &self->branches[fork];
    *at = (branch){at->right, at->left, at->leaves, at->first};
    int32_t *order = self->order + at->first, left = self->branches[at->left].leaves;
    reverse(order, at->leaves);
    reverse(order, left);
    reverse(order + left, at->leaves - left);
    place_branches(self, fork);
}

static double pull_on(const tree *self, branch of) {
    double pull = 0, strength = 0;
    for (const int32_t *leaf = self->order + of.first; of.leaves-- > 0; leaf++) {
        pull += self->pulls[*leaf];
        strength += self->strengths[*leaf];
    }
    return pull / strength;
}

/* A leaf's pull is its weight to the right less that to the left, in the forks above it. The nearer
 * forks count for more. */
static void add_pulls(const tree *self, branch left, branch right) {
    static const double DECAY = 0.75;
    for (int32_t at = left.first; at < right.first + right.leaves; at++)
        self->pulls[self->order[at]] *= DECAY;
    for (int32_t i = left.first; i < right.first; i++)
        for (int32_t j = right.first; j < right.first + right.leaves; j++) {
            double tie = *cell(self, self->ties, self->order[i], self->order[j]);
            self->pulls[self->order[i]] += tie;
            self->pulls[self->order[j]] -= tie;
        }
}

/* Where nothing pulls, the larger branch comes first. */
static void turn(const tree *self, int32_t fork) {
    place_branches(self, fork);
    branch *at = &self->branches[fork], left = self->branches[at->left];
    branch right = self->branches[at->right];
    double excess = pull_on(self, left) - pull_on(self, right);
    if (excess > 0 || (excess == 0 && left.leaves < right.leaves))
        swap_branches(self, fork);
    add_pulls(self, self->branches[at->left], self->branches[at->right]);
}

static void gather_ties(const tree *self, const ms_matrix *links, const int32_t *leaves,
                        int32_t *place) {
    for (int32_t i = 0; i < self->count; i++)
        place[leaves[i]] = i + 1;
    for (int32_t i = 0; i < self->count; i++) {
        ms_row row = ms_matrix_row(links, leaves[i]);
        for (int32_t k = 0; k < row.count; k++) {
            int32_t j = place[row.column[k]] - 1;
            if (j >= 0 && j != i)
                *cell(self, self->ties, j, i) = *cell(self, self->ties, i, j) += row.value[k] / 2;
        }
    }
    memcpy(self->linkage, self->ties, (size_t)self->count * (size_t)self->count * sizeof(double));
}

static void grow(const tree *self) {
    int32_t root = 2 * self->count - 2;
    for (int32_t i = 0; i < self->count; i++) {
        self->branches[i].leaves = 1;
        self->groups[i] = (group){.branch = i, .strength = self->strengths[i]};
    }
    for (int32_t i = 0; i < self->count; i++)
        find_nearest(self, i);
    for (int32_t fork = self->count; fork <= root; fork++) {
        int32_t one = find_closest(self), other = self->groups[one].nearest;
        join(self, MS_MIN(one, other), MS_MAX(one, other), fork);
    }
    for (int32_t fork = root; fork >= self->count; fork--)
        place_branches(self, fork);
    for (int32_t leaf = 0; leaf < self->count; leaf++)
        self->order[self->branches[leaf].first] = leaf;
    for (int32_t fork = root; fork >= self->count; fork--)
        turn(self, fork);
}

ms_status ms_order_leaves(const ms_matrix *links, const double *strengths, int32_t *leaves,
                          int32_t count, ms_context *context) {
    if (count < 3)
        return MS_OK;
    ms_pool pool = {0};
    tree self = {.count = count};
    int32_t *place = MS_TAKE(&pool, place, links->size);
    MS_TAKE(&pool, self.ties, count * count);
    MS_TAKE(&pool, self.linkage, count * count);
    MS_TAKE(&pool, self.strengths, count);
    MS_TAKE(&pool, self.pulls, count);
    MS_TAKE(&pool, self.groups, count);
    MS_TAKE(&pool, self.branches, 2 * count);
    MS_TAKE(&pool, self.order, count);
    bool failed = pool.failed;
    if (!failed) {
        for (int32_t i = 0; i < count; i++)
            self.strengths[i] = fmax(strengths[leaves[i]], DBL_MIN);
        gather_ties(&self, links, leaves, place);
        grow(&self);
        for (int32_t i = 0; i < count; i++)
            self.order[i] = leaves[self.order[i]];
        memcpy(leaves, self.order, (size_t)count * sizeof *leaves);
    }
    ms_pool_release(&pool);
    return failed ? MS_FAIL_MEMORY(context) : MS_OK;
}
