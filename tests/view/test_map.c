/* The map: its places, colours, discs, sights and labels. */
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "support/check.h"

static ms_context context;
static ms_pool pool;
static ms_workspace *workspace;
static ms_map_places places;
static ms_map map;
static char *input;
static size_t input_size;

static FILE *begin_input(void) {
    free(input);
    return open_memstream(&input, &input_size);
}

/* `options` has names and values by turns, and ends in NULL. */
static ms_status try_open(const char *text, const char *const *options) {
    ms_settings *settings = NULL;
    ms_workspace_free(workspace);
    assert_ok(ms_settings_create(MS_COMMAND_EXPLORE, &settings, &context));
    assert_ok(ms_settings_attach(
        settings, &(ms_attachment){"input.csv", .bytes = text, .size = strlen(text)}, &context));
    assert_ok(ms_settings_add_operand(settings, "input.csv", &context));
    assert_ok(ms_settings_set(settings, "resolution", "1", &context));
    for (; *options; options += 2)
        assert_ok(ms_settings_set(settings, options[0], options[1], &context));
    assert_ok(ms_workspace_open(settings, &workspace, &context));
    ms_settings_free(settings);
    MS_TRY(ms_workspace_check_map(workspace, NULL, &context));
    return ms_workspace_places(workspace, &pool, &places, &context);
}

#define TRY_OPEN(text, ...) try_open(text, (const char *const[]){__VA_ARGS__, NULL})
#define OPEN(text, ...) assert_ok(TRY_OPEN(text, __VA_ARGS__))

static int clean_up(void **state) {
    (void)state;
    ms_workspace_free(workspace);
    ms_pool_release(&pool);
    free(input);
    workspace = NULL, input = NULL, context = (ms_context){0};
    return 0;
}

static double distance(int32_t from, int32_t to) {
    ms_map_point one = places.points[from], other = places.points[to];
    return hypot((one.x - other.x) * places.aspect, one.y - other.y);
}

/* The nodes n0, n1, ... fall into groups by turns. Each has links to five of its own, and some
 * to any node. */
static void open_groups(int32_t nodes, int32_t groups, const char *name, const char *value) {
    ms_random random = ms_random_seeded(1, 0);
    FILE *stream = begin_input();
    fputs("source,target\n", stream);
    for (int32_t node = 0; node < nodes; node++) {
        for (int k = 0; k < 5; k++)
            fprintf(stream, "n%d,n%d\n", node,
                    (node + groups * (1 + ms_random_below(&random, nodes / groups - 1))) % nodes);
        if (node % 7 < 3)
            fprintf(stream, "n%d,n%d\n", node, ms_random_below(&random, nodes));
    }
    fclose(stream);
    OPEN(input, name, value);
}

static int32_t number_of(int32_t node) {
    return (int32_t)strtol(ms_names_get(workspace->names, node) + 1, NULL, 10);
}

static void build(int32_t groups, const ms_silhouette *silhouettes) {
    static uint8_t colours[] = {0, 1, 2, 3, 4, 5, 6, 7};
    static const char *const names[] = {"first", NULL, NULL, NULL, NULL, NULL, NULL, NULL};
    int32_t *labels = MS_TAKE(&pool, labels, workspace->nodes);
    require(labels, "out of memory");
    for (int32_t node = 0; node < workspace->nodes; node++)
        labels[node] = number_of(node) % groups;
    ms_map_source source = {&places, .clusters = {labels, groups, colours}, .cluster_names = names};
    assert_ok(ms_workspace_map(workspace, source, silhouettes, &pool, &map, &context));
}

static ms_map_sight look(ms_map_window window) {
    ms_map_sight sight = {window, 2, 80, .rows = 20};
    assert_ok(ms_map_look(&map, &pool, &sight, &context));
    return sight;
}

