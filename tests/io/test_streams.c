/* Arrays, files longer than the window, limits, and datasets made from others. */
#include <zlib.h>

#include "base/random.h"
#include "dataset/bounds.h"
#include "io/files.h"

#define ARRAYS TEST_SOURCE "/tests/data/arrays/"
#define ARCS "0>1:1 1>2:2 2>0:3"

static void arrays_keep_their_orientation(void **state) {
    (void)state;
    static const struct {
        const char *file;
        int64_t slice;
        const char *graph;
    } cases[] = {{ARRAYS "big_endian_fortran.npy", -1, ARCS},
                 {ARRAYS "big_endian_half.npy", -1, ARCS},
                 {ARRAYS "version_3_int8.npy", -1, ARCS},
                 {ARRAYS "stack_first.npy", 1, ARCS},
                 {ARRAYS "stack_last.npy", 1, ARCS},
                 {ARRAYS "stack_first_fortran.npy", 1, ARCS},
                 {ARRAYS "csc.npz", -1, ARCS},
                 {ARRAYS "named.npz", -1, "é>b:1 b>c:2 c>é:3"},
#ifdef HAVE_MATIO
                 {ARRAYS "stack.mat", 1, ARCS},
                 {ARRAYS "structure.mat", -1, ARCS},
#endif
                 {ARRAYS "edge_index.npy", -1, "0-1:1 0-5:1 1-2:1 2-5:1"}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        ms_context context = {0};
        ms_dataset *dataset = NULL;
        char graph[256];
        assert_ok(ms_load(cases[i].file, &(ms_load_options){.slice = cases[i].slice}, &dataset,
                          &context));
        assert_string_equal(spell_graph(dataset, graph, sizeof graph), cases[i].graph);
        ms_dataset_free(dataset);
    }
}

/* Quotes, line ends and ids of every kind fall on the window's edges. */
static void long_lists_are_read_whole(void **state) {
    (void)state;
    enum { NODES = 5000, EDGES = 60000 };
    static const char *const spellings[] = {"%d", "%d0000000", "name %d", "\"a \"\"%d\"\"\r\nb\""};
    for (size_t kind = 0; kind < MS_COUNT(spellings); kind++) {
        FILE *file = fopen("long.csv", "we");
        require(file, "cannot write");
        fputs("from,to,weight\r\n", file);
        ms_random random = ms_random_seeded(kind, 0);
        double total = 0;
        for (int k = 0; k < EDGES; k++) {
            int from = k % NODES;
            int ends[] = {from, (from + 1 + ms_random_below(&random, NODES - 1)) % NODES};
            for (int end = 0; end < 2; end++) {
                /* The first nodes have small integers, so the kind of id changes on the way. */
                const char *spelling = spellings[ends[end] < NODES / 2 ? 0 : kind];
                const char *mark = strchr(spelling, '%');
                fprintf(file, "%.*s%d%s,", (int)(mark - spelling), spelling, ends[end], mark + 2);
            }
            int weight = k < 300 ? 1 : 1 + ms_random_below(&random, 999);
            fprintf(file, "%d\r\n", weight);
            total += weight;
        }
        fclose(file);
        ms_context context = {0};
        ms_dataset *dataset = NULL;
        ms_load_options options = ms_load_defaults();
        assert_ok(ms_load("long.csv", &options, &dataset, &context));
        assert_int_equal(ms_graph_describe(ms_dataset_graph(dataset))->nodes, NODES);
        assert_near(ms_graph_describe(ms_dataset_graph(dataset))->total_weight, total, 0);
        ms_dataset_free(dataset);
    }
}

/* Wide rows are kept as entries while they are sparse, and as cells once they are not. */
static void wide_matrices_are_read_at_any_density(void **state) {
    (void)state;
    enum { N = 520 };
    static double weights[N * N];
    ms_random random = ms_random_seeded(0, 0);
    for (int trial = 0; trial < 4; trial++) {
        for (int k = 0; k < N * N; k++)
            weights[k] =
                ms_random_below(&random, trial < 2 || k < N * N / 4 ? 50 : 1) == 0 ? k % 7 - 2 : 0;
        ms_context context = {0};
        ms_graph *graph = NULL;
        ms_names *names = NULL;
        ms_dataset *back = NULL;
        const char *path = trial % 2 ? "wide.npy" : "wide.matrix.csv";
        ms_load_options options = ms_load_defaults();
        assert_ok(ms_graph_from_matrix(N, weights, &(ms_graph_options){.directed = true}, &graph,
                                       &context));
        assert_ok(ms_names_create(NULL, N, &names, &context));
        assert_ok(ms_write_graph(path, graph, names, &(ms_write_options){0}, NULL, &context));
        assert_ok(ms_load(path, &options, &back, &context));
        for (int k = 0; k < N * N; k++)
            assert_near(ms_graph_weight(ms_dataset_graph(back), k / N, k % N),
                        k % (N + 1) ? weights[k] : 0, 0);
        ms_dataset_free(back);
        ms_names_free(names);
        ms_graph_free(graph);
    }
}

