/* A description as a result shows it, for `describe` and for the commands that take `markers`. */
#ifndef MS_ANALYSIS_COMMANDS_DESCRIPTION_H
#define MS_ANALYSIS_COMMANDS_DESCRIPTION_H

#include <stdio.h>

#include <modscope/features.h>

#include "analysis/result.h"

typedef struct ms_described {
    const ms_workspace *workspace;
    const ms_description *description;
    const ms_features *features;   /* or NULL */
    const char *const *names;      /* of the clusters; any may be NULL */
    const ms_cluster_trust *trust; /* or NULL */
} ms_described;

/* From description_tables.c. The result keeps the description. */
ms_status ms_result_describe(ms_result *self, const int32_t *labels, int32_t clusters,
                             ms_description_options options, ms_described *described,
                             ms_context *context);
/* If there are features. */
ms_status ms_add_markers(ms_result *self, const ms_described *described, ms_context *context);
/* The enrichment, the differences and the mixing. */
ms_status ms_add_annotation_tables(ms_result *self, const ms_described *described,
                                   ms_context *context);

/* From naming.c. */
/* Refuses, before any search, the outputs that this input cannot give. */
ms_status ms_check_describable(const ms_workspace *workspace, ms_context *context);
/* Keeps the names that a LABELS operand gives, unless an earlier one gave some. */
ms_status ms_remember_names(ms_result *self, const ms_labeling *given, ms_context *context);
/* Sets the result's cluster_names for `labels`, if any of the clusters continues a named one: of
 * the assignment, of LABELS, or of `init`. */
ms_status ms_inherit_names(ms_result *self, const ms_assignment *assignment, const int32_t *labels,
                           int32_t clusters, ms_context *context);
/* The given names, which may be NULL, and suggestions for the rest. NULL if memory runs out. */
const char **ms_complete_names(ms_pool *pool, const char *const *given,
                               const ms_description *description);
/* The markers and the suggested names of an assessed partition, if the settings ask for them. */
ms_command_work ms_add_wanted_description;

/* From description_text.c. Each writes a list about one cluster, or nothing. */
typedef void ms_cluster_list(FILE *stream, const ms_described *described, int32_t cluster);
ms_cluster_list ms_list_classes, ms_list_markers, ms_list_hubs, ms_list_closest;
/* The list of each cluster, or NULL where it is empty. Test the pool for failure. */
const char **ms_cluster_lists(ms_pool *pool, const ms_described *described, ms_cluster_list *list);
/* A few lines on each of the largest clusters. */
void ms_note_clusters(ms_result *self, const ms_described *described);
/* One line on each, of its markers. */
void ms_note_markers(ms_result *self, const ms_described *described);

#endif
