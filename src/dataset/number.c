#include "dataset/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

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
        uint64_t word = ms_load_digits(at);
        uint64_t others = ms_find_nondigits(word);
        ptrdiff_t count = MS_MIN(others ? __builtin_ctzll(others) / 8 : 8, end - at);
        if (count == 0)
            return at;
        *number = *number * integer_powers[count] + ms_join_digits(word << (64 - 8 * count));
        at += count;
        if (count < 8)
            return at;
    }
}

bool ms_parse_long_unsigned(const char *text, size_t length, uint64_t *value) {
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

enum { VECTOR = 16 };

#if defined(__SSE2__) && defined(__SIZEOF_INT128__)
__extension__ typedef unsigned __int128 wide;

/* 10^-k is `fraction` · 2^-(63 + shift), rounded down, with the top bit of `fraction` set. */
typedef struct reciprocal {
    uint64_t fraction;
    int shift;
} reciprocal;

#define FIVES(k) (152587890625U * (uint64_t)1e##k >> (k)) /* 5^(16 + k) */
#define BITS(k) (64 - __builtin_clzll(FIVES(k)))
#define RECIPROCAL(k)                                                                              \
    { (uint64_t)(((wide)1 << (63 + BITS(k))) / FIVES(k)), BITS(k) + VECTOR + (k) }

/* digits / 10^(16 + more) by one multiplication, or false if that cannot tell how it rounds. */
MS_INLINE bool divide(uint64_t digits, size_t more, double *value) {
    static const reciprocal reciprocals[] = {RECIPROCAL(0), RECIPROCAL(1), RECIPROCAL(2),
                                             RECIPROCAL(3), RECIPROCAL(4), RECIPROCAL(5),
                                             RECIPROCAL(6)};
    reciprocal factor = reciprocals[more];
    int spare = __builtin_clzll(digits | 1);
    int64_t low = (int64_t)((wide)(digits << spare) * factor.fraction >> 65);
    uint64_t bits = (uint64_t)(1023 + 2 - factor.shift - spare) << 52;
    double unit = 0;
    memcpy(&unit, &bits, sizeof unit);
    *value = (double)low * unit;
    /* The true value lies from `low` to 2 above it. */
    return (double)low == (double)(low + 2);
}

/* The first `count` bytes as digits, made up to sixteen with zeros. */
MS_INLINE uint64_t take_sixteen(const char *at, size_t count, uint64_t *others) {
    const __m128i places = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m128i bytes = _mm_xor_si128(_mm_loadu_si128((const __m128i *)at), _mm_set1_epi8('0'));
    bytes = _mm_and_si128(bytes, _mm_cmplt_epi8(places, _mm_set1_epi8((char)count)));
    *others |= (uint64_t)_mm_movemask_epi8(_mm_adds_epu8(bytes, _mm_set1_epi8(0x76)));
    __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(bytes, _mm_set1_epi16(10 << 8 | 1)), 8);
    __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    __m128i eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    uint64_t halves = (uint64_t)_mm_cvtsi128_si64(eights);
    return (halves & UINT32_MAX) * 100000000 + (halves >> 32);
}

/* One digit, the mark and more digits, which is nearly every cell of a matrix. Their number varies
 * from cell to cell, so it is used in arithmetic and not in loops. */
MS_INLINE bool parse_usual(const char *first, size_t decimals, double *value) {
    uint64_t others = !is_digit(*first);
    uint64_t digits =
        (uint64_t)(*first & 15) * 10000000000000000U + take_sixteen(first + 2, decimals, &others);
    /* With four zeros at its end, this is a multiple of 16, and so exact as a double. */
    if (decimals <= VECTOR - 4) {
        *value = (double)(int64_t)digits / 1e16;
        return !others;
    }
    size_t more = MS_MAX(decimals, VECTOR) - VECTOR;
    uint64_t tail = ms_load_digits(first + 2 + VECTOR) << 8 << (56 - 8 * more);
    others |= ms_find_nondigits(tail);
    others |= __builtin_mul_overflow(digits, integer_powers[more], &digits);
    others |= __builtin_add_overflow(digits, ms_join_digits(tail), &digits);
    return !others && divide(digits, more, value);
}
#else
#define parse_usual(first, decimals, value) false
#endif

__attribute__((noinline)) static bool parse_any(const char *first, const char *end, char point,
                                                double *value) {
    uint64_t digits = 0;
    const char *at = take_digits(first, end, &digits);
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
    if (count > room || !compose(digits, exponent - decimals, false, value))
        *value = compose_long(first, at, exponent - decimals);
    return true;
}

bool ms_parse_real(const char *text, size_t length, char point, double *value) {
    static const double signs[] = {1, -1};
    if (length == 0)
        return false;
    bool negative = *text == '-';
    size_t sign = negative | (*text == '+');
    size_t decimals = length - sign - 2;
    double size = 0;
    uint64_t integer = 0;
    if (length < 8 && text[sign + 1] != point &&
        ms_parse_unsigned(text + sign, length - sign, &integer))
        size = (double)(int64_t)integer;
    else if (!(decimals - 1 < EXACT_POWER && text[sign + 1] == point &&
               parse_usual(text + sign, decimals, &size)) &&
             !parse_any(text + sign, text + length, point, &size))
        return false;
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
