/* The rules that say whether a table lists edges, and where their ends are. The first that fits
 * decides. Each finds in `ends` the first two columns past any index, and may move them. */
#include "io/sheet/pairing.h"
#include "io/sheet/roles.h"
#include "io/sheet/titles.h"

/* So few may count up, or make a square, by chance. */
enum { FEW_ROWS = 3 };

static bool holds_ids(const ms_sheet *sheet, size_t field) {
    const ms_kinds *column = &sheet->columns[field];
    return ms_sheet_is_text(sheet, field) ||
           (column->fractions == 0 && ms_is_most(column->of[MS_NUMBER], sheet->row_count));
}

static int count_text_ends(const ms_sheet_roles *roles) {
    return ms_sheet_is_text(roles->sheet, roles->ends[0]) +
           ms_sheet_is_text(roles->sheet, roles->ends[1]);
}

static bool ends_hold_ids(const ms_sheet_roles *roles) {
    return holds_ids(roles->sheet, roles->ends[0]) && holds_ids(roles->sheet, roles->ends[1]);
}

/* The first field after this one that is in use and has no role yet. */
static size_t next_open(const ms_sheet_roles *roles, size_t field) {
    const ms_sheet *sheet = roles->sheet;
    for (size_t u = 0; u < sheet->used_count; u++)
        if ((field == MS_NO_FIELD || sheet->used[u] > field) && !roles->settled[sheet->used[u]])
            return sheet->used[u];
    return MS_NO_FIELD;
}

/* The columns of numbers after the ends, times aside, counted as far as any rule cares. */
static size_t count_values(const ms_sheet_roles *roles) {
    enum { MANY = 3 };
    const ms_sheet *sheet = roles->sheet;
    size_t count = 0;
    for (size_t field = roles->ends[1];
         count < MANY && (field = next_open(roles, field)) != MS_NO_FIELD;)
        count += !ms_sheet_is_text(sheet, field) && !ms_sheet_holds_dates(sheet, field);
    return count;
}

static bool has_weight_title(const ms_sheet_roles *roles) {
    size_t weight = ms_sheet_find(roles->sheet, MS_WEIGHT_TITLES);
    return weight != MS_NO_FIELD && weight > roles->ends[1];
}

/* pandas and R put their index before the columns: without a title, or counting beside words. */
static bool begins_with_index(const ms_sheet *sheet) {
    const size_t *used = sheet->used;
    if (sheet->used_count < 3)
        return false;
    if (sheet->titles.cells)
        return !ms_sheet_title(sheet, used[0]).length && ms_sheet_title(sheet, used[1]).length;
    return sheet->row_count > FEW_ROWS && ms_sheet_counts(sheet, used[0]) &&
           ms_sheet_is_text(sheet, used[1]) && ms_sheet_is_text(sheet, used[2]);
}

/* As many rows as columns of numbers, past any index or names. */
static bool is_square(const ms_sheet *sheet) {
    bool labelled = begins_with_index(sheet) || ms_sheet_is_text(sheet, sheet->used[0]);
    size_t numeric = 0;
    for (size_t u = labelled; u < sheet->used_count; u++)
        numeric += !ms_sheet_is_text(sheet, sheet->used[u]);
    return sheet->sample.whole && !ms_sheet_is_text(sheet, sheet->used[1]) &&
           numeric == sheet->row_count;
}

/* The rules, in their order. */

static ms_shape declared(ms_sheet_roles *roles) {
    return roles->sheet->konect ? MS_SHAPE_EDGES : MS_SHAPE_UNKNOWN;
}

static ms_shape same_names(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    return ms_sheet_lists_titles(sheet, sheet->used[0]) ? MS_SHAPE_MATRIX : MS_SHAPE_UNKNOWN;
}

static bool may_be_end(const ms_sheet_roles *roles, size_t field) {
    const ms_sheet *sheet = roles->sheet;
    return field < sheet->width && !roles->settled[field] &&
           (ms_sheet_is_text(sheet, field) || sheet->columns[field].fractions == 0 ||
            ms_sheet_find(sheet, MS_WEIGHT_TITLES) != MS_NO_FIELD);
}

