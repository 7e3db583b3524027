/* Failing, reporting progress and noticing cancellation through an ms_context. */
#ifndef MS_BASE_CONTEXT_H
#define MS_BASE_CONTEXT_H

#include <modscope/base.h>

#define MS_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))

/* Returns from the calling function unless the call gives MS_OK. */
#define MS_TRY(call)                                                                               \
    do {                                                                                           \
        ms_status tried = (call);                                                                  \
        if (tried != MS_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

/* Replaces the context's error. `file` may be NULL, and `line` 0. */
void ms_set_error(ms_context *context, ms_status status, const char *file, int64_t line,
                  const char *format, ...) MS_PRINTF(5, 6);

/* These set the error and yield its status, which is evaluated twice. They are macros so that
 * compilers and analyzers can see that a failure is never MS_OK. */
#define MS_FAIL_AT(context, status, file, line, ...)                                               \
    (ms_set_error(context, status, file, line, __VA_ARGS__), (ms_status)(status))
#define MS_FAIL(context, status, ...) MS_FAIL_AT(context, status, NULL, 0, __VA_ARGS__)
#define MS_FAIL_MEMORY(context) MS_FAIL(context, MS_ERROR_MEMORY, "out of memory")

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

/* Seconds on a clock that never goes back. */
double ms_clock(void);

#endif
