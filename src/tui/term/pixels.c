#include "tui/term/pixels.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "tui/term/cells.h"
#include "tui/term/link.h"
#include "tui/term/tile.h"

/* Keys are read between batches that take no longer. */
static const double BATCH_SECONDS = 0.006;
/* A plain tile says little of what the next will cost. */
static const double FORGETTING = 0.95;

/* In pixels. kitty's tiles keep to a grid, so that each replaces one. Sixel is painted over what
 * was there, so a tile is whatever has changed, and large ones share a palette among more pixels.
 * xterm cuts off an image at 1,000 pixels. */
enum { KITTY_SIDE = 80, MOST_SIXEL_SIDE = 960, LEAST_SIXEL_AREA = 1600, MOST_SIXEL_AREA = 32000 };
/* So many unchanged cells cost less than a new tile. */
enum { MOST_GAP = 3 };

typedef struct pixel_cell {
    uint64_t wanted, shown; /* digests */
    const uint32_t *pixels; /* its top left, or NULL if no picture is painted there */
    int stride;
} pixel_cell;

static struct {
    area whole;
    ms_graphics protocol;
    pixel_size cell;
    uint32_t ground_colour;
    pixel_cell *cells;
    int next;               /* where the search for a change goes on, so that none starves */
    bool settled;           /* no cell differs */
    double bytes_per_pixel; /* the most of late */
} screen;
/* Of what the terminal has been sent since it was last cleared; blocks for nothing. */
static atomic_int shown_by = MS_GRAPHICS_BLOCKS;

const char *pixels_clearing(void) {
    /* An image may have been cut short, in the midst of an update that is held back. */
    return shown_by == MS_GRAPHICS_KITTY   ? "\030\033\\\033[?2026l" KITTY_DELETE_ALL
           : shown_by == MS_GRAPHICS_SIXEL ? "\030\033\\\033[?2026l\033[H\033[2J"
                                           : "";
}

void pixels_release(void) {
    free(screen.cells);
    memset(&screen, 0, sizeof screen);
}

void pixels_clear(void) {
    link_say("%s", pixels_clearing());
    link_flush();
    shown_by = MS_GRAPHICS_BLOCKS;
    pixels_release();
}

bool pixels_are_outdated(void) {
    pixel_size cell = graphics_cell();
    return screen.cells &&
           (screen.protocol != graphics_in_use() || screen.cell.width != cell.width ||
            screen.cell.height != cell.height || screen.ground_colour != theme_ground());
}

static pixel_cell *cell_at(int x, int y) {
    return &screen.cells[y * screen.whole.width + x];
}

void pixels_begin(void) {
    if (!screen.cells && graphics_in_use() != MS_GRAPHICS_BLOCKS) {
        area whole = canvas_whole();
        screen.cells = ms_allocate((size_t)whole.width * (size_t)whole.height, sizeof(pixel_cell));
        screen.whole = screen.cells ? whole : (area){0};
        screen.protocol = graphics_in_use();
        screen.cell = graphics_cell();
        screen.ground_colour = theme_ground();
        screen.bytes_per_pixel = 2;
    }
    for (int i = 0; screen.cells && i < screen.whole.width * screen.whole.height; i++)
        screen.cells[i] = (pixel_cell){.wanted = PIXELS_BLANK, .shown = screen.cells[i].shown};
    screen.settled = false;
}

void pixels_want(area place, const uint32_t *image, const uint64_t *digests) {
    int stride = place.width * screen.cell.width;
    for (int y = 0; y < place.height; y++)
        for (int x = 0; x < place.width; x++) {
            if (!area_contains(screen.whole, place.x + x, place.y + y) ||
                !cells_is_reserved(place.x + x, place.y + y))
                continue;
            pixel_cell *cell = cell_at(place.x + x, place.y + y);
            cell->wanted = digests[y * place.width + x];
            cell->pixels = image + (ptrdiff_t)y * screen.cell.height * stride +
                           (ptrdiff_t)x * screen.cell.width;
            cell->stride = stride;
        }
}

static area kitty_tile_at(int x, int y) {
    int width = MS_MAX(1, KITTY_SIDE / screen.cell.width);
    int height = MS_MAX(1, KITTY_SIDE / screen.cell.height);
    x -= x % width;
    y -= y % height;
    return (area){x, y, MS_MIN(width, screen.whole.width - x),
                  MS_MIN(height, screen.whole.height - y)};
}

static int number_of(area tile) {
    return tile.y * screen.whole.width + tile.x;
}

static void note_shown(area tile, bool as_wanted) {
    for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int x = tile.x; x < tile.x + tile.width; x++)
            cell_at(x, y)->shown = as_wanted ? cell_at(x, y)->wanted : PIXELS_BLANK;
}

static bool is_uncovered(int x, int y) {
    return x < screen.whole.width && cell_at(x, y)->shown != PIXELS_BLANK &&
           !cells_is_reserved(x, y);
}

