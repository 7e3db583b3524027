#include "tui/schedule.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/autosave.h"
#include "tui/camera.h"
#include "tui/descriptions.h"
#include "tui/import.h"
#include "tui/layers.h"
#include "tui/panels/map.h"
#include "tui/panels/panel.h"
#include "tui/pickers/browser.h"
#include "tui/studies.h"
#include "tui/supply.h"
#include "tui/term/terminal.h"

/* The time between beats at the usual speed, and at the highest. A step that changes much gets
 * several beats to be looked at. */
static const double BEAT = 0.08, SHORTEST_BEAT = 0.04, BEATS_AFTER_MANY = 5;
static const double GRACE_SECONDS = 1;

/* No frame waits for those after the first few. */
enum { WORKERS = 11, QUICK_WORKERS = 8 };

static worker *worker_at(ui *self, int index) {
    worker *all[WORKERS] = {&self->engine,         &self->measures.worker,  &self->scene.worker,
                            &self->report.worker,  &self->described.worker, &self->listing.worker,
                            &self->glimpse.worker, &self->places.worker,    &self->studier,
                            &self->trust.worker,   &self->mixing.worker};
    return all[index];
}

void schedule_init(ui *self, void (*wake)(void)) {
    for (int i = 0; i < WORKERS; i++)
        worker_init(worker_at(self, i), wake);
    worker_init(&self->autosave.worker, wake);
}

/* All that refers to the nodes of one graph. */
static void forget_graph(ui *self) {
    supply_forget(&self->measures);
    supply_forget(&self->trust);
    supply_forget(&self->described);
    supply_forget(&self->mixing);
    supply_forget(&self->scene);
    supply_forget(&self->report);
    supply_forget(&self->places);
    worker_cancel(&self->studier);
    ms_shared_store(&self->other, NULL);
    self->camera = (camera){.node = -1, .column = -1};
    self->map = (map_camera){.followed = -1};
}

static int name_length_of(const ms_workspace *workspace) {
    enum { SAMPLES = 1000, LONGEST = 100 };
    size_t length = 0;
    for (int32_t node = workspace->nodes - 1; node >= 0; node -= 1 + workspace->nodes / SAMPLES)
        length = MS_MAX(length, strnlen(layers_node_name(workspace, node), LONGEST));
    return (int)length;
}

/* The settings were checked when they were given. */
static ms_view_look look_with(const ms_snapshot *snapshot, ms_view_look look) {
    ms_settings_look(snapshot->workspace->settings, &look, &(ms_context){0});
    return look;
}

static ms_view_spacing spacing_set(const ms_snapshot *snapshot) {
    return look_with(snapshot, (ms_view_look){0}).spacing;
}

static bool take_snapshot(ui *self) {
    const ms_snapshot *news = worker_take_news(&self->engine);
    if (!news)
        return false;
    if (!self->now || self->now->workspace->node_set != news->workspace->node_set) {
        forget_graph(self);
        self->name_length = name_length_of(news->workspace);
        self->look.layer = 0;
        self->all_layers = false;
        if (ms_graph_layers(news->workspace->graph) ||
            (news->workspace->initial_count > 1 && !self->now))
            panel_open(self, &panel_raster);
        else if (self->now)
            panel_open(self, &panel_overview);
    }
    /* Of the key and the setting that choose the spacing, the later has its way. */
    if (self->now && spacing_set(self->now) != spacing_set(news))
        self->look.spacing = MS_VIEW_AUTOMATIC;
    ms_shared_store(&self->now, news);
    self->autosave.outdated = true;
    return true;
}

static void report_failure(ui *self, const ms_error *error) {
    bool nothing_to_show = !self->now && self->current.kind == ORDER_START;
    ui_cancel_orders(self);
    self->pace = (pace)self->current.pace;
    /* A setting that is refused changes nothing, not even the panel. */
    bool opens = self->current.kind < ORDER_SET, asks = error->status == MS_ERROR_AMBIGUOUS;
    /* Quitting from a panel that offers a cure ends as the refusal would have. */
    if (opens && !asks && !self->now && (error->choice_count > 0 || self->explorer.has_table))
        self->failure = *error;
    if ((asks || opens) && error->choice_count > 0) {
        self->ambiguity = *error;
        import_begin(self, self->explorer.has_table ? self->explorer.attempt : NULL, NULL);
        import_try_answer(self, &error->choices[0]);
        panel_open(self, &panel_question);
        return;
    }

    if (self->current.kind == ORDER_LOAD || (opens && self->explorer.has_table)) {
        import_begin(self, self->explorer.attempt, error);
        if (self->panel != &panel_import)
            panel_open(self, &panel_import);
        return;
    }
    ui_say_error(self, error);
    size_t length = strlen(self->message);
    if (self->explorer.advised)
        snprintf(self->message + length, sizeof self->message - length, ". %s",
                 self->explorer.message);
    if (nothing_to_show) {
        self->failure = *error;
        self->ended = true;
    }
}

