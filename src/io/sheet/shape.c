/* The rules that say whether a table lists edges, and where their ends are. The first that fits
 * decides. Each finds in `ends` the first two columns past any index, and may move them. */
#include <math.h>

#include "io/sheet/roles.h"
#include "io/sheet/titles.h"

static bool holds_ids(const ms_sheet *sheet, size_t field) {
    const ms_kinds *column = &sheet->columns[field];
    return ms_sheet_is_text(sheet, field) ||
           (column->fractions == 0 && 2 * column->of[MS_NUMBER] > sheet->row_count);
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

/* Two columns of classes meet in the same few pairs again and again. */
static bool pairs_recur(const ms_sheet *sheet, ms_pairing pairing) {
    return 2 * pairing.pairs <= sheet->row_count;
}

/* Many ids occur in both columns, and seldom in one row, as two counts would. */
static bool draw_on_same_ids(const ms_sheet *sheet, ms_pairing pairing) {
    return 4 * pairing.shared >= MS_MAX(pairing.distinct[0], pairing.distinct[1]) &&
           20 * pairing.loops <= sheet->row_count;
}

/* pandas and R put their index before the columns: without a title, or counting beside words. */
static bool begins_with_index(const ms_sheet *sheet) {
    const size_t *used = sheet->used;
    if (sheet->used_count < 3)
        return false;
    if (sheet->titles.cells)
        return !ms_sheet_title(sheet, used[0]).length && ms_sheet_title(sheet, used[1]).length;
    return sheet->row_count > 3 && ms_sheet_counts(sheet, used[0]) &&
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
    bool lettered = ms_sheet_title(sheet, ends[0]).length == 1 && sheet->row_count > 3 &&
                    is_square(sheet) && !has_weight_title(roles);
    return lettered ? MS_SHAPE_UNKNOWN : MS_SHAPE_EDGES;
}

static bool holds_names(const ms_sheet_roles *roles, size_t field) {
    const ms_kinds *column = &roles->sheet->columns[field];
    return !roles->settled[field] && ms_sheet_is_text(roles->sheet, field) &&
           column->of[MS_MISSING] + column->of[MS_EMPTY] == 0;
}

/* Under paired titles, and more varied than two alleles or two answers are. */
static bool begins_paired_names(const ms_sheet_roles *roles, size_t field) {
    enum { ROWS_A_NAME = 10 };
    ms_sheet *sheet = roles->sheet;
    if (!ms_are_paired_titles(&sheet->titles, field) || !holds_names(roles, field) ||
        !holds_names(roles, field + 1))
        return false;
    ms_pairing pairing = ms_sheet_pairing(sheet, field, field + 1);
    return ROWS_A_NAME * (pairing.distinct[0] + pairing.distinct[1]) > sheet->row_count &&
           2 * pairing.loops < sheet->row_count &&
           (!pairs_recur(sheet, pairing) || ms_title_has(ms_sheet_title(sheet, field), "symbol"));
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
                sheet->row_count <= 3 && ends_hold_ids(roles);
    return tiny && !has_marks_of_matrix(sheet) ? MS_SHAPE_EDGES_OR_MATRIX : MS_SHAPE_MATRIX;
}

/* The interval on whose multiples a column rises, or 0 if it falls anywhere or never rises. */
static double rising_tick(const ms_sheet *sheet, size_t field) {
    double tick = 0;
    for (size_t r = 1; r < sheet->row_count; r++) {
        double rise = ms_sheet_value(sheet, &sheet->rows[r], field) -
                      ms_sheet_value(sheet, &sheet->rows[r - 1], field);
        if (!ms_is_id(rise))
            return 0;
        while (rise > 0) {
            double rest = fmod(tick, rise);
            tick = rise;
            rise = rest;
        }
    }
    return tick;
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
    double tick = rising_tick(sheet, time);
    if (!known && (tick == 0 || sheet->titles.cells))
        return MS_SHAPE_UNKNOWN;
    ms_pairing leading = ms_sheet_pairing(sheet, time, from);
    if (!draw_on_same_ids(sheet, ms_sheet_pairing(sheet, from, to)) ||
        (!known && 2 * leading.shared >= leading.distinct[0] && tick == 1))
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
    bool ticks = tick > 1 && leading.distinct[0] > 3 && 2 * leading.shared < leading.distinct[0];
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
    bool linked = ms_sheet_is_text(sheet, from)
                      ? outer.shared > 0 && 2 * outer.loops < sheet->row_count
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
    bool sources_recur = 10 * pairing.distinct[0] <= 9 * sheet->row_count;
    bool cross =
        sources_recur && pairing.distinct[1] < sheet->row_count && !pairs_recur(sheet, pairing);
    if (texts == 2 && (values <= 1 || has_weight_title(roles)))
        return MS_SHAPE_EDGES;
    if (texts == 2)
        return cross || (pairing.shared > 0 && 2 * pairing.loops < sheet->row_count)
                   ? MS_SHAPE_EDGES
                   : MS_SHAPE_UNKNOWN;
    if (values > 2 || !(sources_recur || pairing.shared > 0))
        return MS_SHAPE_UNKNOWN;
    /* A class and a count look the same, so a header has to say that the numbers are ids. */
    size_t numbers = roles->ends[ms_sheet_is_text(sheet, roles->ends[0])];
    bool are_ids = !sheet->titles.cells || ms_is_id_title(ms_sheet_title(sheet, numbers));
    return are_ids || pairing.shared > 0 || has_weight_title(roles) ? MS_SHAPE_EDGES
                                                                    : MS_SHAPE_EDGES_OR_FEATURES;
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
        return values <= 1                        ? MS_SHAPE_EDGES
               : values == 2 && !matrix_under_ids ? MS_SHAPE_EDGES_OR_FEATURES
                                                  : MS_SHAPE_UNKNOWN;
    }
    ms_cell title = ms_sheet_title(sheet, roles->ends[0]);
    ms_pairing pairing = ms_sheet_pairing(sheet, roles->ends[0], roles->ends[1]);
    if (ms_is_axis_title(title))
        return values <= 1 ? MS_SHAPE_EDGES_OR_FEATURES : MS_SHAPE_UNKNOWN;
    if (has_weight_title(roles) && (pairing.shared > 0 || values == 1))
        return MS_SHAPE_EDGES;
    if (values > 1 || (ms_is_name_title(title) && pairing.distinct[0] == sheet->row_count))
        return MS_SHAPE_UNKNOWN;
    bool linked = 3 * pairing.shared >= MS_MIN(pairing.distinct[0], pairing.distinct[1]);
    return linked && !ms_ends_are_titled_ids(roles) ? MS_SHAPE_EDGES : MS_SHAPE_EDGES_OR_FEATURES;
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
             {"words", words},
             {"whole numbers", whole_numbers}};

