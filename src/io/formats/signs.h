/* Telling a format that has no signature, by the file's name and its first lines. */
#ifndef MS_IO_FORMATS_SIGNS_H
#define MS_IO_FORMATS_SIGNS_H

#include "io/reader.h"

/* In any case, and with or without .gz after it. */
bool ms_has_extension(const ms_source *source, const char *extension);
/* Whether the line that goes on from here ends within the window. */
bool ms_is_whole_line(const ms_source *source, const char *at);
/* Moves past a line of integers, and stores the first `room` of them. Returns how many there are,
 * or -1 if the line holds anything else. */
int64_t ms_scan_integers(const char **at, uint64_t *numbers, size_t room, uint64_t *largest);

/* As ms_skip_comments, and also past the two kinds that C has. */
const char *ms_skip_c_comments(const char *at);
bool ms_looks_like_graphviz(const ms_source *source);
bool ms_looks_like_lgl(const ms_source *source);

#endif
