/* Legends are true to what they label, and a table says what it leaves out. */
#include <string.h>

#include "tui/pty.h"

static int ink_of(const char *text) {
    int x, y;
    return pty_find(text, &x, &y) ? pty_cell_at(x, y).ink : -1;
}

/* The rows of the heatmap whose two strips have one colour, or differ. */
static int count_strips(bool alike) {
    int count = 0;
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 12; x++) {
            pty_cell left = pty_cell_at(x, y), right = pty_cell_at(x + 1, y);
            count += left.glyph == L'▌' && right.glyph == L'▌' && (left.ink == right.ink) == alike;
        }
    return count;
}

static void classes_have_their_clusters_colours(void **state) {
    (void)state;
    write_file("classes.csv",
               "node,class\nc1,cs\nc2,cs\nc3,cs\nc4,extra\na1,as\na2,as\na3,as\na4,as\n"
               "b1,bs\nb2,bs\nb3,bs\nb4,bs\n");
    pty_run("exec modscope ring.csv --method leiden --reference classes.csv", 120, 40);
    pty_await("paused");
    pty_press("\r", " done ");
    pty_until(count_strips(false) > 0 && count_strips(true) >= 8 * count_strips(false));
    const char *const keys[] = {"■ as", "■ bs", "■ cs", "■ extra"};
    int inks[4];
    for (int i = 0; i < 4; i++)
        pty_await(keys[i]);
    for (int i = 0; i < 4; i++) {
        inks[i] = ink_of(keys[i]);
        for (int j = 0; j < i; j++)
            assert_int_not_equal(inks[i], inks[j]);
    }
    pty_press("D", "1 node differs");
    pty_until(ink_of("■ 2") == inks[2]);
    for (int i = 0; i < 4; i++)
        pty_until(ink_of(keys[i]) == inks[i]);
    assert_false(pty_shows("showing"));
}

static void tables_say_what_they_hide(void **state) {
    (void)state;
    pty_shell(
        "for i in {1..40}; do echo a$i b$i; done >pairs.txt;"
        "(echo node,class; for i in {1..40}; do echo a$i,k$i; echo b$i,k$i; done) >classes.csv");
    pty_open("pairs.txt --method leiden --reference classes.csv");
    pty_press("\r", " done ");
    pty_press("D", "showing 10 of 40 rows, 7 of 40 columns");
    pty_resize(400, 90);
    pty_await("showing 32 of 40 rows");
    pty_resize(60, 24);
    pty_press("n", "5 of 7 columns");
    pty_resize(80, 24);
    pty_await("within z");
    pty_await_gone("of 7 columns");
}

static void the_colour_bar_says_when_it_is_of_means(void **state) {
    (void)state;
    pty_open_ring("");
    assert_false(pty_shows("mean "));
    pty_open("");
    pty_await("mean ");
    pty_type("++++");
    pty_await_gone("mean ");
}

static void plateaus_are_named_apart_from_the_axis(void **state) {
    (void)state;
    int x, y, axis;
    pty_open_ring(" --lowest 0.1 --highest 10");
    pty_press("W", " complete ");
    pty_await("plateau 0.251━2.51");
    pty_await("agreement of runs");
    pty_press("l", "▲");
    assert_true(pty_find("▲", &x, &axis));
    assert_true(pty_find("plateau", &x, &y));
    assert_true(y < axis - 1);
    assert_null(strstr(pty_row(axis + 1), "━"));
}

static void long_names_keep_what_differs(void **state) {
    (void)state;
    pty_shell("for i in 1 2 3 4 5; do echo 7Networks_LH_Visual_area_$i 7Networks_RH_Visual_area_$i;"
              " done >regions.txt");
    pty_open("regions.txt");
    pty_await(" LH_Vis…4");
    pty_await(" RH_Vis…5");
    pty_press("n", "silhouette");
    pty_await("LH_Visual_area_2");
}

static void every_chart_has_its_range(void **state) {
    (void)state;
    pty_open("--example karate --method spectral");
    pty_press("\r", "done");
    pty_await("0.4449┤");
    pty_press("t", "history of spectral");
    pty_await("0.4449┤");
    pty_await("4┤");
    /* It is a line, with nothing under it. */
    pty_await("⠉⠉⠉⠉");
    pty_await_gone("⣿");
    pty_press("S", "complete");
    pty_await("tallest: ");
    pty_press("W", "plateau");
    pty_await("complete");
    int x, y;
    pty_until(pty_find(" clusters 2 ", &x, &y) && strstr(pty_row(y), " 1–"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(classes_have_their_clusters_colours),
        PTY_TEST(tables_say_what_they_hide),
        PTY_TEST(the_colour_bar_says_when_it_is_of_means),
        PTY_TEST(plateaus_are_named_apart_from_the_axis),
        PTY_TEST(long_names_keep_what_differs),
        PTY_TEST(every_chart_has_its_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
