/* Loads any bytes. Built with -DFORMAT=ms_format_NAME, it keeps to the inputs of that reader. The
 * last byte picks the options. */
#include <stdlib.h>

#include "io/reader.h"

#ifndef FORMAT
#define FORMAT ms_format_delimited
#endif

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Some formats are known by their extension. */
static const char *file_name(void) {
    return &FORMAT == &ms_format_sif         ? "input.sif"
           : &FORMAT == &ms_format_adjacency ? "input.adjlist"
           : &FORMAT == &ms_format_market    ? "input.mtx"
                                             : "input";
}

static bool is_of_format(const uint8_t *bytes, size_t size, const ms_load_options *options) {
    ms_context context = {0};
    ms_source source = ms_source_memory(file_name(), bytes, size, &context);
    ms_reader reader = ms_reader_of(&source, options);
    const ms_format *format = NULL;
    ms_detect_format(&reader, &format);
    ms_source_close(&source);
    return format == &FORMAT;
}

/* A few bytes may rightly declare millions of nodes, and that only slows the search. */
static bool has_long_number(const uint8_t *bytes, size_t size) {
    size_t run = 0;
    for (size_t i = 0; i < size; i++) {
        bool digit = bytes[i] >= '0' && bytes[i] <= '9';
        if (!digit && run > 3 && run < 10)
            return true;
        run = digit && (run || bytes[i] != '0') ? run + 1 : 0;
    }
    return run > 3 && run < 10;
}

static void check(const ms_dataset *dataset) {
    const ms_graph *graph = ms_dataset_graph(dataset);
    const ms_names *names = ms_dataset_names(dataset);
    int32_t nodes = ms_names_count(names);
    if (graph && ms_graph_describe(graph)->nodes != nodes)
        abort();
    for (int32_t i = 0; i < nodes && i < 50; i++) {
        if (ms_names_find(names, ms_names_get(names, i)) != i)
            abort();
        for (int32_t j = 0; graph && !ms_graph_describe(graph)->directed && j < i; j++)
            if (ms_graph_weight(graph, i, j) != ms_graph_weight(graph, j, i))
                abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0)
        return 0;
    unsigned choice = bytes[--size] ^ '\n';
    ms_load_options options = {.as = (ms_reading)(choice % 8 % 6),
                               .slice = choice & 8 && &FORMAT == &ms_format_npy ? 1 : -1,
                               .directed = choice & 16,
                               .keep_diagonal = choice & 32,
                               .nodes_are_columns = choice >> 6 == 1,
                               .weight = choice >> 6 == 2 ? "w" : NULL,
                               .relation = choice >> 6 == 3 ? "all" : NULL};
    bool declares = &FORMAT == &ms_format_market || &FORMAT == &ms_format_metis ||
                    &FORMAT == &ms_format_pajek || &FORMAT == &ms_format_ucinet ||
                    &FORMAT == &ms_format_afni;
    if (!is_of_format(bytes, size, &options) || (declares && has_long_number(bytes, size)))
        return 0;
    ms_context context = {.threads = 1};
    ms_dataset *dataset = NULL;
    if (ms_load_memory(file_name(), bytes, size, &options, &dataset, &context) == MS_OK)
        check(dataset);
    ms_dataset_free(dataset);
    return 0;
}
