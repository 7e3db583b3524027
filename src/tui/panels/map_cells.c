/* The map in text. A cell has two by four spots, which Braille's patterns show for links.
 * They are too faint for the nodes. */
#include <math.h>
#include <stdio.h>

#include "tui/panels/map.h"

/* With so many cells for each dot, dots are whole characters; and for each link, links are drawn.
 */
enum { CELLS_FOR_A_DOT = 7, CELLS_FOR_A_LINK = 6 };
/* A disc of a smaller radius, in half cells, is one character. */
static const double LEAST_ROUND = 1.5;
enum { BRAILLE = 0x2800, MOST_CELLS = 1 << 16, LEAST_PADDED = 70 };

pen map_pen(const ms_map *map, uint8_t shade) {
    if (!theme_is_rich() && map->of_numbers) {
        bool misfit = map->source.by_silhouette && shade < MS_MAP_TOP_LEVEL / 2;
        return theme_pen(shade == MS_MAP_NO_SHADE ? RULE : misfit ? BAD : ACCENT);
    }
    if (!theme_is_rich())
        return theme_cluster(shade == MS_MAP_NO_SHADE ? -1 : shade);
    ms_view_ground under = theme_is_light() ? MS_VIEW_ON_LIGHT : MS_VIEW_ON_DARK;
    return (pen){theme_rgb(ms_map_colour(map, shade, under, !theme_is_direct())), PEN_DEFAULT, 0};
}

wchar_t map_key_symbol(const ms_map *map, int key) {
    static const wchar_t symbols[] = L"0123456789abcdefghijklmnopqrstuvwxyzABCD";
    enum { DIGITS = 10 };
    _Static_assert(MS_COUNT(symbols) > MS_MAP_MOST_CLUSTERS, "each key has a symbol");
    return symbols[map->source.by ? DIGITS + key : map->keys[key].label];
}

wchar_t map_level_symbol(uint8_t level) {
    static const wchar_t symbols[] = L".:-=+*#@";
    return level == MS_MAP_NO_SHADE ? L'?' : symbols[level * (MS_COUNT(symbols) - 1) / 255];
}

static wchar_t symbol_of(const ms_map *map, ms_map_cell cell) {
    if (map->of_numbers)
        return map_level_symbol(cell.shade);
    int32_t label =
        (map->source.by ? map->source.by->codes : map->source.clusters.labels)[cell.node];
    for (int key = 0; key < map->key_count; key++)
        if (map->keys[key].label == label)
            return map_key_symbol(map, key);
    return L'.';
}

static wchar_t braille_of(uint8_t spots) {
    static const uint8_t bits[] = {0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80};
    wchar_t glyph = BRAILLE;
    for (int spot = 0; spot < 8; spot++)
        glyph |= spots >> spot & 1 ? bits[spot] : 0;
    return glyph;
}

static wchar_t quarters_of(uint8_t spots) {
    static const uint8_t quarters[] = {0x05, 0x0a, 0x50, 0xa0};
    int filled = 0;
    for (int quarter = 0; quarter < 4; quarter++)
        filled |= (spots & quarters[quarter] ? 1 : 0) << quarter;
    return L" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"[filled];
}

/* A dot grows with the nodes in its cell, as in a halftone, and a crowd is solid. */
static wchar_t glyph_of(const map_scene *drawn, ms_map_cell cell) {
    const ms_map_sight *sight = &drawn->sight;
    int cells = sight->columns * sight->rows, spots = __builtin_popcount(cell.spots);
    bool few = sight->visible <= cells / CELLS_FOR_A_DOT, crowded = sight->visible > 2 * cells;
    if (!theme_has_colours() || (!theme_is_rich() && drawn->map->of_numbers))
        return symbol_of(drawn->map, cell);
    if (!theme_is_unicode())
        return few ? L'o' : L" .:**####"[spots];
    if (crowded)
        return spots > 2 ? quarters_of(cell.spots) : spots > 1 ? L'•' : L'·';
    return few || spots > 1 ? L'●' : L'•';
}

static void trace_link(const ms_map_link *link, area place, uint8_t *spots) {
    double width = 2 * place.width, height = 4 * place.height;
    double x = link->from.x * width, y = link->from.y * height;
    double right = link->to.x * width - x, down = link->to.y * height - y;
    double length = fmax(1, fmax(fabs(right), fabs(down)));
    /* No spot in the frame is further from the start than this, nor nearer by more. */
    double reach = fmax(fabs(x - width / 2), fabs(y - height / 2)), side = fmax(width, height);
    for (int step = (int)fmax(0, reach - side); step <= fmin(length, reach + side); step++) {
        double column = floor(x + right * step / length), row = floor(y + down * step / length);
        if (column >= 0 && column < width && row >= 0 && row < height)
            spots[(int)row / 4 * place.width + (int)column / 2] |=
                (uint8_t)(1 << ((int)row % 4 * 2 + (int)column % 2));
    }
}

