/* Colours for the terminal at hand: 24 bits, 256, 8 or none, on a dark or a light background. */
#ifndef TUI_TERM_THEME_H
#define TUI_TERM_THEME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <modscope/palette.h>

enum { PEN_BOLD = 1, PEN_DIM = 2, PEN_REVERSE = 4, PEN_DEFAULT = -1, PEN_RGB = 1 << 24 };

/* Colours are numbered as xterm numbers them, or come from theme_rgb. */
typedef struct pen {
    int32_t ink, paper;
    uint8_t style;
} pen;

typedef enum tone { PLAIN, STRONG, FAINT, RULE, ACCENT, SPREAD, KEY, GOOD, WARNING, BAD } tone;
typedef enum ground { GROUND_NONE, GROUND_BAR, GROUND_SELECTED } ground;

/* Call once curses has started. */
void theme_start(void);
/* "dark", then "light", then NULL. */
const char *theme_name(int is_light);
void theme_set_light(bool light);
bool theme_is_light(void);
/* The background, as 0xRRGGBB. It is the terminal's own if that is known and as light as the theme,
 * and otherwise a usual one. */
void theme_set_ground(uint32_t colour);
uint32_t theme_ground(void);
bool theme_has_own_ground(void);
/* Whether it has 256 colours or more, and whether it has 24 bits of colour. */
bool theme_is_rich(void);
bool theme_is_direct(void);
void theme_set_direct(void);
bool theme_is_unicode(void);
/* Makes the pen curses' own. */
void theme_use(pen chosen);

/* An ink or a paper for a rich terminal: this 0xRRGGBB, or the nearest of 256 colours. */
int32_t theme_rgb(uint32_t colour);
pen theme_pen(tone wanted);
pen theme_on(pen over, ground under);
/* Of a colour of view/colours.h, or of none if negative. */
pen theme_cluster(int32_t colour);
/* The same, part of the way to the background, where there are 256 colours. */
pen theme_cluster_faint(int32_t colour);
bool theme_has_colours(void);
/* `solid`, or where there are no colours, a texture that stands for this one. */
wchar_t theme_texture(int32_t colour, wchar_t solid);

/* A place on a colour ramp: see ms_view_scale_intensity. */
typedef struct heat {
    double intensity;
    ms_view_ramp ramp;
} heat;

/* The glyph and pen of a cell of two pixels. With few colours, it is a shade in the pen given. */
wchar_t theme_heat(heat upper, heat lower, pen *chosen);
/* A pen to write over a cell, in an ink that contrasts with it unless the pen has its own. */
pen theme_on_heat(pen over, heat under);

#endif
