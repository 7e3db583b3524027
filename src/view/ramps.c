#include <math.h>

#include <modscope/palette.h>

#include "base/numeric.h"

enum { GROUNDS = 2, STOPS = 9, RUNGS = 12 };

/* From nothing to the most, on a light ground and on a dark one. The stops are at equal steps of
 * lightness in Oklab, and close enough to join with straight lines in sRGB. */
typedef struct arm {
    uint32_t stops[GROUNDS][STOPS];
    uint32_t rungs[GROUNDS][RUNGS]; /* among a terminal's 256 */
} arm;

static const arm HEAT = {
    {{0xfbf7e8, 0xf6d295, 0xfaa25c, 0xf16e58, 0xd34171, 0x9a3589, 0x632c7f, 0x382160, 0x181439},
     {0x171721, 0x352258, 0x62287e, 0x992e88, 0xd33b6e, 0xf26852, 0xff9b51, 0xffcd7b, 0xfdf9ba}},
    {{0xeeeeee, 0xeeeeee, 0xffd7af, 0xffaf5f, 0xff875f, 0xff5f5f, 0xd75f5f, 0xd7005f, 0xaf005f,
      0x870087, 0x5f005f, 0x00005f},
     {0x1c1c1c, 0x262626, 0x5f005f, 0x870087, 0xaf005f, 0xd7005f, 0xd75f5f, 0xff5f5f, 0xff875f,
      0xffaf5f, 0xffd787, 0xffffaf}}};
static const arm OCEAN = {
    {{0xf7f9e6, 0xc9e4ab, 0x83d099, 0x2fb7a0, 0x0095a2, 0x04739b, 0x16518d, 0x203173, 0x1b174f},
     {0x161721, 0x202b57, 0x1a487b, 0x016a8d, 0x008d93, 0x06b191, 0x61d07e, 0xb3e76c, 0xfbf984}},
    {{0xeeeeee, 0xeeeeee, 0xafd7af, 0x87d7af, 0x5fd7af, 0x5fafaf, 0x00afaf, 0x0087af, 0x005faf,
      0x005f87, 0x0000af, 0x000087},
     {0x1c1c1c, 0x262626, 0x000087, 0x0000af, 0x005f87, 0x005faf, 0x008787, 0x00af87, 0x5faf87,
      0x5fd787, 0xafd75f, 0xffff87}}};
static const arm GREY = {
    {{0xf7f7f7, 0xd7d7d7, 0xb8b8b8, 0x999999, 0x7c7c7c, 0x606060, 0x464646, 0x2d2d2d, 0x161616},
     {0x181818, 0x2f2f2f, 0x484848, 0x626262, 0x7d7d7d, 0x9a9a9a, 0xb7b7b7, 0xd6d6d6, 0xf5f5f5}},
    {{0xeeeeee, 0xe4e4e4, 0xc6c6c6, 0xb2b2b2, 0x9e9e9e, 0x8a8a8a, 0x767676, 0x626262, 0x4e4e4e,
      0x3a3a3a, 0x262626, 0x121212},
     {0x1c1c1c, 0x262626, 0x3a3a3a, 0x4e4e4e, 0x626262, 0x767676, 0x8a8a8a, 0x9e9e9e, 0xb2b2b2,
      0xc6c6c6, 0xdadada, 0xeeeeee}}};
static const arm RED = {
    {{0xffffff, 0xfbdecd, 0xf6bc9c, 0xf09771, 0xe96f49, 0xd34e37, 0xbc2729, 0x981626, 0x75051f},
     {0x181818, 0x452123, 0x73252a, 0x9d302f, 0xc83b2c, 0xe16235, 0xf88645, 0xfdb370, 0xffdbaa}},
    {{0xeeeeee, 0xeeeeee, 0xffd7d7, 0xffafaf, 0xff8787, 0xff875f, 0xff5f5f, 0xd75f5f, 0xd70000,
      0xaf0000, 0xaf0000, 0x870000},
     {0x1c1c1c, 0x262626, 0x5f0000, 0x870000, 0xaf0000, 0xd70000, 0xd70000, 0xd75f5f, 0xff5f5f,
      0xff875f, 0xffaf87, 0xffd7af}}};
