#include "measure/agreement/contingency.h"

ms_status ms_match_optimally(const ms_contingency *table, int32_t *partner, ms_context *context) {
    ms_overlaps overlaps = {table->rows.count, table->columns.count, table->cells,
                            table->row_start};
    return ms_match_overlaps(&overlaps, partner, context);
}
