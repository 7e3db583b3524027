/* Partitions across resolutions. Each column of the chart is a resolution, and each row a sample of
 * the nodes, ordered so that a cluster's parts stay next to each other. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tui/panels/panel.h"
#include "tui/pictures/pictures.h"
#include "tui/term/chart.h"

enum { SAMPLES = 512, MOST_SPLITS = 12 };
/* In the order in which they get room. */
typedef enum curve { CLUSTERS, CRITERION, REFERENCE, RUNS, SILHOUETTE, CURVES } curve;
/* A tenth of a cluster is a part of it, and less is a few strays. */
enum { MOST_PARTS = 10 };

/* A cluster of the level before the one selected, and the clusters that it feeds. */
typedef struct split {
    int32_t cluster, parts[MOST_PARTS];
    int part_count;
} split;

typedef struct hierarchy {
    int32_t samples[SAMPLES];
    split splits[MOST_SPLITS]; /* of the largest clusters */
    int32_t split_count;       /* of all */
} hierarchy;

/* Stable sorts from the finest level to the coarsest leave the nodes in the order of a tree. */
static ms_status sample_nodes(const ms_findings *found, hierarchy *made, ms_context *context) {
    ms_pool pool = {0};
    int32_t nodes = found->partitions[0]->nodes, *sorted, *next, *keys;
    MS_TAKE(&pool, sorted, nodes);
    MS_TAKE(&pool, next, nodes);
    MS_TAKE(&pool, keys, nodes);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    for (int32_t i = 0; status == MS_OK && i < nodes; i++)
        sorted[i] = i;
    for (int32_t at = found->partition_count - 1; status == MS_OK && at >= 0; at--) {
        for (int32_t i = 0; i < nodes; i++)
            keys[i] = found->partitions[at]->labels[sorted[i]];
        status = ms_labels_order(keys, nodes, next, context);
        for (int32_t i = 0; status == MS_OK && i < nodes; i++)
            next[i] = sorted[next[i]];
        memcpy(sorted, next, (size_t)nodes * sizeof *sorted);
    }
    for (int i = 0; status == MS_OK && i < SAMPLES; i++)
        made->samples[i] = sorted[(int64_t)i * nodes / SAMPLES];
    ms_pool_release(&pool);
    return status;
}

static bool is_part(const ms_clustering *before, ms_overlap overlap) {
    return (int64_t)overlap.nodes * MOST_PARTS >= before->sizes[overlap.first];
}

static ms_status list_splits(const ms_clustering *before, const ms_comparison *change,
                             hierarchy *made, ms_context *context) {
    split *all = ms_allocate((size_t)before->clusters, sizeof *all);
    if (!all)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < change->overlap_count; i++) {
        split *one = &all[change->overlaps[i].first];
        one->cluster = change->overlaps[i].first;
        if (is_part(before, change->overlaps[i]))
            one->parts[one->part_count++] = change->overlaps[i].second;
    }
    for (int32_t cluster = 0; cluster < before->clusters; cluster++)
        if (all[cluster].part_count > 1 && made->split_count++ < MOST_SPLITS)
            made->splits[made->split_count - 1] = all[cluster];
    free(all);
    return MS_OK;
}

/* The request's node is the level selected. */
static ms_status compute(product *made, ms_context *context) {
    const ms_findings *found = made->request.findings;
    int32_t at = made->request.node;
    MS_TRY(product_reserve(made, sizeof(hierarchy), context));
    MS_TRY(sample_nodes(found, made->data, context));
    if (at == 0)
        return MS_OK;
    const ms_clustering *before = found->partitions[at - 1];
    MS_TRY(ms_compare(before->labels, found->partitions[at]->labels, before->nodes,
                      &(ms_compare_options){0}, &made->comparison, context));
    return list_splits(before, made->comparison, made->data, context);
}

/* NULL until there is a level. */
static const ms_findings *levels_of(const ui *self, int32_t *selected) {
    const ms_findings *found = self->findings[MS_COMMAND_SWEEP];
    if (!found || found->partition_count == 0)
        return NULL;
    *selected = MS_MIN(self->list.selected, found->partition_count - 1);
    return found;
}

