/* What one cluster is: the figures of `describe`, in sections that share the room. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <modscope/features.h>

#include "tui/camera.h"
#include "tui/descriptions.h"
#include "tui/panels/panel.h"
#include "tui/term/chart.h"

enum { LEAST_COLUMN = 39, MOST_COLUMN = 64, MOST_COLUMNS = 3 };

/* A cluster, with as much as is known of it so far. */
typedef struct subject {
    const ms_workspace *workspace;
    const ms_clustering *shown;
    const char *const *names;
    const ms_cluster_description *found;
    const double *mixing;
    const ms_cluster_trust *trust;
} subject;

typedef struct section {
    const char *title, *heading; /* the second is over its figures */
    /* How many rows it has, or 0 if the input has nothing of its kind. */
    int (*count)(const subject *of);
    void (*draw)(const subject *of, int index, line row);
} section;

static const ms_annotation *annotation_at(const subject *of, int32_t index) {
    return ms_annotations_get(of->workspace->annotations, index);
}

static void put(line *row, int width, tone wanted, const char *figure) {
    line_say_right(row, wanted, "%*s%s", MS_MAX(1, width - canvas_width(figure)), "", figure);
}

static ms_view_number percent(double share) {
    ms_view_number number;
    snprintf(number.text, sizeof number.text, "%.0f%%", 100 * share);
    return number;
}

/* Layers have no one graph to take hubs and trust from, and their copies of a node are no
 * independent evidence for a p-value. */
static bool is_layered(const subject *of) {
    return ms_graph_layers(of->workspace->graph);
}

static ms_view_number rough_p(const subject *of, double value) {
    double p = is_layered(of) ? NAN : value;
    ms_view_number number = ms_view_fixed(p, 3);
    if (p < 0.001)
        snprintf(number.text, sizeof number.text, p < 1e-99 ? "<1e-99" : "%.0e", p);
    return number;
}

static int count_significant(const subject *of) {
    int count = 0;
    while (count < of->found->enrichment_count && of->found->enrichments[count].significant)
        count++;
    return count;
}

static int count_classes(const subject *of) {
    return of->found->enrichment_count ? MS_MAX(1, count_significant(of)) : 0;
}

static void draw_class_row(const subject *of, int index, line row) {
    const ms_enrichment *one = &of->found->enrichments[index];
    if (!one->significant) {
        line_say(&row, FAINT, "no class");
        return;
    }
    const ms_annotation *annotation = annotation_at(of, one->annotation);
    put(&row, 7, FAINT, rough_p(of, one->q_value).text);
    put(&row, 5, PLAIN, ms_view_fixed(one->fold, one->fold < 100).text);
    put(&row, 6, PLAIN, percent(one->share).text);
    /* A code says nothing without its title. */
    const char *name = ms_names_get(annotation->classes, one->code);
    bool is_code = annotation->values || name[strspn(name, "0123456789")] == '\0';
    if (is_code)
        line_say(&row, FAINT, "%s ", annotation->title);
    line_say(&row, index ? PLAIN : STRONG, "%s", name);
    if (!is_code && line_room(&row) > 3)
        line_say(&row, FAINT, " %s", annotation->title);
}

/* Measurements that are never 0, unlike counts, have no shares worth their room. */
static bool have_shares(const subject *of) {
    for (int32_t i = 0; i < of->found->marker_count; i++)
        if (of->found->markers[i].share_inside < 1 || of->found->markers[i].share_outside < 1)
            return true;
    return false;
}

static int count_with_shares(const subject *of) {
    return have_shares(of) ? of->found->marker_count : 0;
}

static int count_without_shares(const subject *of) {
    return have_shares(of) ? 0 : of->found->marker_count;
}

static void draw_marker(const subject *of, int index, line row) {
    const ms_marker *one = &of->found->markers[index];
    if (have_shares(of)) {
        put(&row, 5, FAINT, percent(one->share_outside).text);
        put(&row, 5, PLAIN, percent(one->share_inside).text);
    }
    put(&row, 7, PLAIN, ms_view_fixed(one->log2_fold_change, 1).text);
    put(&row, 5, PLAIN, ms_view_fixed(one->auc, 2).text);
    line_say(&row, index ? PLAIN : STRONG, "%s",
             ms_features_name(ms_dataset_features(of->workspace->dataset), one->feature));
}

static int count_differences(const subject *of) {
    return of->found->difference_count;
}

static void draw_difference(const subject *of, int index, line row) {
    const ms_difference *one = &of->found->differences[index];
    tone shade = one->significant ? PLAIN : FAINT;
    put(&row, 7, FAINT, rough_p(of, one->q_value).text);
    put(&row, 5, shade, ms_view_fixed(one->auc, 2).text);
    put(&row, 7, FAINT, ms_view_brief(one->mean_outside, 6).text);
    put(&row, 7, shade, ms_view_brief(one->mean_inside, 6).text);
    line_say(&row, ACCENT, !one->significant ? " " : one->auc > 0.5 ? "▲" : "▼");
    line_say(&row, shade, "%s", annotation_at(of, one->annotation)->title);
}

