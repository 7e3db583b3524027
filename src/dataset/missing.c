/* Gaps in a table of features. Nothing is made up: a feature or a node with a gap is set aside. */
#include <math.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "dataset/dataset.h"

/* The content's rows are the nodes by now. */
typedef struct gaps {
    const ms_content *content;
    bool *node_aside, *feature_aside;
    int32_t nodes_left, features_left;
    int32_t *of_node, *of_feature; /* how many, among what is left */
} gaps;

static void count_gaps(gaps *self) {
    const ms_content *content = self->content;
    memset(self->of_node, 0, (size_t)content->rows * sizeof *self->of_node);
    memset(self->of_feature, 0, (size_t)content->columns * sizeof *self->of_feature);
    const double *value = content->values;
    for (int32_t i = 0; i < content->rows; i++)
        for (int32_t j = 0; j < content->columns; j++, value++)
            if (isnan(*value) && !self->node_aside[i] && !self->feature_aside[j]) {
                self->of_node[i]++;
                self->of_feature[j]++;
            }
}

static int32_t count_above(const int32_t *counts, int32_t length, int32_t most) {
    int32_t above = 0;
    for (int32_t i = 0; i < length; i++)
        above += counts[i] > most;
    return above;
}

/* Both set aside those with more than `most` gaps. */
static void set_features_aside(gaps *self, int32_t most) {
    self->features_left -= count_above(self->of_feature, self->content->columns, most);
    for (int32_t j = 0; j < self->content->columns; j++)
        self->feature_aside[j] |= self->of_feature[j] > most;
    count_gaps(self);
}

static void set_nodes_aside(gaps *self, int32_t most) {
    self->nodes_left -= count_above(self->of_node, self->content->rows, most);
    for (int32_t i = 0; i < self->content->rows; i++)
        self->node_aside[i] |= self->of_node[i] > most;
    count_gaps(self);
}

/* What is mostly missing goes first. Then either the nodes or the features that still have gaps go,
 * whichever loses the smaller share; but not if that is most of the table. */
static bool choose_aside(gaps *self) {
    count_gaps(self);
    set_nodes_aside(self, self->features_left - 1);
    set_features_aside(self, self->nodes_left / 2);
    set_nodes_aside(self, self->features_left / 2);
    if (self->nodes_left < 2 || self->features_left < 1)
        return false;
    double nodes = count_above(self->of_node, self->content->rows, 0) / (double)self->nodes_left;
    double features =
        count_above(self->of_feature, self->content->columns, 0) / (double)self->features_left;
    if (nodes <= features)
        set_nodes_aside(self, 0);
    else
        set_features_aside(self, 0);
    return fmin(nodes, features) <= 0.5;
}

static void note_aside(ms_reader *reader, const bool *aside, int32_t count, const ms_names *names,
                       bool are_nodes) {
    char list[160] = "";
    char number[MS_NUMBER_SIZE];
    int32_t found = 0;
    for (int32_t i = 0; i < count; i++)
        if (aside[i]) {
            uint32_t digits = (uint32_t)ms_format_unsigned((uint64_t)i + !are_nodes, number);
            ms_list_word(list, sizeof list,
                         names ? ms_cell_of(ms_names_get(names, i))
                               : (ms_cell){number, digits, false});
            found++;
        }
    if (found)
        ms_note(reader, "set aside %d %s%s with missing values (%s)%s", found,
                are_nodes == reader->options->nodes_are_columns ? "column" : "row",
                found == 1 ? "" : "s", list, are_nodes ? ", to stay unassigned" : "");
}