static request ask(const ui *self) {
    int32_t at;
    const ms_findings *found = levels_of(self, &at);
    return found ? (request){compute, .findings = found, .node = at} : (request){0};
}

static ACTION(select_level) {
    self->list.selected = MS_MAX(which, 0);
    const ms_findings *found = levels_of(self, &self->list.selected);
    if (!found)
        return;
    ui_pause(self);
    ui_order(self, (order){ORDER_PREVIEW, .clustering = found->partitions[self->list.selected]});
}

static void scrub(ui *self, int down, int right) {
    self->list.touched = true;
    select_level(self, self->list.selected + down + right, NULL);
}

static ACTION(click_level) {
    scrub(self, 0, which - self->list.selected);
}

/* -1 until the sweep is over. */
static int32_t chosen_level(const ms_sweep *sweep) {
    int32_t at = sweep->choice ? sweep->level_count - 1 : -1;
    while (at >= 0 && sweep->levels[at].resolution != sweep->choice->resolution)
        at--;
    return at;
}

/* Until the user takes over, the selection rides the sweep and ends on its choice. */
static void hear(ui *self) {
    const ms_sweep *sweep = &self->findings[MS_COMMAND_SWEEP]->sweep;
    int32_t at = chosen_level(sweep);
    for (int32_t i = 0; !sweep->choice && i < sweep->level_count; i++)
        if (sweep->levels[i].order == sweep->level_count - 1)
            at = i;
    if (!self->list.touched && self->pace == PAUSED)
        select_level(self, at, NULL);
}

static void choose(ui *self) {
    int32_t at;
    const ms_findings *found = levels_of(self, &at);
    if (!found)
        return;
    char text[32];
    snprintf(text, sizeof text, "%.15g", found->sweep.levels[at].resolution);
    ui_pause(self);
    ui_order(self, (order){ORDER_SET, .text = ui_keep(self, text),
                           .setting = ms_setting_named("resolution")});
    ui_order(self, (order){ORDER_ADOPT, .clustering = found->partitions[at]});
    panel_open(self, &panel_overview);
}

static int32_t level_at(const ms_findings *found, int x, int width) {
    return ms_view_span_at(ms_view_span_of(0, found->sweep.planned, found->sweep.planned), x,
                           width);
}

static int32_t colour_at(const ms_clustering *level, const hierarchy *made, int pixel, int pixels) {
    int32_t cluster = level->labels[made->samples[(2 * pixel + 1) * SAMPLES / (2 * pixels)]];
    return cluster < 0 ? -1 : level->colours[cluster];
}

static uint32_t tree_colour(const figure_canvas *canvas, const void *data, size_t cell) {
    const product *report = data;
    const ms_findings *found = report->request.findings;
    size_t levels = (size_t)found->partition_count;
    int32_t colour =
        colour_at(found->partitions[cell % levels], report->data, (int)(cell / levels), SAMPLES);
    return colour < 0 ? figure_shade(canvas, FIGURE_PALE)
                      : ms_view_colour(colour, figure_ground(canvas));
}

static void paint_tree(picture_sheet *sheet, const void *report, const void *details) {
    (void)details;
    const ms_findings *found = ((const product *)report)->request.findings;
    figure_box box = sheet->box;
    box.width *= (double)found->partition_count / found->sweep.planned;
    figure_cells(&sheet->canvas,
                 (figure_grid){SAMPLES, found->partition_count, tree_colour, report}, box);
}

static void draw_tree(ui *self, const product *report, area plot) {
    const ms_findings *found = report->request.findings;
    for (int x = 0; x < plot.width; x++) {
        int32_t at = level_at(found, x, plot.width);
        ui_hotspot(self, (area){plot.x + x, plot.y, 1, plot.height}, click_level, at);
        for (int y = 0; y < plot.height && at < found->partition_count; y++) {
            int32_t upper = colour_at(found->partitions[at], report->data, 2 * y, 2 * plot.height);
            int32_t lower =
                colour_at(found->partitions[at], report->data, 2 * y + 1, 2 * plot.height);
            pen both = theme_cluster(upper);
            bool halves = theme_is_rich() && theme_is_unicode();
            if (halves)
                both.paper = theme_cluster(lower).ink;
            canvas_glyph(plot.x + x, plot.y + y, both, halves ? L'▀' : theme_texture(upper, L'█'));
        }
    }
    picture_place(plot, paint_tree, report, NULL, 0);
}

