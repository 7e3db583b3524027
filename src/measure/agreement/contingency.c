#include "measure/agreement/contingency.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/random.h"
#include "measure/accumulator.h"

ms_status ms_contingency_build(const int32_t *first, const int32_t *second, int32_t nodes,
                               ms_pool *pool, ms_contingency *table, ms_context *context) {
    *table = (ms_contingency){0};
    bool *in_both = MS_TAKE(pool, in_both, nodes);
    if (!in_both)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < nodes; i++)
        in_both[i] = first[i] >= 0 && second[i] >= 0;
    MS_TRY(ms_groups_build(first, nodes, in_both, pool, &table->rows, context));
    MS_TRY(ms_groups_build(second, nodes, in_both, pool, &table->columns, context));
    return ms_contingency_fill(table, pool, context);
}

ms_status ms_contingency_fill(ms_contingency *table, ms_pool *pool, ms_context *context) {
    const ms_groups *rows = &table->rows;
    MS_TAKE(pool, table->cells, MS_MIN(rows->members, (int64_t)rows->count * table->columns.count));
    MS_TAKE(pool, table->row_start, (size_t)rows->count + 1);
    ms_accumulator shared = ms_accumulator_take(pool, table->columns.count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t row = 0; row < rows->count; row++) {
        for (int32_t i = rows->start[row]; i < rows->start[row + 1]; i++)
            ms_accumulate(&shared, table->columns.of_node[rows->member[i]], 1);
        for (int32_t k = 0; k < shared.count; k++)
            table->cells[table->cell_count++] =
                (ms_contingency_cell){row, shared.keys[k], (int32_t)shared.sum[shared.keys[k]]};
        table->row_start[row + 1] = table->cell_count;
        ms_accumulator_clear(&shared);
    }
    return MS_OK;
}

ms_status ms_match_optimally(const ms_contingency *table, int32_t *partner, ms_context *context) {
    ms_overlaps overlaps = {table->rows.count, table->columns.count, table->cells,
                            table->row_start};
    return ms_match_overlaps(&overlaps, partner, context);
}

static bool is_diagonal(const ms_contingency *table) {
    return table->cell_count == table->rows.count && table->cell_count == table->columns.count;
}

static double pairs_among(double nodes) {
    return nodes * (nodes - 1) / 2;
}

static double pairs_within(const ms_groups *groups) {
    double pairs = 0;
    for (int32_t group = 0; group < groups->count; group++)
        pairs += pairs_among(ms_group_size(groups, group));
    return pairs;
}

static double adjusted_rand(const ms_contingency *table) {
    if (is_diagonal(table))
        return 1;
    double together = 0;
    for (int32_t k = 0; k < table->cell_count; k++)
        together += pairs_among(table->cells[k].nodes);
    double in_rows = pairs_within(&table->rows);
    double in_columns = pairs_within(&table->columns);
    double expected = MS_MIN(in_rows, in_columns) *
                      (MS_MAX(in_rows, in_columns) / pairs_among(table->rows.members));
    return (together - expected) / ((in_rows + in_columns) / 2 - expected);
}

ms_status ms_adjusted_rand(const int32_t *first, const int32_t *second, int32_t nodes, double *ari,
                           ms_context *context) {
    ms_pool pool = {0};
    ms_contingency table;
    ms_status status = ms_contingency_build(first, second, nodes, &pool, &table, context);
    if (status == MS_OK)
        *ari = adjusted_rand(&table);
    ms_pool_release(&pool);
    return status;
}

static double log_choose(double n, double k) {
    return ms_log_factorial(n) - ms_log_factorial(k) - ms_log_factorial(n - k);
}

double ms_hypergeometric_mode(ms_hypergeometric urn, double *probability) {
    double mode = floor((urn.draws + 1) * (urn.marked + 1) / (urn.total + 2));
    *probability =
        exp(log_choose(urn.marked, mode) + log_choose(urn.total - urn.marked, urn.draws - mode) -
            log_choose(urn.total, urn.draws));
    return mode;
}

