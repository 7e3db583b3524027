/* Ctrl-C, SIGTERM and hang-up, as cancellation. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <modscope/base.h>

/* The first signal cancels the work, and one more ends whatever is stuck; or two more, if the work
 * `keeps` what it has found, which takes a moment. A signal that the caller ignores, as nohup does,
 * stays ignored. */
void cli_catch_signals(bool keeps, ms_context *context);
/* The work has stopped for the signals so far, so what follows is not cancelled by them. */
void cli_answer_interrupts(void);
/* Ends the process by the signal that it caught, so that a shell's loop stops too. */
void cli_pass_on_signal(void);

#endif
