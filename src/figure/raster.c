/* What a figure of layers or of many partitions shows. */
#include "figure/raster.h"

#include <math.h>

enum { MOST_BINS = 1000 };

/* The same partitions with those of a group together, and the place that each has there. */
static ms_status sort_by_group(figure_job *job, ms_partition_list *sorted, int32_t *places) {
    const ms_partition_list *given = job->content.partitions;
    ms_pool *pool = &job->pool;
    int32_t count = given->ensemble.count;
    ms_view_entry *entries = MS_TAKE(pool, entries, count);
    const int32_t **labels = MS_TAKE(pool, labels, count);
    const char **titles = MS_TAKE(pool, titles, count), **groups = MS_TAKE(pool, groups, count);
    if (pool->failed)
        return MS_FAIL_MEMORY(job->context);
    for (int32_t i = 0; i < count; i++) {
        const char *group = given->groups ? given->groups[i] : NULL;
        entries[i] = (ms_view_entry){group != NULL, group, i};
    }
    ms_view_sort(entries, count);
    for (int32_t place = 0; place < count; place++) {
        places[entries[place].index] = place;
        labels[place] = given->ensemble.labels[entries[place].index];
        titles[place] = given->titles[entries[place].index];
        groups[place] = entries[place].name;
    }
    *sorted = *given;
    sorted->ensemble.labels = labels;
    sorted->titles = titles;
    sorted->groups = given->groups ? groups : NULL;
    return MS_OK;
}

static ms_status arrange_list(figure_job *job, figure_layers *self, int32_t **places) {
    ms_partition_list list;
    MS_TAKE(&job->pool, *places, job->content.partitions->ensemble.count);
    MS_TRY(sort_by_group(job, &list, *places));
    self->groups = list.groups;
    self->noun = list.words ? "layer" : "partition";
    return ms_view_raster_of_list(&list, &job->pool, &self->raster, job->context);
}

static ms_status arrange_layers(figure_job *job, figure_layers *self, figure_label *remark) {
    const ms_view_source *source = &job->content.source;
    double score = 0;
    MS_TRY(ms_score(source->objective, source->labels, &score, job->context));
    *remark = figure_score_label(source->objective, score);
    MS_TRY(ms_view_raster_of_layers(ms_graph_layers(job->content.workspace->graph),
                                    &(ms_view_colouring){source->labels, source->clusters, NULL},
                                    &job->pool, &self->raster, job->context));
    if (job->content.colours)
        self->raster.colours = job->content.colours;
    self->noun = "layer";
    return MS_OK;
}

static ms_status find_allegiance(figure_job *job, figure_layers *self) {
    const ms_view_raster *raster = &self->raster;
    int32_t *bin_of = MS_TAKE(&job->pool, bin_of, raster->ensemble.nodes);
    if (!bin_of)
        return MS_FAIL_MEMORY(job->context);
    for (int32_t node = 0; node < raster->ensemble.nodes; node++)
        bin_of[node] = ms_view_span_bin(self->tiles.rows, raster->row[node]);
    ms_bins bins = {self->matrix.rows.bins, bin_of};
    MS_TRY(ms_view_allegiance(&raster->ensemble, &bins, &bins, self->matrix.cells, job->context));
    return figure_fit_scale(job, &self->matrix, (ms_view_range){0, 1});
}

/* The mean NMI of each cell's pairs. The scale spans those, and so leaves out a partition's with
 * itself. */
static ms_status find_agreement(figure_job *job, figure_layers *self, const int32_t *places) {
    size_t side = (size_t)self->matrix.rows.bins;
    double *means = self->matrix.cells;
    int32_t *counts = MS_TAKE(&job->pool, counts, side * side);
    if (!counts)
        return MS_FAIL_MEMORY(job->context);
    for (int64_t i = 0; i < ms_pair_count(self->raster.ensemble.count); i++) {
        const ms_agreement *pair = &job->content.partitions->pairs[i];
        size_t first = (size_t)ms_view_span_bin(self->tiles.layers, places[pair->first]);
        size_t second = (size_t)ms_view_span_bin(self->tiles.layers, places[pair->second]);
        const size_t cells[] = {first * side + second, second * side + first};
        for (size_t k = 0; k < MS_COUNT(cells) && pair->nodes > 0; k++) {
            means[cells[k]] += pair->nmi;
            counts[cells[k]]++;
        }
    }
    ms_view_range range = ms_view_range_empty();
    for (size_t cell = 0; cell < side * side; cell++) {
        means[cell] = counts[cell] ? means[cell] / counts[cell] : NAN;
        ms_view_range_include(&range, means[cell]);
    }
    return figure_fit_scale(job, &self->matrix, range);
}

