#include <stdlib.h>

#include "base/context.h"
#include "measure/agreement/contingency.h"
#include "partition/matching.h"

ms_status ms_match_optimally(const ms_contingency *table, int32_t *partner, ms_context *context) {
    ms_shared_nodes *cells = ms_allocate((size_t)table->cell_count, sizeof *cells);
    if (!cells)
        return MS_FAIL_MEMORY(context);
    for (int32_t k = 0; k < table->cell_count; k++)
        cells[k] =
            (ms_shared_nodes){table->cells[k].row, table->cells[k].column, table->cells[k].nodes};
    ms_overlaps overlaps = {table->rows.count, table->columns.count, cells, table->row_start};
    ms_status status = ms_match_overlaps(&overlaps, partner, context);
    free(cells);
    return status;
}
