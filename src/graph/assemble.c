#include "graph/assemble.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"

bool ms_arcs_reserve(ms_arcs *arcs, size_t needed, bool weighted) {
    size_t capacity = arcs->capacity;
    if (!MS_RESERVE(arcs->ends, capacity, MS_MAX(needed, 16)))
        return false;
    if (weighted || arcs->weights) {
        size_t ones = arcs->weights ? 0 : arcs->count;
        size_t held = arcs->weights ? arcs->capacity : 0;
        if (!MS_RESERVE(arcs->weights, held, capacity))
            return false;
        for (size_t k = 0; k < ones; k++)
            arcs->weights[k] = 1;
    }
    arcs->capacity = capacity;
    return true;
}

void ms_arcs_release(ms_arcs *arcs) {
    free(arcs->ends);
    free(arcs->weights);
    *arcs = (ms_arcs){0};
}

/* Walks the sorted keys, and writes the columns over them. Returns the number of repeats. */
static size_t compress(ms_arcs *arcs, int bits, ms_matrix *matrix) {
    const uint64_t *keys = arcs->ends;
    size_t kept = 0;
    size_t repeats = 0;
    for (size_t k = 0; k < arcs->count;) {
        uint64_t key = keys[k];
        double sum = ms_arc_weight(arcs, k);
        for (k++; k < arcs->count && keys[k] == key; k++, repeats++)
            sum += ms_arc_weight(arcs, k);
        if (sum == 0)
            continue;
        int32_t column = (int32_t)(key & (((uint64_t)1 << bits) - 1));
        memcpy((char *)arcs->ends + kept * sizeof column, &column, sizeof column);
        matrix->value[kept++] = sum;
        matrix->start[(key >> bits) + 1]++;
    }
    for (int32_t i = 0; i < matrix->size; i++)
        matrix->start[i + 1] += matrix->start[i];
    return repeats;
}

ms_status ms_matrix_from_arcs(int32_t size, ms_arcs *arcs, ms_matrix *matrix, size_t *repeats,
                              ms_context *context) {
    int bits = 1;
    while ((int64_t)1 << bits < size)
        bits++;
    for (size_t k = 0; k < arcs->count; k++)
        arcs->ends[k] =
            (uint64_t)ms_arc_from(arcs->ends[k]) << bits | (uint64_t)ms_arc_to(arcs->ends[k]);
    /* Even no arcs need an array for their columns. */
    bool held = arcs->ends || ms_arcs_reserve(arcs, 1, false);
    *matrix = (ms_matrix){.size = size, .start = ms_allocate((size_t)size + 1, sizeof(size_t))};
    matrix->value = arcs->weights ? arcs->weights : ms_allocate(arcs->count, sizeof(double));
    ms_status status = matrix->start && matrix->value && held
                           ? ms_sort_keys(arcs->ends, arcs->weights, arcs->count, 2 * bits, context)
                           : MS_FAIL_MEMORY(context);
    if (status == MS_OK && !arcs->weights)
        status = ms_touch_pages(matrix->value, arcs->count * sizeof(double), context);
    if (status == MS_OK)
        *repeats = compress(arcs, bits, matrix);
    matrix->column = (int32_t *)arcs->ends;
    *arcs = (ms_arcs){0};
    if (status == MS_OK)
        ms_matrix_trim(matrix);
    else
        ms_matrix_release(matrix);
    return status;
}

ms_status ms_matrix_from_edges(int32_t size, const ms_edge *edges, size_t count, bool mirror,
                               ms_matrix *matrix, ms_context *context) {
    *matrix = (ms_matrix){0};
    ms_arcs arcs = {0};
    bool copied = ms_arcs_reserve(&arcs, count, false);
    for (size_t k = 0; copied && k < count; k++)
        copied = ms_arcs_add(&arcs, ms_arc(edges[k].from, edges[k].to), edges[k].weight);
    if (!copied) {
        ms_arcs_release(&arcs);
        return MS_FAIL_MEMORY(context);
    }
    size_t repeats = 0;
    MS_TRY(ms_matrix_from_arcs(size, &arcs, matrix, &repeats, context));
    ms_status status = mirror ? ms_matrix_add_transpose(matrix, 1, context) : MS_OK;
    if (status != MS_OK)
        ms_matrix_release(matrix);
    return status;
}
