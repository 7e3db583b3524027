/* Delimited text as a table: past its comments and titles, with its header told from its rows. */
#ifndef MS_IO_SHEET_SHEET_H
#define MS_IO_SHEET_SHEET_H

#include "io/sheet/sample.h"

#include <modscope/support.h>

#define MS_NO_FIELD SIZE_MAX

typedef struct ms_sheet {
    ms_reader *reader;
    ms_sample sample;
    /* What the sample shows. */
    ms_record titles;      /* one for each field; no cells without a header */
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

/* The first field whose title is one of these words (see ms_cell_is), or MS_NO_FIELD. */
size_t ms_sheet_find(const ms_sheet *sheet, const char *words);
/* The field of this title, or of this number from 1, or MS_NO_FIELD. */
size_t ms_sheet_find_given(const ms_sheet *sheet, const char *given);
/* The field's title, or else its number, which is written into `buffer`. */
ms_cell ms_sheet_call(const ms_sheet *sheet, size_t field, char buffer[MS_NUMBER_SIZE]);
/* How many cells of one or two columns repeat an earlier one. Lack of memory fails the pool. */
size_t ms_sheet_repeats(ms_sheet *sheet, size_t field, size_t other);
/* The failure for a word where the current row needs a number. */
ms_status ms_sheet_refuse_word(const ms_sheet *sheet, size_t field);

/* From header.c. */
/* Takes the first of the rows for the titles, if that is what it holds. */
ms_status ms_sheet_find_header(ms_sheet *sheet, const ms_record *comment);
/* Counts the kinds of cell in each column of the rows, and lists the fields in use. */
void ms_sheet_survey(ms_sheet *sheet);
/* Whether the rows count up by one in this field, as an index does. */
bool ms_sheet_counts(const ms_sheet *sheet, size_t field);
/* Whether the rows' cells in this field are the titles after it, in order. */
bool ms_sheet_lists_titles(ms_sheet *sheet, size_t field);

/* From titles.c. */
/* Finds titles such as source and target among the cells. */
bool ms_find_named_ends(const ms_record *titles, size_t ends[2]);
/* Whether the titles from this field on are such as gene1 and gene2, with no gene3. */
bool ms_are_paired_titles(const ms_record *titles, size_t field);
bool ms_is_name_title(ms_cell title);
/* Whether they begin as those of an export of assignments do. */
bool ms_are_assignment_titles(const ms_record *titles);

/* From text_edges.c and text_grid.c: each reads the rows into the reader's content. */
ms_status ms_sheet_read_edges(ms_sheet *sheet, const size_t ends[2]);
ms_status ms_sheet_read_grid(ms_sheet *sheet);
/* The field that holds the rows' names, or MS_NO_FIELD. */
size_t ms_sheet_name_field(ms_sheet *sheet);

#endif
