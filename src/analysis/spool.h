/* Standard input that can be read more than once. */
#ifndef MS_ANALYSIS_SPOOL_H
#define MS_ANALYSIS_SPOOL_H

#include <modscope/base.h>

/* Puts standard input at its start. A pipe is first drained into a nameless file, which takes its
 * place; if that fails, an empty file does, so that no later read takes a part for the whole. */
ms_status ms_rewind_input(ms_context *context);

#endif
