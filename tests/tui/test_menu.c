/* The palette of commands, and the footer's next steps. */
#include <stdio.h>
#include <string.h>

#include "tui/panels/panel.h"
#include "tui/pickers/entries.h"
#include "tui/pty.h"

static const ui *empty_screen(void) {
    static ui screen;
    screen.panel = &panel_overview;
    return &screen;
}

/* The key or the line at the prompt of the best answer, or "" if there is none. */
static const char *best_key(const char *typed) {
    static char text[ENTRY_TEXT];
    entry found[MOST_ENTRIES];
    return entries_search(empty_screen(), typed, found) ? entry_key(empty_screen(), found, text)
                                                        : "";
}

static void everyday_words_find_their_command(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"save", ":save"},
                                           {"saving", ":save"},
                                           {"how do I save my work", ":save"},
                                           {"save figure", "E"},
                                           {"png", "E"},
                                           {"csv", "e"},
                                           {"p value", "S"},
                                           {"P-VALUE", "S"},
                                           {"signficance", "S"},
                                           {"undo", "u"},
                                           {"udno", "u"},
                                           {"redo", "U"},
                                           {"umap", "y"},
                                           {"t-sne", "y"},
                                           {"louvain", "4"},
                                           {"leiden", "4"},
                                           {"more clusters", "}"},
                                           {"communities fewer", "{"},
                                           {"marker genes", "d"},
                                           {"color scale", "s"},
                                           {"subcluster", "i"},
                                           {"exit", "q"},
                                           {"load", "O"},
                                           {"zoom out", "-"},
                                           {"ari", "D"},
                                           {"k nearest", ":neighbors"},
                                           {"cpm", ":objective cpm"},
                                           {"residual", ":view residual"},
                                           {"karate", ":example karate"},
                                           {"resolution 2.5", ":resolution 2.5"},
                                           {"clusters 7", ":set clusters 7"},
                                           {"W", "W"},
                                           {"#", "#"},
                                           {"save as", ":save"},
                                           {"is it real", "S"},
                                           {"robustness", "C"},
                                           {"number of clusters", ":set clusters"},
                                           {"change method", ":method"},
                                           {"colour", "s"},
                                           {"xylophone", ""}};
    for (size_t i = 0; i < MS_COUNT(cases); i++)
        require(strcmp(best_key(cases[i][0]), cases[i][1]) == 0, "'%s' finds '%s', not '%s'",
                cases[i][0], best_key(cases[i][0]), cases[i][1]);
}

static bool lists(const char *typed, const entry *wanted) {
    entry found[MOST_ENTRIES];
    int count = entries_search(empty_screen(), typed, found);
    assert_true(count < MOST_ENTRIES);
    for (int i = 0; i < count; i++)
        if (wanted->phrase ? found[i].phrase == wanted->phrase
                           : found[i].bound == wanted->bound && found[i].setting == wanted->setting)
            return true;
    return false;
}

static void everything_is_found_by_its_name(void **state) {
    (void)state;
    const binding *bound;
    const ms_setting *setting;
    const phrase *worded;
    for (int i = 0; (bound = keys_at(i)); i++)
        if (bound->help && bound != keys_named("menu"))
            require(lists(bound->command ? bound->command : "", &(entry){.bound = bound}),
                    "'%s' is not found", bound->help);
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        require(lists(setting->name, &(entry){.setting = setting}) ==
                    ms_setting_applies(setting, MS_COMMAND_EXPLORE),
                "%s is wrongly listed, or left out", setting->name);
    for (int i = 0; (worded = phrase_at(i)); i++)
        require(lists(worded->title, &(entry){.phrase = worded}), "no key is for '%s'",
                worded->title);
}

static void typos_are_counted(void **state) {
    (void)state;
    static const struct {
        const char *meant, *typed;
        size_t typos;
    } cases[] = {{"kitten", "sitting", 3}, {"undo", "udno", 1}, {"", "abc", 3}, {"ca", "abc", 3}};
    for (size_t i = 0; i < MS_COUNT(cases); i++)
        assert_int_equal(ms_count_typos(cases[i].meant, strlen(cases[i].meant), cases[i].typed,
                                        strlen(cases[i].typed)),
                         cases[i].typos);
}

