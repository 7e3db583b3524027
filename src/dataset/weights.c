/* From the numbers of a file to a matrix of weights: missing cells, repeats and symmetry. */
#include <math.h>
#include <stdio.h>

#include "base/numeric.h"
#include "dataset/dataset.h"

/* Above what single precision and six printed digits leave, and below any real asymmetry. */
static double tolerance_of(const ms_content *content) {
    return fmax(1e-5, 2 * content->precision);
}

static const char *name_or_number(const ms_names *names, size_t index, char *buffer) {
    if (names && index < (size_t)names->count)
        return ms_names_get(names, (int32_t)index);
    buffer[ms_format_unsigned(index + 1, buffer)] = '\0';
    return buffer;
}

static ms_status refuse_at(const ms_reader *reader, const ms_names *rows, const ms_names *columns,
                           size_t i, size_t j, const char *problem) {
    const ms_content *content = &reader->content;
    char numbers[2][MS_NUMBER_SIZE];
    char field[MS_NUMBER_SIZE] = "";
    if (content->fields)
        snprintf(field, sizeof field, " (field %d)", content->fields[j]);
    return MS_REFUSE(reader->context, content->lines ? content->lines[i] : 0,
                     "%s in row %.60s, column %.60s%s", problem,
                     name_or_number(rows, i, numbers[0]), name_or_number(columns, j, numbers[1]),
                     field);
}

ms_status ms_refuse_cell(const ms_reader *reader, size_t cell, const char *problem) {
    const ms_content *content = &reader->content;
    return refuse_at(reader, content->row_names, content->column_names,
                     cell / (size_t)content->columns, cell % (size_t)content->columns, problem);
}

MS_VECTORIZED static bool are_finite(const double *values, size_t count) {
    double zero = 0;
#pragma omp simd reduction(+ : zero)
    for (size_t k = 0; k < count; k++)
        zero += values[k] * 0;
    return zero == 0;
}

typedef struct gaps {
    size_t missing, diagonal;
} gaps;

/* Makes zeros of what is missing, and of a diagonal that is not finite. */
static ms_status clear_gaps(const ms_reader *reader, const ms_names *names, ms_matrix *matrix,
                            gaps *found) {
    if (are_finite(matrix->value, ms_matrix_offset(matrix, matrix->size)))
        return MS_OK;
    for (int32_t i = 0; i < matrix->size; i++) {
        ms_row row = ms_matrix_row(matrix, i);
        double *value = matrix->value + ms_matrix_offset(matrix, i);
        for (int32_t k = 0; k < row.count; k++) {
            if (isfinite(value[k]))
                continue;
            if (isinf(value[k]) && row.column[k] != i)
                return refuse_at(reader, names, names, (size_t)i, (size_t)row.column[k],
                                 "the weight is infinite");
            found->diagonal += row.column[k] == i;
            found->missing += row.column[k] != i;
            value[k] = 0;
        }
    }
    return MS_OK;
}

static void note_gaps(ms_reader *reader, gaps found) {
    if (found.diagonal)
        ms_note(reader, "ignored %lld missing or infinite cell%s on the diagonal",
                MS_PLURAL(found.diagonal));
    if (found.missing)
        ms_note(reader, "took %lld missing cell%s for absent edges", MS_PLURAL(found.missing));
}

static ms_status take_numbers(ms_reader *reader, ms_matrix *matrix) {
    ms_content *content = &reader->content;
    if (content->layout == MS_GRID) {
        double *values = content->values;
        content->values = NULL;
        return ms_matrix_dense(content->rows, values, matrix, reader->context);
    }
    size_t repeats = 0;
    MS_TRY(ms_matrix_from_arcs(content->rows, &content->arcs, matrix, &repeats, reader->context));
    if (repeats)
        ms_note(reader, "summed %lld repeat%s%s", MS_PLURAL(repeats),
                content->layout == MS_EDGES ? " (see `repeats`)" : "");
    return ms_report(reader->context, "building the graph", 0.5);
}

/* The sum is built beside a sparse matrix, but within a dense one: turn dense first if it will be.
 */
static ms_status add_transpose(ms_matrix *matrix, double factor, ms_context *context) {
    size_t n = (size_t)matrix->size;
    if (!ms_matrix_is_dense(matrix) && matrix->start[n] > n * n / 4)
        MS_TRY(ms_matrix_store(matrix, MS_STORAGE_DENSE, context));
    return ms_matrix_add_transpose(matrix, factor, context);
}

