/* Failing, reporting progress and noticing cancellation through an ms_context. */
#ifndef MS_BASE_CONTEXT_H
#define MS_BASE_CONTEXT_H

#include <modscope/support.h>

/* Adds a way out to the MS_ERROR_AMBIGUOUS just set. Choices past the limit are left off. */
void ms_offer_choice(ms_context *context, const char *option, const char *value);

/* MS_CANCELLED if the caller has asked to stop. */
ms_status ms_check_cancelled(ms_context *context);
/* The same, but it asks only now and then, for a loop with about a row's work for each `index`. */
static inline ms_status ms_check_cancelled_at(int64_t index, ms_context *context) {
    enum { ROWS_PER_CHECK = 1024 };
    return (index + 1) % ROWS_PER_CHECK == 0 ? ms_check_cancelled(context) : MS_OK;
}
/* Reports progress, then does as ms_check_cancelled. */
ms_status ms_report(ms_context *context, const char *stage, double fraction);

#endif