/* Those of one node, or with -1 all that weigh so much. */
static void draw_links(const ms_map_sight *sight, int32_t node, float least, tone wanted,
                       area place) {
    uint8_t spots[MOST_CELLS] = {0};
    place.height = MS_MIN(place.height, MOST_CELLS / place.width);
    for (const ms_map_link *link = sight->links; link < sight->links + sight->link_count; link++)
        if (node < 0 ? link->weight >= least : link->ends[0] == node || link->ends[1] == node)
            trace_link(link, place, spots);
    for (int cell = 0; cell < place.width * place.height; cell++)
        if (spots[cell])
            canvas_glyph(place.x + cell % place.width, place.y + cell / place.width,
                         theme_pen(wanted), theme_is_unicode() ? braille_of(spots[cell]) : L'.');
}

/* In half cells, which are square. */
static void draw_disc(const ms_map *map, const ms_map_disc *disc, area place) {
    double radius = disc->radius * fmin(place.width, 2 * place.height);
    double x = floor((double)disc->dot.at.x * place.width);
    double y = 2 * floor((double)disc->dot.at.y * place.height) + 0.5;
    int right = (int)fmin(x + radius + 1, place.width);
    int bottom = (int)fmin((y + radius) / 2 + 1, place.height);
    for (int row = (int)fmax((y - radius) / 2 - 1, 0); row < bottom; row++)
        for (int column = (int)fmax(x - radius, 0); column < right; column++) {
            bool upper = hypot(column - x, 2 * row - y) < radius;
            bool lower = hypot(column - x, 2 * row + 1 - y) < radius;
            if (radius > LEAST_ROUND && (upper || lower))
                canvas_glyph(place.x + column, place.y + row, map_pen(map, disc->dot.shade),
                             !lower  ? L'▀'
                             : upper ? L'█'
                                     : L'▄');
        }
}

static pen label_pen(const ms_map *map, const ms_map_label *label, ms_map_room room) {
    if (label->cluster < 0)
        return theme_pen(FAINT);
    pen chosen = map->source.by || !theme_is_rich()
                     ? theme_pen(PLAIN)
                     : map_pen(map, map->source.clusters.colours[label->cluster]);
    chosen.style = PEN_BOLD | (room == MS_MAP_ON_MARK ? PEN_REVERSE : 0);
    return chosen;
}

static void draw_labels(const map_scene *drawn, area place) {
    const ms_map_sight *sight = &drawn->sight;
    ms_map_lettering lettering = {sight, place.width, place.height, .in_cells = true};
    int longest = MS_MAX(8, place.width * 2 / 5), left = place.width * place.height / 6;
    for (const ms_map_label *at = sight->labels; at < sight->labels + sight->label_count; at++) {
        /* A number alone would be lost among many dots. */
        bool padded = at->cluster >= 0 && sight->disc_count == 0 && place.width >= LEAST_PADDED &&
                      canvas_width(at->name.text) <= 2;
        char text[sizeof at->name.text + 2];
        snprintf(text, sizeof text, padded ? " %s " : "%s", at->name.text);
        ms_map_box box = {.width = MS_MIN(canvas_width(text), longest), .height = 1};
        ms_map_room room = box.width > left ? MS_MAP_NO_ROOM : ms_map_letter(&lettering, at, &box);
        if (room == MS_MAP_NO_ROOM)
            continue;
        left -= (int)box.width;
        int x = place.x + (int)box.x;
        line_write(&(line){x, place.y + (int)box.y, x + (int)box.width, GROUND_NONE},
                   label_pen(drawn->map, at, room), text);
    }
}

void map_draw_cells(const map_scene *drawn, int32_t cursor, bool labelled, area place) {
    const ms_map_sight *sight = &drawn->sight;
    const ms_map_disc *own = ms_map_disc_of(drawn->map, sight, cursor);
    int cells = place.width * place.height;
    bool has_links = sight->disc_count > 0 || (sight->link_count <= cells / CELLS_FOR_A_LINK &&
                                               sight->visible <= cells / CELLS_FOR_A_DOT &&
                                               theme_is_rich() && theme_is_unicode());
    if (has_links && labelled)
        draw_links(sight, -1, 0, RULE, place);
    if (sight->disc_count > 0 && labelled)
        draw_links(sight, -1, 0.25F, FAINT, place);
    if (cursor >= 0 && sight->visible <= cells / CELLS_FOR_A_DOT)
        draw_links(sight, own ? own->dot.node : cursor, 0, PLAIN, place);
    for (int cell = 0; cell < cells; cell++)
        if (sight->cells[cell].node >= 0)
            canvas_glyph(place.x + cell % place.width, place.y + cell / place.width,
                         map_pen(drawn->map, sight->cells[cell].shade),
                         glyph_of(drawn, sight->cells[cell]));
    for (int i = 0; i < sight->disc_count; i++)
        draw_disc(drawn->map, &sight->discs[i], place);
    if (labelled)
        draw_labels(drawn, place);
    ms_map_point at = ms_map_find(drawn->map, sight, cursor);
    if (ms_map_is_in_frame(at))
        canvas_glyph(place.x + (int)((double)at.x * place.width),
                     place.y + (int)((double)at.y * place.height),
                     (pen){PEN_DEFAULT, PEN_DEFAULT, PEN_BOLD | PEN_REVERSE}, L'+');
}