static void it_says_why_not_and_then_runs(void **state) {
    (void)state;
    pty_open("ring.csv --samples 5");
    pty_press(";p value", "There are no clusters yet");
    assert_true(pty_shows("not now"));
    pty_type("\r");
    pty_await_gone("not now");
    assert_true(pty_shows("There are no clusters yet"));
    pty_press("\020undo", "There is nothing to undo");
    pty_press("\025louvain\r", "leiden  paused");
    pty_press(";\r", "Q 0.5238");
    pty_press(";undo\r", "Undone");
    pty_press(";redo\r", "Redone");
    pty_press(";p value\r", "complete");
    pty_press(";save\r", "Save as:");
    pty_press("kept\r", "kept.modscope");
    pty_until(read_file("kept.modscope"));
}

static void it_changes_settings(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press(";unweighted\r", "binarize is on");
    pty_press(";unweighted\r", "binarize is off");
    pty_press(";resolution 2\r", "resolution is 2");
    pty_press(";cutoff\r", ":threshold");
    pty_press("0.5\r", "threshold is 0.5");
    pty_press(";cpm\r", "objective is cpm");
}

static void it_knows_a_panels_keys(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press(";reverse", "not open: c opens it");
    pty_press("\025import\r", "import ring.csv");
    /* Here t transposes. */
    pty_press(";convergence", "Charts of the run");
    int x, y;
    assert_true(pty_find("Charts of the run", &x, &y));
    assert_non_null(strstr(pty_row(y), ":traces"));
}

static void click_on(const char *text) {
    int x, y;
    pty_until(pty_find(text, &x, &y));
    pty_mouse(BUTTON, x, y, true);
    pty_mouse(BUTTON, x, y, false);
}

static void it_takes_the_mouse_and_plain_terminals(void **state) {
    (void)state;
    pty_run("LC_ALL=C NO_COLOR=1 exec modscope ring.csv", 60, 16);
    pty_await("12 nodes");
    click_on("; menu");
    pty_await("+- menu -");
    pty_press("method", "Method: leiden");
    click_on("Method: leiden");
    pty_await("leiden  paused");
    assert_false(pty_shows("Method: leiden"));
}

static void await_footer(const char *beginning) {
    pty_until(strncmp(pty_row(23) + 1, beginning, strlen(beginning)) == 0);
    assert_non_null(strstr(pty_row(23), "; menu  ? help  q quit"));
}

static void the_footer_follows_the_state(void **state) {
    (void)state;
    pty_open("ring.csv --method monte-carlo --steps 100000000");
    await_footer("Enter cluster  space watch");
    pty_type(".");
    await_footer("space run  Enter finish");
    pty_type(" ");
    await_footer("space pause  Enter finish");
    pty_type("\r");
    await_footer("space pause  t charts");
    pty_press(" :unset steps\r", "steps is");
    pty_type("4\r");
    await_footer("S significance  w why  e export");
    pty_type("w");
    await_footer("d describe  m move");
    pty_type("mnew\r");
    await_footer(":save unsaved  u undo");
    pty_type("n");
    await_footer(":save unsaved  w why");
    assert_true(pty_shows("Esc close"));
    pty_type(":save kept\r");
    await_footer("w why");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(everyday_words_find_their_command),
                                       cmocka_unit_test(everything_is_found_by_its_name),
                                       cmocka_unit_test(typos_are_counted),
                                       PTY_TEST(it_says_why_not_and_then_runs),
                                       PTY_TEST(it_changes_settings),
                                       PTY_TEST(it_knows_a_panels_keys),
                                       PTY_TEST(it_takes_the_mouse_and_plain_terminals),
                                       PTY_TEST(the_footer_follows_the_state)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