static void apply_rules(ms_sheet_roles *roles) {
    for (size_t i = 0; roles->shape == MS_SHAPE_UNKNOWN && i < MS_COUNT(rules); i++) {
        roles->guessed = false;
        roles->shape = rules[i].judge(roles);
        roles->rule = rules[i].name;
    }
}

static void overrule(ms_sheet_roles *roles, ms_shape shape) {
    if (roles->shape != shape)
        roles->rule = "given";
    roles->shape = shape;
    roles->guessed = false;
}

static bool asks_for_grid(const ms_load_options *options) {
    bool by_reading = options->as != MS_AS_DETECTED && options->as != MS_AS_EDGES &&
                      options->as != MS_AS_BIPARTITE;
    return by_reading || options->features.count || options->name_column ||
           (options->as == MS_AS_DETECTED && ms_asks_for_points(options));
}

ms_status ms_find_shape(ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    const ms_load_options *options = sheet->reader->options;
    if (!options->ends && !sheet->step) {
        roles->ends[0] = next_open(roles, begins_with_index(sheet) ? sheet->used[0] : MS_NO_FIELD);
        roles->ends[1] = next_open(roles, roles->ends[0]);
    }
    bool possible = roles->ends[0] != MS_NO_FIELD && roles->ends[1] != MS_NO_FIELD && !sheet->step;
    if (possible && !options->ends)
        apply_rules(roles);
    if (roles->shape == MS_SHAPE_UNKNOWN) {
        roles->shape = sheet->step ? MS_SHAPE_MATRIX : MS_SHAPE_FEATURES;
        roles->rule = sheet->step ? "square" : "anything else";
    }
    bool told_edges = options->ends || options->as == MS_AS_EDGES;
    if (told_edges && !possible)
        return MS_REFUSE(sheet->reader->context, sheet->rows->line,
                         "an edge list needs two fields in every row");
    bool hinted_edges = roles->shape != MS_SHAPE_EDGES_OR_CONTACTS && ms_lists_edges(roles) &&
                        (options->weight || options->layer || options->repeats);
    bool sided_grid = options->as == MS_AS_BIPARTITE && roles->shape != MS_SHAPE_EDGES &&
                      !(ms_lists_edges(roles) && ms_ends_are_titled_ids(roles));
    told_edges |= options->as == MS_AS_BIPARTITE && !sided_grid;
    if (told_edges || (hinted_edges && !asks_for_grid(options)))
        overrule(roles, MS_SHAPE_EDGES);
    else if (options->as == MS_AS_MATRIX || options->as == MS_AS_DISTANCES)
        overrule(roles, MS_SHAPE_MATRIX);
    else if (options->as == MS_AS_FEATURES ||
             (ms_lists_edges(roles) && (asks_for_grid(options) || sided_grid)))
        overrule(roles, MS_SHAPE_FEATURES);
    roles->guessed &= options->as == MS_AS_DETECTED;
    return MS_OK;
}
