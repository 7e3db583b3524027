/* The part of matio that is used. It brings dozens of shared objects with it, so it is loaded only
 * for a .mat file. */
#ifndef MS_IO_FORMATS_MATIO_API_H
#define MS_IO_FORMATS_MATIO_API_H

#include "io/formats/array.h"

#ifdef HAVE_MATIO
#include <matio.h>

/* clang-format off */
#define MS_MATIO_FUNCTIONS(X) \
    X(Close) X(GetVersion) X(LogInitFunc) X(Open) X(SizeOf) X(VarFree) X(VarGetCell) \
    X(VarGetNumberOfFields) X(VarGetStructFieldByIndex) X(VarGetStructFieldByName) \
    X(VarReadDataAll) X(VarReadInfo) X(VarReadNextInfo)
/* clang-format on */

typedef struct ms_matio {
#define MS_MATIO_DECLARE(name) __typeof__(Mat_##name) *(name);
    MS_MATIO_FUNCTIONS(MS_MATIO_DECLARE)
} ms_matio;

/* A variable, or with `field` that field of each structure in an array of them. */
typedef struct ms_matlab_value {
    const ms_matio *api;
    matvar_t *variable;
    const char *field;
} ms_matlab_value;

/* From matlab_values.c. */
/* Matrices in cells, or in a field of several structures, are a stack. Cells of text and the rows
 * of a matrix of characters are a list of text. The value need not have been read. */
ms_array ms_matlab_describe(ms_matlab_value value);
/* These read a matrix or a stack into the reader's content, and a list of text into its row names.
 */
ms_status ms_matlab_read_numbers(ms_reader *reader, ms_matlab_value value);
ms_status ms_matlab_read_names(ms_reader *reader, ms_matlab_value value);
#endif

#endif