static void columns_are_known_by_their_titles(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"UMAP_1,UMAP_2,c", "UMAP_1,UMAP_2", "the stored UMAP"},
        {"c,tSNE2,tSNE1", "tSNE1,tSNE2", "the stored t-SNE"},
        {"x,umap1,umap2", "umap1,umap2", "the stored UMAP"},
        {"Latitude,Longitude,c", "Longitude,Latitude", "the features Longitude and Latitude"},
        {"c,posY,posX", "posX,posY", NULL},
        {"x_mni,y_mni,z_mni", "x_mni,y_mni", NULL},
        {"S,A,R", "R,A", NULL},
        {"R,A,B", "components", "principal components"},
        {"max,may,c", "components", NULL},
        {"umap11,umap12,c", "components", NULL}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "id,%s\nn0,1,2,3\nn1,2,5,1\nn2,7,1,9\nn3,8,9,4\nn4,3,3,3\n",
                 cases[i][0]);
        OPEN(text, "as", "features");
        assert_string_equal(places.choice, cases[i][1]);
        assert_true(!cases[i][2] || strcmp(places.origin, cases[i][2]) == 0);
    }
}

static const char TABLE[] = "id,kind,lon,lat,\"a,b\",gene\nn0,x,0,50,1,0\nn1,y,40,50,2,0\n"
                            "n2,x,10,70,3,8\nn3,y,NA,60,4,2\nn4,x,20,55,5,4\n";
#define TABLE_OPTIONS "as", "features", "annotate", "lon", "annotate", "lat"

static void given_coordinates_are_kept(void **state) {
    (void)state;
    OPEN(TABLE, TABLE_OPTIONS, "map-axes", "LON, lat");
    assert_near(places.points[2].x, 0.25, 1e-6);
    assert_near(places.points[4].y, 0.25, 1e-6);
    /* At 60 degrees north, a degree of longitude is half as long. */
    assert_near(places.aspect, 1, 1e-9);
    build(2, NULL);
    assert_string_equal(map.omissions, "1 node without a place");
    ms_map_sight sight = look((ms_map_window){0});
    ms_map_point at = ms_map_find(&map, &sight, 4);
    ms_view_range across = ms_map_extent(&map, &sight, 0), up = ms_map_extent(&map, &sight, 1);
    assert_near(across.low + at.x * (across.high - across.low), 20, 1e-4);
    assert_near(up.high - at.y * (up.high - up.low), 55, 1e-4);
    assert_true(isnan(ms_map_find(&map, &sight, 3).x));

    OPEN(TABLE, TABLE_OPTIONS, "map-axes", "a,b,gene");
    assert_string_equal(places.origin, "the features a,b and gene");
    static const char *const wrong[][2] = {{"map-axes", "kind,lat"},
                                           {"map-axes", "lat"},
                                           {"map-axes", "umap"},
                                           {"map-colour", "none"},
                                           {"map-colour", "reference"}};
    for (size_t i = 0; i < MS_COUNT(wrong); i++) {
        assert_int_equal(TRY_OPEN(TABLE, TABLE_OPTIONS, wrong[i][0], wrong[i][1]),
                         MS_ERROR_ARGUMENT);
        assert_non_null(strstr(context.error.cause, wrong[i][1]));
    }
    assert_int_equal(TRY_OPEN("source,target\na,b\nb,c\n", "map-axes", "components"),
                     MS_ERROR_ARGUMENT);
}

static void a_network_keeps_its_drawing(void **state) {
    (void)state;
    static const char *const files[] = {
        "*Vertices 3\n1 n0 0.1 0.9 0.5\n2 n1 0.5 0.1\n3 n2 0.2 0.7 box\n*Edges\n1 2\n2 3\n",
        "graph [ node [ id 0 graphics [ x 1 y 9 w 5 ] ] node [ id 1 graphics [ x 5 y 1 ] ] "
        "node [ id 2 graphics [ y 7 x 2 ] ] edge [ source 0 target 1 graphics [ x 0 ] ] ]",
        "<gexf xmlns:viz='v'><graph><nodes><node id='a'><viz:position x='1' y='1' z='0'/></node>"
        "<node id='b'><viz:position x='5' y='9'/></node><node id='c'><viz:position x='2' y='3'/>"
        "</node></nodes><edges><edge source='a' target='b'/></edges></graph></gexf>"};
    for (size_t i = 0; i < MS_COUNT(files); i++) {
        OPEN(files[i], "map-axes", "auto");
        assert_string_equal(places.origin, "the stored drawing");
        assert_near(places.points[2].x, 0.25, 1e-6);
        assert_near(places.points[2].y, 0.25, 1e-6);
    }
    OPEN("*Vertices 3\n1 a 0.5 0.5\n2 b 0.5 0.5\n3 c 0.5 0.5\n*Edges\n1 2\n2 3\n", "map-axes",
         "auto");
    assert_string_equal(places.choice, "layout");
}

