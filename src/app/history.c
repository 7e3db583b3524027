/* A run's history as CSV. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/export.h"
#include "base/context.h"
#include "dataset/number.h"

struct app_history {
    ms_output *output;
    const ms_method_info *method;
};

/* A failed write shows in every later one, so only the last of a row need be checked. */
static bool put(app_history *history, const char *text) {
    return ms_output_write(history->output, text, strlen(text));
}

ms_status app_history_open(const app_settings *settings, const ms_method_info *method,
                           const char *path, app_history **history, ms_context *context) {
    ms_output *output = NULL;
    *history = NULL;
    MS_TRY(app_open_output(settings, path, &output, context));
    app_history *self = *history = ms_allocate(1, sizeof *self);
    if (!self)
        return ms_output_close(output, MS_FAIL_MEMORY(context), context);
    *self = (app_history){output, method};
    put(self, "step,score,best,clusters");
    for (int i = 0; i < MS_SERIES && method->series[i].name; i++) {
        put(self, ",");
        put(self, method->series[i].name);
    }
    put(self, "\n");
    return MS_OK;
}

static void put_real(app_history *history, double value) {
    char text[1 + MS_NUMBER_SIZE] = ",";
    ms_output_write(history->output, text,
                    1 + (isfinite(value) ? ms_format_real(value, text + 1) : 0));
}

ms_status app_history_add(app_history *history, const ms_step *step, ms_context *context) {
    char text[MS_NUMBER_SIZE];
    ms_output_write(history->output, text, ms_format_integer(step->index, text));
    put_real(history, step->score);
    put_real(history, step->best);
    put_real(history, step->clusters);
    for (int i = 0; i < MS_SERIES && history->method->series[i].name; i++)
        put_real(history, step->series[i]);
    if (put(history, "\n"))
        return MS_OK;
    /* Only closing tells why. */
    ms_output *output = history->output;
    history->output = NULL;
    return ms_output_close(output, MS_OK, context);
}

ms_status app_history_close(app_history *history, ms_status status, ms_context *context) {
    if (history && history->output)
        status = ms_output_close(history->output, status, context);
    free(history);
    return status;
}
