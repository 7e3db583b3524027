/* Many dots as one image. A million take cairo seconds, and make an SVG file of 100 MB. */
#include <math.h>

#include "view/map/parts.h"

/* In pixels. A smaller dot is one pixel, and no fainter than this, so that an outlier shows. */
static const float LEAST_RADIUS = 0.75F, LEAST_OPACITY = 0.6F;

/* With an opacity from 0 to 256. Two channels at a time fit in a word. */
static uint32_t blend(uint32_t under, uint32_t over, uint32_t opacity) {
    const uint32_t pair = 0x00ff00ff;
    uint32_t low = (over & pair) * opacity + (under & pair) * (256 - opacity);
    uint32_t high = (over >> 8 & pair) * opacity + (under >> 8 & pair) * (256 - opacity);
    return (low >> 8 & pair) | (high & ~pair);
}

/* Its edge fades over one pixel. */
static void paint_dot(ms_map_image image, ms_map_point at, float radius, uint32_t colour) {
    int left = (int)MS_MAX(at.x - radius, 0), right = MS_MIN((int)(at.x + radius), image.width - 1);
    int top = (int)MS_MAX(at.y - radius, 0),
        bottom = MS_MIN((int)(at.y + radius), image.height - 1);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            float dx = (float)x + 0.5F - at.x, dy = (float)y + 0.5F - at.y;
            float cover = radius + 0.5F - sqrtf(dx * dx + dy * dy);
            uint32_t *pixel = &image.pixels[(size_t)y * (size_t)image.width + (size_t)x];
            *pixel = blend(*pixel, colour, (uint32_t)(256 * MS_MAX(0, MS_MIN(cover, 1))));
        }
}

void ms_map_paint(const ms_map *map, const ms_map_sight *sight, ms_view_ground ground,
                  ms_map_image image) {
    uint32_t colours[MS_MAP_NO_SHADE + 1];
    for (int shade = 0; shade <= MS_MAP_NO_SHADE; shade++)
        colours[shade] = 0xff000000 | ms_map_colour(map, (uint8_t)shade, ground, false);
    float radius = (float)(sight->dot_radius * MS_MIN(image.width, image.height));
    uint32_t opacity = (uint32_t)(256 * fmaxf(LEAST_OPACITY, radius / LEAST_RADIUS));
    int32_t count = sight->dots ? sight->visible : map->dot_count;
    for (int32_t i = 0; i < count; i++) {
        const ms_map_dot *dot = sight->dots ? &sight->dots[i] : &map->dots[i];
        ms_map_point at = sight->dots ? dot->at : ms_map_to_frame(sight, dot->at);
        if (!ms_map_is_in_frame(at))
            continue;
        at = (ms_map_point){at.x * (float)image.width, at.y * (float)image.height};
        if (radius >= LEAST_RADIUS) {
            paint_dot(image, at, radius, colours[dot->shade]);
            continue;
        }
        size_t x = (size_t)MS_MIN((int)at.x, image.width - 1);
        size_t y = (size_t)MS_MIN((int)at.y, image.height - 1);
        uint32_t *pixel = &image.pixels[y * (size_t)image.width + x];
        *pixel = blend(*pixel, colours[dot->shade], opacity);
    }
}
