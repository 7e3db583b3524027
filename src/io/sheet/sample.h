/* The first rows of delimited text, split by the separator that suits them. */
#ifndef MS_IO_SHEET_SAMPLE_H
#define MS_IO_SHEET_SAMPLE_H

#include "io/reader.h"

#include <modscope/support.h>

typedef struct ms_sample {
    char separator;
    ms_commas commas;
    ms_record *records; /* without empty rows */
    size_t count;
    bool whole;     /* nothing follows */
    ms_source head; /* holds the text */
    ms_pool copies; /* and that of quoted cells */
    ms_cell *cells; /* of all the records */
    size_t cell_count, cell_capacity, record_capacity;
    bool may_be_edges; /* split at commas, but they may be the decimal commas of weights */
} ms_sample;

/* Consumes nothing. Release the sample even on failure. */
ms_status ms_sample_take(ms_reader *reader, ms_sample *sample);
void ms_sample_release(ms_sample *sample);

/* How many cells of a record, or of a column, are of each ms_kind. */
typedef struct ms_kinds {
    size_t of[4];
    size_t fractions; /* numbers that cannot be ids */
    size_t digits;    /* numbers written as digits alone */
} ms_kinds;

void ms_kinds_add(ms_kinds *kinds, ms_cell cell, ms_commas commas);
ms_kinds ms_kinds_of_record(const ms_record *record, ms_commas commas);

/* An empty cell past the record's end. */
static inline ms_cell ms_record_at(const ms_record *record, size_t field) {
    return record->cells && field < record->count ? record->cells[field] : (ms_cell){"", 0, false};
}

static inline bool ms_record_is_empty(const ms_record *record) {
    for (size_t i = 0; i < record->count; i++)
        if (record->cells[i].length)
            return false;
    return true;
}

static inline bool ms_cell_is_dictionary(ms_cell cell) {
    return cell.length >= 2 && cell.text[0] == '{' && cell.text[cell.length - 1] == '}';
}

#endif
