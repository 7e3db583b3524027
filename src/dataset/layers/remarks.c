/* Saying once what was done to many layers. */
#include <stdio.h>

#include "dataset/layers/stack.h"

/* Its words before any bracket, without their numbers and plurals. */
static void find_gist(const char *text, char *gist) {
    for (; *text && *text != '('; text++)
        if (!strchr("0123456789.s ", *text))
            *gist++ = *text;
    *gist = '\0';
}

void ms_stack_remark(ms_stack *stack, const char *changes) {
    while (*changes) {
        const char *end = strstr(changes, "; ");
        size_t length = end ? (size_t)(end - changes) : strlen(changes);
        ms_remark remark = {.first = stack->count};
        snprintf(remark.text, sizeof remark.text, "%.*s", (int)length, changes);
        find_gist(remark.text, remark.gist);
        int at = 0;
        while (at < stack->remark_count && strcmp(stack->remarks[at].gist, remark.gist) != 0)
            at++;
        if (at == stack->remark_count && at < MS_MAX_REMARKS)
            stack->remarks[stack->remark_count++] = remark;
        if (at < MS_MAX_REMARKS)
            stack->remarks[at].layers++;
        changes = end ? end + 2 : changes + length;
    }
}

void ms_note_remarks(ms_reader *reader) {
    const ms_stack *stack = reader->stack;
    const ms_remark *end = stack->remarks + stack->remark_count;
    for (const ms_remark *at = stack->remarks; at < end; at++) {
        if (at > stack->remarks && at->first == at[-1].first && at->layers == at[-1].layers)
            ms_note(reader, "%s", at->text);
        else if (at->layers == 1)
            ms_note(reader, "in layer %d: %s", at->first, at->text);
        else if (at->layers >= stack->count)
            ms_note(reader, "in layer 0, and likewise in all: %s", at->text);
        else
            ms_note(reader, "in layer %d, and likewise in %d more: %s", at->first, at->layers - 1,
                    at->text);
    }
}
