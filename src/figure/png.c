/* By libpng, since cairo's own writer leaves out the resolution. */
#include <math.h>
#include <png.h>

#include <modscope/figure_options.h>

#include "figure/files.h"

static const double METRES_PER_INCH = 0.0254;

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    ms_output_write(png_get_io_ptr(png), bytes, size);
}

static void flush_nothing(png_structp png) {
    (void)png;
}

/* In place of libpng's own, which prints. With what it is given, only memory can run out. */
static void fail(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void write_image(png_structp png, png_infop info, cairo_surface_t *image, double dpi) {
    /* Most rows of a figure repeat the one above, so more effort gains little. */
    enum { EFFORT = 3 };
    png_uint_32 height = (png_uint_32)cairo_image_surface_get_height(image);
    png_uint_32 per_metre = (png_uint_32)lround(dpi / METRES_PER_INCH);
    png_set_IHDR(png, info, (png_uint_32)cairo_image_surface_get_width(image), height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, EFFORT);
    png_write_info(png, info);
    /* A pixel of cairo's is 0x00RRGGBB in the machine's order of bytes. */
    bool little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    png_set_filler(png, 0, little_endian ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    if (little_endian)
        png_set_bgr(png);
    size_t stride = (size_t)cairo_image_surface_get_stride(image);
    for (png_uint_32 row = 0; row < height; row++)
        png_write_row(png, cairo_image_surface_get_data(image) + row * stride);
    png_write_end(png, info);
}

static bool try_to_write(png_structp png, png_infop info, cairo_surface_t *image, double dpi) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_image(png, info, image, dpi);
    return true;
}

static ms_status encode(cairo_surface_t *image, double dpi, ms_output *output,
                        ms_context *context) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, output, write_bytes, flush_nothing);
    bool written = info && try_to_write(png, info, image, dpi);
    png_destroy_write_struct(&png, &info);
    return written ? MS_OK : MS_FAIL_MEMORY(context);
}

ms_status figure_write_png(const figure_paper *paper, ms_output *output, ms_context *context) {
    double scale = paper->dpi / MS_POINTS_PER_INCH;
    MS_TRY(ms_figure_check_pixels(paper->width, paper->height, paper->dpi, context));
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)lround(paper->width * scale), (int)lround(paper->height * scale));
    cairo_surface_set_device_scale(image, scale, scale);
    ms_status status = figure_paint(paper, image, NULL, context);
    if (status == MS_OK)
        status = encode(image, paper->dpi, output, context);
    cairo_surface_destroy(image);
    return status;
}
