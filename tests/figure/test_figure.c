/* Figures, as the program writes them in batch. */
#include <cairo.h>
#include <string.h>

#include "tui/pty.h"
#include "view/colours.h"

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
        assert_int_equal(colour_at(image, row + 0.5, -0.16), view_colour(row / 4));
        assert_int_equal(colour_at(image, row + 0.5, 13.5), view_colour(row / 4));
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
    assert_null(strstr(read_file("odd.svg"), "<b>"));
    assert_memory_equal(read_file("odd.PDF"), "%PDF", 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {PTY_TEST(blocks_lie_on_the_diagonal),
                                       PTY_TEST(any_name_and_any_partition_can_be_drawn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
