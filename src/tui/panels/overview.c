/* The panel that the screen opens with: the history, the last step, the node under the cursor and
 * the clusters, as far as there is room. */
#include <math.h>
#include <stdio.h>

#include "tui/actions.h"
#include "tui/import.h"
#include "tui/panels/panel.h"
#include "tui/term/chart.h"

enum { METHODS = 5, LEAST_CLUSTER_ROWS = 4 };

static void draw_choice(ui *self, area *room, const char *key, const char *text, bool chosen,
                        hotspot spot) {
    ui_hotspot(self, (area){room->x, room->y, room->width, room->height > 0}, spot.act, spot.which);
    line row = line_take(room);
    line_cell(&row, 6, KEY, key);
    line_say(&row, chosen ? ACCENT : PLAIN, chosen ? " › " : "   ");
    line_say(&row, chosen ? STRONG : PLAIN, "%s", text);
}

/* What stands in for the history until there is one. */
static void draw_methods(ui *self, area room) {
    canvas_title(&room, "method");
    const ms_method_info *method;
    for (int i = 0; (method = ms_method_at(i)); i++)
        draw_choice(self, &room, ms_view_count(i + 1).text, method->name,
                    method == self->now->method, (hotspot){.act = act_method, .which = i});
    line_take(&room);
    draw_choice(self, &room, "space", "watch it run", false, (hotspot){.act = act_run});
    draw_choice(self, &room, "Enter", self->now->finisher ? "run, then evolve" : "run to the end",
                false, (hotspot){.act = act_finish});
    const ms_preview *read = ms_dataset_preview(self->now->workspace->dataset);
    if (read && (read->columns > 0 || read->variables) && !self->now->workspace->credit)
        draw_choice(self, &room, "F", "columns and roles", false, (hotspot){.act = act_import});
    line_take(&room);
    area inset = {room.x + 1, room.y, room.width - 2, room.height};
    if (canvas_paragraph(&(area){.width = inset.width}, FAINT, self->now->method->summary) <=
        room.height)
        canvas_paragraph(&inset, FAINT, self->now->method->summary);
}

static void draw_candidate(const ms_snapshot *now, const ms_offer *offer, line row) {
    line_say(&row, ACCENT, offer->chosen ? "›" : " ");
    line cluster = line_field(&row, 10);
    if (offer->cluster >= 0)
        draw_cluster(&cluster, now->shown, offer->cluster);
    line_say(&cluster, FAINT, offer->own ? " own" : offer->cluster < 0 ? "  new" : "");
    char chance[16];
    snprintf(chance, sizeof chance, "%.1f%%", 100 * offer->chance);
    line_cell(&row, 8, offer->gain > 0 ? GOOD : PLAIN, ms_view_brief(offer->gain, 7).text);
    line_cell(&row, 7, offer->chosen ? STRONG : PLAIN, chance);
    line_field(&row, 1);
    chart_bar(&row, MS_MIN(line_room(&row) - 1, 20), theme_pen(ACCENT),
              offer->chance >= 0.0005 ? offer->chance : 0);
}

static void draw_other_candidates(int32_t count, double chance, line row) {
    line_say(&row, FAINT, " %-18s%6.1f%%", ms_view_counted(count, "other").text, 100 * chance);
}

static void draw_last_step(const ms_snapshot *now, area room) {
    if (now->offer_count == 0) {
        canvas_title(&room, "last step");
        line row = line_take(&room);
        line_say(&row, PLAIN, " %s",
                 !now->following  ? "1-5 or space starts from here"
                 : now->step.done ? "done: this is its best"
                                  : now->step.action);
        return;
    }
    canvas_title(&room, "last move: %s",
                 fit_name(now->workspace->names, now->step.move.node,
                          room.width - canvas_width("─ last move:  "))
                     .text);
    line heading = line_take(&room);
    line_say(&heading, FAINT, " %-10s%8s%7s", "cluster", "gain", "chance");
    const ms_move *move = &now->step.move;
    bool has_rest = move->unlisted > 0 && room.height > 1;
    int32_t rest = move->candidate_count + move->unlisted;
    double rest_chance = 1;
    for (int i = 0; i < now->offer_count && room.height > has_rest; i++) {
        draw_candidate(now, &now->offers[i], line_take(&room));
        rest--;
        rest_chance -= now->offers[i].chance;
    }
    if (has_rest)
        draw_other_candidates(rest, MS_MAX(rest_chance, 0), line_take(&room));
}

/* Of the clusters that there are rows for, with a gap. 0 if none of them has a name. */
static int longest_name(const ms_snapshot *now, int rows) {
    int longest = 0;
    for (int32_t cluster = 0; now->cluster_names && cluster < MS_MIN(rows, now->shown->clusters);
         cluster++)
        if (now->cluster_names[cluster])
            longest = MS_MAX(longest, canvas_width(now->cluster_names[cluster]) + 1);
    return longest;
}

