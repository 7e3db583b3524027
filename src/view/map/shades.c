/* The colours of a map, and its legend. */
#include <math.h>

#include "base/random.h"
#include "points/vectors.h"
#include "view/map/parts.h"

/* So many values decide the range, which leaves out one in so many at each end. */
enum { SAMPLES = 20000, TAIL = 100 };
/* The foot of a ramp is the colour of the ground, on which a dot would be lost. */
static const double LEAST_INTENSITY = 0.22;
/* What is this near to 0 is grey, so that the cells which express a gene stand out. */
static const double NEXT_TO_NOTHING = 0.03;

/* `shades` has one for each label. Fills `sizes`, which is zeroed. */
static void shade_labels(ms_map *map, const int32_t *labels, const uint8_t *shades,
                         int32_t *sizes) {
    for (ms_map_dot *dot = map->dots; dot < map->dots + map->dot_count; dot++) {
        int32_t label = labels[dot->node];
        dot->shade = label < 0 ? MS_MAP_NO_SHADE : shades[label];
        if (label >= 0)
            sizes[label]++;
    }
}

static ms_status shade_clusters(ms_map *map, ms_pool *pool, ms_context *context) {
    const ms_view_colouring *clusters = &map->source.clusters;
    const char *const *names = map->source.cluster_names;
    int32_t *sizes = MS_TAKE(pool, sizes, clusters->clusters);
    if (!sizes)
        return MS_FAIL_MEMORY(context);
    shade_labels(map, clusters->labels, clusters->colours, sizes);
    for (int32_t label = 0; label < clusters->clusters; label++)
        if (sizes[label] > 0 && label < MS_MAP_MOST_CLUSTERS)
            map->keys[map->key_count++] = (ms_map_key){
                label, sizes[label], names ? names[label] : NULL, clusters->colours[label]};
        else
            map->unkeyed += sizes[label] > 0;
    return MS_OK;
}

/* In the colours that a strip would give them. */
static ms_status shade_classes(ms_map *map, ms_pool *pool, ms_context *context) {
    const ms_annotation *by = map->source.by;
    ms_view_strip strip = {.of = by};
    unsigned used = 0;
    int32_t *sizes = MS_TAKE(pool, sizes, ms_names_count(by->classes));
    if (!sizes)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_view_paint_strip(&(ms_view_layout){0}, &map->source.clusters, &used, pool, &strip,
                               context));
    shade_labels(map, by->codes, (const uint8_t *)strip.colours, sizes);
    for (int i = 0; i < strip.coloured; i++) {
        int32_t code = strip.by_size[i];
        map->keys[map->key_count++] = (ms_map_key){
            code, sizes[code], ms_names_get(by->classes, code), (uint8_t)strip.colours[code]};
    }
    map->unkeyed = by->present - strip.coloured;
    return MS_OK;
}

/* The bulk of the values; or all of them if that is one value, as a rare gene's 0 is. */
static ms_view_range fit_range(const ms_map *map, double *sample) {
    ms_view_range whole = ms_view_range_empty();
    ms_random random = ms_random_seeded(0, 0);
    int32_t seen = 0;
    for (const ms_map_dot *dot = map->dots; dot < map->dots + map->dot_count; dot++) {
        double value = map->source.by->values[dot->node];
        if (!isfinite(value))
            continue;
        whole = (ms_view_range){MS_MIN(whole.low, value), MS_MAX(whole.high, value)};
        /* A reservoir, since a file may be sorted by this very column. */
        int32_t place = seen++ < SAMPLES ? seen - 1 : ms_random_below(&random, seen);
        if (place < SAMPLES)
            sample[place] = value;
    }
    size_t count = (size_t)MS_MIN(seen, SAMPLES);
    if (count == 0)
        return (ms_view_range){0, 0};
    double low = ms_value_of_rank(sample, count, count / TAIL);
    double high = ms_value_of_rank(sample, count, count - 1 - count / TAIL);
    return low < high ? (ms_view_range){low, high} : whole;
}

static ms_status shade_numbers(ms_map *map, ms_pool *pool, ms_context *context) {
    double *sample = MS_TAKE(pool, sample, MS_MIN(map->dot_count, SAMPLES));
    if (!sample)
        return MS_FAIL_MEMORY(context);
    ms_view_range range = fit_range(map, sample);
    double reach = fmax(-range.low, range.high);
    if (map->source.by_silhouette)
        range = reach > 0 ? (ms_view_range){-reach, reach} : (ms_view_range){-1, 1};
    double half = range.high / 2 - range.low / 2;
    for (ms_map_dot *dot = map->dots; dot < map->dots + map->dot_count; dot++) {
        double value = map->source.by->values[dot->node];
        double share = half > 0 ? (value / 2 - range.low / 2) / half : 0;
        dot->shade = isnan(value) ? MS_MAP_NO_SHADE
                                  : (uint8_t)lrint(MS_MAX(0, MS_MIN(share, 1)) * MS_MAP_TOP_LEVEL);
    }
    map->of_numbers = true;
    map->range = range;
    return MS_OK;
}

ms_status ms_map_shade(ms_map *map, ms_pool *pool, ms_context *context) {
    const ms_annotation *by = map->source.by;
    return (!by ? shade_clusters : by->codes ? shade_classes : shade_numbers)(map, pool, context);
}

uint32_t ms_map_colour(const ms_map *map, uint8_t shade, ms_view_ground ground, bool coarse) {
    if (shade == MS_MAP_NO_SHADE || (!map->of_numbers && shade >= MS_VIEW_ALL_COLOURS))
        return ms_view_faint_colour(MS_VIEW_GREY, ground);
    if (!map->of_numbers)
        return ms_view_colour(shade, ground);
    /* Misfits are red, as they are everywhere. */
    bool diverging = map->source.by_silhouette;
    double level = (double)shade / MS_MAP_TOP_LEVEL, place = diverging ? 1 - 2 * level : level;
    bool has_a_zero = diverging || map->range.low == 0;
    if (has_a_zero && fabs(place) < NEXT_TO_NOTHING)
        return ms_view_faint_colour(MS_VIEW_GREY, ground);
    double intensity = copysign(LEAST_INTENSITY + (1 - LEAST_INTENSITY) * fabs(place), place);
    return (coarse ? ms_view_coarse_shade
                   : ms_view_shade)(diverging ? MS_VIEW_BLUE_RED : MS_VIEW_HEAT, intensity, ground);
}

const char *ms_map_colour_title(const ms_map *map) {
    return map->source.by ? map->source.by->title : "cluster";
}
