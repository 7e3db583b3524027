#include "dataset/expression.h"

#include <stdio.h>
#include <stdlib.h>

#include "dataset/reader.h"

void ms_take_expression(ms_content *content) {
    content->layout = MS_ENTRIES;
    content->rows = content->row_names->count;
    content->columns = content->expression.names->count;
    content->are_features = content->expression.alone = true;
}

ms_status ms_expression_by_feature(ms_expression *expression, ms_context *context) {
    if (expression->by_node)
        MS_TRY(ms_sparse_transpose(&expression->table, context));
    expression->by_node = false;
    return ms_sparse_tidy(&expression->table, context);
}

static void place(ms_sparse *table, int32_t row, int32_t column, double value) {
    size_t k = --table->start[row];
    table->column[k] = column;
    table->value[k] = (float)value;
}

/* From the last entry back, so that each row keeps the order of the file. */
ms_status ms_entries_to_sparse(ms_content *content, ms_sparse *table, ms_context *context) {
    const ms_arcs *arcs = &content->arcs;
    bool mirrors = content->one_triangle;
    MS_TRY(ms_sparse_create(content->rows, content->columns, arcs->count * (1U + mirrors), table,
                            context));
    for (size_t k = 0; k < arcs->count; k++) {
        int32_t row = ms_arc_from(arcs->ends[k]), column = ms_arc_to(arcs->ends[k]);
        table->start[row]++;
        if (mirrors && row != column)
            table->start[column]++;
    }
    for (int32_t i = 0; i < table->rows; i++)
        table->start[i + 1] += table->start[i];
    for (size_t k = arcs->count; k-- > 0;) {
        int32_t row = ms_arc_from(arcs->ends[k]), column = ms_arc_to(arcs->ends[k]);
        place(table, row, column, ms_arc_weight(arcs, k));
        if (mirrors && row != column)
            place(table, column, row, ms_arc_weight(arcs, k));
    }
    ms_arcs_release(&content->arcs);
    return ms_check_cancelled(context);
}

/* Two names so made cannot be equal, since what follows the last dash tells them apart. */
static bool number_repeats(const ms_names *names, int32_t *last_suffix, ms_names *distinct) {
    for (int32_t i = 0; i < names->count; i++) {
        const char *name = ms_names_get(names, i);
        int32_t first = ms_names_find(names, name);
        char text[MS_MAX_NAME + 16];
        snprintf(text, sizeof text, "%s", name);
        while (first != i && ms_names_find(names, text) >= 0)
            snprintf(text, sizeof text, "%s-%d", name, ++last_suffix[first]);
        if (!ms_names_append(distinct, text, strlen(text)))
            return false;
    }
    return ms_names_index(distinct, NULL) >= 0;
}

ms_status ms_make_distinct(ms_names **names, int32_t *renamed, ms_context *context) {
    *renamed = ms_names_index(*names, NULL);
    if (*renamed <= 0)
        return *renamed ? MS_FAIL_MEMORY(context) : MS_OK;
    ms_names *distinct = ms_names_new();
    int32_t *last_suffix = ms_allocate((size_t)(*names)->count, sizeof *last_suffix);
    bool made = distinct && last_suffix && number_repeats(*names, last_suffix, distinct);
    free(last_suffix);
    ms_names_free(*names);
    *names = distinct;
    return made ? MS_OK : MS_FAIL_MEMORY(context);
}
