/* Layers and lists of results on screen. */
#include <stdio.h>
#include <string.h>

#include "tui/pty.h"

/* Two cliques of four at three times. At the last, d has gone over to the other. Lone is there only
 * at first. */
static void write_times(void) {
    FILE *file = fopen("times.csv", "w");
    require(file, "cannot write times.csv");
    fputs("source,target,layer\nlone,a,dawn\n", file);
    static const char *const times[] = {"dawn", "noon", "dusk"};
    for (int time = 0; time < 3; time++)
        for (int one = 0; one < 8; one++)
            for (int other = one + 1; other < 8; other++)
                if ((one < 4 - time / 2) == (other < 4 - time / 2))
                    fprintf(file, "%c,%c,%s\n", 'a' + one, 'a' + other, times[time]);
    fclose(file);
}

static void open_times(void) {
    write_times();
    pty_run("exec modscope times.csv --layers ordered --coupling 0.2 --method leiden", 140, 30);
    pty_await("nodes by layers");
    pty_press("\r", "done");
    pty_await("2 clusters");
}

enum { BLANK = -1, NOT_DRAWN = -2 };

/* Of the raster, in the row of a node's name, above the name of a layer. */
static int colour_at(const char *node, const char *layer) {
    enum { AXIS = 26 };
    int left, top, x = -1;
    if (!pty_find("nodes by layers", &left, &top))
        return NOT_DRAWN;
    for (int y = top; y <= AXIS && x < 0; y++)
        for (int at = left; at + 4 < 140 && x < 0; at++) {
            char word[5] = "";
            for (int i = 0; i < 4; i++)
                word[i] = (char)pty_cell_at(at + i, y).glyph;
            x = strcmp(word, layer) == 0 ? at : -1;
        }
    for (int y = top + 1; y <= AXIS && x >= 0; y++)
        if (pty_cell_at(left - 1, y).glyph == (uint32_t)*node)
            return pty_cell_at(x + 1, y).paper;
    return NOT_DRAWN;
}

static bool shows_the_cliques(void) {
    int first = colour_at("a", "dawn"), second = colour_at("h", "dawn");
    return first >= 0 && second >= 0 && first != second && colour_at("a", "dusk") == first &&
           colour_at("d", "noon") == first && colour_at("d", "dusk") == second &&
           colour_at("lone", "dawn") == first && colour_at("lone", "noon") == BLANK;
}

static void the_raster_shows_each_node_in_each_layer(void **state) {
    (void)state;
    open_times();
    pty_await("9 nodes  3 layers");
    pty_until(shows_the_cliques());
}

static void the_heatmap_and_the_table_follow_the_layer(void **state) {
    (void)state;
    open_times();
    pty_await("layer dawn: adjacency");
    pty_await("all 9 nodes");
    pty_press(RIGHT, "layer noon: adjacency");
    pty_await("all 8 nodes");
    pty_press("zz", "layer dusk: adjacency");
    pty_await("1 node moved");
    pty_press("/d\r", "flexibility 0.50");
    pty_press("Gdawn\r", "layer dawn");
    pty_press("w", "why is d@0 here?");
    pty_press("z", "why is d@1 here?");
    pty_press("/lone\r", "why is lone@0 here?");
    pty_press("n", "nodes in layer dawn");
    pty_press("z", "nodes in layer noon");
    pty_await("flexibility");
    pty_await("0.500");
    pty_await_gone("lone");
    pty_press("n:view allegiance\r", "allegiance by cluster");
    pty_await("0.67");
    pty_press("B", "flows from layer to layer");
    pty_press("z", "1 node moved");
}

static void edits_are_of_a_pair_or_of_a_node(void **state) {
    (void)state;
    open_times();
    pty_press("/a\rmnew\r", "Moved a@0 to cluster 2");
    pty_press("u", "Undone");
    pty_press("X", "all layers");
    pty_press("m", "Move a in all layers");
    pty_press("\025new\r", "Moved a to cluster 2 in 3 layers");
    pty_press("p", "3 pinned");
    pty_press("eout.csv\r", "Wrote out.csv");
    pty_press(":recipe again.sh\r", "Wrote again.sh");
    pty_press("z:save work.modscope\r", "Saved");
    pty_press("Eraster.svg\r", "Wrote raster.svg");
    pty_press("BEflows.svg\r", "Wrote flows.svg");
    pty_press("BEheat.svg\r", "Wrote heat.svg");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
    pty_shell("test $(grep -c '^a,[012],2,' out.csv) = 3 && sh again.sh 2>/dev/null && "
              "test \"$(cut -d, -f1-3 out.csv)\" = \"$(cut -d, -f1-3 recipe-clusters.csv)\" && "
              "! cmp -s raster.svg flows.svg && ! cmp -s flows.svg heat.svg");
    pty_run("exec modscope work.modscope", 140, 30);
    pty_await("layer noon: adjacency");
    pty_await("nodes by layers");
    pty_await("3 pinned");
}

static void the_example_opens_as_layers_and_runs_live(void **state) {
    (void)state;
    pty_run("exec modscope --example drift --coupling 0.5", 80, 24);
    pty_await("60 nodes  24 layers");
    pty_press("r", "random");
    pty_press("...,", "step 2");
    pty_press("4\r", "done");
    pty_await("6 clusters");
    pty_press("G8\r", "10 nodes moved");
    pty_press("B", "9 of 24 drawn");
    pty_press("+++", "3 of 24 drawn");
    pty_press("C", "complete");
}

static void files_of_labels_are_results_to_look_through(void **state) {
    (void)state;
    write_file("early.txt", "0\n0\n0\n0\n0\n0\n0\n0\n1\n1\n1\n1\n");
    write_file("late.txt", "2\n2\n2\n2\n1\n1\n1\n1\n0\n0\n0\n0\n");
    pty_run("exec modscope ring.csv --init early.txt --init late.txt", 140, 30);
    pty_await("nodes by results");
    pty_await("▲early");
    pty_await("2 clusters");
    pty_press(RIGHT, "▲late");
    pty_await("Q 0.5238");
    pty_await("4 nodes moved");
    pty_press("BEflows.svg\r", "Wrote flows.svg");
    pty_await("flows from result to result");
    pty_press("R", "early.txt");
    pty_press(":save work.modscope\r", "Saved");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
    pty_run("exec modscope work.modscope", 140, 30);
    pty_await("late.txt");
    pty_press("z", "no layers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(the_raster_shows_each_node_in_each_layer),
        PTY_TEST(the_heatmap_and_the_table_follow_the_layer),
        PTY_TEST(edits_are_of_a_pair_or_of_a_node),
        PTY_TEST(the_example_opens_as_layers_and_runs_live),
        PTY_TEST(files_of_labels_are_results_to_look_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
