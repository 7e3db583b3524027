/* What the pictures of a figure show, at places that are found from its texts. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <modscope/view.h>

#include "figure/drawn.h"

/* From the end of a row's name to the middle of its cluster's strip, and to the cells. */
static const double TO_KEY = 3.5, TO_CELLS = 7;
enum { WHITE = 0xffffff };

static uint32_t palette(int32_t colour) {
    return ms_view_colour(colour, MS_VIEW_ON_LIGHT);
}

static uint32_t heat(double intensity) {
    return ms_view_shade(MS_VIEW_HEAT, intensity, MS_VIEW_ON_LIGHT);
}

/* Of a heatmap whose rows have these names, and so many. */
typedef struct grid {
    double left, top, cell;
} grid;

static grid find_grid(const char *const *names, int count) {
    double top = INFINITY, bottom = 0;
    for (int i = 0; i < count; i++) {
        top = fmin(top, drawn_middle(drawn_find(names[i])));
        bottom = fmax(bottom, drawn_middle(drawn_find(names[i])));
    }
    double cell = (bottom - top) / (count - 1);
    return (grid){drawn_find(*names)->x + TO_CELLS, top - cell / 2, cell};
}

static double row_of(const char *name) {
    return drawn_middle(drawn_find(name));
}

static double column_of(grid cells, const char *name) {
    return cells.left + row_of(name) - cells.top;
}

static uint32_t key_of(const char *name) {
    return drawn_colour(drawn_find(name)->x + TO_KEY, row_of(name));
}

static uint32_t swatch_of(const char *name) {
    return drawn_colour(drawn_find(name)->x - 5, row_of(name));
}

static const char *const ring[] = {"a1", "a2", "a3", "a4", "b1", "b2",
                                   "b3", "b4", "c1", "c2", "c3", "c4"};

static void each_cell_is_the_edge_that_its_names_say(void **state) {
    (void)state;
    drawn_make("cluster ring.csv --method leiden");
    grid cells = find_grid(ring, 12);
    double silhouettes = drawn_find("silhouette")->x - 15;
    for (int row = 0; row < 12; row++) {
        assert_int_equal(key_of(ring[row]), palette(row / 4));
        assert_int_equal(drawn_colour(silhouettes, row_of(ring[row])), palette(row / 4));
        for (int column = 0; column < 12; column++) {
            bool together = row / 4 == column / 4;
            bool tied = (row % 4 == 3 && column == (row + 1) % 12) ||
                        (column % 4 == 3 && row == (column + 1) % 12);
            bool filled = drawn_colour(column_of(cells, ring[column]), row_of(ring[row])) != WHITE;
            assert_int_equal(filled, together ? row != column : tied);
            assert_true(!together ||
                        fabs(row_of(ring[row]) - row_of(ring[column])) < 3.5 * cells.cell);
        }
    }
}

/* The file gives the classes in another order than the clusters', and one class is extra. */
static void classes_have_their_clusters_colours(void **state) {
    (void)state;
    write_file(
        "classes.csv",
        "node,class\nc1,p\nc2,p\nc3,p\nc4,q\na1,r\na2,r\na3,r\na4,r\nb1,s\nb2,s\nb3,s\nb4,s\n");
    drawn_make("cluster ring.csv --reference classes.csv");
    grid cells = find_grid(ring, 12);
    for (int node = 0; node < 12; node++) {
        uint32_t strip = drawn_colour(column_of(cells, ring[node]), row_of("classes.csv"));
        assert_int_equal(strip, swatch_of(node == 11  ? "q"
                                          : node >= 8 ? "p"
                                          : node >= 4 ? "s"
                                                      : "r"));
        assert_int_equal(strip == key_of(ring[node]), node != 11);
    }
    assert_true(swatch_of("q") != palette(0) && swatch_of("q") != palette(1));
}

/* Means of cells that held one node or two would draw this graph's one weight in several colours.
 */
static void a_sparse_graph_of_400_nodes_shows_its_own_weights(void **state) {
    (void)state;
    pty_shell("for i in {0..399}; do echo n$i n$(((i + 1) % 400)); echo n$i n$(((i + 150) % 400));"
              "done >sparse.txt");
    drawn_make("cluster sparse.txt --max-clusters 1 --method leiden");
    const double to_cells = 13;
    double left = drawn_find("0 (400)")->x + to_cells,
           cell = (drawn_find("weight")->x - left) / 200;
    double top = row_of("0 (400)") - 200 * cell;
    int edges = 0;
    /* The outermost cells lie under the outline. */
    for (int row = 2; row < 398; row++)
        for (int column = 2; column < 398; column++) {
            uint32_t colour = drawn_colour(left + (column + 0.5) * cell, top + (row + 0.5) * cell);
            require(colour == WHITE || colour == heat(1), "a cell is %06x", colour);
            edges += colour == heat(1);
        }
    /* Each of the four nodes left out has four edges, which show twice. */
    assert_in_range(edges, 2 * 800 - 4 * 4 * 2, 2 * 800);
}

static const char *const points[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};

/* Six nodes low in x and high in y, and then six the other way, of two kinds by turns. */
static void write_points(void) {
    write_file("points.csv", "name,kind,x,y\na,p,0,9\nb,q,0.1,9\nc,p,0,9.1\nd,q,0.1,9.1\n"
                             "e,p,0.2,9\nf,q,0,9.2\ng,p,9,0\nh,q,9.1,0\ni,p,9,0.1\n"
                             "j,q,9.1,0.1\nk,p,9.2,0\nl,q,9,0.2\n");
}

