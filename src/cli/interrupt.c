#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

#include <modscope/support.h>

static atomic_int caught, count, answered, tolerated;
static atomic_llong latest_milliseconds;

void cli_pass_on_signal(void) {
    if (!caught)
        return;
    signal(caught, SIG_DFL);
    raise(caught);
}

static void handle(int number) {
    /* timeout(1) and a closing terminal each send their signal twice. */
    enum { ECHO_MILLISECONDS = 250 };
    long long now = (long long)(1000 * ms_clock());
    if (count > 0 && now - latest_milliseconds < ECHO_MILLISECONDS)
        return;
    latest_milliseconds = now;
    caught = number;
    if (++count > tolerated)
        cli_pass_on_signal();
}

static bool is_cancelled(void *user) {
    (void)user;
    return count > answered;
}

void cli_catch_signals(bool keeps, ms_context *context) {
    tolerated = keeps ? 2 : 1;
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < MS_COUNT(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = handle}, NULL);
    }
    /* A file past its size limit is then a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN);
    context->cancelled = is_cancelled;
}

void cli_answer_interrupts(void) {
    answered = count;
}
