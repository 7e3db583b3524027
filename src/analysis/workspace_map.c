#include <modscope/workspace_map.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#include <modscope/features.h>

#include "analysis/coordinates.h"
#include "analysis/settings.h"

static const char AUTO[] = "auto", COMPONENTS[] = "components", LAYOUT[] = "layout";
static const char CLUSTER[] = "cluster", SILHOUETTE[] = "silhouette", REFERENCE[] = "reference";

/* The components of wider tables are slow to find, and seldom faithful. */
enum { MOST_TRIED_DIMENSIONS = 64 };
/* Past this, a layout would keep the user waiting for more than a few seconds. */
enum { MOST_LAID_OUT_POINTS = 250000 };

static bool is(const char *text, const char *word) {
    return text && strcmp(text, word) == 0;
}

static bool has_components(const ms_workspace *workspace) {
    return workspace->points && ms_points_dimensions(workspace->points) != 1;
}

static bool has_neighbour_graph(const ms_workspace *workspace) {
    return (workspace->points || workspace->layer_points) &&
           ms_dataset_construction(workspace->dataset)->similarity == MS_SIMILARITY_KNN;
}

static bool can_place_by(const ms_workspace *workspace, const char *axes) {
    ms_coordinates pair;
    return is(axes, AUTO) || is(axes, LAYOUT) ||
           (is(axes, COMPONENTS) && has_components(workspace)) ||
           ms_find_coordinates(workspace, axes, &pair);
}

/* The workspace's own spelling, or NULL. */
static const char *find_colouring(const ms_workspace *workspace, const char *text) {
    if (is(text, CLUSTER) || is(text, SILHOUETTE))
        return is(text, CLUSTER) ? CLUSTER : SILHOUETTE;
    return is(text, REFERENCE) && workspace->reference ? REFERENCE
                                                       : ms_workspace_title(workspace, text);
}

bool ms_setting_is_of_map(const ms_setting *setting) {
    return strncmp(setting->name, "map-", strlen("map-")) == 0;
}

ms_status ms_workspace_check_map(const ms_workspace *workspace, const char *name,
                                 ms_context *context) {
    const char *axes = !name || is(name, "map-axes") ? workspace->settings->map.axes : NULL;
    const char *colour = !name || is(name, "map-colour") ? workspace->settings->map.colour : NULL;
    if (is(axes, COMPONENTS) && !has_components(workspace))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`map-axes=components` is for distances, or two or more features; "
                       "`map-axes=layout` lays out the graph");
    if (axes && !can_place_by(workspace, axes))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`map-axes` takes layout, components, or X,Y for two annotations or "
                       "features of numbers, and this input has no '%.200s'",
                       axes);
    if (colour && !find_colouring(workspace, colour))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`map-colour` takes cluster, silhouette, an annotation or a feature, and "
                       "none is called '%.200s'",
                       colour);
    return MS_OK;
}

static void name_pair(const ms_coordinates *pair, char choice[MS_MAP_TEXT_SIZE]) {
    snprintf(choice, MS_MAP_TEXT_SIZE, "%s,%s", pair->titles[0], pair->titles[1]);
}

void ms_workspace_map_axes(const ms_workspace *workspace, ms_map_choices *choices) {
    ms_coordinates found[MS_MOST_COORDINATES];
    choices->count = ms_list_coordinates(workspace, found);
    for (int i = 0; i < choices->count; i++)
        name_pair(&found[i], choices->each[i]);
    if (has_components(workspace))
        snprintf(choices->each[choices->count++], MS_MAP_TEXT_SIZE, COMPONENTS);
    snprintf(choices->each[choices->count++], MS_MAP_TEXT_SIZE, LAYOUT);
}

static bool is_an_axis(const ms_coordinates *pairs, int count, const char *title) {
    for (int i = 0; i < count; i++)
        if (pairs[i].titles[0] == title || pairs[i].titles[1] == title)
            return true;
    return false;
}

