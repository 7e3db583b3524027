/* The settings and the workspace, as the screen uses them. */
#include <string.h>
#include <unistd.h>

#include "app/workspace.h"
#include "support/check.h"

static unsigned set(app_settings *settings, const char *name, const char *text) {
    ms_context context = {0};
    const app_setting *setting = app_setting_named(name);
    assert_ok(app_set(settings, setting, text, &context));
    return app_effects(setting);
}

static void every_setting_reads_back_and_unsets(void **state) {
    (void)state;
    const app_setting *setting = NULL;
    for (int i = 0; (setting = app_setting_at(i)); i++) {
        app_settings settings = app_defaults(APP_CLUSTER), defaults = settings;
        const char *text = !setting->value               ? "on"
                           : setting->choice             ? app_choice_at(setting, 1)
                           : setting->kind == APP_NUMBER ? "0.30000000000000004"
                                                         : "7";
        char buffer[APP_VALUE_SIZE], other[APP_VALUE_SIZE];
        set(&settings, setting->name, text);
        assert_string_equal(app_get(&settings, setting, buffer), text);
        /* No two settings share a field. */
        for (int j = 0; app_setting_at(j); j++)
            if (j != i)
                assert_string_equal(app_get(&settings, app_setting_at(j), buffer),
                                    app_get(&defaults, app_setting_at(j), other));
        assert_true(app_given(&settings, setting->name));
        app_unset(&settings, setting);
        assert_false(app_given(&settings, setting->name));
        assert_string_equal(app_get(&settings, setting, buffer),
                            app_get(&defaults, setting, other));
    }
}

static void negative_sets_the_transform_or_the_objective(void **state) {
    (void)state;
    app_settings settings = app_defaults(APP_EXPLORE);
    set(&settings, "negative", "drop");
    assert_int_equal(settings.load.transform.negative, MS_NEGATIVE_DROP);
    assert_true(set(&settings, "negative", "gomez") & APP_STALE_OBJECTIVE);
    assert_int_equal(settings.load.transform.negative, MS_NEGATIVE_KEEP);
    assert_int_equal(settings.objective.signs, MS_SIGNS_GOMEZ);
}

static void workspaces_share_parts_and_outlive_each_other(void **state) {
    (void)state;
    ms_context context = {0};
    app_settings settings = app_defaults(APP_EXPLORE);
    app_workspace *first = NULL, *second = NULL, *third = NULL, *part = NULL;
    assert_ok(app_open(&settings, &first, &context));
    assert_ok(app_revise(first, &settings, set(&settings, "resolution", "2"), &second, &context));
    assert_true(second->graph == first->graph && second->objective != first->objective);
    app_workspace_free(first);

    assert_ok(app_revise(second, &settings, set(&settings, "binarize", NULL), &third, &context));
    assert_near(ms_graph_describe(second->graph)->total_weight, 820, 0);
    app_workspace_free(second);
    assert_near(ms_graph_describe(third->graph)->total_weight, 254, 0);

    int32_t nodes[] = {ms_names_find(third->names, "Javert"),
                       ms_names_find(third->names, "Valjean")};
    assert_ok(app_focus(third, &settings, nodes, 2, &part, &context));
    app_workspace_free(third);
    assert_string_equal(ms_names_get(part->names, 1), "Valjean");
    assert_int_equal(ms_graph_describe(part->graph)->edges, 1);
    app_workspace_free(part);
}

static void the_screen_reads_a_pipe_twice(void **state) {
    (void)state;
    static const char edges[] = "source,target\na,b\nb,c\n";
    int ends[2];
    require(pipe(ends) == 0 && write(ends[1], edges, strlen(edges)) > 0 &&
                dup2(ends[0], STDIN_FILENO) == 0 && close(ends[1]) == 0,
            "no pipe");
    ms_context context = {0};
    app_settings settings = app_defaults(APP_EXPLORE);
    settings.file = "-";
    app_workspace *first = NULL, *second = NULL;
    assert_ok(app_open(&settings, &first, &context));
    assert_ok(app_revise(first, &settings, set(&settings, "directed", "on"), &second, &context));
    assert_true(ms_graph_describe(second->graph)->directed);
    assert_int_equal(second->nodes, 3);
    app_workspace_free(first);
    app_workspace_free(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_reads_back_and_unsets),
        cmocka_unit_test(negative_sets_the_transform_or_the_objective),
        cmocka_unit_test(workspaces_share_parts_and_outlive_each_other),
        cmocka_unit_test(the_screen_reads_a_pipe_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
