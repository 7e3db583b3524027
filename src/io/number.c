#include "io/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "graph/names.h"

enum { MAX_DIGITS = 19, EXACT_POWER = 22, STEP = 28, MAX_POWER = 13 * STEP - 1 };

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
static const uint64_t integer_powers[] = {1,      10,      100,      1000,     10000,
                                          100000, 1000000, 10000000, 100000000};

/* value · 10^power, for a power within MAX_POWER, to three roundings of a long double. */
MS_INLINE long double scaled(long double value, int power) {
    static const long double low[STEP] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                          1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                          1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                          1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    static const long double high[] = {1e0L,   1e28L,  1e56L,  1e84L,  1e112L, 1e140L, 1e168L,
                                       1e196L, 1e224L, 1e252L, 1e280L, 1e308L, 1e336L};
    int size = abs(power);
    long double factor = size < STEP ? low[size] : low[size % STEP] * high[size / STEP];
    return power < 0 ? value / factor : value * factor;
}

/* The double nearest to digits · 10^power, or false if the fast ways cannot tell. `more` says that
 * digits after the nineteenth were cut off. */
MS_INLINE bool compose(uint64_t digits, int64_t power, bool more, double *value) {
    if (digits <= (uint64_t)1 << 53 && power >= -EXACT_POWER && power <= EXACT_POWER) {
        double whole = (double)(int64_t)digits;
        *value = power < 0 ? whole / powers[-power] : whole * powers[power];
        return true;
    }
    if (power < -MAX_POWER || power > MAX_POWER)
        return false;
    /* If both ends of the error's interval round to one double, so does the true value. */
    long double estimate = scaled((long double)digits, (int)power);
    long double error = estimate * (more ? 4 * LDBL_EPSILON + 1e-18L : 4 * LDBL_EPSILON);
    *value = (double)(estimate - error);
    return *value == (double)(estimate + error);
}

static bool is_digit(char character) {
    return (unsigned char)(character - '0') < 10;
}

/* Appends a run of digits to a number, eight at a time, and returns the end of the run. */
MS_INLINE const char *take_digits(const char *at, const char *end, uint64_t *number) {
    for (;;) {
        uint64_t word = 0;
        memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
#endif
        word ^= 0x3030303030303030U;
        uint64_t others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
        ptrdiff_t count = MS_MIN(others ? __builtin_ctzll(others) / 8 : 8, end - at);
        if (count == 0)
            return at;
        word <<= 64 - 8 * count;
        word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
        word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
        word = (word * 10000 + (word >> 32)) & 0xffffffffU;
        *number = *number * integer_powers[count] + word;
        at += count;
        if (count < 8)
            return at;
    }
}

bool ms_parse_unsigned(const char *text, size_t length, uint64_t *value) {
    *value = 0;
    return length > 0 && length <= MAX_DIGITS &&
           take_digits(text, text + length, value) == text + length;
}

/* The value of the digits from `at` to `end`, the decimal mark among them skipped, times
 * 10^power. Written out again without the mark, they mean the same to strtod in every locale. */
static double compose_long(const char *at, const char *end, int64_t power) {
    enum { DECISIVE = 770 }; /* no midpoint between two doubles has more digits */
    char text[DECISIVE + 2 + MS_NUMBER_SIZE];
    size_t count = 0;
    uint64_t leading = 0;
    for (; at < end; at++) {
        if (!is_digit(*at) || (count == 0 && *at == '0'))
            continue;
        if (count < MAX_DIGITS)
            leading = leading * 10 + (uint64_t)(*at - '0');
        if (count <= DECISIVE) {
            text[count++] = *at;
        } else {
            text[DECISIVE] = MS_MAX(text[DECISIVE], *at);
            power++;
        }
    }
    double value = 0;
    int64_t cut = MS_MAX((int64_t)count - MAX_DIGITS, 0);
    if (count == 0 || compose(leading, power + cut, cut > 0, &value))
        return value;
    text[count++] = 'e';
    text[count + ms_format_integer(power, text + count)] = '\0';
    return strtod(text, NULL);
}

MS_INLINE bool parse_exponent(const char *at, const char *end, int64_t *exponent) {
    if ((*at | 0x20) != 'e' || ++at == end)
        return false;
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (at == end)
        return false;
    int64_t size = 0;
    for (; at < end && is_digit(*at); at++)
        size = MS_MIN(size * 10 + (*at - '0'), INT32_MAX);
    *exponent = negative ? -size : size;
    return at == end;
}

