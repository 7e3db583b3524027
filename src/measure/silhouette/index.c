/* Cosine and correlation silhouettes of a sparse graph. A node's mean similarity to each group is
 * a weighted sum of the posting lists of its columns.
 *
 * A hub's list can name every group, and reading it for each of the hub's neighbours would be
 * quadratic. Long lists are therefore read from their best end, only until no group further on
 * could win. The result is still exact. */
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "measure/silhouette/postings.h"

/* Looking a group up in a long list costs about as much as reading this many postings. */
enum { LOOKUP_COST = 2, LOOKAHEAD = 6 };
/* Scanning this many groups costs about as much as keeping track of one posting. */
enum { GROUPS_PER_POSTING = 4 };

typedef struct term {
    ms_posting_list list;
    double weight;
} term;

typedef struct job {
    const ms_silhouette_task *task;
    const ms_adjacency *rows;
    ms_postings index;
    term *terms; /* `most_terms` for each worker */
    size_t most_terms;
} job;

/* One node's similarity to every group: the sums, plus the long lists not yet read. */
typedef struct query {
    int32_t own, groups;
    ms_accumulator sums;
    term *unread;
    int32_t unread_count;
} query;

/* The other group whose similarity, multiplied by `sign`, is the highest so far. */
typedef struct best_group {
    double sign, score;
    int32_t group;
} best_group;

static inline void offer(best_group *best, int32_t own, int32_t group, double similarity) {
    if (best->sign * similarity > best->score && group != own) {
        best->score = best->sign * similarity;
        best->group = group;
    }
}

static void read_lists(ms_accumulator *target, const term *terms, int32_t count) {
    ms_accumulator sums = *target;
    for (int32_t t = 0; t < count; t++) {
        term next = terms[t];
        for (int32_t k = 0; k < next.list.count; k++)
            ms_accumulate(&sums, next.list.postings[k].group,
                          next.weight * next.list.postings[k].value);
    }
    *target = sums;
}

static ms_posting_list shortest_unread(const query *node) {
    ms_posting_list shortest = node->unread[0].list;
    for (int32_t t = 1; t < node->unread_count; t++)
        shortest = node->unread[t].list.count < shortest.count ? node->unread[t].list : shortest;
    return shortest;
}

static void read_up_to(query *node, int64_t length) {
    int32_t kept = 0;
    for (int32_t t = 0; t < node->unread_count; t++)
        if (node->unread[t].list.count <= length)
            read_lists(&node->sums, &node->unread[t], 1);
        else
            node->unread[kept++] = node->unread[t];
    node->unread_count = kept;
}

static double similarity_to(const query *node, int32_t group) {
    double sum = node->sums.sum[group];
    for (int32_t t = 0; t < node->unread_count; t++)
        sum += node->unread[t].weight * ms_postings_find(node->unread[t].list, group);
    return sum;
}

/* The group to try at this depth of a long list. Adds to `bound` the most that the list can give to
 * a group not met at a lesser depth. */
static int32_t probe(const query *node, const term *hub, double sign, int32_t depth,
                     double *bound) {
    int32_t count = hub->list.count;
    const ms_posting *ranked = ms_long_list_of(hub->list)->ranked;
    int32_t lacking = ms_long_list_of(hub->list)->lacking;
    if (depth < count) {
        ms_posting posting = ranked[sign * hub->weight > 0 ? depth : count - 1 - depth];
        double score = sign * hub->weight * posting.value;
        if (score > 0 || lacking < 0) {
            *bound += score;
            return posting.group;
        }
    }
    return (lacking + depth) % node->groups;
}

/* Tries the groups of the unread lists depth by depth, and then those already met. False if that
 * takes more than `budget` lookups. */
