/* One set of labels for many partitions. Their agreement is the number of times that two of them
 * give a node the same label. Each in turn takes the labels that agree most with the votes of the
 * others, which is an assignment problem, so the agreement rises until it can rise no more. */
#include <modscope/measure.h>
#include <modscope/partition.h>

#include "base/context.h"
#include "measure/accumulator.h"
#include "measure/agreement/contingency.h"

typedef struct vote {
    int32_t label, count;
} vote;

typedef struct ballot {
    int32_t nodes, partitions;
    ms_groups *clusters; /* of each partition */
    int32_t **names;     /* the label that each of those has now */
    vote *votes;         /* for each node, room for one a partition */
    int32_t *vote_count; /* of each node */
    int32_t label_limit; /* enough for every cluster to have its own */
    int32_t *uses;       /* of each label: how many partitions have it */
    ms_accumulator support;
    ms_contingency_cell *cells;
    int32_t *row_start, *partner;
} ballot;

/* Adds a partition's votes, or with a `change` of -1 takes them back. */
static void cast(ballot *self, int32_t partition, int32_t change) {
    const ms_groups *clusters = &self->clusters[partition];
    for (int32_t c = 0; c < clusters->count; c++)
        self->uses[self->names[partition][c]] += change;
    for (int32_t i = 0; i < self->nodes; i++) {
        if (clusters->of_node[i] < 0)
            continue;
        int32_t label = self->names[partition][clusters->of_node[i]];
        vote *votes = self->votes + (size_t)i * (size_t)self->partitions;
        int32_t k = 0;
        while (k < self->vote_count[i] && votes[k].label != label)
            k++;
        if (k == self->vote_count[i])
            votes[self->vote_count[i]++] = (vote){label, 0};
        votes[k].count += change;
        if (votes[k].count == 0)
            votes[k] = votes[--self->vote_count[i]];
    }
}

/* The votes that each cluster's nodes give to each label. */
static ms_contingency count_votes(ballot *self, const ms_groups *clusters) {
    ms_contingency table = {.rows = *clusters, .cells = self->cells, .row_start = self->row_start};
    for (int32_t c = 0; c < clusters->count; c++) {
        for (int32_t m = clusters->start[c]; m < clusters->start[c + 1]; m++) {
            int32_t i = clusters->member[m];
            const vote *votes = self->votes + (size_t)i * (size_t)self->partitions;
            for (int32_t k = 0; k < self->vote_count[i]; k++)
                ms_accumulate(&self->support, votes[k].label, votes[k].count);
        }
        for (int32_t k = 0; k < self->support.count; k++) {
            int32_t label = self->support.keys[k];
            table.cells[table.cell_count++] =
                (ms_contingency_cell){c, label, (int32_t)self->support.sum[label]};
            table.columns.count = MS_MAX(table.columns.count, label + 1);
        }
        table.row_start[c + 1] = table.cell_count;
        ms_accumulator_clear(&self->support);
    }
    return table;
}

static int64_t agreement(const ms_contingency *table, const int32_t *names) {
    int64_t sum = 0;
    for (int32_t k = 0; k < table->cell_count; k++)
        if (names[table->cells[k].row] == table->cells[k].column)
            sum += table->cells[k].nodes;
    return sum;
}

/* Names the clusters of a partition whose votes are not cast, and casts them. One that `has_names`
 * keeps them unless others agree more. */
static ms_status rename_clusters(ballot *self, int32_t partition, bool has_names, bool *renamed,
                                 ms_context *context) {
    int32_t *names = self->names[partition];
    ms_contingency table = count_votes(self, &self->clusters[partition]);
    MS_TRY(ms_match_optimally(&table, self->partner, context));
    if (!has_names || agreement(&table, self->partner) > agreement(&table, names)) {
        for (int32_t c = 0, unused = 0; c < table.rows.count; c++) {
            while (self->partner[c] < 0 && self->uses[unused] > 0)
                unused++;
            names[c] = self->partner[c] >= 0 ? self->partner[c] : unused++;
        }
        *renamed = true;
    }
    cast(self, partition, 1);
    return ms_check_cancelled(context);
}