/* Among all the parts, flows are left out if the layers have no order to flow in. `places` is of
 * partitions that have been compared, or NULL. */
static ms_status prepare_parts(figure_job *job, figure_layers *self, const int32_t *places) {
    int32_t count = self->raster.ensemble.count;
    figure_kind kind = self->kind;
    self->tiles.rows = ms_view_span_of(0, self->raster.rows, MOST_BINS);
    self->tiles.layers = ms_view_span_of(0, count, MOST_BINS);
    MS_TRY(ms_view_tile(&self->raster, &job->pool, &self->tiles, job->context));
    if (job->panels & MS_PANEL_FLOWS)
        MS_TRY(ms_view_flow(&self->raster, ms_view_span_of(0, count, FIGURE_MOST_STAGES),
                            &job->pool, &self->alluvial, job->context));
    if (!(job->panels & MS_PANEL_HEATMAP))
        return MS_OK;
    self->of_agreement = kind != FIGURE_ALLEGIANCE && places;
    self->matrix.rows = self->matrix.columns =
        self->of_agreement ? self->tiles.layers : self->tiles.rows;
    if (!MS_TAKE(&job->pool, self->matrix.cells, self->matrix.rows.bins * self->matrix.rows.bins))
        return MS_FAIL_MEMORY(job->context);
    return self->of_agreement ? find_agreement(job, self, places) : find_allegiance(job, self);
}

static void choose_panels(figure_job *job, figure_layers *self) {
    const unsigned all = MS_PANEL_RASTER | MS_PANEL_HEATMAP | MS_PANEL_FLOWS;
    unsigned usual = self->kind == FIGURE_RASTER   ? MS_PANEL_RASTER
                     : self->kind == FIGURE_FLOWS  ? MS_PANEL_FLOWS
                     : self->kind != FIGURE_LAYERS ? MS_PANEL_HEATMAP
                     : self->raster.ordered        ? all
                                                   : all & ~(unsigned)MS_PANEL_FLOWS;
    figure_choose_panels(job, usual, all);
    self->has_raster = job->panels & MS_PANEL_RASTER;
}

static void add_names(figure_job *job, figure_layers *self) {
    const figure_content *content = &job->content;
    const ms_partition_list *list = content->partitions;
    const ms_names *nodes = list              ? list->names
                            : content->raster ? content->workspace->names
                                              : ms_dataset_node_names(content->workspace->dataset);
    for (; nodes && self->raster.rows <= FIGURE_MOST_NAMES && self->name_count < self->raster.rows;
         self->name_count++)
        self->names[self->name_count] = ms_names_get(nodes, self->raster.order[self->name_count]);
    if (self->of_agreement && !(job->panels & (MS_PANEL_RASTER | MS_PANEL_FLOWS)))
        return;
    figure_legend *legend = figure_add_legend(job, "cluster", self->raster.clusters);
    for (int32_t cluster = 0; cluster < MS_MIN(legend->total, FIGURE_MOST_KEYS); cluster++)
        figure_add_key(legend, self->raster.colours[cluster],
                       list && list->words ? ms_names_get(list->words, cluster)
                                           : figure_cluster_label(job, cluster).text);
}

ms_status figure_make_layers(figure_job *job) {
    const double least_width = 200;
    const figure_content *content = &job->content;
    bool compared = content->partitions && content->partitions->pairs;
    if (content->kind == FIGURE_AGREEMENT && !compared)
        return MS_FAIL(job->context, MS_ERROR_ARGUMENT,
                       "`view=agreement` is for more than two partitions");
    figure_layers self = {content->kind, .noun = "partition"};
    figure_label remark = figure_format("%s", content->remark ? content->remark : "");
    int32_t *places = NULL;
    if (content->raster)
        self.raster = *content->raster;
    else if (content->partitions)
        MS_TRY(arrange_list(job, &self, &places));
    else
        MS_TRY(arrange_layers(job, &self, &remark));
    choose_panels(job, &self);
    MS_TRY(prepare_parts(job, &self, compared ? places : NULL));
    add_names(job, &self);
    figure_label facts =
        figure_format("%s, %s, %s%s%s", ms_view_counted(self.raster.rows, "node").text,
                      ms_view_counted(self.raster.ensemble.count, self.noun).text,
                      ms_view_counted(self.raster.clusters, "cluster").text,
                      *remark.text ? ", " : "", remark.text);
    double width = job->panels & (MS_PANEL_RASTER | MS_PANEL_FLOWS) ? FIGURE_WIDE : FIGURE_MEDIUM;
    return figure_publish(job,
                          &(figure_page){facts, width, least_width, figure_draw_layers, &self});
}