/* What the screen has to add to an order that opened or saved something. */
static void note_files(ui *self) {
    bool was_open = self->current.node_set != 0;
    const explorer *done = &self->explorer;
    order_kind kind = self->current.kind;
    bool opened = kind <= ORDER_UNSET && (!was_open || !done->attempt_renews);
    const ms_viewpoint *viewpoint = opened ? ms_exploration_viewpoint(done->exploration) : NULL;
    if (opened && self->panel == &panel_import)
        panel_open(self, &panel_overview);
    if (opened)
        self->failure.status = MS_OK;
    if (viewpoint)
        ui_take_viewpoint(self, viewpoint);
    if (opened)
        self->saved_as = viewpoint ? ui_keep(self, ms_settings_file(done->attempt)) : NULL;
    if (kind == ORDER_SAVE)
        self->saved_as = self->current.text;
    if (opened || kind == ORDER_SAVE)
        self->autosave.searched = 0;
    char paths[MESSAGE_SIZE / 2];
    if (!was_open && recovery_take_news(paths, sizeof paths))
        ui_say(self, WARNING, "Unsaved work was kept in %s; O opens it.", paths);
}

static void conclude_order(ui *self) {
    const worker *engine = &self->engine;
    ms_shared_store(&self->current.clustering, NULL);
    ms_shared_store(&self->current.settings, NULL);
    self->autosave.searched += self->current.yields ? engine->seconds : 0;
    if (engine->status != MS_OK && engine->status != MS_CANCELLED) {
        report_failure(self, &engine->context.error);
        return;
    }
    /* After an Enter that was typed ahead, the method's summary or the notes of the first input
     * would stay over the result. */
    bool outrun = self->pace == FULL_SPEED &&
                  (self->current.kind == ORDER_METHOD || self->current.node_set == 0);
    if (engine->status == MS_OK && *self->explorer.message && !outrun)
        ui_say(self, PLAIN, "%s", self->explorer.message);
    if (engine->status == MS_OK)
        note_files(self);
    if (self->current.yields && self->now && self->now->step.done && self->order_count == 0)
        self->pace = PAUSED;
    double beats = self->now && self->now->moved_many ? BEATS_AFTER_MANY : 1;
    self->next_beat = engine->began + fmax(SHORTEST_BEAT, ldexp(BEAT * beats, -self->speed));
}

bool schedule_collect(ui *self) {
    bool ended = worker_collect(&self->engine);
    bool any = take_snapshot(self) || ended;
    if (ended)
        conclude_order(self);
    if (any && self->now)
        studies_follow(self);
    any |= supply_collect(self, &self->measures);
    any |= supply_collect(self, &self->trust);
    any |= supply_collect(self, &self->mixing);
    if (supply_collect(self, &self->described)) {
        offer_cluster_name(self);
        any = true;
    }
    any |= supply_collect(self, &self->scene);
    any |= supply_collect(self, &self->report);
    any |= supply_collect(self, &self->places);
    any |= supply_collect(self, &self->listing);
    any |= supply_collect(self, &self->glimpse);
    any |= studies_collect(self);
    any |= autosave_collect(self);
    if (self->quitting && !ui_has_essential_orders(self)) {
        self->quitting = false;
        act_quit(self, 0, NULL);
    }
    return any;
}

static ms_status obey(void *job, ms_context *context) {
    ui *self = job;
    return explorer_obey(&self->explorer, &self->current, context);
}

static double start_order(ui *self) {
    if (self->engine.busy)
        return INFINITY;
    if (self->order_count > 0) {
        self->current = self->orders[0];
        memmove(self->orders, self->orders + 1, (size_t)--self->order_count * sizeof(order));
    } else if (self->pace == FULL_SPEED) {
        self->current = (order){ORDER_FINISH, .yields = true};
    } else if (self->pace == PACED && ms_clock() >= self->next_beat) {
        int64_t beats = (int64_t)fmax(1, ldexp(SHORTEST_BEAT / BEAT, self->speed));
        self->current = (order){ORDER_ADVANCE, .steps = beats, .yields = true};
    } else {
        return self->pace == PACED ? self->next_beat : INFINITY;
    }
    if (self->current.node_set == 0)
        self->current.node_set = self->explorer.node_set;
    worker_start(&self->engine, obey, self, 0);
    return INFINITY;
}

