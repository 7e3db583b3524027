#include "io/reader.h"

#include <strings.h>

ms_status ms_source_of_input(ms_source *source, const ms_input *input, ms_context *context) {
    if (!input->bytes)
        return ms_source_open(source, input->name, context);
    *source = ms_source_memory(input->name, input->bytes, input->size, context);
    return MS_OK;
}

ms_reader ms_reader_of(ms_source *source, const ms_load_options *options) {
    return (ms_reader){
        .source = source, .line = &source->line, .options = options, .context = source->context};
}

ms_status ms_read_weight(const ms_reader *reader, ms_cell cell, double *weight) {
    if (ms_cell_read(cell, MS_COMMAS_UNSEEN, weight) == MS_WORD)
        return MS_REFUSE(
            reader->context, reader->source->line,
            "the weight \"%.*s\" is not a number; correct it, or choose another with `weight`",
            MS_CELL(cell));
    return MS_OK;
}

ms_status ms_read_index(const ms_reader *reader, ms_cell cell, int32_t count, int32_t *index) {
    uint64_t number = 0;
    if (!ms_parse_unsigned(cell.text, cell.length, &number) || number < 1 ||
        number > (uint64_t)count)
        return MS_REFUSE(
            reader->context, reader->source->line,
            "expected a number from 1 to %d, found \"%.*s\"; correct it, or the size in the header",
            count, MS_CELL(cell));
    *index = (int32_t)number - 1;
    return MS_OK;
}

ms_status ms_intern_name(const ms_reader *reader, ms_names **names, ms_names **scratch,
                         ms_cell name, int32_t *place) {
    if (*scratch)
        (*scratch)->count = 0;
    MS_TRY(ms_add_name(reader, scratch, name, ms_reader_line(reader)));
    if (!*names)
        *names = ms_names_new();
    return *names && ms_names_intern(*names, *scratch, place) ? MS_OK
                                                              : MS_FAIL_MEMORY(reader->context);
}

const char *ms_list_names(const ms_names *names, char list[MS_LIST_SIZE]) {
    *list = '\0';
    for (int32_t i = 0; i < names->count; i++)
        ms_list_word(list, MS_LIST_SIZE, ms_cell_of(ms_names_get(names, i)));
    return list;
}

ms_status ms_ask_for_variable(const ms_reader *reader, const char *things, const ms_names *names) {
    const char *given = reader->options->variable;
    char list[MS_LIST_SIZE];
    ms_list_names(names, list);
    ms_status status =
        given ? MS_ASK(reader->context, 0, "there is no variable %s; the %s are %s", given, things,
                       list)
              : MS_ASK(reader->context, 0,
                       "the file holds several %s: %s; choose one with `variable=NAME`", things,
                       list);
    for (int32_t i = 0; i < names->count; i++)
        ms_offer_cell(reader->context, "variable", ms_cell_of(ms_names_get(names, i)));
    return status;
}

bool ms_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && strcasecmp(text + length - strlen(ending), ending) == 0;
}

const char *ms_skip_comments(const char *text) {
    for (;; text += strcspn(text, "\r\n")) {
        text += strspn(text, " \t\r\n");
        if (*text != '%' && *text != '#')
            return text;
    }
}

/* A name in brackets, such as [Fe], is told from an array by what follows the bracket. */
bool ms_looks_like_json(const ms_source *source) {
    const char *first = source->at + strspn(source->at, " \t\r\n");
    if (*first != '[' && *first != '{')
        return false;
    size_t digits = strspn(first + 1, "0123456789-.");
    return first[1 + digits] && strchr(digits ? ", " : "[{\" \r\n", first[1 + digits]);
}
