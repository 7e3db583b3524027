/* The commands and the settings, as data. */
#include <math.h>
#include <stdio.h>

#include <modscope/map.h>

#include "analysis/examples.h"
#include "analysis/settings.h"
#include "base/numeric.h"

enum { MANY = INT32_MAX };

static const ms_command_info commands[MS_COMMANDS] = {
    [MS_COMMAND_EXPLORE] = {"explore", "[FILE]", "explore FILE, or browse a folder", 0, MANY},
    [MS_COMMAND_CLUSTER] = {"cluster", "FILE...", "optimize, and print the assignments", 1, MANY},
    [MS_COMMAND_SCORE] = {"score", "FILE LABELS", "measure a partition, in one FILE or many", 2,
                          MANY},
    [MS_COMMAND_SILHOUETTE] = {"silhouette", "TABLE LABELS", "silhouettes of a feature table", 2,
                               2},
    [MS_COMMAND_INFO] = {"info", "FILE", "say how the file is read", 1, MANY},
    [MS_COMMAND_CONVERT] = {"convert", "FILE", "write the graph in another format", 1, MANY},
    [MS_COMMAND_COMPARE] = {"compare", "LABELS...", "the agreement of partitions", 1, MANY},
    [MS_COMMAND_SIGNIFICANCE] = {"significance", "FILE [LABELS]",
                                 "test against a null, in one FILE or many", 1, MANY},
    [MS_COMMAND_CONSENSUS] = {"consensus", "FILE [LABELS...]", "one partition from many", 1, MANY},
    [MS_COMMAND_SWEEP] = {"sweep", "FILE", "partitions across resolutions", 1, MANY},
    [MS_COMMAND_DESCRIBE] = {"describe", "FILE [LABELS]", "what each cluster is, and if it holds",
                             1, MANY},
};

const ms_command_info *ms_command_at(int index) {
    return index >= 0 && index < MS_COMMANDS ? &commands[index] : NULL;
}

enum {
    EXPLORE = 1 << MS_COMMAND_EXPLORE,
    CLUSTER = 1 << MS_COMMAND_CLUSTER,
    SCORE = 1 << MS_COMMAND_SCORE,
    SILHOUETTE = 1 << MS_COMMAND_SILHOUETTE,
    INFO = 1 << MS_COMMAND_INFO,
    CONVERT = 1 << MS_COMMAND_CONVERT,
    COMPARE = 1 << MS_COMMAND_COMPARE,
    SIGNIFICANCE = 1 << MS_COMMAND_SIGNIFICANCE,
    CONSENSUS = 1 << MS_COMMAND_CONSENSUS,
    SWEEP = 1 << MS_COMMAND_SWEEP,
    DESCRIBE = 1 << MS_COMMAND_DESCRIBE,

    ALL = (1 << MS_COMMANDS) - 1,
    BATCH = ALL & ~EXPLORE,
    LOADING = ALL & ~COMPARE,
    GRAPHING = LOADING & ~SILHOUETTE,
    OPTIMIZING = EXPLORE | CLUSTER | SIGNIFICANCE | CONSENSUS | SWEEP | DESCRIBE,
    SCORING = OPTIMIZING | SCORE,
    ASSIGNING = CLUSTER | SCORE | CONSENSUS,
    DRAWING = ASSIGNING | COMPARE | SIGNIFICANCE | SWEEP | DESCRIBE,
    COLOURING = (DRAWING | EXPLORE) & ~(SIGNIFICANCE | SWEEP),
    MEASURING = ASSIGNING | EXPLORE | SILHOUETTE | SWEEP
};

#define CHOICES(function, ...)                                                                     \
    static const char *function(int index) {                                                       \
        static const char *const names[] = {__VA_ARGS__};                                          \
        return (size_t)index < MS_COUNT(names) ? names[index] : NULL;                              \
    }

/* Each in the order of its enumeration. */
CHOICES(reading_at, "", "matrix", "edges", "features", "distances", "bipartite")
CHOICES(repeats_at, "", "sum", "mean", "max")
CHOICES(similarity_at, "knn", "correlation", "covariance", "cosine")
CHOICES(scaling_at, "", "auto", "none", "standard")
CHOICES(view_at, "weights", "residual", "clusters", "markers", "map", "layers", "flows",
        "allegiance", "agreement", "comparison")