bool ms_parse_real(const char *text, size_t length, char point, double *value) {
    if (length == 0)
        return false;
    const char *end = text + length;
    bool negative = *text == '-';
    const char *first = text + (negative | (*text == '+'));
    uint64_t digits = 0;
    const char *at = first;
    if (length > 2 && first[1] == point && is_digit(*first))
        digits = (uint64_t)(*at++ - '0');
    else
        at = take_digits(at, end, &digits);
    /* A lone zero before the mark takes up none of the 19 digits that fit. */
    int64_t room = MAX_DIGITS + (digits == 0 && at == first + 1);
    int64_t count = at - first;
    int64_t decimals = 0;
    if (at < end && *at == point) {
        const char *fraction = at + 1;
        at = take_digits(fraction, end, &digits);
        decimals = at - fraction;
    }
    count += decimals;
    int64_t exponent = 0;
    if (count == 0 || (at < end && !parse_exponent(at, end, &exponent)))
        return false;
    double size = 0;
    if (count > room || !compose(digits, exponent - decimals, false, &size))
        size = compose_long(first, at, exponent - decimals);
    static const double signs[] = {1, -1};
    *value = size * signs[negative];
    return true;
}

size_t ms_format_integer(int64_t value, char *text) {
    *text = '-';
    size_t sign = value < 0;
    return sign + ms_format_unsigned(sign ? -(uint64_t)value : (uint64_t)value, text + sign);
}

/* Lays out digits · 10^power as printf's %g would. */
static size_t lay_out(uint64_t digits, int power, char *text) {
    for (; digits % 10000 == 0; digits /= 10000)
        power += 4;
    for (; digits % 10 == 0; digits /= 10)
        power++;
    size_t count = ms_format_unsigned(digits, text);
    int before = (int)count + power; /* digits before the point */
    if (before <= 0 && before > -4) {
        size_t lead = (size_t)(2 - before);
        memmove(text + lead, text, count);
        memcpy(text, "0.000", lead);
        return lead + count;
    }
    size_t place = before > 0 && power < 0 ? (size_t)before : 1;
    if (place < count) {
        memmove(text + place + 1, text + place, count++ - place);
        text[place] = '.';
    }
    if (before > 0 && power < 0)
        return count;
    text[count++] = 'e';
    return count + ms_format_integer(before - 1, text + count);
}

static size_t format_magnitude(double size, char *text) {
#if LDBL_MANT_DIG < 64
    char printed[MS_NUMBER_SIZE];
    snprintf(printed, sizeof printed, "%.16e", size);
    const char *mark = strrchr(printed, 'e');
    uint64_t all = (uint64_t)(printed[0] - '0');
    take_digits(mark - 16, mark, &all);
    return lay_out(all, (int)strtol(mark + 1, NULL, 10) - 16, text);
#endif
    /* Leaves 17 digits before the point, or 18 where the logarithm is guessed too low. */
    int power = (int)floor(ilogb(size) * 0.30102999566398120) - 16;
    long double estimate = scaled(size, -power);
    if (estimate >= 1e17L) {
        estimate /= 10;
        power++;
    }
    uint64_t tenfold = (uint64_t)llrintl(estimate * 10);
    for (int cut = 2; cut > 0; cut--) {
        uint64_t digits = cut == 2 ? (tenfold + 500) / 1000 : (tenfold + 50) / 100;
        double back = 0;
        if (compose(digits, power + cut, false, &back) && back == size)
            return lay_out(digits, power + cut, text);
    }
    /* Seventeen digits leave a twentieth of the last to spare, more than the estimate's error. */
    return lay_out((uint64_t)llrintl(estimate), power, text);
}

size_t ms_format_real(double value, char *text) {
    if (fabs(value) < 1e17 && value == (double)(int64_t)value)
        return ms_format_integer((int64_t)value, text);
    *text = '-';
    size_t sign = value < 0;
    if (isfinite(value))
        return sign + format_magnitude(fabs(value), text + sign);
    const char *word = isnan(value) ? "NaN" : "Inf";
    for (size_t i = 0; i < 3; i++)
        text[sign + i] = word[i];
    return sign + 3;
}
