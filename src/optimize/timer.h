/* A run's time limit. It counts from the creation of the optimizer, but not the pauses between
 * steps, and is shared among the starts. Without a limit, the clock is never read. */
#ifndef MS_OPTIMIZE_TIMER_H
#define MS_OPTIMIZE_TIMER_H

#include <modscope/base.h>

typedef double ms_clock_reader(void);

typedef struct ms_timer {
    ms_clock_reader *clock; /* NULL without a limit */
    /* Readings of the clock. A pause puts the first three off by its length. */
    double start_began, start_ends, run_ends, paused;
    /* The caller's hooks, while the timer's stand in for them. */
    void (*progress)(void *user, const char *stage, double fraction);
    bool (*cancelled)(void *user);
    void *user;
} ms_timer;

/* While the timer runs, from its beginning or resumption to the next pause, the context also
 * cancels work that goes on past the start's time. 0 seconds is no limit. */
void ms_timer_begin(ms_timer *timer, double seconds, ms_clock_reader *clock, ms_context *context);
void ms_timer_resume(ms_timer *timer, ms_context *context);
void ms_timer_pause(ms_timer *timer, ms_context *context);
/* Gives the start that now begins an equal share of the time that is left. */
void ms_timer_share(ms_timer *timer, int32_t starts_left);

/* The share of the start's time that is used by now, or was at the latest pause. */
double ms_timer_used(const ms_timer *timer);
double ms_timer_used_at_pause(const ms_timer *timer);
/* At the latest pause, whether work was due to be cancelled, and whether all the time was used. */
bool ms_timer_is_overdue(const ms_timer *timer);
bool ms_timer_has_run_out(const ms_timer *timer);

#endif
