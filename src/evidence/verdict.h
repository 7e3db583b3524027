/* What a test of significance shows, in one sentence that claims no more than its null supports. */
#ifndef MS_EVIDENCE_VERDICT_H
#define MS_EVIDENCE_VERDICT_H

#include <modscope/evidence.h>

typedef struct ms_circumstances {
    bool undivided;   /* there were no two groups to seek a gap between */
    bool capped;      /* the heaviest weights were lowered */
    bool bipartite;   /* so no threshold or rule of neighbours joined like to like */
    bool neighbors;   /* as ms_looks_like_neighbors */
    bool thresholded; /* the moments null cuts its weak entries, as the input's seem to have been */
    bool layered;     /* each layer was drawn by itself */
} ms_circumstances;

/* Writes the verdict of finished findings. */
void ms_give_verdict(ms_significance *findings, ms_circumstances known);

#endif
