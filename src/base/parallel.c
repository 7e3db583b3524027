#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/context.h"
#include "base/memory.h"

enum { MAX_THREADS = 1024, STACK_BYTES = 2 << 20 };

typedef struct team {
    ms_job *job;
    void *data;
    int64_t count;
    const char *stage;
    ms_context *caller;
    atomic_int_fast64_t next;
    atomic_bool failed;
} team;

typedef struct worker {
    team *team;
    int number;
    pthread_t thread;
    int64_t failed_index; /* the team's count if no job failed */
    ms_context context;
} worker;

static long count_processors(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

int ms_workers(const ms_context *context, int64_t jobs) {
    if (jobs <= 1)
        return 1;
    int64_t threads = context->threads > 0 ? context->threads : count_processors();
    if (threads > MAX_THREADS)
        threads = MAX_THREADS;
    return threads < 1 ? 1 : (int)(threads < jobs ? threads : jobs);
}

static void *work(void *argument) {
    worker *self = argument;
    team *all = self->team;
    while (!atomic_load(&all->failed)) {
        int64_t index = atomic_fetch_add(&all->next, 1);
        if (index >= all->count)
            break;
        if (self->number == 0 && all->stage && all->caller->progress)
            all->caller->progress(all->caller->user, all->stage,
                                  (double)index / (double)all->count);
        ms_status status = ms_check_cancelled(&self->context);
        if (status == MS_OK)
            status = all->job(all->data, index, self->number, &self->context);
        if (status != MS_OK) {
            self->context.error.status = status;
            self->failed_index = index;
            atomic_store(&all->failed, true);
        }
    }
    return NULL;
}

/* Returns how many workers run, the caller included. Fewer than asked for only costs time. */
static int start_threads(worker *workers, int count) {
    pthread_attr_t attributes;
    if (count == 1 || pthread_attr_init(&attributes) != 0)
        return 1;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int started = 1;
    while (started < count &&
           pthread_create(&workers[started].thread, &attributes, work, &workers[started]) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    return started;
}

ms_status ms_parallel(ms_job *job, void *data, int64_t count, const char *stage,
                      ms_context *context) {
    team all = {.job = job, .data = data, .count = count, .stage = stage, .caller = context};
    int wanted = ms_workers(context, count);
    worker *workers = ms_allocate((size_t)wanted, sizeof *workers);
    if (!workers)
        return MS_FAIL_MEMORY(context);
    for (int i = 0; i < wanted; i++) {
        workers[i].team = &all;
        workers[i].number = i;
        workers[i].failed_index = count;
        workers[i].context.threads = 1;
        workers[i].context.cancelled = context->cancelled;
        workers[i].context.user = context->user;
    }
    int started = start_threads(workers, wanted);
    work(&workers[0]);
    const worker *first = &workers[0];
    for (int i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        if (workers[i].failed_index < first->failed_index)
            first = &workers[i];
    }
    ms_status status = MS_OK;
    if (first->failed_index < count) {
        context->error = first->context.error;
        status = context->error.status;
    }
    free(workers);
    return status;
}
