/* Layers and many files, from text. tests/peers/test_layers.py has the arrays. */
#include "cli/shell.h"

#define COHORT TEST_SOURCE "/data/examples/cohort.npy"
#define SERIES TEST_SOURCE "/data/examples/series.csv"

/* Two triangles, and the same with c gone over to the second and without f. */
static void write_days(void) {
    assert_runs("printf 'source,target\\na,b\\nb,c\\na,c\\nd,e\\ne,f\\nd,f\\n' >day1.csv;"
                "printf 'source,target\\ne,d\\nc,e\\nc,d\\nb,a\\n' >day2.csv");
}

static void assert_layer_names(const char *times, const char *options, const char *expected) {
    assert_runs("(echo source,target,time; for t in %s; do echo a,b,$t; echo b,c,$t; done) >t.csv;"
                "modscope info t.csv --layers ordered %s -o /dev/null --per-layer - |"
                " tail -n +2 | cut -d, -f2 | xargs",
                times, options);
    assert_string_equal(shell.out, expected);
}

static void times_sort_as_numbers_or_dates(void **state) {
    (void)state;
    assert_layer_names("10 9 1.5 100", "", "1.5 9 10 100\n");
    assert_layer_names("t10 t9 t100", "", "t9 t10 t100\n");
    assert_layer_names("Mar Jan Feb", "", "Mar Jan Feb\n");
    assert_layer_names("2024-1-10 2024-01-09 2023-12-31", "", "2023-12-31 2024-01-09 2024-1-10\n");
    assert_layer_names("01/02/2024 31/01/2024", "", "31/01/2024 01/02/2024\n");
    assert_layer_names("2024-01-01T10:00Z 2024-01-01T11:00:00.5+02:00", "",
                       "2024-01-01T11:00:00.5+02:00 2024-01-01T10:00Z\n");
    assert_layer_names("3-Oct-2020 28-Sep-2020", "", "28-Sep-2020 3-Oct-2020\n");
    assert_layer_names("10 NA \"\" 9", "", "9 10\n");
    assert_contains(shell.err, "left out 4 edges without a time");
    assert_layer_names("5 6 14 15 40", "--windows 10", "5 15 35\n");
    assert_contains(shell.err, "left out 1 window without edges");
    assert_layer_names("1 2 3 4", "--windows 3,1", "1 2\n");
    assert_layer_names("2024-03-01T23:00 2024-03-02T01:00", "--windows 1d",
                       "2024-03-01 2024-03-02\n");
    assert_refused("modscope info t.csv --windows 7", 2, "needs a unit");
    assert_refused("modscope info t.csv --windows 0.001s", 1, "past the limit");
    assert_refused("printf 'source,target,time\\na,b,01/02/2024\\nb,c,02/01/2024\\n' >t.csv;"
                   "modscope info t.csv --layers ordered",
                   1, "the day cannot be told from the month");
}

static void a_reply_weighs_alike_at_all_times(void **state) {
    (void)state;
    assert_runs("printf 'source,target,time\\na,b,1\\nb,a,1\\na,b,2\\nb,a,2\\nb,c,2\\n' >t.csv;"
                "modscope convert t.csv --layers ordered -o -");
    assert_string_equal(shell.out, "source,target,layer,weight\na,b,1,2\na,b,2,2\nb,c,2,1\n");
    assert_runs("sed -i '$d' t.csv; modscope convert t.csv --layers ordered -o -");
    assert_string_equal(shell.out, "source,target,layer,weight\na,b,1,1\na,b,2,1\n");
}

static void relations_are_layers_of_all_declared_nodes(void **state) {
    (void)state;
    assert_runs(
        "printf '*Vertices 3\\n1 \"a\"\\n2 \"b\"\\n3 \"c\"\\n*Edges :1 \"work\"\\n1 2\\n"
        "*Edges :2 \"play\"\\n2 3\\n' >r.net; modscope convert r.net --layers unordered -o -");
    assert_string_equal(shell.out, "source,target,layer,weight\n"
                                   "a,b,work,1\nc,c,work,0\na,a,play,0\nb,c,play,1\n");
}

