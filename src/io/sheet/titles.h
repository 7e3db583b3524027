/* What the titles of columns say. The lists are for ms_cell_is. */
#ifndef MS_IO_SHEET_TITLES_H
#define MS_IO_SHEET_TITLES_H

#include "io/sheet/sample.h"

/* Ends are looked for among so many columns. */
enum { MS_SEARCHED_TITLES = 40 };

#define MS_WEIGHT_TITLES "weight|weights|combined_score"
#define MS_RELATION_TITLES "layer|relation|relationship|interaction|type|edge_type"
#define MS_CHROMOSOME_TITLES "chr|chrom|chromosome|seqnames"
#define MS_LOCUS_TITLES "start|end|stop|chromstart|chromend|strand|length|width|pos|position"

/* Finds titles such as source and target among the cells. */
bool ms_find_named_ends(const ms_record *titles, size_t ends[2]);
/* Whether the titles from this field on are such as gene1 and gene2, in either order, with no
 * gene3. */
bool ms_are_paired_titles(const ms_record *titles, size_t field);
/* Whether two titles call one thing of either end, as Ci and Cj or source_type and target_type do.
 */
bool ms_are_twin_titles(ms_cell first, ms_cell second);
/* What such titles have in common, within the first. */
ms_cell ms_shared_title(ms_cell first, ms_cell second);
/* Whether they begin as those of an export of assignments do. */
bool ms_are_assignment_titles(const ms_record *titles);

bool ms_is_name_title(ms_cell title);
bool ms_is_id_title(ms_cell title);
bool ms_is_class_title(ms_cell title);
bool ms_is_time_title(ms_cell title);
/* Whether it is that of a first coordinate, as x and x1 are. */
bool ms_is_axis_title(ms_cell title);
/* Whether one of its words is one of these. */
bool ms_title_has(ms_cell title, const char *words);

#endif
