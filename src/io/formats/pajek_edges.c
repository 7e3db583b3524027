/* Pajek's edges, in pairs, lists or matrices, and the relations that they belong to. */
#include <ctype.h>

#include "io/formats/pajek.h"
#include "io/sheet/sample.h"

static bool is_taken(const ms_names *names, ms_cell title) {
    for (int32_t i = 0; names && i < names->count; i++)
        if (ms_cells_equal(title, ms_cell_of(ms_names_get(names, i))))
            return true;
    return false;
}

/* A relation is called by the title that it first has, or else by its number. */
static ms_status find_relation(ms_pajek *file, ms_cell number, ms_cell title, int32_t *relation) {
    ms_reader *reader = file->reader;
    MS_TRY(ms_intern_name(reader, &file->relation_numbers, &file->word, number, relation));
    if (file->relation_names && *relation < file->relation_names->count)
        return MS_OK;
    bool is_titled = title.length > 0 && !is_taken(file->relation_names, title);
    return ms_add_name(reader, &file->relation_names, is_titled ? title : number,
                       ms_reader_line(reader));
}

static ms_status enter_relation(ms_pajek *file, int32_t relation, ms_layer_kind kind) {
    return ms_network_enter_layer(
        &file->network, kind,
        relation < 0 ? (ms_cell){0} : ms_cell_of(ms_names_get(file->relation_names, relation)));
}

/* As in: *Arcs :2 "dislikes". Matrices that do not say are numbered as they come. */
ms_status ms_pajek_begin_edges(ms_pajek *file) {
    const ms_record *record = &file->lines.record;
    size_t field = 1;
    ms_cell number = ms_record_at(record, field);
    file->directed = ms_cell_is(record->cells[0], "*arcs|*arcslist") && !file->first_mode;
    file->relation = -1;
    char place[MS_NUMBER_SIZE + 1] = "";
    if (number.length > 0 && *number.text == ':') {
        number = number.length > 1 ? (ms_cell){number.text + 1, number.length - 1, false}
                                   : ms_record_at(record, ++field);
    } else if (file->section == MS_PAJEK_MATRIX) {
        ms_format_integer(file->relation_names ? file->relation_names->count + 1 : 1, place);
        number = ms_cell_of(place);
    } else {
        return MS_OK;
    }
    return find_relation(file, number, ms_record_at(record, field + 1), &file->relation);
}

/* A line may begin with its own relation, as "2:". Those that have only numbers are mere types. */
static ms_status enter_relation_of_line(ms_pajek *file, ms_record *line) {
    ms_cell number = line->cells[0];
    if (number.length < 2 || number.text[number.length - 1] != ':')
        return enter_relation(file, file->relation, MS_LAYERS_RELATIONS);
    number.length--;
    line->cells++;
    line->count--;
    int32_t relation = 0;
    MS_TRY(find_relation(file, number, ms_cell_of(""), &relation));
    bool is_titled =
        !ms_cells_equal(number, ms_cell_of(ms_names_get(file->relation_names, relation)));
    return enter_relation(file, relation, is_titled ? MS_LAYERS_RELATIONS : MS_LAYERS_TYPES);
}

/* The times at which an edge exists, as in [1-4,7]. */
static bool is_times(ms_cell cell) {
    return cell.length > 0 && !cell.quoted && *cell.text == '[';
}

static ms_status read_pair(ms_pajek *file, const ms_record *line) {
    ms_network *network = &file->network;
    if (line->count < 2)
        return MS_REFUSE(file->reader->context, line->line,
                         "an edge lacks one of its ends; complete the line, or remove it");
    ms_network_set(network, MS_PART_SOURCE, line->cells[0]);
    ms_network_set(network, MS_PART_TARGET, line->cells[1]);
    ms_cell third = ms_record_at(line, 2);
    /* The test for a digit spares most edges the long list of styles. */
    if (third.length > 0 && (isdigit((unsigned char)*third.text) ||
                             (!ms_cell_is(third, MS_PAJEK_STYLES) && !is_times(third))))
        ms_network_set(network, MS_PART_WEIGHT, third);
    file->has_times |= is_times(line->cells[line->count - 1]);
    return ms_network_add_edge(network, file->directed);
}

/* Pajek ignores the sign of a vertex in a list. */
static ms_cell without_sign(ms_cell cell) {
    uint32_t sign = cell.length > 1 && *cell.text == '-';
    return (ms_cell){cell.text + sign, cell.length - sign, false};
}

ms_status ms_pajek_read_edges(ms_pajek *file) {
    ms_record line = file->lines.record;
    MS_TRY(enter_relation_of_line(file, &line));
    if (file->section == MS_PAJEK_PAIRS)
        return read_pair(file, &line);
    for (size_t i = 1; i < line.count; i++) {
        ms_network_set(&file->network, MS_PART_SOURCE, without_sign(line.cells[0]));
        ms_network_set(&file->network, MS_PART_TARGET, without_sign(line.cells[i]));
        MS_TRY(ms_network_add_edge(&file->network, file->directed));
    }
    return MS_OK;
}

/* Of two modes, the first are the rows and the second the columns. */
static uint64_t count_entries(const ms_pajek *file) {
    return (file->first_mode ? file->first_mode : file->count) * (file->count - file->first_mode);
}

static ms_status refuse_matrix(const ms_pajek *file, const char *found) {
    return MS_REFUSE(file->reader->context, ms_reader_line(file->reader),
                     "the matrix has %s%llu of %llu entries; complete it, or correct the count "
                     "after *Vertices",
                     found, (unsigned long long)file->filled,
                     (unsigned long long)count_entries(file));
}

ms_status ms_pajek_read_matrix(ms_pajek *file) {
    const ms_record *record = &file->lines.record;
    ms_edge_buffer *edges = &file->network.edges;
    uint64_t width = file->count - file->first_mode;
    for (size_t i = 0; i < record->count; i++, file->filled++) {
        if (file->filled == count_entries(file))
            return refuse_matrix(file, "more than ");
        double weight = 0;
        MS_TRY(ms_read_weight(file->reader, record->cells[i], &weight));
        MS_TRY(ms_add_relation_entry(edges, &file->entries, (int32_t)(file->filled / width),
                                     (int32_t)(file->first_mode + file->filled % width), weight,
                                     file->first_mode > 0));
    }
    return MS_OK;
}

ms_status ms_pajek_end_matrix(ms_pajek *file) {
    const ms_arcs *arcs = &file->reader->content.arcs;
    size_t before = arcs->count;
    if (file->filled < count_entries(file))
        return refuse_matrix(file, "only ");
    MS_TRY(enter_relation(file, file->relation, MS_LAYERS_MATRICES));
    MS_TRY(ms_add_relation_matrix(&file->network.edges, &file->entries, (int32_t)file->count));
    file->network.weighted += ms_is_unweighted(file->reader->options) ? 0 : arcs->count - before;
    return MS_OK;
}
