/* Colours for the terminal at hand: 256, 8 or none, on a dark or a light background. */
#ifndef TUI_TERM_THEME_H
#define TUI_TERM_THEME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PEN_BOLD = 1, PEN_DIM = 2, PEN_REVERSE = 4, PEN_DEFAULT = -1 };

/* Colours are numbered as xterm numbers them. */
typedef struct pen {
    int16_t ink, paper;
    uint8_t style;
} pen;

typedef enum tone { PLAIN, STRONG, FAINT, RULE, ACCENT, SPREAD, KEY, GOOD, WARNING, BAD } tone;
typedef enum ground { GROUND_NONE, GROUND_BAR, GROUND_SELECTED } ground;

/* Call once curses has started. True if the terminal should be asked for its background. */
bool theme_start(void);
/* "dark", then "light", then NULL. */
const char *theme_name(int is_light);
void theme_set_light(bool light);
bool theme_is_light(void);
/* Whether it has 256 colours. */
bool theme_is_rich(void);
bool theme_is_unicode(void);
/* Makes the pen curses' own. */
void theme_use(pen chosen);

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
    bool diverging;
} heat;

/* The glyph and pen of a cell of two pixels. With few colours, it is a shade in the pen given. */
wchar_t theme_heat(heat upper, heat lower, pen *chosen);
/* A pen to write over a cell, in an ink that contrasts with it unless the pen has its own. */
pen theme_on_heat(pen over, heat under);

#endif
