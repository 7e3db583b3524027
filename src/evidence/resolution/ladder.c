/* A sweep first strides out from 1, down to one cluster and up to many. Then it divides the gaps
 * across which the partition changes most.
 *
 * A partition's score is a line in the resolution: inner − γ·expected. Where the lines of two
 * neighbouring levels cross, any partition between them is furthest ahead of both, so that is where
 * a gap is divided (Eisner and Severance 1976). */
#include "evidence/resolution/ladder.h"

#include <math.h>

#include "base/numeric.h"
#include "graph/graph.h"

static const double STRIDE = 4;
static const double LEAST_RESOLUTION = 1e-12, MOST_RESOLUTION = 1e12;
/* The share of the levels that may go to finding the range. */
static const double RANGE_SHARE = 2.0 / 3;
/* A new level keeps this share of a gap from either end of it, on a log scale. */
static const double MARGIN = 0.1;
/* How much more a gap counts beside the criterion's best level, and how much less if the lines
 * cross at its end, where they leave no room for another partition. */
static const double FAVOUR = 4, DISFAVOUR = 0.1;

double ms_round_off(double resolution, double slack) {
    double scale = pow(10, -floor(log10(slack)) - floor(log10(resolution)));
    return isfinite(scale) ? round(resolution * scale) / scale : resolution;
}

static double even_step(const ms_sweep_options *options, int32_t level) {
    if (level == 0 || options->lowest == options->highest)
        return options->lowest;
    if (level == options->levels - 1)
        return options->highest;
    double step = (log10(options->highest) - log10(options->lowest)) / (options->levels - 1);
    return ms_round_off(pow(10, log10(options->lowest) + step * level), MS_MIN(step, 0.1) / 10);
}

static double inner_weight(const ms_sweep_level *level) {
    return level->score + level->resolution * level->expected;
}

/* Each of these two gives 0 once its end of the range is found. */
static double stride_down(const ms_sweep *sweep, const ms_judge *judge) {
    const ms_sweep_level *lowest = sweep->levels;
    double next = lowest->resolution / STRIDE;
    if (lowest->clusters <= MS_MAX(judge->wanted - 1, 1))
        return 0;
    if (judge->subject.graph->info.is_signed || judge->subject.optimizer.pins) {
        /* These may never come to one cluster. */
        bool settled = sweep->level_count > 1 && lowest[1].resolution <= 1 &&
                       lowest->clusters >= lowest[1].clusters;
        return settled ? 0 : next;
    }
    /* Nothing coarser wins until the resolution falls to about the share of weight that is cut. */
    next = MS_MIN(next, (1 - inner_weight(lowest)) / 2);
    return next > LEAST_RESOLUTION ? ms_round_off(next, 0.1) : 0;
}

static double stride_up(const ms_sweep *sweep, const ms_judge *judge) {
    const ms_sweep_level *highest = &sweep->levels[sweep->level_count - 1];
    bool enough = highest->clusters >= judge->many || highest->resolution > MOST_RESOLUTION;
    return enough ? 0 : highest->resolution * STRIDE;
}

/* Where the lines cross, as a share of the gap on a log scale; NaN if they do not. */
static double crossing(const ms_sweep_level *lower) {
    const ms_sweep_level *upper = lower + 1;
    double at = (inner_weight(lower) - inner_weight(upper)) / (lower->expected - upper->expected);
    return at > 0 ? log(at / lower->resolution) / log(upper->resolution / lower->resolution) : NAN;
}

static bool is_inside(double share) {
    return share > MARGIN / 2 && share < 1 - MARGIN / 2;
}

static double divide(const ms_sweep_level *lower) {
    double width = log10(lower[1].resolution / lower->resolution), share = crossing(lower);
    share = is_inside(share) ? MS_MIN(MS_MAX(share, MARGIN), 1 - MARGIN) : 0.5;
    return ms_round_off(lower->resolution * pow(10, share * width), MS_MIN(width * MARGIN, 0.1));
}

/* The change is that of the entropy of the clusters' sizes, which chance moves far less than it
 * moves the labels. Its logarithm makes the first few splits count most. */
