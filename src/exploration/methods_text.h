/* How a partition was found, in the words of a paper. */
#ifndef MS_EXPLORATION_METHODS_TEXT_H
#define MS_EXPLORATION_METHODS_TEXT_H

#include <stdio.h>

#include <modscope/exploration.h>

/* One line of prose, and then a line that begins with "# " for each work that it cites. It has
 * nothing that a user wrote. */
void ms_write_methods_text(const ms_snapshot *snapshot, FILE *text);

#endif
