/* JSON, through jansson. */
#ifndef MS_IO_FORMATS_JSON_H
#define MS_IO_FORMATS_JSON_H

#include <jansson.h>

#include "dataset/number.h"
#include "io/reader.h"

/* Parses the rest of the source. Python's NaN is null. The caller drops *root, which may be NULL.
 */
ms_status ms_json_load(ms_source *source, json_t **root);

/* A string, a number or a truth value as text, which ends in a zero; anything else is empty. A
 * number is spelled in the buffer. */
ms_cell ms_json_spell(const json_t *value, char buffer[MS_NUMBER_SIZE + 1]);

#endif