static void draw_sizes(const ms_snapshot *now, area room) {
    enum { LEAST_BAR = 4 };
    const ms_clustering *shown = now->shown;
    line title = canvas_title(&room, "clusters: %s", ms_view_count(shown->clusters).text);
    int names = longest_name(now, room.height);
    if (now->hidden_names > 0)
        line_say_right(&title, WARNING, " %s hidden ",
                       ms_view_counted(now->hidden_names, "name").text);
    char effective[48];
    snprintf(effective, sizeof effective, "(%.1f %s) ", shown->effective,
             line_room(&title) >= 18 ? "effective" : "eff.");
    if (canvas_width(effective) <= line_room(&title) + 1)
        line_write(&(line){title.x, title.y, title.end + 1, GROUND_NONE}, theme_pen(FAINT),
                   effective);
    int digits = shown->clusters ? canvas_width(ms_view_count(shown->sizes[0]).text) : 0;
    for (int32_t cluster = 0; cluster < shown->clusters && room.height > 0; cluster++) {
        line row = line_take(&room);
        if (room.height == 0 && cluster + 1 < shown->clusters) {
            line_say(&row, FAINT, " and %s more", ms_view_count(shown->clusters - cluster).text);
            break;
        }
        line_cell(&row, 3, PLAIN, ms_view_count(cluster).text);
        line_cell(&row, digits + 2, FAINT, ms_view_count(shown->sizes[cluster]).text);
        line_field(&row, 1);
        line name = line_field(&row, MS_MIN(names, line_room(&row) - LEAST_BAR));
        name.end--;
        if (names && now->cluster_names[cluster])
            line_say(&name, PLAIN, "%s", now->cluster_names[cluster]);
        double length = (double)shown->sizes[cluster] / shown->sizes[0] * (line_room(&row) - 1);
        line_repeat(&row, theme_cluster(shown->colours[cluster]), L'■', (int)ceil(length));
    }
}

/* The legend of the heatmap's second strip, so its colours come from the same scene. */
static void draw_classes(const product *painted, area room) {
    if (!painted || painted->request.other || !painted->request.workspace->reference)
        return;
    const ms_names *names = painted->request.workspace->classes;
    const ms_view_colouring *classes = &((const scene *)painted->data)->classes;
    canvas_title(&room, "reference: %s classes", ms_view_count(classes->clusters).text);
    for (int32_t label = 0; label < classes->clusters && room.height > 0; label++) {
        line row = line_take(&room);
        line_field(&row, 1);
        if (room.height == 0 && label + 1 < classes->clusters)
            line_say(&row, FAINT, "and %s more", ms_view_count(classes->clusters - label).text);
        else
            draw_class(&row, classes->colours[label],
                       fit_name(names, label, line_room(&row) - 2).text);
    }
}

static void draw(ui *self, area room) {
    const ms_snapshot *now = self->now;
    int why =
        self->camera.node >= 0 ? MS_MIN(why_height(self), room.height - history_height(0)) : 0;
    int rest = room.height - why;
    /* The key to the reference's colours matters more than the method's own series. */
    int needed = history_height(1) + (now->workspace->reference ? 3 * LEAST_CLUSTER_ROWS : 0);
    int history = history_height(rest < needed ? 0 : MS_MAX(1, MS_MIN((rest - 15) / 8, 6)));
    if (now->trace.steps > 0)
        history_draw(self, area_take(&room, history));
    else if (rest >= METHODS + 4)
        draw_methods(self, area_take(&room, MS_MIN(rest, METHODS + 10)));
    else
        why = room.height;
    rest = room.height - why;
    bool moves = now->step.move.node >= 0 && now->following && !now->step.done;
    if (now->trace.steps > 0 && rest >= 2)
        draw_last_step(now, area_take(&room, moves ? MS_MIN(rest, rest > 20 ? 9 : 6) : 2));
    if (why)
        why_draw(self,
                 area_take(&room, room.height - why < LEAST_CLUSTER_ROWS ? room.height : why));
    const ms_workspace *workspace = now->workspace;
    bool has_legend = workspace->reference && room.height >= 2 * LEAST_CLUSTER_ROWS;
    int sizes = has_legend ? MS_MIN(now->shown->clusters + 1, room.height / 2) : room.height;
    if (sizes >= 2)
        draw_sizes(now, area_take(&room, sizes));
    if (has_legend)
        draw_classes(self->scene.latest, room);
}

const panel panel_overview = {27, IN_HEATMAP, .draw = draw, .ask = why_ask};