/* The annotation that is so far down among those with a mixing, or -1. */
static int32_t mixed_at(const subject *of, int index) {
    int32_t count = of->mixing ? ms_annotations_count(of->workspace->annotations) : 0;
    for (int32_t annotation = 0; annotation < count; annotation++)
        if (!isnan(of->mixing[annotation]) && index-- == 0)
            return annotation;
    return -1;
}

static int count_mixed(const subject *of) {
    int count = 0;
    while (mixed_at(of, count) >= 0)
        count++;
    return count;
}

static void draw_mixed(const subject *of, int index, line row) {
    enum { BAR = 10 };
    int32_t annotation = mixed_at(of, index);
    put(&row, 5, PLAIN, ms_view_fixed(of->mixing[annotation], 2).text);
    line name = line_field(&row, line_room(&row) - BAR);
    line_say(&name, PLAIN, "%s", annotation_at(of, annotation)->title);
    int filled = (int)lround(BAR * of->mixing[annotation]);
    line_repeat(&row, theme_pen(ACCENT), L'━', filled);
    line_repeat(&row, theme_pen(RULE), L'─', BAR - filled);
}

enum { HUBS, CLOSEST, DISTINCT, STABILITY, STANDING_ROWS };

static int count_standing(const subject *of) {
    return is_layered(of) ? 0 : STANDING_ROWS;
}

static void draw_closest(const subject *of, line *row) {
    if (of->found->closest_count == 0)
        line_say(row, FAINT, "no edge leaves it");
    for (int32_t i = 0; i < of->found->closest_count && line_room(row) > 8; i++) {
        ms_close_cluster one = of->found->closest[i];
        draw_cluster(row, of->shown, one.cluster);
        if (i == 0 && of->names && of->names[one.cluster]) {
            line name = line_field(row, line_room(row) - 4);
            line_say(&name, PLAIN, " %s", of->names[one.cluster]);
            row->x = name.x;
        }
        line_say(row, FAINT, " %s", percent(one.share).text);
        line_field(row, 2);
    }
}

static void draw_standing(const subject *of, int index, line row) {
    static const char *const labels[] = {"hubs", "closest", "distinct", "stability"};
    const ms_cluster_trust *trust = of->trust;
    line label = line_field(&row, 10);
    line_say(&label, FAINT, "%s", labels[index]);
    if (index == HUBS)
        draw_hubs(&row, of->workspace->names, of->found->hubs, of->found->hub_count);
    if (index == CLOSEST)
        draw_closest(of, &row);
    if (index >= DISTINCT && !trust)
        line_say(&row, FAINT, "…");
    if (index == DISTINCT && trust && !isnan(trust->separation)) {
        line_say(&row, trust->separation > 1 ? GOOD : WARNING,
                 trust->separation > 1 ? "yes" : "no");
        line_say(&row, FAINT, ", by %s from ", ms_view_fixed(trust->separation, 2).text);
        draw_cluster(&row, of->shown, trust->nearest);
    }
    if (index == STABILITY && trust) {
        line_say(&row, PLAIN, "%s ", ms_view_fixed(trust->stability, 2).text);
        draw_fact(&row, "conductance", ms_view_fixed(trust->conductance, 2).text);
    }
}

static const section sections[] = {
    {"enriched for", "share fold      q", count_classes, draw_class_row},
    {"markers", "AUC log2FC   in rest", count_with_shares, draw_marker},
    {"markers", "AUC log2FC", count_without_shares, draw_marker},
    {"numbers", "mean   rest  AUC      q", count_differences, draw_difference},
    {"links and trust", "", count_standing, draw_standing},
    {"mixing", "1 is well mixed", count_mixed, draw_mixed},
};
enum { SECTIONS = MS_COUNT(sections) };

typedef struct placing {
    int count, column, rows;
} placing;

static int gap_between(int columns, int height) {
    enum { ROOMY = 32 };
    return columns * height >= ROOMY;
}

/* Each goes to the column that is emptiest, where the sections then take rows in turn. A long list
 * counts as a short one, for its tail matters little. */
static void arrange(placing *places, int columns, int height) {
    int loads[MOST_COLUMNS] = {0}, left[MOST_COLUMNS] = {height, height, height};
    int gap = gap_between(columns, height);
    for (placing *one = places; one < places + SECTIONS; one++) {
        for (int column = 1; column < MS_MIN(columns, MOST_COLUMNS); column++)
            one->column = loads[column] < loads[one->column] ? column : one->column;
        left[one->column] -= one->count ? 1 + (gap && loads[one->column]) : 0;
        loads[one->column] += one->count ? 1 + MS_MIN(one->count, height / 2) : 0;
    }
    for (int round = 0; round < height; round++)
        for (placing *one = places; one < places + SECTIONS; one++)
            if (one->rows < one->count && left[one->column] > 0) {
                one->rows++;
                left[one->column]--;
            }
}

