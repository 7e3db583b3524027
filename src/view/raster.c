/* Rasters from layers and from lists, and windows on them. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/context.h"
#include "view/raster_order.h"

/* Room for `count` partitions, one after another. NULL if memory runs out. */
static int32_t *take_ensemble(int32_t nodes, int32_t count, ms_pool *pool, ms_ensemble *ensemble) {
    int32_t *labels = MS_TAKE(pool, labels, (size_t)nodes * (size_t)count);
    const int32_t **each = MS_TAKE(pool, each, count);
    if (!labels || !each)
        return NULL;
    for (int32_t i = 0; i < count; i++)
        each[i] = labels + (size_t)i * (size_t)nodes;
    *ensemble = (ms_ensemble){nodes, count, each};
    return labels;
}

ms_status ms_view_unfold(const ms_layers *layers, const int32_t *labels, ms_pool *pool,
                         ms_ensemble *ensemble, ms_context *context) {
    size_t nodes = (size_t)layers->nodes;
    int32_t *cells = take_ensemble(layers->nodes, layers->count, pool, ensemble);
    if (!cells)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < nodes * (size_t)layers->count; i++)
        cells[i] = -1;
    for (int32_t pair = 0; pair < layers->first[layers->count]; pair++)
        cells[(size_t)layers->layer[pair] * nodes + (size_t)layers->node[pair]] = labels[pair];
    return MS_OK;
}

const int32_t *ms_view_raster_before(const ms_view_raster *raster, int32_t layer) {
    if (!raster->ordered)
        return raster->group;
    return layer > 0 ? raster->ensemble.labels[layer - 1] : NULL;
}

/* Given its labels, and perhaps its colours. */
static ms_status complete(ms_view_raster *self, ms_pool *pool, ms_context *context) {
    const ms_ensemble *all = &self->ensemble;
    if (!self->colours) {
        ms_view_colouring usual = {.clusters = self->clusters};
        if (!(self->colours = MS_TAKE(pool, usual.colours, self->clusters)))
            return MS_FAIL_MEMORY(context);
        MS_TRY(ms_view_inherit_colours(NULL, &usual, 0, context));
    }
    MS_TAKE(pool, self->rank, self->clusters);
    MS_TAKE(pool, self->order, all->nodes);
    MS_TAKE(pool, self->row, all->nodes);
    MS_TAKE(pool, self->group, all->nodes);
    MS_TAKE(pool, self->flexibility, all->nodes);
    MS_TAKE(pool, self->change, all->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_group_partition(all, self->group, NULL, context));
    MS_TRY(ms_flexibility(all, self->ordered, self->flexibility, context));
    for (int32_t layer = 0; layer < all->count; layer++) {
        const int32_t *before = ms_view_raster_before(self, layer);
        self->change[layer] =
            before ? ms_label_change(before, all->labels[layer], all->nodes) : NAN;
    }
    return ms_view_order_raster(self, context);
}

ms_status ms_view_raster_of_layers(const ms_layers *layers, const ms_view_colouring *pairs,
                                   ms_pool *pool, ms_view_raster *raster, ms_context *context) {
    const char **titles = MS_TAKE(pool, titles, layers->count);
    if (!titles)
        return MS_FAIL_MEMORY(context);
    for (int32_t layer = 0; layer < layers->count; layer++)
        titles[layer] = layers->each[layer].name;
    *raster = (ms_view_raster){.clusters = pairs->clusters,
                               .colours = pairs->colours,
                               .titles = titles,
                               .ordered = layers->layering == MS_LAYERS_ORDERED};
    MS_TRY(ms_view_unfold(layers, pairs->labels, pool, &raster->ensemble, context));
    return complete(raster, pool, context);
}

static int32_t count_clusters(const ms_ensemble *all) {
    int32_t clusters = 0;
    for (int32_t layer = 0; layer < all->count; layer++)
        for (int32_t node = 0; node < all->nodes; node++)
            clusters = MS_MAX(clusters, all->labels[layer][node] + 1);
    return clusters;
}