/* Neighbours differ, since one may begin where the other ends. */
static tone plateau_tone(int32_t plateau) {
    return plateau % 2 ? ACCENT : GOOD;
}

/* The legend of the axis. It stands apart from it, where it marks no resolution. */
static void draw_plateaus(const ms_findings *found, line row) {
    const ms_sweep *sweep = &found->sweep;
    if (sweep->plateau_count == 0)
        line_say(&row, FAINT, found->complete ? " no plateau" : " no plateau yet");
    else
        line_say(&row, FAINT, sweep->plateau_count == 1 ? " plateau" : " plateaus");
    for (int32_t i = 0; i < sweep->plateau_count; i++) {
        char range[48], rest[24];
        snprintf(range, sizeof range, " %.3g━%.3g",
                 sweep->levels[sweep->plateaus[i].first].resolution,
                 sweep->levels[sweep->plateaus[i].last].resolution);
        snprintf(rest, sizeof rest, " +%d more", sweep->plateau_count - i);
        int reserved = i + 1 < sweep->plateau_count ? canvas_width(rest) : 0;
        if (canvas_width(range) + reserved > line_room(&row)) {
            line_say(&row, FAINT, "%s", rest);
            return;
        }
        line_say(&row, plateau_tone(i), "%s", range);
    }
}

static int middle_of(const ms_findings *found, int32_t level, area room) {
    return room.x + (2 * level + 1) * room.width / (2 * found->sweep.planned);
}

static void draw_choice(const ms_resolution *choice, line row) {
    if (!choice)
        return;
    line_say(&row, STRONG, " ◆ ");
    if (choice->no_clusters)
        line_say(&row, FAINT, "chosen: no clusters");
    else
        line_say(&row, FAINT, "chosen: %.3g, with %s", choice->resolution,
                 ms_view_counted(choice->clusters, "cluster").text);
}

static void draw_axis(const ms_findings *found, int32_t selected, area room) {
    const ms_sweep *sweep = &found->sweep;
    line marks = line_take(&room), ends = line_take(&room);
    for (int x = 0; x < room.width; x++) {
        int32_t at = level_at(found, x, room.width);
        int32_t plateau = at < sweep->level_count ? sweep->levels[at].plateau : -1;
        line_repeat(&marks, theme_pen(plateau < 0 ? RULE : plateau_tone(plateau)),
                    plateau < 0 ? L'─' : L'━', 1);
    }
    int32_t chosen = chosen_level(sweep);
    if (marks.x > room.x)
        canvas_glyph(middle_of(found, selected, room), marks.y, theme_pen(STRONG), L'▲');
    if (marks.x > room.x && chosen >= 0)
        canvas_glyph(middle_of(found, chosen, room), marks.y, theme_pen(STRONG), L'◆');
    line_say(&ends, FAINT, "%.3g", sweep->levels[0].resolution);
    line_say_right(&ends, FAINT, "%.3g", sweep->levels[sweep->level_count - 1].resolution);
}

static double curve_value(const ms_sweep_level *level, curve which) {
    const double values[CURVES] = {level->clusters, level->criterion, level->reference_ari,
                                   level->agreement, level->mean_silhouette};
    return values[which];
}

