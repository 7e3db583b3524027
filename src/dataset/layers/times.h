/* The order of layers that have names, and windows over time. */
#ifndef MS_DATASET_LAYERS_TIMES_H
#define MS_DATASET_LAYERS_TIMES_H

#include "dataset/reader.h"

typedef struct ms_windows {
    double length, step;
    bool has_unit; /* they are in seconds, and were given as in 15m or 7d */
} ms_windows;

/* Reads LENGTH[,STEP]. Without a step, the windows do not overlap. */
ms_status ms_parse_windows(const char *text, ms_windows *windows, ms_context *context);

typedef enum ms_time_kind {
    MS_TIMES_NUMBERS,
    MS_TIMES_DATES,   /* as seconds from 1970 */
    MS_TIMES_COUNTED, /* one word with a number in it, as in day2 and day10 */
    MS_TIMES_WORDS    /* without an order of their own */
} ms_time_kind;

/* Gives each name a time, which for words is its place in the list. Refuses dates in which the day
 * cannot be told from the month. */
ms_status ms_read_times(const ms_names *names, double *times, ms_time_kind *kind,
                        ms_context *context);
/* The places of the names by rising time. */
ms_status ms_order_times(const double *times, int32_t count, int32_t *order, ms_context *context);

enum { MS_TIME_SIZE = 40, MS_DAY = 86400 };
void ms_format_time(double time, ms_time_kind kind, char text[MS_TIME_SIZE]);

#endif
