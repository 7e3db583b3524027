/* The driver, beyond its public functions. */
#ifndef MS_OPTIMIZE_OPTIMIZER_H
#define MS_OPTIMIZE_OPTIMIZER_H

#include <modscope/optimize.h>

#include "optimize/timer.h"

/* ms_optimizer_create, with the time limit measured on any clock that threads can share. */
ms_status ms_optimizer_create_on_clock(const ms_objective *objective,
                                       const ms_optimizer_options *options, ms_clock_reader *clock,
                                       ms_optimizer **optimizer, ms_context *context);

#endif