static ms_status prepare(ballot *self, const int32_t *labels, ms_pool *pool, ms_context *context) {
    size_t n = (size_t)self->nodes;
    MS_TAKE(pool, self->clusters, self->partitions);
    MS_TAKE(pool, self->names, self->partitions);
    for (int32_t s = 0; !pool->failed && s < self->partitions; s++) {
        MS_TRY(ms_groups_build(labels + (size_t)s * n, self->nodes, NULL, pool, &self->clusters[s],
                               context));
        MS_TAKE(pool, self->names[s], self->clusters[s].count);
        self->label_limit += self->clusters[s].count;
    }
    MS_TAKE(pool, self->votes, n * (size_t)self->partitions);
    MS_TAKE(pool, self->cells, n * (size_t)self->partitions);
    MS_TAKE(pool, self->vote_count, n);
    MS_TAKE(pool, self->row_start, n + 1);
    MS_TAKE(pool, self->partner, n);
    MS_TAKE(pool, self->uses, self->label_limit);
    self->support = ms_accumulator_take(pool, self->label_limit);
    return pool->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

/* Renames partitions × nodes labels in place. */
static ms_status match_to_each_other(int32_t *labels, int32_t partitions, int32_t nodes,
                                     ms_pool *pool, ms_context *context) {
    ballot self = {.nodes = nodes, .partitions = partitions};
    MS_TRY(prepare(&self, labels, pool, context));
    for (bool renamed = true, has_names = false; renamed; has_names = true) {
        renamed = false;
        for (int32_t s = 0; s < partitions; s++) {
            if (has_names)
                cast(&self, s, -1);
            MS_TRY(rename_clusters(&self, s, has_names, &renamed, context));
        }
    }
    for (int32_t s = 0; s < partitions; s++)
        for (int32_t i = 0; i < nodes; i++) {
            int32_t cluster = self.clusters[s].of_node[i];
            labels[s * nodes + i] = cluster < 0 ? -1 : self.names[s][cluster];
        }
    int32_t clusters = 0;
    return ms_labels_renumber(labels, partitions * nodes, NULL, &clusters, context);
}

/* Gives each node the class that its cluster is matched with, or -1. */
static ms_status match_to_reference(const int32_t *labels, const int32_t *reference, int32_t nodes,
                                    int32_t *classes, ms_pool *pool, ms_context *context) {
    ms_groups clusters;
    ms_contingency table;
    MS_TRY(ms_groups_build(labels, nodes, NULL, pool, &clusters, context));
    MS_TRY(ms_contingency_build(clusters.of_node, reference, nodes, pool, &table, context));
    int32_t *partner = MS_TAKE(pool, partner, table.rows.count);
    if (!partner)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_match_optimally(&table, partner, context));
    for (int32_t i = 0; i < nodes; i++)
        classes[i] = -1;
    for (int32_t row = 0; row < table.rows.count; row++) {
        ms_members members = ms_group_members(&clusters, table.rows.label[row]);
        for (int32_t m = 0; partner[row] >= 0 && m < members.count; m++)
            classes[members.point[m]] = table.columns.label[partner[row]];
    }
    return MS_OK;
}

static ms_status match(const ms_ensemble *ensemble, const int32_t *reference, int32_t *matched,
                       ms_pool *pool, ms_context *context) {
    int32_t nodes = ensemble->nodes;
    int32_t *left_over = MS_TAKE(pool, left_over, ensemble->count * nodes);
    if (!left_over)
        return MS_FAIL_MEMORY(context);
    for (int32_t s = 0; s < ensemble->count; s++) {
        int32_t *classes = matched + (size_t)s * (size_t)nodes;
        if (reference)
            MS_TRY(
                match_to_reference(ensemble->labels[s], reference, nodes, classes, pool, context));
        for (int32_t i = 0; i < nodes; i++) {
            classes[i] = reference ? classes[i] : -1;
            left_over[s * nodes + i] = classes[i] < 0 ? ensemble->labels[s][i] : -1;
        }
    }
    MS_TRY(match_to_each_other(left_over, ensemble->count, nodes, pool, context));
    int64_t first_free = 0;
    for (int32_t i = 0; reference && i < nodes; i++)
        first_free = MS_MAX(first_free, (int64_t)reference[i] + 1);
    for (int32_t k = 0; k < ensemble->count * nodes; k++) {
        if (first_free + left_over[k] > INT32_MAX)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "the reference's labels are too large");
        if (left_over[k] >= 0)
            matched[k] = (int32_t)(first_free + left_over[k]);
    }
    return MS_OK;
}

ms_status ms_match_labels(const ms_ensemble *ensemble, const int32_t *reference, int32_t *matched,
                          ms_context *context) {
    if ((int64_t)ensemble->count * ensemble->nodes > INT32_MAX)
        return MS_FAIL(context, MS_ERROR_INPUT, "%d partitions of %d nodes are too many to match",
                       ensemble->count, ensemble->nodes);
    ms_pool pool = {0};
    ms_status status = match(ensemble, reference, matched, &pool, context);
    ms_pool_release(&pool);
    return status;
}
