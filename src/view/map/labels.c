/* What is written on a map. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "partition/objective.h"
#include "points/vectors.h"
#include "view/map/parts.h"

/* So many of a cluster's dots decide where its label goes. */
enum { SAMPLES = 64, MOST_SCANNED = 200000 };
enum { LONGEST_NAME = 18 };
/* A cluster with less than one in so many of the dots in sight goes without a label. */
enum { LEAST_SHARE = 300 };

typedef struct cluster_sample {
    int32_t count;
    ms_map_point points[SAMPLES];
} cluster_sample;

/* The point that is nearest to the rest. The root favours the larger of two clumps over the gap
 * between them, and being one of the points it lies on a ring, not inside it. */
static ms_map_point medoid_of(const cluster_sample *of) {
    int count = MS_MIN(of->count, SAMPLES), best = 0;
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        float sum = 0;
        for (int j = 0; j < count; j++) {
            float dx = of->points[i].x - of->points[j].x, dy = of->points[i].y - of->points[j].y;
            sum += sqrtf(sqrtf(dx * dx + dy * dy));
        }
        best = sum < least ? i : best;
        least = fminf(least, sum);
    }
    return of->points[best];
}

/* The radius within which most of the points lie, as a share of the frame's shorter side. */
static float spread_of(const cluster_sample *of, ms_map_point middle, double aspect) {
    double distances[SAMPLES];
    size_t count = (size_t)MS_MIN(of->count, SAMPLES);
    for (size_t i = 0; i < count; i++)
        distances[i] = hypot((of->points[i].x - middle.x) * fmax(aspect, 1),
                             (of->points[i].y - middle.y) / fmin(aspect, 1));
    ms_sort_values(distances, count);
    return (float)fmin(distances[count * 9 / 10], 2 * distances[count / 2]);
}

static const char *name_of_cluster(const ms_map *map, int cluster) {
    return map->source.cluster_names ? map->source.cluster_names[cluster] : NULL;
}

static void label_cluster(const ms_map *map, ms_map_sight *sight, ms_map_label label) {
    const char *name = name_of_cluster(map, label.cluster);
    snprintf(label.name.text, sizeof label.name.text, "%s",
             name ? name : ms_view_count(label.cluster).text);
    sight->labels[sight->label_count++] = label;
}

/* The dots are shuffled, so the first are a sample. */
static void label_clusters(const ms_map *map, ms_map_sight *sight, cluster_sample *samples,
                           bool named_only) {
    int32_t scanned = 0;
    for (int32_t i = 0; i < map->dot_count && scanned < MOST_SCANNED; i++) {
        ms_map_point at = ms_map_to_frame(sight, map->dots[i].at);
        if (!ms_map_is_in_frame(at) || (scanned++, map->dots[i].cluster < 0))
            continue;
        cluster_sample *own = &samples[map->dots[i].cluster];
        if (own->count++ < SAMPLES)
            own->points[own->count - 1] = at;
    }
    int clusters = MS_MIN(map->source.clusters.clusters, MS_MAP_MOST_CLUSTERS);
    for (int cluster = 0; cluster < clusters; cluster++) {
        int32_t least = name_of_cluster(map, cluster) ? 1
                        : named_only                  ? INT32_MAX
                                                      : MS_MAX(2, scanned / LEAST_SHARE);
        if (samples[cluster].count < least)
            continue;
        ms_map_point at = medoid_of(&samples[cluster]);
        label_cluster(map, sight,
                      (ms_map_label){.at = at,
                                     spread_of(&samples[cluster], at, sight->aspect),
                                     (int8_t)cluster});
    }
}

static double count_characters(const char *text, void *data) {
    (void)data;
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

/* It would say little, and pass for the number of a cluster. */
static bool is_a_number(const char *name) {
    return name[strspn(name, "0123456789")] == '\0';
}

/* The dots whose nodes have names, those with the most links in sight first. Returns how many. */
static int rank_named(const ms_map *map, const ms_map_sight *sight, ms_view_entry *entries) {
    const ms_layers *layers = map->source.objective->graph->layers;
    int count = 0;
    for (int32_t i = 0; sight->visible <= MS_MAP_MOST_NAMED && i < sight->visible; i++) {
        int32_t node = sight->dots[i].node;
        ms_view_entry entry = {
            0, ms_names_get(map->source.names, layers ? layers->node[node] : node), i};
        for (const ms_map_link *link = sight->links; link < sight->links + sight->link_count;
             link++)
            entry.key += link->ends[0] == node || link->ends[1] == node;
        if (!is_a_number(entry.name))
            entries[count++] = entry;
    }
    ms_view_sort(entries, count);
    return count;
}

ms_status ms_map_add_labels(const ms_map *map, ms_pool *pool, ms_map_sight *sight,
                            ms_context *context) {
    cluster_sample *samples = MS_TAKE(pool, samples, MS_MAP_MOST_CLUSTERS);
    ms_view_name *shortened = MS_TAKE(pool, shortened, MS_MAP_MOST_NAMED);
    if (!samples || !shortened || !MS_TAKE(pool, sight->labels, MS_MAP_MOST_LABELS))
        return MS_FAIL_MEMORY(context);
    for (const ms_map_disc *disc = sight->discs; disc < sight->discs + sight->disc_count; disc++)
        if (ms_map_is_in_frame(disc->dot.at))
            label_cluster(map, sight,
                          (ms_map_label){.at = disc->dot.at, disc->radius, disc->dot.cluster});
    ms_view_entry entries[MS_MAP_MOST_NAMED];
    const char *names[MS_MAP_MOST_NAMED] = {NULL};
    int named = rank_named(map, sight, entries);
    if (sight->disc_count == 0)
        label_clusters(map, sight, samples, named > 0 || map->source.clusters.clusters < 2);
    for (int i = 0; i < named; i++)
        names[i] = entries[i].name;
    ms_view_shorten(names, named, (ms_view_ruler){LONGEST_NAME, count_characters, NULL}, shortened);
    for (int i = 0; i < named; i++)
        sight->labels[sight->label_count++] =
            (ms_map_label){shortened[i], sight->dots[entries[i].index].at, .cluster = -1};
    return MS_OK;
}
