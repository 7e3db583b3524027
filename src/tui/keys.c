#include "tui/keys.h"

#include <string.h>

#include "tui/actions.h"
#include "tui/import.h"
#include "tui/layers.h"
#include "tui/panels/map.h"
#include "tui/panels/panel.h"
#include "tui/term/graphics.h"

enum {
    IN_STUDY = IN_SIGNIFICANCE | IN_CONSENSUS | IN_SWEEP,
    IN_PANEL = IN_TABLE | IN_RESULTS | IN_TRACES | IN_TEXT | IN_STUDY | IN_COMPARE | IN_CLUSTER |
               IN_IMPORT | IN_RASTER | IN_FLOWS | IN_MAP,
    EVERYWHERE = IN_HEATMAP | IN_PANEL | IN_QUESTION
};

/* clang-format off */
static const binding table[] = {
    {"Run", "space", {' '}, "run, or pause", act_run, .command = "run",
     .hint = "run", .hinted = IN_TRACES | IN_RASTER | IN_FLOWS},
    {NULL, "Enter", {PRESS_ENTER}, "run to the end at full speed", act_finish, .command = "finish",
     .hint = "finish", .hinted = IN_RASTER},
    {NULL, ".", {'.'}, "one step forward", act_step, .command = "step",
     .hint = "step", .hinted = IN_TRACES},
    {NULL, ",", {','}, "one step back", act_step, 1, .command = "back",
     .hint = "back", .hinted = IN_TRACES},
    {NULL, "> <", {'>', '<'}, "to the next, previous change", .act = act_next_change},
    {NULL, "[ ]", {'[', ']'}, "slower, faster", .act = act_speed},
    {NULL, "g", {'g'}, "go to a step", act_go_to, .command = "goto"},
    {NULL, "1-5", {'1', '2', '3', '4', '5'}, "method, from this partition", .act = act_method},
    {NULL, "b", {'b'}, "the best partition seen", act_best, .command = "best"},
    {NULL, "r", {'r'}, "start again, at random", act_random, .command = "random"},
    {NULL, "{ }", {'{', '}'}, "lower, raise the resolution", .act = act_resolution},
    {NULL, "A", {'A'}, "choose the resolution", act_auto, .command = "auto"},
    {NULL, "( )", {'(', ')'}, "lower, raise the entropy", .act = act_entropy},

    {"Look", "hjkl",
     {'k', 'j', 'h', 'l', PRESS_UP, PRESS_DOWN, PRESS_LEFT, PRESS_RIGHT},
     "or arrows: move the cursor", act_arrow, .anytime = true},
    {NULL, "HJKL",
     {'K', 'J', 'H', 'L', PRESS_PAGE_UP, PRESS_PAGE_DOWN, PRESS_SHIFT_LEFT, PRESS_SHIFT_RIGHT},
     "or PgUp PgDn: pan, or page", act_pan, .anytime = true},
    {NULL, "Home End", {PRESS_HOME, PRESS_END}, "to the first, last row", act_end, .anytime = true},
    {NULL, "+ -", {'+', '-', '=', '_'}, "zoom in, out", .act = act_zoom},
    {NULL, "0", {'0'}, "show the whole matrix", act_fit, .command = "fit"},
    {NULL, "v", {'v'}, "weights, residual, clusters…", act_matrix, .command = "view",
     .choice = ms_view_matrix_name},
    {NULL, "s", {'s'}, "linear, log or rank colours", act_scale, .command = "scale",
     .choice = ms_view_spacing_name},
    {NULL, "o", {'o'}, "order within clusters", act_order, .command = "order",
     .choice = order_name, .complete = complete_attribute},
    {NULL, "|", {'|'}, "strip of an annotation", act_strip, .command = "strip",
     .complete = complete_attribute},
    {NULL, "a", {'a'}, "clusters by size, or related", act_related, .command = "related"},
    {NULL, "f", {'f'}, "file order, and back", act_file_order, .command = "file-order"},
    {NULL, "#", {'#'}, "outlines off, on", act_outlines, .command = "outlines"},
    {NULL, NULL, {0}, "dark or light", act_theme, .command = "theme", .choice = theme_name,
     .anytime = true},
    {NULL, NULL, {0}, "pixels or blocks", act_graphics, .command = "graphics", .choice = graphics_name,
     .anytime = true},

    {"Ask", "/", {'/'}, "find a node, class or feature", act_find, .command = "find",
     .complete = complete_name},
    {NULL, "w", {'w'}, "why is this node here?", act_why, .command = "why",
     .hint = "why", .hinted = IN_TABLE | IN_COMPARE},
    {NULL, "c", {'c'}, "table of clusters", act_panel, PANEL_CLUSTERS, .command = "clusters"},
    {NULL, "d", {'d'}, "describe its cluster", act_describe, .command = "describe"},
    {NULL, "n", {'n'}, "table of nodes, worst first", act_panel, PANEL_NODES, .command = "table"},
    {NULL, "t", {'t'}, "the history as full charts", act_panel, PANEL_TRACES, .command = "traces"},
    {NULL, "R", {'R'}, "results to return to", act_panel, PANEL_RESULTS, .command = "results"},
    {NULL, "I", {'I'}, "how the input was read", act_panel, PANEL_INPUT, .command = "info"},
    {NULL, "Tab", {PRESS_TAB, PRESS_BACK_TAB}, "the next of these panels", .act = act_next_panel},
    {NULL, "← →", {PRESS_LEFT, PRESS_RIGHT, 'h', 'l'}, "in a table: sort by a column", act_sort,
     .hint = "sort", .hinted = IN_TABLE, .only = IN_TABLE | IN_RESULTS},
    {NULL, "~", {'~'}, "in a table: reverse the order", act_reverse,
     .hint = "reverse", .hinted = IN_TABLE, .only = IN_TABLE | IN_RESULTS},
    {NULL, "← →", {0}, NULL, act_arrow, 3,
     .hint = "scrub", .hinted = IN_TRACES | IN_SWEEP, .only = IN_TRACES | IN_SWEEP},
    {NULL, "← →", {0}, NULL, act_arrow, 3,
     .hint = "cluster", .hinted = IN_CLUSTER, .only = IN_CLUSTER},
    {NULL, "↑ ↓", {0}, NULL, act_arrow, 1,
     .hint = "scroll", .hinted = IN_TEXT | IN_CLUSTER, .only = IN_TEXT | IN_CLUSTER},
    {NULL, "Enter", {PRESS_ENTER}, "in a list: take this one", act_choose, .hint = "take this one",
     .hinted = IN_RESULTS | IN_SWEEP | IN_QUESTION,
     .only = IN_RESULTS | IN_SWEEP | IN_CONSENSUS | IN_QUESTION, .anytime = true},
    {NULL, "1-8", {'1', '2', '3', '4', '5', '6', '7', '8'}, NULL, act_answer,
     .hint = "answer", .hinted = IN_QUESTION, .only = IN_QUESTION, .anytime = true},

    {"Layers", "V", {'V'}, "nodes by layers, or results", act_panel, PANEL_RASTER,
     .command = "raster", .hint = "layers", .hinted = IN_FLOWS | IN_LAYERS},
    {NULL, "B", {'B'}, "flows between their clusters", act_panel, PANEL_FLOWS,
     .command = "flows", .hint = "flows", .hinted = IN_RASTER},
    {NULL, "z Z", {'z', 'Z'}, "the next, previous layer", act_layer, .command = "next-layer",
     .hint = "layer", .hinted = IN_LAYERS},
    {NULL, "G", {'G'}, "go to a layer", act_go_to_layer, .command = "goto-layer"},
    {NULL, "X", {'X'}, "m, p in all layers or one", act_all_layers, .command = "all-layers"},
    {NULL, "← →", {0}, NULL, act_arrow, 3,
     .hint = "layer", .hinted = IN_RASTER | IN_FLOWS, .only = IN_RASTER | IN_FLOWS},
    {NULL, "+ -", {'+', '-', '=', '_', '0'}, NULL, act_magnify,
     .hint = "zoom", .hinted = IN_FLOWS, .only = IN_RASTER | IN_FLOWS},

    {"Change", "m", {'m'}, "move the node", act_move, .command = "move",
     .hint = "move", .hinted = IN_TABLE | IN_COMPARE},
    {NULL, "p", {'p'}, "pin or unpin the node", act_pin, .command = "pin-node"},
    {NULL, "P", {'P'}, "pin or unpin its cluster", act_pin, 1, .command = "pin-cluster"},
    {NULL, "M", {'M'}, "merge its cluster", act_merge, .command = "merge",
     .hint = "merge", .hinted = IN_TABLE},
    {NULL, "x", {'x'}, "split its cluster", act_split, .command = "split",
     .hint = "split", .hinted = IN_TABLE},
    {NULL, "N", {'N'}, "name its cluster", act_rename, .command = "rename",
     .complete = complete_cluster_name, .hint = "name", .hinted = IN_CLUSTER},
    {NULL, "Y", {'Y'}, "name the rest as suggested", act_name_all, .command = "suggest",
     .hint = "name all", .hinted = IN_CLUSTER},
    {NULL, "u", {'u'}, "undo", act_undo, .command = "undo",
     .hint = "undo", .hinted = IN_CONSENSUS},
    {NULL, "U", {'U', PRESS_CONTROL('R')}, "redo", act_undo, 1, .command = "redo"},
    {NULL, "i", {'i'}, "open its cluster as a graph", act_enter, .command = "enter"},
    {NULL, "Bksp", {PRESS_BACKSPACE}, "come back out", act_leave, .command = "leave"},

    {"Evidence", "S", {'S'}, "significance of Q", act_study, PANEL_SIGNIFICANCE,
     .command = "significance"},
    {NULL, "C", {'C'}, "consensus of many runs", act_study, PANEL_CONSENSUS, .command = "consensus"},
    {NULL, "W", {'W'}, "sweep the resolution", act_study, PANEL_SWEEP, .command = "sweep"},
    {NULL, "D", {'D'}, "compare: reference or result", act_compare, .command = "compare",
     .hint = "compare", .hinted = IN_RESULTS},

    {"Map", "y", {'y'}, "the nodes in two dimensions", act_panel, PANEL_MAP, .command = "map"},
    {NULL, "v", {'v'}, "there: the next colouring", act_map_colour,
     .hint = "colour", .hinted = IN_MAP, .only = IN_MAP},
    {NULL, "|", {'|'}, "there: colour by a title", act_map_choose_colour, .command = "map-colour",
     .complete = complete_map_colour, .only = IN_MAP},
    {NULL, "o", {'o'}, "there: the next coordinates", act_map_axes,
     .hint = "axes", .hinted = IN_MAP, .only = IN_MAP},
    {NULL, "a", {'a'}, "there: choose the axes", act_map_choose_axes, .command = "map-axes",
     .complete = complete_map_axes, .only = IN_MAP},
    {NULL, "f", {'f'}, "there: fill the screen", act_map_wide,
     .hint = "full", .hinted = IN_MAP, .only = IN_MAP},
    {NULL, "+ -", {'+', '-', '=', '_', '0'}, NULL, act_map_zoom,
     .hint = "zoom", .hinted = IN_MAP, .only = IN_MAP},
    {NULL, "s", {'s'}, "there: nodes, or clusters", act_map_marks,
     .hint = "nodes/clusters", .hinted = IN_MAP, .only = IN_MAP},
    {NULL, "HJKL",
     {'K', 'J', 'H', 'L', PRESS_PAGE_UP, PRESS_PAGE_DOWN, PRESS_SHIFT_LEFT, PRESS_SHIFT_RIGHT},
     NULL, act_map_pan, .hint = "pan", .hinted = IN_MAP, .only = IN_MAP},

    {"Files", "e", {'e'}, "export the clusters", act_export, EXPORT_ASSIGNMENTS, .command = "export",
     .complete = complete_file, .hint = "export", .hinted = IN_CONSENSUS | IN_SWEEP},
    {NULL, "E", {'E'}, "export a figure", act_export, EXPORT_FIGURE, .command = "figure",
     .complete = complete_file},
    {NULL, "T", {'T'}, "export the history", act_export, EXPORT_HISTORY, .command = "history",
     .complete = complete_file, .hint = "export history", .hinted = IN_TRACES},
    {NULL, NULL, {0}, "export gradient's", act_export, EXPORT_MEMBERSHIPS, .command = "memberships",
     .complete = complete_file},
    {NULL, NULL, {0}, "export the sweep's", act_export, EXPORT_PARTITIONS, .command = "partitions",
     .complete = complete_file},
    {NULL, NULL, {0}, "save the exploration", act_export, EXPORT_EXPLORATION, .command = "save",
     .complete = complete_file},
    {NULL, NULL, {0}, "how to repeat and cite it", act_recipe, .command = "recipe",
     .complete = complete_file},
    {NULL, "O", {'O'}, "browse, and open a file", act_open, .command = "open", .complete = complete_file, .anytime = true},

    {"Import", "F", {'F'}, "first rows, and their roles", act_import, .command = "import",
     .hint = "change roles", .hinted = IN_QUESTION, .anytime = true},
    {NULL, "← →", {0}, NULL, act_arrow, 3,
     .hint = "column", .hinted = IN_IMPORT, .only = IN_IMPORT, .anytime = true},
    {NULL, "1-7", {'1', '2', '3', '4', '5', '6', '7'}, "there: the column's role", act_role,
     .hint = "role", .hinted = IN_IMPORT, .only = IN_IMPORT, .anytime = true},
    {NULL, "t", {'t'}, "there: transpose", act_transpose,
     .hint = "transpose", .hinted = IN_IMPORT, .only = IN_IMPORT, .anytime = true},
    {NULL, "c", {'c'}, "there: they are counts", act_counts, .only = IN_IMPORT, .anytime = true},
    {NULL, "r", {'r'}, "there: the next reading", act_reading, .only = IN_IMPORT, .anytime = true},
    {NULL, "s S", {'s', 'S'}, "there: sheet or variable", act_variable,
     .only = IN_IMPORT, .anytime = true},
    {NULL, "u", {'u'}, "there: take back the changes", act_revert,
     .hint = "reset", .hinted = IN_IMPORT, .only = IN_IMPORT, .anytime = true},
    {NULL, "Enter", {PRESS_ENTER}, "there: load it so", act_choose,
     .hint = "load", .hinted = IN_IMPORT, .only = IN_IMPORT, .anytime = true},

    {KEYS_LAST_GROUP, ":", {':'}, "any command or option", act_command, .anytime = true},
    {NULL, "Esc", {PRESS_ESCAPE}, "cancel, or close the panel", act_cancel,
     .hint = "close", .hinted = IN_PANEL | IN_QUESTION, .anytime = true},
    {NULL, ";", {';', PRESS_CONTROL('P')}, "search all the commands", act_palette,
     .command = "menu", .hint = "menu", .hinted = EVERYWHERE, .anytime = true},
    {NULL, "?", {'?'}, "this help", act_panel, PANEL_HELP, .command = "help",
     .hint = "help", .hinted = EVERYWHERE, .anytime = true},
    {NULL, "q", {'q'}, "quit", act_quit, .command = "quit",
     .hint = "quit", .hinted = EVERYWHERE, .anytime = true},
};
/* clang-format on */

const binding *keys_at(int index) {
    return (size_t)index < MS_COUNT(table) ? &table[index] : NULL;
}

const binding *keys_named(const char *name) {
    for (const binding *bound = table; bound < table + MS_COUNT(table); bound++) {
        const char *own = bound->command ? bound->command : bound->label;
        if (!bound->only && strcmp(own, name) == 0)
            return bound;
    }
    return NULL;
}
