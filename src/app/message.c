#include "app/message.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "app/settings.h"

/* How much of `text` is `setting` or `setting=value`, between the backquotes; or 0. */
static size_t mention_length(const char *text) {
    char name[32] = "";
    size_t length = strcspn(text + 1, "`\n");
    if (*text != '`' || text[1 + length] != '`' || sscanf(text, "`%31[a-z-]", name) != 1)
        return 0;
    char next = text[1 + strlen(name)];
    return (next == '`' || next == '=') && app_setting_named(name) ? length : 0;
}

char *app_reword(const char *text, char *buffer, size_t size) {
    size_t used = 0;
    while (*text && used + 1 < size) {
        size_t length = *text == '`' ? mention_length(text) : 0;
        if (length == 0 || used + length + 3 > size) {
            buffer[used++] = *text++;
            continue;
        }
        snprintf(buffer + used, size - used, "--%.*s", (int)length, text + 1);
        char *equals = strchr(buffer + used, '=');
        if (equals)
            *equals = ' ';
        used += length + 2;
        text += length + 2;
    }
    buffer[used] = '\0';
    return buffer;
}

const char *app_message(const ms_error *error, char text[APP_MESSAGE_SIZE]) {
    char line[32] = "";
    if (error->line > 0)
        snprintf(line, sizeof line, ":%" PRId64, error->line);
    int length =
        snprintf(text, APP_MESSAGE_SIZE, "%s%s%s", error->file, line, *error->file ? ": " : "");
    app_reword(error->cause, text + length, APP_MESSAGE_SIZE - (size_t)length);
    return text;
}
