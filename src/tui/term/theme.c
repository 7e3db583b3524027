#include "tui/term/theme.h"

#include <curses.h>
#include <langinfo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/view.h>

enum { CUBE = 16, GREYS = 232, BLACK = 16, WHITE = 231, TRUE_COLOURS = 1 << 24 };

static int colours;
static bool light, unicode;

bool theme_start(void) {
    const char *refusal = getenv("NO_COLOR"), *hint = getenv("COLORFGBG");
    if (!(refusal && *refusal) && has_colors() && start_color() == OK && use_default_colors() == OK)
        colours = COLORS;
    unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    const char *background = hint ? strrchr(hint, ';') : NULL;
    light = background && (strcmp(background, ";7") == 0 || strcmp(background, ";15") == 0);
    return theme_is_rich() && !background;
}

const char *theme_name(int is_light) {
    return is_light == 0 ? "dark" : is_light == 1 ? "light" : NULL;
}

void theme_set_light(bool is_light) {
    light = is_light;
}

bool theme_is_light(void) {
    return light;
}

bool theme_is_rich(void) {
    return colours >= 256;
}

bool theme_is_unicode(void) {
    return unicode;
}

/* A terminal with direct colour takes 0xRRGGBB in place of a number. */
static int curses_colour(int number) {
    if (colours < TRUE_COLOURS || number < CUBE)
        return number;
    if (number >= GREYS)
        return (8 + 10 * (number - GREYS)) * 0x010101;
    int colour = 0;
    for (int place = 36; place > 0; place /= 6) {
        int step = (number - CUBE) / place % 6;
        colour = colour << 8 | (step ? 55 + 40 * step : 0);
    }
    return colour;
}

void theme_use(pen chosen) {
    int pair = 0;
    if (colours >= 8 && (chosen.ink != PEN_DEFAULT || chosen.paper != PEN_DEFAULT))
        pair = alloc_pair(curses_colour(chosen.ink), curses_colour(chosen.paper));
    pair = MS_MAX(pair, 0);
    attr_t attributes = (chosen.style & PEN_BOLD ? A_BOLD : 0) |
                        (chosen.style & PEN_DIM ? A_DIM : 0) |
                        (chosen.style & PEN_REVERSE ? A_REVERSE : 0);
    (wattr_set)(stdscr, attributes, 0, &pair);
}

pen theme_pen(tone wanted) {
    static const struct {
        int16_t dark, light, basic;
        uint8_t style, basic_style;
    } tones[] = {
        [PLAIN] = {PEN_DEFAULT, PEN_DEFAULT, PEN_DEFAULT, 0, 0},
        [STRONG] = {PEN_DEFAULT, PEN_DEFAULT, PEN_DEFAULT, PEN_BOLD, PEN_BOLD},
        [FAINT] = {246, 242, PEN_DEFAULT, 0, 0},
        [RULE] = {240, 249, PEN_DEFAULT, 0, PEN_DIM},
        [ACCENT] = {74, 31, COLOR_CYAN, 0, 0},
        [SPREAD] = {24, 152, COLOR_CYAN, 0, PEN_DIM},
        [KEY] = {75, 26, COLOR_CYAN, PEN_BOLD, PEN_BOLD},
        [GOOD] = {78, 28, COLOR_GREEN, 0, 0},
        [WARNING] = {214, 130, COLOR_MAGENTA, 0, PEN_BOLD},
        [BAD] = {203, 160, COLOR_RED, 0, PEN_BOLD},
    };
    if (!theme_is_rich())
        return (pen){tones[wanted].basic, PEN_DEFAULT, tones[wanted].basic_style};
    pen chosen = {tones[wanted].dark, PEN_DEFAULT, tones[wanted].style};
    if (light)
        chosen.ink = tones[wanted].light;
    return chosen;
}

pen theme_on(pen over, ground under) {
    static const int16_t papers[][2] = {[GROUND_BAR] = {236, 254}, [GROUND_SELECTED] = {238, 252}};
    if (under == GROUND_NONE)
        return over;
    if (!theme_is_rich())
        return (pen){PEN_DEFAULT, PEN_DEFAULT, PEN_REVERSE};
    if (over.ink == PEN_DEFAULT)
        over.ink = light ? BLACK : 255;
    over.paper = papers[under][light];
    return over;
}

static ms_view_ground view_ground(void) {
    return light ? MS_VIEW_ON_LIGHT : MS_VIEW_ON_DARK;
}

/* Of a colour that is one of the 256. */
static int16_t number_of(uint32_t colour) {
    int blue = (int)(colour & 255), number = 0;
    if (colour == (uint32_t)blue * 0x010101 && blue % 10 == 8)
        return (int16_t)(GREYS + blue / 10);
    for (int shift = 16; shift >= 0; shift -= 8) {
        int channel = (int)(colour >> shift & 255);
        number = 6 * number + (channel ? (channel - 55) / 40 : 0);
    }
    return (int16_t)(CUBE + number);
}

pen theme_cluster(int32_t colour) {
    static const int16_t basic[] = {COLOR_BLUE, COLOR_YELLOW, COLOR_GREEN, COLOR_MAGENTA,
                                    COLOR_CYAN};
    if (colour < 0)
        return theme_pen(RULE);
    if (!theme_is_rich() && colour == MS_VIEW_GREY)
        return theme_pen(PLAIN);
    if (!theme_is_rich())
        return (pen){basic[(size_t)colour % MS_COUNT(basic)], PEN_DEFAULT, 0};
    return (pen){number_of(ms_view_colour(colour, view_ground())), PEN_DEFAULT, 0};
}

pen theme_cluster_faint(int32_t colour) {
    if (!theme_is_rich())
        return theme_cluster(colour);
    return (pen){number_of(ms_view_faint_colour(colour, view_ground())), PEN_DEFAULT, 0};
}

bool theme_has_colours(void) {
    return colours >= 8;
}

wchar_t theme_texture(int32_t colour, wchar_t solid) {
    if (colour < 0)
        return L' ';
    return colours >= 8 ? solid : L"█░▓▒"[colour % 4];
}

static uint32_t shade_of(heat at) {
    return ms_view_coarse_shade(at.diverging ? MS_VIEW_BLUE_RED : MS_VIEW_HEAT, at.intensity,
                                view_ground());
}

wchar_t theme_heat(heat upper, heat lower, pen *chosen) {
    if (!unicode)
        upper.intensity = lower.intensity = (upper.intensity + lower.intensity) / 2;
    if (theme_is_rich()) {
        *chosen = (pen){number_of(shade_of(upper)), number_of(shade_of(lower)), 0};
        return chosen->ink == chosen->paper ? L' ' : L'▀';
    }
    double intensity = (upper.intensity + lower.intensity) / 2, place = fabs(intensity) * 4;
    bool diverging = upper.diverging || intensity < 0;
    size_t shade = (size_t)(diverging ? round(place) : ceil(place));
    if (diverging)
        *chosen = (pen){intensity < 0 ? COLOR_BLUE : COLOR_RED, PEN_DEFAULT, 0};
    return (intensity < 0 && colours < 8 ? L" --==" : L" ░▒▓█")[shade];
}

pen theme_on_heat(pen over, heat under) {
    if (!theme_is_rich())
        return over;
    over.paper = number_of(shade_of(under));
    if (over.ink == PEN_DEFAULT)
        over.ink = ms_view_is_bright(shade_of(under)) ? BLACK : WHITE;
    return over;
}
