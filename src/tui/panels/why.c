/* Why the node under the cursor is where it is. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tui/panels/panel.h"
#include "tui/term/chart.h"

enum { MOST_LISTED = 32, USUAL_ROWS = 17, MOST_FACTS = 12, LEAST_FOR_LINKS = 6 };

typedef struct pull {
    int32_t cluster; /* -1 for a new one */
    double weight, gain;
} pull;

typedef struct tie {
    int32_t node;
    double weight;
} tie;

typedef struct reasons {
    pull pulls[MOST_LISTED]; /* its own cluster, and then the others by what a move would gain */
    tie ties[MOST_LISTED];
    int pull_count, tie_count;
} reasons;

/* Edges in and out both count. Adds each to its cluster's weight. */
static void list_ties(const request *asked, double *weights, ms_view_entry *entries,
                      reasons *found) {
    const ms_graph *graph = asked->workspace->graph;
    bool directed = ms_graph_describe(graph)->directed;
    int32_t count = 0;
    for (int32_t other = 0; other < asked->shown->nodes; other++) {
        double weight = ms_graph_weight(graph, asked->node, other) +
                        (directed ? ms_graph_weight(graph, other, asked->node) : 0);
        if (weight == 0 || other == asked->node)
            continue;
        entries[count++] = (ms_view_entry){weight, NULL, other};
        if (asked->shown->labels[other] >= 0)
            weights[asked->shown->labels[other]] += weight;
    }
    ms_view_sort(entries, count);
    for (; found->tie_count < MS_MIN(count, MOST_LISTED); found->tie_count++)
        found->ties[found->tie_count] =
            (tie){entries[found->tie_count].index, entries[found->tie_count].key};
}

static void list_pulls(const request *asked, const double *weights, const double *scores,
                       ms_view_entry *entries, reasons *found) {
    const ms_clustering *shown = asked->shown;
    int32_t own = shown->labels[asked->node], count = 0;
    for (int32_t cluster = 0; cluster <= shown->clusters; cluster++) {
        bool is_new = cluster == shown->clusters;
        if (cluster == own || weights[cluster] != 0 ||
            (is_new && own >= 0 && shown->sizes[own] > 1))
            entries[count++] =
                (ms_view_entry){cluster == own ? INFINITY : scores[cluster], NULL, cluster};
    }
    ms_view_sort(entries, count);
    for (; found->pull_count < MS_MIN(count, MOST_LISTED); found->pull_count++) {
        int32_t cluster = entries[found->pull_count].index;
        found->pulls[found->pull_count] =
            (pull){cluster == shown->clusters ? -1 : cluster, weights[cluster],
                   scores[cluster] - scores[own < 0 ? shown->clusters : own]};
    }
}

static ms_status compute(product *made, ms_context *context) {
    const request *asked = &made->request;
    const ms_workspace *workspace = asked->workspace;
    MS_TRY(product_reserve(made, sizeof(reasons), context));
    if (ms_graph_is_isolated(workspace->graph, asked->node))
        return MS_OK;
    ms_pool pool = {0};
    size_t places = (size_t)asked->shown->clusters + 1;
    double *weights = ms_pool_take(&pool, places, sizeof *weights);
    double *scores = ms_pool_take(&pool, places, sizeof *scores);
    ms_view_entry *entries = ms_pool_take(&pool, (size_t)workspace->nodes + 1, sizeof *entries);
    ms_status status = pool.failed
                           ? MS_FAIL_MEMORY(context)
                           : ms_score_moves(workspace->objective, asked->shown->labels,
                                            asked->shown->clusters, asked->node, scores, context);
    if (status == MS_OK) {
        list_ties(asked, weights, entries, made->data);
        list_pulls(asked, weights, scores, entries, made->data);
    }
    ms_pool_release(&pool);
    return status;
}

request why_ask(const ui *self) {
    request wanted = ui_presented(self);
    wanted.task = self->camera.node >= 0 ? compute : NULL;
    wanted.node = self->camera.node;
    return wanted;
}

static const product *current_report(const ui *self) {
    const product *report = ui_report(self);
    bool current =
        report && report->request.task == compute && report->request.node == self->camera.node;
    return current ? report : NULL;
}

