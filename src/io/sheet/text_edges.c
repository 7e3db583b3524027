/* The rows of a sheet as edges. */
#include <stdio.h>

#include "base/numeric.h"
#include "dataset/edge_buffer.h"
#include "io/sheet/sheet.h"

typedef struct edge_fields {
    const size_t *ends;
    size_t weight, direction; /* each may be MS_NO_FIELD */
    bool dictionary;          /* the weight is inside {'weight': 2} */
    size_t found;             /* dictionaries that had the weight */
} edge_fields;

/* Untitled columns beside titled ones are an index. */
static bool may_be_weight(const ms_sheet *sheet, const edge_fields *fields, size_t field) {
    ms_cell title = ms_sheet_title(sheet, field);
    return field != fields->ends[0] && field != fields->ends[1] && field != fields->direction &&
           !ms_sheet_is_text(sheet, field) && sheet->columns[field].of[MS_NUMBER] > 0 &&
           (title.length || field > fields->ends[1]) &&
           !ms_cell_is(title, "id|key|index|unnamed: 0|label|time|timestamp|date|year");
}

static ms_status ask_for_weight(const ms_sheet *sheet, const edge_fields *fields) {
    ms_context *context = sheet->reader->context;
    const char *given = sheet->reader->options->weight;
    char list[400] = "";
    char number[MS_NUMBER_SIZE];
    for (size_t field = 0; field < sheet->width; field++)
        if (may_be_weight(sheet, fields, field))
            ms_list_word(list, sizeof list, ms_sheet_call(sheet, field, number));
    ms_status status =
        given ? MS_ASK(context, 0, "there is no column %s for `weight`; those of numbers are: %s",
                       given, *list ? list : "none")
              : MS_ASK(context, 0,
                       "the weight may be any of the columns %s; choose with `weight=COLUMN` or "
                       "`weight=none`, or use `as=features`",
                       list);
    for (size_t field = 0; field < sheet->width; field++)
        if (may_be_weight(sheet, fields, field) && context->error.choice_count < MS_MAX_CHOICES - 2)
            ms_offer_cell(context, "weight", ms_sheet_call(sheet, field, number));
    ms_offer_choice(context, "weight", "none");
    return ms_offer_readings(status, given ? "" : "features", context);
}

static ms_status choose_weight(const ms_sheet *sheet, edge_fields *fields) {
    const char *given = sheet->reader->options->weight;
    fields->weight = MS_NO_FIELD;
    if (ms_is_unweighted(sheet->reader->options))
        return MS_OK;
    fields->dictionary = sheet->width == 3 && ms_cell_is_dictionary(ms_record_at(sheet->rows, 2));
    fields->weight = fields->dictionary ? 2
                     : given            ? ms_sheet_find_given(sheet, given)
                                        : ms_sheet_find(sheet, "weight|weights");
    if (fields->weight != MS_NO_FIELD)
        return MS_OK;
    size_t candidates = 0;
    for (size_t field = 0; field < sheet->width; field++)
        if (may_be_weight(sheet, fields, field)) {
            fields->weight = field;
            candidates++;
        }
    return given || candidates > 1 ? ask_for_weight(sheet, fields) : MS_OK;
}

static void describe(const ms_sheet *sheet, const edge_fields *fields) {
    char numbers[2][MS_NUMBER_SIZE];
    ms_cell from = ms_sheet_call(sheet, fields->ends[0], numbers[0]);
    ms_cell to = ms_sheet_call(sheet, fields->ends[1], numbers[1]);
    ms_detail(sheet->reader, "%sends in columns %.*s and %.*s",
              sheet->titles.cells ? "" : "no header, ", MS_CELL(from), MS_CELL(to));
    if (fields->weight == MS_NO_FIELD || (fields->dictionary && !fields->found)) {
        ms_detail(sheet->reader, "unweighted");
    } else {
        ms_cell weight = ms_sheet_call(sheet, fields->weight, numbers[0]);
        ms_detail(sheet->reader, "weights in column %.*s", MS_CELL(weight));
    }
    char unused[200] = "";
    for (size_t u = 0; u < sheet->used_count; u++) {
        size_t field = sheet->used[u];
        if (field != fields->ends[0] && field != fields->ends[1] && field != fields->weight &&
            field != fields->direction)
            ms_list_word(unused, sizeof unused, ms_sheet_call(sheet, field, numbers[0]));
    }
    if (*unused)
        ms_note(sheet->reader, "left out the columns: %s", unused);
}

/* Finds the value after 'key': and takes it out of any np.float64( ). An absent key weighs 1. */
static ms_status read_dictionary(const ms_reader *reader, ms_cell cell, edge_fields *fields,
                                 double *weight) {
    char key[128];
    snprintf(key, sizeof key,
             "'%s':", reader->options->weight ? reader->options->weight : "weight");
    const char *at = memmem(cell.text, cell.length, key, strlen(key));
    if (!at)
        return MS_OK;
    fields->found++;
    const char *end = at += strlen(key);
    for (; end < cell.text + cell.length && !strchr(",})", *end); end++)
        at = *end == '(' || *end == ' ' || (*end == '\'' && end == at) ? end + 1 : at;
    end -= end > at && end[-1] == '\'';
    return ms_read_weight(reader, (ms_cell){at, (uint32_t)(end - at), false}, weight);
}

static ms_status read_rows(ms_sheet *sheet, edge_fields *fields, ms_edge_buffer *list) {
    const ms_record *record = &sheet->splitter.record;
    for (;;) {
        MS_TRY(ms_sheet_next(sheet));
        if (!record->line)
            return MS_OK;
        double weight = 1;
        ms_cell cell = ms_record_at(record, fields->weight);
        if (fields->dictionary)
            MS_TRY(read_dictionary(sheet->reader, cell, fields, &weight));
        else if (fields->weight != MS_NO_FIELD &&
                 ms_cell_read(cell, sheet->sample.commas, &weight) == MS_WORD)
            return ms_sheet_refuse_word(sheet, fields->weight);
        ms_cell from = ms_record_at(record, fields->ends[0]);
        ms_cell to = ms_record_at(record, fields->ends[1]);
        bool directed = fields->direction != MS_NO_FIELD &&
                        ms_cell_is(ms_record_at(record, fields->direction), "directed|true");
        MS_TRY(ms_edge_buffer_add(list, from, to, weight, directed));
    }
}

ms_status ms_sheet_read_edges(ms_sheet *sheet, const size_t ends[2]) {
    edge_fields fields = {.ends = ends, .direction = ms_sheet_find(sheet, "type")};
    if (fields.direction == MS_NO_FIELD ||
        !ms_cell_is(ms_record_at(sheet->rows, fields.direction), "directed|undirected|mutual"))
        fields.direction = ms_sheet_find(sheet, "directed");
    MS_TRY(choose_weight(sheet, &fields));
    ms_edge_buffer list = {.reader = sheet->reader, .numbered = true};
    for (int end = 0; end < 2; end++)
        list.numbered &=
            !sheet->columns[ends[end]].of[MS_WORD] && !sheet->columns[ends[end]].fractions;
    ms_status status = read_rows(sheet, &fields, &list);
    const char *given = sheet->reader->options->weight;
    if (status == MS_OK && fields.dictionary && given && !fields.found)
        status = MS_REFUSE(sheet->reader->context, 0, "no edge has the attribute %s", given);
    if (status == MS_OK) {
        describe(sheet, &fields);
        status = ms_edge_buffer_finish(&list, NULL);
    }
    ms_edge_buffer_release(&list);
    return status;
}
