/* Features that are held sparse from the file to the components, as genes in cells are. */
#ifndef MS_DATASET_EXPRESSION_H
#define MS_DATASET_EXPRESSION_H

#include <modscope/graph.h>

#include "points/sparse.h"

/* A part of an ms_content, which has none while `table` is empty. */
typedef struct ms_expression {
    ms_sparse table; /* in any order, and with any values */
    bool by_node;    /* its rows are the nodes, and not the features */
    ms_names *names; /* of the features */
    bool alone;      /* the content has no other numbers: the nodes are to be compared by these */
} ms_expression;

struct ms_content;

/* Makes the content a table of its expression alone, with a row for each of its row names. */
void ms_take_expression(struct ms_content *content);
/* Gives the table a row for each feature, and tidies it. */
ms_status ms_expression_by_feature(ms_expression *expression, ms_context *context);
/* Takes the entries of the content, in place of its arcs. Release the result even on failure. */
ms_status ms_entries_to_sparse(struct ms_content *content, ms_sparse *table, ms_context *context);
/* As anndata does: the repeats of a name become NAME-1, NAME-2 and so on, past any that are taken.
 * Leaves the names searchable, and counts those that changed. */
ms_status ms_make_distinct(ms_names **names, int32_t *renamed, ms_context *context);

#endif
