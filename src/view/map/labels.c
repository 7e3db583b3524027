/* What is written on a map, and where there is room for it. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "partition/objective.h"
#include "view/map/parts.h"

/* So many of a cluster's dots decide where its label goes. */
enum { SAMPLES = 64, MOST_SCANNED = 200000 };
/* With up to so many dots in sight, nodes are named, and labels keep off the dots. */
enum { MOST_NAMED = MS_MAP_MOST_LABELS - MS_MAP_MOST_CLUSTERS, LONGEST_NAME = 18 };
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

static const char *name_of_cluster(const ms_map *map, int8_t cluster) {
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
    for (int8_t cluster = 0; cluster < MS_MAP_MOST_CLUSTERS; cluster++) {
        int32_t least = name_of_cluster(map, cluster) ? 1
                        : named_only                  ? INT32_MAX
                                                      : MS_MAX(2, scanned / LEAST_SHARE);
        if (samples[cluster].count >= least)
            label_cluster(map, sight,
                          (ms_map_label){.at = medoid_of(&samples[cluster]), .cluster = cluster});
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
    for (int32_t i = 0; sight->visible <= MOST_NAMED && i < sight->visible; i++) {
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
    ms_view_name *shortened = MS_TAKE(pool, shortened, MOST_NAMED);
    if (!samples || !shortened || !MS_TAKE(pool, sight->labels, MS_MAP_MOST_LABELS))
        return MS_FAIL_MEMORY(context);
    for (const ms_map_disc *disc = sight->discs; disc < sight->discs + sight->disc_count; disc++)
        if (ms_map_is_in_frame(disc->dot.at))
            label_cluster(map, sight,
                          (ms_map_label){.at = disc->dot.at, disc->radius, disc->dot.cluster});
    ms_view_entry entries[MOST_NAMED];
    const char *names[MOST_NAMED] = {NULL};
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

static bool overlap(ms_map_box one, ms_map_box other) {
    return one.x < other.x + other.width && other.x < one.x + one.width &&
           one.y < other.y + other.height && other.y < one.y + one.height;
}

/* The box of a dot, or with a radius of a disc. */
static ms_map_box box_around(const ms_map_lettering *self, ms_map_point at, double radius) {
    const ms_map_sight *sight = self->sight;
    double x = at.x * self->width, y = at.y * self->height;
    if (radius == 0 && !self->in_cells)
        radius = ms_map_dot_radius(sight);
    double across = radius * self->width / fmax(sight->aspect, 1);
    double down = radius * self->height * fmin(sight->aspect, 1);
    if (!self->in_cells)
        return (ms_map_box){x - across, y - down, 2 * across, 2 * down};
    across = floor(across), down = floor(down);
    return (ms_map_box){floor(x) - across, floor(y) - down, 2 * across + 1, 2 * down + 1};
}

static bool is_free(const ms_map_lettering *self, const ms_map_label *label, ms_map_box box) {
    const ms_map_sight *sight = self->sight;
    if (box.x < 0 || box.y < 0 || box.x + box.width > self->width ||
        box.y + box.height > self->height)
        return false;
    /* Two labels in a row need a space between them. */
    ms_map_box spaced = {box.x - box.height / 4, box.y, box.width + box.height / 2, box.height};
    for (int i = 0; i < self->count; i++)
        if (overlap(spaced, self->taken[i]))
            return false;
    for (int32_t i = 0; sight->visible <= MOST_NAMED && i < sight->visible; i++)
        if (overlap(box, box_around(self, sight->dots[i].at, 0)))
            return false;
    for (const ms_map_disc *disc = sight->discs; disc < sight->discs + sight->disc_count; disc++)
        if (disc->dot.cluster != label->cluster &&
            overlap(box, box_around(self, disc->dot.at, disc->radius / 2)))
            return false;
    return true;
}

bool ms_map_letter(ms_map_lettering *self, const ms_map_label *label, ms_map_box *box) {
    /* On its mark, then beside it, and for a cluster further off. */
    static const int8_t ways[][2] = {{0, 0}, {1, 0},  {-1, 0}, {0, -1}, {0, 1}, {0, -2},
                                     {0, 2}, {0, -3}, {0, 3},  {0, -4}, {0, 4}};
    enum { WAYS_BESIDE = 5 };
    ms_map_box mark = box_around(self, label->at, label->radius);
    bool would_hide = label->cluster < 0 || (label->radius > 0 && mark.height < box->height * 1.2);
    size_t count = label->cluster < 0 || label->radius > 0 ? WAYS_BESIDE : MS_COUNT(ways);
    double gap = self->in_cells ? 0 : box->height / 6;
    for (size_t i = would_hide; i < count && self->count < MS_MAP_MOST_LABELS; i++) {
        box->x = mark.x + (mark.width - box->width) / 2 +
                 ways[i][0] * ((mark.width + box->width) / 2 + gap);
        box->y =
            mark.y + (mark.height - box->height) / 2 + ways[i][1] * (mark.height + box->height) / 2;
        if (ways[i][0] == 0)
            box->x = fmax(0, fmin(box->x, self->width - box->width));
        box->x = self->in_cells ? floor(box->x) : box->x;
        if (is_free(self, label, *box)) {
            self->taken[self->count++] = *box;
            return true;
        }
    }
    return false;
}
