/* The rows of a sheet as edges. */
#include <stdio.h>

#include "base/numeric.h"
#include "dataset/edge_buffer.h"
#include "io/sheet/end_notes.h"

typedef struct edge_reading {
    const ms_sheet_roles *roles;
    ms_edge_buffer list;
    ms_end_notes notes;
    bool dictionary;   /* the weight is inside {'weight': 2} */
    bool reads_layers; /* times that will be pooled need not be looked at */
    bool plain;        /* a row says no more than its ends and its weight */
    size_t rows;
    size_t found;     /* dictionaries that had the weight */
    size_t unweighed; /* rows that end before their weight */
    size_t lone;      /* rows with an empty end */
} edge_reading;

static void describe(const edge_reading *self) {
    const ms_sheet_roles *roles = self->roles;
    const ms_sheet *sheet = roles->sheet;
    ms_reader *reader = sheet->reader;
    char numbers[2][MS_NUMBER_SIZE];
    ms_cell from = ms_sheet_call(sheet, roles->ends[0], numbers[0]);
    ms_cell to = ms_sheet_call(sheet, roles->ends[1], numbers[1]);
    ms_detail(reader, "%sends in columns %.*s and %.*s",
              sheet->konect         ? "KONECT, "
              : sheet->titles.cells ? ""
                                    : "no header, ",
              MS_CELL(from), MS_CELL(to));
    if (roles->weight == MS_NO_FIELD || (self->dictionary && !self->found)) {
        ms_detail(reader, "unweighted");
    } else {
        ms_cell weight = ms_sheet_call(sheet, roles->weight, numbers[0]);
        ms_detail(reader, "weights in column %.*s", MS_CELL(weight));
    }
    if (roles->layer != MS_NO_FIELD) {
        ms_cell layer = ms_sheet_call(sheet, roles->layer, numbers[0]);
        ms_detail(reader, "%s in column %.*s",
                  roles->layer_kind == MS_LAYERS_TIMES ? "times" : "layers", MS_CELL(layer));
        if (!self->reads_layers)
            ms_note(reader, "pooled the times in column %.*s, which `layers=ordered` keeps apart",
                    MS_CELL(layer));
    }
    if (self->unweighed)
        ms_note(reader, "gave %lld edge%s the weight 1, for lack of one",
                MS_PLURAL(self->unweighed));
    if (self->lone)
        ms_note(reader, "took %lld row%s with an empty end for no edge", MS_PLURAL(self->lone));
}

/* Finds the value after 'key': and takes it out of any np.float64( ). An absent key weighs 1. */
static ms_status read_dictionary(edge_reading *self, ms_cell cell, double *weight) {
    const ms_reader *reader = self->list.reader;
    const char *given = reader->options->weight;
    char key[128];
    snprintf(key, sizeof key, "'%s':", given && strcmp(given, "3") != 0 ? given : "weight");
    const char *at = memmem(cell.text, cell.length, key, strlen(key));
    if (!at)
        return MS_OK;
    self->found++;
    const char *end = at += strlen(key);
    for (; end < cell.text + cell.length && !strchr(",})", *end); end++)
        at = *end == '(' || *end == ' ' || (*end == '\'' && end == at) ? end + 1 : at;
    end -= end > at && end[-1] == '\'';
    return ms_read_weight(reader, (ms_cell){at, (uint32_t)(end - at), false}, weight);
}

static ms_status read_weight(edge_reading *self, const ms_record *record, double *weight) {
    const ms_sheet *sheet = self->roles->sheet;
    size_t field = self->roles->weight;
    if (field >= record->count) {
        self->unweighed++;
        return MS_OK;
    }
    if (self->dictionary)
        return read_dictionary(self, record->cells[field], weight);
    return ms_cell_read(record->cells[field], sheet->sample.commas, weight) == MS_WORD
               ? ms_sheet_refuse_word(sheet, field, "weight", "none")
               : MS_OK;
}

/* The row has an empty end. One that is called Total is no node either. */
static ms_status add_lone(edge_reading *self, ms_cell id) {
    self->lone++;
    return id.length && !ms_is_total_title(id) ? ms_edge_buffer_add_lone(&self->list, id) : MS_OK;
}

