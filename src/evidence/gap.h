/* Whether points thin out between clusters. No shape is assumed of a cloud without them. */
#ifndef MS_EVIDENCE_GAP_H
#define MS_EVIDENCE_GAP_H

#include "evidence/border.h"

/* A set with fewer distinct points than this shows no gap. */
enum { MS_GAP_LEAST_POINTS = 5 };

/* In standard errors, from 0: how much sparser the points are on the border between two sets. */
typedef struct ms_gap {
    double from_first; /* than within the first */
    double from_both;  /* than within either */
    int32_t points;    /* how many were looked at */
} ms_gap;

/* Of a subject from ms_border_prepare. */
ms_status ms_gap_between(const ms_subject *subject, const ms_members sets[2], ms_random *random,
                         ms_gap *gap, ms_context *context);
/* The p-value of the hypothesis that no gap parts some of the clusters from the others; NaN if no
 * two are large enough to ask. The subject's graph joins its points to their neighbours. */
ms_status ms_gap_test(const ms_subject *subject, const int32_t *labels, ms_random *random,
                      double *p_value, ms_context *context);

#endif
