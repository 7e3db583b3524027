#include "tui/panels/panel.h"

#include "tui/layers.h"
#include "tui/panels/table.h"
#include "tui/studies.h"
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
    [PANEL_RECIPE] = &panel_recipe,
    [PANEL_CLUSTER] = &panel_cluster,
    [PANEL_RASTER] = &panel_raster,
    [PANEL_FLOWS] = &panel_flows,
    [PANEL_MAP] = &panel_map,
    [PANEL_WIDE_MAP] = &panel_wide_map,
};

enum { PANEL_COUNT = sizeof panels / sizeof(const panel *) };

const panel *panel_at(int number) {
    return panels[number >= 0 && number < PANEL_COUNT ? number : PANEL_OVERVIEW];
}

int panel_number(const panel *numbered) {
    int number = PANEL_COUNT - 1;
    while (number > PANEL_OVERVIEW && panels[number] != numbered)
        number--;
    return number;
}

void panel_open(ui *self, const panel *opened) {
    if (self->panel == &panel_consensus && self->look.matrix == MS_VIEW_COASSIGNMENT)
        self->look.matrix = MS_VIEW_WEIGHTS;
    if (opened == &panel_consensus)
        self->look.matrix = MS_VIEW_COASSIGNMENT;
    if (opened != &panel_compare)
        ms_shared_store(&self->other, NULL);
    self->panel = opened;
    self->list = (list){.sort = opened->table ? opened->table->sort : 0,
                        .seeking = opened == &panel_clusters && self->camera.node >= 0};
}

void panel_follow(ui *self) {
    if (self->panel->table && self->now)
        table_follow(self);
    layers_follow(self);
    if (self->panel->follow && self->now)
        self->panel->follow(self);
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
    self->study_wanted = opened->study;
    /* A test of significance waits for the end of a run at full speed. */
    if (opened->hear || self->pace == PACED)
        ui_pause(self);
    panel_open(self, opened);
}

ACTION(act_choose) {
    self->panel->choose(self);
}

void draw_cluster(line *row, const ms_clustering *of, int32_t cluster) {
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

static double width_in_cells(const char *text, void *unused) {
    (void)unused;
    return canvas_width(text);
}

void fit_names(const char *const *names, int32_t count, int width, ms_view_name *shortened) {
    ms_view_shorten(names, count, (ms_view_ruler){.room = width, .width = width_in_cells},
                    shortened);
}

/* Its neighbours in the list are the most like it, and the ends show what they all share. */
ms_view_name fit_name(const ms_names *names, int32_t index, int width) {
    int32_t last = ms_names_count(names) - 1;
    const int32_t peers[] = {index, MS_MAX(0, index - 1), MS_MIN(last, index + 1), 0, last / 2,
                             last};
    const char *texts[MS_COUNT(peers)];
    ms_view_name shortened[MS_COUNT(peers)];
    for (size_t i = 0; i < MS_COUNT(peers); i++)
        texts[i] = ms_names_get(names, peers[i]);
    fit_names(texts, (int32_t)MS_COUNT(peers), width, shortened);
    return *shortened;
}

ms_view_name fit_node_name(const ms_workspace *of, int32_t node, int width) {
    const ms_layers *layers = ms_graph_layers(of->graph);
    return fit_name(ms_dataset_node_names(of->dataset), layers ? layers->node[node] : node, width);
}

void draw_hubs(line *row, const ms_names *names, const int32_t *hubs, int32_t count) {
    enum { LEAST_ROOM = 4, LEAST_SHARE = 16 };
    int share = MS_MAX(LEAST_SHARE, line_room(row) / MS_MAX(count, 1));
    for (int32_t i = 0; i < count && line_room(row) > LEAST_ROOM; i++) {
        line_say(row, PLAIN, i ? ", " : "");
        line_say(row, PLAIN, "%s", fit_name(names, hubs[i], MS_MIN(share, line_room(row))).text);
    }
}

/* On a light ground some colours are too pale to read, so they all go under the text. */
pen cluster_text_pen(int32_t colour) {
    if (colour < 0 || !theme_is_rich() || !theme_is_light())
        return theme_cluster(colour);
    return (pen){PEN_DEFAULT, theme_cluster_faint(colour).ink, 0};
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

const ms_findings *draw_study(ui *self, area *room, const char *title) {
    ms_command kind = self->panel->study;
    const ms_findings *found = self->findings[kind];
    bool active = self->study_wanted == kind || studies_pursue(self, kind);
    line rule = canvas_title(room, "%s", title);
    bool stale = !found && !active && ms_snapshot_has_study(self->now, kind);
    if (stale)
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
    if (stale)
        canvas_paragraph(&(area){room->x + 1, room->y, room->width - 2, room->height}, FAINT,
                         "This study was of other settings, pins or clusters. It comes back with "
                         "them, and its key starts a new one.");
    return found;
}

void draw_fact(line *row, const char *label, const char *figure) {
    line_say(row, FAINT, " %s ", label);
    line_say(row, PLAIN, "%s ", figure);
}