/* Of a path, the name of the file without its extensions; with its folders, if those tell it apart.
 */
static const char *shorten(const ms_partition_list *list, int32_t index, ms_pool *pool) {
    const char *title = list->titles[index],
               *other = list->titles[index ? 0 : list->ensemble.count - 1];
    const char *name = strrchr(title, '/'), *other_name = strrchr(other, '/');
    if (name && (!other_name || strcmp(name, other_name) != 0))
        title = name + 1;
    char *copy = ms_pool_text(pool, title);
    for (char *dot; copy && (dot = strrchr(copy, '.')) && dot > copy &&
                    isalpha((unsigned char)dot[1]) && !strchr(dot, ':');)
        *dot = '\0';
    return copy;
}

ms_status ms_view_raster_of_list(const ms_partition_list *list, ms_pool *pool,
                                 ms_view_raster *raster, ms_context *context) {
    const ms_ensemble *given = &list->ensemble;
    const char **titles = MS_TAKE(pool, titles, given->count);
    for (int32_t i = 0; titles && i < given->count; i++)
        titles[i] = list->words ? list->titles[i] : shorten(list, i, pool);
    *raster = (ms_view_raster){*given, .titles = titles, .ordered = !list->groups};
    if (!list->words) {
        int32_t *matched = take_ensemble(given->nodes, given->count, pool, &raster->ensemble);
        if (!matched)
            return MS_FAIL_MEMORY(context);
        MS_TRY(ms_match_labels(given, NULL, matched, context));
    }
    raster->clusters = count_clusters(&raster->ensemble);
    return complete(raster, pool, context);
}

/* The other clusters take the colours that are used least. */
ms_status ms_view_raster_recolour(ms_view_raster *raster, int32_t layer,
                                  const ms_view_colouring *like, ms_pool *pool,
                                  ms_context *context) {
    uint8_t *colours = MS_TAKE(pool, colours, raster->clusters);
    if (!colours)
        return MS_FAIL_MEMORY(context);
    int32_t uses[MS_VIEW_COLOURS] = {0};
    for (int32_t cluster = 0; cluster < raster->clusters; cluster++)
        colours[cluster] = MS_VIEW_GREY;
    for (int32_t node = 0; node < raster->ensemble.nodes; node++) {
        int32_t cluster = raster->ensemble.labels[layer][node];
        if (cluster >= 0 && colours[cluster] == MS_VIEW_GREY)
            uses[colours[cluster] = like->colours[like->labels[node]]]++;
    }
    for (int32_t cluster = 0; cluster < raster->clusters; cluster++) {
        if (colours[cluster] != MS_VIEW_GREY)
            continue;
        uint8_t rarest = raster->colours[cluster];
        for (int colour = 0; colour < MS_VIEW_COLOURS; colour++)
            rarest = uses[colour] < uses[rarest] ? (uint8_t)colour : rarest;
        uses[colours[cluster] = rarest]++;
    }
    raster->colours = colours;
    return MS_OK;
}

/* `counts` has a place for each label and one for none, and is left at zero. */
static int32_t find_commonest(const ms_view_raster *self, const ms_view_tiles *tiles, int32_t row,
                              int32_t column, int32_t *counts) {
    int32_t top = ms_view_span_item(tiles->rows, row),
            left = ms_view_span_item(tiles->layers, column);
    int32_t bottom = ms_view_span_item(tiles->rows, row + 1);
    int32_t right = ms_view_span_item(tiles->layers, column + 1), best = -1, most = 0;
    for (int32_t layer = left; layer < right; layer++)
        for (int32_t at = top; at < bottom; at++) {
            int32_t label = self->ensemble.labels[layer][self->order[at]];
            if (++counts[label + 1] > most && label >= 0)
                most = counts[(best = label) + 1];
        }
    bool is_mostly_absent = counts[0] > (int64_t)(bottom - top) * (right - left) / 2;
    for (int32_t layer = left; layer < right; layer++)
        for (int32_t at = top; at < bottom; at++)
            counts[self->ensemble.labels[layer][self->order[at]] + 1] = 0;
    return is_mostly_absent ? -1 : best;
}

