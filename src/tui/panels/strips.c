/* The strips of annotations and features beside the heatmap, and their legend. */
#include <float.h>
#include <math.h>

#include "figure/parts.h"
#include "tui/panels/heatmap.h"
#include "tui/panels/panel.h"

enum { MOST_RAMP = 12 };

/* The ramp would set any level above 0 well apart from the lowest. */
heat heat_of_level(double level) {
    const double faintest = 0.05;
    return (heat){level < faintest ? 0 : level, MS_VIEW_HEAT};
}

/* As in a figure, and so in pixels. */
static heat heat_of_strip(double level) {
    return (heat){theme_is_rich() ? fmax(level, DBL_EPSILON) : heat_of_level(level).intensity,
                  FIGURE_STRIP_RAMP};
}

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
    wchar_t glyph = theme_heat(heat_of_strip(isnan(upper) ? lower : upper),
                               heat_of_strip(isnan(lower) ? upper : lower), &chosen);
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

static void draw_ramp(line *row, heat (*heat_of)(double level), const char *low, const char *high) {
    line_say(row, FAINT, "%s ", low);
    int cells = MS_MAX(3, MS_MIN(line_room(row) - canvas_width(high) - 2, MOST_RAMP));
    for (int i = 0; i < cells; i++)
        legend_draw_swatch(row, heat_of((double)i / (cells - 1)));
    line_say(row, FAINT, " %s", high);
}

void legend_draw_ramp(line *row, const char *low, const char *high) {
    draw_ramp(row, heat_of_level, low, high);
}

/* The letter and title that begin a strip's legend. */
static void draw_heading(const ms_view_strip *drawn, int index, int width, line *row) {
    line field = line_field(row, width);
    line_say(&field, KEY, " %c", 'a' + index);
    line_say(&field, STRONG, " %s", drawn->of->title);
}

/* The classes flow like words, after a heading so wide, and those that have no colour or no room
 * are counted. Returns how many rows all those with a colour need. */
static int draw_keys(const ms_view_strip *drawn, const int32_t *codes, int heading, area room) {
    enum { MORE_WIDTH = 5, WIDE = 70, INDENT = 2 };
    int32_t left = drawn->of->present;
    int rows = 1, height = room.height, indent = room.width >= WIDE ? heading : INDENT;
    int used = heading;
    line row = line_take(&room);
    line_field(&row, heading);
    for (int i = 0; i < drawn->coloured; i++, left--) {
        int width = canvas_width(ms_names_get(drawn->of->classes, codes[i])) + 3;
        if (i > 0 && used + width + (rows == height && left > 1 ? MORE_WIDTH : 0) > room.width) {
            if (rows++ == height)
                break;
            row = line_take(&room);
            line_field(&row, indent);
            used = indent;
        }
        int reserved = rows == height && left > 1 ? MORE_WIDTH : 0;
        line key = line_field(&row, MS_MIN(width, line_room(&row) - reserved));
        line_field(&key, 1);
        draw_class(&key, drawn->colours[codes[i]],
                   fit_name(drawn->of->classes, codes[i], line_room(&key) - 2).text);
        used += width;
    }
    if (left > 0)
        line_say(&row, FAINT, " +%s", ms_view_count(left).text);
    return rows;
}

static void draw_range(const scene *drawn, const ms_view_strip *of, line row) {
    bool of_means = of->span.bins < of->span.count || drawn->layout.of_clusters;
    line_say(&row, FAINT, of_means ? " mean " : " ");
    if (ms_view_range_is_empty(of->range))
        line_say(&row, FAINT, "missing");
    else
        draw_ramp(&row, heat_of_strip, ms_view_brief(of->range.low, 5).text,
                  ms_view_brief(of->range.high, 5).text);
}

void strips_draw_legend(const scene *drawn, area room) {
    int wanted[MS_VIEW_MAX_STRIPS] = {0}, rows[MS_VIEW_MAX_STRIPS] = {0}, heading = 0;
    for (int i = 0; i < drawn->strip_count; i++)
        heading = MS_MAX(heading, canvas_width(drawn->strips[i].of->title) + 3);
    heading = MS_MIN(heading, room.width / 3);
    for (int i = 0; i < drawn->strip_count; i++) {
        const ms_view_strip *one = &drawn->strips[i];
        wanted[i] =
            one->cells ? draw_keys(one, one->in_order, heading, (area){.width = room.width}) : 1;
    }
    /* Where the rows are too few, the strips take them in turn. */
    for (int round = 0, left = room.height; round < room.height; round++)
        for (int i = 0; i < drawn->strip_count && left > 0; i++)
            if (rows[i] < wanted[i]) {
                rows[i]++;
                left--;
            }
    for (int i = 0; i < drawn->strip_count; i++) {
        const ms_view_strip *one = &drawn->strips[i];
        area part = area_take(&room, rows[i]), keys = part;
        line row = line_take(&part);
        draw_heading(one, i, heading, &row);
        if (one->cells)
            draw_keys(one, rows[i] < wanted[i] ? one->by_size : one->in_order, heading, keys);
        else
            draw_range(drawn, one, row);
    }
}
