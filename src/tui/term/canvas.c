#include "tui/term/canvas.h"

#include <curses.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include <modscope/io.h>
#include <modscope/support.h>

#include "tui/term/cells.h"
#include "tui/term/picture.h"

enum { MOST_TEXT = 4096 };

bool area_contains(area within, int x, int y) {
    return x >= within.x && x < within.x + within.width && y >= within.y &&
           y < within.y + within.height;
}

area area_take(area *from, int rows) {
    area taken = *from;
    taken.height = MS_MAX(0, MS_MIN(rows, from->height));
    from->y += taken.height;
    from->height -= taken.height;
    return taken;
}

area canvas_whole(void) {
    return (area){0, 0, COLS, LINES};
}

void canvas_begin(void) {
    cells_begin();
}

void canvas_show(int x, int y) {
    picture_show_frame(x, y);
}

/* What the terminal can show in place of a character. */
static wchar_t showable(wchar_t glyph) {
    /* Each is followed by its stand-in. */
    static const wchar_t pairs[] = L"─-│|┤+└+┬+▀#▁_▂_▃.▄-▅-▆=▇=█#▉#▊#▋#▌|▍|▎|▏|▐|"
                                   L"▕|▔-░.▒:▓*■#›>…~·.•*×x→>←<↑^↓v▲^▼v◆*γg–-━=┊:±~≤<≥>"
                                   L"╭+╮+╰+╯+├+✓*";
    if (glyph < 128 || (theme_is_unicode() && wcwidth(glyph) >= 0))
        return glyph;
    const wchar_t *known = wcschr(pairs, glyph);
    return known ? known[1] : L'?';
}

void canvas_glyph(int x, int y, pen chosen, wchar_t glyph) {
    cells_put(x, y, chosen, showable(glyph));
}

void canvas_clear(area cleared) {
    while (cleared.height > 0) {
        line row = line_take(&cleared);
        line_repeat(&row, theme_pen(PLAIN), L' ', cleared.width);
    }
}

/* The next character of valid UTF-8, whatever the locale. */
static wchar_t decode(const char **text) {
    unsigned char lead = (unsigned char)*(*text)++;
    int more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    wchar_t glyph = more ? lead & (0x3f >> more) : lead;
    while (more-- > 0)
        glyph = glyph << 6 | (*(*text)++ & 0x3f);
    return showable(glyph);
}

int canvas_width(const char *text) {
    char safe[MOST_TEXT];
    int width = 0;
    for (const char *next = ms_escape(text, safe, sizeof safe); *next;)
        width += wcwidth(decode(&next));
    return width;
}

line line_take(area *from) {
    area row = area_take(from, 1);
    return (line){row.x, row.y, row.x + (row.height ? row.width : 0), GROUND_NONE};
}

int line_room(const line *self) {
    return MS_MAX(0, self->end - self->x);
}

line line_field(line *from, int width) {
    line field = *from;
    field.end = from->x += MS_MAX(0, MS_MIN(width, line_room(from)));
    return field;
}

void line_ground(line *self, ground under) {
    self->under = under;
    line all = *self;
    line_repeat(&all, theme_pen(PLAIN), L' ', line_room(self));
}

void line_repeat(line *self, pen chosen, wchar_t glyph, int count) {
    for (; count > 0 && self->x < self->end; count--)
        canvas_glyph(self->x++, self->y, theme_on(chosen, self->under), glyph);
}

void line_write(line *self, pen chosen, const char *text) {
    char safe[MOST_TEXT];
    if (line_room(self) == 0)
        return;
    bool fits = canvas_width(text) <= line_room(self);
    int start = self->x, end = self->end - !fits;
    for (const char *next = ms_escape(text, safe, sizeof safe); *next;) {
        wchar_t glyph = decode(&next);
        int width = wcwidth(glyph);
        if (self->x + width > end)
            break;
        /* An accent with nothing before it would land on another field's last cell. */
        if (self->x + width > start)
            cells_put(self->x - (width == 0), self->y, theme_on(chosen, self->under), glyph);
        self->x += width;
    }
    if (!fits)
        line_repeat(self, chosen, L'…', 1);
}

#define FORMAT(text, format)                                                                       \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(text, sizeof(text), format, arguments);                                          \
        va_end(arguments);                                                                         \
    } while (0)

void line_say(line *self, tone wanted, const char *format, ...) {
    char text[MOST_TEXT / 4];
    FORMAT(text, format);
    line_write(self, theme_pen(wanted), text);
}

void line_say_right(line *self, tone wanted, const char *format, ...) {
    char text[MOST_TEXT / 4];
    FORMAT(text, format);
    line right = *self;
    int width = canvas_width(text);
    self->end = right.x = MS_MAX(self->x, self->end - width);
    line_write(&right, theme_pen(wanted), text);
}

void line_cell(line *self, int width, tone wanted, const char *text) {
    line field = line_field(self, width);
    line_say_right(&field, wanted, "%s", text);
}

line canvas_title(area *from, const char *format, ...) {
    char text[MOST_TEXT / 4];
    FORMAT(text, format);
    line rule = line_take(from), all = rule;
    line_repeat(&all, theme_pen(RULE), L'─', from->width);
    rule.x++;
    line_say(&rule, STRONG, " %s ", text);
    rule.end--;
    return rule;
}

/* How many bytes of the text go on one row. */
static size_t break_row(const char *text, int width) {
    char row[MOST_TEXT / 4] = "";
    size_t fitting = 0, at_space = 0;
    for (size_t length = 0; length < sizeof row; length++) {
        char next = text[length];
        if ((next & 0xc0) != 0x80) {
            if (length > (size_t)width / 4 && canvas_width(row) > width)
                break;
            fitting = length;
        }
        if (next == '\0' || next == '\n')
            return length;
        at_space = next == ' ' ? length : at_space;
        if (length + 1 < sizeof row)
            row[length] = next;
    }
    return at_space ? at_space : MS_MAX(fitting, 1);
}

int canvas_paragraph(area *from, tone wanted, const char *text) {
    int rows = 0;
    for (; *text; rows++) {
        size_t length = break_row(text, from->width);
        line row = line_take(from);
        line_say(&row, wanted, "%.*s", (int)length, text);
        text += length + (text[length] == ' ' || text[length] == '\n');
    }
    return rows;
}