CHOICES(layering_at, "", "ordered", "unordered")
CHOICES(axis_at, "rows", "columns")
CHOICES(negative_at, "signed", "gomez", "abs", "drop")
CHOICES(quality_at, "modularity", "cpm")
CHOICES(graphics_at, "auto", "kitty", "sixel", "blocks")
CHOICES(between_at, "nearest", "furthest", "all")

static const char *metric_at(int index) {
    if (index == MS_METRIC_DEFAULT)
        return "";
    return index <= MS_METRIC_PRECOMPUTED ? ms_metric_name((ms_metric)index) : NULL;
}

static const char *example_at(int index) {
    const ms_example *example = ms_example_at(index);
    return example ? example->name : NULL;
}

static const char *method_at(int index) {
    const ms_method_info *method = ms_method_at(index);
    return method ? method->name : NULL;
}

static const char *null_at(int index) {
    const ms_null_info *null = ms_null_at(index);
    return null ? null->name : NULL;
}

#define FIELD(of_kind, field) .kind = MS_SETTING_##of_kind, .offset = offsetof(ms_settings, field)
#define COUNT(field, from) FIELD(COUNT, field), .least = (from), .most = INT32_MAX
#define POSITIVE(field) FIELD(NUMBER, field), .above = true, .most = INFINITY

#define READING(taken_by) .group = "Reading", .commands = (taken_by), .stale = MS_STALE_LOAD
#define TRANSFORM .group = "Transforms", .commands = GRAPHING, .stale = MS_STALE_TRANSFORMS
#define OBJECTIVE(taken_by)                                                                        \
    .group = "Objective", .commands = (taken_by), .stale = MS_STALE_OBJECTIVE
#define OPTIMIZER(taken_by)                                                                        \
    .group = "Optimizer", .commands = (taken_by), .stale = MS_STALE_OPTIMIZER
#define LABELS(taken_by, spoils)                                                                   \
    .group = "Label files", .commands = (taken_by), .stale = MS_STALE_LABELS | (spoils)
#define DISTANCE(taken_by)                                                                         \
    .group = "Silhouette", .commands = (taken_by), .stale = MS_STALE_SILHOUETTE
#define EVIDENCE(taken_by)                                                                         \
    .group = "Evidence", .commands = (taken_by) | EXPLORE, .stale = MS_STALE_EVIDENCE
#define DESCRIPTION(taken_by)                                                                      \
    .group = "Description", .commands = (taken_by), .stale = MS_STALE_EVIDENCE
#define OUTPUT(taken_by) .group = "Output", .commands = (taken_by)
#define FIGURE(taken_by) .group = "Figure", .commands = (taken_by)
#define GENERAL(taken_by) .group = "General", .commands = (taken_by)

