/* The nodes by layers, or their flows, ready to draw: the data of a product. Without layers, the
 * results take their place, followed by the partition on screen unless it is one of them. */
#ifndef TUI_WORK_LAYER_SCENE_H
#define TUI_WORK_LAYER_SCENE_H

#include <modscope/raster.h>

#include "tui/work/product.h"

enum { MOST_MOVES = 8, BLOCK_WIDTH = 1 };

typedef struct flow_pixel {
    int8_t colour; /* or -1 */
    bool faint;    /* as the nodes that stay in their cluster are */
} flow_pixel;

typedef struct layer_scene {
    ms_view_raster raster;
    int32_t current; /* the layer that the heatmap shows */
    /* The nodes that have come to another cluster in it, most first. */
    ms_flow moves[MOST_MOVES];
    int move_count;
    int32_t moved;

    ms_view_tiles tiles; /* of the raster alone */

    ms_view_alluvial alluvial; /* these three are of the flows alone */
    flow_pixel *pixels;        /* two rows for each of the window's */
    bool omits;                /* some ribbons are too thin to draw */
} layer_scene;

/* Reads the request's workspace, partition and the look's layer; or its snapshot, with the result
 * that is selected for its node. */
ms_status layer_scene_arrange(const request *asked, ms_pool *pool, layer_scene *scene,
                              ms_context *context);
/* These also read its window, whose rows are those of the raster and whose columns are layers. */
ms_status layer_scene_tile(product *made, ms_context *context);
ms_status layer_scene_flow(product *made, ms_context *context);
/* Where a stage of the flows begins, in a window so wide. */
int layer_scene_stage_x(const ms_view_alluvial *flows, int32_t stage, int width);

#endif
