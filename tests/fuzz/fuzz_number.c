/* Whatever is taken for a number has strtod's value, and is written so that it reads back. */
#include <stdlib.h>

#include "dataset/cells.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = calloc(size + MS_PADDING, 1);
    if (!text)
        return 0;
    memcpy(text, bytes, size);
    double value = 0;
    for (ms_commas commas = MS_COMMAS_UNSEEN; commas <= MS_COMMAS_GROUP; commas++)
        ms_cell_read((ms_cell){text, (uint32_t)size, false}, commas, &value);
    if (ms_parse_real(text, size, '.', &value)) {
        char *end = NULL;
        char written[MS_NUMBER_SIZE + 1];
        written[ms_format_real(value, written)] = '\0';
        if (strtod(text, &end) != value || end != text + size || strtod(written, NULL) != value)
            abort();
    }
    free(text);
    return 0;
}
