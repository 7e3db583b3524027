/* The Hungarian method on a sparse table. Rows and columns carry prices that together cover every
 * cell. Each row in turn finds, by Dijkstra's method over the excess prices, the cheapest chain of
 * exchanges that ends at a free column or leaves a row out. */
#include "partition/matching.h"

#include "base/context.h"
#include "base/numeric.h"

typedef struct heap_entry {
    int64_t distance;
    int32_t order; /* equal distances are taken breadth first, which keeps the chains short */
    int32_t column;
} heap_entry;

typedef struct column_state {
    int64_t price, distance;
    int32_t owner, reached_from;
    int32_t search; /* 1 + the row whose search set the distance */
} column_state;

typedef struct matcher {
    const ms_overlaps *table;
    int32_t *partner;
    int64_t *row_price;
    column_state *columns;
    heap_entry *heap;
    int32_t heap_size, pushed;
    int32_t *settled;
    /* The cheapest ending so far: this row takes this free column, or none. */
    int64_t limit;
    int32_t last_row, last_column;
} matcher;

static bool comes_first(heap_entry left, heap_entry right) {
    return left.distance != right.distance ? left.distance < right.distance
                                           : left.order < right.order;
}

static void push(matcher *state, int64_t distance, int32_t column) {
    heap_entry item = {distance, state->pushed++, column};
    int32_t at = state->heap_size++;
    for (; at > 0 && comes_first(item, state->heap[(at - 1) / 2]); at = (at - 1) / 2)
        state->heap[at] = state->heap[(at - 1) / 2];
    state->heap[at] = item;
}

static heap_entry pop(matcher *state) {
    heap_entry *heap = state->heap;
    heap_entry top = heap[0];
    heap_entry item = heap[--state->heap_size];
    int64_t at = 0;
    for (int64_t child = 1; child < state->heap_size; at = child, child = 2 * at + 1) {
        child += child + 1 < state->heap_size && comes_first(heap[child + 1], heap[child]);
        if (!comes_first(heap[child], item))
            break;
        heap[at] = heap[child];
    }
    heap[at] = item;
    return top;
}

static void offer_ending(matcher *state, int64_t distance, int32_t row, int32_t column) {
    if (distance < state->limit) {
        state->limit = distance;
        state->last_row = row;
        state->last_column = column;
    }
}

static void scan_row(matcher *state, int32_t root, int32_t row, int64_t distance) {
    const ms_overlaps *table = state->table;
    distance += state->row_price[row];
    for (int32_t k = table->row_start[row]; k < table->row_start[row + 1]; k++) {
        column_state *column = &state->columns[table->cells[k].column];
        int64_t through = distance + column->price - table->cells[k].nodes;
        if (column->owner < 0) {
            offer_ending(state, through, row, table->cells[k].column);
        } else if (through < state->limit &&
                   (column->search != root + 1 || through < column->distance)) {
            column->search = root + 1;
            column->distance = through;
            column->reached_from = row;
            push(state, through, table->cells[k].column);
        }
    }
    offer_ending(state, distance, row, -1);
}

static void add_row(matcher *state, int32_t root) {
    int32_t settled = 0;
    state->limit = INT64_MAX;
    state->heap_size = state->pushed = 0;
    scan_row(state, root, root, 0);
    while (state->heap_size > 0 && state->heap[0].distance < state->limit) {
        heap_entry next = pop(state);
        if (next.distance == state->columns[next.column].distance) {
            state->settled[settled++] = next.column;
            scan_row(state, root, state->columns[next.column].owner, next.distance);
        }
    }
    state->row_price[root] = -state->limit;
    for (int32_t k = 0; k < settled; k++) {
        column_state *column = &state->columns[state->settled[k]];
        column->price += state->limit - column->distance;
        state->row_price[column->owner] -= state->limit - column->distance;
    }
    for (int32_t row = state->last_row, column = state->last_column;;) {
        int32_t given_up = state->partner[row];
        state->partner[row] = column;
        if (column >= 0)
            state->columns[column].owner = row;
        if (row == root)
            return;
        column = given_up;
        row = state->columns[column].reached_from;
    }
}

ms_status ms_match_overlaps(const ms_overlaps *table, int32_t *partner, ms_context *context) {
    ms_pool pool = {0};
    matcher state = {.table = table};
    state.partner = partner;
    MS_TAKE(&pool, state.row_price, table->rows);
    MS_TAKE(&pool, state.columns, table->columns);
    MS_TAKE(&pool, state.settled, table->columns);
    MS_TAKE(&pool, state.heap, table->row_start[table->rows]);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    for (int32_t column = 0; status == MS_OK && column < table->columns; column++)
        state.columns[column].owner = -1;
    for (int32_t row = 0; status == MS_OK && row < table->rows; row++) {
        add_row(&state, row);
        if (row % 256 == 255)
            status = ms_report(context, "matching", (double)row / table->rows);
    }
    ms_pool_release(&pool);
    return status;
}
