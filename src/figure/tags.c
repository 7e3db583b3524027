/* Names beside the rows of a picture. */
#include <math.h>
#include <string.h>

#include "figure/page.h"

static const double TAG_TYPE = 6.5, PITCH = 7.5, LEADER = 6, PAD = 1.5;
/* The most that a tag moves from what it names. */
static const double REACH = 20;
/* What is thinner cannot be pointed at. */
static const double THINNEST_TAGGED = 0.8;
/* A name for every row is worth smaller type than the rest. */
static const double LEAST_NAME_PITCH = 4, NAME_SHARE = 0.92;

double figure_tags_width(const figure_tag *tags, int32_t count, double most) {
    double widest = 0;
    for (int32_t i = 0; i < count; i++)
        widest =
            fmax(widest, figure_text_width((figure_type){.size = TAG_TYPE}, tags[i].label.text));
    return fmin(widest + LEADER + PAD, most);
}

/* The places a pitch apart that are nearest to those wanted, in least squares: neighbours that
 * collide pool into a run, which is centred on their mean. Returns the furthest move. */
static double spread(const double *wanted, int32_t count, double height, double *places) {
    double sums[FIGURE_MOST_TAGS], furthest = 0;
    int32_t sizes[FIGURE_MOST_TAGS], runs = 0;
    for (int32_t i = 0; i < count; i++) {
        sums[runs] = wanted[i] - i * PITCH;
        sizes[runs++] = 1;
        for (; runs > 1 && sums[runs - 2] / sizes[runs - 2] > sums[runs - 1] / sizes[runs - 1];
             runs--) {
            sums[runs - 2] += sums[runs - 1];
            sizes[runs - 2] += sizes[runs - 1];
        }
    }
    for (int32_t run = 0, i = 0; run < runs; run++) {
        double start =
            fmax(PITCH / 2, fmin(sums[run] / sizes[run], height - (count - 0.5) * PITCH));
        for (int32_t end = i + sizes[run]; i < end; i++) {
            places[i] = start + i * PITCH;
            furthest = fmax(furthest, fabs(places[i] - wanted[i]));
        }
    }
    return furthest;
}

typedef struct tag_column {
    int32_t count;
    const figure_tag *tags[FIGURE_MOST_TAGS];
    double wanted[FIGURE_MOST_TAGS], places[FIGURE_MOST_TAGS];
} tag_column;

static void drop_thinnest(tag_column *column) {
    int32_t thinnest = 0;
    for (int32_t i = 0; i < column->count; i++)
        if (column->tags[i]->share <= column->tags[thinnest]->share)
            thinnest = i;
    for (column->count--; thinnest < column->count; thinnest++) {
        column->tags[thinnest] = column->tags[thinnest + 1];
        column->wanted[thinnest] = column->wanted[thinnest + 1];
    }
}

static double measure(const char *text, void *type) {
    return figure_text_width(*(const figure_type *)type, text);
}

/* Of a text that is too long for one line, and has blanks to break it at; otherwise 0. */
static double height_if_broken(const figure_canvas *canvas, figure_type type, const char *text) {
    if (figure_text_width((figure_type){.size = type.size}, text) <= type.room)
        return 0;
    for (const char *word = text; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (figure_text_width((figure_type){.size = type.size},
                              figure_format("%.*s", length, word).text) > type.room)
            return 0;
        word += length;
    }
    return figure_paragraph(&(figure_canvas){canvas->cairo, .measuring = true}, 0, 0, type, text);
}

/* The height that a tag may take around its place, if its neighbours take as much. */
static double room_at(const tag_column *column, int32_t tag, double height) {
    const double *place = &column->places[tag];
    return fmin(tag > 0 ? *place - place[-1] : 2 * *place,
                tag + 1 < column->count ? place[1] - *place : 2 * (height - *place));
}

int32_t figure_tags(figure_canvas *canvas, const figure_tag *tags, int32_t count, bool after,
                    figure_box box) {
    tag_column column = {0};
    for (int32_t i = 0; i < count; i++)
        if (tags[i].share * box.height >= THINNEST_TAGGED) {
            column.tags[column.count] = &tags[i];
            column.wanted[column.count++] = tags[i].at * box.height;
        }
    while (column.count * PITCH > box.height ||
           spread(column.wanted, column.count, box.height, column.places) > REACH)
        drop_thinnest(&column);
    double edge = after ? box.x : box.x + box.width, outward = after ? 1 : -1;
    figure_type type = {TAG_TYPE, .anchor = !after, .room = box.width - LEADER - PAD};
    for (int32_t i = 0; i < column.count; i++) {
        figure_line(canvas, edge, box.y + column.wanted[i], outward * LEADER,
                    column.places[i] - column.wanted[i]);
        double x = edge + outward * (LEADER + PAD), y = box.y + column.places[i];
        const char *text = column.tags[i]->label.text;
        double height = height_if_broken(canvas, type, text);
        if (height > 0 && height <= room_at(&column, i, box.height))
            figure_paragraph(canvas, x, y - height / 2, type, text);
        else
            figure_text(canvas, x, y, type, text);
    }
    return column.count;
}

bool figure_names_fit(int32_t count, double height) {
    return count <= FIGURE_MOST_NAMES && height >= count * LEAST_NAME_PITCH;
}

static figure_type name_type(int32_t count, double height) {
    return (figure_type){fmin(TAG_TYPE, NAME_SHARE * height / count), .anchor = 1};
}

double figure_names_width(const char *const *names, int32_t count, double height, double most) {
    double widest = 0;
    for (int32_t i = 0; i < count; i++)
        widest = fmax(widest, figure_text_width(name_type(count, height), names[i]));
    return fmin(fmax(widest, name_type(count, height).size) + 2 * PAD, most);
}

void figure_names(figure_canvas *canvas, const char *const *names, int32_t count, bool upright,
                  figure_box box) {
    double along = upright ? box.width : box.height;
    double room = (upright ? box.height : box.width) - PAD;
    figure_type type = name_type(count, along);
    ms_view_name shortened[FIGURE_MOST_NAMES];
    ms_view_shorten(names, count, (ms_view_ruler){room, measure, &type}, shortened);
    type.room = room;
    /* Names that are as short as their columns are wide, such as numbers, need not be turned. */
    double widest = figure_names_width(names, count, along, INFINITY);
    bool level = upright && widest <= along / count && room >= type.size;
    type.upright = upright && !level;
    type.anchor = level ? 0.5 : 1;
    for (int32_t i = 0; i < count; i++) {
        double middle = (i + 0.5) * along / count;
        figure_text(canvas, upright ? box.x + middle : box.x + box.width - PAD,
                    box.y + (!upright ? middle
                             : level  ? PAD + type.size / 2
                                      : PAD),
                    type, shortened[i].text);
    }
}
