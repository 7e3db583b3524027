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

/* Threads that stay for many lists of jobs, each too short to start threads for. They wait busily
 * for a moment between lists, so end a team as soon as its work is done. */
typedef struct ms_team ms_team;

/* NULL if memory runs out. The caller is one of the workers. */
ms_team *ms_team_start(int workers);
/* As ms_parallel. */
ms_status ms_team_run(ms_team *team, ms_job *job, void *data, int64_t count, const char *stage,
                      ms_context *context);
/* Takes NULL too. */
void ms_team_end(ms_team *team);

/* Has threads fault in a large array of zeros that one of them is about to fill. The system clears
 * each page as it is first written, which can take longer than the filling. */
ms_status ms_touch_pages(void *zeros, size_t bytes, ms_context *context);

/* The items from `begin` to below `end`. */
typedef struct ms_span {
    int32_t begin, end;
} ms_span;

/* The items that fall to one of `jobs`, if all get about as many. */
static inline ms_span ms_span_share(int32_t items, int64_t job, int64_t jobs) {
    return (ms_span){(int32_t)(items * job / jobs), (int32_t)(items * (job + 1) / jobs)};
}

#endif
