/* Why an action cannot be taken now. The action says so when it is tried, and the palette and the
 * footer know beforehand. */
#ifndef TUI_OBSTACLES_H
#define TUI_OBSTACLES_H

#include "tui/ui.h"

/* A sentence with the cure, or NULL if nothing is in the way. Something must be open. */
typedef const char *obstacle(const ui *self);

obstacle needs_attributes, needs_clusters, needs_columns, needs_layers, needs_memberships,
    needs_node, needs_other, needs_part, needs_recipe, needs_redo, needs_run, needs_sweep,
    needs_undo;
/* The same for a setting. */
const char *obstacle_to_setting(const ui *self, const ms_setting *setting);
/* And for a matrix of the heatmap. */
const char *obstacle_to_matrix(const ui *self, int matrix);

/* True, having said it, if there is a reason. */
bool obstacle_stops(ui *self, const char *reason);

#endif
