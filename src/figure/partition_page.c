/* Where the parts of a partition's figure go. From the left: the names of the rows, the heatmap
 * under its strips, and the panels at its side. Where nodes are named, the clusters follow the
 * heatmap. */
#include <math.h>

#include "figure/partition.h"

static const double KEY = 4, GAP = 1.5, STRIP_PITCH = 8, PANEL_GAP = 12;
static const double ABOVE_BARS = 10, LEAST_SIDE = 80, UNNAMED_WIDTH = 40;
/* The most that names take, as shares of the width. */
static const double TAG_SHARE = 0.27, NAME_SHARE = 0.18;

static void caption_bars(figure_canvas *canvas, figure_box box, const char *name, double mean) {
    figure_type type = {FIGURE_LABEL_TYPE, 0.5, .room = box.width + 2 * FIGURE_OVERHANG};
    double middle = box.x + box.width / 2;
    figure_text(canvas, middle, box.y + box.height + FIGURE_AXIS_HEIGHT - 5, type, name);
    type.size = FIGURE_TICK_TYPE;
    figure_text(canvas, middle, box.y - ABOVE_BARS / 2, type,
                figure_format("mean %s", figure_number(ms_view_fixed(mean, 3)).text).text);
}

static void draw_silhouettes(figure_canvas *canvas, const figure_partition *self, figure_box box) {
    figure_silhouettes(canvas, &self->scene, self->picture.rows, self->bands, self->axis, box);
    caption_bars(canvas, box, "silhouette", self->layout.mean_silhouette);
}

static double value_at(const void *values, int32_t bin) {
    return ((const double *)values)[bin];
}

static void draw_stability(figure_canvas *canvas, const figure_partition *self, figure_box box) {
    double mean = self->job->content.consensus->mean_stability;
    figure_chart chart = {box, .x = {.range = {0, 1}}};
    figure_bars(canvas, &self->scene, &chart,
                (figure_bar_set){self->picture.rows, value_at, .data = self->stability});
    figure_x_axis(canvas, &chart);
    if (!isnan(mean))
        figure_mark(canvas, &chart, mean, figure_shade(canvas, FIGURE_INK));
    caption_bars(canvas, box, "stability", mean);
}

/* The runs of a consensus, and the consensus itself. */
static void draw_scores(figure_canvas *canvas, const figure_partition *self, figure_box box) {
    const figure_content *content = &self->job->content;
    const ms_consensus *consensus = content->consensus;
    ms_view_range all = {consensus->score, consensus->score};
    for (int32_t i = 0; i < consensus->ensemble.count; i++)
        ms_view_range_include(&all, consensus->scores[i]);
    double width = box.width - FIGURE_AXIS_WIDTH, height = fmin(box.height, 1.3 * width);
    figure_chart chart = {
        {box.x + FIGURE_AXIS_WIDTH, box.y + box.height - height, width, height},
        {figure_padded(all), .caption = figure_score_name(content->source.objective)},
        {.caption = "partitions"}};
    figure_histogram(canvas, &chart, consensus->scores, consensus->ensemble.count);
    figure_mark(canvas, &chart, consensus->score, figure_shade(canvas, FIGURE_RED));
    figure_text(canvas, chart.box.x + width / 2, chart.box.y - ABOVE_BARS / 2,
                (figure_type){FIGURE_TICK_TYPE, 0.5, .room = width + 2 * FIGURE_OVERHANG},
                "dashed: consensus");
}

static void draw_history(figure_canvas *canvas, const figure_partition *self, figure_box box) {
    figure_history(canvas, self->job->content.trace, box);
}

static const struct {
    ms_panel panel;
    double least_width, share; /* of the page's width, if that is more */
    void (*draw)(figure_canvas *canvas, const figure_partition *self, figure_box box);
} sides[] = {
    {MS_PANEL_SILHOUETTES, 38, 0.13, draw_silhouettes},
    {MS_PANEL_STABILITY, 34, 0.09, draw_stability},
    {MS_PANEL_SCORES, 84, 0.2, draw_scores},
    {MS_PANEL_HISTORY, 84, 0.24, draw_history},
};

static bool shows(const figure_partition *self, unsigned panels) {
    return self->job->panels & panels;
}

