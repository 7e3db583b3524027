/* The map, ready to draw: the data of two products. */
#ifndef TUI_WORK_MAP_SCENE_H
#define TUI_WORK_MAP_SCENE_H

#include <modscope/workspace_map.h>

#include "tui/work/product.h"

/* An ms_map_places, of the request's workspace. */
ms_status places_compute(product *made, ms_context *context);

typedef struct map_scene {
    const ms_map *map; /* its own, or its base's */
    ms_map_sight sight;
} map_scene;

/* Reads the request's workspace, partition, places, layer and view of the map, and the size of its
 * window. It has measures if the map is coloured by them. */
ms_status map_scene_compute(product *made, ms_context *context);
/* The product that holds the map of `earlier`, if that also serves the request. */
product *map_scene_base(product *earlier, const request *wanted);

#endif
