/* The real program in a pseudo-terminal, with libvterm as the screen. There is one at a time, in a
 * fresh folder that is also its $XDG_STATE_HOME and the test's working directory. */
#ifndef TESTS_TUI_PTY_H
#define TESTS_TUI_PTY_H

#include "support/check.h"

#define PTY_TEST(name) cmocka_unit_test_setup_teardown(name, pty_set_up, pty_tear_down)
int pty_set_up(void **state);
int pty_tear_down(void **state);

#define UP "\033OA"
#define DOWN "\033OB"
#define RIGHT "\033OC"
#define LEFT "\033OD"
#define ESCAPE "\033"

/* Runs a bash script, with `modscope` on its PATH, as a UTF-8 xterm of 256 colours. */
void pty_run(const char *script, int width, int height);
/* Runs modscope itself at 80×24, and waits for its heatmap. */
void pty_open(const char *arguments);
/* Opens ring.csv, and runs leiden on it. The file is in every test's folder: the cliques a1-a4,
 * b1-b4 and c1-c4, with each one's fourth node tied to the next one's first. Q is 11/21. */
void pty_open_ring(const char *arguments);
void pty_type(const char *keys);
enum { BUTTON = 1, WHEEL_UP = 4, WHEEL_DOWN };
/* In cells from 0. */
void pty_mouse(int button, int x, int y, bool down);
void pty_resize(int width, int height);
void pty_signal(int number);
void pty_hang_up(void);

/* Takes in more output. Fails, showing the screen, after two minutes or $PTY_PATIENCE seconds. */
void pty_read(const char *awaited);
/* Takes in what there is within so many milliseconds, and says whether there was any. */
bool pty_poll(int milliseconds);
#define pty_until(condition)                                                                       \
    while (!(condition))                                                                           \
    pty_read(#condition)
void pty_await(const char *text);
void pty_await_gone(const char *text);
/* Types, and then waits for the text. */
void pty_press(const char *keys, const char *text);

bool pty_has_ended(void);
/* The exit status, or 128 plus the signal, once all output is in. */
int pty_finish(void);
/* Whether the terminal is as a shell expects to find it. */
bool pty_is_restored(void);

bool pty_shows(const char *text);
/* Where the text first stands, in cells. */
bool pty_find(const char *text, int *x, int *y);
/* Valid until the next call. */
const char *pty_row(int y);

/* For pty_pixels.c. Until the next pty_run, output goes to `take`, which passes on what is for
 * libvterm to pty_display. `written` hears of the cells that this writes or erases. */
void pty_intercept(void (*take)(const char *bytes, size_t count),
                   void (*written)(int x, int y, int width, int height));
void pty_display(const char *bytes, size_t count);
void pty_cursor(int *x, int *y);

enum { PTY_RGB = 1 << 24 };

typedef struct pty_cell {
    uint32_t glyph;
    int ink, paper; /* numbered as xterm numbers them, PTY_RGB | 0xRRGGBB, or -1 for the default */
    bool reverse;
} pty_cell;

pty_cell pty_cell_at(int x, int y);
/* Every byte that the program has sent. */
const char *pty_output(void);

void write_file(const char *path, const char *text);
/* Valid until the next call; NULL if there is no such file. */
const char *read_file(const char *path);
/* Runs a shell command beside the program, and requires it to succeed. */
void pty_shell(const char *command);

#endif
