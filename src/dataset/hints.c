/* Notes on input that is read as asked, but may not be what its user takes it for. */
#include <math.h>
#include <strings.h>

#include "base/numeric.h"
#include "dataset/dataset.h"
#include "points/vectors.h"

/* The mean correlation of each row with the next, over the first rows and columns. */
static double mean_autocorrelation(const ms_content *content) {
    enum { MOST_ROWS = 500, MOST_COLUMNS = 50 };
    size_t rows = (size_t)MS_MIN(content->rows, MOST_ROWS);
    size_t width = (size_t)content->columns;
    double sum = 0;
    int count = 0;
    for (size_t j = 0; j < MS_MIN(width, MOST_COLUMNS); j++) {
        double series[MOST_ROWS];
        for (size_t i = 0; i < rows; i++)
            series[i] = content->values[i * width + j];
        ms_center(series, rows);
        double lagged = ms_dot(series, series + 1, rows - 1) / ms_dot(series, series, rows);
        sum += isnan(lagged) ? 0 : lagged;
        count += !isnan(lagged);
    }
    return count ? sum / count : 0;
}

/* Rows with names or classes are things, and alike their neighbours only for being sorted. */
static bool resembles_time_series(const ms_content *content) {
    enum { LEAST_SERIES = 5, LEAST_TIMES = 20, YEAR_DIGITS = 4 };
    const double smooth = 0.3;
    bool numbered = !content->row_names || ms_names_count_from(content->row_names, 0) ||
                    ms_names_count_from(content->row_names, 1);
    const char *first = content->row_names ? ms_names_get(content->row_names, 0) : "";
    bool dated = strspn(first, "0123456789") == YEAR_DIGITS && first[YEAR_DIGITS] == '-';
    const ms_annotation_builder *notes = content->annotations;
    bool timed = dated || ms_builder_find(notes, ms_cell_of("time")) >= 0 ||
                 ms_builder_find(notes, ms_cell_of("t")) >= 0;
    return content->layout == MS_GRID && (numbered || dated) &&
           (timed || ms_builder_count(notes) == 0) && content->columns >= LEAST_SERIES &&
           content->rows >= LEAST_TIMES && content->rows > content->columns &&
           (timed || mean_autocorrelation(content) > smooth);
}

static bool has_barcode(const char *name) {
    enum { SHORTEST_BARCODE = 12 };
    for (; *name; name++)
        if (strspn(name, "ACGT") >= SHORTEST_BARCODE)
            return true;
    return false;
}

/* Ensembl's ids, or one of the genes that every cell expresses. */
static bool lists_genes(const ms_names *names) {
    const char *first = ms_names_get(names, 0);
    if (strncmp(first, "ENS", 3) == 0 && strstr(first, "G0"))
        return true;
    for (int32_t i = 0; i < names->count; i++)
        if (strcasecmp(ms_names_get(names, i), "ACTB") == 0 ||
            strcasecmp(ms_names_get(names, i), "GAPDH") == 0)
            return true;
    return false;
}

static bool resembles_genes_by_cells(const ms_content *content) {
    enum { LEAST_CELLS = 20 };
    return content->column_names && content->row_names &&
           (has_barcode(ms_names_get(content->column_names, 0)) ||
            (content->columns >= LEAST_CELLS && lists_genes(content->row_names)));
}

void ms_hint_at_axis(ms_reader *reader) {
    const ms_load_options *options = reader->options;
    if (options->nodes_are_columns || options->windows)
        return;
    if (resembles_genes_by_cells(&reader->content))
        ms_note(reader, "the rows look like genes: `nodes=columns` clusters the cells or samples");
    else if (resembles_time_series(&reader->content))
        ms_note(reader, "the rows look like points in time: `nodes=columns` clusters the series%s",
                options->points_only || options->construction.similarity != MS_SIMILARITY_KNN
                    ? ""
                    : ", with `graph=correlation` by their correlations");
}

/* What differs between the two directions, as a share of both, in evenly spaced rows. */
static double measure_asymmetry(const ms_matrix *weights) {
    enum { SAMPLED_ROWS = 100 };
    double differences = 0;
    double total = 0;
    for (int32_t i = 0; i < weights->size; i += weights->size / SAMPLED_ROWS + 1) {
        ms_row row = ms_matrix_row(weights, i);
        for (int32_t k = 0; k < row.count; k++) {
            double back = ms_matrix_at(weights, row.column[k], i);
            differences += fabs(row.value[k] - back);
            total += fabs(row.value[k] + back) / 2;
        }
    }
    return differences / total;
}

void ms_hint_at_symmetry(ms_reader *reader, const ms_graph *graph) {
    const double slight = 0.1;
    if (!graph->info.directed || reader->options->directed || reader->options->transform.symmetrize)
        return;
    double asymmetry = measure_asymmetry(&graph->weights);
    if (asymmetry > 0 && asymmetry < slight)
        ms_note(reader,
                "the two triangles differ by only about %.2g%% of the weight, and `symmetrize` "
                "averages them",
                100 * asymmetry);
    else if (asymmetry == 0)
        ms_note(reader, "the two triangles differ in few rows, and `symmetrize` averages them");
}

void ms_hint_at_signs(ms_reader *reader, const ms_graph *graph) {
    if (!graph->info.is_signed || reader->options->transform.negative != MS_NEGATIVE_KEEP)
        return;
    const ms_matrix *weights = &graph->weights;
    size_t stored = ms_matrix_offset(weights, weights->size);
    size_t negative = 0;
    for (size_t k = 0; k < stored; k++)
        negative += weights->value[k] < 0;
    for (int32_t i = 0; !graph->info.directed && i < weights->size; i++)
        negative += ms_matrix_at(weights, i, i) < 0;
    negative /= graph->info.directed ? 1 : 2;
    ms_note(reader,
            "%zu weight%s negative, so modularity is signed, unless `negative` says otherwise",
            negative, negative == 1 ? " is" : "s are");
}