void pixels_uncover(void) {
    for (int y = 0; y < screen.whole.height; y++)
        for (int x = 0; x < screen.whole.width; x++) {
            if (!is_uncovered(x, y))
                continue;
            area gone = {x, y, 1, 1};
            if (shown_by == MS_GRAPHICS_KITTY) {
                gone = kitty_tile_at(x, y);
                kitty_delete(number_of(gone));
            } else {
                while (is_uncovered(x + gone.width, y))
                    gone.width++;
                link_say("\033[%d;%dH\033[%dX", y + 1, x + 1, gone.width);
            }
            note_shown(gone, false);
        }
}

static bool differs(int x, int y) {
    return cell_at(x, y)->wanted != cell_at(x, y)->shown;
}

/* Whether sixel may cover these cells of a row, and any of them needs it. */
static bool is_worth_covering(int left, int width, int y) {
    bool any = false;
    for (int x = left; x < left + width; x++) {
        if (!cells_is_reserved(x, y))
            return false;
        any |= differs(x, y);
    }
    return any;
}

/* Grows right and then down from a cell that differs, to half of what the link takes at once. */
static area sixel_tile_at(int x, int y) {
    double pixels = link_window() / 2 / screen.bytes_per_pixel;
    pixels = fmax(LEAST_SIXEL_AREA, fmin(pixels, MOST_SIXEL_AREA));
    int cells = MS_MAX(1, (int)pixels / (screen.cell.width * screen.cell.height));
    int widest = MS_MIN(cells, MOST_SIXEL_SIDE / screen.cell.width);
    area tile = {x, y, 1, 1};
    for (int more = 1; more < widest && more <= tile.width + MOST_GAP; more++) {
        if (!cells_is_reserved(x + more, y))
            break;
        if (differs(x + more, y))
            tile.width = more + 1;
    }
    int tallest = MS_MIN(cells / tile.width, MOST_SIXEL_SIDE / screen.cell.height);
    while (tile.height < tallest && is_worth_covering(x, tile.width, y + tile.height))
        tile.height++;
    return tile;
}

/* Returns whether any of its cells is other than blank. Clear pixels become `clear`. */
static bool gather(area tile, uint32_t clear, uint32_t *pixel) {
    bool any = false;
    for (int row = 0; row < tile.height * screen.cell.height; row++)
        for (int x = tile.x; x < tile.x + tile.width; x++) {
            const pixel_cell *cell = cell_at(x, tile.y + row / screen.cell.height);
            ptrdiff_t start = (ptrdiff_t)(row % screen.cell.height) * cell->stride;
            bool painted = cell->wanted != PIXELS_BLANK;
            for (int i = 0; i < screen.cell.width; i++)
                *pixel++ = painted && cell->pixels[start + i] ? cell->pixels[start + i] : clear;
            any |= painted;
        }
    return any;
}

static void send_tile(int x, int y) {
    bool kitty = screen.protocol == MS_GRAPHICS_KITTY;
    area cells = kitty ? kitty_tile_at(x, y) : sixel_tile_at(x, y);
    pixel_size size = {cells.width * screen.cell.width, cells.height * screen.cell.height};
    uint32_t *pixels = ms_allocate((size_t)size.width * (size_t)size.height, sizeof *pixels);
    /* A tile that there is no memory for stays as it is, until it next changes. */
    note_shown(cells, true);
    if (!pixels)
        return;
    bool any = gather(cells, kitty ? 0 : screen.ground_colour, pixels);
    pixel_tile tile = {cells, size, pixels};
    int64_t before = link_count();
    for (int row = 0; !any && !kitty && row < cells.height; row++)
        link_say("\033[%d;%dH\033[%dX", cells.y + row + 1, cells.x + 1, cells.width);
    if (!any && kitty)
        kitty_delete(number_of(cells));
    if (any) {
        link_say("\033[%d;%dH", cells.y + 1, cells.x + 1);
        if (kitty)
            kitty_send(&tile, number_of(cells));
        else
            sixel_send(&tile, screen.ground_colour, graphics_registers());
        double rate = (double)(link_count() - before) / (size.width * size.height);
        screen.bytes_per_pixel = fmax(rate, FORGETTING * screen.bytes_per_pixel);
    }
    free(pixels);
}

/* Moves `next` to a cell that differs, if any does. */
static bool find_change(void) {
    int count = screen.whole.width * screen.whole.height;
    for (int i = 0; i < count && !screen.settled; i++, screen.next = (screen.next + 1) % count)
        if (screen.cells[screen.next].wanted != screen.cells[screen.next].shown)
            return true;
    screen.settled = true;
    screen.next = 0;
    return false;
}

double pixels_send(void) {
    if (!find_change() || pixels_are_outdated())
        return INFINITY;
    if (!graphics_is_settled() || !link_has_room())
        return link_due();
    double until = ms_clock() + BATCH_SECONDS;
    shown_by = (int)screen.protocol;
    /* A terminal that knows this mode shows the batch all at once. */
    link_say("\033[?2026h");
    do
        send_tile(screen.next % screen.whole.width, screen.next / screen.whole.width);
    while (find_change() && link_has_room() && ms_clock() < until);
    cells_restore_cursor();
    link_say("\033[?2026l");
    link_fence();
    return screen.settled ? INFINITY : 0;
}
