/* METIS: a line of sizes, and then each node's neighbours on a line of its own. */
#include "base/numeric.h"
#include "io/formats/signs.h"

typedef struct header {
    uint64_t nodes, edges;
    size_t skipped; /* a node's size and weights, before its neighbours */
    size_t stride;  /* 2 if each neighbour has a weight */
} header;

enum { HEADER_FIELDS = 4 };

/* The numbers are the nodes, the edges, a code of three flags, and the weights of each node. */
static bool parse_header(const uint64_t *given, size_t count, header *sizes) {
    uint64_t numbers[HEADER_FIELDS] = {0, 0, 0, 1};
    if (count < 2 || count > HEADER_FIELDS)
        return false;
    memcpy(numbers, given, count * sizeof *given);
    uint64_t code = numbers[2];
    uint64_t weights = code / 10 % 10 * MS_MAX(numbers[3], 1); /* METIS takes 0 of them for 1 */
    *sizes = (header){numbers[0], numbers[1], code / 100 + weights, 1 + code % 10};
    return numbers[0] > 0 && code < 112 && code / 10 % 10 < 2 && code % 10 < 2 &&
           numbers[3] < MS_MAX_LINE;
}

static ms_status next_node(ms_splitter *lines) {
    do
        MS_TRY(ms_split(lines));
    while (lines->record.count > 0 && ms_cell_is_marked(lines->record.cells[0]));
    return MS_OK;
}

static bool fits(size_t fields, const header *sizes) {
    return fields >= sizes->skipped && (fields - sizes->skipped) % sizes->stride == 0;
}

static ms_status read_neighbors(ms_reader *reader, const ms_record *record, const header *sizes,
                                int32_t node) {
    if (!fits(record->count, sizes))
        return MS_REFUSE(reader->context, record->line,
                         "the number of fields does not suit the format in the header; correct "
                         "that, or read a list of edges with `ends=1,2`");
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
    uint64_t numbers[HEADER_FIELDS] = {0};
    for (size_t i = 0; i < MS_MIN(lines->record.count, HEADER_FIELDS); i++)
        ms_parse_unsigned(lines->record.cells[i].text, lines->record.cells[i].length, &numbers[i]);
    if (!parse_header(numbers, lines->record.count, &sizes))
        return MS_REFUSE(
            reader->context, lines->record.line,
            "expected the sizes of the graph; begin with the counts of nodes and edges");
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
                             "the file goes on after its %d nodes; correct the header, or read a "
                             "list of edges with `ends=1,2`",
                             reader->content.rows);
    }
    /* An editor may have taken the empty lines of the last, isolated nodes. */
    size_t listed = reader->content.arcs.count;
    if (listed != 2 * sizes.edges && (node < sizes.nodes || listed != sizes.edges))
        return MS_REFUSE(reader->context, 0,
                         "the file is truncated or damaged: expected %d nodes and twice %llu "
                         "neighbours, found %llu and %zu; copy or save it again",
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

/* METIS has no signature. But an edge list or a matrix of integers has rows of one length, and a
 * triangle's change by one. */
static bool matches_metis(const ms_source *source) {
    const char *at = ms_skip_comments(source->at);
    uint64_t numbers[HEADER_FIELDS] = {0};
    uint64_t largest = 0;
    int64_t first = ms_scan_integers(&at, numbers, HEADER_FIELDS, &largest);
    header sizes = {0};
    if (!parse_header(numbers, (size_t)first, &sizes))
        return false;
    bool extension = ms_has_extension(source, ".graph") || ms_has_extension(source, ".metis");
    size_t rows = 0;
    size_t listed = 0;
    size_t unlike = 0;
    size_t steps = 0;
    largest = 0;
    for (int64_t last = first; *at && (unlike || extension || rows < 200);) {
        bool comment = *at == '%';
        int64_t count = ms_scan_integers(&at, NULL, 0, &largest);
        if (count < 0 && !comment)
            return extension && (unlike || sizes.stride == 2);
        if (count <= 0 || (!*at && !source->ended))
            continue;
        listed += fits((size_t)count, &sizes) ? ((size_t)count - sizes.skipped) / sizes.stride : 0;
        rows++;
        unlike += count != first;
        steps += count == last + 1 || count + 1 == last;
        last = count;
    }
    bool adds_up = source->ended && rows <= sizes.nodes && listed == 2 * sizes.edges;
    if (extension)
        return adds_up || unlike > 0;
    if (source->ended)
        return adds_up && unlike > 0;
    return 4 * unlike > rows && steps + 1 < rows &&
           (largest <= sizes.nodes || sizes.stride + sizes.skipped > 1);
}

const ms_format ms_format_metis = {"metis", true, matches_metis, read_metis};
