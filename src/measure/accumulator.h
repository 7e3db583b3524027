/* Sums under a few of many keys, cleared in time that depends only on the keys used. */
#ifndef MS_MEASURE_ACCUMULATOR_H
#define MS_MEASURE_ACCUMULATOR_H

#include <modscope/support.h>

typedef struct ms_accumulator {
    double *sum;
    bool *used;
    int32_t *keys; /* those in use, in the order of their first use */
    int32_t count;
} ms_accumulator;

/* For keys below `limit`. Test the pool for failure. */
static inline ms_accumulator ms_accumulator_take(ms_pool *pool, int32_t limit) {
    /* The slack keeps the accumulators of two threads out of one cache line. */
    size_t room = (size_t)limit + 64;
    ms_accumulator sums = {0};
    MS_TAKE(pool, sums.sum, room);
    MS_TAKE(pool, sums.used, room);
    MS_TAKE(pool, sums.keys, room);
    return sums;
}

static inline size_t ms_accumulator_bytes(int32_t limit) {
    return (size_t)limit * (sizeof(double) + sizeof(bool) + sizeof(int32_t));
}

/* One for each worker, who should work on a copy and leave it clear. */
static inline ms_accumulator *ms_accumulators_take(ms_pool *pool, int workers, int32_t limit) {
    ms_accumulator *each = MS_TAKE(pool, each, workers);
    for (int worker = 0; each && worker < workers; worker++)
        each[worker] = ms_accumulator_take(pool, limit);
    return each;
}

static inline void ms_accumulate(ms_accumulator *sums, int32_t key, double amount) {
    int32_t count = sums->count;
    sums->keys[count] = key;
    sums->count = count + !sums->used[key];
    sums->used[key] = true;
    sums->sum[key] += amount;
}

static inline void ms_accumulator_clear(ms_accumulator *sums) {
    for (int32_t k = 0; k < sums->count; k++) {
        sums->sum[sums->keys[k]] = 0;
        sums->used[sums->keys[k]] = false;
    }
    sums->count = 0;
}

#endif
