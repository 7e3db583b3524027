/* Numbers and users' text, as each kind of file spells them. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/escape.h"
#include "dataset/number.h"
#include "io/write/output.h"

void ms_put(ms_output *output, const char *text) {
    ms_output_write(output, text, strlen(text));
}

void ms_put_char(ms_output *output, char character) {
    *ms_output_room(output, 1) = character;
    output->used++;
}

void ms_put_integer(ms_output *output, int64_t value) {
    char *room = ms_output_room(output, MS_NUMBER_SIZE);
    output->used += ms_format_integer(value, room);
}

void ms_put_real(ms_output *output, double value) {
    char *room = ms_output_room(output, MS_NUMBER_SIZE);
    output->used += ms_format_real(value, room);
}

/* Writes the first character as ms_escape would, and returns the rest. */
static const char *put_shown(ms_output *output, const char *text) {
    size_t length = ms_safe_length(text);
    char shown[8];
    if (length)
        ms_output_write(output, text, length);
    else
        ms_put(output, ms_escape((const char[]){*text, '\0'}, shown, sizeof shown));
    return text + (length ? length : 1);
}

/* Bare, these would be split, trimmed, skipped as a comment, taken for an edge's dictionary, or
 * respelled as an integer id. */
static bool needs_quotes(const char *text, size_t length, char separator) {
    if (length == 0 || text[strcspn(text, separator == ',' ? ",;\t\"\r\n" : "\t\"\r\n")])
        return true;
    size_t digits = strspn(text, "0123456789");
    return strchr(" #%{\xc2", text[0]) || strchr(" \xa0", text[length - 1]) ||
           (digits > 0 && digits < length && strchr(".eE", text[digits]));
}

/* Such as A1 or XFD20, or in the other style R1C1, RC2 and R3. */
static bool is_cell_reference(const char *word) {
    enum { MOST_COLUMN_LETTERS = 3 };
    static const char digits[] = "0123456789";
    size_t letters = 0;
    while (isalpha((unsigned char)word[letters]))
        letters++;
    const char *row = word + letters;
    if (letters > 0 && letters <= MOST_COLUMN_LETTERS && *row && !row[strspn(row, digits)])
        return true;
    const char *rest = word;
    for (const char *axis = "rc"; *axis; axis++)
        if (tolower((unsigned char)*rest) == *axis)
            rest += 1 + strspn(rest + 1, digits);
    return rest > word && !*rest;
}

/* A spreadsheet takes @bob or -x for a formula too, but that calls and fetches nothing. */
static bool is_signed_word(const char *text) {
    size_t length = 1;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return strchr("@+-", *text) && !text[length] && !is_cell_reference(text + 1);
}

bool ms_output_guards(const ms_output *output, const char *text) {
    return !output->raw_names && ms_needs_guard(text) &&
           !(output->spares_words && is_signed_word(text));
}

void ms_put_cell(ms_output *output, const char *text, char separator) {
    size_t length = strlen(text);
    bool quoted = needs_quotes(text, length, separator);
    if (quoted)
        ms_put_char(output, '"');
    if (ms_output_guards(output, text)) {
        ms_put_char(output, '\'');
        output->written.guarded++;
    }
    if (!quoted && !output->is_terminal) {
        ms_output_write(output, text, length);
        return;
    }
    while (*text) {
        if (*text == '"')
            ms_put_char(output, '"');
        if (output->is_terminal)
            text = put_shown(output, text);
        else
            ms_put_char(output, *text++);
    }
    if (quoted)
        ms_put_char(output, '"');
}

static bool is_plain_in_xml(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '<' && byte != '>' && byte != '&' && byte != '"';
}

static bool is_allowed_in_xml(uint32_t point) {
    return point < ' ' ? point == '\t' || point == '\n' || point == '\r'
                       : point != 0xfffe && point != 0xffff;
}

void ms_put_xml(ms_output *output, const char *text) {
    static const char special[] = "<>&\"";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    while (*text) {
        uint32_t point = 0;
        size_t length = 0;
        if (is_plain_in_xml(*text)) {
            ms_put_char(output, *text++);
        } else if (strchr(special, *text)) {
            ms_put(output, entities[strchr(special, *text++) - special]);
        } else if (ms_safe_length(text)) {
            text = put_shown(output, text);
        } else if ((length = ms_utf8_decode(text, &point)) && is_allowed_in_xml(point)) {
            ms_put(output, "&#");
            ms_put_integer(output, point);
            ms_put_char(output, ';');
            text += length;
        } else {
            ms_note_escaped(output);
            text = put_shown(output, text);
        }
    }
}

void ms_put_npy_header(ms_output *output, const char *type, int64_t rows, int64_t columns) {
    char shape[2 * MS_NUMBER_SIZE];
    if (columns)
        snprintf(shape, sizeof shape, "%lld,%lld", (long long)rows, (long long)columns);
    else
        snprintf(shape, sizeof shape, "%lld,", (long long)rows);
    ms_put_npy_shape(output, type, shape);
}

void ms_put_npy_shape(ms_output *output, const char *type, const char *shape) {
    enum { LENGTH = 118 }; /* with the ten bytes before it, a multiple of 64 */
    char text[LENGTH + 1];
    int length =
        snprintf(text, sizeof text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%.60s)}",
                 __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', type, shape);
    memset(text + length, ' ', (size_t)(LENGTH - length));
    text[LENGTH - 1] = '\n';
    ms_output_write(output, (const char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, LENGTH, 0}, 10);
    ms_output_write(output, text, LENGTH);
}
