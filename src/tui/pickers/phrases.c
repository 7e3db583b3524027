#include "tui/pickers/phrases.h"

#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/import.h"
#include "tui/layers.h"
#include "tui/panels/map.h"
#include "tui/panels/panel.h"

/* clang-format off */
static const phrase phrases[] = {
    {act_run, 0, "Watch the method run, or pause it", "play, start, stop, animate, resume", NULL},
    {act_finish, 0, "Find the clusters: run to the end",
     "cluster, optimize, detect, partition, go, modularity", NULL},
    {act_step, 0, "One step forward", "next step, advance", NULL},
    {act_step, 1, "One step back", "previous step, rewind", needs_run},
    {act_next_change, 0, "Go to the next change", "skip, forward", NULL},
    {act_next_change, 1, "Go to the previous change", "rewind, back", needs_run},
    {act_speed, 0, "Run slower", "speed, slow down, pace", NULL},
    {act_speed, 1, "Run faster", "speed, speed up, pace", NULL},
    {act_go_to, 0, "Go to a step of the run", "jump, seek, iteration", NULL},
    {act_method, 0, "Method: spectral",
     "spectral, algorithm, newman, eigenvector, bisection", NULL},
    {act_method, 1, "Method: monte-carlo",
     "monte-carlo, algorithm, annealing, mcmc, metropolis", NULL},
    {act_method, 2, "Method: gradient",
     "gradient, algorithm, soft, fuzzy, adam, descent", NULL},
    {act_method, 3, "Method: leiden",
     "leiden, algorithm, louvain, multilevel, fast", NULL},
    {act_method, 4, "Method: evolve",
     "evolve, algorithm, genetic, memetic, thorough", NULL},
    {act_best, 0, "Go to the best partition seen", "highest, maximum, optimum", NULL},
    {act_random, 0, "Start again from a random partition",
     "restart, reset, start over, shuffle, rerun", NULL},
    {act_resolution, 0, "Lower the resolution: fewer clusters",
     "gamma, coarser, larger clusters, bigger, decrease", NULL},
    {act_resolution, 1, "Raise the resolution: more clusters",
     "gamma, finer, smaller clusters, increase", NULL},
    {act_auto, 0, "Choose the resolution from the data",
     "gamma, automatic, many clusters, optimal", NULL},
    {act_entropy, 0, "Lower the entropy of monte-carlo", "temperature, colder, noise", NULL},
    {act_entropy, 1, "Raise the entropy of monte-carlo", "temperature, hotter, noise", NULL},

    {act_arrow, 1, "Move the cursor", "arrows, select, navigate, down, up, left, right", NULL},
    {act_pan, 1, "Pan, or turn the page", "scroll, page down, page up", NULL},
    {act_end, 0, "Go to the first row", "top, home", NULL},
    {act_end, 1, "Go to the last row", "bottom, end", NULL},
    {act_zoom, 0, "Zoom in", "magnify, enlarge, closer, values", NULL},
    {act_zoom, 1, "Zoom out", "shrink", NULL},
    {act_fit, 0, "Show the whole matrix", "reset zoom", NULL},
    {act_matrix, 0, "Show the next matrix in the heatmap", "adjacency", NULL},
    {act_scale, 0, "Space the colours: linear, log or rank",
     "colour scale, contrast, legend", NULL},
    {act_order, 0, "Order the nodes within clusters", "sort, reorder, arrange", NULL},
    {act_strip, 0, "Show or hide an annotation's strip",
     "metadata, colour by, cell type, batch, gene, expression, obs, track", needs_attributes},
    {act_related, 0, "Put related clusters side by side", "dendrogram, hierarchy, similar", NULL},
    {act_file_order, 0, "Show the nodes in file order, or back", "original, unsorted", NULL},
    {act_outlines, 0, "Hide or show the outlines", "borders, boxes, boundaries", NULL},
    {act_theme, 0, "Switch between dark and light",
     "background, colours, mode, white, black", NULL},
    {act_graphics, 0, "Draw pictures in pixels, or in blocks", "sixel, kitty, sharp, images", NULL},

    {act_find, 0, "Find a node, class or feature", "search, locate, gene, region, cell", NULL},
    {act_why, 0, "Explain why a node is in its cluster", "inspect, neighbours, misfit", NULL},
    {act_panel, PANEL_CLUSTERS, "Table of clusters", "list, sizes, hubs, trust, summary", NULL},
    {act_describe, 0, "Describe a cluster: markers and classes",
     "marker genes, differential expression, deg, enrichment, cell type, annotate, batch effect",
     needs_clusters},
    {act_panel, PANEL_NODES, "Table of nodes, worst fit first",
     "list, silhouette, outliers, misfits, participation, degree, roles, centrality, hubs", NULL},
    {act_panel, PANEL_TRACES, "Charts of the run's history",
     "plot, convergence, score, modularity, curve", NULL},
    {act_panel, PANEL_RESULTS, "Results to return to", "earlier runs, previous, partitions", NULL},
    {act_panel, PANEL_INPUT, "How the input was read",
     "notes, warnings, options, settings, format, about", NULL},
    {act_next_panel, 0, "Next panel", "switch, tab", NULL},
    {act_sort, 1, "Sort the table by the next column", "order", NULL},
    {act_reverse, 0, "Reverse the table", "sort, ascending, descending", NULL},

    {act_panel, PANEL_MAP, "Map of the nodes in two dimensions",
     "umap, tsne, t-sne, scatter plot, embedding, layout, pca, spatial, draw the network, coordinates",
     NULL},
    {act_map_colour, 0, "Colour the map by the next thing", "silhouette", NULL},
    {act_map_choose_colour, 0, "Colour the map by an annotation or a feature",
     "feature plot, expression", NULL},
    {act_map_axes, 0, "Give the map its next coordinates", "umap, components, layout, view", NULL},
    {act_map_choose_axes, 0, "Choose the axes of the map", "x, y, coordinates, columns", NULL},
    {act_map_wide, 0, "Fill the screen with the map, or back", "maximize, full screen", NULL},
    {act_map_marks, 0, "Map the clusters as a network, or the nodes",
     "paga, quotient, discs", NULL},

    {act_panel, PANEL_RASTER, "Raster of the nodes by layers or results",
     "time, dynamic, temporal, multilayer, flexibility", NULL},
    {act_panel, PANEL_FLOWS, "Flows between the clusters of layers or results",
     "alluvial, sankey, river, clustree", NULL},
    {act_layer, 0, "Next layer", "time, window, slice", needs_columns},
    {act_layer, 1, "Previous layer", "time, window, slice", needs_columns},
    {act_go_to_layer, 0, "Go to a layer", "time, window, slice", needs_layers},
    {act_all_layers, 0, "Move and pin in all layers, or in one", NULL, needs_layers},

    {act_move, 0, "Move the node to another cluster", "reassign, edit, correct", needs_node},
    {act_pin, 0, "Pin or unpin the node", "lock, fix, freeze, constrain", needs_node},
    {act_pin, 1, "Pin or unpin its cluster", "lock, fix, freeze, constrain", needs_node},
    {act_merge, 0, "Merge two clusters", "join, combine, delete cluster, remove", needs_node},
    {act_split, 0, "Split a cluster in two", "divide, cut, separate", needs_node},
    {act_rename, 0, "Name a cluster", "label, annotate, call", needs_node},
    {act_name_all, 0, "Name all clusters as suggested", "label, annotate, automatic", NULL},
    {act_undo, 0, "Undo", "revert, go back, take back, mistake, oops", needs_undo},
    {act_undo, 1, "Redo", "again", needs_redo},
    {act_enter, 0, "Open a cluster as a graph of its own",
     "subcluster, drill down, subset, subgraph, recluster, inside", needs_node},
    {act_leave, 0, "Come back out of the cluster", "parent, up, whole graph", needs_part},

    {act_study, PANEL_SIGNIFICANCE, "Test the significance of the clusters",
     "p value, pvalue, z score, null model, permutation, statistics, significant, chance, real",
     needs_clusters},
    {act_study, PANEL_CONSENSUS, "Consensus of many runs",
     "stability, robust, ensemble, co-assignment, agreement, bootstrap", NULL},
    {act_study, PANEL_SWEEP, "Sweep the resolution",
     "gamma, scan, multiscale, plateau, elbow", NULL},
    {act_compare, 0, "Compare with the reference or a result",
     "ari, nmi, ami, rand index, ground truth, confusion, contingency, accuracy, diff",
     needs_other},

    {act_export, EXPORT_ASSIGNMENTS, "Export the clusters",
     "save clusters, csv, labels, assignments, write, excel, graphml, gephi, cytoscape, download",
     NULL},
    {act_export, EXPORT_FIGURE, "Export a figure",
     "save figure, png, svg, pdf, image, picture, plot, screenshot, print, paper", NULL},
    {act_export, EXPORT_HISTORY, "Export the history of the run", "save steps, log", needs_run},
    {act_export, EXPORT_MEMBERSHIPS, "Export the soft memberships",
     "fuzzy, probabilities, overlapping", needs_memberships},
    {act_export, EXPORT_PARTITIONS, "Export every partition of the sweep", "levels", needs_sweep},
    {act_export, EXPORT_EXPLORATION, "Save the exploration", "session, project, work, keep", NULL},
    {act_recipe, 0, "Recipe: how to repeat and cite this",
     "reproduce, script, command line, citation, methods section", needs_recipe},
    {act_open, 0, "Open a file", "load, browse, read, folder, data, resume", NULL},
    {act_import, 0, "Import: the first rows, and their roles",
     "columns, header, preview, sheet, reload", NULL},

    {act_command, 0, "Type a command or an option", "prompt, set", NULL},
    {act_cancel, 0, "Cancel, or close the panel", "stop, abort, escape", NULL},
    {act_panel, PANEL_HELP, "Help: all the keys", "shortcuts, keyboard, manual, version", NULL},
    {act_quit, 0, "Quit", "exit, close, leave", NULL},
};

