/* modscope cluster, as its users run it. */
#include "base/numeric.h"
#include "cli/shell.h"

/* Each triangle holds 3 of the 7 edges and half of the strength. */
static const double PAIR_MODULARITY = 6.0 / 7 - 0.5;

static void every_method_parts_two_triangles(void **state) {
    (void)state;
    for (int i = 0; ms_method_at(i); i++) {
        assert_runs("modscope cluster pair.csv -q --method %s | cut -d, -f1,2,4,5 | xargs",
                    ms_method_at(i)->name);
        assert_string_equal(shell.out, "node,cluster,nearest_cluster,strength a,0,1,2 b,0,1,2 "
                                       "c,0,1,3 d,1,0,3 e,1,0,2 f,1,0,2\n");
        assert_string_equal(shell.err, "");
    }
}

static void the_summary_has_its_fields(void **state) {
    (void)state;
    assert_runs("modscope cluster - --json -o table.csv <pair.csv");
    assert_contains(shell.err, "2 clusters (2.0 effective), modularity 0.357143");
    static const struct {
        const char *field;
        double value;
    } numbers[] = {{"nodes", 6},    {"edges", 7},    {"total_weight", 7},
                   {"isolated", 0}, {"clusters", 2}, {"effective_clusters", 2},
                   {"seed", 0}};
    for (size_t i = 0; i < MS_COUNT(numbers); i++)
        assert_near(shell_number(numbers[i].field), numbers[i].value, 1e-12);
    assert_near(shell_number("modularity"), PAIR_MODULARITY, 1e-12);
    assert_true(json_is_false(shell_field("directed")) && json_is_false(shell_field("signed")));
    assert_string_equal(json_string_value(shell_field("method")), "evolve");
    assert_string_equal(json_string_value(shell_field("metric")), "cosine");
    assert_string_equal(json_string_value(shell_field("version")), PACKAGE_VERSION);
    assert_true(json_is_string(shell_field("format")) && shell_number("steps") > 0);
    assert_true(shell_number("seconds.load") > 0 && shell_number("seconds.optimize") > 0 &&
                shell_number("seconds.silhouette") > 0);
    double mean = shell_number("mean_silhouette");
    assert_runs("awk -F, 'NR > 1 { sum += $3 } END { printf \"%%.14f\", sum / 6 }' table.csv");
    assert_near(strtod(shell.out, NULL), mean, 1e-12);
}

static void the_examples_reach_their_known_optima(void **state) {
    (void)state;
    assert_runs("modscope cluster --example karate --binarize --json");
    assert_near(shell_number("modularity"), 0.41979, 1e-5);
    assert_contains(shell.err, "Zachary");
    assert_runs("modscope cluster --example lesmis --json");
    assert_near(shell_number("modularity"), 0.56669, 1e-5);
    assert_near(shell_number("edges"), 254, 0);
    assert_runs("modscope cluster --example units | grep -c '^[0-9]*,-1,,'");
    assert_string_equal(shell.out, "9\n");
}

static void the_command_field_repeats_the_run(void **state) {
    (void)state;
    assert_runs(
        "modscope convert --example lesmis -o \"it's $.csv\" && modscope cluster \"it's $.csv\""
        " --method monte-carlo --steps 300 --init random --entropy 0.7 --cool --seed 5"
        " --resolution 1.1000000000000001 --metric euclidean --json -o first.csv");
    assert_runs("%s | cmp - first.csv", json_string_value(shell_field("command")));
}

static void the_potts_model_reports_both_scores(void **state) {
    (void)state;
    assert_runs("modscope cluster pair.csv --objective cpm --json");
    assert_near(shell_number("modularity"), PAIR_MODULARITY, 1e-12);
    double quality = shell_number("quality");
    assert_true(quality > 0 && !is_near(quality, PAIR_MODULARITY, 1e-3));
    assert_runs("modscope score pair.csv pair.labels --objective cpm --json");
    assert_near(shell_number("quality"), quality, 1e-12);
}

static void an_export_resumes_with_its_pins(void **state) {
    (void)state;
    assert_runs("printf 'node,cluster\\na,0\\nf,0\\n' >pins.csv;"
                "modscope cluster pair.csv --pin pins.csv -o first.csv &&"
                "modscope cluster pair.csv --init first.csv --method leiden -o second.csv &&"
                "head -1 second.csv && awk -F, '$NF == 1 { print $1, $2 }' second.csv");
    assert_contains(shell.out, ",pinned\na ");
    assert_runs("awk -F, '$NF == 1 { print $2 }' second.csv | uniq -c | xargs | cut -c1");
    assert_string_equal(shell.out, "2\n");
}

static void history_figure_and_memberships_are_written(void **state) {
    (void)state;
    assert_runs("modscope cluster pair.csv --method monte-carlo --steps 50 --history steps.csv"
                " --figure f.png --reference pair.labels --json");
    assert_near(shell_number("reference.ari"), 1, 1e-12);
    double steps = shell_number("steps");
    assert_runs("head -1 steps.csv; head -c4 f.png | tail -c3");
    assert_string_equal(
        shell.out, "step,score,best,clusters,temperature,entropy,node,node_index,from,to\nPNG");
    assert_runs("tail -n +2 steps.csv | wc -l");
    assert_near(strtod(shell.out, NULL), steps, 0);
    assert_runs("tail -1 steps.csv | cut -d, -f3");
    assert_near(strtod(shell.out, NULL), PAIR_MODULARITY, 1e-9);

    /* A node leaves the cluster that it last went to, and has one name. */
    assert_runs("modscope cluster --example lesmis --method monte-carlo --steps 2000 --entropy 1"
                " --history moves.csv >t.csv; awk -F, 'NR == FNR { name[FNR - 2] = $1; next }"
                " FNR > 1 && $7 != \"\" { moves += $9 != $10; wrong += name[$8] != $7;"
                " wrong += $8 in at && at[$8] != $9; at[$8] = $10 }"
                " END { print (moves > 300), wrong }' t.csv moves.csv");
    assert_string_equal(shell.out, "1 0\n");

    /* Column c belongs to cluster c. */
    assert_runs(
        "modscope cluster --example karate --method gradient --memberships soft.csv >t.csv;"
        "cut -d, -f2 t.csv | paste -d, - soft.csv | awk -F, 'NR > 1 && $(3 + $1) > 0.5' | wc -l");
    assert_string_equal(shell.out, "34\n");
}

