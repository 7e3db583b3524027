/* Messages as a client words them. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <modscope/settings.h>

/* How much of `text` is `setting` or `setting=value`, between the backquotes; or 0. */
static size_t mention_length(const char *text) {
    char name[32] = "";
    size_t length = strcspn(text + 1, "`\n");
    if (*text != '`' || text[1 + length] != '`' || sscanf(text, "`%31[a-z-]", name) != 1)
        return 0;
    char next = text[1 + strlen(name)];
    return (next == '`' || next == '=') && ms_setting_named(name) ? length : 0;
}

char *ms_reword(const char *text, const char *prefix, char *buffer, size_t size) {
    size_t used = 0;
    while (*text && used + 1 < size) {
        size_t length = *text == '`' ? mention_length(text) : 0;
        if (length == 0 || used + strlen(prefix) + length >= size) {
            buffer[used++] = *text++;
            continue;
        }
        char *mention = buffer + used;
        used += (size_t)snprintf(mention, size - used, "%s%.*s", prefix, (int)length, text + 1);
        char *equals = strchr(mention, '=');
        if (equals)
            *equals = ' ';
        text += length + 2;
    }
    buffer[used] = '\0';
    return buffer;
}

char *ms_error_message(const ms_error *error, const char *prefix, char buffer[MS_MESSAGE_SIZE]) {
    char line[32] = "";
    if (error->line > 0)
        snprintf(line, sizeof line, ":%" PRId64, error->line);
    int length =
        snprintf(buffer, MS_MESSAGE_SIZE, "%s%s%s", error->file, line, *error->file ? ": " : "");
    ms_reword(error->cause, prefix, buffer + length, MS_MESSAGE_SIZE - (size_t)length);
    return buffer;
}
