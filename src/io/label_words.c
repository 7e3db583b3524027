#include "io/label_words.h"

#include <modscope/support.h>

#include "base/numeric.h"
#include "dataset/reader.h"

/* Reads a label. An integer is spelled as one, and none at all as the empty string. */
static ms_cell spell(const char *label, char *buffer) {
    ms_cell cell = ms_cell_of(label);
    double value = 0;
    if (cell.length > MS_NUMBER_SIZE)
        return cell;
    memcpy(buffer, label, cell.length);
    if (!ms_parse_real(buffer, cell.length, '.', &value))
        return ms_cell_is(cell, "nan|<na>") || strcmp(label, "NA") == 0 ? ms_cell_of("") : cell;
    if (value == -1)
        return ms_cell_of("");
    return value < 0x1p53 && ms_is_id(value)
               ? (ms_cell){buffer, (uint32_t)ms_format_unsigned((uint64_t)value, buffer), false}
               : cell;
}

ms_status ms_number_words(const ms_names *texts, const int32_t *places, int32_t *numbers,
                          ms_names **words, ms_context *context) {
    ms_pool pool = {0};
    int32_t *spelled = MS_TAKE(&pool, spelled, texts->count);
    ms_names *spellings = ms_names_new();
    *words = ms_names_new();
    bool made = spelled && spellings && *words;
    for (int32_t i = 0; made && i < texts->count; i++) {
        char buffer[MS_NUMBER_SIZE + MS_PADDING] = "";
        ms_cell word = spell(ms_names_get(texts, i), buffer);
        numbers[i] = word.length == 0 || (places && places[i] < 0) ? -1 : spellings->count;
        if (numbers[i] < 0)
            continue;
        made = ms_names_append(spellings, word.text, word.length);
    }
    made = made && ms_names_intern(*words, spellings, spelled);
    for (int32_t i = 0; made && i < texts->count; i++)
        numbers[i] = numbers[i] < 0 ? -1 : spelled[numbers[i]];
    ms_status status = made ? MS_OK : MS_FAIL_MEMORY(context);
    int32_t *ranks = spelled; /* whose numbers have been used */
    bool sorted = false;
    if (made)
        status = ms_names_sort_integers(words, ranks, &sorted, context);
    for (int32_t i = 0; status == MS_OK && sorted && i < texts->count; i++)
        numbers[i] = numbers[i] < 0 ? -1 : ranks[numbers[i]];
    ms_names_free(spellings);
    ms_pool_release(&pool);
    return status;
}
