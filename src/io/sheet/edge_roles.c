/* The rules for the columns beside the ends of edges, in their order. Each takes what it knows
 * among the columns without a role, and what remains is ignored. */
#include "dataset/edge_buffer.h"
#include "io/sheet/pairing.h"
#include "io/sheet/roles.h"
#include "io/sheet/titles.h"

/* The first field without a role that the test accepts. */
static size_t find_open(const ms_sheet_roles *roles,
                        bool (*accepts)(const ms_sheet_roles *roles, size_t field)) {
    const ms_sheet *sheet = roles->sheet;
    for (size_t u = 0; u < sheet->used_count; u++)
        if (!roles->settled[sheet->used[u]] && accepts(roles, sheet->used[u]))
            return sheet->used[u];
    return MS_NO_FIELD;
}

static void settle_first(ms_sheet_roles *roles,
                         bool (*accepts)(const ms_sheet_roles *roles, size_t field),
                         ms_column_role role) {
    size_t field = find_open(roles, accepts);
    if (field != MS_NO_FIELD)
        ms_settle_role(roles, field, role);
}

static bool is_direction(const ms_sheet_roles *roles, size_t field) {
    ms_cell title = ms_sheet_title(roles->sheet, field);
    return ms_cell_is(title, "directed") ||
           (ms_cell_is(title, "type") &&
            ms_cell_is(ms_record_at(roles->sheet->rows, field), "directed|undirected|mutual"));
}

/* KONECT has the weight third, and the time fourth. */
enum { KONECT_WEIGHT = 2, KONECT_TIME = 3 };

/* Seconds from the start of a log only rise, and its pairs come again. Weights may be sorted too,
 * but each pair has one. */
static bool holds_elapsed_times(const ms_sheet_roles *roles, size_t field) {
    enum { LEAST_ROWS = 20 };
    ms_sheet *sheet = roles->sheet;
    if (sheet->row_count < LEAST_ROWS || ms_sheet_rising_tick(sheet, field) == 0)
        return false;
    bool likely = sheet->titles.cells ? ms_title_has(ms_sheet_title(sheet, field), "time")
                                      : !ms_sheet_holds_classes(sheet, field);
    return likely &&
           ms_sheet_pairing(sheet, roles->ends[0], roles->ends[1]).pairs < sheet->row_count;
}

/* An untitled column before the ends, unless it has a few names or numbers them 1, 2, 3. */
static bool leads_as_time(const ms_sheet_roles *roles, size_t field) {
    ms_sheet *sheet = roles->sheet;
    return field == 0 && roles->ends[0] == 1 && !sheet->titles.cells &&
           (ms_sheet_rising_tick(sheet, field) > 1 ||
            !ms_sources_are_few(ms_sheet_pairing(sheet, field, roles->ends[0])));
}

static bool is_time(const ms_sheet_roles *roles, size_t field) {
    const ms_sheet *sheet = roles->sheet;
    ms_cell title = ms_sheet_title(sheet, field);
    if (sheet->konect)
        return field == KONECT_TIME;
    bool leads = field == roles->lead || leads_as_time(roles, field);
    if (leads && ms_sheet_counts(sheet, field))
        return ms_is_time_title(title);
    return leads || ms_is_time_title(title) || holds_elapsed_times(roles, field) ||
           ((!title.length || ms_sheet_is_text(sheet, field)) &&
            ms_sheet_holds_dates(sheet, field));
}

static bool is_relation(const ms_sheet_roles *roles, size_t field) {
    const ms_sheet *sheet = roles->sheet;
    bool between_ends = field == roles->ends[0] + 1 && field + 1 == roles->ends[1];
    return ms_cell_is(ms_sheet_title(sheet, field), MS_RELATION_TITLES)
               ? sheet->columns[field].fractions == 0 &&
                     (ms_sheet_is_text(sheet, field) ||
                      !ms_cell_is(ms_sheet_title(sheet, field), "interaction"))
               : between_ends && strcmp(roles->rule, "triples") == 0;
}

static void find_layer(ms_sheet_roles *roles) {
    if (!roles->sheet->reader->options->layer) {
        settle_first(roles, is_relation, MS_ROLE_LAYER);
        if (roles->layer == MS_NO_FIELD)
            settle_first(roles, is_time, MS_ROLE_LAYER);
    }
    bool timed = roles->layer != MS_NO_FIELD && is_time(roles, roles->layer);
    roles->layer_kind = timed ? MS_LAYERS_TIMES : MS_LAYERS_TYPES;
}

/* Whether each id has one value wherever it occurs. `fields` has the column of values for each end,
 * or MS_NO_FIELD. Counts in *confirmed how often an id came again. */
