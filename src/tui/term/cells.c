#include "tui/term/cells.h"

#include <curses.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "tui/term/link.h"

enum { MOST_GLYPHS = 5 };

typedef struct frame_cell {
    wchar_t glyphs[MOST_GLYPHS]; /* a character and its accents; none in a wide one's right half */
    pen chosen;
    bool reserved;
} frame_cell;

static const frame_cell EMPTY = {{L' '}, {PEN_DEFAULT, PEN_DEFAULT, 0}, false};

static struct {
    int width, height;
    frame_cell *wanted, *shown;
    bool sent_direct;
    bool known; /* the screen is as `shown` says */
    int cursor_x, cursor_y;
    int next_row, rows_left; /* to be searched for shades */
} frame;

void cells_release(void) {
    free(frame.wanted);
    memset(&frame, 0, sizeof frame);
}

static void empty(frame_cell *cells) {
    for (int i = 0; i < frame.width * frame.height; i++)
        cells[i] = EMPTY;
}

void cells_begin(void) {
    if (frame.width != COLS || frame.height != LINES) {
        size_t count = (size_t)COLS * (size_t)LINES;
        cells_release();
        if (!(frame.wanted = ms_allocate(2 * count, sizeof(frame_cell))))
            return;
        frame.shown = frame.wanted + count;
        frame.width = COLS;
        frame.height = LINES;
    }
    empty(frame.wanted);
}

static frame_cell *cell_at(int x, int y) {
    bool inside = x >= 0 && x < frame.width && y >= 0 && y < frame.height;
    return inside ? &frame.wanted[y * frame.width + x] : NULL;
}

static bool is_right_half(const frame_cell *cell) {
    return cell && !cell->glyphs[0];
}

/* Half of a wide character cannot stay. */
static void replace(int x, int y, frame_cell with) {
    frame_cell *cell = cell_at(x, y), *next = cell_at(x + 1, y);
    if (is_right_half(cell))
        cell[-1] = (frame_cell){{L' '}, cell->chosen, false};
    if (is_right_half(next))
        next->glyphs[0] = L' ';
    if (cell)
        *cell = with;
}

void cells_put(int x, int y, pen chosen, wchar_t glyph) {
    int width = wcwidth(glyph);
    frame_cell *cell = cell_at(x, y);
    if (!cell || (width == 2 && !cell_at(x + 1, y)))
        return;
    if (width == 0) {
        cell -= is_right_half(cell);
        size_t used = wcsnlen(cell->glyphs, MOST_GLYPHS);
        if (used < MOST_GLYPHS)
            cell->glyphs[used] = glyph;
        return;
    }
    replace(x, y, (frame_cell){{glyph}, chosen, false});
    if (width == 2)
        replace(x + 1, y, (frame_cell){{0}, chosen, false});
}

void cells_reserve(int x, int y) {
    replace(x, y, (frame_cell){{L' '}, EMPTY.chosen, true});
}

bool cells_is_reserved(int x, int y) {
    const frame_cell *cell = cell_at(x, y);
    return cell && cell->reserved;
}

static void send_by_curses(int x, int y) {
    for (int i = 0; i < frame.width * frame.height; i++) {
        const frame_cell *cell = &frame.wanted[i];
        if (is_right_half(cell))
            continue;
        theme_use(cell->chosen);
        mvaddnwstr(i / frame.width, i % frame.width, cell->glyphs,
                   (int)wcsnlen(cell->glyphs, MOST_GLYPHS));
    }
    if (!frame.known)
        clearok(curscr, TRUE);
    if (x < 0)
        curs_set(0);
    leaveok(stdscr, x < 0);
    move(y, MS_MAX(x, 0));
    refresh();
    if (x >= 0)
        curs_set(1);
}

/* `layer` is 3 for the ink, and 4 for the paper. */
static void say_colour(int layer, int32_t colour) {
    if (colour == PEN_DEFAULT)
        link_say("%d9", layer);
    else if (colour & PEN_RGB)
        link_say("%d8;2;%d;%d;%d", layer, colour >> 16 & 255, colour >> 8 & 255, colour & 255);
    else
        link_say("%d8;5;%d", layer, colour);
}

