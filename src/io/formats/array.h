/* Binary arrays in a stream, and files that hold several. */
#ifndef MS_IO_FORMATS_ARRAY_H
#define MS_IO_FORMATS_ARRAY_H

#include "dataset/array.h"
#include "io/reader.h"

/* Refuses an array that its source, or this machine, is too small for. */
ms_status ms_array_check(const ms_reader *reader, const ms_source *source, const ms_array *array);
/* Reads every item, in the order stored. The caller frees *values, even on failure. */
ms_status ms_array_read_all(ms_reader *reader, ms_source *source, const ms_array *array,
                            double **values);
/* Reads the array, or the chosen slice of a stack, into the reader's content. */
ms_status ms_array_read_content(ms_reader *reader, ms_source *source, const ms_array *array);
/* Adds a string to a list. It ends at a NUL or after `size` bytes, and is made of bytes, or of code
 * points or UTF-16 if `unit` is a wider type. */
ms_status ms_array_add_text(const ms_reader *reader, ms_names **texts, const ms_array *unit,
                            const char *bytes, size_t size);

/* The arrays of a file that holds several. Start from {0}. */
typedef struct ms_variables {
    ms_names *names;
    ms_array *arrays;
    size_t capacity;
} ms_variables;

bool ms_variables_add(ms_variables *variables, const char *name, size_t length,
                      const ms_array *array);
void ms_variables_release(ms_variables *variables);
/* Has `read` fill the content from the one asked for, or else the only matrix, or else the only
 * square one. For layers it reads the only stack, or else all those matrices. */
ms_status ms_variables_read(ms_reader *reader, const ms_variables *variables,
                            ms_status (*read)(ms_reader *, void *file, int32_t index), void *file);
/* The only list of text that is as long as the content has rows, or -1. */
int32_t ms_variables_find_names(const ms_reader *reader, const ms_variables *variables);

/* From npy.c. The second reads an array of text, after its header. */
ms_status ms_npy_read_header(ms_source *source, ms_array *array);
ms_status ms_npy_read_texts(ms_reader *reader, ms_source *source, const ms_array *array,
                            ms_names **texts);

/* From matlab_check.c. The second is the failure for a damaged file. */
ms_status ms_matlab_check(const char *path, ms_context *context);
ms_status ms_matlab_refuse(ms_context *context);

#endif