static bool follows_ids(const ms_sheet_roles *roles, const size_t fields[2], size_t *confirmed) {
    ms_sheet *sheet = roles->sheet;
    int32_t count = 0;
    const int32_t *ids = ms_sheet_codes(sheet, roles->ends[0], roles->ends[1], &count);
    ms_cell *values = MS_TAKE(&sheet->pool, values, count);
    for (size_t end = 0; !sheet->pool.failed && end < 2; end++)
        for (size_t r = 0; fields[end] != MS_NO_FIELD && r < sheet->row_count; r++) {
            ms_cell *known = &values[ids[end * sheet->row_count + r]];
            ms_cell value = ms_record_at(&sheet->rows[r], fields[end]);
            if (!value.length || ms_cell_is_missing(value) ||
                !ms_record_at(&sheet->rows[r], roles->ends[end]).length)
                continue;
            if (known->text && !ms_cells_equal(*known, value))
                return false;
            *confirmed += known->text != NULL;
            *known = value;
        }
    return !sheet->pool.failed;
}

static bool may_annotate(const ms_sheet_roles *roles, size_t field) {
    const ms_kinds *column = &roles->sheet->columns[field];
    return (!roles->settled[field] || roles->of[field] == MS_ROLE_ANNOTATION) &&
           column->of[MS_WORD] + column->of[MS_NUMBER] > 0;
}

/* Two columns that say the same of either end, as the classes of two pupils do. */
static bool begins_twins(const ms_sheet_roles *roles, size_t field) {
    const ms_sheet *sheet = roles->sheet;
    if (!may_annotate(roles, field) || !may_annotate(roles, field + 1))
        return false;
    bool titled =
        ms_are_twin_titles(ms_sheet_title(sheet, field), ms_sheet_title(sheet, field + 1));
    bool words = ms_sheet_is_text(sheet, field) && ms_sheet_is_text(sheet, field + 1);
    size_t confirmed = 0;
    return (titled || (words && !sheet->titles.cells)) &&
           follows_ids(roles, (const size_t[]){field, field + 1}, &confirmed) &&
           (titled || confirmed > 0);
}

static void add_end_note(ms_sheet_roles *roles, ms_end_note note) {
    roles->end_notes[roles->end_note_count++] = note;
    ms_settle_role(roles, note.field, MS_ROLE_ANNOTATION);
    if (note.twin != MS_NO_FIELD)
        ms_settle_role(roles, note.twin, MS_ROLE_ANNOTATION);
}

/* A lone column that the user calls an annotation belongs to the end that it follows best. */
static ms_status add_lone_note(ms_sheet_roles *roles, size_t field) {
    size_t confirmed[2] = {0};
    bool of_source = follows_ids(roles, (const size_t[]){field, MS_NO_FIELD}, &confirmed[0]);
    bool of_target = follows_ids(roles, (const size_t[]){MS_NO_FIELD, field}, &confirmed[1]);
    char number[MS_NUMBER_SIZE];
    ms_cell called = ms_sheet_call(roles->sheet, field, number);
    if (!of_source && !of_target)
        return MS_FAIL(
            roles->sheet->reader->context, MS_ERROR_ARGUMENT,
            "the column %.*s describes edges, and not the nodes at either end; it can be "
            "their `weight` or their `layer`",
            MS_CELL(called));
    int end = of_target && (!of_source || confirmed[1] > confirmed[0]);
    add_end_note(roles, (ms_end_note){field, end, MS_NO_FIELD});
    return MS_OK;
}

static ms_status find_end_notes(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    if (!MS_TAKE(&sheet->pool, roles->end_notes, sheet->width))
        return MS_FAIL_MEMORY(sheet->reader->context);
    for (size_t field = 0; field < sheet->width; field++)
        if (field + 1 < MS_MIN(sheet->width, MS_SEARCHED_TITLES) && begins_twins(roles, field)) {
            add_end_note(roles, (ms_end_note){field, roles->ends[0] > roles->ends[1], field + 1});
            field++;
        } else if (roles->of[field] == MS_ROLE_ANNOTATION) {
            MS_TRY(add_lone_note(roles, field));
        }
    return MS_OK;
}

static bool is_declared_weight(const ms_sheet_roles *roles, size_t field) {
    const ms_sheet *sheet = roles->sheet;
    return ms_cell_is(ms_sheet_title(sheet, field), MS_WEIGHT_TITLES) ||
           (sheet->konect && field == KONECT_WEIGHT);
}

static bool is_dictionary(const ms_sheet_roles *roles, size_t field) {
    return roles->sheet->width == 3 &&
           ms_cell_is_dictionary(ms_record_at(roles->sheet->rows, field));
}

