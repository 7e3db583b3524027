/* Time, looking and asking, through the real screen. */
#include <stdio.h>
#include <string.h>

#include "tui/pty.h"

static void opens_paused_in_file_order(void **state) {
    (void)state;
    pty_open("");
    pty_await("lesmis  77 nodes  254 edges");
    pty_await("monte-carlo  paused  step 0");
    pty_await("adjacency in file order");
    pty_await("Enter cluster  space watch  1-5 method  / find");
    pty_await("; menu  ? help  q quit");
    pty_await("▀");
    pty_press("?", "merge its cluster");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
}

static void a_run_ends_as_it_does_in_batch(void **state) {
    (void)state;
    static const char *const methods[] = {"spectral", "monte-carlo", "gradient", "leiden",
                                          "evolve"};
    for (int i = 0; i < 5; i++) {
        char text[256];
        pty_open("--example karate --steps 200");
        snprintf(text, sizeof text, "%d\r", i + 1);
        pty_press(text, " done ");
        pty_press("eclusters.csv\r", "Wrote clusters.csv");
        pty_press("Thistory.csv\r", "Wrote history.csv");
        snprintf(text, sizeof text,
                 "modscope cluster -q --example karate --steps 200 --method %s --history h.csv | "
                 "cmp - clusters.csv && cmp h.csv history.csv && rm clusters.csv history.csv",
                 methods[i]);
        pty_shell(text);
    }
}

static void space_runs_and_pauses(void **state) {
    (void)state;
    pty_open("--steps 100000000");
    pty_press(" ", "running");
    pty_await("adjacency by cluster");
    pty_await("silhouette (cosine) 0.");
    pty_press("]]]", "×8");
    pty_await("last move: ");
    pty_await("chance");
    pty_await("temperature");
    pty_await("entropy");
    pty_press(")", "entropy is 0.2.");
    pty_press("}", "resolution is 1.2.");
    pty_press("4", "leiden  done");
    pty_press("2\r", "monte-carlo  running");
    pty_press(" ", "paused");
    pty_press("b", "best partition seen");
}

static void steps_go_back_and_forth(void **state) {
    (void)state;
    pty_open("--steps 50000 --method monte-carlo");
    pty_press(",", "This is the start of the run");
    pty_press("...", "step 3 ");
    pty_press(",", "step 2 ");
    pty_press("g500\r", "step 500 ");
    pty_press("efirst.csv\r", "A better partition was seen");
    pty_press("\r", "done  step 50,000");
    pty_press("t", "history of monte-carlo");
    pty_await("best, at step");
    pty_await("25,000");
    pty_press("tg501\r,", "step 500 ");
    pty_press("eagain.csv\r", "Wrote again.csv");
    pty_press("g49000\r>>><<eone.csv\r", "Wrote one.csv");
    pty_press("g49000\r>etwo.csv\r", "Wrote two.csv");
    pty_press(">ethree.csv\r", "Wrote three.csv");
    pty_shell("cmp first.csv again.csv && cmp one.csv two.csv && ! cmp -s two.csv three.csv");
    pty_press("r", "random partition, with seed 1");
}

static void escape_cancels_long_work(void **state) {
    (void)state;
    pty_open("--steps 1e12");
    pty_press("g999,999,999,999\r", "Esc cancels");
    pty_await("last move");
    pty_press("s", "rank");
    pty_press(ESCAPE, "Cancelled.");
    pty_press("g7\r", "step 7 ");
}

static void zooms_down_to_values(void **state) {
    (void)state;
    pty_open("");
    pty_await("all 77 nodes");
    pty_press("/valj\r", "why is Valjean here?");
    pty_press("+", "rows 1–32 of 77");
    pty_press("J", "rows 17–48 of 77");
    pty_press("/Myriel\r++", "rows 1–16 of 77");
    pty_press("l", "Myriel × MlleBaptistine  8");
    pty_until(strstr(pty_row(4), " 10 "));
    pty_press("0", "all 77 nodes");
    pty_press("s", "Colour scale: rank");
    pty_press("v", "residual");
    pty_press("v", "cluster means");
    pty_press("3.", "gradient  paused  step 1 ");
    pty_press("v", "memberships");

    write_file("small.csv", ",x,y,z\nx,0,1.25,7\ny,1.25,0,0\nz,7,0,0\n");
    pty_press("Osmall.csv\r", "3 nodes");
    pty_press(":view weights\r", "1.25");
}

static int strip_colour(const char *name) {
    int x, y;
    return pty_find(name, &x, &y) ? pty_cell_at(x + 3, y).ink : -1;
}

