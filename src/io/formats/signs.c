#include "io/formats/signs.h"

#include <stdio.h>
#include <strings.h>

bool ms_has_extension(const ms_source *source, const char *extension) {
    char packed[32];
    snprintf(packed, sizeof packed, "%s.gz", extension);
    return ms_ends_with(source->name, extension) || ms_ends_with(source->name, packed);
}

bool ms_is_whole_line(const ms_source *source, const char *at) {
    return source->ended || strpbrk(at, "\r\n");
}

int64_t ms_scan_integers(const char **at, uint64_t *numbers, size_t room, uint64_t *largest) {
    int64_t count = 0;
    for (;; count++) {
        *at += strspn(*at, " \t");
        size_t digits = strspn(*at, "0123456789");
        uint64_t number = 0;
        if (!ms_parse_unsigned(*at, digits, &number))
            break;
        if ((size_t)count < room)
            numbers[count] = number;
        *largest = MS_MAX(*largest, number);
        *at += digits;
    }
    size_t rest = strcspn(*at, "\r\n");
    *at = ms_after_line_end(*at + rest);
    return rest ? -1 : count;
}

const char *ms_skip_c_comments(const char *at) {
    for (;;) {
        at = ms_skip_comments(at);
        const char *ending = at[0] != '/' ? NULL : at[1] == '*' ? "*/" : at[1] == '/' ? "\n" : NULL;
        const char *end = ending ? strstr(at + 2, ending) : NULL;
        if (!end)
            return at;
        at = end + strlen(ending);
    }
}

/* A keyword, perhaps a name, and a brace that opens no dictionary of NetworkX's. */
bool ms_looks_like_graphviz(const ms_source *source) {
    static const char word_ends[] = " \t\r\n{";
    const char *at = ms_skip_c_comments(source->at);
    if (strncasecmp(at, "strict ", 7) == 0)
        at = ms_skip_comments(at + 7);
    ms_cell keyword = {at, (uint32_t)strcspn(at, word_ends), false};
    at = ms_skip_comments(at + keyword.length);
    at += *at == '"' ? 1 + strcspn(at + 1, "\"") : strcspn(at, word_ends);
    at = ms_skip_comments(at + (*at == '"'));
    return ms_cell_is(keyword, "graph|digraph") && *at == '{' && at[1] != '\'' && at[1] != '}';
}

static size_t count_words(const char *line) {
    size_t count = 0;
    for (; !ms_ends_line(*(line += strspn(line, " \t"))); count++)
        line += strcspn(line, " \t\r\n");
    return count;
}

/* Again and again "# node", and below it a line for each neighbour, perhaps with a weight. A list
 * of pairs under headings differs in that none of these is a node. */
bool ms_looks_like_lgl(const ms_source *source) {
    bool begins_with_heading = ms_source_begins(source, "# ", 2);
    if (!begins_with_heading || ms_has_extension(source, ".lgl"))
        return begins_with_heading;
    bool follows_neighbor = false;
    const char *last_heading = NULL;
    for (const char *at = source->at; *at; at = ms_after_line_end(at + strcspn(at, "\r\n"))) {
        if (count_words(at) > 2)
            return false;
        if (at[0] == '#' && at[1] == ' ' && follows_neighbor && count_words(at) == 2)
            last_heading = at + 2;
        follows_neighbor = *at != '#';
    }
    if (!last_heading)
        return false;
    size_t length = strcspn(last_heading, " \t\r\n");
    for (const char *at = source->at; *at; at = ms_after_line_end(at + strcspn(at, "\r\n")))
        if (strcspn(at, " \t\r\n") == length && memcmp(at, last_heading, length) == 0)
            return true;
    return false;
}
