/* Pictures in pixels, as a terminal decodes them. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include <modscope/palette.h>
#include <modscope/support.h>

#include "tui/pty_pixels.h"

/* More than there are blocks for, and few enough for each to have its own pixels. */
enum { NODES = 100, COLUMNS = 80, ROWS = 24, FIRST_ROW = 3 };

static const pty_features KITTY = {.kitty = true}, SIXEL = {.sixel = true};
static const pty_features BOTH[] = {{.kitty = true}, {.sixel = true}};

static const char OPEN[] = "exec modscope scatter.csv --as matrix --method leiden";

static const pty_features *terminal;

static bool are_linked(int row, int column) {
    return row != column && (row * column + (row + column) / 3) % 7 < 3;
}

static void start(pty_features features, const char *script) {
    FILE *file = fopen("scatter.csv", "w");
    require(file, "cannot write the matrix");
    for (int cell = 0; cell < NODES * NODES; cell++)
        fprintf(file, "%d%c", are_linked(cell / NODES, cell % NODES),
                (cell + 1) % NODES ? ',' : '\n');
    fclose(file);
    terminal = pty_run_with(features, script);
}

/* Sixel has a hundred levels of each channel. */
static bool is_colour(int32_t pixel, uint32_t colour) {
    int most = terminal->kitty ? 0 : 2;
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((pixel >> shift & 255) - (int)(colour >> shift & 255)) > most)
            return false;
    return pixel != NO_PIXEL;
}

/* The heatmap begins above its caption, and is square. */
static bool shows_the_matrix_on(ms_view_ground ground) {
    int left, caption;
    if (!pty_find("all 100 nodes", &left, &caption))
        return false;
    int scale = terminal->scale, side = (caption - 1 - FIRST_ROW) * CELL_HEIGHT * scale;
    for (int cell = 0; cell < NODES * NODES; cell++) {
        int row = cell / NODES, column = cell % NODES;
        int32_t pixel =
            pty_pixel(left * CELL_WIDTH * scale + (2 * column + 1) * side / (2 * NODES),
                      FIRST_ROW * CELL_HEIGHT * scale + (2 * row + 1) * side / (2 * NODES));
        if (!is_colour(pixel, ms_view_shade(MS_VIEW_HEAT, are_linked(row, column), ground)))
            return false;
    }
    return true;
}

static bool shows_the_matrix(void) {
    return shows_the_matrix_on(MS_VIEW_ON_DARK);
}

/* The key takes away the notes on the input, which cover the caption. */
static void await_the_matrix(ms_view_ground ground) {
    pty_await("silhouette");
    pty_press("]", "Speed");
    pty_until(shows_the_matrix_on(ground));
}

static void open_on(pty_features features) {
    start(features, OPEN);
    await_the_matrix(MS_VIEW_ON_DARK);
}

static int all_pixels(void) {
    return pty_count_pixels(0, 0, COLUMNS, ROWS);
}

static bool text_is_uncovered(void) {
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            if (pty_cell_at(x, y).glyph > ' ' && pty_count_pixels(x, y, 1, 1) > 0)
                return false;
    return true;
}

static void each_weight_has_its_pixels(void **state) {
    (void)state;
    const pty_features terminals[] = {
        KITTY, SIXEL, {.sixel = true, .registers = 16}, {.kitty = true, .sixel = true, .scale = 2}};
    for (size_t i = 0; i < MS_COUNT(terminals); i++) {
        open_on(terminals[i]);
        assert_false(pty_shows("▀"));
        assert_true(text_is_uncovered());
        assert_int_equal(pty_images_held() > 0, terminals[i].kitty);
    }
}

static void pictures_follow_the_background(void **state) {
    (void)state;
    start((pty_features){.sixel = true, .ground = "fd/f6f6/e3e3"}, OPEN);
    await_the_matrix(MS_VIEW_ON_LIGHT);
    pty_type(":theme dark\r");
    pty_until(shows_the_matrix());
}

static void a_cursor_costs_only_its_surroundings(void **state) {
    (void)state;
    for (const pty_features *features = BOTH; features < BOTH + MS_COUNT(BOTH); features++) {
        open_on(*features);
        pty_press("?", "help: the keys");
        int64_t before = pty_pixels_sent();
        pty_type("?");
        pty_until(shows_the_matrix());
        int64_t whole = pty_pixels_sent() - before;
        pty_type(DOWN);
        pty_until(!shows_the_matrix());
        pty_press(ESCAPE, "all 100 nodes");
        pty_until(shows_the_matrix());
        require(pty_pixels_sent() - before - whole < whole / 2, "%lld pixels after %lld",
                (long long)(pty_pixels_sent() - before - whole), (long long)whole);
    }
}

static void panels_and_prompts_take_their_cells(void **state) {
    (void)state;
    for (const pty_features *features = BOTH; features < BOTH + MS_COUNT(BOTH); features++) {
        open_on(*features);
        pty_press(";zoom", "Zoom in");
        assert_true(text_is_uncovered());
        pty_until(all_pixels() > 0);
        pty_type(ESCAPE);
        pty_until(shows_the_matrix());
        pty_press("?", "help: the keys");
        assert_int_equal(all_pixels(), 0);
        assert_int_equal(pty_images_held(), 0);
        pty_type("?");
        pty_until(shows_the_matrix());
        pty_press(":graphics blocks\r", "▀");
        assert_int_equal(all_pixels(), 0);
        pty_type(":graphics\r");
        pty_until(shows_the_matrix());
    }
}