const char *ms_workspace_map_colour(const ms_workspace *workspace, int32_t index) {
    if (index < 2)
        return index == 0 ? CLUSTER : SILHOUETTE;
    index -= 2;
    const char *reference = workspace->settings->reference;
    if (workspace->reference && !(reference && ms_workspace_title(workspace, reference)) &&
        index-- == 0)
        return REFERENCE;
    ms_coordinates pairs[MS_MOST_COORDINATES];
    int count = ms_list_coordinates(workspace, pairs);
    const ms_annotation *each;
    for (int32_t i = 0; (each = ms_annotations_get(workspace->annotations, i)); i++)
        if (!ms_annotation_is_identifier(each) && !is_an_axis(pairs, count, each->title) &&
            index-- == 0)
            return each->title;
    return NULL;
}

const char *ms_workspace_map_coloured_by(const ms_workspace *workspace) {
    const char *asked = workspace->settings->map.colour;
    const char *found = asked ? find_colouring(workspace, asked) : NULL;
    return found ? found : CLUSTER;
}

bool ms_workspace_map_needs_silhouettes(const ms_workspace *workspace) {
    return ms_workspace_map_coloured_by(workspace) == SILHOUETTE;
}

/* Gephi's drawings are alone in running upwards. */
static bool runs_downwards(const ms_workspace *workspace, const ms_coordinates *pair) {
    return pair->kind == MS_COORDINATES_IMAGE ||
           (pair->kind == MS_COORDINATES_DRAWING &&
            !is(ms_dataset_format(workspace->dataset), "gexf"));
}

/* A point that was set aside for its gaps has no neighbours, and its features stand in for none. */
static void drop_incomplete(const ms_workspace *workspace, ms_map_places *places) {
    for (int32_t node = 0; has_neighbour_graph(workspace) && node < places->nodes; node++)
        if (ms_graph_is_isolated(workspace->graph, node))
            places->points[node] = (ms_map_point){NAN, NAN};
}

/* What the kind of coordinates says beyond their numbers. */
static void interpret(const ms_workspace *workspace, const ms_coordinates *pair,
                      ms_map_places *places) {
    const double degree = acos(-1) / 180, pole = 90;
    ms_view_range up = places->ranges[1];
    if (pair->kind != MS_COORDINATES_PLAIN)
        places->stretch = pair->kind == MS_COORDINATES_EMBEDDING ? MS_MAP_SOME_STRETCH : 1;
    /* An equirectangular projection, true at the middle latitude. */
    if (pair->kind == MS_COORDINATES_GLOBE && up.low >= -pole && up.high <= pole)
        places->aspect *= cos(degree * (up.low + up.high) / 2);
    bool flips = runs_downwards(workspace, pair);
    for (int32_t node = 0; flips && node < places->nodes; node++)
        places->points[node].y = 1 - places->points[node].y;
    if (pair->noun) {
        places->has_units = false;
        snprintf(places->origin, sizeof places->origin, "the stored %s%s", pair->noun,
                 pair->kind == MS_COORDINATES_IMAGE ? " coordinates" : "");
    }
    if (pair->kind == MS_COORDINATES_DRAWING)
        *places->captions[0] = *places->captions[1] = '\0';
    name_pair(pair, places->choice);
}

static ms_status place_at(const ms_workspace *workspace, const ms_coordinates *pair, ms_pool *pool,
                          ms_map_places *places, ms_context *context) {
    const ms_annotation *x = NULL, *y = NULL;
    MS_TRY(ms_workspace_attribute(workspace, pair->titles[0], pool, &x, context));
    MS_TRY(ms_workspace_attribute(workspace, pair->titles[1], pool, &y, context));
    MS_TRY(ms_map_place_at(x, y, pool, places, context));
    interpret(workspace, pair, places);
    bool are_features = !ms_annotations_find(workspace->annotations, x->title) &&
                        !ms_annotations_find(workspace->annotations, y->title);
    if (are_features)
        drop_incomplete(workspace, places);
    if (!pair->noun)
        snprintf(places->origin, sizeof places->origin, "the %s %s and %s",
                 are_features ? "features" : "columns", places->captions[0], places->captions[1]);
    return MS_OK;
}

static const char *axes_of(const ms_workspace *workspace) {
    const char *asked = workspace->settings->map.axes;
    return asked && can_place_by(workspace, asked) ? asked : AUTO;
}

