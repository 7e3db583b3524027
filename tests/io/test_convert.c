/* A graph that is written reads back as itself, with the settings and the losses that are noted. */
#include "io/awkward.h"

enum { MOST_NODES = 10, MOST_EDGES = MOST_NODES * MOST_NODES };

typedef enum shape { ANY, ACYCLIC, MUTUAL, BIPARTITE, COMPLETE, SHAPES } shape;

static double draw_weight(int kind, ms_random *random) {
    return kind == 0 ? 1 : kind == 1 ? 1 + ms_random_below(random, 3) : ms_random_normal(random);
}

static ms_graph *draw_graph(int32_t n, ms_random *random) {
    shape form = (shape)ms_random_below(random, SHAPES);
    int weights = ms_random_below(random, 3);
    uint8_t sides[MOST_NODES] = {(uint8_t)ms_random_below(random, 2)};
    for (int32_t i = 1; i < n; i++)
        sides[i] = (uint8_t)(i == 1 ? !sides[0] : ms_random_below(random, 2));
    ms_graph_options options = {.directed = form == ACYCLIC || form == MUTUAL ||
                                            (form != BIPARTITE && ms_random_below(random, 2)),
                                .keep_diagonal =
                                    form != BIPARTITE && ms_random_below(random, 3) == 0,
                                .sides = form == BIPARTITE ? sides : NULL};
    ms_edge edges[2 * MOST_EDGES];
    size_t count = 0;
    for (int32_t k = 0; k < n * n; k++) {
        ms_edge edge = {k / n, k % n, draw_weight(weights, random)};
        if ((edge.from > edge.to && (form != ANY || !options.directed)) ||
            (options.sides && sides[edge.from] == sides[edge.to]) ||
            (k != 1 && form != COMPLETE && ms_random_below(random, 4)))
            continue;
        edges[count++] = edge;
        if (form == MUTUAL || (form == COMPLETE && options.directed))
            edges[count++] = (ms_edge){edge.to, edge.from, edge.weight};
    }
    ms_context context = {0};
    ms_graph *graph = NULL;
    assert_ok(ms_graph_from_edges(n, edges, count, &options, &graph, &context));
    return graph;
}

static ms_load_options settings_in(const char *note) {
    ms_load_options options = ms_load_defaults();
    options.directed = strstr(note, "`directed`");
    options.keep_diagonal = strstr(note, "`keep-diagonal`");
    options.as = strstr(note, "`as=bipartite`") ? MS_AS_BIPARTITE
                 : strstr(note, "`as=matrix`")  ? MS_AS_MATRIX
                                                : MS_AS_DETECTED;
    return options;
}

static void check_graph(const char *path, const ms_graph *graph, const ms_names *names) {
    const ms_graph_info *info = ms_graph_describe(graph);
    int32_t n = info->nodes;
    ms_context context = {0};
    ms_written written;
    ms_dataset *dataset = NULL;
    char file[8192];
    assert_ok(ms_write_graph(path, graph, names, &(ms_write_options){0}, &written, &context));
    slurp(path, file, sizeof file);
    ms_load_options options = settings_in(written.note);
    require(ms_load(path, &options, &dataset, &context) == MS_OK, "%s: %s\n%s", path,
            context.error.cause, file);
    const ms_graph *back = ms_dataset_graph(dataset);
    const ms_graph_info *found = ms_graph_describe(back);
    require(found->nodes == n - (written.lost & MS_LOST_ISOLATED ? info->isolated : 0) &&
                found->directed == info->directed && found->bipartite == info->bipartite,
            "%s: %s%s", path, ms_dataset_notes(dataset), file);
    bool may_swap = strstr(written.note, "may swap");
    bool renamed = false;
    int32_t places[MOST_NODES] = {0};
    for (int32_t i = 0; i < n; i++) {
        bool isolated = ms_graph_is_isolated(graph, i);
        int32_t named = ms_names_find(ms_dataset_names(dataset), ms_names_get(names, i));
        places[i] = written.lost & MS_LOST_NAMES ? i : named;
        renamed |= named != places[i];
        require((places[i] < 0) == (isolated && written.lost & MS_LOST_ISOLATED), "%s lost %s\n%s",
                path, ms_names_get(names, i), file);
        if (!may_swap && !(isolated && written.lost & MS_LOST_SIDES) && places[i] >= 0)
            assert_int_equal(ms_graph_side(back, places[i]), ms_graph_side(graph, i));
    }
    assert_int_equal(renamed, (written.lost & MS_LOST_NAMES) != 0);
    for (int32_t k = 0; k < n * n; k++)
        if (places[k / n] >= 0 && places[k % n] >= 0)
            require(ms_graph_weight(back, places[k / n], places[k % n]) ==
                        ms_graph_weight(graph, k / n, k % n),
                    "%s: %s%s", path, ms_dataset_notes(dataset), file);
    if (strstr(path, ".graphml"))
        assert_int_equal(written.lost & ~(unsigned)MS_LOST_NAMES, 0);
    ms_dataset_free(dataset);
}

