/* Single clouds of many shapes, none of which has a gap. */
#ifndef TESTS_EVIDENCE_CLOUDS_H
#define TESTS_EVIDENCE_CLOUDS_H

#include "measure/samples.h"

typedef enum cloud_shape {
    CLOUD_GAUSSIAN,
    CLOUD_LONG, /* ten times as long as it is wide */
    CLOUD_UNIFORM,
    CLOUD_SKEWED, /* gamma, of shape 2 */
    CLOUD_LOG_NORMAL,
    CLOUD_STUDENT, /* of 3 degrees of freedom */
    CLOUD_WAVE,
    CLOUD_SPIRAL,
    CLOUD_RING,
    CLOUD_EXPONENTIAL,
    CLOUD_CAUCHY,
    CLOUD_SIMPLEX,
    CLOUD_HELIX,
    CLOUD_SPHERE,
    CLOUD_ROLL,
    CLOUD_KNOT,   /* a trefoil */
    CLOUD_ESS,    /* a sheet bent into an S */
    CLOUD_COUNTS, /* binomial, of mean 2 */
    CLOUD_BINARY
} cloud_shape;

/* Fills count × width values. If `planted`, every other point is moved along the last feature by
 * six of its standard deviations, times the fourth root of a tenth of the features if that is more.
 */
void cloud_draw(cloud_shape shape, int32_t count, int32_t width, bool planted, ms_random *random,
                double *rows);

#endif
