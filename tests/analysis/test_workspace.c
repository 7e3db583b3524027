/* Settings by name, and the workspaces that they open. */
#include <string.h>
#include <unistd.h>

#include "analysis/capture.h"
#include "analysis/workspace.h"
#include "support/check.h"

static ms_context context;

static ms_settings *settings_of(ms_command command) {
    ms_settings *settings = NULL;
    assert_ok(ms_settings_create(command, &settings, &context));
    return settings;
}

static unsigned set(ms_settings *settings, const char *name, const char *text) {
    assert_ok(ms_settings_set(settings, name, text, &context));
    return ms_setting_effects(ms_setting_named(name));
}

static void assert_equal_but_for(const ms_settings *left, const ms_settings *right, int exception) {
    char buffer[MS_VALUE_SIZE], other[MS_VALUE_SIZE];
    for (int i = 0; ms_setting_at(i); i++)
        if (i != exception)
            assert_string_equal(ms_settings_get(left, ms_setting_at(i)->name, buffer),
                                ms_settings_get(right, ms_setting_at(i)->name, other));
}

static void every_setting_reads_back_copies_and_unsets(void **state) {
    (void)state;
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        ms_command command = (ms_command)__builtin_ctz(setting->commands);
        ms_settings *settings = settings_of(command), *defaults = settings_of(command),
                    *copy = NULL;
        const char *text = !setting->value                      ? "on"
                           : setting->choice                    ? ms_setting_choice(setting, 1)
                           : setting->kind == MS_SETTING_NUMBER ? "0.30000000000000004"
                                                                : "37";
        char *passing = strdup(text), buffer[MS_VALUE_SIZE];
        set(settings, setting->name, passing);
        free(passing);
        assert_ok(ms_settings_copy(settings, &copy, &context));
        ms_settings_free(settings);
        assert_string_equal(ms_settings_get(copy, setting->name, buffer), text);
        assert_true(ms_settings_has(copy, setting->name));
        /* No two settings share a field. */
        assert_equal_but_for(copy, defaults, i);
        ms_settings_unset(copy, setting->name);
        assert_false(ms_settings_has(copy, setting->name));
        assert_equal_but_for(copy, defaults, -1);
        ms_settings_free(copy);
        ms_settings_free(defaults);
    }
}

static void a_refused_setting_changes_nothing(void **state) {
    (void)state;
    static const char *const cases[][3] = {{"zebra", "1", "there is no setting 'zebra'"},
                                           {"samples", "1", "`samples` does not apply to cluster"},
                                           {"resolution", "1,5", "not '1,5'"},
                                           {"method", NULL, "`method` needs NAME"}};
    ms_settings *settings = settings_of(MS_COMMAND_CLUSTER);
    ms_settings *defaults = settings_of(MS_COMMAND_CLUSTER);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(ms_settings_set(settings, cases[i][0], cases[i][1], &context),
                         MS_ERROR_ARGUMENT);
        assert_non_null(strstr(context.error.cause, cases[i][2]));
        assert_equal_but_for(settings, defaults, -1);
    }
    ms_settings_free(settings);
    ms_settings_free(defaults);
}

static void only_settings_are_reworded(void **state) {
    (void)state;
    static const char text[] = "`as=edges` or `directed`, not `zebra=1`, `iconv -l` or `as";
    char buffer[sizeof text];
    assert_string_equal(ms_reword(text, "--", buffer, sizeof buffer),
                        "--as edges or --directed, not `zebra=1`, `iconv -l` or `as");
    assert_string_equal(ms_reword(text, ":", buffer, 13), ":as edges or");
}

static void negative_sets_the_transform_or_the_objective(void **state) {
    (void)state;
    ms_settings *settings = settings_of(MS_COMMAND_EXPLORE);
    set(settings, "negative", "drop");
    assert_int_equal(settings->load.transform.negative, MS_NEGATIVE_DROP);
    assert_true(set(settings, "negative", "gomez") & MS_STALE_OBJECTIVE);
    assert_int_equal(settings->load.transform.negative, MS_NEGATIVE_KEEP);
    assert_int_equal(settings->objective.signs, MS_SIGNS_GOMEZ);
    ms_settings_free(settings);
}

