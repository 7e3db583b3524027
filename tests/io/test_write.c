/* Exports: they read back, and keep text as text. */
#include "base/random.h"
#include "io/files.h"

static const char *const awkward[] = {
    "=1+1",  "'=x",  "-3",    "@me",    "+",      "a,b",     "say \"x\"", "two\nlines", "tab\there",
    " pad ", "#tag", "% x",   "007",    "7",      "1.0",     "1e+05",     "NA",         "Zoë",
    "<&>",   "a;b",  "{'a'}", "source", "target", "cluster", "\x1b[31m",  "Zo\xeb"};
enum { COUNT = MS_COUNT(awkward), SAFE = COUNT - 2 };

/* Some distinct names, in a random order. */
static ms_names *draw_names(int32_t count, int32_t among, ms_random *random) {
    int32_t order[COUNT];
    const char *texts[COUNT];
    for (int32_t i = 0; i < among; i++)
        order[i] = i;
    ms_random_shuffle(random, order, among);
    for (int32_t i = 0; i < count; i++)
        texts[i] = awkward[order[i]];
    ms_context context = {0};
    ms_names *names = NULL;
    assert_ok(ms_names_create(texts, count, &names, &context));
    return names;
}

static void check_assignments(const char *path, ms_random *random) {
    int32_t count = 2 + ms_random_below(random, COUNT - 1);
    ms_names *names = draw_names(count, COUNT, random);
    int32_t clusters[COUNT];
    double values[COUNT];
    bool pins[COUNT];
    for (int32_t i = 0; i < count; i++) {
        clusters[i] = i < 2 ? 1 - i : ms_random_below(random, 3) - 1;
        values[i] = clusters[i] < 0 ? NAN : ms_random_normal(random);
        pins[i] = ms_random_below(random, 2);
    }
    const ms_column columns[] = {{"node", MS_COLUMN_NAMES, names, 0, false},
                                 {"cluster", MS_COLUMN_INT32, clusters, 0, true},
                                 {"silhouette", MS_COLUMN_REAL, values, 0, false},
                                 {"pinned", MS_COLUMN_BOOL, pins, 0, false}};
    ms_context context = {0};
    ms_labeling *back = NULL;
    assert_ok(ms_write_table(path, &(ms_table){count, 4, columns, NULL}, &(ms_write_options){0},
                             NULL, &context));
    assert_ok(ms_labeling_load(path, &(ms_labeling_options){0}, names, &back, &context));
    assert_string_equal(back->notes, "");
    assert_memory_equal(back->labels, clusters, (size_t)count * sizeof *clusters);
    if (!strstr(path, ".npy"))
        assert_memory_equal(back->pinned, pins, (size_t)count);
    ms_labeling_free(back);
    ms_names_free(names);
}

static void assignments_read_back(void **state) {
    (void)state;
    static const char *const paths[] = {"a.csv", "a.tsv",     "a.json",
                                        "a.npy", "a.graphml", "a.gephi.csv"};
    ms_random random = ms_random_seeded(0, 0);
    for (size_t trial = 0; trial < 20 * MS_COUNT(paths); trial++)
        check_assignments(paths[trial % MS_COUNT(paths)], &random);
}

static void check_graph(const char *path, ms_random *random) {
    int32_t n = 3 + ms_random_below(random, 8);
    ms_names *names = draw_names(n, strstr(path, "graphml") ? SAFE : COUNT, random);
    ms_edge edges[12] = {{0, 1, 1}, {2, 0, 2}};
    for (size_t k = 2; k < MS_COUNT(edges); k++)
        edges[k] = (ms_edge){ms_random_below(random, n), ms_random_below(random, n),
                             ms_random_normal(random)};
    ms_graph_options options = {.directed = ms_random_below(random, 2), .keep_diagonal = true};
    ms_context context = {0};
    ms_graph *graph = NULL;
    ms_dataset *back = NULL;
    ms_written written;
    assert_ok(ms_graph_from_edges(n, edges, MS_COUNT(edges), &options, &graph, &context));
    assert_ok(ms_write_graph(path, graph, names, &(ms_write_options){0}, &written, &context));
    assert_ok(
        ms_load(path, &(ms_load_options){.slice = -1, .keep_diagonal = true}, &back, &context));
    int32_t places[COUNT];
    assert_int_equal(ms_names_count(ms_dataset_names(back)), n);
    for (int32_t i = 0; i < n; i++) {
        places[i] =
            written.note ? i : ms_names_find(ms_dataset_names(back), ms_names_get(names, i));
        require(places[i] >= 0, "%s lost %s", path, ms_names_get(names, i));
    }
    for (int32_t k = 0; k < n * n; k++)
        assert_near(ms_graph_weight(ms_dataset_graph(back), places[k / n], places[k % n]),
                    ms_graph_weight(graph, k / n, k % n), 0);
    ms_dataset_free(back);
    ms_graph_free(graph);
    ms_names_free(names);
}

static void graphs_read_back(void **state) {
    (void)state;
    static const char *const paths[] = {"g.csv", "g.tsv", "g.edges.csv",
                                        "g.npy", "g.mtx", "g.graphml"};
    ms_random random = ms_random_seeded(1, 0);
    for (size_t trial = 0; trial < 30 * MS_COUNT(paths); trial++)
        check_graph(paths[trial % MS_COUNT(paths)], &random);
}

static ms_status write_sample(const char *path, ms_write_options options, ms_written *written,
                              ms_context *context) {
    static const char *const texts[] = {"=SUM(A1)", "-3", "b\x1b"};
    static const double values[] = {0.1, NAN, -2};
    static const ms_column columns[] = {{"node", MS_COLUMN_TEXT, texts, 0, false},
                                        {"value", MS_COLUMN_REAL, values, 0, false}};
    return ms_write_table(path, &(ms_table){3, 2, columns, NULL}, &options, written, context);
}

static void text_stays_text(void **state) {
    (void)state;
    ms_context context = {0};
    ms_written written;
    assert_ok(write_sample("t.csv", (ms_write_options){0}, &written, &context));
    assert_file("t.csv", "node,value\n'=SUM(A1),0.1\n-3,\nb\x1b,-2\n");
    assert_int_equal(written.guarded, 1);
    assert_ok(write_sample("t", (ms_write_options){.format = "gephi", .raw_names = true}, &written,
                           &context));
    assert_file("t", "Id,Label,value\n=SUM(A1),=SUM(A1),0.1\n-3,-3,\nb\x1b,b\x1b,-2\n");
    assert_ok(write_sample("t.json", (ms_write_options){0}, NULL, &context));
    assert_file("t.json", "[\n{\"node\": \"=SUM(A1)\", \"value\": 0.1},\n{\"node\": \"-3\", "
                          "\"value\": null},\n{\"node\": \"b\\\\x1B\", \"value\": -2}\n]\n");
    assert_int_equal(write_sample("t.xlsx", (ms_write_options){0}, NULL, &context),
                     MS_ERROR_ARGUMENT);
    char shown[64];
    assert_string_equal(ms_escape("é\n\xc2\x9b\xed\xa0\x80\xff", shown, sizeof shown),
                        "é\\x0A\\xC2\\x9B\\xED\\xA0\\x80\\xFF");
    assert_string_equal(ms_escape("a東京", shown, 6), "a東");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(assignments_read_back),
                                       cmocka_unit_test(graphs_read_back),
                                       cmocka_unit_test(text_stays_text)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
