#include "tui/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#include <vterm.h>

#include "base/context.h"

/* Only a failing test ever waits this long. */
static double new_deadline(void) {
    const char *seconds = getenv("PTY_PATIENCE");
    return ms_clock() + (seconds ? strtod(seconds, NULL) : 120);
}

static struct {
    char folder[32];
    pid_t child;
    int status, master, width, height;
    double deadline;
    VTerm *terminal;
    VTermScreen *screen;
    bool alternate, hidden_cursor, mouse;
    char *output;
    size_t length, capacity;
    void (*take)(const char *bytes, size_t count);
    void (*written)(int x, int y, int width, int height);
} pty;

static void execute(const char *script) {
    static const char *const unset[] = {"NO_COLOR", "COLORFGBG", "LINES", "COLUMNS",
                                        "BASH_ENV", "COLORTERM", "TMUX",  "STY"};
    for (size_t i = 0; i < sizeof unset / sizeof *unset; i++)
        unsetenv(unset[i]);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    char *path = NULL;
    if (asprintf(&path, "%s:%s", TEST_BUILD, getenv("PATH")) > 0)
        setenv("PATH", path, 1);
    setenv("TERM", "xterm-256color", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("XDG_STATE_HOME", pty.folder, 1);
    execlp("bash", "bash", "-c", script, (char *)NULL);
    _exit(127);
}

void pty_shell(const char *command) {
    pid_t child = fork();
    if (child == 0)
        execute(command);
    int status = -1;
    require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "failed: %s", command);
}

static int write_ring(void) {
    FILE *file = fopen("ring.csv", "w");
    require(file, "cannot write the ring");
    fputs("source,target\n", file);
    for (int clique = 'a'; clique <= 'c'; clique++)
        for (int pair = 0; pair < 16; pair++)
            if (pair / 4 < pair % 4)
                fprintf(file, "%c%d,%c%d\n", clique, 1 + pair / 4, clique, 1 + pair % 4);
    fputs("a4,b1\nb4,c1\nc4,a1\n", file);
    return fclose(file);
}

int pty_set_up(void **state) {
    (void)state;
    memset(&pty, 0, sizeof pty);
    pty.master = -1;
    snprintf(pty.folder, sizeof pty.folder, "/tmp/modscope-XXXXXX");
    return mkdtemp(pty.folder) && chdir(pty.folder) == 0 ? write_ring() : -1;
}

void pty_hang_up(void) {
    if (pty.master >= 0)
        close(pty.master);
    pty.master = -1;
}

static bool has_sanitizer_report(void) {
    return pty.output && (strstr(pty.output, "Sanitizer") || strstr(pty.output, "runtime error"));
}

static void stop(void) {
    if (pty.child > 0) {
        kill(-pty.child, SIGKILL);
        waitpid(pty.child, NULL, 0);
    }
    pty_hang_up();
    if (has_sanitizer_report()) {
        fputs(pty.output, stderr);
        abort();
    }
    if (pty.terminal)
        vterm_free(pty.terminal);
    free(pty.output);
}

int pty_tear_down(void **state) {
    (void)state;
    stop();
    pty_shell("rm -r \"$XDG_STATE_HOME\"");
    return chdir("/");
}

static int note_property(VTermProp property, VTermValue *value, void *user) {
    (void)user;
    if (property == VTERM_PROP_ALTSCREEN)
        pty.alternate = value->boolean;
    if (property == VTERM_PROP_CURSORVISIBLE)
        pty.hidden_cursor = !value->boolean;
    if (property == VTERM_PROP_MOUSE)
        pty.mouse = value->number != VTERM_PROP_MOUSE_NONE;
    return 1;
}

static int note_damage(VTermRect cells, void *user) {
    (void)user;
    if (pty.written)
        pty.written(cells.start_col, cells.start_row, cells.end_col - cells.start_col,
                    cells.end_row - cells.start_row);
    return 1;
}

