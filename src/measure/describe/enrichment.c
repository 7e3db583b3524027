/* Testing each annotation in each cluster: classes by their counts, and numbers by their ranks. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "measure/agreement/contingency.h"
#include "measure/describe/contrast.h"
#include "measure/describe/parts.h"

typedef struct findings {
    ms_enrichment *enrichments;
    ms_difference *differences;
    size_t enrichment_count, enrichment_capacity, difference_count;
    int64_t tests; /* which include the classes that a cluster lacks, whose p is 1 */
} findings;

/* The chance of `drawn` or more. The terms come from the mode's, and the smaller tail is summed. */
static double upper_tail(ms_hypergeometric urn, int64_t drawn) {
    double term = 0;
    int64_t k = (int64_t)ms_hypergeometric_mode(urn, &term);
    bool rising = drawn > k;
    double tail = 0;
    while (term > DBL_EPSILON * tail) {
        term *= rising ? ms_hypergeometric_up(urn, (double)k++)
                       : ms_hypergeometric_down(urn, (double)k--);
        if (rising == (k >= drawn))
            tail += term;
    }
    return rising ? tail : 1 - tail;
}

static ms_status test_classes(const ms_describing *task, int32_t index, ms_pool *pool,
                              findings *found, ms_context *context) {
    const ms_annotation *annotation = ms_annotations_get(task->annotations, index);
    ms_contingency table;
    MS_TRY(
        ms_contingency_build(task->labels, annotation->codes, task->nodes, pool, &table, context));
    if (table.rows.count == 0)
        return MS_OK;
    if (!MS_RESERVE(found->enrichments, found->enrichment_capacity,
                    found->enrichment_count + (size_t)table.cell_count))
        return MS_FAIL_MEMORY(context);
    found->tests += (int64_t)table.rows.count * table.columns.count;
    for (int32_t k = 0; k < table.cell_count; k++) {
        ms_contingency_cell cell = table.cells[k];
        ms_hypergeometric urn = {table.rows.members, ms_group_size(&table.columns, cell.column),
                                 ms_group_size(&table.rows, cell.row)};
        found->enrichments[found->enrichment_count++] =
            (ms_enrichment){table.rows.label[cell.row],
                            index,
                            table.columns.label[cell.column],
                            cell.nodes,
                            .share = cell.nodes / urn.draws,
                            .coverage = cell.nodes / urn.marked,
                            .fold = cell.nodes * urn.total / (urn.draws * urn.marked),
                            .p_value = upper_tail(urn, cell.nodes)};
    }
    return MS_OK;
}

static ms_status test_numbers(const ms_describing *task, int32_t index, ms_pool *pool,
                              findings *found, ms_context *context) {
    const double *values = ms_annotations_get(task->annotations, index)->values;
    ms_contrast contrast = ms_contrast_take(pool, task->labels, task->nodes, task->clusters);
    int32_t *sizes = MS_TAKE(pool, sizes, task->clusters);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    int32_t count = 0;
    for (int32_t node = 0; node < task->nodes; node++)
        if (task->labels[node] >= 0 && isfinite(values[node])) {
            sizes[task->labels[node]]++;
            contrast.nodes[count] = node;
            contrast.values[count] = values[node];
            count += values[node] != 0;
        }
    ms_contrast_measure(&contrast, count, sizes);
    for (int32_t cluster = 0; cluster < task->clusters; cluster++)
        if (sizes[cluster] > 0 && sizes[cluster] < contrast.total) {
            found->tests++;
            found->differences[found->difference_count++] =
                (ms_difference){cluster,
                                index,
                                sizes[cluster],
                                ms_contrast_mean_inside(&contrast, cluster),
                                ms_contrast_mean_outside(&contrast, cluster),
                                ms_contrast_auc(&contrast, cluster),
                                .p_value = ms_contrast_p_value(&contrast, cluster)};
        }
    return MS_OK;
}

static int compare_reals(double a, double b) {
    return (a > b) - (a < b);
}

typedef struct test {
    double p_value, *q_value;
    bool *significant;
} test;

static int compare_tests(const void *left, const void *right) {
    return compare_reals(((const test *)left)->p_value, ((const test *)right)->p_value);
}

