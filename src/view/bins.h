/* Means of a graph's weights over groups of rows and columns. */
#ifndef MS_VIEW_BINS_H
#define MS_VIEW_BINS_H

#include <modscope/view.h>

/* Fills rows × columns cells with the mean weight between their nodes or, if `residual`, with what
 * the objective leaves of it after its null model, in the same units. No bin may be empty. Of a
 * layered graph, they are those of one layer. */
ms_status ms_view_bin(const ms_objective *objective, int32_t layer, bool residual,
                      const ms_bins *rows, const ms_bins *columns, double *cells,
                      ms_context *context);

#endif