static const ms_setting table[] = {
    {"example", "NAME", "use a built-in input in place of FILE", READING(GRAPHING),
     FIELD(WORD, example), .choice = example_at},
    {"as", "KIND", "what the file holds", READING(LOADING), FIELD(CHOICE, load.as),
     .choice = reading_at},
    {"ends", "A,B", "the columns of an edge's ends, by title or number", READING(GRAPHING),
     FIELD(TEXT, load.ends)},
    {"weight", "COLUMN", "the column or attribute that weighs the edges, or none",
     READING(GRAPHING), FIELD(TEXT, load.weight)},
    {"layer", "COLUMN", "the column of an edge's layer or time, or none", READING(GRAPHING),
     FIELD(TEXT, load.layer)},
    {"relation", "NAME", "read the edges of this layer alone, or of all together",
     READING(GRAPHING), FIELD(TEXT, load.relation)},
    {"repeats", "RULE", "how the weights of a repeated edge merge", READING(GRAPHING),
     FIELD(CHOICE, load.repeats), .choice = repeats_at},
    {"name-column", "COLUMN", "the column that names the rows, or none", READING(LOADING),
     FIELD(TEXT, load.name_column)},
    {"feature", "COLUMN", "this column is a feature; repeatable", READING(LOADING),
     FIELD(TEXTS, load.features)},
    {"annotate", "COLUMN", "this column describes the nodes; repeatable", READING(LOADING),
     FIELD(TEXTS, load.annotated)},
    {"ignore", "COLUMN", "leave this column out; repeatable", READING(LOADING),
     FIELD(TEXTS, load.ignored)},
    {"skip", "N", "pass over so many lines at the top of a table", READING(LOADING),
     COUNT(load.skip, 1)},
    {"variable", "NAME", "which array or sheet, as of a .mat, .npz, .xlsx or .h5ad", READING(ALL),
     FIELD(TEXT, load.variable)},
    {"slice", "I", "which matrix of a stack, from 0", READING(LOADING), FIELD(LARGE, load.slice),
     .most = INT32_MAX},
    {"layers", "ORDER", "take a stack, or several files, as one graph", READING(GRAPHING),
     FIELD(CHOICE, load.layering), .choice = layering_at},
    {"windows", "LENGTH[,STEP]", "layers from a time series, or from times of edges",
     READING(GRAPHING), FIELD(TEXT, load.windows)},
    {"average", NULL, "take the mean of the layers as the graph", READING(GRAPHING),
     FIELD(FLAG, load.average)},
    {"names", "FILE", "node names, one a line", READING(LOADING), FIELD(INPUT, load.names_file)},
    {"encoding", "NAME", "the encoding of text that is not UTF-8", READING(ALL),
     FIELD(TEXT, load.encoding)},
    {"directed", NULL, "read an edge list as directed", READING(GRAPHING),
     FIELD(FLAG, load.directed)},
    {"keep-diagonal", NULL, "keep the diagonal, or the loops", READING(GRAPHING),
     FIELD(FLAG, load.keep_diagonal)},
    {"nodes", "AXIS", "the nodes of a feature table", READING(ALL), FIELD(CHOICE, axis),
     .choice = axis_at},
    {"counts", NULL, "normalize counts, and take components of the variable features",
     READING(LOADING), FIELD(FLAG, load.counts)},
    {"no-counts", NULL, "do not, although a file of cells holds counts", READING(LOADING),
     FIELD(FLAG, load.no_counts)},
    {"scale", "RULE", "of the features (auto; silhouette none)", READING(LOADING),
     FIELD(CHOICE, load.scaling), .choice = scaling_at},
    {"pca", "N", "take this many principal components of the features", READING(LOADING),
     COUNT(load.components, 1)},
    {"graph", "KIND", "how features become a graph", READING(GRAPHING),
     FIELD(CHOICE, load.construction.similarity), .choice = similarity_at},
    {"neighbors", "K", "neighbours in a knn graph (15, or sqrt n if smaller)", READING(GRAPHING),
     COUNT(load.construction.neighbors, 1)},
    {"input", "FILE", "where the input of a saved exploration is now", .group = "Reading",
     .commands = LOADING, FIELD(TEXT, input)},
    {"accept-changes", NULL, "use that input although it has changed", .group = "Reading",
     .commands = LOADING, FIELD(FLAG, accept_changes)},

    {"normalize", NULL, "turn covariances into correlations", TRANSFORM,
     FIELD(FLAG, load.transform.normalize)},
    {"symmetrize", NULL, "average the two directions of each edge", TRANSFORM,
     FIELD(FLAG, load.transform.symmetrize)},
    {"negative", "RULE", "how negative weights count", TRANSFORM, FIELD(CHOICE, negative),
     .choice = negative_at},
    {"threshold", "W", "drop the weights of smaller magnitude", TRANSFORM,
     FIELD(NUMBER, load.transform.threshold), .most = INFINITY},
    {"sparsify", "FRACTION", "keep this share of the edges, heaviest first", TRANSFORM,
     FIELD(NUMBER, load.transform.sparsify), .above = true, .most = 1},
    {"binarize", NULL, "give every edge the same weight", TRANSFORM,
     FIELD(FLAG, load.transform.binarize)},

    {"objective", "NAME", "what is optimized", OBJECTIVE(SCORING), FIELD(CHOICE, objective.quality),
     .choice = quality_at},
    {"resolution", "GAMMA", "higher gives more clusters; auto chooses it",
     OBJECTIVE(SCORING & ~SWEEP), FIELD(NUMBER, objective.resolution), .most = INFINITY,
     .takes_auto = true},
    {"coupling", "OMEGA", "the weight between a node's layers", OBJECTIVE(SCORING),
     FIELD(NUMBER, objective.coupling), .most = INFINITY, .takes_auto = true},
    {"clusters", "K", "choose the resolution to give exactly this many",
     OBJECTIVE(EXPLORE | CLUSTER | DESCRIBE), COUNT(clusters, 1)},

    {"method", "NAME", "the optimizer", OPTIMIZER(OPTIMIZING), FIELD(WORD, optimizer.method),
     .choice = method_at},
    {"steps", "N", "the most steps of one start", OPTIMIZER(OPTIMIZING),
     FIELD(LARGE, optimizer.steps), .least = 1, .most = 1e15},
    {"time", "SECONDS", "stop a run after this long; evolve uses all of it", OPTIMIZER(OPTIMIZING),
     POSITIVE(optimizer.seconds)},
    {"restarts", "N", "independent runs (1; consensus 100, sweep 2 to 5)", OPTIMIZER(OPTIMIZING),
     COUNT(optimizer.restarts, 1)},
    {"max-clusters", "K", "the most clusters", OPTIMIZER(OPTIMIZING),
     COUNT(optimizer.max_clusters, 1)},
    {"min-size", "N", "the fewest nodes in a cluster", OPTIMIZER(OPTIMIZING),
     COUNT(optimizer.min_size, 1)},
    {"no-refine", NULL, "do not fine-tune each split", OPTIMIZER(OPTIMIZING),
     FIELD(NO_FLAG, optimizer.refine), .method = "spectral"},
    {"entropy", "NATS", "the target entropy of each move", OPTIMIZER(OPTIMIZING),
     FIELD(NUMBER, optimizer.entropy), .most = INFINITY, .method = "monte-carlo"},
    {"cool", NULL, "lower the target entropy to 0 over the run", OPTIMIZER(OPTIMIZING),
     FIELD(FLAG, optimizer.cool), .method = "monte-carlo"},
    {"no-anneal", NULL, "climb the plain score from the first step", OPTIMIZER(OPTIMIZING),
     FIELD(NO_FLAG, optimizer.anneal), .method = "gradient"},
    {"starts", "N", "climb from the best of this many draws", OPTIMIZER(OPTIMIZING),
     COUNT(optimizer.starts, 1), .method = "gradient"},
    {"rate", "RATE", "Adam's learning rate", OPTIMIZER(OPTIMIZING), POSITIVE(optimizer.rate),
     .method = "gradient"},

    {"labels", "LABELS", "in place of the operand: for all files, for each, a folder, or none",
     LABELS(SCORE | SIGNIFICANCE | CONSENSUS | DESCRIBE, 0), FIELD(TEXTS, labels)},
    {"annotations", "FILE", "a table that describes the nodes; repeatable",
     LABELS(LOADING, MS_STALE_EVIDENCE), FIELD(INPUTS, annotations)},
    {"init", "LABELS", "start from this partition, or from \"random\"; evolve takes many",
     LABELS(EXPLORE | CLUSTER, MS_STALE_OPTIMIZER), FIELD(INPUTS, initial)},
    {"pin", "LABELS", "keep these nodes where they are put",
     LABELS(EXPLORE | CLUSTER | CONSENSUS | SWEEP, MS_STALE_OPTIMIZER), FIELD(INPUT, pin)},
    {"reference", "LABELS", "known classes to compare with: a file, or an annotation",
     LABELS(EXPLORE | ASSIGNING | SWEEP | DESCRIBE, MS_STALE_EVIDENCE), FIELD(INPUT, reference)},
    {"column", "TITLE", "the column of the labels; with a reference, of that file alone",
     LABELS(EXPLORE | ASSIGNING | SILHOUETTE | COMPARE | SIGNIFICANCE | SWEEP | DESCRIBE, 0),
     FIELD(TEXT, column)},

    {"metric", "NAME", "the distance, for neighbours too", DISTANCE(LOADING),
     FIELD(CHOICE, silhouette.metric), .choice = metric_at},
    {"between", "WHICH", "the other cluster that b comes from", DISTANCE(MEASURING),
     FIELD(CHOICE, silhouette.between), .choice = between_at},
    {"exact", NULL, "approximate nothing, however large the input", .group = "Silhouette",
     .commands = LOADING, .stale = MS_STALE_LOAD, FIELD(FLAG, silhouette.exact)},
    {"no-silhouette", NULL, "skip the silhouettes, and leave them empty",
     DISTANCE(ASSIGNING | SWEEP), FIELD(FLAG, silhouette.skip)},

    {"shuffles", "N", "shuffles behind the p-value of the alignment or the groups",
     EVIDENCE(COMPARE), COUNT(shuffles, 0)},
    {"groups", "FILE", "test whether partitions are more alike within these groups",
     .group = "Evidence", .commands = COMPARE, FIELD(INPUT, groups)},
    {"null", "MODEL", "the null model", EVIDENCE(SIGNIFICANCE), FIELD(CHOICE, significance.null),
     .choice = null_at},
    {"samples", "N", "null graphs (100)", EVIDENCE(SIGNIFICANCE), COUNT(significance.samples, 1)},
    {"lowest", "GAMMA", "the lowest resolution of the sweep (found)", EVIDENCE(SWEEP),
     POSITIVE(sweep.lowest)},
    {"highest", "GAMMA", "the highest resolution of the sweep (found)", EVIDENCE(SWEEP),
     POSITIVE(sweep.highest)},
    {"levels", "N", "resolutions in the sweep (21)", EVIDENCE(SWEEP), COUNT(sweep.levels, 1)},

    {"top-markers", "N", "the markers to list for each cluster (50)",
     DESCRIPTION(ASSIGNING | DESCRIBE), COUNT(top_markers, 1)},
    {"suggest-names", NULL, "name the clusters by their classes or markers", DESCRIPTION(ASSIGNING),
     FIELD(FLAG, suggest_names)},
    {"no-trust", NULL, "skip the measures of trust, which take longest", DESCRIPTION(DESCRIBE),
     FIELD(FLAG, skip_trust)},

    {"output", "FILE", "write here, in the format of the extension", OUTPUT(BATCH),
     FIELD(OUTPUT, output)},
    {"format", "FORMAT", "the format to write, whatever the extension", OUTPUT(BATCH),
     FIELD(TEXT, format)},
    {"raw-names", NULL, "write names as they are, even if a spreadsheet would run them",
     OUTPUT(ALL & ~(INFO | SIGNIFICANCE)), FIELD(FLAG, raw_names)},
    {"history", "FILE", "write each step's score, and any node's move", OUTPUT(CLUSTER),
     FIELD(OUTPUT, history)},
    {"memberships", "FILE", "write the soft memberships", OUTPUT(CLUSTER),
     FIELD(OUTPUT, memberships), .method = "gradient"},
    {"assignments", "FOLDER", "of many files, write each one's table here", OUTPUT(CLUSTER | SCORE),
     FIELD(OUTPUT, assignments)},
    {"group-partition", "FILE", "of layers or many files, write each node's usual cluster",
     OUTPUT(ASSIGNING), FIELD(OUTPUT, group_partition)},
    {"allegiance", "FILE", "likewise, how often each two nodes share a cluster", OUTPUT(ASSIGNING),
     FIELD(OUTPUT, allegiance)},
    {"per-layer", "FILE", "write a row for each layer", OUTPUT(ASSIGNING | INFO),
     FIELD(OUTPUT, per_layer)},
    {"markers", "FILE", "write the marker features of each cluster", OUTPUT(ASSIGNING | DESCRIBE),
     FIELD(OUTPUT, markers)},
    {"enrichment", "FILE", "write the test of each class in each cluster", OUTPUT(DESCRIBE),
     FIELD(OUTPUT, enrichment)},
    {"differences", "FILE", "write the test of each numeric annotation", OUTPUT(DESCRIBE),
     FIELD(OUTPUT, differences)},
    {"mixing", "FILE", "write the batch silhouette of each annotation", OUTPUT(DESCRIBE),
     FIELD(OUTPUT, mixing)},
    {"nulls", "FILE", "write the score of each null graph", OUTPUT(SIGNIFICANCE),
     FIELD(OUTPUT, nulls)},
    {"partitions", "FILE", "write the partition at each resolution", OUTPUT(SWEEP),
     FIELD(OUTPUT, partitions)},
    {"contingency", "FILE", "write the matched contingency table", OUTPUT(COMPARE),
     FIELD(OUTPUT, contingency)},
    {"differing", "FILE", "write the nodes that differ", OUTPUT(COMPARE), FIELD(OUTPUT, differing)},
    {"tests", "FILE", "write the test of each group", OUTPUT(COMPARE), FIELD(OUTPUT, tests)},

    {"figure", "FILE", "draw the result as PNG, SVG or PDF", FIGURE(DRAWING),
     FIELD(OUTPUT, figure)},
    {"view", "KIND", "what the figure shows", FIGURE(ASSIGNING | COMPARE | DESCRIBE),
     FIELD(WORD, view), .choice = view_at},
    {"panels", "PANEL,...", "these alone, or +history to add one, or -legend to drop one",
     FIGURE(DRAWING | EXPLORE), FIELD(TEXT, panels)},
    {"title", "TEXT", "in place of the input's name", FIGURE(DRAWING | EXPLORE),
     FIELD(TEXT, title)},
    {"size", "SIZE", "a width, as 89mm, or with a height, as 18x12cm or 7x5in",
     FIGURE(DRAWING | EXPLORE), FIELD(TEXT, size)},
    {"dpi", "N", "pixels per inch of a PNG (300)", FIGURE(DRAWING | EXPLORE), FIELD(COUNT, dpi),
     .least = 30, .most = 2400},
    {"colour-scale", "NAME", "the heatmap's colours", FIGURE(COLOURING), FIELD(CHOICE, ramp),
     .choice = ms_view_ramp_name},
    {"spacing", "RULE", "of the values along those colours", FIGURE(COLOURING),
     FIELD(CHOICE, spacing), .choice = ms_view_spacing_name},
    {"limits", "LOW,HIGH", "the values at their ends; either may be auto", FIGURE(COLOURING),
     FIELD(TEXT, limits)},
    {"strip", "TITLE", "an annotation or feature to draw beside the heatmap; repeatable",
     FIGURE(ASSIGNING | DESCRIBE | EXPLORE), FIELD(TEXTS, strips)},
    {"map-axes", "AXES", "the map's coordinates: X,Y, umap, components or layout",
     FIGURE(ASSIGNING | EXPLORE | DESCRIBE), FIELD(TEXT, map.axes)},
    {"map-colour", "TITLE", "cluster, silhouette, or an annotation or feature",
     FIGURE(ASSIGNING | EXPLORE | DESCRIBE), FIELD(TEXT, map.colour)},
    {"map-marks", "MARKS", "what the map draws", FIGURE(ASSIGNING | EXPLORE | DESCRIBE),
     FIELD(CHOICE, map.marks), .choice = ms_map_marks_name},
    {"map-seed", "N", "the seed of the map's layout (0)", FIGURE(ASSIGNING | EXPLORE | DESCRIBE),
     COUNT(map.seed, 0)},

    {"seed", "N", "the seed of all random choices", GENERAL(OPTIMIZING | COMPARE),
     .stale = MS_STALE_OPTIMIZER, FIELD(LARGE, optimizer.seed), .most = 0x1p53},
    {"threads", "N", "threads to use (every processor)", GENERAL(ALL), FIELD(COUNT, threads),
     .least = 1, .most = 1024},
    {"graphics", "KIND", "how the screen draws pictures", GENERAL(EXPLORE), FIELD(CHOICE, graphics),
     .choice = graphics_at},
};

