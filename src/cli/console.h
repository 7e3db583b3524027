/* Standard error: notes, errors and the line of progress. All text is escaped on its way out. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include <modscope/support.h>

/* Until this is called, notes are printed and progress is not. */
void cli_open_console(bool quiet, ms_context *context);
void cli_clear_progress(void);

/* One line, with the settings that it mentions spelled as options. */
void cli_note(const char *format, ...) MS_PRINTF(1, 2);
/* Prints the error, and returns the exit status that goes with it. */
int cli_report(const ms_error *error);

/* Reports any failed write to stdout. */
ms_status cli_flush(ms_context *context);

#endif