static void many_files_give_a_row_each(void **state) {
    (void)state;
    shell_run("mkdir -p in/a in/b; cp pair.csv in/a/x.csv; echo nonsense >in/bad.csv;"
              "modscope convert -q --example karate -o in/b/x.csv;"
              "modscope cluster -q in/a/x.csv in/bad.csv in/b/x.csv --assignments out -o rows.csv");
    assert_status(1);
    assert_contains(shell.err, "modscope: in/bad.csv");
    assert_runs("cut -d, -f1,3,10 rows.csv | xargs; ls out | xargs;"
                "modscope cluster pair.csv | cmp - out/a_x.csv.clusters.csv");
    assert_string_equal(shell.out, "file,nodes,clusters in/a/x.csv,6,2 in/b/x.csv,34,4\n"
                                   "a_x.csv.clusters.csv b_x.csv.clusters.csv\n");
    assert_runs("modscope cluster --json in/a/x.csv in/b/x.csv | tail -1");
    assert_string_equal(json_string_value(shell_field("file")), "in/b/x.csv");
    assert_refused("modscope cluster pair.csv pair.csv --assignments out", 2, "same file");
}

static void every_export_reads_back(void **state) {
    (void)state;
    static const char *const tables[] = {"csv", "tsv", "json", "npy", "graphml", "gephi.csv"};
    for (size_t i = 0; i < MS_COUNT(tables); i++) {
        assert_runs("modscope cluster --example units --method leiden --json -o t.%s", tables[i]);
        double modularity = shell_number("modularity");
        assert_runs("modscope score --example units t.%s --json", tables[i]);
        assert_near(shell_number("modularity"), modularity, 1e-14);
    }
}

static void names_stay_text(void **state) {
    (void)state;
    assert_runs("sed 's/^a,/=1+1,/; s/,a$/,=1+1/' pair.csv >g.csv; modscope cluster g.csv >t.csv;"
                "! grep '^\"\\?=' t.csv && modscope cluster g.csv --raw-names | grep -c '^=1+1'");
    assert_contains(shell.err, "guarded 1 name ");
    assert_runs("modscope score g.csv t.csv --json");
    assert_near(shell_number("modularity"), PAIR_MODULARITY, 1e-12);

    assert_refused("modscope info \"$(printf 'no\\033[2Jfile\\377')\"", 1, "no\\x1");
    assert_runs("odd=$(printf 'x\\377.csv'); cp pair.csv $odd; modscope cluster $odd --json");
    assert_non_null(strcasestr(json_string_value(shell_field("command")), "x\\xff.csv"));
}

static void threads_change_no_byte(void **state) {
    (void)state;
    for (int i = 0; ms_method_at(i); i++)
        assert_runs("for n in 1 3; do modscope cluster --example lesmis --steps 200 --restarts 2"
                    " --method %s --threads $n >$n.csv || exit; done; cmp 1.csv 3.csv",
                    ms_method_at(i)->name);
}

static void scaling_the_weights_changes_nothing(void **state) {
    (void)state;
    for (int i = 0; ms_method_at(i); i++)
        assert_runs(
            "for w in 1 1e-300 1e300; do sed \"1s/$/,weight/; 1!s/$/,$w/\" pair.csv |"
            " modscope cluster - --method %s --steps 2000 |"
            " awk -F, 'NR > 1 { printf \"%%s %%.9f %%.9f %%.9f\\n\", $2, $3, $6, $7 }' >$w; done;"
            "test -s 1 && diff 1 1e-300 >&2 && diff 1 1e300 >&2",
            ms_method_at(i)->name);
}

static void the_smallest_graphs_get_an_answer(void **state) {
    (void)state;
    assert_refused("echo 0 | modscope cluster - --as matrix", 1, "edge");
    assert_refused("printf '0,0\\n0,0\\n' | modscope cluster - --as matrix", 1, "edge");
    for (int i = 0; ms_method_at(i); i++) {
        const char *method = ms_method_at(i)->name;
        assert_runs("printf 'source,target\\na,b\\n' | modscope cluster - --json --method %s",
                    method);
        assert_near(shell_number("clusters"), 1, 0);
        assert_near(shell_number("modularity"), 0, 1e-15);
        assert_true(json_is_null(shell_field("mean_silhouette")));
        assert_runs("echo 2 | modscope cluster - --as matrix --keep-diagonal --json --method %s",
                    method);
        assert_near(shell_number("clusters"), 1, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(every_method_parts_two_triangles),
        shell_test(the_summary_has_its_fields),
        shell_test(the_examples_reach_their_known_optima),
        shell_test(the_command_field_repeats_the_run),
        shell_test(the_potts_model_reports_both_scores),
        shell_test(an_export_resumes_with_its_pins),
        shell_test(history_figure_and_memberships_are_written),
        shell_test(many_files_give_a_row_each),
        shell_test(every_export_reads_back),
        shell_test(names_stay_text),
        shell_test(threads_change_no_byte),
        shell_test(scaling_the_weights_changes_nothing),
        shell_test(the_smallest_graphs_get_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
