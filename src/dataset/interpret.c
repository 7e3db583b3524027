/* Deciding what a file's numbers are, and making the graph or the points of them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "dataset/dataset.h"
#include "graph/graph.h"
#include "graph/neighbors.h"
#include "points/points.h"

ms_status ms_adopt_weights(ms_reader *reader, ms_matrix *matrix, ms_graph_options options,
                           ms_meaning *meaning) {
    options.keep_diagonal = reader->options->keep_diagonal && !options.sides;
    MS_TRY(ms_graph_adopt(matrix, &options, &meaning->graph, reader->context));
    const ms_graph *graph = meaning->graph;
    int32_t dropped = 0;
    for (int32_t i = 0; graph->diagonal && i < graph->info.nodes; i++)
        dropped += graph->diagonal[i] != 0;
    if (dropped)
        ms_note(reader,
                reader->content.layout == MS_EDGES ? "dropped %lld self-loop%s"
                                                   : "dropped the diagonal (%lld value%s)",
                MS_PLURAL(dropped));
    return MS_OK;
}

static void note_isolated(ms_reader *reader, const ms_meaning *meaning) {
    enum { NAMED = 3 };
    const ms_graph *graph = meaning->graph;
    char list[400] = "";
    for (int32_t i = 0, named = 0; named < MS_MIN(graph->info.isolated, NAMED); i++)
        if (!graph->live[i]) {
            ms_list_word(list, sizeof list, ms_cell_of(ms_names_get(meaning->names, i)));
            named++;
        }
    if (graph->info.isolated)
        ms_note(reader, "%lld isolated node%s (%s%s)", MS_PLURAL(graph->info.isolated), list,
                graph->info.isolated > NAMED ? ", ..." : "");
}

static ms_status interpret_edges(ms_reader *reader, ms_meaning *meaning, ms_matrix *matrix) {
    ms_content *content = &reader->content;
    ms_graph_options options = {0};
    MS_TRY(ms_weights_from_edges(reader, matrix, &options.directed));
    MS_TRY(ms_name_nodes(reader, &content->row_names, content->rows, &meaning->names));
    snprintf(meaning->summary, sizeof meaning->summary, "%sdirected edge list",
             options.directed ? "a " : "an un");
    return ms_adopt_weights(reader, matrix, options, meaning);
}

static ms_status connect_points(ms_reader *reader, ms_meaning *meaning) {
    static const char *const similarities[] = {[MS_SIMILARITY_KNN] = "neighbour",
                                               [MS_SIMILARITY_CORRELATION] = "correlation",
                                               [MS_SIMILARITY_COVARIANCE] = "covariance",
                                               [MS_SIMILARITY_COSINE] = "cosine"};
    if (reader->options->points_only)
        return MS_OK;
    meaning->construction.keep_diagonal |= reader->options->keep_diagonal;
    int32_t connected = meaning->names->count;
    MS_TRY(meaning->aside ? ms_connect_complete_points(meaning, &connected, reader->context)
                          : ms_graph_from_points(meaning->points, &meaning->construction,
                                                 &meaning->graph, reader->context));
    if (meaning->graph->info.recall > 0)
        ms_note(reader,
                "the neighbours are approximate: %.1f%% of a sample's true ones were found; "
                "`exact` finds all",
                100 * meaning->graph->info.recall);
    char count[MS_NUMBER_SIZE] = "";
    if (meaning->construction.similarity == MS_SIMILARITY_KNN)
        snprintf(count, sizeof count, "%d-",
                 ms_construction_neighbors(&meaning->construction, connected));
    size_t used = strlen(meaning->summary);
    snprintf(meaning->summary + used, sizeof meaning->summary - used,
             ", made into their %s%s graph", count, similarities[meaning->construction.similarity]);
    return MS_OK;
}

/* A first column that mostly repeats itself holds classes, and not names. */
static ms_status drop_classes(ms_reader *reader, ms_names **list) {
    int32_t repeats = *list ? ms_names_index(*list, NULL) : 0;
    if (repeats > 0 && 2 * repeats >= (*list)->count) {
        ms_note(reader, "numbered the nodes, since most of their names repeat");
        ms_names_free(*list);
        *list = NULL;
    }
    return repeats < 0 ? MS_FAIL_MEMORY(reader->context) : MS_OK;
}

