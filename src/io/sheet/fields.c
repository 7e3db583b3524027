/* The fields of a sheet, by what people call them. */
#include <stdio.h>

#include "io/sheet/records.h"
#include "io/sheet/sheet.h"

size_t ms_sheet_find(const ms_sheet *sheet, const char *words) {
    for (size_t field = 0; field < MS_MIN(sheet->titles.count, sheet->width); field++)
        if (ms_cell_is(sheet->titles.cells[field], words))
            return field;
    return MS_NO_FIELD;
}

size_t ms_sheet_find_called(const ms_sheet *sheet, ms_cell given) {
    for (size_t field = 0; given.length && field < sheet->width; field++)
        if (ms_cells_equal(ms_sheet_title(sheet, field), given))
            return field;
    size_t number = 0;
    for (uint32_t i = given.length && *given.text == '#'; i < given.length; i++) {
        if ((unsigned)(given.text[i] - '0') > 9 || number > sheet->width)
            return MS_NO_FIELD;
        number = 10 * number + (size_t)(given.text[i] - '0');
    }
    return number >= 1 && number <= sheet->width ? number - 1 : MS_NO_FIELD;
}

ms_cell ms_sheet_call(const ms_sheet *sheet, size_t field, char buffer[MS_NUMBER_SIZE]) {
    ms_cell title = ms_sheet_title(sheet, field);
    if (title.length)
        return title;
    return (ms_cell){buffer, (uint32_t)ms_format_unsigned(field + 1, buffer), false};
}

bool ms_sheet_is_nominal(const ms_sheet *sheet, size_t field) {
    const ms_records *records = sheet->reader->records;
    return records && records->nominal && field < records->width && records->nominal[field];
}

static bool declare_classes(const ms_sheet *sheet, size_t field, int32_t column) {
    const ms_reader *reader = sheet->reader;
    bool has_lists = ms_sheet_is_nominal(sheet, field) && reader->records->classes;
    const ms_names *classes = has_lists ? reader->records->classes[field] : NULL;
    for (int32_t c = 0; classes && c < classes->count; c++)
        if (!ms_builder_declare(reader->content.annotations, column,
                                ms_cell_of(ms_names_get(classes, c))))
            return false;
    return true;
}

ms_status ms_sheet_add_annotation(const ms_sheet *sheet, size_t field, ms_cell title) {
    ms_annotation_builder **builder = &sheet->reader->content.annotations;
    char numbered[2 * MS_NUMBER_SIZE];
    snprintf(numbered, sizeof numbered, "column_%zu", field + 1);
    int32_t column = ms_builder_add(builder, title.length ? title : ms_cell_of(numbered),
                                    ms_sheet_is_nominal(sheet, field) ? MS_ANNOTATION_CLASSES
                                                                      : MS_ANNOTATION_INFERRED);
    if (column < 0 || !declare_classes(sheet, field, column))
        return MS_FAIL_MEMORY(sheet->reader->context);
    ms_builder_set_commas(*builder, sheet->sample.commas);
    return MS_OK;
}

void ms_sheet_offer(const ms_sheet *sheet, const char *option, size_t field) {
    ms_context *context = sheet->reader->context;
    ms_cell title = ms_sheet_title(sheet, field);
    char number[MS_NUMBER_SIZE];
    snprintf(number, sizeof number, "#%zu", field + 1);
    if (title.length && title.length < sizeof context->error.choices->value &&
        !ms_cells_equal(title, ms_cell_of("none")) && ms_sheet_find_called(sheet, title) == field)
        ms_offer_cell(context, option, title);
    else
        ms_offer_choice(context, option,
                        number + (ms_sheet_find_given(sheet, number + 1) == field));
}
