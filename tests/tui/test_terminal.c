/* Any terminal, and every way out of it. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tui/pty.h"

static void open_with(const char *environment) {
    char script[128];
    snprintf(script, sizeof script, "%s exec modscope --method leiden", environment);
    pty_run(script, 80, 24);
    pty_await("paused");
    pty_press("\r", " done ");
    pty_await("silhouette (cosine) 0.");
    pty_await("q quit");
}

static int highest_colour(void) {
    int highest = -1;
    for (int place = 0; place < 80 * 24; place++) {
        pty_cell cell = pty_cell_at(place % 80, place / 80);
        highest = cell.ink > highest ? cell.ink : highest;
        highest = cell.paper > highest ? cell.paper : highest;
    }
    return highest;
}

static void quit_cleanly(void) {
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
    assert_true(pty_is_restored());
}

static void colours_suit_the_terminal(void **state) {
    (void)state;
    static const struct {
        const char *environment, *heat;
        int least, most;
    } cases[] = {{"", "▀", 16, 255},
                 {"TERM=a-terminal-of-the-future", "▀", 16, 255},
                 {"TERM=xterm", "▒", 0, 7},
                 {"TERM=vt100", "▒", -1, -1},
                 {"NO_COLOR=1", "▒", -1, -1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        open_with(cases[i].environment);
        pty_await(cases[i].heat);
        require(highest_colour() >= cases[i].least && highest_colour() <= cases[i].most,
                "colour %d with %s", highest_colour(), cases[i].environment);
        quit_cleanly();
    }
}

/* The top right of the heatmap is empty. */
static int empty_colour(void) {
    return pty_cell_at(40, 3).paper;
}

static void the_background_may_be_light(void **state) {
    (void)state;
    pty_open("");
    pty_until(empty_colour() == 234);
    assert_non_null(strstr(pty_output(), "\033]11;?"));
    pty_type("\033]11;rgb:ffff/fefe/f0f0\033\\");
    pty_until(empty_colour() == 255);
    pty_await("paused  step 0");
    pty_type(":theme dark\r");
    pty_until(empty_colour() == 234);
    pty_run("COLORFGBG='0;15' exec modscope", 80, 24);
    pty_until(empty_colour() == 255);
}

static void draws_in_ascii_outside_utf8(void **state) {
    (void)state;
    open_with("LC_ALL=C TERM=xterm");
    pty_await("###");
    pty_press("w", "as now");
    pty_press("t", "history of");
    pty_press("?", "move the node");
    pty_press("W", "plateau");
    pty_await("complete");
    pty_press("S", "this graph");
    pty_type("\033");
    pty_await_gone("Esc stop");
    pty_press("q", "A finished study");
    pty_type("y");
    assert_int_equal(pty_finish(), 0);
    assert_true(pty_is_restored());
    for (const char *byte = pty_output(); *byte; byte++)
        assert_true((unsigned char)*byte < 128);
}

/* Of the first row of the heatmap that begins so. */
static int strip_column(const char *name) {
    for (int y = 3; y < 20; y++)
        for (int x = 0; x < 80 && strncmp(pty_row(y), name, strlen(name)) == 0; x++)
            if (pty_cell_at(x, y).glyph == L'▌')
                return x;
    return -1;
}

static void names_stay_text_and_keep_their_columns(void **state) {
    (void)state;
    write_file("names.csv", "source,target\n東京,plain\nplain,e\xcc\x81tat\n"
                            "大阪大阪大阪大阪大阪大阪大阪,東京\n\033]0;x\a,%s%n\n%s%n,plain\n");
    pty_open("names.csv");
    pty_await("\\x1B]0;");
    pty_await("%s%n");
    pty_await(" 大阪");
    pty_until(strip_column(" plain") > 0);
    int column = strip_column(" plain");
    pty_until(strip_column(" 東京") == column && strip_column(" 大阪") == column &&
              strip_column(" e\xcc\x81tat") == column);
    pty_press("/東\r", "why is 東京 here?");
    assert_null(strstr(pty_output(), "\033]0;x"));
}

static void follows_any_resize(void **state) {
    (void)state;
    pty_open("");
    pty_resize(200, 60);
    pty_until(strstr(pty_row(59), "q quit") && strstr(pty_row(54), "▌"));
    pty_resize(30, 8);
    pty_await("too small");
    pty_resize(2, 2);
    pty_await("Te");
    pty_resize(80, 70);
    pty_until(strstr(pty_row(69), "q quit") && strstr(pty_row(1), "silhouette"));
    quit_cleanly();
}

static void unknown_keys_do_nothing(void **state) {
    (void)state;
    pty_open("");
    pty_press("\033[3;44~\033[1;9A.", "monte-carlo  paused  step 1 ");
}

/* As a slow link may deliver them. */
static void type_apart(const char *first, int milliseconds, const char *second) {
    pty_type(first);
    usleep((useconds_t)milliseconds * 1000);
    pty_type(second);
}