static bool has_rows(const figure_partition *self) {
    return shows(self, MS_PANEL_HEATMAP | MS_PANEL_SILHOUETTES | MS_PANEL_STABILITY);
}

static double side_width(const figure_partition *self, size_t side, double page) {
    return shows(self, sides[side].panel)
               ? PANEL_GAP + fmax(sides[side].least_width, sides[side].share * page)
               : 0;
}

static double sides_width(const figure_partition *self, double page) {
    double width = 0;
    for (size_t side = 0; side < MS_COUNT(sides); side++)
        width += side_width(self, side, page);
    return width;
}

double figure_partition_least_width(const figure_partition *self) {
    const double least = 130, trim = 24;
    double width = sides_width(self, 0) + (shows(self, MS_PANEL_HEATMAP) ? LEAST_SIDE : 0) + trim;
    return fmax(least, width / (1 - TAG_SHARE));
}

/* Widths from the left, and the heights above and of the rows. */
typedef struct partition_plan {
    bool named;
    double margin, labels, heatmap, tags_after;
    double stretch; /* of the panels at the side */
    double above, rows, below;
} partition_plan;

static double titles_width(const figure_partition *self, double most) {
    double widest = 0;
    for (int i = 0; i < self->strip_count; i++)
        widest = fmax(widest, figure_text_width((figure_type){.size = FIGURE_TICK_TYPE},
                                                self->strips[i].of->title));
    return fmin(widest, most);
}

static partition_plan plan_page(const figure_partition *self, figure_box box, bool named) {
    const double most_stretch = 2.2, shape_without_heatmap = 0.85;
    bool heatmap = shows(self, MS_PANEL_HEATMAP);
    partition_plan plan = {.named = named,
                           .below = heatmap ? FIGURE_SCALE_HEIGHT : FIGURE_AXIS_HEIGHT};
    plan.above = fmax(ABOVE_BARS, heatmap ? self->strip_count * STRIP_PITCH + KEY + GAP : 0);
    double tallest = box.height > 0 ? box.height - plan.above - plan.below : INFINITY;
    double tags = figure_tags_width(self->tags, self->tag_count, TAG_SHARE * box.width);
    if (self->layout.clusters * FIGURE_LABEL_TYPE > LEAST_SIDE / 2 && !self->layout.in_file_order)
        tags = fmax(tags, fmin(UNNAMED_WIDTH, TAG_SHARE * box.width));
    double panels = sides_width(self, box.width), room = box.width - FIGURE_OVERHANG;
    if (named) {
        double names = figure_names_width(self->names, self->name_count,
                                          fmin(tallest, room - panels), NAME_SHARE * box.width);
        plan.labels = names;
        plan.tags_after = self->tag_count > 0 ? GAP + KEY + tags : 0;
    } else if (has_rows(self)) {
        plan.labels = tags;
    }
    if (has_rows(self))
        plan.labels = fmax(plan.labels, titles_width(self, TAG_SHARE * box.width)) + KEY + GAP;
    room -= plan.labels + plan.tags_after;
    plan.heatmap = heatmap ? fmin(room - panels, fmax(tallest, LEAST_SIDE / 2)) : 0;
    plan.rows = heatmap          ? plan.heatmap
                : box.height > 0 ? fmax(tallest, LEAST_SIDE)
                                 : shape_without_heatmap * box.width;
    room -= plan.heatmap;
    plan.stretch = panels > 0 ? fmin(room / panels, heatmap ? most_stretch : INFINITY) : 0;
    plan.margin = (room - plan.stretch * panels) / 2;
    return plan;
}

static figure_label quantity_of(const figure_partition *self) {
    static const char *const quantities[] = {[MS_VIEW_WEIGHTS] = "weight",
                                             [MS_VIEW_RESIDUAL] = "weight − null",
                                             [MS_VIEW_BLOCKS] = "weight",
                                             [MS_VIEW_MEMBERSHIPS] = "membership",
                                             [MS_VIEW_COASSIGNMENT] = "co-assignment",
                                             [MS_VIEW_ALLEGIANCE] = "allegiance"};
    return figure_format("%s%s", self->picture.scale.of_means ? "mean " : "",
                         quantities[self->scene.look->matrix]);
}

