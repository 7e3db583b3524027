#include "base/blas.h"

#include <cblas.h>
#include <sys/mman.h>

#include "base/context.h"

/* OpenBLAS maps 128 MiB for each thread inside it. The rest covers the thread's stack and heap. */
enum { MEBIBYTES_PER_WORKER = 128 + 72 };

ms_status ms_blas_prepare(int workers, ms_context *context) {
    if (openblas_get_num_threads() != 1)
        openblas_set_num_threads(1);
    size_t mebibytes = (size_t)workers * MEBIBYTES_PER_WORKER;
    void *room = mmap(NULL, mebibytes << 20, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return MS_FAIL(context, MS_ERROR_MEMORY,
                       "out of memory: OpenBLAS needs %zu MiB more address space for %d thread%s",
                       mebibytes, workers, workers == 1 ? "" : "s");
    munmap(room, mebibytes << 20);
    return MS_OK;
}
