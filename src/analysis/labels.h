/* The label files that the settings name. */
#ifndef MS_ANALYSIS_LABELS_H
#define MS_ANALYSIS_LABELS_H

#include <modscope/annotations.h>
#include <modscope/support.h>

#include "analysis/settings.h"

/* The file of that name, or what was attached in its place. */
ms_input ms_settings_input(const ms_settings *settings, const char *path);
/* `path` is one of the settings' own strings, by which it is known whether `column` is for it. */
ms_status ms_read_labels(const ms_settings *settings, const char *path, const ms_names *nodes,
                         ms_labeling **labeling, ms_context *context);

/* The same, for the nodes of a dataset's graph, which may be pairs. */
ms_status ms_read_labels_for(const ms_settings *settings, const char *path,
                             const ms_dataset *dataset, ms_labeling **labeling,
                             ms_context *context);
/* From layer_labels.c. Turns the labels of the common nodes, in one layer or several, into those of
 * the pairs. Free the file even on failure. */
ms_status ms_label_pairs(ms_labeling *file, const ms_layers *layers, const char *path,
                         ms_context *context);

/* By label, with NULL for a cluster without a name; or NULL if the file has no names. Test the
 * pool for failure. */
const char **ms_copy_cluster_names(const ms_labeling *file, ms_pool *pool);

/* Those of `annotations`, `init`, `pin` and `reference`, as an ms_workspace shows them: a shared
 * object. */
typedef struct ms_label_files {
    ms_annotations *annotations; /* with the input's own */
    const char **initial_names;
    const int32_t **initial;
    int32_t initial_count;
    int32_t *pins, *reference;
    ms_names *classes;
    char *notes; /* NULL if there are none */
} ms_label_files;

/* Even when these two fail, what they store must be dropped. */
ms_status ms_label_files_read(const ms_settings *settings, const ms_dataset *dataset,
                              ms_label_files **labels, ms_context *context);
/* Only the annotations and the reference carry over. */
ms_status ms_label_files_subset(const ms_label_files *whole, const int32_t *nodes, int32_t count,
                                ms_label_files **labels, ms_context *context);

#endif
