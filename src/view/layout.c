#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/view.h>

#include "base/context.h"
#include "base/numeric.h"
#include "partition/objective.h"
#include "view/layer_rows.h"
#include "view/order/ranks.h"
#include "view/order/sequence.h"

static bool limits_equal(ms_view_limits left, ms_view_limits right) {
    return left.has_low == right.has_low && left.has_high == right.has_high &&
           left.low == right.low && left.high == right.high;
}

bool ms_view_look_equals(ms_view_look left, ms_view_look right) {
    return left.matrix == right.matrix && left.spacing == right.spacing &&
           left.ramp == right.ramp && limits_equal(left.limits, right.limits) &&
           left.within == right.within && left.by_size == right.by_size &&
           left.file_order == right.file_order && strcmp(left.key, right.key) == 0 &&
           left.layer == right.layer;
}

const char *ms_view_within_name(int within) {
    static const char *const names[] = {"structure", "silhouette", "strength", "name",
                                        "file",      "annotation", NULL};
    return names[MS_MIN((size_t)within, MS_COUNT(names) - 1)];
}

const char *ms_view_matrix_name(int matrix) {
    static const char *const names[] = {"weights",       "residual", "clusters",   "memberships",
                                        "co-assignment", "markers",  "allegiance", NULL};
    return names[MS_MIN((size_t)matrix, MS_COUNT(names) - 1)];
}

ms_view_look ms_view_possible(ms_view_look look, const ms_view_source *source) {
    if (look.within == MS_VIEW_BY_KEY && !source->key)
        look.within = MS_VIEW_BY_STRUCTURE;
    if (look.matrix == MS_VIEW_MARKERS ||
        (look.matrix == MS_VIEW_ALLEGIANCE && !ms_view_layers_of(source)) ||
        (look.matrix == MS_VIEW_MEMBERSHIPS && !source->memberships) ||
        (look.matrix == MS_VIEW_COASSIGNMENT && (!source->ensemble || !source->ensemble->count)))
        look.matrix = MS_VIEW_WEIGHTS;
    return look;
}

/* By bytes, except that runs of digits go by their value: "unit9" comes before "unit10". */
static int compare_names(const char *left, const char *right) {
    static const char digits[] = "0123456789";
    for (;;) {
        if (!isdigit((unsigned char)*left) || !isdigit((unsigned char)*right)) {
            if (*left != *right || !*left)
                return (unsigned char)*left - (unsigned char)*right;
            left++;
            right++;
            continue;
        }
        left += strspn(left, "0");
        right += strspn(right, "0");
        size_t length = strspn(left, digits), other = strspn(right, digits);
        int order = length == other ? memcmp(left, right, length) : length < other ? -1 : 1;
        if (order)
            return order;
        left += length;
        right += length;
    }
}

static int compare_entries(const void *first, const void *second) {
    const ms_view_entry *left = first, *right = second;
    if (left->key > right->key || (!isnan(left->key) && isnan(right->key)))
        return -1;
    if (left->key < right->key || (isnan(left->key) && !isnan(right->key)))
        return 1;
    int by_name = left->name ? compare_names(left->name, right->name) : 0;
    return by_name ? by_name : left->index - right->index;
}

void ms_view_sort(ms_view_entry *entries, int32_t count) {
    qsort(entries, (size_t)count, sizeof *entries, compare_entries);
}

static double key_of(const ms_annotation *key, int32_t node) {
    if (!key->codes)
        return key->values[node];
    return key->codes[node] < 0 ? NAN : -(double)key->codes[node];
}

static ms_view_entry entry_of(const ms_view_source *source, const ms_view_layout *layout,
                              ms_view_within within, int32_t node) {
    ms_view_entry entry = {.index = node};
    if (within == MS_VIEW_BY_STRUCTURE)
        entry.key = -layout->ranks[node];
    if (within == MS_VIEW_BY_NAME)
        entry.name = ms_names_get(source->names, node);
    /* Rounded, so that nodes which differ by rounding alone do not trade places. */
    if (within == MS_VIEW_BY_SILHOUETTE && source->silhouettes)
        entry.key = (float)ms_view_row_silhouette(source, layout, node);
    if (within == MS_VIEW_BY_STRENGTH && source->roles)
        entry.key = source->roles[node].strength;
    if (within == MS_VIEW_BY_KEY)
        entry.key = key_of(source->key, node);
    return entry;
}

static ms_status sort_within(const ms_view_source *source, ms_view_within within,
                             ms_view_layout *layout, ms_context *context) {
    ms_view_entry *entries = ms_allocate((size_t)layout->nodes, sizeof *entries);
    if (!entries)
        return MS_FAIL_MEMORY(context);
    ms_status status = MS_OK;
    int32_t groups = layout->in_file_order ? 1 : layout->clusters;
    for (int32_t place = 0; place < groups && status == MS_OK; place++) {
        int32_t *members = layout->order + layout->start[place];
        int32_t count =
            layout->in_file_order ? layout->nodes : layout->start[place + 1] - layout->start[place];
        for (int32_t i = 0; i < count; i++)
            entries[i] = entry_of(source, layout, within, members[i]);
        ms_view_sort(entries, count);
        for (int32_t i = 0; i < count; i++)
            members[i] = entries[i].index;
        status = ms_check_cancelled(context);
    }
    free(entries);
    return status;
}