/* A cell's term of the mutual information. */
static double information(ms_hypergeometric urn, double shared) {
    return shared > 0 ? shared / urn.total * log(shared * urn.total / (urn.marked * urn.draws)) : 0;
}

/* Its expectation under shuffling, summed outwards from the mode until the terms vanish. */
static double expected_information(ms_hypergeometric urn) {
    double peak = 0;
    int64_t mode = (int64_t)ms_hypergeometric_mode(urn, &peak);
    double mass = 1;
    double sum = information(urn, (double)mode);
    for (int step = -1; step <= 1; step += 2) {
        double chance = 1;
        for (int64_t k = mode; chance > 1e-18; k += step) {
            chance *= step > 0 ? ms_hypergeometric_up(urn, (double)k)
                               : ms_hypergeometric_down(urn, (double)k);
            mass += chance;
            sum += chance * information(urn, (double)(k + step));
        }
    }
    return sum / mass;
}

static double recall_information(ms_urn_cache *cache, int32_t total, int32_t marked,
                                 int32_t draws) {
    ms_hypergeometric urn = {total, marked, draws};
    if (!cache)
        return expected_information(urn);
    uint64_t hash = ms_mix((uint64_t)total << 40 ^ (uint64_t)marked << 20 ^ (uint64_t)draws);
    struct ms_cached_urn *slot = &cache->slots[hash % MS_CACHED_URNS];
    if (slot->total != total || slot->marked != marked || slot->draws != draws)
        *slot = (struct ms_cached_urn){total, marked, draws, expected_information(urn)};
    return slot->information;
}

/* Groups come by falling size, so this skips to the next size. */
static int32_t end_of_size(const ms_groups *groups, int32_t group) {
    int32_t size = ms_group_size(groups, group);
    while (group < groups->count && ms_group_size(groups, group) == size)
        group++;
    return group;
}

/* The sum over cells, taken once for each pair of distinct sizes: at most 2n of them. */
static double expected_mutual_information(const ms_groups *rows, const ms_groups *columns,
                                          ms_urn_cache *cache) {
    double sum = 0;
    for (int32_t row = 0, next_row = 0; row < rows->count; row = next_row) {
        next_row = end_of_size(rows, row);
        for (int32_t column = 0, next = 0; column < columns->count; column = next) {
            next = end_of_size(columns, column);
            sum += (double)(next_row - row) * (next - column) *
                   recall_information(cache, rows->members, ms_group_size(rows, row),
                                      ms_group_size(columns, column));
        }
    }
    return sum;
}

static double entropy(const ms_groups *groups) {
    double sum = 0;
    for (int32_t group = 0; group < groups->count; group++) {
        double size = ms_group_size(groups, group);
        sum += information((ms_hypergeometric){groups->members, size, size}, size);
    }
    return sum;
}

void ms_contingency_indices(const ms_contingency *table, ms_urn_cache *cache,
                            ms_comparison *comparison) {
    comparison->ari = adjusted_rand(table);
    if (is_diagonal(table)) {
        comparison->nmi = comparison->ami = 1;
        comparison->vi = 0;
        return;
    }
    double mutual = 0;
    for (int32_t k = 0; k < table->cell_count; k++) {
        ms_contingency_cell cell = table->cells[k];
        ms_hypergeometric urn = {table->rows.members, ms_group_size(&table->rows, cell.row),
                                 ms_group_size(&table->columns, cell.column)};
        mutual += information(urn, cell.nodes);
    }
    mutual = MS_MAX(mutual, 0);
    double mean_entropy = (entropy(&table->rows) + entropy(&table->columns)) / 2;
    double expected = expected_mutual_information(&table->rows, &table->columns, cache);
    comparison->nmi = mutual / mean_entropy;
    comparison->ami = (mutual - expected) / (mean_entropy - expected);
    comparison->vi = 2 * (mean_entropy - mutual);
}
