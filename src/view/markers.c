/* The clusters-by-markers heatmap. */
#include <math.h>

#include <modscope/view.h>

#include "base/context.h"

/* A feature that is no higher inside a cluster than outside marks nothing. */
static const double CHANCE_AUC = 0.5;

static void find_best(const ms_description *description, int32_t clusters, double *best) {
    for (const ms_cluster_description *of = description->each; of < description->each + clusters;
         of++)
        for (const ms_marker *one = of->markers; one < of->markers + of->marker_count; one++)
            best[one->feature] = fmax(best[one->feature], one->auc);
}

/* `best` has each feature's highest AUC, and gets infinity once it is taken. A feature goes to the
 * cluster that it marks best, and a cluster that gets none shows its own best all the same. */
static void choose(const ms_cluster_description *of, int32_t each, double *best,
                   ms_marker_map *map) {
    int32_t first = map->count;
    for (int32_t i = 0; i < of->marker_count && map->count < first + each; i++) {
        const ms_marker *one = &of->markers[i];
        if (one->auc > CHANCE_AUC && one->auc == best[one->feature]) {
            map->ranks[map->count] = map->count - first;
            map->markers[map->count++] = one;
            best[one->feature] = INFINITY;
        }
    }
    if (map->count == first && of->marker_count > 0 && of->markers[0].auc > CHANCE_AUC)
        map->markers[map->count++] = &of->markers[0];
}

static void scale_sums(const ms_description *description, int32_t clusters, double *levels) {
    ms_view_range range = ms_view_range_empty();
    for (int32_t cluster = 0; cluster < clusters; cluster++)
        ms_view_range_include(&range, levels[cluster] /= description->each[cluster].size);
    for (int32_t cluster = 0; cluster < clusters; cluster++)
        levels[cluster] =
            range.high > range.low ? (levels[cluster] - range.low) / (range.high - range.low) : 0;
}

static ms_status measure(const ms_features *features, const int32_t *labels,
                         const ms_description *description, ms_pool *scratch, ms_marker_map *map,
                         ms_context *context) {
    int32_t *nodes = MS_TAKE(scratch, nodes, ms_features_nodes(features));
    double *values = MS_TAKE(scratch, values, ms_features_nodes(features));
    if (!nodes || !values)
        return MS_FAIL_MEMORY(context);
    for (int32_t row = 0; row < map->count; row++) {
        double *levels = map->levels + (size_t)row * (size_t)map->clusters;
        int32_t count = ms_features_nonzeros(features, map->markers[row]->feature, nodes, values);
        for (int32_t i = 0; i < count; i++)
            if (labels[nodes[i]] >= 0 && labels[nodes[i]] < map->clusters)
                levels[labels[nodes[i]]] += values[i];
        scale_sums(description, map->clusters, levels);
        MS_TRY(ms_check_cancelled(context));
    }
    return MS_OK;
}

ms_status ms_view_markers(const ms_features *features, const int32_t *labels,
                          const ms_description *description, int32_t each, ms_pool *pool,
                          ms_marker_map *map, ms_context *context) {
    *map = (ms_marker_map){.clusters = MS_MIN(description->clusters, MS_MAX_MAPPED_CLUSTERS)};
    if (!features)
        return MS_OK;
    int32_t places = map->clusters * each;
    ms_pool scratch = {0};
    double *best;
    map->markers = ms_pool_take(pool, (size_t)places, sizeof(void *));
    if (!map->markers || !MS_TAKE(pool, map->ranks, places) ||
        !MS_TAKE(pool, map->levels, places * map->clusters) ||
        !MS_TAKE(&scratch, best, ms_features_count(features)))
        return MS_FAIL_MEMORY(context);
    find_best(description, map->clusters, best);
    for (int32_t cluster = 0; cluster < map->clusters; cluster++)
        choose(&description->each[cluster], each, best, map);
    ms_status status = measure(features, labels, description, &scratch, map, context);
    ms_pool_release(&scratch);
    return status;
}