static void any_numbers_land_in_the_frame(void **state) {
    (void)state;
    static const double columns[][3] = {
        {0, 0, 0}, {-1e308, 0, 1e308}, {1e-300, 2e-300, 3e-300}, {1e308, 1e308, 1e308}, {1, 2, 3}};
    OPEN("source,target\nn0,n1\nn1,n2\n", "map-marks", "nodes");
    for (size_t i = 0; i < MS_COUNT(columns) * MS_COUNT(columns); i++) {
        ms_annotation x = {"x", 3, .values = columns[i / MS_COUNT(columns)]};
        ms_annotation y = {"y", 3, .values = columns[i % MS_COUNT(columns)]};
        assert_ok(ms_map_place_at(&x, &y, &pool, &places, &context));
        places.stretch = i % 2 ? 1 : places.stretch;
        build(2, NULL);
        assert_int_equal(look((ms_map_window){0}).visible, 3);
    }
}

static void distances_in_a_plane_are_recovered(void **state) {
    (void)state;
    static const double points[][2] = {{0, 0}, {9, 1}, {4, 3}, {7, -2}, {1, 2}, {12, 0}};
    enum { COUNT = MS_COUNT(points) };
    double apart[COUNT][COUNT];
    FILE *stream = begin_input();
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < COUNT; j++) {
            apart[i][j] = hypot(points[i][0] - points[j][0], points[i][1] - points[j][1]);
            fprintf(stream, "%.17g%c", apart[i][j], j + 1 < COUNT ? ',' : '\n');
        }
    fclose(stream);
    OPEN(input, "as", "distances");
    assert_string_equal(places.origin, "classical scaling of the distances");
    for (int i = 0; i < COUNT * COUNT; i++)
        assert_near(distance(i / COUNT, i % COUNT) / distance(0, 1) * apart[0][1],
                    apart[i / COUNT][i % COUNT], 1e-4);
}

static void a_layout_parts_groups_on_any_threads(void **state) {
    (void)state;
    enum { NODES = 4400, GROUPS = 8, STRIDE = 11 };
    context.threads = 1;
    open_groups(NODES, GROUPS, "map-seed", "3");
    assert_string_equal(places.origin, "a layout of the graph");
    int alike = 0;
    for (int32_t node = 0; node < NODES; node += STRIDE) {
        int32_t nearest = !node;
        for (int32_t other = 0; other < NODES; other++)
            if (other != node && distance(node, other) < distance(node, nearest))
                nearest = other;
        alike += number_of(node) % GROUPS == number_of(nearest) % GROUPS;
    }
    assert_true(alike > 0.95 * NODES / STRIDE);
    const ms_map_point *first = places.points;
    context.threads = 3;
    assert_ok(ms_workspace_places(workspace, &pool, &places, &context));
    assert_memory_equal(first, places.points, NODES * sizeof *first);
}

static bool is_cancelled(void *polls) {
    return ++*(int *)polls > 5;
}

static void a_layout_unfolds_a_grid(void **state) {
    (void)state;
    enum { SIDE = 20 };
    FILE *stream = begin_input();
    fputs("source,target\n", stream);
    for (int node = 0; node < SIDE * SIDE; node++) {
        if (node % SIDE > 0)
            fprintf(stream, "n%d,n%d\n", node - 1, node);
        if (node >= SIDE)
            fprintf(stream, "n%d,n%d\n", node - SIDE, node);
    }
    fclose(stream);
    OPEN(input, "map-seed", "0");
    /* The cosine between the distances on the map and those on the grid. */
    double both = 0, on_map = 0, on_grid = 0;
    for (int32_t one = 0; one < SIDE * SIDE; one++)
        for (int32_t other = 0; other < one; other++) {
            div_t from = div(number_of(one), SIDE), to = div(number_of(other), SIDE);
            double apart = hypot(from.quot - to.quot, from.rem - to.rem);
            both += apart * distance(one, other);
            on_map += pow(distance(one, other), 2);
            on_grid += apart * apart;
        }
    assert_true(both / sqrt(on_map * on_grid) > 0.98);

    ms_map_point seeded = places.points[0];
    OPEN(input, "map-seed", "1");
    assert_true(places.points[0].x != seeded.x);
    int polls = 0;
    context = (ms_context){1, .cancelled = is_cancelled, .user = &polls};
    assert_int_equal(ms_workspace_places(workspace, &pool, &places, &context), MS_CANCELLED);
}

