/* Making annotations: the builder that readers fill, and sets made from other sets. */
#ifndef MS_DATASET_ANNOTATIONS_H
#define MS_DATASET_ANNOTATIONS_H

#include <modscope/annotations.h>

#include "dataset/cells.h"

/* From annotation_builder.c. */

typedef enum ms_annotation_type {
    MS_ANNOTATION_INFERRED, /* numbers if every cell is one or is missing, else classes */
    MS_ANNOTATION_CLASSES,
    MS_ANNOTATION_NUMBERS /* a cell that is no number is missing */
} ms_annotation_type;

/* Columns whose cells may be put in any order, and again. A cell never put is missing. NULL is a
 * builder without columns. Those that return a bool give false when memory runs out. */
typedef struct ms_annotation_builder ms_annotation_builder;

/* A column without a title is called this and its number from 1. */
#define MS_UNTITLED "column"

/* Makes the builder if need be. Returns the column's number, from 0, or -1 when memory runs out. */
int32_t ms_builder_add(ms_annotation_builder **builder, ms_cell title, ms_annotation_type type);
/* The first column with this title, or -1. */
int32_t ms_builder_find(const ms_annotation_builder *builder, ms_cell title);
int32_t ms_builder_count(const ms_annotation_builder *builder);
/* Says what a comma means in the numbers among the text. */
void ms_builder_set_commas(ms_annotation_builder *builder, ms_commas commas);

/* Declares the next class of a column, before any of its cells are put. */
bool ms_builder_declare(ms_annotation_builder *builder, int32_t column, ms_cell word);
/* The value of the cells that are never put. */
bool ms_builder_default(ms_annotation_builder *builder, int32_t column, ms_cell text);

/* The text is copied, and needs no padding. */
bool ms_builder_put_text(ms_annotation_builder *builder, int32_t column, int32_t row, ms_cell text);
bool ms_builder_put_number(ms_annotation_builder *builder, int32_t column, int32_t row,
                           double value);
/* A declared class by its number from 0. Any other code is missing. */
bool ms_builder_put_code(ms_annotation_builder *builder, int32_t column, int32_t row, int64_t code);

/* Takes the first row away, and makes its cells the titles. */
bool ms_builder_raise_titles(ms_annotation_builder *builder);
/* Row k becomes what row rows[k] was, or missing for -1: for rows set aside or renumbered. */
bool ms_builder_keep(ms_annotation_builder *builder, const int32_t *rows, int32_t count);
/* Puts the cells of `below` from row `first` on, in the columns of the same titles or in new ones.
 */
bool ms_builder_stack(ms_annotation_builder **builder, const ms_annotation_builder *below,
                      int32_t first);

/* Types the columns over so many nodes, and leaves out those that no node has. */
ms_status ms_builder_finish(const ms_annotation_builder *builder, int32_t nodes,
                            ms_annotations **annotations, ms_context *context);
void ms_builder_free(ms_annotation_builder *builder);

/* From annotations.c. A set is a shared object, which ms_shared_drop frees. */

/* These two add a column to a set that is still being made, and make the set if need be. A title
 * that is taken gets a number, as in "type.2". Both copy what they are given. */
/* Codes below the count of `classes`, which are distinct. */
ms_status ms_annotations_add_classes(ms_annotations **annotations, const char *title, int32_t nodes,
                                     const int32_t *codes, const ms_names *classes,
                                     ms_context *context);
ms_status ms_annotations_add_numbers(ms_annotations **annotations, const char *title, int32_t nodes,
                                     const double *values, ms_context *context);
/* The same for a column of another set: node k takes its row rows[k], or nothing for -1. With NULL
 * for `rows`, it is copied whole. */
ms_status ms_annotations_add_rows(ms_annotations **annotations, const ms_annotation *from,
                                  const int32_t *rows, int32_t nodes, ms_context *context);
/* Every column, likewise. */
ms_status ms_annotations_subset(const ms_annotations *whole, const int32_t *rows, int32_t nodes,
                                ms_annotations **subset, ms_context *context);

/* Each distinct number as a class, in rising order. The caller frees *classes. */
ms_status ms_classes_of_numbers(const double *values, int32_t nodes, int32_t *codes,
                                ms_names **classes, ms_context *context);

#endif
