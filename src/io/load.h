/* Reading one input, whether it is a file, its bytes, or arrays. */
#ifndef MS_IO_LOAD_H
#define MS_IO_LOAD_H

#include "io/reader.h"

/* Fills the content of a reader that has its options and its context. `source` is room for its
 * source. Call ms_close_input even on failure. */
ms_status ms_read_input(const ms_attachment *input, ms_source *source, ms_reader *reader);
/* Releases the reader and its source, names the input in any error, and returns the status. */
ms_status ms_close_input(const ms_attachment *input, ms_reader *reader, ms_status status);

#endif
