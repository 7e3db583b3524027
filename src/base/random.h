/* Seeded random numbers that are the same on every machine (SplitMix64). */
#ifndef MS_BASE_RANDOM_H
#define MS_BASE_RANDOM_H

#include <modscope/base.h>

typedef struct ms_random {
    uint64_t state;
} ms_random;

/* Scrambles a word; also serves as a hash. */
static inline uint64_t ms_mix(uint64_t word) {
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31);
}

/* Streams of one seed are independent: parallel work takes its index as the stream. */
static inline ms_random ms_random_seeded(uint64_t seed, uint64_t stream) {
    return (ms_random){ms_mix(ms_mix(seed + 1) + ms_mix(~stream))};
}

static inline uint64_t ms_random_bits(ms_random *random) {
    random->state += 0x9e3779b97f4a7c15U;
    return ms_mix(random->state);
}

/* Uniform in [0, 1). */
static inline double ms_random_unit(ms_random *random) {
    return (double)(int64_t)(ms_random_bits(random) >> 11) * 0x1p-53;
}

/* Uniform in [0, limit), with a bias below 2^-22. */
static inline int32_t ms_random_below(ms_random *random, int32_t limit) {
    return (int32_t)(ms_random_unit(random) * limit);
}

double ms_random_normal(ms_random *random);
void ms_random_shuffle(ms_random *random, int32_t *items, int32_t count);

#endif
