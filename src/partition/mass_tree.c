#include "partition/mass_tree.h"

#include "base/numeric.h"

/* A point's key is the bits of its masses, interleaved, and then those of its cluster, which tell
 * equal masses apart. A fork counts from the last bit. */
enum { CLUSTER_BITS = 32, NO_FORK = -1 };

/* Of the points of a cell. The products of deviations from the mean are summed for the axes r ≤ s,
 * and r ≤ s ≤ t, in the order of such loops. */
typedef struct summary {
    double *low, *high, *mean, *squares, *cubes;
} summary;

static int count_squares(int rank) {
    return rank * (rank + 1) / 2;
}

MS_INLINE summary summary_of(const ms_mass_forest *forest, int32_t cell, int rank) {
    summary found = {.low = forest->summaries + (size_t)cell * forest->summary_size};
    found.high = found.low + rank;
    found.mean = found.high + rank;
    found.squares = found.mean + rank;
    found.cubes = found.squares + count_squares(rank);
    return found;
}

void ms_mass_forest_init(ms_mass_forest *forest, int rank, int32_t points, ms_pool *pool) {
    int size = 3 * rank + count_squares(rank) + count_squares(rank) * (rank + 2) / 3;
    *forest = (ms_mass_forest){.rank = rank, .summary_size = (size_t)size};
    size_t cells = 2 * (size_t)points + 1;
    MS_TAKE(pool, forest->cells, cells);
    MS_TAKE(pool, forest->summaries, cells * forest->summary_size);
}

void ms_mass_forest_clear(ms_mass_forest *forest) {
    forest->used = forest->first_free = 0;
}

/* Free cells are chained through their first halves. */
static int32_t take_cell(ms_mass_forest *forest) {
    int32_t cell = forest->first_free;
    if (cell == 0)
        return ++forest->used;
    forest->first_free = forest->cells[cell].halves[0];
    return cell;
}

static void free_cell(ms_mass_forest *forest, int32_t cell) {
    forest->cells[cell].halves[0] = forest->first_free;
    forest->first_free = cell;
}

/* All doubles from 4 to 8 have one exponent, so their bits are a number in fixed point. */
static uint64_t bits_of(double mass) {
    double shifted = mass + 6;
    uint64_t bits = 0;
    memcpy(&bits, &shifted, sizeof bits);
    return bits;
}

static int bit_at(const ms_mass_point *point, int fork) {
    if (fork < CLUSTER_BITS)
        return (point->cluster >> fork) & 1;
    int place = fork - CLUSTER_BITS;
    return (int)(bits_of(point->mass[place % MS_MAX_NULL_RANK]) >> (place / MS_MAX_NULL_RANK)) & 1;
}

static int highest_bit(uint64_t word) {
    return 63 - __builtin_clzll(word);
}

/* The first bit in which a point differs from that of a leaf. */
static int find_fork(const ms_mass_forest *forest, int32_t leaf, const ms_mass_point *point) {
    const double *mass = summary_of(forest, leaf, forest->rank).mean;
    int fork = highest_bit((uint64_t)(forest->cells[leaf].cluster ^ point->cluster));
    for (int r = 0; r < forest->rank; r++) {
        uint64_t difference = bits_of(mass[r]) ^ bits_of(point->mass[r]);
        if (difference)
            fork = MS_MAX(fork, CLUSTER_BITS + highest_bit(difference) * MS_MAX_NULL_RANK + r);
    }
    return fork;
}

int ms_mass_cell_side(const ms_mass_forest *forest, int32_t cell, const ms_mass_point *point) {
    return bit_at(point, forest->cells[cell].fork);
}

static int32_t *half_with(const ms_mass_forest *forest, int32_t cell, const ms_mass_point *point) {
    return &forest->cells[cell].halves[ms_mass_cell_side(forest, cell, point)];
}

static int32_t make_leaf(ms_mass_forest *forest, const ms_mass_point *point) {
    int32_t leaf = take_cell(forest);
    forest->cells[leaf] = (ms_mass_cell){.count = 1, .cluster = point->cluster, .fork = NO_FORK};
    summary own = summary_of(forest, leaf, forest->rank);
    memset(own.low, 0, forest->summary_size * sizeof *own.low);
    for (int r = 0; r < forest->rank; r++)
        own.low[r] = own.high[r] = own.mean[r] = point->mass[r];
    return leaf;
}

void ms_mass_tree_insert(ms_mass_forest *forest, int32_t *tree, const ms_mass_point *point) {
    ms_mass_cell *cells = forest->cells;
    int32_t leaf = make_leaf(forest, point);
    if (*tree == 0) {
        *tree = leaf;
        return;
    }
    int32_t likest = *tree;
    while (cells[likest].fork != NO_FORK)
        likest = *half_with(forest, likest, point);
    int fork = find_fork(forest, likest, point);
    int32_t *link = tree;
    for (; cells[*link].fork > fork; link = half_with(forest, *link, point)) {
        cells[*link].count++;
        cells[*link].stale = true;
    }
    int32_t parent = take_cell(forest);
    cells[parent] = (ms_mass_cell){.count = cells[*link].count + 1,
                                   .halves = {*link, *link},
                                   .fork = (int16_t)fork,
                                   .stale = true};
    *half_with(forest, parent, point) = leaf;
    *link = parent;
}

