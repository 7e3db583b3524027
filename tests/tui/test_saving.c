/* Saving on screen, and the screen as part of another program. */
#include <fcntl.h>
#include <glob.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tui/pty.h"
#include "tui/tui.h"

static size_t count_files(const char *pattern) {
    glob_t files = {0};
    glob(pattern, 0, NULL, &files);
    size_t count = files.gl_pathc;
    globfree(&files);
    return count;
}

static void await_files(const char *pattern, size_t count) {
    for (int waits = 0; count_files(pattern) != count; waits++) {
        require(waits < 6000, "there are not %zu of %s", count, pattern);
        pty_poll(20);
    }
}

static void a_kill_loses_little(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("/a4\rm1\r", "Moved a4");
    await_files("modscope/*.modscope", 1);
    pty_signal(SIGKILL);
    pty_finish();
    pty_open("");
    pty_await("Unsaved work was kept in");
    pty_type("q");
    pty_finish();
    pty_open("modscope/*.modscope");
    pty_await("Q 0.4104");
    assert_false(pty_shows("Unsaved work"));
    pty_press("u", "Q 0.5238");
}

static void the_automatic_save_goes_when_it_is_not_needed(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("/a4\rp", "Pinned a4");
    await_files("modscope/*.modscope", 1);
    pty_press(":save\r\r", "Saved ring-exploration.modscope");
    await_files("modscope/*", 0);
    pty_press("p", "Unpinned a4");
    pty_press(":save\r\r", "Saved ring-exploration.modscope");
    pty_press("p", "Pinned a4");
    await_files("modscope/*.modscope", 1);
    pty_press("q", "Quit anyway?");
    pty_type("y");
    assert_int_equal(pty_finish(), 0);
    assert_int_equal(count_files("modscope/*"), 0);
}

static void a_moved_and_changed_input_is_asked_about(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press(":save work\r", "Saved work.modscope");
    pty_type("q");
    pty_finish();
    pty_shell("echo >>ring.csv && mv ring.csv moved.csv");
    pty_run("exec modscope work.modscope", 80, 24);
    pty_await("Its input is not at");
    pty_press("1", "It is now at:");
    pty_press("moved.csv\r", "has changed since it was saved");
    pty_press("1", "Resumed work.modscope");
    pty_await("Q 0.5238");
}

static void the_next_file_may_keep_the_options(void **state) {
    (void)state;
    pty_shell("cp ring.csv next.csv");
    pty_open_ring("--binarize");
    pty_press("Onext.csv\r", "Keep the options of this file (binarize)?");
    pty_press("y", " next.csv ");
    pty_press("I", "--binarize=on");
    pty_press("Oring.csv\rn", " ring.csv ");
    pty_await_gone("--binarize=on");
    pty_press("R", "leiden");
}

static void the_recipe_is_shown_and_written(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press(":recipe\r", "modscope cluster -o recipe-clusters.csv");
    pty_await("Eck 2019");
    pty_press(":recipe again.sh\r", "Wrote again.sh");
    pty_press("eshown.csv\r", "Wrote shown.csv");
    pty_shell("PATH=" TEST_BUILD ":$PATH sh again.sh 2>notes && cmp shown.csv recipe-clusters.csv");
}

static void ignore(int number) {
    (void)number;
}

/* This program, when it is run as a host. It prints what each exploration gave. */
static int host(void) {
    ms_context context = {0};
    ms_settings *settings;
    if (ms_settings_create(MS_COMMAND_EXPLORE, &settings, &context) != MS_OK ||
        ms_settings_add_operand(settings, "ring.csv", &context) != MS_OK)
        return 1;
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = ignore}, NULL);
    int first_free = dup(0);
    close(first_free);
    char report[256] = "";
    for (int round = 0; round < 3; round++) {
        ms_result *result;
        ms_settings_set(settings, "method", ms_method_at(round)->name, &context);
        ms_status status = tui_explore(settings, &result, &context);
        struct sigaction after;
        sigaction(SIGTERM, NULL, &after);
        if (after.sa_handler != ignore || strcmp(setlocale(LC_ALL, NULL), "C") != 0 ||
            fcntl(first_free, F_GETFD) >= 0)
            return 2;
        sprintf(report + strlen(report), "[%d %g]", (int)status,
                result ? ms_result_number(result, "clusters") : 0);
        ms_result_free(result);
    }
    ms_settings_free(settings);
    puts(report);
    return 0;
}

static void a_host_can_explore_again_and_again(void **state) {
    (void)state;
    pty_run("exec '" TEST_BUILD "/tests/tui/test_saving' host", 80, 24);
    pty_await("silhouette");
    pty_press("4\r", "3 clusters");
    pty_press("/a1\ri", "Backspace comes back");
    pty_press("q", "monte-carlo  paused");
    pty_signal(SIGTERM);
    pty_await("gradient  paused");
    pty_press("/a1\rmnew\r", "2 clusters");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
    assert_true(pty_is_restored());
    assert_non_null(strstr(pty_output(), "[0 3][2 0][0 2]"));
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "host") == 0)
        return host();
    const struct CMUnitTest tests[] = {
        PTY_TEST(a_kill_loses_little),
        PTY_TEST(the_automatic_save_goes_when_it_is_not_needed),
        PTY_TEST(a_moved_and_changed_input_is_asked_about),
        PTY_TEST(the_next_file_may_keep_the_options),
        PTY_TEST(the_recipe_is_shown_and_written),
        PTY_TEST(a_host_can_explore_again_and_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
