#include "tui/term/terminal.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#include <modscope/support.h>

/* term.h takes the name of every capability as a macro. */
#undef tone

#include "tui/term/cells.h"
#include "tui/term/link.h"
#include "tui/term/picture.h"
#include "tui/term/pixels.h"

/* How long an Esc waits for the rest of a key's sequence, unless ESCDELAY says. It outlasts a
 * packet that TCP has to send again, which takes 200 ms and a round trip. */
enum { ESCAPE_MILLISECONDS = 300 };
/* The beginnings of the answers that are strings. */
enum { KEY_BACKGROUND = 0x7000, KEY_KITTY };
enum { ANSWER_SIZE = 128 };

static const int HANDLED[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static const int FATAL[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

/* Signal handlers need these, so they are the one terminal's and not an object's. */
static SCREEN *screen;
static FILE *keyboard;
static int keys_file;
static int wake_pipe[2] = {-1, -1};
static atomic_bool raised[NSIG];
static atomic_int ending;
static struct sigaction handled_before[MS_COUNT(HANDLED)], fatal_before[MS_COUNT(FATAL)];
static struct termios modes_before;
static char reset_sequence[256];

/* curses reports events that arrive together as one key, and hands them out last first. */
static MEVENT mouse_events[8];
static size_t mouse_count;

static void send_bytes(int file, const char *text, size_t length) {
    int saved = errno;
    ssize_t sent = write(file, text, length);
    (void)sent;
    errno = saved;
}

void terminal_wake(void) {
    send_bytes(wake_pipe[1], "", 1);
}

static void note_signal(int number) {
    if (number == SIGTERM || number == SIGHUP || number == SIGQUIT)
        atomic_store(&ending, number);
    atomic_store(&raised[number], true);
    terminal_wake();
}

static void restore_handlers(const int *numbers, const struct sigaction *before, size_t count) {
    for (size_t i = 0; i < count; i++)
        sigaction(numbers[i], &before[i], NULL);
}

/* Waits to be woken or, unless `keys` is negative, for that file. True if reading it would not
 * block. This is select because macOS cannot poll a terminal. */
static bool select_keys(int keys, double seconds) {
    fd_set watched;
    FD_ZERO(&watched);
    FD_SET(wake_pipe[0], &watched);
    if (keys >= 0)
        FD_SET(keys, &watched);
    int64_t microseconds = isinf(seconds) ? 0 : (int64_t)ceil(fmax(0, seconds) * 1e6);
    struct timeval limit = {(time_t)(microseconds / 1000000),
                            (suseconds_t)(microseconds % 1000000)};
    int ready = select(MS_MAX(wake_pipe[0], keys) + 1, &watched, NULL, NULL,
                       isinf(seconds) ? NULL : &limit);
    return keys >= 0 && (ready < 0 ? errno == EBADF : FD_ISSET(keys, &watched));
}

/* For a signal handler. The answer to a fence is the only one with a 'c' after a '?'. */
static void skip_fences(int count) {
    double until = ms_clock() + 1;
    bool in_report = false;
    for (char byte; count > 0 && ms_clock() < until;)
        if (select_keys(keys_file, until - ms_clock()) && read(keys_file, &byte, 1) == 1) {
            count -= in_report && byte == 'c';
            in_report = byte == '?' || (in_report && byte < '@');
        }
}

/* curses is not safe to call here, so its part is done by hand. */
static void crash(int number) {
    int fences = link_cut();
    send_bytes(STDOUT_FILENO, pixels_clearing(), strlen(pixels_clearing()));
    send_bytes(STDOUT_FILENO, reset_sequence, strlen(reset_sequence));
    skip_fences(fences);
    tcsetattr(STDOUT_FILENO, TCSANOW, &modes_before);
    restore_handlers(FATAL, fatal_before, MS_COUNT(FATAL));
    raise(number);
}

static void handle(const int *numbers, size_t count, void (*handler)(int),
                   struct sigaction *before) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < count; i++)
        sigaction(numbers[i], &action, before ? &before[i] : NULL);
}

