#include "evidence/spectrum.h"

#include <lapacke.h>
#include <stdlib.h>

#include "base/blas.h"
#include "base/context.h"
#include "points/vectors.h"

static void center(double *matrix, size_t n, double *means) {
    for (size_t i = 0; i < n; i++)
        means[i] = ms_sum(matrix + i * n, n) / (double)n;
    double mean = ms_sum(means, n) / (double)n;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            matrix[i * n + j] += mean - means[i] - means[j];
}

ms_status ms_spectrum(double *matrix, int32_t size, bool centered, double *values,
                      ms_context *context) {
    enum { WORK_PER_ROW = 66 };
    if (centered)
        center(matrix, (size_t)size, values);
    MS_TRY(ms_blas_prepare(context));
    double *work = ms_allocate((size_t)size * WORK_PER_ROW, sizeof *work);
    if (!work)
        return MS_FAIL_MEMORY(context);
    lapack_int failure = 0;
    MS_BLAS(failure = LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'N', 'L', size, matrix, size, values,
                                         work, size * WORK_PER_ROW));
    free(work);
    return failure ? MS_FAIL(context, MS_ERROR_INPUT, "the eigenvalues did not converge") : MS_OK;
}