void pty_intercept(void (*take)(const char *bytes, size_t count),
                   void (*written)(int x, int y, int width, int height)) {
    pty.take = take;
    pty.written = written;
}

void pty_display(const char *bytes, size_t count) {
    vterm_input_write(pty.terminal, bytes, count);
}

void pty_cursor(int *x, int *y) {
    VTermPos place;
    vterm_state_get_cursorpos(vterm_obtain_state(pty.terminal), &place);
    *x = place.col;
    *y = place.row;
}

static void pass_reply(const char *bytes, size_t length, void *user) {
    (void)user;
    require(write(pty.master, bytes, length) == (ssize_t)length, "cannot reply");
}

static void set_size(int width, int height) {
    pty.width = width;
    pty.height = height;
    struct winsize size = {.ws_row = (unsigned short)height, .ws_col = (unsigned short)width};
    assert_int_equal(ioctl(pty.master, TIOCSWINSZ, &size), 0);
}

static void create_screen(int width, int height) {
    static const VTermScreenCallbacks callbacks = {.damage = note_damage,
                                                   .settermprop = note_property};
    pty.terminal = vterm_new(height, width);
    vterm_set_utf8(pty.terminal, 1);
    vterm_output_set_callback(pty.terminal, pass_reply, NULL);
    pty.screen = vterm_obtain_screen(pty.terminal);
    vterm_screen_enable_altscreen(pty.screen, 1);
    vterm_screen_set_callbacks(pty.screen, &callbacks, NULL);
    vterm_screen_reset(pty.screen, 1);
}

