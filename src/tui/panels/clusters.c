/* The table of clusters. */
#include <math.h>

#include "tui/descriptions.h"
#include "tui/panels/table.h"

enum {
    CLUSTER,
    NAME,
    SIZE,
    DISTINCT,
    STABILITY,
    CONDUCTANCE,
    SILHOUETTE,
    HUBS,
    NEAREST,
    SHARE,
    INTERNAL,
    COLUMNS
};
enum { MOST_HUBS = 4 };

/* Those up to the hubs fit in 80 columns. */
static const table_column columns[COLUMNS] = {
    [CLUSTER] = {"cluster", 9, CELL_CLUSTER, .rising = true},
    [NAME] = {"name", 19, CELL_NAME, .rising = true},
    [SIZE] = {"size", 8, .kind = CELL_COUNT},
    [DISTINCT] = {MS_TITLE_DISTINCT, 10, CELL_VERDICT, .decimals = 2},
    [STABILITY] = {MS_TITLE_STABILITY, 11, CELL_FIXED, .decimals = 2},
    [CONDUCTANCE] = {MS_TITLE_CONDUCTANCE, 13, CELL_FIXED, .decimals = 3, .rising = true},
    [SILHOUETTE] = {"silhouette", 12, CELL_FIT, .decimals = 3},
    [HUBS] = {"hubs", 17, .kind = CELL_OWN},
    [NEAREST] = {MS_TITLE_NEAREST, 17, CELL_CLUSTER, .rising = true},
    [SHARE] = {"share of Q", 12, CELL_FIT, .decimals = 4},
    [INTERNAL] = {"internal", 10, .kind = CELL_BRIEF},
};

typedef struct tally {
    double internal, silhouettes;
    int32_t hubs[MOST_HUBS]; /* by their weight within the cluster */
    double hub_weights[MOST_HUBS];
    int hub_count;
} tally;

typedef struct tallies {
    tally *of_cluster;
    double *shares;
} tallies;

static double value(const product *report, int32_t cluster, int column) {
    const tallies *all = report->data;
    const tally *own = &all->of_cluster[cluster];
    int32_t size = report->request.shown->sizes[cluster];
    const product *trusted = report->request.trusted;
    ms_cluster_trust trust = trusted ? ((const ms_cluster_trust *)trusted->data)[cluster]
                                     : (ms_cluster_trust){NAN, NAN, -1, NAN, false};
    const double values[COLUMNS] = {
        [CLUSTER] = cluster,
        [NAME] = cluster,
        [SIZE] = size,
        [DISTINCT] = trust.separation,
        [STABILITY] = trust.stability,
        [CONDUCTANCE] = trust.conductance,
        [SILHOUETTE] = own->silhouettes / size,
        [HUBS] = own->hub_weights[0],
        [NEAREST] = trust.nearest,
        [SHARE] = all->shares[cluster],
        [INTERNAL] = own->internal,
    };
    return values[column];
}

static void draw_own_hubs(const product *report, int32_t cluster, line *cell) {
    const tally *own = &((const tallies *)report->data)->of_cluster[cluster];
    draw_hubs(cell, report->request.workspace->names, own->hubs, own->hub_count);
}

static const table clusters = {columns, COLUMNS, SIZE, value, .draw_cell = draw_own_hubs};

static void offer_hub(tally *own, int32_t node, double weight) {
    int place = own->hub_count;
    for (; place > 0 && weight > own->hub_weights[place - 1]; place--)
        if (place < MOST_HUBS) {
            own->hubs[place] = own->hubs[place - 1];
            own->hub_weights[place] = own->hub_weights[place - 1];
        }
    if (place == MOST_HUBS)
        return;
    own->hubs[place] = node;
    own->hub_weights[place] = weight;
    own->hub_count += own->hub_count < MOST_HUBS;
}

static void count_node(const request *asked, int32_t node, double within, tally *own) {
    own->internal += ms_graph_describe(asked->workspace->graph)->directed ? within : within / 2;
    own->silhouettes += ((const measures *)asked->measured->data)->silhouettes[node].value;
    offer_hub(own, node, within);
}

static ms_status compute(product *made, ms_context *context) {
    const ms_clustering *shown = made->request.shown;
    MS_TRY(product_reserve(made, sizeof(tallies), context));
    tallies *all = made->data;
    double *within;
    if (!MS_TAKE(ms_shared_pool(made), within, shown->nodes) ||
        !MS_TAKE(ms_shared_pool(made), all->of_cluster, shown->clusters) ||
        !MS_TAKE(ms_shared_pool(made), all->shares, shown->clusters))
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_score_clusters(made->request.workspace->objective, shown->labels, shown->clusters,
                             all->shares, context));
    ms_view_inner_weights(made->request.workspace->graph, shown->labels, within);
    for (int32_t node = 0; node < shown->nodes; node++)
        if (shown->labels[node] >= 0)
            count_node(&made->request, node, within[node], &all->of_cluster[shown->labels[node]]);
    MS_TRY(table_sort(&clusters, made, NULL, shown->clusters, context));
    for (int32_t row = 0; row < made->rows; row++)
        made->nodes[row] = all->of_cluster[made->items[row]].hubs[0];
    return MS_OK;
}

/* The table does not wait for the resampling, and takes it only of the partition that it shows. */
static request ask(const ui *self) {
    request wanted = table_request(self, compute);
    if (wanted.task)
        wanted.trusted = descriptions_of(&self->trust, wanted.workspace, wanted.shown);
    return wanted;
}

/* The selected cluster is described under the table, which gives way if there is much to say. */
static int rows_for_table(const ui *self, int height) {
    enum { HEAD = 2, LEAST_DESCRIPTION = 7 };
    int whole = self->now->shown->clusters + HEAD;
    if (descriptions_have_material(self->now->workspace))
        return MS_MIN(whole, height * 2 / 5);
    return whole + LEAST_DESCRIPTION <= height ? whole : height;
}

static void draw(ui *self, area below) {
    const ms_clustering *shown = self->now->shown;
    area room = area_take(&below, rows_for_table(self, below.height));
    if (below.height > 0)
        cluster_draw(self, 0, below);
    line title = canvas_title(&room, "clusters: %s (%.1f effective)",
                              ms_view_count(shown->clusters).text, shown->effective);
    ui_mark_stale(&title, self->report.worker.busy ? &self->report : &self->measures);
    table_draw(self, &title, room);
}

const panel panel_clusters = {119,          IN_TABLE,   .table = &clusters,
                              .draw = draw, .ask = ask, .move = move_selection};
