#include "io/formats/pajek.h"

#include <stdio.h>
#include <stdlib.h>

#include "io/formats/signs.h"

static ms_status add_vertex(ms_pajek *file, uint64_t number) {
    char text[MS_NUMBER_SIZE];
    ms_network_set(&file->network, MS_PART_ID,
                   (ms_cell){text, (uint32_t)ms_format_unsigned(number, text), false});
    return ms_network_add_node(&file->network);
}

/* Vertices without a line of their own are known by their numbers. */
static ms_status add_vertices_before(ms_pajek *file, uint64_t number) {
    while (file->numbered + 1 < number)
        MS_TRY(add_vertex(file, ++file->numbered));
    return MS_OK;
}

static ms_status end_vertices(ms_pajek *file) {
    MS_TRY(add_vertices_before(file, file->count + 1));
    const ms_names *ids = file->network.nodes[MS_PART_ID];
    file->values = ids ? (uint64_t)ids->count : 0;
    return MS_OK;
}

/* NetworkX puts a vertex that has no place at 0, 0. */
static ms_status read_place(ms_pajek *file, const ms_cell place[2]) {
    double x = 0, y = 0;
    ms_cell_read(place[0], MS_COMMAS_UNSEEN, &x);
    ms_cell_read(place[1], MS_COMMAS_UNSEEN, &y);
    if (x == 0 && y == 0)
        return MS_OK;
    MS_TRY(ms_network_node_position(&file->network, ms_cell_of("x"), place[0]));
    return ms_network_node_position(&file->network, ms_cell_of("y"), place[1]);
}

/* After a vertex's place and shape come keys with their values. NetworkX puts attributes there. */
static ms_status read_vertex_attributes(ms_pajek *file, const ms_record *record) {
    size_t field = 2;
    while (field < record->count &&
           ms_cell_kind(record->cells[field], MS_COMMAS_UNSEEN) == MS_NUMBER)
        field++;
    if (field >= 4)
        MS_TRY(read_place(file, record->cells + 2));
    if (field == record->count || !ms_cell_is(record->cells[field], "ellipse|box|diamond|triangle"))
        return MS_OK;
    for (field++; field + 1 < record->count; field += 2)
        if (!ms_cell_is(record->cells[field], MS_PAJEK_STYLES))
            MS_TRY(ms_network_node_attribute(&file->network, record->cells[field],
                                             record->cells[field + 1], MS_ANNOTATION_INFERRED));
    return MS_OK;
}

static ms_status read_vertex(ms_pajek *file, const ms_record *record) {
    uint64_t number = 0;
    if (!ms_parse_unsigned(record->cells->text, record->cells->length, &number) ||
        (file->count && number > file->count))
        return MS_REFUSE(file->reader->context, record->line,
                         "\"%.*s\" is not the number of a vertex; correct it, or the count after "
                         "*Vertices",
                         MS_CELL(record->cells[0]));
    /* Some writers count from 0, and so end one short. */
    file->count -= file->count && number == 0 && !file->network.nodes[MS_PART_ID];
    if (file->count)
        MS_TRY(add_vertices_before(file, number));
    if (record->count > 1) {
        MS_TRY(read_vertex_attributes(file, record));
        ms_network_set(&file->network, MS_PART_LABEL, record->cells[1]);
    }
    file->numbered = MS_MAX(number, file->numbered);
    return add_vertex(file, number);
}

static bool parse_count(const ms_record *record, size_t field, uint64_t *count) {
    return field >= record->count ||
           ms_parse_unsigned(record->cells[field].text, record->cells[field].length, count);
}

/* A .clu file has nothing but the count, and then one number for each vertex. */
static bool holds_only_values(const ms_source *source) {
    const char *at = source->at;
    while (*(at = ms_skip_comments(at))) {
        at += strspn(at, "0123456789-");
        at += strspn(at, " \t\x1a");
        if (!ms_ends_line(*at))
            return false;
    }
    return source->ended || ms_has_extension(source, ".clu");
}

static ms_status begin_vertices(ms_pajek *file, const ms_record *record) {
    if (!parse_count(record, 1, &file->count) || !parse_count(record, 2, &file->first_mode) ||
        file->first_mode > file->count)
        return MS_REFUSE(file->reader->context, record->line,
                         "expected the number of vertices, and for two modes that of the first; "
                         "write them as in \"*Vertices 7 3\"");
    if (file->values && file->values != file->count) {
        ms_note(file->reader, "skipped the partitions and vectors before the network");
        ms_builder_free(file->reader->content.annotations);
        file->reader->content.annotations = NULL;
    }
    file->begun = true;
    file->section = MS_PAJEK_VERTICES;
    MS_TRY(ms_check_size(file->reader, (double)file->count, (double)file->count,
                         128.0 * (double)file->count));
    if (!holds_only_values(file->reader->source))
        return MS_OK;
    file->section = MS_PAJEK_VALUES;
    MS_TRY(end_vertices(file));
    return ms_add_attribute(file->reader, ms_cell_of("cluster"), MS_ANNOTATION_CLASSES,
                            &file->annotation);
}

