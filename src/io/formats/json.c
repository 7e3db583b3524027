#include "io/formats/json.h"

#include <errno.h>

typedef struct feed {
    ms_source *source;
    ms_status status;
    bool quoted, escaped; /* the next byte is within a string, and follows a backslash */
} feed;

static size_t pull(void *bytes, size_t room, void *data) {
    static const char missing[] = "NaN";
    static const char null[] = "null";
    feed *state = data;
    ms_source *source = state->source;
    state->status = ms_source_fill(source, room + sizeof missing);
    if (state->status != MS_OK)
        return (size_t)-1;
    char *text = bytes;
    size_t count = 0;
    while (count + sizeof null <= room && source->at < source->end) {
        char next = *source->at;
        if (next == 'N' && !state->quoted && ms_source_begins(source, missing, strlen(missing))) {
            memcpy(text + count, null, sizeof null);
            count += strlen(null);
            source->at += strlen(missing);
            continue;
        }
        state->quoted ^= next == '"' && !state->escaped;
        state->escaped = next == '\\' && !state->escaped;
        text[count++] = *source->at++;
    }
    return count;
}

ms_status ms_json_load(ms_source *source, json_t **root) {
    feed state = {.source = source};
    json_error_t error;
    errno = 0;
    *root = json_load_callback(pull, &state, JSON_REJECT_DUPLICATES, &error);
    MS_TRY(state.status);
    if (*root)
        return MS_OK;
    /* jansson reports a failed allocation as bad syntax, or without a word. */
    if (errno == ENOMEM || !*error.text)
        return MS_FAIL_MEMORY(source->context);
    return MS_REFUSE(source->context, MS_MAX(error.line, 0),
                     "bad JSON: %s; correct that, or save the file again", error.text);
}

ms_cell ms_json_spell(const json_t *value, char buffer[MS_NUMBER_SIZE + 1]) {
    if (json_is_string(value))
        return (ms_cell){json_string_value(value),
                         (uint32_t)MS_MIN(json_string_length(value), MS_MAX_NAME + 1), true};
    if (json_is_boolean(value))
        return ms_cell_of(json_is_true(value) ? "true" : "false");
    size_t length = json_is_integer(value) ? ms_format_integer(json_integer_value(value), buffer)
                    : json_is_real(value)  ? ms_format_real(json_real_value(value), buffer)
                                           : 0;
    buffer[length] = '\0';
    return ms_cell_of(buffer);
}
