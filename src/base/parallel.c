#include "base/parallel.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/context.h"
#include "base/machine.h"
#include "base/numeric.h"

enum { MAX_THREADS = 1024, STACK_BYTES = 2 << 20 };
/* The rest is for estimates that fall short, for the buffers of BLAS, and for other work. */
static const double workers_share = 2.0 / 3;

typedef struct team {
    ms_job *job;
    void *data;
    int64_t count;
    const char *stage;
    ms_context *caller;
    atomic_int_fast64_t next;
    atomic_bool failed;
    pthread_mutex_t lock;
    pthread_cond_t finish;
    int finished; /* workers */
} team;

typedef struct worker {
    team *team;
    int number;
    pthread_t thread;
    int64_t failed_index; /* the team's count if no job failed */
    ms_context context;
} worker;

int ms_workers(const ms_context *context, int64_t jobs, size_t bytes) {
    if (jobs <= 1 || context->threads == 1)
        return 1;
    int threads = context->threads > 0 ? context->threads : ms_processors();
    double workers = (double)MS_MIN(MS_MIN(threads, MAX_THREADS), jobs);
    double mapped = (double)bytes + STACK_BYTES + MS_ARENA_BYTES;
    workers = fmin(workers, workers_share * ms_address_space() / mapped);
    if (workers >= 2 && workers * (double)bytes > MS_SMALL_MEMORY)
        workers = fmin(workers, workers_share * ms_limits_read("").available / (double)bytes);
    return (int)fmax(workers, 1);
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
    pthread_mutex_lock(&all->lock);
    all->finished++;
    pthread_cond_signal(&all->finish);
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

/* Some callers, such as Python, hear of an interruption only on their own thread. So that one goes
 * on asking while the others end their jobs. */
static void wait_for_team(team *all, int size) {
    const long second = 1000000000, between_questions = second / 20;
    pthread_mutex_lock(&all->lock);
    while (all->caller->cancelled && all->finished < size) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + between_questions) / second;
        until.tv_nsec = (until.tv_nsec + between_questions) % second;
        if (pthread_cond_timedwait(&all->finish, &all->lock, &until) == ETIMEDOUT) {
            pthread_mutex_unlock(&all->lock);
            all->caller->cancelled(all->caller->user);
            pthread_mutex_lock(&all->lock);
        }
    }
    pthread_mutex_unlock(&all->lock);
}

bool ms_thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

ms_status ms_parallel(ms_job *job, void *data, int64_t count, int workers, const char *stage,
                      ms_context *context) {
    team all = {.job = job,
                .data = data,
                .count = count,
                .stage = stage,
                .caller = context,
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .finish = PTHREAD_COND_INITIALIZER};
    int wanted = (int)MS_MAX(MS_MIN(workers, count), 1);
    worker *members = ms_allocate((size_t)wanted, sizeof *members);
    if (!members)
        return MS_FAIL_MEMORY(context);
    for (int i = 0; i < wanted; i++) {
        members[i].team = &all;
        members[i].number = i;
        members[i].failed_index = count;
        members[i].context.threads = 1;
        members[i].context.cancelled = context->cancelled;
        members[i].context.user = context->user;
    }
    int started = 1; /* the caller; fewer than were wanted only costs time */
    while (started < wanted && ms_thread_start(&members[started].thread, work, &members[started]))
        started++;
    work(&members[0]);
    wait_for_team(&all, started);
    const worker *first = &members[0];
    for (int i = 1; i < started; i++) {
        pthread_join(members[i].thread, NULL);
        if (members[i].failed_index < first->failed_index)
            first = &members[i];
    }
    ms_status status = MS_OK;
    if (first->failed_index < count) {
        context->error = first->context.error;
        status = context->error.status;
    }
    free(members);
    return status;
}
