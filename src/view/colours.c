#include <modscope/view.h>

#include "base/context.h"
#include "base/numeric.h"
#include "measure/agreement/contingency.h"

typedef struct lineage {
    int32_t parent; /* the old cluster that most of its nodes come from, or -1 */
    int32_t nodes;  /* how many do */
} lineage;

static void trace_parents(const int32_t *before, const int32_t *now, int32_t nodes,
                          lineage *lineages, int32_t clusters) {
    for (int32_t node = 0; node < nodes; node++) {
        if (now[node] < 0)
            continue;
        lineage *vote = &lineages[now[node]];
        if (vote->nodes == 0)
            vote->parent = before[node];
        vote->nodes += before[node] == vote->parent ? 1 : -1;
    }
    for (int32_t cluster = 0; cluster < clusters; cluster++)
        lineages[cluster].nodes = 0;
    for (int32_t node = 0; node < nodes; node++)
        if (now[node] >= 0 && before[node] == lineages[now[node]].parent)
            lineages[now[node]].nodes++;
}

/* Of the clusters that come from one parent, the one with most of its nodes takes its colour. */
static void pass_on(const ms_view_colouring *before, const ms_view_colouring *now,
                    const lineage *lineages, int32_t *largest_part, int32_t *uses) {
    for (int32_t cluster = 0; cluster < now->clusters; cluster++) {
        lineage from = lineages[cluster];
        if (from.parent >= 0 && from.nodes > largest_part[from.parent])
            largest_part[from.parent] = from.nodes;
    }
    for (int32_t cluster = 0; cluster < now->clusters; cluster++) {
        lineage from = lineages[cluster];
        if (from.parent < 0 || from.nodes != largest_part[from.parent])
            continue;
        largest_part[from.parent] = -1;
        uint8_t colour = before->colours[from.parent];
        if (cluster >= MS_VIEW_COLOURS || uses[colour]++ == 0)
            now->colours[cluster] = colour;
    }
}

/* A cluster gives way only to the next larger one, and takes no colour from the next smaller. */
static void colour_the_rest(const ms_view_colouring *now, const int32_t *uses) {
    uint8_t unused = 0, *colours = now->colours;
    for (int32_t cluster = 0; cluster < MS_MIN(now->clusters, MS_VIEW_COLOURS); cluster++) {
        while (unused < MS_VIEW_COLOURS && uses[unused])
            unused++;
        if (colours[cluster] == MS_VIEW_GREY)
            colours[cluster] = unused++;
    }
    for (int32_t cluster = MS_VIEW_COLOURS; cluster < now->clusters; cluster++) {
        int before = colours[cluster - 1], colour = cluster % MS_VIEW_COLOURS;
        int after = cluster + 1 < now->clusters ? colours[cluster + 1] : MS_VIEW_GREY;
        while (colour == before || colour == after)
            colour = (colour + 1) % MS_VIEW_COLOURS;
        if (colours[cluster] == MS_VIEW_GREY || colours[cluster] == before)
            colours[cluster] = (uint8_t)colour;
    }
}

ms_status ms_view_inherit_colours(const ms_view_colouring *before, const ms_view_colouring *now,
                                  int32_t nodes, ms_context *context) {
    int32_t uses[MS_VIEW_COLOURS] = {0}; /* among the largest clusters */
    for (int32_t cluster = 0; cluster < now->clusters; cluster++)
        now->colours[cluster] = MS_VIEW_GREY;
    if (before) {
        ms_pool pool = {0};
        lineage *lineages = ms_pool_take(&pool, (size_t)now->clusters, sizeof *lineages);
        int32_t *largest_part = ms_pool_take(&pool, (size_t)before->clusters, sizeof(int32_t));
        bool failed = pool.failed;
        if (!failed) {
            trace_parents(before->labels, now->labels, nodes, lineages, now->clusters);
            pass_on(before, now, lineages, largest_part, uses);
        }
        ms_pool_release(&pool);
        if (failed)
            return MS_FAIL_MEMORY(context);
    }
    colour_the_rest(now, uses);
    return MS_OK;
}

/* From the largest class, so that one of two whose clusters share a colour keeps it. */
static void colour_unmatched(const ms_view_colouring *classes, const ms_groups *by_size) {
    bool taken[MS_VIEW_GREY + 1] = {[MS_VIEW_GREY] = true};
    int spare = MS_VIEW_FIRST_OF_CLASSES;
    for (int32_t group = 0; group < by_size->count; group++) {
        uint8_t *colour = &classes->colours[by_size->label[group]];
        if (!taken[*colour])
            taken[*colour] = true;
        else if (spare < MS_VIEW_ALL_COLOURS)
            *colour = (uint8_t)spare++;
    }
}

static ms_status match(const ms_view_colouring *clusters, const ms_view_colouring *classes,
                       int32_t nodes, ms_pool *pool, ms_context *context) {
    ms_contingency table;
    MS_TRY(ms_contingency_build(clusters->labels, classes->labels, nodes, pool, &table, context));
    int32_t *partner = MS_TAKE(pool, partner, table.rows.count);
    if (!partner)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_match_optimally(&table, partner, context));
    for (int32_t label = 0; label < classes->clusters; label++)
        classes->colours[label] = MS_VIEW_GREY;
    for (int32_t row = 0; row < table.rows.count; row++)
        if (partner[row] >= 0)
            classes->colours[table.columns.label[partner[row]]] =
                clusters->colours[table.rows.label[row]];
    colour_unmatched(classes, &table.columns);
    return MS_OK;
}

ms_status ms_view_match_colours(const ms_view_colouring *clusters, const ms_view_colouring *classes,
                                int32_t nodes, ms_context *context) {
    ms_pool pool = {0};
    ms_status status = match(clusters, classes, nodes, &pool, context);
    ms_pool_release(&pool);
    return status;
}