static void draw_heatmap(figure_canvas *canvas, const figure_partition *self, double labels,
                         figure_box box) {
    figure_heatmap(canvas, &self->scene, box);
    figure_frame(canvas, box, figure_shade(canvas, FIGURE_GREY), FIGURE_THIN);
    figure_scene in_ink = self->scene;
    in_ink.clusters.colours = NULL;
    figure_outlines(canvas, &in_ink, box);
    figure_box strip = {box.x, box.y - GAP - KEY, box.width, KEY};
    if (self->scene.look->matrix != MS_VIEW_MEMBERSHIPS)
        figure_label_strip(canvas, &self->layout, self->picture.rows, &self->scene.clusters, false,
                           strip);
    strip.height = STRIP_PITCH - GAP;
    for (int i = self->strip_count - 1; i >= 0; i--) {
        strip.y -= STRIP_PITCH;
        figure_strip(canvas, &self->strips[i], false, strip);
        figure_text(canvas, box.x - 2 * GAP, strip.y + strip.height / 2,
                    (figure_type){FIGURE_TICK_TYPE, 1, .room = labels - 2 * GAP},
                    self->strips[i].of->title);
    }
    figure_scale(canvas, &self->picture.scale, quantity_of(self).text,
                 (figure_box){box.x, box.y + box.height, box.width, 0});
}

static figure_label unnamed_label(const figure_partition *self, int32_t unnamed) {
    return unnamed < self->layout.clusters
               ? figure_format("+ %s more", ms_view_count(unnamed).text)
               : figure_format("%s", ms_view_counted(unnamed, "cluster").text);
}

/* The clusters' strip at the left of the box, or at its right, and their tags in the rest of it. */
static void draw_clusters(figure_canvas *canvas, const figure_partition *self, bool after,
                          figure_box box) {
    figure_box key = {after ? box.x + GAP : box.x + box.width - GAP - KEY, box.y, KEY, box.height};
    figure_label_strip(canvas, &self->layout, self->picture.rows, &self->scene.clusters, true, key);
    box.x += after ? GAP + KEY : 0;
    box.width -= GAP + KEY;
    int32_t unnamed =
        self->layout.clusters - figure_tags(canvas, self->tags, self->tag_count, after, box);
    if (!self->layout.in_file_order && unnamed > 0)
        figure_text(canvas, after ? box.x : box.x + box.width, box.y + box.height + 6,
                    (figure_type){FIGURE_TICK_TYPE, !after, box.width, .faint = true},
                    unnamed_label(self, unnamed).text);
}

double figure_draw_partition(figure_canvas *canvas, const void *data, figure_box box) {
    const figure_partition *self = data;
    bool named = self->name_count > 0 && shows(self, MS_PANEL_HEATMAP);
    partition_plan plan = plan_page(self, box, named);
    if (named && !figure_names_fit(self->name_count, plan.rows))
        plan = plan_page(self, box, false);
    figure_box part = {box.x + plan.margin, box.y + plan.above, plan.labels, plan.rows};
    if (plan.named) {
        figure_box key = {part.x + part.width - GAP - KEY, part.y, KEY, part.height};
        figure_label_strip(canvas, &self->layout, self->picture.rows, &self->scene.clusters, true,
                           key);
        figure_names(canvas, self->names, self->name_count, false,
                     (figure_box){part.x, part.y, key.x - part.x, part.height});
    } else if (has_rows(self)) {
        draw_clusters(canvas, self, false, part);
    }
    part = (figure_box){part.x + part.width, part.y, plan.heatmap, part.height};
    if (shows(self, MS_PANEL_HEATMAP))
        draw_heatmap(canvas, self, plan.labels, part);
    part = (figure_box){part.x + part.width, part.y, plan.tags_after, part.height};
    if (plan.tags_after > 0)
        draw_clusters(canvas, self, true, part);
    for (size_t side = 0; side < MS_COUNT(sides); side++) {
        if (!shows(self, sides[side].panel))
            continue;
        part.x += part.width + PANEL_GAP;
        part.width = plan.stretch * side_width(self, side, box.width) - PANEL_GAP;
        sides[side].draw(canvas, self, part);
    }
    double least = shows(self, MS_PANEL_HISTORY) ? 1.5 * LEAST_SIDE : LEAST_SIDE;
    return plan.above +
           (box.height > 0 ? fmax(plan.rows, fmin(least, box.height + 1)) : plan.rows) + plan.below;
}
