#include "base/random.h"

#include <math.h>

/* Kinderman and Monahan's ratio of uniforms, with bounds that spare most of the logarithms. */
double ms_random_normal(ms_random *random) {
    for (;;) {
        double u = 1 - ms_random_unit(random);
        double x = sqrt(8 / M_E) * (ms_random_unit(random) - 0.5) / u;
        if (x * x <= 5 - 4 * exp(0.25) * u)
            return x;
        if (x * x < 4 * exp(-1.35) / u + 1.4 && x * x <= -4 * log(u))
            return x;
    }
}

void ms_random_shuffle(ms_random *random, int32_t *items, int32_t count) {
    for (int32_t last = count - 1; last > 0; last--) {
        int32_t other = ms_random_below(random, last + 1);
        int32_t item = items[other];
        items[other] = items[last];
        items[last] = item;
    }
}
