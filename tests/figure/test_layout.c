/* On any paper, no text of a figure meets another or leaves the page. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "figure/drawn.h"
#include "figure/parts.h"

/* From the top of the capitals to the foot of the descenders. */
static figure_box box_of(const drawn_text *text) {
    const double ascent = 0.72, height = 0.92;
    double length = figure_text_width((figure_type){text->size, .bold = text->bold}, text->words);
    if (text->upright)
        return (figure_box){text->x - ascent * text->size, text->y - (1 - text->anchor) * length,
                            height * text->size, length};
    return (figure_box){text->x - text->anchor * length, text->y - ascent * text->size, length,
                        height * text->size};
}

static bool meet(figure_box one, figure_box other) {
    const double rounding = 0.1;
    return fmin(one.x + one.width, other.x + other.width) - fmax(one.x, other.x) > rounding &&
           fmin(one.y + one.height, other.y + other.height) - fmax(one.y, other.y) > rounding;
}

static void check_texts(const char *command) {
    static figure_box boxes[2000];
    const drawn_text *text;
    assert_non_null(drawn_at(2));
    for (int i = 0; (text = drawn_at(i)); i++) {
        figure_box box = boxes[i] = box_of(text);
        require(box.x >= 0 && box.y >= 0 && box.x + box.width <= drawn_width() &&
                    box.y + box.height <= drawn_height(),
                "%s: '%s' leaves the page", command, text->words);
        for (int other = 0; other < i; other++)
            require(!meet(box, boxes[other]), "%s: '%s' meets '%s'", command, text->words,
                    drawn_at(other)->words);
    }
}

/* Each figure is drawn at its own size and at one of the others by turns, or with $EVERY_SIZE at
 * all. */
static void check(const char *const *commands, size_t count) {
    static const char *const sizes[] = {"89mm",    "180x45mm", "40x200mm",  "25x25mm", "30mm",
                                        "89x60mm", "60x40cm",  "130x130mm", "7x3in",   "200x2cm"};
    static size_t turn;
    size_t each = getenv("EVERY_SIZE") ? MS_COUNT(sizes) : 1;
    for (size_t i = 0; i < count; i++)
        for (size_t size = 0; size <= each; size++) {
            char command[600];
            snprintf(command, sizeof command, "modscope %s %s%s -q --figure f.svg >/dev/null",
                     commands[i], size ? "--size " : "",
                     size ? sizes[turn++ % MS_COUNT(sizes)] : "");
            pty_shell(command);
            drawn_read("f.svg");
            check_texts(command);
        }
}

#define LONG "a_name_that_goes_on_and_on_for_far_longer_than_any_figure_has_room_for_"

/* Points in so many groups of three, with a long name for each point, group and feature. */
static void write_groups(int groups) {
    FILE *table = fopen("table.csv", "w"), *labels = fopen(LONG "labels.csv", "w");
    FILE *other = fopen(LONG "other.csv", "w");
    fputs("name," LONG "kind," LONG "x," LONG "y," LONG "z\n", table);
    fputs("node,cluster,cluster_name\n", labels);
    fputs("node,class\n", other);
    for (int node = 0; node < 3 * groups || node < 6; node++) {
        int group = node / 3 % groups;
        fprintf(table, LONG "%d," LONG "k%d,%d.%d,%d.%d,%d.5\n", node, group % 11, group % 23,
                node % 3, group / 23, node % 7, group % 3);
        fprintf(labels, LONG "%d,%d," LONG "c%d\n", node, group, group);
        fprintf(other, LONG "%d," LONG "o%d\n", node, (node + 1) / 4);
    }
    fclose(table);
    fclose(labels);
    fclose(other);
}

#define SCORE "score table.csv " LONG "labels.csv --neighbors 4 --resolution 1 "

static void check_partitions(int groups) {
    static const char *const commands[] = {
        SCORE "--title " LONG LONG " --reference " LONG "other.csv --strip " LONG
              "kind --strip " LONG "x",
        SCORE "--panels silhouettes", "compare " LONG "labels.csv " LONG "other.csv --shuffles 0",
        SCORE "--view markers", SCORE "--view clusters --spacing rank"};
    write_groups(groups);
    check(commands, groups > 1 ? MS_COUNT(commands) : 3);
}

static void one_cluster_fits(void **state) {
    (void)state;
    check_partitions(1);
}

static void a_dozen_clusters_fit(void **state) {
    (void)state;
    check_partitions(12);
}

static void five_hundred_clusters_fit(void **state) {
    (void)state;
    check_partitions(500);
}

static void studies_and_layers_fit(void **state) {
    (void)state;
    static const char *const commands[] = {
        "cluster --example karate --method monte-carlo --steps 300 --panels +history",
        "cluster --example karate --method gradient --steps 20 --panels history",
        "cluster --example lesmis --view map",
        "consensus --example karate --restarts 5",
        "sweep --example karate --levels 6 --restarts 2",
        "significance --example karate --samples 9",
        "significance table.csv",
        "cluster --example drift --method leiden --coupling 1",
        "compare " LONG "labels.csv " LONG "other.csv " LONG "labels.csv"};
    write_groups(12);
    check(commands, MS_COUNT(commands));
}

int main(void) {
    const struct CMUnitTest tests[] = {PTY_TEST(one_cluster_fits), PTY_TEST(a_dozen_clusters_fit),
                                       PTY_TEST(five_hundred_clusters_fit),
                                       PTY_TEST(studies_and_layers_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
