/* The words of a figure, and its paper. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <modscope/support.h>

#include "figure/drawn.h"

static void any_name_and_any_partition_can_be_drawn(void **state) {
    (void)state;
    write_file("odd.csv", "source,target,weight\n<b>&,\xff\xfe,-1\n\033[31m,<b>&,2\n");
    pty_shell(
        "modscope cluster -q odd.csv --max-clusters 1 --figure odd.svg >/dev/null &&"
        "modscope cluster -q odd.csv --method gradient --steps 3 --figure odd.PDF >/dev/null");
    drawn_read("odd.svg");
    assert_int_equal(drawn_count("\\xFF\\xFE"), 1);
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

/* As a title, a node's name and a class's. */
static void users_text_is_drawn_character_for_character(void **state) {
    (void)state;
    static const struct {
        const char *given, *drawn;
    } cases[] = {
        {"<b>x", "<b>x"},
        {"x&amp;", "x&amp;"},
        {"]]>x", "]]>x"},
        {"%s%n", "%s%n"},
        {"x\a", "x\\x07"},
        {"\033[1m", "\\x1B[1m"},
        {"北京 مصر दिल्ली 🧠", "北京 مصر दिल्ली 🧠"}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        const char *text = cases[i].given;
        char contents[200], command[320];
        snprintf(contents, sizeof contents, "source,target\n%s,b\nb,c\n", text);
        write_file(text, contents);
        snprintf(contents, sizeof contents, "node,class\n%s,k\nb,k\nc,%s\n", text, text);
        write_file("classes.csv", contents);
        snprintf(command, sizeof command,
                 "modscope cluster -q '%s' --reference classes.csv --figure text.svg >/dev/null &&"
                 "! grep -q glyph text.svg",
                 text);
        pty_shell(command);
        drawn_read("text.svg");
        assert_int_equal(drawn_count(cases[i].drawn), 3);
    }
}

static void a_long_name_is_cut_between_characters(void **state) {
    (void)state;
    char title[200] = "", arguments[400];
    for (size_t i = 0; i < 60; i++)
        memcpy(title + 3 * i, "e\xcc\x81", 4);
    snprintf(arguments, sizeof arguments, "node,%s\na1,p\na2,p\nb1,q\nb2,q\n", title);
    write_file("notes.csv", arguments);
    snprintf(arguments, sizeof arguments, "cluster ring.csv --annotations notes.csv --strip %s",
             title);
    drawn_make(arguments);
    assert_true(drawn_says("e\xcc\x81…e\xcc\x81"));
    assert_false(drawn_says("e…") || drawn_says("…\xcc\x81"));
}