static bool search_unread(const query *node, best_group *best, int64_t budget) {
    int64_t round = (int64_t)node->unread_count * node->unread_count;
    for (int32_t depth = 0; depth < node->groups && (depth + 1) * round <= budget; depth++) {
        double bound = 0;
        for (int32_t t = 0; t < node->unread_count; t++) {
            int32_t group = probe(node, &node->unread[t], best->sign, depth, &bound);
            offer(best, node->own, group, similarity_to(node, group));
        }
        if (best->score < bound - 1e-15 * fabs(bound))
            continue;
        for (int32_t k = 0; k < node->sums.count; k++) {
            int32_t group = node->sums.keys[k];
            if (best->sign * node->sums.sum[group] + bound > best->score)
                offer(best, node->own, group, similarity_to(node, group));
        }
        return true;
    }
    return false;
}

MS_VECTORIZED static bool any_exceeds(const double *values, int32_t count, best_group best) {
    int64_t exceeding = 0;
#pragma omp simd reduction(| : exceeding)
    for (int32_t k = 0; k < count; k++)
        exceeding |= best.sign * values[k] > best.score ? -1 : 0;
    return exceeding != 0;
}

/* Every unread list is dense, so vector instructions can score all the groups. */
static void scan_dense(const query *node, best_group *best) {
    enum { CHUNK = 512 };
    for (int32_t first = 0; first < node->groups; first += CHUNK) {
        int32_t count = MS_MIN(CHUNK, node->groups - first);
        double sums[CHUNK];
        memcpy(sums, node->sums.sum + first, (size_t)count * sizeof *sums);
        for (const term *hub = node->unread; hub < node->unread + node->unread_count; hub++)
            ms_add_scaled(sums, hub->weight, ms_long_list_of(hub->list)->dense + first,
                          (size_t)count);
        if (any_exceeds(sums, count, *best))
            for (int32_t k = 0; k < count; k++)
                offer(best, node->own, first + k, sums[k]);
    }
}

/* A search gets as much work as reading the shortest lists would take. If it fails they are read,
 * which tightens the bound of the next. */
static best_group find_best_group(query *node, double sign) {
    best_group best = {sign, -INFINITY, -1};
    while (node->unread_count > 0) {
        ms_posting_list shortest = shortest_unread(node);
        int64_t length = shortest.count;
        if (ms_long_list_of(shortest)->dense) {
            if (!search_unread(node, &best, (int64_t)node->groups * node->unread_count / 32))
                scan_dense(node, &best);
            return best;
        }
        if (length > node->sums.count / 2 &&
            search_unread(node, &best, length * node->unread_count / LOOKUP_COST))
            return best;
        read_up_to(node, length + length / 2);
    }
    for (int32_t k = 0; k < node->sums.count; k++)
        offer(&best, node->own, node->sums.keys[k], node->sums.sum[node->sums.keys[k]]);
    for (int32_t group = 0; best.score < 0 && group < node->groups; group++)
        if (!node->sums.used[group])
            offer(&best, node->own, group, 0);
    return best;
}

/* Gathers a node's terms, those with short lists from the front of `terms` and the others from the
 * back, and reads the short ones. Returns its summed similarity to all members, if that is kept. */
static double begin_query(const job *all, int32_t node, term *terms, query *asked) {
    const ms_postings *index = &all->index;
    ms_row row = ms_matrix_row(all->rows->weights, node);
    double factor = index->rows[node].factor;
    int32_t short_count = 0;
    double total = 0;
    term *end = terms + row.count + 2;
    asked->unread = end;
    for (int32_t k = index->offsets ? -2 : -1; k < row.count; k++) {
        int32_t column = k >= 0 ? row.column[k] : k == -1 ? node : all->rows->weights->size;
        term next = {index->lists[column], k >= 0    ? row.value[k] * factor
                                           : k == -1 ? all->rows->own[node] * factor
                                                     : -index->offsets[node]};
        if (k >= 0 && column == node)
            continue;
        if (index->totals)
            total += next.weight * index->totals[column];
        if (next.list.count < MS_LONG_LIST) {
            __builtin_prefetch(next.list.postings);
            __builtin_prefetch(next.list.postings + next.list.count);
            terms[short_count++] = next;
        } else if (next.weight != 0) {
            *--asked->unread = next;
        }
    }
    asked->unread_count = (int32_t)(end - asked->unread);
    read_lists(&asked->sums, terms, short_count);
    return total;
}

