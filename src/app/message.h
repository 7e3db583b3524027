/* An error as the user reads it. */
#ifndef APP_MESSAGE_H
#define APP_MESSAGE_H

#include <modscope/base.h>

enum { APP_MESSAGE_SIZE = 2100 };

/* File, line and cause on one line, not yet escaped. Returns `text`. */
const char *app_message(const ms_error *error, char text[APP_MESSAGE_SIZE]);

#endif
