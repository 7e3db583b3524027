/* The colours of clusters. */
#ifndef VIEW_COLOURS_H
#define VIEW_COLOURS_H

#include <modscope/base.h>

enum { VIEW_COLOURS = 12 };

/* 0xRRGGBB of any number from 0. Each is legible on black and on white, and is one of a
 * terminal's 256. */
uint32_t view_colour(int32_t number);

/* Labels as ms_labels_renumber leaves them, with a colour for each cluster. */
typedef struct view_colouring {
    const int32_t *labels;
    int32_t clusters;
    uint8_t *colours;
} view_colouring;

/* Gives each cluster the colour of the one that it mostly was `before`, which may be NULL. The
 * largest clusters all differ. */
ms_status view_inherit_colours(const view_colouring *before, const view_colouring *now,
                               int32_t nodes, ms_context *context);

#endif
