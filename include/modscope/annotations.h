/* Annotations: what is known of the nodes besides their links and features, such as a cell's type
 * or a region's lobe. They play no part in clustering. */
#ifndef MODSCOPE_ANNOTATIONS_H
#define MODSCOPE_ANNOTATIONS_H

#include <modscope/dataset.h>

/* One column over the nodes. It has classes, or numbers, or both when the numbers look like codes,
 * as a batch of 1, 2 or 3 does: show and test those as classes, and export them as numbers. */
typedef struct ms_annotation {
    const char *title; /* the input's bytes; distinct within a set */
    int32_t nodes;
    /* In the order that the file declares, else in natural order. Some may have no node. */
    const ms_names *classes;
    const int32_t *codes; /* each node's class, or -1 if missing; NULL without classes */
    const double *values; /* NaN if missing; NULL without numbers */
    int32_t missing;      /* how many nodes lack it */
    int32_t present;      /* how many classes have a node */
} ms_annotation;

/* Any number of them over the same nodes. It never changes, and NULL is a set of none. */
typedef struct ms_annotations ms_annotations;

/* Those that the input itself holds. The dataset owns them. */
MS_API const ms_annotations *ms_dataset_annotations(const ms_dataset *dataset);

MS_API int32_t ms_annotations_count(const ms_annotations *annotations);
/* NULL past the end. */
MS_API const ms_annotation *ms_annotations_get(const ms_annotations *annotations, int32_t index);
/* The one with this title, else the only one that has it in another case, else NULL. */
MS_API const ms_annotation *ms_annotations_find(const ms_annotations *annotations,
                                                const char *title);

/* Whether it has nearly a class a node, as barcodes and long names do, and so forms no groups. */
MS_API bool ms_annotation_is_identifier(const ms_annotation *annotation);

enum { MS_ANNOTATION_TEXT_SIZE = 40 };

/* A node's class, or its number written exactly into `buffer`, or NULL if it is missing. */
MS_API const char *ms_annotation_text(const ms_annotation *annotation, int32_t node,
                                      char buffer[MS_ANNOTATION_TEXT_SIZE]);

#endif