static void draw_curve(const ms_findings *found, int32_t selected, curve which, area room) {
    const ms_sweep *sweep = &found->sweep;
    const char *const names[CURVES] = {"clusters", sweep->criterion, "ARI with the reference",
                                       "agreement of runs", "silhouette"};
    ms_view_curve shape = {names[which], which == CLUSTERS, ms_view_range_empty()};
    for (int32_t at = 0; at < sweep->level_count; at++)
        ms_view_range_include(&shape.axis, curve_value(&sweep->levels[at], which));
    line caption = line_take(&room);
    double now = curve_value(&sweep->levels[selected], which);
    line_say(&caption, FAINT, "%s ", shape.name);
    line_say(&caption, STRONG, "%s",
             which == CLUSTERS || fabs(now) >= 100 ? ms_view_count(llround(now)).text
                                                   : ms_view_fixed(now, 3).text);
    chart_say_range(&shape, &caption);
    int32_t marked = which == CRITERION ? chosen_level(sweep) : -1;
    for (int x = 0; x < room.width; x++) {
        int32_t at = level_at(found, x, room.width);
        double value = at < sweep->level_count ? curve_value(&sweep->levels[at], which) : NAN;
        tone ink = at == marked ? GOOD : ACCENT;
        chart_column(room, x, theme_pen(at == selected ? WARNING : ink),
                     isnan(value) ? NAN : ms_view_curve_height(&shape, value));
    }
    picture_values heights = {sweep->planned, selected, marked, {0}};
    for (int32_t at = 0; at < MS_MIN(sweep->planned, PICTURE_MOST_VALUES); at++) {
        double value = at < sweep->level_count ? curve_value(&sweep->levels[at], which) : NAN;
        heights.heights[at] = isnan(value) ? NAN : (float)ms_view_curve_height(&shape, value);
    }
    picture_series(&heights, room);
}

static void draw_split(const split *one, const ms_clustering *before, const ms_clustering *after,
                       line row) {
    static const char rest[] = " + …";
    line_field(&row, 1);
    draw_cluster(&row, before, one->cluster);
    int part_width = canvas_width(" + ■ ") + canvas_width(ms_view_count(after->clusters - 1).text);
    for (int part = 0; part < one->part_count; part++) {
        if (part_width + (part + 1 < one->part_count ? canvas_width(rest) : 0) > line_room(&row)) {
            line_say(&row, FAINT, "%s", rest);
            return;
        }
        line_say(&row, FAINT, part ? " + " : " → ");
        draw_cluster(&row, after, one->parts[part]);
    }
}

static void draw_splits(const product *report, area room) {
    const ms_findings *found = report->request.findings;
    const hierarchy *made = report->data;
    int32_t at = report->request.node;
    if (at == 0)
        return;
    line title = canvas_title(&room, "%s from %.3g", made->split_count ? "splits" : "no splits",
                              found->sweep.levels[at - 1].resolution);
    int shown = MS_MIN(made->split_count, MS_MIN(room.height, MOST_SPLITS));
    if (shown < made->split_count)
        line_say_right(&title, FAINT, " %d of %s ", shown, ms_view_count(made->split_count).text);
    for (int i = 0; i < shown; i++)
        draw_split(&made->splits[i], found->partitions[at - 1], found->partitions[at],
                   line_take(&room));
}

static void draw(ui *self, area room) {
    int32_t at;
    draw_study(self, &room, "sweep");
    const ms_findings *found = levels_of(self, &at);
    const product *report = ui_report(self);
    if (!found || !report || report->request.task != compute)
        return;
    self->list.page = 4;
    line row = line_take(&room);
    line_say(&row, FAINT, " resolution ");
    line_say(&row, STRONG, "%.3g ", found->sweep.levels[at].resolution);
    draw_fact(&row, "Q there", ms_view_fixed(found->sweep.levels[at].score, 4).text);
    draw_choice(found->sweep.choice, line_take(&room));
    draw_plateaus(found, line_take(&room));
    int curve_rows = 2 + room.height / 20, split_rows = MS_MAX(2, room.height / 6);
    area charts = area_take(&room, room.height - split_rows);
    charts = (area){charts.x + 1, charts.y, charts.width - 2, charts.height};
    bool has_reference = !isnan(found->sweep.levels->reference_ari);
    int least_tree = MS_MAX(3, charts.height / 4);
    int curves = MS_MIN(CURVES - !has_reference, (charts.height - 2 - least_tree) / curve_rows);
    draw_tree(self, report, area_take(&charts, charts.height - 2 - curves * curve_rows));
    draw_axis(found, at, area_take(&charts, 2));
    for (int i = 0; i < curves; i++)
        draw_curve(found, at, (curve)(i + (i >= REFERENCE && !has_reference)),
                   area_take(&charts, curve_rows));
    draw_splits(report, room);
}

const panel panel_sweep = {44,         IN_SWEEP,      .study = MS_COMMAND_SWEEP, .draw = draw,
                           .ask = ask, .move = scrub, .choose = choose,          .hear = hear};
