/* The figure of the map. */
#include <math.h>

#include <modscope/workspace_map.h>

#include "figure/map.h"
#include "figure/page.h"

/* A frame that has no height given takes the shape of the map, within these. */
static const double WIDEST_FRAME = 1.9, TALLEST_FRAME = 0.85, USUAL_FRAME = 1.25;
/* Of the colour bar with its ticks, and of the captions of axes that have no ticks. */
static const double BAR_ROOM = 50, BAR_WIDTH = 6, CAPTION_ROOM = 11;
static const double LEAST_WIDTH = 150;
/* Cells tell the labels where the dots are. */
enum { COLUMNS = 80, ROWS = 40, SLICES = 128 };

typedef struct map_figure {
    figure_job *job;
    ms_map map;
} map_figure;

static uint32_t bar_colour(const figure_canvas *canvas, const void *map, size_t slice) {
    size_t level = (SLICES - 1 - slice) * MS_MAP_TOP_LEVEL / (SLICES - 1);
    return ms_map_colour(map, (uint8_t)level, figure_ground(canvas), false);
}

static void draw_bar(figure_canvas *canvas, const ms_map *map, figure_box frame) {
    figure_box bar = {frame.x + frame.width + BAR_ROOM - BAR_WIDTH, frame.y + frame.height / 4,
                      BAR_WIDTH, frame.height / 2};
    figure_cells(canvas, (figure_grid){SLICES, 1, bar_colour, map}, bar);
    figure_y_axis(canvas,
                  &(figure_chart){bar, .y = {map->range, .caption = ms_map_colour_title(map)}});
}

static bool has_ticks(const ms_map *map) {
    return map->source.places->has_units && map->disc_count == 0;
}

static bool has_captions(const ms_map *map) {
    return *map->source.places->captions[0] && map->disc_count == 0;
}

static void draw_axes(figure_canvas *canvas, const ms_map *map, const ms_map_sight *sight,
                      figure_box frame) {
    const ms_map_places *places = map->source.places;
    if (has_ticks(map)) {
        figure_chart chart = {frame,
                              {ms_map_extent(map, sight, 0), .caption = places->captions[0]},
                              {ms_map_extent(map, sight, 1), .caption = places->captions[1]}};
        figure_x_axis(canvas, &chart);
        figure_y_axis(canvas, &chart);
    } else if (has_captions(map)) {
        double arm = fmin(frame.width, frame.height) / 5, bottom = frame.y + frame.height;
        figure_type type = {FIGURE_TICK_TYPE, .room = 3 * arm};
        figure_line(canvas, frame.x, bottom, arm, 0);
        figure_line(canvas, frame.x, bottom, 0, -arm);
        figure_text(canvas, frame.x, bottom + CAPTION_ROOM / 2, type, places->captions[0]);
        type.upright = true;
        figure_text(canvas, frame.x - CAPTION_ROOM / 2, bottom, type, places->captions[1]);
    }
}

static double frame_aspect(const ms_map *map) {
    const ms_map_places *places = map->source.places;
    return map->disc_count > 0 || isinf(places->stretch)
               ? USUAL_FRAME
               : fmax(TALLEST_FRAME, fmin(places->aspect, WIDEST_FRAME));
}

static double draw(figure_canvas *canvas, const void *data, figure_box box) {
    const double least_height = 50;
    const map_figure *self = data;
    const ms_map *map = &self->map;
    double captions = has_captions(map) ? CAPTION_ROOM : 0;
    double left = has_ticks(map) ? FIGURE_AXIS_WIDTH : captions;
    double below = has_ticks(map) ? FIGURE_AXIS_HEIGHT : captions;
    double right = map->of_numbers ? BAR_ROOM : has_ticks(map) ? FIGURE_OVERHANG : 0;
    figure_box frame = {box.x + left, box.y, box.width - left - right, 0};
    frame.height =
        fmax(least_height, box.height > 0 ? box.height - below : frame.width / frame_aspect(map));
    ms_pool pool = {0};
    ms_map_sight sight = {.aspect = frame.width / frame.height, COLUMNS, ROWS};
    if (ms_map_look(map, &pool, &sight, &(ms_context){0}) == MS_OK) {
        double scale = 1, unused = 0;
        cairo_user_to_device_distance(canvas->cairo, &scale, &unused);
        double pixel = fmin(MS_POINTS_PER_INCH / self->job->options.dpi, 1 / scale);
        figure_map(canvas,
                   &(figure_map_view){map, &sight, self->job->panels & MS_PANEL_NAMES, pixel},
                   frame);
        draw_axes(canvas, map, &sight, frame);
    } else {
        /* Memory has run out. This makes cairo fail, so that no empty figure is written. */
        cairo_scale(canvas->cairo, 0, 0);
    }
    ms_pool_release(&pool);
    if (map->of_numbers)
        draw_bar(canvas, map, frame);
    return frame.height + below;
}

static void list_keys(figure_job *job, const ms_map *map) {
    if (map->key_count == 0)
        return;
    figure_legend *legend =
        figure_add_legend(job, ms_map_colour_title(map), map->key_count + map->unkeyed);
    for (const ms_map_key *key = map->keys; key < map->keys + map->key_count; key++)
        figure_add_key(
            legend, key->shade,
            figure_format("%s (%s)",
                          map->source.by ? key->name : figure_cluster_label(job, key->label).text,
                          ms_view_count(key->nodes).text)
                .text);
}

static void explain(figure_job *job, const ms_map *map) {
    const ms_layers *layers = ms_graph_layers(job->content.workspace->graph);
    figure_remark(job, "Positions are from %s.", map->source.places->origin);
    if (layers)
        figure_remark(job, "Layer %s is shown.", layers->each[map->source.layer].name);
    if (map->disc_count > 0)
        figure_remark(job, "The area of a disc shows the size of its cluster, and lines the weight "
                           "of its three strongest links.");
    if (*map->omissions)
        figure_remark(job, "Not shown: %s.", map->omissions);
}

ms_status figure_make_map(figure_job *job) {
    const figure_content *content = &job->content;
    /* A figure may have other options than the result that it is of. */
    ms_workspace workspace = *content->workspace;
    workspace.settings = content->settings;
    ms_map_places *places = MS_TAKE(&job->pool, places, 1);
    map_figure *self = MS_TAKE(&job->pool, self, 1);
    if (!places || !self)
        return MS_FAIL_MEMORY(job->context);
    self->job = job;
    if (content->settings != content->workspace->settings)
        MS_TRY(ms_workspace_check_map(&workspace, NULL, job->context));
    figure_choose_panels(job, 0, 0);
    MS_TRY(figure_prepare_clusters(job));
    MS_TRY(ms_workspace_places(&workspace, &job->pool, places, job->context));
    ms_map_source source = {places, .clusters = job->clusters,
                            .cluster_names = content->cluster_names, .layer = content->look.layer};
    MS_TRY(ms_workspace_map(&workspace, source, content->source.silhouettes, &job->pool, &self->map,
                            job->context));
    list_keys(job, &self->map);
    explain(job, &self->map);
    figure_label facts =
        figure_format("%s in %s", ms_view_counted(self->map.end - self->map.first, "node").text,
                      ms_view_counted(job->clusters.clusters, "cluster").text);
    return figure_publish(job, &(figure_page){facts, FIGURE_MEDIUM, LEAST_WIDTH, draw, self});
}
