/* From values to places on a colour ramp. */
#ifndef VIEW_SCALE_H
#define VIEW_SCALE_H

#include <modscope/base.h>

#include "view/numbers.h"

typedef enum view_spacing { VIEW_AUTOMATIC, VIEW_LINEAR, VIEW_LOG, VIEW_RANK } view_spacing;

/* NULL past the last. */
const char *view_spacing_name(int spacing);

enum { VIEW_KNOTS = 65 };

typedef struct view_scale {
    view_spacing spacing; /* never automatic */
    bool diverging;
    bool of_means;            /* a cell stands for several pairs of nodes, linked or not */
    bool clipped;             /* some cells lie below the first knot, and share its colour */
    double knots[VIEW_KNOTS]; /* the magnitudes at even steps along the ramp */
} view_scale;

/* Fits the scale, whose first three fields the caller has set, to these cells. The automatic
 * spacing is logarithmic for heavy tails, and otherwise linear. */
ms_status view_scale_fit(view_scale *scale, const double *cells, size_t count, ms_context *context);
/* Its place on the ramp: from 0 to 1, with the sign of the value. Only 0 gives 0. */
double view_scale_intensity(const view_scale *scale, double value);
/* Whether it has only one value, as the edges of an unweighted graph do. */
bool view_scale_is_uniform(const view_scale *scale);
/* What a colour bar says at an intensity. */
view_number view_scale_label(const view_scale *scale, double intensity);

#endif
