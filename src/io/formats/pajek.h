/* Pajek: sections of vertices, edges and arcs, each under a keyword that begins with a star. A
 * project goes on with partitions and vectors of the vertices. */
#ifndef MS_IO_FORMATS_PAJEK_H
#define MS_IO_FORMATS_PAJEK_H

#include "io/formats/network.h"

/* The keywords of how a vertex or a line is drawn, for ms_cell_is. */
#define MS_PAJEK_STYLES                                                                            \
    "a|a1|a2|ap|bc|bw|c|font|fos|h1|h2|ic|k1|k2|l|la|lc|lp|lphi|lr|p|phi|q|r|s|s_size|w|x_fact|"   \
    "y_fact"

typedef enum ms_pajek_section {
    MS_PAJEK_SKIPPED,
    MS_PAJEK_VERTICES,
    MS_PAJEK_PAIRS,
    MS_PAJEK_LISTS,
    MS_PAJEK_MATRIX,
    MS_PAJEK_VALUES /* a partition or a vector */
} ms_pajek_section;

typedef struct ms_pajek {
    ms_network network;
    ms_reader *reader;
    ms_splitter lines;
    ms_pajek_section section;
    uint64_t count;      /* of the vertices, or 0 if the file does not say */
    uint64_t first_mode; /* how many of them are on the first side of a two-mode network */
    uint64_t numbered;   /* the greatest number that a vertex has had */
    bool begun, ended;   /* the first network of a project */
    bool has_times;
    /* The section being read. */
    bool directed;
    uint64_t filled; /* the entries of a matrix, or the values, so far */
    ms_arcs entries;
    int32_t annotation;
    uint64_t values;  /* how many a partition or a vector should have */
    int32_t relation; /* or -1 */
    /* Each relation's number, and what it is called. */
    ms_names *relation_numbers, *relation_names, *word;
} ms_pajek;

/* From pajek_edges.c. Each takes the current line. */
ms_status ms_pajek_begin_edges(ms_pajek *file);
ms_status ms_pajek_read_edges(ms_pajek *file);
ms_status ms_pajek_read_matrix(ms_pajek *file);
ms_status ms_pajek_end_matrix(ms_pajek *file);

#endif
