#include "io/formats/scanner.h"

static bool is_among(char character, const char *set) {
    return character && strchr(set, character);
}

static ms_status take_line(ms_scanner *scanner) {
    ms_source *source = scanner->source;
    for (;;) {
        const char *end = source->at + strcspn(source->at, "\r\n");
        ms_split_outcome outcome = ms_check_line_end(source, end);
        if (outcome != MS_SPLIT_DONE) {
            MS_TRY(ms_split_recover(source, outcome));
            continue;
        }
        bool ended = source->at == source->end;
        scanner->at = ended ? NULL : source->at;
        scanner->end = ended ? NULL : end;
        source->line += !ended;
        source->at = ms_after_line_end(end);
        return MS_OK;
    }
}

ms_status ms_scan_line(ms_scanner *scanner) {
    do
        MS_TRY(take_line(scanner));
    while (scanner->at &&
           (!ms_scan_past(scanner, "") || is_among(*scanner->at, scanner->comments)));
    return MS_OK;
}

char ms_scan_past(ms_scanner *scanner, const char *separators) {
    for (; scanner->at != scanner->end; scanner->at++)
        if (*scanner->at != ' ' && *scanner->at != '\t' && !is_among(*scanner->at, separators))
            return *scanner->at;
    return '\0';
}

/* A word only shrinks as it loses its backslashes, so it is stored over its text. */
static ms_cell take_quoted(ms_scanner *scanner) {
    char quote = *scanner->at++;
    char *text = scanner->source->buffer + (scanner->at - scanner->source->buffer);
    uint32_t length = 0;
    for (; scanner->at < scanner->end && *scanner->at != quote; scanner->at++) {
        scanner->at += scanner->escapes && *scanner->at == '\\' && scanner->at + 1 < scanner->end;
        text[length++] = *scanner->at;
    }
    scanner->at += scanner->at < scanner->end;
    return (ms_cell){text, length, true};
}

ms_cell ms_scan_word(ms_scanner *scanner, const char *separators) {
    char first = ms_scan_past(scanner, separators);
    if (!first)
        return (ms_cell){0};
    if (is_among(first, scanner->quotes))
        return take_quoted(scanner);
    const char *begin = scanner->at;
    while (scanner->at < scanner->end && !is_among(*scanner->at, separators))
        scanner->at++;
    return ms_trimmed(begin, scanner->at);
}

ms_status ms_scan_next_word(ms_scanner *scanner, const char *separators, ms_cell *word) {
    while (!(*word = ms_scan_word(scanner, separators)).text) {
        MS_TRY(ms_scan_line(scanner));
        if (!scanner->at)
            break;
    }
    return MS_OK;
}
