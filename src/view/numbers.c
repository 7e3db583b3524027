#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/view.h>

ms_view_number ms_view_count(int64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    ms_view_number number = {0};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > (count < 0) && (length - from) % 3 == 0)
            number.text[to++] = ',';
        number.text[to++] = digits[from];
    }
    return number;
}

static ms_view_number with_exponent(double value, int digits) {
    ms_view_number number;
    snprintf(number.text, sizeof number.text, "%.*e", digits - 1, value);
    char *exponent = strchr(number.text, 'e');
    if (!exponent)
        return number;
    int power = (int)(strtol(exponent + 1, NULL, 10) % 1000);
    while (digits > 1 && exponent[-1] == '0')
        exponent--;
    snprintf(exponent - (exponent[-1] == '.'), 8, "e%d", power);
    return number;
}

ms_view_number ms_view_brief(double value, int width) {
    ms_view_number number = {"-"};
    for (int digits = 4; digits > 0 && !isnan(value); digits--) {
        bool whole = fabs(value) >= 10 && fabs(value) < 1e6 && fabs(value) >= pow(10, digits - 1);
        snprintf(number.text, sizeof number.text, whole ? "%.*f" : "%.*g", whole ? 0 : digits,
                 value == 0 ? 0 : value);
        if (strchr(number.text, 'e') || (value != 0 && fabs(value) < 1e-3) ||
            (whole && (int)strlen(number.text) > width))
            number = with_exponent(value, digits > 3 ? 3 : digits);
        if ((int)strlen(number.text) <= width)
            break;
    }
    return number;
}

ms_view_number ms_view_rough(double value) {
    if (fabs(value) >= 100 && fabs(value) < 1e6)
        return ms_view_count(llround(value));
    return ms_view_brief(strtod(with_exponent(value, 2).text, NULL), 8);
}

ms_view_number ms_view_fixed(double value, int decimals) {
    if (!(fabs(value) < 1e9))
        return ms_view_brief(value, decimals + 3);
    ms_view_number number;
    snprintf(number.text, sizeof number.text, "%.*f", decimals,
             fabs(value) < 0.5 * pow(10, -decimals) ? 0 : value);
    return number;
}

ms_view_number ms_view_counted(int64_t count, const char *noun) {
    ms_view_number number = ms_view_count(count);
    size_t length = strlen(number.text);
    snprintf(number.text + length, sizeof number.text - length, " %s%s", noun,
             count == 1 ? "" : "s");
    return number;
}

ms_view_range ms_view_range_empty(void) {
    return (ms_view_range){INFINITY, -INFINITY};
}

bool ms_view_range_is_empty(ms_view_range range) {
    return range.low > range.high;
}

void ms_view_range_include(ms_view_range *range, double value) {
    range->low = MS_MIN(value, range->low);
    range->high = MS_MAX(value, range->high);
}

/* A step is 1, 2 or 5 times a power of ten. */
ms_view_range ms_view_range_round(ms_view_range range, int steps) {
    static const double SLACK = 1e-9;
    double least = (range.high - range.low) / steps;
    if (!isnormal(least) || least < 0)
        return range;
    double power = pow(10, floor(log10(least))), leading = least / power;
    double step = power * (leading < 2 ? 1 : leading < 5 ? 2 : 5);
    return (ms_view_range){step * floor(range.low / step + SLACK),
                           step * ceil(range.high / step - SLACK)};
}