/* Identical points are each other's nearest neighbours, and so cluster whatever the rest do. */
static ms_status note_identical(ms_reader *reader, const ms_meaning *meaning) {
    int32_t count = 0;
    int32_t pair[2] = {0};
    MS_TRY(ms_count_identical(meaning, &count, pair, reader->context));
    if (count)
        ms_note(reader,
                "%d %s are identical to another (such as %.60s and %.60s), and may form a cluster "
                "for that alone",
                count, reader->options->nodes_are_columns ? "columns" : "rows",
                ms_names_get(meaning->names, pair[0]), ms_names_get(meaning->names, pair[1]));
    return MS_OK;
}

static ms_status interpret_features(ms_reader *reader, ms_meaning *meaning) {
    ms_content *content = &reader->content;
    if (ms_stays_sparse(reader)) {
        MS_TRY(ms_interpret_sparse(reader, meaning));
        return connect_points(reader, meaning);
    }
    if (content->layout == MS_ENTRIES)
        MS_TRY(ms_entries_to_grid(reader));
    bool has_gaps = false;
    for (size_t k = 0; k < (size_t)content->rows * (size_t)content->columns; k++)
        if (!isfinite(content->values[k])) {
            if (isinf(content->values[k]))
                return ms_refuse_cell(reader, k, "a feature is infinite");
            has_gaps = true;
        }
    ms_hint_at_axis(reader);
    bool turned = reader->options->nodes_are_columns;
    if (turned) {
        MS_TRY(ms_transpose_grid(reader));
        free(content->lines);
        content->lines = NULL;
    }
    if (ms_is_none(reader->options->name_column)) {
        ms_names_free(content->row_names);
        content->row_names = NULL;
    }
    ms_names **list = turned ? &content->column_names : &content->row_names;
    MS_TRY(drop_classes(reader, list));
    MS_TRY(ms_name_nodes(reader, list, content->rows, &meaning->names));
    if (has_gaps)
        MS_TRY(ms_set_gaps_aside(reader, meaning,
                                 turned ? &content->row_names : &content->column_names));
    double *values = content->values;
    content->values = NULL;
    MS_TRY(ms_points_adopt(content->rows, content->columns, values, &meaning->points,
                           reader->context));
    snprintf(meaning->summary, sizeof meaning->summary, "%d %s of %lld feature%s", content->rows,
             turned ? "columns" : "rows", MS_PLURAL(content->columns));
    ms_tell_reading(reader, "%s", meaning->summary);
    if (!reader->options->points_only)
        MS_TRY(note_identical(reader, meaning));
    MS_TRY(ms_prepare_features(reader, meaning,
                               turned ? &content->row_names : &content->column_names));
    return connect_points(reader, meaning);
}

static ms_status take_distances(ms_reader *reader, ms_meaning *meaning, ms_matrix *matrix,
                                bool directed) {
    if (directed)
        ms_note(reader, "averaged the distances there and back");
    double *values = matrix->value;
    matrix->value = NULL;
    MS_TRY(ms_points_adopt(matrix->size, 0, values, &meaning->points, reader->context));
    snprintf(meaning->summary, sizeof meaning->summary, "distances among %d points", matrix->size);
    ms_tell_reading(reader, "%s", meaning->summary);
    return connect_points(reader, meaning);
}

static ms_status refuse_distances(const ms_reader *reader) {
    return ms_offer_readings(MS_ASK(reader->context, 0,
                                    "these are probably distances: the diagonal is zero, the rest "
                                    "is positive, and no split raises modularity; choose with "
                                    "`as=distances` or `as=matrix`"),
                             "distances|matrix", reader->context);
}

