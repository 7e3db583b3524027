/* Pajek: sections of vertices, edges and arcs, each under a keyword that begins with a star. */
#include <stdlib.h>
#include <strings.h>

#include <modscope/support.h>

#include "io/formats/network.h"

typedef enum section { OTHER, VERTICES, PAIRS, LISTS, MATRIX } section;

typedef struct pajek {
    ms_network network;
    ms_splitter lines;
    section section;
    bool directed;
    bool begun, ended;       /* the first network of a project */
    uint64_t count;          /* of the vertices, or 0 if the file does not say */
    uint64_t first_mode;     /* how many of them are on the first side of a two-mode network */
    uint64_t numbered;       /* the greatest number that a vertex has had */
    uint64_t matrix_entries; /* read so far */
} pajek;

static ms_status add_vertex(pajek *file, uint64_t number) {
    char text[MS_NUMBER_SIZE];
    ms_network_set(&file->network, MS_PART_ID,
                   (ms_cell){text, (uint32_t)ms_format_unsigned(number, text), false});
    return ms_network_add_node(&file->network);
}

/* Vertices without a line of their own are known by their numbers. */
static ms_status add_vertices_before(pajek *file, uint64_t number) {
    while (file->numbered + 1 < number)
        MS_TRY(add_vertex(file, ++file->numbered));
    return MS_OK;
}

static ms_status read_vertex(pajek *file, const ms_record *record) {
    ms_reader *reader = file->network.edges.reader;
    uint64_t number = 0;
    if (!ms_parse_unsigned(record->cells->text, record->cells->length, &number) ||
        (file->count && number > file->count))
        return MS_REFUSE(reader->context, record->line, "\"%.*s\" is not the number of a vertex",
                         MS_CELL(record->cells[0]));
    const ms_names *ids = file->network.nodes[MS_PART_ID];
    /* Some writers count from 0, and so end one short. */
    file->count -= file->count && number == 0 && !ids;
    if (file->count)
        MS_TRY(add_vertices_before(file, number));
    if (record->count > 1)
        ms_network_set(&file->network, MS_PART_LABEL, record->cells[1]);
    file->numbered = number > file->numbered ? number : file->numbered;
    return add_vertex(file, number);
}

static ms_status begin_vertices(pajek *file, const ms_record *record) {
    ms_reader *reader = file->network.edges.reader;
    for (size_t i = 1; i < record->count && i < 3; i++)
        if (!ms_parse_unsigned(record->cells[i].text, record->cells[i].length,
                               i == 1 ? &file->count : &file->first_mode) ||
            file->first_mode > file->count)
            return MS_REFUSE(reader->context, record->line, "expected the number of vertices");
    if (file->first_mode && reader->options->as != MS_AS_BIPARTITE)
        ms_note(reader, "the network has two modes, which `as=bipartite` keeps apart");
    file->begun = true;
    file->section = VERTICES;
    return ms_check_size(reader, (double)file->count, (double)file->count,
                         128.0 * (double)file->count);
}

static section section_of(const pajek *file, ms_cell keyword) {
    if (ms_cell_is(keyword, "*edges|*arcs"))
        return PAIRS;
    if (ms_cell_is(keyword, "*edgeslist|*arcslist"))
        return LISTS;
    return ms_cell_is(keyword, "*matrix") && file->count > file->first_mode ? MATRIX : OTHER;
}

static ms_status begin_section(pajek *file, const ms_record *record) {
    ms_cell keyword = record->cells[0];
    ms_reader *reader = file->network.edges.reader;
    if (file->section == VERTICES)
        MS_TRY(add_vertices_before(file, file->count + 1));
    if (ms_cell_is(keyword, "*vertices") && !file->begun)
        return begin_vertices(file, record);
    file->directed = !ms_cell_is(keyword, "*edges|*edgeslist");
    file->matrix_entries = 0;
    file->section = section_of(file, keyword);
    file->ended = file->begun && file->section == OTHER;
    if (file->ended)
        ms_note(reader, "skipped all from %.*s on line %lld", MS_CELL(keyword),
                (long long)record->line);
    return MS_OK;
}

static ms_status read_edges(pajek *file, const ms_record *record) {
    ms_network *network = &file->network;
    if (record->count < 2 && file->section == PAIRS)
        return MS_REFUSE(network->edges.reader->context, record->line,
                         "an edge lacks one of its ends");
    for (size_t i = 1; i < (file->section == PAIRS ? 2 : record->count); i++) {
        ms_network_set(network, MS_PART_SOURCE, record->cells[0]);
        ms_network_set(network, MS_PART_TARGET, record->cells[i]);
        /* Without a weight, the third field may begin the edge's style: c for its colour. */
        if (file->section == PAIRS && record->count > 2 &&
            !ms_cell_is(record->cells[2], "c|p|l|w|s|a"))
            ms_network_set(network, MS_PART_WEIGHT, record->cells[2]);
        MS_TRY(ms_network_add_edge(network, file->directed));
    }
    return MS_OK;
}

static ms_status read_matrix(pajek *file, const ms_record *record) {
    ms_network *network = &file->network;
    uint64_t width = file->count - file->first_mode;
    for (size_t i = 0; i < record->count; i++, file->matrix_entries++) {
        double weight = 0;
        MS_TRY(ms_read_weight(network->edges.reader, record->cells[i], &weight));
        network->weighted += weight != 0;
        if (weight != 0)
            MS_TRY(ms_edge_buffer_add_integers(&network->edges, 1 + file->matrix_entries / width,
                                               1 + file->first_mode + file->matrix_entries % width,
                                               weight, !file->first_mode));
    }
    return MS_OK;
}

static ms_status read_all(pajek *file) {
    const ms_record *record = &file->lines.record;
    while (!file->ended) {
        MS_TRY(ms_split_data(&file->lines));
        if (!record->line)
            break;
        if (*record->cells->text == '*')
            MS_TRY(begin_section(file, record));
        else if (file->section == VERTICES)
            MS_TRY(read_vertex(file, record));
        else if (file->section == MATRIX)
            MS_TRY(read_matrix(file, record));
        else if (file->section != OTHER)
            MS_TRY(read_edges(file, record));
    }
    ms_detail(file->network.edges.reader, "Pajek");
    return ms_network_finish(&file->network, MS_PART_LABEL);
}

static ms_status read_pajek(ms_reader *reader) {
    pajek file = {.network.edges.reader = reader,
                  .lines = {.source = reader->source, .separator = MS_BLANKS}};
    ms_status status = read_all(&file);
    ms_network_release(&file.network);
    ms_splitter_release(&file.lines);
    return status;
}

static bool matches_pajek(const ms_source *source) {
    const char *at = ms_skip_comments(source->at);
    return strncasecmp(at, "*vertices", 9) == 0 || strncasecmp(at, "*network", 8) == 0;
}

const ms_format ms_format_pajek = {"pajek", true, matches_pajek, read_pajek};
