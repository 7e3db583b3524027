/* Commands that could succeed with another meaning than the user's. */
#include "base/numeric.h"
#include "cli/shell.h"

static void two_outputs_are_never_one_file(void **state) {
    (void)state;
    static const char *const commands[] = {
        "ln -s a.csv b.csv; modscope cluster pair.csv -o a.csv --history b.csv",
        "echo old >c.csv; ln c.csv d.csv; modscope sweep pair.csv -o c.csv --partitions d.csv",
        "modscope cluster pair.csv --assignments T -o T/pair.csv.clusters.csv",
        "modscope cluster pair.csv --json -o /dev/stdout",
        "mkdir x; cp pair.csv x/p; cp pair.csv x_p; modscope cluster x/p x_p --assignments T",
    };
    for (size_t i = 0; i < MS_COUNT(commands); i++)
        assert_refused(commands[i], 2, "two outputs");
    assert_runs("test ! -e a.csv && test ! -e T && cat c.csv");
    assert_string_equal(shell.out, "old\n");
}

static void a_history_has_the_format_of_its_name(void **state) {
    (void)state;
    assert_runs("for f in csv tsv json; do"
                " modscope cluster pair.csv --method monte-carlo --steps 5 --history h.$f || exit;"
                " done; tr '\\t' , <h.tsv | cmp - h.csv");
    json_t *history = json_load_file("h.json", 0, NULL);
    assert_int_equal(json_array_size(history), 5);
    assert_int_equal(json_integer_value(json_object_get(json_array_get(history, 4), "step")), 5);
    json_decref(history);
    assert_runs("modscope cluster pair.csv --method spectral --history - -o /dev/null | head -n 1");
    assert_string_equal(shell.out, "step,score,best,clusters,eigenvalue\n");
    assert_refused("modscope cluster pair.csv --time 1000 --history h.graphml", 2, "h.graphml");
}

static void the_rows_of_many_files_have_the_agreement(void **state) {
    (void)state;
    assert_runs("cp pair.csv twin.csv; modscope cluster pair.csv twin.csv --reference pair.labels");
    assert_contains(shell.out, ",reference_alignment_optimal,reference_ari,reference_nmi,"
                               "reference_ami,reference_vi,resolution\npair.csv,");
    assert_contains(shell.out, ",1,1,1,1,0,1\ntwin.csv,");
}

static void a_partition_is_not_taken_for_the_graph(void **state) {
    (void)state;
    assert_runs("modscope cluster pair.csv -o 1.csv && modscope cluster pair.csv -o 1.npy &&"
                " cut -d, -f2 1.csv | tail -n +2 >1.txt && cp pair.labels 1.labels");
    static const char *const kinds[] = {"csv", "npy", "txt", "labels"};
    for (size_t i = 0; i < MS_COUNT(kinds); i++) {
        shell_run("cp 1.%s 2.%s; modscope consensus -q [12].%s", kinds[i], kinds[i], kinds[i]);
        require(shell.status == 1 && strstr(shell.err, "graph comes first"), "%s: %s", kinds[i],
                shell.err);
        assert_runs("modscope consensus pair.csv [12].%s", kinds[i]);
    }
}

static void silhouettes_follow_the_similarity_of_the_graph(void **state) {
    (void)state;
    static const char *const graphs[] = {"covariance --negative abs", "correlation", "cosine"};
    for (size_t i = 0; i < MS_COUNT(graphs); i++) {
        assert_runs("cp \"$REFERENCE/pts_mlp.csv\" table.csv;"
                    " modscope convert table.csv --graph %s -o graph.npy &&"
                    " modscope cluster graph.npy --as matrix --method leiden -o found.npy --json",
                    graphs[i]);
        double of_matrix = shell_number("mean_silhouette");
        assert_runs("modscope score table.csv found.npy --graph %s --json", graphs[i]);
        assert_near(shell_number("mean_silhouette"), of_matrix, 1e-12);
        assert_runs("modscope sweep table.csv --graph %s --levels 2 --restarts 1 --json",
                    graphs[i]);
        assert_string_equal(json_string_value(shell_field("metric")), "cosine");
    }
    /* A metric that is asked for is still between the features. */
    assert_runs("modscope silhouette table.csv found.npy --metric cosine --json");
    double of_features = shell_number("mean_silhouette");
    assert_runs("modscope score table.csv found.npy --graph cosine --metric cosine --json");
    assert_near(shell_number("mean_silhouette"), of_features, 1e-12);
}

/* The nulls get leiden, which evolve beats on any graph, clustered or not. */
static void a_longer_search_does_not_make_noise_significant(void **state) {
    (void)state;
    assert_runs(
        "awk 'BEGIN { x = 1; print \"source,target\"; for (i = 0; i < 3000; i++) {"
        " x = x * 16807 %% 2147483647; printf \"n%%d%%s\", x %% 300, i %% 2 ? \"\\n\" : \",\""
        " } }' >noise.csv && modscope significance noise.csv --json");
    double found = shell_number("modularity"), p_value = shell_number("p_value");
    assert_runs("modscope cluster noise.csv -o best.csv &&"
                " modscope significance noise.csv best.csv --json");
    assert_true(shell_number("modularity") > found);
    assert_near(shell_number("tested_score"), found, 0);
    assert_near(shell_number("p_value"), p_value, 0);
}

static void studies_keep_to_pins(void **state) {
    (void)state;
    assert_runs("printf 'node,cluster\\na,0\\nf,0\\n' >pins.csv;"
                "modscope consensus pair.csv --pin pins.csv >agreed.csv &&"
                " grep '^[af],' agreed.csv | cut -d, -f2 | uniq | wc -l &&"
                " modscope sweep pair.csv --pin pins.csv --partitions all.csv >/dev/null &&"
                " grep '^[af],' all.csv | cut -d, -f2- | uniq | wc -l");
    assert_string_equal(shell.out, "1\n1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(two_outputs_are_never_one_file),
        shell_test(a_history_has_the_format_of_its_name),
        shell_test(the_rows_of_many_files_have_the_agreement),
        shell_test(a_partition_is_not_taken_for_the_graph),
        shell_test(silhouettes_follow_the_similarity_of_the_graph),
        shell_test(a_longer_search_does_not_make_noise_significant),
        shell_test(studies_keep_to_pins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
