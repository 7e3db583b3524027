/* Annotations of nodes from the columns of an edge list that describe its ends. */
#ifndef MS_IO_SHEET_END_NOTES_H
#define MS_IO_SHEET_END_NOTES_H

#include "io/sheet/roles.h"

/* Start from {0}. Each node keeps what the first row that has it says. */
typedef struct ms_end_notes {
    const ms_sheet_roles *roles;
    ms_names *ids;  /* in the order of the rows of the content's annotations */
    ms_names *pair; /* those of the row being read */
    uint8_t *seen;  /* for each id, a bit for each end at which it has been */
    size_t capacity;
} ms_end_notes;

ms_status ms_end_notes_begin(const ms_sheet_roles *roles, ms_end_notes *notes);
ms_status ms_end_notes_read(ms_end_notes *notes, const ms_record *record);
/* Brings the annotations into the order of the content's nodes. */
ms_status ms_end_notes_finish(ms_end_notes *notes);
void ms_end_notes_release(ms_end_notes *notes);

#endif
