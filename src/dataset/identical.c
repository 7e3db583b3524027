/* Finding identical rows of features, by sorting their hashes. */
#include "base/random.h"
#include "dataset/dataset.h"
#include "points/points.h"

#include <modscope/support.h>

/* A sum, so that no term waits for the last. Adding 0 makes -0 and 0 the same bits. */
static uint64_t hash_of(const double *row, int32_t width) {
    uint64_t hash = 0;
    for (int32_t j = 0; j < width; j++) {
        double value = row[j] + 0.0;
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        hash += ms_mix(bits + (uint64_t)j * 0x9e3779b97f4a7c15U);
    }
    return hash;
}

static bool are_identical(const ms_points *points, int32_t left, int32_t right) {
    for (int32_t j = 0; j < points->dimensions; j++)
        if (ms_points_row(points, left)[j] != ms_points_row(points, right)[j])
            return false;
    return true;
}

/* A constant row, such as a dead unit's, correlates with nothing, and zeros have no angle. */
static bool joins_nothing(const ms_meaning *meaning, int32_t node) {
    if (meaning->aside && meaning->aside[node])
        return true;
    ms_similarity similarity = meaning->construction.similarity;
    const double *row = ms_points_row(meaning->points, node);
    if (similarity == MS_SIMILARITY_KNN || (similarity == MS_SIMILARITY_COSINE && row[0] != 0))
        return false;
    for (int32_t j = 1; j < meaning->points->dimensions; j++)
        if (row[j] != row[0])
            return false;
    return true;
}

ms_status ms_count_identical(const ms_meaning *meaning, int32_t *count, int32_t pair[2],
                             ms_context *context) {
    const ms_points *points = meaning->points;
    ms_pool pool = {0};
    uint64_t *hashes = MS_TAKE(&pool, hashes, points->count);
    double *rows = MS_TAKE(&pool, rows, points->count);
    for (int32_t i = 0; !pool.failed && i < points->count; i++) {
        hashes[i] = joins_nothing(meaning, i)
                        ? ms_mix((uint64_t)i)
                        : hash_of(ms_points_row(points, i), points->dimensions);
        rows[i] = i;
    }
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context)
                                   : ms_sort_keys(hashes, rows, (size_t)points->count, 64, context);
    *count = 0;
    for (int32_t k = 1, run = 1, longest = 1; status == MS_OK && k < points->count; k++) {
        int32_t last = (int32_t)rows[k - 1];
        int32_t next = (int32_t)rows[k];
        run = hashes[k] == hashes[k - 1] && are_identical(points, last, next) ? run + 1 : 1;
        *count += (run > 1) + (run == 2);
        if (run > longest) {
            longest = run;
            pair[0] = MS_MIN(last, next);
            pair[1] = MS_MAX(last, next);
        }
    }
    ms_pool_release(&pool);
    return status;
}
