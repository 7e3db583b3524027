/* Cytoscape's SIF: on each line a node, a type of interaction, and its targets; or a node alone. */
#include "dataset/edge_buffer.h"
#include "io/formats/scanner.h"
#include "io/formats/signs.h"

/* The format has no header, but some programs write one. */
static bool is_header(ms_cell source, ms_cell type) {
    return ms_cell_is(source, "source|from|node1|participant_a") &&
           ms_cell_is(type, "interaction|interaction_type|type|relation|edge");
}

static ms_status read_line(ms_edge_buffer *edges, ms_scanner *line, const char *separators) {
    ms_cell source = ms_scan_word(line, separators);
    ms_cell type = ms_scan_word(line, separators);
    if (!type.text)
        return ms_edge_buffer_add_lone(edges, source);
    if (edges->reader->content.arcs.count == 0 && is_header(source, type))
        return MS_OK;
    if (!ms_scan_past(line, separators))
        return MS_REFUSE(edges->reader->context, line->source->line,
                         "a line of SIF needs a source, a type and a target; if the file is a "
                         "plain list of edges, read it with `ends=1,2`");
    MS_TRY(ms_edge_buffer_enter_layer(edges, MS_LAYERS_TYPES, type));
    for (ms_cell target; (target = ms_scan_word(line, separators)).text;)
        MS_TRY(ms_edge_buffer_add(edges, source, target, 1, false));
    return MS_OK;
}

static ms_status read_all(ms_edge_buffer *edges) {
    ms_scanner line = {edges->reader->source, .comments = "#", .quotes = "\""};
    /* Names may hold blanks in a file that has tabs. */
    const char *separators = strchr(line.source->at, '\t') ? "\t" : " \t";
    for (;;) {
        MS_TRY(ms_scan_line(&line));
        if (!line.at)
            break;
        MS_TRY(read_line(edges, &line, separators));
    }
    ms_detail(edges->reader, "SIF, ends in columns 1 and 3");
    return ms_edge_buffer_finish(edges, NULL);
}

static ms_status read_sif(ms_reader *reader) {
    if (reader->options->weight && !ms_is_unweighted(reader->options))
        return MS_REFUSE(reader->context, 0,
                         "SIF has no weights; to read the file as a table, add `ends=1,3`");
    ms_edge_buffer edges = {.reader = reader};
    ms_status status = read_all(&edges);
    ms_edge_buffer_release(&edges);
    return status;
}

static bool is_word(ms_cell cell) {
    return ms_cell_kind(cell, MS_COMMAS_UNSEEN) == MS_WORD;
}

/* Whether each line that has a second word has one of Cytoscape's usual types there, and a name
 * after it. */
static bool has_usual_types(const ms_source *source) {
    const char *separators = strchr(source->at, '\t') ? "\t\r\n" : " \r\n";
    size_t edges = 0;
    for (const char *at = source->at; *(at = ms_skip_comments(at)) && ms_is_whole_line(source, at);
         at += strcspn(at, "\r\n")) {
        at += strcspn(at, separators);
        at += strspn(at, " \t");
        ms_cell type = {at, (uint32_t)strcspn(at, separators), false};
        at += type.length + strspn(at + type.length, " \t");
        ms_cell target = {at, (uint32_t)strcspn(at, separators), false};
        if (type.length && (!ms_cell_is(type, "pp|pd") || !is_word(target)))
            return false;
        edges += type.length > 0;
    }
    return edges > 1;
}

static bool matches_sif(const ms_source *source) {
    return ms_has_extension(source, ".sif") || has_usual_types(source);
}

const ms_format ms_format_sif = {"sif", true, matches_sif, read_sif};
