#include "io/sheet/end_notes.h"

#include <stdlib.h>

ms_status ms_end_notes_begin(const ms_sheet_roles *roles, ms_end_notes *notes) {
    const ms_sheet *sheet = roles->sheet;
    notes->roles = roles;
    for (size_t i = 0; i < roles->end_note_count; i++) {
        const ms_end_note *note = &roles->end_notes[i];
        ms_cell title = ms_sheet_title(sheet, note->field);
        if (note->twin != MS_NO_FIELD)
            title = ms_shared_title(title, ms_sheet_title(sheet, note->twin));
        MS_TRY(ms_sheet_add_annotation(sheet, note->field, title));
    }
    notes->ids = ms_names_new();
    return notes->ids ? MS_OK : MS_FAIL_MEMORY(sheet->reader->context);
}

static bool put_notes(const ms_sheet_roles *roles, const ms_record *record, int end, int32_t row) {
    bool put = true;
    for (size_t i = 0; put && i < roles->end_note_count; i++) {
        const ms_end_note *note = &roles->end_notes[i];
        size_t field = note->end == end ? note->field : note->twin;
        put = field == MS_NO_FIELD ||
              ms_builder_put_text(roles->sheet->reader->content.annotations, (int32_t)i, row,
                                  ms_record_at(record, field));
    }
    return put;
}

ms_status ms_end_notes_read(ms_end_notes *notes, const ms_record *record) {
    const ms_sheet_roles *roles = notes->roles;
    const ms_reader *reader = roles->sheet->reader;
    if (notes->pair)
        notes->pair->count = 0;
    for (int end = 0; end < 2; end++)
        MS_TRY(ms_add_name(reader, &notes->pair, ms_record_at(record, roles->ends[end]),
                           record->line));
    size_t known = (size_t)notes->ids->count;
    int32_t rows[2];
    if (!ms_names_intern(notes->ids, notes->pair, rows) ||
        !MS_RESERVE(notes->seen, notes->capacity, known + 2))
        return MS_FAIL_MEMORY(reader->context);
    memset(notes->seen + known, 0, 2);
    for (int end = 0; end < 2; end++) {
        if (!(notes->seen[rows[end]] & 1 << end) && !put_notes(roles, record, end, rows[end]))
            return MS_FAIL_MEMORY(reader->context);
        notes->seen[rows[end]] |= 1 << end;
    }
    return MS_OK;
}

ms_status ms_end_notes_finish(ms_end_notes *notes) {
    ms_reader *reader = notes->roles->sheet->reader;
    ms_content *content = &reader->content;
    if (!content->annotations)
        return MS_OK;
    int32_t *rows = ms_allocate((size_t)content->rows, sizeof *rows);
    for (int32_t node = 0; rows && node < content->rows; node++)
        rows[node] = ms_names_find(notes->ids, ms_names_get(content->row_names, node));
    bool kept = rows && ms_builder_keep(content->annotations, rows, content->rows);
    free(rows);
    return kept ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

void ms_end_notes_release(ms_end_notes *notes) {
    ms_names_free(notes->ids);
    ms_names_free(notes->pair);
    free(notes->seen);
}
