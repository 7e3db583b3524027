#include "tui/panels/panel.h"

#include "base/numeric.h"
#include "tui/panels/table.h"
#include "tui/term/chart.h"

static const panel *const panels[] = {
    [PANEL_OVERVIEW] = &panel_overview,
    [PANEL_CLUSTERS] = &panel_clusters,
    [PANEL_NODES] = &panel_nodes,
    [PANEL_TRACES] = &panel_traces,
    [PANEL_RESULTS] = &panel_results,
    [PANEL_INPUT] = &panel_input,
    [PANEL_SIGNIFICANCE] = &panel_significance,
    [PANEL_CONSENSUS] = &panel_consensus,
    [PANEL_SWEEP] = &panel_sweep,
    [PANEL_HELP] = &panel_help,
};

void panel_open(ui *self, const panel *opened) {
    if (self->panel == &panel_consensus && self->look.matrix == VIEW_COASSIGNMENT)
        self->look.matrix = VIEW_WEIGHTS;
    if (opened == &panel_consensus)
        self->look.matrix = VIEW_COASSIGNMENT;
    if (opened != &panel_compare)
        ms_shared_store(&self->other, NULL);
    self->panel = opened;
    self->list = (list){.sort = opened->table ? opened->table->sort : 0,
                        .seeking = opened == &panel_clusters && self->camera.node >= 0};
}

void panel_follow(ui *self) {
    if (self->panel->table && self->now)
        table_follow(self);
}

ACTION(act_panel) {
    panel_open(self, self->panel == panels[which] ? &panel_overview : panels[which]);
}

ACTION(act_next_panel) {
    int at = 0, count = PANEL_SIGNIFICANCE;
    while (at < count && panels[at] != self->panel)
        at++;
    panel_open(self, panels[at == count ? 0 : (at + (which ? count - 1 : 1)) % count]);
}

ACTION(act_study) {
    const panel *opened = panels[which];
    if (self->scholar.busy && self->study->kind != opened->study)
        worker_cancel(&self->scholar);
    if (self->scholar.busy && !study_is_current(self->study, self->now))
        worker_cancel(&self->scholar);
    self->study_wanted = opened->study;
    if (opened->hear)
        ui_pause(self);
    panel_open(self, opened);
    const findings *found = self->findings[opened->study];
    if (opened->hear && found && study_is_current(found->study, self->now))
        opened->hear(self);
}

ACTION(act_choose) {
    self->panel->choose(self);
}

void draw_cluster(line *row, const partition *of, int32_t cluster) {
    if (cluster < 0 || cluster >= of->clusters) {
        line_say(row, FAINT, "  –");
        return;
    }
    line_repeat(row, theme_cluster(of->colours[cluster]), L'■', 1);
    line_say(row, PLAIN, " %d", cluster);
}

void draw_class(line *row, int32_t colour, const char *name) {
    line_repeat(row, theme_cluster(colour), theme_texture(colour, L'■'), 1);
    line_say(row, PLAIN, " %s", name);
}

void move_selection(ui *self, int down, int right) {
    (void)right;
    int64_t wanted = (int64_t)self->list.selected + down;
    self->list.selected = (int32_t)MS_MAX(0, MS_MIN(wanted, INT32_MAX));
    self->list.touched = true;
}

int scroll_text(ui *self, line *title, int rows, int room) {
    list *place = &self->list;
    place->page = room - 1;
    place->selected = MS_MAX(0, MS_MIN(place->selected, rows - room));
    if (place->selected + room < rows)
        line_say_right(title, ACCENT, " ↓ more ");
    return place->selected;
}

const findings *draw_study(ui *self, area *room, const char *title) {
    app_command kind = self->panel->study;
    const findings *found = self->findings[kind];
    bool active = self->study_wanted == kind || (self->scholar.busy && self->study->kind == kind);
    line rule = canvas_title(room, "%s", title);
    if (found && !study_is_current(found->study, self->now))
        line_say_right(&rule, WARNING, " stale ");
    else if (!active && !(found && found->complete))
        line_say_right(&rule, WARNING, " stopped ");
    else if (!active)
        line_say_right(&rule, FAINT, " complete ");
    if (active) {
        line bar = {MS_MAX(rule.x + 1, rule.end - 24), rule.y, rule.end, GROUND_NONE};
        line_say_right(&bar, PLAIN, " ");
        chart_progress(&bar, found ? found->progress : 0);
    }
    return found;
}

void draw_fact(line *row, const char *label, const char *figure) {
    line_say(row, FAINT, " %s ", label);
    line_say(row, PLAIN, "%s ", figure);
}