static void files_are_layers_with_their_own_nodes(void **state) {
    (void)state;
    write_days();
    assert_runs("modscope cluster day?.csv --layers ordered --coupling 0.1 --group-partition g.csv"
                " | cut -d, -f1-3,9,10");
    assert_string_equal(shell.out, "node,layer,cluster,flexibility,layer_name\n"
                                   "a,0,1,0,day1\nb,0,1,0,day1\nc,0,1,1,day1\n"
                                   "d,0,0,0,day1\ne,0,0,0,day1\nf,0,0,,day1\n"
                                   "e,1,0,0,day2\nd,1,0,0,day2\nc,1,0,1,day2\n"
                                   "b,1,1,0,day2\na,1,1,0,day2\n");
    assert_contains(shell.err, "1 of the 6 nodes is absent from some layers (such as f)");
    assert_runs("modscope info day2.csv day1.csv --layers ordered");
    assert_contains(shell.err, "has day2 before day1");
    assert_runs("modscope consensus day1.csv pair.csv --layers ordered --restarts 3 --json");
    assert_int_equal(shell_number("pairs"), 12);
    assert_runs("modscope describe day?.csv --average --labels g.csv --json");
    assert_int_equal(shell_number("clusters"), 2);
}

static void a_pin_may_hold_in_one_layer(void **state) {
    (void)state;
    write_days();
    assert_runs(
        "printf 'node,layer,cluster\\na,1,0\\nd,1,0\\n' >pins.csv;"
        "modscope cluster day?.csv --layers ordered --pin pins.csv | grep ,1,day | cut -c1-3");
    assert_string_equal(shell.out, "d,1\na,1\n");
    assert_runs("modscope cluster day?.csv --layers ordered --pin pins.csv -o labels.npy");
    assert_contains(shell.err, "holds no pins");
    assert_refused("sed -i s/,1,/,7,/ pins.csv; modscope cluster day?.csv --layers ordered"
                   " --pin pins.csv",
                   1, "number them from 0");
}

static void annotations_hold_in_all_layers(void **state) {
    (void)state;
    write_days();
    assert_runs("printf 'node,side\\nf,R\\ne,R\\nd,R\\nc,L\\nb,L\\na,L\\n' >sides.csv;"
                "modscope score day?.csv pair.labels --layers ordered --annotations sides.csv"
                " --reference side -o out.csv --json");
    assert_near(shell_number("reference.ari"), 1, 0);
    assert_int_equal(shell_number("reference.nodes"), 11);
    assert_runs("modscope cluster day?.csv --annotations sides.csv --assignments T -q >/dev/null;"
                "grep -c ',[LR]$' out.csv T/day2.csv.clusters.csv");
    assert_string_equal(shell.out, "out.csv:11\nT/day2.csv.clusters.csv:5\n");
}

static void a_note_is_said_once(void **state) {
    (void)state;
    assert_runs("modscope info " COHORT " --layers unordered 2>&1 | grep -o diagonal");
    assert_string_equal(shell.out, "diagonal\n");
}

static void many_files_get_one_set_of_labels(void **state) {
    (void)state;
    write_days();
    assert_runs(
        "modscope cluster day?.csv --assignments T >/dev/null; cut -d, -f1,2,4 T/* | xargs");
    assert_string_equal(shell.out,
                        "node,cluster,nearest_cluster a,1,0 b,1,0 c,1,0 d,0,1 e,0,1 f,0,1 "
                        "node,cluster,nearest_cluster e,0,1 d,0,1 c,0,1 b,1,0 a,1,0\n");
    assert_runs("printf 'node,cluster\\na,7\\nb,7\\nd,3\\n' >atlas.csv; modscope cluster day?.csv"
                " --assignments R --reference atlas.csv >/dev/null; cut -d, -f2 R/day2* | xargs");
    assert_string_equal(shell.out, "cluster 3 3 3 7 7\n");
    static const char *const ways[] = {
        "score day?.csv --labels T",
        "score day?.csv --labels T/day1.csv.clusters.csv --labels T/day2.csv.clusters.csv",
        "significance day?.csv --samples 2 --labels none",
        "significance day1.csv day?.csv --samples 2",
        "significance day?.csv --samples 2 --labels R"};
    for (size_t i = 0; i < MS_COUNT(ways); i++) {
        assert_runs("modscope %s --json | tail -n 1", ways[i]);
        assert_near(shell_number("modularity"), 0.375, 1e-12);
    }
    assert_runs("modscope significance day2.csv pair.csv --samples 2 | cut -d, -f1");
    assert_string_equal(shell.out, "file\nday2.csv\npair.csv\n");
    assert_runs("modscope score day?.csv pair.labels --json | head -n 1");
    assert_near(shell_number("modularity"), 0.5, 1e-12);
}

