/* Tables that describe the nodes. */
#ifndef MS_IO_ANNOTATION_TABLE_H
#define MS_IO_ANNOTATION_TABLE_H

#include <modscope/io.h>

#include "dataset/join.h"

/* Reads a table, or the node attributes of a graph, and adds its columns to a set that is being
 * made (see dataset/annotations.h). *notes, which are for free(), say how it was joined. */
ms_status ms_read_annotation_table(const ms_input *input, const char *encoding,
                                   const ms_join_target *target, ms_annotations **annotations,
                                   char **notes, ms_context *context);

/* From json_table.c. Leaves the columns in the content's annotations, and counts its rows. */
ms_status ms_read_json_table(ms_reader *reader);

#endif
