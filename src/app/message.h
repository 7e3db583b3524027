/* An error as the user reads it. */
#ifndef APP_MESSAGE_H
#define APP_MESSAGE_H

#include <modscope/base.h>

enum { APP_MESSAGE_SIZE = 2100 };

/* File, line and cause on one line, not yet escaped. Returns `text`. */
const char *app_message(const ms_error *error, char text[APP_MESSAGE_SIZE]);

/* Copies a message or notes with each `setting` and `setting=value` spelled as a flag. The copy is
 * never longer than twice the text. Returns `buffer`. */
char *app_reword(const char *text, char *buffer, size_t size);

#endif
