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
#include "tui/term/graphics.h"
#include "tui/term/keyboard.h"
#include "tui/term/link.h"
#include "tui/term/pixels.h"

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
    keyboard_start();
    theme_start();
    /* The first frame clears the screen, of any question that a terminal has printed too. */
    refresh();
    graphics_start(graphics);
    return NULL;
}

static void leave_curses(void) {
    /* Answers that came later would be typed at the shell. */
    while (link_due() > 0 && terminal_ending() != SIGHUP)
        if (keyboard_read().kind == INPUT_NONE && link_due() > 0)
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
}

static bool has_bytes(int file) {
    int count = 0;
    return ioctl(file, FIONREAD, &count) == 0 && count > 0;
}

void terminal_wait(double seconds, bool for_input) {
    int keys = screen && for_input ? fileno(keyboard) : -1;
    if (keys >= 0)
        seconds = fmin(seconds, keyboard_escape_due() - ms_clock());
    /* A terminal that has hung up is always readable, with nothing to read. So, for an instant, is
     * one whose input has just been flushed: hence the second look. */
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

/* As the kernel would at Ctrl-C or Ctrl-Z, but that the terminal's answers are heard. */
static void drop_keys(void) {
    while (keyboard_read().kind != INPUT_NONE)
        continue;
}

static input_kind read_signals(void) {
    if (atomic_load(&raised[SIGINT]) || atomic_load(&raised[SIGTSTP]))
        drop_keys();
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

input terminal_read(void) {
    input_kind signalled = read_signals();
    input event = signalled != INPUT_NONE ? (input){.kind = signalled} : keyboard_read();
    if (event.kind != INPUT_KEY || event.key != PRESS_CONTROL('L'))
        return event;
    start_afresh();
    return (input){.kind = INPUT_REDRAW};
}
