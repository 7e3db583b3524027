/* Features: what was measured of each node, by name, before any scaling or components. */
#ifndef MODSCOPE_FEATURES_H
#define MODSCOPE_FEATURES_H

#include <modscope/dataset.h>

/* Dense or sparse, and always finite. They never change, so any number of threads may read them. */
typedef struct ms_features ms_features;

/* The dataset owns them. NULL if the input has none. Of counts, they are the normalized logs of all
 * the genes. An input may have them beside the components or the graph that is clustered. */
MS_API const ms_features *ms_dataset_features(const ms_dataset *dataset);

MS_API int32_t ms_features_count(const ms_features *features);
MS_API int32_t ms_features_nodes(const ms_features *features);
/* Whether the values are ln(1 + x) of amounts x, which is what a fold change compares. */
MS_API bool ms_features_are_logs(const ms_features *features);

/* The input's bytes, or the feature's number if it has no name. NULL for no such feature. */
MS_API const char *ms_features_name(const ms_features *features, int32_t feature);
/* The first feature of that name, or else the first that differs from it only in case, or -1. */
MS_API int32_t ms_features_find(const ms_features *features, const char *name);

/* In both, the feature must exist, and the arrays have room for every node. */
/* Writes its value at each node. */
MS_API void ms_features_values(const ms_features *features, int32_t feature, double *values);
/* Writes the nodes at which it is not 0, rising, and its values there, and returns how many they
 * are. For sparse features, that is all the time that it takes. */
MS_API int32_t ms_features_nonzeros(const ms_features *features, int32_t feature, int32_t *nodes,
                                    double *values);

#endif
