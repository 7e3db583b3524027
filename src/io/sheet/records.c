#include "io/sheet/records.h"

#include <stdlib.h>

#include <modscope/support.h>

/* The text of one record, which goes out in as many pieces as the window takes. */
typedef struct spelling {
    const ms_records *records;
    char *text;
    size_t length, sent, capacity;
    int64_t lines; /* ended so far */
    bool ended;
} spelling;

static bool needs_quotes(ms_cell cell) {
    for (uint32_t i = 0; i < cell.length; i++)
        if (cell.text[i] == '"' || (unsigned char)cell.text[i] < ' ')
            return true;
    return cell.length > 0 && cell.quoted;
}

static bool spell_cell(spelling *self, ms_cell cell, char after) {
    if (!MS_RESERVE(self->text, self->capacity, self->length + 2 * (size_t)cell.length + 3))
        return false;
    char *at = self->text + self->length;
    bool quoted = needs_quotes(cell);
    if (quoted)
        *at++ = '"';
    for (uint32_t i = 0; i < cell.length; i++) {
        if (cell.text[i] == '"')
            *at++ = '"';
        self->lines += cell.text[i] == '\n';
        *at++ = cell.text[i];
    }
    if (quoted)
        *at++ = '"';
    *at++ = after;
    self->lines += after == '\n';
    self->length = (size_t)(at - self->text);
    return true;
}

/* Empty lines come first, so that the record keeps its line in messages. */
static ms_status spell_next(spelling *self, ms_context *context) {
    const ms_cell empty = ms_cell_of("");
    ms_record record = {0};
    self->length = self->sent = 0;
    MS_TRY(self->records->next(self->records->state, &record));
    self->ended = record.line == 0;
    bool spelled = true;
    while (spelled && self->lines + 1 < record.line)
        spelled = spell_cell(self, empty, '\n');
    size_t width = self->ended ? 0 : MS_MAX(MS_MAX(record.count, self->records->width), 1);
    for (size_t i = 0; spelled && i < width; i++)
        spelled = spell_cell(self, i < record.count ? record.cells[i] : empty,
                             i + 1 < width ? MS_RECORDS_SEPARATOR : '\n');
    return spelled ? MS_OK : MS_FAIL_MEMORY(context);
}

static ms_status pull_records(ms_source *source, char *bytes, size_t room, size_t *count) {
    spelling *self = source->state;
    MS_TRY(ms_check_cancelled(source->context));
    while (*count < room && !self->ended) {
        if (self->sent == self->length)
            MS_TRY(spell_next(self, source->context));
        size_t piece = MS_MIN(self->length - self->sent, room - *count);
        if (piece)
            memcpy(bytes + *count, self->text + self->sent, piece);
        self->sent += piece;
        *count += piece;
    }
    return MS_OK;
}

ms_status ms_with_records(ms_reader *reader, const ms_records *records,
                          ms_status (*use)(ms_reader *reader, void *data), void *data) {
    spelling state = {.records = records};
    ms_source *own = reader->source;
    ms_source text = {.name = own->name,
                      .size = -1,
                      .context = reader->context,
                      .pull = pull_records,
                      .state = &state};
    reader->source = &text;
    reader->line = &text.line;
    reader->records = records;
    ms_status status = ms_source_fill(&text, 1);
    if (status == MS_OK)
        status = use(reader, data);
    reader->source = own;
    reader->line = &own->line;
    reader->records = NULL;
    ms_source_close(&text);
    free(state.text);
    return status;
}
