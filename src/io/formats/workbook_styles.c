/* Dates in a workbook, which are numbers that only their style tells from others. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "io/formats/workbook.h"

/* Excel allows about 250 formats of a user's own, which it numbers from 164. */
enum { FORMATS = 1024 };

typedef struct styles {
    ms_workbook *book;
    bool shows_date[FORMATS];
    bool in_formats, in_cell_styles;
} styles;

/* Whether a format has a letter for a part of a date, outside quotes, brackets and escapes. */
static bool shows_date(const char *code) {
    for (; *code; code++) {
        if (strchr("dmyhsDMYHS", *code))
            return true;
        if (*code == '"' || *code == '[')
            code += 1 + strcspn(code + 1, *code == '"' ? "\"" : "]");
        else if (strchr("\\_*", *code))
            code++;
        if (!*code)
            break;
    }
    return false;
}

static ms_status start(void *user, const char *element, const char **attributes) {
    styles *found = user;
    ms_workbook *book = found->book;
    unsigned long format = strtoul(ms_xml_attribute(attributes, "numFmtId"), NULL, 10);
    found->in_formats |= strcmp(element, "numFmts") == 0;
    found->in_cell_styles |= strcmp(element, "cellXfs") == 0;
    if (found->in_formats && strcmp(element, "numFmt") == 0 && format < FORMATS)
        found->shows_date[format] = shows_date(ms_xml_attribute(attributes, "formatCode"));
    if (!found->in_cell_styles || strcmp(element, "xf") != 0)
        return MS_OK;
    if (!MS_RESERVE(book->is_date, book->style_capacity, book->styles + 1))
        return MS_FAIL_MEMORY(book->reader->context);
    book->is_date[book->styles++] = format < FORMATS && found->shows_date[format];
    return MS_OK;
}

static ms_status end(void *user, const char *element) {
    styles *found = user;
    found->in_formats &= strcmp(element, "numFmts") != 0;
    return strcmp(element, "cellXfs") == 0 ? MS_DONE : MS_OK;
}

ms_status ms_workbook_read_styles(ms_workbook *book, const char *path) {
    /* The formats of dates and times that are built in, with those of East Asia. */
    static const int ranges[][2] = {{14, 22}, {27, 36}, {45, 47}, {50, 58}};
    styles found = {.book = book};
    for (size_t i = 0; i < MS_COUNT(ranges); i++)
        for (int format = ranges[i][0]; format <= ranges[i][1]; format++)
            found.shows_date[format] = true;
    return ms_workbook_parse(book, path, &(ms_xml_stream){start, end, .user = &found});
}

bool ms_workbook_spell_date(const ms_workbook *book, double days, char text[MS_DATE_SIZE]) {
    /* The days that 1 January 1970 has in each count, and the last of the year 9999. */
    enum { EPOCH_1900 = 25569, EPOCH_1904 = 24107, LAST_DAY = 2958465 };
    enum { FALSE_LEAP_DAY = 60, SECONDS_A_DAY = 86400 }; /* Excel gives 1900 a 29 February */
    if (!(days >= 0 && days <= LAST_DAY))
        return false;
    int epoch = book->counts_from_1904 ? EPOCH_1904 : EPOCH_1900 - (days < FALSE_LEAP_DAY);
    time_t seconds = (time_t)llround((days - epoch) * SECONDS_A_DAY);
    struct tm parts;
    if (!gmtime_r(&seconds, &parts))
        return false;
    if (days < 1)
        return strftime(text, MS_DATE_SIZE, "%H:%M:%S", &parts) > 0;
    return (seconds % SECONDS_A_DAY ? strftime(text, MS_DATE_SIZE, "%Y-%m-%d %H:%M:%S", &parts)
                                    : strftime(text, MS_DATE_SIZE, "%Y-%m-%d", &parts)) > 0;
}
