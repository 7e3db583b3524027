/* What the figure of a partition shows. */
#include "figure/partition.h"

#include <math.h>
#include <string.h>

/* Up to MOST_BINS items have a row each, of a pixel or more. The means of a larger sparse graph
 * are faint, so its dots must be larger to print. */
enum { MOST_BINS = 1000, MOST_SPARSE_BINS = 360, STRIP_SLOTS = 6 };
enum { MOST_UNASKED_STRIPS = 3 };

/* Bins that held one item or two would draw equal weights in different colours, so where there are
 * too many items, every bin has two or more. */
static int32_t count_bins(int32_t items, bool dense) {
    return items <= MOST_BINS ? items : MS_MIN(items / 2, dense ? MOST_BINS : MOST_SPARSE_BINS);
}

static bool has_silhouettes(const figure_content *content) {
    return content->source.silhouettes &&
           !isnan(ms_silhouette_mean(content->source.silhouettes, content->workspace->nodes));
}

static void choose_panels(figure_job *job) {
    const figure_content *content = &job->content;
    unsigned usual = MS_PANEL_HEATMAP | MS_PANEL_STRIPS, possible = usual;
    possible |= has_silhouettes(content) ? MS_PANEL_SILHOUETTES : 0;
    possible |= content->trace && content->trace->steps > 0 ? MS_PANEL_HISTORY : 0;
    usual |= content->with_history ? MS_PANEL_HISTORY : 0;
    if (content->kind == FIGURE_CONSENSUS)
        possible |= usual |= MS_PANEL_STABILITY | MS_PANEL_SCORES;
    else
        usual |= MS_PANEL_SILHOUETTES;
    figure_choose_panels(job, usual, possible);
}

static void list_strip(figure_job *job, const ms_view_strip *strip, bool of_means) {
    if (!strip->cells) {
        if (!ms_view_range_is_empty(strip->range))
            figure_add_legend(
                job, figure_format("%s%s", of_means ? "mean " : "", strip->of->title).text, 0)
                ->range = strip->range;
        return;
    }
    int32_t others = strip->of->present - strip->coloured;
    if (strip->coloured == 0)
        return;
    figure_legend *legend =
        figure_add_legend(job, strip->of->title, strip->coloured + (others > 0));
    for (int i = 0; i < strip->coloured; i++)
        figure_add_key(legend, strip->colours[strip->in_order[i]],
                       ms_names_get(strip->of->classes, strip->in_order[i]));
    if (others > 0)
        figure_add_key(legend, MS_VIEW_GREY, ms_view_counted(others, "other").text);
}

static void add_strip(figure_partition *self, const ms_annotation *of) {
    for (int i = 0; i < self->strip_count; i++)
        if (strcmp(self->strips[i].of->title, of->title) == 0)
            return;
    self->strips[self->strip_count++] =
        (ms_view_strip){of, self->picture.rows, .slots = STRIP_SLOTS};
}

static ms_status add_reference(figure_job *job, figure_partition *self) {
    const ms_workspace *workspace = job->content.workspace;
    ms_annotation *classes = MS_TAKE(&job->pool, classes, 1);
    if (!classes)
        return MS_FAIL_MEMORY(job->context);
    *classes =
        (ms_annotation){figure_reference_title(workspace), workspace->nodes, workspace->classes,
                        workspace->reference, .present = ms_names_count(workspace->classes)};
    add_strip(self, classes);
    return MS_OK;
}

/* Whether each class can have a colour of its own. */
static bool makes_a_plain_strip(const ms_annotation *annotation) {
    return annotation->codes && annotation->present > 1 && annotation->present <= MS_VIEW_COLOURS &&
           !ms_annotation_is_identifier(annotation);
}

/* The reference, and those that the settings ask for; or if they ask for none, the first few. */
static ms_status choose_strips(figure_job *job, figure_partition *self) {
    const ms_workspace *workspace = job->content.workspace;
    const char *titles[MS_VIEW_MAX_STRIPS];
    const ms_annotation *of = NULL;
    if (workspace->reference)
        MS_TRY(add_reference(job, self));
    int asked = ms_workspace_strips(workspace, job->content.settings, titles);
    for (int i = 0; i < asked; i++) {
        MS_TRY(ms_workspace_attribute(workspace, titles[i], &job->pool, &of, job->context));
        add_strip(self, of);
    }
    for (int32_t i = 0; !asked && (of = ms_annotations_get(workspace->annotations, i)); i++)
        if (self->strip_count < MOST_UNASKED_STRIPS && makes_a_plain_strip(of))
            add_strip(self, of);
    return MS_OK;
}