/* Orders the nodes by the sequence of their clusters. Those without one come last. */
static ms_status group(const ms_view_source *source, ms_view_layout *layout, ms_context *context) {
    ms_pool pool = {0};
    int32_t *given = MS_TAKE(&pool, given, layout->nodes);
    /* Of each cluster, after one for none: its size, and then its next position. */
    int32_t *next = MS_TAKE(&pool, next, source->clusters + 1);
    if (!given || !next) {
        ms_pool_release(&pool);
        return MS_FAIL_MEMORY(context);
    }
    for (int32_t i = 0; i < layout->nodes; i++) {
        given[i] = layout->order[i];
        next[MS_MAX(source->labels[given[i]], -1) + 1]++;
    }
    for (int32_t place = 0; place < layout->clusters; place++) {
        int32_t cluster = layout->sequence[place];
        layout->start[place + 1] = layout->start[place] + next[cluster + 1];
        next[cluster + 1] = layout->start[place];
    }
    next[0] = layout->start[layout->clusters];
    for (int32_t i = 0; i < layout->nodes && !layout->in_file_order; i++)
        layout->order[next[MS_MAX(source->labels[given[i]], -1) + 1]++] = given[i];
    ms_pool_release(&pool);
    return MS_OK;
}

static void number_items(const ms_view_source *source, ms_view_layout *layout) {
    for (int32_t node = 0; node < source->objective->nodes; node++)
        layout->item[node] = -1;
    for (int32_t item = 0; item < layout->items; item++)
        for (int32_t at = ms_view_position(layout, item); at < ms_view_position(layout, item + 1);
             at++)
            layout->item[layout->order[at]] = item;
    ms_view_share_items(source, layout);
}

static bool has_any_cluster(const ms_view_source *source, const ms_view_layout *layout) {
    for (int32_t i = 0; i < layout->nodes; i++)
        if (source->labels[layout->order[i]] >= 0)
            return true;
    return false;
}

/* One cluster has no blocks to show, so a graph opens as its file has it. */
static bool follows_dendrogram(const ms_view_source *source, const ms_view_look *look,
                               const ms_view_layout *layout) {
    return source->clusters > 1 && !layout->in_file_order &&
           (!look->by_size || (look->within == MS_VIEW_BY_STRUCTURE && !layout->of_clusters));
}

static ms_status take_ranks(const ms_view_source *source, ms_pool *pool, ms_view_layout *layout,
                            ms_context *context) {
    int32_t nodes = source->objective->nodes;
    if (!MS_TAKE(pool, layout->ranks, nodes))
        return MS_FAIL_MEMORY(context);
    if (!source->ranks)
        return ms_rank_nodes(source->objective, layout->ranks, context);
    memcpy(layout->ranks, source->ranks, (size_t)nodes * sizeof *layout->ranks);
    return MS_OK;
}

static bool sorts_within(const ms_view_source *source, const ms_view_look *look,
                         const ms_view_layout *layout) {
    if (layout->of_clusters || layout->in_file_order)
        return layout->in_file_order && look->within == MS_VIEW_BY_KEY;
    return look->within == MS_VIEW_BY_STRUCTURE ? follows_dendrogram(source, look, layout)
                                                : look->within != MS_VIEW_BY_FILE;
}

ms_status ms_view_arrange(const ms_view_source *source, const ms_view_look *look, ms_pool *pool,
                          ms_view_layout *layout, ms_context *context) {
    *layout = (ms_view_layout){0};
    MS_TRY(ms_view_list_rows(source, look, pool, layout, context));
    layout->of_clusters = look->matrix == MS_VIEW_BLOCKS && has_any_cluster(source, layout);
    layout->in_file_order = look->file_order && !layout->of_clusters;
    MS_TAKE(pool, layout->item, source->objective->nodes);
    MS_TAKE(pool, layout->sequence, source->clusters);
    MS_TAKE(pool, layout->start, source->clusters + 1);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    bool is_ranked = follows_dendrogram(source, look, layout);
    if (is_ranked || source->ranks)
        MS_TRY(take_ranks(source, pool, layout, context));
    MS_TRY(ms_sequence_clusters(source, is_ranked && !look->by_size ? layout->ranks : NULL, layout,
                                context));
    MS_TRY(group(source, layout, context));
    layout->items = layout->of_clusters ? layout->clusters : layout->nodes;
    if (sorts_within(source, look, layout))
        MS_TRY(sort_within(source, look->within, layout, context));
    number_items(source, layout);
    return MS_OK;
}

int32_t ms_view_position(const ms_view_layout *layout, int32_t item) {
    return layout->of_clusters ? layout->start[item] : item;
}
