#include "app/message.h"

#include <inttypes.h>
#include <stdio.h>

const char *app_message(const ms_error *error, char text[APP_MESSAGE_SIZE]) {
    char line[32] = "";
    if (error->line > 0)
        snprintf(line, sizeof line, ":%" PRId64, error->line);
    snprintf(text, APP_MESSAGE_SIZE, "%s%s%s%s", error->file, line, *error->file ? ": " : "",
             error->cause);
    return text;
}