static void a_layer_keeps_the_places_of_its_nodes(void **state) {
    (void)state;
    OPEN("source,target,layer\nn0,n1,a\nn1,n2,a\nn1,n2,b\nn2,n3,b\n", "layers", "ordered",
         "coupling", "1");
    const ms_layers *layers = ms_graph_layers(workspace->graph);
    int32_t node = ms_names_find(ms_dataset_node_names(workspace->dataset), "n1");
    assert_true(distance(ms_layers_pair(layers, node, 0), ms_layers_pair(layers, node, 1)) == 0);
    build(2, NULL);
    ms_map_sight sight = look((ms_map_window){0});
    assert_int_equal(sight.link_count, 2);
    assert_true(isnan(ms_map_find(&map, &sight, ms_layers_pair(layers, node, 1)).x));
}

static uint8_t shade_of(int32_t node) {
    int32_t i = 0;
    while (map.dots[i].node != node)
        i++;
    return map.dots[i].shade;
}

static void colours_follow_the_setting(void **state) {
    (void)state;
    OPEN(TABLE, TABLE_OPTIONS, "map-axes", "components", "map-colour", "GENE");
    build(2, NULL);
    assert_true(map.of_numbers && map.range.low == 0 && map.range.high == 8);
    assert_int_equal(shade_of(4), MS_MAP_TOP_LEVEL / 2);
    assert_int_equal(look((ms_map_window){0}).dots[4].node, 2);

    OPEN(TABLE, TABLE_OPTIONS, "map-axes", "components", "map-colour", "kind");
    build(2, NULL);
    assert_int_equal(map.key_count, 2);
    assert_true(shade_of(0) == shade_of(2) && shade_of(0) != shade_of(3));
    assert_string_equal(map.keys[1].name, "y");
    assert_int_equal(map.keys[1].nodes, 2);
    assert_string_equal(ms_workspace_map_colour(workspace, 2), "kind");
    assert_null(ms_workspace_map_colour(workspace, 3));

    OPEN(TABLE, TABLE_OPTIONS, "map-axes", "components", "map-colour", "silhouette");
    build(2, (ms_silhouette[5]){{.value = -0.25}, {.value = 0.5}, {.value = NAN}});
    assert_true(map.range.low == -0.5 && map.range.high == 0.5);
    assert_int_equal(shade_of(2), MS_MAP_NO_SHADE);
    uint32_t misfit = ms_map_colour(&map, shade_of(0), MS_VIEW_ON_LIGHT, false);
    assert_true(misfit >> 16 > (misfit & 255));
}

