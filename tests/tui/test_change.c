/* Edits, the prompt, exports and studies, through the real screen. */
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include "tui/pty.h"

static void edits_are_undone_and_redone(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("m", "First choose a node");
    pty_press("/a4\r", "as now");
    pty_press("m", "Move a4 to cluster: 1");
    pty_press("\r", "Q 0.4104  3 clusters");
    pty_press("m7\r", "numbered from 0 to 2");
    pty_press("mnew\r", "4 clusters");
    pty_press("uu", "Q 0.5238  3 clusters");
    pty_press("U", "Q 0.4104  3 clusters");
    pty_press("uM1\r", "Q 0.3492  2 clusters");
    pty_press("x", "Q 0.5238  3 clusters");
}

static void every_method_keeps_to_the_pins(void **state) {
    (void)state;
    for (char key[] = "1\r"; *key <= '5'; ++*key) {
        pty_open_ring("--steps 300");
        pty_press("/b2\rp/a2\rm1\rp", "2 pinned");
        pty_press(key, " done ");
        pty_press("eout.csv\r", "Wrote out.csv");
        pty_shell("[ $(grep -E '^(a2|b2),' out.csv | cut -d, -f2 | uniq | wc -l) = 1 ] && "
                  "mv out.csv pinned.csv");
    }
    pty_open("ring.csv --init pinned.csv");
    pty_press("0", "2 pinned");
    pty_await("•a2");
}

static void a_cluster_opens_as_a_graph(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("/a1\rM1\r", "2 clusters");
    pty_press("i", "8 nodes");
    pty_await("ring.csv › cluster 0");
    pty_press("\r", " done ");
    pty_press("\177", "Bring these 2 clusters back");
    pty_press("y", "12 nodes");
    pty_await("Q 0.5238  3 clusters");
}

static void the_prompt_completes_and_remembers(void **state) {
    (void)state;
    pty_open("");
    pty_press(":metr\t", ":metric");
    pty_press("\025js\t!", ":js!");
    pty_press("\025as m\t", ":as matrix");
    pty_press("\025as e\t", ":as edges");
    pty_press("\025spars\t", ":sparsify");
    pty_await("FRACTION");
    pty_press("0.1\r", "77 nodes  34 edges");
    pty_press(":unset sparsify\r", "254 edges");
    pty_press(":" UP UP, ":sparsify 0.1");
    pty_press("\025metric man\t\r", "metric is manhattan");
    pty_press(":resolution -1\r", ":resolution takes a number");
    pty_press(":nonsense\r", "'nonsense' names no one command");
    pty_press(":open absent.csv\r", "absent.csv");
    pty_press(":open ri\t\r", "ring.csv  12 nodes");
    pty_press(":example karate\r", "34 nodes");
}

static void an_ambiguous_file_asks(void **state) {
    (void)state;
    write_file("three.txt", "1 2 5\n2 3 1\n1 3 2\n");
    pty_run("exec modscope - <three.txt", 80, 24);
    pty_await("--as edges");
    int x, y;
    assert_true(pty_find("--as edges", &x, &y));
    pty_press((char[]){(char)pty_cell_at(x - 3, y).glyph, '\0'}, "3 nodes  3 edges");
}

static void exports_ask_and_refuse(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("e", "Export to: ring-clusters.csv");
    pty_press("\r", "Wrote ring-clusters.csv: 12 nodes in 3 clusters.");
    assert_non_null(strstr(read_file("ring-clusters.csv"), "node,cluster,silhouette"));
    write_file("kept.csv", "precious");
    pty_press("ekept.csv\r", "kept.csv exists. Overwrite it? (y/n)");
    pty_press("n", "Nothing was written");
    assert_string_equal(read_file("kept.csv"), "precious");
    pty_press("ekept.csv\ry", "Wrote kept.csv");
    pty_press("ering.csv\r", "input");
    assert_non_null(strstr(read_file("ring.csv"), "source,target"));
    pty_press("e-\r", "name a file");
    pty_press("eabsent/out.csv\r", "No such file");
    pty_press("E\r", "Wrote ring-figure.png");
    assert_memory_equal(read_file("ring-figure.png"), "\x89PNG", 4);
    pty_press("efigure.pdf\r", "Wrote figure.pdf");
    assert_memory_equal(read_file("figure.pdf"), "%PDF", 4);
    pty_type("elast.json\rq");
    assert_int_equal(pty_finish(), 0);
    assert_non_null(read_file("last.json"));
}

