#include "tui/term/picture.h"

#include <math.h>
#include <string.h>

#include "tui/term/cells.h"
#include "tui/term/link.h"
#include "tui/term/pixels.h"
#include "tui/term/terminal.h"
#include "tui/work/worker.h"

enum { MOST_PICTURES = 24 };

/* The height of a row of text, which makes a figure's type about the size of the terminal's. */
static const double ROW_POINTS = 9;

/* A shared object: all that the pixels depend on, and then the pixels. */
typedef struct painting {
    area place;
    picture_painter *paint;
    const void *source;
    struct painting *under; /* that it is drawn over, or NULL */
    void *details;
    size_t size;
    pixel_size cell;
    uint32_t ground_colour;
    bool light, on_own_ground;

    uint32_t *image;   /* NULL until it is painted, or if that failed */
    uint64_t *digests; /* of each cell */
} painting;

/* A place on the screen shows its latest painting until the one that is wanted is ready. */
typedef struct picture_slot {
    painting *plain, *marked; /* the second may be of an earlier frame, or NULL */
    painting *wanted, *latest;
    bool placed; /* in the frame that is being drawn */
} picture_slot;

static picture_slot slots[MOST_PICTURES];
static picture_slot *last_placed;
static worker painter;
static painting *batch[MOST_PICTURES]; /* the painter's job */

static void release(void *object) {
    painting *self = object;
    ms_shared_drop(self->source);
    ms_shared_drop(self->under);
}

static picture_painter *painter_of(const painting *self) {
    return self->under ? self->under->paint : self->paint;
}

static bool can_stand_for(const painting *left, const painting *right) {
    return left && memcmp(&left->place, &right->place, sizeof left->place) == 0 &&
           painter_of(left) == painter_of(right) && left->cell.width == right->cell.width &&
           left->cell.height == right->cell.height && left->ground_colour == right->ground_colour &&
           left->on_own_ground == right->on_own_ground;
}

static bool is_same(const painting *left, const painting *right, const void *details) {
    return can_stand_for(left, right) && left->paint == right->paint &&
           left->source == right->source && left->under == right->under &&
           left->size == right->size &&
           (left->size == 0 || memcmp(left->details, details, left->size) == 0);
}

static picture_slot *find_slot(const painting *like) {
    for (picture_slot *slot = slots; slot < slots + MOST_PICTURES; slot++)
        if (can_stand_for(slot->wanted, like))
            return slot;
    return NULL;
}

static picture_slot *free_slot(void) {
    for (picture_slot *slot = slots; slot < slots + MOST_PICTURES; slot++)
        if (!slot->wanted)
            return slot;
    return NULL;
}

/* NULL if memory runs out. */
static painting *copy_of(const painting *asked, const void *details) {
    painting *made = ms_shared_new(sizeof *made, release);
    if (!made)
        return NULL;
    *made = *asked;
    ms_shared_hold(made->source);
    ms_shared_hold(made->under);
    made->details = ms_pool_take(ms_shared_pool(made), 1, made->size);
    if (made->details && made->size > 0)
        memcpy(made->details, details, made->size);
    return ms_shared_result(made, made->details ? MS_OK : MS_ERROR_MEMORY);
}

/* Puts a painting at `kept` unless the same is there. False if memory runs out. */
static bool keep(painting **kept, const painting *asked, const void *details) {
    painting *made =
        is_same(*kept, asked, details) ? ms_shared_hold(*kept) : copy_of(asked, details);
    if (made)
        ms_shared_store(kept, made);
    return made;
}

static painting ask_for(area place, picture_painter *paint, const void *source, size_t size) {
    return (painting){.place = place,
                      .paint = paint,
                      .source = source,
                      .size = size,
                      .cell = graphics_cell(),
                      .ground_colour = theme_ground(),
                      .light = theme_is_light(),
                      .on_own_ground = theme_has_own_ground()};
}

bool picture_place(area place, picture_painter *paint, const void *source, const void *details,
                   size_t size) {
    last_placed = NULL;
    if (graphics_in_use() == MS_GRAPHICS_BLOCKS || place.width <= 0 || place.height <= 0)
        return false;
    painting asked = ask_for(place, paint, source, size);
    picture_slot *slot = find_slot(&asked);
    if ((!slot && !(slot = free_slot())) || !keep(&slot->plain, &asked, details))
        return false;
    ms_shared_store(&slot->wanted, ms_shared_hold(slot->plain));
    slot->placed = true;
    last_placed = slot;
    for (int y = place.y; y < place.y + place.height; y++)
        for (int x = place.x; x < place.x + place.width; x++)
            cells_reserve(x, y);
    return true;
}

void picture_mark(picture_painter *paint, const void *details, size_t size) {
    picture_slot *slot = last_placed;
    if (!slot)
        return;
    painting asked = ask_for(slot->plain->place, paint, slot->plain->source, size);
    asked.under = slot->plain;
    if (keep(&slot->marked, &asked, details))
        ms_shared_store(&slot->wanted, ms_shared_hold(slot->marked));
}