static ms_shape titled_ends(ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    size_t ends[2];
    if (!ms_find_named_ends(&sheet->titles, ends) || !may_be_end(roles, ends[0]) ||
        !may_be_end(roles, ends[1]))
        return MS_SHAPE_UNKNOWN;
    memcpy(roles->ends, ends, sizeof ends);
    /* u and v, or i and j, may as well be among the nodes of a matrix. */
    bool lettered = ms_sheet_title(sheet, ends[0]).length == 1 && sheet->row_count > FEW_ROWS &&
                    is_square(sheet) && !has_weight_title(roles);
    return lettered ? MS_SHAPE_UNKNOWN : MS_SHAPE_EDGES;
}

/* A few rows, such as those of totals or units, may have none. */
static bool holds_names(const ms_sheet_roles *roles, size_t field) {
    const ms_kinds *column = &roles->sheet->columns[field];
    return !roles->settled[field] && ms_sheet_is_text(roles->sheet, field) &&
           column->of[MS_MISSING] == 0 &&
           !ms_is_many(column->of[MS_EMPTY], roles->sheet->row_count);
}

static bool begins_paired_names(const ms_sheet_roles *roles, size_t field) {
    ms_sheet *sheet = roles->sheet;
    if (!ms_are_paired_titles(&sheet->titles, field) || !holds_names(roles, field) ||
        !holds_names(roles, field + 1))
        return false;
    ms_pairing pairing = ms_sheet_pairing(sheet, field, field + 1);
    return ms_ids_are_varied(pairing) && ms_ends_mostly_differ(pairing) &&
           (!ms_pairs_recur(pairing) || ms_title_has(ms_sheet_title(sheet, field), "symbol"));
}

/* Of several pairs of columns that call the same nodes, people know the symbols best. */
static ms_shape paired_titles(ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    bool leading = ms_are_paired_titles(&sheet->titles, roles->ends[0]) && ends_hold_ids(roles) &&
                   !ms_is_axis_title(ms_sheet_title(sheet, roles->ends[0]));
    bool has_ids = ms_is_id_title(ms_sheet_title(sheet, roles->ends[0]));
    size_t best = MS_NO_FIELD;
    for (size_t field = roles->ends[0];
         (leading || has_ids) && field + 1 < MS_MIN(sheet->width, MS_SEARCHED_TITLES); field++)
        if ((best == MS_NO_FIELD || ms_title_has(ms_sheet_title(sheet, field), "symbol")) &&
            begins_paired_names(roles, field))
            best = field;
    if (best != MS_NO_FIELD) {
        roles->ends[0] = best;
        roles->ends[1] = best + 1;
        return MS_SHAPE_EDGES;
    }
    roles->guessed = count_text_ends(roles) == 0;
    return leading && (count_text_ends(roles) == 2 || count_values(roles) <= 2 ||
                       has_weight_title(roles))
               ? MS_SHAPE_EDGES
               : MS_SHAPE_UNKNOWN;
}

/* Up to three rows of as many ids are a matrix only if they have its marks. */
static bool has_marks_of_matrix(const ms_sheet *sheet) {
    size_t n = sheet->row_count;
    bool constant_diagonal = true;
    bool symmetric = n > 2;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            ms_cell cell = ms_record_at(&sheet->rows[i], sheet->used[j]);
            constant_diagonal &=
                i != j || ms_cells_equal(cell, ms_record_at(sheet->rows, sheet->used[0]));
            symmetric &= ms_cells_equal(cell, ms_record_at(&sheet->rows[j], sheet->used[i]));
        }
    return constant_diagonal || symmetric;
}