static const char *capability(const char *name) {
    const char *text = tigetstr(name);
    return text && (intptr_t)text != -1 ? text : "";
}

static void prepare_keys(void) {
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
    if (!delay || !*delay)
        set_escdelay(ESCAPE_MILLISECONDS);
    for (size_t i = 0; i < MS_COUNT(extra); i++)
        if (key_defined(extra[i].sequence) == 0)
            define_key(extra[i].sequence, extra[i].key);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
}

/* A terminal too new to be known here understands what xterm does. NULL if it is known, and cannot
 * move its cursor. */
static const char *choose_type(void) {
    const char *const types[] = {getenv("TERM"), "xterm-256color", "xterm", "vt100"};
    for (size_t i = 0; i < MS_COUNT(types); i++) {
        int found;
        if (!types[i] || setupterm(types[i], STDOUT_FILENO, &found) != OK)
            continue;
        bool capable = *capability("cup");
        del_curterm(set_curterm(NULL));
        return capable ? types[i] : NULL;
    }
    return NULL;
}

static void close_files(void) {
    if (keyboard && keyboard != stdin)
        fclose(keyboard);
    keyboard = NULL;
    for (size_t end = 0; end < MS_COUNT(wake_pipe); end++) {
        if (wake_pipe[end] >= 0)
            close(wake_pipe[end]);
        wake_pipe[end] = -1;
    }
}

static bool open_wake_pipe(void) {
    if (pipe(wake_pipe) != 0)
        return false;
    for (size_t end = 0; end < MS_COUNT(wake_pipe); end++)
        if (fcntl(wake_pipe[end], F_SETFL, O_NONBLOCK) != 0 ||
            fcntl(wake_pipe[end], F_SETFD, FD_CLOEXEC) != 0)
            return false;
    return true;
}

const char *terminal_open(ms_graphics graphics) {
    if (!isatty(STDOUT_FILENO))
        return "standard output is not a terminal";
    const char *type = choose_type();
    if (!type)
        return "this terminal cannot move its cursor";
    keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    const char *obstacle = !keyboard || !open_wake_pipe() ? "there is no terminal to read keys from"
                           : MS_MAX(fileno(keyboard), wake_pipe[0]) >= FD_SETSIZE
                               ? "too many files are open"
                               : NULL;
    if (obstacle) {
        close_files();
        return obstacle;
    }
    keys_file = fileno(keyboard);
    tcgetattr(STDOUT_FILENO, &modes_before);
    /* Before curses starts, so that it installs no handlers of its own. */
    handle(HANDLED, MS_COUNT(HANDLED), note_signal, handled_before);
    handle(FATAL, MS_COUNT(FATAL), crash, fatal_before);
    /* The size comes from the terminal, even if a shell has exported what it once was. */
    use_env(FALSE);
    use_tioctl(TRUE);
    screen = newterm(type, stdout, keyboard);
    if (!screen) {
        terminal_close();
        terminal_release();
        return "curses cannot start";
    }
    snprintf(reset_sequence, sizeof reset_sequence, "%s%s%s%s%s",
             *capability("kmous") ? "\033[?1006;1000l" : "", "\033[m", capability("rmkx"),
             capability("rmcup"), capability("cnorm"));
    prepare_keys();
    theme_start();
    /* The first frame clears the screen, of any question that a terminal has printed too. */
    refresh();
    graphics_start(graphics);
    return NULL;
}

static input read_key(void);

static void leave_curses(void) {
    /* Answers that came later would be typed at the shell. */
    while (link_due() > 0 && terminal_ending() != SIGHUP)
        if (read_key().kind == INPUT_NONE && link_due() > 0)
            terminal_wait(link_due() - ms_clock(), true);
    pixels_clear();
    endwin();
    /* Leaving the alternate screen makes libvterm hide the cursor again, if curses ever saved it.
     */
    putp(capability("cnorm"));
    fflush(stdout);
}

void terminal_close(void) {
    if (screen) {
        leave_curses();
        delscreen(screen);
    }
    screen = NULL;
    picture_release();
    cells_release();
    restore_handlers(FATAL, fatal_before, MS_COUNT(FATAL));
    /* Requests to end stay harmless, for the program is ending and may have edits to save. */
    sigaction(SIGTSTP, &handled_before[1], NULL);
}

