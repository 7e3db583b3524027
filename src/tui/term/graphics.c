#include "tui/term/graphics.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tui/term/link.h"
#include "tui/term/theme.h"

enum { LEAST_CELL = 4, MOST_CELL = 128, MOST_PARAMETERS = 32 };
enum { HAS_SIXEL = 4, LEAST_REGISTERS = 2, MOST_REGISTERS = 256 };

/* That of a VT340, for a terminal that is said to have graphics and tells nothing. */
static const pixel_size USUAL_CELL = {10, 20};

static struct {
    ms_graphics wanted;
    bool asked, measuring;
    bool has_kitty, has_sixel;
    pixel_size told_cell, told_screen, cell; /* the last is the best that is known, or zeros */
    int registers;
} state;

const char *graphics_name(int kind) {
    return ms_setting_choice(ms_setting_named("graphics"), kind);
}

static bool begins(const char *text, const char *start) {
    return text && strncmp(text, start, strlen(start)) == 0;
}

/* tmux and screen take kitty's commands for a title, and tmux claims sixel whether or not the
 * terminal around it has any. */
static bool is_multiplexed(void) {
    const char *type = getenv("TERM");
    return getenv("TMUX") || getenv("STY") || begins(type, "tmux") || begins(type, "screen");
}

/* The Linux console prints part of a question that it does not know. */
static bool may_ask(void) {
    return theme_has_colours() && !begins(getenv("TERM"), "linux");
}

static const char *obstacle_to(ms_graphics wanted) {
    if (wanted == MS_GRAPHICS_BLOCKS)
        return NULL;
    if (!theme_has_colours())
        return "Pixels need a terminal with colours.";
    return is_multiplexed() && wanted != MS_GRAPHICS_SIXEL
               ? "tmux and screen show no kitty graphics."
               : NULL;
}

static bool is_cell(pixel_size size) {
    return MS_MIN(size.width, size.height) >= LEAST_CELL &&
           MS_MAX(size.width, size.height) <= MOST_CELL;
}

/* The kernel's pixels come last, since some terminals count their borders, and ssh may drop them.
 */
static void find_cell(void) {
    struct winsize size;
    state.cell = (pixel_size){0, 0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_col || !size.ws_row)
        size = (struct winsize){.ws_row = 1, .ws_col = 1};
    const pixel_size guesses[] = {
        {size.ws_xpixel / size.ws_col, size.ws_ypixel / size.ws_row},
        {state.told_screen.width / size.ws_col, state.told_screen.height / size.ws_row},
        state.told_cell};
    for (size_t i = 0; i < MS_COUNT(guesses); i++)
        if (is_cell(guesses[i]))
            state.cell = guesses[i];
}

ms_graphics graphics_in_use(void) {
    if (state.wanted != MS_GRAPHICS_AUTO)
        return state.wanted;
    if (!is_cell(state.cell) || !(state.has_kitty || state.has_sixel))
        return MS_GRAPHICS_BLOCKS;
    return state.has_kitty ? MS_GRAPHICS_KITTY : MS_GRAPHICS_SIXEL;
}

pixel_size graphics_cell(void) {
    if (graphics_in_use() == MS_GRAPHICS_BLOCKS)
        return (pixel_size){0, 0};
    return is_cell(state.cell) ? state.cell : USUAL_CELL;
}

/* Every terminal with graphics has 24-bit colour, whatever its TERM says. */
static void tell_theme(void) {
    if (graphics_in_use() != MS_GRAPHICS_BLOCKS)
        theme_set_direct();
}

static void ask_size(void) {
    link_say("\033[16t\033[14t");
    link_fence();
    state.measuring = true;
}

const char *graphics_choose(ms_graphics wanted) {
    const char *obstacle = obstacle_to(wanted);
    state.wanted = obstacle ? MS_GRAPHICS_BLOCKS : wanted;
    if (state.wanted != MS_GRAPHICS_BLOCKS && !state.asked && may_ask()) {
        state.asked = true;
        if (!is_multiplexed())
            link_say("\033_Gi=1,a=q,s=1,v=1,f=24;AAAA\033\\");
        link_say("\033[?1;1;0S");
        ask_size();
    }
    tell_theme();
    return wanted == MS_GRAPHICS_AUTO ? NULL : obstacle;
}

void graphics_start(ms_graphics wanted) {
    memset(&state, 0, sizeof state);
    state.registers = MOST_REGISTERS;
    find_cell();
    if (may_ask())
        link_say("\033]11;?\033\\");
    graphics_choose(wanted);
    if (may_ask() && !state.asked)
        link_fence();
}

void graphics_measure(void) {
    state.told_screen = (pixel_size){0, 0};
    if (state.has_kitty || state.has_sixel || graphics_in_use() != MS_GRAPHICS_BLOCKS)
        ask_size();
}

bool graphics_is_settled(void) {
    if (link_due() == 0)
        state.measuring = false;
    return !state.measuring;
}

int graphics_registers(void) {
    return state.registers;
}

/* "rgb:RRRR/GGGG/BBBB", with one to four digits in each. */
static bool hear_background(const char *text) {
    uint32_t colour = 0;
    const char *next = strchr(text, ':');
    for (int channel = 0; channel < 3; channel++) {
        size_t digits = next && *next ? strspn(++next, "0123456789abcdefABCDEF") : 0;
        if (digits < 1 || digits > 4)
            return false;
        unsigned long most = (1UL << 4 * digits) - 1;
        colour = colour << 8 | (uint32_t)((strtoul(next, NULL, 16) * 255 + most / 2) / most & 255);
        next += digits;
    }
    theme_set_ground(colour);
    return true;
}

/* Returns the byte that follows them. */
static char read_parameters(const char *text, int parameters[MOST_PARAMETERS]) {
    for (int i = 0;; i++, text++) {
        size_t digits = strspn(text, "0123456789");
        if (i < MOST_PARAMETERS && digits > 0)
            parameters[i] = (int)MS_MIN(strtol(text, NULL, 10), UINT16_MAX);
        text += digits;
        if (*text != ';')
            return *text;
    }
}

static void hear_report(const char *text) {
    int told[MOST_PARAMETERS] = {0};
    bool is_private = *text == '?';
    char kind = read_parameters(text + is_private, told);
    if (kind == 't' && told[0] == 6)
        state.told_cell = (pixel_size){told[2], told[1]};
    if (kind == 't' && told[0] == 4)
        state.told_screen = (pixel_size){told[2], told[1]};
    if (kind == 'S' && told[0] == 1 && told[1] == 0 && told[2] >= LEAST_REGISTERS)
        state.registers = MS_MIN(told[2], MOST_REGISTERS);
    if (kind != 'c' || !is_private)
        return;
    /* The first is the terminal's class, and the rest are what it can do. */
    for (int i = 1; i < MOST_PARAMETERS; i++)
        state.has_sixel |= told[i] == HAS_SIXEL;
    link_hear_fence();
    find_cell();
}

bool graphics_hear(const char *answer) {
    if (begins(answer, "]11;"))
        return hear_background(answer);
    ms_graphics used = graphics_in_use();
    pixel_size cell = graphics_cell();
    state.has_kitty |= begins(answer, "_Gi=1;OK");
    if (*answer == '[')
        hear_report(answer + 1);
    tell_theme();
    return used != graphics_in_use() || cell.width != graphics_cell().width ||
           cell.height != graphics_cell().height;
}
