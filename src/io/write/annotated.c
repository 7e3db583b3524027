/* A table of nodes, with their annotations as further columns. */
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "dataset/cells.h"
#include "graph/names.h"
#include "io/write/output.h"

static bool are_whole(const ms_annotation *annotation) {
    for (int32_t i = 0; i < annotation->nodes; i++)
        if (!ms_is_id(fabs(annotation->values[i])))
            return false;
    return true;
}

static ms_column column_of(const ms_annotation *annotation, ms_pool *pool) {
    if (annotation->values && !are_whole(annotation))
        return (ms_column){.type = MS_COLUMN_REAL, .values = annotation->values};
    if (annotation->values) {
        int64_t *integers = MS_TAKE(pool, integers, annotation->nodes);
        for (int32_t i = 0; integers && i < annotation->nodes; i++)
            integers[i] = (int64_t)annotation->values[i];
        return (ms_column){.type = MS_COLUMN_INT64, .values = integers};
    }
    const char **texts = MS_TAKE(pool, texts, annotation->nodes);
    for (int32_t i = 0; texts && i < annotation->nodes; i++)
        if (annotation->codes[i] >= 0)
            texts[i] = ms_names_get(annotation->classes, annotation->codes[i]);
    return (ms_column){.type = MS_COLUMN_TEXT, .values = texts};
}

/* Those who read the file back, we among them, know its own columns in any case. */
static bool is_taken(const ms_table *table, int32_t own, const char *reserved, const char *title) {
    for (int32_t c = 0; c < table->column_count; c++)
        if ((c < own ? strcasecmp : strcmp)(table->columns[c].title, title) == 0)
            return true;
    return ms_cell_is(ms_cell_of(title), reserved);
}

static const char *with_prefix(const char *title, ms_pool *pool) {
    static const char prefix[] = "input_";
    size_t size = sizeof prefix + strlen(title);
    char *longer = MS_TAKE(pool, longer, size);
    if (longer)
        snprintf(longer, size, "%s%s", prefix, title);
    return longer;
}

/* Titles that would give the file a meaning of their own. A graph's only column is its names. */
static const char *reserved_titles(const ms_writer *writer, const ms_table *table) {
    if (writer->rows == ms_write_graphml)
        return table->column_count > 1 ? "pinned|cluster_name" : "node";
    return strcmp(writer->name, "gephi") == 0 ? "pinned|cluster_name|layer|id|label"
                                              : "pinned|cluster_name|layer";
}

/* A plain table without `cluster`, such as the memberships or many partitions, is read back as a
 * matrix, which any further column would join. */
static bool is_read_as_matrix(const ms_writer *writer, const ms_table *table) {
    for (int32_t c = 0; c < table->column_count; c++)
        if (strcmp(table->columns[c].title, "cluster") == 0)
            return false;
    return writer->begin != NULL;
}

static ms_status widen(const ms_writer *writer, const ms_table *table,
                       const ms_annotations *annotations, ms_pool *pool, ms_table *wider,
                       ms_context *context) {
    int32_t count = ms_annotations_count(annotations);
    *wider = *table;
    if (count == 0 || is_read_as_matrix(writer, table))
        return MS_OK;
    if (ms_annotations_get(annotations, 0)->nodes != table->rows)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the annotations need a row for each node");
    ms_column *columns = MS_TAKE(pool, columns, table->column_count + count);
    if (columns)
        wider->columns =
            memcpy(columns, table->columns, (size_t)table->column_count * sizeof *columns);
    for (int32_t j = 0; !pool->failed && j < count; j++) {
        const ms_annotation *annotation = ms_annotations_get(annotations, j);
        ms_column column = column_of(annotation, pool);
        column.title = annotation->title;
        while (column.title &&
               is_taken(wider, table->column_count, reserved_titles(writer, table), column.title))
            column.title = with_prefix(column.title, pool);
        columns[wider->column_count++] = column;
    }
    return pool->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

ms_status ms_table_annotate(const ms_table *table, const ms_annotations *annotations, ms_pool *pool,
                            ms_table *wider, ms_context *context) {
    const ms_writer *writer = NULL;
    MS_TRY(ms_find_table_writer("-", "csv", &writer, context));
    return widen(writer, table, table->graph ? annotations : NULL, pool, wider, context);
}

ms_status ms_writer_run_annotated(const ms_writer *writer, ms_output *output, const ms_table *table,
                                  const ms_annotations *annotations, ms_written *written) {
    ms_pool pool = {0};
    ms_table wider;
    ms_status status = widen(writer, table, annotations, &pool, &wider, output->context);
    status = status == MS_OK ? ms_writer_run(writer, output, &wider, written)
                             : ms_output_close(output, status, output->context);
    ms_pool_release(&pool);
    return status;
}
