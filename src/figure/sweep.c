/* A chart for each measure of a sweep, over the same resolutions, and how its clusters split. */
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "figure/raster.h"

static const double ABOVE = 12, GAP = 8, INDENT = 27, LEAST_WIDTH = 130, LEAST_HEIGHT = 26;

/* In the order of their charts. */
typedef enum measure {
    CLUSTERS,
    SCORE,
    AGREEMENT,
    SILHOUETTE,
    CRITERION,
    REFERENCE,
    MEASURES
} measure;

static const ms_panel panel_of[MEASURES] = {MS_PANEL_CLUSTERS,  MS_PANEL_SCORES,
                                            MS_PANEL_STABILITY, MS_PANEL_SILHOUETTES,
                                            MS_PANEL_CRITERION, MS_PANEL_REFERENCE};

typedef struct sweep_figure {
    const figure_job *job;
    const ms_sweep *sweep;
    double *resolutions, *values[MEASURES];
    ms_view_range ranges[MEASURES];
    int charts;
    ms_view_raster raster;
    ms_view_alluvial flows;
} sweep_figure;

static figure_label caption_of(const sweep_figure *self, measure which) {
    static const char *const captions[MEASURES] = {[CLUSTERS] = "clusters",
                                                   [SCORE] = "modularity at resolution 1",
                                                   [AGREEMENT] = "agreement of runs (ARI)",
                                                   [SILHOUETTE] = "mean silhouette",
                                                   [REFERENCE] = "ARI with the reference"};
    return which == CRITERION ? figure_format("criterion: %s", self->sweep->criterion)
                              : figure_format("%s", captions[which]);
}

static figure_axis axis_of(const sweep_figure *self, measure which) {
    const double wide_ratio = 20, pad = 1.25;
    ms_view_range range = self->ranges[which];
    if (which == CLUSTERS && range.high > wide_ratio * range.low && range.low > 0)
        return (figure_axis){{range.low / pad, range.high * pad}, true, .whole = true};
    return (figure_axis){figure_padded(range), .whole = which == CLUSTERS};
}

/* Each reaches a little past its levels, so that one of a single level shows. */
static void shade_plateaus(figure_canvas *canvas, const sweep_figure *self,
                           const figure_chart *chart) {
    const double reach = 1.5;
    for (int32_t i = 0; i < self->sweep->plateau_count; i++) {
        const ms_plateau *plateau = &self->sweep->plateaus[i];
        double left = figure_chart_x(chart, self->resolutions[plateau->first]) - reach;
        double right = figure_chart_x(chart, self->resolutions[plateau->last]) + reach;
        figure_fill(canvas, (figure_box){left, chart->box.y, right - left, chart->box.height},
                    figure_shade(canvas, FIGURE_PALE), 0.7);
    }
}

static void draw_chart(figure_canvas *canvas, const sweep_figure *self, measure which, bool lowest,
                       figure_box box) {
    const ms_sweep *sweep = self->sweep;
    double first = self->resolutions[0], last = self->resolutions[sweep->level_count - 1];
    double pad = fmax(pow(last / first, 0.04), 1.02);
    figure_chart chart = {
        box,
        {{first / pad, last * pad}, true, .caption = lowest ? "resolution" : NULL},
        axis_of(self, which)};
    shade_plateaus(canvas, self, &chart);
    if (sweep->choice)
        figure_mark(canvas, &chart, sweep->choice->resolution, figure_shade(canvas, FIGURE_RED));
    figure_x_axis(canvas, &chart);
    figure_y_axis(canvas, &chart);
    figure_series(canvas, &chart, self->resolutions, self->values[which], sweep->level_count,
                  figure_shade(canvas, FIGURE_BLUE));
    figure_text(canvas, box.x, box.y - ABOVE / 2,
                (figure_type){FIGURE_LABEL_TYPE, .room = box.width + FIGURE_OVERHANG},
                caption_of(self, which).text);
}

/* As many as fit, unless fewer make as few rows and fill them better. */
static int count_columns(int charts, double width) {
    const double comfortable = 1.2 * LEAST_WIDTH;
    int most = MS_MAX(
        1, MS_MIN(charts, (int)fmax(width / comfortable, width > 1.8 * LEAST_WIDTH ? 2 : 1)));
    int rows = (charts + most - 1) / most;
    return rows > 0 ? (charts + rows - 1) / rows : 1;
}