static void clusters_are_outlined_and_keep_their_colours(void **state) {
    (void)state;
    pty_open_ring("");
    pty_await("▕");
    pty_until(strip_colour("c2 ▌") > 0 && strip_colour("c2 ▌") != strip_colour("a2 ▌"));
    int colour = strip_colour("c2 ▌");
    pty_press("/b4\rm2\r", "Moved b4 to cluster 2, now 0");
    pty_until(strip_colour("b4 ▌") == colour && strip_colour("c2 ▌") == colour);
    pty_type("#");
    pty_await_gone("▕");
    pty_press("f", "adjacency in file order");
}

/* One node is put in the wrong clique, and the row that it shares must show it. */
static void a_misfit_never_vanishes(void **state) {
    (void)state;
    pty_shell("for i in $(seq 0 199); do for j in $(seq 1 9); do"
              " echo n$i n$((i / 100 * 100 + (i + j) % 100)); done; done >edges.txt;"
              "for i in $(seq 0 199); do echo n$i,$((i >= 100 || i == 50)); done >labels.csv");
    pty_open("edges.txt --init labels.csv");
    pty_await("%<0");
    pty_press("/n50\r", "why is n50 here?");
    int x, y;
    pty_until(pty_find(" n50  ▌", &x, &y));
    /* It is one of the row's 13 nodes. */
    pty_until(strstr(pty_row(y), "   8 "));
    pty_press("n", "participation");
    pty_until(strstr(pty_row(3), " n50 "));
}

static void says_why_a_node_is_here(void **state) {
    (void)state;
    pty_open_ring("");
    pty_await("Q 0.5238  3 clusters");
    pty_press("/nobody\r", "No name has 'nobody' in it");
    pty_press("/a4\r", "why is a4 here?");
    pty_await("■ 0           3    as now");
    /* It would trade 3 edges of 21 for 1, and join a cluster of strength 14 from one of 10. */
    pty_await("■ 1           1   -0.1134");
    pty_await("strongest neighbours");
    pty_await("■ 1  b1");
}

static void tables_sort(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("c", "clusters: 3 (3.0 effective)");
    pty_await("0.143       0.870  a1");
    pty_await("yes");
    pty_press("n", "silhouette▲");
    pty_press(LEFT LEFT, "node▲");
    pty_until(strstr(pty_row(3), " a1 ") && strstr(pty_row(3), "0.375"));
    pty_press("~", "node▼");
    pty_until(strstr(pty_row(3), " c4 "));
    pty_press(DOWN "w", "why is c3 here?");
}

static void results_can_be_returned_to(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("/a1\rM1\r", "2 clusters");
    pty_press("R", "edited ◆");
    pty_until(strstr(pty_row(4), "leiden") && strstr(pty_row(4), "0.5238"));
    pty_press(DOWN "D", "compared with result 1, leiden");
    pty_await("4 nodes differ");
    pty_press("R", "edited ◆");
    pty_press(DOWN "\r", "Back at result 1");
    pty_await("Q 0.5238  3 clusters");
    pty_press(":resolution 9\r\r", "12 clusters");
    pty_press(":unset resolution\rb", "Q 0.5238  3 clusters");
}

static void the_mouse_points_and_zooms(void **state) {
    (void)state;
    int x, y;
    pty_open("");
    pty_await(" Valjean");
    assert_true(pty_find(" Valjean", &x, &y));
    pty_mouse(BUTTON, x + 2, y, true);
    pty_mouse(BUTTON, x + 2, y, false);
    pty_await("why is Valjean here?");
    pty_mouse(WHEEL_UP, 11, 3, true);
    pty_await(" × ");
    pty_press("0/Napoleon\r+", "rows 1–32 of 77");
    pty_mouse(BUTTON, 20, 15, true);
    pty_mouse(BUTTON, 20, 10, false);
    pty_until(strncmp(pty_row(3), " Valjean", 8) == 0);
    pty_mouse(WHEEL_DOWN, 20, 10, true);
    pty_until(strncmp(pty_row(3), " Myriel", 7) == 0);
    assert_true(pty_find("q quit", &x, &y));
    pty_mouse(BUTTON, x, y, true);
    assert_int_equal(pty_finish(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(opens_paused_in_file_order),
        PTY_TEST(a_run_ends_as_it_does_in_batch),
        PTY_TEST(space_runs_and_pauses),
        PTY_TEST(steps_go_back_and_forth),
        PTY_TEST(escape_cancels_long_work),
        PTY_TEST(zooms_down_to_values),
        PTY_TEST(clusters_are_outlined_and_keep_their_colours),
        PTY_TEST(a_misfit_never_vanishes),
        PTY_TEST(says_why_a_node_is_here),
        PTY_TEST(tables_sort),
        PTY_TEST(results_can_be_returned_to),
        PTY_TEST(the_mouse_points_and_zooms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
