/* The strips of annotations and features beside the heatmap, and their legend. */
#include <math.h>

#include "tui/panels/map.h"
#include "tui/panels/panel.h"

enum { MOST_RAMP = 12 };

static void draw_classes(const ms_view_strip *drawn, int32_t bin, int x, int y) {
    const int8_t *slots = drawn->cells + (size_t)bin * (size_t)drawn->slots;
    for (int slot = 0; slot < drawn->slots; slot += 2) {
        int8_t left = slots[slot], right = slots[slot + 1];
        pen chosen = theme_cluster(left);
        bool halved = left != right && left >= 0 && theme_is_rich() && theme_is_unicode();
        if (halved && right >= 0)
            chosen.paper = theme_cluster(right).ink;
        canvas_glyph(x + slot / 2, y, chosen, theme_texture(left, halved ? L'▌' : L'█'));
    }
}

static void draw_numbers(const ms_view_strip *drawn, int y, int height, line cells) {
    /* As in the heatmap, the edges of few rows keep to whole cells. */
    bool halves = drawn->span.count > height;
    double upper = drawn->intensities[halves ? ms_view_span_at(drawn->span, 2 * y, 2 * height)
                                             : ms_view_span_at(drawn->span, y, height)];
    double lower =
        halves ? drawn->intensities[ms_view_span_at(drawn->span, 2 * y + 1, 2 * height)] : upper;
    if (isnan(upper) && isnan(lower)) {
        line_repeat(&cells, theme_pen(RULE), L'·', line_room(&cells));
        return;
    }
    pen chosen = theme_pen(PLAIN);
    wchar_t glyph = theme_heat((heat){isnan(upper) ? lower : upper, false},
                               (heat){isnan(lower) ? upper : lower, false}, &chosen);
    line_repeat(&cells, chosen, glyph, line_room(&cells));
}

void strips_draw(const scene *drawn, area place) {
    for (int i = 0; i < drawn->strip_count; i++) {
        const ms_view_strip *one = &drawn->strips[i];
        int width = one->slots / 2, x = place.x + i * (place.width / drawn->strip_count);
        if (x + width > place.x + place.width)
            return;
        canvas_glyph(x + (width - 1) / 2, place.y - 1, theme_pen(FAINT), (wchar_t)(L'a' + i));
        for (int y = 0; y < place.height; y++)
            if (one->cells)
                draw_classes(one, ms_view_span_at(one->span, y, place.height), x, place.y + y);
            else
                draw_numbers(one, y, place.height, (line){x, place.y + y, x + width, GROUND_NONE});
    }
}

void legend_draw_swatch(line *row, heat at) {
    pen chosen = theme_pen(PLAIN);
    wchar_t glyph = theme_heat(at, at, &chosen);
    if (theme_is_rich() && theme_is_unicode()) {
        chosen.paper = PEN_DEFAULT;
        glyph = L'▆';
    }
    line_repeat(row, chosen, glyph, 1);
}

void legend_draw_ramp(line *row, const char *low, const char *high) {
    line_say(row, FAINT, "%s ", low);
    int cells = MS_MAX(3, MS_MIN(line_room(row) - canvas_width(high) - 2, MOST_RAMP));
    for (int i = 0; i < cells; i++)
        legend_draw_swatch(row, (heat){(double)i / (cells - 1), false});
    line_say(row, FAINT, " %s", high);
}

/* The classes that have a colour flow like words, and then the rest are counted. Returns how many
 * rows that needs. */
static int draw_keys(const ms_view_strip *drawn, area room) {
    enum { MORE_WIDTH = 5 };
    const ms_names *classes = drawn->of->classes;
    int32_t left = drawn->of->present, coloured = MS_MIN(left, MS_VIEW_COLOURS);
    int rows = 1, used = 0, height = room.height;
    line row = line_take(&room);
    for (int32_t code = 0; coloured > 0; code++) {
        if (drawn->colours[code] < 0 || drawn->colours[code] == MS_VIEW_GREY)
            continue;
        int width = canvas_width(ms_names_get(classes, code)) + 3;
        int reserved = rows == height && left > 1 ? MORE_WIDTH : 0;
        if (used > 0 && used + width + reserved > room.width) {
            if (rows++ == height)
                break;
            row = line_take(&room);
            used = 0;
        }
        line key = line_field(
            &row, MS_MIN(width, line_room(&row) - (rows == height) * (left > 1) * MORE_WIDTH));
        line_field(&key, 1);
        draw_class(&key, drawn->colours[code], ms_names_get(classes, code));
        used += width;
        coloured--;
        left--;
    }
    if (left > 0)
        line_say(&row, FAINT, " +%s", ms_view_count(left).text);
    return rows;
}

static int rows_of(const ms_view_strip *drawn, int width) {
    return 1 + (drawn->cells ? draw_keys(drawn, (area){.width = width}) : 1);
}

int strips_legend_height(const scene *drawn, int width) {
    int rows = 0;
    for (int i = 0; drawn && i < drawn->strip_count; i++)
        rows += rows_of(&drawn->strips[i], width);
    return rows;
}

/* Where the rows are too few, the strips take them in turn. */
static void share_rows(const scene *drawn, area room, int *rows) {
    int wanted[MS_VIEW_MAX_STRIPS], left = room.height;
    for (int i = 0; i < drawn->strip_count; i++)
        wanted[i] = rows_of(&drawn->strips[i], room.width);
    for (int round = 0; round < room.height; round++)
        for (int i = 0; i < drawn->strip_count && left > 0; i++)
            if (rows[i] < wanted[i]) {
                rows[i]++;
                left--;
            }
}

void strips_draw_legend(const scene *drawn, area room) {
    int rows[MS_VIEW_MAX_STRIPS] = {0};
    share_rows(drawn, room, rows);
    for (int i = 0; i < drawn->strip_count; i++) {
        const ms_view_strip *one = &drawn->strips[i];
        area part = area_take(&room, rows[i]);
        canvas_title(&part, "%c: %s", 'a' + i, one->of->title);
        if (one->cells) {
            draw_keys(one, part);
            continue;
        }
        line row = line_take(&part);
        bool of_means = one->span.bins < one->span.count || drawn->layout.of_clusters;
        line_say(&row, FAINT, of_means ? " mean " : " ");
        if (ms_view_range_is_empty(one->range))
            line_say(&row, FAINT, "missing");
        else
            legend_draw_ramp(&row, ms_view_brief(one->range.low, 5).text,
                             ms_view_brief(one->range.high, 5).text);
    }
}
