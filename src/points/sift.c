/* Each sifter keeps the sums of all the rows with two vectors of columns in registers, which
 * compilers do not manage from plain loops. */
#include "points/sift.h"

#include "base/numeric.h"

/* Over row `i` and `half` of the columns, unrolled so that the sums can live in registers. */
#define FOR_EACH_SUM                                                                               \
    _Pragma("GCC unroll 6") for (int i = 0; i < MS_SIFTED_ROWS; i++)                               \
        _Pragma("GCC unroll 2") for (size_t half = 0; half < 2; half++)

static size_t end_of_sum(const ms_sieve *sieve, size_t first) {
    return MS_MIN(first + MS_FEATURES_PER_SUM, sieve->width);
}

/* Any processor: four lanes. */

typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t quad_mask __attribute__((vector_size(16)));

MS_INLINE quad quad_term(float value, quad columns, bool manhattan) {
    quad values = {value, value, value, value};
    if (!manhattan)
        return values * columns;
    quad_mask less = values < columns;
    return (quad)((less & (quad_mask)values) | (~less & (quad_mask)columns));
}

MS_INLINE void sift_quads(ms_sieve *sieve, size_t left, bool manhattan) {
    FOR_EACH_SUM {
        ((quad *)(sieve->lows[i] + left))[half] =
            sieve->row_floors[i] + ((const quad *)(sieve->floors + left))[half];
    }
    for (size_t first = 0; first < sieve->width; first += MS_FEATURES_PER_SUM) {
        quad sums[MS_SIFTED_ROWS][2] = {{{0}}};
        for (size_t k = first; k < end_of_sum(sieve, first); k++) {
            const quad *columns = (const quad *)(sieve->panel + k * MS_PANEL + left);
            FOR_EACH_SUM {
                sums[i][half] += quad_term(sieve->rows[i][k], columns[half], manhattan);
            }
        }
        FOR_EACH_SUM {
            ((quad *)(sieve->lows[i] + left))[half] -= sums[i][half];
        }
    }
}

static void sift_plainly(ms_sieve *sieve) {
    for (size_t left = 0; left < MS_PANEL; left += 8) {
        if (sieve->manhattan)
            sift_quads(sieve, left, true);
        else
            sift_quads(sieve, left, false);
    }
    for (int i = 0; i < MS_SIFTED_ROWS; i++) {
        uint32_t passed = 0;
        for (uint32_t j = 0; j < MS_PANEL; j++)
            passed |=
                (uint32_t)(sieve->lows[i][j] <= MS_MAX(sieve->row_limits[i], sieve->limits[j]))
                << j;
        sieve->passed[i] = passed;
    }
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define AVX512 __attribute__((target("avx512f")))

/* Eight lanes. */

AVX2 MS_INLINE void sift_eights(ms_sieve *sieve, size_t left, bool manhattan) {
    FOR_EACH_SUM {
        size_t j = left + 8 * half;
        _mm256_storeu_ps(sieve->lows[i] + j,
                         sieve->row_floors[i] + _mm256_loadu_ps(sieve->floors + j));
    }
    for (size_t first = 0; first < sieve->width; first += MS_FEATURES_PER_SUM) {
        __m256 sums[MS_SIFTED_ROWS][2];
        FOR_EACH_SUM {
            sums[i][half] = _mm256_setzero_ps();
        }
        for (size_t k = first; k < end_of_sum(sieve, first); k++)
            FOR_EACH_SUM {
                __m256 value = _mm256_set1_ps(sieve->rows[i][k]);
                __m256 columns = _mm256_loadu_ps(sieve->panel + k * MS_PANEL + left + 8 * half);
                if (manhattan)
                    sums[i][half] += _mm256_min_ps(value, columns);
                else
                    sums[i][half] = _mm256_fmadd_ps(value, columns, sums[i][half]);
            }
        FOR_EACH_SUM {
            float *lows = sieve->lows[i] + left + 8 * half;
            _mm256_storeu_ps(lows, _mm256_loadu_ps(lows) - sums[i][half]);
        }
    }
    FOR_EACH_SUM {
        size_t j = left + 8 * half;
        __m256 limits =
            _mm256_max_ps(_mm256_set1_ps(sieve->row_limits[i]), _mm256_loadu_ps(sieve->limits + j));
        __m256 passes = _mm256_cmp_ps(_mm256_loadu_ps(sieve->lows[i] + j), limits, _CMP_LE_OQ);
        sieve->passed[i] = (j ? sieve->passed[i] : 0) | (uint32_t)_mm256_movemask_ps(passes) << j;
    }
}

AVX2 static void sift_by_avx2(ms_sieve *sieve) {
    for (size_t left = 0; left < MS_PANEL; left += 16) {
        if (sieve->manhattan)
            sift_eights(sieve, left, true);
        else
            sift_eights(sieve, left, false);
    }
}

/* Sixteen lanes. */

AVX512 MS_INLINE void sift_sixteens(ms_sieve *sieve, bool manhattan) {
    __m512 lows[MS_SIFTED_ROWS][2];
    FOR_EACH_SUM {
        lows[i][half] = sieve->row_floors[i] + _mm512_loadu_ps(sieve->floors + 16 * half);
    }
    for (size_t first = 0; first < sieve->width; first += MS_FEATURES_PER_SUM) {
        __m512 sums[MS_SIFTED_ROWS][2];
        FOR_EACH_SUM {
            sums[i][half] = _mm512_setzero_ps();
        }
        for (size_t k = first; k < end_of_sum(sieve, first); k++)
            FOR_EACH_SUM {
                __m512 value = _mm512_set1_ps(sieve->rows[i][k]);
                __m512 columns = _mm512_loadu_ps(sieve->panel + k * MS_PANEL + 16 * half);
                if (manhattan)
                    sums[i][half] += _mm512_min_ps(value, columns);
                else
                    sums[i][half] = _mm512_fmadd_ps(value, columns, sums[i][half]);
            }
        FOR_EACH_SUM {
            lows[i][half] -= sums[i][half];
        }
    }
    FOR_EACH_SUM {
        size_t j = 16 * half;
        __m512 limits =
            _mm512_max_ps(_mm512_set1_ps(sieve->row_limits[i]), _mm512_loadu_ps(sieve->limits + j));
        uint32_t passes = _mm512_cmp_ps_mask(lows[i][half], limits, _CMP_LE_OQ);
        sieve->passed[i] = (j ? sieve->passed[i] : 0) | passes << j;
        _mm512_storeu_ps(sieve->lows[i] + j, lows[i][half]);
    }
}

AVX512 static void sift_by_avx512(ms_sieve *sieve) {
    if (sieve->manhattan)
        sift_sixteens(sieve, true);
    else
        sift_sixteens(sieve, false);
}
#endif

ms_sifter *ms_sifter_at(int index) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && index-- == 0)
        return sift_by_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && index-- == 0)
        return sift_by_avx2;
#endif
    return index == 0 ? sift_plainly : NULL;
}
