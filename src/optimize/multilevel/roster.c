#include "optimize/multilevel/roster.h"

void ms_roster_init(ms_roster *roster, const ms_quotient *quotient, ms_pool *pool) {
    MS_TAKE(pool, roster->first, (size_t)quotient->size + 1);
    MS_TAKE(pool, roster->node, quotient->size);
    MS_TAKE(pool, roster->seat, quotient->size);
}

void ms_roster_fill(ms_roster *roster, const int32_t *labels, int32_t size, int32_t clusters,
                    const int32_t *order) {
    int32_t *first = roster->first;
    roster->labels = labels;
    roster->size = size;
    roster->clusters = clusters;
    memset(first, 0, ((size_t)clusters + 1) * sizeof *first);
    for (int32_t i = 0; i < size; i++)
        first[labels[i]]++;
    for (int32_t c = 0; c < clusters; c++)
        first[c + 1] += first[c];
    for (int32_t i = size - 1; i >= 0; i--) {
        int32_t node = order ? order[i] : i;
        int32_t seat = roster->seat[node] = --first[labels[node]];
        roster->node[seat] = node;
    }
}

static int32_t cluster_at(const ms_roster *roster, int32_t seat) {
    return seat == roster->size ? roster->clusters : roster->labels[roster->node[seat]];
}

ms_span ms_roster_share(const ms_roster *roster, int64_t job, int64_t jobs) {
    ms_span seats = ms_span_share(roster->size, job, jobs);
    return (ms_span){job == 0 ? 0 : cluster_at(roster, seats.begin), cluster_at(roster, seats.end)};
}