static void a_sequence_may_arrive_in_pieces(void **state) {
    (void)state;
    open_with("unset ESCDELAY;");
    pty_press(":xz", ":xz");
    type_apart(ESCAPE, 50, "OD");
    pty_press("y", ":xyz");
    type_apart(ESCAPE "[3;4", 50, "4~");
    pty_press("w", ":xywz");
    pty_type(ESCAPE);
    pty_await_gone(":xywz");
}

static void escdelay_is_honoured(void **state) {
    (void)state;
    open_with("ESCDELAY=20000");
    pty_press(":xz", ":xz");
    type_apart(ESCAPE, 600, "OD");
    pty_press("y", ":xyz");
}

/* With so long a delay, no Esc here takes effect by waiting. */
static void escape_shows_at_once_and_can_be_taken_back(void **state) {
    (void)state;
    open_with("ESCDELAY=600000");
    pty_press(":xz", ":xz");
    pty_press(ESCAPE, "q quit");
    pty_press("ODy", ":xyz");
    pty_press(ESCAPE "?", "help: the keys");
    pty_press(ESCAPE, "silhouette");
    pty_press("[B", "help: the keys");
    pty_press(ESCAPE, "silhouette");
    pty_press("[<0;5;5M", "help: the keys");
    pty_press(ESCAPE, "silhouette");
    pty_press(".", "This run is done");
    assert_false(pty_shows("help: the keys"));
}

static void control_z_suspends(void **state) {
    (void)state;
    pty_run("set -m; modscope; echo suspended; read -r; fg >/dev/null", 80, 24);
    pty_await("q quit");
    pty_press("\032", "suspended");
    assert_true(pty_is_restored());
    pty_press("\r", "q quit");
    pty_press(".", "step 1 ");
    quit_cleanly();
}

static void reads_data_from_a_pipe(void **state) {
    (void)state;
    pty_run("cat ring.csv | modscope -", 80, 24);
    pty_await("12 nodes");
    pty_press("4\r", "Q 0.5238");
    pty_press(":directed\r", "directed is on");
    quit_cleanly();
}

static void a_load_that_never_ends_can_be_left(void **state) {
    (void)state;
    pty_run("mkfifo never; exec modscope never", 80, 24);
    pty_await("Esc cancels");
    pty_press("?", "help: the keys");
    quit_cleanly();
}

static void signals_restore_the_terminal(void **state) {
    (void)state;
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGABRT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        pty_run("ulimit -c 0; exec modscope --steps 1e12", 80, 24);
        pty_await("paused");
        pty_press("\r", "running");
        assert_false(pty_is_restored());
        pty_signal(signals[i]);
        assert_int_equal(pty_finish(), 128 + signals[i]);
        assert_true(pty_is_restored());
    }
}

/* Not being its controlling terminal, this one sends no signal as it closes. */
static void ends_when_the_terminal_closes(void **state) {
    (void)state;
    for (int running = 0; running < 2; running++) {
        pty_run("trap '' HUP; setsid -w modscope --steps 1e12; exit $?", 80, 24);
        pty_await("q quit");
        if (running)
            pty_press("\r", "running");
        pty_hang_up();
        assert_int_not_equal(pty_finish(), 0);
    }
}

static void a_bad_file_is_one_line_after_the_screen(void **state) {
    (void)state;
    pty_run("exec modscope absent.csv", 80, 24);
    assert_int_equal(pty_finish(), 1);
    assert_true(pty_is_restored());
    assert_true(pty_shows("modscope: absent.csv"));
}

static void without_a_terminal_it_points_to_cluster(void **state) {
    (void)state;
    pty_shell("modscope >out.txt 2>error.txt; [ $? = 2 ] && [ ! -s out.txt ]");
    assert_non_null(strstr(read_file("error.txt"), "modscope cluster"));
    pty_run("TERM=dumb exec modscope", 160, 24);
    assert_int_equal(pty_finish(), 2);
    assert_true(pty_shows("modscope cluster"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(colours_suit_the_terminal),
        PTY_TEST(the_background_may_be_light),
        PTY_TEST(draws_in_ascii_outside_utf8),
        PTY_TEST(names_stay_text_and_keep_their_columns),
        PTY_TEST(follows_any_resize),
        PTY_TEST(unknown_keys_do_nothing),
        PTY_TEST(a_sequence_may_arrive_in_pieces),
        PTY_TEST(escdelay_is_honoured),
        PTY_TEST(escape_shows_at_once_and_can_be_taken_back),
        PTY_TEST(control_z_suspends),
        PTY_TEST(reads_data_from_a_pipe),
        PTY_TEST(a_load_that_never_ends_can_be_left),
        PTY_TEST(signals_restore_the_terminal),
        PTY_TEST(ends_when_the_terminal_closes),
        PTY_TEST(a_bad_file_is_one_line_after_the_screen),
        PTY_TEST(without_a_terminal_it_points_to_cluster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
