/* Exports: they read back, and keep text as text. */
#include "io/awkward.h"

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
    ms_written written;
    assert_ok(ms_write_table(path, &(ms_table){count, 4, columns, NULL}, &(ms_write_options){0},
                             &written, &context));
    assert_ok(ms_labeling_load(path, &(ms_labeling_options){0}, names, &back, &context));
    assert_string_equal(back->notes, "");
    assert_memory_equal(back->labels, clusters, (size_t)count * sizeof *clusters);
    bool kept = true;
    for (int32_t i = 0; i < count; i++)
        kept &= pins[i] == (back->pinned && back->pinned[i]);
    require(kept || strstr(path, ".npy"), "%s lost pins", path);
    assert_int_equal(written.lost & MS_LOST_PINS, kept ? 0 : MS_LOST_PINS);
    assert_int_equal(!strstr(written.note, "no pins"), kept);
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

static ms_status write_sample(const char *path, ms_write_options options, ms_written *written,
                              ms_context *context) {
    static const char *const texts[] = {"=SUM(A1)", "-3", "b\x1b"};
    static const double values[] = {0.1, NAN, -2};
    static const ms_column columns[] = {{"node", MS_COLUMN_TEXT, texts, 0, false},
                                        {"value", MS_COLUMN_REAL, values, 0, false}};
    return ms_write_table(path, &(ms_table){3, 2, columns, NULL}, &options, written, context);
}

static void gephi_spares_words_but_not_cells(void **state) {
    (void)state;
    static const char *const texts[] = {"@bob",   "-x",    "+user12", "-A1",
                                        "+xfd20", "-R1C2", "-A1:B2"};
    const ms_column column = {"node", MS_COLUMN_TEXT, texts, 0, false};
    ms_context context = {0};
    assert_ok(ms_write_table("t.gephi.csv", &(ms_table){MS_COUNT(texts), 1, &column, NULL},
                             &(ms_write_options){0}, NULL, &context));
    assert_file("t.gephi.csv", "Id,Label\n@bob,@bob\n-x,-x\n+user12,+user12\n'-A1,'-A1\n"
                               "'+xfd20,'+xfd20\n'-R1C2,'-R1C2\n'-A1:B2,'-A1:B2\n");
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
                          "\"value\": null},\n{\"node\": \"b\\u001B\", \"value\": -2}\n]\n");
    assert_int_equal(write_sample("t.xlsx", (ms_write_options){0}, NULL, &context),
                     MS_ERROR_ARGUMENT);
    char shown[64];
    assert_string_equal(ms_escape("é\n\xc2\x9b\xed\xa0\x80\xff", shown, sizeof shown),
                        "é\\x0A\\xC2\\x9B\\xED\\xA0\\x80\\xFF");
    assert_string_equal(ms_escape("a東京", shown, 6), "a東");
}

static void a_stream_equals_its_table(void **state) {
    (void)state;
    enum { ROWS = 5000, SIZE = 64 * ROWS };
    static const char *const paths[] = {"s.csv", "s.tsv", "s.json", "s.npy"};
    static int64_t steps[ROWS];
    static double scores[ROWS];
    static char files[2][SIZE];
    ms_random random = ms_random_seeded(2, 0);
    for (int32_t i = 0; i < ROWS; i++) {
        steps[i] = i;
        scores[i] = i % 7 ? ms_random_normal(&random) : NAN;
    }
    ms_context context = {0};
    const ms_write_options options = {0};
    ms_table_stream *stream = NULL;
    for (size_t trial = 0; trial < 2 * MS_COUNT(paths); trial++) {
        const char *path = paths[trial / 2];
        int32_t rows = trial % 2 ? ROWS : 0;
        ms_column columns[] = {{"step", MS_COLUMN_INT64, .values = steps},
                               {"score", MS_COLUMN_REAL, .values = scores}};
        ms_table table = {.rows = rows, .column_count = 2, .columns = columns};
        assert_ok(ms_write_table(path, &table, &options, NULL, &context));
        size_t size = slurp(path, files[0], SIZE);
        unlink(path);
        assert_ok(ms_table_stream_open(path, &table, &options, &stream, &context));
        for (int64_t done = 0; done < rows; done += table.rows) {
            int32_t batch = ms_random_below(&random, 4);
            table.rows = MS_MIN(batch, rows - done);
            columns[0].values = steps + done;
            columns[1].values = scores + done;
            assert_ok(ms_table_stream_add(stream, &table, &context));
        }
        table.column_count = 1;
        assert_int_equal(ms_table_stream_add(stream, &table, &context), MS_ERROR_ARGUMENT);
        assert_ok(ms_table_stream_close(stream, MS_OK, NULL, &context));
        assert_int_equal(slurp(path, files[1], SIZE), size);
        assert_memory_equal(files[0], files[1], size);
    }
    assert_int_equal(ms_table_stream_open("s.graphml", NULL, &options, NULL, &context),
                     MS_ERROR_ARGUMENT);
    assert_int_equal(ms_table_stream_open("/dev/null", NULL, &(ms_write_options){.format = "npy"},
                                          NULL, &context),
                     MS_ERROR_ARGUMENT);
}

