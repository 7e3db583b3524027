#include "optimize/timer.h"

/* A step may run this many seconds late before it is cut short. On a small graph, even a tiny limit
 * then gives a real result. */
static const double GRACE = 0.05;
/* A shorter gap between steps is the caller's bookkeeping, which can outweigh quick steps. */
static const double SHORTEST_PAUSE = 0.001;

void ms_timer_share(ms_timer *timer, int32_t starts_left) {
    if (!timer->clock)
        return;
    timer->start_began = timer->clock();
    timer->start_ends = timer->start_began + (timer->run_ends - timer->start_began) / starts_left;
}

static void pass_on_progress(void *user, const char *stage, double fraction) {
    const ms_timer *timer = user;
    if (timer->progress)
        timer->progress(timer->user, stage, fraction);
}

static bool is_cancelled_or_overdue(void *user) {
    const ms_timer *timer = user;
    return (timer->cancelled && timer->cancelled(timer->user)) ||
           timer->clock() > timer->start_ends + GRACE;
}

static void take_over_hooks(ms_timer *timer, ms_context *context) {
    timer->progress = context->progress;
    timer->cancelled = context->cancelled;
    timer->user = context->user;
    context->progress = pass_on_progress;
    context->cancelled = is_cancelled_or_overdue;
    context->user = timer;
}

void ms_timer_begin(ms_timer *timer, double seconds, ms_clock_reader *clock, ms_context *context) {
    *timer = (ms_timer){0};
    if (!(seconds > 0))
        return;
    timer->clock = clock;
    timer->start_ends = timer->run_ends = clock() + seconds;
    take_over_hooks(timer, context);
}

void ms_timer_resume(ms_timer *timer, ms_context *context) {
    if (!timer->clock)
        return;
    double pause = timer->clock() - timer->paused;
    if (pause >= SHORTEST_PAUSE) {
        timer->start_began += pause;
        timer->start_ends += pause;
        timer->run_ends += pause;
    }
    take_over_hooks(timer, context);
}

void ms_timer_pause(ms_timer *timer, ms_context *context) {
    if (!timer->clock)
        return;
    timer->paused = timer->clock();
    context->progress = timer->progress;
    context->cancelled = timer->cancelled;
    context->user = timer->user;
}

static double used_at(const ms_timer *timer, double time) {
    if (time >= timer->start_ends)
        return 1;
    return (time - timer->start_began) / (timer->start_ends - timer->start_began);
}

double ms_timer_used(const ms_timer *timer) {
    return timer->clock ? used_at(timer, timer->clock()) : 0;
}

double ms_timer_used_at_pause(const ms_timer *timer) {
    return timer->clock ? used_at(timer, timer->paused) : 0;
}

bool ms_timer_is_overdue(const ms_timer *timer) {
    return timer->clock && timer->paused > timer->start_ends + GRACE;
}

bool ms_timer_has_run_out(const ms_timer *timer) {
    return timer->clock && timer->paused >= timer->run_ends;
}