/* Infomap's edges between two sides, under the number of the second side's first vertex. */
static ms_status begin_bipartite(ms_pajek *file, const ms_record *record) {
    uint64_t second = 0;
    if (!parse_count(record, 1, &second) || second < 2)
        return MS_REFUSE(file->reader->context, record->line,
                         "*Bipartite needs the number of the second side's first vertex; add it");
    file->first_mode = second - 1;
    return MS_OK;
}

static bool is_network_part(ms_cell keyword) {
    return ms_cell_is(keyword, "*edges|*arcs|*links|*bipartite|*edgeslist|*arcslist|*matrix");
}

static ms_status begin_edges(ms_pajek *file, const ms_record *record) {
    ms_cell keyword = record->cells[0];
    file->section = ms_cell_is(keyword, "*matrix")                ? MS_PAJEK_MATRIX
                    : ms_cell_is(keyword, "*edgeslist|*arcslist") ? MS_PAJEK_LISTS
                                                                  : MS_PAJEK_PAIRS;
    if (file->section == MS_PAJEK_MATRIX && file->count <= file->first_mode)
        return MS_REFUSE(file->reader->context, record->line,
                         "*Matrix needs its size; put the number of vertices after *Vertices");
    if (ms_cell_is(keyword, "*bipartite"))
        MS_TRY(begin_bipartite(file, record));
    return ms_pajek_begin_edges(file);
}

/* The title is the rest of the line, without the extension of the file that it once was. */
static ms_status begin_values(ms_pajek *file, const ms_record *record) {
    char title[200] = "";
    bool is_partition = ms_cell_is(record->cells[0], "*partition");
    for (size_t i = 1, used = 0; i < record->count && used < sizeof title; i++)
        used += (size_t)snprintf(title + used, sizeof title - used, "%s%.*s", i > 1 ? " " : "",
                                 MS_CELL(record->cells[i]));
    if (ms_ends_with(title, ".clu") || ms_ends_with(title, ".vec"))
        *strrchr(title, '.') = '\0';
    MS_TRY(ms_add_attribute(file->reader,
                            ms_cell_of(*title         ? title
                                       : is_partition ? "partition"
                                                      : "vector"),
                            is_partition ? MS_ANNOTATION_CLASSES : MS_ANNOTATION_NUMBERS,
                            &file->annotation));
    file->section = MS_PAJEK_VALUES;
    return MS_OK;
}

static void note_skipped(const ms_pajek *file, const ms_record *record) {
    ms_note(file->reader, "skipped %.*s on line %lld", MS_CELL(record->cells[0]),
            (long long)record->line);
}

/* A project may also hold the values of other networks' vertices. Before the network, the first
 * count stands for its own. */
static ms_status count_values(ms_pajek *file, const ms_record *record) {
    uint64_t count = 0;
    parse_count(record, 1, &count);
    if (!file->begun && file->values == 0)
        file->values = MS_MIN(count, MS_MAX_NODES);
    if (count != file->values) {
        note_skipped(file, record);
        file->section = MS_PAJEK_SKIPPED;
    }
    return MS_OK;
}

/* Pajek spells a missing value as a number from 999999997 on, or from 9999997 in old versions. */
static ms_status read_values(ms_pajek *file, const ms_record *record) {
    for (size_t i = 0; i < record->count && file->filled < file->values; i++, file->filled++)
        if (!ms_cell_is(record->cells[i],
                        "9999997|9999998|9999999|999999997|999999998|999999999") &&
            !ms_builder_put_text(file->reader->content.annotations, file->annotation,
                                 (int32_t)file->filled, record->cells[i]))
            return MS_FAIL_MEMORY(file->reader->context);
    return MS_OK;
}

static ms_status end_section(ms_pajek *file) {
    if (file->section == MS_PAJEK_VALUES && file->filled > 0 && file->filled < file->values)
        ms_note(file->reader, "a *Partition or *Vector lacks its last %lld value%s",
                MS_PLURAL(file->values - file->filled));
    if (file->section == MS_PAJEK_VERTICES)
        return end_vertices(file);
    return file->section == MS_PAJEK_MATRIX ? ms_pajek_end_matrix(file) : MS_OK;
}

