/* The order of a raster's clusters and rows. */
#ifndef MS_VIEW_RASTER_ORDER_H
#define MS_VIEW_RASTER_ORDER_H

#include <modscope/raster.h>

/* Fills `rank`, `order` and `row`, given the labels and the group partition. */
ms_status ms_view_order_raster(ms_view_raster *raster, ms_context *context);

#endif
