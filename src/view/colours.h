/* The colours of clusters, and of the classes that they are compared with. */
#ifndef VIEW_COLOURS_H
#define VIEW_COLOURS_H

#include <modscope/base.h>

/* Colours are numbered from 0. No cluster has the grey that follows the palette. */
enum { VIEW_COLOURS = 12, VIEW_GREY = VIEW_COLOURS };

/* As 0xRRGGBB. Each is legible on black and on white, and is one of a terminal's 256. */
uint32_t view_colour(int32_t colour);

/* Labels below `clusters`, or negative for none, with a colour for each. */
typedef struct view_colouring {
    const int32_t *labels;
    int32_t clusters;
    uint8_t *colours;
} view_colouring;

/* Gives each cluster the colour of the one that it mostly was `before`, which may be NULL. The
 * largest clusters all differ. Labels are as ms_labels_renumber leaves them. */
ms_status view_inherit_colours(const view_colouring *before, const view_colouring *now,
                               int32_t nodes, ms_context *context);
/* Gives each class the colour of the cluster that ms_compare would match it with. The others share
 * the colours that no cluster has, or are grey if there is none. */
ms_status view_match_colours(const view_colouring *clusters, const view_colouring *classes,
                             int32_t nodes, ms_context *context);

#endif
