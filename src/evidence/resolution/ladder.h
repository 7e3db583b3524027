/* Where a sweep puts its next levels. */
#ifndef MS_EVIDENCE_RESOLUTION_LADDER_H
#define MS_EVIDENCE_RESOLUTION_LADDER_H

#include "evidence/resolution/criterion.h"

/* The most levels that are tried at once. It is fixed, so that threads change no result. */
enum { MS_ROUND = 3 };

/* Fills `next` with resolutions to try after those of the sweep so far, and returns how many. The
 * options have their count of levels. */
int32_t ms_ladder_extend(const ms_sweep *sweep, const ms_sweep_options *options,
                         const ms_judge *judge, double next[MS_ROUND]);
/* Whether the levels so far span a range of their own finding, and one of them is good enough. */
bool ms_ladder_suffices(const ms_sweep *sweep, const ms_sweep_options *options,
                        const ms_judge *judge);
/* To few digits, so that a user can type it again: it moves by at most about `slack` in log10. */
double ms_round_off(double resolution, double slack);

#endif