void pty_run(const char *script, int width, int height) {
    stop();
    pty.output = calloc(pty.capacity = 1, 1);
    pty.length = 0;
    pty.deadline = new_deadline();
    pty_intercept(pty_display, NULL);
    create_screen(width, height);
    pty.master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    require(pty.master >= 0 && !grantpt(pty.master) && !unlockpt(pty.master), "no pseudo-terminal");
    set_size(width, height);
    int slave = open(ptsname(pty.master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    require(slave >= 0 && (pty.child = fork()) >= 0, "cannot start the program");
    if (pty.child == 0) {
        setsid();
        ioctl(slave, TIOCSCTTY, 0);
        for (int file = 0; file < 3; file++)
            dup2(slave, file);
        execute(script);
    }
    close(slave);
}

void pty_open(const char *arguments) {
    char script[256];
    snprintf(script, sizeof script, "exec modscope %s", arguments);
    pty_run(script, 80, 24);
    pty_await("silhouette");
    pty_await("q quit");
}

void pty_open_ring(const char *arguments) {
    char all[128];
    snprintf(all, sizeof all, "ring.csv --method leiden %s", arguments);
    pty_open(all);
    pty_press("\r", " done ");
    pty_await("adjacency by cluster");
}

void pty_type(const char *keys) {
    pty.deadline = new_deadline();
    require(write(pty.master, keys, strlen(keys)) == (ssize_t)strlen(keys), "cannot type");
}

void pty_mouse(int button, int x, int y, bool down) {
    vterm_mouse_move(pty.terminal, y, x, VTERM_MOD_NONE);
    vterm_mouse_button(pty.terminal, button, down, VTERM_MOD_NONE);
}

void pty_resize(int width, int height) {
    /* libvterm does not survive a cursor that a resize has left outside. */
    static const char home[] = "\030\033[r\033[H\033[2J";
    vterm_input_write(pty.terminal, home, sizeof home - 1);
    vterm_set_size(pty.terminal, height, width);
    set_size(width, height);
}

void pty_signal(int number) {
    assert_int_equal(kill(pty.child, number), 0);
}

bool pty_poll(int milliseconds) {
    char bytes[1 << 16];
    if (poll(&(struct pollfd){pty.master, POLLIN, 0}, 1, milliseconds) != 1)
        return false;
    ssize_t count = read(pty.master, bytes, sizeof bytes);
    if (count <= 0) {
        usleep(1000);
        return false;
    }
    require(MS_RESERVE(pty.output, pty.capacity, pty.length + (size_t)count + 1), "out of memory");
    for (ssize_t i = 0; i < count; i++)
        if (bytes[i])
            pty.output[pty.length++] = bytes[i];
    pty.output[pty.length] = '\0';
    pty.take(bytes, (size_t)count);
    return true;
}

bool pty_has_ended(void) {
    if (pty.child > 0 && waitpid(pty.child, &pty.status, WNOHANG) == pty.child)
        pty.child = 0;
    return pty.child == 0;
}

static void give_up(const char *awaited) {
    for (int y = 0; y < pty.height; y++)
        print_error("|%s\n", pty_row(y));
    if (has_sanitizer_report())
        fprintf(stderr, "%s\n", pty.output + (pty.length > 8000 ? pty.length - 8000 : 0));
    require(false, "waited in vain for: %s", awaited);
}

void pty_read(const char *awaited) {
    bool ended = pty_has_ended();
    if ((!pty_poll(20) && ended) || ms_clock() > pty.deadline)
        give_up(awaited);
    /* A frame comes in several pieces, and a test should not look at half of one. */
    enum { MOST_PIECES = 32, BETWEEN_PIECES_MS = 3 };
    for (int piece = 0; piece < MOST_PIECES && pty_poll(BETWEEN_PIECES_MS);)
        piece++;
}

void pty_await(const char *text) {
    while (!pty_shows(text))
        pty_read(text);
}

void pty_await_gone(const char *text) {
    while (pty_shows(text))
        pty_read("the going of some text");
}

void pty_press(const char *keys, const char *text) {
    pty_type(keys);
    pty_await(text);
}

int pty_finish(void) {
    while (!pty_has_ended()) {
        pty_poll(20);
        if (ms_clock() > pty.deadline)
            give_up("the end");
    }
    while (pty_poll(0))
        continue;
    if (has_sanitizer_report())
        give_up("a clean end");
    return WIFSIGNALED(pty.status) ? 128 + WTERMSIG(pty.status) : WEXITSTATUS(pty.status);
}

bool pty_is_restored(void) {
    struct termios modes;
    return tcgetattr(pty.master, &modes) == 0 && modes.c_lflag & ECHO && modes.c_lflag & ICANON &&
           !pty.alternate && !pty.hidden_cursor && !pty.mouse;
}

static const char *text_of(int y, int from, int to) {
    static char text[4096];
    VTermRect row = {.start_row = y, .end_row = y + 1, .start_col = from, .end_col = to};
    text[vterm_screen_get_text(pty.screen, text, sizeof text - 1, row)] = '\0';
    return text;
}

const char *pty_row(int y) {
    return text_of(y, 0, pty.width);
}

bool pty_find(const char *text, int *x, int *y) {
    for (*y = 0; *y < pty.height; ++*y) {
        for (*x = 0; *x < pty.width && strstr(text_of(*y, *x, pty.width), text);)
            ++*x;
        if ((*x)-- > 0)
            return true;
    }
    return false;
}

bool pty_shows(const char *text) {
    int x, y;
    return pty_find(text, &x, &y);
}

static int number_of(const VTermColor *colour) {
    if (colour->type & VTERM_COLOR_DEFAULT_MASK)
        return -1;
    return VTERM_COLOR_IS_INDEXED(colour)
               ? colour->indexed.idx
               : PTY_RGB | colour->rgb.red << 16 | colour->rgb.green << 8 | colour->rgb.blue;
}

pty_cell pty_cell_at(int x, int y) {
    VTermScreenCell cell = {0};
    vterm_screen_get_cell(pty.screen, (VTermPos){y, x}, &cell);
    return (pty_cell){cell.chars[0], number_of(&cell.fg), number_of(&cell.bg), cell.attrs.reverse};
}

const char *pty_output(void) {
    return pty.output;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

const char *read_file(const char *path) {
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    if (!file)
        return NULL;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}
