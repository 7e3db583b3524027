/* The colours were searched for among a terminal's 256, to be as far apart in Oklab as they can be
 * with full colour vision and without each kind of cone. The first are the furthest apart. Each
 * table is for a light ground and then for a dark one, and a cluster keeps its hue on both. */
#include <modscope/palette.h>

uint32_t ms_view_colour(int32_t colour, ms_view_ground ground) {
    static const uint32_t colours[][MS_VIEW_ALL_COLOURS] = {
        {0x0087ff, 0xff8700, 0x00875f, 0xaf5faf, 0xffd700, 0xafafff, 0x005f87, 0xaf0000, 0x87af5f,
         0xaf87af, 0x00d7d7, 0xaf5f00, 0x878787, 0xaf8700, 0xd787d7, 0xaf5f5f, 0xffafd7, 0x0087af,
         0xafd787, 0x875f00, 0x005f5f, 0x87d7ff, 0x5f5faf, 0xafaf87, 0x00afaf},
        {0x0087ff, 0xd75f00, 0x00d787, 0xff87d7, 0xffd700, 0xafafff, 0x0087af, 0xaf5f5f, 0x87af5f,
         0xaf5fd7, 0x00ffff, 0xff8700, 0x878787, 0x5fafd7, 0xd78787, 0x878700, 0x5f5faf, 0xffaf5f,
         0x87d7ff, 0x8787d7, 0x5f5f00, 0x005f87, 0xafffaf, 0x00875f, 0xafd7af}};
    return colours[ground][colour];
}

uint32_t ms_view_faint_colour(int32_t colour, ms_view_ground ground) {
    static const uint32_t colours[][MS_VIEW_GREY + 1] = {
        {0xafd7ff, 0xffd7af, 0x87d7af, 0xd7afd7, 0xffffaf, 0xd7d7ff, 0x87afd7, 0xd7afaf, 0xd7d7af,
         0xffd7ff, 0xafffff, 0xd7af87, 0xd0d0d0},
        {0x005faf, 0x870000, 0x00875f, 0x875f87, 0x875f00, 0x5f5f87, 0x005f87, 0x870000, 0x5f5f00,
         0x5f0087, 0x008787, 0xaf5f00, 0x4e4e4e}};
    return colours[ground][colour < MS_VIEW_GREY ? colour : MS_VIEW_GREY];
}
