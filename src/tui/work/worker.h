/* One job at a time off the drawing thread, which alone calls these, but for worker_post. */
#ifndef TUI_WORK_WORKER_H
#define TUI_WORK_WORKER_H

#include <pthread.h>
#include <stdatomic.h>

#include <modscope/support.h>

typedef ms_status worker_task(void *job, ms_context *context);

enum { MOST_STAGES = 12 };

typedef struct worker_stage {
    char name[64];
    double seconds; /* in all, but for the present stay */
} worker_stage;

typedef struct worker_progress {
    worker_stage stages[MOST_STAGES]; /* in the order of their first reports */
    int stage_count, stage;           /* the second is the present one, if there is any */
    double since, fraction;           /* when that began, and how far it is, or NaN */
    char part[64];                    /* of that stage: what its report has after a colon */
    char known[2048];                 /* of an input that is being loaded */
} worker_progress;

typedef struct worker {
    bool busy;
    void *job;
    ms_status status;                  /* of the last job; its error is in the context */
    double began;                      /* by ms_clock */
    double seconds, processor_seconds; /* that the last job took, the second on its own thread */
    ms_context context;

    worker_task *task;
    void (*wake)(void);
    double ended, processor_time;
    bool has_thread;
    pthread_t thread;
    atomic_bool cancelled, finished;
    _Atomic(const void *) news;
    pthread_mutex_t lock; /* of the progress */
    worker_progress progress;
} worker;

/* Jobs call `wake` when they post news and when they end. */
void worker_init(worker *self, void (*wake)(void));
/* The job is the worker's until worker_collect. Without a thread to run it, it fails at once. */
void worker_start(worker *self, worker_task *task, void *job, int threads);
void worker_cancel(worker *self);
/* True once for each job, when it has ended. */
bool worker_collect(worker *self);
worker_progress worker_poll(worker *self);

/* From a job: hands over a shared object, in place of any that has not been taken yet. */
void worker_post(ms_context *context, const void *news);
/* The caller's to drop, or NULL. */
const void *worker_take_news(worker *self);

#endif
