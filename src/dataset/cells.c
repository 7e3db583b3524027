/* What a cell holds, when it is not a plain number. */
#include "dataset/cells.h"

#include <math.h>

static bool is_among(ms_cell cell, const char *words, bool fold) {
    while (*words) {
        size_t length = strcspn(words, "|");
        size_t same = 0;
        for (; length == cell.length && same < length; same++) {
            char letter = cell.text[same];
            if ((fold && letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter) != words[same])
                break;
        }
        if (length == cell.length && same == length)
            return true;
        words += length + (words[length] == '|');
    }
    return false;
}

bool ms_cell_is(ms_cell cell, const char *words) {
    return is_among(cell, words, true);
}

/* As spelled, so that Nan and Na stay names. */
bool ms_cell_is_missing(ms_cell cell) {
    return cell.length > 0 && cell.length <= 4 && strchr("Nn-#<.\xe2", *cell.text) &&
           is_among(cell,
                    "NA|NaN|nan|-nan|NAN|N/A|n/a|#N/A|<NA>|NULL|null|None|-|--|.|\xe2\x80\x94",
                    false);
}

static size_t count_digits(const char *at, const char *end) {
    const char *first = at;
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return (size_t)(at - first);
}

/* The length of the mark between thousands that begins the text, or 0. */
static size_t group_mark(ms_cell rest, char mark) {
    const char *const marks[] = {(const char[]){mark, '\0'}, "\xc2\xa0", "\xe2\x80\xaf", "'"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        size_t length = strlen(marks[i]);
        if (length < rest.length && memcmp(rest.text, marks[i], length) == 0 &&
            count_digits(rest.text + length, rest.text + rest.length) == 3)
            return length;
    }
    return 0;
}

static ms_cell skip(ms_cell cell, size_t count) {
    return (ms_cell){cell.text + count, cell.length - (uint32_t)count, cell.quoted};
}

/* Digits in groups of three, as in 1,234.5, and percentages. */
static bool read_formatted(ms_cell cell, char point, char mark, double *value) {
    enum { LONGEST = 64 };
    char text[LONGEST + 4 + MS_PADDING] = "";
    if (cell.length == 0 || cell.length > LONGEST)
        return false;
    size_t length = count_digits(cell.text, cell.text + cell.length);
    bool grouped = length > 0 && length <= 3 && *cell.text != '0';
    memcpy(text, cell.text, length);
    cell = skip(cell, length);
    for (size_t gap = 0; grouped && (gap = group_mark(cell, mark)) > 0; length += 3) {
        memcpy(text + length, cell.text + gap, 3);
        cell = skip(cell, gap + 3);
    }
    memcpy(text + length, cell.text, cell.length);
    length += cell.length;
    if (text[length - 1] == '%') {
        length -= length > 1 && text[length - 2] == ' ' ? 2 : 1;
        memcpy(text + length, "e-2", 4);
        length += 3;
    }
    return *text != '-' && *text != '+' && ms_parse_real(text, length, point, value);
}

static bool read_magnitude(ms_cell cell, ms_commas commas, double *value) {
    if (ms_cell_is(cell, "inf|infinity")) {
        *value = INFINITY;
        return true;
    }
    if (commas == MS_COMMAS_DECIMAL)
        return read_formatted(cell, ',', '.', value) || read_formatted(cell, '.', ' ', value);
    if (commas == MS_COMMAS_GROUP)
        return read_formatted(cell, '.', ',', value);
    double grouped = 0;
    return read_formatted(cell, '.', ' ', value) ||
           (read_formatted(cell, ',', ' ', value) && !read_formatted(cell, '.', ',', &grouped));
}

ms_kind ms_cell_read_slowly(ms_cell cell, ms_commas commas, double *value) {
    *value = NAN;
    while (cell.length > 0 && cell.text[cell.length - 1] == ' ')
        cell.length--;
    while (cell.length > 0 && cell.text[0] == ' ')
        cell = skip(cell, 1);
    if (cell.length == 0)
        return MS_EMPTY;
    if (ms_cell_is_missing(cell))
        return MS_MISSING;
    if (ms_cell_is(cell, "true|false")) {
        *value = cell.length == 4;
        return MS_NUMBER;
    }
    size_t minus =
        cell.length > 3 && memcmp(cell.text, "\xe2\x88\x92", 3) == 0 ? 3 : *cell.text == '-';
    double size = 0;
    if (!read_magnitude(skip(cell, minus ? minus : *cell.text == '+'), commas, &size))
        return MS_WORD;
    *value = minus ? -size : size;
    return MS_NUMBER;
}
