#include "dataset/layers/times.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/context.h"

enum { LONGEST = 64, MINUTE = 60, HOUR = 3600 };

static const char digits[] = "0123456789";

/* The parser reads past the end of its text. */
static bool read_number(const char *text, size_t length, double *value) {
    char padded[LONGEST + MS_PADDING] = "";
    snprintf(padded, LONGEST, "%.*s", (int)MS_MIN(length, LONGEST), text);
    return length > 0 && length < LONGEST && ms_parse_real(padded, length, '.', value) &&
           isfinite(*value);
}

static bool read_span(const char *text, size_t length, double *span, bool *has_unit) {
    static const char units[] = "smhdw";
    static const double seconds[] = {1, MINUTE, HOUR, MS_DAY, 7 * MS_DAY};
    const char *unit = length > 0 ? strchr(units, text[length - 1]) : NULL;
    *has_unit = unit;
    if (!read_number(text, length - *has_unit, span))
        return false;
    *span *= unit ? seconds[unit - units] : 1;
    return *span > 0 && isfinite(*span);
}

ms_status ms_parse_windows(const char *text, ms_windows *windows, ms_context *context) {
    size_t length = strcspn(text, ",");
    const char *step = text[length] ? text + length + 1 : text;
    bool step_has_unit = false;
    if (read_span(text, length, &windows->length, &windows->has_unit) &&
        read_span(step, strlen(step), &windows->step, &step_has_unit) &&
        step_has_unit == windows->has_unit)
        return MS_OK;
    return MS_FAIL(context, MS_ERROR_ARGUMENT,
                   "`windows` takes a length and perhaps a step, such as 30,5, or for dates 7d,1d "
                   "(in s, m, h, d or w); not '%s'",
                   text);
}

/* What follows a date: nothing, or a time of day with any fraction of a second and any zone. */
static bool read_clock(const char *text, double *seconds) {
    struct tm clock = {0};
    double fraction = 0;
    *seconds = 0;
    if (!*text)
        return true;
    if (!strchr("T ", *text) || !(text = strptime(text + 1, "%H:%M", &clock)))
        return false;
    if (*text == ':') {
        size_t length = strspn(++text, "0123456789.");
        if (!read_number(text, length, &fraction))
            return false;
        text += length;
    }
    if (*text && !(text = strptime(text, " %z", &clock)))
        return false;
    *seconds = clock.tm_hour * HOUR + clock.tm_min * MINUTE + fraction - (double)clock.tm_gmtoff;
    return !*text;
}

static bool read_dates(const ms_names *names, const char *format, double *times) {
    for (int32_t i = 0; i < names->count; i++) {
        struct tm date = {.tm_mday = 1};
        const char *name = ms_names_get(names, i);
        /* A year in front has four digits, or else 01-02-2020 would pass for one. */
        bool fits = format[1] != 'Y' || strspn(name, digits) == 4;
        const char *rest = fits ? strptime(name, format, &date) : NULL;
        if (!rest || !read_clock(rest, &times[i]))
            return false;
        times[i] += (double)timegm(&date);
    }
    return true;
}

static ms_status try_dates(const ms_names *names, double *times, bool *read, ms_context *context) {
    static const char *const plain[] = {"%Y-%m-%d", "%Y/%m/%d", "%Y-%m",     "%d.%m.%Y",
                                        "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %Y"};
    static const char *const either_way[][2] = {{"%d/%m/%Y", "%m/%d/%Y"}, {"%d-%m-%Y", "%m-%d-%Y"}};
    for (size_t i = 0; !*read && i < MS_COUNT(plain); i++)
        *read = read_dates(names, plain[i], times);
    for (size_t i = 0; !*read && i < MS_COUNT(either_way); i++) {
        bool day_first = read_dates(names, either_way[i][0], times);
        bool month_first = read_dates(names, either_way[i][1], times);
        if (day_first && month_first)
            return MS_REFUSE(context, 0,
                             "in dates such as %.40s the day cannot be told from the month; write "
                             "them as in 2024-03-31",
                             ms_names_get(names, 0));
        *read = month_first || (day_first && read_dates(names, either_way[i][0], times));
    }
    return MS_OK;
}

static bool read_numbers(const ms_names *names, double *times) {
    for (int32_t i = 0; i < names->count; i++)
        if (!read_number(ms_names_get(names, i), ms_names_length(names, i), &times[i]))
            return false;
    return true;
}

/* Whether the names differ only in one run of digits. */
static bool read_counters(const ms_names *names, double *times) {
    const char *first = ms_names_get(names, 0);
    size_t start = strlen(first);
    for (int32_t i = 1; i < names->count; i++)
        while (strncmp(first, ms_names_get(names, i), start) != 0)
            start--;
    while (start > 0 && strchr(digits, first[start - 1]))
        start--;
    const char *ending = first + start + strspn(first + start, digits);
    for (int32_t i = 0; i < names->count; i++) {
        const char *counter = ms_names_get(names, i) + start;
        size_t length = strspn(counter, digits);
        if (!read_number(counter, length, &times[i]) || strcmp(counter + length, ending) != 0)
            return false;
    }
    return true;
}

ms_status ms_read_times(const ms_names *names, double *times, ms_time_kind *kind,
                        ms_context *context) {
    *kind = MS_TIMES_NUMBERS;
    if (read_numbers(names, times))
        return MS_OK;
    bool are_dates = false;
    *kind = MS_TIMES_DATES;
    MS_TRY(try_dates(names, times, &are_dates, context));
    if (!are_dates)
        *kind = read_counters(names, times) ? MS_TIMES_COUNTED : MS_TIMES_WORDS;
    for (int32_t i = 0; *kind == MS_TIMES_WORDS && i < names->count; i++)
        times[i] = i;
    return MS_OK;
}

typedef struct moment {
    double time;
    int32_t place;
} moment;

static int by_time(const void *left, const void *right) {
    const moment *a = left;
    const moment *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : a->place - b->place;
}

ms_status ms_order_times(const double *times, int32_t count, int32_t *order, ms_context *context) {
    moment *moments = ms_allocate((size_t)count, sizeof *moments);
    if (!moments)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < count; i++)
        moments[i] = (moment){times[i], i};
    qsort(moments, (size_t)count, sizeof *moments, by_time);
    for (int32_t i = 0; i < count; i++)
        order[i] = moments[i].place;
    free(moments);
    return MS_OK;
}

void ms_format_time(double time, ms_time_kind kind, char text[MS_TIME_SIZE]) {
    struct tm date;
    if (kind == MS_TIMES_DATES && gmtime_r(&(time_t){(time_t)floor(time)}, &date))
        strftime(text, MS_TIME_SIZE, fmod(time, MS_DAY) == 0 ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%S",
                 &date);
    else
        text[ms_format_real(time, text)] = '\0';
}
