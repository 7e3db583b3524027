/* Numbers read as strtod reads them, and written so that it reads them back. */
#include <float.h>
#include <stdio.h>

#include "base/random.h"
#include "dataset/cells.h"
#include "support/check.h"

enum { TRIALS = 60000, LONGEST = 5000 };

static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Digits follow the text, so that reading past its end would show. */
static bool parse(const char *text, double *value) {
    char padded[LONGEST + MS_PADDING];
    size_t length = strlen(text);
    snprintf(padded, sizeof padded, "%s", text);
    memset(padded + length, '7', MS_PADDING);
    return ms_parse_real(padded, length, '.', value);
}

static void check_parse(const char *text) {
    double value = 0;
    require(parse(text, &value), "%s is no number", text);
    require(bits_of(value) == bits_of(strtod(text, NULL)), "%s was read as %.17g", text, value);
}

static double draw(ms_random *random) {
    if (ms_random_below(random, 2))
        return ms_random_normal(random) * pow(10, ms_random_below(random, 9) - 6);
    uint64_t bits = ms_random_bits(random);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

static void parsing_equals_strtod(void **state) {
    (void)state;
    char words[] = "0 -0 -0.0 +1 .5 5. 1E5 1e+05 007 1e400 1e-400 4.9e-324 2.4703282292062327e-324 "
                   "2.4703282292062328e-324 1.7976931348623158e308 9007199254740993 0e999999999999 "
                   "18446744073709551616 0.0000000000000000000 9.9999999999999999999999 "
                   "1.00000000000000011102230246251565404236316680908203125";
    for (char *rest = words; rest;)
        check_parse(strsep(&rest, " "));
    ms_random random = ms_random_seeded(0, 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[LONGEST];
        double value = draw(&random);
        int digits = ms_random_below(&random, 24);
        snprintf(text, sizeof text, "%.*f", digits, value);
        check_parse(text);
        snprintf(text, sizeof text, "%.*g", digits, value);
        check_parse(text);
        /* Halfway between two doubles, cut off anywhere, is where a fast way goes wrong. */
        long double middle = ((long double)value + nextafter(value, 0)) / 2;
        snprintf(text, sizeof text, "%.*Lg", trial % 64 ? 16 + digits / 3 : 800, middle);
        check_parse(text);
    }
}

static void other_text_is_no_number(void **state) {
    (void)state;
    char words[] = "|-|.|+.|e5|1e|1e+|1.2.3|0x10|1 2|--1|1.5x|0.12345678901234567x|1,5|x.5|1.-5";
    double value = 0;
    for (char *rest = words; rest;)
        assert_false(parse(strsep(&rest, "|"), &value));
}

static void written_reals_read_back(void **state) {
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0.1, "0.1"},
                 {-2.5, "-2.5"},
                 {100, "100"},
                 {1e-5, "1e-5"},
                 {0.00025, "0.00025"},
                 {1.5e300, "1.5e300"},
                 {1e22, "1e22"},
                 {-INFINITY, "-Inf"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {DBL_MAX, "1.7976931348623157e308"}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        char text[MS_NUMBER_SIZE + 1];
        text[ms_format_real(cases[i].value, text)] = '\0';
        assert_string_equal(text, cases[i].text);
    }
    ms_random random = ms_random_seeded(1, 0);
    for (int trial = 0; trial < 3 * TRIALS; trial++) {
        char text[MS_NUMBER_SIZE + 1];
        double value = trial < 2098 ? ldexp(1, trial - 1074) : draw(&random);
        text[ms_format_real(value, text)] = '\0';
        require(strtod(text, NULL) == value, "%.17g was written as %s", value, text);
    }
}

static void cells_are_read_as_people_type_them(void **state) {
    (void)state;
    static const struct {
        char text[16 + MS_PADDING];
        ms_commas commas;
        ms_kind kind;
        double value;
    } cases[] = {{"0,25", MS_COMMAS_UNSEEN, MS_NUMBER, 0.25},
                 {"1,234", MS_COMMAS_UNSEEN, MS_WORD, NAN},
                 {"1,234", MS_COMMAS_DECIMAL, MS_NUMBER, 1.234},
                 {"-1.234,5", MS_COMMAS_DECIMAL, MS_NUMBER, -1234.5},
                 {"1,234,567.5", MS_COMMAS_GROUP, MS_NUMBER, 1234567.5},
                 {"12,34", MS_COMMAS_GROUP, MS_WORD, NAN},
                 {"−0.5", MS_COMMAS_UNSEEN, MS_NUMBER, -0.5},
                 {"12.5%", MS_COMMAS_UNSEEN, MS_NUMBER, 0.125},
                 {"TRUE", MS_COMMAS_UNSEEN, MS_NUMBER, 1},
                 {"-Inf", MS_COMMAS_UNSEEN, MS_NUMBER, -INFINITY},
                 {"NA", MS_COMMAS_UNSEEN, MS_MISSING, NAN},
                 {"Nan", MS_COMMAS_UNSEEN, MS_WORD, NAN},
                 {" ", MS_COMMAS_UNSEEN, MS_EMPTY, NAN}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        double value = 0;
        assert_int_equal(ms_cell_read(ms_cell_of(cases[i].text), cases[i].commas, &value),
                         cases[i].kind);
        if (isnan(cases[i].value))
            assert_true(isnan(value));
        else
            assert_near(value, cases[i].value, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parsing_equals_strtod),
                                       cmocka_unit_test(other_text_is_no_number),
                                       cmocka_unit_test(written_reals_read_back),
                                       cmocka_unit_test(cells_are_read_as_people_type_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
