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

/* Waking a thread that sleeps takes tens of microseconds, so one that waits stays up for this many
 * seconds. */
static const double WAKEFUL = 5e-4;

typedef struct worker {
    ms_team *team;
    int number;
    pthread_t thread;
    int64_t failed_index; /* in the current list; its count if no job failed */
    ms_context context;
} worker;

/* The jobs of all its lists have one sequence of tickets. A list is over when its tickets are done,
 * so a worker that holds none, and is not running, delays no one. */
struct ms_team {
    ms_job *job;
    void *data;
    const char *stage;
    ms_context *caller;
    int64_t first; /* ticket of the current list */
    atomic_int_fast64_t issued, taken, done;
    atomic_bool ending;
    pthread_mutex_t lock;
    pthread_cond_t news, finish;
    int size;
    worker members[];
};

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

static void announce(ms_team *team, pthread_cond_t *condition) {
    pthread_mutex_lock(&team->lock);
    pthread_cond_broadcast(condition);
    pthread_mutex_unlock(&team->lock);
}

/* Runs jobs until none is left to take. */
static void work(worker *self) {
    ms_team *team = self->team;
    for (int_fast64_t ticket = atomic_load(&team->taken); ticket < atomic_load(&team->issued);) {
        if (!atomic_compare_exchange_weak(&team->taken, &ticket, ticket + 1))
            continue;
        int64_t end = atomic_load(&team->issued);
        int64_t index = ticket - team->first;
        int64_t finished = 1;
        if (self->number == 0 && team->stage && team->caller->progress)
            team->caller->progress(team->caller->user, team->stage,
                                   (double)index / (double)(end - team->first));
        ms_status status = ms_check_cancelled(&self->context);
        if (status == MS_OK)
            status = team->job(team->data, index, self->number, &self->context);
        if (status != MS_OK) {
            self->context.error.status = status;
            self->failed_index = index;
            finished += end - atomic_exchange(&team->taken, end); /* the rest are dropped */
        }
        if (atomic_fetch_add(&team->done, finished) + finished == end && self->number > 0)
            announce(team, &team->finish);
        ticket = atomic_load(&team->taken);
    }
}

static bool has_news(ms_team *team) {
    return atomic_load(&team->taken) < atomic_load(&team->issued) || atomic_load(&team->ending);
}

static bool has_finished(ms_team *team) {
    return atomic_load(&team->done) == atomic_load(&team->issued);
}

/* Whether it comes true in a moment. It does not yield, which on a busy machine
 * would give the processor away for milliseconds. */
static bool comes_soon(bool (*holds)(ms_team *), ms_team *team) {
    for (double until = ms_clock() + WAKEFUL; !holds(team);)
        if (ms_clock() > until)
            return false;
    return true;
}

static void *serve(void *argument) {
    worker *self = argument;
    ms_team *team = self->team;
    while (!atomic_load(&team->ending)) {
        work(self);
        if (comes_soon(has_news, team))
            continue;
        pthread_mutex_lock(&team->lock);
        if (!has_news(team))
            pthread_cond_wait(&team->news, &team->lock);
        pthread_mutex_unlock(&team->lock);
    }
    return NULL;
}

/* Some callers, such as Python, hear of an interruption only on their own thread. So that one goes
 * on asking while the others end their jobs. */
static void wait_for_team(ms_team *team) {
    const long second = 1000000000, between_questions = second / 20;
    if (comes_soon(has_finished, team))
        return;
    pthread_mutex_lock(&team->lock);
    while (!has_finished(team)) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + between_questions) / second;
        until.tv_nsec = (until.tv_nsec + between_questions) % second;
        if (pthread_cond_timedwait(&team->finish, &team->lock, &until) == ETIMEDOUT &&
            team->caller->cancelled) {
            pthread_mutex_unlock(&team->lock);
            team->caller->cancelled(team->caller->user);
            pthread_mutex_lock(&team->lock);
        }
    }
    pthread_mutex_unlock(&team->lock);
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

ms_team *ms_team_start(int workers) {
    ms_team *team = ms_allocate(1, sizeof *team + (size_t)workers * sizeof(worker));
    if (!team)
        return NULL;
    team->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    team->news = team->finish = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    /* Fewer threads than were wanted only cost time. */
    for (; team->size < workers; team->size++) {
        worker *member = &team->members[team->size];
        member->team = team;
        member->number = team->size;
        if (member->number > 0 && !ms_thread_start(&member->thread, serve, member))
            break;
    }
    return team;
}

void ms_team_end(ms_team *team) {
    if (!team)
        return;
    atomic_store(&team->ending, true);
    announce(team, &team->news);
    for (int i = 1; i < team->size; i++)
        pthread_join(team->members[i].thread, NULL);
    free(team);
}

static void brief(worker *member, const ms_context *caller, int64_t count) {
    member->failed_index = count;
    member->context.threads = 1;
    member->context.cancelled = caller->cancelled;
    member->context.user = caller->user;
}

ms_status ms_team_run(ms_team *team, ms_job *job, void *data, int64_t count, const char *stage,
                      ms_context *context) {
    team->job = job;
    team->data = data;
    team->stage = stage;
    team->caller = context;
    team->first = atomic_load(&team->issued);
    for (int i = 0; i < team->size; i++)
        brief(&team->members[i], context, count);
    atomic_store(&team->issued, team->first + count);
    announce(team, &team->news);
    work(&team->members[0]);
    wait_for_team(team);
    const worker *first = &team->members[0];
    for (int i = 1; i < team->size; i++)
        if (team->members[i].failed_index < first->failed_index)
            first = &team->members[i];
    if (first->failed_index == count)
        return MS_OK;
    context->error = first->context.error;
    return context->error.status;
}

ms_status ms_parallel(ms_job *job, void *data, int64_t count, int workers, const char *stage,
                      ms_context *context) {
    ms_team *team = ms_team_start((int)MS_MAX(MS_MIN(workers, count), 1));
    if (!team)
        return MS_FAIL_MEMORY(context);
    ms_status status = ms_team_run(team, job, data, count, stage, context);
    ms_team_end(team);
    return status;
}

enum { PAGE_BYTES = 4096, TOUCHED_PER_JOB = 8 << 20 };

static ms_status touch_share(void *data, int64_t index, int number, ms_context *context) {
    (void)number;
    (void)context;
    char *zeros = (char *)data + (size_t)index * TOUCHED_PER_JOB;
    for (size_t at = 0; at < TOUCHED_PER_JOB; at += PAGE_BYTES)
        zeros[at] = 0;
    return MS_OK;
}

ms_status ms_touch_pages(void *zeros, size_t bytes, ms_context *context) {
    int64_t jobs = (int64_t)(bytes / TOUCHED_PER_JOB);
    int workers = ms_workers(context, jobs, 0);
    return workers > 1 ? ms_parallel(touch_share, zeros, jobs, workers, NULL, context) : MS_OK;
}
