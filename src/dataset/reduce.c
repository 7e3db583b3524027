/* From counts, or a wide sparse table, to the features and the components that stand for them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "dataset/counts.h"
#include "dataset/dataset.h"
#include "points/prepare.h"

enum { DEFAULT_COMPONENTS = 50 };

typedef struct reduction {
    ms_reader *reader;
    ms_meaning *meaning;
    ms_sparse *table; /* with a row for each feature */
    ms_value_range range;
    bool counts, logs;
    double *depths;
    ms_amounts *amounts;
    ms_pool pool;
} reduction;

/* No gene is counted e^20 times, so larger values are amounts, and not their logs. */
static bool is_range_of_logs(ms_value_range range) {
    const float most_log = 20;
    return range.least == 0 && range.most <= most_log && !range.whole;
}

/* Names the first value that is below `least`, or is not finite. */
static ms_status refuse_value(const reduction *self, float least, const char *rule) {
    const ms_sparse *table = self->table;
    size_t k = 0;
    int32_t feature = 0;
    while (table->value[k] >= least && isfinite(table->value[k]))
        k++;
    while (table->start[feature + 1] <= k)
        feature++;
    return MS_REFUSE(self->reader->context, 0, "feature %.60s of %.60s is %g, and %s",
                     ms_features_name(self->meaning->features, feature),
                     ms_names_get(self->meaning->names, table->column[k]), table->value[k], rule);
}

/* Makes the content's expression the features, and finds what they are. */
static ms_status begin(reduction *self, bool by_values) {
    ms_reader *reader = self->reader;
    ms_expression *expression = &reader->content.expression;
    ms_features **features = &self->meaning->features;
    MS_TRY(ms_expression_by_feature(expression, reader->context));
    MS_TRY(ms_features_create(&expression->names, expression->table.rows,
                              reader->content.first_number, features, reader->context));
    self->table = &(*features)->sparse;
    *self->table = expression->table;
    expression->table = (ms_sparse){0};
    self->range = ms_range_of_values(self->table);
    self->counts = reader->options->counts ||
                   (by_values && !reader->options->no_counts && ms_range_is_of_counts(self->range));
    (*features)->logs = self->logs = self->counts || (by_values && is_range_of_logs(self->range));
    MS_TAKE(&self->pool, self->depths, self->table->columns);
    MS_TAKE(&self->pool, self->amounts, self->table->rows);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(reader->context);
    if (self->counts)
        ms_sum_depths(self->table, self->depths);
    return MS_OK;
}

static ms_status check_values(const reduction *self) {
    if (!self->range.finite)
        return refuse_value(self, -INFINITY, "must be a finite number");
    if (self->counts && self->range.least < 0)
        return refuse_value(self, 0, "so these are no counts; leave out `counts`");
    return MS_OK;
}

static ms_status normalize(reduction *self) {
    double target = 0;
    MS_TRY(ms_normalize_counts(self->table, self->depths, &target, self->amounts,
                               self->reader->context));
    ms_note(self->reader, "normalized the counts to %.0f a cell and took logs%s", target,
            self->reader->options->counts ? "" : " (`no-counts` leaves them)");
    return MS_OK;
}

/* They join any that were set aside for gaps, and none of those has a depth. */
static ms_status set_aside_empty(reduction *self) {
    ms_reader *reader = self->reader;
    ms_meaning *meaning = self->meaning;
    int32_t nodes = self->table->columns, empty = 0, example = 0, left = 0;
    for (int32_t i = nodes; i-- > 0;) {
        if (meaning->aside && meaning->aside[i]) {
            self->depths[i] = 0;
        } else if (self->depths[i] == 0) {
            empty++;
            example = i;
        }
        left += self->depths[i] > 0;
    }
    if (left == 0)
        return MS_REFUSE(reader->context, 0, "every count is 0");
    if (empty == 0)
        return MS_OK;
    ms_note(reader, "set aside %lld cell%s without counts, such as %.60s, to stay unassigned",
            MS_PLURAL(empty), ms_names_get(meaning->names, example));
    if (!meaning->aside && !(meaning->aside = ms_allocate((size_t)nodes, sizeof *meaning->aside)))
        return MS_FAIL_MEMORY(reader->context);
    for (int32_t i = 0; i < nodes; i++)
        meaning->aside[i] = self->depths[i] == 0;
    return MS_OK;
}

