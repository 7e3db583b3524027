/* Where there is room for a label. */
#include <math.h>

#include "view/map/parts.h"

/* A label lies on its cluster if it takes no more than this share of the square around that. */
static const double MOST_HIDDEN = 0.15;

static bool overlap(ms_map_box one, ms_map_box other) {
    return one.x < other.x + other.width && other.x < one.x + one.width &&
           one.y < other.y + other.height && other.y < one.y + one.height;
}

/* With a radius of 0, that of a dot. */
static ms_map_box box_around(const ms_map_lettering *self, ms_map_point at, double radius) {
    const ms_map_sight *sight = self->sight;
    double x = at.x * self->width, y = at.y * self->height;
    if (radius == 0 && !self->in_cells)
        radius = sight->dot_radius;
    double across = radius * self->width / fmax(sight->aspect, 1);
    double down = radius * self->height * fmin(sight->aspect, 1);
    if (!self->in_cells)
        return (ms_map_box){x - across, y - down, 2 * across, 2 * down};
    across = round(across), down = round(down);
    return (ms_map_box){floor(x) - across, floor(y) - down, 2 * across + 1, 2 * down + 1};
}

static bool is_free(const ms_map_lettering *self, const ms_map_label *label, ms_map_box box) {
    const ms_map_sight *sight = self->sight;
    if (box.x < 0 || box.y < 0 || box.x + box.width > self->width ||
        box.y + box.height > self->height)
        return false;
    /* Two labels in a row need a space between them. */
    ms_map_box spaced = {box.x - box.height / 4, box.y, box.width + box.height / 2, box.height};
    for (int i = 0; i < self->count; i++)
        if (overlap(spaced, self->taken[i]))
            return false;
    for (int32_t i = 0; sight->visible <= MS_MAP_MOST_NAMED && i < sight->visible; i++)
        if (overlap(box, box_around(self, sight->dots[i].at, 0)))
            return false;
    for (const ms_map_disc *disc = sight->discs; disc < sight->discs + sight->disc_count; disc++)
        if (disc->dot.cluster != label->cluster &&
            overlap(box, box_around(self, disc->dot.at, disc->radius / 2)))
            return false;
    return true;
}

/* The share of the spots under the box that hold a node. */
static double share_hidden(const ms_map_lettering *self, ms_map_box box) {
    const ms_map_sight *sight = self->sight;
    double across = sight->columns / self->width, down = sight->rows / self->height;
    int right = MS_MIN((int)ceil((box.x + box.width) * across), sight->columns);
    int bottom = MS_MIN((int)ceil((box.y + box.height) * down), sight->rows);
    int spots = 0, taken = 0;
    for (int y = (int)(box.y * down); y < bottom; y++)
        for (int x = (int)(box.x * across); x < right; x++, spots += 8)
            taken += __builtin_popcount(sight->cells[y * sight->columns + x].spots);
    return (double)taken / MS_MAX(spots, 1);
}

/* So many steps right and down from the mark; a step clears it. */
static ms_map_box moved(const ms_map_lettering *self, ms_map_box mark, ms_map_box box, int right,
                        int down) {
    double gap = self->in_cells ? 0 : box.height / 4;
    box.x = mark.x + (mark.width - box.width) / 2 + right * ((mark.width + box.width) / 2 + gap);
    box.y = mark.y + (mark.height - box.height) / 2 + down * (mark.height + box.height) / 2;
    if (right == 0)
        box.x = fmax(0, fmin(box.x, self->width - box.width));
    box.x = self->in_cells ? floor(box.x) : box.x;
    return box;
}

/* The free side of the mark that hides least, or of equal ones the first. */
static bool find_side(const ms_map_lettering *self, const ms_map_label *label, ms_map_box mark,
                      ms_map_box *box) {
    static const int of_node[][2] = {{1, 0}, {-1, 0}, {0, -1}, {0, 1}};
    static const int of_cluster[][2] = {{0, -1}, {0, 1}, {1, 0}, {-1, 0}};
    /* A cluster's label is nearest to it above or below, so another side must be much better. */
    const double worth_a_move = 0.05;
    double least = INFINITY;
    for (size_t i = 0; i < MS_COUNT(of_node); i++) {
        const int *side = (label->cluster < 0 ? of_node : of_cluster)[i];
        ms_map_box tried = moved(self, mark, *box, side[0], side[1]);
        if (!is_free(self, label, tried))
            continue;
        double hidden = label->cluster < 0 ? 0 : share_hidden(self, tried);
        if (hidden < least - worth_a_move) {
            least = hidden;
            *box = tried;
        }
    }
    return least < INFINITY;
}

static bool suits_its_mark(const ms_map_lettering *self, ms_map_box mark, ms_map_box box) {
    /* In text, a label of the disc's colour is as good as a small disc. */
    if (self->sight->disc_count > 0)
        return self->in_cells || box.width + 1.5 * box.height < mark.width;
    return box.width * box.height <= MOST_HIDDEN * mark.width * mark.height;
}

ms_map_room ms_map_letter(ms_map_lettering *self, const ms_map_label *label, ms_map_box *box) {
    ms_map_box mark = box_around(self, label->at, label->radius);
    ms_map_box middle = moved(self, mark, *box, 0, 0);
    if (self->count == MS_MAP_MOST_LABELS)
        return MS_MAP_NO_ROOM;
    bool may_lie_on = label->cluster >= 0 && is_free(self, label, middle);
    bool beside =
        !(may_lie_on && suits_its_mark(self, mark, *box)) && find_side(self, label, mark, box);
    if (!beside && !may_lie_on)
        return MS_MAP_NO_ROOM;
    *box = beside ? *box : middle;
    self->taken[self->count++] = *box;
    return beside ? MS_MAP_BESIDE_MARK : MS_MAP_ON_MARK;
}
