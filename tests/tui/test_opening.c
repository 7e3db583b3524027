/* The screen while its input is on the way, and what the library tells it meanwhile. */
#include <stdio.h>
#include <string.h>

#include <modscope/analysis.h>

#include "tui/pty.h"

typedef struct heard {
    char notes[2048], notes_at_neighbours[2048];
    bool of_the_choice, of_a_bare_method;
} heard;

static void hear_notes(void *user, const char *notes) {
    snprintf(((heard *)user)->notes, sizeof((heard *)user)->notes, "%s", notes);
}

static void hear_stage(void *user, const char *stage, double fraction) {
    (void)fraction;
    heard *self = user;
    if (strstr(stage, "neighbours") && !*self->notes_at_neighbours)
        memcpy(self->notes_at_neighbours, self->notes, sizeof self->notes);
    self->of_the_choice |= strstr(stage, "choosing the resolution: ") == stage;
    self->of_a_bare_method |= strcmp(stage, "leiden") == 0;
}

static void notes_come_before_the_slow_work(void **state) {
    (void)state;
    pty_shell("seq 300 | awk '{print $1 % 3 + $1 / 1000 \",\" $1 * 7 % 101 * 1000.5}' >points.csv");
    heard told = {0};
    ms_context context = {1, hear_stage, .user = &told, .known = hear_notes};
    ms_settings *settings;
    ms_workspace *workspace;
    assert_ok(ms_settings_create(MS_COMMAND_EXPLORE, &settings, &context));
    assert_ok(ms_settings_add_operand(settings, "points.csv", &context));
    assert_ok(ms_workspace_open(settings, &workspace, &context));
    assert_non_null(strstr(told.notes_at_neighbours, "300 rows of 2 features"));
    assert_non_null(strstr(told.notes_at_neighbours, "standardized"));
    assert_string_equal(told.notes, ms_dataset_notes(workspace->dataset));
    assert_true(told.of_the_choice && !told.of_a_bare_method);
    ms_workspace_free(workspace);
    ms_settings_free(settings);
}

/* The load lasts until something is written to the pipe. */
static void open_slowly(void) {
    pty_run("set -m; mkfifo slow; modscope slow --method leiden; echo suspended; read -r; "
            "fg >/dev/null",
            80, 24);
    pty_await("opening slow");
}

static void keys_work_while_it_opens(void **state) {
    (void)state;
    open_slowly();
    pty_press("?", "help: the keys");
    pty_press(ESCAPE, "opening slow");
    pty_press("c", "The input is not open yet");
    assert_null(strstr(pty_output(), "cancelling"));
    pty_resize(100, 30);
    pty_until(strstr(pty_row(29), "Enter cluster once it is open"));
    pty_press("\032", "suspended");
    assert_true(pty_is_restored());
    pty_press("\r", "opening slow");
    pty_press("\r", "then the run");
    pty_shell("cat ring.csv >slow");
    pty_await("Q 0.5238");
}

static void another_file_takes_its_place(void **state) {
    (void)state;
    open_slowly();
    pty_press("Oring.csv\r", "ring.csv  12 nodes");
}

static void escape_leaves_nothing_open(void **state) {
    (void)state;
    open_slowly();
    pty_press(ESCAPE, "Nothing is open");
    pty_press(";karate\r", "34 nodes");
}

static void a_long_run_shows_its_progress(void **state) {
    (void)state;
    pty_open("ring.csv --method monte-carlo --steps 1000000000000");
    pty_type("\r");
    pty_until(strstr(pty_row(22), " monte-carlo ") && strstr(pty_row(22), " 0% "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(notes_come_before_the_slow_work), PTY_TEST(keys_work_while_it_opens),
        PTY_TEST(another_file_takes_its_place), PTY_TEST(escape_leaves_nothing_open),
        PTY_TEST(a_long_run_shows_its_progress)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
