/* The keys that edit the partition. */
#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/descriptions.h"
#include "tui/layers.h"
#include "tui/obstacles.h"
#include "tui/panels/panel.h"

/* Pauses, so that the clusters keep their numbers. False, having said so, without a cursor. */
static bool prepare(ui *self) {
    if (obstacle_stops(self, needs_node(self)))
        return false;
    ui_pause(self);
    return true;
}

static void order_edit(ui *self, order_kind kind, int64_t cluster) {
    ui_order(self, (order){kind, .node = self->camera.node,
                           .cluster = (int32_t)MS_MIN(cluster, INT32_MAX), .doing = "editing",
                           .essential = true});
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
    int64_t cluster = MS_NEW_CLUSTER;
    if (!prepare(self))
        return;
    if (!argument) {
        char label[96];
        const ms_workspace *of = self->now->workspace;
        if (self->all_layers)
            snprintf(label, sizeof label, "Move %.50s in all layers to cluster: ",
                     layers_node_name(of, self->camera.node));
        else
            snprintf(label, sizeof label,
                     "Move %.60s to cluster: ", ms_names_get(of->names, self->camera.node));
        ask_for_cluster(self, label, explain_move, act_move);
    } else if (strcmp(argument, "new") == 0 || parse_count(self, argument, &cluster)) {
        order_edit(self, ORDER_MOVE, cluster);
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
        order_edit(self, ORDER_MERGE, cluster);
    }
}

ACTION(act_pin) {
    if (prepare(self))
        order_edit(self, which ? ORDER_PIN_CLUSTER : ORDER_PIN, 0);
}

ACTION(act_split) {
    if (prepare(self))
        order_edit(self, ORDER_SPLIT, 0);
}

static int32_t cursor_cluster(const ui *self) {
    return self->camera.node < 0 ? -1 : self->now->shown->labels[self->camera.node];
}

void complete_cluster_name(const ui *self, const char *text, bool asked, offers *found) {
    const char *suggestion = descriptions_suggestion(self, cursor_cluster(self));
    if (asked && suggestion && strncasecmp(suggestion, text, strlen(text)) == 0)
        offers_add(found, suggestion);
    snprintf(found->hint, sizeof found->hint, "%s",
             *text ? "Enter accepts, and typing replaces. After Esc, Y takes every suggestion."
                   : "an empty name takes it away");
}

void offer_cluster_name(ui *self) {
    if (prompt_is_for(self, act_rename))
        prompt_suggest(self, descriptions_suggestion(self, cursor_cluster(self)));
}

ACTION(act_rename) {
    if (!prepare(self))
        return;
    if (argument) {
        ui_order(self, (order){ORDER_RENAME, .node = self->camera.node, .text = argument,
                               .doing = "naming", .essential = true});
        return;
    }
    int32_t cluster = cursor_cluster(self);
    if (cluster < 0) {
        ui_say(self, WARNING, "This node is in no cluster.");
        return;
    }
    char label[64];
    snprintf(label, sizeof label, "Name cluster %d: ", cluster);
    prompt_open(
        self,
        (prompt_request){label, self->now->cluster_names ? self->now->cluster_names[cluster] : NULL,
                         complete_cluster_name, .accept = act_rename});
    offer_cluster_name(self);
}

ACTION(act_name_all) {
    ui_pause(self);
    ui_order(self, (order){ORDER_NAME_ALL, .doing = "describing", .essential = true});
}

ACTION(act_undo) {
    ui_pause(self);
    order_edit(self, which ? ORDER_REDO : ORDER_UNDO, 0);
}

ACTION(act_enter) {
    if (prepare(self))
        ui_order(self, (order){ORDER_ENTER, .node = self->camera.node, .doing = "opening"});
}

static ACTION(leave) {
    order_edit(self, which ? ORDER_BRING_BACK : ORDER_LEAVE, 0);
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
