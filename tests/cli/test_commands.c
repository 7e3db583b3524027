/* The commands other than cluster. */
#include "base/numeric.h"
#include "cli/shell.h"

static void info_says_how_a_file_is_read(void **state) {
    (void)state;
    assert_runs("modscope info pair.csv --directed");
    assert_contains(shell.out, "format,as,nodes,edges,total_weight,directed,");
    assert_contains(shell.out, ",edges,6,7,7,1,");
    assert_contains(shell.err, "directed");
    assert_refused("modscope info missing.csv", 1, "missing.csv: ");
    assert_refused(
        "printf '0,1,1,1\\n1,0,x,1\\n1,1,0,1\\n1,1,1,0\\n' >bad.csv; modscope info bad.csv", 1,
        "bad.csv:2: ");
}

static void convert_writes_the_transformed_graph(void **state) {
    (void)state;
    static const char *const formats[] = {"csv", "edges.csv", "npy", "mtx", "graphml"};
    for (size_t i = 0; i < MS_COUNT(formats); i++) {
        assert_runs(
            "modscope convert --example karate --binarize -o g.%s && modscope info g.%s --json",
            formats[i], formats[i]);
        assert_near(shell_number("nodes"), 34, 0);
        assert_near(shell_number("total_weight"), 78, 0);
    }
    assert_runs("modscope convert pair.csv --format edges | wc -l");
    assert_string_equal(shell.out, "8\n");
}

static void score_joins_labels_by_name(void **state) {
    (void)state;
    assert_runs("modscope score pair.csv pair.labels | cut -d, -f1,2,8 | xargs");
    assert_string_equal(
        shell.out, "node,cluster,given a,0,west b,0,west c,0,west d,1,east e,1,east f,1,east\n");
    /* With f alone: 4 edges inside, and strengths of 7, 5 and 2. */
    assert_runs("grep -v ^f pair.labels | modscope score pair.csv - --json --resolution 2");
    assert_near(shell_number("modularity"), 4.0 / 7 - 2 * (49.0 + 25 + 4) / 196, 1e-12);
    assert_near(shell_number("unassigned"), 1, 0);
}

static void silhouette_equals_scikit_learn(void **state) {
    (void)state;
    static const char *const metrics[] = {"euclidean", "cosine", "correlation", "manhattan"};
    for (size_t i = 0; i < MS_COUNT(metrics); i++) {
        assert_runs("modscope silhouette \"$REFERENCE/pts_blobs.csv\" \"$REFERENCE/lab_blobs.csv\""
                    " --metric %s | tail -n +2 | cut -d, -f3 |"
                    " paste - \"$REFERENCE/exp_sil_pts_blobs__blobs_%s.csv\" |"
                    " awk '($1 - $2) ^ 2 < 1e-18' | wc -l",
                    metrics[i], metrics[i]);
        assert_string_equal(shell.out, "90\n");
    }
}

static void silhouette_takes_no_edge_list_for_features(void **state) {
    (void)state;
    assert_runs("printf 'source,target\\n1,2\\n2,3\\n3,4\\n4,1\\n' >edges.csv &&"
                " printf '0\\n0\\n1\\n1\\n' >labels.txt");
    assert_refused("modscope silhouette edges.csv labels.txt", 1, "those of an edge list");
    assert_runs("modscope silhouette edges.csv labels.txt --as features");
}

static void features_stay_on_for_the_silhouette(void **state) {
    (void)state;
    assert_runs("modscope cluster \"$REFERENCE/pts_blobs.csv\" --method leiden -o t.csv --json");
    assert_string_equal(json_string_value(shell_field("metric")), "euclidean");
    double mean = shell_number("mean_silhouette");
    assert_runs("modscope silhouette \"$REFERENCE/pts_blobs.csv\" t.csv --json");
    assert_near(shell_number("mean_silhouette"), mean, 1e-12);
}

static void compare_names_the_nodes_that_differ(void **state) {
    (void)state;
    assert_runs(
        "printf 'node,k\\na,1\\nb,1\\nc,2\\nd,2\\ne,2\\nf,2\\n' >other.csv;"
        "modscope compare pair.labels other.csv --json --differing d.csv --contingency c.csv");
    /* 4 pairs agree, of 6 and 7 among 15. */
    assert_near(shell_number("ari"), (4 - 42.0 / 15) / (6.5 - 42.0 / 15), 1e-12);
    assert_near(shell_number("alignment_optimal"), 5.0 / 6, 1e-12);
    assert_near(shell_number("alignment_greedy"), 5.0 / 6, 1e-12);
    /* A shuffle does as well when a and b fall on one side. */
    assert_near(shell_number("p_value"), 0.4, 0.02);
    assert_true(shell_number("ami") < shell_number("nmi") && shell_number("vi") > 0);
    assert_runs("cat d.csv c.csv | xargs");
    assert_string_equal(shell.out, "node,first,second c,west,2 "
                                   "first,second,nodes,matched east,2,3,1 west,1,2,1 west,2,1,0\n");
}