static double draw(figure_canvas *canvas, const void *data, figure_box box) {
    const double ticks = 12;
    const sweep_figure *self = data;
    int columns = count_columns(self->charts, box.width);
    int rows = (self->charts + columns - 1) / columns;
    double pitch = (box.width - FIGURE_OVERHANG + GAP) / columns, width = pitch - GAP - INDENT;
    double height = fmin(0.6 * width, 80), flows = self->flows.stages > 0 ? 0.28 * box.width : 0;
    double around = rows * (ABOVE + ticks + GAP / 2) + (rows > 0 ? FIGURE_AXIS_HEIGHT - ticks : 0) +
                    (flows > 0 ? GAP + FIGURE_AXIS_HEIGHT : 0);
    double stretch = box.height > 0 ? (box.height - around) / (rows * height + flows) : 1;
    height = fmax(height * stretch, LEAST_HEIGHT);
    flows = flows > 0 ? fmax(flows * stretch, 1.5 * LEAST_HEIGHT) : 0;
    int place = 0;
    for (measure which = 0; which < MEASURES; which++) {
        if (!(self->job->panels & panel_of[which]))
            continue;
        int row = place / columns, column = place % columns;
        figure_box chart = {box.x + column * pitch + INDENT,
                            box.y + ABOVE + row * (ABOVE + height + ticks + GAP / 2), width,
                            height};
        draw_chart(canvas, self, which, place++ + columns >= self->charts, chart);
    }
    double whole = around + rows * height + flows;
    if (flows > 0)
        figure_stages(canvas, &self->raster, &self->flows, "resolution",
                      (figure_box){box.x, box.y + whole - flows - FIGURE_AXIS_HEIGHT, box.width,
                                   flows + FIGURE_AXIS_HEIGHT});
    return whole;
}

static ms_status collect(figure_job *job, sweep_figure *self) {
    const ms_sweep *sweep = self->sweep;
    MS_TAKE(&job->pool, self->resolutions, sweep->level_count);
    for (measure which = 0; which < MEASURES; which++) {
        MS_TAKE(&job->pool, self->values[which], sweep->level_count);
        self->ranges[which] = ms_view_range_empty();
    }
    if (job->pool.failed)
        return MS_FAIL_MEMORY(job->context);
    for (int32_t i = 0; i < sweep->level_count; i++) {
        const ms_sweep_level *level = &sweep->levels[i];
        const double values[MEASURES] = {level->clusters,  level->modularity,
                                         level->agreement, level->mean_silhouette,
                                         level->criterion, level->reference_ari};
        self->resolutions[i] = level->resolution;
        for (measure which = 0; which < MEASURES; which++) {
            self->values[which][i] = isfinite(values[which]) ? values[which] : NAN;
            ms_view_range_include(&self->ranges[which], self->values[which][i]);
        }
    }
    return MS_OK;
}

static ms_status find_flows(figure_job *job, sweep_figure *self) {
    int32_t count = self->sweep->level_count;
    const int32_t **labels = MS_TAKE(&job->pool, labels, count);
    const char **titles = MS_TAKE(&job->pool, titles, count);
    for (int32_t i = 0; i < count && !job->pool.failed; i++) {
        labels[i] = self->sweep->levels[i].labels;
        titles[i] = ms_pool_text(&job->pool, figure_format("%.3g", self->resolutions[i]).text);
    }
    if (job->pool.failed)
        return MS_FAIL_MEMORY(job->context);
    ms_partition_list list = {{job->content.workspace->nodes, count, labels}, .titles = titles};
    MS_TRY(ms_view_raster_of_list(&list, &job->pool, &self->raster, job->context));
    return ms_view_flow(&self->raster, ms_view_span_of(0, count, FIGURE_MOST_STAGES), &job->pool,
                        &self->flows, job->context);
}

static figure_label facts_of(const ms_sweep *sweep) {
    ms_view_number levels = ms_view_counted(sweep->level_count, "resolution");
    if (!sweep->choice)
        return figure_format("%s of an unfinished sweep", levels.text);
    return figure_format("%s; chosen: %.3g, with %s", levels.text, sweep->choice->resolution,
                         ms_view_counted(sweep->choice->clusters, "cluster").text);
}

ms_status figure_make_sweep(figure_job *job) {
    sweep_figure self = {job, .sweep = job->content.sweep};
    if (self.sweep->level_count == 0)
        return MS_FAIL(job->context, MS_ERROR_ARGUMENT, "the sweep has no level to draw yet");
    MS_TRY(collect(job, &self));
    unsigned known = 0;
    for (measure which = 0; which < MEASURES; which++)
        known |= ms_view_range_is_empty(self.ranges[which]) ? 0 : panel_of[which];
    known |= self.sweep->level_count > 1 ? MS_PANEL_FLOWS : 0;
    figure_choose_panels(job, known, known);
    for (measure which = 0; which < MEASURES; which++)
        self.charts += (job->panels & panel_of[which]) != 0;
    if (job->panels & MS_PANEL_FLOWS)
        MS_TRY(find_flows(job, &self));
    if (self.charts > 0 && self.sweep->choice)
        figure_remark(job, "Dashed: the resolution chosen.");
    if (self.charts > 0 && self.sweep->plateau_count > 0)
        figure_remark(job, "Shaded: plateaus, over which the partition holds still.");
    double width = self.charts > 1 || self.flows.stages > 0 ? FIGURE_WIDE : FIGURE_NARROW;
    return figure_publish(job,
                          &(figure_page){facts_of(self.sweep), width, LEAST_WIDTH, draw, &self});
}
