/* The terminal: taking it over, giving it back, and all that arrives from it. */
#ifndef TUI_TERM_TERMINAL_H
#define TUI_TERM_TERMINAL_H

#include <modscope/settings.h>

/* Any other key is its byte. */
enum {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 27,
    PRESS_BACKSPACE = 127,
    PRESS_UP = 256,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_SHIFT_LEFT,
    PRESS_SHIFT_RIGHT,
    PRESS_HOME,
    PRESS_END,
    PRESS_DELETE,
    PRESS_BACK_TAB
};

#define PRESS_CONTROL(letter) ((letter)&31)

typedef enum input_kind {
    INPUT_NONE,
    INPUT_KEY,
    INPUT_BUTTON_DOWN,
    INPUT_BUTTON_UP,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
    INPUT_REDRAW, /* after a resize, say */
    INPUT_INTERRUPT
} input_kind;

typedef struct input {
    input_kind kind;
    int key, x, y;
} input;

/* NULL, or why there is no terminal to draw on. */
const char *terminal_open(ms_graphics graphics);
/* Gives it back, but goes on catching the signals to stop, and can still be waited on. */
void terminal_close(void);
/* Ends those too, once no thread will wake it. It can then be opened again. */
void terminal_release(void);

/* Sleeps until woken, or for so long, or with `for_input` until there is some or the terminal
 * hangs up. */
void terminal_wait(double seconds, bool for_input);
/* From any thread. */
void terminal_wake(void);
/* Waits only for the rest of an escape sequence. */
input terminal_read(void);
/* The signal that has asked the program to end, SIGHUP if the terminal has gone, or 0. */
int terminal_ending(void);

#endif
