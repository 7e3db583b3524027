/* The conditions under which OpenBLAS and LAPACKE are safe to call. */
#ifndef MS_BASE_BLAS_H
#define MS_BASE_BLAS_H

#include <modscope/base.h>

/* Call before `workers` threads use BLAS at once. Keeps BLAS on the calling threads, so results do
 * not depend on the machine's cores, and fails if the address space has no room for its buffers,
 * for which OpenBLAS would wait forever. */
ms_status ms_blas_prepare(int workers, ms_context *context);

#endif
