/* E writes the figure of the panel that is open, with the options given at the prompt. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "figure/drawn.h"

static void draw(const char *name) {
    char keys[64], said[64];
    snprintf(keys, sizeof keys, "E%s\r", name);
    snprintf(said, sizeof said, "Wrote %s", name);
    pty_press(keys, said);
    drawn_read(name);
}

static void each_study_is_drawn_from_its_panel(void **state) {
    (void)state;
    write_file("classes.csv", "a\na\na\na\nb\nb\nb\nb\nb\nb\nb\nb\n");
    pty_open_ring("--samples 19 --restarts 4 --levels 5 --reference classes.csv");
    pty_press("S", "19 of 19");
    pty_await("complete");
    draw("nulls.svg");
    assert_true(drawn_says("19 null graphs") && drawn_says("observed 0.5238"));
    pty_press("D", "compared with the reference");
    draw("both.svg");
    assert_true(drawn_says("3 clusters against 2") && drawn_count("share of the row"));
    pty_press("C", "4 runs of leiden gave 1 partition");
    draw("agreed.svg");
    assert_true(drawn_says("consensus of 4 partitions") && drawn_count("co-assignment"));
    pty_press("W", "◆ chosen: ");
    draw("sweep.svg");
    assert_true(drawn_says("resolutions; chosen: ") && drawn_count("ARI with the reference"));
}

static void options_and_edits_reach_the_figure_and_its_saved_file(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press(":size 9cm\r", "9cm");
    pty_press(":size large\r", "in mm, cm, in or pt");
    pty_press(":title Three cliques\r", "Three cliques");
    pty_press(":panels -silhouettes\r", "-silhouettes");
    draw("found.svg");
    assert_true(fabs(drawn_width() - 9 * 72 / 2.54) < 0.01);
    assert_true(drawn_count("Three cliques") && !drawn_count("silhouette"));
    assert_false(drawn_says("by hand"));
    pty_press("/a1\r:move 1\r", "Moved");
    draw("edited.svg");
    assert_true(drawn_says("edits made by hand"));
    pty_press(":recipe again.sh\r", "Wrote again.sh");
    assert_non_null(strstr(read_file("again.sh"), "--title 'Three cliques' --size 9cm"));
    pty_shell("sh again.sh 2>/dev/null && test -s recipe-figure.pdf");
    pty_press(":save kept.modscope\r", "Saved");
    pty_shell("modscope score -q kept.modscope --figure later.svg >/dev/null");
    drawn_read("later.svg");
    assert_true(drawn_count("Three cliques") && drawn_says("edits made by hand"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(each_study_is_drawn_from_its_panel),
        PTY_TEST(options_and_edits_reach_the_figure_and_its_saved_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
