/* The scores of the null graphs, drawn in the notes. */
#ifndef CLI_HISTOGRAM_H
#define CLI_HISTOGRAM_H

#include <modscope/evidence.h>

void cli_note_histogram(const ms_significance *found);

#endif
