/* Numbers as people read them. The results are values, good until the end of the statement. */
#ifndef VIEW_NUMBERS_H
#define VIEW_NUMBERS_H

#include <stdint.h>

typedef struct view_number {
    char text[32];
} view_number;

/* 12,345 */
view_number view_count(int64_t count);
/* With as many digits as fit in `width` characters, up to four. NaN is a dash. */
view_number view_brief(double value, int width);
/* To two digits, for a legend. */
view_number view_rough(double value);
/* With so many decimals, and never a negative zero. NaN is a dash. */
view_number view_fixed(double value, int decimals);
/* 1 node, 12,345 nodes */
view_number view_counted(int64_t count, const char *noun);

#endif
