/* The map, through the real screen. */
#include <stdio.h>
#include <string.h>

#include "tui/pty_pixels.h"

/* Two cliques of four, west and east, with a link between w4 and e1. */
static const char FILES[] =
    "printf 'w1 w2\\nw1 w3\\nw1 w4\\nw2 w3\\nw2 w4\\nw3 w4\\nw4 e1\\n"
    "e1 e2\\ne1 e3\\ne1 e4\\ne2 e3\\ne2 e4\\ne3 e4\\n' >two.txt; "
    "printf 'node,x,y,side,age\\nw1,0,0,west,1.5\\nw2,0,6,west,2\\nw3,1,3,west,3\\nw4,3,3,west,4\\n"
    "e1,7,3,east,5\\ne2,9,3,east,6\\ne3,10,0,east,7\\ne4,10,6,east,8.5\\n' >nodes.csv; ";

static const char *script_with(const char *environment) {
    static char script[1024];
    snprintf(script, sizeof script, "%s %s exec modscope two.txt --annotations nodes.csv", FILES,
             environment);
    return script;
}

static void open_map(const char *environment) {
    pty_run(script_with(environment), 80, 24);
    pty_await("paused");
    pty_press("yf", "map from the columns x and y");
    pty_await_gone("adjacency");
    pty_await("e4");
}

/* A name stands to the right of its dot. */
static pty_cell dot_of(const char *name) {
    int x = 0, y = 0;
    return pty_find(name, &x, &y) ? pty_cell_at(x - 1, y) : (pty_cell){0};
}

static void colours_follow_a_run_and_the_keys(void **state) {
    (void)state;
    open_map("");
    pty_await("→ x: 0 to 10  ↑ y: 0 to 6");
    assert_true(dot_of("w3").glyph == L'●' && dot_of("w3").ink == dot_of("e1").ink);
    pty_press("4\r", " done ");
    pty_until(dot_of("w3").ink != dot_of("e1").ink);
    assert_int_equal(dot_of("w3").ink, dot_of("w4").ink);
    pty_press("/w3\rNleft\r", "■ 0 left");
    pty_press("v", ", silhouette 0.");
    pty_press("v", "■ east");
    pty_press("/age\r", "left, age 3");
    pty_press("|nothing\r", "'nothing'");
    pty_press("|cluster\rs", "map-marks is clusters");
    pty_await_gone("e4");
    pty_press("so", "from a layout of the graph");
    pty_press("aage,y\r", "from the columns age and y");
}

static void the_cursor_is_the_heatmap_s(void **state) {
    (void)state;
    open_map("");
    pty_press("/w3\r", "w3 in");
    pty_press(RIGHT, "w4 in");
    pty_press(RIGHT, "e1 in");
    pty_press("++", "×4");
    pty_await_gone("w1");
    pty_press("/w1\r", "w1 in");
    pty_await_gone("e1");
    pty_press("0", "e2");
    int x = 0, y = 0;
    assert_true(pty_find("e2", &x, &y));
    pty_mouse(BUTTON, x, y, true);
    pty_mouse(BUTTON, x, y, false);
    pty_await("e2 in");
    pty_mouse(WHEEL_UP, x, y, true);
    pty_await("×2");
    pty_press("w", "why is e2");
}

static void it_is_saved_and_exported(void **state) {
    (void)state;
    open_map("");
    pty_press("4\r", " done ");
    pty_press("|side\r", "■ west");
    pty_press("ay,x\r", "from the columns y and x");
    pty_press("Emap.svg\r", "Wrote map.svg");
    const char *figure = read_file("map.svg");
    assert_true(figure && strstr(figure, ">west (4)<") && strstr(figure, "the columns y and x"));
    pty_press(":recipe again.sh\r", "Wrote again.sh");
    assert_non_null(strstr(read_file("again.sh"), "--map-colour side"));
    pty_shell("sh again.sh 2>/dev/null && test -s recipe-map.pdf");
    pty_press("+", "×2");
    pty_press(":save kept.modscope\r", "Saved");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
    pty_run("exec modscope kept.modscope", 80, 24);
    pty_await("from the columns y and x");
    pty_await("■ west");
    pty_await("×2");
}

static void it_reads_in_ascii_without_colours(void **state) {
    (void)state;
    open_map("LC_ALL=C NO_COLOR=1");
    pty_press("4\r", " done ");
    pty_await("0w3");
    pty_await("1e1");
    pty_press("|age\r", ".w1");
    pty_await("@e4");
}

static void it_is_drawn_in_pixels(void **state) {
    (void)state;
    pty_run_with((pty_features){.kitty = true}, script_with(""));
    pty_await("paused");
    pty_press("yf", "map from the columns x and y");
    pty_await_gone("adjacency");
    /* The frame is 57 by 19 cells from the third row, and w3 is half way up. */
    int32_t colour = (int32_t)ms_view_colour(0, MS_VIEW_ON_DARK);
    int x = (int)(57 * CELL_WIDTH * (0.04 + 0.92 / 10)), y = 23 * CELL_HEIGHT / 2;
    pty_until(pty_pixel(x, y) == colour);
    assert_false(pty_shows("●"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(colours_follow_a_run_and_the_keys),
        PTY_TEST(the_cursor_is_the_heatmap_s),
        PTY_TEST(it_is_saved_and_exported),
        PTY_TEST(it_reads_in_ascii_without_colours),
        PTY_TEST(it_is_drawn_in_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