static ms_status begin_section(ms_pajek *file, const ms_record *record) {
    ms_cell keyword = record->cells[0];
    MS_TRY(end_section(file));
    file->filled = 0;
    if (ms_cell_is(keyword, "*intra|*inter|*multilayer|*multiplex|*states"))
        return MS_REFUSE(file->reader->context, record->line,
                         "Infomap's %.*s is not read; save the edges within layers as a table "
                         "titled layer, source, target and weight",
                         MS_CELL(keyword));
    if (ms_cell_is(keyword, "*vertices") && file->section == MS_PAJEK_VALUES)
        return count_values(file, record);
    if (ms_cell_is(keyword, "*vertices|*nodes") && !file->begun)
        return begin_vertices(file, record);
    if (is_network_part(keyword) && !file->ended)
        return begin_edges(file, record);
    bool is_object =
        ms_cell_is(keyword, "*network|*partition|*vector|*permutation|*cluster|*hierarchy");
    if (file->section == MS_PAJEK_VERTICES && !is_object)
        return MS_REFUSE(file->reader->context, record->line,
                         "%.*s is not read; list the edges under *Edges or *Arcs",
                         MS_CELL(keyword));
    file->ended = file->begun;
    if (ms_cell_is(keyword, "*partition|*vector"))
        return begin_values(file, record);
    if (file->begun && (is_object || file->section != MS_PAJEK_SKIPPED))
        note_skipped(file, record);
    file->section = MS_PAJEK_SKIPPED;
    return MS_OK;
}

static ms_status read_line(ms_pajek *file, const ms_record *record) {
    if (record->cells->length > 0 && *record->cells->text == '*')
        return begin_section(file, record);
    switch (file->section) {
    case MS_PAJEK_VERTICES:
        return read_vertex(file, record);
    case MS_PAJEK_PAIRS:
    case MS_PAJEK_LISTS:
        return ms_pajek_read_edges(file);
    case MS_PAJEK_MATRIX:
        return ms_pajek_read_matrix(file);
    case MS_PAJEK_VALUES:
        return read_values(file, record);
    default:
        return MS_OK;
    }
}

static ms_status declare_modes(ms_pajek *file) {
    ms_content *content = &file->reader->content;
    const ms_names *ids = content->row_names->ids ? content->row_names->ids : content->row_names;
    free(content->sides);
    content->sides = ms_allocate((size_t)ids->count, sizeof *content->sides);
    if (!content->sides)
        return MS_FAIL_MEMORY(file->reader->context);
    for (int32_t i = 0; i < ids->count; i++)
        content->sides[i] = strtoull(ms_names_get(ids, i), NULL, 10) > file->first_mode;
    if (!ms_check_sides(content))
        ms_note(file->reader, "ignored the two modes, since an edge lies within one");
    return MS_OK;
}

static ms_status read_all(ms_pajek *file) {
    const ms_record *record = &file->lines.record;
    for (;;) {
        MS_TRY(ms_split_data(&file->lines));
        if (!record->line)
            break;
        MS_TRY(read_line(file, record));
    }
    MS_TRY(end_section(file));
    ms_detail(file->reader, "Pajek");
    if (file->has_times)
        ms_note(file->reader, "ignored the times of the edges");
    MS_TRY(ms_network_finish(&file->network, MS_PART_LABEL));
    return file->first_mode ? declare_modes(file) : MS_OK;
}

static ms_status read_pajek(ms_reader *reader) {
    ms_pajek file = {.network = {.edges.reader = reader, .ignores_values = true},
                     .reader = reader,
                     .lines = {.source = reader->source, .separator = MS_BLANKS}};
    ms_status status = read_all(&file);
    ms_network_release(&file.network);
    ms_splitter_release(&file.lines);
    ms_arcs_release(&file.entries);
    ms_names_free(file.relation_numbers);
    ms_names_free(file.relation_names);
    ms_names_free(file.word);
    return status;
}

static bool matches_pajek(const ms_source *source) {
    const char *at = ms_skip_comments(source->at);
    ms_cell keyword = {at, (uint32_t)strcspn(at, " \t\r\n"), false};
    return ms_cell_is(
               keyword,
               "*vertices|*network|*partition|*vector|*nodes|*intra|*multilayer|*multiplex") ||
           is_network_part(keyword);
}

const ms_format ms_format_pajek = {"pajek", true, matches_pajek, read_pajek};