static void change_pen(pen *held, pen wanted) {
    if (held->style != wanted.style) {
        link_say("\033[0%s%s%sm", wanted.style & PEN_BOLD ? ";1" : "",
                 wanted.style & PEN_DIM ? ";2" : "", wanted.style & PEN_REVERSE ? ";7" : "");
        *held = EMPTY.chosen;
    }
    bool ink = held->ink != wanted.ink, paper = held->paper != wanted.paper;
    *held = wanted;
    if (!ink && !paper)
        return;
    link_write("\033[", 2);
    if (ink)
        say_colour(3, wanted.ink);
    link_write(";", ink && paper);
    if (paper)
        say_colour(4, wanted.paper);
    link_write("m", 1);
}

static void say_glyphs(const frame_cell *cell) {
    for (size_t i = 0; i < wcsnlen(cell->glyphs, MOST_GLYPHS); i++) {
        char bytes[MB_LEN_MAX];
        size_t count = wcrtomb(bytes, cell->glyphs[i], &(mbstate_t){0});
        link_write(bytes, count <= sizeof bytes ? count : 0);
    }
}

static bool cells_equal(const frame_cell *left, const frame_cell *right) {
    return wmemcmp(left->glyphs, right->glyphs, MOST_GLYPHS) == 0 &&
           left->chosen.ink == right->chosen.ink && left->chosen.paper == right->chosen.paper &&
           left->chosen.style == right->chosen.style && left->reserved == right->reserved;
}

static bool is_shade(const frame_cell *cell) {
    return cell->chosen.paper >= PEN_RGB && !cell->chosen.style &&
           (cell->glyphs[0] == L'▀' || cell->glyphs[0] == L' ');
}

static void send_row(int y, bool with_shades, pen *held) {
    int at = -1;
    for (int x = 0; x < frame.width; x++) {
        const frame_cell *cell = cell_at(x, y);
        frame_cell *shown = &frame.shown[y * frame.width + x];
        if (with_shades ? !link_has_room() : is_shade(cell) && is_shade(shown))
            continue;
        bool same = cells_equal(cell, shown) || (cell->reserved && cells_equal(shown, &EMPTY));
        *shown = *cell;
        if (same || is_right_half(cell))
            continue;
        if (at != x)
            link_say("\033[%d;%dH", y + 1, x + 1);
        pen wanted = cell->chosen;
        if (cell->glyphs[0] == L' ' && !(wanted.style & PEN_REVERSE))
            wanted.ink = held->style == wanted.style ? held->ink : PEN_DEFAULT;
        change_pen(held, wanted);
        say_glyphs(cell);
        /* Terminals disagree on the widths of wide and joined characters. */
        at = cell->glyphs[1] || is_right_half(cell_at(x + 1, y)) ? -1 : x + 1;
    }
}

void cells_restore_cursor(void) {
    if (frame.cursor_x >= 0)
        link_say("\033[%d;%dH", frame.cursor_y + 1, frame.cursor_x + 1);
}

static void send_direct(int x, int y) {
    if (!frame.known) {
        /* curses is left with an empty screen, which it has no cause to touch. */
        theme_use(EMPTY.chosen);
        erase();
        clearok(curscr, TRUE);
        curs_set(0);
        refresh();
        empty(frame.shown);
        frame.cursor_x = -1;
    }
    if (x < 0 && frame.cursor_x >= 0)
        link_say("\033[?25l");
    pen held = EMPTY.chosen;
    for (int row = 0; row < frame.height; row++)
        send_row(row, false, &held);
    frame.rows_left = frame.height;
    change_pen(&held, EMPTY.chosen);
    bool appears = x >= 0 && frame.cursor_x < 0;
    frame.cursor_x = x;
    frame.cursor_y = y;
    cells_restore_cursor();
    if (appears)
        link_say("\033[?25h");
}

double cells_send_shades(void) {
    if (!frame.known || !frame.sent_direct || frame.rows_left == 0)
        return INFINITY;
    int64_t before = link_count();
    pen held = EMPTY.chosen;
    while (frame.rows_left > 0 && link_has_room()) {
        send_row(frame.next_row, true, &held);
        if (link_has_room()) {
            frame.next_row = (frame.next_row + 1) % frame.height;
            frame.rows_left--;
        }
    }
    if (link_count() > before) {
        change_pen(&held, EMPTY.chosen);
        cells_restore_cursor();
        link_fence();
    }
    return frame.rows_left > 0 ? link_due() : INFINITY;
}

void cells_send(int x, int y) {
    frame.known &= frame.sent_direct == theme_is_direct();
    frame.sent_direct = theme_is_direct();
    if (frame.sent_direct)
        send_direct(x, y);
    else
        send_by_curses(x, y);
    frame.known = true;
}

void cells_forget(void) {
    frame.known = false;
}
