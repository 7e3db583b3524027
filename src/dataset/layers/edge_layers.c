/* Layers from a list of edges that each have a layer or a time. */
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/rising.h"
#include "dataset/layers/stack.h"
#include "dataset/layers/times.h"

typedef struct timeline {
    ms_reader *reader;
    ms_load_options options; /* of each layer */
    ms_time_kind kind;
    int32_t count;  /* of the distinct times */
    double *times;  /* by their places among the layers' names */
    int32_t *order; /* those places, by rising time */
    size_t *first;  /* where the edges of each time of that order begin in `edges` */
    size_t *edges;
    int32_t *members, *place; /* the nodes of one layer; and 1 + each node's place in it, or 0 */
} timeline;

static ms_status drop_untimed(ms_reader *reader, ms_pool *pool) {
    ms_edge_layers *layers = &reader->content.layers;
    ms_arcs *arcs = &reader->content.arcs;
    int32_t *kept = MS_TAKE(pool, kept, layers->names->count);
    int32_t *place = MS_TAKE(pool, place, layers->names->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(reader->context);
    int32_t count = 0;
    for (int32_t k = 0; k < layers->names->count; k++) {
        ms_cell time = ms_cell_of(ms_names_get(layers->names, k));
        place[k] = time.length == 0 || ms_cell_is(time, "na|n/a|nan|nat|null") ? -1 : count;
        if (place[k] >= 0)
            kept[count++] = k;
    }
    if (count == layers->names->count)
        return MS_OK;
    if (count == 0)
        return MS_REFUSE(reader->context, 0,
                         "no edge has a time; `layer=COLUMN` names another column");
    size_t timed = 0;
    for (size_t e = 0; e < arcs->count; e++) {
        arcs->ends[timed] = arcs->ends[e];
        if (arcs->weights)
            arcs->weights[timed] = arcs->weights[e];
        layers->of_arc[timed] = place[layers->of_arc[e]];
        timed += layers->of_arc[timed] >= 0;
    }
    ms_note(reader, "left out %lld edge%s without a time", MS_PLURAL(arcs->count - timed));
    arcs->count = timed;
    ms_names *times = ms_names_subset(layers->names, kept, count);
    ms_names_free(layers->names);
    layers->names = times;
    return times ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

static ms_status sort_edges(timeline *self, ms_pool *pool) {
    const ms_content *all = &self->reader->content;
    ms_context *context = self->reader->context;
    int32_t *rank = MS_TAKE(pool, rank, self->count);
    MS_TAKE(pool, self->times, self->count);
    MS_TAKE(pool, self->order, self->count);
    MS_TAKE(pool, self->first, (size_t)self->count + 2);
    MS_TAKE(pool, self->edges, all->arcs.count);
    MS_TAKE(pool, self->members, all->rows);
    MS_TAKE(pool, self->place, all->rows);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    const ms_load_options *options = self->reader->options;
    ms_status status = ms_read_times(all->layers.names, self->times, &self->kind, context);
    if (options->layering == MS_LAYERS_ORDERED || options->windows)
        MS_TRY(status);
    MS_TRY(ms_order_times(self->times, self->count, self->order, context));
    for (int32_t k = 0; k < self->count; k++)
        rank[self->order[k]] = k;
    for (size_t e = 0; e < all->arcs.count; e++)
        self->first[rank[all->layers.of_arc[e]] + 2]++;
    for (int32_t k = 0; k < self->count; k++)
        self->first[k + 2] += self->first[k + 1];
    for (size_t e = 0; e < all->arcs.count; e++)
        self->edges[self->first[rank[all->layers.of_arc[e]] + 1]++] = e;
    return MS_OK;
}

/* Each layer alone might be coloured otherwise, so the columns settle the sides for all. */
static ms_status settle_sides(ms_reader *reader) {
    ms_content *all = &reader->content;
    if (!(reader->options->as == MS_AS_BIPARTITE || all->ends_apart) || all->sides)
        return MS_OK;
    if (!(all->sides = ms_allocate((size_t)all->rows, 1)))
        return MS_FAIL_MEMORY(reader->context);
    for (size_t e = 0; e < all->arcs.count; e++)
        all->sides[ms_arc_to(all->arcs.ends[e])] = 1;
    for (size_t e = 0; e < all->arcs.count; e++)
        if (all->sides[ms_arc_from(all->arcs.ends[e])])
            return MS_REFUSE(reader->context, 0,
                             "bipartite layers need each side in a column of its own, and some "
                             "ids are in both; give the two sides different ids");
    return MS_OK;
}

/* Whether each edge is listed as often in one direction as in the other, with one weight and time.
 * Then the fingerprints of the two directions cancel. */
static bool is_listed_both_ways(const ms_content *all) {
    uint64_t balance = 0;
    for (size_t e = 0; e < all->arcs.count; e++) {
        int32_t from = ms_arc_from(all->arcs.ends[e]);
        int32_t to = ms_arc_to(all->arcs.ends[e]);
        float weight = (float)ms_arc_weight(&all->arcs, e);
        uint32_t bits = 0;
        memcpy(&bits, &weight, sizeof bits);
        uint64_t print = ms_mix(ms_mix(ms_arc(MS_MIN(from, to), MS_MAX(from, to))) +
                                ((uint64_t)all->layers.of_arc[e] << 32 | bits));
        balance += from < to ? print : from > to ? -print : 0;
    }
    return balance == 0;
}

static void enlist(timeline *self, int32_t node, int32_t *count) {
    if (!self->place[node])
        self->members[(*count)++] = node;
    self->place[node] = 1;
}

/* A file that declares its nodes has them in every layer. Otherwise a node needs an edge. */
static int32_t list_members(timeline *self, size_t begin, size_t end) {
    const ms_content *all = &self->reader->content;
    int32_t count = 0;
    for (int32_t node = 0; all->declared && node < all->rows; node++)
        enlist(self, node, &count);
    for (size_t k = begin; k < end; k++) {
        enlist(self, ms_arc_from(all->arcs.ends[self->edges[k]]), &count);
        enlist(self, ms_arc_to(all->arcs.ends[self->edges[k]]), &count);
    }
    qsort(self->members, (size_t)count, sizeof *self->members, ms_rising_int32s);
    for (int32_t i = 0; i < count; i++)
        self->place[self->members[i]] = i + 1;
    return count;
}

/* The edges at the times from place `from` in the order, up to `to`. */
static ms_status add_layer(timeline *self, int32_t from, int32_t to, const char *title) {
    const ms_content *all = &self->reader->content;
    int32_t count = list_members(self, self->first[from], self->first[to]);
    if (count == 0)
        return MS_OK;
    ms_content layer = {.layout = MS_EDGES,
                        .rows = count,
                        .columns = count,
                        .precision = all->precision,
                        .directed = all->directed,
                        .declared = all->declared};
    layer.row_names = ms_names_subset(all->row_names, self->members, count);
    layer.sides = all->sides ? ms_allocate((size_t)count, 1) : NULL;
    bool made = layer.row_names && (layer.sides || !all->sides);
    for (size_t k = self->first[from]; made && k < self->first[to]; k++) {
        uint64_t ends = all->arcs.ends[self->edges[k]];
        made = ms_arcs_add(
            &layer.arcs,
            ms_arc(self->place[ms_arc_from(ends)] - 1, self->place[ms_arc_to(ends)] - 1),
            ms_arc_weight(&all->arcs, self->edges[k]));
    }
    for (int32_t i = 0; i < count; i++) {
        if (layer.sides && all->sides)
            layer.sides[i] = all->sides[self->members[i]];
        self->place[self->members[i]] = 0;
    }
    if (made)
        return ms_stack_add(self->reader, &self->options, &layer, title);
    ms_content_release(&layer);
    return MS_FAIL_MEMORY(self->reader->context);
}

static double time_at(const timeline *self, int32_t place) {
    return self->times[self->order[place]];
}

/* One time may be spelled in several ways, as 1 and 1.0 are. */
static ms_status add_each_time(timeline *self) {
    enum { MANY_LAYERS = 50, FEW_EDGES = 10 };
    ms_reader *reader = self->reader;
    bool are_times = self->kind == MS_TIMES_NUMBERS || self->kind == MS_TIMES_DATES;
    MS_TRY(ms_stack_check_size(reader, self->count,
                               reader->content.declared ? 64.0 * reader->content.rows : 0));
    for (int32_t from = 0, to = 1; from < self->count; from = to++) {
        while (are_times && to < self->count && time_at(self, to) == time_at(self, from))
            to++;
        MS_TRY(add_layer(self, from, to,
                         ms_names_get(reader->content.layers.names, self->order[from])));
    }
    if (are_times && self->count > MANY_LAYERS &&
        reader->content.arcs.count < (size_t)self->count * FEW_EDGES)
        ms_note(reader, "each time is a layer, with few edges: `windows=LENGTH` gathers them");
    if (self->kind != MS_TIMES_WORDS || reader->options->layering != MS_LAYERS_ORDERED)
        return MS_OK;
    char list[160] = "";
    for (int32_t k = 0; k < self->count; k++)
        ms_list_word(list, sizeof list, ms_cell_of(ms_names_get(reader->content.layers.names, k)));
    ms_note(reader, "the layers are in the order in which they first appear (%s)", list);
    return MS_OK;
}

static ms_status read_windows(const timeline *self, ms_windows *windows) {
    ms_context *context = self->reader->context;
    MS_TRY(ms_parse_windows(self->reader->options->windows, windows, context));
    if (self->kind != MS_TIMES_NUMBERS && self->kind != MS_TIMES_DATES)
        return MS_REFUSE(context, 0,
                         "`windows` needs times that are all numbers, or all dates such as "
                         "2024-03-31 14:00, and these begin with \"%.40s\"",
                         ms_names_get(self->reader->content.layers.names, 0));
    if (self->kind == MS_TIMES_DATES && !windows->has_unit)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "the times are dates, so `windows` needs a unit: s, m, h, d or w, as in 7d");
    if (self->kind == MS_TIMES_NUMBERS && windows->has_unit)
        ms_note(self->reader, "took the times for seconds");
    return MS_OK;
}

/* Windows begin at the first time, or for whole days at the midnight before it. They end with the
 * first that reaches the last time. */
static ms_status add_windows(timeline *self) {
    /* So that 0.3 falls in the fourth window of 0.1. */
    const double rounding = 1e-9;
    ms_windows windows;
    MS_TRY(read_windows(self, &windows));
    double origin = time_at(self, 0);
    if (self->kind == MS_TIMES_DATES && fmod(windows.step, MS_DAY) == 0)
        origin = floor(origin / MS_DAY) * MS_DAY;
    double slack = rounding * fmin(windows.step, windows.length);
    double reach = time_at(self, self->count - 1) - origin + slack - windows.length;
    double count = reach < 0 ? 1 : floor(reach / windows.step) + 2;
    double copies = fmin(ceil(windows.length / windows.step), count);
    MS_TRY(ms_stack_check_size(self->reader, count,
                               32 * (double)self->reader->content.arcs.count * copies / count));
    for (int32_t k = 0, from = 0, to = 0; k < (int32_t)count; k++) {
        double start = k * windows.step;
        while (from < self->count && time_at(self, from) - origin + slack < start)
            from++;
        while (to < self->count && time_at(self, to) - origin + slack < start + windows.length)
            to++;
        char title[MS_TIME_SIZE];
        ms_format_time(origin + start, self->kind, title);
        if (from < to)
            MS_TRY(add_layer(self, from, to, title));
    }
    ms_detail(self->reader, "windows of %s", self->reader->options->windows);
    int32_t empty = (int32_t)count - self->reader->stack->count;
    if (empty > 0)
        ms_note(self->reader, "left out %lld window%s without edges", MS_PLURAL(empty));
    return MS_OK;
}

static ms_status cut(ms_reader *reader, ms_pool *pool) {
    ms_content *all = &reader->content;
    bool has_times = all->layers.kind == MS_LAYERS_TIMES;
    if (!all->row_names && !(all->row_names = ms_names_numbered(all->rows, all->first_number)))
        return MS_FAIL_MEMORY(reader->context);
    if (has_times)
        MS_TRY(drop_untimed(reader, pool));
    MS_TRY(settle_sides(reader));
    MS_TRY(ms_stack_list_nodes(reader, all->row_names));
    MS_TRY(ms_stack_keep_annotations(reader, false));
    timeline self = {
        .reader = reader, .options = *reader->options, .count = all->layers.names->count};
    /* A quiet time may hold just a message and its reply, which are no edge listed twice. */
    if (has_times && !self.options.repeats && !all->directed && !self.options.directed &&
        !is_listed_both_ways(all))
        self.options.repeats = MS_REPEATS_SUM;
    MS_TRY(sort_edges(&self, pool));
    return reader->options->windows ? add_windows(&self) : add_each_time(&self);
}

ms_status ms_cut_edges(ms_reader *reader) {
    ms_pool pool = {0};
    ms_status status = cut(reader, &pool);
    ms_pool_release(&pool);
    return status;
}
