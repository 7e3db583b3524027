/* The formats that hold a table: delimited text, and those that are presented as if they were. */
#ifndef MS_IO_FORMATS_TABLES_H
#define MS_IO_FORMATS_TABLES_H

#include "io/sheet/records.h"
#include "io/sheet/sheet.h"

typedef ms_status ms_table_use(ms_reader *reader, void *data);

/* Also those that have no signature, and so may be a table that looks like them. */
bool ms_may_be_table(const ms_format *format);
/* Calls `use` with the table as an open sheet. Any other format is taken for delimited text. */
ms_status ms_with_sheet(ms_reader *reader, const ms_format *format,
                        ms_status (*use)(ms_sheet *sheet, void *data), void *data);
/* Reads the table into the content. */
ms_table_use ms_read_as_delimited;

/* These two call `use` while the reader's source gives the table, as ms_with_records does. */
ms_status ms_with_arff(ms_reader *reader, ms_table_use *use, void *data);
/* Of several sheets, `variable` names one. Without it the first that holds a table is taken;
 * but several such are asked about if `may_ask`. */
ms_status ms_with_workbook(ms_reader *reader, bool may_ask, ms_table_use *use, void *data);

#endif