static uint32_t number_after(const unsigned char *bytes, size_t size, const char *chunk,
                             int offset) {
    const unsigned char *at = memmem(bytes, size, chunk, 4);
    assert_non_null(at);
    at += 4 + offset;
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static void the_paper_has_the_size_asked_for(void **state) {
    (void)state;
    static const struct {
        const char *size;
        double width, height; /* in inches */
    } cases[] = {
        {"3x2in", 3, 2}, {"'76.2 × 50.8 mm'", 3, 2}, {"10.16cmX216pt", 4, 3}, {"5IN", 5, 0}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        char arguments[100];
        snprintf(arguments, sizeof arguments, "cluster ring.csv --dpi 127 --size %s",
                 cases[i].size);
        drawn_make(arguments);
        assert_true(fabs(drawn_width() - 72 * cases[i].width) < 0.01);
        assert_true(cases[i].height == 0 || fabs(drawn_height() - 72 * cases[i].height) < 0.01);
        unsigned char bytes[100];
        FILE *file = fopen("drawn.png", "rb");
        assert_int_equal(fread(bytes, 1, sizeof bytes, file), sizeof bytes);
        fclose(file);
        assert_int_equal(number_after(bytes, sizeof bytes, "IHDR", 0), 127 * cases[i].width);
        assert_int_equal(number_after(bytes, sizeof bytes, "pHYs", 0), 5000);
        assert_int_equal(number_after(bytes, sizeof bytes, "pHYs", 4), 5000);
    }
}

static void text_keeps_its_size_in_print_or_the_user_is_told(void **state) {
    (void)state;
    pty_shell("for size in 180mm 89mm 25mm; do modscope cluster ring.csv --size $size"
              " --figure $size.svg >/dev/null 2>$size.txt || exit; done");
    drawn_read("180mm.svg");
    assert_true(drawn_find("silhouette")->size == 7);
    drawn_read("89mm.svg");
    assert_true(drawn_find("silhouette")->size == 7);
    assert_null(strstr(read_file("89mm.txt"), "journals"));
    assert_non_null(strstr(read_file("25mm.txt"), "a larger --size or fewer --panels"));
}

static void panels_are_listed_added_and_left_out(void **state) {
    (void)state;
    static const struct {
        const char *option;
        bool heatmap, silhouettes, history, heading;
    } cases[] = {{"", true, true, false, true},
                 {"--panels +history", true, true, true, true},
                 {"--panels silhouettes", false, true, false, true},
                 {"--panels history,heatmap,-heading", true, false, true, false},
                 {"--panels -silhouettes,+flows", true, false, false, true}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        char command[200];
        snprintf(command, sizeof command,
                 "modscope cluster ring.csv --method leiden --title 'A & B' %s --figure f.svg"
                 " >/dev/null 2>said",
                 cases[i].option);
        pty_shell(command);
        drawn_read("f.svg");
        assert_int_equal(drawn_says("weight"), cases[i].heatmap);
        assert_int_equal(drawn_count("silhouette"), cases[i].silhouettes);
        assert_int_equal(drawn_count("leiden step"), cases[i].history);
        assert_int_equal(drawn_count("A & B"), cases[i].heading);
    }
    assert_non_null(strstr(read_file("said"), "this figure has no flows"));
}

static void a_figure_says_which_transforms_and_pins_it_shows(void **state) {
    (void)state;
    drawn_make("cluster ring.csv");
    assert_false(drawn_says("Transforms") || drawn_says("pinned"));
    write_file("pins.csv", "node,cluster\na1,0\nb1,0\n");
    drawn_make("cluster ring.csv --threshold 0.5 --binarize --pin pins.csv");
    assert_true(drawn_says("Transforms: threshold 0.5, binarize. 2 nodes are pinned."));
}

static void each_study_has_a_figure_of_its_findings(void **state) {
    (void)state;
    drawn_make("significance ring.csv --samples 19");
    assert_true(drawn_says("19 null graphs") && drawn_says("observed 0.5238"));
    drawn_make("consensus ring.csv --restarts 7");
    assert_true(drawn_says("consensus of 7 partitions, 1 distinct"));
    assert_true(drawn_count("co-assignment") && drawn_count("stability") &&
                drawn_count("mean 1.000"));
    drawn_make("sweep ring.csv --lowest 0.5 --highest 2 --levels 3");
    assert_true(drawn_says("3 resolutions; chosen: ") && drawn_count("mean silhouette"));
    drawn_make("describe ring.csv --no-trust");
    assert_true(drawn_says("12 nodes, 3 clusters, Q = 0.5238"));
}

int main(void) {
    const struct CMUnitTest tests[] = {PTY_TEST(any_name_and_any_partition_can_be_drawn),
                                       PTY_TEST(characters_without_a_glyph_are_noted),
                                       PTY_TEST(users_text_is_drawn_character_for_character),
                                       PTY_TEST(a_long_name_is_cut_between_characters),
                                       PTY_TEST(the_paper_has_the_size_asked_for),
                                       PTY_TEST(text_keeps_its_size_in_print_or_the_user_is_told),
                                       PTY_TEST(panels_are_listed_added_and_left_out),
                                       PTY_TEST(a_figure_says_which_transforms_and_pins_it_shows),
                                       PTY_TEST(each_study_has_a_figure_of_its_findings)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
