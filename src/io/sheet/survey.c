/* What the sample's rows show about a column, or about two. */
#include <math.h>
#include <stdlib.h>

#include "base/rising.h"
#include "io/sheet/pairing.h"

void ms_sheet_survey(ms_sheet *sheet) {
    memset(sheet->columns, 0, sheet->width * sizeof *sheet->columns);
    for (size_t r = 0; r < sheet->row_count; r++)
        for (size_t field = 0; field < sheet->width; field++)
            ms_kinds_add(&sheet->columns[field], ms_record_at(&sheet->rows[r], field),
                         sheet->sample.commas);
    sheet->used_count = 0;
    for (size_t field = 0; field < sheet->width; field++)
        if (ms_sheet_is_filled(sheet, field)) {
            sheet->used[sheet->used_count++] = field;
            sheet->needed = field + 1;
        }
}

double ms_sheet_value(const ms_sheet *sheet, const ms_record *record, size_t field) {
    double value = NAN;
    ms_cell_read(ms_record_at(record, field), sheet->sample.commas, &value);
    return value;
}

int32_t *ms_sheet_codes(ms_sheet *sheet, size_t field, size_t other, int32_t *distinct) {
    ms_names *list = ms_names_new();
    ms_names *kinds = ms_names_new();
    int32_t *codes = MS_TAKE(&sheet->pool, codes, 2 * sheet->row_count);
    bool made = list && kinds && codes;
    const size_t fields[] = {field, other};
    for (int k = 0; k < 2 && fields[k] != MS_NO_FIELD; k++)
        for (size_t r = 0; made && r < sheet->row_count; r++) {
            ms_cell cell = ms_record_at(&sheet->rows[r], fields[k]);
            made = ms_names_append(list, cell.text, cell.length);
        }
    made = made && ms_names_intern(kinds, list, codes);
    *distinct = made ? kinds->count : 0;
    ms_names_free(list);
    ms_names_free(kinds);
    sheet->pool.failed |= !made;
    return made ? codes : NULL;
}

size_t ms_sheet_repeats(ms_sheet *sheet, size_t field, size_t other) {
    int32_t distinct = 0;
    size_t cells = (other == MS_NO_FIELD ? 1 : 2) * sheet->row_count;
    return ms_sheet_codes(sheet, field, other, &distinct) ? cells - (size_t)distinct : 0;
}

bool ms_sheet_holds_classes(ms_sheet *sheet, size_t field) {
    return 2 * ms_sheet_repeats(sheet, field, MS_NO_FIELD) >= sheet->row_count;
}

ms_pairing ms_sheet_pairing(ms_sheet *sheet, size_t from, size_t to) {
    enum { SOURCE = 1, TARGET = 2, GAP = 4 };
    size_t rows = sheet->row_count;
    ms_pairing pairing = {.rows = rows};
    int32_t distinct = 0;
    const int32_t *codes = ms_sheet_codes(sheet, from, to, &distinct);
    uint8_t *sides = MS_TAKE(&sheet->pool, sides, distinct);
    uint64_t *pairs = MS_TAKE(&sheet->pool, pairs, rows);
    if (sheet->pool.failed)
        return pairing;
    for (size_t r = 0; r < rows; r++) {
        ms_cell source = ms_record_at(&sheet->rows[r], from);
        sides[codes[r]] |= source.length && !ms_cell_is_missing(source) ? SOURCE : SOURCE | GAP;
        sides[codes[rows + r]] |= TARGET;
        pairs[r] = ms_arc(codes[r], codes[rows + r]);
        pairing.loops += codes[r] == codes[rows + r];
    }
    for (int32_t code = 0; code < distinct; code++) {
        pairing.distinct[0] += (sides[code] & SOURCE) != 0;
        pairing.distinct[1] += (sides[code] & TARGET) != 0;
        pairing.shared += sides[code] == (SOURCE | TARGET);
    }
    qsort(pairs, rows, sizeof *pairs, ms_rising_uint64s);
    for (size_t r = 0; r < rows; r++)
        if (r == 0 || pairs[r] != pairs[r - 1]) {
            uint64_t back = ms_arc(ms_arc_to(pairs[r]), ms_arc_from(pairs[r]));
            pairing.pairs++;
            pairing.returned +=
                back != pairs[r] && bsearch(&back, pairs, rows, sizeof *pairs, ms_rising_uint64s);
        }
    return pairing;
}

/* As 2024-03-01 begins. */
static bool is_date(ms_cell cell) {
    static const char form[] = "0000-00-00";
    for (size_t i = 0; i + 1 < sizeof form; i++)
        if (i >= cell.length || (form[i] == '0' ? (unsigned)(cell.text[i] - '0') > 9
                                                : cell.text[i] != '-' && cell.text[i] != '/'))
            return false;
    return true;
}

bool ms_sheet_holds_dates(const ms_sheet *sheet, size_t field) {
    /* Unix times from 1980 to 2040, in seconds or in milliseconds. */
    const double earliest = 3.2e8;
    const double latest = 2.2e9;
    size_t dates = 0;
    size_t seconds = 0;
    size_t milliseconds = 0;
    for (size_t r = 0; r < sheet->row_count; r++) {
        double value = ms_sheet_value(sheet, &sheet->rows[r], field);
        dates += is_date(ms_record_at(&sheet->rows[r], field));
        seconds += value > earliest && value < latest;
        milliseconds += value > 1000 * earliest && value < 1000 * latest;
    }
    return dates == sheet->row_count ||
           (sheet->row_count > 2 && MS_MAX(seconds, milliseconds) == sheet->row_count);
}

double ms_sheet_rising_tick(const ms_sheet *sheet, size_t field) {
    double tick = 0;
    for (size_t r = 1; r < sheet->row_count; r++) {
        double rise = ms_sheet_value(sheet, &sheet->rows[r], field) -
                      ms_sheet_value(sheet, &sheet->rows[r - 1], field);
        if (!ms_is_id(rise))
            return 0;
        while (rise > 0) {
            double rest = fmod(tick, rise);
            tick = rise;
            rise = rest;
        }
    }
    return tick;
}