static void extensions_are_honoured_or_refused(void **state) {
    (void)state;
    /* A path and a format, then how a table and a graph begin, or NULL if they are refused. */
    static const char *const cases[][4] = {
        {"e", NULL, "node,value", ",0,1\n"},
        {"e0.5", NULL, "node,value", ",0,1\n"},
        {"e.TSV", NULL, "node\tvalue", "\t0\t1\n"},
        {"e.Json", NULL, "[\n{", NULL},
        {"e.NPY", NULL, "\x93NUMPY", "\x93NUMPY"},
        {"e.mtx", NULL, NULL, "%%MatrixMarket"},
        {"e.edgelist", NULL, NULL, "# source target weight\n0 1 {'weight': 2}\n"},
        {"e.edgelist", "edges", NULL, "# source target weight\n0 1 {"},
        {"e.weighted.edgelist", NULL, NULL, "# source target weight\n0 1 2\n"},
        {"e.edges.tsv", NULL, "node\tvalue", "source\ttarget\tweight\ttype\n"},
        {"e.tsv", "edges", NULL, "source\ttarget\tweight\ttype\n"},
        {"e.csv", "edges", NULL, "source,target,weight,type\n0,1,2,Undirected\n"},
        {"e.gephi.csv", NULL, "Id,Label,value", "Source,Target,Weight,Type\n0,1,2,Undirected\n"},
        {"e.dat", "tsv", "node\tvalue", "\t0\t1\n"},
        {"e.dat", NULL, NULL, NULL},
        {"e.gexf", NULL, NULL, NULL},
        {"e.csv.gz", NULL, NULL, NULL},
        {"e.csv.GZ", "csv", NULL, NULL}};
    ms_context context = {0};
    ms_graph *graph = NULL;
    ms_names *names = NULL;
    assert_ok(
        ms_graph_from_edges(2, &(ms_edge){0, 1, 2}, 1, &(ms_graph_options){0}, &graph, &context));
    assert_ok(ms_names_create(NULL, 2, &names, &context));
    for (size_t k = 0; k < 2 * MS_COUNT(cases); k++) {
        const char *path = cases[k / 2][0];
        const char *head = cases[k / 2][2 + k % 2];
        ms_write_options options = {.format = cases[k / 2][1]};
        ms_status expected = head ? MS_OK : MS_ERROR_ARGUMENT;
        unlink(path);
        assert_int_equal(
            (k % 2 ? ms_write_graph_check : ms_write_table_check)(path, &options, &context),
            expected);
        assert_int_equal(k % 2 ? ms_write_graph(path, graph, names, &options, NULL, &context)
                               : write_sample(path, options, NULL, &context),
                         expected);
        char text[256] = "";
        require(head ? slurp(path, text, sizeof text) && strncmp(text, head, strlen(head)) == 0
                     : access(path, F_OK) != 0,
                "%s holds %s", path, text);
    }
    ms_graph_free(graph);
    ms_names_free(names);
}

/* Its blocks outgrow a draft's buffer, and the last is short. */
static void threads_write_a_long_table_in_order(void **state) {
    (void)state;
    enum { ROWS = 100003, BYTES = 32 * ROWS };
    static const char *texts[ROWS];
    static double values[ROWS];
    static char expected[BYTES], found[BYTES];
    size_t length = (size_t)snprintf(expected, BYTES, "node\tvalue\n");
    for (int row = 0; row < ROWS; row++) {
        texts[row] = row % 10 ? "a,b" : "=A1";
        values[row] = row + 0.25;
        length += (size_t)snprintf(expected + length, BYTES - length, "%s\t%d.25\n",
                                   row % 10 ? "a,b" : "'=A1", row);
    }
    const ms_column columns[] = {{"node", MS_COLUMN_TEXT, texts, 0, false},
                                 {"value", MS_COLUMN_REAL, values, 0, false}};
    for (int threads = 1; threads <= 3; threads++) {
        ms_context context = {.threads = threads};
        ms_written written;
        assert_ok(ms_write_table("long.tsv", &(ms_table){ROWS, 2, columns, NULL},
                                 &(ms_write_options){0}, &written, &context));
        assert_true(slurp("long.tsv", found, BYTES) && strcmp(found, expected) == 0);
        assert_int_equal(written.guarded, ROWS / 10 + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(assignments_read_back),
                                       cmocka_unit_test(a_stream_equals_its_table),
                                       cmocka_unit_test(extensions_are_honoured_or_refused),
                                       cmocka_unit_test(text_stays_text),
                                       cmocka_unit_test(gephi_spares_words_but_not_cells),
                                       cmocka_unit_test(threads_write_a_long_table_in_order)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
