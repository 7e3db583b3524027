/* A piece of text from the input, and what it holds. */
#ifndef MS_DATASET_CELLS_H
#define MS_DATASET_CELLS_H

#include <string.h>

#include "dataset/number.h"

/* Not NUL-terminated. Unquoted cells have lost the blanks around them. */
typedef struct ms_cell {
    const char *text;
    uint32_t length;
    bool quoted;
} ms_cell;

/* For "%.*s": at most as much of a cell as suits a message. */
#define MS_CELL(cell) (int)((cell).length < 60 ? (cell).length : 60), (cell).text

static inline ms_cell ms_cell_of(const char *text) {
    return (ms_cell){text, (uint32_t)strlen(text), false};
}

static inline bool ms_cells_equal(ms_cell left, ms_cell right) {
    return left.length == right.length && memcmp(left.text, right.text, left.length) == 0;
}

static inline bool ms_cell_is_marked(ms_cell cell) {
    return cell.length > 0 && !cell.quoted && (*cell.text == '#' || *cell.text == '%');
}

/* Whether the cell is one of these words, which are in lower case and divided by |, in any case. */
bool ms_cell_is(ms_cell cell, const char *words);

/* Whether it is one of the words for a missing value, such as NA. */
bool ms_cell_is_missing(ms_cell cell);

/* What a comma within a number means. */
typedef enum ms_commas { MS_COMMAS_UNSEEN, MS_COMMAS_DECIMAL, MS_COMMAS_GROUP } ms_commas;

typedef enum ms_kind { MS_NUMBER, MS_WORD, MS_MISSING, MS_EMPTY } ms_kind;

/* The value is NaN unless the cell is a number. While commas are unseen, "1,234" is a word. */
ms_kind ms_cell_read_slowly(ms_cell cell, ms_commas commas, double *value);

static inline char ms_decimal_mark(ms_commas commas) {
    return commas == MS_COMMAS_DECIMAL ? ',' : '.';
}

/* Whether the cell is a number with nothing around or among its digits. */
static inline bool ms_cell_read_plain(ms_cell cell, char decimal_mark, double *value) {
    if (cell.length == 1 && (unsigned char)(*cell.text - '0') < 10) {
        *value = *cell.text - '0';
        return true;
    }
    return ms_parse_real(cell.text, cell.length, decimal_mark, value);
}

static inline ms_kind ms_cell_read(ms_cell cell, ms_commas commas, double *value) {
    return ms_cell_read_plain(cell, ms_decimal_mark(commas), value)
               ? MS_NUMBER
               : ms_cell_read_slowly(cell, commas, value);
}

static inline ms_kind ms_cell_kind(ms_cell cell, ms_commas commas) {
    double value = 0;
    return ms_cell_read(cell, commas, &value);
}

/* Whether a value could be a node's id: a whole number, not negative, and exact. */
static inline bool ms_is_id(double value) {
    return value >= 0 && value <= 0x1p53 && value == (double)(int64_t)value;
}

#endif