int32_t why_best_move(const ui *self) {
    const product *report = current_report(self);
    if (!report || report->request.shown != self->now->shown)
        return -1;
    const reasons *found = report->data;
    for (int i = 1; i < found->pull_count; i++)
        if (found->pulls[i].cluster >= 0)
            return found->pulls[i].cluster;
    return -1;
}

static void draw_standing(const request *asked, const char *const *names, area *room) {
    const ms_workspace *workspace = asked->workspace;
    int32_t cluster = asked->shown->labels[asked->node];
    line row = line_take(room);
    if (cluster < 0) {
        bool isolated = ms_graph_is_isolated(workspace->graph, asked->node);
        line_say(&row, PLAIN, isolated ? " isolated: it has no edges" : " in no cluster");
    } else {
        line_say(&row, FAINT, " in ");
        draw_cluster(&row, asked->shown, cluster);
        if (names && names[cluster])
            line_say(&row, STRONG, " %s", names[cluster]);
        ms_view_number size = ms_view_counted(asked->shown->sizes[cluster], "node");
        if (canvas_width(size.text) + 4 <= line_room(&row) || !(names && names[cluster]))
            line_say(&row, FAINT, " of %s", size.text);
    }
    if (asked->shown->pinned[asked->node])
        line_say(&row, WARNING, " pinned");
    char buffer[MS_VALUE_SIZE];
    bool is_annotation = ms_annotations_find(
        workspace->annotations, ms_settings_get(workspace->settings, "reference", buffer));
    if (workspace->reference && workspace->reference[asked->node] >= 0 && !is_annotation) {
        row = line_take(room);
        draw_fact(&row, "class",
                  ms_names_get(workspace->classes, workspace->reference[asked->node]));
    }
}

static void draw_annotation(const ms_annotation *of, int32_t node, int title_width, line row) {
    line title = line_field(&row, title_width);
    line_say(&title, FAINT, " %s", of->title);
    line_field(&row, 1);
    if (!of->codes)
        line_say(&row, PLAIN, "%s", ms_view_brief(of->values[node], 8).text);
    else
        line_say(&row, PLAIN, "%s",
                 of->codes[node] < 0 ? "–" : ms_names_get(of->classes, of->codes[node]));
}

/* Those of the strips, and then the other annotations. Returns how many, up to MOST_FACTS. */
static int list_facts(const ui *self, const ms_annotation **facts) {
    const scene *drawn = ui_scene(self);
    const ms_annotations *all = self->now->workspace->annotations;
    int strips = drawn ? drawn->strip_count : 0, count = 0;
    for (; count < strips; count++)
        facts[count] = drawn->strips[count].of;
    for (int32_t i = 0; i < ms_annotations_count(all) && count < MOST_FACTS; i++) {
        bool is_strip = false;
        for (int strip = 0; strip < strips; strip++)
            is_strip |= strcmp(facts[strip]->title, ms_annotations_get(all, i)->title) == 0;
        if (!is_strip)
            facts[count++] = ms_annotations_get(all, i);
    }
    return count;
}

static void draw_annotations(const ui *self, area *room) {
    const ms_annotation *facts[MOST_FACTS];
    int count = list_facts(self, facts), widest = 0;
    count = MS_MIN(count, MS_MAX(room->height / 3, room->height - LEAST_FOR_LINKS - 2));
    for (int i = 0; i < count; i++)
        widest = MS_MAX(widest, canvas_width(facts[i]->title) + 1);
    for (int i = 0; i < count; i++)
        draw_annotation(facts[i], self->camera.node, MS_MIN(widest, room->width / 2),
                        line_take(room));
}

int why_height(const ui *self) {
    const ms_annotation *facts[MOST_FACTS];
    return USUAL_ROWS + list_facts(self, facts);
}

