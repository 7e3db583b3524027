/* From the text of labels to numbers. */
#ifndef MS_IO_LABEL_WORDS_H
#define MS_IO_LABEL_WORDS_H

#include "graph/names.h"

/* Numbers the distinct texts: integers in rising order, so that an export's clusters keep their
 * numbers, and words as they first appear. A text gets -1 if it stands for no label, or has a
 * negative place. `places` may be NULL. The caller frees *words, even on failure. */
ms_status ms_number_words(const ms_names *texts, const int32_t *places, int32_t *numbers,
                          ms_names **words, ms_context *context);

#endif
