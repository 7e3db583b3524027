/* kitty's graphics protocol: pixels through zlib and base 64, in chunks. */
#include <stdlib.h>
#include <zlib.h>

#include "tui/term/link.h"
#include "tui/term/tile.h"

enum { CHUNK_BYTES = 3072, COMPRESSION = 5 };
/* Some terminals have one set of numbers for this screen and the shell's, so these keep far from
 * those that other programs choose. */
enum { FIRST_IMAGE = 0x6d730000 };

static void say_base64(const unsigned char *bytes, size_t count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[CHUNK_BYTES / 3 * 4], *next = text;
    for (size_t at = 0; at < count; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++)
            group = group << 8 | (i < count ? bytes[i] : 0);
        for (size_t i = 0; i < 4; i++)
            *next++ = (char)(at + i <= count ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    link_write(text, (size_t)(next - text));
}

bool kitty_send(const pixel_tile *tile, int number) {
    size_t count = (size_t)tile->size.width * (size_t)tile->size.height, channels = 3;
    for (size_t i = 0; i < count && channels == 3; i++)
        channels += tile->pixels[i] == 0;
    uLongf size = compressBound(count * channels);
    unsigned char *packed = ms_allocate(size + count * channels, 1);
    if (!packed)
        return false;
    static const int shifts[] = {16, 8, 0, 24};
    unsigned char *plain = packed + size;
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < channels; channel++)
            plain[i * channels + channel] = (unsigned char)(tile->pixels[i] >> shifts[channel]);
    bool made = compress2(packed, &size, plain, count * channels, COMPRESSION) == Z_OK;
    for (size_t at = 0; made && at < size; at += CHUNK_BYTES) {
        link_say("\033_G");
        if (at == 0)
            link_say("a=T,i=%d,p=1,f=%zu,o=z,s=%d,v=%d,c=%d,r=%d,C=1,", FIRST_IMAGE + number,
                     8 * channels, tile->size.width, tile->size.height, tile->cells.width,
                     tile->cells.height);
        link_say("q=2,m=%d;", at + CHUNK_BYTES < size);
        say_base64(packed + at, MS_MIN(CHUNK_BYTES, size - at));
        link_say("\033\\");
    }
    free(packed);
    return made;
}

void kitty_delete(int number) {
    link_say("\033_Ga=d,d=I,i=%d,q=2\033\\", FIRST_IMAGE + number);
}
