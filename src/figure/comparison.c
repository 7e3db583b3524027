/* Two partitions: their contingency table, and the flows from one to the other. */
#include <math.h>

#include "figure/raster.h"

enum { MOST_LINES = 40 };

static const double KEY = 4, GAP = 1.5, PANEL_GAP = 14, TITLE = 11;
static const double LARGEST_CELL = 24, LEAST_CELL = 6, LONGEST_NAME = 100, SIDE_BY_SIDE = 380;

/* The largest clusters of one partition, in the order of the flows. */
typedef struct comparison_side {
    const figure_side *given;
    int32_t clusters, count;                        /* that it has, and that are listed */
    int32_t matched[MOST_LINES], sizes[MOST_LINES]; /* the first are the raster's labels */
    figure_tag tags[MOST_LINES];
    const char *names[MOST_LINES];
} comparison_side;

typedef struct comparison_figure {
    const figure_job *job;
    ms_view_raster raster;
    ms_view_alluvial flows;
    comparison_side sides[2]; /* the rows, and the columns */
    int32_t counts[MOST_LINES * MOST_LINES];
    double shares[MOST_LINES * MOST_LINES];
    ms_view_picture table;
} comparison_figure;

static void draw_counts(figure_canvas *canvas, const comparison_figure *self, figure_box box) {
    int32_t rows = self->sides[0].count, columns = self->sides[1].count, largest = 0;
    double wide = box.width / columns, tall = box.height / rows;
    for (int32_t cell = 0; cell < rows * columns; cell++)
        largest = MS_MAX(largest, self->counts[cell]);
    figure_type type = {fmin(FIGURE_TICK_TYPE, tall), .anchor = 0.5};
    type.size *= fmin(1, (wide - 1) / figure_text_width(type, ms_view_count(largest).text));
    const ms_view_scale *scale = &self->table.scale;
    for (int32_t cell = 0; cell < rows * columns && type.size >= FIGURE_LEAST_TYPE - 1; cell++) {
        int32_t row = cell / columns, column = cell % columns;
        uint32_t under = ms_view_shade(
            scale->ramp, ms_view_scale_intensity(scale, self->shares[cell]), figure_ground(canvas));
        type.reversed = ms_view_is_bright(under) == canvas->dark;
        if (self->counts[cell] > 0)
            figure_text(canvas, box.x + (column + 0.5) * wide, box.y + (row + 0.5) * tall, type,
                        ms_view_count(self->counts[cell]).text);
    }
}

/* Each is painted to the end, so that no seams show between them. */
static void draw_keys(figure_canvas *canvas, const comparison_figure *self, figure_box box) {
    const comparison_side *rows = &self->sides[0], *columns = &self->sides[1];
    for (int32_t i = 0; i < rows->count; i++) {
        double passed = box.height * i / rows->count;
        figure_fill(canvas,
                    (figure_box){box.x - GAP - KEY, box.y + passed, KEY, box.height - passed},
                    figure_raster_colour(canvas, &self->raster, rows->matched[i]), 1);
    }
    for (int32_t i = 0; i < columns->count; i++) {
        double passed = box.width * i / columns->count;
        figure_fill(canvas,
                    (figure_box){box.x + passed, box.y + box.height + GAP, box.width - passed, KEY},
                    figure_raster_colour(canvas, &self->raster, columns->matched[i]), 1);
    }
}

static double draw_table(figure_canvas *canvas, const comparison_figure *self, figure_box box) {
    const comparison_side *rows = &self->sides[0], *columns = &self->sides[1];
    double names =
        figure_names_width(rows->names, rows->count, rows->count * LARGEST_CELL, box.width / 3);
    double left = TITLE + names + GAP + KEY;
    double wide = fmin(1.5 * LARGEST_CELL, (box.width - left - FIGURE_OVERHANG) / columns->count);
    double below =
        figure_names_width(columns->names, columns->count, wide * columns->count, LONGEST_NAME);
    double rest = GAP + KEY + below + TITLE + FIGURE_SCALE_HEIGHT;
    double tall = fmin(LARGEST_CELL, box.height > 0 ? (box.height - rest) / rows->count
                                                    : fmax(wide, 1.5 * LEAST_CELL));
    tall = fmax(tall, LEAST_CELL);
    box.x += (box.width - left - FIGURE_OVERHANG - wide * columns->count) / 2;
    figure_box cells = {box.x + left, box.y, wide * columns->count, tall * rows->count};
    figure_heatmap(canvas, &(figure_scene){.picture = &self->table}, cells);
    figure_frame(canvas, cells, figure_shade(canvas, FIGURE_GREY), FIGURE_THIN);
    draw_counts(canvas, self, cells);
    draw_keys(canvas, self, cells);
    double y = cells.y + cells.height + GAP + KEY;
    figure_names(canvas, rows->names, rows->count, false,
                 (figure_box){box.x + TITLE, cells.y, names, cells.height});
    figure_names(canvas, columns->names, columns->count, true,
                 (figure_box){cells.x, y, cells.width, below});
    figure_text(canvas, box.x + TITLE / 2 - 1, cells.y + fmax(cells.height, rest) / 2,
                (figure_type){FIGURE_LABEL_TYPE, 0.5, fmax(cells.height, rest), .upright = true},
                rows->given->title);
    double span = fmax(cells.width, fmin(cells.width + 2 * names, 80));
    figure_text(canvas, cells.x + cells.width / 2, y + below + TITLE / 2,
                (figure_type){FIGURE_LABEL_TYPE, 0.5, .room = span}, columns->given->title);
    figure_scale(canvas, &self->table.scale, "share of the row",
                 (figure_box){cells.x + (cells.width - span) / 2, y + below + TITLE, span, 0});
    return cells.height + rest;
}

