/* What each column of a sheet is for. The options speak first; the rules of shape.c then say
 * whether the rows are edges, and those of edge_roles.c or grid_roles.c take the remaining columns
 * one by one. modscope-formats(5) lists the rules by name. The readers of rows only obey the
 * outcome. */
#ifndef MS_IO_SHEET_ROLES_H
#define MS_IO_SHEET_ROLES_H

#include "io/sheet/sheet.h"

typedef enum ms_shape {
    MS_SHAPE_UNKNOWN, /* a rule does not fit */
    MS_SHAPE_MATRIX,
    MS_SHAPE_FEATURES,
    MS_SHAPE_EDGES,
    /* The user must choose. */
    MS_SHAPE_EDGES_OR_MATRIX,
    MS_SHAPE_EDGES_OR_FEATURES,
    /* Here it is not enough to know that they are edges. */
    MS_SHAPE_EDGES_OR_SIDES,    /* the ids are of one kind of node, or of two */
    MS_SHAPE_EDGES_OR_CONTACTS, /* the ends are the first two columns, or follow a time */
    MS_SHAPE_EDGES_OR_LAYERS,   /* or follow a layer */
    MS_SHAPE_EDGES_ELSEWHERE    /* or lie further on */
} ms_shape;

/* A column that says something about the node at one end of each edge. */
typedef struct ms_end_note {
    size_t field;
    int end;
    size_t twin; /* says the same about the other end, or is MS_NO_FIELD */
} ms_end_note;

/* Its arrays are in the sheet's pool. */
typedef struct ms_sheet_roles {
    ms_sheet *sheet;
    ms_column_role *of; /* each field */
    bool *settled;      /* each field: an option or a rule has given it its role */
    ms_shape shape;
    const char *rule; /* the name of that which found the shape */
    bool guessed;     /* nothing but their being whole numbers makes the ends ids */
    /* Fields, or MS_NO_FIELD. */
    size_t ends[2], weight, layer, direction, name;
    size_t lead; /* what the rule "time first" takes for the time */
    ms_layer_kind layer_kind;
    ms_end_note *end_notes;
    size_t end_note_count;
} ms_sheet_roles;

/* On MS_ERROR_AMBIGUOUS the roles are the likelier ones. Fills the reader's preview either way. */
ms_status ms_assign_roles(ms_sheet *sheet, ms_sheet_roles *roles);
void ms_settle_role(ms_sheet_roles *roles, size_t field, ms_column_role role);
/* Adds the columns of this role to a list for a message. */
void ms_list_role(const ms_sheet_roles *roles, ms_column_role role, char *list, size_t size);

static inline bool ms_lists_edges(const ms_sheet_roles *roles) {
    return roles->shape >= MS_SHAPE_EDGES;
}

static inline bool ms_has_two_ends(const ms_sheet_roles *roles) {
    return roles->ends[0] != MS_NO_FIELD && roles->ends[1] != MS_NO_FIELD && !roles->sheet->step;
}

/* From given_roles.c. Settles the columns that the options name, and takes those that are neither
 * ends nor numbers to read out of the sheet's used fields. */
ms_status ms_take_given_roles(ms_sheet_roles *roles);
/* Lets the options overrule the shape that was found, or answer its question. */
ms_status ms_take_given_shape(ms_sheet_roles *roles);
bool ms_asks_for_grid(const ms_load_options *options);

/* From shape.c. Sets the shape, and the ends if it may be edges. */
void ms_find_shape(ms_sheet_roles *roles);

/* From cures.c. The questions about a doubtful shape, about features among much text, and about a
 * first row that may be a size. */
ms_status ms_ask_about_shape(const ms_sheet_roles *roles);
ms_status ms_ask_about_text(const ms_sheet_roles *roles);
ms_status ms_ask_about_size(const ms_sheet *sheet);

/* From edge_roles.c and grid_roles.c. Each settles all the other columns. */
ms_status ms_find_edge_roles(ms_sheet_roles *roles);
ms_status ms_find_grid_roles(ms_sheet_roles *roles);

/* From text_edges.c and text_grid.c. Each reads the rows into the reader's content. */
ms_status ms_sheet_read_edges(const ms_sheet_roles *roles);
ms_status ms_sheet_read_grid(const ms_sheet_roles *roles);

#endif
