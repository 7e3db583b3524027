#include "io/sheet/roles.h"

void ms_settle_role(ms_sheet_roles *roles, size_t field, ms_column_role role) {
    size_t *const singles[] = {[MS_ROLE_WEIGHT] = &roles->weight,
                               [MS_ROLE_LAYER] = &roles->layer,
                               [MS_ROLE_NAME] = &roles->name,
                               [MS_ROLE_DIRECTION] = &roles->direction};
    roles->of[field] = role;
    roles->settled[field] = true;
    if (singles[role])
        *singles[role] = field;
}

void ms_list_role(const ms_sheet_roles *roles, ms_column_role role, char *list, size_t size) {
    char number[MS_NUMBER_SIZE];
    for (size_t field = 0; field < roles->sheet->width; field++)
        if (roles->of[field] == role && ms_sheet_is_filled(roles->sheet, field))
            ms_list_word(list, size, ms_sheet_call(roles->sheet, field, number));
}

static ms_status add_shown(ms_reader *reader, ms_names **list, ms_cell cell) {
    cell.length = MS_MIN(cell.length, MS_MAX_NAME);
    return ms_add_name(reader, list, cell, 0);
}

static ms_status fill_preview(const ms_sheet_roles *roles) {
    enum { SHOWN_ROWS = 20 };
    const ms_sheet *sheet = roles->sheet;
    ms_reader *reader = sheet->reader;
    ms_preview *preview = &reader->preview;
    size_t rows = reader->previewing ? MS_MIN(sheet->row_count, SHOWN_ROWS) : 0;
    preview->roles = ms_allocate(sheet->width, sizeof *preview->roles);
    if (!preview->roles)
        return MS_FAIL_MEMORY(reader->context);
    memcpy(preview->roles, roles->of, sheet->width * sizeof *preview->roles);
    for (size_t field = 0; field < sheet->width; field++)
        MS_TRY(add_shown(reader, &preview->titles, ms_sheet_title(sheet, field)));
    for (size_t r = 0; r < rows; r++)
        for (size_t field = 0; field < sheet->width; field++)
            MS_TRY(add_shown(reader, &preview->cells, ms_record_at(&sheet->rows[r], field)));
    for (int end = 0; end < 2; end++)
        preview->ends[end] = ms_lists_edges(roles) ? (int32_t)roles->ends[end] : -1;
    preview->rule = roles->rule;
    preview->rows = (int32_t)rows;
    preview->columns = (int32_t)sheet->width;
    return MS_OK;
}

static ms_status assign(ms_sheet_roles *roles) {
    MS_TRY(ms_take_given_roles(roles));
    ms_find_shape(roles);
    MS_TRY(ms_take_given_shape(roles));
    if (!ms_lists_edges(roles))
        return ms_find_grid_roles(roles);
    /* The question of what the table is comes before any about its columns. */
    ms_status status = ms_find_edge_roles(roles);
    return roles->shape == MS_SHAPE_EDGES ? status : ms_ask_about_shape(roles);
}

ms_status ms_assign_roles(ms_sheet *sheet, ms_sheet_roles *roles) {
    *roles = (ms_sheet_roles){.sheet = sheet,
                              .ends = {MS_NO_FIELD, MS_NO_FIELD},
                              .weight = MS_NO_FIELD,
                              .layer = MS_NO_FIELD,
                              .direction = MS_NO_FIELD,
                              .name = MS_NO_FIELD,
                              .lead = MS_NO_FIELD};
    sheet->reader->took_roles = true;
    MS_TAKE(&sheet->pool, roles->of, sheet->width);
    MS_TAKE(&sheet->pool, roles->settled, sheet->width);
    ms_status status = sheet->pool.failed ? MS_OK : assign(roles);
    if (sheet->pool.failed)
        return MS_FAIL_MEMORY(sheet->reader->context);
    MS_TRY(fill_preview(roles));
    return status;
}
