/* What an exploration tells its client. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "exploration/scope.h"

void ms_tell(const ms_exploration *self, ms_advice advice, const char *format, ...) {
    char sentence[MS_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    if (self->observer.note)
        self->observer.note(self->observer.user, sentence, advice);
}

void ms_tell_lines(const ms_exploration *self, const char *lines) {
    for (const char *line = lines; *line;) {
        int length = (int)strcspn(line, "\n");
        /* A line may begin with the name of a file, which keeps its case. */
        size_t letters = strspn(line, "abcdefghijklmnopqrstuvwxyz");
        bool is_word = letters > 0 && line[letters] == ' ';
        if (length > 0)
            ms_tell(self, MS_ADVICE_NONE, "%c%.*s%s", is_word ? *line - 'a' + 'A' : *line,
                    length - 1, line + 1, line[length - 1] == '.' ? "" : ".");
        line += length + (line[length] == '\n');
    }
}

ms_status ms_rescue(const ms_exploration *self, ms_context *context) {
    const ms_snapshot *snapshot;
    if (!self->observer.rescue)
        return MS_OK;
    MS_TRY(ms_exploration_snapshot(self, &snapshot, context));
    ms_status status = self->observer.rescue(self->observer.user, snapshot, context);
    ms_shared_drop(snapshot);
    return status;
}

ms_status ms_rescue_from(const ms_exploration *self, int depth, int but_for, ms_context *context) {
    for (; self->top && depth <= self->depth; depth++) {
        const ms_scope *scope = self->scopes[depth];
        if (ms_scope_count_unsaved(scope, scope == self->top ? but_for : 0) > 0 ||
            ms_naming_count_since(scope->naming, scope->names_saved) > 0 ||
            ms_studies_count_unsaved(self->studies, scope->workspace->node_set) > 0)
            return ms_rescue(self, context);
    }
    return MS_OK;
}