/* Of a table with a row for each node. */
static ms_status drop_aside(reduction *self, ms_sparse *table) {
    int32_t *kept = MS_TAKE(&self->pool, kept, table->rows), count = 0;
    if (!kept)
        return MS_FAIL_MEMORY(self->reader->context);
    for (int32_t i = 0; i < table->rows; i++)
        if (!self->meaning->aside[i])
            kept[count++] = i;
    ms_sparse whole = *table;
    ms_status status = ms_sparse_of_rows(&whole, kept, count, table, self->reader->context);
    ms_sparse_release(&whole);
    return status;
}

/* The nodes that were set aside lie at the centre. */
static ms_status restore_aside(ms_meaning *meaning, ms_context *context) {
    ms_points *part = meaning->points;
    size_t nodes = (size_t)meaning->names->count, width = (size_t)part->dimensions;
    double *values = ms_allocate(nodes * width, sizeof *values);
    for (size_t i = 0, k = 0; values && i < nodes; i++)
        if (!meaning->aside[i])
            memcpy(values + i * width, part->values + k++ * width, width * sizeof *values);
    ms_points_free(part);
    return ms_points_adopt((int32_t)nodes, (int32_t)width, values, &meaning->points, context);
}

/* Gives a row for each node. */
static ms_status gather_variable(reduction *self, ms_sparse *table) {
    ms_context *context = self->reader->context;
    int32_t *chosen = MS_TAKE(&self->pool, chosen, self->table->rows), count = 0;
    if (!chosen)
        return MS_FAIL_MEMORY(context);
    if (!self->counts)
        MS_TRY(ms_describe_logs(self->table, self->amounts, context));
    MS_TRY(ms_choose_variable(self->table, self->amounts, chosen, &count, context));
    if (count == 0)
        return ms_sparse_transposed(self->table, table, context);
    if (count < self->table->rows)
        ms_note(self->reader, "kept the %lld most variable feature%s", MS_PLURAL(count));
    MS_TRY(ms_sparse_of_rows(self->table, chosen, count, table, context));
    return ms_sparse_transpose(table, context);
}

static ms_status take_components(reduction *self, ms_sparse *table) {
    ms_reader *reader = self->reader;
    MS_TRY(self->logs && self->table->rows > MS_VARIABLE_FEATURES
               ? gather_variable(self, table)
               : ms_sparse_transposed(self->table, table, reader->context));
    if (self->meaning->aside)
        MS_TRY(drop_aside(self, table));
    int32_t count = reader->options->components;
    if (!count)
        count = MS_MIN(DEFAULT_COMPONENTS, MS_MIN(table->rows, table->columns));
    self->meaning->standardized = reader->options->scaling == MS_SCALING_STANDARD;
    if (self->meaning->standardized)
        ms_note(reader, "standardized the features");
    double explained = 0;
    MS_TRY(ms_take_sparse_components(table, count, self->meaning->standardized, &explained,
                                     &self->meaning->points, reader->context));
    ms_note_components(reader, count, explained);
    return self->meaning->aside ? restore_aside(self->meaning, reader->context) : MS_OK;
}

static ms_status fill_in(const reduction *self) {
    ms_reader *reader = self->reader;
    const ms_sparse *table = self->table;
    size_t width = (size_t)table->rows;
    MS_TRY(ms_check_size(reader, table->columns, table->rows, 8.0 * table->columns * table->rows));
    double *values = ms_allocate((size_t)table->columns * width, sizeof *values);
    for (size_t j = 0; values && j < width; j++)
        for (size_t k = table->start[j]; k < table->start[j + 1]; k++)
            values[(size_t)table->column[k] * width + j] = table->value[k];
    MS_TRY(ms_points_adopt(table->columns, table->rows, values, &self->meaning->points,
                           reader->context));
    return ms_prepare_points(reader, self->meaning);
}

/* Correlations and angles are meant to be of the features themselves. */
static bool compares_by_distance(const ms_load_options *options) {
    ms_metric metric = options->construction.metric;
    return options->construction.similarity == MS_SIMILARITY_KNN &&
           (metric == MS_METRIC_DEFAULT || metric == MS_METRIC_EUCLIDEAN);
}