static void quitting_asks_about_edits(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("/a4\rm1\rq", "Quit anyway? (y/n)");
    pty_press("nu", "Undone");
    pty_press("Uq", "Quit anyway? (y/n)");
    pty_press("neout.csv\r", "Wrote");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
}

static void edits_survive_a_forced_end(void **state) {
    (void)state;
    static const int signals[] = {SIGTERM, SIGHUP, SIGINT, 0};
    for (int i = 0; i < 4; i++) {
        pty_open_ring("");
        pty_press("/a4\rm1\rp", "Pinned a4");
        if (signals[i])
            pty_signal(signals[i]);
        else
            pty_hang_up();
        assert_int_equal(pty_finish(), 128 + (signals[i] ? signals[i] : SIGHUP));
        pty_open("modscope/ring_csv-*.modscope");
        pty_await("Unsaved work was kept in");
        pty_await("/modscope/ring_csv-");
        pty_press("0", "edited  1 pinned  Q 0.4104");
        pty_shell("rm modscope/ring_csv-*.modscope && rmdir modscope");
    }
}

static void significance_fills_in_and_stops(void **state) {
    (void)state;
    pty_open("--example karate --samples 1000000");
    pty_press("4\rS", "Null model rewire");
    pty_await("this graph");
    pty_press(ESCAPE, "stopped");
    pty_press(":samples 39\rS", "39 of 39");
    pty_await("p 0.025");
    pty_await("more modular");
    pty_press("}", "stale");
    pty_await_gone("more modular");
    pty_press("{", "more modular");
}

static void consensus_shows_co_assignment(void **state) {
    (void)state;
    pty_open("ring.csv --restarts 8");
    pty_press("C", "8 runs of leiden gave 1 partition");
    pty_await("complete");
    pty_await("co-assignment");
    pty_await("mean stability 1.000");
    pty_await("consensus  Q 0.5238  3 clusters");
    pty_press("u", "1 cluster");
}

static void the_heatmap_follows_the_sweep(void **state) {
    (void)state;
    pty_open("ring.csv --levels 5 --lowest 0.1 --highest 10");
    pty_press("W", "complete");
    pty_await("sweep  Q 0.5238  3 clusters");
    pty_press("\033OH", "resolution 0.1 ");
    pty_await("  1 cluster");
    pty_press(RIGHT RIGHT RIGHT RIGHT, "  12 clusters");
    pty_press(":partitions all.csv\r", "5 partitions");
    pty_press("\r", "resolution 10  Q");
}

static void the_resolution_is_chosen_and_carried_on_from(void **state) {
    (void)state;
    pty_open("--example karate");
    pty_press("A", "gives 2 clusters: they compress");
    pty_press("}", "resolution is 0.4.");
    pty_press(":clusters 7\r", "gives 7 clusters: the number asked for");
    pty_press("j", "  7 clusters");
    pty_press(":clusters 99\r", "needs 99 connected nodes");
    pty_press("W", "◆ chosen: ");
    pty_await("nats saved");
}

static void a_choice_keeps_to_pins_made_by_hand(void **state) {
    (void)state;
    pty_open("ring.csv --clusters 3");
    pty_await("gives 3 clusters");
    pty_press("jP", "4 pinned");
    pty_press(":clusters 12\r", "with these pins");
    pty_press(":clusters 9\r", "gives 9 clusters");
    pty_press("j", "4 pinned");
    pty_await("  9 clusters");
}