static void draw_silhouette(const product *measured, const request *asked, area *room) {
    line first = line_take(room), second = line_take(room);
    if (!measured)
        return;
    ms_silhouette own = ((const measures *)measured->data)->silhouettes[asked->node];
    line_say(&first, FAINT, " silhouette ");
    line_say(&first, own.value < 0 ? BAD : STRONG, "%s",
             isnan(own.value) ? "undefined" : ms_view_fixed(own.value, 3).text);
    if (isnan(own.value))
        return;
    line_say(&second, FAINT, " a ");
    line_say(&second, PLAIN, "%s", ms_view_brief(own.a, 5).text);
    line_say(&second, FAINT, " b ");
    line_say(&second, PLAIN, "%s", ms_view_brief(own.b, 5).text);
    /* An earlier partition numbered its clusters differently. */
    if (measured->request.shown != asked->shown)
        return;
    line_say(&second, FAINT, line_room(&second) > 15 ? "  nearest " : " near ");
    draw_cluster(&second, measured->request.shown, own.nearest);
}

static void draw_pulls(const request *asked, const reasons *found, area room) {
    line heading = line_take(&room);
    line_say(&heading, FAINT, " %-7s%8s%10s", "cluster", "weight", "Q gain");
    double most = 0;
    for (int i = 0; i < found->pull_count; i++)
        most = fmax(most, found->pulls[i].weight);
    for (int i = 0; i < found->pull_count && room.height > 0; i++) {
        pull one = found->pulls[i];
        bool own = one.cluster >= 0 && one.cluster == asked->shown->labels[asked->node];
        line row = line_take(&room);
        line_say(&row, ACCENT, own ? "›" : " ");
        line cluster = line_field(&row, 8);
        if (one.cluster < 0)
            line_say(&cluster, FAINT, "  new");
        else
            draw_cluster(&cluster, asked->shown, one.cluster);
        char gain[40];
        snprintf(gain, sizeof gain, "%s%s", one.gain > 0 ? "+" : "",
                 ms_view_brief(one.gain, 7 + (one.gain < 0)).text);
        line_cell(&row, 7, PLAIN, one.cluster < 0 ? "" : ms_view_brief(one.weight, 6).text);
        line_cell(&row, 10, own ? FAINT : one.gain > 0 ? GOOD : PLAIN, own ? "as now" : gain);
        line_field(&row, 1);
        if (one.cluster >= 0 && line_room(&row) > 3)
            line_repeat(&row, theme_cluster(asked->shown->colours[one.cluster]), L'■',
                        (int)ceil(fmax(0, one.weight / most) * (line_room(&row) - 1)));
    }
}

static void draw_ties(const request *asked, const reasons *found, area room) {
    if (room.height < 2)
        return;
    line heading = line_take(&room);
    line_say(&heading, FAINT, " strongest neighbours");
    for (int i = 0; i < found->tie_count && room.height > 0; i++) {
        line row = line_take(&room);
        row.end = MS_MIN(row.end - 1, row.x + 44);
        line_field(&row, 1);
        line cluster = line_field(&row, asked->shown->clusters > 100 ? 7 : 5);
        draw_cluster(&cluster, asked->shown, asked->shown->labels[found->ties[i].node]);
        line_say_right(&row, PLAIN, " %s", ms_view_brief(found->ties[i].weight, 6).text);
        line_say(&row, PLAIN, "%s",
                 fit_name(asked->workspace->names, found->ties[i].node, line_room(&row)).text);
    }
}

void why_draw(ui *self, area room) {
    request asked = why_ask(self);
    ms_view_name name = fit_name(asked.workspace->names, asked.node, room.width - 3);
    bool roomy = canvas_width(name.text) + 18 <= room.width;
    line title = canvas_title(&room, roomy ? "why is %s here?" : "%s", name.text);
    const product *report = current_report(self);
    ui_mark_stale(&title, report && self->report.worker.busy ? &self->report : &self->measures);
    draw_standing(report ? &report->request : &asked, report ? report->cluster_names : NULL, &room);
    draw_annotations(self, &room);
    const reasons *found = report ? report->data : NULL;
    draw_silhouette(self->measures.latest, &asked, &room);
    if (!found || found->pull_count == 0)
        return;
    int pulls = MS_MIN(found->pull_count + 1,
                       MS_MAX(room.height / 2 + 1, room.height - found->tie_count - 1));
    draw_pulls(&report->request, found, area_take(&room, pulls));
    draw_ties(&report->request, found, room);
}
