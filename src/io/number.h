/* Numbers to text and back, exactly, whatever the locale. */
#ifndef MS_IO_NUMBER_H
#define MS_IO_NUMBER_H

#include <modscope/base.h>

/* This many bytes past the end of any text being parsed must be readable. */
enum { MS_PADDING = 32 };

/* Whether all of the text is a decimal number with `point` as its decimal mark. The value is the
 * one that strtod gives. */
bool ms_parse_real(const char *text, size_t length, char point, double *value);
/* Whether it is 1 to 19 digits. */
bool ms_parse_unsigned(const char *text, size_t length, uint64_t *value);

enum { MS_NUMBER_SIZE = 32 };

/* Both write at most MS_NUMBER_SIZE bytes and no NUL, and return how many. */
size_t ms_format_integer(int64_t value, char *text);
/* As few digits as read back exactly, among 15 or fewer, 16 and 17. */
size_t ms_format_real(double value, char *text);

#endif
