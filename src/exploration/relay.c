#include "exploration/relay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "partition/objective.h"

enum { FIRST_METHOD, CARRYING_ON, LEGS };

/* Two methods' scores of one partition differ by rounding. */
static const double ROUNDING = 1e-12;

void ms_relay_free(ms_relay *self) {
    if (!self)
        return;
    ms_optimizer_free(self->optimizer);
    free(self->earlier_labels);
    free(self);
}

ms_status ms_relay_create(const ms_objective *objective, const ms_optimizer_options *options,
                          bool hands_over, ms_relay **made, ms_context *context) {
    ms_relay *self = *made = ms_allocate(1, sizeof *self);
    if (!self)
        return MS_FAIL_MEMORY(context);
    *self = (ms_relay){.hand_over = -1,
                       .objective = objective,
                       .options = *options,
                       .legs = hands_over ? LEGS : 1,
                       .earlier_best = -INFINITY};
    self->options.seconds /= self->legs;
    ms_status status = ms_optimizer_create(objective, &self->options, &self->optimizer, context);
    if (status == MS_OK && hands_over &&
        !(self->earlier_labels = ms_allocate((size_t)objective->nodes, sizeof(int32_t))))
        status = MS_FAIL_MEMORY(context);
    if (status == MS_OK) {
        self->step = *ms_optimizer_state(self->optimizer);
        return MS_OK;
    }
    ms_relay_free(self);
    *made = NULL;
    return status;
}

static bool leads(const ms_relay *self) {
    double best = ms_optimizer_state(self->optimizer)->best;
    return best - self->earlier_best > ROUNDING * fabs(best);
}

/* If it is cancelled, it can be called again. */
static ms_status hand_over(ms_relay *self, ms_context *context) {
    if (leads(self)) {
        MS_TRY(
            ms_optimizer_best(self->optimizer, self->earlier_labels, &self->earlier_best, context));
    }
    ms_optimizer_options options = self->options;
    const int32_t *start = self->earlier_labels;
    options.method = MS_RELAY_FINISHER;
    if (isfinite(self->earlier_best)) {
        options.initial = &start;
        options.initial_count = 1;
        options.random_start = false;
    }
    ms_optimizer *next;
    MS_TRY(ms_optimizer_create(self->objective, &options, &next, context));
    ms_optimizer_free(self->optimizer);
    self->optimizer = next;
    self->hand_over = self->step.index;
    self->leg = CARRYING_ON;
    return MS_OK;
}

ms_status ms_relay_step(ms_relay *self, ms_context *context) {
    if (self->leg + 1 < self->legs && ms_optimizer_state(self->optimizer)->done)
        MS_TRY(hand_over(self, context));
    MS_TRY(ms_optimizer_step(self->optimizer, context));
    ms_step *step = &self->step;
    *step = *ms_optimizer_state(self->optimizer);
    step->done &= self->leg + 1 == self->legs;
    if (self->leg == FIRST_METHOD)
        return MS_OK;
    step->changed |= step->index == 1;
    step->index += self->hand_over;
    step->total = 0;
    if (!leads(self)) {
        step->best = self->earlier_best;
        step->improved = false;
    }
    for (int i = 0; i < MS_SERIES; i++)
        step->series[i] = NAN;
    return MS_OK;
}

ms_status ms_relay_best(const ms_relay *self, int32_t *labels, double *score, ms_context *context) {
    if (leads(self) || !isfinite(self->earlier_best))
        return ms_optimizer_best(self->optimizer, labels, score, context);
    memcpy(labels, self->earlier_labels, (size_t)self->objective->nodes * sizeof *labels);
    return ms_score(self->objective, labels, score, context);
}