static void strips_lie_along_the_columns(void **state) {
    (void)state;
    write_points();
    drawn_make("cluster points.csv --neighbors 3 --clusters 2 --strip kind --strip X");
    grid cells = find_grid(points, 12);
    assert_int_not_equal(swatch_of("p"), swatch_of("q"));
    for (int node = 0; node < 12; node++) {
        double column = column_of(cells, points[node]);
        assert_int_equal(drawn_colour(column, row_of("kind")), swatch_of(node % 2 ? "q" : "p"));
        assert_int_equal(ms_view_is_bright(drawn_colour(column, row_of("x"))), node < 6);
    }
    drawn_make("cluster points.csv --neighbors 3 --clusters 2");
    assert_int_equal(drawn_count("kind"), 2);
    drawn_make("cluster points.csv --neighbors 3 --clusters 2 --panels -strips");
    assert_int_equal(drawn_count("kind"), 0);
}

static void what_cannot_be_drawn_is_refused_before_the_work(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"points.csv --strip z", "none is called 'z'"},
        {"ring.csv --view markers", "--view markers is for an input that has features"},
        {"ring.csv --view comparison", "needs a --reference"},
        {"ring.csv --panels heatmap,bars", "not 'bars'"},
        {"ring.csv --size 89", "in mm, cm, in or pt"},
        {"ring.csv --size 89mmx", "in mm, cm, in or pt"},
        {"ring.csv --size 5mm", "from 20 to 2000 mm"},
        {"ring.csv --size 100x100cm --dpi 1200", "lower --dpi or --size"},
        {"ring.csv --dpi 0", "at least 30"},
        {"ring.csv --limits 2,1", "a low and a higher number"},
        {"ring.csv --limits 1", "a low and a higher number"},
        {"ring.csv --colour-scale jet", "takes one of"}};
    write_points();
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        char command[200];
        snprintf(command, sizeof command,
                 "modscope cluster %s --figure out.png -o out.csv 2>said; test $? = 2",
                 cases[i][0]);
        pty_shell(command);
        require(strstr(read_file("said"), cases[i][1]), "%s: %s", cases[i][0], read_file("said"));
        assert_null(read_file("out.csv"));
    }
}

static void each_cluster_is_darkest_in_its_own_marker(void **state) {
    (void)state;
    write_points();
    drawn_make("cluster points.csv --neighbors 3 --clusters 2 --view markers");
    for (int cluster = 0; cluster < 2; cluster++)
        for (int marker = 0; marker < 2; marker++)
            assert_int_equal(drawn_colour(drawn_find(marker ? "x" : "y")->x,
                                          row_of(cluster ? "1 (6)" : "0 (6)")),
                             heat(cluster == marker ? 1 : 2 * MS_VIEW_BACKGROUND));
}

static void the_colour_scale_and_its_limits_are_those_asked_for(void **state) {
    (void)state;
    static const char *const names[] = {"a", "b", "c", "d"};
    write_file("path.csv", "source,target,weight\na,b,1\nb,c,3\nc,d,9\n");
    drawn_make("cluster path.csv --colour-scale ocean --spacing linear --limits 0,4");
    grid cells = find_grid(names, 4);
    const double expected[] = {0.25, 0.75, 1};
    for (int edge = 0; edge < 3; edge++)
        assert_int_equal(drawn_colour(column_of(cells, names[edge]), row_of(names[edge + 1])),
                         ms_view_shade(MS_VIEW_OCEAN, expected[edge], MS_VIEW_ON_LIGHT));
    assert_int_equal(drawn_count("4"), 1);
}

static void a_comparison_counts_the_nodes_of_each_two_clusters(void **state) {
    (void)state;
    write_file("one.csv", "node,class\na,p\nb,p\nc,p\nd,p\ne,p\nf,q\ng,q\nh,q\n");
    write_file("two.csv", "node,class\nh,t\ng,t\nf,t\ne,t\nd,s\nc,s\nb,s\na,s\n");
    drawn_make("compare one.csv two.csv --panels heatmap --limits 0.3,0.5");
    static const char *const cells[][3] = {{"p", "s", "4"}, {"p", "t", "1"}, {"q", "t", "3"}};
    for (size_t i = 0; i < MS_COUNT(cells); i++) {
        assert_true(fabs(row_of(cells[i][2]) - row_of(cells[i][0])) < 1);
        assert_true(fabs(drawn_find(cells[i][2])->x - drawn_find(cells[i][1])->x) < 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(each_cell_is_the_edge_that_its_names_say),
        PTY_TEST(classes_have_their_clusters_colours),
        PTY_TEST(a_sparse_graph_of_400_nodes_shows_its_own_weights),
        PTY_TEST(strips_lie_along_the_columns),
        PTY_TEST(what_cannot_be_drawn_is_refused_before_the_work),
        PTY_TEST(each_cluster_is_darkest_in_its_own_marker),
        PTY_TEST(the_colour_scale_and_its_limits_are_those_asked_for),
        PTY_TEST(a_comparison_counts_the_nodes_of_each_two_clusters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
