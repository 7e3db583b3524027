#include "tui/term/theme.h"

#include <ctype.h>
#include <curses.h>
#include <langinfo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/view.h>

enum { CUBE = 16, GREYS = 232, BLACK = 16, WHITE = 231, DIRECT_COLOURS = 1 << 24 };

static const uint32_t USUAL_GROUNDS[] = {0x101012, 0xffffff};

static int colours;
static bool light, light_is_told, unicode;
static bool has_ground;
static uint32_t own_ground;

/* GNU screen passes COLORTERM on from the terminal around it, and has only 256 colours itself. */
static bool claims_direct_colour(void) {
    const char *claim = getenv("COLORTERM");
    if (claim && !getenv("STY") && (strcmp(claim, "truecolor") == 0 || strcmp(claim, "24bit") == 0))
        return true;
    return tigetflag("RGB") > 0 || tigetflag("Tc") > 0;
}

void theme_start(void) {
    const char *refusal = getenv("NO_COLOR"), *hint = getenv("COLORFGBG");
    colours = 0;
    if (!(refusal && *refusal) && has_colors() && start_color() == OK && use_default_colors() == OK)
        colours = claims_direct_colour() ? DIRECT_COLOURS : COLORS;
    unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    const char *background = hint ? strrchr(hint, ';') : NULL;
    light = background && (strcmp(background, ";7") == 0 || strcmp(background, ";15") == 0);
    light_is_told = background && isdigit((unsigned char)background[1]);
    has_ground = false;
}

const char *theme_name(int is_light) {
    return is_light == 0 ? "dark" : is_light == 1 ? "light" : NULL;
}

void theme_set_light(bool is_light) {
    light = is_light;
    light_is_told = true;
}

bool theme_is_light(void) {
    return light;
}

void theme_set_ground(uint32_t colour) {
    own_ground = colour;
    has_ground = true;
    if (!light_is_told)
        light = ms_view_is_bright(colour);
}

bool theme_has_own_ground(void) {
    return has_ground && ms_view_is_bright(own_ground) == light;
}

uint32_t theme_ground(void) {
    return theme_has_own_ground() ? own_ground : USUAL_GROUNDS[light];
}

bool theme_is_rich(void) {
    return colours >= 256;
}

bool theme_is_direct(void) {
    return colours >= DIRECT_COLOURS;
}

void theme_set_direct(void) {
    colours = DIRECT_COLOURS;
}

bool theme_is_unicode(void) {
    return unicode;
}

void theme_use(pen chosen) {
    int pair = 0;
    if (colours >= 8 && (chosen.ink != PEN_DEFAULT || chosen.paper != PEN_DEFAULT))
        pair = alloc_pair(chosen.ink, chosen.paper);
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

/* The cube's levels are 0 and then 95 to 255 by 40, and the greys are 8 to 238 by 10. */
int32_t theme_rgb(uint32_t colour) {
    if (theme_is_direct())
        return (int32_t)colour | PEN_RGB;
    int channels[] = {(int)(colour >> 16), (int)(colour >> 8 & 255), (int)(colour & 255)};
    int grey = MS_MIN(MS_MAX((channels[0] + channels[1] + channels[2]) / 3 - 3, 0) / 10, 23);
    int number = 0, off_cube = 0, off_grey = 0;
    for (size_t i = 0; i < MS_COUNT(channels); i++) {
        int step = channels[i] < 48 ? 0 : MS_MAX(1, (channels[i] - 35) / 40);
        number = 6 * number + step;
        off_cube += abs(channels[i] - (step ? 55 + 40 * step : 0));
        off_grey += abs(channels[i] - (8 + 10 * grey));
    }
    return off_grey < off_cube ? GREYS + grey : CUBE + number;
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
    return (pen){theme_rgb(ms_view_colour(colour, view_ground())), PEN_DEFAULT, 0};
}

pen theme_cluster_faint(int32_t colour) {
    if (!theme_is_rich())
        return theme_cluster(colour);
    return (pen){theme_rgb(ms_view_faint_colour(colour, view_ground())), PEN_DEFAULT, 0};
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
    return (theme_is_direct() ? ms_view_shade : ms_view_coarse_shade)(at.ramp, at.intensity,
                                                                      view_ground());
}

wchar_t theme_heat(heat upper, heat lower, pen *chosen) {
    if (!unicode)
        upper.intensity = lower.intensity = (upper.intensity + lower.intensity) / 2;
    if (theme_is_rich()) {
        *chosen = (pen){theme_rgb(shade_of(upper)), theme_rgb(shade_of(lower)), 0};
        return chosen->ink == chosen->paper ? L' ' : L'▀';
    }
    double intensity = (upper.intensity + lower.intensity) / 2, place = fabs(intensity) * 4;
    bool diverging = upper.ramp == MS_VIEW_BLUE_RED || intensity < 0;
    size_t shade = (size_t)(diverging ? round(place) : ceil(place - 4 * MS_VIEW_BACKGROUND));
    if (diverging)
        *chosen = (pen){intensity < 0 ? COLOR_BLUE : COLOR_RED, PEN_DEFAULT, 0};
    return (intensity < 0 && colours < 8 ? L" --==" : L" ░▒▓█")[shade];
}

pen theme_on_heat(pen over, heat under) {
    if (!theme_is_rich())
        return over;
    over.paper = theme_rgb(shade_of(under));
    if (over.ink == PEN_DEFAULT)
        over.ink = ms_view_is_bright(shade_of(under)) ? BLACK : WHITE;
    return over;
}
