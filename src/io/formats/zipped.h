/* Zip archives, through libzip. */
#ifndef MS_IO_FORMATS_ZIPPED_H
#define MS_IO_FORMATS_ZIPPED_H

#include <zip.h>

#include "io/reader.h"

/* Opens the reader's source. The caller gives the archive to zip_discard, unless this fails. */
ms_status ms_zip_open(ms_reader *reader, zip_t **archive);
/* A member as a source, which gives no more than the size that it has. Close it even on failure. */
ms_status ms_zip_member(const ms_reader *reader, zip_t *archive, const zip_stat_t *facts,
                        ms_source *member);

#endif