/* Benjamini and Hochberg (1995). */
static ms_status correct(const findings *found, ms_context *context) {
    size_t count = found->enrichment_count + found->difference_count;
    test *tests = ms_allocate(count, sizeof *tests);
    if (!tests)
        return MS_FAIL_MEMORY(context);
    for (size_t k = 0; k < found->enrichment_count; k++) {
        ms_enrichment *one = &found->enrichments[k];
        tests[k] = (test){one->p_value, &one->q_value, &one->significant};
    }
    for (size_t k = 0; k < found->difference_count; k++) {
        ms_difference *one = &found->differences[k];
        tests[found->enrichment_count + k] = (test){one->p_value, &one->q_value, &one->significant};
    }
    qsort(tests, count, sizeof *tests, compare_tests);
    double q_value = 1;
    for (size_t rank = count; rank > 0; rank--) {
        const test *one = &tests[rank - 1];
        *one->q_value = q_value = fmin(q_value, one->p_value * (double)found->tests / (double)rank);
        *one->significant = q_value < MS_FALSE_DISCOVERY_RATE;
    }
    free(tests);
    return MS_OK;
}

/* Large clusters have p-values too small for a double, which n ln(fold) then tells apart. */
static int compare_enrichments(const void *left, const void *right) {
    const ms_enrichment *a = left;
    const ms_enrichment *b = right;
    int order =
        a->cluster != b->cluster ? a->cluster - b->cluster : compare_reals(a->p_value, b->p_value);
    if (order == 0)
        order = compare_reals(b->nodes * log(b->fold), a->nodes * log(a->fold));
    if (order == 0)
        order = a->annotation != b->annotation ? a->annotation - b->annotation : a->code - b->code;
    return order;
}

static int compare_differences(const void *left, const void *right) {
    const ms_difference *a = left;
    const ms_difference *b = right;
    int order = a->cluster != b->cluster ? a->cluster - b->cluster
                                         : compare_reals(fabs(b->auc - 0.5), fabs(a->auc - 0.5));
    return order ? order : a->annotation - b->annotation;
}

static ms_status share_out(const ms_describing *task, const findings *found, ms_context *context) {
    ms_enrichment *enrichments = MS_TAKE(task->pool, enrichments, found->enrichment_count);
    if (!enrichments)
        return MS_FAIL_MEMORY(context);
    for (size_t k = 0; k < found->enrichment_count; k++)
        enrichments[k] = found->enrichments[k];
    qsort(enrichments, found->enrichment_count, sizeof *enrichments, compare_enrichments);
    for (size_t k = found->enrichment_count; k-- > 0;) {
        ms_cluster_description *own = &task->each[enrichments[k].cluster];
        own->enrichments = &enrichments[k];
        own->enrichment_count++;
    }
    qsort(found->differences, found->difference_count, sizeof *found->differences,
          compare_differences);
    for (size_t k = found->difference_count; k-- > 0;) {
        ms_cluster_description *own = &task->each[found->differences[k].cluster];
        own->differences = &found->differences[k];
        own->difference_count++;
    }
    return MS_OK;
}

static ms_status test_all(const ms_describing *task, findings *found, ms_context *context) {
    int32_t count = ms_annotations_count(task->annotations);
    if (!MS_TAKE(task->pool, found->differences, (size_t)count * (size_t)task->clusters))
        return MS_FAIL_MEMORY(context);
    for (int32_t index = 0; index < count; index++) {
        const ms_annotation *annotation = ms_annotations_get(task->annotations, index);
        ms_pool pool = {0};
        ms_status status = ms_check_cancelled(context);
        if (status == MS_OK && ms_forms_groups(annotation))
            status = test_classes(task, index, &pool, found, context);
        else if (status == MS_OK && !annotation->codes)
            status = test_numbers(task, index, &pool, found, context);
        ms_pool_release(&pool);
        MS_TRY(status);
    }
    MS_TRY(correct(found, context));
    return share_out(task, found, context);
}

ms_status ms_describe_annotations(const ms_describing *task, int64_t *tests, ms_context *context) {
    findings found = {0};
    ms_status status = test_all(task, &found, context);
    free(found.enrichments);
    *tests = found.tests;
    return status;
}
