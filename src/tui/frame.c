#include "tui/frame.h"

#include <math.h>
#include <stdio.h>

#include "tui/actions.h"
#include "tui/footer.h"
#include "tui/panels/glimpse.h"
#include "tui/panels/heatmap.h"
#include "tui/panels/panel.h"
#include "tui/pickers/picker.h"
#include "tui/term/chart.h"
#include "tui/term/keyboard.h"

enum {
    LEAST_WIDTH = 60,
    LEAST_HEIGHT = 16,
    LEAST_MAP = 32,
    LEAST_STACKED = 16,
    MOST_MESSAGE_ROWS = 5
};

/* Shorter work shows no progress. */
static const double NOTICEABLE = 0.1;

static bool is_too_small(area whole) {
    return whole.width < LEAST_WIDTH || whole.height < LEAST_HEIGHT;
}

void frame_arrange(ui *self) {
    area whole = canvas_whole(), body = {0, 1, whole.width, whole.height - 3}, room = body;
    int wanted = MS_MAX(self->panel->width,
                        self->panel->takes_half ? whole.width / 2 : MS_MIN(whole.width / 4, 50));
    bool stacked = body.height >= body.width / 3 + 4 + LEAST_STACKED;
    if (stacked)
        room.height = body.height - MS_MAX(LEAST_STACKED, body.height / 3);
    else
        room.width = body.width - wanted - 1;
    self->heatmap = (heatmap_areas){0};
    self->side = body;
    if (!self->now || is_too_small(whole) || self->panel->width == 0 || room.width < LEAST_MAP)
        return;
    self->heatmap = heatmap_arrange(self, room);
    if (stacked) {
        area_take(&self->side, self->heatmap.all.height);
    } else {
        self->side.x = self->heatmap.all.width + 1;
        self->side.width -= self->side.x;
    }
}

static void draw_state(const ui *self, line *bar) {
    const ms_step *step = &self->now->step;
    line_say_right(bar, PLAIN, " ");
    if (step->total > 0 && !step->done && self->now->following)
        line_say_right(bar, FAINT, " / %s", ms_view_count(step->total).text);
    line_say_right(bar, PLAIN, "  step %s", ms_view_count(step->index).text);
    if (self->pace == PACED && self->speed != 0)
        line_say_right(bar, FAINT, " ×%s%d", self->speed < 0 ? "1/" : "",
                       1 << MS_MAX(self->speed, -self->speed));
    if (self->pace != PAUSED)
        line_say_right(bar, GOOD, "  running");
    else if (self->engine.busy && self->current.yields)
        line_say_right(bar, WARNING, "  pausing");
    else
        line_say_right(bar, step->done ? ACCENT : WARNING, step->done ? "  done" : "  paused");
    line_say_right(bar, STRONG, "  %s", self->now->method->name);
}

/* An opened cluster keeps the numbering of all the nodes. */
static int32_t count_present(const ms_layers *layers) {
    int32_t count = 0;
    for (int32_t node = 0; node < layers->nodes; node++)
        count += layers->first_copy[node + 1] > layers->first_copy[node];
    return count;
}

static void draw_header(const ui *self, line bar) {
    line_ground(&bar, GROUND_BAR);
    if (!self->now) {
        line_say(&bar, STRONG, " modscope");
        return;
    }
    draw_state(self, &bar);
    const ms_workspace *of = self->now->workspace;
    const ms_graph_info *graph = ms_graph_describe(of->graph);
    const ms_layers *layers = ms_graph_layers(of->graph);
    int32_t nodes = layers ? count_present(layers) : graph->nodes;
    char facts[160];
    int length = snprintf(
        facts, sizeof facts, "  %s  %s", ms_view_counted(nodes, "node").text,
        (layers ? ms_view_counted(layers->count, "layer") : ms_view_counted(graph->edges, "edge"))
            .text);
    int room = MS_MAX(line_room(&bar) - length, 12);
    line title = line_field(&bar, MS_MIN(canvas_width(of->title) + 1, room));
    line_say(&title, STRONG, " %s", of->title);
    if (length > line_room(&bar))
        snprintf(facts, sizeof facts, "  %s", ms_view_counted(nodes, "node").text);
    const char *const parts[] = {facts, graph->directed ? "  directed" : "",
                                 graph->is_signed ? "  signed" : "",
                                 graph->bipartite ? "  bipartite" : ""};
    for (size_t i = 0; i < MS_COUNT(parts) && canvas_width(parts[i]) <= line_room(&bar); i++)
        line_say(&bar, i ? FAINT : PLAIN, "%s", parts[i]);
}

