/* The keys that edit the partition. */
#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/panels/panel.h"

/* Pauses, so that the clusters keep their numbers. False, having said so, without a cursor. */
static bool prepare(ui *self) {
    if (self->camera.node < 0) {
        ui_say(self, WARNING, "First choose a node: the arrows, / or w.");
        return false;
    }
    ui_pause(self);
    return true;
}

static void order_edit(ui *self, session_task *task, int64_t number) {
    ui_order(self, (order){task, number, self->camera.node, .doing = "editing", .precious = true});
}

/* The cluster that the node would best move to, or else its nearest. */
static void ask_for_cluster(ui *self, const char *label, completer *explain, action *accept) {
    const measures *measured = ui_measures(self);
    int32_t cluster = accept == act_move ? why_best_move(self) : -1;
    if (cluster < 0 && measured && self->measures.latest->request.shown == self->now->shown)
        cluster = measured->silhouettes[self->camera.node].nearest;
    char suggestion[16];
    snprintf(suggestion, sizeof suggestion, "%d", cluster);
    prompt_open(
        self, (prompt_request){label, cluster < 0 ? NULL : suggestion, explain, .accept = accept});
}

static void explain_move(const ui *self, const char *text, bool asked, offers *found) {
    (void)text;
    (void)asked;
    snprintf(found->hint, sizeof found->hint, "a cluster from 0 to %d, or new",
             self->now->shown->clusters - 1);
}

ACTION(act_move) {
    int64_t cluster = -1;
    if (!prepare(self))
        return;
    if (!argument) {
        char label[96];
        snprintf(label, sizeof label, "Move %.60s to cluster: ",
                 ms_names_get(self->now->subject->workspace->names, self->camera.node));
        ask_for_cluster(self, label, explain_move, act_move);
    } else if (strcmp(argument, "new") == 0 || parse_count(self, argument, &cluster)) {
        order_edit(self, session_move, cluster);
    }
}

ACTION(act_merge) {
    int64_t cluster;
    if (!prepare(self))
        return;
    if (!argument) {
        char label[64];
        snprintf(label, sizeof label,
                 "Merge cluster %d with cluster: ", self->now->shown->labels[self->camera.node]);
        ask_for_cluster(self, label, NULL, act_merge);
    } else if (parse_count(self, argument, &cluster)) {
        order_edit(self, session_merge, cluster);
    }
}

ACTION(act_pin) {
    if (prepare(self))
        order_edit(self, session_pin, which);
}

ACTION(act_split) {
    if (prepare(self))
        order_edit(self, session_split, 0);
}

ACTION(act_undo) {
    ui_pause(self);
    order_edit(self, session_undo, which > 0);
}

ACTION(act_enter) {
    if (prepare(self))
        ui_order(self, (order){session_enter, .node = self->camera.node, .doing = "opening"});
}

static ACTION(leave) {
    order_edit(self, session_leave, which);
}

ACTION(act_leave) {
    ui_pause(self);
    if (self->now->depth == 0 || self->now->shown->clusters < 2) {
        leave(self, 0, NULL);
        return;
    }
    ui_say(self, WARNING, "Bring these %s back into the larger graph?",
           ms_view_counted(self->now->shown->clusters, "cluster").text);
    ui_ask(self, leave, NULL);
}
