#include "tui/studies.h"

#include "tui/model/rescue.h"
#include "tui/panels/panel.h"

static void forget(ui *self, int place) {
    ms_shared_drop(self->kept[place]);
    for (self->kept_count--; place < self->kept_count; place++)
        self->kept[place] = self->kept[place + 1];
}

/* False, having said why, if it is unsaved and has to stay. */
static bool retire(ui *self, int place) {
    const findings *found = self->kept[place];
    if (findings_are_unsaved(found)) {
        ms_context context = {.threads = 1};
        rescue_path saved;
        if (rescue_save_study(found, &saved, &context) != MS_OK) {
            ui_say_error(self, &context.error);
            return false;
        }
        ui_say_more(self, "The %s is in %s.", ms_command_at(found->study->kind)->name, saved.text);
    }
    forget(self, place);
    return true;
}

static int place_of(const ui *self, const study *sought) {
    int place = 0;
    while (place < self->kept_count && self->kept[place]->study != sought)
        place++;
    return place;
}

static void choose_current(ui *self) {
    findings *current[MS_COMMANDS] = {NULL};
    for (int i = 0; i < self->kept_count; i++)
        if (study_is_current(self->kept[i]->study, self->now))
            current[self->kept[i]->study->kind] = self->kept[i];
    for (int kind = 0; kind < MS_COMMANDS; kind++)
        ms_shared_store(&self->findings[kind], ms_shared_hold(current[kind]));
}

static bool is_open(const snapshot *now, const study *of) {
    for (int depth = 0; depth <= now->depth; depth++)
        if (now->families[depth] == of->subject->family)
            return true;
    return false;
}

void studies_follow(ui *self) {
    for (int i = self->kept_count - 1; i >= 0; i--)
        if (!is_open(self->now, self->kept[i]->study))
            retire(self, i);
    choose_current(self);
}

/* There is room for a new study's findings: studies_start made it. */
static void keep(ui *self, findings *news) {
    int place = place_of(self, news->study);
    if (place == self->kept_count)
        self->kept[self->kept_count++] = news;
    else
        ms_shared_store(&self->kept[place], news);
    choose_current(self);
    if (self->findings[self->panel->study] == news && self->panel->hear)
        self->panel->hear(self);
}

bool studies_collect(ui *self) {
    bool ended = worker_collect(&self->scholar);
    findings *news = worker_take_news(&self->scholar);
    if (news)
        keep(self, news);
    if (ended && self->scholar.status != MS_OK && self->scholar.status != MS_CANCELLED) {
        ui_say_error(self, &self->scholar.context.error);
        if (place_of(self, self->study) < self->kept_count)
            forget(self, place_of(self, self->study));
        choose_current(self);
    }
    if (ended)
        ms_shared_store(&self->study, NULL);
    return ended || news;
}

/* The oldest that is not on show gives way. */
static bool make_room(ui *self) {
    int place = 0;
    if (self->kept_count < MOST_STUDIES)
        return true;
    while (self->findings[self->kept[place]->study->kind] == self->kept[place])
        place++;
    return retire(self, place);
}

static void start(ui *self, ms_command kind) {
    const findings *found = self->findings[kind];
    if (kind == MS_COMMAND_SIGNIFICANCE && self->now->shown->clusters < 2) {
        ui_say(self, WARNING, "There are no clusters to test yet: Enter finds some.");
        panel_open(self, &panel_overview);
        return;
    }
    if (found ? found->complete : !make_room(self))
        return;
    self->study = found ? ms_shared_hold(found->study) : study_create(kind, self->now);
    if (self->study)
        worker_start(&self->scholar, study_pursue, self->study, self->now->settings->threads);
    else
        ui_say(self, BAD, "out of memory");
}

void studies_start(ui *self) {
    ms_command kind = self->study_wanted;
    /* Significance is of the partition that a run comes to rest on. */
    bool moving = kind == MS_COMMAND_SIGNIFICANCE && (self->pace != PAUSED || self->engine.busy);
    if (kind == MS_COMMAND_EXPLORE || moving || ui_has_orders(self))
        return;
    if (self->scholar.busy) {
        if (!studies_pursue(self, kind))
            worker_cancel(&self->scholar);
        else if (!atomic_load(&self->scholar.cancelled))
            self->study_wanted = MS_COMMAND_EXPLORE;
        return;
    }
    self->study_wanted = MS_COMMAND_EXPLORE;
    start(self, kind);
    if (self->panel->study == kind && self->panel->hear && self->findings[kind])
        self->panel->hear(self);
}

bool studies_pursue(const ui *self, ms_command kind) {
    return self->scholar.busy && self->study->kind == kind &&
           study_is_current(self->study, self->now);
}

bool studies_have(const ui *self, ms_command kind) {
    for (int i = 0; i < self->kept_count; i++)
        if (self->kept[i]->study->kind == kind &&
            self->kept[i]->study->subject->family == self->now->subject->family)
            return true;
    return false;
}

bool studies_are_unsaved(const ui *self) {
    for (int i = 0; i < self->kept_count; i++)
        if (findings_are_unsaved(self->kept[i]))
            return true;
    return false;
}

void studies_release(ui *self) {
    while (self->kept_count > 0)
        forget(self, self->kept_count - 1);
    choose_current(self);
    ms_shared_drop(worker_take_news(&self->scholar));
    ms_shared_drop(self->study);
}
