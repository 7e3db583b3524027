/* The page of a figure of many partitions: what goes where. */
#include <math.h>
#include <stdio.h>

#include "figure/raster.h"

/* Alone, the raster and the flows have the shape of a slide. */
static const double PAGE_WIDTH = 540, MARGIN = 8, CHANGE_HEIGHT = 16, AXIS_HEIGHT = 29;
static const page_box RASTER = {58, 48, 416, 210}, FLOWS = {30, 28, 480, 227},
                      MATRIX = {64, 42, 260, 260};
/* Together, the raster and the matrix have the same rows. */
static const page_box SMALL_RASTER = {58, 48, 224, 186}, SMALL_MATRIX = {344, 48, 186, 186},
                      SMALL_FLOWS = {58, 270, 456, 130};

enum { MOST_BINS = 1000, MOST_STAGES = 26 };

static double draw_raster(cairo_t *cairo, const figure_sheet *sheet, page_box box, double bars) {
    figure_change(cairo, sheet,
                  (page_box){box.x, box.y - CHANGE_HEIGHT - 3, box.width, CHANGE_HEIGHT});
    figure_raster(cairo, sheet, box);
    figure_flexibility(cairo, sheet, (page_box){box.x + box.width + 7, box.y, bars, box.height});
    return box.y + box.height + AXIS_HEIGHT;
}

static double draw_legend(cairo_t *cairo, const figure_sheet *sheet, double y, double width) {
    const figure_layers *content = sheet->content;
    figure_legend keys = {cairo, .box = {RASTER.x, y, width - MARGIN - RASTER.x, 0}};
    figure_legend_begin(&keys, "cluster", 0, content->cluster_names ? FIGURE_MOST_LINES : 1);
    bool room = true;
    for (int32_t cluster = 0; room && cluster < sheet->raster.clusters; cluster++)
        room = figure_legend_add(
            &keys, ms_view_colour(sheet->raster.colours[cluster], MS_VIEW_ON_LIGHT),
            content->words ? ms_names_get(content->words, cluster)
                           : figure_cluster_label(content->cluster_names, cluster).text,
            sheet->raster.clusters - cluster);
    return y + keys.box.height;
}

static page_box draw_page(cairo_t *cairo, const void *data) {
    const figure_sheet *sheet = data;
    const figure_layers *content = sheet->content;
    double width = PAGE_WIDTH, bottom = 0;
    if (content->part == FIGURE_RASTER) {
        bottom = draw_raster(cairo, sheet, RASTER, 44);
    } else if (content->part == FIGURE_FLOWS) {
        figure_flows(cairo, sheet, FLOWS);
        bottom = FLOWS.y + FLOWS.height + 3 + AXIS_HEIGHT;
    } else if (content->part != FIGURE_ALL) {
        figure_matrix(cairo, sheet, MATRIX);
        bottom = MATRIX.y + MATRIX.height + AXIS_HEIGHT;
        width = MATRIX.x + MATRIX.width + MATRIX.x;
    } else {
        bottom = draw_raster(cairo, sheet, SMALL_RASTER, 32);
        figure_matrix(cairo, sheet, SMALL_MATRIX);
        if (sheet->alluvial.stages > 0) {
            figure_flows(cairo, sheet, SMALL_FLOWS);
            bottom = SMALL_FLOWS.y + SMALL_FLOWS.height + 3 + AXIS_HEIGHT;
        }
    }
    if (content->part != FIGURE_AGREEMENT)
        bottom = draw_legend(cairo, sheet, bottom, width);
    const ms_ensemble *all = &sheet->raster.ensemble;
    char facts[256];
    snprintf(facts, sizeof facts, "%s, %s, %s%s%s",
             ms_view_counted(sheet->raster.rows, "node").text,
             ms_view_counted(all->count, content->noun).text,
             ms_view_counted(sheet->raster.clusters, "cluster").text, *content->remark ? ", " : "",
             content->remark);
    figure_title(cairo, width, content->title, facts);
    return (page_box){0, 0, width, bottom};
}

