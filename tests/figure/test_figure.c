/* Figures, as the program writes them in batch. */
#include <cairo.h>
#include <stdio.h>
#include <string.h>

#include <modscope/view.h>

#include "tui/pty.h"

/* In the ring's figure, at a point of the heatmap that is given in nodes. */
static uint32_t colour_at(cairo_surface_t *image, double row, double column) {
    const double left = 58, top = 36, cell = 260.0 / 12, scale = 300 / 72.0;
    size_t y = (size_t)((top + row * cell) * scale), x = (size_t)((left + column * cell) * scale);
    uint32_t pixel;
    memcpy(&pixel,
           cairo_image_surface_get_data(image) + y * (size_t)cairo_image_surface_get_stride(image) +
               4 * x,
           4);
    return pixel & 0xffffff;
}

static void blocks_lie_on_the_diagonal(void **state) {
    (void)state;
    pty_shell("modscope cluster -q ring.csv --method leiden --figure ring.png >/dev/null");
    cairo_surface_t *image = cairo_image_surface_create_from_png("ring.png");
    assert_int_equal(cairo_surface_status(image), CAIRO_STATUS_SUCCESS);
    int between = 0;
    for (int row = 0; row < 12; row++) {
        assert_int_equal(colour_at(image, row + 0.5, -0.16),
                         ms_view_colour(row / 4, MS_VIEW_ON_LIGHT));
        assert_int_equal(colour_at(image, row + 0.5, 13.5),
                         ms_view_colour(row / 4, MS_VIEW_ON_LIGHT));
        for (int column = 0; column < 12; column++) {
            bool filled = colour_at(image, row + 0.5, column + 0.5) != 0xffffff;
            if (row / 4 == column / 4)
                assert_int_equal(filled, row != column);
            else
                between += filled;
        }
    }
    assert_int_equal(between, 6);
    cairo_surface_destroy(image);
}

static void any_name_and_any_partition_can_be_drawn(void **state) {
    (void)state;
    write_file("odd.csv", "source,target,weight\n<b>&,\xff\xfe,-1\n\033[31m,<b>&,2\n");
    pty_shell(
        "modscope cluster -q odd.csv --max-clusters 1 --figure odd.svg >/dev/null &&"
        "modscope cluster -q odd.csv --method gradient --steps 3 --figure odd.PDF >/dev/null");
    assert_non_null(strstr(read_file("odd.svg"), "<svg"));
    assert_memory_equal(read_file("odd.PDF"), "%PDF", 4);
}

/* U+FDD0 is a noncharacter, and no font has U+10FFFD, the last for private use. */
static void characters_without_a_glyph_are_noted(void **state) {
    (void)state;
    write_file("none.csv", "source,target\na\xef\xb7\x90,Zoë\nZoë,c\n");
    write_file("rare.csv", "source,target\n北京\xf4\x8f\xbf\xbd,b\nb,c\n");
    pty_shell("modscope cluster none.csv --figure none.png >/dev/null 2>none.txt &&"
              "modscope cluster rare.csv --figure rare.png >/dev/null 2>rare.txt");
    assert_null(strstr(read_file("none.txt"), "fonts lack"));
    assert_non_null(strstr(read_file("rare.txt"), "fonts lack"));
}

/* The file gives the classes in another order than the clusters', and one class is extra. */
static void classes_have_their_clusters_colours(void **state) {
    (void)state;
    write_file(
        "classes.csv",
        "node,class\nc1,p\nc2,p\nc3,p\nc4,q\na1,r\na2,r\na3,r\na4,r\nb1,s\nb2,s\nb3,s\nb4,s\n");
    pty_shell("modscope cluster -q ring.csv --reference classes.csv --figure ring.png >/dev/null");
    cairo_surface_t *image = cairo_image_surface_create_from_png("ring.png");
    assert_int_equal(cairo_surface_status(image), CAIRO_STATUS_SUCCESS);
    int matched = 0, extra = 0;
    for (int node = 0; node < 12; node++) {
        uint32_t top = colour_at(image, -0.16, node + 0.5);
        matched += top == colour_at(image, node + 0.5, -0.16);
        extra += top == ms_view_colour(3, MS_VIEW_ON_LIGHT);
    }
    assert_int_equal(matched, 11);
    assert_int_equal(extra, 1);
    /* The legend's first key, of class p. */
    assert_int_equal(colour_at(image, 14.12, 0.1), ms_view_colour(2, MS_VIEW_ON_LIGHT));
    cairo_surface_destroy(image);
}

/* Means of cells that held one node or two would draw this graph's one weight in several colours.
 */
static void a_sparse_graph_of_400_nodes_shows_its_own_weights(void **state) {
    (void)state;
    pty_shell("for i in {0..399}; do echo n$i n$(((i + 1) % 400)); echo n$i n$(((i + 150) % 400));"
              "done >sparse.txt; modscope cluster -q sparse.txt --max-clusters 1 --method leiden"
              " --figure sparse.png >/dev/null");
    cairo_surface_t *image = cairo_image_surface_create_from_png("sparse.png");
    assert_int_equal(cairo_surface_status(image), CAIRO_STATUS_SUCCESS);
    const uint32_t heaviest = ms_view_shade(MS_VIEW_HEAT, 1, MS_VIEW_ON_LIGHT);
    const double cell = 12.0 / 400;
    int edges = 0;
    /* The outermost cells lie under the outline. */
    for (int row = 2; row < 398; row++)
        for (int column = 2; column < 398; column++) {
            uint32_t colour = colour_at(image, (row + 0.5) * cell, (column + 0.5) * cell);
            require(colour == 0xffffff || colour == heaviest, "a cell is %06x", colour);
            edges += colour == heaviest;
        }
    /* Each of the four nodes left out has four edges, which show twice. */
    assert_in_range(edges, 2 * 800 - 4 * 4 * 2, 2 * 800);
    cairo_surface_destroy(image);
}

