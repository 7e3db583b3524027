/* The parts of a saved exploration that every command can use: its input, its settings and its
 * partition. The rest is in src/exploration. */
#ifndef MS_ANALYSIS_SAVED_H
#define MS_ANALYSIS_SAVED_H

#include "analysis/archive.h"
#include "analysis/workspace.h"

/* From saved_input.c. */

/* Adds where the workspace's input is, its checksums, and all that is attached to its settings. */
void ms_save_input(ms_archive *archive, const ms_workspace *workspace);
/* Gives the settings that input: finds it, with the help of `input` and `accept-changes` among
 * those `asked` for, and attaches the rest. */
ms_status ms_restore_input(ms_archive *archive, const ms_settings *asked, ms_settings *settings);

/* From saved_settings.c. */

/* They name their FILE only if it is not that of the `whole` exploration. */
json_t *ms_save_settings(const ms_settings *settings, const ms_settings *whole);
/* Those at an index of the document's list, of which the first are the whole exploration's: those
 * get the input, by way of what was `asked` for. For the others, pass the first. NULL on failure.
 */
ms_settings *ms_restore_settings(ms_archive *archive, size_t index, const ms_settings *asked);
/* Sets each that was given in `over`, in place of any value before. */
ms_status ms_settings_override(ms_settings *settings, const ms_settings *over, ms_context *context);

/* Whether FILE is a saved exploration. */
bool ms_settings_name_saved(const ms_settings *settings);
/* The file of labels that holds its partition, by position, and the checksum of the nodes' names.
 */
ms_input ms_saved_table(ms_archive *archive, uint64_t *checksum, ms_pool *pool);
ms_status ms_refuse_other_nodes(const char *path, ms_context *context);
/* The partition of a saved exploration of these nodes. */
ms_status ms_read_saved_labels(const ms_input *input, const ms_names *nodes, ms_labeling **labeling,
                               ms_context *context);

#endif
