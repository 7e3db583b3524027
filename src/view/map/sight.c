/* What a window shows of a map, in a frame of some shape. */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "partition/multilayer.h"
#include "view/map/parts.h"
#include "view/map/strongest.h"

/* The share of the frame that the whole map takes, so that the outermost dots are whole. */
static const double FILL = 0.92;
/* Dots that are spread evenly cover this share of the frame, and those in clumps less. */
static const double COVER = 0.25, LARGEST_DOT = 0.01;
/* Points on a line have an aspect that floats cannot hold. */
static const double THINNEST = 1e6;
/* The nodes in sight share so many links evenly, if that leaves each at least two. */
enum { LINK_BUDGET = 1000, LEAST_LINKS = 2 };

static void project(const ms_map *map, ms_map_sight *self) {
    const ms_map_places *places = map->source.places;
    double stretch = map->disc_count > 0 ? INFINITY : places->stretch;
    double wider = places->aspect / self->aspect, size = ldexp(FILL, self->window.zoom);
    wider = wider > stretch       ? fmin(wider / stretch, THINNEST)
            : wider < 1 / stretch ? fmax(wider * stretch, 1 / THINNEST)
                                  : 1;
    self->scale = (ms_map_point){(float)(size * fmin(wider, 1)), (float)(-size / fmax(wider, 1))};
    self->offset = (ms_map_point){(float)(0.5 - self->scale.x * (0.5 + self->window.x)),
                                  (float)(0.5 - self->scale.y * (0.5 + self->window.y))};
}

/* Levels rise, with the dots that have none first. */
static int compare_levels(const void *left, const void *right) {
    const ms_map_dot *one = left, *other = right;
    int order = (uint8_t)(one->shade + 1) - (uint8_t)(other->shade + 1);
    return order ? order : (one->node > other->node) - (one->node < other->node);
}

static void mark_cell(ms_map_sight *self, ms_map_vote *votes, const ms_map_dot *dot,
                      bool of_numbers) {
    int x = MS_MIN((int)(dot->at.x * (float)(2 * self->columns)), 2 * self->columns - 1);
    int y = MS_MIN((int)(dot->at.y * (float)(4 * self->rows)), 4 * self->rows - 1);
    int cell = y / 4 * self->columns + x / 2;
    self->cells[cell].spots |= (uint8_t)(1 << (y % 4 * 2 + x % 2));
    ms_map_vote_add(&votes[cell], dot, of_numbers);
}

static void see_dots(const ms_map *map, ms_map_sight *self, ms_map_vote *votes) {
    for (int32_t i = 0; i < map->dot_count; i++) {
        ms_map_dot dot = map->dots[i];
        dot.at = ms_map_to_frame(self, dot.at);
        if (!ms_map_is_in_frame(dot.at))
            continue;
        if (self->visible < MS_MAP_MOST_LISTED)
            self->dots[self->visible] = dot;
        self->visible++;
        mark_cell(self, votes, &dot, map->of_numbers);
    }
    if (self->visible > MS_MAP_MOST_LISTED)
        self->dots = NULL;
    else if (map->of_numbers)
        qsort(self->dots, (size_t)self->visible, sizeof *self->dots, compare_levels);
}

static void see_discs(const ms_map *map, ms_map_sight *self, ms_map_vote *votes) {
    for (int i = 0; i < map->disc_count; i++) {
        ms_map_disc *disc = &self->discs[self->disc_count++];
        *disc = map->discs[i];
        disc->dot.at = ms_map_to_frame(self, disc->dot.at);
        disc->radius *= self->scale.x;
        if (ms_map_is_in_frame(disc->dot.at))
            mark_cell(self, votes, &disc->dot, map->of_numbers);
    }
    for (int i = 0; i < map->link_count; i++) {
        ms_map_link *link = &self->links[self->link_count++];
        *link = map->links[i];
        link->from = ms_map_to_frame(self, link->from);
        link->to = ms_map_to_frame(self, link->to);
    }
}

static bool has_link(const ms_map_sight *self, int32_t from, int32_t to) {
    for (int i = 0; i < self->link_count; i++)
        if (self->links[i].ends[0] == from && self->links[i].ends[1] == to)
            return true;
    return false;
}

/* Returns the weight of the strongest, or 0. */
static double link_dot(const ms_map *map, ms_map_sight *self, const ms_map_dot *dot, ms_row row) {
    const ms_map_point *places = map->source.places->points;
    ms_strongest best = {.room = MS_MIN(LINK_BUDGET / self->visible, MS_MOST_STRONGEST)};
    for (int32_t k = 0; k < row.count; k++) {
        int32_t other = row.column[k];
        if (row.value[k] > 0 && other != dot->node && other >= map->first && other < map->end &&
            !isnan(places[other].x))
            ms_strongest_offer(&best, other, row.value[k] * map->source.objective->scale);
    }
    for (int k = 0; k < best.count; k++)
        if (!has_link(self, best.items[k], dot->node))
            self->links[self->link_count++] =
                (ms_map_link){dot->at,
                              ms_map_to_frame(self, places[best.items[k]]),
                              {dot->node, best.items[k]},
                              (float)best.strengths[k]};
    return best.strengths[0];
}

