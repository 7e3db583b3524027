/* Inputs as they were when they were read. */
#ifndef MS_ANALYSIS_CAPTURE_H
#define MS_ANALYSIS_CAPTURE_H

#include "analysis/settings.h"

/* Attaches to the settings a copy of each file that a setting names, and of FILE if that can be
 * read only once, as a pipe can. The files of the setting `renewed`, if any, are read even if they
 * have a copy. One that cannot be opened is left for its reader to report. */
ms_status ms_settings_capture(ms_settings *settings, const char *renewed, ms_context *context);

/* Checksums, which tell accidents and not forgeries. Each has a length above a CRC-32. */

/* Of FILE, or of the name alone for an example or arrays. 0 if the file cannot be opened. */
ms_status ms_input_checksum(const ms_settings *settings, uint64_t *checksum, ms_context *context);
ms_status ms_file_checksum(const char *path, uint64_t *checksum, ms_context *context);
uint64_t ms_names_checksum(const ms_names *names);

#endif
