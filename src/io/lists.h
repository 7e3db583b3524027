/* Files that say one thing about each node: its name, or its cluster. */
#ifndef MS_IO_LISTS_H
#define MS_IO_LISTS_H

#include "io/reader.h"

/* One name a line, a column of a table, or one row. A header is known by being one too many for
 * `expected`. The caller frees *names, even on failure. */
ms_status ms_read_names_file(const char *path, const char *encoding, int32_t expected,
                             ms_names **names, ms_context *context);

/* Leaves the text of each label, and any pins, in the reader's attributes, and any names in its
 * content's row_names. `expected` is the number of nodes, or 0 if that is unknown. */
ms_status ms_read_label_texts(ms_reader *reader, const char *column, int32_t expected);
ms_status ms_read_json_labels(ms_reader *reader);

#endif
