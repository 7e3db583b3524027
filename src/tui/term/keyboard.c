#include "tui/term/keyboard.h"

#include <curses.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/support.h>

#include "tui/term/graphics.h"
#include "tui/term/link.h"

/* How long an Esc waits for the rest of a key's sequence, unless ESCDELAY says. It outlasts a
 * packet that TCP has to send again, which takes 200 ms and a round trip. */
enum { ESCAPE_MILLISECONDS = 300 };
/* curses does the first part of that waiting, in which nothing can be drawn. */
enum { BLOCKING_MILLISECONDS = 5 };
/* The beginnings of the answers that are strings. */
enum { KEY_BACKGROUND = 0x7000, KEY_KITTY };
enum { ANSWER_SIZE = 128 };

/* curses reports events that arrive together as one key, and hands them out last first. */
static MEVENT mouse_events[8];
static size_t mouse_count;

static int escape_milliseconds;
static double escape_due = INFINITY;

void keyboard_start(void) {
    static const struct {
        const char *sequence;
        int key;
    } extra[] = {{"\033[A", KEY_UP},           {"\033[B", KEY_DOWN}, {"\033[C", KEY_RIGHT},
                 {"\033[D", KEY_LEFT},         {"\033[H", KEY_HOME}, {"\033[F", KEY_END},
                 {"\033]11;", KEY_BACKGROUND}, {"\033_G", KEY_KITTY}};
    cbreak();
    /* Or else Ctrl-C and Ctrl-Z would cut an image short, and lose the terminal's answers. */
    noqiflush();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    /* curses has read the variable itself. */
    const char *delay = getenv("ESCDELAY");
    escape_milliseconds = delay && *delay ? get_escdelay() : ESCAPE_MILLISECONDS;
    set_escdelay(MS_MIN(escape_milliseconds, BLOCKING_MILLISECONDS));
    escape_due = INFINITY;
    mouse_count = 0;
    for (size_t i = 0; i < MS_COUNT(extra); i++)
        if (key_defined(extra[i].sequence) == 0)
            define_key(extra[i].sequence, extra[i].key);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
}

/* The next byte of a sequence that has surely begun, so that waiting delays no key. */
static int next_in_sequence(void) {
    timeout(MS_MAX(escape_milliseconds, ESCAPE_MILLISECONDS));
    int byte = getch();
    nodelay(stdscr, TRUE);
    return byte;
}

/* The rest of a string, up to its ending. */
static void read_string(const char *beginning, char answer[ANSWER_SIZE]) {
    size_t length = (size_t)snprintf(answer, ANSWER_SIZE, "%s", beginning);
    for (int byte; (byte = next_in_sequence()) != ERR && byte != '\a' && byte != '\\';)
        if (length + 1 < ANSWER_SIZE && byte != PRESS_ESCAPE)
            answer[length++] = (char)byte;
}

static input next_mouse_event(void) {
    MEVENT event = mouse_events[--mouse_count];
    input_kind kind = event.bstate & BUTTON1_PRESSED    ? INPUT_BUTTON_DOWN
                      : event.bstate & BUTTON1_RELEASED ? INPUT_BUTTON_UP
                      : event.bstate & BUTTON4_PRESSED  ? INPUT_WHEEL_UP
                      : event.bstate & BUTTON5_PRESSED  ? INPUT_WHEEL_DOWN
                                                        : INPUT_REDRAW;
    return (input){.kind = kind, .x = event.x, .y = event.y};
}

/* The rest of an answer or a key that curses does not know, whose bytes must not act as keys. */
static void read_sequence(const char *beginning, char answer[ANSWER_SIZE]) {
    size_t length = (size_t)snprintf(answer, ANSWER_SIZE, "%s", beginning);
    for (int byte = length > 1 ? answer[length - 1] : ' '; byte >= ' ' && byte < '@';) {
        byte = next_in_sequence();
        if (length + 1 < ANSWER_SIZE)
            answer[length++] = (char)byte;
    }
}

