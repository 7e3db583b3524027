/* Every colour that stands for data, on the screen and in figures, as 0xRRGGBB. */
#ifndef MODSCOPE_PALETTE_H
#define MODSCOPE_PALETTE_H

#include <modscope/base.h>

typedef enum ms_view_ground { MS_VIEW_ON_LIGHT, MS_VIEW_ON_DARK } ms_view_ground;

/* Colours are numbered: those of clusters from 0, then a grey, and then as many again for the
 * classes that match no cluster. */
enum {
    MS_VIEW_COLOURS = 12,
    MS_VIEW_GREY = MS_VIEW_COLOURS,
    MS_VIEW_FIRST_OF_CLASSES,
    MS_VIEW_ALL_COLOURS = MS_VIEW_FIRST_OF_CLASSES + MS_VIEW_COLOURS
};

/* Each is one of a terminal's 256. */
MS_API uint32_t ms_view_colour(int32_t colour, ms_view_ground ground);
/* The same, part of the way to the ground. */
MS_API uint32_t ms_view_faint_colour(int32_t colour, ms_view_ground ground);

/* Lightness moves away from the ground in even steps along each ramp, so they also read in grey.
 * Negative values have a second arm, in another hue. */
typedef enum ms_view_ramp {
    MS_VIEW_ANY_RAMP, /* a scale chooses; anywhere else it is MS_VIEW_HEAT */
    MS_VIEW_HEAT,
    MS_VIEW_OCEAN,
    MS_VIEW_GREYS,
    MS_VIEW_BLUE_RED
} ms_view_ramp;

/* NULL past the last. */
MS_API const char *ms_view_ramp_name(int ramp);

/* The intensity of what is next to nothing. */
#define MS_VIEW_BACKGROUND 1e-9

/* At an intensity from -1 to 1. Any above the background's stands out from the ground, except on
 * MS_VIEW_BLUE_RED. */
MS_API uint32_t ms_view_shade(ms_view_ramp ramp, double intensity, ms_view_ground ground);
/* The same for a terminal with 256 colours. Its nearest ones would not keep their order. */
MS_API uint32_t ms_view_coarse_shade(ms_view_ramp ramp, double intensity, ms_view_ground ground);
/* Whether black shows better than white on a colour. */
MS_API bool ms_view_is_bright(uint32_t colour);

#endif