static request scene_wanted(const ui *self) {
    if (self->heatmap.all.width == 0)
        return self->scene.latest ? self->scene.latest->request : (request){0};
    request wanted = ui_presented(self);
    wanted.task = scene_compute;
    wanted.measured = self->measures.latest;
    wanted.look = look_with(self->now, self->look);
    wanted.other = self->other;
    wanted.naming = self->now->naming;
    wanted.settings = self->now->workspace->settings;
    /* The scene fits the window to a layer, which has fewer. */
    bool of_clusters = self->look.matrix == MS_VIEW_BLOCKS && wanted.shown->clusters > 0;
    int32_t nodes = layers_of(self) ? layers_of(self)->nodes : wanted.shown->nodes;
    wanted.window = camera_window(self, of_clusters ? wanted.shown->clusters : nodes);
    if (self->look.matrix == MS_VIEW_ALLEGIANCE)
        wanted.look.layer = 0;
    if (self->look.matrix == MS_VIEW_MEMBERSHIPS)
        wanted.snapshot = self->now;
    if (self->look.matrix == MS_VIEW_COASSIGNMENT)
        wanted.findings = self->findings[MS_COMMAND_CONSENSUS];
    return wanted;
}

double schedule_start(ui *self) {
    double due = start_order(self);
    request report = self->panel->ask && (self->now || self->panel->anytime)
                         ? self->panel->ask(self)
                         : (request){0};
    if (report.shown && self->now)
        report.naming = self->now->naming;
    due = fmin(due, supply_keep_up(self, &self->report, &report));
    request listed, glimpsed;
    browser_follow(self, &listed, &glimpsed);
    due = fmin(due, supply_keep_up(self, &self->listing, &listed));
    due = fmin(due, supply_keep_up(self, &self->glimpse, &glimpsed));
    if (!self->now)
        return due;
    studies_start(self);
    due = fmin(due, autosave_start(self));
    request wanted = {measures_compute, self->now->workspace, .shown = self->now->shown};
    due = fmin(due, supply_keep_up(self, &self->measures, &wanted));
    supply *const descriptions[] = {&self->described, &self->mixing, &self->trust, NULL};
    for (size_t i = 0; descriptions[i]; i++) {
        wanted = descriptions_wanted(self, descriptions[i]);
        due = fmin(due, supply_keep_up(self, descriptions[i], &wanted));
    }
    wanted = map_places_wanted(self);
    due = fmin(due, supply_keep_up(self, &self->places, &wanted));
    wanted = scene_wanted(self);
    return fmin(due, supply_keep_up(self, &self->scene, &wanted));
}

bool schedule_is_busy(ui *self) {
    for (int i = 0; i < WORKERS; i++)
        if (worker_at(self, i)->busy)
            return true;
    return false;
}

bool schedule_is_worth_waiting(ui *self, double since, double until) {
    for (int i = 0; i < QUICK_WORKERS; i++) {
        const worker *each = worker_at(self, i);
        /* One order says nothing of how long the next will take. */
        double expected = each == &self->engine ? 0 : each->seconds;
        if (each->busy && each->began >= since && each->began + expected < until)
            return true;
    }
    return false;
}

bool schedule_stop(ui *self, bool patient) {
    worker_cancel(&self->autosave.worker);
    for (int i = 0; i < WORKERS; i++)
        if (worker_at(self, i) != &self->engine || !self->current.essential)
            worker_cancel(worker_at(self, i));
    double deadline = patient ? INFINITY : ms_clock() + GRACE_SECONDS;
    bool stopped = true;
    for (int i = 0; i < WORKERS; i++) {
        worker *each = worker_at(self, i);
        while (each->busy && !worker_collect(each) && ms_clock() < deadline)
            terminal_wait(deadline - ms_clock(), false);
        stopped &= !each->busy;
    }
    if (self->current.yields)
        self->autosave.searched += self->engine.seconds;
    take_snapshot(self);
    studies_collect(self);
    return stopped;
}

void schedule_release(ui *self) {
    ui_cancel_orders(self);
    forget_graph(self);
    supply_forget(&self->listing);
    supply_forget(&self->glimpse);
    browser_release(self);
    studies_release(self);
    ms_shared_drop(self->current.settings);
    ms_shared_drop(self->import.start);
    ms_shared_drop(self->import.draft);
    ms_shared_drop(self->current.clustering);
    ms_shared_drop(self->now);
    explorer_release(&self->explorer);
}
