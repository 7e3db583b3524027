/* What the commands make of the tables in tests/data/tables, beyond loading them. */
#include <stdio.h>

#include "cli/shell.h"

#define TABLES TEST_SOURCE "/tests/data/tables/"

static void info_gives_the_roles(void **state) {
    (void)state;
    assert_runs("modscope info " TABLES "featurecounts.txt --ignore Strand --json");
    assert_contains(shell.err, "  ignored     Strand\n  name        Geneid\n"
                               "  feature     s1.bam, s2.bam, s3.bam, s4.bam\n"
                               "  annotation  Chr, Start, End, Length\n");
    const json_t *column = json_array_get(shell_field("roles.columns"), 5);
    assert_string_equal(json_string_value(json_object_get(column, "title")), "Length");
    assert_string_equal(json_string_value(json_object_get(column, "role")), "annotation");
    assert_contains(shell.out, "--ignore Strand");
}

static void absent_distances_give_no_silhouettes(void **state) {
    (void)state;
    assert_refused("cd " TABLES "; modscope silhouette knn_distances.npz knn.labels", 1,
                   "80% are absent");
    assert_refused("cd " TABLES "; modscope silhouette knn_distances_dense.csv knn.labels", 1,
                   "absent or 0");
    assert_runs("modscope info " TABLES "knn_distances.npz --as matrix --binarize");
}

static void a_row_without_features_changes_no_silhouette(void **state) {
    (void)state;
    assert_runs("cp " TABLES "two_classes_and_gap.csv gap.csv; grep -v ,,, gap.csv >full.csv; "
                "for t in gap full; do tail -n +2 $t.csv | cut -d, -f1 >$t.labels; done; "
                "modscope silhouette full.csv full.labels --scale standard --json");
    double expected = shell_number("mean_silhouette");
    assert_runs("modscope silhouette gap.csv gap.labels --scale standard --json");
    require(fabs(shell_number("mean_silhouette") - expected) < 1e-6, "%s", shell.out);
    assert_runs("modscope cluster gap.csv | cut -d, -f1,2");
    assert_contains(shell.out, "\n3,-1\n");
}

static void silhouettes_can_be_skipped(void **state) {
    (void)state;
    const char *commands[] = {"cluster pair.csv", "score pair.csv pair.labels",
                              "consensus pair.csv", "cluster " TABLES "two_classes_and_gap.csv"};
    for (size_t i = 0; i < MS_COUNT(commands); i++) {
        assert_runs("modscope %s -o whole.csv; "
                    "modscope %s --no-silhouette --json -o skipped.csv --figure skipped.svg",
                    commands[i], commands[i]);
        assert_contains(shell.err, "silhouettes skipped");
        assert_true(json_is_null(shell_field("mean_silhouette")));
        assert_runs("awk -F, -v OFS=, 'NR > 1 { $3 = \"\"; $4 = -1 } 1' whole.csv | "
                    "diff - skipped.csv >&2");
    }
    assert_runs("modscope sweep pair.csv --no-silhouette | awk -F, 'NR == 1 { "
                "while ($++c != \"mean_silhouette\"); } NR > 1 && $c != \"\" { exit 1 }'");
}

static void long_ids_keep_their_digits(void **state) {
    (void)state;
    assert_runs("modscope convert " TABLES "ids_20_digits.txt --format edges");
    assert_contains(shell.out, "\n10000000000000000000,10000000000000007919,1,");
    assert_runs("modscope convert " TABLES "odd_ids.npy --format edges | cut -d, -f1,2");
    assert_string_equal(shell.out, "source,target\n7,9007199254740993\n7,18446744073709551615\n"
                                   "9007199254740993,9007199254740992\n"
                                   "9007199254740992,18446744073709551615\n");
}

static void a_series_gets_a_hint(void **state) {
    (void)state;
    assert_runs("awk 'BEGIN { for (t = 1; t < 60; t++) print sin(t / 3), sin(t / 4), cos(t / 5), "
                "cos(t / 6), sin(t / 7) }' >series.txt; modscope info series.txt");
    assert_contains(shell.err, "points in time: --nodes columns");
    assert_runs(
        "awk '{ print NR * 17 %% 59, $0 }' series.txt | sort -n | cut -d' ' -f2- >rows.txt; "
        "modscope info rows.txt");
    assert_null(strstr(shell.err, "--nodes"));
}

/* After global signal regression, correlations have a negative mean. */
static void clusters_multiply_with_the_resolution(void **state) {
    (void)state;
    assert_runs("modscope sweep " TABLES "gsr.npy --objective cpm --levels 7 | awk -F, "
                "'NR == 2 { first = $2 } NR > 1 { fell += $2 < last; last = $2 } "
                "END { exit fell || last <= first }'");
}

/* Within a connected cluster, passing the least node along its edges leaves one value. */
static void gradient_gives_connected_clusters(void **state) {
    (void)state;
    assert_runs("cp " TABLES "sparse_random.txt g.txt; modscope cluster g.txt --method gradient "
                "--steps 300 | tail -n +2 | tr , ' ' >c.txt; awk '"
                "FNR == NR { of[$1] = $2; least[$1] = $1 + 0; next } "
                "of[$1] == of[$2] { a[++m] = $1; b[m] = $2 } END { "
                "for (pass = 0; pass < m; pass++) for (e = 1; e <= m; e++) "
                "if (least[a[e]] < least[b[e]]) least[b[e]] = least[a[e]]; "
                "else least[a[e]] = least[b[e]]; "
                "for (n in of) { parts += least[n] == n + 0; clusters += !seen[of[n]]++ } "
                "exit !m || parts != clusters }' c.txt g.txt");
}

int main(void) {
    const struct CMUnitTest tests[] = {shell_test(info_gives_the_roles),
                                       shell_test(absent_distances_give_no_silhouettes),
                                       shell_test(a_row_without_features_changes_no_silhouette),
                                       shell_test(silhouettes_can_be_skipped),
                                       shell_test(long_ids_keep_their_digits),
                                       shell_test(a_series_gets_a_hint),
                                       shell_test(clusters_multiply_with_the_resolution),
                                       shell_test(gradient_gives_connected_clusters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
