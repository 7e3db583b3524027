/* Palettes and ramps as people see them, and the scales that choose from them. */
#include <math.h>
#include <string.h>

#include <modscope/view.h>

#include "support/check.h"

static ms_context context;

typedef struct triple {
    double of[3];
} triple;

typedef double matrix[3][3];

/* Full colour vision, and then without L, M or S cones: Machado, Oliveira and Fernandes (2009). */
static const matrix VISIONS[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.1523, 1.0526, -0.2049}, {0.1145, 0.7863, 0.0992}, {-0.0039, -0.0481, 1.0520}},
    {{0.3673, 0.8606, -0.2280}, {0.2801, 0.6725, 0.0474}, {-0.0118, 0.0429, 0.9689}},
    {{1.2555, -0.0767, -0.1788}, {-0.0784, 0.9308, 0.1476}, {0.0047, 0.6914, 0.3039}}};

static triple times(const matrix by, triple in) {
    triple out = {{0}};
    for (int i = 0; i < 9; i++)
        out.of[i / 3] += by[i / 3][i % 3] * in.of[i % 3];
    return out;
}

/* In Oklab, where 0.02 is about the least difference that shows. */
static triple seen(uint32_t colour, size_t vision) {
    static const matrix to_cones = {
        {0.41222, 0.53633, 0.05145}, {0.21190, 0.68070, 0.10740}, {0.08830, 0.28172, 0.62998}};
    static const matrix to_lab = {
        {0.21045, 0.79362, -0.00407}, {1.97800, -2.42859, 0.45059}, {0.02590, 0.78277, -0.80868}};
    triple light;
    for (int i = 0; i < 3; i++) {
        double level = (colour >> (16 - 8 * i) & 255) / 255.0;
        light.of[i] = level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
    }
    light = times(VISIONS[vision], light);
    for (int i = 0; i < 3; i++)
        light.of[i] = fmin(1, fmax(0, light.of[i]));
    light = times(to_cones, light);
    for (int i = 0; i < 3; i++)
        light.of[i] = cbrt(light.of[i]);
    return times(to_lab, light);
}

static double apart(uint32_t left, uint32_t right, size_t vision) {
    triple one = seen(left, vision), other = seen(right, vision);
    return hypot(hypot(one.of[0] - other.of[0], one.of[1] - other.of[1]), one.of[2] - other.of[2]);
}

static double least_apart(int first, int count, ms_view_ground ground, size_t vision) {
    double least = 1;
    for (int i = first; i < first + count; i++)
        for (int j = first; j < i; j++)
            least =
                fmin(least, apart(ms_view_colour(i, ground), ms_view_colour(j, ground), vision));
    return least;
}

static bool is_one_of_256(uint32_t colour) {
    bool in_cube = true;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t level = colour >> shift & 255;
        in_cube &= level == 0 || (level >= 95 && level % 40 == 15);
    }
    return in_cube || (colour == (colour & 255) * 0x010101 && (colour & 255) % 10 == 8);
}

static void palettes_suit_colour_blind_readers(void **state) {
    (void)state;
    for (ms_view_ground ground = MS_VIEW_ON_LIGHT; ground <= MS_VIEW_ON_DARK; ground++) {
        for (size_t vision = 0; vision < MS_COUNT(VISIONS); vision++) {
            assert_true(least_apart(0, 5, ground, vision) > 0.095);
            assert_true(least_apart(0, MS_VIEW_COLOURS, ground, vision) > 0.06);
            assert_true(least_apart(MS_VIEW_FIRST_OF_CLASSES, MS_VIEW_COLOURS, ground, vision) >
                        0.055);
        }
        assert_true(least_apart(0, MS_VIEW_ALL_COLOURS, ground, 0) > 0.06);
        for (int colour = 0; colour < MS_VIEW_ALL_COLOURS; colour++) {
            uint32_t full = ms_view_colour(colour, ground);
            assert_true(is_one_of_256(full) && is_one_of_256(ms_view_faint_colour(colour, ground)));
            assert_true(apart(full, ms_view_shade(MS_VIEW_HEAT, 0, ground), 0) > 0.15);
        }
    }
}

static double contrast(uint32_t colour, ms_view_ground ground, size_t vision) {
    return ground == MS_VIEW_ON_DARK ? seen(colour, vision).of[0] : -seen(colour, vision).of[0];
}

static void check_arm(ms_view_ramp ramp, ms_view_ground ground, double sign) {
    enum { STEPS = 20 };
    double first = contrast(ms_view_shade(ramp, sign * 1e-6, ground), ground, 0);
    double last = contrast(ms_view_shade(ramp, sign, ground), ground, 0);
    assert_true(last - first > 0.55);
    for (int step = 1; step <= STEPS; step++) {
        double here = sign * step / STEPS, before = here - sign / STEPS;
        uint32_t shade = ms_view_shade(ramp, here, ground);
        assert_near(contrast(shade, ground, 0), first + (last - first) * step / STEPS, 0.012);
        for (size_t vision = 0; vision < MS_COUNT(VISIONS); vision++)
            assert_true(contrast(shade, ground, vision) >
                        contrast(ms_view_shade(ramp, before, ground), ground, vision));
        uint32_t coarse = ms_view_coarse_shade(ramp, here, ground);
        assert_true(is_one_of_256(coarse));
        assert_near(contrast(coarse, ground, 0), contrast(shade, ground, 0), 0.1);
        assert_true(contrast(coarse, ground, 0) + 0.005 >=
                    contrast(ms_view_coarse_shade(ramp, before, ground), ground, 0));
    }
}