void ms_mass_tree_remove(ms_mass_forest *forest, int32_t *tree, const ms_mass_point *point) {
    ms_mass_cell *cells = forest->cells;
    int32_t *link = tree;
    int32_t *to_parent = NULL;
    for (; cells[*link].fork != NO_FORK; link = half_with(forest, *link, point)) {
        cells[*link].count--;
        cells[*link].stale = true;
        to_parent = link;
    }
    int32_t leaf = *link;
    if (to_parent) {
        int32_t parent = *to_parent;
        *to_parent = cells[parent].halves[cells[parent].halves[0] == leaf];
        free_cell(forest, parent);
    } else {
        *tree = 0;
    }
    free_cell(forest, leaf);
}

int32_t ms_mass_cell_cluster(const ms_mass_forest *forest, int32_t cell, int32_t index) {
    const ms_mass_cell *at = &forest->cells[cell];
    while (at->fork != NO_FORK) {
        int32_t lower = forest->cells[at->halves[0]].count;
        at = &forest->cells[at->halves[index >= lower]];
        index -= index >= lower ? lower : 0;
    }
    return at->cluster;
}

/* Calls `function` with the forest's rank as a constant last argument, so that it unrolls. */
#define BY_RANK(forest, function, ...)                                                             \
    ((forest)->rank == 1   ? function(forest, __VA_ARGS__, 1)                                      \
     : (forest)->rank == 2 ? function(forest, __VA_ARGS__, 2)                                      \
                           : function(forest, __VA_ARGS__, MS_MAX_NULL_RANK))

/* Pools the moments of the halves as Pébay (2008) does, which subtracts no large sums. */
MS_INLINE void summarize(const ms_mass_forest *forest, int32_t cell, int rank) {
    const int32_t *halves = forest->cells[cell].halves;
    summary whole = summary_of(forest, cell, rank);
    summary a = summary_of(forest, halves[0], rank), b = summary_of(forest, halves[1], rank);
    double count = forest->cells[cell].count;
    double share_b = forest->cells[halves[1]].count / count, share_a = 1 - share_b;
    double mixing = count * share_a * share_b;
    double apart[MS_MAX_NULL_RANK];
    double excess[MS_MAX_NULL_RANK][MS_MAX_NULL_RANK];
    for (int r = 0; r < rank; r++) {
        whole.low[r] = MS_MIN(a.low[r], b.low[r]);
        whole.high[r] = MS_MAX(a.high[r], b.high[r]);
        apart[r] = b.mean[r] - a.mean[r];
        whole.mean[r] = a.mean[r] + share_b * apart[r];
    }
    for (int r = 0, k = 0; r < rank; r++)
        for (int s = r; s < rank; s++, k++) {
            whole.squares[k] = a.squares[k] + b.squares[k] + mixing * apart[r] * apart[s];
            excess[r][s] = share_a * b.squares[k] - share_b * a.squares[k];
        }
    for (int r = 0, k = 0; r < rank; r++)
        for (int s = r; s < rank; s++)
            for (int t = s; t < rank; t++, k++)
                whole.cubes[k] = a.cubes[k] + b.cubes[k] +
                                 mixing * (share_a - share_b) * apart[r] * apart[s] * apart[t] +
                                 apart[r] * excess[s][t] + apart[s] * excess[r][t] +
                                 apart[t] * excess[r][s];
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than a key has bits */
void ms_mass_tree_refresh(ms_mass_forest *forest, int32_t tree) {
    ms_mass_cell *cell = &forest->cells[tree];
    if (!cell->stale)
        return;
    ms_mass_tree_refresh(forest, cell->halves[0]);
    ms_mass_tree_refresh(forest, cell->halves[1]);
    BY_RANK(forest, summarize, tree);
    cell->stale = false;
}

MS_INLINE ms_interval project_box(const ms_mass_forest *forest, int32_t cell,
                                  const double *direction, int rank) {
    summary own = summary_of(forest, cell, rank);
    ms_interval bounds = {0, 0};
    for (int r = 0; r < rank; r++) {
        double one = direction[r] * own.low[r], other = direction[r] * own.high[r];
        bounds.low += MS_MIN(one, other);
        bounds.high += MS_MAX(one, other);
    }
    return bounds;
}

ms_interval ms_mass_cell_bounds(const ms_mass_forest *forest, int32_t cell,
                                const double *direction) {
    return BY_RANK(forest, project_box, cell, direction);
}

/* In how many orders three axes r ≤ s ≤ t can come. */
MS_INLINE double count_orders(int r, int s, int t) {
    return r == t ? 1 : r == s || s == t ? 3 : 6;
}

MS_INLINE ms_spread project_moments(const ms_mass_forest *forest, int32_t cell,
                                    const double *direction, int rank) {
    summary own = summary_of(forest, cell, rank);
    ms_spread spread = {0, 0, 0};
    for (int r = 0; r < rank; r++) {
        spread.mean += direction[r] * own.mean[r];
        for (int s = r; s < rank; s++) {
            double both = direction[r] * direction[s];
            spread.squares += (r == s ? 1 : 2) * both * *own.squares++;
            for (int t = s; t < rank; t++)
                spread.cubes += count_orders(r, s, t) * both * direction[t] * *own.cubes++;
        }
    }
    return spread;
}

ms_spread ms_mass_cell_spread(const ms_mass_forest *forest, int32_t cell, const double *direction) {
    return BY_RANK(forest, project_moments, cell, direction);
}
