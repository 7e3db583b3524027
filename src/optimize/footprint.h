/* About how many bytes an optimization takes at its peak, for deciding how many fit at once. The
 * estimates err on the high side. */
#ifndef MS_OPTIMIZE_FOOTPRINT_H
#define MS_OPTIMIZE_FOOTPRINT_H

#include <modscope/optimize.h>

/* The contracted graphs and the scratch space of one worker of the multilevel engine. */
size_t ms_multilevel_bytes(const ms_objective *objective);
/* A whole run on one thread. */
size_t ms_optimizer_bytes(const ms_objective *objective, const ms_optimizer_options *options);

#endif
