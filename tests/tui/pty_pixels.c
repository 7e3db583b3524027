#include "tui/pty_pixels.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { COLUMNS = 80, ROWS = 24, MOST_SCALE = 2, MOST_IMAGES = 512, MOST_SEQUENCE = 1 << 20 };
enum { WIDTH = COLUMNS * CELL_WIDTH * MOST_SCALE, HEIGHT = ROWS * CELL_HEIGHT * MOST_SCALE };

typedef struct kitty_image {
    long number;
    int x, y, width, height;
} kitty_image;

static struct {
    pty_features features;
    int32_t pixels[HEIGHT][WIDTH]; /* one more than the colour, or 0 */
    int64_t sent;
    char owed[4096];
    char sequence[MOST_SEQUENCE]; /* that has begun */
    size_t length;

    kitty_image images[MOST_IMAGES];
    int image_count;
    char keys[256]; /* of the image that is arriving */
    unsigned char packed[MOST_SEQUENCE];
    size_t packed_length;
} played;

static int cell_width(void) {
    return CELL_WIDTH * played.features.scale;
}

static int cell_height(void) {
    return CELL_HEIGHT * played.features.scale;
}

static void put(int x, int y, int32_t colour) {
    require(x < COLUMNS * cell_width() && y < (ROWS - 1) * cell_height(),
            "a pixel at %d, %d would scroll the screen", x, y);
    played.pixels[y][x] = colour + 1;
}

static void wipe(int x, int y, int width, int height) {
    for (int row = y; row < y + height && row < HEIGHT; row++)
        for (int column = x; column < x + width && column < WIDTH; column++)
            played.pixels[row][column] = 0;
}

static void answer(const char *text) {
    size_t length = strlen(played.owed);
    snprintf(played.owed + length, sizeof played.owed - length, "%s", text);
    if (!played.features.withholds)
        pty_answer();
}

void pty_answer(void) {
    played.features.withholds = false;
    pty_type(played.owed);
    *played.owed = '\0';
}

void pty_zoom(int scale) {
    played.features.scale = scale;
}

bool pty_owes_answers(void) {
    return *played.owed;
}

/* The value of one of kitty's keys, or "". */
static const char *value_of(const char *keys, char key) {
    for (const char *at = keys; *at && *at != ';'; at++)
        if (at[0] == key && at[1] == '=' && (at == keys || at[-1] == ','))
            return at + 2;
    return "";
}

static int number_at(const char *keys, char key) {
    return (int)strtol(value_of(keys, key), NULL, 10);
}

/* Of that number, or all for 0. */
static void delete_images(long number) {
    for (int i = played.image_count - 1; i >= 0; i--) {
        kitty_image *image = &played.images[i];
        if (number == 0 || image->number == number) {
            wipe(image->x, image->y, image->width, image->height);
            *image = played.images[--played.image_count];
        }
    }
}

static void take_base64(const char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = strcspn(text, "\033");
    require(length <= 4096 && length % 4 == 0, "a chunk of %zu bytes", length);
    uint32_t bits = 0;
    for (int count = 0; *text != '=' && *text != '\033'; text++) {
        require(strchr(digits, *text), "not base 64");
        bits = bits << 6 | (uint32_t)(strchr(digits, *text) - digits);
        if ((count += 6) >= 8)
            played.packed[played.packed_length++] = (unsigned char)(bits >> (count -= 8));
    }
}

static void show_kitty_image(const char *keys) {
    kitty_image image = {number_at(keys, 'i'), .width = number_at(keys, 's'),
                         .height = number_at(keys, 'v')};
    pty_cursor(&image.x, &image.y);
    image.x *= cell_width();
    image.y *= cell_height();
    assert_int_equal(image.width, number_at(keys, 'c') * cell_width());
    assert_int_equal(image.height, number_at(keys, 'r') * cell_height());
    int channels = number_at(keys, 'f') / 8, count = image.width * image.height;
    uLongf size = (uLongf)count * (uLongf)channels;
    unsigned char *bytes = malloc(size), *next = bytes;
    require(bytes && *value_of(keys, 'o') == 'z' &&
                uncompress(bytes, &size, played.packed, played.packed_length) == Z_OK &&
                size == (uLongf)count * (uLongf)channels,
            "a damaged image");
    delete_images(image.number);
    require(played.image_count < MOST_IMAGES, "too many images");
    played.images[played.image_count++] = image;
    for (int i = 0; i < count; i++, next += channels)
        if (channels == 3 || next[3])
            put(image.x + i % image.width, image.y + i / image.width,
                next[0] << 16 | next[1] << 8 | next[2]);
    played.sent += count;
    free(bytes);
}

static void take_kitty(const char *keys) {
    char action = *value_of(keys, 'a');
    if (action == 'q' && played.features.kitty)
        answer("\033_Gi=1;OK\033\\");
    if (action == 'q')
        return;
    require(played.features.kitty && number_at(keys, 'q') == 2, "a command that is not wanted");
    if (action == 'd') {
        delete_images(*value_of(keys, 'd') == 'A' ? 0 : number_at(keys, 'i'));
        return;
    }
    if (action == 'T') {
        snprintf(played.keys, sizeof played.keys, "%.*s", (int)strcspn(keys, ";"), keys);
        played.packed_length = 0;
    }
    take_base64(strchr(keys, ';') + 1);
    if (number_at(keys, 'm') == 0)
        show_kitty_image(played.keys);
}