static double draw_flows(figure_canvas *canvas, const comparison_figure *self, figure_box box) {
    double tags[2], height = fmax(box.height, 10 * LEAST_CELL);
    for (int side = 0; side < 2; side++)
        tags[side] =
            figure_tags_width(self->sides[side].tags, self->sides[side].count, 0.4 * box.width);
    figure_box flows = {box.x + tags[0], box.y + TITLE, box.width - tags[0] - tags[1],
                        height - TITLE};
    figure_flows(canvas, &self->raster, &self->flows, flows);
    for (int side = 0; side < 2; side++) {
        const comparison_side *of = &self->sides[side];
        figure_tags(
            canvas, of->tags, of->count, side,
            (figure_box){side ? flows.x + flows.width : box.x, flows.y, tags[side], flows.height});
        figure_text(canvas, box.x + side * box.width, box.y + TITLE / 2 - 2,
                    (figure_type){FIGURE_LABEL_TYPE, side, .room = box.width / 2 - KEY},
                    of->given->title);
    }
    return height;
}

static double draw(figure_canvas *canvas, const void *data, figure_box box) {
    const double table_share = 0.5;
    const comparison_figure *self = data;
    figure_box table = box, flows = box;
    flows.height = box.height > 0 ? box.height : 0.75 * box.width;
    if (!(self->job->panels & MS_PANEL_FLOWS))
        return draw_table(canvas, self, table);
    if (!(self->job->panels & MS_PANEL_HEATMAP))
        return draw_flows(canvas, self, flows);
    if (box.width >= SIDE_BY_SIDE) {
        table.width *= table_share;
        double height = draw_table(canvas, self, table);
        flows = (figure_box){box.x + table.width + PANEL_GAP, box.y,
                             box.width - table.width - PANEL_GAP, height};
        return fmax(height, draw_flows(canvas, self, flows));
    }
    table.height *= table_share;
    double taken = draw_table(canvas, self, table) + PANEL_GAP / 2;
    flows.y += taken;
    flows.height -= box.height > 0 ? taken : 0;
    return taken + draw_flows(canvas, self, flows);
}

/* The raster has matched the clusters, and so numbered them afresh. */
static ms_status list_side(figure_job *job, comparison_figure *self, int32_t stage) {
    comparison_side *side = &self->sides[stage];
    const ms_view_alluvial *flows = &self->flows;
    int32_t *given = MS_TAKE(&job->pool, given, self->raster.clusters);
    ms_view_entry *sizes = MS_TAKE(&job->pool, sizes, flows->block_count);
    bool *is_listed = MS_TAKE(&job->pool, is_listed, flows->block_count);
    if (job->pool.failed)
        return MS_FAIL_MEMORY(job->context);
    side->given = &job->content.sides[stage];
    for (int32_t node = 0; node < self->raster.ensemble.nodes; node++)
        if (self->raster.ensemble.labels[stage][node] >= 0)
            given[self->raster.ensemble.labels[stage][node]] = side->given->labels[node];
    for (int32_t i = 0; i < flows->block_count; i++)
        if (flows->blocks[i].stage == stage && flows->blocks[i].cluster >= 0)
            sizes[side->clusters++] = (ms_view_entry){flows->blocks[i].nodes, NULL, i};
    ms_view_sort(sizes, side->clusters);
    for (int32_t i = 0; i < MS_MIN(side->clusters, MOST_LINES); i++)
        is_listed[sizes[i].index] = true;
    for (int32_t i = 0; i < flows->block_count; i++) {
        const ms_view_block *block = &flows->blocks[i];
        if (!is_listed[i])
            continue;
        int32_t label = given[block->cluster], line = side->count++;
        const ms_names *words = side->given->words;
        figure_label name = words        ? figure_format("%s", ms_names_get(words, label))
                            : stage == 0 ? figure_cluster_label(job, label)
                                         : figure_format("%d", label);
        side->tags[line] = (figure_tag){name, block->top + block->nodes * flows->unit / 2,
                                        block->nodes * flows->unit};
        side->names[line] = side->tags[line].label.text;
        side->matched[line] = block->cluster;
        side->sizes[line] = block->nodes;
    }
    return MS_OK;
}

