/* Nodes are gathered into small groups, and those into larger ones, until there are few enough for
 * a dendrogram. On the way back down, the members of each group lean toward their other ties. */
#include "view/order/ranks.h"

#include <math.h>
#include <string.h>

#include <modscope/view.h>

#include "base/context.h"
#include "base/numeric.h"
#include "partition/objective.h"
#include "view/order/dendrogram.h"

/* A group may hold GROWTH times as many nodes as one of the storey below. The first hold up to a
 * FINEST share of the graph, since no picture of the whole shows less. */
enum { GROWTH = 4, FINEST = 2048, SWEEPS = 3 };

/* The graph of the groups of the storey below. */
typedef struct storey {
    ms_matrix links;
    int32_t *sizes; /* in nodes */
    double *strengths;
} storey;

/* Weights by group, for one row at a time. */
typedef struct link_sums {
    double *sums;
    bool *listed;
    int32_t *groups, count;
} link_sums;

static link_sums take_sums(ms_pool *pool, int32_t groups) {
    link_sums self = {0};
    MS_TAKE(pool, self.sums, groups);
    MS_TAKE(pool, self.listed, groups);
    MS_TAKE(pool, self.groups, groups);
    return self;
}

static void add_row(link_sums *self, ms_row row, const int32_t *group_of, int32_t skipped) {
    for (int32_t i = 0; i < row.count; i++) {
        if (row.column[i] == skipped || row.value[i] == 0)
            continue;
        int32_t group = group_of[row.column[i]];
        if (!self->listed[group])
            self->groups[self->count++] = group;
        self->listed[group] = true;
        self->sums[group] += row.value[i];
    }
}

static void clear_sums(link_sums *self) {
    while (self->count > 0) {
        int32_t group = self->groups[--self->count];
        self->sums[group] = 0;
        self->listed[group] = false;
    }
}

/* The rows are left unsorted, which nothing here minds. */
static void store_row(link_sums *self, ms_matrix *into, int32_t row) {
    size_t at = into->start[row];
    for (int32_t i = 0; i < self->count; i++, at++) {
        into->column[at] = self->groups[i];
        into->value[at] = self->sums[self->groups[i]];
    }
    into->start[row + 1] = at;
    clear_sums(self);
}

static size_t most_entries(size_t entries, int32_t groups) {
    return MS_MIN(entries, (size_t)groups * (size_t)groups);
}

/* The groups that the rows of a storey form. */
typedef struct gathering {
    storey groups; /* whose links come last */
    int32_t *group_of;
    link_sums seen;
    int64_t most_nodes;
    double total_strength;
} gathering;

/* The one with room where it adds most to the modularity. */
static int32_t best_group(gathering *self, const storey *of, int32_t row) {
    const storey *groups = &self->groups;
    int32_t best = self->group_of[row];
    double share = of->strengths[row] / self->total_strength;
    add_row(&self->seen, ms_matrix_row(&of->links, row), self->group_of, row);
    double most = self->seen.sums[best] - share * groups->strengths[best];
    for (int32_t i = 0; i < self->seen.count; i++) {
        int32_t group = self->seen.groups[i];
        double gain = self->seen.sums[group] - share * groups->strengths[group];
        if (gain > most && groups->sizes[group] + of->sizes[row] <= self->most_nodes) {
            best = group;
            most = gain;
        }
    }
    clear_sums(&self->seen);
    return best;
}

static void count_in(gathering *self, const storey *of, int32_t row, int sign) {
    self->groups.sizes[self->group_of[row]] += sign * of->sizes[row];
    self->groups.strengths[self->group_of[row]] += sign * of->strengths[row];
}

static ms_status gather(gathering *self, const storey *of, ms_context *context) {
    for (int32_t row = 0; row < of->links.size; row++) {
        self->group_of[row] = row;
        count_in(self, of, row, 1);
        self->total_strength += of->strengths[row];
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int32_t row = 0; row < of->links.size; row++) {
            count_in(self, of, row, -1);
            self->group_of[row] = best_group(self, of, row);
            count_in(self, of, row, 1);
            MS_TRY(ms_check_cancelled_at(row, context));
        }
    return MS_OK;
}

/* Drops the empty groups, and returns how many are left. */
static int32_t renumber(gathering *self, int32_t rows, int32_t *number) {
    int32_t count = 0;
    for (int32_t group = 0; group < rows; group++) {
        if (self->groups.sizes[group] == 0)
            continue;
        self->groups.sizes[count] = self->groups.sizes[group];
        self->groups.strengths[count] = self->groups.strengths[group];
        number[group] = count++;
    }
    for (int32_t row = 0; row < rows; row++)
        self->group_of[row] = number[self->group_of[row]];
    return count;
}

