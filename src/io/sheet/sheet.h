/* Delimited text as a table: past its comments and titles, with its header told from its rows. */
#ifndef MS_IO_SHEET_SHEET_H
#define MS_IO_SHEET_SHEET_H

#include "io/sheet/sample.h"
#include "io/sheet/titles.h"

#include <modscope/support.h>

#define MS_NO_FIELD SIZE_MAX

/* What the first line of a file of KONECT declares. */
typedef enum ms_konect {
    MS_KONECT_NONE,
    MS_KONECT_UNDIRECTED,
    MS_KONECT_DIRECTED,
    MS_KONECT_BIPARTITE
} ms_konect;

typedef struct ms_sheet {
    ms_reader *reader;
    ms_sample sample;
    /* What the sample shows. */
    ms_record titles;        /* one for each field; no cells without a header */
    const ms_record *levels; /* the rows that the titles are joined from, if there are several */
    size_t level_count;
    size_t index_levels; /* the leading fields that such a header calls its index */
    ms_konect konect;
    const ms_record *rows; /* its data rows */
    size_t row_count;
    size_t width;      /* the fields of a row */
    size_t needed;     /* those up to the last that is ever filled */
    int step;          /* each row of a ragged triangle is this much longer; otherwise 0 */
    ms_kinds *columns; /* for each field */
    size_t *used;      /* the fields that are filled in the header or in some row */
    size_t used_count;
    bool marks_are_names; /* a row may begin with # or % */
    /* The row being read. */
    ms_splitter splitter;
    bool keep_empty_rows;
    int64_t first_line, model_line, footer_line, comments;
    ms_pool pool;
} ms_sheet;

/* Consumes nothing. Close the sheet even on failure. It may have no rows. */
ms_status ms_sheet_open(ms_reader *reader, ms_sheet *sheet);
/* Reads the next data row, of the right length, into splitter.record. At the end its line is 0. */
ms_status ms_sheet_next(ms_sheet *sheet);
void ms_sheet_close(ms_sheet *sheet);
/* Says how the text is separated, and names the format after that. */
void ms_sheet_describe(ms_sheet *sheet);

static inline ms_cell ms_sheet_title(const ms_sheet *sheet, size_t field) {
    return ms_record_at(&sheet->titles, field);
}

static inline bool ms_sheet_is_text(const ms_sheet *sheet, size_t field) {
    return sheet->columns[field].of[MS_WORD] > sheet->columns[field].of[MS_NUMBER];
}

/* Whether the file declares that the field holds classes or text. */
bool ms_sheet_is_nominal(const ms_sheet *sheet, size_t field);

static inline bool ms_sheet_is_filled(const ms_sheet *sheet, size_t field) {
    return sheet->columns[field].of[MS_EMPTY] < sheet->row_count ||
           ms_sheet_title(sheet, field).length;
}

/* From fields.c. */
/* The first field whose title is one of these words (see ms_cell_is), or MS_NO_FIELD. */
size_t ms_sheet_find(const ms_sheet *sheet, const char *words);
/* The field of this title, or of this number from 1, which may follow a #; or MS_NO_FIELD. */
size_t ms_sheet_find_called(const ms_sheet *sheet, ms_cell given);

static inline size_t ms_sheet_find_given(const ms_sheet *sheet, const char *given) {
    return ms_sheet_find_called(sheet, ms_cell_of(given));
}

/* Offers the field as a choice for this option. */
void ms_sheet_offer(const ms_sheet *sheet, const char *option, size_t field);
/* The field's title, or else its number, which is written into `buffer`. */
ms_cell ms_sheet_call(const ms_sheet *sheet, size_t field, char buffer[MS_NUMBER_SIZE]);
/* Adds an annotation of the rows or nodes for this field, which is numbered if `title` is empty. */
ms_status ms_sheet_add_annotation(const ms_sheet *sheet, size_t field, ms_cell title);

/* From cures.c. */
/* Takes empty cells off the end of a row that is not of the sheet's width, or refuses it. */
ms_status ms_sheet_check_length(const ms_sheet *sheet, ms_record *record);
/* The failure for a word where the current row needs a number. It offers `option`, unless that is
 * NULL, with this value or else for the field. */
ms_status ms_sheet_refuse_word(const ms_sheet *sheet, size_t field, const char *option,
                               const char *value);

/* From survey.c. Lack of memory fails the pool. */
/* Counts the kinds of cell in each column of the rows, and lists the fields in use. */
void ms_sheet_survey(ms_sheet *sheet);
/* NaN unless the cell is a number. */
double ms_sheet_value(const ms_sheet *sheet, const ms_record *record, size_t field);
/* Numbers the cells of one column, and then of any other, by their text. NULL without memory. */
int32_t *ms_sheet_codes(ms_sheet *sheet, size_t field, size_t other, int32_t *distinct);
/* How many cells of one or two columns repeat an earlier one. */
size_t ms_sheet_repeats(ms_sheet *sheet, size_t field, size_t other);
/* Whether half of its cells or more are repeats. */
bool ms_sheet_holds_classes(ms_sheet *sheet, size_t field);
/* Whether every cell is a date such as 2024-03-01, or a Unix time. */
bool ms_sheet_holds_dates(const ms_sheet *sheet, size_t field);
/* The interval on whose multiples a column rises, or 0 if it falls anywhere or never rises. */
double ms_sheet_rising_tick(const ms_sheet *sheet, size_t field);

/* From header.c. */
/* Takes the first of the rows for the titles, if that is what it holds. */
ms_status ms_sheet_find_header(ms_sheet *sheet, const ms_record *comment);
/* Whether the rows count up by one in this field, as an index does. */
bool ms_sheet_counts(const ms_sheet *sheet, size_t field);
/* Whether the rows' cells in this field are the titles after it, in order. */
bool ms_sheet_lists_titles(ms_sheet *sheet, size_t field);

/* From levels.c. Takes the first rows for the titles, if they are a header of several rows. */
ms_status ms_sheet_find_levels(ms_sheet *sheet);

/* From grid_roles.c. The field that holds the rows' names, or MS_NO_FIELD. */
size_t ms_sheet_name_field(ms_sheet *sheet);

#endif