static ms_status find_allegiance(figure_sheet *sheet, ms_pool *pool, ms_context *context) {
    const ms_view_raster *raster = &sheet->raster;
    int32_t *bin_of = MS_TAKE(pool, bin_of, raster->ensemble.nodes);
    if (!bin_of)
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < raster->ensemble.nodes; node++)
        bin_of[node] = ms_view_span_bin(sheet->tiles.rows, raster->row[node]);
    ms_bins bins = {sheet->side, bin_of};
    sheet->range = (ms_view_range){0, 1};
    return ms_view_allegiance(&raster->ensemble, &bins, &bins, sheet->matrix, context);
}

/* The mean NMI of each cell's pairs. The scale spans those, and so leaves out a partition's with
 * itself. */
static ms_status find_agreement(figure_sheet *sheet, ms_pool *pool, ms_context *context) {
    const figure_layers *content = sheet->content;
    size_t side = (size_t)sheet->side;
    int32_t *counts = MS_TAKE(pool, counts, side * side);
    if (!counts)
        return MS_FAIL_MEMORY(context);
    for (int64_t i = 0; i < ms_pair_count(sheet->raster.ensemble.count); i++) {
        const ms_agreement *pair = &content->pairs[i];
        size_t first = (size_t)ms_view_span_bin(sheet->tiles.layers, content->places[pair->first]);
        size_t second =
            (size_t)ms_view_span_bin(sheet->tiles.layers, content->places[pair->second]);
        const size_t cells[] = {first * side + second, second * side + first};
        for (size_t k = 0; k < MS_COUNT(cells) && pair->nodes > 0; k++) {
            sheet->matrix[cells[k]] += pair->nmi;
            counts[cells[k]]++;
        }
    }
    sheet->range = ms_view_range_empty();
    for (size_t cell = 0; cell < side * side; cell++) {
        sheet->matrix[cell] = counts[cell] ? sheet->matrix[cell] / counts[cell] : NAN;
        ms_view_range_include(&sheet->range, sheet->matrix[cell]);
    }
    return MS_OK;
}

static ms_view_span span_of(int32_t items, int32_t most) {
    return (ms_view_span){0, items, MS_MIN(items, most)};
}

/* Among all the parts, flows are left out if the layers have no order to flow in. */
static ms_status prepare(figure_sheet *sheet, ms_pool *pool, ms_context *context) {
    const ms_ensemble *all = &sheet->raster.ensemble;
    figure_part part = sheet->content->part;
    sheet->tiles.rows = span_of(sheet->raster.rows, MOST_BINS);
    sheet->tiles.layers = span_of(all->count, MOST_BINS);
    MS_TRY(ms_view_tile(&sheet->raster, pool, &sheet->tiles, context));
    if (part == FIGURE_FLOWS || (part == FIGURE_ALL && sheet->raster.ordered))
        MS_TRY(ms_view_flow(&sheet->raster, span_of(all->count, MOST_STAGES), pool,
                            &sheet->alluvial, context));
    if (part == FIGURE_FLOWS || part == FIGURE_RASTER)
        return MS_OK;
    sheet->of_agreement = part != FIGURE_ALLEGIANCE && sheet->content->pairs;
    sheet->side = (sheet->of_agreement ? sheet->tiles.layers : sheet->tiles.rows).bins;
    if (!MS_TAKE(pool, sheet->matrix, sheet->side * sheet->side))
        return MS_FAIL_MEMORY(context);
    return (sheet->of_agreement ? find_agreement : find_allegiance)(sheet, pool, context);
}

ms_status figure_write_layers(const figure_layers *content, figure_format format, ms_output *output,
                              ms_context *context) {
    ms_pool pool = {0};
    figure_sheet sheet = {content, .raster = *content->raster};
    ms_status status = prepare(&sheet, &pool, context);
    if (status == MS_OK)
        status = figure_render(&(figure_page){draw_page, &sheet, content->note}, format, output,
                               context);
    ms_pool_release(&pool);
    return status;
}
