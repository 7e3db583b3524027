/* The partitions that `compare` is given, and their groups. */
#ifndef MS_ANALYSIS_PARTITIONS_H
#define MS_ANALYSIS_PARTITIONS_H

#include "analysis/result.h"

/* From partitions.c. */

/* Reads each operand into the result's `files`. */
ms_status ms_read_operands(ms_result *self, ms_context *context);
/* Lists the partitions of those files in the result's `partitions`. */
ms_status ms_list_partitions(ms_result *self, ms_context *context);

/* From groups.c. */

/* Reads the file of `groups` into `given`, whose words name them, and joins it to the partitions.
 */
ms_status ms_read_groups(ms_result *self, ms_grouping *grouping, ms_context *context);

/* From commands/compare_many.c. */
ms_command_work ms_compare_many;

#endif
