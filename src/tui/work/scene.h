/* The heatmap and all that lines up with it, ready to draw: the data of a product. */
#ifndef TUI_WORK_SCENE_H
#define TUI_WORK_SCENE_H

#include "tui/work/product.h"

/* One row of text, or several if there are rows to spare. */
typedef struct scene_row {
    int32_t cluster, class_colour; /* of most of its nodes, or -1 */
    bool pinned;                   /* any of them is */
} scene_row;

/* A cluster that is large enough to outline, by its items. */
typedef struct scene_block {
    int32_t cluster, first, end;
} scene_block;

typedef struct scene {
    ms_view_look look; /* as far as it was possible */
    ms_view_layout layout;
    ms_view_picture picture;
    bool is_sparse; /* three quarters of its cells are empty */
    int32_t *column_clusters;

    ms_view_span span; /* of the rows and their bands */
    scene_row *rows;
    ms_view_band *bands;
    ms_view_span fine_span; /* these two are for bars in pixels; NULL without graphics */
    ms_view_band *fine_bands;
    ms_view_range axis;        /* of the silhouettes */
    ms_view_colouring classes; /* see scene_colour_classes */

    ms_view_strip strips[MS_VIEW_MAX_STRIPS];
    int strip_count;

    scene_block *blocks;
    int block_count;
} scene;

/* Reads the request's workspace, partition, look and window. It may also have measures, the
 * snapshot for its memberships, the findings of a consensus, and another partition in place of the
 * reference. The strips are those of its settings. */
ms_status scene_compute(product *made, ms_context *context);
/* The product that holds the order of the nodes in `earlier`, if it is of the same graph. */
product *scene_base(product *earlier, const request *wanted);
/* The request's other partition, or else its reference, coloured to match the partition shown. With
 * neither, the labels are NULL. The colours come from the product's pool. */
ms_status scene_colour_classes(product *made, ms_view_colouring *classes, ms_context *context);

#endif
