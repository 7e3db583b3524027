#include "evidence/resolution/ties.h"

#include <math.h>

#include "base/context.h"
#include "measure/agreement/contingency.h"

/* Indices that differ by less than this are equally good. */
static const double TIE = 0.005;

/* Neighbouring levels that are good enough, and have one number of clusters. */
typedef struct stretch {
    const ms_sweep_level *first, *last;
} stretch;

static double ratio_of(stretch range) {
    return range.last->resolution / range.first->resolution;
}

static stretch stretch_around(stretch all, const ms_sweep_level *level, double enough) {
    stretch own = {level, level};
    while (own.first > all.first && own.first[-1].clusters == level->clusters &&
           own.first[-1].criterion >= enough)
        own.first--;
    while (own.last < all.last && own.last[1].clusters == level->clusters &&
           own.last[1].criterion >= enough)
        own.last++;
    return own;
}

/* There an optimizer is least likely to end elsewhere. */
static const ms_sweep_level *middle_of(stretch range) {
    double middle = sqrt(range.first->resolution * range.last->resolution);
    const ms_sweep_level *nearest = range.first;
    for (const ms_sweep_level *at = range.first; at <= range.last; at++)
        if (fabs(log(at->resolution / middle)) < fabs(log(nearest->resolution / middle)))
            nearest = at;
    return nearest;
}

static ms_status is_preferred_by_all(ms_voters voters, const ms_sweep_level *level,
                                     const ms_sweep_level *rival, bool *preferred,
                                     ms_context *context) {
    *preferred = true;
    for (int32_t i = 0; *preferred && i < voters.count; i++) {
        double own = 0, other = 0;
        MS_TRY(ms_adjusted_rand(level->labels, voters.labels[i], voters.nodes, &own, context));
        MS_TRY(ms_adjusted_rand(rival->labels, voters.labels[i], voters.nodes, &other, context));
        *preferred = own > other;
    }
    return MS_OK;
}

/* A rare cluster adds as little to the index as a chance fragment does, but every vote has it. So a
 * slight lead over a partition that holds more widely counts only if it is unanimous. */
ms_status ms_safest_best(const ms_sweep_level *levels, int32_t count, ms_voters voters,
                         const ms_sweep_level **best, ms_context *context) {
    stretch all = {levels, levels + count - 1};
    const ms_sweep_level *top = levels;
    for (const ms_sweep_level *at = levels; at <= all.last; at++)
        if (top->clusters == 1 || (at->clusters > 1 && at->criterion > top->criterion))
            top = at;
    double enough = top->criterion - TIE;
    stretch leading = stretch_around(all, top, enough), widest = leading;
    for (const ms_sweep_level *at = levels; at <= all.last; at++) {
        stretch own = stretch_around(all, at, enough);
        if (at->clusters > 1 && at->criterion >= enough && ratio_of(own) > ratio_of(widest))
            widest = own;
    }
    bool stands = widest.first == leading.first || ratio_of(widest) < MS_WIDE_PLATEAU;
    if (!stands)
        MS_TRY(is_preferred_by_all(voters, top, middle_of(widest), &stands, context));
    *best = middle_of(stands ? leading : widest);
    return MS_OK;
}
