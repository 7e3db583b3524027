/* What the formats have in common. Each fills the content of a reader from its source. */
#ifndef MS_IO_READER_H
#define MS_IO_READER_H

#include <modscope/io.h>

#include "dataset/reader.h"
#include "io/stream/split.h"

/* Close the source even on failure. */
ms_status ms_source_of_input(ms_source *source, const ms_input *input, ms_context *context);
ms_reader ms_reader_of(ms_source *source, const ms_load_options *options);

/* Reads a weight, or NaN for one that is missing. */
ms_status ms_read_weight(const ms_reader *reader, ms_cell cell, double *weight);
/* Reads a number from 1 to `count`, as an index from 0. */
ms_status ms_read_index(const ms_reader *reader, ms_cell cell, int32_t count, int32_t *index);
/* The place of a name in a list that only ever grew this way, where it is added if it is new.
 * `scratch` is a list for this call's use. The caller frees both lists. */
ms_status ms_intern_name(const ms_reader *reader, ms_names **names, ms_names **scratch,
                         ms_cell name, int32_t *place);
enum { MS_LIST_SIZE = 400 };
/* As many of the names as suit a message. */
const char *ms_list_names(const ms_names *names, char list[MS_LIST_SIZE]);
/* Asks which of these `things`, such as "sheets", is meant by the `variable` given or left out. */
ms_status ms_ask_for_variable(const ms_reader *reader, const char *things, const ms_names *names);
/* Past blanks, and lines that begin with % or #. */
const char *ms_skip_comments(const char *text);
bool ms_looks_like_json(const ms_source *source);
/* In any case. */
bool ms_ends_with(const char *text, const char *ending);

typedef struct ms_format {
    const char *name;
    bool is_text;
    bool (*matches)(const ms_source *source); /* by the window, which holds the file's head */
    ms_status (*read)(ms_reader *reader);
} ms_format;

extern const ms_format ms_format_adjacency, ms_format_afni, ms_format_arff, ms_format_node_link,
    ms_format_sif, ms_format_ucinet, ms_format_workbook;
extern const ms_format ms_format_delimited, ms_format_gexf, ms_format_gml, ms_format_graphml,
    ms_format_market, ms_format_matlab, ms_format_metis, ms_format_npy, ms_format_npz,
    ms_format_pajek;

/* Decompresses and decodes the source, and finds its format or says how to convert it. */
ms_status ms_detect_format(ms_reader *reader, const ms_format **format);
/* Some formats stop early, and the checksum of a compressed file comes last. */
ms_status ms_read_format(ms_reader *reader, const ms_format *format);

#endif
