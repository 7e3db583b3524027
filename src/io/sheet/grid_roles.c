/* The rules for the columns of a matrix or a table of features. */
#include <math.h>

#include "io/sheet/roles.h"
#include "io/sheet/titles.h"

static bool is_index(ms_sheet *sheet, size_t field) {
    const ms_kinds *column = &sheet->columns[field];
    ms_cell title = ms_sheet_title(sheet, field);
    bool square = sheet->sample.whole && sheet->row_count == sheet->used_count;
    if (sheet->step || sheet->used_count < 2 || column->of[MS_EMPTY] == sheet->row_count)
        return false;
    if ((sheet->titles.cells && !title.length) || sheet->index_levels ||
        ms_sheet_lists_titles(sheet, field))
        return true;
    if (square || column->digits + column->of[MS_WORD] < sheet->row_count)
        return false;
    if (column->of[MS_WORD] > 1 || ms_is_name_title(title))
        return true;
    return sheet->row_count > 3 && sheet->used_count > 2 && ms_sheet_counts(sheet, field);
}

static size_t find_distinct_words(ms_sheet *sheet) {
    for (size_t u = 1; !sheet->step && u < sheet->used_count; u++)
        if (ms_sheet_is_text(sheet, sheet->used[u]) &&
            sheet->columns[sheet->used[u]].of[MS_EMPTY] == 0 &&
            ms_sheet_repeats(sheet, sheet->used[u], MS_NO_FIELD) == 0)
            return sheet->used[u];
    return MS_NO_FIELD;
}

size_t ms_sheet_name_field(ms_sheet *sheet) {
    size_t first = sheet->used[0];
    bool index = is_index(sheet, first);
    if (ms_sheet_is_text(sheet, first) || (index && !ms_sheet_counts(sheet, first)))
        return first;
    size_t words = find_distinct_words(sheet);
    return words == MS_NO_FIELD && index ? first : words;
}

static void find_name(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    size_t first = sheet->used[0];
    bool has_index = !roles->settled[first] && is_index(sheet, first);
    size_t name = sheet->reader->options->name_column || sheet->index_levels > 1
                      ? MS_NO_FIELD
                      : ms_sheet_name_field(sheet);
    if (name == first && roles->shape == MS_SHAPE_FEATURES && ms_sheet_holds_classes(sheet, name))
        name = find_distinct_words(sheet);
    if (name != MS_NO_FIELD && !roles->settled[name])
        ms_settle_role(roles, name, MS_ROLE_NAME);
    if (has_index && !roles->settled[first])
        ms_settle_role(roles, first,
                       ms_sheet_counts(sheet, first) && !ms_sheet_title(sheet, first).length
                           ? MS_ROLE_IGNORED
                           : MS_ROLE_ANNOTATION);
}

/* What marks a column as an annotation. */

static bool holds_words(ms_sheet *sheet, size_t field) {
    return ms_sheet_is_nominal(sheet, field) || field < sheet->index_levels ||
           ms_sheet_is_text(sheet, field);
}

/* A y beside no x is what machine learning predicts, and a year that recurs is a class too. */
static bool is_class(ms_sheet *sheet, size_t field) {
    ms_cell title = ms_sheet_title(sheet, field);
    if (ms_cell_is(title, "y"))
        return ms_sheet_find(sheet, "x") == MS_NO_FIELD && sheet->columns[field].fractions == 0 &&
               field + 1 == sheet->width && field > 1 && ms_sheet_holds_classes(sheet, field);
    return ms_is_class_title(title) ||
           (ms_is_time_title(title) && sheet->columns[field].fractions == 0 &&
            ms_sheet_holds_classes(sheet, field));
}

static bool is_id(ms_sheet *sheet, size_t field) {
    return ms_is_id_title(ms_sheet_title(sheet, field)) && sheet->columns[field].fractions == 0;
}

/* Any unit, in a row below its title, is passed over. */
static bool is_locus(ms_sheet *sheet, size_t field) {
    ms_cell title = sheet->levels ? sheet->levels->cells[field] : ms_sheet_title(sheet, field);
    return ms_cell_is(title, MS_CHROMOSOME_TITLES "|" MS_LOCUS_TITLES) &&
           ms_sheet_find(sheet, MS_CHROMOSOME_TITLES) != MS_NO_FIELD;
}

/* A first column that rises under the title of a time, or in even steps that may start over. */
static bool is_counter(ms_sheet *sheet, size_t field) {
    enum { LEAST_RUN = 4 };
    if (field != sheet->used[0] || sheet->used_count < 3 || sheet->row_count < LEAST_RUN)
        return false;
    double first = ms_sheet_value(sheet, sheet->rows, field);
    double step = ms_sheet_value(sheet, sheet->rows + 1, field) - first;
    bool timed = ms_is_time_title(ms_sheet_title(sheet, field));
    if (!(step > 0) || (!timed && sheet->columns[field].digits < sheet->row_count))
        return false;
    double last = first;
    size_t runs = 1;
    for (size_t r = 1; r < sheet->row_count; r++) {
        double value = ms_sheet_value(sheet, &sheet->rows[r], field);
        runs += value == first;
        if (value != first && !(timed ? value > last : value == last + step))
            return false;
        last = value;
    }
    return LEAST_RUN * runs <= sheet->row_count;
}

static bool (*const annotation_rules[])(ms_sheet *sheet, size_t field) = {is_class, is_id, is_locus,
                                                                          is_counter};