static ms_status reduce(reduction *self) {
    const ms_load_options *options = self->reader->options;
    ms_meaning *meaning = self->meaning;
    bool of_cells = self->reader->content.expression.alone;
    MS_TRY(begin(self, of_cells));
    MS_TRY(check_values(self));
    meaning->of_counts = self->counts;
    if (self->counts) {
        MS_TRY(set_aside_empty(self));
        MS_TRY(normalize(self));
    }
    snprintf(meaning->summary, sizeof meaning->summary, "%d %s of %lld feature%s",
             self->table->columns,
             of_cells                     ? "cells"
             : options->nodes_are_columns ? "columns"
                                          : "rows",
             MS_PLURAL(self->table->rows));
    ms_tell_reading(self->reader, "%s", meaning->summary);
    bool is_wide = self->table->rows > DEFAULT_COMPONENTS &&
                   options->construction.similarity == MS_SIMILARITY_KNN;
    if (!self->counts && !options->components && !is_wide)
        return fill_in(self);
    ms_sparse table = {0};
    ms_status status = take_components(self, &table);
    ms_sparse_release(&table);
    return status;
}

static ms_status reduce_expression(ms_reader *reader, ms_meaning *meaning) {
    reduction self = {.reader = reader, .meaning = meaning};
    ms_status status = reduce(&self);
    ms_pool_release(&self.pool);
    return status;
}

bool ms_stays_sparse(const ms_reader *reader) {
    const double too_many_cells = 1 << 25;
    const ms_content *content = &reader->content;
    const ms_load_options *options = reader->options;
    if (content->layout != MS_ENTRIES || content->expression.table.start)
        return content->expression.alone;
    int32_t features = options->nodes_are_columns ? content->rows : content->columns;
    bool is_large = features > MS_VARIABLE_FEATURES &&
                    (double)content->rows * content->columns > too_many_cells;
    return options->counts ||
           (is_large &&
            (options->components || (compares_by_distance(options) && !options->points_only)));
}

ms_status ms_interpret_sparse(ms_reader *reader, ms_meaning *meaning) {
    ms_content *content = &reader->content;
    ms_expression *expression = &content->expression;
    bool turned = reader->options->nodes_are_columns && !expression->alone;
    if (!expression->alone) {
        ms_names **titles = turned ? &content->row_names : &content->column_names;
        *expression = (ms_expression){.by_node = !turned, .names = *titles};
        *titles = NULL;
        MS_TRY(ms_entries_to_sparse(content, &expression->table, reader->context));
    }
    MS_TRY(ms_name_nodes(reader, turned ? &content->column_names : &content->row_names,
                         turned ? content->columns : content->rows, &meaning->names));
    return reduce_expression(reader, meaning);
}

ms_status ms_reduce_counts(ms_reader *reader, ms_meaning *meaning, ms_names **titles) {
    const ms_points *points = meaning->points;
    ms_expression *expression = &reader->content.expression;
    ms_sparse *table = &expression->table;
    size_t entries = 0, cells = (size_t)points->count * (size_t)points->dimensions;
    for (size_t k = 0; k < cells; k++)
        entries += points->values[k] != 0;
    *expression = (ms_expression){.by_node = true, .names = *titles};
    *titles = NULL;
    MS_TRY(
        ms_sparse_create(points->count, points->dimensions, entries + 1, table, reader->context));
    for (int32_t i = 0; i < points->count; i++) {
        size_t k = table->start[i];
        for (int32_t j = 0; j < points->dimensions; j++) {
            table->column[k] = j;
            table->value[k] = (float)ms_points_row(points, i)[j];
            k += table->value[k] != 0;
        }
        table->start[i + 1] = k;
    }
    ms_points_free(meaning->points);
    meaning->points = NULL;
    return reduce_expression(reader, meaning);
}

/* They only describe the clusters, so a fault in them need not stop the clustering. */
static ms_status keep_beside(reduction *self) {
    ms_features **features = &self->meaning->features;
    ms_features_free(*features);
    *features = NULL;
    MS_TRY(begin(self, true));
    if (self->range.finite) {
        MS_TRY(check_values(self));
        return self->counts ? normalize(self) : MS_OK;
    }
    ms_note(self->reader, "left out the features, as some values are missing");
    ms_features_free(*features);
    *features = NULL;
    return MS_OK;
}

ms_status ms_keep_expression(ms_reader *reader, ms_meaning *meaning) {
    if (!reader->content.expression.table.start)
        return MS_OK;
    reduction self = {.reader = reader, .meaning = meaning};
    ms_status status = keep_beside(&self);
    ms_pool_release(&self.pool);
    return status;
}
