/* Numbered jobs spread over threads. */
#ifndef MS_BASE_PARALLEL_H
#define MS_BASE_PARALLEL_H

#include <modscope/base.h>

/* `worker` is below ms_workers() and picks scratch space: no result may depend on it. The context
 * is the job's own, with one thread and no progress. */
typedef ms_status ms_job(void *data, int64_t index, int worker, ms_context *context);

/* How many threads ms_parallel uses for this many jobs: at least 1. */
int ms_workers(const ms_context *context, int64_t jobs);

/* Runs jobs 0 to count - 1, starting them in order, until one fails or the caller cancels. Returns
 * the failure of the lowest index. Reports progress under `stage`, unless that is NULL. Starting a
 * thread costs about 30 µs, so small work should be a single job. */
ms_status ms_parallel(ms_job *job, void *data, int64_t count, const char *stage,
                      ms_context *context);

#endif