static double rate_gap(const ms_sweep_level *lower, const ms_sweep_level *best,
                       const ms_judge *judge) {
    const double least_change = 0.01, narrowest = 1e-3;
    const ms_sweep_level *upper = lower + 1;
    double width = log(upper->resolution / lower->resolution);
    if (width < narrowest)
        return 0;
    if (judge->wanted)
        return lower->clusters <= judge->wanted && upper->clusters >= judge->wanted &&
                       lower->clusters != upper->clusters
                   ? width
                   : 0;
    double change =
        fabs(log1p(log(upper->effective_clusters)) - log1p(log(lower->effective_clusters)));
    return (change + least_change) * sqrt(width) * (lower == best || upper == best ? FAVOUR : 1) *
           (is_inside(crossing(lower)) ? 1 : DISFAVOUR) *
           (lower->clusters >= judge->many ? DISFAVOUR : 1);
}

static const ms_sweep_level *best_level(const ms_sweep *sweep) {
    const ms_sweep_level *best = NULL;
    for (const ms_sweep_level *at = sweep->levels; at < sweep->levels + sweep->level_count; at++)
        if (at->clusters > 1 && at->criterion > (best ? best->criterion : 0))
            best = at;
    return best;
}

/* A gap that counts far less than the first waits for a later round, which will know more. */
static int32_t divide_gaps(const ms_sweep *sweep, const ms_judge *judge, int32_t most,
                           double *next) {
    const ms_sweep_level *best = best_level(sweep);
    int32_t gaps[MS_ROUND] = {0}, count = 0;
    for (double enough = 0; count < most; count++) {
        double top = enough;
        for (int32_t gap = 0; gap + 1 < sweep->level_count; gap++) {
            double rating = rate_gap(&sweep->levels[gap], best, judge);
            for (int32_t i = 0; i < count; i++)
                rating = gaps[i] == gap ? 0 : rating;
            if (rating > top) {
                top = rating;
                gaps[count] = gap;
            }
        }
        if (top == enough)
            break;
        enough = MS_MAX(enough, top / FAVOUR);
        next[count] = divide(&sweep->levels[gaps[count]]);
    }
    return count;
}

static int32_t stride_out(const ms_sweep *sweep, const ms_sweep_options *options,
                          const ms_judge *judge, int32_t most, double *next) {
    int32_t done = sweep->level_count, count = 0;
    double up = options->highest > 0 ? 0 : stride_up(sweep, judge);
    double down = options->lowest > 0 ? 0 : stride_down(sweep, judge);
    if (done == 1 && up == 0 && down == 0 && !judge->wanted)
        up = sweep->levels->resolution * (options->highest > 0 ? 1 / STRIDE : STRIDE);
    if (done == 1 || judge->wanted || done < RANGE_SHARE * options->levels) {
        if (down > 0 && count < most)
            next[count++] = down;
        if (up > 0 && count < most)
            next[count++] = up;
    }
    return count;
}

int32_t ms_ladder_extend(const ms_sweep *sweep, const ms_sweep_options *options,
                         const ms_judge *judge, double next[MS_ROUND]) {
    int32_t done = sweep->level_count, most = MS_MIN(options->levels - done, MS_ROUND), count = 0;
    if (options->lowest > 0 && options->highest > 0) {
        for (; count < most; count++)
            next[count] = even_step(options, done + count);
        return count;
    }
    if (done == 0) {
        next[0] = options->lowest + options->highest > 0 ? options->lowest + options->highest : 1;
        return 1;
    }
    count = stride_out(sweep, options, judge, most, next);
    return count > 0 ? count : divide_gaps(sweep, judge, most, next);
}

bool ms_ladder_suffices(const ms_sweep *sweep, const ms_sweep_options *options,
                        const ms_judge *judge) {
    const ms_sweep_level *best = best_level(sweep);
    double next[MS_ROUND];
    return best && best->criterion >= judge->enough && options->lowest + options->highest == 0 &&
           stride_out(sweep, options, judge, MS_ROUND, next) == 0;
}