void terminal_release(void) {
    restore_handlers(HANDLED, handled_before, MS_COUNT(HANDLED));
    close_files();
    for (size_t i = 0; i < MS_COUNT(HANDLED); i++)
        atomic_store(&raised[HANDLED[i]], false);
    atomic_store(&ending, 0);
    link_reset();
    mouse_count = 0;
}

static bool has_bytes(int file) {
    int count = 0;
    return ioctl(file, FIONREAD, &count) == 0 && count > 0;
}

void terminal_wait(double seconds, bool for_input) {
    int keys = screen && for_input ? fileno(keyboard) : -1;
    /* A terminal that has hung up is always readable, with nothing to read. So, for an instant, is
     * one whose input Ctrl-C has just flushed: hence the second look. */
    if (select_keys(keys, seconds) && !has_bytes(keys) && select_keys(keys, 0) && !has_bytes(keys))
        atomic_store(&ending, SIGHUP);
    char drained[256];
    while (read(wake_pipe[0], drained, sizeof drained) > 0)
        continue;
}

int terminal_ending(void) {
    return atomic_load(&ending);
}

static void suspend(void) {
    leave_curses();
    signal(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
    handle((const int[]){SIGTSTP}, 1, note_signal, NULL);
    refresh();
}

static void start_afresh(void) {
    pixels_clear();
    cells_forget();
}

static void resize(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    start_afresh();
    graphics_measure();
}

static input_kind read_signals(void) {
    if (atomic_exchange(&raised[SIGINT], false))
        return INPUT_INTERRUPT;
    bool stopped = atomic_exchange(&raised[SIGTSTP], false);
    if (stopped)
        suspend();
    bool continued = atomic_exchange(&raised[SIGCONT], false);
    if (!atomic_exchange(&raised[SIGWINCH], false) && !stopped && !continued)
        return INPUT_NONE;
    resize();
    return INPUT_REDRAW;
}

/* The next byte of a sequence that has surely begun, so that waiting delays no key. */
static int next_in_sequence(void) {
    timeout(MS_MAX(get_escdelay(), ESCAPE_MILLISECONDS));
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

/* After an Esc, an answer or a key that curses does not know, whose bytes must not act as keys. */
static void read_sequence(char answer[ANSWER_SIZE]) {
    int byte = getch();
    if (byte != '[') {
        if (byte != ERR)
            ungetch(byte);
        return;
    }
    size_t length = 0;
    answer[length++] = '[';
    do {
        byte = next_in_sequence();
        if (length + 1 < ANSWER_SIZE)
            answer[length++] = (char)byte;
    } while (byte >= ' ' && byte < '@');
}

/* The next key, past any answers that change nothing on the screen. One that does is no key. */
static int next_key(void) {
    for (;;) {
        char answer[ANSWER_SIZE] = "";
        int key = getch();
        if (key == KEY_BACKGROUND || key == KEY_KITTY)
            read_string(key == KEY_KITTY ? "_G" : "]11;", answer);
        else if (key == PRESS_ESCAPE)
            read_sequence(answer);
        if (!*answer)
            return key;
        if (graphics_hear(answer))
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

static input read_key(void) {
    if (mouse_count > 0)
        return next_mouse_event();
    int key = next_key();
    if (key == ERR)
        return (input){.kind = INPUT_NONE};
    while (key == KEY_MOUSE && mouse_count < MS_COUNT(mouse_events) &&
           getmouse(&mouse_events[mouse_count]) == OK)
        mouse_count++;
    if (key == PRESS_CONTROL('L'))
        start_afresh();
    if (key == PRESS_CONTROL('L') || !translate(key))
        return (input){.kind = INPUT_REDRAW};
    return (input){.kind = INPUT_KEY, .key = translate(key)};
}

input terminal_read(void) {
    input_kind signalled = read_signals();
    return signalled != INPUT_NONE ? (input){.kind = signalled} : read_key();
}
