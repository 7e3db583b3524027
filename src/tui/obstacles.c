#include "tui/obstacles.h"

#include <string.h>

#include <modscope/features.h>

#include "tui/descriptions.h"
#include "tui/layers.h"

static const char FOR_THE_WHOLE_GRAPH[] =
    "This is for the whole graph: Backspace comes back to it.";

bool obstacle_stops(ui *self, const char *reason) {
    if (reason)
        ui_say(self, WARNING, "%s", reason);
    return reason;
}

const char *needs_attributes(const ui *self) {
    return descriptions_have_material(self->now->workspace)
               ? NULL
               : "This input has no annotations: :annotations FILE reads some.";
}

const char *needs_clusters(const ui *self) {
    return self->now->shown->clusters > 1 || self->pace != PAUSED
               ? NULL
               : "There are no clusters yet: Enter finds some.";
}

const char *needs_layers(const ui *self) {
    return layers_of(self) ? NULL : "This graph has no layers. V shows its results side by side.";
}

/* In the raster and the flows, results stand in for layers. */
const char *needs_columns(const ui *self) {
    return layers_scene(self) ? NULL : needs_layers(self);
}

const char *needs_memberships(const ui *self) {
    return strcmp(self->now->method->name, "gradient") == 0
               ? NULL
               : "Only gradient has soft memberships: 3 chooses it.";
}

const char *needs_node(const ui *self) {
    return self->camera.node >= 0 ? NULL : "First choose a node: the arrows, / or w.";
}

const char *needs_other(const ui *self) {
    return self->now->workspace->reference || self->now->result_count > 0
               ? NULL
               : "Nothing to compare with: finish a run first, or give :reference FILE.";
}

const char *needs_part(const ui *self) {
    return self->now->depth > 0 ? NULL : "This is the whole graph: i opens a cluster.";
}

const char *needs_recipe(const ui *self) {
    return self->now->depth > 0 ? FOR_THE_WHOLE_GRAPH : NULL;
}

const char *needs_redo(const ui *self) {
    return self->now->can_redo ? NULL : "Nothing has been undone.";
}

const char *needs_run(const ui *self) {
    return self->now->trace.steps > 0 ? NULL : "There is no run yet: space or Enter starts one.";
}

const char *needs_sweep(const ui *self) {
    return self->findings[MS_COMMAND_SWEEP] ? NULL
                                            : "There is no sweep of these settings: W starts one.";
}

const char *needs_undo(const ui *self) {
    return self->now->can_undo ? NULL : "There is nothing to undo.";
}

const char *obstacle_to_setting(const ui *self, const ms_setting *setting) {
    bool is_of_whole = ms_setting_effects(setting) & MS_STALE_LABELS;
    bool opens = strcmp(setting->name, "example") == 0;
    return self->now->depth > 0 && is_of_whole && !opens ? FOR_THE_WHOLE_GRAPH : NULL;
}

const char *obstacle_to_matrix(const ui *self, int matrix) {
    if (matrix == MS_VIEW_MEMBERSHIPS)
        return needs_memberships(self);
    if (matrix == MS_VIEW_COASSIGNMENT && !self->findings[MS_COMMAND_CONSENSUS])
        return "Co-assignment comes from a consensus: C starts one.";
    if (matrix == MS_VIEW_MARKERS && !ms_dataset_features(self->now->workspace->dataset))
        return "Markers are features, and this input has none.";
    if (matrix == MS_VIEW_ALLEGIANCE && !layers_of(self))
        return "Allegiance is over layers, and this graph has none.";
    return NULL;
}
