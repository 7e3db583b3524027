/* Splitting lines of text into cells, and telling what a cell holds. */
#ifndef MS_IO_CELLS_H
#define MS_IO_CELLS_H

#include <string.h>

#include "io/number.h"
#include "io/source.h"

/* Not NUL-terminated. Unquoted cells have lost the blanks around them. */
typedef struct ms_cell {
    const char *text;
    uint32_t length;
    bool quoted;
} ms_cell;

/* For "%.*s": at most as much of a cell as suits a message. */
#define MS_CELL(cell) (int)((cell).length < 60 ? (cell).length : 60), (cell).text

typedef struct ms_record {
    ms_cell *cells;
    size_t count;
    int64_t line;
    bool after_gap; /* follows an empty row; set by those who skip them */
} ms_record;

/* Separators that are not a character between cells. */
enum { MS_BLANKS = ' ', MS_WHOLE_LINES = '\n' };

/* Set the first two fields, and zero the rest. */
typedef struct ms_splitter {
    ms_source *source;
    char separator;
    ms_record record; /* valid until the next split */
    size_t capacity;
} ms_splitter;

/* Splits the next line, or lines if quotes span them. At the end, the record's line is 0. */
ms_status ms_split(ms_splitter *splitter);
/* The same, past empty lines and those that begin with % or #. */
ms_status ms_split_data(ms_splitter *splitter);
void ms_splitter_release(ms_splitter *splitter);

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

/* What a comma within a number means. */
typedef enum ms_commas { MS_COMMAS_UNSEEN, MS_COMMAS_DECIMAL, MS_COMMAS_GROUP } ms_commas;

typedef enum ms_kind { MS_NUMBER, MS_WORD, MS_MISSING, MS_EMPTY } ms_kind;

/* The value is NaN unless the cell is a number. While commas are unseen, "1,234" is a word. */
ms_kind ms_cell_read_slowly(ms_cell cell, ms_commas commas, double *value);

static inline ms_kind ms_cell_read(ms_cell cell, ms_commas commas, double *value) {
    if (cell.length == 1 && (unsigned char)(*cell.text - '0') < 10) {
        *value = *cell.text - '0';
        return MS_NUMBER;
    }
    return ms_parse_real(cell.text, cell.length, commas == MS_COMMAS_DECIMAL ? ',' : '.', value)
               ? MS_NUMBER
               : ms_cell_read_slowly(cell, commas, value);
}

/* Whether a value could be a node's id: a whole number, not negative, and exact. */
static inline bool ms_is_id(double value) {
    return value >= 0 && value <= 0x1p53 && value == (double)(int64_t)value;
}

#endif
