/* AFNI's .netcc and .grid: the counts of regions and matrices, the regions' labels and numbers, and
 * then each matrix under its name. */
#include <stdlib.h>

#include "io/formats/scanner.h"

#define BLANKS " \t"

typedef struct afni {
    ms_reader *reader;
    ms_scanner line;
    uint64_t regions, matrices;
    ms_names *titles; /* of the matrices so far */
} afni;

static ms_status refuse(const afni *file, const char *expected) {
    return MS_REFUSE(file->reader->context, file->line.source->line,
                     "expected %s: the AFNI file is truncated or was edited; write it again",
                     expected);
}

static ms_status read_count(afni *file, uint64_t *count) {
    MS_TRY(ms_scan_line(&file->line));
    ms_cell word = ms_scan_word(&file->line, "#" BLANKS);
    return word.text && ms_parse_unsigned(word.text, word.length, count) && *count > 0
               ? MS_OK
               : refuse(file, "a count");
}

/* The first line of words names the regions: their labels if there are any, else their numbers. */
static ms_status read_regions(afni *file) {
    ms_names **names = &file->reader->content.row_names;
    MS_TRY(ms_scan_line(&file->line));
    bool labelled = ms_scan_past(&file->line, "") == '#';
    if (labelled)
        MS_TRY(ms_scan_line(&file->line));
    for (ms_cell word; (word = ms_scan_word(&file->line, BLANKS)).text;)
        MS_TRY(ms_add_name(file->reader, names, word, file->line.source->line));
    if (!*names || (uint64_t)(*names)->count != file->regions)
        return refuse(file, "a label or number for each region");
    if (labelled)
        MS_TRY(ms_scan_line(&file->line));
    file->line.at = file->line.end;
    return MS_OK;
}

/* Only passes the matrix if `values` is NULL. */
static ms_status read_matrix(afni *file, double *values) {
    for (size_t k = 0; k < file->regions * file->regions; k++) {
        ms_cell word = {0};
        MS_TRY(ms_scan_next_word(&file->line, BLANKS, &word));
        if (!word.text || ms_cell_is_marked(word))
            return refuse(file, "a number for each pair of regions");
        if (values)
            MS_TRY(ms_read_weight(file->reader, word, &values[k]));
    }
    return MS_OK;
}

static ms_status read_next(afni *file) {
    ms_reader *reader = file->reader;
    ms_content *content = &reader->content;
    ms_cell mark = {0};
    MS_TRY(ms_scan_next_word(&file->line, BLANKS, &mark));
    if (!mark.text || !ms_cell_is(mark, "#") || !ms_scan_past(&file->line, ""))
        return refuse(file, "the name of a matrix");
    MS_TRY(ms_add_name(reader, &file->titles, ms_scan_word(&file->line, ""), 0));
    const char *title = ms_names_get(file->titles, file->titles->count - 1);
    const char *given = reader->options->variable;
    MS_TRY(ms_preview_add_variable(reader, title));
    if (content->values || (given && strcmp(given, title) != 0))
        return read_matrix(file, NULL);
    ms_detail(reader, "matrix %s", title);
    content->rows = content->columns = (int32_t)file->regions;
    content->values = ms_allocate(file->regions * file->regions, sizeof *content->values);
    return content->values ? read_matrix(file, content->values) : MS_FAIL_MEMORY(reader->context);
}

static ms_status read_all(afni *file) {
    ms_reader *reader = file->reader;
    MS_TRY(read_count(file, &file->regions));
    MS_TRY(read_count(file, &file->matrices));
    double regions = (double)file->regions;
    MS_TRY(ms_check_size(reader, regions, regions, 8 * regions * regions));
    MS_TRY(read_regions(file));
    ms_detail(reader, "AFNI");
    for (uint64_t i = 0; i < file->matrices; i++)
        MS_TRY(read_next(file));
    reader->took_variable = true;
    if (!reader->content.values)
        return ms_ask_for_variable(reader, "matrices", file->titles);
    char list[MS_LIST_SIZE];
    if (!reader->options->variable && file->matrices > 1)
        ms_note(reader, "`variable` chooses among %s", ms_list_names(file->titles, list));
    return MS_OK;
}

static ms_status read_afni(ms_reader *reader) {
    afni file = {reader, .line = {reader->source, .comments = "", .quotes = ""}};
    ms_status status = read_all(&file);
    ms_names_free(file.titles);
    return status;
}

/* The remarks after the two counts. */
static bool matches_afni(const ms_source *source) {
    size_t length = strcspn(source->at, "\r\n");
    const char *second = ms_after_line_end(source->at + length);
    return *second == '#' && memmem(source->at, length, "Number", 6) &&
           memmem(source->at, length, "ROIs", 4) &&
           memmem(second, strcspn(second, "\r\n"), "matrices", 8);
}

const ms_format ms_format_afni = {"afni", true, matches_afni, read_afni};
