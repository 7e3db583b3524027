/* cmocka, and the assertions that every test shares. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include <modscope/modscope.h>

#include "support/literal.h"

/* Unlike cmocka's assertions, this is known to analyzers not to return on failure. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            print_error(__VA_ARGS__);                                                              \
            print_error("\n");                                                                     \
            fail();                                                                                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* Needs an ms_context named `context` in scope. */
#define assert_ok(call) require((call) == MS_OK, "%s: %s", #call, context.error.cause)

/* NaN is near nothing, not even NaN. */
static inline bool is_near(double actual, double expected, double tolerance) {
    return actual == expected || fabs(actual - expected) <= tolerance;
}

#define assert_near(actual, expected, tolerance)                                                   \
    require(is_near(actual, expected, tolerance), "%s is %.17g, not %.17g", #actual,               \
            (double)(actual), (double)(expected))

#endif
