/* Names of clusters, strips, descriptions and the import panel, through the real screen. */
#include <stdio.h>
#include <string.h>

#include "tui/pty.h"

/* Three plain clusters of 12, 10 and 8 cells. Each has a kind and a gene of its own, and cells of
 * both donors by turns. */
static void write_cells(void) {
    static const char *const kinds[] = {"bee", "tea", "mono"};
    char text[4096] = "cell,kind,donor,CD79A,CD3D,LYZ\n";
    for (int i = 0; i < 30; i++) {
        int kind = (i >= 12) + (i >= 22);
        char *row = text + strlen(text);
        row += sprintf(row, "c%d,%s,%s", i, kinds[kind], i % 2 ? "odd" : "even");
        for (int gene = 0; gene < 3; gene++)
            row += sprintf(row, ",%g",
                           gene == kind ? 5 + i * 7 % 10 / 10.0 : i * (gene + 2) % 5 / 10.0);
        sprintf(row, "\n");
    }
    write_file("cells.csv", text);
}

static void open_cells(const char *more, int width, int height) {
    char script[256];
    write_cells();
    snprintf(script, sizeof script, "exec modscope cells.csv --neighbors 6 --resolution 0.5 %s",
             more);
    pty_run(script, width, height);
    pty_await("paused");
    pty_press("4\r", "3 clusters");
    pty_await(" done ");
}

static void names_follow_their_clusters(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("N", "First choose a node");
    pty_press("/c1\rNgamma\r", "Cluster 2 is gamma.");
    pty_await(" done ");
    pty_press("/b1\r:rename beta\r", "in ■ 1 beta");
    /* The cluster grows to be the first, and then shrinks to one node. */
    pty_press("/a1\rm2\r", "in ■ 0 gamma");
    pty_press("uu", "Undone.");
    pty_press("/b1\r", "in ■ 1 of 4 nodes");
    pty_press("U", "in ■ 1 beta");
    pty_press("mnew\r/b2\rmnew\r/b3\rmnew\r/b4\r", " beta of 1 node");
    pty_press("r4\r", " done ");
    pty_press("/c2\r", "in ■ 2 gamma");
    pty_press("M0\r", "in ■ 0 gamma of 8");
    pty_press("u", "in ■ 2 gamma");
    pty_press("N\025\r", "Cluster 2 has no name.");
}

static void names_are_work_and_come_back(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("/b1\rN=B, \"naive\"\rq", "Names of clusters have not been");
    pty_press("neout.npy\r", "Wrote out.npy");
    pty_press("q", "Quit anyway?");
    pty_press("n:save work\r", "Saved work.modscope");
    pty_press("/c1\rNgamma\reout.csv\r", "Wrote out.csv");
    pty_press(":recipe again.sh\r", "Wrote again.sh");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
    assert_non_null(strstr(read_file("out.csv"), "cluster_name"));
    pty_open("ring.csv --init out.csv");
    pty_press("/c3\r", "in ■ 2 gamma");
    pty_press("Ndelta\r:init out.csv\r", "The unsaved work is in");
    pty_press("u", "in ■ 2 delta");
    pty_press("U", "in ■ 2 gamma");
    pty_press("/b3\r", "=B, \"naive\"");
    pty_open("work.modscope");
    pty_await("=B, \"naive\"");
    pty_press("u", "Undone.");
    pty_await_gone("naive");
    pty_run("modscope score work.modscope -q | grep -q naive && sh again.sh && "
            "grep -c gamma recipe-clusters.csv | grep -x 4 && "
            "cmp <(cut -d, -f1-3 recipe-clusters.csv) <(cut -d, -f1-3 out.csv)",
            200, 24);
    require(pty_finish() == 0, "%s", pty_output());
}

static void names_come_out_of_a_cluster(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press("/a1\rM1\rNboth\r", "Cluster 0 is both.");
    pty_press("i", "ring.csv › cluster 0");
    pty_press("\r", " done ");
    pty_press("/b1\rNbeta\r\177y", "Brought back 2 clusters");
    pty_press("/b2\r", "in ■ 1 beta");
    pty_press("/a2\r", "in ■ 0 both");
    assert_false(pty_shows("unsaved work"));
}

