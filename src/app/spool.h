/* Standard input that can be read more than once. */
#ifndef APP_SPOOL_H
#define APP_SPOOL_H

#include <modscope/base.h>

/* Puts standard input at its start. A pipe is first drained into a nameless file, which takes its
 * place; if that fails, an empty file does, so that no later read takes a part for the whole. */
ms_status app_rewind_input(ms_context *context);

#endif