/* Returns how many there are. */
static int read_numbers(const char **text, int numbers[5]) {
    for (int count = 0;;) {
        char *end;
        numbers[count++] = (int)strtol(*text, &end, 10);
        *text = end + (*end == ';');
        if (*end != ';' || count == 5)
            return count;
    }
}

static int32_t from_percent(const int *channels) {
    int32_t colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (channels[i] * 255 + 50) / 100;
    return colour;
}

static void take_sixel(const char *text) {
    require(played.features.sixel, "sixel is not wanted");
    int32_t palette[256], colour = 0;
    int left, top, x = 0, y = 0, numbers[5] = {0};
    memset(palette, 0xff, sizeof palette);
    pty_cursor(&left, &top);
    for (text = strchr(text, 'q') + 1; *text != '\033';) {
        char kind = *text++;
        int count = strchr("\"#!", kind) ? read_numbers(&text, numbers) : 0;
        if (kind == '"')
            played.sent += (int64_t)numbers[2] * numbers[3];
        if (kind == '#') {
            assert_in_range(numbers[0], 0, played.features.registers - 1);
            if (count == 5)
                palette[numbers[0]] = from_percent(numbers + 2);
            require((colour = palette[numbers[0]]) >= 0, "a colour that is not defined");
        }
        x = kind == '$' || kind == '-' ? 0 : x;
        y += kind == '-' ? 6 : 0;
        int times = kind == '!' ? numbers[0] : kind >= '?', bits = kind == '!' ? *text++ : kind;
        for (; times > 0; times--, x++)
            for (int row = 0; row < 6; row++)
                if ((bits - '?') >> row & 1)
                    put(left * cell_width() + x, top * cell_height() + y + row, colour);
    }
}

static void take_fence(void) {
    answer(played.features.sixel ? "\033[?63;1;4;22c" : "\033[?64;1;22;42c");
    played.features.withholds |= --played.features.fences == 0;
}

static void take_sequence(const char *text, size_t length) {
    const pty_features *has = &played.features;
    char reply[64] = "";
    if (strncmp(text, "\033_G", 3) == 0)
        take_kitty(text + 3);
    else if (strncmp(text, "\033P", 2) == 0)
        take_sixel(text);
    else if (strcmp(text, "\033[c") == 0)
        take_fence();
    else if (strcmp(text, "\033[16t") == 0 && !has->hides_size)
        snprintf(reply, sizeof reply, "\033[6;%d;%dt", cell_height(), cell_width());
    else if (strcmp(text, "\033[?1;1;0S") == 0)
        snprintf(reply, sizeof reply, "\033[?1;0;%dS", has->registers);
    else if (strncmp(text, "\033]11;?", 6) == 0)
        snprintf(reply, sizeof reply, "\033]11;rgb:%s\a", has->ground ? has->ground : "0/0/0");
    else
        pty_display(text, length);
    if (*reply)
        answer(reply);
}

static bool is_whole(const char *text, size_t length) {
    char last = text[length - 1];
    if (length < 2 || last == '\030')
        return last != '\033';
    if (text[1] == '[')
        return length > 2 && last >= '@';
    if (strchr("P_]", text[1]))
        return last == '\a' || (last == '\\' && text[length - 2] == '\033');
    return last >= '0';
}

static void take(const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        require(played.length + 1 < MOST_SEQUENCE, "a sequence without end");
        played.sequence[played.length++] = bytes[i];
        played.sequence[played.length] = '\0';
        bool is_text = played.sequence[0] != '\033';
        /* libvterm wants the bytes of a character together. */
        if (is_text ? i + 1 == count || bytes[i + 1] == '\033'
                    : is_whole(played.sequence, played.length)) {
            take_sequence(played.sequence, played.length);
            played.length = 0;
        }
    }
}

/* Sixel lives in the cells, and goes with whatever is written there. */
static void note_written(int x, int y, int width, int height) {
    if (played.image_count == 0)
        wipe(x * cell_width(), y * cell_height(), width * cell_width(), height * cell_height());
}

const pty_features *pty_run_with(pty_features features, const char *script) {
    pty_run(script, COLUMNS, ROWS);
    memset(&played, 0, sizeof played);
    played.features = features;
    played.features.scale += features.scale == 0;
    played.features.registers = features.registers ? features.registers : 256;
    pty_intercept(take, note_written);
    return &played.features;
}

int32_t pty_pixel(int x, int y) {
    return played.pixels[y][x] - 1;
}

int pty_count_pixels(int x, int y, int width, int height) {
    int count = 0;
    for (int row = y * cell_height(); row < (y + height) * cell_height(); row++)
        for (int column = x * cell_width(); column < (x + width) * cell_width(); column++)
            count += played.pixels[row][column] != 0;
    return count;
}

int64_t pty_pixels_sent(void) {
    return played.sent;
}

int pty_images_held(void) {
    return played.image_count;
}
