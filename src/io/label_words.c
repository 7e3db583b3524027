#include "io/label_words.h"

#include <stdlib.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "dataset/reader.h"

/* Reads a label. An integer is spelled as one, and none at all as the empty string. */
static ms_cell spell(const char *label, char *buffer, bool *integer) {
    ms_cell cell = ms_cell_of(label);
    double value = 0;
    *integer = false;
    if (cell.length > MS_NUMBER_SIZE)
        return cell;
    memcpy(buffer, label, cell.length);
    if (!ms_parse_real(buffer, cell.length, '.', &value))
        return ms_cell_is(cell, "nan|<na>") || strcmp(label, "NA") == 0 ? ms_cell_of("") : cell;
    if (value == -1)
        return ms_cell_of("");
    *integer = value < 0x1p53 && ms_is_id(value);
    return *integer
               ? (ms_cell){buffer, (uint32_t)ms_format_unsigned((uint64_t)value, buffer), false}
               : cell;
}

static ms_status sort_integers(ms_names **words, int32_t *numbers, int32_t count, ms_pool *pool,
                               ms_context *context) {
    int32_t distinct = (*words)->count;
    uint64_t *keys = MS_TAKE(pool, keys, distinct);
    double *old = MS_TAKE(pool, old, distinct);
    int32_t *order = MS_TAKE(pool, order, distinct);
    int32_t *ranks = MS_TAKE(pool, ranks, distinct);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t c = 0; c < distinct; c++) {
        keys[c] = strtoull(ms_names_get(*words, c), NULL, 10);
        old[c] = c;
    }
    MS_TRY(ms_sort_keys(keys, old, (size_t)distinct, 53, context));
    for (int32_t c = 0; c < distinct; c++) {
        order[c] = (int32_t)old[c];
        ranks[order[c]] = c;
    }
    for (int32_t i = 0; i < count; i++)
        numbers[i] = numbers[i] < 0 ? -1 : ranks[numbers[i]];
    ms_names *sorted = ms_names_subset(*words, order, distinct);
    ms_names_free(*words);
    *words = sorted;
    return sorted ? MS_OK : MS_FAIL_MEMORY(context);
}

ms_status ms_number_words(const ms_names *texts, const int32_t *places, int32_t *numbers,
                          ms_names **words, ms_context *context) {
    ms_pool pool = {0};
    int32_t *spelled = MS_TAKE(&pool, spelled, texts->count);
    ms_names *spellings = ms_names_new();
    *words = ms_names_new();
    bool made = spelled && spellings && *words;
    bool integers = true;
    for (int32_t i = 0; made && i < texts->count; i++) {
        char buffer[MS_NUMBER_SIZE + MS_PADDING] = "";
        bool integer = false;
        ms_cell word = spell(ms_names_get(texts, i), buffer, &integer);
        numbers[i] = word.length == 0 || (places && places[i] < 0) ? -1 : spellings->count;
        if (numbers[i] < 0)
            continue;
        integers &= integer;
        made = ms_names_append(spellings, word.text, word.length);
    }
    made = made && ms_names_intern(*words, spellings, spelled);
    for (int32_t i = 0; made && i < texts->count; i++)
        numbers[i] = numbers[i] < 0 ? -1 : spelled[numbers[i]];
    ms_status status = made ? MS_OK : MS_FAIL_MEMORY(context);
    if (made && integers)
        status = sort_integers(words, numbers, texts->count, &pool, context);
    ms_names_free(spellings);
    ms_pool_release(&pool);
    return status;
}
