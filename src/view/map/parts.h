/* The steps of building a map and a sight that have files of their own. */
#ifndef MS_VIEW_MAP_PARTS_H
#define MS_VIEW_MAP_PARTS_H

#include <modscope/map.h>

/* From shades.c. Gives the dots their shades, and the map its legend. */
ms_status ms_map_shade(ms_map *map, ms_pool *pool, ms_context *context);

/* The shade that stands for several dots. Start from zeros. */
typedef struct ms_map_vote {
    int32_t count; /* of levels; or by how many the shade leads, as Boyer and Moore count */
    int32_t node;  /* one that has the shade */
    float level;
    uint8_t shade;
} ms_map_vote;

static inline void ms_map_vote_add(ms_map_vote *vote, const ms_map_dot *dot, bool of_numbers) {
    if (vote->count == 0) {
        vote->node = dot->node;
        vote->shade = dot->shade;
    }
    if (!of_numbers) {
        vote->count += vote->shade == dot->shade ? 1 : -1;
    } else if (dot->shade != MS_MAP_NO_SHADE) {
        vote->count++;
        vote->level += (float)dot->shade;
    }
}

static inline uint8_t ms_map_vote_result(const ms_map_vote *vote, bool of_numbers) {
    if (!of_numbers || vote->count == 0)
        return vote->shade;
    return (uint8_t)MS_MIN(vote->level / (float)vote->count + 0.5F, MS_MAP_TOP_LEVEL);
}

/* From discs.c. */
ms_status ms_map_add_discs(ms_map *map, ms_pool *pool, ms_context *context);

/* With up to so many dots in sight, nodes are named, and labels keep off every dot. */
enum { MS_MAP_MOST_NAMED = MS_MAP_MOST_LABELS - MS_MAP_MOST_CLUSTERS };

/* From labels.c. */
ms_status ms_map_add_labels(const ms_map *map, ms_pool *pool, ms_map_sight *sight,
                            ms_context *context);

static inline ms_map_point ms_map_to_frame(const ms_map_sight *sight, ms_map_point place) {
    return (ms_map_point){sight->offset.x + sight->scale.x * place.x,
                          sight->offset.y + sight->scale.y * place.y};
}

#endif
