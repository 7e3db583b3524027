/* Excel's .xlsx: a zip archive of XML, which holds sheets, and the strings and styles they share.
 */
#ifndef MS_IO_FORMATS_WORKBOOK_H
#define MS_IO_FORMATS_WORKBOOK_H

#include "io/formats/xml_stream.h"
#include "io/formats/zipped.h"

/* A cell that has a value. Both of its coordinates count from 0. */
typedef struct ms_sheet_cell {
    int32_t row, column;
    int32_t text; /* among the workbook's texts */
} ms_sheet_cell;

typedef struct ms_workbook {
    ms_reader *reader;
    zip_t *archive;
    int64_t parsed;        /* the bytes of all members so far */
    bool counts_from_1904; /* its dates */
    bool *is_date;         /* for each style */
    size_t styles, style_capacity;
    ms_names *texts; /* the shared strings, and then the other values of the cells */
    int32_t shared;
    ms_sheet_cell *cells; /* of one sheet, in rising order */
    size_t cell_count, cell_capacity;
} ms_workbook;

/* Parses a member of the archive. A stream that ends in MS_DONE has seen enough, and succeeds. */
ms_status ms_workbook_parse(ms_workbook *book, const char *path, ms_xml_stream *stream);

/* From workbook_styles.c. */
ms_status ms_workbook_read_styles(ms_workbook *book, const char *path);
enum { MS_DATE_SIZE = 40 };
/* Writes a number of days as a date, a time or both, as ISO 8601 does; or returns false. */
bool ms_workbook_spell_date(const ms_workbook *book, double days, char text[MS_DATE_SIZE]);

/* From workbook_cells.c. */
ms_status ms_workbook_read_strings(ms_workbook *book, const char *path);
ms_status ms_workbook_read_cells(ms_workbook *book, const char *path);
/* A table has two rows of several cells. Mere lines are often remarks about another sheet. */
typedef enum ms_sheet_kind { MS_SHEET_EMPTY, MS_SHEET_LINES, MS_SHEET_TABLE } ms_sheet_kind;
ms_status ms_workbook_survey(ms_workbook *book, const char *path, ms_sheet_kind *kind);

#endif