ms_status ms_weights_from_matrix(ms_reader *reader, const ms_names *names, ms_matrix *matrix,
                                 bool *directed) {
    const ms_content *content = &reader->content;
    ms_context *context = reader->context;
    gaps found = {0};
    MS_TRY(take_numbers(reader, matrix));
    MS_TRY(clear_gaps(reader, names, matrix, &found));
    if (!ms_matrix_is_dense(matrix) && (found.missing || found.diagonal))
        MS_TRY(ms_matrix_store(matrix, MS_STORAGE_SPARSE, context));
    ms_symmetry symmetry = content->one_triangle ? MS_LOWER_TRIANGLE : MS_ASYMMETRIC;
    if (!content->one_triangle && !reader->options->directed)
        MS_TRY(ms_matrix_symmetry(matrix, tolerance_of(content), &symmetry, context));
    *directed = symmetry == MS_ASYMMETRIC || reader->options->directed;
    if (symmetry == MS_UPPER_TRIANGLE || symmetry == MS_LOWER_TRIANGLE) {
        size_t blank = (size_t)matrix->size * (size_t)(matrix->size - 1) / 2;
        found.missing -= found.missing >= blank ? blank : 0;
        reader->mirrored = !content->one_triangle;
        if (reader->mirrored)
            ms_note(reader, "mirrored the %s triangle",
                    symmetry == MS_UPPER_TRIANGLE ? "upper" : "lower");
        ms_matrix_scale_diagonal(matrix, 0.5);
        MS_TRY(add_transpose(matrix, 1, context));
    } else if (symmetry == MS_NEARLY_SYMMETRIC) {
        ms_note(reader, "averaged the two triangles, which differ only by rounding");
        MS_TRY(add_transpose(matrix, 0.5, context));
    }
    note_gaps(reader, found);
    return MS_OK;
}

/* Counts the pairs that an undirected list gives in both directions, by how many entries merge. */
static ms_status sum_directions(ms_reader *reader, ms_matrix *matrix) {
    size_t loops = (size_t)ms_matrix_scale_diagonal(matrix, 1);
    size_t before = ms_matrix_nonzeros(matrix) - loops;
    MS_TRY(add_transpose(matrix, 1, reader->context));
    size_t merged = before - (ms_matrix_nonzeros(matrix) - loops) / 2;
    if (merged)
        ms_note(reader,
                "summed %lld pair%s listed in both directions, which `directed` keeps apart and "
                "`repeats` can merge by mean or max",
                MS_PLURAL(merged));
    return MS_OK;
}

/* Leaves one arc of each run of equal ones, which are sorted. Returns how many there were. */
static size_t merge_runs(ms_arcs *arcs, ms_repeats rule) {
    size_t listed = arcs->count;
    arcs->count = 0;
    for (size_t first = 0, end = 0; first < listed; first = end) {
        double sum = 0;
        double largest = -INFINITY;
        for (; end < listed && arcs->ends[end] == arcs->ends[first]; end++) {
            sum += arcs->weights[end];
            largest = fmax(largest, arcs->weights[end]);
        }
        arcs->ends[arcs->count] = arcs->ends[first];
        arcs->weights[arcs->count++] = rule == MS_REPEATS_MAX    ? largest
                                       : rule == MS_REPEATS_MEAN ? sum / (double)(end - first)
                                                                 : sum;
    }
    return listed;
}

/* Afterwards an undirected edge is listed once, in one direction. A weight of 0 is no edge. */
static ms_status merge_repeats(ms_reader *reader, bool directed) {
    static const char *const merged[] = {
        [MS_REPEATS_SUM] = "sum", [MS_REPEATS_MEAN] = "mean", [MS_REPEATS_MAX] = "largest"};
    ms_arcs *arcs = &reader->content.arcs;
    if (!ms_arcs_reserve(arcs, arcs->count, true))
        return MS_FAIL_MEMORY(reader->context);
    size_t kept = 0;
    for (size_t k = 0; k < arcs->count; k++) {
        int32_t from = ms_arc_from(arcs->ends[k]);
        int32_t to = ms_arc_to(arcs->ends[k]);
        arcs->ends[kept] = directed || from < to ? ms_arc(from, to) : ms_arc(to, from);
        arcs->weights[kept] = arcs->weights[k];
        kept += arcs->weights[k] != 0;
    }
    arcs->count = kept;
    MS_TRY(ms_sort_keys(arcs->ends, arcs->weights, arcs->count, 63, reader->context));
    size_t listed = merge_runs(arcs, reader->options->repeats);
    if (listed > arcs->count)
        ms_note(reader, "merged %lld repeat%s, taking the %s of the weights",
                MS_PLURAL(listed - arcs->count), merged[reader->options->repeats]);
    return MS_OK;
}

ms_status ms_weights_from_edges(ms_reader *reader, ms_matrix *matrix, bool *directed) {
    ms_context *context = reader->context;
    gaps found = {0};
    *directed = reader->content.directed || reader->options->directed;
    if (reader->options->repeats)
        MS_TRY(merge_repeats(reader, *directed));
    MS_TRY(take_numbers(reader, matrix));
    MS_TRY(clear_gaps(reader, reader->content.row_names, matrix, &found));
    note_gaps(reader, found);
    if (found.diagonal)
        MS_TRY(ms_matrix_store(matrix, MS_STORAGE_SPARSE, context));
    if (*directed)
        return MS_OK;
    ms_symmetry symmetry = MS_ASYMMETRIC;
    MS_TRY(ms_matrix_symmetry(matrix, tolerance_of(&reader->content), &symmetry, context));
    if (symmetry != MS_SYMMETRIC && symmetry != MS_NEARLY_SYMMETRIC)
        return sum_directions(reader, matrix);
    if (ms_matrix_nonzeros(matrix) > (size_t)ms_matrix_scale_diagonal(matrix, 2))
        ms_note(reader, "every edge is listed in both directions, and counts once");
    return symmetry == MS_SYMMETRIC ? MS_OK : add_transpose(matrix, 0.5, context);
}
