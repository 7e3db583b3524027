/* Keeping users' text as text: on a terminal, and in a spreadsheet. */
#ifndef MS_BASE_ESCAPE_H
#define MS_BASE_ESCAPE_H

#include <modscope/base.h>

/* The length of the character that begins a string, or 0 if it is not UTF-8. */
size_t ms_utf8_decode(const char *text, uint32_t *point);
/* Writes up to four bytes, and returns how many. */
size_t ms_utf8_encode(uint32_t point, char *text);
bool ms_is_utf8(const char *text);
/* The length of the first character, or 0 if ms_escape would write its first byte as \xNN. */
size_t ms_safe_length(const char *text);

/* The guard is an apostrophe before a name that begins like a formula. A name that already looks
 * guarded gets one more, so that taking one off always restores the name. */
bool ms_needs_guard(const char *text);
bool ms_is_guarded(const char *text, size_t length);

#endif
