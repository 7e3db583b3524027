/* Delimited text as a graph or a table of features. */
#include "io/sheet/roles.h"

static ms_status refuse_partition(ms_context *context) {
    return MS_REFUSE(context, 0,
                     "this is a partition, a table of nodes and their clusters, and the graph "
                     "comes first; if it is the graph, say how to read it, as with `as=edges`");
}

static bool has_assignment_keys(const ms_source *source) {
    return strstr(source->at, "\"node\":") && strstr(source->at, "\"cluster\":");
}

static ms_status ask_about_commas(ms_context *context) {
    return ms_offer_readings(MS_ASK(context, 0,
                                    "the commas may be decimal commas in the weights of edges, or "
                                    "may end the names of rows; choose with `as=edges` or "
                                    "`as=features`"),
                             "edges|features", context);
}

static void note_roles(const ms_sheet_roles *roles) {
    char annotations[200] = "";
    char ignored[200] = "";
    ms_list_role(roles, MS_ROLE_ANNOTATION, annotations, sizeof annotations);
    ms_list_role(roles, MS_ROLE_IGNORED, ignored, sizeof ignored);
    if (*annotations)
        ms_note(roles->sheet->reader, "took for annotations the columns: %s", annotations);
    if (*ignored)
        ms_note(roles->sheet->reader, "left out the columns: %s", ignored);
}

static ms_status read_sheet(ms_sheet *sheet) {
    const ms_load_options *options = sheet->reader->options;
    ms_context *context = sheet->reader->context;
    /* The sample also ends at a fault in the text, which is then the thing to report. */
    for (int line = 0; sheet->row_count == 0 && !sheet->sample.whole && line < 100; line++)
        MS_TRY(ms_split(&sheet->splitter));
    if (sheet->row_count == 0)
        return MS_REFUSE(context, sheet->titles.line, "found a header, but no data rows");
    ms_sheet_describe(sheet);
    ms_sheet_roles roles;
    ms_status status = ms_assign_roles(sheet, &roles);
    bool detected = options->as == MS_AS_DETECTED && !options->ends;
    if (status == MS_ERROR_MEMORY || sheet->reader->previewing)
        return status == MS_OK ? MS_DONE : status;
    if (detected && sheet->sample.may_be_edges)
        return ask_about_commas(context);
    if (detected && ms_are_assignment_titles(&sheet->titles))
        return refuse_partition(context);
    MS_TRY(status);
    note_roles(&roles);
    return ms_lists_edges(&roles) ? ms_sheet_read_edges(&roles) : ms_sheet_read_grid(&roles);
}

static ms_status read_delimited(ms_reader *reader) {
    bool json = !reader->records && ms_looks_like_json(reader->source);
    if (json && reader->options->as == MS_AS_DETECTED && has_assignment_keys(reader->source))
        return refuse_partition(reader->context);
    if (json)
        return MS_REFUSE(reader->context, 0,
                         "this looks like JSON or a printed array, which is not read as a graph; "
                         "save it as CSV, .npy or GraphML");
    ms_sheet sheet;
    ms_status status = ms_sheet_open(reader, &sheet);
    if (status == MS_OK)
        status = read_sheet(&sheet);
    ms_sheet_close(&sheet);
    return status;
}

static bool matches_any(const ms_source *source) {
    (void)source;
    return true;
}

const ms_format ms_format_delimited = {"csv", true, matches_any, read_delimited};
