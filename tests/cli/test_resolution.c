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

static ms_settings *settings_of(ms_command command, const char *file, const char *name,
                                const char *value) {
    ms_context context = {0};
    ms_settings *settings = NULL;
    assert_ok(ms_settings_create(command, &settings, &context));
    assert_ok(ms_settings_add_operand(settings, file, &context));
    assert_ok(ms_settings_set(settings, name, value, &context));
    return settings;
}

/* Long clouds of points, which the highest score cuts across. */
static void an_exploration_ends_where_cluster_does(void **state) {
    (void)state;
    assert_runs("awk 'BEGIN { print \"x,y,z\"; for (i = 0; i < 300; i++)"
                " print i %% 150 / 10 + sin(i) / 9 \",\" 9 * int(i / 150) + cos(7 * i) / 3"
                " \",\" sin(3 * i) / 3 }' >two.csv; head -151 two.csv >one.csv");
    static const char *const cases[][3] = {
        {"two.csv", "seed", "1"}, {"one.csv", "seed", "2"}, {"two.csv", "clusters", "7"}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        ms_context context = {0};
        ms_settings *batch = settings_of(MS_COMMAND_CLUSTER, cases[i][0], cases[i][1], cases[i][2]);
        ms_settings *screen =
            settings_of(MS_COMMAND_EXPLORE, cases[i][0], cases[i][1], cases[i][2]);
        ms_result *result = NULL;
        ms_exploration *exploration = NULL;
        const ms_snapshot *now = NULL;
        assert_ok(ms_settings_set(batch, "as", "features", &context));
        assert_ok(ms_settings_set(screen, "as", "features", &context));
        assert_ok(ms_analyze(batch, NULL, &result, &context));
        assert_ok(ms_exploration_open(screen, NULL, &exploration, &context));
        assert_ok(ms_exploration_finish(exploration, &context));
        assert_ok(ms_exploration_snapshot(exploration, &now, &context));
        assert_memory_equal(now->shown->labels, ms_result_assessment(result)->labels,
                            (size_t)now->shown->nodes * sizeof(int32_t));
        ms_shared_drop(now);
        ms_exploration_free(exploration);
        ms_result_free(result);
        ms_settings_free(screen);
        ms_settings_free(batch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(auto_finds_the_cliques_and_its_command_repeats_it),
        shell_test(a_run_says_when_resolution_1_is_far_off),
        shell_test(the_karate_club_has_clusters_and_a_star_has_none),
        shell_test(every_method_ends_on_the_number_of_clusters),
        shell_test(an_exploration_ends_where_cluster_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
