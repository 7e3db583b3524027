#include "figure/drawn.h"

#include <expat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TEXTS = 2000 };

static struct {
    double width, height;
    drawn_text texts[MOST_TEXTS];
    int count;
    bool inside; /* a text element */
    cairo_surface_t *image;
} drawn;

static const char *attribute(const char **pairs, const char *name) {
    for (; *pairs; pairs += 2)
        if (strcmp(pairs[0], name) == 0)
            return pairs[1];
    return "";
}

static void begin_element(void *user, const char *name, const char **pairs) {
    (void)user;
    if (strcmp(name, "svg") == 0) {
        assert_non_null(strstr(attribute(pairs, "width"), "pt"));
        drawn.width = strtod(attribute(pairs, "width"), NULL);
        drawn.height = strtod(attribute(pairs, "height"), NULL);
    }
    require(!drawn.inside, "a text holds the element %s", name);
    drawn.inside = strcmp(name, "text") == 0;
    if (!drawn.inside)
        return;
    assert_true(drawn.count < MOST_TEXTS);
    const char *anchor = attribute(pairs, "text-anchor");
    drawn.texts[drawn.count++] =
        (drawn_text){.x = strtod(attribute(pairs, "x"), NULL),
                     .y = strtod(attribute(pairs, "y"), NULL),
                     .size = strtod(attribute(pairs, "font-size"), NULL),
                     .anchor = (strcmp(anchor, "middle") == 0) * 0.5 + (strcmp(anchor, "end") == 0),
                     .upright = *attribute(pairs, "transform"),
                     .bold = *attribute(pairs, "font-weight")};
}

static void end_element(void *user, const char *name) {
    (void)user, (void)name;
    drawn.inside = false;
}

static void take_characters(void *user, const char *characters, int count) {
    (void)user;
    if (!drawn.inside)
        return;
    char *words = drawn.texts[drawn.count - 1].words;
    snprintf(words + strlen(words), sizeof drawn.texts->words - strlen(words), "%.*s", count,
             characters);
}

void drawn_read(const char *path) {
    drawn.count = 0;
    FILE *file = fopen(path, "rb");
    require(file, "there is no %s", path);
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetElementHandler(parser, begin_element, end_element);
    XML_SetCharacterDataHandler(parser, take_characters);
    char bytes[1 << 16];
    for (size_t size = 1; size > 0;) {
        size = fread(bytes, 1, sizeof bytes, file);
        require(XML_Parse(parser, bytes, (int)size, size == 0), "%s is not XML", path);
    }
    XML_ParserFree(parser);
    fclose(file);
}

void drawn_make(const char *arguments) {
    char command[1024];
    snprintf(
        command, sizeof command,
        "for format in svg png; do modscope %s -q --figure drawn.$format >/dev/null || exit; done",
        arguments);
    pty_shell(command);
    drawn_read("drawn.svg");
    cairo_surface_destroy(drawn.image);
    drawn.image = cairo_image_surface_create_from_png("drawn.png");
    assert_int_equal(cairo_surface_status(drawn.image), CAIRO_STATUS_SUCCESS);
}

double drawn_width(void) {
    return drawn.width;
}

double drawn_height(void) {
    return drawn.height;
}

const drawn_text *drawn_at(int index) {
    return index < drawn.count ? &drawn.texts[index] : NULL;
}

int drawn_count(const char *words) {
    int count = 0;
    for (int i = 0; i < drawn.count; i++)
        count += strcmp(drawn.texts[i].words, words) == 0;
    return count;
}

const drawn_text *drawn_find(const char *words) {
    require(drawn_count(words) > 0, "no text is '%s'", words);
    const drawn_text *text = drawn.texts;
    while (strcmp(text->words, words) != 0)
        text++;
    return text;
}

bool drawn_says(const char *words) {
    static char all[1 << 16];
    size_t length = 0;
    for (int i = 0; i < drawn.count && length < sizeof all; i++)
        length += (size_t)snprintf(all + length, sizeof all - length, "%s ", drawn.texts[i].words);
    return length > 0 && strstr(all, words);
}

double drawn_middle(const drawn_text *text) {
    return text->y - 0.36 * text->size;
}

uint32_t drawn_colour(double x, double y) {
    double scale = cairo_image_surface_get_width(drawn.image) / drawn.width;
    require(x >= 0 && x < drawn.width && y >= 0 && y < drawn.height, "%g, %g is off the page", x,
            y);
    size_t stride = (size_t)cairo_image_surface_get_stride(drawn.image);
    uint32_t pixel;
    memcpy(&pixel,
           cairo_image_surface_get_data(drawn.image) + (size_t)(y * scale) * stride +
               4 * (size_t)(x * scale),
           4);
    return pixel & 0xffffff;
}
