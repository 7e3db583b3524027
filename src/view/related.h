/* An order of clusters in which related ones stand side by side. */
#ifndef VIEW_RELATED_H
#define VIEW_RELATED_H

#include "view/layout.h"

/* Reorders the largest clusters, at the front of `sequence`, which must count up from 0. */
ms_status view_relate(const view_source *source, int32_t *sequence, ms_context *context);

#endif
