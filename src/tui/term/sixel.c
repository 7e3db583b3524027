/* Sixel, by libsixel. The palette is chosen here, since libsixel's own keeps five bits a channel,
 * and the seams between tiles would show wherever a flat colour crosses them. */
#undef PACKAGE_VERSION /* libsixel defines its own */
#include <sixel.h>

#include "tui/term/link.h"
#include "tui/term/tile.h"

/* Colours share a register if they are barely told apart; or in a flat area, where the eye is
 * keener, if sixel's hundredths cannot. These are the squares of distances, in channels of 255. */
enum { ALIKE = 3 * 4 * 4, ALIKE_WHEN_FLAT = 3, FLAT_RUN = 24 };
/* Past so many colours, a new one is taken for another. */
enum { SLOT_BITS = 14, SLOTS = 1 << SLOT_BITS, MOST_SHADES = SLOTS / 2, COARSEST = 4 };

/* A colour that the tile has. */
typedef struct tile_shade {
    uint32_t colour;
    int32_t count, distance; /* of its pixels; to its entry in the palette */
    unsigned char entry;
    bool is_flat; /* it has a long run of pixels */
} tile_shade;

typedef struct tile_census {
    uint16_t slots[SLOTS]; /* a hash table: 1 + the place of a shade, or 0 */
    tile_shade shades[MOST_SHADES];
    int count;
} tile_census;

/* Gives each pixel its shade, by the bits of its colour that are in the mask. False if there are
 * too many. */
static bool take_census(const pixel_tile *tile, uint32_t mask, tile_census *census,
                        uint16_t *shade_of) {
    *census = (tile_census){.count = 0};
    for (int i = 0, run = 0; i < tile->size.width * tile->size.height; i++) {
        uint32_t key = tile->pixels[i] & mask, slot = key * 2654435761U >> (32 - SLOT_BITS);
        while (census->slots[slot] &&
               (census->shades[census->slots[slot] - 1].colour & mask) != key)
            slot = (slot + 1) % SLOTS;
        if (!census->slots[slot]) {
            if (census->count == MOST_SHADES)
                return false;
            census->shades[census->count++] = (tile_shade){tile->pixels[i], 0, INT32_MAX, 0, false};
            census->slots[slot] = (uint16_t)census->count;
        }
        shade_of[i] = (uint16_t)(census->slots[slot] - 1);
        census->shades[shade_of[i]].count++;
        run = i > 0 && shade_of[i] == shade_of[i - 1] ? run + 1 : 1;
        census->shades[shade_of[i]].is_flat |= run >= FLAT_RUN;
    }
    return true;
}

static int32_t distance_between(uint32_t left, uint32_t right) {
    int32_t sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int32_t difference = (int32_t)(left >> shift & 255) - (int32_t)(right >> shift & 255);
        sum += difference * difference;
    }
    return sum;
}

/* From the ground on, each entry is the colour that those before it serve worst, over all of its
 * pixels. So flat colours are kept as they are. Returns how many there are. */
static int choose_palette(tile_census *census, uint32_t colour, int registers,
                          unsigned char *palette) {
    for (int entry = 0;; entry++) {
        for (int channel = 0; channel < 3; channel++)
            *palette++ = (unsigned char)(colour >> (16 - 8 * channel));
        int64_t worst = 0;
        uint32_t added = colour;
        for (tile_shade *each = census->shades; each < census->shades + census->count; each++) {
            int32_t distance = distance_between(each->colour, added);
            if (distance < each->distance) {
                each->distance = distance;
                each->entry = (unsigned char)entry;
            }
            int64_t error = (int64_t)each->distance * each->count;
            if (each->distance > (each->is_flat ? ALIKE_WHEN_FLAT : ALIKE) && error > worst) {
                worst = error;
                colour = each->colour;
            }
        }
        if (worst == 0 || entry + 1 == registers)
            return entry + 1;
    }
}

static int write_bytes(char *bytes, int count, void *user) {
    (void)user;
    link_write(bytes, (size_t)count);
    return count;
}

static bool encode(pixel_size size, unsigned char *entries, unsigned char *palette, int colours) {
    sixel_output_t *output = NULL;
    sixel_dither_t *dither = NULL;
    /* libsixel takes a palette of two for black and white, and then sends none. */
    bool made = SIXEL_SUCCEEDED(sixel_output_new(&output, write_bytes, NULL, NULL)) &&
                SIXEL_SUCCEEDED(sixel_dither_new(&dither, MS_MAX(colours, 3), NULL));
    if (made) {
        sixel_dither_set_palette(dither, palette);
        sixel_dither_set_pixelformat(dither, SIXEL_PIXELFORMAT_PAL8);
        /* Its own opening would let the last band of six rows paint over the cells below. It still
         * writes the q that ends the parameters. */
        sixel_output_set_skip_dcs_envelope(output, 1);
        link_say("\033P0;1");
        made = SIXEL_SUCCEEDED(sixel_encode(entries, size.width, size.height, 1, dither, output));
        link_say("\033\\");
    }
    sixel_dither_unref(dither);
    sixel_output_unref(output);
    return made;
}

bool sixel_send(const pixel_tile *tile, uint32_t ground_colour, int registers) {
    size_t count = (size_t)tile->size.width * (size_t)tile->size.height;
    ms_pool pool = {0};
    tile_census *census = MS_TAKE(&pool, census, 1);
    uint16_t *shade_of = MS_TAKE(&pool, shade_of, count);
    unsigned char *entries = MS_TAKE(&pool, entries, count), palette[3 * SIXEL_PALETTE_MAX] = {0};
    bool made = !pool.failed;
    if (made) {
        for (int dropped = 0; dropped <= COARSEST; dropped++)
            if (take_census(tile, (0xffU << dropped & 0xff) * 0x010101, census, shade_of))
                break;
        int colours = choose_palette(census, ground_colour, registers, palette);
        for (size_t i = 0; i < count; i++)
            entries[i] = census->shades[shade_of[i]].entry;
        made = encode(tile->size, entries, palette, colours);
    }
    ms_pool_release(&pool);
    return made;
}