static bool has_picture_under(const char *title, int rows) {
    int x, y;
    return pty_find(title, &x, &y) && pty_count_pixels(x, y + 1, COLUMNS - x, rows) > 0;
}

static void charts_are_pictures(void **state) {
    (void)state;
    open_on(KITTY);
    pty_press("\r", " done ");
    pty_until(has_picture_under("score", 2));
    pty_press("t", "history of");
    pty_until(has_picture_under("score", 4));
    pty_press("W", "complete");
    pty_until(has_picture_under("plateau", 2) && has_picture_under("nats saved", 1));
    pty_press("C", "Q of the runs");
    pty_until(has_picture_under("Q of the runs", 2));
    assert_true(text_is_uncovered());

    start(SIXEL, "exec modscope --example drift --method leiden");
    pty_await("nodes by layers");
    pty_press("\r", " done ");
    pty_until(has_picture_under("nodes by layers", 8));
    pty_press("B", "flows from");
    pty_until(has_picture_under("flows from", 8));
    assert_true(text_is_uncovered());
}

static void a_new_font_or_size_paints_afresh(void **state) {
    (void)state;
    for (const pty_features *features = BOTH; features < BOTH + MS_COUNT(BOTH); features++) {
        start(*features, OPEN);
        await_the_matrix(MS_VIEW_ON_DARK);
        pty_zoom(2);
        pty_signal(SIGWINCH);
        pty_until(shows_the_matrix());
        pty_resize(40, 10);
        pty_await("too small");
        assert_int_equal(all_pixels(), 0);
        pty_resize(COLUMNS, ROWS);
        pty_until(shows_the_matrix());
    }
}

static void late_answers_are_no_keys(void **state) {
    (void)state;
    start((pty_features){.kitty = true, .withholds = true}, OPEN);
    pty_await("▀");
    pty_press(":gra", ":gra");
    pty_answer();
    pty_until(all_pixels() > 0);
    pty_press("ph", ":graph");
    pty_type(ESCAPE);
    pty_until(shows_the_matrix());
}

static void pictures_wait_for_a_slow_link_and_keys_do_not(void **state) {
    (void)state;
    start((pty_features){.sixel = true, .scale = 2, .fences = 1}, OPEN);
    pty_until(all_pixels() > 0);
    pty_press(":abc", ":abc");
    pty_press(ESCAPE, "all 100 nodes");
    assert_false(shows_the_matrix());
    pty_answer();
    pty_until(shows_the_matrix());
}

/* The shell reads a line, which must hold only what is typed for it. */
static void expect_a_clean_shell(void) {
    pty_await("back in the shell");
    assert_true(pty_is_restored());
    assert_int_equal(all_pixels(), 0);
    assert_int_equal(pty_images_held(), 0);
    pty_press("typed\r", "<typed>");
}

#define THEN_READ "; echo back in the shell; read -r line; printf '<%q>' \"$line\"; read -r"

static void nothing_is_left_behind(void **state) {
    (void)state;
    static const char *const ends[] = {"QUIT", "TERM", "ABRT"};
    for (const pty_features *features = BOTH; features < BOTH + MS_COUNT(BOTH); features++)
        for (size_t i = 0; i < MS_COUNT(ends); i++) {
            pty_features slow = *features;
            slow.fences = 1;
            start(slow, "ulimit -c 0; (echo $BASHPID >pid; exec modscope scatter.csv --as "
                        "matrix)" THEN_READ);
            pty_until(all_pixels() > 0 && pty_owes_answers());
            char command[64];
            snprintf(command, sizeof command, "kill -%s $(cat pid)", ends[i]);
            if (i == 0)
                pty_type("q");
            else
                pty_shell(command);
            pty_poll(30);
            pty_answer();
            expect_a_clean_shell();
        }
}

static void suspending_takes_the_pictures_away_and_back(void **state) {
    (void)state;
    for (const pty_features *features = BOTH; features < BOTH + MS_COUNT(BOTH); features++) {
        start(*features, "set -m; modscope scatter.csv --as matrix" THEN_READ "; fg >/dev/null");
        await_the_matrix(MS_VIEW_ON_DARK);
        pty_type("\032");
        expect_a_clean_shell();
        pty_type("\r");
        pty_until(shows_the_matrix());
    }
}