/* Its remarks give way to a message of that width. */
static void draw_summary(const ms_snapshot *now, int message_width, line *status) {
    const ms_clustering *shown = now->shown;
    const ms_objective_options *objective = ms_objective_describe(now->workspace->objective);
    line_say_right(status, PLAIN, "  %s ", ms_view_counted(shown->clusters, "cluster").text);
    line_say_right(status, STRONG, "%s", ms_view_fixed(shown->score, 4).text);
    line_say_right(status, FAINT, objective->quality == MS_QUALITY_CPM ? "  quality " : "  Q ");
    char remarks[4][48] = {""};
    if (objective->resolution != 1)
        snprintf(remarks[0], sizeof *remarks, "  resolution %.3g", objective->resolution);
    if (shown->pins)
        snprintf(remarks[1], sizeof *remarks, "  %s pinned", ms_view_count(shown->pins).text);
    if (shown->origin)
        snprintf(remarks[2], sizeof *remarks, "  %s", shown->origin);
    if (ms_graph_layers(now->workspace->graph))
        snprintf(remarks[3], sizeof *remarks, "  coupling %.3g", objective->coupling);
    for (size_t i = 0; i < MS_COUNT(remarks); i++)
        if (canvas_width(remarks[i]) + message_width < line_room(status))
            line_say_right(status, i == 2 && now->shows_unsaved ? WARNING : FAINT, "%s",
                           remarks[i]);
}

static bool is_escaping(void) {
    return isfinite(keyboard_escape_due());
}

static void draw_bar(const char *doing, double fraction, double since, line *status) {
    line_say(status, PLAIN, " %s ", doing);
    if (!isnan(fraction) && line_room(status) > 30) {
        line bar = line_field(status, MS_MIN(30, line_room(status) - 20));
        chart_progress(&bar, fraction);
    }
    line_say(status, FAINT, " %.0f s", ms_clock() - since);
}

static void draw_progress(worker *of, const char *doing, bool cancelling, line *status) {
    worker_progress progress = worker_poll(of);
    draw_bar(progress.stage_count ? progress.stages[progress.stage].name : doing, progress.fraction,
             of->began, status);
    line_say(status, FAINT, cancelling ? "  cancelling" : "  Esc cancels");
}

/* Before its first step is over, and after its last, only the worker knows how far it is. */
static void draw_run_progress(ui *self, line *status) {
    const ms_step *step = &self->now->step;
    worker_progress progress = worker_poll(&self->engine);
    bool has_steps = self->now->following && step->index > 0 && !step->done;
    draw_bar(has_steps || progress.stage_count == 0 ? self->now->method->name
                                                    : progress.stages[progress.stage].name,
             has_steps ? step->progress : progress.fraction, self->engine.began, status);
}

static bool is_slow(const worker *of) {
    return of->busy && ms_clock() - of->began > NOTICEABLE;
}

/* A long message covers the summary, and then rises over the panels. */
static void draw_message(const ui *self, area place, line beside_summary) {
    char text[MESSAGE_SIZE + 8];
    snprintf(text, sizeof text, "%s%s", self->message, self->question.act ? " (y/n)" : "");
    if (canvas_width(text) < line_room(&beside_summary)) {
        line_say(&beside_summary, self->message_tone, " %s", text);
        return;
    }
    area inset = {1, 0, place.width - 2, 0};
    inset.height = MS_MIN(canvas_paragraph(&inset, PLAIN, text), MOST_MESSAGE_ROWS);
    inset.y = place.y + 1 - inset.height;
    canvas_clear((area){0, inset.y, place.width, inset.height});
    canvas_paragraph(&inset, self->message_tone, text);
}