static void workspaces_share_parts_and_outlive_each_other(void **state) {
    (void)state;
    ms_settings *settings = settings_of(MS_COMMAND_EXPLORE);
    ms_workspace *first = NULL, *second = NULL, *third = NULL, *part = NULL;
    assert_ok(ms_workspace_open(settings, &first, &context));
    assert_ok(
        ms_workspace_revise(first, settings, set(settings, "resolution", "2"), &second, &context));
    assert_true(second->graph == first->graph && second->objective != first->objective);
    ms_workspace_free(first);

    assert_ok(
        ms_workspace_revise(second, settings, set(settings, "binarize", NULL), &third, &context));
    assert_near(ms_graph_describe(second->graph)->total_weight, 820, 0);
    ms_workspace_free(second);
    assert_near(ms_graph_describe(third->graph)->total_weight, 254, 0);

    int32_t nodes[] = {ms_names_find(third->names, "Javert"),
                       ms_names_find(third->names, "Valjean")};
    assert_ok(ms_workspace_focus(third, nodes, 2, &part, &context));
    ms_workspace_free(third);
    assert_string_equal(ms_names_get(part->names, 1), "Valjean");
    assert_int_equal(ms_graph_describe(part->graph)->edges, 1);
    ms_workspace_free(part);
    ms_settings_free(settings);
}

static void the_screen_reads_a_pipe_twice(void **state) {
    (void)state;
    static const char edges[] = "source,target\na,b\nb,c\n";
    int ends[2];
    require(pipe(ends) == 0 && write(ends[1], edges, strlen(edges)) > 0 &&
                dup2(ends[0], STDIN_FILENO) == 0 && close(ends[1]) == 0,
            "no pipe");
    ms_settings *settings = settings_of(MS_COMMAND_EXPLORE);
    assert_ok(ms_settings_add_operand(settings, "-", &context));
    assert_ok(ms_settings_capture(settings, NULL, &context));
    ms_workspace *first = NULL, *second = NULL;
    assert_ok(ms_workspace_open(settings, &first, &context));
    assert_ok(
        ms_workspace_revise(first, settings, set(settings, "directed", "on"), &second, &context));
    assert_true(ms_graph_describe(second->graph)->directed);
    assert_int_equal(second->nodes, 3);
    ms_workspace_free(first);
    ms_workspace_free(second);
    ms_settings_free(settings);
}

/* It is estimated once for a graph, and kept while a number takes its place. */
static void the_coupling_is_estimated_unless_given(void **state) {
    (void)state;
    ms_settings *settings = settings_of(MS_COMMAND_CLUSTER);
    ms_workspace *first = NULL, *given = NULL, *again = NULL, *thinned = NULL;
    set(settings, "example", "drift");
    set(settings, "layers", "ordered");
    assert_ok(ms_workspace_open(settings, &first, &context));
    assert_non_null(strstr(first->notes, first->estimate->account));
    assert_near(ms_objective_describe(first->objective)->coupling, first->estimate->coupling, 0);

    unsigned stale = set(settings, "coupling", "0.125");
    assert_ok(ms_workspace_revise(first, settings, stale, &given, &context));
    assert_null(given->estimate);
    assert_near(ms_objective_describe(given->objective)->coupling, 0.125, 0);

    ms_settings_unset(settings, "coupling");
    assert_ok(ms_workspace_revise(given, settings, stale, &again, &context));
    assert_ptr_equal(again->estimate, first->estimate);
    assert_near(ms_objective_describe(again->objective)->coupling, first->coupling, 0);

    stale = set(settings, "sparsify", "0.05");
    assert_ok(ms_workspace_revise(again, settings, stale, &thinned, &context));
    assert_ptr_not_equal(thinned->estimate, first->estimate);
    ms_workspace *all[] = {first, given, again, thinned, NULL};
    for (size_t i = 0; all[i]; i++)
        ms_workspace_free(all[i]);
    ms_settings_free(settings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_reads_back_copies_and_unsets),
        cmocka_unit_test(a_refused_setting_changes_nothing),
        cmocka_unit_test(the_coupling_is_estimated_unless_given),
        cmocka_unit_test(only_settings_are_reworded),
        cmocka_unit_test(negative_sets_the_transform_or_the_objective),
        cmocka_unit_test(workspaces_share_parts_and_outlive_each_other),
        cmocka_unit_test(the_screen_reads_a_pipe_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