/* Of a figure with this text as its title, a node's name and a class's. cairo draws the text of an
 * SVG as outlines, with one <use> for each character. */
static long count_characters(const char *text) {
    char contents[128], command[320];
    snprintf(contents, sizeof contents, "source,target\n%s,b\nb,c\n", text);
    write_file(text, contents);
    snprintf(contents, sizeof contents, "node,class\n%s,k\nb,k\nc,%s\n", text, text);
    write_file("classes.csv", contents);
    snprintf(command, sizeof command,
             "modscope cluster -q '%s' --reference classes.csv --figure text.svg >/dev/null &&"
             "grep -o '<use ' text.svg | wc -l >count && rm text.svg",
             text);
    pty_shell(command);
    return strtol(read_file("count"), NULL, 10);
}

static void users_text_is_drawn_character_for_character(void **state) {
    (void)state;
    static const struct {
        const char *given, *drawn;
    } cases[] = {{"<b>x", "<b>x"},
                 {"x&amp;", "x&amp;"},
                 {"%s%n", "%s%n"},
                 {"\033[1m", "\\x1B[1m"},
                 {"x\a", "x\\x07"}};
    long of_one = count_characters("x");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(count_characters(cases[i].given) - of_one,
                         3 * (strlen(cases[i].drawn) - 1));
}

/* Six nodes low in x and high in y, and then six the other way, of two kinds by turns. */
static void write_points(void) {
    write_file("points.csv", "name,kind,x,y\na,p,0,9\nb,q,0.1,9\nc,p,0,9.1\nd,q,0.1,9.1\n"
                             "e,p,0.2,9\nf,q,0,9.2\ng,p,9,0\nh,q,9.1,0\ni,p,9,0.1\n"
                             "j,q,9.1,0.1\nk,p,9.2,0\nl,q,9,0.2\n");
}

static void strips_lie_along_the_columns(void **state) {
    (void)state;
    write_points();
    pty_shell("modscope cluster -q points.csv --neighbors 3 --clusters 2 --strip kind --strip X"
              " --figure strips.png >/dev/null");
    cairo_surface_t *image = cairo_image_surface_create_from_png("strips.png");
    assert_int_equal(cairo_surface_status(image), CAIRO_STATUS_SUCCESS);
    const double cell = 260.0 / 12, indent = 40 / cell, first = -2.5 / cell, second = 6.5 / cell;
    int of_kind[2] = {0};
    for (int node = 0; node < 12; node++) {
        double column = indent + node + 0.5;
        for (int kind = 0; kind < 2; kind++)
            of_kind[kind] +=
                colour_at(image, first, column) == ms_view_colour(2 + kind, MS_VIEW_ON_LIGHT);
        bool is_dark = colour_at(image, second, column) >> 16 < 0x40;
        assert_int_equal(is_dark, node >= 6);
    }
    assert_true(of_kind[0] == 6 && of_kind[1] == 6);
    cairo_surface_destroy(image);
}

static void what_cannot_be_drawn_is_refused_before_the_work(void **state) {
    (void)state;
    write_points();
    pty_shell("! modscope cluster points.csv --strip z --figure out.png -o out.csv 2>said &&"
              "! modscope cluster ring.csv --view markers --figure out.png -o out.csv 2>>said");
    assert_non_null(strstr(read_file("said"), "none is called 'z'"));
    assert_non_null(strstr(read_file("said"), "--view markers is for an input that has features"));
    assert_null(read_file("out.csv"));
}

static void each_cluster_is_darkest_in_its_own_marker(void **state) {
    (void)state;
    write_points();
    pty_shell("modscope cluster -q points.csv --neighbors 3 --clusters 2 --view markers"
              " --figure markers.png >/dev/null");
    cairo_surface_t *image = cairo_image_surface_create_from_png("markers.png");
    assert_int_equal(cairo_surface_status(image), CAIRO_STATUS_SUCCESS);
    const double cell = 260.0 / 12, side = 14 / cell, left = (23 - 58) / cell, top = -2 / cell;
    for (int cluster = 0; cluster < 2; cluster++)
        for (int marker = 0; marker < 2; marker++)
            assert_int_equal(
                colour_at(image, top + (cluster + 0.5) * side, left + (marker + 0.5) * side),
                cluster == marker ? ms_view_shade(MS_VIEW_HEAT, 1, MS_VIEW_ON_LIGHT)
                                  : ms_view_shade(MS_VIEW_HEAT, 1e-9, MS_VIEW_ON_LIGHT));
    cairo_surface_destroy(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {PTY_TEST(blocks_lie_on_the_diagonal),
                                       PTY_TEST(any_name_and_any_partition_can_be_drawn),
                                       PTY_TEST(characters_without_a_glyph_are_noted),
                                       PTY_TEST(classes_have_their_clusters_colours),
                                       PTY_TEST(strips_lie_along_the_columns),
                                       PTY_TEST(what_cannot_be_drawn_is_refused_before_the_work),
                                       PTY_TEST(each_cluster_is_darkest_in_its_own_marker),
                                       PTY_TEST(a_sparse_graph_of_400_nodes_shows_its_own_weights),
                                       PTY_TEST(users_text_is_drawn_character_for_character)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