static void every_graph_reads_back_from_every_format(void **state) {
    (void)state;
    static const char *const paths[] = {
        "g.csv", "g.tsv", "g.edges.csv", "g.edges.tsv", "g.gephi.csv",
        "g.npy", "g.mtx", "g.graphml",   "g.edgelist",  "g.weighted.edgelist"};
    ms_random random = ms_random_seeded(1, 0);
    ms_context context = {0};
    for (size_t trial = 0; trial < 150 * MS_COUNT(paths); trial++) {
        const char *path = paths[trial % MS_COUNT(paths)];
        int32_t n = 2 + ms_random_below(&random, MOST_NODES - 1);
        ms_graph *graph = draw_graph(n, &random);
        ms_names *names = NULL;
        if (ms_random_below(&random, 4) == 0)
            assert_ok(ms_names_create(NULL, n, &names, &context));
        else
            names = draw_names(n, strstr(path, ".edgelist") ? BARE : COUNT, &random);
        check_graph(path, graph, names);
        ms_graph_free(graph);
        ms_names_free(names);
    }
}

static void names_that_cannot_be_held_are_refused(void **state) {
    (void)state;
    ms_context context = {0};
    ms_graph *graph = NULL;
    assert_ok(
        ms_graph_from_edges(2, &(ms_edge){0, 1, 1}, 1, &(ms_graph_options){0}, &graph, &context));
    for (int32_t i = BARE; i < COUNT; i++) {
        ms_names *names = NULL;
        assert_ok(ms_names_create((const char *[]){"a", awkward[i]}, 2, &names, &context));
        assert_int_equal(ms_write_graph(save("r.edgelist", "old"), graph, names,
                                        &(ms_write_options){0}, NULL, &context),
                         MS_ERROR_ARGUMENT);
        assert_error_mentions(&context.error, awkward[i]);
        assert_file("r.edgelist", "old");
        ms_names_free(names);
    }
    static const char *const paths[] = {"r.edgelist", "r.edges.csv", "r.graphml"};
    ms_names *empty = NULL;
    assert_ok(ms_names_create((const char *[]){"a", ""}, 2, &empty, &context));
    for (size_t i = 0; i < MS_COUNT(paths); i++)
        assert_int_equal(
            ms_write_graph(paths[i], graph, empty, &(ms_write_options){0}, NULL, &context),
            MS_ERROR_ARGUMENT);
    ms_names_free(empty);
    ms_graph_free(graph);
}

static void sides_are_read_only_where_they_hold(void **state) {
    (void)state;
    static const struct {
        const char *title, *values[3], *edges;
        ms_reading as, expected;
    } cases[] = {{"bipartite", {"1", "0", "1"}, "undirected", MS_AS_DETECTED, MS_AS_BIPARTITE},
                 {"type", {"True", "false", "true"}, "undirected", MS_AS_DETECTED, MS_AS_BIPARTITE},
                 {"bipartite", {"1", "0", "1"}, "undirected", MS_AS_EDGES, MS_AS_EDGES},
                 {"bipartite", {"1", "0", "1"}, "directed", MS_AS_DETECTED, MS_AS_EDGES},
                 {"bipartite", {"1", "0", "1"}, "directed", MS_AS_BIPARTITE, MS_AS_BIPARTITE},
                 {"type", {"1", "1", "0"}, "undirected", MS_AS_DETECTED, MS_AS_EDGES},
                 {"type", {"1", "0", "2"}, "undirected", MS_AS_DETECTED, MS_AS_EDGES}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "<graphml><key id='k' for='node' attr.name='%s'/><graph edgedefault='%s'>"
                 "<node id='a'><data key='k'>%s</data></node><node id='b'><data key='k'>%s</data>"
                 "</node><node id='c'><data key='k'>%s</data></node><edge source='a' target='b'/>"
                 "</graph></graphml>",
                 cases[i].title, cases[i].edges, cases[i].values[0], cases[i].values[1],
                 cases[i].values[2]);
        ms_context context = {0};
        ms_dataset *dataset = NULL;
        ms_load_options options = ms_load_defaults();
        options.as = cases[i].as;
        assert_ok(ms_load(save("sides", text), &options, &dataset, &context));
        assert_int_equal(ms_dataset_reading(dataset), cases[i].expected);
        for (int32_t node = 0; node < 3; node++)
            assert_int_equal(ms_graph_side(ms_dataset_graph(dataset), node),
                             cases[i].expected == MS_AS_BIPARTITE && node != 1);
        ms_dataset_free(dataset);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_graph_reads_back_from_every_format),
                                       cmocka_unit_test(names_that_cannot_be_held_are_refused),
                                       cmocka_unit_test(sides_are_read_only_where_they_hold)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