static void the_null_of_layers_tells_modules_from_noise(void **state) {
    (void)state;
    assert_runs("modscope significance " COHORT " --layers unordered --samples 19 --json");
    assert_near(shell_number("p_value"), 0.05, 1e-12);
    assert_runs("awk 'BEGIN { x = 1; print \"source,target,layer\"; for (k = 0; k < 300; k++) {"
                " x = x * 16807 %% 2147483647; a = x %% 30; x = x * 16807 %% 2147483647;"
                " print a \",\" x %% 30 \",\" k %% 3 } }' >noise.csv;"
                "modscope significance noise.csv --layers ordered --binarize --samples 19 --json");
    assert_true(fabs(shell_number("z")) < 3);
}

static void what_has_no_meaning_is_refused_with_a_cure(void **state) {
    (void)state;
    write_days();
    assert_runs("printf '0,1,1\\n1,0,1\\n1,1,0\\n' >3.csv; printf '0,1\\n1,0\\n' >2.csv;"
                "printf '0,1,1\\n0,0,1\\n0,0,0\\n' >upper.csv;"
                "printf '0,1,0\\n0,0,1\\n1,0,0\\n' >cycle.csv; tr a-f u-z <day1.csv >other.csv");
    static const struct {
        const char *arguments;
        int status;
        const char *words;
    } cases[] = {
        {"cluster " COHORT, 1, "--layers unordered"},
        {"cluster 3.csv --layers ordered", 1, "layers need a stack"},
        {"cluster day1.csv --layers ordered", 1, "--layer COLUMN"},
        {"cluster 3.csv 2.csv --as matrix --layers ordered", 1, "no names to join them by"},
        {"cluster upper.csv cycle.csv --as matrix --layers ordered", 1, "--directed"},
        {"cluster day1.csv other.csv --as edges --layers ordered", 1, "no node is in two layers"},
        {"cluster " COHORT " --windows 5", 2, "--slice"},
        {"cluster " SERIES " --windows 500", 1, "longer than the series"},
        {"cluster " SERIES " --windows 2", 2, "3 at least"},
        {"cluster " SERIES " --windows 5,x", 2, "such as 30,5"},
        {"significance " SERIES " --windows 40,20", 2, "without a step"},
        {"describe day?.csv --layers ordered", 2, "--average"},
        {"significance day?.csv", 1, "--labels none"},
        {"consensus day?.csv --labels none", 2, "several files need"},
        {"cluster day1.csv --allegiance a.csv", 2, "many files"},
        {"cluster day?.csv --layers ordered -o out.graphml", 2, "--group-partition"},
        {"convert day?.csv --layers ordered -o out.mtx", 2, "--average"},
        {"score day?.csv day1.csv --labels a --labels b", 2, "one for each"},
    };
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        shell_run("modscope %s", cases[i].arguments);
        assert_contains(shell.err, cases[i].words);
        assert_status(cases[i].status);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(times_sort_as_numbers_or_dates),
        shell_test(a_reply_weighs_alike_at_all_times),
        shell_test(relations_are_layers_of_all_declared_nodes),
        shell_test(files_are_layers_with_their_own_nodes),
        shell_test(a_pin_may_hold_in_one_layer),
        shell_test(annotations_hold_in_all_layers),
        shell_test(a_note_is_said_once),
        shell_test(many_files_get_one_set_of_labels),
        shell_test(the_null_of_layers_tells_modules_from_noise),
        shell_test(what_has_no_meaning_is_refused_with_a_cure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