static void a_large_network_is_drawn_as_its_clusters(void **state) {
    (void)state;
    enum { GROUPS = 4 };
    open_groups(10400, GROUPS, "map-marks", "auto");
    build(GROUPS, NULL);
    assert_int_equal(map.disc_count, GROUPS);
    assert_int_equal(map.link_count, GROUPS * (GROUPS - 1) / 2);
    for (int i = 0; i < GROUPS * GROUPS; i++) {
        ms_map_disc one = map.discs[i / GROUPS], other = map.discs[i % GROUPS];
        assert_true(one.dot.cluster == other.dot.cluster ||
                    hypotf(one.dot.at.x - other.dot.at.x, one.dot.at.y - other.dot.at.y) >
                        one.radius + other.radius);
    }
    ms_map_sight sight = look((ms_map_window){0});
    assert_int_equal(number_of(ms_map_pick(&sight, sight.discs[2].dot.at, 0, 0)) % GROUPS, 2);
    assert_string_equal(sight.labels[0].name.text, "first");

    /* One cluster would be one disc. Its dots are too many to list, and are painted. */
    build(1, NULL);
    sight = look((ms_map_window){0});
    assert_true(map.disc_count == 0 && !sight.dots);
    static uint32_t pixels[100][200];
    ms_map_paint(&map, &sight, MS_VIEW_ON_DARK, (ms_map_image){*pixels, 200, 100});
    for (int32_t node = 0; node < workspace->nodes; node++) {
        ms_map_point at = ms_map_find(&map, &sight, node);
        assert_true(pixels[(int)(at.y * 100)][(int)(at.x * 200)] >> 24 > 100);
    }
    assert_int_equal(pixels[0][0], 0);
}

static void zooming_keeps_its_point_and_steps_go_their_way(void **state) {
    (void)state;
    open_groups(60, 3, "map-marks", "auto");
    build(3, NULL);
    ms_map_sight whole = look((ms_map_window){0});
    for (int32_t node = 0; node < workspace->nodes; node++) {
        ms_map_point at = ms_map_find(&map, &whole, node), none = {0, 0};
        ms_map_window once = ms_map_move(&whole, whole.window, none, 1, at);
        ms_map_sight near = look(ms_map_move(&whole, once, none, 2, at));
        assert_near(ms_map_find(&map, &near, node).x, at.x, 1e-4);
        assert_near(ms_map_find(&map, &near, node).y, at.y, 1e-4);
        assert_true(near.visible < whole.visible);
        assert_true(ms_map_move(&near, near.window, none, -9, at).x == 0);
        int32_t right = ms_map_pick(&whole, at, 0, 1), above = ms_map_pick(&whole, at, -1, 0);
        assert_true(right < 0 || ms_map_find(&map, &whole, right).x > at.x);
        assert_true(above < 0 || ms_map_find(&map, &whole, above).y < at.y);
    }
}

static void labels_hide_neither_dots_nor_each_other(void **state) {
    (void)state;
    open_groups(60, 3, "map-marks", "auto");
    build(3, NULL);
    ms_map_sight sight = look((ms_map_window){0});
    bool taken[20][80] = {{false}};
    for (int32_t i = 0; i < sight.visible; i++)
        taken[(int)(sight.dots[i].at.y * 20.0)][(int)(sight.dots[i].at.x * 80.0)] = true;
    ms_map_lettering lettering = {&sight, 80, 20, .in_cells = true};
    for (int i = 0; i < sight.label_count; i++) {
        ms_map_box box = {.width = (double)strlen(sight.labels[i].name.text), .height = 1};
        if (ms_map_letter(&lettering, &sight.labels[i], &box) == MS_MAP_NO_ROOM)
            continue;
        assert_true(box.x >= 0 && box.x + box.width <= 80 && box.y >= 0 && box.y < 20);
        for (int x = (int)box.x; x < box.x + box.width; x++) {
            assert_false(taken[(int)box.y][x]);
            taken[(int)box.y][x] = true;
        }
    }
    assert_true(lettering.count > 20);
}

#define MAP_TEST(name) cmocka_unit_test_teardown(name, clean_up)

int main(void) {
    const struct CMUnitTest tests[] = {
        MAP_TEST(columns_are_known_by_their_titles),
        MAP_TEST(given_coordinates_are_kept),
        MAP_TEST(a_network_keeps_its_drawing),
        MAP_TEST(any_numbers_land_in_the_frame),
        MAP_TEST(distances_in_a_plane_are_recovered),
        MAP_TEST(a_layout_parts_groups_on_any_threads),
        MAP_TEST(a_layout_unfolds_a_grid),
        MAP_TEST(a_layer_keeps_the_places_of_its_nodes),
        MAP_TEST(colours_follow_the_setting),
        MAP_TEST(a_large_network_is_drawn_as_its_clusters),
        MAP_TEST(zooming_keeps_its_point_and_steps_go_their_way),
        MAP_TEST(labels_hide_neither_dots_nor_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
