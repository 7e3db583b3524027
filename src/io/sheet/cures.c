/* What a sheet is refused for or asked about, each with the setting that cures it. */
#include <stdio.h>

#include "io/sheet/roles.h"

/* Some lists give a weight only where it is not 1. */
static bool has_optional_weight(const ms_sheet *sheet, const ms_record *record) {
    const ms_record *longer = record->count == 3 ? record : &sheet->rows[0];
    for (size_t r = 1; longer->count != 3 && r < sheet->row_count; r++)
        longer = &sheet->rows[r];
    return MS_MIN(record->count, sheet->width) == 2 && MS_MAX(record->count, sheet->width) == 3 &&
           record->line <= sheet->rows[sheet->row_count - 1].line && longer->count == 3 &&
           ms_cell_kind(longer->cells[2], sheet->sample.commas) == MS_NUMBER;
}

static ms_status refuse_preamble(const ms_sheet *sheet, const ms_record *record) {
    ms_context *context = sheet->reader->context;
    char line[MS_NUMBER_SIZE];
    snprintf(line, sizeof line, "%lld", (long long)record->line);
    return ms_offer_value(
        MS_REFUSE(context, record->line,
                  "found %lld field%s, expected %zu as in line %lld; if the table "
                  "begins below this line, use `skip=%s`",
                  MS_PLURAL(record->count), sheet->width, (long long)sheet->model_line, line),
        "skip", line, context);
}

ms_status ms_sheet_check_length(const ms_sheet *sheet, ms_record *record) {
    bool blanks = sheet->sample.separator == MS_BLANKS;
    while (record->count > sheet->width && !record->cells[record->count - 1].length)
        record->count--;
    if (record->count >= sheet->needed && record->count <= sheet->width)
        return MS_OK;
    if (record->line == sheet->rows->line && 2 * record->count < sheet->width)
        return refuse_preamble(sheet, record);
    bool optional = has_optional_weight(sheet, record);
    const char *cure = "correct the line";
    if (optional)
        cure = "if edges without a weight weigh 1, say so with `ends=1,2`";
    else if (blanks && ms_kinds_of_record(record, sheet->sample.commas).of[MS_WORD])
        cure = "if names contain spaces, quote them or separate the fields by tabs; if these are "
               "adjacency lists, name the file .adjlist";
    else if (blanks && !sheet->titles.cells)
        cure = "correct the line, or name the file .adjlist if it holds adjacency lists";
    ms_status status =
        MS_REFUSE(sheet->reader->context, record->line,
                  "found %lld field%s, expected %zu: line %lld has %zu and line %lld has %zu; %s",
                  MS_PLURAL(record->count), sheet->width, (long long)record->line, record->count,
                  (long long)sheet->model_line, sheet->width, cure);
    return optional ? ms_offer_value(status, "ends", "1,2", sheet->reader->context) : status;
}

ms_status ms_sheet_refuse_word(const ms_sheet *sheet, size_t field, const char *option,
                               const char *value) {
    ms_context *context = sheet->reader->context;
    const ms_record *record = &sheet->splitter.record;
    ms_cell title = sheet->step ? ms_cell_of("") : ms_sheet_title(sheet, field);
    char number[MS_NUMBER_SIZE];
    char cure[2 * MS_NUMBER_SIZE] = "";
    snprintf(number, sizeof number, "#%zu", field + 1);
    if (!value)
        value = number + (ms_sheet_find_given(sheet, number + 1) == field);
    if (option)
        snprintf(cure, sizeof cure, ", or use `%s=%s`", option, value);
    ms_status status =
        MS_REFUSE(context, record->line,
                  "field %zu%s%.*s%s holds \"%.*s\", which is not a number; correct it%s",
                  field + 1, title.length ? " (" : "", MS_CELL(title), title.length ? ")" : "",
                  MS_CELL(record->cells[field]), cure);
    return option ? ms_offer_value(status, option, value, context) : status;
}

ms_status ms_ask_about_size(const ms_sheet *sheet) {
    ms_context *context = sheet->reader->context;
    char line[MS_NUMBER_SIZE];
    snprintf(line, sizeof line, "%lld", (long long)sheet->rows->line);
    ms_status status =
        MS_ASK(context, sheet->rows->line,
               "this line may be the size, and no edge: its last number counts the "
               "lines below; choose with `skip=%s` or `as=edges`%s",
               line, sheet->width == 3 ? ", or name the file .mtx if it is Matrix Market" : "");
    ms_offer_choice(context, "skip", line);
    return ms_offer_readings(status, "edges", context);
}