/* Notes stand beside the measurements. Among them, "class" or "all" is one word of many counted. */
static bool is_in_margin(const ms_sheet *sheet, size_t use) {
    enum { MARGIN = 12 };
    return use < MARGIN || use + MARGIN >= sheet->used_count;
}

static bool describes_rows(ms_sheet *sheet, size_t use) {
    if (!is_in_margin(sheet, use))
        return false;
    for (size_t i = 0; i < MS_COUNT(annotation_rules); i++)
        if (annotation_rules[i](sheet, sheet->used[use]))
            return true;
    return false;
}

/* Whether a column holds the sums of the features from `first` to before `end`. */
static bool holds_sums(const ms_sheet_roles *roles, size_t field, size_t first, size_t end) {
    const ms_sheet *sheet = roles->sheet;
    size_t matches = 0;
    for (size_t r = 0; r < sheet->row_count; r++) {
        double sum = 0;
        for (size_t other = first; other < end; other++) {
            double value = ms_sheet_value(sheet, &sheet->rows[r], other);
            sum += roles->of[other] == MS_ROLE_FEATURE && !isnan(value) ? value : 0;
        }
        matches += ms_is_near_total(ms_sheet_value(sheet, &sheet->rows[r], field), sum);
    }
    return end > first + 1 && 2 * matches > sheet->row_count;
}

/* What follows the totals, such as a balance or a share, is derived too. */
static void find_totals(ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    size_t total = MS_NO_FIELD;
    for (size_t u = 0; total == MS_NO_FIELD && u < sheet->used_count; u++)
        if (is_in_margin(sheet, u) && ms_is_total_title(ms_sheet_title(sheet, sheet->used[u])))
            total = sheet->used[u];
    if (total == MS_NO_FIELD || roles->settled[total])
        return;
    size_t end = holds_sums(roles, total, 0, total)                  ? sheet->width
                 : holds_sums(roles, total, total + 1, sheet->width) ? total + 1
                                                                     : total;
    for (size_t field = total; field < end; field++)
        if (!roles->settled[field])
            ms_settle_role(roles, field, MS_ROLE_ANNOTATION);
}

/* Of a database's records, the few numbers are seldom what is to be clustered. */
static bool is_mostly_text(const ms_sheet_roles *roles) {
    enum { LEAST_TEXTS = 3 };
    ms_sheet *sheet = roles->sheet;
    size_t texts = 0;
    size_t features = 0;
    for (size_t u = 0; u < sheet->used_count; u++) {
        size_t field = sheet->used[u];
        features += roles->of[field] == MS_ROLE_FEATURE && sheet->columns[field].of[MS_NUMBER] > 0;
        texts += roles->of[field] == MS_ROLE_ANNOTATION && ms_sheet_is_text(sheet, field) &&
                 !ms_sheet_is_nominal(sheet, field) && !is_locus(sheet, field);
    }
    return features > 0 && texts >= LEAST_TEXTS && texts > features;
}

/* Measurements such as "5.1 cm" or "12.5%": many decimals that one unit follows. */
static bool holds_units(ms_sheet *sheet, size_t field) {
    enum { MOST_DOSES = 12 }; /* so few are the classes of an experiment */
    ms_cell unit = {0};
    bool has_fraction = false;
    for (size_t r = 0; r < sheet->row_count; r++) {
        ms_cell cell = ms_record_at(&sheet->rows[r], field);
        if (!cell.length || ms_cell_is_missing(cell))
            continue;
        uint32_t digits = 0;
        while (digits < cell.length && strchr("0123456789.-", cell.text[digits]))
            digits++;
        ms_cell rest = {cell.text + digits, cell.length - digits, false};
        if (!digits || !rest.length || (unit.length && !ms_cells_equal(unit, rest)))
            return false;
        unit = rest;
        has_fraction |= digits > 2 && memchr(cell.text + 1, '.', digits - 2);
    }
    return has_fraction &&
           sheet->row_count - ms_sheet_repeats(sheet, field, MS_NO_FIELD) > MOST_DOSES;
}

ms_status ms_find_grid_roles(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    /* They are meant as features, so they are refused as such, and not set aside as text. */
    for (size_t u = 0; roles->shape == MS_SHAPE_FEATURES && u < sheet->used_count; u++)
        if (!sheet->step && !roles->settled[sheet->used[u]] &&
            !ms_sheet_is_nominal(sheet, sheet->used[u]) && holds_units(sheet, sheet->used[u]))
            ms_settle_role(roles, sheet->used[u], MS_ROLE_FEATURE);
    find_name(roles);
    for (size_t u = 0; !sheet->step && u < sheet->used_count; u++)
        if (!roles->settled[sheet->used[u]] &&
            (holds_words(sheet, sheet->used[u]) ||
             (roles->shape == MS_SHAPE_FEATURES && describes_rows(sheet, u))))
            ms_settle_role(roles, sheet->used[u], MS_ROLE_ANNOTATION);
    for (size_t field = 0; field < sheet->width; field++)
        if (!roles->settled[field])
            roles->of[field] = MS_ROLE_FEATURE;
    if (!sheet->step)
        find_totals(roles);
    bool doubtful = roles->shape == MS_SHAPE_FEATURES &&
                    sheet->reader->options->as == MS_AS_DETECTED &&
                    !ms_asks_for_grid(sheet->reader->options) && is_mostly_text(roles);
    return doubtful ? ms_ask_about_text(roles) : MS_OK;
}