static ms_status paint_strips(figure_job *job, figure_partition *self) {
    /* The strips lie along the columns, which for memberships are not the nodes. */
    if (!(job->panels & MS_PANEL_STRIPS) || !(job->panels & MS_PANEL_HEATMAP) ||
        job->content.look.matrix == MS_VIEW_MEMBERSHIPS)
        return MS_OK;
    MS_TRY(choose_strips(job, self));
    unsigned used = 0;
    for (ms_view_strip *strip = self->strips; strip < self->strips + self->strip_count; strip++) {
        MS_TRY(ms_view_paint_strip(&self->layout, &job->clusters, &used, &job->pool, strip,
                                   job->context));
        list_strip(job, strip, strip->span.bins < self->layout.nodes);
    }
    return MS_OK;
}

/* The layout with each cluster's nodes by falling silhouette. Its blocks stay where they are. */
static ms_status sort_by_silhouette(figure_job *job, ms_view_layout *layout) {
    ms_view_entry *entries = MS_TAKE(&job->pool, entries, layout->nodes);
    int32_t *order = MS_TAKE(&job->pool, order, layout->nodes);
    if (!entries || !order)
        return MS_FAIL_MEMORY(job->context);
    for (int32_t i = 0; i < layout->nodes; i++)
        entries[i] = (ms_view_entry){job->content.source.silhouettes[layout->order[i]].value, NULL,
                                     layout->order[i]};
    for (int32_t place = 0; place < layout->clusters; place++)
        ms_view_sort(entries + layout->start[place],
                     layout->start[place + 1] - layout->start[place]);
    for (int32_t i = 0; i < layout->nodes; i++)
        order[i] = entries[i].index;
    layout->order = order;
    return MS_OK;
}

/* Among so many rows nobody follows one across, and sorted bars show each cluster's profile. */
static bool sorts_silhouettes(const ms_view_layout *layout) {
    return layout->items > FIGURE_MOST_NAMES && !layout->of_clusters && !layout->in_file_order;
}

static ms_status find_bands(figure_job *job, figure_partition *self) {
    ms_view_layout layout = self->layout;
    ms_view_span rows = self->picture.rows;
    if (!MS_TAKE(&job->pool, self->bands, rows.bins))
        return MS_FAIL_MEMORY(job->context);
    if (sorts_silhouettes(&layout))
        MS_TRY(sort_by_silhouette(job, &layout));
    for (int32_t bin = 0; bin < rows.bins; bin++)
        self->bands[bin] = ms_view_summarize(&job->content.source, &layout, rows, bin);
    self->axis = ms_view_silhouette_axis(self->bands, rows.bins);
    bool beyond = false;
    for (int32_t bin = 0; bin < rows.bins; bin++)
        beyond |= self->bands[bin].mean < self->axis.low || self->bands[bin].mean > self->axis.high;
    figure_remark(job, "Silhouettes are by %s distance%s%s.", job->content.workspace->metric,
                  sorts_silhouettes(&layout) ? ", and sorted within each cluster"
                  : rows.bins < layout.nodes
                      ? "; a bar is a mean, and its pale part spans four fifths of its nodes"
                      : "",
                  beyond ? "; the longest are cut at the ends of the axis" : "");
    return MS_OK;
}

static ms_status find_stability(figure_job *job, figure_partition *self) {
    const ms_view_layout *layout = &self->layout;
    ms_view_span rows = self->picture.rows;
    if (!MS_TAKE(&job->pool, self->stability, rows.bins))
        return MS_FAIL_MEMORY(job->context);
    for (int32_t bin = 0; bin < rows.bins; bin++) {
        int32_t first = ms_view_position(layout, ms_view_span_item(rows, bin));
        int32_t end = ms_view_position(layout, ms_view_span_item(rows, bin + 1));
        for (int32_t i = first; i < end; i++)
            self->stability[bin] +=
                job->content.consensus->stability[layout->order[i]] / (end - first);
    }
    return MS_OK;
}