static ms_status link_dots(const ms_map *map, ms_pool *pool, ms_map_sight *self,
                           ms_context *context) {
    const ms_objective *objective = map->source.objective;
    ms_row_buffer buffer;
    ms_row_buffer_init(&buffer, objective, pool);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    double heaviest = 0;
    for (const ms_map_dot *dot = self->dots; dot < self->dots + self->visible; dot++)
        heaviest = fmax(heaviest,
                        link_dot(map, self, dot, ms_objective_row(objective, dot->node, buffer)));
    float lightest = 1;
    for (int i = 0; i < self->link_count; i++)
        lightest = fminf(lightest, self->links[i].weight /= (float)heaviest);
    /* Where all are alike, as without weights, none should stand out. */
    for (int i = 0; i < self->link_count; i++)
        self->links[i].weight -= lightest;
    return MS_OK;
}

ms_status ms_map_look(const ms_map *map, ms_pool *pool, ms_map_sight *sight, ms_context *context) {
    *sight = (ms_map_sight){sight->window, sight->aspect, sight->columns, .rows = sight->rows};
    project(map, sight);
    int cells = sight->columns * sight->rows;
    ms_map_vote *votes = MS_TAKE(pool, votes, cells);
    MS_TAKE(pool, sight->dots, MS_MIN(map->dot_count, MS_MAP_MOST_LISTED));
    MS_TAKE(pool, sight->discs, map->disc_count);
    MS_TAKE(pool, sight->links, LINK_BUDGET);
    MS_TAKE(pool, sight->cells, cells);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    (map->disc_count > 0 ? see_discs : see_dots)(map, sight, votes);
    int occupied = 0;
    for (int i = 0; i < cells; i++) {
        occupied += sight->cells[i].spots != 0;
        sight->cells[i].node = sight->cells[i].spots ? votes[i].node : -1;
        sight->cells[i].shade = ms_map_vote_result(&votes[i], map->of_numbers);
    }
    double cover = COVER * sqrt((double)occupied / cells);
    double radius = fmin(LARGEST_DOT, sqrt(cover / acos(-1) / MS_MAX(sight->visible, 1)));
    sight->dot_radius = radius * sqrt(fmax(sight->aspect, 1 / sight->aspect));
    if (map->source.is_network && sight->visible <= LINK_BUDGET / LEAST_LINKS && !map->disc_count)
        MS_TRY(link_dots(map, pool, sight, context));
    return ms_map_add_labels(map, pool, sight, context);
}

static bool has_node(const ms_map *map, int32_t node) {
    return node >= map->first && node < map->end;
}

const ms_map_disc *ms_map_disc_of(const ms_map *map, const ms_map_sight *sight, int32_t node) {
    for (int i = 0; has_node(map, node) && i < sight->disc_count; i++)
        if (sight->discs[i].dot.cluster == map->source.clusters.labels[node])
            return &sight->discs[i];
    return NULL;
}

ms_map_point ms_map_find(const ms_map *map, const ms_map_sight *sight, int32_t node) {
    const ms_map_disc *disc = ms_map_disc_of(map, sight, node);
    if (disc)
        return disc->dot.at;
    return sight->disc_count == 0 && has_node(map, node)
               ? ms_map_to_frame(sight, map->source.places->points[node])
               : (ms_map_point){NAN, NAN};
}

ms_view_range ms_map_extent(const ms_map *map, const ms_map_sight *sight, int axis) {
    ms_view_range whole = map->source.places->ranges[axis];
    double low = axis ? (1 - sight->offset.y) / sight->scale.y : -sight->offset.x / sight->scale.x;
    double high = low + 1 / fabsf(axis ? sight->scale.y : sight->scale.x);
    return (ms_view_range){whole.low * (1 - low) + whole.high * low,
                           whole.low * (1 - high) + whole.high * high};
}

int32_t ms_map_pick(const ms_map_sight *sight, ms_map_point from, int down, int right) {
    /* A step aside counts as so many forward. A cell is twice as tall as it is wide. */
    enum { ASIDE = 3, TALL = 2 };
    double column = floor((double)from.x * sight->columns),
           row = floor((double)from.y * sight->rows);
    double least = INFINITY;
    int32_t nearest = -1;
    for (int y = 0; y < sight->rows; y++)
        for (int x = 0; x < sight->columns; x++) {
            int32_t node = sight->cells[y * sight->columns + x].node;
            double dx = x - column, dy = TALL * (y - row), forward = dx * right + dy * down;
            double cost =
                down || right ? forward + ASIDE * fabs(dx * down - dy * right) : dx * dx + dy * dy;
            if (node >= 0 && cost < least && (forward > 0 || !(down || right))) {
                least = cost;
                nearest = node;
            }
        }
    return nearest;
}

ms_map_window ms_map_confine(ms_map_window window) {
    if (window.zoom <= 0 || isnan(window.x) || isnan(window.y))
        return (ms_map_window){0};
    return (ms_map_window){fmax(-0.5, fmin(window.x, 0.5)), fmax(-0.5, fmin(window.y, 0.5)),
                           MS_MIN(window.zoom, MS_MAP_MOST_ZOOM)};
}

ms_map_window ms_map_move(const ms_map_sight *sight, ms_map_window window, ms_map_point by,
                          int steps, ms_map_point about) {
    int32_t zoom = MS_MIN(window.zoom + steps, MS_MAP_MOST_ZOOM);
    double since = ldexp(1, window.zoom - sight->window.zoom);
    double closing = 1 - ldexp(1, window.zoom - zoom);
    /* The frame spans 1 / scale of the places. */
    return ms_map_confine((ms_map_window){
        window.x + (by.x + (about.x - 0.5) * closing) / (sight->scale.x * since),
        window.y + (by.y + (about.y - 0.5) * closing) / (sight->scale.y * since), zoom});
}