static ms_status drop_features(ms_reader *reader, const gaps *self, ms_names **titles) {
    ms_content *content = &reader->content;
    int32_t *kept = ms_allocate((size_t)self->features_left, sizeof *kept);
    if (!kept)
        return MS_FAIL_MEMORY(reader->context);
    for (int32_t j = 0, k = 0; j < content->columns; j++)
        if (!self->feature_aside[j])
            kept[k++] = j;
    double *to = content->values;
    for (size_t i = 0; i < (size_t)content->rows; i++)
        for (int32_t k = 0; k < self->features_left; k++)
            *to++ = content->values[i * (size_t)content->columns + (size_t)kept[k]];
    /* Features without titles keep their numbers. */
    if (!*titles)
        *titles = ms_names_numbered(content->columns, content->first_number);
    ms_names *left = *titles ? ms_names_subset(*titles, kept, self->features_left) : NULL;
    free(kept);
    ms_names_free(*titles);
    *titles = left;
    content->columns = self->features_left;
    return left ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

/* There they change neither the features' relative spreads nor their components. */
static void move_to_centre(ms_content *content, const gaps *self) {
    size_t width = (size_t)content->columns;
    for (size_t j = 0; j < width; j++) {
        double mean = 0;
        for (size_t i = 0; i < (size_t)content->rows; i++)
            mean += self->node_aside[i] ? 0 : content->values[i * width + j] / self->nodes_left;
        for (size_t i = 0; i < (size_t)content->rows; i++)
            if (self->node_aside[i])
                content->values[i * width + j] = mean;
    }
}

static ms_status set_aside(ms_reader *reader, gaps *self, const ms_names *names,
                           ms_names **titles) {
    ms_content *content = &reader->content;
    if (!choose_aside(self))
        return MS_REFUSE(reader->context, 0,
                         "most rows and most columns have missing values; fill them in, as "
                         "pandas' fillna does, or `ignore` the emptiest columns");
    note_aside(reader, self->feature_aside, content->columns, *titles, false);
    note_aside(reader, self->node_aside, content->rows, names, true);
    if (self->features_left < content->columns)
        MS_TRY(drop_features(reader, self, titles));
    if (self->nodes_left < content->rows)
        move_to_centre(content, self);
    return MS_OK;
}

ms_status ms_set_gaps_aside(ms_reader *reader, ms_meaning *meaning, ms_names **titles) {
    const ms_content *content = &reader->content;
    gaps self = {content, .nodes_left = content->rows, .features_left = content->columns};
    ms_pool pool = {0};
    self.node_aside = ms_allocate((size_t)content->rows, sizeof *self.node_aside);
    MS_TAKE(&pool, self.feature_aside, content->columns);
    MS_TAKE(&pool, self.of_node, content->rows);
    MS_TAKE(&pool, self.of_feature, content->columns);
    ms_status status = self.node_aside && !pool.failed
                           ? set_aside(reader, &self, meaning->names, titles)
                           : MS_FAIL_MEMORY(reader->context);
    if (self.nodes_left < content->rows)
        meaning->aside = self.node_aside;
    else
        free(self.node_aside);
    ms_pool_release(&pool);
    return status;
}

/* The graph of the nodes `kept`, as one of all the nodes. */
static ms_status spread_graph(const ms_graph *part, const int32_t *kept, ms_meaning *meaning,
                              ms_context *context) {
    ms_arcs arcs = {0};
    bool added = true;
    for (int32_t i = 0; i < part->info.nodes; i++) {
        ms_row row = ms_matrix_row(&part->weights, i);
        for (int32_t k = 0; added && k < row.count; k++)
            added = ms_arcs_add(&arcs, ms_arc(kept[i], kept[row.column[k]]), row.value[k]);
        if (added && part->diagonal)
            added = ms_arcs_add(&arcs, ms_arc(kept[i], kept[i]), part->diagonal[i]);
    }
    ms_matrix matrix = {0};
    size_t repeats = 0;
    ms_status status =
        added ? ms_matrix_from_arcs(meaning->names->count, &arcs, &matrix, &repeats, context)
              : MS_FAIL_MEMORY(context);
    ms_arcs_release(&arcs);
    ms_graph_options options = {.keep_diagonal = meaning->construction.keep_diagonal};
    MS_TRY(status);
    MS_TRY(ms_graph_adopt(&matrix, &options, &meaning->graph, context));
    meaning->graph->info.recall = part->info.recall;
    return MS_OK;
}

ms_status ms_connect_complete_points(ms_meaning *meaning, int32_t *count, ms_context *context) {
    int32_t *kept = ms_allocate((size_t)meaning->names->count, sizeof *kept);
    if (!kept)
        return MS_FAIL_MEMORY(context);
    *count = 0;
    for (int32_t i = 0; i < meaning->names->count; i++)
        if (!meaning->aside[i])
            kept[(*count)++] = i;
    ms_points *points = NULL;
    ms_graph *part = NULL;
    ms_status status = ms_points_subset(meaning->points, kept, *count, &points, context);
    if (status == MS_OK)
        status = ms_graph_from_points(points, &meaning->construction, &part, context);
    if (status == MS_OK)
        status = spread_graph(part, kept, meaning, context);
    ms_graph_free(part);
    ms_points_free(points);
    free(kept);
    return status;
}
