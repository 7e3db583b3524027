/* Names in little room, and round ends for axes. */
#include <stdio.h>
#include <string.h>

#include <modscope/view.h>

#include "base/random.h"
#include "support/check.h"

enum { MOST = 8 };

static double count_characters(const char *text, void *unused) {
    (void)unused;
    double count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

static void shorten(const char *const *names, int count, int room, ms_view_name *shortened) {
    ms_view_shorten(names, count, (ms_view_ruler){.room = room, .width = count_characters},
                    shortened);
}

static void names_lose_what_they_share(void **state) {
    (void)state;
    static const struct {
        int room;
        const char *names[2], *wanted[2];
    } cases[] = {
        {20, {"atlas_LH_Vis_1", "atlas_RH_Vis_2"}, {"atlas_LH_Vis_1", "atlas_RH_Vis_2"}},
        {8, {"atlas_LH_Vis_1", "atlas_RH_Vis_2"}, {"LH_Vis_1", "RH_Vis_2"}},
        {9, {"atlas_LH_Vis_1", "atlas_LH_Vis_12"}, {"LH_Vis_1", "LH_Vis_12"}},
        {9, {"atlas_LH_Default_12", "atlas_RH_Vis_2"}, {"LH_Def…12", "RH_Vis_2"}},
        {6, {"left_a.nii.gz", "right.nii.gz"}, {"left_a", "right"}},
        {6, {"neuron1041", "neuron1042"}, {"1041", "1042"}},
        {8, {"MlleBaptistine", "Myriel"}, {"MlleBap…", "Myriel"}},
        {6, {"AAAAAAAACGT", "AAAAAAAAGGT"}, {"AA…CGT", "AA…GGT"}},
        {5, {"Ångström", "Ångström"}, {"Ångs…", "Ångs…"}},
        {3, {"", "long"}, {"", "lo…"}},
    };
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        ms_view_name shortened[2];
        shorten(cases[i].names, 2, cases[i].room, shortened);
        assert_string_equal(shortened[0].text, cases[i].wanted[0]);
        assert_string_equal(shortened[1].text, cases[i].wanted[1]);
    }
}

static void append_pieces(ms_random *random, int most, char *text, size_t size) {
    static const char *const pieces[] = {"a", "bc", "_", "12", "é", "日本", " ", "word"};
    for (int left = ms_random_below(random, most + 1); left > 0; left--)
        snprintf(text + strlen(text), size - strlen(text), "%s",
                 pieces[ms_random_below(random, (int32_t)MS_COUNT(pieces))]);
}

static void any_names_fit_and_stay_whole_characters(void **state) {
    (void)state;
    ms_random random = ms_random_seeded(1, 0);
    for (int trial = 0; trial < 2000; trial++) {
        char texts[MOST][1024] = {""}, start[512] = "", safe[1024];
        const char *names[MOST];
        int count = 1 + trial % MOST, room = 1 + ms_random_below(&random, trial % 50 ? 14 : 400);
        append_pieces(&random, trial % 10 ? 4 : 80, start, sizeof start);
        for (int i = 0; i < count; i++) {
            snprintf(texts[i], sizeof texts[i], "%s", start);
            append_pieces(&random, trial % 10 ? 8 : 80, texts[i], sizeof texts[i]);
            names[i] = texts[i];
        }
        ms_view_name shortened[MOST];
        shorten(names, count, room, shortened);
        for (int i = 0; i < count; i++) {
            assert_true(count_characters(shortened[i].text, NULL) <= room);
            assert_string_equal(ms_escape(shortened[i].text, safe, sizeof safe), shortened[i].text);
            assert_int_equal(!*shortened[i].text, !*names[i]);
        }
    }
}

static void two_names_that_differ_anywhere_still_do(void **state) {
    (void)state;
    for (size_t at = 0; at < 30; at++) {
        char texts[2][32] = {"subject_session_run_region_005", "subject_session_run_region_005"};
        texts[1][at] = 'X';
        ms_view_name shortened[3];
        shorten((const char *[]){texts[0], texts[1], "other"}, 3, 7, shortened);
        assert_string_not_equal(shortened[0].text, shortened[1].text);
    }
}

static void axes_end_on_round_numbers(void **state) {
    (void)state;
    ms_view_range round = ms_view_range_round((ms_view_range){-0.013, 0.071}, 4);
    assert_near(round.low, -0.02, 1e-12);
    assert_near(round.high, 0.08, 1e-12);
    assert_near(ms_view_range_round((ms_view_range){0, 0.3}, 3).high, 0.3, 1e-12);
    assert_near(ms_view_range_round((ms_view_range){7, 7}, 3).high, 7, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_lose_what_they_share),
        cmocka_unit_test(any_names_fit_and_stay_whole_characters),
        cmocka_unit_test(two_names_that_differ_anywhere_still_do),
        cmocka_unit_test(axes_end_on_round_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