static ms_status read_row(edge_reading *self, const ms_record *record) {
    const ms_sheet_roles *roles = self->roles;
    ms_cell from = ms_record_at(record, roles->ends[0]);
    ms_cell to = ms_record_at(record, roles->ends[1]);
    double weight = 1;
    if (roles->weight != MS_NO_FIELD)
        MS_TRY(read_weight(self, record, &weight));
    if (self->plain && from.length && to.length)
        return ms_edge_buffer_add(&self->list, from, to, weight, false);
    if (roles->end_note_count)
        MS_TRY(ms_end_notes_read(&self->notes, record));
    if (!from.length || !to.length)
        return add_lone(self, from.length ? from : to);
    if (self->reads_layers)
        MS_TRY(ms_edge_buffer_enter_layer(&self->list, roles->layer_kind,
                                          ms_record_at(record, roles->layer)));
    bool directed = roles->direction == MS_NO_FIELD
                        ? roles->sheet->konect == MS_KONECT_DIRECTED
                        : ms_cell_is(ms_record_at(record, roles->direction), "directed|true");
    return ms_edge_buffer_add(&self->list, from, to, weight, directed);
}

/* Many programs begin with the number of nodes, or of rows and columns, and that of the edges. */
static bool begins_with_size(const edge_reading *self) {
    enum { LEAST_EDGES = 5 };
    const ms_sheet *sheet = self->roles->sheet;
    if (sheet->width > 3 || sheet->titles.cells || self->rows <= LEAST_EDGES ||
        ms_sheet_value(sheet, sheet->rows, sheet->width - 1) != (double)(self->rows - 1))
        return false;
    for (size_t end = 0; end < 2; end++) {
        double bound = ms_sheet_value(sheet, sheet->rows, sheet->width == 3 ? end : 0);
        for (size_t r = 1; r < sheet->row_count; r++)
            if (!(ms_sheet_value(sheet, &sheet->rows[r], end) <= bound))
                return false;
    }
    return true;
}

static ms_status read_edges(edge_reading *self) {
    const ms_sheet_roles *roles = self->roles;
    ms_sheet *sheet = roles->sheet;
    ms_reader *reader = sheet->reader;
    const ms_record *record = &sheet->splitter.record;
    MS_TRY(ms_end_notes_begin(roles, &self->notes));
    for (;; self->rows++) {
        MS_TRY(ms_sheet_next(sheet));
        if (!record->line)
            break;
        MS_TRY(read_row(self, record));
    }
    const char *given = reader->options->weight;
    if (self->dictionary && given && !self->found)
        return ms_offer_value(MS_ASK(reader->context, 0,
                                     "no edge has the attribute %s; name another, or use "
                                     "`weight=none`",
                                     given),
                              "weight", "none", reader->context);
    if (roles->guessed && begins_with_size(self))
        return ms_ask_about_size(sheet);
    describe(self);
    MS_TRY(ms_edge_buffer_finish(&self->list, NULL));
    MS_TRY(ms_drop_absent_ends(reader, roles->weight != MS_NO_FIELD));
    if (roles->guessed)
        MS_TRY(ms_check_ids_recur(reader));
    reader->content.ends_apart = sheet->konect == MS_KONECT_BIPARTITE;
    return ms_end_notes_finish(&self->notes);
}

ms_status ms_sheet_read_edges(const ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    const ms_load_options *options = sheet->reader->options;
    edge_reading self = {
        .roles = roles,
        .list = {.reader = sheet->reader, .numbered = true},
        .dictionary = ms_cell_is_dictionary(ms_record_at(sheet->rows, roles->weight)),
        .reads_layers = roles->layer != MS_NO_FIELD && (roles->layer_kind != MS_LAYERS_TIMES ||
                                                        options->layered || options->relation)};
    for (int end = 0; end < 2; end++) {
        const ms_kinds *column = &sheet->columns[roles->ends[end]];
        self.list.numbered &= !column->of[MS_WORD] && !column->fractions;
    }
    self.plain = !roles->end_note_count && !self.reads_layers && roles->direction == MS_NO_FIELD &&
                 sheet->konect != MS_KONECT_DIRECTED;
    if (options->ends || sheet->konect)
        sheet->needed = MS_MAX(roles->ends[0], roles->ends[1]) + 1;
    ms_status status = read_edges(&self);
    ms_edge_buffer_release(&self.list);
    ms_end_notes_release(&self.notes);
    return status;
}