static void measure_node(const job *all, int32_t node, term *terms, query *asked) {
    const ms_groups *groups = &all->task->groups;
    asked->own = all->index.rows[node].group;
    double total = begin_query(all, node, terms, asked);
    int32_t size = ms_group_size(groups, asked->own);
    double inside = size * similarity_to(asked, asked->own);
    best_group nearest = find_best_group(asked, 1);
    /* A row of zeros is at distance 1 from every row but itself. */
    ms_distance_sums summed = {.inside = size - inside - (all->index.rows[node].factor == 0),
                               .outside = groups->members - size - (total - inside),
                               .nearest = 1 - nearest.score,
                               .nearest_group = nearest.group};
    if (all->task->between == MS_BETWEEN_FURTHEST)
        summed.furthest = 1 + find_best_group(asked, -1).score;
    ms_silhouette_store(all->task, node, &summed, 1);
    ms_accumulator_clear(&asked->sums);
}

/* A node's similarity to every group of a table. */
MS_VECTORIZED static void read_table(const job *all, int32_t node, double *similarities) {
    ms_row row = ms_matrix_row(all->rows->weights, node);
    size_t padded = all->index.padded;
    double factor = all->index.rows[node].factor;
    for (size_t first = 0; first < padded; first += MS_TABLE_STEP) {
        const double *table = all->index.table + first;
        double sums[MS_TABLE_STEP];
        for (size_t g = 0; g < MS_TABLE_STEP; g++)
            sums[g] = all->rows->own[node] * factor * table[(size_t)node * padded + g];
        for (int32_t k = 0; k < row.count; k++) {
            if (row.column[k] == node)
                continue;
            const double *means = table + (size_t)row.column[k] * padded;
            double weight = row.value[k] * factor;
#pragma GCC unroll 8
            for (size_t g = 0; g < MS_TABLE_STEP; g++)
                sums[g] += weight * means[g];
        }
        memcpy(similarities + first, sums, sizeof sums);
    }
}

/* The same from the lists, which is quicker than keeping track of the groups met if those are most
 * of them. False, with nothing done, if they are not or if a list is long. */
static bool read_short_lists(const job *all, int32_t node, double *similarities) {
    const ms_posting_list *lists = all->index.lists;
    ms_row row = ms_matrix_row(all->rows->weights, node);
    int64_t postings = 0;
    int32_t longest = lists[node].count;
    for (int32_t k = 0; k < row.count; k++) {
        ms_posting_list list = lists[row.column[k]];
        __builtin_prefetch(list.postings);
        __builtin_prefetch(list.postings + list.count);
        postings += list.count;
        longest = MS_MAX(longest, list.count);
    }
    if (longest >= MS_LONG_LIST || GROUPS_PER_POSTING * postings < all->task->groups.count)
        return false;
    double factor = all->index.rows[node].factor;
    for (int32_t k = -1; k < row.count; k++) {
        ms_posting_list list = lists[k < 0 ? node : row.column[k]];
        double weight = k < 0 ? all->rows->own[node] : row.column[k] == node ? 0 : row.value[k];
        weight *= factor;
        for (int32_t p = 0; p < list.count; p++)
            similarities[list.postings[p].group] += weight * list.postings[p].value;
    }
    return true;
}

MS_VECTORIZED static int32_t first_highest(const double *values, int32_t count) {
    double highest = -INFINITY;
#pragma omp simd reduction(max : highest)
    for (int32_t k = 0; k < count; k++)
        highest = MS_MAX(highest, values[k]);
    int32_t first = 0;
    while (values[first] < highest)
        first++;
    return first;
}

/* Measures a node from its similarity to every group, if that is the quick way. `similarities` are
 * zeros before and after. */
