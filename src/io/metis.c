/* METIS: a line of sizes, and then each node's neighbours on a line of its own. */
#include "base/numeric.h"
#include "io/reader.h"

typedef struct header {
    uint64_t nodes, edges;
    size_t skipped; /* a node's size and weights, before its neighbours */
    size_t stride;  /* 2 if each neighbour has a weight */
} header;

static bool parse_header(const ms_record *record, header *sizes) {
    uint64_t numbers[4] = {0, 0, 0, 1};
    if (record->count < 2 || record->count > 4)
        return false;
    for (size_t i = 0; i < record->count; i++)
        if (!ms_parse_unsigned(record->cells[i].text, record->cells[i].length, &numbers[i]))
            return false;
    uint64_t code = numbers[2];
    *sizes =
        (header){numbers[0], numbers[1], code / 100 + code / 10 % 10 * numbers[3], 1 + code % 10};
    return numbers[0] > 0 && code < 112 && code / 10 % 10 < 2 && code % 10 < 2 &&
           numbers[3] < MS_MAX_LINE;
}

static ms_status next_node(ms_splitter *lines) {
    do
        MS_TRY(ms_split(lines));
    while (lines->record.count > 0 && ms_cell_is_marked(lines->record.cells[0]));
    return MS_OK;
}

static bool fits(const ms_record *record, const header *sizes) {
    return record->count >= sizes->skipped && (record->count - sizes->skipped) % sizes->stride == 0;
}

static ms_status read_neighbors(ms_reader *reader, const ms_record *record, const header *sizes,
                                int32_t node) {
    if (!fits(record, sizes))
        return MS_REFUSE(reader->context, record->line,
                         "the number of fields does not suit the format in the header");
    for (size_t i = sizes->skipped; i < record->count; i += sizes->stride) {
        int32_t neighbor = 0;
        double weight = 1;
        MS_TRY(ms_read_index(reader, record->cells[i], reader->content.rows, &neighbor));
        if (sizes->stride == 2)
            MS_TRY(ms_read_weight(reader, record->cells[i + 1], &weight));
        if (!ms_arcs_add(&reader->content.arcs, ms_arc(node, neighbor), weight))
            return MS_FAIL_MEMORY(reader->context);
    }
    return MS_OK;
}

static ms_status read_all(ms_reader *reader, ms_splitter *lines) {
    header sizes = {0};
    MS_TRY(ms_split_data(lines));
    if (!parse_header(&lines->record, &sizes))
        return MS_REFUSE(reader->context, lines->record.line, "expected the sizes of the graph");
    MS_TRY(ms_begin_entries(reader, (double)sizes.nodes, (double)sizes.nodes,
                            2 * (double)sizes.edges));
    uint64_t node = 0;
    for (;; node++) {
        MS_TRY(next_node(lines));
        if (!lines->record.line)
            break;
        if (node < sizes.nodes)
            MS_TRY(read_neighbors(reader, &lines->record, &sizes, (int32_t)node));
        else if (lines->record.count > 0)
            return MS_REFUSE(reader->context, lines->record.line,
                             "the file goes on after its %d nodes", reader->content.rows);
    }
    /* An editor may have taken the empty lines of the last, isolated nodes. */
    size_t listed = reader->content.arcs.count;
    if (listed != 2 * sizes.edges && (node < sizes.nodes || listed != sizes.edges))
        return MS_REFUSE(reader->context, 0,
                         "the file is truncated or damaged: expected %d nodes and twice %llu "
                         "neighbours, found %llu and %zu",
                         reader->content.rows, (unsigned long long)sizes.edges,
                         (unsigned long long)node, listed);
    reader->content.first_number = 1;
    ms_detail(reader, "METIS");
    return MS_OK;
}

static ms_status read_metis(ms_reader *reader) {
    ms_splitter lines = {.source = reader->source, .separator = MS_BLANKS};
    ms_status status = read_all(reader, &lines);
    ms_splitter_release(&lines);
    return status;
}

/* An edge list or a matrix of integers has rows of one length, and a triangle's change by one. */
static bool looks_like_metis(ms_splitter *lines, bool whole, bool extension) {
    header sizes = {0};
    const ms_record *record = &lines->record;
    if (ms_split_data(lines) != MS_OK || !parse_header(record, &sizes))
        return false;
    size_t first = record->count;
    size_t last = first;
    size_t rows = 0;
    size_t listed = 0;
    size_t unlike = 0;
    size_t steps = 0;
    while (next_node(lines) == MS_OK && record->line &&
           (whole || lines->source->at < lines->source->end)) {
        for (size_t i = 0; i < record->count && !extension; i++) {
            uint64_t number = 0;
            bool neighbor = i >= sizes.skipped && (i - sizes.skipped) % sizes.stride == 0;
            if (!ms_parse_unsigned(record->cells[i].text, record->cells[i].length, &number) ||
                (neighbor && (number < 1 || number > sizes.nodes)))
                return false;
        }
        listed += fits(record, &sizes) ? (record->count - sizes.skipped) / sizes.stride : 0;
        rows += record->count > 0;
        unlike += record->count > 0 && record->count != first;
        steps += record->count == last + 1 || record->count + 1 == last;
        last = record->count;
        if (!whole && !extension && rows > 100 && unlike == 0)
            return false;
    }
    bool adds_up = whole && rows <= sizes.nodes && listed == 2 * sizes.edges;
    if (extension)
        return adds_up || unlike > 0 || rows == 0;
    return unlike > 0 && (whole ? adds_up : 4 * unlike > rows && steps + 1 < rows);
}

/* METIS has no signature, so the head of the file is tried. */
static bool matches_metis(const ms_source *source) {
    static const char *const endings[] = {".graph", ".graph.gz", ".metis", ".metis.gz"};
    bool extension = false;
    for (size_t i = 0; i < MS_COUNT(endings); i++)
        extension |= ms_ends_with(source->name, endings[i]);
    ms_context quiet = {0};
    ms_source head = ms_source_memory("", source->at, ms_source_held(source), &quiet);
    ms_splitter lines = {.source = &head, .separator = MS_BLANKS};
    bool matches = ms_source_fill(&head, ms_source_held(source) + 1) == MS_OK &&
                   looks_like_metis(&lines, source->ended, extension);
    ms_splitter_release(&lines);
    ms_source_close(&head);
    return matches;
}

const ms_format ms_format_metis = {"metis", true, matches_metis, read_metis};