static void ramps_are_even_in_lightness(void **state) {
    (void)state;
    for (int ramp = 0; ms_view_ramp_name(ramp); ramp++)
        for (ms_view_ground ground = MS_VIEW_ON_LIGHT; ground <= MS_VIEW_ON_DARK; ground++) {
            check_arm((ms_view_ramp)ramp, ground, 1);
            check_arm((ms_view_ramp)ramp, ground, -1);
        }
    for (size_t vision = 0; vision < MS_COUNT(VISIONS); vision++)
        assert_true(apart(ms_view_shade(MS_VIEW_BLUE_RED, 0.5, MS_VIEW_ON_DARK),
                          ms_view_shade(MS_VIEW_BLUE_RED, -0.5, MS_VIEW_ON_DARK), vision) > 0.15);
}

enum { CELLS = 1000 };

/* Evenly from 0.2 to 0.7, after so many at -0.1. */
static ms_view_scale fit_correlations(ms_view_scale scale, int negatives) {
    double cells[CELLS];
    for (int i = 0; i < CELLS; i++)
        cells[i] = i < negatives ? -0.1 : 0.2 + 0.5 * (i - negatives) / (CELLS - 1 - negatives);
    assert_ok(ms_view_scale_fit(&scale, cells, CELLS, &context));
    return scale;
}

static void mostly_positive_cells_use_the_whole_scale(void **state) {
    (void)state;
    ms_view_scale scale = fit_correlations((ms_view_scale){.of_means = true}, 10);
    assert_int_equal(scale.ramp, MS_VIEW_HEAT);
    assert_near(ms_view_scale_intensity(&scale, 0.2), 0, 1e-6);
    assert_near(ms_view_scale_intensity(&scale, 0.45), 0.5, 0.02);
    assert_near(ms_view_scale_intensity(&scale, 0.7), 1, 0);
    assert_string_equal(ms_view_scale_label(&scale, 0).text, "≤0.21");
    assert_string_equal(ms_view_scale_label(&scale, 1).text, "≥0.69");

    scale = fit_correlations((ms_view_scale){.of_means = false}, 10);
    assert_near(ms_view_scale_intensity(&scale, -0.1), -0.1 / 0.69, 0.01);
    assert_string_equal(ms_view_scale_label(&scale, scale.ends.low).text, "-0.1");

    scale = fit_correlations((ms_view_scale){.diverging = true}, 400);
    assert_int_equal(scale.ramp, MS_VIEW_BLUE_RED);
    assert_near(ms_view_scale_intensity(&scale, -0.3), -ms_view_scale_intensity(&scale, 0.3), 0);
}

static void limits_are_the_ends_of_the_colour_bar(void **state) {
    (void)state;
    static const ms_view_range cases[] = {
        {0.3, 0.5}, {0, 1}, {-0.2, 0.8}, {-0.8, 0.2}, {-0.8, -0.2}};
    for (size_t i = 0; i < 4 * MS_COUNT(cases); i++) {
        ms_view_range wanted = cases[i / 4];
        ms_view_scale scale =
            fit_correlations((ms_view_scale){.spacing = i % 2 ? MS_VIEW_LINEAR : MS_VIEW_AUTOMATIC,
                                             .limits = {true, true, wanted.low, wanted.high},
                                             .diverging = i & 2},
                             100);
        assert_non_null(strstr(ms_view_scale_label(&scale, scale.ends.low).text,
                               ms_view_rough(wanted.low).text));
        assert_non_null(strstr(ms_view_scale_label(&scale, scale.ends.high).text,
                               ms_view_rough(wanted.high).text));
        assert_near(ms_view_scale_intensity(&scale, 9), scale.ends.high, 1e-6);
        assert_near(ms_view_scale_intensity(&scale, (wanted.low + wanted.high) / 2),
                    (scale.ends.low + scale.ends.high) / 2, 1e-6);
    }
}

static void only_a_full_picture_has_a_background(void **state) {
    (void)state;
    for (int is_full = 0; is_full < 2; is_full++) {
        double cells[CELLS] = {0};
        for (int i = 0; i < (is_full ? CELLS : CELLS / 3); i++)
            cells[i] = pow(1.01, i);
        ms_view_scale scale = {.spacing = MS_VIEW_LOG, .of_means = true};
        assert_ok(ms_view_scale_fit(&scale, cells, CELLS, &context));
        assert_int_equal(ms_view_scale_intensity(&scale, 1) > MS_VIEW_BACKGROUND, !is_full);
    }
}

/* As in a large sparse graph, where a few tiny clusters fit perfectly. */
static void the_silhouette_axis_fits_the_bulk(void **state) {
    (void)state;
    ms_view_band bands[40];
    for (int i = 0; i < 40; i++)
        bands[i] = (ms_view_band){
            .nodes = 100, .mean = i < 2 ? 0.9 : 0.01, .spread = {-0.8, 1}, .bulk = {-0.013, 0.071}};
    ms_view_range axis = ms_view_silhouette_axis(bands, 40);
    assert_near(axis.low, -0.02, 1e-12);
    assert_near(axis.high, 0.08, 1e-12);
    for (int i = 0; i < 40; i++)
        bands[i].nodes = 1;
    assert_true(ms_view_silhouette_axis(bands, 40).high >= 0.9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(palettes_suit_colour_blind_readers),
        cmocka_unit_test(ramps_are_even_in_lightness),
        cmocka_unit_test(mostly_positive_cells_use_the_whole_scale),
        cmocka_unit_test(limits_are_the_ends_of_the_colour_bar),
        cmocka_unit_test(only_a_full_picture_has_a_background),
        cmocka_unit_test(the_silhouette_axis_fits_the_bulk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