/* An untitled column before the ends is an index. */
static bool holds_amounts(const ms_sheet_roles *roles, size_t field) {
    const ms_sheet *sheet = roles->sheet;
    ms_cell title = ms_sheet_title(sheet, field);
    return !roles->settled[field] && !ms_sheet_is_text(sheet, field) &&
           sheet->columns[field].of[MS_NUMBER] > 0 && (title.length || field > roles->ends[1]) &&
           !ms_is_id_title(title) && !ms_cell_is(title, "key|label") && !ms_is_time_title(title) &&
           !(field != roles->lead && sheet->reader->options->layer == NULL &&
             is_time(roles, field));
}

/* Beside many other columns, numbers that only some rows have are details. */
static bool may_be_weight(const ms_sheet_roles *roles, size_t field) {
    enum { FEW_COLUMNS = 5 };
    const ms_sheet *sheet = roles->sheet;
    const ms_kinds *column = &sheet->columns[field];
    bool has_gaps = ms_is_many(column->of[MS_MISSING] + column->of[MS_EMPTY], sheet->row_count);
    return holds_amounts(roles, field) && (!has_gaps || sheet->used_count <= FEW_COLUMNS);
}

/* A database's records have many fields, mostly of text, and none is a weight unless it says so. */
static bool holds_records(const ms_sheet *sheet) {
    enum { MANY_COLUMNS = 12 };
    size_t numeric = 0;
    for (size_t u = 0; u < sheet->used_count; u++)
        numeric += sheet->columns[sheet->used[u]].of[MS_NUMBER] >
                   sheet->columns[sheet->used[u]].of[MS_WORD];
    return sheet->used_count > MANY_COLUMNS && 2 * numeric < sheet->used_count;
}

static ms_status ask_for_weight(const ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    ms_context *context = sheet->reader->context;
    const char *given = sheet->reader->options->weight;
    char list[400] = "";
    char number[MS_NUMBER_SIZE];
    for (size_t field = 0; field < sheet->width; field++)
        if (holds_amounts(roles, field))
            ms_list_word(list, sizeof list, ms_sheet_call(sheet, field, number));
    bool is_guess = !given && !sheet->reader->options->ends && !sheet->reader->options->as;
    ms_status status =
        given ? MS_ASK(context, 0, "there is no column %s for `weight`; those of numbers are: %s",
                       given, *list ? list : "none")
              : MS_ASK(context, 0,
                       "the weight may be any of the columns %s; choose with `weight=COLUMN` or "
                       "`weight=none`%s",
                       list, is_guess ? ", or use `as=features`" : "");
    for (size_t field = 0; field < sheet->width; field++)
        if (holds_amounts(roles, field) && context->error.choice_count < MS_MAX_CHOICES - 2)
            ms_sheet_offer(sheet, "weight", field);
    ms_offer_choice(context, "weight", "none");
    return ms_offer_readings(status, is_guess ? "features" : "", context);
}

static ms_status find_lone_weight(ms_sheet_roles *roles) {
    if (!roles->sheet->reader->options->weight && holds_records(roles->sheet))
        return MS_OK;
    size_t candidates = 0;
    for (size_t field = 0; field < roles->sheet->width; field++)
        candidates += may_be_weight(roles, field);
    if (roles->sheet->reader->options->weight || candidates > 1)
        return ask_for_weight(roles);
    settle_first(roles, may_be_weight, MS_ROLE_WEIGHT);
    return MS_OK;
}

static bool lacks_weight(const ms_sheet_roles *roles) {
    return roles->weight == MS_NO_FIELD && !ms_is_unweighted(roles->sheet->reader->options);
}

ms_status ms_find_edge_roles(ms_sheet_roles *roles) {
    const ms_load_options *options = roles->sheet->reader->options;
    if (options->features.count || roles->name != MS_NO_FIELD)
        return MS_FAIL(roles->sheet->reader->context, MS_ERROR_ARGUMENT,
                       "`%s` needs a table of features, and this is read as edges",
                       options->features.count ? "feature" : "name-column");
    ms_settle_role(roles, roles->ends[0], MS_ROLE_END);
    ms_settle_role(roles, roles->ends[1], MS_ROLE_END);
    settle_first(roles, is_direction, MS_ROLE_DIRECTION);
    if (lacks_weight(roles))
        settle_first(roles, is_dictionary, MS_ROLE_WEIGHT);
    if (lacks_weight(roles) && !options->weight)
        settle_first(roles, is_declared_weight, MS_ROLE_WEIGHT);
    find_layer(roles);
    MS_TRY(find_end_notes(roles));
    return lacks_weight(roles) ? find_lone_weight(roles) : MS_OK;
}
