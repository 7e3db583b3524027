/* The score of a partition beside those of the null graphs. */
#include <ctype.h>
#include <math.h>

#include "figure/page.h"

static const double ABOVE = 11, LEAST_HEIGHT = 40;

/* Over the chart, as near to its line as it can be. */
static void mark(figure_canvas *canvas, const figure_chart *chart, double value, const char *text) {
    figure_type type = {FIGURE_LABEL_TYPE, 0.5, .room = chart->box.width};
    double half = figure_text_width(type, text) / 2;
    double x = fmin(figure_chart_x(chart, value), chart->box.x + chart->box.width - half);
    cairo_move_to(canvas->cairo, figure_chart_x(chart, value), chart->box.y);
    cairo_rel_line_to(canvas->cairo, 0, chart->box.height);
    figure_stroke(canvas, figure_shade(canvas, FIGURE_RED), 1.2, false);
    figure_text(canvas, fmax(x, chart->box.x + half), chart->box.y - ABOVE / 2, type, text);
}

static double draw_nulls(figure_canvas *canvas, const void *data, figure_box box) {
    const figure_content *content = data;
    const ms_significance *test = content->significance;
    double height = box.height > 0 ? box.height - ABOVE - FIGURE_AXIS_HEIGHT : 0.45 * box.width;
    ms_view_range all = {test->tested_score, test->tested_score};
    for (int32_t i = 0; i < test->samples; i++)
        ms_view_range_include(&all, test->null_scores[i]);
    figure_chart chart = {
        {box.x + FIGURE_AXIS_WIDTH, box.y + ABOVE, box.width - FIGURE_AXIS_WIDTH - FIGURE_OVERHANG,
         fmax(height, LEAST_HEIGHT)},
        {figure_padded(all), .caption = figure_score_name(content->workspace->objective)},
        {.caption = "null graphs"}};
    figure_histogram(canvas, &chart, test->null_scores, test->samples);
    mark(canvas, &chart, test->tested_score,
         figure_format("observed %s", figure_number(ms_view_fixed(test->tested_score, 4)).text)
             .text);
    return ABOVE + chart.box.height + FIGURE_AXIS_HEIGHT;
}

/* A test for a gap has no null graphs, so there is only its p-value to set against the level. */
static double draw_p_value(figure_canvas *canvas, const void *data, figure_box box) {
    const double height = 22, least_shown = 1e-12, least_axis = 1e-3;
    double p_value = ((const figure_content *)data)->significance->p_value;
    double shown = fmax(p_value, least_shown);
    figure_chart chart = {
        {box.x + FIGURE_OVERHANG, box.y + ABOVE, box.width - 2 * FIGURE_OVERHANG, height},
        .x = {{fmin(shown / 3, least_axis), 1}, .logarithmic = true, .caption = "p-value"}};
    figure_box significant = chart.box;
    significant.width = figure_chart_x(&chart, MS_SIGNIFICANCE_LEVEL) - chart.box.x;
    figure_fill(canvas, significant, figure_shade(canvas, FIGURE_PALE), 0.6);
    figure_x_axis(canvas, &chart);
    mark(canvas, &chart, shown,
         figure_format("p %s %s", p_value < shown ? "<" : "=",
                       figure_number(ms_view_rough(shown)).text)
             .text);
    return ABOVE + height + FIGURE_AXIS_HEIGHT;
}

ms_status figure_make_significance(figure_job *job) {
    const double least_width = 130;
    const ms_significance *test = job->content.significance;
    if (isnan(test->p_value))
        return MS_FAIL(job->context, MS_ERROR_ARGUMENT, "the test has no result to draw yet");
    figure_choose_panels(job, MS_PANEL_SCORES, MS_PANEL_SCORES);
    const ms_null_info *null = ms_null_at((int)test->null);
    figure_label p_value =
        figure_format("p = %s", figure_number(ms_view_rough(test->p_value)).text);
    figure_label facts = figure_format("test for a gap between clusters");
    if (test->samples > 0)
        facts = figure_format("%s, z = %s, %s", ms_view_counted(test->samples, "null graph").text,
                              figure_number(ms_view_fixed(test->z, 1)).text, p_value.text);
    figure_remark(job, "Null model %s: %s.", null->name, null->summary);
    if (test->samples == 0)
        figure_remark(job, "Shaded: p below %g.", MS_SIGNIFICANCE_LEVEL);
    if (test->samples > 0 && test->samples < test->planned)
        figure_remark(job, "Unfinished: %d of %d null graphs.", test->samples, test->planned);
    if (*test->verdict)
        figure_remark(job, "%c%s.", toupper((unsigned char)*test->verdict), test->verdict + 1);
    return figure_publish(job, &(figure_page){facts, FIGURE_NARROW, least_width,
                                              test->samples > 0 ? draw_nulls : draw_p_value,
                                              &job->content});
}