static void blocks_where_pixels_cannot_be_trusted(void **state) {
    (void)state;
    static const struct {
        const char *script;
        pty_features features;
        bool asks;
    } cases[] = {{"exec modscope", {.kitty = false}, true},
                 {"exec modscope", {.sixel = true, .hides_size = true}, true},
                 {"exec modscope --graphics blocks", {.kitty = true}, false},
                 {"TMUX=socket exec modscope", {.kitty = true, .sixel = true}, false},
                 {"STY=1 exec modscope --graphics kitty", {.kitty = true}, false},
                 {"TERM=screen-256color exec modscope", {.sixel = true}, false}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        start(cases[i].features, cases[i].script);
        pty_await("silhouette");
        pty_press(".", "step 1 ");
        pty_await("▀");
        pty_type("q");
        assert_int_equal(pty_finish(), 0);
        assert_int_equal(pty_pixels_sent(), 0);
        assert_int_equal(strstr(pty_output(), "\033_G") != NULL, cases[i].asks);
    }
    start(SIXEL, "TMUX=socket exec modscope scatter.csv --as matrix --graphics sixel");
    await_the_matrix(MS_VIEW_ON_DARK);
}

static int count_papers(void) {
    int papers[COLUMNS * ROWS], count = 0;
    for (int place = 0; place < COLUMNS * ROWS; place++) {
        int paper = pty_cell_at(place % COLUMNS, place / COLUMNS).paper, at = 0;
        while (at < count && papers[at] != paper)
            at++;
        if (at == count && paper >= PTY_RGB)
            papers[count++] = paper;
    }
    return count;
}

static void blocks_take_24_bits_where_there_are_any(void **state) {
    (void)state;
    enum { MORE_THAN_A_COARSE_RAMP = 40 };
    pty_run("COLORTERM=truecolor exec modscope --example units", COLUMNS, ROWS);
    pty_until(count_papers() > MORE_THAN_A_COARSE_RAMP);
    pty_press(":", ":");
    pty_type(ESCAPE "q");
    assert_int_equal(pty_finish(), 0);
    assert_true(pty_is_restored());
    pty_run("COLORTERM=truecolor STY=1 exec modscope --example units", COLUMNS, ROWS);
    pty_await("▀");
    assert_int_equal(count_papers(), 0);
}

static void keep_papers(int papers[COLUMNS * ROWS]) {
    for (int place = 0; place < COLUMNS * ROWS; place++)
        papers[place] = pty_cell_at(place % COLUMNS, place / COLUMNS).paper;
}

static bool has_papers(const int papers[COLUMNS * ROWS]) {
    int now[COLUMNS * ROWS];
    keep_papers(now);
    return memcmp(now, papers, sizeof now) == 0;
}

static void shades_wait_for_a_slow_link_too(void **state) {
    (void)state;
    int papers[COLUMNS * ROWS];
    start((pty_features){.kitty = false},
          "COLORTERM=truecolor exec modscope --example units --spacing rank");
    pty_await("silhouette");
    pty_press("]", "Speed");
    pty_await(" rank");
    keep_papers(papers);
    start((pty_features){.fences = 1}, "COLORTERM=truecolor exec modscope --example units");
    pty_await("silhouette");
    pty_press("]", "Speed");
    pty_press("s", " log");
    pty_press("s", " rank");
    pty_press("]", "Speed");
    assert_false(has_papers(papers));
    pty_answer();
    pty_until(has_papers(papers));
}

/* Without the blanks at its end, which may have been written or erased. */
static const char *trimmed_row(int y) {
    static char text[512];
    int length = snprintf(text, sizeof text, "%s", pty_row(y));
    while (length > 0 && text[length - 1] == ' ')
        text[--length] = '\0';
    return text;
}

/* Wide and joined characters are where two ways of sending cells would part. */
static void cells_arrive_alike_with_and_without_curses(void **state) {
    (void)state;
    write_file("names.csv", "source,target\n東京,plain\nplain,e\xcc\x81tat\n大阪大阪大阪,東京\n");
    char rows[ROWS][512];
    for (int direct = 0; direct < 2; direct++) {
        pty_run(direct ? "COLORTERM=24bit exec modscope names.csv" : "exec modscope names.csv",
                COLUMNS, ROWS);
        pty_await("silhouette");
        pty_press("n", "participation");
        pty_press(";zoom", "Zoom in");
        pty_press(ESCAPE, "participation");
        pty_await_gone("Zoom in");
        pty_press("/東京", "Find: 東京");
        for (int y = 0; y < ROWS; y++)
            if (direct)
                pty_until(strcmp(rows[y], trimmed_row(y)) == 0);
            else
                snprintf(rows[y], sizeof rows[y], "%s", trimmed_row(y));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(each_weight_has_its_pixels),
        PTY_TEST(pictures_follow_the_background),
        PTY_TEST(a_cursor_costs_only_its_surroundings),
        PTY_TEST(panels_and_prompts_take_their_cells),
        PTY_TEST(charts_are_pictures),
        PTY_TEST(a_new_font_or_size_paints_afresh),
        PTY_TEST(late_answers_are_no_keys),
        PTY_TEST(pictures_wait_for_a_slow_link_and_keys_do_not),
        PTY_TEST(nothing_is_left_behind),
        PTY_TEST(suspending_takes_the_pictures_away_and_back),
        PTY_TEST(blocks_where_pixels_cannot_be_trusted),
        PTY_TEST(blocks_take_24_bits_where_there_are_any),
        PTY_TEST(shades_wait_for_a_slow_link_too),
        PTY_TEST(cells_arrive_alike_with_and_without_curses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