static void finished_studies_are_asked_about_and_saved(void **state) {
    (void)state;
    pty_open_ring("--levels 3 --restarts 2 --samples 4");
    pty_press("S", "complete");
    pty_press("W", "sweep  Q");
    pty_await("complete");
    pty_press("C", "mean stability");
    pty_await("complete");
    pty_press("q", "A finished study has not been exported");
    pty_signal(SIGTERM);
    assert_int_equal(pty_finish(), 128 + SIGTERM);
    pty_open("modscope/*.modscope");
    pty_await("mean stability");
    pty_press("W", "complete");
    pty_press("q", "");
    assert_int_equal(pty_finish(), 0);
}

static void results_are_scored_on_the_graph_shown(void **state) {
    (void)state;
    pty_open("--method evolve");
    pty_press("\r", " done ");
    pty_await("Q 0.5667");
    pty_press(":binarize\rR", "* Found with binarize off.");
    pty_await_gone("0.5667");
    pty_press(":unset binarize\r", "0.5667");
    pty_await_gone("Found with");
}

static void a_failed_command_leaves_a_run_going(void **state) {
    (void)state;
    pty_open("--steps 1e12");
    pty_press("\r", "running");
    pty_press(":names typo.txt\r", "No such file");
    pty_await("running");
}

static void compares_with_the_reference(void **state) {
    (void)state;
    write_file("classes.csv", "node,class\na1,ant\na2,ant\na3,ant\na4,bee\nb1,bee\nb2,bee\nb3,bee\n"
                              "b4,bee\nc1,cat\nc2,cat\nc3,cat\nc4,cat\n");
    pty_open_ring("--reference classes.csv --shuffles 99");
    pty_await("▌▌");
    pty_press("D", "compared with the reference");
    pty_await("alignment 0.917");
    pty_await("p 0.01");
    pty_await("1 node differs");
    pty_press("w", "why is a4 here?");
    pty_await("class bee");
}

static void features_are_prepared_and_joined_again(void **state) {
    (void)state;
    /* Two rays from the origin, whose points are near only in angle. */
    pty_shell(
        "(echo a,b,c; for i in $(seq 20); do n=$((1 << i));"
        " echo $((9 * n)),$((n + i)),$n.5; echo $((n + i)),$((9 * n)),$n.5; done) > rays.csv");
    pty_open("rays.csv --as features --method leiden");
    pty_press(":metric cosine\r", "Read as 40 rows");
    pty_press("\r", "Q 0.");
    pty_await("silhouette (cosine) 1.00");
    pty_press(":scale standard\r", "Standardized");
    pty_await_gone("unscaled");
    pty_press(":set scale auto\r", "unscaled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(edits_are_undone_and_redone),
        PTY_TEST(every_method_keeps_to_the_pins),
        PTY_TEST(a_cluster_opens_as_a_graph),
        PTY_TEST(the_prompt_completes_and_remembers),
        PTY_TEST(an_ambiguous_file_asks),
        PTY_TEST(exports_ask_and_refuse),
        PTY_TEST(quitting_asks_about_edits),
        PTY_TEST(edits_survive_a_forced_end),
        PTY_TEST(significance_fills_in_and_stops),
        PTY_TEST(consensus_shows_co_assignment),
        PTY_TEST(the_heatmap_follows_the_sweep),
        PTY_TEST(the_resolution_is_chosen_and_carried_on_from),
        PTY_TEST(a_choice_keeps_to_pins_made_by_hand),
        PTY_TEST(a_failed_command_leaves_a_run_going),
        PTY_TEST(features_are_prepared_and_joined_again),
        PTY_TEST(compares_with_the_reference),
        PTY_TEST(finished_studies_are_asked_about_and_saved),
        PTY_TEST(results_are_scored_on_the_graph_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
