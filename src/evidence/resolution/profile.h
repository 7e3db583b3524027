/* Counts of points along the line between two centroids, and the deepest valley in them. */
#ifndef MS_EVIDENCE_RESOLUTION_PROFILE_H
#define MS_EVIDENCE_RESOLUTION_PROFILE_H

/* The bins between the centroids, and beyond each. */
enum { MS_PROFILE_SPAN = 24, MS_PROFILE_MARGIN = 6 };

/* Start from {0}. */
typedef struct ms_profile {
    double counts[MS_PROFILE_SPAN + 2 * MS_PROFILE_MARGIN];
} ms_profile;

/* The centroids are at positions 0 and 1. A point far beyond either is left out. */
void ms_profile_add(ms_profile *self, double position, double weight);
/* By how many standard errors the emptiest window falls short of `share` of the lower peak. */
double ms_profile_depth(const ms_profile *self, double share);

#endif