/* All the lists scroll together. Returns how far the longest can. */
static int draw_sections(const subject *of, int scrolled, area room) {
    int columns = MS_MAX(1, MS_MIN(room.width / LEAST_COLUMN, MOST_COLUMNS)), furthest = 0;
    int width = MS_MIN(room.width / columns, MOST_COLUMN);
    placing places[SECTIONS] = {0};
    for (int i = 0; i < SECTIONS; i++)
        places[i].count = sections[i].count(of);
    arrange(places, columns, room.height);
    for (int column = 0; column < columns; column++) {
        area part = {room.x + column * width + 1, room.y, width - 2, room.height};
        for (int i = 0; i < SECTIONS; i++) {
            placing place = places[i];
            if (place.column != column || place.rows == 0)
                continue;
            line heading = line_take(&part);
            line_say(&heading, KEY, "%s", sections[i].title);
            line_say_right(&heading, FAINT, "%s", sections[i].heading);
            int first = MS_MIN(scrolled, place.count - place.rows);
            if (first + place.rows < place.count && line_room(&heading) > 4)
                line_say(&heading, FAINT, " +%d", place.count - first - place.rows);
            for (int row = first; row < first + place.rows; row++)
                sections[i].draw(of, row, line_take(&part));
            furthest = MS_MAX(furthest, place.count - place.rows);
            area_take(&part, gap_between(columns, room.height));
        }
    }
    return furthest;
}

static void draw_heading(const ui *self, int32_t cluster, area *room) {
    const ms_snapshot *now = self->now;
    const char *name = now->cluster_names ? now->cluster_names[cluster] : NULL;
    const char *suggestion = name ? NULL : descriptions_suggestion(self, cluster);
    line title = canvas_title(room, "cluster");
    draw_cluster(&title, now->shown, cluster);
    line_say(&title, STRONG, " %s%s", name ? name : "", name ? " " : "");
    line_say(&title, FAINT, " %s ", ms_view_counted(now->shown->sizes[cluster], "node").text);
    if (self->panel != &panel_cluster) {
        line_say_right(&title, FAINT, " in full ");
        line_say_right(&title, KEY, " d");
    }
    if (suggestion) {
        line_say(&title, KEY, " N");
        line_say(&title, FAINT, " names it ");
        line_say(&title, ACCENT, "%s ", suggestion);
    }
}

int cluster_draw(const ui *self, int scrolled, area room) {
    const ms_snapshot *now = self->now;
    int32_t cluster = self->camera.node < 0 ? -1 : now->shown->labels[self->camera.node];
    if (cluster < 0) {
        canvas_title(&room, "cluster");
        canvas_paragraph(&room, FAINT, " The cursor is in no cluster.");
        return 0;
    }
    draw_heading(self, cluster, &room);
    const product *described = descriptions_of(&self->described, now->workspace, now->shown);
    const product *mixed = descriptions_of(&self->mixing, now->workspace, now->shown);
    const product *trusted = descriptions_of(&self->trust, now->workspace, now->shown);
    if (!described) {
        canvas_paragraph(&room, FAINT,
                         self->pace == PAUSED ? " …" : " It is described at a pause.");
        return scrolled;
    }
    subject of = {now->workspace,
                  now->shown,
                  now->cluster_names,
                  &described->description->each[cluster],
                  mixed ? mixed->description->each[cluster].mixing : NULL,
                  trusted ? (const ms_cluster_trust *)trusted->data + cluster : NULL};
    if (is_layered(&of) && !descriptions_have_material(now->workspace))
        canvas_paragraph(
            &room, FAINT,
            " A cluster of layers is described by annotations alone: :annotations FILE.");
    return draw_sections(&of, scrolled, room);
}

static void draw(ui *self, area room) {
    self->list.page = room.height / 2;
    int furthest = cluster_draw(self, self->list.selected, room);
    self->list.selected = MS_MIN(self->list.selected, furthest);
}

static void move(ui *self, int down, int right) {
    move_selection(self, down, 0);
    if (right) {
        camera_next_cluster(self, right);
        self->list.selected = 0;
    }
}

ACTION(act_describe) {
    act_panel(self, PANEL_CLUSTER, NULL);
    if (self->camera.node < 0)
        camera_next_cluster(self, 0);
}

const panel panel_cluster = {2 * LEAST_COLUMN + 2, IN_CLUSTER, .draw = draw, .move = move};