/* Lists the rows by the rising place of their group. `ends` has a zero for each place and one more,
 * and is left with the end of each. */
static void list_by_place(const int32_t *place_of, int32_t rows, int32_t places, int32_t *ends,
                          int32_t *list) {
    for (int32_t row = 0; row < rows; row++)
        ends[place_of[row] + 1]++;
    for (int32_t place = 0; place < places; place++)
        ends[place + 1] += ends[place];
    for (int32_t row = 0; row < rows; row++)
        list[ends[place_of[row]]++] = row;
}

static ms_status contract(gathering *self, const storey *of, ms_pool *pool, ms_context *context) {
    int32_t rows = of->links.size, *list = MS_TAKE(pool, list, rows);
    int32_t *ends = MS_TAKE(pool, ends, rows + 1);
    if (!list || !ends)
        return MS_FAIL_MEMORY(context);
    int32_t groups = renumber(self, rows, list);
    list_by_place(self->group_of, rows, groups, ends, list);
    MS_TRY(ms_matrix_sparse(groups, most_entries(ms_matrix_offset(&of->links, rows), groups),
                            &self->groups.links, context));
    for (int32_t group = 0, at = 0; group < groups; group++) {
        for (; at < ends[group]; at++) {
            add_row(&self->seen, ms_matrix_row(&of->links, list[at]), self->group_of, list[at]);
            MS_TRY(ms_check_cancelled_at(at, context));
        }
        store_row(&self->seen, &self->groups.links, group);
    }
    return MS_OK;
}

/* Its weight to the groups before its own, less that to the groups after, as a share of all. */
static double lean_of(const storey *of, const int32_t *place_of, int32_t row) {
    ms_row links = ms_matrix_row(&of->links, row);
    double lean = 0;
    for (int32_t i = 0; i < links.count; i++) {
        int32_t place = place_of[links.column[i]];
        lean += links.value[i] * ((place < place_of[row]) - (place > place_of[row]));
    }
    return lean / of->strengths[row];
}

/* Takes the place of each row's group in `ranks`, and leaves the row's own. */
static ms_status refine(const storey *of, int32_t groups, int32_t *ranks, ms_pool *pool,
                        ms_context *context) {
    int32_t rows = of->links.size, *list = MS_TAKE(pool, list, rows);
    int32_t *ends = MS_TAKE(pool, ends, groups + 1);
    ms_view_entry *entries = MS_TAKE(pool, entries, rows);
    if (!list || !ends || !entries)
        return MS_FAIL_MEMORY(context);
    list_by_place(ranks, rows, groups, ends, list);
    for (int32_t at = 0; at < rows; at++) {
        entries[at] = (ms_view_entry){.key = lean_of(of, ranks, list[at]), .index = list[at]};
        MS_TRY(ms_check_cancelled_at(at, context));
    }
    for (int32_t place = 0, first = 0; place < groups; first = ends[place++])
        ms_view_sort(entries + first, ends[place] - first);
    for (int32_t at = 0; at < rows; at++)
        ranks[entries[at].index] = at;
    return MS_OK;
}

/* A graph of many components can have too many groups still. The smallest of them come last. */
static ms_status rank_top(const storey *of, int32_t *ranks, ms_pool *pool, ms_context *context) {
    int32_t rows = of->links.size, *leaves = MS_TAKE(pool, leaves, rows);
    ms_view_entry *entries = MS_TAKE(pool, entries, rows);
    if (!leaves || !entries)
        return MS_FAIL_MEMORY(context);
    for (int32_t row = 0; row < rows; row++)
        entries[row] = (ms_view_entry){.key = of->sizes[row], .index = row};
    ms_view_sort(entries, rows);
    for (int32_t at = 0; at < rows; at++)
        leaves[at] = entries[at].index;
    MS_TRY(
        ms_order_leaves(&of->links, of->strengths, leaves, MS_MIN(rows, MS_MOST_LEAVES), context));
    for (int32_t at = 0; at < rows; at++)
        ranks[leaves[at]] = at;
    return MS_OK;
}

/* Enough for groups to grow from GROWTH nodes to any graph's. */
enum { MOST_STOREYS = 17 };

typedef struct ranking {
    /* Each has the groups of the one before. The first has the nodes, and borrows their links. */
    gathering storeys[MOST_STOREYS];
    int height;
    ms_pool pool;
    ms_context *context;
} ranking;

