/* A partition on its places: which nodes are shown, in what order, and whether as discs. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "base/random.h"
#include "partition/objective.h"
#include "view/map/parts.h"

/* A layout of more nodes than this is mostly one ball, whatever its clusters. */
enum { LARGE_NETWORK = 10000 };

const char *ms_map_marks_name(int marks) {
    static const char *const names[] = {"auto", "nodes", "clusters"};
    return (size_t)marks < MS_COUNT(names) ? names[marks] : NULL;
}

static void list_dots(ms_map *self) {
    for (int32_t node = self->first; node < self->end; node++) {
        ms_map_point at = self->source.places->points[node];
        int32_t label = self->source.clusters.labels[node];
        if (!isnan(at.x))
            self->dots[self->dot_count++] = (ms_map_dot){
                at, node,
                .cluster = (int8_t)(label >= 0 && label < MS_MAP_MOST_CLUSTERS ? label : -1)};
    }
}

static void shuffle_dots(ms_map *self) {
    ms_random random = ms_random_seeded(0, 0);
    for (int32_t i = 1; i < self->dot_count; i++) {
        ms_map_dot *other = &self->dots[ms_random_below(&random, i + 1)], held = *other;
        *other = self->dots[i];
        self->dots[i] = held;
    }
}

static bool wants_discs(const ms_map *self) {
    const ms_map_source *source = &self->source;
    if (source->marks != MS_MAP_ANY_MARKS)
        return source->marks == MS_MAP_CLUSTERS;
    bool has_meaningful_axes = *source->places->captions[0];
    if (!source->is_network || has_meaningful_axes || source->by || source->clusters.clusters < 2 ||
        self->dot_count <= LARGE_NETWORK)
        return false;
    int32_t in_discs = 0;
    for (int32_t i = 0; i < self->dot_count; i++)
        in_discs += self->dots[i].cluster >= 0;
    return in_discs > self->dot_count / 2;
}

static void note_omissions(ms_map *self) {
    int32_t placeless = self->end - self->first - self->dot_count, in_small = 0;
    for (int32_t i = 0; self->disc_count > 0 && i < self->dot_count; i++)
        in_small += self->dots[i].cluster < 0;
    if (in_small > 0)
        snprintf(self->omissions, sizeof self->omissions, "%s outside these clusters",
                 ms_view_counted((int64_t)in_small + placeless, "node").text);
    else if (placeless > 0)
        snprintf(self->omissions, sizeof self->omissions, "%s without a place",
                 ms_view_counted(placeless, "node").text);
}

ms_status ms_map_build(const ms_map_source *source, ms_pool *pool, ms_map *map,
                       ms_context *context) {
    const ms_layers *layers = source->objective->graph->layers;
    *map = (ms_map){*source, .end = source->places->nodes};
    if (layers) {
        map->source.layer = MS_MAX(0, MS_MIN(source->layer, layers->count - 1));
        map->first = layers->first[map->source.layer];
        map->end = layers->first[map->source.layer + 1];
    }
    if (!MS_TAKE(pool, map->dots, map->end - map->first))
        return MS_FAIL_MEMORY(context);
    list_dots(map);
    MS_TRY(ms_check_cancelled(context));
    MS_TRY(ms_map_shade(map, pool, context));
    /* Only now, since columns are quicker to read in order. */
    shuffle_dots(map);
    if (wants_discs(map))
        MS_TRY(ms_map_add_discs(map, pool, context));
    note_omissions(map);
    return MS_OK;
}
