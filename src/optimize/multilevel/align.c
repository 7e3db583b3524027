#include "optimize/multilevel/align.h"

#include <stdlib.h>

#include "base/context.h"
#include "optimize/multilevel/constrain.h"
#include "partition/labels.h"
#include "partition/matching.h"

/* Unordered layers are matched to all the others, some of which are matched only later. */
enum { UNORDERED_ROUNDS = 2 };

typedef struct aligner {
    const ms_quotient *quotient;
    int32_t *labels;  /* below twice the size of the quotient */
    ms_tally *tally;  /* of those, for unordered layers */
    int32_t next_new; /* a label that nothing has */

    /* One layer's table. Its rows are its clusters, and its columns the labels of coupled pairs. */
    int32_t *row_of;          /* each node of the layer */
    int32_t *first, *members; /* of each row, from ms_labels_group */
    int32_t *row_label, *column_label;
    int32_t *number; /* of a label as a row, or then as a column: from 1, and 0 between uses */
    int32_t *latest; /* the latest cell of each column */
    int32_t *row_start, *partner;
    ms_shared_nodes *cells;
    size_t cell_room;
    ms_overlaps table;
    int64_t work;
} aligner;

/* Counts couplings from the row being filled to a label. */
static bool add_overlap(aligner *self, int32_t row, int32_t label, int32_t count) {
    int32_t *end = &self->row_start[row + 1];
    if (self->number[label] == 0) {
        self->column_label[self->table.columns] = label;
        self->latest[self->table.columns] = -1;
        self->number[label] = ++self->table.columns;
    }
    int32_t column = self->number[label] - 1;
    if (self->latest[column] < self->row_start[row]) {
        if (!MS_RESERVE(self->cells, self->cell_room, (size_t)*end + 1))
            return false;
        self->cells[*end] = (ms_shared_nodes){row, column, 0};
        self->latest[column] = (*end)++;
    }
    self->cells[self->latest[column]].nodes += count;
    self->work++;
    return true;
}

/* In ordered layers only the one before counts: the later ones are then matched to this. */
static bool add_couplings(aligner *self, int32_t row, int32_t node) {
    int32_t previous = self->quotient->pairs->previous[node];
    bool fits = previous < 0 || add_overlap(self, row, self->labels[previous], 1);
    ms_mass_list ties = ms_quotient_ties(self->quotient, node);
    for (const ms_mass *tie = ties.begin; self->tally && tie < ties.end; tie++) {
        const ms_sum *sums = ms_tally_list(self->tally, tie->dimension);
        for (int32_t k = 0; fits && k < self->tally->length[tie->dimension]; k++) {
            int32_t others = sums[k].holders - (sums[k].cluster == self->labels[node]);
            fits = others == 0 || add_overlap(self, row, sums[k].cluster, others);
        }
    }
    return fits;
}

static bool tabulate_layer(aligner *self, int32_t begin, int32_t size) {
    int32_t rows = 0;
    for (int32_t i = 0; i < size; i++) {
        int32_t label = self->labels[begin + i];
        if (self->number[label] == 0) {
            self->row_label[rows] = label;
            self->number[label] = ++rows;
        }
        self->row_of[i] = self->number[label] - 1;
    }
    for (int32_t row = 0; row < rows; row++)
        self->number[self->row_label[row]] = 0;
    ms_labels_group(self->row_of, size, rows, self->first, self->members);
    self->table = (ms_overlaps){.rows = rows, .row_start = self->row_start};
    for (int32_t row = 0; row < rows; row++) {
        self->row_start[row + 1] = self->row_start[row];
        for (int32_t k = self->first[row]; k < self->first[row + 1]; k++)
            if (!add_couplings(self, row, begin + self->members[k]))
                return false;
    }
    for (int32_t column = 0; column < self->table.columns; column++)
        self->number[self->column_label[column]] = 0;
    self->table.cells = self->cells;
    return true;
}

/* A cluster without a match keeps its label, unless another has taken that. */
static void rename_rows(aligner *self) {
    int32_t *is_taken = self->number;
    for (int32_t row = 0; row < self->table.rows; row++)
        if (self->partner[row] >= 0)
            is_taken[self->row_label[row] = self->column_label[self->partner[row]]] = true;
    for (int32_t row = 0; row < self->table.rows; row++)
        if (self->partner[row] < 0 && is_taken[self->row_label[row]])
            self->row_label[row] = self->next_new++;
    for (int32_t row = 0; row < self->table.rows; row++)
        is_taken[self->row_label[row]] = false;
}

