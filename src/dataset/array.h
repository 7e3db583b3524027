/* Dense arrays of binary numbers, in a file or in memory. */
#ifndef MS_DATASET_ARRAY_H
#define MS_DATASET_ARRAY_H

#include "dataset/reader.h"

enum { MS_MAX_AXES = 8 };

typedef struct ms_array {
    char kind;    /* NumPy's: f, i, u and b are numbers, and U and S are text */
    size_t item;  /* bytes */
    bool swapped; /* not in this machine's byte order */
    bool column_major;
    bool stacks_last; /* a cube's matrices lie along its last axis, and not its first */
    bool is_stack;    /* the file keeps its matrices apart, as the items of a list */
    int rank;
    int64_t shape[MS_MAX_AXES];
    const int64_t *strides; /* in bytes, or NULL if the items are packed */
} ms_array;

bool ms_array_is_numeric(const ms_array *array);
/* In floating point, where it cannot overflow. */
double ms_array_count(const ms_array *array);
/* For the content's `precision`. */
static inline double ms_array_precision(const ms_array *array) {
    return array->kind == 'f' && array->item == 2 ? 0x1p-10 : 0;
}

/* Converts items that are `step` bytes apart to doubles. */
void ms_array_convert(const ms_array *array, const char *bytes, int64_t step, size_t count,
                      double *values);

/* Where an array's items are: in `memory`, or else in a stream that `fetch` goes forward through.
 * That converts `count` items, `step` bytes apart, from the one at `offset`. */
typedef struct ms_items {
    const char *memory;
    ms_status (*fetch)(void *stream, int64_t offset, int64_t step, size_t count, double *values);
    void *stream;
} ms_items;

/* Reads the array, or the chosen slice of a stack, into the reader's content. */
ms_status ms_array_read(ms_reader *reader, const ms_array *array, ms_items items);

/* The question about a stack of this shape, of which no slice was chosen. */
ms_status ms_ask_for_slice(const ms_reader *reader, const int64_t *shape, int64_t slices);

/* From array_edges.c. */
/* The items that the content's grid was made from, for ids that no double holds. */
typedef struct ms_stored_grid {
    const ms_array *array;
    const char *memory; /* NULL if they have passed in a stream */
    const int64_t *strides;
} ms_stored_grid;

/* Turns the grid into edges, if it looks like a list of them or the options say that it is. */
ms_status ms_array_take_edges(ms_reader *reader, const ms_stored_grid *stored);
/* Whether the first items show such ids, so that all must be in memory. */
bool ms_array_may_have_long_ids(const ms_array *array, const char *head, size_t size);

/* From arrays.c. */
ms_status ms_arrays_read(ms_reader *reader, const ms_arrays *arrays);

#endif
