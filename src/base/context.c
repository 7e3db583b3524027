#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

const char *ms_version(void) {
    return PACKAGE_VERSION;
}

void ms_set_error(ms_context *context, ms_status status, const char *file, int64_t line,
                  const char *format, ...) {
    /* Built aside, because the arguments may point into the error being replaced. */
    ms_error error = {.status = status, .line = line};
    snprintf(error.file, sizeof error.file, "%s", file ? file : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.cause, sizeof error.cause, format, arguments);
    va_end(arguments);
    context->error = error;
}

void ms_offer_choice(ms_context *context, const char *option, const char *value) {
    if (context->error.choice_count == MS_MAX_CHOICES)
        return;
    ms_choice *choice = &context->error.choices[context->error.choice_count++];
    snprintf(choice->option, sizeof choice->option, "%s", option);
    snprintf(choice->value, sizeof choice->value, "%s", value);
}

ms_status ms_check_cancelled(ms_context *context) {
    if (context->cancelled && context->cancelled(context->user))
        return MS_FAIL(context, MS_CANCELLED, "cancelled");
    return MS_OK;
}

ms_status ms_report(ms_context *context, const char *stage, double fraction) {
    if (context->progress)
        context->progress(context->user, stage, fraction);
    return ms_check_cancelled(context);
}

double ms_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
