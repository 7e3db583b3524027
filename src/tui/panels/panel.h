/* The panels that stand beside the heatmap. A new one is a file and a row in panel.c. */
#ifndef TUI_PANELS_PANEL_H
#define TUI_PANELS_PANEL_H

#include "tui/keys.h"

/* Only `draw` is required. */
struct panel {
    int width;        /* the least that it needs, or 0 for the whole screen */
    unsigned context; /* for the table of keys */
    bool anytime;     /* it needs no input to be open */
    bool takes_half;  /* of the screen's width, if that is more */
    const struct table *table;
    ms_command study; /* that it shows, or MS_COMMAND_EXPLORE */

    void (*draw)(ui *self, area room);
    /* The report that it needs from a worker, if any: see ui_report. */
    request (*ask)(const ui *self);
    /* The earlier report, or its base, if that has something that the next can borrow. */
    product *(*base)(product *earlier, const request *wanted);
    /* Takes the arrows from the heatmap's cursor. */
    void (*move)(ui *self, int down, int right);
    /* Enter was pressed. */
    void (*choose)(ui *self);
    /* Keeps its place in range, before each frame. */
    void (*follow)(ui *self);
    /* Its study has news. */
    void (*hear)(ui *self);
};

extern const panel panel_overview, panel_clusters, panel_nodes, panel_traces, panel_results,
    panel_input, panel_significance, panel_consensus, panel_sweep, panel_compare, panel_help,
    panel_question, panel_recipe, panel_cluster, panel_import, panel_raster, panel_flows, panel_map,
    panel_wide_map;

/* For the table of keys. Tab goes through those before the studies. Saved explorations hold
 * these numbers, so new ones go last. */
enum {
    PANEL_OVERVIEW,
    PANEL_CLUSTERS,
    PANEL_NODES,
    PANEL_TRACES,
    PANEL_RESULTS,
    PANEL_INPUT,
    PANEL_SIGNIFICANCE,
    PANEL_CONSENSUS,
    PANEL_SWEEP,
    PANEL_HELP,
    PANEL_RECIPE,
    PANEL_CLUSTER,
    PANEL_RASTER,
    PANEL_FLOWS,
    PANEL_MAP,
    PANEL_WIDE_MAP
};

/* The overview stands in for one that has no number. */
const panel *panel_at(int number);
int panel_number(const panel *numbered);

void panel_open(ui *self, const panel *opened);
/* Keeps the selection of a table within it, and the cursor on the selection. */
void panel_follow(ui *self);

action act_panel, act_next_panel, act_study, act_compare, act_choose, act_answer, act_sort,
    act_reverse, act_recipe, act_describe;

/* The first rows under their roles, and on the title which columns are in view. */
void import_draw_rows(ui *self, line *title, area room);

/* Parts that panels share. */

/* A swatch and a number. */
void draw_cluster(line *row, const ms_clustering *of, int32_t cluster);
/* A swatch and a name, of a class of the reference. */
void draw_class(line *row, int32_t colour, const char *name);
/* ms_view_shorten, for so many cells: of names that are shown together, or of one of a list. */
void fit_names(const char *const *names, int32_t count, int width, ms_view_name *shortened);
ms_view_name fit_name(const ms_names *names, int32_t index, int width);
/* Without its layer. */
ms_view_name fit_node_name(const ms_workspace *of, int32_t node, int width);
/* As many of these nodes' names as there is room for. */
void draw_hubs(line *row, const ms_names *names, const int32_t *hubs, int32_t count);
/* For text that stands for a cluster of this colour, or for none. */
pen cluster_text_pen(int32_t colour);
/* A `move` that changes the selection, which panel_follow or the panel keeps in range. */
void move_selection(ui *self, int down, int right);
/* For text of so many rows: keeps the selection in range as the first row shown, and returns it. */
int scroll_text(ui *self, line *title, int rows, int room);
/* Draws the title and progress of the panel's study, and returns its findings, or NULL. */
const ms_findings *draw_study(ui *self, area *room, const char *title);
/* The text of a label and a figure. */
void draw_fact(line *row, const char *label, const char *figure);

/* Describes the cursor's cluster, with its lists scrolled so far. Returns how far they can be. */
int cluster_draw(const ui *self, int scrolled, area room);

/* The parts of the overview. */
void history_draw(ui *self, area room);
/* With 0 rows, the score alone. */
int history_height(int spark_rows);
request why_ask(const ui *self);
/* The rows that it can use. */
int why_height(const ui *self);
void why_draw(ui *self, area room);
/* The other cluster that would gain most by the cursor's node, or -1 if that is not known. */
int32_t why_best_move(const ui *self);

#endif