static void suggestions_name_one_cluster_or_all(void **state) {
    (void)state;
    open_cells("", 80, 24);
    pty_press("/c13\rN", "Name cluster 1: tea");
    pty_press("T cells\r", "Cluster 1 is T cells.");
    pty_press("Y", "Named 2 clusters.");
    pty_press("/mono\r", "in ■ 2 mono");
    pty_press("/t ce\r", "in ■ 1 T cells");
    pty_press("Y", "no class or marker suggests");
}

static void a_cluster_is_described(void **state) {
    (void)state;
    open_cells("", 80, 24);
    pty_press("d", "N names it bee");
    /* All 12 of the 30 that are of its kind: 30/12, and 1 in C(30, 12) before the correction. */
    pty_await("100%  2.5");
    pty_await("mixing");
    int x, y;
    assert_true(pty_find("markers", &x, &y));
    assert_non_null(strstr(pty_row(y + 1), "CD79A"));
    assert_non_null(strstr(pty_row(y + 1), "1.00"));
    pty_press(RIGHT, "100%  3.0");
    pty_until(strstr(pty_row(y + 1), "CD3D"));
    /* What it says is of the partition on screen, and never of the one before. */
    pty_press("M2\r", "18 nodes");
    pty_await(" 56%  1.7");
    pty_press("c", "? tea");
    pty_await("enriched for");
}

static void markers_are_a_view(void **state) {
    (void)state;
    pty_open_ring("");
    pty_press(":view markers\r", "this input has none");
    open_cells("", 80, 24);
    pty_press("Y", "Named 3");
    pty_press("vvv", "highest mean");
    int x, y, brightest = -1;
    for (int marker = 0; marker < 3; marker++) {
        assert_true(pty_find((const char *[]){"CD79A ", "CD3D ", "LYZ "}[marker], &x, &y));
        int first = 7, width = 6, own = pty_cell_at(first + marker * width, y).paper;
        brightest = marker ? brightest : own;
        assert_int_equal(own, brightest);
        assert_int_not_equal(pty_cell_at(first + (marker + 1) % 3 * width, y).paper, brightest);
    }
    assert_non_null(strstr(pty_row(y), "2 mono"));
    pty_press("Emarkers.png\r", "Wrote markers.png");
}

/* The top third of the strips' ramp on a dark screen, as xterm numbers colours. */
static bool is_pale(int shade) {
    return shade == 72 || shade == 78 || shade == 149 || shade == 228;
}

static int ink_of(const char *key) {
    int x, y;
    require(pty_find(key, &x, &y), "no %s", key);
    return pty_cell_at(x, y).ink;
}

static void strips_have_the_colours_of_their_legend(void **state) {
    (void)state;
    open_cells("--strip kind", 160, 50);
    pty_press("|don\t\r", "b donor");
    pty_press("/cd79a\r", "c CD79A");
    int left, top, x, y;
    assert_true(pty_find("a   b   c", &left, &top));
    for (int cell = 0; cell < 30; cell += 7) {
        char name[8];
        snprintf(name, sizeof name, " c%d ", cell);
        assert_true(pty_find(name, &x, &y));
        assert_int_equal(pty_cell_at(left, y).ink, ink_of(cell < 12   ? "■ bee"
                                                          : cell < 22 ? "■ tea"
                                                                      : "■ mono"));
        assert_int_equal(pty_cell_at(left + 4, y).ink, ink_of(cell % 2 ? "■ odd" : "■ even"));
        int shade = pty_cell_at(left + 8, y).paper;
        assert_int_equal(is_pale(shade), cell < 12);
    }
    pty_press(":strip kind\r", "a donor");
    pty_press("|typo\r", "No annotation or feature is called 'typo'");
    pty_press(":save work\r", "Saved");
    pty_run("exec modscope work.modscope", 160, 50);
    pty_await("b CD79A");
    pty_type("|\r");
    pty_await_gone("a donor");
    pty_run("modscope cells.csv --strip typo", 80, 24);
    assert_int_equal(pty_finish(), 2);
}

