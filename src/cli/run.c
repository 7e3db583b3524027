/* Has the library run a command, and hands its result to the user. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <modscope/analysis.h>

#include "cli/console.h"
#include "cli/histogram.h"
#include "cli/interrupt.h"
#include "cli/options.h"
#include "figure/figure.h"

typedef struct batch {
    const cli_request *request;
    int files, failures; /* if there are many */
} batch;

bool cli_wants_screen(const cli_request *request) {
    return ms_settings_command(request->settings) == MS_COMMAND_EXPLORE && !request->help &&
           !request->version && !request->completions;
}

/* On one line, unless it goes to a terminal. */
static ms_status print_summary(const ms_result *result, ms_context *context) {
    char *text = ms_result_summary(result, isatty(STDOUT_FILENO));
    if (!text)
        return MS_FAIL_MEMORY(context);
    cli_clear_progress();
    puts(text);
    free(text);
    return cli_flush(context);
}

static void print_note(void *user, const char *line) {
    (void)user;
    cli_note("%s", line);
}

static ms_status report_file(void *user, const ms_result *result, ms_context *context) {
    batch *self = user;
    self->files++;
    if (result)
        return self->request->json ? print_summary(result, context) : MS_OK;
    cli_report(&context->error);
    self->failures++;
    return MS_OK;
}

static ms_status deliver(ms_result *result, const batch *self, const ms_listener *listener,
                         ms_context *context) {
    char buffer[MS_VALUE_SIZE];
    const ms_settings *settings = self->request->settings;
    const char *figure = ms_settings_given(settings, "figure", 0, buffer);
    figure_note note = {""};
    /* The table matters most, but a reader that leaves its pipe early ends the process. */
    bool piped = strcmp(ms_settings_get(settings, "output", buffer), "-") == 0;
    if (figure && piped)
        MS_TRY(figure_export_result(result, ms_result_settings(result), figure, &note, context));
    cli_clear_progress();
    MS_TRY(ms_result_write(result, listener, context));
    if (figure && !piped)
        MS_TRY(figure_export_result(result, ms_result_settings(result), figure, &note, context));
    char reworded[sizeof note.text];
    if (*note.text)
        cli_note("%s", ms_reword(note.text, "--", reworded, sizeof reworded));
    const ms_study *study = ms_result_study(result);
    if (study && ms_study_significance(study))
        cli_note_histogram(ms_study_significance(study));
    return self->request->json && self->files == 0 ? print_summary(result, context) : MS_OK;
}

static ms_status analyze(batch *self, ms_context *context) {
    char buffer[MS_VALUE_SIZE];
    const ms_settings *settings = self->request->settings;
    const ms_listener listener = {print_note, report_file, self, .prints = self->request->json};
    if (ms_settings_has(settings, "figure"))
        MS_TRY(figure_check(settings, ms_settings_get(settings, "figure", buffer), context));
    ms_result *result = NULL;
    MS_TRY(ms_analyze(settings, &listener, &result, context));
    cli_answer_interrupts();
    ms_status status = deliver(result, self, &listener, context);
    ms_result_free(result);
    return status;
}

static ms_status run(batch *self, ms_context *context) {
    const cli_request *request = self->request;
    if (request->help)
        MS_TRY(cli_print_help(ms_settings_command(request->settings), context));
    else if (request->version)
        printf("modscope %s\n", ms_version());
    else if (request->completions)
        cli_print_completions(request->completions);
    else
        return analyze(self, context);
    return cli_flush(context);
}

int cli_run(const cli_request *request) {
    ms_command command = ms_settings_command(request->settings);
    ms_context context = {.threads = ms_settings_threads(request->settings)};
    cli_open_console(request->quiet, &context);
    cli_catch_signals(command == MS_COMMAND_CLUSTER || command == MS_COMMAND_CONSENSUS, &context);
    batch self = {.request = request};
    ms_status status = run(&self, &context);
    cli_clear_progress();
    int code = self.failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
    if (status == MS_CANCELLED)
        cli_note("modscope: interrupted");
    else if (status != MS_OK)
        code = cli_report(&context.error);
    cli_pass_on_signal();
    return code;
}