static bool might_prefer_components(const ms_workspace *workspace) {
    return has_components(workspace) && has_neighbour_graph(workspace) &&
           (ms_points_dimensions(workspace->points) <= MOST_TRIED_DIMENSIONS ||
            workspace->nodes > MOST_LAID_OUT_POINTS);
}

/* Not if most nodes lack them, or all are at one point, which is then in the middle. */
static bool are_informative(const ms_map_places *places) {
    int32_t placed = 0;
    bool differ = false;
    for (const ms_map_point *at = places->points; at < places->points + places->nodes; at++) {
        placed += !isnan(at->x);
        differ |= at->x == 0 || at->y == 0;
    }
    return differ && placed > places->nodes / 2;
}

ms_status ms_workspace_places(const ms_workspace *workspace, ms_pool *pool, ms_map_places *places,
                              ms_context *context) {
    const char *axes = axes_of(workspace);
    ms_coordinates found[MS_MOST_COORDINATES];
    bool automatic = is(axes, AUTO), faithful = false;
    if (ms_find_coordinates(workspace, axes, found))
        return place_at(workspace, found, pool, places, context);
    for (int i = 0, count = automatic ? ms_list_coordinates(workspace, found) : 0; i < count; i++) {
        MS_TRY(place_at(workspace, &found[i], pool, places, context));
        if (are_informative(places))
            return MS_OK;
    }
    if (automatic ? might_prefer_components(workspace) : is(axes, COMPONENTS)) {
        MS_TRY(ms_map_project(workspace->points, &faithful, pool, places, context));
        drop_incomplete(workspace, places);
        snprintf(places->choice, sizeof places->choice, COMPONENTS);
        if (!automatic || faithful || workspace->nodes > MOST_LAID_OUT_POINTS)
            return MS_OK;
    }
    MS_TRY(ms_map_lay_out(workspace->objective, (uint64_t)workspace->settings->map.seed, pool,
                          places, context));
    snprintf(places->choice, sizeof places->choice, LAYOUT);
    return MS_OK;
}

bool ms_workspace_same_places(const ms_workspace *left, const ms_workspace *right) {
    return left->graph == right->graph && left->annotations == right->annotations &&
           left->settings->map.seed == right->settings->map.seed &&
           is(axes_of(left), axes_of(right));
}

/* The column that colours the map, or NULL for the clusters. */
static ms_status find_column(const ms_workspace *workspace, const ms_silhouette *silhouettes,
                             ms_pool *pool, const ms_annotation **by, ms_context *context) {
    const char *title = ms_workspace_map_coloured_by(workspace);
    *by = NULL;
    if (title == CLUSTER)
        return MS_OK;
    if (title != SILHOUETTE && title != REFERENCE)
        return ms_workspace_attribute(workspace, title, pool, by, context);
    ms_annotation *column = MS_TAKE(pool, column, 1);
    double *values = MS_TAKE(pool, values, title == SILHOUETTE ? workspace->nodes : 0);
    if (!column || !values)
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; title == SILHOUETTE && node < workspace->nodes; node++)
        values[node] = silhouettes ? silhouettes[node].value : NAN;
    *column = title == SILHOUETTE ? (ms_annotation){title, workspace->nodes, .values = values}
                                  : (ms_annotation){title, workspace->nodes, workspace->classes,
                                                    workspace->reference,
                                                    .present = ms_names_count(workspace->classes)};
    *by = column;
    return MS_OK;
}

ms_status ms_workspace_map(const ms_workspace *workspace, ms_map_source source,
                           const ms_silhouette *silhouettes, ms_pool *pool, ms_map *map,
                           ms_context *context) {
    MS_TRY(find_column(workspace, silhouettes, pool, &source.by, context));
    source.objective = workspace->objective;
    source.names = ms_dataset_node_names(workspace->dataset);
    source.by_silhouette = ms_workspace_map_needs_silhouettes(workspace);
    source.is_network = !has_neighbour_graph(workspace);
    source.marks = (ms_map_marks)workspace->settings->map.marks;
    return ms_map_build(&source, pool, map, context);
}
