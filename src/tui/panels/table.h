/* Sortable tables, whose rows are those of the panel's report. */
#ifndef TUI_PANELS_TABLE_H
#define TUI_PANELS_TABLE_H

#include "tui/panels/panel.h"

/* What a column's value is. */
typedef enum cell_kind {
    CELL_NODE,
    CELL_CLUSTER,
    CELL_COUNT,
    CELL_BRIEF,
    CELL_FIXED,
    CELL_FIT,       /* fixed, and a warning if negative */
    CELL_VERDICT,   /* fixed, and yes if over 1 or else no */
    CELL_NAME,      /* a cluster, by its name or else the one suggested */
    CELL_OF_LAYERS, /* fixed, and only for a layered graph */
    CELL_ANNOTATION,
    CELL_OWN /* only for sorting: the table draws the cell */
} cell_kind;

typedef struct table_column {
    const char *title;
    int width; /* the least, for text, which shares what is left */
    cell_kind kind;
    int decimals;
    bool rising; /* how it sorts first */
    const ms_annotation *annotation;
} table_column;

typedef struct table {
    const table_column *columns;
    int count, sort;
    double (*value)(const product *report, int32_t item, int column);
    void (*draw_cell)(const product *report, int32_t item, line *cell);
    /* If not 0, the items are nodes, and their annotations stand before this column. Those are
     * numbered from `count`. */
    int annotations_at;
} table;

/* A request for a table's report, of the partition that has been measured. */
request table_request(const ui *self, ms_status (*task)(product *, ms_context *));
/* For a report's task: makes sorted rows of the items, which with NULL count from 0. Each row's
 * node is its item, unless the task changes that. */
ms_status table_sort(const table *self, product *report, const int32_t *items, int32_t count,
                     ms_context *context);

void table_follow(ui *self);
/* Draws the panel's table, and its position on the title. */
void table_draw(ui *self, line *title, area room);

#endif
