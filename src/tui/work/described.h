/* What each cluster of a partition is: the data of products. */
#ifndef TUI_WORK_DESCRIBED_H
#define TUI_WORK_DESCRIBED_H

#include "tui/work/product.h"

enum { MOST_MAPPED_MARKERS = 12 };

/* These read the request's workspace and partition, and leave the product a description. */
/* All but the mixing. The data is an ms_marker_map. */
ms_status described_compute(product *made, ms_context *context);
/* All but the markers. It is apart, for it goes through pairs of nodes. */
ms_status mixing_compute(product *made, ms_context *context);

/* Gives each cluster that has no name the one that is suggested for it. */
ms_status described_name_all(ms_exploration *exploration, ms_context *context);

#endif
