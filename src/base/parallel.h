/* Numbered jobs spread over threads. */
#ifndef MS_BASE_PARALLEL_H
#define MS_BASE_PARALLEL_H

#include <modscope/support.h>

/* `worker` is below the number of workers, and picks scratch space: no result may depend on it. The
 * context is the job's own, with one thread and no progress. */
typedef ms_status ms_job(void *data, int64_t index, int worker, ms_context *context);

/* How many workers to give this many jobs, if each worker takes `bytes` that are not yet allocated:
 * the context's threads or else the processors, but no more than fit in memory, and at least 1. The
 * answer can change from call to call, so ask once, and keep it with the scratch space. */
int ms_workers(const ms_context *context, int64_t jobs, size_t bytes);

/* Runs jobs 0 to count - 1 on at most `workers` threads, starting them in order, until one fails or
 * the caller cancels. Returns the failure of the lowest index. Reports progress under `stage`,
 * unless that is NULL. Starting a thread costs about 30 µs, so small work should be a single job.
 */
ms_status ms_parallel(ms_job *job, void *data, int64_t count, int workers, const char *stage,
                      ms_context *context);

#endif
