/* The parts of a description. Each fills its own fields of the clusters. */
#ifndef MS_MEASURE_DESCRIBE_PARTS_H
#define MS_MEASURE_DESCRIBE_PARTS_H

#include <modscope/annotations.h>
#include <modscope/description.h>
#include <modscope/features.h>
#include <modscope/measure.h>
#include <modscope/support.h>

typedef struct ms_describing {
    int32_t nodes, clusters;
    const int32_t *labels;
    const ms_annotations *annotations;
    ms_cluster_description *each; /* with their sizes */
    ms_pool *pool;                /* of the description */
} ms_describing;

/* Whether it has classes to test: several, and not nearly one a node. */
static inline bool ms_forms_groups(const ms_annotation *annotation) {
    return annotation->present > 1 && !ms_annotation_is_identifier(annotation);
}

/* Whether its classes are more than numbers. */
bool ms_has_words(const ms_annotation *annotation);

/* Among a few measurements, a low one tells as much as a high one. Among genes, it only says what a
 * cluster is not. */
static inline bool ms_lows_tell(const ms_features *features) {
    return ms_features_count(features) <= MS_DEFAULT_MARKERS && !ms_features_are_logs(features);
}

/* The enrichments and the differences, corrected together. */
ms_status ms_describe_annotations(const ms_describing *task, int64_t *tests, ms_context *context);
ms_status ms_describe_markers(const ms_describing *task, const ms_features *features, int32_t most,
                              ms_context *context);
/* The hubs and the closest clusters. */
ms_status ms_describe_links(const ms_describing *task, const ms_graph *graph, ms_context *context);

/* Where silhouettes are measured: between the points, or without them, the rows of the graph. */
typedef struct ms_mixing_space {
    const ms_points *points;
    const ms_graph *graph;
    ms_silhouette_options options;
} ms_mixing_space;

/* Also stores each annotation's mean. With NULL for `space`, every figure is NaN. */
ms_status ms_describe_mixing(const ms_describing *task, const ms_mixing_space *space,
                             const double **means, ms_context *context);
/* From the enrichments and the markers. `preferred` and `features` may be NULL. */
ms_status ms_suggest_names(const ms_describing *task, const ms_annotation *preferred,
                           const ms_features *features, ms_context *context);

#endif