static ms_status interpret_square(ms_reader *reader, ms_meaning *meaning, ms_matrix *matrix) {
    ms_content *content = &reader->content;
    bool detected = reader->options->as == MS_AS_DETECTED;
    bool unrelated = false;
    MS_TRY(ms_align_names(reader, &unrelated));
    if (meaning->reading == MS_AS_DISTANCES)
        MS_TRY(ms_check_distances(reader));
    ms_graph_options options = {0};
    MS_TRY(ms_weights_from_matrix(reader, content->row_names, matrix, &options.directed));
    if (detected && unrelated && options.directed && !reader->options->directed)
        return ms_offer_readings(MS_ASK(reader->context, 0,
                                        "the table is square, but is not symmetric, and its rows "
                                        "and columns have different names; choose with "
                                        "`as=features`, `as=bipartite` or `as=matrix`"),
                                 "features|bipartite|matrix", reader->context);
    MS_TRY(ms_name_nodes(reader, &content->row_names, content->rows, &meaning->names));
    if (meaning->reading == MS_AS_DISTANCES)
        return take_distances(reader, meaning, matrix, options.directed);
    bool resembles = false;
    if (detected)
        MS_TRY(ms_resembles_distances(matrix, options.directed, &resembles, reader->context));
    if (resembles)
        return refuse_distances(reader);
    snprintf(meaning->summary, sizeof meaning->summary, "%sdirected %dx%d matrix",
             options.directed ? "a " : "an un", matrix->size, matrix->size);
    MS_TRY(ms_adopt_weights(reader, matrix, options, meaning));
    ms_hint_at_symmetry(reader, meaning->graph);
    return MS_OK;
}

/* Whether the leading square of a grid is symmetric, and not for being all alike. */
static bool begins_symmetric(const ms_content *content) {
    size_t n = (size_t)MS_MIN(content->rows, content->columns);
    size_t width = (size_t)content->columns;
    size_t unlike = 0;
    for (size_t i = 1; content->layout == MS_GRID && i < n; i++)
        for (size_t j = 0; j < i; j++) {
            double value = content->values[i * width + j];
            if (value != content->values[j * width + i] && !isnan(value))
                return false;
            unlike += value != content->values[width];
        }
    return n > 3 && unlike >= n / 2;
}

/* A matrix that has lost some rows must not pass for features. */
static ms_status check_oblong(ms_reader *reader) {
    const ms_content *content = &reader->content;
    int32_t shared = 0;
    MS_TRY(ms_count_shared_names(reader, &shared));
    bool by_name = 2 * shared > MS_MIN(content->rows, content->columns);
    if (!by_name && !begins_symmetric(content))
        return MS_OK;
    return ms_offer_readings(
        MS_ASK(reader->context, 0,
               "this looks like a matrix, but it has %d rows and %d columns: is part of it lost? "
               "If not, choose with %s`as=features` or `as=bipartite`",
               content->rows, content->columns,
               by_name ? "`as=matrix` (which joins by name), " : ""),
        by_name ? "matrix|features|bipartite" : "features|bipartite", reader->context);
}

static ms_status guess_square(const ms_reader *reader, ms_reading *reading) {
    const ms_load_options *options = reader->options;
    bool needs_features =
        options->nodes_are_columns || options->construction.similarity != MS_SIMILARITY_KNN;
    *reading = ms_asks_for_points(options) ? MS_AS_FEATURES : MS_AS_MATRIX;
    if (*reading == MS_AS_MATRIX || needs_features || !ms_may_hold_distances(&reader->content))
        return MS_OK;
    /* Only silhouettes have no other use for such a matrix. */
    *reading = MS_AS_DISTANCES;
    return options->points_only
               ? MS_OK
               : ms_offer_readings(
                     MS_ASK(
                         reader->context, 0,
                         "`neighbors` needs distances or features, and this square may hold "
                         "weights; choose with `as=distances` or `as=features`, or thin a matrix "
                         "of weights with `sparsify`"),
                     ms_has_all_distances(&reader->content) ? "distances|features" : "features",
                     reader->context);
}

static ms_status choose_reading(ms_reader *reader, ms_reading *reading) {
    const ms_content *content = &reader->content;
    const ms_load_options *options = reader->options;
    bool square = content->rows == content->columns;
    *reading = options->as;
    if (content->expression.alone && *reading != MS_AS_DETECTED && *reading != MS_AS_FEATURES)
        return MS_FAIL(reader->context, MS_ERROR_ARGUMENT,
                       "the genes of cells are read `as=features`");
    if (content->are_features && *reading == MS_AS_DETECTED) {
        *reading = MS_AS_FEATURES;
    } else if (content->layout == MS_EDGES) {
        if (options->points_only || *reading == MS_AS_FEATURES || *reading == MS_AS_DISTANCES)
            return MS_REFUSE(reader->context, 0,
                             "the input holds a graph, and no features or distances");
        /* Two sides have no direction, so they are not assumed at the cost of one. */
        bool sided = *reading == MS_AS_DETECTED && (content->sides || content->ends_apart) &&
                     !content->directed && !options->directed;
        *reading = *reading == MS_AS_BIPARTITE || sided ? MS_AS_BIPARTITE : MS_AS_EDGES;
    } else if (*reading == MS_AS_EDGES) {
        *reading = MS_AS_MATRIX;
    } else if (*reading == MS_AS_DETECTED) {
        if (square)
            MS_TRY(guess_square(reader, reading));
        else if ((options->points_only || !ms_asks_for_points(options)))
            MS_TRY(check_oblong(reader));
        *reading = square ? *reading : MS_AS_FEATURES;
    }
    if (options->points_only && *reading != MS_AS_FEATURES && *reading != MS_AS_DISTANCES)
        return MS_FAIL(reader->context, MS_ERROR_ARGUMENT, "points are features or distances");
    return MS_OK;
}