static double mean_flexibility(const ms_view_raster *self, ms_view_span rows, int32_t bin) {
    double sum = 0, count = 0;
    for (int32_t at = ms_view_span_item(rows, bin); at < ms_view_span_item(rows, bin + 1); at++)
        if (!isnan(self->flexibility[self->order[at]])) {
            sum += self->flexibility[self->order[at]];
            count++;
        }
    return count > 0 ? sum / count : NAN;
}

ms_status ms_view_tile(const ms_view_raster *raster, ms_pool *pool, ms_view_tiles *tiles,
                       ms_context *context) {
    ms_view_span rows = tiles->rows, layers = tiles->layers;
    int32_t *counts = MS_TAKE(pool, counts, raster->clusters + 1);
    int32_t *label = MS_TAKE(pool, tiles->labels, (size_t)rows.bins * (size_t)layers.bins);
    MS_TAKE(pool, tiles->flexibility, rows.bins);
    MS_TAKE(pool, tiles->change, layers.bins);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t row = 0; row < rows.bins; row++) {
        for (int32_t column = 0; column < layers.bins; column++)
            *label++ = find_commonest(raster, tiles, row, column, counts);
        tiles->flexibility[row] = mean_flexibility(raster, rows, row);
    }
    for (int32_t column = 0; column < layers.bins; column++)
        tiles->change[column] = NAN;
    for (int32_t layer = layers.first; layer < layers.first + layers.count; layer++) {
        double *greatest = &tiles->change[ms_view_span_bin(layers, layer)];
        *greatest = fmax(*greatest, raster->change[layer]);
    }
    return ms_check_cancelled(context);
}

int32_t ms_view_round_interval(double least) {
    enum { LONGEST = 1000000000 };
    for (int32_t decade = 1; decade < LONGEST; decade *= 10)
        if (5 * decade >= least)
            return decade >= least ? decade : 2 * decade >= least ? 2 * decade : 5 * decade;
    return LONGEST;
}

double ms_view_share_axis(const double *shares, int32_t count) {
    double most = 0;
    for (int32_t i = 0; i < count; i++)
        most = fmax(most, shares[i]);
    double steps = most > 0.1 ? 10 : 100, rounding = 1e-9;
    return most > 0 ? ceil(most * steps - rounding) / steps : 1;
}

/* Two nodes both have a cluster just where they would share one, if there were only one. */
ms_status ms_view_allegiance(const ms_ensemble *ensemble, const ms_bins *rows,
                             const ms_bins *columns, double *cells, ms_context *context) {
    size_t count = (size_t)rows->count * (size_t)columns->count;
    ms_pool pool = {0};
    ms_ensemble presence;
    int32_t *present = take_ensemble(ensemble->nodes, ensemble->count, &pool, &presence);
    double *chances = MS_TAKE(&pool, chances, count);
    ms_status status = present && chances ? MS_OK : MS_FAIL_MEMORY(context);
    for (int32_t layer = 0; status == MS_OK && layer < ensemble->count; layer++)
        for (int32_t node = 0; node < ensemble->nodes; node++)
            *present++ = MS_MIN(ensemble->labels[layer][node], 0);
    if (status == MS_OK)
        status = ms_coassignment(&presence, rows, columns, chances, context);
    if (status == MS_OK)
        status = ms_coassignment(ensemble, rows, columns, cells, context);
    for (size_t i = 0; status == MS_OK && i < count; i++)
        cells[i] = chances[i] > 0 ? cells[i] / chances[i] : 0;
    ms_pool_release(&pool);
    return status;
}
