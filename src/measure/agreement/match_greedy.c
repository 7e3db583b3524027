/* The greedy matching, of a table and of its shuffles. Of equal overlaps, the one between the
 * earliest groups goes first, which is the same rule whichever partition gives the rows. */
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/random.h"
#include "measure/agreement/contingency.h"

enum { NODES_PER_JOB = 1 << 18, NODES_PER_DRAWN_CELL = 100 };

typedef struct scratch {
    ms_contingency_cell *cells, *sorted;
    int32_t cell_count;
    int32_t *of_size; /* for the counting sort */
    int32_t *urn;     /* the column of every node, by row */
    int32_t *counts;  /* by column */
    bool *row_taken, *column_taken;
} scratch;
enum {
    SCRATCH_PER_NODE = 2 * sizeof(ms_contingency_cell) + 3 * sizeof(int32_t) + 2 * sizeof(bool)
};

typedef struct shuffler {
    const ms_contingency *table;
    const ms_compare_options *options;
    bool draws_cells;
    int32_t per_job;
    scratch *scratches;
    double *results;
} shuffler;

/* Keeps the order of the rows among cells of one size. */
static void sort_by_falling_size(scratch *work) {
    int32_t largest = 0;
    for (int32_t k = 0; k < work->cell_count; k++) {
        work->of_size[work->cells[k].nodes]++;
        largest = MS_MAX(largest, work->cells[k].nodes);
    }
    for (int32_t size = largest, place = 0; size > 0; size--) {
        int32_t alike = work->of_size[size];
        work->of_size[size] = place;
        place += alike;
    }
    for (int32_t k = 0; k < work->cell_count; k++)
        work->sorted[work->of_size[work->cells[k].nodes]++] = work->cells[k];
    memset(work->of_size, 0, ((size_t)largest + 1) * sizeof *work->of_size);
}

static int32_t take(scratch *work, int32_t row, int32_t column, int32_t nodes) {
    if (column == INT32_MAX)
        return 0;
    work->row_taken[row] = work->column_taken[column] = true;
    return nodes;
}

static int32_t match_cells(const ms_contingency *table, scratch *work) {
    memset(work->row_taken, 0, (size_t)table->rows.count);
    memset(work->column_taken, 0, (size_t)table->columns.count);
    sort_by_falling_size(work);
    int32_t shared = 0;
    const ms_contingency_cell *end = work->sorted + work->cell_count;
    for (const ms_contingency_cell *cell = work->sorted; cell < end;) {
        ms_contingency_cell first = *cell;
        int32_t column = INT32_MAX;
        for (; cell < end && cell->row == first.row && cell->nodes == first.nodes; cell++)
            column = MS_MIN(column, work->column_taken[cell->column] ? INT32_MAX : cell->column);
        if (!work->row_taken[first.row])
            shared += take(work, first.row, column, first.nodes);
    }
    return shared;
}

/* With many clusters nearly every cell holds one node. Those are matched last and straight from the
 * urn, so they are never listed or sorted. */
static int32_t match_lone_nodes(const ms_groups *rows, scratch *work) {
    int32_t shared = 0;
    for (int32_t row = 0; row < rows->count; row++) {
        if (work->row_taken[row])
            continue;
        int32_t column = INT32_MAX;
        for (int32_t i = rows->start[row]; i < rows->start[row + 1]; i++)
            column = MS_MIN(column, work->urn[i] | (work->column_taken[work->urn[i]] * INT32_MAX));
        shared += take(work, row, column, 1);
    }
    return shared;
}

static int32_t shuffle_nodes(const ms_contingency *table, scratch *work, ms_random *random) {
    const ms_groups *rows = &table->rows;
    ms_random_shuffle(random, work->urn, rows->members);
    int32_t *counts = work->counts;
    int32_t count = 0;
    for (int32_t row = 0; row < rows->count; row++) {
        const int32_t *end = work->urn + rows->start[row + 1];
        int32_t first = count;
        for (const int32_t *column = work->urn + rows->start[row]; column < end; column++) {
            work->cells[count].column = *column;
            count += ++counts[*column] == 2;
        }
        for (ms_contingency_cell *cell = work->cells + first; cell < work->cells + count; cell++)
            *cell = (ms_contingency_cell){row, cell->column, counts[cell->column]};
        for (const int32_t *column = work->urn + rows->start[row]; column < end; column++)
            counts[*column] = 0;
    }
    work->cell_count = count;
    int32_t shared = match_cells(table, work);
    return shared + match_lone_nodes(rows, work);
}