static bool measure_against_all(const job *all, int32_t node, double *similarities) {
    const ms_groups *groups = &all->task->groups;
    if (all->index.table)
        read_table(all, node, similarities);
    else if (!ms_wants_nearest_cosine(all->task) || !read_short_lists(all, node, similarities))
        return false;
    int32_t own = all->index.rows[node].group, size = ms_group_size(groups, own);
    double inside = size * similarities[own];
    similarities[own] = -INFINITY;
    int32_t nearest = first_highest(similarities, groups->count);
    ms_distance_sums summed = {.inside = size - inside - (all->index.rows[node].factor == 0),
                               .nearest = 1 - similarities[nearest],
                               .nearest_group = nearest};
    ms_silhouette_store(all->task, node, &summed, 1);
    memset(similarities, 0, (size_t)groups->count * sizeof *similarities);
    return true;
}

/* Each of these loads needs the one before, so they start at different distances ahead. It must be
 * inlined: GCC drops the call of a function that only prefetches. */
MS_INLINE void prefetch_ahead(const job *all, const int32_t *coming) {
    const ms_matrix *weights = all->rows->weights;
    __builtin_prefetch(&weights->start[coming[LOOKAHEAD]]);
    int32_t node = coming[LOOKAHEAD - 2];
    ms_row row = ms_matrix_row(weights, node);
    for (int32_t k = 0; k < MS_MIN(row.count, 32); k += 8) {
        __builtin_prefetch(row.column + k);
        __builtin_prefetch(row.value + k);
    }
    __builtin_prefetch(&all->index.rows[node]);
    __builtin_prefetch(&all->index.lists[node]);
    __builtin_prefetch(&all->rows->own[node]);
    __builtin_prefetch(&all->task->groups.of_node[node]);
    __builtin_prefetch(&all->task->results[node]);
    row = ms_matrix_row(weights, coming[2]);
    for (int32_t k = 0; k < MS_MIN(row.count, 32); k++)
        __builtin_prefetch(&all->index.lists[row.column[k]]);
    row = ms_matrix_row(weights, coming[1]);
    for (int32_t k = 0; k < MS_MIN(row.count, 32); k++) {
        ms_posting_list list = all->index.lists[row.column[k]];
        __builtin_prefetch(list.postings);
        __builtin_prefetch(list.postings + list.count);
    }
}

/* The members of a group share most of their columns, so that order keeps the lists in cache. */
static ms_status measure_members(void *data, int64_t index, int worker, ms_context *context) {
    const job *all = data;
    const ms_groups *groups = &all->task->groups;
    query asked = {.groups = groups->count, .sums = all->index.accumulators[worker]};
    int64_t end = (index + 1) * groups->members / all->index.jobs;
    for (int64_t i = index * groups->members / all->index.jobs; i < end; i++) {
        if (i % 1024 == 0)
            MS_TRY(ms_check_cancelled(context));
        if (i + LOOKAHEAD < end && !all->index.table)
            prefetch_ahead(all, groups->member + i);
        if (!measure_against_all(all, groups->member[i], asked.sums.sum))
            measure_node(all, groups->member[i], all->terms + (size_t)worker * all->most_terms,
                         &asked);
    }
    return MS_OK;
}

static ms_status measure_all(job *all, ms_pool *pool, ms_context *context) {
    int32_t longest = 0;
    for (int32_t i = 0; i < all->rows->weights->size; i++)
        longest = MS_MAX(longest, ms_matrix_row(all->rows->weights, i).count);
    all->most_terms = (size_t)longest + 8;
    if (!MS_TAKE(pool, all->terms, (size_t)all->index.workers * all->most_terms))
        return MS_FAIL_MEMORY(context);
    return ms_parallel(measure_members, all, all->index.jobs, all->index.workers,
                       MS_SILHOUETTE_STAGE, context);
}

ms_status ms_silhouette_by_index(ms_silhouette_task *task, const ms_adjacency *rows,
                                 ms_context *context) {
    job all = {.task = task, .rows = rows};
    ms_status status = ms_postings_build(task, rows, &all.index, context);
    if (status == MS_OK)
        status = measure_all(&all, &task->pool, context);
    ms_postings_release(&all.index);
    return status;
}
