/* A radix sort from the top digit down, in place, so that building a graph needs no second copy. */
#include <string.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "graph/assemble.h"

enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS, FEW = 24, WORTH_THREADS = 1 << 16 };

/* Keys that agree in all but their lowest `bits` bits. */
typedef struct range {
    uint64_t *keys;
    double *weights;
    size_t count;
    int bits;
} range;

/* A range put in order by its top digit. */
typedef struct buckets {
    range whole;
    int digits, shift;
    size_t start[DIGITS + 1];
} buckets;

MS_INLINE void insert_each(uint64_t *keys, double *weights, size_t count, bool weighted) {
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        double weight = weighted ? weights[i] : 0;
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
            if (weighted)
                weights[at] = weights[at - 1];
        }
        keys[at] = key;
        if (weighted)
            weights[at] = weight;
    }
}

static void sort_few(range part) {
    if (part.weights)
        insert_each(part.keys, part.weights, part.count, true);
    else
        insert_each(part.keys, NULL, part.count, false);
}

/* Each swap settles one key. Sweeping past the key that it brings back, where the textbook would
 * follow it, makes the swaps independent, so that their cache misses overlap. */
MS_INLINE void permute(buckets *split, bool weighted) {
    uint64_t *keys = split->whole.keys;
    double *weights = split->whole.weights;
    uint64_t mask = (uint64_t)split->digits - 1;
    int shift = split->shift;
    size_t next[DIGITS];
    int open[DIGITS];
    int open_count = 0;
    for (int digit = 0; digit < split->digits; digit++) {
        next[digit] = split->start[digit];
        open[open_count] = digit;
        open_count += split->start[digit] < split->start[digit + 1];
    }
    while (open_count > 1) {
        int still_open = 0;
        for (int k = 0; k < open_count; k++) {
            size_t end = split->start[open[k] + 1];
            for (size_t i = next[open[k]]; i < end; i++) {
                uint64_t key = keys[i];
                size_t home = next[key >> shift & mask]++;
                keys[i] = keys[home];
                keys[home] = key;
                __builtin_prefetch(keys + home + 8);
                if (weighted) {
                    double weight = weights[i];
                    weights[i] = weights[home];
                    weights[home] = weight;
                    __builtin_prefetch(weights + home + 8);
                }
            }
            open[still_open] = open[k];
            still_open += next[open[k]] < end;
        }
        open_count = still_open;
    }
}

static void distribute(range whole, buckets *split) {
    int width = 1;
    while (width < MS_MIN(DIGIT_BITS, whole.bits) && (size_t)2 << width < whole.count)
        width++;
    int shift = whole.bits - width;
    uint64_t mask = ((uint64_t)1 << width) - 1;
    split->whole = whole;
    split->digits = 1 << width;
    split->shift = shift;
    memset(split->start, 0, (mask + 2) * sizeof *split->start);
    for (size_t i = 0; i < whole.count; i++)
        split->start[(whole.keys[i] >> shift & mask) + 1]++;
    for (int digit = 0; digit < split->digits; digit++)
        split->start[digit + 1] += split->start[digit];
    if (whole.weights)
        permute(split, true);
    else
        permute(split, false);
}

static range bucket(const buckets *split, int64_t digit) {
    size_t first = split->start[digit];
    return (range){split->whole.keys + first,
                   split->whole.weights ? split->whole.weights + first : NULL,
                   split->start[digit + 1] - first, split->shift};
}

static bool is_sorted(range part) {
    for (size_t i = 1; i < part.count; i++)
        if (part.keys[i - 1] > part.keys[i])
            return false;
    return true;
}

static void sort_range(range whole) {
    /* A digit of b bits leaves at most 2^b ranges waiting, and a key has 64 bits. */
    range waiting[(64 / DIGIT_BITS + 1) * DIGITS];
    size_t depth = 0;
    waiting[depth++] = whole;
    buckets split;
    while (depth > 0) {
        range part = waiting[--depth];
        if (is_sorted(part))
            continue;
        distribute(part, &split);
        for (int digit = 0; digit < split.digits; digit++) {
            range inner = bucket(&split, digit);
            if (inner.count > FEW)
                waiting[depth++] = inner;
            else
                sort_few(inner);
        }
    }
}

static ms_status sort_bucket(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    (void)context;
    sort_range(bucket(data, index));
    return MS_OK;
}

ms_status ms_sort_keys(uint64_t *keys, double *weights, size_t count, int bits,
                       ms_context *context) {
    range whole = {.count = count, .bits = bits};
    whole.keys = keys;
    whole.weights = weights;
    if (count < WORTH_THREADS || is_sorted(whole)) {
        sort_range(whole);
        return MS_OK;
    }
    buckets split;
    distribute(whole, &split);
    return ms_parallel(sort_bucket, &split, split.digits, ms_workers(context, split.digits, 0),
                       NULL, context);
}
