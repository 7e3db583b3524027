#include "measure/describe/contrast.h"

#include <math.h>
#include <string.h>

size_t ms_contrast_bytes(int32_t nodes, int32_t clusters) {
    return (size_t)nodes * (sizeof(int32_t) + sizeof(double) + 2 * sizeof(uint64_t)) +
           (size_t)clusters * sizeof(ms_rank_sums);
}

ms_contrast ms_contrast_take(ms_pool *pool, const int32_t *labels, int32_t nodes,
                             int32_t clusters) {
    enum { CACHE_LINE_SLACK = 4 };
    ms_contrast self = {.labels = labels, .clusters = clusters};
    MS_TAKE(pool, self.nodes, nodes);
    MS_TAKE(pool, self.values, nodes);
    MS_TAKE(pool, self.order, nodes);
    MS_TAKE(pool, self.spare, nodes);
    MS_TAKE(pool, self.inside, clusters + CACHE_LINE_SLACK);
    return self;
}

/* Sorting. An item has a place in the lists in its low half, and a key in its high half. */

static uint32_t place_of(uint64_t item) {
    return (uint32_t)item;
}

static uint32_t key_of(uint64_t item) {
    return (uint32_t)(item >> 32);
}

/* An integer that rises with the value. */
static uint64_t ordinal(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

static void sort_by_insertion(const double *values, uint64_t *items, int32_t count) {
    for (int32_t k = 1; k < count; k++) {
        uint64_t item = items[k];
        int32_t at = k;
        for (; at > 0 && values[place_of(items[at - 1])] > values[place_of(item)]; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

enum { FEW_ITEMS = 24, MOST_DIGIT_BITS = 11 };

/* A radix sort by keys of two digits. */
static void sort_by_keys(uint64_t *items, uint64_t *spare, int32_t count, int digit_bits) {
    uint32_t low[1 << MOST_DIGIT_BITS];
    uint32_t high[1 << MOST_DIGIT_BITS];
    uint32_t digits = 1U << digit_bits;
    memset(low, 0, digits * sizeof *low);
    memset(high, 0, digits * sizeof *high);
    for (int32_t k = 0; k < count; k++) {
        low[key_of(items[k]) & (digits - 1)]++;
        high[key_of(items[k]) >> digit_bits]++;
    }
    for (uint32_t digit = 0, low_end = 0, high_end = 0; digit < digits; digit++) {
        low[digit] = low_end += low[digit];
        high[digit] = high_end += high[digit];
    }
    for (int32_t k = count; k-- > 0;)
        spare[--low[key_of(items[k]) & (digits - 1)]] = items[k];
    for (int32_t k = count; k-- > 0;)
        items[--high[key_of(spare[k]) >> digit_bits]] = spare[k];
}

/* Sorts by the leading bits of the values within their range, which leaves few in doubt, and then
 * each run that shares those bits likewise. A level settles at least 10 of the 64 bits. */
// NOLINTNEXTLINE(misc-no-recursion)
static void sort_by_value(const double *values, uint64_t *items, uint64_t *spare, int32_t count) {
    if (count <= FEW_ITEMS) {
        sort_by_insertion(values, items, count);
        return;
    }
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0;
    for (int32_t k = 0; k < count; k++) {
        spare[k] = ordinal(values[place_of(items[k])]);
        least = MS_MIN(least, spare[k]);
        greatest = MS_MAX(greatest, spare[k]);
    }
    if (least == greatest)
        return;
    int digit_bits = MS_MIN(32 - __builtin_clz((unsigned)count), MOST_DIGIT_BITS);
    int shift = MS_MAX(64 - __builtin_clzll(greatest - least) - 2 * digit_bits, 0);
    for (int32_t k = 0; k < count; k++)
        items[k] = (spare[k] - least) >> shift << 32 | place_of(items[k]);
    sort_by_keys(items, spare, count, digit_bits);
    for (int32_t k = 1; k < count; k++) {
        if (values[place_of(items[k - 1])] <= values[place_of(items[k])])
            continue;
        int32_t first = k - 1;
        while (first > 0 && key_of(items[first - 1]) == key_of(items[k]))
            first--;
        while (k + 1 < count && key_of(items[k + 1]) == key_of(items[first]))
            k++;
        sort_by_value(values, items + first, spare, k + 1 - first);
    }
}

/* Ranking */

/* Puts each node's cluster in its place, and returns how many nodes have one. */
static int32_t tally_values(ms_contrast *self, int32_t count) {
    int32_t kept = 0;
    for (int32_t k = 0; k < count; k++) {
        int32_t cluster = self->labels[self->nodes[k]];
        double value = self->values[k];
        if (cluster < 0)
            continue;
        ms_rank_sums *own = &self->inside[cluster];
        own->sum += value;
        own->nonzero++;
        own->positive += value > 0;
        self->nodes[kept] = cluster;
        self->values[kept] = value;
        self->order[kept] = (uint64_t)kept;
        kept++;
    }
    return kept;
}

/* Ranks as if there were no zeros. One pass finds where each value's ties begin, and one back
 * where they end, since a loop over each set of ties would stall on their random lengths. */
static void tally_ranks(ms_contrast *self, int32_t count) {
    double previous = NAN;
    uint64_t first = 0;
    for (int32_t k = 0; k < count; k++) {
        double value = self->values[place_of(self->order[k])];
        first += ((uint64_t)k - first) * !(value == previous);
        self->spare[k] = first;
        previous = value;
    }
    int64_t end = count;
    double ties = 0;
    for (int32_t k = count; k-- > 0;) {
        int64_t begin = (int64_t)self->spare[k];
        self->inside[self->nodes[place_of(self->order[k])]].ranks += (double)(begin + end + 1) / 2;
        ties += (double)((end - begin) * (end - begin) - 1);
        end -= (end - k) * (begin == k);
    }
    self->ties = ties;
}

void ms_contrast_measure(ms_contrast *self, int32_t count, const int32_t *sizes) {
    memset(self->inside, 0, (size_t)self->clusters * sizeof *self->inside);
    count = tally_values(self, count);
    sort_by_value(self->values, self->order, self->spare, count);
    tally_ranks(self, count);
    self->sizes = sizes;
    self->total = 0;
    self->all = (ms_rank_sums){.nonzero = count};
    for (int32_t cluster = 0; cluster < self->clusters; cluster++) {
        self->total += sizes[cluster];
        self->all.sum += self->inside[cluster].sum;
        self->all.positive += self->inside[cluster].positive;
    }
    /* The zeros tie above the negative values, and lift the positive ones. */
    double zeros = self->total - count;
    double rank_of_zero = count - self->all.positive + (zeros + 1) / 2;
    for (int32_t cluster = 0; cluster < self->clusters; cluster++) {
        ms_rank_sums *own = &self->inside[cluster];
        own->ranks += (sizes[cluster] - own->nonzero) * rank_of_zero + own->positive * zeros;
    }
    self->ties += zeros * zeros * zeros - zeros;
}

double ms_contrast_mean_inside(const ms_contrast *self, int32_t cluster) {
    return self->inside[cluster].sum / self->sizes[cluster];
}

double ms_contrast_mean_outside(const ms_contrast *self, int32_t cluster) {
    return (self->all.sum - self->inside[cluster].sum) / (self->total - self->sizes[cluster]);
}

double ms_contrast_p_value(const ms_contrast *self, int32_t cluster) {
    double total = self->total;
    double pairs = self->sizes[cluster] * (total - self->sizes[cluster]);
    double variance = pairs / 12 * (total + 1 - self->ties / (total * (total - 1)));
    double excess = fabs(ms_contrast_auc(self, cluster) - 0.5) * pairs - 0.5;
    return excess > 0 ? erfc(excess / sqrt(2 * variance)) : 1;
}