static ms_shape square(ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    if (!is_square(sheet))
        return MS_SHAPE_UNKNOWN;
    bool tiny = !sheet->titles.cells && sheet->used_count == sheet->row_count &&
                sheet->row_count <= FEW_ROWS && ends_hold_ids(roles);
    return tiny && !has_marks_of_matrix(sheet) ? MS_SHAPE_EDGES_OR_MATRIX : MS_SHAPE_MATRIX;
}

/* A list that is sorted by its sources rises too, but those are among its targets. */
static ms_shape time_first(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    size_t time = roles->ends[0];
    size_t from = roles->ends[1];
    size_t to = next_open(roles, from);
    if (to == MS_NO_FIELD || !holds_ids(sheet, from) || !holds_ids(sheet, to))
        return MS_SHAPE_UNKNOWN;
    bool known = ms_is_time_title(ms_sheet_title(sheet, time)) || ms_sheet_holds_dates(sheet, time);
    double tick = ms_sheet_rising_tick(sheet, time);
    if (!known && (tick == 0 || sheet->titles.cells))
        return MS_SHAPE_UNKNOWN;
    ms_pairing leading = ms_sheet_pairing(sheet, time, from);
    if (!ms_draw_on_same_ids(ms_sheet_pairing(sheet, from, to)) ||
        (!known && ms_sources_are_targets(leading) && tick == 1))
        return MS_SHAPE_UNKNOWN;
    ms_sheet_roles moved = *roles;
    moved.ends[0] = from;
    moved.ends[1] = to;
    bool words = count_text_ends(&moved) == 2;
    if (!words && count_values(&moved) > 1)
        return MS_SHAPE_UNKNOWN;
    memcpy(roles->ends, moved.ends, sizeof moved.ends);
    roles->lead = time;
    /* Several contacts share a moment, where a time series has one row for each. */
    bool simultaneous = leading.distinct[0] < sheet->row_count;
    bool ticks = tick > 1 && leading.distinct[0] > FEW_ROWS && !ms_sources_are_targets(leading);
    return words || (simultaneous && (known || ticks)) ? MS_SHAPE_EDGES
                                                       : MS_SHAPE_EDGES_OR_CONTACTS;
}

/* Subject, relation and object. */
static ms_shape triples(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    size_t from = roles->ends[0];
    size_t middle = roles->ends[1];
    size_t to = next_open(roles, middle);
    if (to == MS_NO_FIELD || !ms_sheet_is_text(sheet, middle) || !holds_ids(sheet, from) ||
        !holds_ids(sheet, to) || ms_sheet_is_text(sheet, from) != ms_sheet_is_text(sheet, to))
        return MS_SHAPE_UNKNOWN;
    ms_pairing outer = ms_sheet_pairing(sheet, from, to);
    bool linked = ms_sheet_is_text(sheet, from) ? outer.shared > 0 && ms_ends_mostly_differ(outer)
                                                : !sheet->titles.cells && outer.shared > 0;
    if (!linked || ms_sheet_pairing(sheet, from, middle).shared > 0 ||
        !ms_sheet_holds_classes(sheet, middle))
        return MS_SHAPE_UNKNOWN;
    roles->ends[1] = to;
    if (count_values(roles) <= 1)
        return MS_SHAPE_EDGES;
    roles->ends[1] = middle;
    return MS_SHAPE_UNKNOWN;
}

/* Whether two columns could be the ends of edges, wherever they lie. */
static bool are_linked(ms_sheet *sheet, size_t from, size_t to) {
    ms_pairing pairing = ms_sheet_pairing(sheet, from, to);
    return ms_draw_on_same_ids(pairing) && !ms_pairs_recur(pairing);
}

