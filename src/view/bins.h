/* Means of a graph's weights over groups of rows and columns. */
#ifndef VIEW_BINS_H
#define VIEW_BINS_H

#include <modscope/measure.h>
#include <modscope/partition.h>

/* Fills rows × columns cells with the mean weight between their nodes or, if `residual`, with what
 * the objective leaves of it after its null model, in the same units. No bin may be empty. */
ms_status view_bin(const ms_objective *objective, bool residual, const ms_bins *rows,
                   const ms_bins *columns, double *cells, ms_context *context);

#endif