static void assert_refused(const char *path, const char *facts) {
    ms_context context = {0};
    ms_dataset *dataset = NULL;
    ms_load_options options = ms_load_defaults();
    assert_int_equal(ms_load(path, &options, &dataset, &context), MS_ERROR_INPUT);
    assert_error_mentions(&context.error, facts);
}

static const char *save_repeated(const char *head, const char *unit, int count) {
    FILE *file = fopen("repeated", "we");
    require(file, "cannot write");
    fputs(head, file);
    for (int i = 0; i < count; i++)
        fputs(unit, file);
    fclose(file);
    return "repeated";
}

static void input_past_a_limit_is_refused(void **state) {
    (void)state;
    assert_refused(save_repeated("graph ", "[ a ", 100), "nested past the limit of 64");
    assert_refused(save_repeated("<graphml>", "<a>", 100), "nested past the limit of 64");
    assert_refused(save_repeated("a,b\nb,c\nc,", "n", MS_MAX_NAME + 1), ":3:|limit of 4096 bytes");
    assert_refused(save("huge", "*Vertices 2000000000\n"), "limit of 100000000 nodes");
    assert_refused(save("huge", "%%MatrixMarket matrix array real general\n9000000 9000000\n"),
                   "this machine has");
    assert_refused(save("huge", "%%MatrixMarket matrix coordinate real general\n9 9 1000000\n"),
                   "too short for 1000000 entries");
    assert_refused("/dev/zero", "NUL byte");
}

/* One member is packed, and then repeated. */
static void a_runaway_gzip_stream_is_refused(void **state) {
    (void)state;
    static char run[8 << 20];
    static char member[1 << 16];
    memset(run, 'a', sizeof run);
    gzFile packed = gzopen("member.gz", "wb9");
    require(packed && gzwrite(packed, run, sizeof run) > 0 && gzclose(packed) == Z_OK, "no gzip");
    size_t size = slurp("member.gz", member, sizeof member);
    FILE *file = fopen("runaway.gz", "we");
    require(file, "cannot write");
    for (int i = 0; i < 200; i++)
        fwrite(member, 1, size, file);
    fclose(file);
    assert_refused("runaway.gz", "the limit");
    require(truncate("member.gz", (off_t)size - 4) == 0, "cannot truncate");
    assert_refused("member.gz", "gzip stream is truncated");
}

static bool always(void *user) {
    (void)user;
    return true;
}

static void a_load_can_be_cancelled(void **state) {
    (void)state;
    ms_context context = {.cancelled = always};
    ms_dataset *dataset = NULL;
    ms_load_options options = ms_load_defaults();
    assert_int_equal(ms_load(save("edges", "a,b\n"), &options, &dataset, &context), MS_CANCELLED);
}

static void derived_datasets_outlive_their_origin(void **state) {
    (void)state;
    ms_context context = {0};
    ms_dataset *sets[3] = {NULL};
    ms_load_options options = {.slice = -1, .transform.threshold = 3};
    save("covariance", ",a,b,c\na,4,-3,1\nb,-3,9,0.75\nc,1,0.75,1\n");
    char graph[256];
    assert_ok(ms_load("covariance", &options, &sets[0], &context));
    assert_string_equal(spell_graph(sets[0], graph, sizeof graph), "a-b:-3 c");
    assert_mentions(ms_dataset_notes(sets[0]), "leave 1 of 3 edges");
    assert_int_equal(
        ms_dataset_transformed(sets[0], &(ms_transform){.threshold = 4}, &sets[1], &context),
        MS_ERROR_INPUT);
    assert_ok(
        ms_dataset_transformed(sets[0], &(ms_transform){.normalize = true}, &sets[1], &context));
    ms_dataset_free(sets[0]);
    assert_ok(ms_dataset_subset(sets[1], (const int32_t[]){2, 0}, 2, &sets[2], &context));
    ms_dataset_free(sets[1]);
    assert_string_equal(spell_graph(sets[2], graph, sizeof graph), "c-a:0.5");
    ms_dataset_free(sets[2]);
}

static void points_need_no_graph(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int32_t dimensions;
    } cases[] = {
        {"1,2\n2,3\n3,1\n", 2}, {"0,2,3\n2,0,1\n3,1,0\n", 0}, {"1,2,3\n2,0,1\n9,1,0\n", 3}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        ms_context context = {0};
        ms_dataset *dataset = NULL;
        assert_ok(ms_load(save("points", cases[i].text),
                          &(ms_load_options){.slice = -1, .points_only = true}, &dataset,
                          &context));
        assert_null(ms_dataset_graph(dataset));
        assert_int_equal(ms_points_count(ms_dataset_points(dataset)), 3);
        assert_int_equal(ms_points_dimensions(ms_dataset_points(dataset)), cases[i].dimensions);
        ms_dataset_free(dataset);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(arrays_keep_their_orientation),
                                       cmocka_unit_test(long_lists_are_read_whole),
                                       cmocka_unit_test(wide_matrices_are_read_at_any_density),
                                       cmocka_unit_test(input_past_a_limit_is_refused),
                                       cmocka_unit_test(a_runaway_gzip_stream_is_refused),
                                       cmocka_unit_test(a_load_can_be_cancelled),
                                       cmocka_unit_test(derived_datasets_outlive_their_origin),
                                       cmocka_unit_test(points_need_no_graph)};
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
