/* A run that may change its method on the way: when the first method ends, evolve carries on from
 * its best partition. To the caller the legs are one optimizer, with one count of steps and one
 * best, and the steps depend only on the options. */
#ifndef MS_EXPLORATION_RELAY_H
#define MS_EXPLORATION_RELAY_H

#include <modscope/optimize.h>

#define MS_RELAY_FINISHER "evolve"

typedef struct ms_relay {
    ms_optimizer *optimizer; /* of the present leg */
    ms_step step;            /* its series are the first method's, and NaN after the hand-over */
    int64_t hand_over;       /* the first method's last step, or -1 until evolve has taken over */

    const ms_objective *objective;
    ms_optimizer_options options;
    int leg, legs;
    double earlier_best; /* of the first method, once it has ended; else -inf */
    int32_t *earlier_labels;
} ms_relay;

/* Unless it `hands_over`, this is the plain run of the options' method. All that the objective and
 * the options point to must outlive the relay. */
ms_status ms_relay_create(const ms_objective *objective, const ms_optimizer_options *options,
                          bool hands_over, ms_relay **made, ms_context *context);
void ms_relay_free(ms_relay *self);
/* As ms_optimizer_step and ms_optimizer_best. */
ms_status ms_relay_step(ms_relay *self, ms_context *context);
ms_status ms_relay_best(const ms_relay *self, int32_t *labels, double *score, ms_context *context);

#endif