static bool names_columns(const ms_load_options *options) {
    return options->ends || options->layer ||
           (options->name_column && !ms_is_none(options->name_column)) || options->features.count ||
           options->annotated.count || options->ignored.count || options->skip;
}

/* An option that changes nothing means that the file is not what the user takes it for. */
static ms_status check_options(const ms_reader *reader, ms_reading reading) {
    const ms_load_options *options = reader->options;
    bool points = reading == MS_AS_FEATURES || reading == MS_AS_DISTANCES;
    const char *fault = NULL;
    if (options->weight && !reader->took_weight)
        fault = "`weight` needs a list of edges";
    else if (!reader->took_roles && names_columns(options))
        fault = "giving a role to a column, or `skip`, needs a table";
    else if (options->repeats && reader->content.layout != MS_EDGES)
        fault = "`repeats` needs a list of edges";
    else if (options->layer && reader->content.layout != MS_EDGES)
        fault = "`layer` needs a list of edges";
    else if (options->relation && !reader->took_relation)
        fault = "`relation` needs edges of several layers";
    else if (options->variable && !reader->took_variable)
        fault = "`variable` needs a .mat or .npz file of named arrays";
    else if (options->slice >= 0 && !reader->took_slice)
        fault = "`slice` needs a stack of matrices";
    else if (options->construction.neighbors && !points)
        fault = "`neighbors` needs features or distances";
    else if (reading != MS_AS_FEATURES && options->construction.similarity != MS_SIMILARITY_KNN)
        fault = "`graph` needs a table of features";
    else if (reading != MS_AS_FEATURES && options->nodes_are_columns)
        fault = "`nodes` needs a table of features";
    else if (reading != MS_AS_FEATURES && options->scaling == MS_SCALING_STANDARD)
        fault = "`scale` needs a table of features";
    else if (reading != MS_AS_FEATURES && options->components)
        fault = "`pca` needs a table of features";
    else if (reading != MS_AS_FEATURES && options->counts)
        fault = "`counts` needs a table of features";
    else if (options->directed && (points || reading == MS_AS_BIPARTITE))
        fault = "`directed` needs a matrix or a list of edges";
    return fault ? MS_FAIL(reader->context, MS_ERROR_ARGUMENT,
                           "%s, and the input is not read as that", fault)
                 : MS_OK;
}

ms_status ms_interpret(ms_reader *reader, ms_meaning *meaning) {
    if (reader->content.rows == 0 || reader->content.columns == 0)
        return MS_REFUSE(reader->context, 0, "the graph has no nodes");
    if (reader->options->as != MS_AS_FEATURES && reader->options->as != MS_AS_BIPARTITE)
        MS_TRY(ms_take_leading_ids(reader));
    MS_TRY(choose_reading(reader, &meaning->reading));
    MS_TRY(check_options(reader, meaning->reading));
    meaning->construction = reader->options->construction;
    ms_matrix matrix = {0};
    ms_status status = MS_OK;
    if (meaning->reading == MS_AS_EDGES)
        status = interpret_edges(reader, meaning, &matrix);
    else if (meaning->reading == MS_AS_FEATURES)
        status = interpret_features(reader, meaning);
    else if (meaning->reading == MS_AS_BIPARTITE)
        status = ms_interpret_bipartite(reader, meaning);
    else
        status = interpret_square(reader, meaning, &matrix);
    ms_matrix_release(&matrix);
    if (status == MS_OK && meaning->graph) {
        note_isolated(reader, meaning);
        ms_hint_at_signs(reader, meaning->graph);
    }
    return status == MS_OK ? ms_keep_expression(reader, meaning) : status;
}
