/* The roles and the shape that the options give. */
#include "io/sheet/roles.h"
#include "io/sheet/titles.h"

static ms_status refuse_unknown(const ms_sheet *sheet, const char *option, ms_cell given) {
    char list[400] = "";
    char number[MS_NUMBER_SIZE];
    for (size_t field = 0; field < sheet->width; field++)
        ms_list_word(list, sizeof list, ms_sheet_call(sheet, field, number));
    return MS_FAIL(sheet->reader->context, MS_ERROR_ARGUMENT,
                   "there is no column %.*s for `%s`; give a number from 1 to %zu, or one of: %s",
                   MS_CELL(given), option, sheet->width, list);
}

static ms_status give(ms_sheet_roles *roles, const char *option, ms_cell given, ms_column_role role,
                      size_t *field) {
    *field = ms_sheet_find_called(roles->sheet, given);
    if (*field == MS_NO_FIELD)
        return refuse_unknown(roles->sheet, option, given);
    if (roles->settled[*field] && (roles->of[*field] != role || role == MS_ROLE_END))
        return MS_FAIL(roles->sheet->reader->context, MS_ERROR_ARGUMENT,
                       "the column %.*s is given two roles, %s and %s; keep one", MS_CELL(given),
                       ms_column_role_name(roles->of[*field]), ms_column_role_name(role));
    ms_settle_role(roles, *field, role);
    return MS_OK;
}

static ms_status give_one(ms_sheet_roles *roles, const char *option, const char *given,
                          ms_column_role role) {
    size_t field = 0;
    return given && !ms_is_none(given) ? give(roles, option, ms_cell_of(given), role, &field)
                                       : MS_OK;
}

static ms_status give_each(ms_sheet_roles *roles, const char *option, ms_texts given,
                           ms_column_role role) {
    size_t field = 0;
    for (int64_t i = 0; i < given.count; i++)
        MS_TRY(give(roles, option, ms_cell_of(given.texts[i]), role, &field));
    return MS_OK;
}

static ms_status give_ends(ms_sheet_roles *roles, const char *given) {
    const char *comma = strchr(given, ',');
    if (!comma)
        return MS_FAIL(roles->sheet->reader->context, MS_ERROR_ARGUMENT,
                       "`ends` takes two columns with a comma between them, as in `ends=1,2`");
    ms_cell source = {given, (uint32_t)(comma - given), false};
    MS_TRY(give(roles, "ends", source, MS_ROLE_END, &roles->ends[0]));
    return give(roles, "ends", ms_cell_of(comma + 1), MS_ROLE_END, &roles->ends[1]);
}

/* The rules see the table as if these columns were not there. */
static ms_status hide_unread(ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    size_t kept = 0;
    for (size_t u = 0; u < sheet->used_count; u++) {
        size_t field = sheet->used[u];
        if (!roles->settled[field] ||
            (roles->of[field] != MS_ROLE_IGNORED && roles->of[field] != MS_ROLE_ANNOTATION))
            sheet->used[kept++] = field;
    }
    sheet->used_count = kept;
    return kept ? MS_OK
                : MS_FAIL(sheet->reader->context, MS_ERROR_ARGUMENT,
                          "`ignore` and `annotate` leave no column to read");
}

ms_status ms_take_given_roles(ms_sheet_roles *roles) {
    const ms_load_options *options = roles->sheet->reader->options;
    if (options->ends)
        MS_TRY(give_ends(roles, options->ends));
    /* A weight that is no column may be a key of NetworkX's dictionaries. */
    if (options->weight && ms_sheet_find_given(roles->sheet, options->weight) != MS_NO_FIELD)
        MS_TRY(give_one(roles, "weight", options->weight, MS_ROLE_WEIGHT));
    MS_TRY(give_one(roles, "layer", options->layer, MS_ROLE_LAYER));
    MS_TRY(give_one(roles, "name-column", options->name_column, MS_ROLE_NAME));
    MS_TRY(give_each(roles, "feature", options->features, MS_ROLE_FEATURE));
    MS_TRY(give_each(roles, "annotate", options->annotated, MS_ROLE_ANNOTATION));
    MS_TRY(give_each(roles, "ignore", options->ignored, MS_ROLE_IGNORED));
    return hide_unread(roles);
}

static void overrule(ms_sheet_roles *roles, ms_shape shape) {
    if (roles->shape != shape)
        roles->rule = "given";
    roles->shape = shape;
    roles->guessed = false;
}

bool ms_asks_for_grid(const ms_load_options *options) {
    bool by_reading = options->as != MS_AS_DETECTED && options->as != MS_AS_EDGES &&
                      options->as != MS_AS_BIPARTITE;
    return by_reading || options->features.count || options->name_column ||
           (options->as == MS_AS_DETECTED && ms_asks_for_points(options));
}

ms_status ms_take_given_shape(ms_sheet_roles *roles) {
    const ms_sheet *sheet = roles->sheet;
    const ms_load_options *options = sheet->reader->options;
    bool told_edges = options->ends || options->as == MS_AS_EDGES;
    if (told_edges && !ms_has_two_ends(roles))
        return MS_REFUSE(sheet->reader->context, sheet->rows->line,
                         "an edge list needs two fields in every row");
    size_t ends[2];
    if (options->points_only && options->as == MS_AS_DETECTED && !options->features.count &&
        roles->shape == MS_SHAPE_EDGES && ms_find_named_ends(&sheet->titles, ends))
        return MS_REFUSE(sheet->reader->context, 0,
                         "the titles are those of an edge list, whose silhouettes the command "
                         "score gives; if the columns are features, say `as=features`");
    bool hinted_edges = roles->shape < MS_SHAPE_EDGES_OR_SIDES && ms_lists_edges(roles) &&
                        (options->weight || options->layer || options->repeats);
    hinted_edges |= roles->shape == MS_SHAPE_EDGES_OR_SIDES && options->directed;
    bool sided_grid = options->as == MS_AS_BIPARTITE && roles->shape != MS_SHAPE_EDGES &&
                      roles->shape != MS_SHAPE_EDGES_OR_SIDES;
    told_edges |= options->as == MS_AS_BIPARTITE && !sided_grid;
    if (told_edges || (hinted_edges && !ms_asks_for_grid(options)))
        overrule(roles, MS_SHAPE_EDGES);
    else if (options->as == MS_AS_MATRIX || options->as == MS_AS_DISTANCES)
        overrule(roles, MS_SHAPE_MATRIX);
    else if (options->as == MS_AS_FEATURES ||
             (ms_lists_edges(roles) && (ms_asks_for_grid(options) || sided_grid)))
        overrule(roles, MS_SHAPE_FEATURES);
    roles->guessed &= options->as == MS_AS_DETECTED;
    return MS_OK;
}
