/* A matrix that is one of the relations of a file, and so must become edges. */
#include <math.h>

#include "io/formats/network.h"

/* How far, relatively, two triangles may differ that were printed to six digits. */
static const double ROUNDING = 1e-5;

ms_status ms_add_relation_entry(ms_edge_buffer *edges, ms_arcs *entries, int32_t row,
                                int32_t column, double weight, bool mirrored) {
    ms_reader *reader = edges->reader;
    if (isinf(weight) && row != column)
        return MS_REFUSE(reader->context, ms_reader_line(reader),
                         "a weight is infinite; replace it with a number, or with 0 for no edge");
    edges->missing += isnan(weight) && row != column;
    if (weight == 0 || !isfinite(weight))
        return MS_OK;
    weight = ms_is_unweighted(reader->options) ? 1 : weight;
    bool added = ms_arcs_add(entries, ms_arc(row, column), weight) &&
                 (!mirrored || row == column || ms_arcs_add(entries, ms_arc(column, row), weight));
    return added ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

static ms_status add_rows(ms_edge_buffer *edges, const ms_matrix *matrix) {
    ms_reader *reader = edges->reader;
    ms_symmetry symmetry = MS_ASYMMETRIC;
    if (!reader->options->directed)
        MS_TRY(ms_matrix_symmetry(matrix, ROUNDING, &symmetry, reader->context));
    bool directed = symmetry != MS_SYMMETRIC && symmetry != MS_NEARLY_SYMMETRIC;
    for (int32_t i = 0; i < matrix->size; i++) {
        ms_row row = ms_matrix_row(matrix, i);
        for (int32_t k = 0; k < row.count; k++) {
            int32_t j = row.column[k];
            /* An undirected loop counts twice on the diagonal. */
            double weight = !directed && i == j ? row.value[k] / 2 : row.value[k];
            if (weight != 0 && (directed || j >= i))
                MS_TRY(ms_edge_buffer_add_integers(edges, (uint64_t)i + 1, (uint64_t)j + 1, weight,
                                                   directed));
        }
    }
    return MS_OK;
}

ms_status ms_add_relation_matrix(ms_edge_buffer *edges, ms_arcs *entries, int32_t nodes) {
    if (entries->count == 0)
        return MS_OK;
    ms_matrix matrix = {0};
    size_t repeats = 0;
    ms_status status =
        ms_matrix_from_arcs(nodes, entries, &matrix, &repeats, edges->reader->context);
    if (repeats)
        ms_note(edges->reader, "summed %lld repeat%s", MS_PLURAL(repeats));
    if (status == MS_OK)
        status = add_rows(edges, &matrix);
    ms_matrix_release(&matrix);
    ms_arcs_release(entries);
    return status;
}
