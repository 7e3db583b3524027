/* Ctrl-C, SIGTERM and hang-up, as cancellation. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <modscope/base.h>

/* A signal that the caller ignores, as nohup does, stays ignored. */
void cli_catch_signals(ms_context *context);
bool cli_interrupted(void);
/* While this is on, work goes on through the first signal, until a second. */
void cli_forgive_interrupt(bool forgive);
/* Ends the process by the signal that it caught, so that a shell's loop stops too. */
void cli_pass_on_signal(void);

#endif