static ms_status ask_about_contacts(const ms_sheet_roles *roles) {
    ms_context *context = roles->sheet->reader->context;
    const size_t *ends = roles->ends;
    char pairs[2][2 * MS_NUMBER_SIZE];
    size_t time = roles->lead;
    snprintf(pairs[0], sizeof pairs[0], "%zu,%zu", ends[0] + 1, ends[1] + 1);
    snprintf(pairs[1], sizeof pairs[1], "%zu,%zu", time + 1, ends[0] + 1);
    ms_status status = MS_ASK(context, 0,
                              "column %zu may hold the times of edges, their sources, or the times "
                              "of measurements; choose with `ends=%s`, `ends=%s` or `as=features`",
                              time + 1, pairs[0], pairs[1]);
    ms_offer_choice(context, "ends", pairs[0]);
    ms_offer_choice(context, "ends", pairs[1]);
    return ms_offer_readings(status, "features", context);
}

/* Whether that answer would work. */
static bool may_be_features(const ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    const ms_load_options *options = sheet->reader->options;
    bool numeric = false;
    for (size_t field = 0; field < sheet->width; field++)
        numeric |= sheet->columns[field].of[MS_NUMBER] > sheet->columns[field].of[MS_WORD];
    return numeric && !options->weight && !options->layer && !options->repeats;
}

static ms_status ask_about_sides(const ms_sheet_roles *roles) {
    ms_context *context = roles->sheet->reader->context;
    bool features = may_be_features(roles);
    return ms_offer_readings(MS_ASK(context, 0,
                                    "the first two columns hold ids, of one kind of node or of "
                                    "two; choose with `as=edges` or `as=bipartite`%s",
                                    features ? ", or use `as=features`" : ""),
                             features ? "edges|bipartite|features" : "edges|bipartite", context);
}

static ms_status ask_about_layers(const ms_sheet_roles *roles) {
    ms_context *context = roles->sheet->reader->context;
    char layer[MS_NUMBER_SIZE];
    char ends[2 * MS_NUMBER_SIZE];
    snprintf(layer, sizeof layer, "%zu", roles->lead + 1);
    snprintf(ends, sizeof ends, "%zu,%zu", roles->lead + 1, roles->ends[0] + 1);
    bool features = may_be_features(roles);
    ms_status status = MS_ASK(context, 0,
                              "column %s may hold the layers of edges, or their sources; choose "
                              "with `layer=%s` or `ends=%s`%s",
                              layer, layer, ends, features ? ", or use `as=features`" : "");
    ms_offer_choice(context, "layer", layer);
    ms_offer_choice(context, "ends", ends);
    return ms_offer_readings(status, features ? "features" : "", context);
}

static ms_status ask_about_ends(const ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    ms_context *context = sheet->reader->context;
    char numbers[2][MS_NUMBER_SIZE];
    char ends[2 * MS_NUMBER_SIZE];
    ms_cell from = ms_sheet_call(sheet, roles->ends[0], numbers[0]);
    ms_cell to = ms_sheet_call(sheet, roles->ends[1], numbers[1]);
    snprintf(ends, sizeof ends, "%zu,%zu", roles->ends[0] + 1, roles->ends[1] + 1);
    bool features = may_be_features(roles);
    ms_status status =
        MS_ASK(context, 0,
               "the columns %.*s and %.*s share their ids, as the ends of edges do; "
               "say so with `ends=%s`, or name two others%s",
               MS_CELL(from), MS_CELL(to), ends, features ? ", or use `as=features`" : "");
    ms_offer_choice(context, "ends", ends);
    return ms_offer_readings(status, features ? "features" : "", context);
}

ms_status ms_ask_about_text(const ms_sheet_roles *roles) {
    ms_context *context = roles->sheet->reader->context;
    char features[200] = "";
    ms_list_role(roles, MS_ROLE_FEATURE, features, sizeof features);
    return ms_offer_readings(MS_ASK(context, 0,
                                    "the table is mostly text, and its only features would be the "
                                    "columns %s; take them with `as=features`, or name the ends of "
                                    "edges with `ends=COLUMN,COLUMN`",
                                    features),
                             "features", context);
}

ms_status ms_ask_about_shape(const ms_sheet_roles *roles) {
    ms_context *context = roles->sheet->reader->context;
    size_t n = roles->sheet->row_count;
    if (roles->shape == MS_SHAPE_EDGES_OR_CONTACTS)
        return ask_about_contacts(roles);
    if (roles->shape == MS_SHAPE_EDGES_OR_LAYERS)
        return ask_about_layers(roles);
    if (roles->shape == MS_SHAPE_EDGES_ELSEWHERE)
        return ask_about_ends(roles);
    if (roles->shape == MS_SHAPE_EDGES_OR_MATRIX)
        return ms_offer_readings(MS_ASK(context, 0,
                                        "this may be a %zux%zu matrix or %zu %sedges; choose with "
                                        "`as=matrix` or `as=edges`",
                                        n, n, n, n > 2 ? "weighted " : ""),
                                 "matrix|edges", context);
    if (roles->shape == MS_SHAPE_EDGES_OR_SIDES)
        return ask_about_sides(roles);
    return ms_ask_edges_or_features(context);
}