/* What an Esc and this byte begin: a key that came in pieces, an answer, or Esc itself. */
static int read_after_escape(int byte, char answer[ANSWER_SIZE]) {
    enum { IS_A_BEGINNING = -1, LONGEST_KEY = 16, OLD_MOUSE_BYTES = 3 };
    char sequence[LONGEST_KEY] = {PRESS_ESCAPE};
    size_t length = 1;
    /* These begin only answers, so with none awaited they are keys, and nothing is waited for. */
    bool is_a_key = (byte == ']' || byte == '_') && link_due() == 0;
    int key = is_a_key ? 0 : IS_A_BEGINNING;
    while (key == IS_A_BEGINNING && byte > 0 && byte < PRESS_UP && length + 1 < LONGEST_KEY) {
        sequence[length++] = (char)byte;
        key = key_defined(sequence);
        byte = key == IS_A_BEGINNING ? next_in_sequence() : ERR;
    }
    if (byte != ERR)
        ungetch(byte);
    /* Only curses can make out a click, so one that came in pieces is dropped. */
    for (int i = 0; key == KEY_MOUSE && sequence[length - 1] == 'M' && i < OLD_MOUSE_BYTES; i++)
        next_in_sequence();
    if (key > 0 && key != KEY_MOUSE)
        return key;
    if (sequence[1] == '[')
        read_sequence(sequence + 1, answer);
    while (!*answer && length > 1)
        ungetch((unsigned char)sequence[--length]);
    return PRESS_ESCAPE;
}

/* As getch, but that a lone Esc is held back, and is KEY_REFRESH at first. */
static int read_code(char answer[ANSWER_SIZE]) {
    bool was_held = isfinite(escape_due);
    int key = was_held ? PRESS_ESCAPE : getch();
    if (key != PRESS_ESCAPE)
        return key;
    if (!was_held)
        escape_due = ms_clock() + (escape_milliseconds - BLOCKING_MILLISECONDS) / 1000.0;
    int byte = getch();
    if (byte == ERR && ms_clock() < escape_due)
        return was_held ? ERR : KEY_REFRESH;
    escape_due = INFINITY;
    return read_after_escape(byte, answer);
}

/* The next key, past any answers that change nothing on the screen. One that does is no key. */
static int next_key(void) {
    for (;;) {
        char answer[ANSWER_SIZE] = "";
        bool was_held = isfinite(escape_due);
        int key = read_code(answer);
        if (key == KEY_BACKGROUND || key == KEY_KITTY)
            read_string(key == KEY_KITTY ? "_G" : "]11;", answer);
        if (!*answer)
            return key;
        if (graphics_hear(answer) || was_held)
            return KEY_REFRESH;
    }
}

static int translate(int key) {
    static const int pairs[][2] = {{KEY_UP, PRESS_UP},
                                   {KEY_DOWN, PRESS_DOWN},
                                   {KEY_LEFT, PRESS_LEFT},
                                   {KEY_RIGHT, PRESS_RIGHT},
                                   {KEY_PPAGE, PRESS_PAGE_UP},
                                   {KEY_NPAGE, PRESS_PAGE_DOWN},
                                   {KEY_SR, PRESS_PAGE_UP},
                                   {KEY_SF, PRESS_PAGE_DOWN},
                                   {KEY_SLEFT, PRESS_SHIFT_LEFT},
                                   {KEY_SRIGHT, PRESS_SHIFT_RIGHT},
                                   {KEY_HOME, PRESS_HOME},
                                   {KEY_END, PRESS_END},
                                   {KEY_DC, PRESS_DELETE},
                                   {KEY_BTAB, PRESS_BACK_TAB},
                                   {KEY_ENTER, PRESS_ENTER},
                                   {'\r', PRESS_ENTER},
                                   {KEY_BACKSPACE, PRESS_BACKSPACE},
                                   {'\b', PRESS_BACKSPACE},
                                   {KEY_F(1), '?'}};
    for (size_t i = 0; i < MS_COUNT(pairs); i++)
        if (pairs[i][0] == key)
            return pairs[i][1];
    return key < PRESS_UP ? key : 0;
}

double keyboard_escape_due(void) {
    return escape_due;
}

input keyboard_read(void) {
    if (mouse_count > 0)
        return next_mouse_event();
    int key = next_key();
    if (key == ERR)
        return (input){.kind = INPUT_NONE};
    while (key == KEY_MOUSE && mouse_count < MS_COUNT(mouse_events) &&
           getmouse(&mouse_events[mouse_count]) == OK)
        mouse_count++;
    if (!translate(key))
        return (input){.kind = INPUT_REDRAW};
    return (input){.kind = INPUT_KEY, .key = translate(key)};
}