/* Layer, source, target and weight, without titles. */
static ms_shape layer_first(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    ms_sheet_roles moved = *roles;
    size_t from = moved.ends[0] = roles->ends[1];
    size_t to = moved.ends[1] = next_open(roles, from);
    if (sheet->titles.cells || sheet->reader->options->as != MS_AS_DETECTED ||
        roles->layer != MS_NO_FIELD || to == MS_NO_FIELD || !holds_ids(sheet, roles->ends[0]) ||
        !ends_hold_ids(&moved))
        return MS_SHAPE_UNKNOWN;
    size_t values = count_values(&moved);
    bool may_be_weighted = values == 0 && count_text_ends(roles) == 0;
    if (values > 1 || may_be_weighted ||
        !ms_sources_are_few(ms_sheet_pairing(sheet, roles->ends[0], from)) ||
        !ms_draw_on_same_ids(ms_sheet_pairing(sheet, from, to)))
        return MS_SHAPE_UNKNOWN;
    roles->lead = roles->ends[0];
    memcpy(roles->ends, moved.ends, sizeof moved.ends);
    return MS_SHAPE_EDGES_OR_LAYERS;
}

/* Dates share their values too, and so do counts: numbers need titles such as id1 and id2. */
static bool may_share_ids(const ms_sheet_roles *roles, size_t from, size_t to) {
    const ms_sheet *sheet = roles->sheet;
    if (holds_names(roles, from) && holds_names(roles, to))
        return !ms_sheet_holds_dates(sheet, from);
    return to == from + 1 && !roles->settled[from] && !roles->settled[to] &&
           holds_ids(sheet, from) && ms_are_paired_titles(&sheet->titles, from) &&
           ms_title_has(ms_shared_title(ms_sheet_title(sheet, from), ms_sheet_title(sheet, to)),
                        "id|user|interactor");
}

/* Ends that no title announces, beyond first columns that are none. */
static ms_shape shared_ids(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    size_t count = MS_MIN(sheet->width, MS_SEARCHED_TITLES);
    if (sheet->reader->options->as == MS_AS_BIPARTITE ||
        (ends_hold_ids(roles) &&
         ms_draw_on_same_ids(ms_sheet_pairing(sheet, roles->ends[0], roles->ends[1]))))
        return MS_SHAPE_UNKNOWN;
    for (size_t from = roles->ends[0]; from < count; from++)
        for (size_t to = from + 1; to < count; to++)
            if (may_share_ids(roles, from, to) && are_linked(sheet, from, to)) {
                roles->ends[0] = from;
                roles->ends[1] = to;
                return MS_SHAPE_EDGES_ELSEWHERE;
            }
    return MS_SHAPE_UNKNOWN;
}

/* Words in one column or both. Two kinds of node, such as users and films, cross: each recurs,
 * and their pairs do not. */
static ms_shape words(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    int texts = count_text_ends(roles);
    bool named_by_index = begins_with_index(sheet) && ms_sheet_is_text(sheet, sheet->used[0]);
    if (texts == 0 || !ends_hold_ids(roles) || named_by_index)
        return MS_SHAPE_UNKNOWN;
    size_t values = count_values(roles);
    ms_pairing pairing = ms_sheet_pairing(sheet, roles->ends[0], roles->ends[1]);
    bool sources_recur = ms_sources_recur(pairing);
    bool cross =
        sources_recur && pairing.distinct[1] < sheet->row_count && !ms_pairs_recur(pairing);
    if (texts == 2 && (values <= 1 || has_weight_title(roles)))
        return MS_SHAPE_EDGES;
    if (texts == 2)
        return cross || (pairing.shared > 0 && ms_ends_mostly_differ(pairing)) ? MS_SHAPE_EDGES
                                                                               : MS_SHAPE_UNKNOWN;
    if (values > 2 || !(sources_recur || pairing.shared > 0))
        return MS_SHAPE_UNKNOWN;
    /* A class and a count look the same, so a header has to say that the numbers are ids. */
    size_t numbers = roles->ends[ms_sheet_is_text(sheet, roles->ends[0])];
    bool are_ids = !sheet->titles.cells || ms_is_id_title(ms_sheet_title(sheet, numbers));
    return are_ids || pairing.shared > 0 || has_weight_title(roles) ? MS_SHAPE_EDGES
                                                                    : MS_SHAPE_EDGES_OR_FEATURES;
}

