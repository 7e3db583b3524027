/* The figure of the map. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "figure/drawn.h"

/* Two squares of points, from x = 0 to 10 and from 20 to 30, and y = 0 to 10 in both. */
static void write_squares(int side) {
    FILE *file = fopen("squares.csv", "w");
    require(file, "cannot write");
    fputs("x,y,half,height\n", file);
    for (int i = 0; i < 2 * side * side; i++) {
        div_t at = div(i % (side * side), side);
        bool east = i >= side * side;
        double y = 10.0 * at.rem / (side - 1);
        fprintf(file, "%g,%g,%s,%g\n", 20 * east + 10.0 * at.quot / (side - 1), y,
                east ? "<east>" : "west", 1000 + 100 * y);
    }
    fclose(file);
}

#define SQUARES                                                                                    \
    "cluster squares.csv --as features --annotate height --resolution 0.001 --method leiden "      \
    "--view map"

/* At that tick of x, and the tick 2 of y. */
static uint32_t colour_at(const char *x) {
    const drawn_text *text, *across = NULL, *up = NULL;
    for (int i = 0; (text = drawn_at(i)); i++) {
        across = text->anchor == 0.5 && strcmp(text->words, x) == 0 ? text : across;
        up = text->anchor == 1 && strcmp(text->words, "2") == 0 ? text : up;
    }
    require(across && up, "a tick is missing");
    return drawn_colour(across->x, drawn_middle(up));
}

static void dots_lie_where_the_axes_say(void **state) {
    (void)state;
    write_squares(11);
    drawn_make(SQUARES " --panels -names");
    assert_true(drawn_says("Positions are from the features x and y."));
    assert_int_equal(colour_at("5"), ms_view_colour(0, MS_VIEW_ON_LIGHT));
    assert_int_equal(colour_at("25"), ms_view_colour(1, MS_VIEW_ON_LIGHT));
    assert_int_equal(colour_at("15"), 0xffffff);
    drawn_make(SQUARES " --map-colour half");
    assert_int_equal(drawn_count("<east> (121)"), 1);
    assert_true(drawn_find("west")->x < drawn_find("<east>")->x);
}

static void many_dots_are_one_image(void **state) {
    (void)state;
    struct stat file;
    write_squares(80);
    pty_shell("modscope " SQUARES " --map-colour height --figure many.svg -q >/dev/null");
    assert_true(stat("many.svg", &file) == 0 && file.st_size < 1000000);
    pty_shell("test $(grep -c '<path' many.svg) -lt 100");
    drawn_read("many.svg");
    assert_true(drawn_find("height")->upright);
    assert_int_equal(drawn_count("2,000"), 1);
}

static void options_that_cannot_hold_are_refused(void **state) {
    (void)state;
    pty_shell("! modscope cluster --example karate --figure a.png --map-seed 1 2>seed.txt &&"
              "! modscope cluster --example karate --figure a.png --view map --map-axes x,y "
              "2>axes.txt && test ! -e a.png");
    assert_non_null(strstr(read_file("seed.txt"), "--view map"));
    assert_non_null(strstr(read_file("axes.txt"), "has no 'x,y'"));
}

int main(void) {
    const struct CMUnitTest tests[] = {PTY_TEST(dots_lie_where_the_axes_say),
                                       PTY_TEST(many_dots_are_one_image),
                                       PTY_TEST(options_that_cannot_hold_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