figure_box picture_box(const picture_sheet *sheet, area cells) {
    double width = sheet->box.width / sheet->place.width;
    double height = sheet->box.height / sheet->place.height;
    return (figure_box){(cells.x - sheet->place.x) * width, (cells.y - sheet->place.y) * height,
                        cells.width * width, cells.height * height};
}

double picture_snap(const picture_sheet *sheet, double length) {
    return round(length / sheet->pixel) * sheet->pixel;
}

/* Where the ground is the terminal's own, its pixels become 0, and leave a blank digest blank. */
static void digest_cells(painting *self) {
    const uint32_t opaque = 0xff000000,
                   clear = self->on_own_ground ? self->ground_colour | opaque : 0;
    uint32_t *pixel = self->image;
    for (int row = 0; row < self->place.height * self->cell.height; row++) {
        uint64_t *digest = self->digests + (ptrdiff_t)(row / self->cell.height) * self->place.width;
        for (int x = 0; x < self->place.width; x++, digest++)
            for (int i = 0; i < self->cell.width; i++, pixel++) {
                *pixel = (*pixel | opaque) == clear ? 0 : *pixel | opaque;
                *digest ^= *pixel;
                *digest = (*digest ^ *digest >> 29) * 0xbf58476d1ce4e5b9;
            }
    }
}

static void paint_one(painting *self) {
    if (self->image)
        return;
    int width = self->place.width * self->cell.width;
    int height = self->place.height * self->cell.height;
    const uint32_t *under = self->under ? self->under->image : NULL;
    ms_pool *pool = ms_shared_pool(self);
    if (!MS_TAKE(pool, self->digests, self->place.width * self->place.height) ||
        !MS_TAKE(pool, self->image, (size_t)width * (size_t)height))
        return;
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++)
        self->image[i] = under && under[i] ? under[i] : self->ground_colour;
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)self->image, CAIRO_FORMAT_RGB24, width, height, 4 * width);
    /* A whole number, so that lines are sharp. */
    double scale = fmax(1, round(self->cell.height / ROW_POINTS));
    picture_sheet sheet = {.canvas = {.cairo = cairo_create(surface), .dark = !self->light},
                           .box = {0, 0, width / scale, height / scale},
                           .place = self->place,
                           .pixel = 1 / scale};
    cairo_scale(sheet.canvas.cairo, scale, scale);
    self->paint(&sheet, self->source, self->details);
    cairo_destroy(sheet.canvas.cairo);
    cairo_surface_destroy(surface);
    digest_cells(self);
}

static ms_status paint_batch(void *job, ms_context *context) {
    (void)context;
    painting **each = job;
    for (int i = 0; i < MOST_PICTURES; i++) {
        if (each[i] && each[i]->under)
            paint_one(each[i]->under);
        if (each[i])
            paint_one(each[i]);
    }
    return MS_OK;
}

static void want_pixels(void) {
    pixels_begin();
    pixel_size cell = graphics_cell();
    for (picture_slot *slot = slots; slot < slots + MOST_PICTURES; slot++) {
        const painting *latest = slot->latest;
        if (latest && latest->image && latest->cell.width == cell.width &&
            latest->cell.height == cell.height)
            pixels_want(latest->place, latest->image, latest->digests);
    }
}

static void start_painter(void) {
    bool any = false;
    for (int i = 0; i < MOST_PICTURES && !painter.busy; i++)
        if (slots[i].wanted != slots[i].latest) {
            batch[i] = ms_shared_hold(slots[i].wanted);
            any = true;
        }
    if (!any)
        return;
    if (!painter.wake)
        worker_init(&painter, terminal_wake);
    worker_start(&painter, paint_batch, batch, 1);
}

static void collect_batch(void) {
    for (int i = 0; i < MOST_PICTURES; i++) {
        picture_slot *slot = batch[i] ? find_slot(batch[i]) : NULL;
        if (slot)
            ms_shared_store(&slot->latest, ms_shared_hold(batch[i]));
        ms_shared_store(&batch[i], NULL);
    }
}

static void drop_unplaced(void) {
    last_placed = NULL;
    for (picture_slot *slot = slots; slot < slots + MOST_PICTURES; slot++) {
        if (!slot->placed) {
            ms_shared_store(&slot->plain, NULL);
            ms_shared_store(&slot->marked, NULL);
            ms_shared_store(&slot->wanted, NULL);
            ms_shared_store(&slot->latest, NULL);
        }
        slot->placed = false;
    }
}

void picture_show_frame(int x, int y) {
    drop_unplaced();
    start_painter();
    if (pixels_are_outdated()) {
        pixels_clear();
        cells_forget();
    }
    pixels_uncover();
    cells_send(x, y);
    link_flush();
    want_pixels();
}

double picture_keep_up(void) {
    if (worker_collect(&painter)) {
        collect_batch();
        want_pixels();
        start_painter();
    }
    double due = cells_send_shades();
    return fmin(due, pixels_send());
}

void picture_release(void) {
    while (painter.busy && !worker_collect(&painter))
        terminal_wait(INFINITY, false);
    drop_unplaced();
    collect_batch();
}
