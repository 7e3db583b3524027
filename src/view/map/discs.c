/* The clusters as a network. Each lies about where its nodes do, so the picture holds still during
 * a run, and agrees with that of the nodes. */
#include <math.h>

#include "base/context.h"
#include "partition/multilayer.h"
#include "view/map/parts.h"
#include "view/map/strongest.h"

enum { MOST = MS_MAP_MOST_CLUSTERS, LINKS_OF_EACH = 3, ROUNDS = 200 };
/* As shares of the map's side. The first is of a disc that has every node. */
static const float WHOLE_RADIUS = 0.2F, LEAST_RADIUS = 0.008F, GAP = 0.07F;
/* A link that is this much weaker than the strongest is only clutter, unless it is a disc's best.
 */
static const double LEAST_LINK = 0.02;

typedef struct census {
    int32_t sizes[MOST];
    double x[MOST], y[MOST];
    ms_map_vote votes[MOST];
    double weights[MOST][MOST];
} census;

static void gather_discs(ms_map *map, census *of) {
    for (const ms_map_dot *dot = map->dots; dot < map->dots + map->dot_count; dot++)
        if (dot->cluster >= 0) {
            of->sizes[dot->cluster]++;
            of->x[dot->cluster] += dot->at.x;
            of->y[dot->cluster] += dot->at.y;
            ms_map_vote_add(&of->votes[dot->cluster], dot, map->of_numbers);
        }
    for (int cluster = 0; cluster < MOST; cluster++) {
        int32_t size = of->sizes[cluster];
        if (size > 0)
            map->discs[map->disc_count++] = (ms_map_disc){
                {{(float)(of->x[cluster] / size), (float)(of->y[cluster] / size)},
                 of->votes[cluster].node,
                 ms_map_vote_result(&of->votes[cluster], map->of_numbers),
                 (int8_t)cluster},
                fmaxf(LEAST_RADIUS, WHOLE_RADIUS * sqrtf((float)size / (float)map->dot_count))};
    }
}

/* The larger of the two gives way less. `angle` parts two that coincide. */
static void push_apart(ms_map_disc *one, ms_map_disc *other, float angle) {
    float dx = other->dot.at.x - one->dot.at.x, dy = other->dot.at.y - one->dot.at.y;
    float distance = hypotf(dx, dy), radii = one->radius + other->radius;
    float overlap = radii + GAP - distance, share = other->radius / radii;
    if (overlap <= 0)
        return;
    dx = overlap * (distance > 0 ? dx / distance : cosf(angle));
    dy = overlap * (distance > 0 ? dy / distance : sinf(angle));
    one->dot.at = (ms_map_point){one->dot.at.x - share * dx, one->dot.at.y - share * dy};
    other->dot.at.x += (1 - share) * dx;
    other->dot.at.y += (1 - share) * dy;
}

static void spread_out(ms_map_disc *discs, int count) {
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++) {
            for (int j = i + 1; j < count; j++)
                push_apart(&discs[i], &discs[j], (float)j);
            ms_map_point *at = &discs[i].dot.at;
            at->x = fmaxf(discs[i].radius, fminf(at->x, 1 - discs[i].radius));
            at->y = fmaxf(discs[i].radius, fminf(at->y, 1 - discs[i].radius));
        }
}

static ms_status sum_weights(const ms_map *map, census *of, ms_pool *pool, ms_context *context) {
    const int32_t *labels = map->source.clusters.labels;
    ms_row_buffer buffer;
    ms_row_buffer_init(&buffer, map->source.objective, pool);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t node = map->first; node < map->end; node++) {
        MS_TRY(ms_check_cancelled_at(node, context));
        if (labels[node] < 0 || labels[node] >= MOST)
            continue;
        ms_row row = ms_objective_row(map->source.objective, node, buffer);
        for (int32_t k = 0; k < row.count; k++) {
            int32_t other = row.column[k], label = labels[other];
            if (label >= 0 && label < MOST && other >= map->first && other < map->end)
                of->weights[labels[node]][label] += row.value[k];
        }
    }
    return MS_OK;
}

static void link_discs(ms_map *map, const census *of) {
    const ms_map_disc *discs = map->discs;
    ms_strongest best[MOST];
    bool linked[MOST][MOST] = {{false}};
    double heaviest = 0;
    for (int i = 0; i < map->disc_count; i++) {
        best[i] = (ms_strongest){.room = LINKS_OF_EACH};
        for (int j = 0; j < map->disc_count; j++) {
            double weight = of->weights[discs[i].dot.cluster][discs[j].dot.cluster];
            if (j != i && weight > 0)
                ms_strongest_offer(&best[i], j, weight);
        }
        heaviest = fmax(heaviest, best[i].strengths[0]);
    }
    for (int i = 0; i < map->disc_count; i++)
        for (int k = 0; k < best[i].count; k++) {
            int32_t j = best[i].items[k];
            double weight = best[i].strengths[k] / heaviest;
            if (linked[j][i] || (k > 0 && weight < LEAST_LINK))
                continue;
            linked[i][j] = true;
            map->links[map->link_count++] = (ms_map_link){discs[i].dot.at,
                                                          discs[j].dot.at,
                                                          {discs[i].dot.node, discs[j].dot.node},
                                                          (float)weight};
        }
}

ms_status ms_map_add_discs(ms_map *map, ms_pool *pool, ms_context *context) {
    census *of = MS_TAKE(pool, of, 1);
    if (!of || !MS_TAKE(pool, map->links, MOST * LINKS_OF_EACH))
        return MS_FAIL_MEMORY(context);
    gather_discs(map, of);
    spread_out(map->discs, map->disc_count);
    MS_TRY(sum_weights(map, of, pool, context));
    link_discs(map, of);
    return MS_OK;
}
