#include <stdio.h>
#include <string.h>

#include "base/escape.h"

size_t ms_utf8_decode(const char *text, uint32_t *point) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned lead = (unsigned char)text[0];
    *point = lead;
    if (lead < 0x80)
        return 1;
    if (lead < 0xc0 || lead > 0xf4)
        return 0;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    *point &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *point = *point << 6 | (text[i] & 0x3f);
    }
    bool surrogate = *point >= 0xd800 && *point < 0xe000;
    return *point < least[length] || *point > 0x10ffff || surrogate ? 0 : length;
}

size_t ms_utf8_encode(uint32_t point, char *text) {
    size_t length = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, point >>= 6)
        text[i] = (char)(0x80 | (point & 0x3f));
    text[0] = (char)(length == 1 ? point : 0xf00U >> length | point);
    return length;
}

bool ms_is_utf8(const char *text) {
    uint32_t point = 0;
    for (size_t length = 1; *text; text += length) {
        length = ms_utf8_decode(text, &point);
        if (length == 0)
            return false;
    }
    return true;
}

/* Controls, separators of lines, marks that reorder text, and noncharacters, which XML or cairo
 * refuse. */
static bool is_unsafe(uint32_t point) {
    return point < 0x20 || (point >= 0x7f && point < 0xa0) ||
           (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069) ||
           (point >= 0xfdd0 && point <= 0xfdef) || (point & 0xfffe) == 0xfffe;
}

size_t ms_safe_length(const char *text) {
    uint32_t point = 0;
    size_t length = ms_utf8_decode(text, &point);
    return is_unsafe(point) ? 0 : length;
}

char *ms_escape(const char *text, char *buffer, size_t size) {
    size_t used = 0;
    while (*text) {
        size_t length = ms_safe_length(text);
        if (used + (length ? length : 4) >= size)
            break;
        if (length)
            memcpy(buffer + used, text, length);
        else
            snprintf(buffer + used, 5, "\\x%02X", (unsigned char)*text);
        used += length ? length : 4;
        text += length ? length : 1;
    }
    if (size > 0)
        buffer[used] = '\0';
    return buffer;
}

static bool starts_formula(char character) {
    return character && strchr("=+-@\t\r", character);
}

bool ms_needs_guard(const char *text) {
    /* A negative integer is no formula, and a spreadsheet shows it as it is. */
    if (text[0] == '-' && text[1] && text[1 + strspn(text + 1, "0123456789")] == '\0')
        return false;
    while (*text == '\'')
        text++;
    return starts_formula(*text);
}

bool ms_is_guarded(const char *text, size_t length) {
    size_t marks = 0;
    while (marks < length && text[marks] == '\'')
        marks++;
    return marks > 0 && marks < length && starts_formula(text[marks]);
}
