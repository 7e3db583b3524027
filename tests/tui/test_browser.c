/* Browsing files, from `modscope FOLDER` and from O. */
#include <string.h>
#include <unistd.h>

#include "tui/pty.h"

static void make_data(void) {
    pty_shell("mkdir -p data/inner && cp ring.csv data/run10.csv && cd data && "
              "printf 'a b\\nb c\\n' >run9.txt && echo 'about these runs' >README && "
              "echo x >.hidden.csv && printf 'p q\\n' >inner/pair.txt");
}

static int row_of(const char *text) {
    int x, y;
    pty_until(pty_find(text, &x, &y));
    return y;
}

static void a_folder_is_listed_with_inputs_first(void **state) {
    (void)state;
    make_data();
    pty_run("exec modscope data", 80, 24);
    assert_int_equal(row_of("inner/"), row_of("../") + 1);
    assert_int_equal(row_of("run9.txt"), row_of("inner/") + 1);
    assert_int_equal(row_of("run10.csv"), row_of("run9.txt") + 1);
    assert_int_equal(row_of("README"), row_of("run10.csv") + 1);
    assert_non_null(strstr(pty_row(row_of("run9.txt")), "text"));
    assert_non_null(strstr(pty_row(row_of("run9.txt")), " 8 B"));
    assert_false(pty_shows(".hidden"));
    pty_await("1 file to read");
    pty_press(".h", ".hidden.csv");
    pty_press("\025read", "about these runs");
    pty_press("\025CSV run", "12 nodes, 21 edges");
    assert_false(pty_shows("run9.txt"));
    pty_press("\r", "run10.csv  12 nodes");
}

static void options_are_for_the_first_file_chosen(void **state) {
    (void)state;
    make_data();
    pty_run("exec modscope data/ --directed --method spectral", 80, 24);
    pty_await("run9.txt");
    pty_press("typo.csv\r", "data/typo.csv");
    pty_press("Orun9.txt\r", "3 nodes  2 edges  directed");
    assert_true(pty_shows("spectral  paused"));
}

static void keys_and_paths_lead_through_folders(void **state) {
    (void)state;
    make_data();
    pty_run("HOME=$PWD exec modscope data/run10.csv", 80, 24);
    pty_await("12 nodes");
    pty_press("O", "› run10.csv");
    pty_press("inn\t", "› pair.txt");
    pty_press(LEFT, "› inner/");
    pty_press("\177", "› data/");
    pty_press("\r", "› inner/");
    pty_press("../ri", "› ring.csv");
    pty_press("\t", "Open: ../ring.csv");
    pty_press("\025~/data/inner/pair.txt\r", "pair.txt  2 nodes");
    pty_press(":open data\r", "run9.txt");
    pty_type(ESCAPE);
    pty_await_gone("run9.txt");
}

static void click(int y) {
    pty_mouse(BUTTON, 5, y, true);
    pty_mouse(BUTTON, 5, y, false);
}

static void the_mouse_selects_and_opens(void **state) {
    (void)state;
    make_data();
    pty_run("exec modscope data", 160, 50);
    pty_await("› inner/");
    pty_mouse(WHEEL_DOWN, 5, 5, true);
    pty_await("3 nodes, 2 edges");
    int y = row_of("run10.csv");
    click(y);
    pty_await("12 nodes, 21 edges");
    click(y);
    pty_await("run10.csv  12 nodes");
}

static void odd_names_stay_text(void **state) {
    (void)state;
    pty_shell("mkdir -p 'odd/~' && cp ring.csv odd/- && cp ring.csv 'odd/~/%s%n.csv' && "
              "printf 'a b\\n\\033[5minside b\\n' >\"odd/$(printf 'e\\033[31m\\n\\377.txt')\"");
    pty_run("cd odd; exec modscope .", 80, 24);
    pty_press("31m", "› e\\x1B[31m\\x0A\\xFF.txt");
    pty_await("\\x1B[5minside");
    assert_null(strstr(pty_output(), "\033[5minside"));
    pty_press("\r", "3 nodes  2 edges");
    pty_press("O-\r", "12 nodes  21 edges");
    pty_press("O", "› -");
    pty_press("~\t", "› %s%n.csv");
    pty_press("\r", "%s%n.csv  12 nodes");
}