static const char *const others[][2] = {
    {"annotations", "metadata, atlas, load"},
    {"binarize", "unweighted, binary"},
    {"clusters", "number of clusters, k"},
    {"colour-scale", "colormap, cmap, ramp, palette"},
    {"counts", "log1p, rna, library size, hvg"},
    {"coupling", "omega, interlayer"},
    {"example", "demo, sample data, tutorial"},
    {"limits", "vmin, vmax, clim, range"},
    {"neighbors", "knn, k nearest"},
    {"nodes", "transpose"},
    {"null", "rewire, surrogate"},
    {"pca", "pcs, dimensions, reduce"},
    {"reference", "ground truth, true labels"},
    {"samples", "permutations"},
    {"scale", "standardize, z score"},
    {"sparsify", "density, proportional threshold, prune"},
    {"threads", "cores, cpu, parallel"},
    {"threshold", "cutoff, filter, weak edges"},
    {"view markers", "dot plot, genes"},
    {"view residual", "modularity matrix"},
};
/* clang-format on */

const phrase *phrase_at(int index) {
    return (size_t)index < MS_COUNT(phrases) ? &phrases[index] : NULL;
}

const phrase *phrase_of(action *act, int which) {
    for (size_t i = 0; i < MS_COUNT(phrases); i++)
        if (phrases[i].act == act && phrases[i].which == which)
            return &phrases[i];
    return NULL;
}

const char *phrase_words_of(const char *name, const char *choice) {
    char whole[128];
    snprintf(whole, sizeof whole, "%s%s%s", name, choice ? " " : "", choice ? choice : "");
    for (size_t i = 0; i < MS_COUNT(others); i++)
        if (strcmp(others[i][0], whole) == 0)
            return others[i][1];
    return NULL;
}
