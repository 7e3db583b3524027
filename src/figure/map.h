/* The map, as a part for the screen's picture and for a figure. */
#ifndef FIGURE_MAP_H
#define FIGURE_MAP_H

#include <modscope/map.h>

#include "figure/parts.h"

typedef struct figure_map_view {
    const ms_map *map;
    const ms_map_sight *sight; /* of the box's shape */
    bool labelled;             /* with names and links */
    double pixel;              /* the side of one, in the image that many dots become */
} figure_map_view;

/* Both keep to the box. */
void figure_map(figure_canvas *canvas, const figure_map_view *view, figure_box box);
/* Marks a node and its links, or its disc. The node may be -1. */
void figure_map_cursor(figure_canvas *canvas, const figure_map_view *view, int32_t node,
                       figure_box box);

#endif
