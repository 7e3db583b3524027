/* A sample of the nodes of a large dense graph, on which to choose its resolution. Each node has a
 * weight to every other, so those of a sample show the same clusters at the same resolutions. A
 * sparse graph's would fall apart. */
#ifndef MS_EVIDENCE_RESOLUTION_SUBSET_H
#define MS_EVIDENCE_RESOLUTION_SUBSET_H

#include <modscope/resolution.h>
#include <modscope/support.h>

/* Start from {0}, and release it even on failure. */
typedef struct ms_subset {
    ms_subject subject;
    int32_t count, *nodes; /* in rising order */
    ms_graph *graph, *source;
    ms_points *points;
} ms_subset;

/* How many nodes to choose on, when so many clusters are wanted or else 0. It is 0 for all. */
int32_t ms_subset_size(const ms_subject *whole, int32_t clusters);
/* Whether a choice rests on so few nodes of each cluster that a larger sample may know better. */
bool ms_subset_is_thin(const ms_subset *sample, const ms_resolution *choice);

/* Draws connected nodes, by the subject's seed. */
ms_status ms_subset_draw(ms_subset *sample, const ms_subject *whole, int32_t count,
                         ms_context *context);
void ms_subset_release(ms_subset *sample);

/* Labels all the nodes with the clusters of a choice that was made on the sample, and numbers them
 * by ms_labels_renumber. */
ms_status ms_subset_extend(const ms_subset *sample, const ms_resolution *choice,
                           const ms_subject *whole, int32_t *labels, ms_context *context);

/* From choice.c. ms_resolution_choose, on a sample of so many nodes, which is under half of them;
 * or on all if it is 0. */
ms_status ms_resolution_choose_among(const ms_subject *subject, int32_t clusters, int32_t count,
                                     ms_resolution **choice, ms_context *context);

#endif