static int32_t line_of(const comparison_side *side, int32_t cluster) {
    int32_t line = side->count - 1;
    while (line >= 0 && side->matched[line] != cluster)
        line--;
    return line;
}

static ms_status tabulate(figure_job *job, comparison_figure *self) {
    const comparison_side *rows = &self->sides[0], *columns = &self->sides[1];
    for (int32_t i = 0; i < self->flows.ribbon_count; i++) {
        ms_flow flow = self->flows.ribbons[i].flow;
        int32_t row = line_of(rows, flow.from), column = line_of(columns, flow.to);
        if (row >= 0 && column >= 0) {
            self->counts[row * columns->count + column] = flow.nodes;
            self->shares[row * columns->count + column] = (double)flow.nodes / rows->sizes[row];
        }
    }
    if (job->panels & MS_PANEL_HEATMAP && MS_MAX(rows->clusters, columns->clusters) > MOST_LINES)
        figure_remark(job, "The table has the %d largest clusters of each partition.", MOST_LINES);
    self->table = (ms_view_picture){
        .rows.bins = rows->count, .columns.bins = columns->count, .cells = self->shares};
    if (job->content.look.ramp == MS_VIEW_ANY_RAMP)
        job->content.look.ramp = MS_VIEW_OCEAN;
    return figure_fit_scale(job, &self->table, (ms_view_range){0, 1});
}

static ms_status arrange(figure_job *job, comparison_figure *self, int32_t nodes) {
    const figure_content *content = &job->content;
    const int32_t **labels = MS_TAKE(&job->pool, labels, 2);
    const char **titles = MS_TAKE(&job->pool, titles, 2);
    if (job->pool.failed)
        return MS_FAIL_MEMORY(job->context);
    for (int side = 0; side < 2; side++) {
        labels[side] = content->sides[side].labels;
        titles[side] = content->sides[side].title;
    }
    MS_TRY(ms_view_raster_of_list(&(ms_partition_list){{nodes, 2, labels}, .titles = titles},
                                  &job->pool, &self->raster, job->context));
    if (content->workspace) {
        MS_TRY(figure_prepare_clusters(job));
        MS_TRY(ms_view_raster_recolour(&self->raster, 0, &job->clusters, &job->pool, job->context));
    }
    MS_TRY(ms_view_flow(&self->raster, ms_view_span_of(0, 2, 2), &job->pool, &self->flows,
                        job->context));
    MS_TRY(list_side(job, self, 0));
    MS_TRY(list_side(job, self, 1));
    return tabulate(job, self);
}

/* Without a second side, it is the workspace's reference. */
static ms_status complete_sides(figure_job *job) {
    figure_content *content = &job->content;
    const ms_workspace *workspace = content->workspace;
    if (!workspace)
        return MS_OK;
    content->sides[0] = (figure_side){"cluster", .labels = content->source.labels};
    if (!content->sides[1].labels)
        content->sides[1] = (figure_side){figure_reference_title(workspace), workspace->reference,
                                          workspace->classes};
    if (!content->sides[1].labels)
        return MS_FAIL(job->context, MS_ERROR_ARGUMENT, "`view=comparison` needs a `reference`");
    return MS_OK;
}

ms_status figure_make_comparison(figure_job *job) {
    const figure_content *content = &job->content;
    const unsigned both = MS_PANEL_HEATMAP | MS_PANEL_FLOWS;
    int32_t nodes =
        content->workspace ? content->workspace->nodes : content->partitions->ensemble.nodes;
    if (content->partitions && content->partitions->ensemble.count != 2)
        return MS_FAIL(job->context, MS_ERROR_ARGUMENT, "`view=comparison` is for two partitions");
    comparison_figure *self = MS_TAKE(&job->pool, self, 1);
    if (!self)
        return MS_FAIL_MEMORY(job->context);
    self->job = job;
    figure_choose_panels(job, both, both);
    MS_TRY(complete_sides(job));
    ms_comparison *found = NULL;
    MS_TRY(ms_compare(content->sides[0].labels, content->sides[1].labels, nodes,
                      &(ms_compare_options){0}, &found, job->context));
    figure_label facts = figure_format(
        "%s, %s against %s; ARI %s, NMI %s", ms_view_counted(found->nodes, "node").text,
        ms_view_counted(found->first_clusters, "cluster").text,
        ms_view_count(found->second_clusters).text,
        figure_number(ms_view_fixed(found->ari, 3)).text, ms_view_fixed(found->nmi, 3).text);
    ms_comparison_free(found);
    MS_TRY(arrange(job, self, nodes));
    double least_width = fmax(170, 1.7 * LEAST_CELL * self->sides[1].count);
    return figure_publish(
        job, &(figure_page){facts, (job->panels & both) == both ? FIGURE_WIDE : FIGURE_MEDIUM,
                            least_width, draw, self});
}