static void annotations_sort_and_are_found(void **state) {
    (void)state;
    open_cells("", 160, 50);
    pty_press(":order donor\r", ", by donor");
    int x = 0, y = 0, below = 0;
    assert_true(pty_find(" c10 ", &x, &y) && pty_find(" c1 ", &x, &below) && below > y);
    assert_true(pty_find(" c12 ", &x, &y) && y > below);
    pty_press("f", "by annotation");
    pty_until(pty_find(" c28 ", &x, &y) && pty_find(" c1 ", &x, &below) && below > y);
    pty_press("/kind=t\r", "why is c12 here?");
    pty_await("tea is the kind of 10 nodes");
    pty_await("donor even");
    pty_press("/tea\r", "why is c13 here?");
    pty_press("/LY\t", "Find: LYZ");
    pty_press("\025c0\r:reference ki\t\r", "reference: 3 classes");
    pty_press("n", "donor");
    pty_press(RIGHT "~", "kind▼");
    pty_until(pty_find("kind▼", &x, &y) && strstr(pty_row(y + 1), "tea"));
}

static void roles_change_without_losing_work(void **state) {
    (void)state;
    open_cells("", 60, 20);
    pty_press("/c1\rNmine\r", "Cluster 0 is mine.");
    pty_press("F", "columns 1–4 of 6");
    pty_await("cell names the rows.");
    pty_press("\033OF", "LYZ holds numbers");
    pty_await("columns 3–6 of 6");
    pty_press("7", "LYZ is left out.");
    pty_press("u", "LYZ holds numbers");
    pty_press("3", "--annotate LYZ");
    pty_type("\r");
    pty_await_gone("import cells.csv");
    pty_press("d", "mine");
    pty_await("LYZ");
    pty_await("numbers");
}

static void a_table_is_transposed(void **state) {
    (void)state;
    write_file("wide.csv", "gene,a,b,c,d,e,f\ng1,1,2,1,9,8,9\ng2,2,1,1,8,9,9\ng3,9,8,9,1,1,2\n"
                           "g4,8,9,9,2,1,1\n");
    pty_open("wide.csv --as features");
    pty_await("4 nodes");
    pty_press("/g1\rNmine\r", "Cluster 0 is mine.");
    pty_press("Ft", "columns are nodes");
    pty_await("4 nodes");
    pty_press("\r", "6 nodes");
    /* Other nodes cannot keep the name, so a file does. */
    pty_await("The unsaved work is in");
    pty_shell("modscope score -q modscope/*.modscope | grep -q mine");
}

static void a_refused_table_opens_the_panel(void **state) {
    (void)state;
    write_file("odd.csv", "from,to,weight\na,b,1\nb,c,heavy\nc,a,2\n");
    pty_run("modscope odd.csv", 80, 24);
    pty_await("line 3");
    pty_await("ignored");
    pty_await("end: from");
    pty_type("q");
    assert_int_equal(pty_finish(), 1);
    assert_true(pty_shows("odd.csv:3"));
    pty_run("modscope odd.csv", 80, 24);
    pty_await("end: from");
    pty_press("F", "from has one end");
    pty_press(RIGHT RIGHT "u", "weight weighs the edges");
    pty_press("\r", "line 3");
    pty_press("F", "from has one end");
    pty_press(RIGHT RIGHT "7", "weight is left out");
    pty_press("\r", "3 nodes  3 edges");
    pty_type("q");
    assert_int_equal(pty_finish(), 0);
}

static void a_refusal_without_choices_is_cured_there(void **state) {
    (void)state;
    write_file("odd.csv", "name,x,y,z\na,1,2,3\nb,2,1,3\nc,8,9,4,4,4\nd,9,8,5\n");
    pty_run("modscope odd.csv", 80, 24);
    pty_await("import odd.csv");
    pty_await("odd.csv:4");
    write_file("odd.csv", "name,x,y,z\na,1,2,3\nb,2,1,3\nc,8,9,4\nd,9,8,5\n");
    pty_press(":as features\r:ignore z\r", "--as features --ignore z");
    pty_press("\r", "4 nodes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PTY_TEST(names_follow_their_clusters),
        PTY_TEST(names_are_work_and_come_back),
        PTY_TEST(names_come_out_of_a_cluster),
        PTY_TEST(suggestions_name_one_cluster_or_all),
        PTY_TEST(a_cluster_is_described),
        PTY_TEST(markers_are_a_view),
        PTY_TEST(strips_have_the_colours_of_their_legend),
        PTY_TEST(annotations_sort_and_are_found),
        PTY_TEST(roles_change_without_losing_work),
        PTY_TEST(a_table_is_transposed),
        PTY_TEST(a_refusal_without_choices_is_cured_there),
        PTY_TEST(a_refused_table_opens_the_panel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