static ms_status align_layer(aligner *self, int32_t begin, int32_t size, ms_context *context) {
    ms_context uninterrupted = {0};
    if (!tabulate_layer(self, begin, size) ||
        ms_match_overlaps(&self->table, self->partner, &uninterrupted) != MS_OK)
        return MS_FAIL_MEMORY(context);
    rename_rows(self);
    for (int32_t i = 0; i < size; i++) {
        int32_t *label = &self->labels[begin + i], renamed = self->row_label[self->row_of[i]];
        if (self->tally && renamed != *label)
            ms_tally_move(self->tally, begin + i, *label, renamed);
        *label = renamed;
    }
    return MS_OK;
}

static ms_status align_all(aligner *self, ms_cycle *cycle, ms_context *context) {
    const ms_quotient *quotient = self->quotient;
    const ms_layers *layers = quotient->model.terms->layers;
    const int32_t *first = quotient->pairs->first;
    self->tally = layers->layering == MS_LAYERS_UNORDERED ? cycle->mover.links.tally : NULL;
    for (int round = 0; round < (self->tally ? UNORDERED_ROUNDS : 1); round++) {
        self->next_new = quotient->size;
        if (self->tally)
            ms_tally_load(self->tally, &quotient->sparse, self->labels);
        for (int32_t s = 0; s < layers->count; s++)
            MS_TRY(align_layer(self, first[s], first[s + 1] - first[s], context));
        ms_cycle_compact(cycle, self->labels, quotient->size, self->next_new);
    }
    cycle->mover.work += self->work + MS_NODE_WORK * (int64_t)quotient->size;
    return MS_OK;
}

static bool has_constraints(const ms_quotient *quotient) {
    const ms_model *model = &quotient->model;
    return model->pinned || model->min_size > 1 || model->max_clusters < quotient->size;
}

/* Putting the pins back can cost more than the matching gained. */
static ms_status judge(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                       int32_t *aligned, bool *better, ms_context *context) {
    ms_mover *mover = &cycle->mover;
    MS_TRY(ms_constrain_pins(quotient, aligned, context));
    ms_mover_load(mover, quotient, aligned, NULL);
    bool feasible = ms_mover_is_feasible(mover);
    double score = ms_mover_score(mover);
    ms_mover_load(mover, quotient, labels, NULL);
    *better = (feasible || !ms_mover_is_feasible(mover)) && score > ms_mover_score(mover);
    return MS_OK;
}

ms_status ms_align_layers(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                          ms_context *context) {
    size_t size = (size_t)quotient->size, widest = (size_t)quotient->model.terms->widest_row;
    aligner self = {.quotient = quotient};
    ms_pool pool = {0};
    MS_TAKE(&pool, self.labels, size);
    MS_TAKE(&pool, self.number, 2 * size);
    MS_TAKE(&pool, self.column_label, size);
    MS_TAKE(&pool, self.latest, size);
    MS_TAKE(&pool, self.row_of, widest);
    MS_TAKE(&pool, self.first, widest + 1);
    MS_TAKE(&pool, self.members, widest);
    MS_TAKE(&pool, self.row_label, widest);
    MS_TAKE(&pool, self.row_start, widest + 1);
    MS_TAKE(&pool, self.partner, widest);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    if (status == MS_OK) {
        memcpy(self.labels, labels, size * sizeof *labels);
        status = align_all(&self, cycle, context);
    }
    bool better = true;
    if (status == MS_OK && has_constraints(quotient))
        status = judge(cycle, quotient, labels, self.labels, &better, context);
    if (status == MS_OK && better)
        memcpy(labels, self.labels, size * sizeof *labels);
    free(self.cells);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_join_copies(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                         ms_context *context) {
    memcpy(labels, quotient->pairs->earliest, (size_t)quotient->size * sizeof *labels);
    ms_cycle_compact(cycle, labels, quotient->size, quotient->size);
    return ms_constrain_pins(quotient, labels, context);
}
