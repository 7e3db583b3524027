/* The heatmap of clusters by their markers. */
#include <float.h>
#include <math.h>

#include "figure/page.h"

enum { MARKERS_IN_ALL = 48, MOST_OF_A_CLUSTER = 6 };

static const double LARGEST_CELL = 14, LEAST_CELL = 6, KEY = 4, GAP = 1.5, LONGEST_NAME = 90;

typedef struct marker_figure {
    const figure_job *job;
    ms_marker_map map;
    ms_view_picture picture;
    const char *names[FIGURE_MOST_NAMES];
    figure_label labels[MS_MAX_MAPPED_CLUSTERS];
    const char *clusters[MS_MAX_MAPPED_CLUSTERS];
} marker_figure;

static void draw_keys(figure_canvas *canvas, const marker_figure *self, figure_box box) {
    const ms_marker_map *map = &self->map;
    double wide = box.width / map->count, tall = box.height / map->clusters;
    /* Each is painted to the end, so that no seams show between them. */
    for (int32_t marker = 0; marker < map->count; marker++)
        if (map->ranks[marker] == 0) {
            double left = box.x + marker * wide;
            figure_fill(
                canvas, (figure_box){left, box.y - GAP - KEY, box.x + box.width - left, KEY},
                figure_colour(canvas, &self->job->clusters, map->markers[marker]->cluster), 1);
            if (marker > 0)
                figure_fill(
                    canvas,
                    (figure_box){left - 0.4, box.y - GAP - KEY, 0.8, box.height + GAP + KEY},
                    figure_shade(canvas, FIGURE_GROUND), 1);
        }
    for (int32_t cluster = 0; cluster < map->clusters; cluster++)
        figure_fill(canvas,
                    (figure_box){box.x - GAP - KEY, box.y + cluster * tall, KEY,
                                 box.height - cluster * tall},
                    figure_colour(canvas, &self->job->clusters, cluster), 1);
}

static double draw(figure_canvas *canvas, const void *data, figure_box box) {
    const marker_figure *self = data;
    const ms_marker_map *map = &self->map;
    double left = GAP + KEY +
                  figure_names_width(self->clusters, map->clusters, map->clusters * LARGEST_CELL,
                                     box.width / 3);
    double wide = fmin(2 * LARGEST_CELL, (box.width - left - FIGURE_OVERHANG) / map->count);
    double below = figure_names_width(self->names, map->count, wide * map->count, LONGEST_NAME);
    double rest = GAP + KEY + below + FIGURE_SCALE_HEIGHT;
    double tall = box.height > 0 ? fmin((box.height - rest) / map->clusters, 2 * LARGEST_CELL)
                                 : fmin(fmax(wide, 1.5 * LEAST_CELL), LARGEST_CELL);
    tall = fmax(tall, LEAST_CELL);
    double margin = (box.width - left - wide * map->count) / 2;
    figure_box cells = {box.x + margin + left, box.y + GAP + KEY, wide * map->count,
                        tall * map->clusters};
    figure_heatmap(canvas, &(figure_scene){.picture = &self->picture}, cells);
    draw_keys(canvas, self, cells);
    figure_frame(canvas, cells, figure_shade(canvas, FIGURE_GREY), FIGURE_THIN);
    figure_names(canvas, self->clusters, map->clusters, false,
                 (figure_box){cells.x - left, cells.y, left - GAP - KEY, cells.height});
    figure_box names = {cells.x, cells.y + cells.height, cells.width, below};
    figure_names(canvas, self->names, map->count, true, names);
    figure_scale(canvas, &self->picture.scale, "scaled mean",
                 (figure_box){box.x, names.y + below, box.width, 0});
    return cells.height + rest;
}

static ms_status paint(figure_job *job, marker_figure *self) {
    const ms_marker_map *map = &self->map;
    double *cells = MS_TAKE(&job->pool, cells, map->count * map->clusters);
    if (!cells)
        return MS_FAIL_MEMORY(job->context);
    /* A ramp keeps 0 for nothing at all, which the lowest mean is not. */
    for (int32_t marker = 0; marker < map->count; marker++)
        for (int32_t cluster = 0; cluster < map->clusters; cluster++)
            cells[cluster * map->count + marker] =
                fmax(map->levels[marker * map->clusters + cluster], DBL_EPSILON);
    self->picture =
        (ms_view_picture){.rows.bins = map->clusters, .columns.bins = map->count, .cells = cells};
    return figure_fit_scale(job, &self->picture, (ms_view_range){0, 1});
}

ms_status figure_make_markers(figure_job *job) {
    const ms_view_source *source = &job->content.source;
    const ms_features *features = ms_dataset_features(job->content.workspace->dataset);
    if (!features)
        return MS_FAIL(
            job->context, MS_ERROR_ARGUMENT,
            "`view=markers` is for an input that has features; a result keeps them if it "
            "is of describe, or was made with that view");
    marker_figure *self = MS_TAKE(&job->pool, self, 1);
    if (!self)
        return MS_FAIL_MEMORY(job->context);
    self->job = job;
    ms_marker_map *map = &self->map;
    figure_choose_panels(job, MS_PANEL_HEATMAP, MS_PANEL_HEATMAP);
    MS_TRY(figure_prepare_clusters(job));
    MS_TRY(figure_describe(job, true));
    /* On narrow paper, fewer markers are better than smaller type. */
    double width = job->options.width > 0 ? job->options.width : FIGURE_WIDE;
    int32_t room = (int32_t)fmin(MARKERS_IN_ALL, 0.6 * width / LEAST_CELL);
    int32_t each = MS_MAX(1, MS_MIN(room / MS_MAX(source->clusters, 1), MOST_OF_A_CLUSTER));
    MS_TRY(ms_view_markers(features, source->labels, job->description, each, &job->pool, map,
                           job->context));
    if (map->count == 0)
        return MS_FAIL(job->context, MS_ERROR_ARGUMENT,
                       "no feature marks a cluster, so there is no figure of markers");
    for (int32_t marker = 0; marker < map->count; marker++)
        self->names[marker] = ms_features_name(features, map->markers[marker]->feature);
    for (int32_t cluster = 0; cluster < map->clusters; cluster++) {
        self->labels[cluster] =
            figure_format("%s (%s)", figure_cluster_label(job, cluster).text,
                          ms_view_count(job->description->each[cluster].size).text);
        self->clusters[cluster] = self->labels[cluster].text;
    }
    MS_TRY(paint(job, self));
    figure_remark(job,
                  "Markers are the features of highest AUC. Each one's means are scaled from 0 "
                  "in its lowest cluster to 1 in its highest.");
    if (map->clusters < source->clusters)
        figure_remark(job, "The %d largest clusters are shown.", map->clusters);
    figure_label facts = figure_format("%s of %s", ms_view_counted(map->count, "marker").text,
                                       ms_view_counted(source->clusters, "cluster").text);
    double least_width = fmax(130, 1.6 * LEAST_CELL * map->count);
    return figure_publish(
        job, &(figure_page){facts, least_width > FIGURE_NARROW ? FIGURE_WIDE : FIGURE_NARROW,
                            least_width, draw, self});
}