static void draw_status(ui *self, bool cancelling, area place) {
    area row = place;
    line status = line_take(&row);
    if (self->now)
        draw_summary(self->now, canvas_width(self->message), &status);
    if (is_slow(&self->engine) && !self->current.yields && !self->question.act &&
        !(ui_is_opening(self) && *self->message))
        draw_progress(&self->engine, self->current.doing ? self->current.doing : "working",
                      cancelling, &status);
    else if (*self->message)
        draw_message(self, place, status);
    else if (is_slow(&self->places.worker) && !self->places.superseded)
        draw_progress(&self->places.worker, "mapping", cancelling, &status);
    else if (self->now && self->pace == FULL_SPEED && is_slow(&self->engine))
        draw_run_progress(self, &status);
    else if (is_slow(&self->measures.worker) && self->pace == PAUSED)
        draw_progress(&self->measures.worker, "silhouettes", cancelling, &status);
    else if (is_slow(&self->scene.worker) && self->pace == PAUSED)
        draw_bar("drawing the heatmap", NAN, self->scene.worker.began, &status);
    else if (is_slow(&self->described.worker) && self->pace == PAUSED)
        draw_progress(&self->described.worker, "describing", cancelling, &status);
    else if (is_slow(&self->trust.worker) && !self->trust.superseded)
        draw_progress(&self->trust.worker, "resampling", cancelling, &status);
}

static void draw_too_small(area whole) {
    char text[96];
    snprintf(text, sizeof text, "Terminal too small: %d×%d. It needs %d×%d. q quits.", whole.width,
             whole.height, LEAST_WIDTH, LEAST_HEIGHT);
    canvas_paragraph(&whole, WARNING, text);
}

static bool shows_no_input(const ui *self) {
    return ui_is_opening(self) ? self->panel != &panel_help : !self->now && !self->panel->anytime;
}

static void draw_body(ui *self, area body) {
    if (shows_no_input(self)) {
        glimpse_draw_opening(self, body);
        return;
    }
    if (self->heatmap.all.width > 0)
        heatmap_draw(self);
    self->panel->draw(self, self->side);
}

/* Returns where the caret is, if anywhere. */
static area draw_last_rows(ui *self, bool cancelling, area body, area status, line footer) {
    bool prompts = prompt_is_open(self) && !is_escaping();
    const picker *open = prompts ? prompt_picker(self) : NULL;
    if (prompts && !open) {
        prompt_draw_offers(self, footer);
        return prompt_draw_line(self, line_take(&status));
    }
    draw_status(self, cancelling, status);
    if (open) {
        self->hotspot_count = 0;
        body.height += status.height;
        return open->draw(self, body, footer);
    }
    if (self->question.act) {
        footer_draw_key(self, &footer, "y", "yes", 'y');
        footer_draw_key(self, &footer, "n", "no", 'n');
        footer_draw_key(self, &footer, "Esc", "cancel", PRESS_ESCAPE);
    } else {
        footer_draw(self, footer);
    }
    return (area){.x = -1};
}

static void draw_all(ui *self, bool cancelling) {
    area whole = canvas_whole();
    area status = {0, whole.height - 2, whole.width, 1},
         last = {0, whole.height - 1, whole.width, 1};
    canvas_begin();
    self->hotspot_count = 0;
    if (is_too_small(whole)) {
        draw_too_small(whole);
        if (self->question.act)
            draw_message(self, last, (line){0});
        canvas_show(-1, 0);
        return;
    }
    draw_header(self, line_take(&whole));
    area body = area_take(&whole, whole.height - 2);
    draw_body(self, body);
    area caret = draw_last_rows(self, cancelling, body, status, line_take(&last));
    canvas_show(caret.x, caret.y);
}

/* Esc takes effect only once it is surely no part of another key, but the prompt or the panel that
 * it will close is gone from the frame at once. */
void frame_draw(ui *self) {
    const panel *open = self->panel;
    product *report = self->report.latest;
    bool acts = is_escaping() && !prompt_is_open(self) && !self->question.act;
    bool closes = acts && cancel_closes_panel(self);
    if (closes) {
        self->panel = &panel_overview;
        self->report.latest = NULL;
        frame_arrange(self);
    }
    draw_all(self, acts && !closes);
    self->panel = open;
    self->report.latest = report;
}
