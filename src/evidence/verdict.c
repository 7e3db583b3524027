#include "evidence/verdict.h"

#include <stdio.h>

#include "evidence/null.h"

static const char *gap_verdict(bool beaten, ms_circumstances known) {
    if (known.undivided)
        return "the partition has no two groups of five points for a gap to separate; groups that "
               "overlap may still be real";
    if (beaten)
        return "a gap, where points are scarce, separates some of the clusters from the others";
    return "no gap was found between the clusters; that is all that was tested, and groups that "
           "overlap may still be real";
}

static const char *rival(ms_null null, ms_circumstances known) {
    static const char *const rivals[] = {
        [MS_NULL_REWIRE] = "random graphs of the same degrees",
        [MS_NULL_WEIGHTS] = "the same weights placed at random",
        [MS_NULL_MOMENTS] = "the correlations of noise",
        [MS_NULL_PERMUTE] = "independent variables",
        [MS_NULL_GAUSSIAN] = "one Gaussian cloud",
    };
    return known.thresholded ? "the thresholded correlations of noise" : rivals[null];
}

/* What else, besides clusters, beats this null or fails to. */
static const char *reservation(ms_null null, bool beaten, ms_circumstances known) {
    if (known.layered)
        return beaten ? ", drawn for each layer by itself, as layers that only resemble each other "
                        "can also be"
                      : ", drawn for each layer by itself";
    if (null == MS_NULL_GAUSSIAN)
        return beaten ? ", as one cloud of another shape can also be"
                      : ", which does not rule out clusters that lie far apart";
    if (!beaten || known.bipartite || !ms_null_moves_edges(null))
        return "";
    if (known.neighbors)
        return ", but this looks like a graph of nearest neighbours, which would be so without any "
               "clusters: test the features or distances";
    if (null == MS_NULL_WEIGHTS)
        return ", which shows clusters only if the weights are not similarities of features";
    return ", which shows clusters only if the edges were not made by thresholding similarities or "
           "joining neighbours";
}

void ms_give_verdict(ms_significance *findings, ms_circumstances known) {
    char *text = findings->verdict;
    bool beaten = findings->p_value <= MS_SIGNIFICANCE_LEVEL;
    if (findings->null == MS_NULL_UNIMODAL)
        snprintf(text, MS_VERDICT_SIZE, "%s", gap_verdict(beaten, known));
    else if (1.0 / (findings->samples + 1) > MS_SIGNIFICANCE_LEVEL)
        snprintf(text, MS_VERDICT_SIZE, "too few null graphs to tell: that takes %.0f",
                 1 / MS_SIGNIFICANCE_LEVEL - 1);
    else
        snprintf(text, MS_VERDICT_SIZE, "%s%sthe partition is %s modular than %s%s",
                 beaten && known.neighbors ? "inconclusive: " : "",
                 known.capped ? "with the heaviest weights capped, " : "",
                 beaten ? "more" : "not significantly more", rival(findings->null, known),
                 reservation(findings->null, beaten, known));
}