/* Users and films are each numbered from 1, so that they share ids proves nothing. But a film never
 * rates its viewer, as people do each other. */
static bool may_be_sides(const ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    if (ms_is_id_title(ms_sheet_title(sheet, roles->ends[0])) &&
        ms_is_id_title(ms_sheet_title(sheet, roles->ends[1])))
        return true;
    bool dated = false;
    for (size_t field = roles->ends[1] + 1; !dated && field < sheet->width; field++)
        dated = field != roles->weight && ms_sheet_holds_dates(sheet, field);
    size_t amounts = count_values(roles) + (roles->weight != MS_NO_FIELD);
    bool rated = (dated && amounts > 0) || ms_sheet_find(sheet, "rating|ratings") != MS_NO_FIELD;
    return rated && !ms_pairs_return(ms_sheet_pairing(sheet, roles->ends[0], roles->ends[1]));
}

static ms_shape whole_numbers(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    if (count_text_ends(roles) > 0 || !ends_hold_ids(roles) ||
        (begins_with_index(sheet) && ms_sheet_is_text(sheet, sheet->used[0])))
        return MS_SHAPE_UNKNOWN;
    size_t values = count_values(roles);
    roles->guessed = true;
    if (!sheet->titles.cells) {
        bool matrix_under_ids = sheet->row_count == sheet->used_count + 1;
        if (values <= 1)
            return may_be_sides(roles) ? MS_SHAPE_EDGES_OR_SIDES : MS_SHAPE_EDGES;
        return values == 2 && !matrix_under_ids ? MS_SHAPE_EDGES_OR_FEATURES : MS_SHAPE_UNKNOWN;
    }
    ms_cell title = ms_sheet_title(sheet, roles->ends[0]);
    ms_pairing pairing = ms_sheet_pairing(sheet, roles->ends[0], roles->ends[1]);
    if (ms_is_axis_title(title))
        return values <= 1 ? MS_SHAPE_EDGES_OR_FEATURES : MS_SHAPE_UNKNOWN;
    if (has_weight_title(roles) && (pairing.shared > 0 || values == 1))
        return MS_SHAPE_EDGES;
    if (values > 1 || (ms_is_name_title(title) && pairing.distinct[0] == sheet->row_count))
        return MS_SHAPE_UNKNOWN;
    if (may_be_sides(roles))
        return MS_SHAPE_EDGES_OR_SIDES;
    return ms_ends_overlap(pairing) ? MS_SHAPE_EDGES : MS_SHAPE_EDGES_OR_FEATURES;
}

static const struct {
    const char *name;
    ms_shape (*judge)(ms_sheet_roles *roles);
} rules[] = {{"declared", declared},
             {"same names", same_names},
             {"titled ends", titled_ends},
             {"paired titles", paired_titles},
             {"square", square},
             {"time first", time_first},
             {"triples", triples},
             {"layer first", layer_first},
             {"shared ids", shared_ids},
             {"words", words},
             {"whole numbers", whole_numbers}};

static void apply_rules(ms_sheet_roles *roles) {
    for (size_t i = 0; roles->shape == MS_SHAPE_UNKNOWN && i < MS_COUNT(rules); i++) {
        roles->guessed = false;
        roles->shape = rules[i].judge(roles);
        roles->rule = rules[i].name;
    }
}

void ms_find_shape(ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    const ms_load_options *options = sheet->reader->options;
    if (!options->ends && !sheet->step) {
        roles->ends[0] = next_open(roles, begins_with_index(sheet) ? sheet->used[0] : MS_NO_FIELD);
        roles->ends[1] = next_open(roles, roles->ends[0]);
    }
    if (ms_has_two_ends(roles) && !options->ends)
        apply_rules(roles);
    if (roles->shape == MS_SHAPE_UNKNOWN) {
        roles->shape = sheet->step ? MS_SHAPE_MATRIX : MS_SHAPE_FEATURES;
        roles->rule = sheet->step ? "square" : "anything else";
    }
}