static ms_status add_ground(ranking *job, const ms_matrix *links) {
    storey *ground = &job->storeys[job->height++].groups;
    ground->links = *links;
    if (!MS_TAKE(&job->pool, ground->sizes, links->size) ||
        !MS_TAKE(&job->pool, ground->strengths, links->size))
        return MS_FAIL_MEMORY(job->context);
    for (int32_t node = 0; node < links->size; node++) {
        ms_row row = ms_matrix_row(links, node);
        ground->sizes[node] = 1;
        for (int32_t i = 0; i < row.count; i++)
            ground->strengths[node] += fabs(row.value[i]);
        MS_TRY(ms_check_cancelled_at(node, job->context));
    }
    return MS_OK;
}

static const storey *top_of(const ranking *job) {
    return &job->storeys[job->height - 1].groups;
}

static ms_status add_storey(ranking *job, int64_t most_nodes) {
    const storey *below = top_of(job);
    int32_t rows = below->links.size;
    gathering *above = &job->storeys[job->height++];
    *above = (gathering){.seen = take_sums(&job->pool, rows), .most_nodes = most_nodes};
    MS_TAKE(&job->pool, above->group_of, rows);
    MS_TAKE(&job->pool, above->groups.sizes, rows);
    MS_TAKE(&job->pool, above->groups.strengths, rows);
    if (job->pool.failed)
        return MS_FAIL_MEMORY(job->context);
    MS_TRY(gather(above, below, job->context));
    return contract(above, below, &job->pool, job->context);
}

static ms_status rank_rows(ranking *job, const ms_matrix *links, int32_t *ranks) {
    MS_TRY(add_ground(job, links));
    for (int64_t most = MS_MAX(GROWTH, links->size / FINEST);
         top_of(job)->links.size > MS_MOST_LEAVES && most < (int64_t)GROWTH * links->size;
         most *= GROWTH)
        MS_TRY(add_storey(job, most));
    MS_TRY(rank_top(top_of(job), ranks, &job->pool, job->context));
    for (const gathering *above = job->storeys + job->height - 1; above > job->storeys; above--) {
        const storey *below = &above[-1].groups;
        for (int32_t row = 0; row < below->links.size; row++)
            above->group_of[row] = ranks[above->group_of[row]];
        memcpy(ranks, above->group_of, (size_t)below->links.size * sizeof *ranks);
        MS_TRY(refine(below, above->groups.links.size, ranks, &job->pool, job->context));
    }
    return MS_OK;
}

static ms_status sum_layers(ranking *job, const ms_layers *layers, ms_matrix *sum) {
    size_t entries = 0;
    for (int32_t layer = 0; layer < layers->count; layer++) {
        const ms_matrix *weights = &layers->each[layer].graph->weights;
        entries += ms_matrix_offset(weights, weights->size);
    }
    link_sums seen = take_sums(&job->pool, layers->nodes);
    if (job->pool.failed)
        return MS_FAIL_MEMORY(job->context);
    MS_TRY(
        ms_matrix_sparse(layers->nodes, most_entries(entries, layers->nodes), sum, job->context));
    for (int32_t node = 0; node < layers->nodes; node++) {
        for (int32_t copy = layers->first_copy[node]; copy < layers->first_copy[node + 1]; copy++) {
            int32_t pair = layers->copies[copy], layer = layers->layer[pair];
            int32_t first = layers->first[layer];
            add_row(&seen, ms_matrix_row(&layers->each[layer].graph->weights, pair - first),
                    layers->node + first, pair - first);
        }
        store_row(&seen, sum, node);
        MS_TRY(ms_check_cancelled_at(node, job->context));
    }
    return MS_OK;
}

static ms_status rank_pairs(ranking *job, const ms_layers *layers, int32_t *ranks) {
    int32_t *common = MS_TAKE(&job->pool, common, layers->nodes);
    if (!common)
        return MS_FAIL_MEMORY(job->context);
    ms_matrix sum = {0};
    ms_status status = sum_layers(job, layers, &sum);
    if (status == MS_OK)
        status = rank_rows(job, &sum, common);
    ms_matrix_release(&sum);
    for (int32_t pair = 0; pair < layers->first[layers->count]; pair++)
        ranks[pair] = common[layers->node[pair]];
    return status;
}

ms_status ms_rank_nodes(const ms_objective *objective, int32_t *ranks, ms_context *context) {
    const ms_layers *layers = ms_graph_layers(objective->graph);
    ranking job = {.context = context};
    ms_status status =
        layers ? rank_pairs(&job, layers, ranks) : rank_rows(&job, &objective->weights, ranks);
    for (int level = 1; level < job.height; level++)
        ms_matrix_release(&job.storeys[level].groups.links);
    ms_pool_release(&job.pool);
    return status;
}