static void what_cannot_be_read_does_no_harm(void **state) {
    (void)state;
    pty_shell("mkdir -p bad/locked && cd bad && mkfifo pipe.csv && ln -s nowhere gone.csv && "
              "ln -s loop loop && : >empty.csv && echo 'a,\"b' >open.csv && chmod 0 locked");
    pty_run("exec modscope bad", 80, 24);
    pty_press("pipe", "A pipe can be read only once");
    /* Had it been opened, a writer would not have to wait. */
    pty_shell("! dd if=/dev/null of=bad/pipe.csv oflag=nonblock 2>/dev/null");
    pty_press("\025gone", "broken link");
    pty_press("\r", "gone.csv cannot be opened");
    pty_press("\025empty", "This file is empty");
    pty_press("\025open", "As it stands");
    pty_press("\025loop/", "cannot be listed");
    pty_await("› ../");
    if (geteuid() != 0)
        pty_press("\025locked/", "Permission denied");
    pty_shell("chmod 700 bad/locked");
    pty_press("\003", "Nothing is open");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
}

static void a_long_list_scrolls(void **state) {
    (void)state;
    pty_shell("mkdir many && cd many && seq -f s%g.csv 2000 | xargs touch");
    pty_run("exec modscope many", 80, 24);
    pty_await("2 of 2,001");
    pty_press("\033OF", "› s2000.csv");
    pty_press("s199", "› s199.csv");
    pty_press(DOWN, "› s1990.csv");
}

static void a_folder_of_cells_is_an_input(void **state) {
    (void)state;
    pty_shell(
        "mkdir -p study/cells && cd study/cells && seq -f c%g 6 >barcodes.tsv && "
        "seq -f g%g 3 >genes.tsv && { echo '%%MatrixMarket matrix coordinate integer general';"
        "echo 3 6 12; for c in 1 2 3 4 5 6; do echo 1 $c $c; echo $((2 + c / 4)) $c 9; done; }"
        " >matrix.mtx");
    pty_run("exec modscope study/cells", 80, 24);
    pty_await("cells  6 nodes");
    pty_press(":example karate\r", "34 nodes");
    pty_press("Ostudy/", "Cell Ranger");
    pty_press("ce" RIGHT, "barcodes.tsv");
    pty_press(LEFT, "› cells/");
    pty_press("\r", "cells  6 nodes");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
    pty_run("modscope cluster study; echo status $?", 200, 24);
    pty_await("status 1");
    assert_true(pty_shows("this is a directory"));
}

static void unsaved_work_is_kept(void **state) {
    (void)state;
    make_data();
    pty_open_ring("");
    pty_press("wmnew\r", "edited");
    pty_press("O", "unsaved work will be kept");
    pty_press("data/run9.txt\r", "The unsaved work is in");
    pty_press("O../modscope/ring", "exploration");
    pty_press("\r", "ring.csv  12 nodes");
    pty_await("4 clusters");
}

int main(void) {
    const struct CMUnitTest tests[] = {PTY_TEST(a_folder_is_listed_with_inputs_first),
                                       PTY_TEST(options_are_for_the_first_file_chosen),
                                       PTY_TEST(keys_and_paths_lead_through_folders),
                                       PTY_TEST(the_mouse_selects_and_opens),
                                       PTY_TEST(odd_names_stay_text),
                                       PTY_TEST(what_cannot_be_read_does_no_harm),
                                       PTY_TEST(a_long_list_scrolls),
                                       PTY_TEST(a_folder_of_cells_is_an_input),
                                       PTY_TEST(unsaved_work_is_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
