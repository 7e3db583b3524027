#include "tui/descriptions.h"

#include <modscope/features.h>

#include "tui/actions.h"
#include "tui/panels/panel.h"

/* A pin makes a new clustering of the same partition. */
static bool is_of(const product *made, const ms_workspace *workspace, const ms_clustering *shown) {
    return made && made->request.workspace->revision == workspace->revision &&
           (made->request.shown == shown || ms_clustering_equals(made->request.shown, shown));
}

product *descriptions_of(const supply *of, const ms_workspace *workspace,
                         const ms_clustering *shown) {
    return is_of(of->latest, workspace, shown) ? of->latest : NULL;
}

static bool is_needed(const ui *self, const supply *of) {
    bool in_panel = self->panel == &panel_clusters || self->panel == &panel_cluster;
    if (of == &self->described &&
        (self->look.matrix == MS_VIEW_MARKERS || prompt_is_for(self, act_rename)))
        return true;
    if (of == &self->mixing && ms_annotations_count(self->now->workspace->annotations) == 0)
        return false;
    if (of == &self->trust && ms_graph_layers(self->now->workspace->graph))
        return false;
    /* They would be out of date before they were done. */
    return in_panel && self->pace == PAUSED;
}

request descriptions_wanted(const ui *self, const supply *of) {
    const ms_snapshot *now = self->now;
    if (is_of(of->latest, now->workspace, now->shown))
        return of->latest->request;
    if (!is_needed(self, of) || now->shown->clusters == 0)
        return (request){0};
    return (request){of == &self->trust    ? trust_compute
                     : of == &self->mixing ? mixing_compute
                                           : described_compute,
                     now->workspace, .shown = now->shown};
}

bool descriptions_have_material(const ms_workspace *workspace) {
    return ms_annotations_count(workspace->annotations) > 0 ||
           ms_dataset_features(workspace->dataset);
}

const char *descriptions_suggestion(const ui *self, int32_t cluster) {
    const product *made = descriptions_of(&self->described, self->now->workspace, self->now->shown);
    return made && cluster >= 0 ? made->description->each[cluster].suggestion : NULL;
}