static void significance_draws_its_histogram(void **state) {
    (void)state;
    assert_runs("LC_ALL=C modscope significance --example lesmis --binarize --samples 19 --json"
                " --nulls nulls.csv");
    assert_string_equal(json_string_value(shell_field("null")), "rewire");
    assert_near(shell_number("p_value"), 0.05, 1e-12);
    assert_near(shell_number("z"),
                (shell_number("modularity") - shell_number("null_mean")) / shell_number("null_sd"),
                1e-9);
    assert_contains(shell.err, "|####");
    assert_contains(shell.err, "| <- observed");
    double mean = shell_number("null_mean");
    assert_runs("awk 'NR > 1 { sum += $1 } END { printf \"%%.14f\", sum / 19 }' nulls.csv");
    assert_near(strtod(shell.out, NULL), mean, 1e-12);
}

static void consensus_takes_runs_or_files(void **state) {
    (void)state;
    assert_runs("modscope consensus pair.csv --restarts 7 --json");
    assert_near(shell_number("partitions"), 7, 0);
    assert_near(shell_number("mean_stability"), 1, 1e-12);
    assert_runs("sed s/c,west/c,east/ pair.labels >odd.csv;"
                "modscope consensus pair.csv pair.labels odd.csv pair.labels -o t.csv --json");
    assert_near(shell_number("distinct"), 2, 0);
    assert_near(shell_number("modularity"), 6.0 / 7 - 0.5, 1e-12);
    assert_runs("%s | cmp - t.csv", json_string_value(shell_field("command")));
    assert_runs("head -1 t.csv | cut -d, -f8; tail -n +2 t.csv | sort -t, -gk8 | head -c1");
    assert_string_equal(shell.out, "stability\nc");
}

static void sweep_exports_every_partition(void **state) {
    (void)state;
    assert_runs("modscope sweep pair.csv --lowest 0.1 --highest 10 --levels 3 --partitions p.csv |"
                " cut -d, -f2 | xargs; head -1 p.csv");
    assert_string_equal(shell.out,
                        "clusters 1 2 6\nnode,resolution_0.1,resolution_1,resolution_10\n");
    assert_runs("modscope score pair.csv p.csv --column resolution_1 --json");
    assert_near(shell_number("modularity"), 6.0 / 7 - 0.5, 1e-12);
    assert_runs("modscope sweep pair.csv --json");
    assert_near(shell_number("plateaus.0.clusters"), 2, 0);
    assert_near(shell_number("levels.10.resolution"), 1, 1e-12);
}

static void significance_of_points_says_what_it_tested(void **state) {
    (void)state;
    assert_runs(
        "awk 'BEGIN { print \"x,y,z\"; for (i = 0; i < 120; i++) print i %% 2 * 9 + sin(i * i),"
        " cos(3 * i * i), sin(7 * i * i) }' OFS=, >two.csv &&"
        " modscope significance two.csv --as features --json");
    assert_string_equal(json_string_value(shell_field("null")), "unimodal");
    assert_true(shell_number("p_value") < 0.001);
    assert_true(json_is_null(shell_field("z")) && json_is_null(shell_field("null_mean")));
    assert_contains(json_string_value(shell_field("verdict")), "separates");
    assert_contains(shell.err, json_string_value(shell_field("verdict")));
    assert_runs("modscope significance two.csv --as features --null gaussian --samples 3 --json");
    assert_near(shell_number("samples"), 3, 0);
}

static void describe_is_of_what_cluster_finds(void **state) {
    (void)state;
    assert_runs(
        "modscope cluster --example karate -o found.csv && modscope describe --example karate"
        " >own.csv && modscope describe --example karate found.csv | cut -d, -f1-8,10- |"
        " cmp - own.csv && cut -d, -f1-3 own.csv && head -n 1 own.csv");
    assert_string_equal(shell.out, "cluster,name,size\n0,,12\n1,,11\n2,,6\n3,,5\n"
                                   "cluster,name,size,conductance,stability,nearest_cluster,"
                                   "separation,distinct,hubs,closest\n");
    assert_runs("modscope describe --example karate --json");
    json_t *last = json_array_get(shell_field("description"), 3);
    assert_near(json_number_value(json_object_get(last, "conductance")), 11.0 / 49, 1e-12);
    assert_true(json_is_null(json_object_get(last, "name")));
}

static void studies_do_not_depend_on_threads(void **state) {
    (void)state;
    static const char *const commands[] = {"significance --samples 9", "consensus --restarts 9",
                                           "sweep --levels 4", "describe"};
    for (size_t i = 0; i < MS_COUNT(commands); i++)
        assert_runs(
            "for n in 1 3; do modscope %s --example units --threads $n >$n.csv || exit; done;"
            "cmp 1.csv 3.csv",
            commands[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(info_says_how_a_file_is_read),
        shell_test(convert_writes_the_transformed_graph),
        shell_test(score_joins_labels_by_name),
        shell_test(silhouette_equals_scikit_learn),
        shell_test(silhouette_takes_no_edge_list_for_features),
        shell_test(features_stay_on_for_the_silhouette),
        shell_test(compare_names_the_nodes_that_differ),
        shell_test(significance_draws_its_histogram),
        shell_test(significance_of_points_says_what_it_tested),
        shell_test(describe_is_of_what_cluster_finds),
        shell_test(consensus_takes_runs_or_files),
        shell_test(sweep_exports_every_partition),
        shell_test(studies_do_not_depend_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
