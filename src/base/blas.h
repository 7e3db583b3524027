/* The conditions under which OpenBLAS and LAPACKE are safe to call. */
#ifndef MS_BASE_BLAS_H
#define MS_BASE_BLAS_H

#include <modscope/base.h>

/* Call before work that uses BLAS. Fails if the address space has no room for one of its buffers,
 * for which OpenBLAS would wait forever. Once that is mapped, this costs nothing and succeeds. */
ms_status ms_blas_prepare(ms_context *context);

/* Every call of BLAS or LAPACKE goes in here. It then runs on the calling thread alone, so that no
 * result depends on the machine's cores, and the host program's thread count is put back after it.
 * It waits its turn if there is no room for another buffer, or if this build of OpenBLAS cannot
 * take another caller. */
#define MS_BLAS(call)                                                                              \
    do {                                                                                           \
        int own_threads = ms_blas_enter();                                                         \
        call;                                                                                      \
        ms_blas_leave(own_threads);                                                                \
    } while (0)

int ms_blas_enter(void);
void ms_blas_leave(int own_threads);

#endif
