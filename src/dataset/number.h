/* Numbers to text and back, exactly, whatever the locale. */
#ifndef MS_DATASET_NUMBER_H
#define MS_DATASET_NUMBER_H

#include <string.h>

#include "base/numeric.h"

/* This many bytes past the end of any text being parsed must be readable. */
enum { MS_PADDING = 32 };

/* Whether all of the text is a decimal number with `point` as its decimal mark. The value is the
 * one that strtod gives. */
bool ms_parse_real(const char *text, size_t length, char point, double *value);
bool ms_parse_long_unsigned(const char *text, size_t length, uint64_t *value);

/* Eight bytes less '0' each, the first in the lowest place. */
MS_INLINE uint64_t ms_load_digits(const char *text) {
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word ^ 0x3030303030303030U;
}

/* Has a bit in the first byte that is no digit, and none before. */
MS_INLINE uint64_t ms_find_nondigits(uint64_t word) {
    return ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
}

MS_INLINE uint64_t ms_join_digits(uint64_t word) {
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ffU;
    word = (word * 6553601 >> 16) & 0x0000ffff0000ffffU;
    return word * 42949672960001U >> 32;
}

/* Whether the text is 1 to 19 digits. */
MS_INLINE bool ms_parse_unsigned(const char *text, size_t length, uint64_t *value) {
    if (length - 1 >= 8)
        return ms_parse_long_unsigned(text, length, value);
    uint64_t word = ms_load_digits(text) << (64 - 8 * length);
    *value = ms_join_digits(word);
    return !ms_find_nondigits(word);
}

enum { MS_NUMBER_SIZE = 32 };

/* Both write at most MS_NUMBER_SIZE bytes and no NUL, and return how many. */
size_t ms_format_integer(int64_t value, char *text);
/* As few digits as read back exactly, among 15 or fewer, 16 and 17. */
size_t ms_format_real(double value, char *text);

#endif
