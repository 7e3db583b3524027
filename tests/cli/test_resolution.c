/* The choice of the resolution, through the commands. */
#include "cli/shell.h"

/* 40 cliques of 5 in a ring, which resolution 1 joins in pairs. */
static void write_ring(void) {
    assert_runs("awk 'BEGIN { print \"source,target\"; for (i = 0; i < 200; i++) {"
                " for (j = i - i %% 5; j < i; j++) print \"n\" i \",n\" j;"
                " if (i %% 5 == 4) print \"n\" i \",n\" (i + 1) %% 200 } }' >ring.csv;"
                "awk 'BEGIN { print \"node,clique\"; for (i = 0; i < 200; i++)"
                " print \"n\" i \",\" int(i / 5) }' >cliques.csv");
}

static void auto_finds_the_cliques_and_its_command_repeats_it(void **state) {
    (void)state;
    write_ring();
    assert_runs("modscope cluster ring.csv --resolution auto --reference cliques.csv --json "
                "-o first.csv");
    assert_contains(shell.err, "gives 40 clusters: they compress the graph most");
    assert_near(shell_number("reference.ari"), 1, 0);
    double resolution = shell_number("resolution");
    assert_near(shell_number("choice.resolution"), resolution, 0);
    assert_near(shell_number("modularity"), 10.0 / 11 - resolution / 40, 1e-12);
    char *command = strdup(json_string_value(shell_field("command")));
    assert_runs("%s | cmp - first.csv", command);
    free(command);
    assert_runs("modscope cluster ring.csv --resolution %.17g | cmp - first.csv", resolution);

    assert_runs("modscope sweep ring.csv --reference cliques.csv --json");
    assert_near(shell_number("choice.resolution"), resolution, 0);
    assert_runs("modscope sweep ring.csv --reference cliques.csv | cut -d, -f2,10- |"
                " awk -F, 'NR == 1 || $2'");
    assert_string_equal(shell.out, "clusters,chosen,reference_ari,reference_ami\n40,1,1,1\n");
}

static void a_run_says_when_resolution_1_is_far_off(void **state) {
    (void)state;
    write_ring();
    assert_runs("modscope cluster ring.csv");
    assert_contains(shell.err, "with 40 clusters; --resolution auto chooses one");
    assert_runs("modscope cluster ring.csv --resolution 1; modscope cluster --example karate");
    assert_null(strstr(shell.err, "far off"));
}

static void the_karate_club_has_clusters_and_a_star_has_none(void **state) {
    (void)state;
    assert_runs("modscope cluster --example karate --resolution auto --json");
    assert_near(shell_number("clusters"), 2, 0);
    assert_runs("seq 30 | sed 's/.*/hub,leaf&/' | modscope cluster - --as edges --resolution auto "
                "--json");
    assert_contains(shell.err, "no clusters: ");
    assert_near(shell_number("clusters"), 1, 0);
    assert_true(json_is_true(shell_field("choice.no_clusters")));
}

static void every_method_ends_on_the_number_of_clusters(void **state) {
    (void)state;
    const ms_method_info *method = NULL;
    for (int i = 0; (method = ms_method_at(i)); i++)
        for (int clusters = 1; clusters <= 6; clusters++) {
            assert_runs("modscope cluster pair.csv --method %s --steps 20 --clusters %d --json",
                        method->name, clusters);
            assert_near(shell_number("clusters"), clusters, 0);
        }
    assert_refused("modscope cluster -q pair.csv --clusters 7", 2, "needs 7 connected nodes");
    assert_refused("modscope cluster -q pair.csv --clusters 1 --pin pair.labels", 2, "too few");
    assert_refused("modscope cluster pair.csv --clusters 2 --resolution 3", 2, "does not go with");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(auto_finds_the_cliques_and_its_command_repeats_it),
        shell_test(a_run_says_when_resolution_1_is_far_off),
        shell_test(the_karate_club_has_clusters_and_a_star_has_none),
        shell_test(every_method_ends_on_the_number_of_clusters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