_Static_assert(MS_COUNT(table) <= MS_MAX_SETTINGS, "ms_settings.given has room for each");

const ms_setting *ms_setting_at(int index) {
    return index >= 0 && (size_t)index < MS_COUNT(table) ? &table[index] : NULL;
}

const ms_setting *ms_setting_named(const char *name) {
    for (const ms_setting *setting = table; setting < table + MS_COUNT(table); setting++)
        if (*setting->name == *name && strcmp(setting->name, name) == 0)
            return setting;
    return NULL;
}

bool ms_setting_applies(const ms_setting *setting, ms_command command) {
    return setting->commands & (1U << command);
}

const char *ms_setting_choice(const ms_setting *setting, int index) {
    const char *name = NULL;
    for (int i = 0; setting->choice && (name = setting->choice(i)); i++)
        if (*name && index-- == 0)
            break;
    return name;
}

const char *ms_setting_choices(const ms_setting *setting, char text[MS_CHOICES_SIZE]) {
    size_t length = 0;
    const char *name = NULL;
    *text = '\0';
    for (int i = 0; length < MS_CHOICES_SIZE && (name = ms_setting_choice(setting, i)); i++)
        length +=
            (size_t)snprintf(text + length, MS_CHOICES_SIZE - length, "%s%s", i ? ", " : "", name);
    return text;
}

unsigned ms_setting_effects(const ms_setting *setting) {
    unsigned stale = setting->stale;
    if (stale & MS_STALE_LOAD)
        stale |= MS_STALE_TRANSFORMS | MS_STALE_LABELS;
    if (stale & MS_STALE_TRANSFORMS)
        stale |= MS_STALE_OBJECTIVE | MS_STALE_SILHOUETTE;
    if (stale & MS_STALE_OBJECTIVE)
        stale |= MS_STALE_OPTIMIZER | MS_STALE_EVIDENCE;
    return stale;
}

unsigned ms_settings_effects(const ms_settings *settings, const ms_setting *setting) {
    bool rebuilds = settings->metric_builds_graph && setting == ms_setting_named("metric");
    return ms_setting_effects(rebuilds ? ms_setting_named("neighbors") : setting);
}