static const arm BLUE = {
    {{0xffffff, 0xceeaf7, 0x9cd3f1, 0x74bae6, 0x4ca0dc, 0x3285c9, 0x1b6ab6, 0x175198, 0x11397b},
     {0x181818, 0x1f2e42, 0x214470, 0x275e96, 0x2779bc, 0x3797d5, 0x4bb5ec, 0x7ad3f5, 0xabeeff}},
    {{0xeeeeee, 0xeeeeee, 0xafd7ff, 0x87d7ff, 0x87afff, 0x5fafff, 0x5f87d7, 0x0087d7, 0x005fd7,
      0x005faf, 0x005f87, 0x0000af},
     {0x1c1c1c, 0x262626, 0x000087, 0x0000af, 0x005f87, 0x005fd7, 0x0087d7, 0x5f87d7, 0x5fafd7,
      0x5fafff, 0x87d7ff, 0xafd7ff}}};

/* However faint, an edge is not drawn as none: its colour starts this far along the arm, or at this
 * rung. The background is halfway there. */
static const double FAINTEST = 0.11;
enum { BACKGROUND_RUNG = 1, FAINTEST_RUNG };

const char *ms_view_ramp_name(int ramp) {
    static const char *const names[] = {"auto", "heat", "ocean", "grey", "blue-red", NULL};
    return names[MS_MIN((size_t)ramp, MS_COUNT(names) - 1)];
}

static const arm *arm_of(ms_view_ramp ramp, double intensity) {
    static const arm *const arms[][2] = {[MS_VIEW_ANY_RAMP] = {&HEAT, &BLUE},
                                         [MS_VIEW_HEAT] = {&HEAT, &BLUE},
                                         [MS_VIEW_OCEAN] = {&OCEAN, &RED},
                                         [MS_VIEW_GREYS] = {&GREY, &RED},
                                         [MS_VIEW_BLUE_RED] = {&RED, &BLUE}};
    return arms[ramp][intensity < 0];
}

static uint32_t blend(uint32_t from, uint32_t to, double share) {
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double low = from >> shift & 255, high = to >> shift & 255;
        colour |= (uint32_t)(low + share * (high - low) + 0.5) << shift;
    }
    return colour;
}

static double reach_of(double intensity) {
    return isnan(intensity) ? 0 : fmin(1, fabs(intensity));
}

uint32_t ms_view_shade(ms_view_ramp ramp, double intensity, ms_view_ground ground) {
    double reach = reach_of(intensity);
    if (reach == 0)
        return RED.stops[ground][0];
    if (ramp != MS_VIEW_BLUE_RED)
        reach = reach <= MS_VIEW_BACKGROUND ? FAINTEST / 2 : FAINTEST + (1 - FAINTEST) * reach;
    const uint32_t *stops = arm_of(ramp, intensity)->stops[ground];
    double place = reach * (STOPS - 1);
    int stop = MS_MIN((int)place, STOPS - 2);
    return blend(stops[stop], stops[stop + 1], place - stop);
}

uint32_t ms_view_coarse_shade(ms_view_ramp ramp, double intensity, ms_view_ground ground) {
    double reach = reach_of(intensity);
    int rung = MS_MIN(RUNGS - 1, FAINTEST_RUNG + (int)(reach * (RUNGS - FAINTEST_RUNG)));
    if (ramp == MS_VIEW_BLUE_RED)
        rung = (int)lround(reach * (RUNGS - 1));
    else if (reach <= MS_VIEW_BACKGROUND)
        rung = reach > 0 ? BACKGROUND_RUNG : 0;
    return arm_of(ramp, intensity)->rungs[ground][rung];
}

/* By the luma of Rec. 601. */
bool ms_view_is_bright(uint32_t colour) {
    return 299 * (colour >> 16 & 255) + 587 * (colour >> 8 & 255) + 114 * (colour & 255) > 128000;
}
