/* JSON, through jansson. */
#ifndef MS_IO_FORMATS_JSON_H
#define MS_IO_FORMATS_JSON_H

#include <jansson.h>

#include "io/reader.h"

/* Parses the rest of the source. Python's NaN is null. The caller drops *root, which may be NULL.
 */
ms_status ms_json_load(ms_source *source, json_t **root);

#endif