static void name_rows(figure_job *job, figure_partition *self) {
    const ms_view_layout *layout = &self->layout;
    if (!layout->of_clusters && layout->items <= FIGURE_MOST_NAMES)
        for (; self->name_count < layout->items; self->name_count++)
            self->names[self->name_count] =
                ms_view_row_name(&job->content.source, layout->order[self->name_count]);
    if (layout->in_file_order) {
        figure_list_clusters(job);
        return;
    }
    /* Clusters are numbered by falling size. */
    for (int32_t place = 0; place < layout->clusters; place++) {
        int32_t cluster = layout->sequence[place];
        int32_t size = layout->start[place + 1] - layout->start[place];
        ms_view_range block = figure_block(layout, self->picture.rows, place);
        if (cluster < FIGURE_MOST_TAGS)
            self->tags[self->tag_count++] =
                (figure_tag){figure_format("%s (%s)", figure_cluster_label(job, cluster).text,
                                           ms_view_count(size).text),
                             (block.low + block.high) / 2, block.high - block.low};
    }
}

/* A share of runs or layers is read against 0 and 1, whatever its range. */
static void span_shares(ms_view_look *look) {
    bool of_shares = look->matrix == MS_VIEW_COASSIGNMENT || look->matrix == MS_VIEW_ALLEGIANCE;
    if (of_shares && !look->limits.has_low && !look->limits.has_high)
        look->limits = (ms_view_limits){true, true, 0, 1};
}

static ms_status arrange(figure_job *job, figure_partition *self) {
    figure_content *content = &job->content;
    const ms_workspace *workspace = content->workspace;
    ms_view_source *source = &content->source;
    source->colours = job->clusters.colours;
    source->common_names = ms_dataset_node_names(workspace->dataset);
    if (content->look.within == MS_VIEW_BY_KEY)
        MS_TRY(ms_workspace_attribute(workspace, content->look.key, &job->pool, &source->key,
                                      job->context));
    content->look = ms_view_possible(content->look, source);
    span_shares(&content->look);
    MS_TRY(ms_view_arrange(source, &content->look, &job->pool, &self->layout, job->context));
    int32_t items = self->layout.items;
    self->picture.rows = self->picture.columns =
        ms_view_span_of(0, items, count_bins(items, ms_graph_describe(workspace->graph)->dense));
    if (content->look.matrix == MS_VIEW_MEMBERSHIPS)
        self->picture.columns.bins = MOST_BINS;
    self->scene = (figure_scene){&content->look, &self->layout, &self->picture, job->clusters};
    if (!(job->panels & MS_PANEL_HEATMAP))
        return MS_OK;
    return ms_view_paint(source, &content->look, &self->layout, &job->pool, &self->picture,
                         job->context);
}

static figure_label facts_of(const figure_partition *self, double score) {
    const figure_content *content = &self->job->content;
    const ms_view_layout *layout = &self->layout;
    const ms_layers *layers = ms_graph_layers(content->workspace->graph);
    figure_label facts = figure_format("%s, %s%s %s", ms_view_counted(layout->nodes, "node").text,
                                       ms_view_counted(layout->clusters, "cluster").text,
                                       layers ? "; over all layers" : ",",
                                       figure_score_label(content->source.objective, score).text);
    if (layers && !layout->of_all_layers)
        facts = figure_format("layer %.60s: %s", layers->each[layout->layer].name, facts.text);
    if (content->kind == FIGURE_CONSENSUS)
        facts = figure_format("%s; consensus of %s, %s distinct", facts.text,
                              ms_view_counted(content->consensus->ensemble.count, "partition").text,
                              ms_view_count(content->consensus->distinct).text);
    return facts;
}

ms_status figure_make_partition(figure_job *job) {
    const ms_view_source *source = &job->content.source;
    figure_partition *self = MS_TAKE(&job->pool, self, 1);
    if (!self)
        return MS_FAIL_MEMORY(job->context);
    double score = 0;
    self->job = job;
    choose_panels(job);
    MS_TRY(ms_score(source->objective, source->labels, &score, job->context));
    MS_TRY(figure_prepare_clusters(job));
    MS_TRY(arrange(job, self));
    if (job->panels & MS_PANEL_SILHOUETTES)
        MS_TRY(find_bands(job, self));
    if (job->panels & MS_PANEL_STABILITY)
        MS_TRY(find_stability(job, self));
    if (job->panels & MS_PANEL_HISTORY && job->content.trace->best_step > 0)
        figure_remark(job, "In the history, the dashed line is the best step.");
    name_rows(job, self);
    MS_TRY(paint_strips(job, self));
    double width = job->panels & MS_PANEL_HEATMAP ? FIGURE_WIDE : FIGURE_NARROW;
    return figure_publish(job, &(figure_page){facts_of(self, score), width,
                                              figure_partition_least_width(self),
                                              figure_draw_partition, self});
}