/* By inversion, outwards from the mode. */
static int32_t draw_hypergeometric(ms_hypergeometric urn, ms_random *random) {
    double below = 0;
    double mode = ms_hypergeometric_mode(urn, &below);
    double above = below;
    double left = ms_random_unit(random) - below;
    for (int32_t step = 0; left > 0 && above + below > 1e-30; step++) {
        above = above > 0 ? above * ms_hypergeometric_up(urn, mode + step) : 0;
        below = below > 0 ? below * ms_hypergeometric_down(urn, mode - step) : 0;
        left -= above + below;
        if (left <= 0)
            return (int32_t)mode + (left + below <= 0 ? step + 1 : -step - 1);
    }
    return (int32_t)mode;
}

/* With few clusters, drawing each cell of a shuffled table is quicker than moving every node. */
static int32_t draw_cells(const ms_contingency *table, scratch *work, ms_random *random) {
    for (int32_t column = 0; column < table->columns.count; column++)
        work->counts[column] = ms_group_size(&table->columns, column);
    work->cell_count = 0;
    for (int32_t row = 0; row < table->rows.count; row++) {
        ms_hypergeometric urn = {.total = table->rows.members - table->rows.start[row],
                                 .draws = ms_group_size(&table->rows, row)};
        for (int32_t column = 0; urn.draws > 0; column++) {
            urn.marked = work->counts[column];
            int32_t nodes = draw_hypergeometric(urn, random);
            if (nodes > 0)
                work->cells[work->cell_count++] = (ms_contingency_cell){row, column, nodes};
            work->counts[column] -= nodes;
            urn.total -= urn.marked;
            urn.draws -= nodes;
        }
    }
    return match_cells(table, work);
}

static ms_status shuffle_batch(void *data, int64_t index, int worker, ms_context *context) {
    (void)context;
    const shuffler *all = data;
    const ms_groups *columns = &all->table->columns;
    scratch work = all->scratches[worker];
    ms_random random = ms_random_seeded(all->options->seed, (uint64_t)index);
    for (int32_t column = 0; !all->draws_cells && column < columns->count; column++)
        for (int32_t i = columns->start[column]; i < columns->start[column + 1]; i++)
            work.urn[i] = column;
    int64_t end = MS_MIN((index + 1) * all->per_job, all->options->shuffles);
    for (int64_t i = index * all->per_job; i < end; i++)
        all->results[i] = all->draws_cells ? draw_cells(all->table, &work, &random)
                                           : shuffle_nodes(all->table, &work, &random);
    return MS_OK;
}

static scratch take_scratch(ms_pool *pool, const ms_contingency *table) {
    enum { CACHE_LINE = 64 };
    size_t nodes = (size_t)table->rows.members + CACHE_LINE;
    scratch work = {0};
    MS_TAKE(pool, work.cells, nodes);
    MS_TAKE(pool, work.sorted, nodes);
    MS_TAKE(pool, work.of_size, nodes);
    MS_TAKE(pool, work.urn, nodes);
    MS_TAKE(pool, work.counts, (size_t)table->columns.count + CACHE_LINE);
    MS_TAKE(pool, work.row_taken, (size_t)table->rows.count + CACHE_LINE);
    MS_TAKE(pool, work.column_taken, (size_t)table->columns.count + CACHE_LINE);
    return work;
}

ms_status ms_match_greedily(const ms_contingency *table, const ms_compare_options *options,
                            double *observed, double *shuffled, ms_context *context) {
    int32_t nodes = table->rows.members;
    int64_t cells = (int64_t)table->rows.count * table->columns.count;
    shuffler all = {.table = table,
                    .options = options,
                    .draws_cells = cells < nodes / NODES_PER_DRAWN_CELL,
                    .per_job = MS_MAX(NODES_PER_JOB / nodes, 4)};
    all.results = shuffled;
    int64_t jobs = ((int64_t)options->shuffles + all.per_job - 1) / all.per_job;
    int workers = ms_workers(context, jobs, (size_t)nodes * SCRATCH_PER_NODE);
    ms_pool pool = {0};
    MS_TAKE(&pool, all.scratches, workers);
    for (int worker = 0; !pool.failed && worker < workers; worker++)
        all.scratches[worker] = take_scratch(&pool, table);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    if (status == MS_OK) {
        scratch work = all.scratches[0];
        work.cells = table->cells;
        work.cell_count = table->cell_count;
        *observed = match_cells(table, &work);
        status = ms_parallel(shuffle_batch, &all, jobs, workers, "shuffling", context);
    }
    ms_pool_release(&pool);
    return status;
}
