/* Checking an optimizer's options, and copying the arrays in them. */
#ifndef MS_OPTIMIZE_OPTIONS_H
#define MS_OPTIMIZE_OPTIONS_H

#include "optimize/method.h"

#include <modscope/support.h>

/* Fills search->options from the given ones, with arrays from the pool. */
ms_status ms_options_adopt(ms_search *search, const ms_method *method,
                           const ms_optimizer_options *given, ms_pool *pool, ms_context *context);

#endif
