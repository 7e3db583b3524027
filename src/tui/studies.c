#include "tui/studies.h"

#include "tui/panels/panel.h"

void studies_follow(ui *self) {
    for (int kind = 0; kind < MS_COMMANDS; kind++)
        ms_shared_store(&self->findings[kind], ms_snapshot_findings(self->now, (ms_command)kind));
}

bool studies_collect(ui *self) {
    bool ended = worker_collect(&self->studier);
    const ms_snapshot *news = worker_take_news(&self->studier);
    ms_command kind = self->study_kind;
    if (ended || news)
        studies_follow(self);
    if (news && self->panel->study == kind && self->panel->hear && self->findings[kind] &&
        ms_snapshot_same_study(news, self->now, kind))
        self->panel->hear(self);
    if (ended && self->studier.status != MS_OK && self->studier.status != MS_CANCELLED)
        ui_say_error(self, &self->studier.context.error);
    if (ended)
        ms_shared_store(&self->studied, NULL);
    self->autosave.outdated |= ended;
    bool any = ended || news;
    ms_shared_drop(news);
    return any;
}

static void announce(void *job) {
    ui *self = job;
    worker_post(&self->studier.context, ms_shared_hold(self->studied));
}

static ms_status pursue(void *job, ms_context *context) {
    const ui *self = job;
    return ms_snapshot_study(self->studied, self->study_kind, announce, job, context);
}

static void start(ui *self, ms_command kind) {
    if (kind == MS_COMMAND_SIGNIFICANCE && self->now->shown->clusters < 2) {
        ui_say(self, WARNING, "There are no clusters to test yet: Enter finds some.");
        panel_open(self, &panel_overview);
    } else if (!self->findings[kind] || !self->findings[kind]->complete) {
        self->studied = ms_shared_hold(self->now);
        self->study_kind = kind;
        worker_start(&self->studier, pursue, self,
                     ms_settings_threads(self->now->workspace->settings));
    }
}

void studies_start(ui *self) {
    ms_command kind = self->study_wanted;
    /* Significance is of the partition that a run comes to rest on. */
    bool moving = kind == MS_COMMAND_SIGNIFICANCE && (self->pace != PAUSED || self->engine.busy);
    if (kind == MS_COMMAND_EXPLORE || moving || ui_has_orders(self))
        return;
    if (self->studier.busy) {
        if (!studies_pursue(self, kind))
            worker_cancel(&self->studier);
        else if (!atomic_load(&self->studier.cancelled))
            self->study_wanted = MS_COMMAND_EXPLORE;
        return;
    }
    self->study_wanted = MS_COMMAND_EXPLORE;
    start(self, kind);
    if (self->panel->study == kind && self->panel->hear && self->findings[kind])
        self->panel->hear(self);
}

bool studies_pursue(const ui *self, ms_command kind) {
    return self->studier.busy && self->study_kind == kind &&
           ms_snapshot_same_study(self->studied, self->now, kind);
}

void studies_release(ui *self) {
    for (int kind = 0; kind < MS_COMMANDS; kind++)
        ms_shared_store(&self->findings[kind], NULL);
    ms_shared_drop(worker_take_news(&self->studier));
    ms_shared_drop(self->studied);
}
