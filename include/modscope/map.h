/* The map: the nodes in two dimensions, whatever draws them. It is made in three steps, each of
 * which outlasts many of the next: the places of the nodes, the map of a partition on them, and a
 * sight of some of that. workspace_map.h takes the first two as the settings ask. */
#ifndef MODSCOPE_MAP_H
#define MODSCOPE_MAP_H

#include <modscope/view.h>

/* Places. The arrays come from the pool. */

enum { MS_MAP_TEXT_SIZE = 2 * MS_VIEW_TITLE_SIZE + 32 };

typedef struct ms_map_point {
    float x, y;
} ms_map_point;

typedef struct ms_map_places {
    int32_t nodes;
    ms_map_point *points;    /* from 0 to 1 along each range; NaN for a node that has no place */
    ms_view_range ranges[2]; /* in the units of the coordinates, and never of no length */
    double aspect;           /* the true width over the height */
    double stretch;          /* by which that may change to fill a frame: from 1 to infinite */
    bool has_units;          /* so the axes deserve ticks */
    char captions[2][MS_VIEW_TITLE_SIZE]; /* of the axes; empty if they mean nothing */
    char origin[MS_MAP_TEXT_SIZE];        /* such as "a layout of the graph" */
    char choice[MS_MAP_TEXT_SIZE];        /* the value of the setting `map-axes` that gives them */
} ms_map_places;

/* For coordinates whose distances are only roughly true. */
#define MS_MAP_SOME_STRETCH 1.5

/* At the values of two columns of numbers. They keep their proportions unless those are extreme. */
MS_API ms_status ms_map_place_at(const ms_annotation *x, const ms_annotation *y, ms_pool *pool,
                                 ms_map_places *places, ms_context *context);
/* At the first two principal components of features, or the classical scaling of distances.
 * `faithful` says whether those leave out little. */
MS_API ms_status ms_map_project(const ms_points *points, bool *faithful, ms_pool *pool,
                                ms_map_places *places, ms_context *context);
/* By the positive weights of the objective's graph, which puts linked nodes close and parts the
 * clusters. It depends on no partition. The pairs of one node share a place. */
MS_API ms_status ms_map_lay_out(const ms_objective *objective, uint64_t seed, ms_pool *pool,
                                ms_map_places *places, ms_context *context);

/* A map. It borrows all that its source points to, and its arrays come from the pool. */

typedef enum ms_map_marks { MS_MAP_ANY_MARKS, MS_MAP_NODES, MS_MAP_CLUSTERS } ms_map_marks;

/* NULL past the last. */
MS_API const char *ms_map_marks_name(int marks);

typedef struct ms_map_source {
    const ms_map_places *places;
    const ms_objective *objective;
    const ms_names *names;            /* of the common nodes, if the graph is layered */
    ms_view_colouring clusters;       /* labelled as ms_labels_renumber leaves them */
    const char *const *cluster_names; /* may be NULL, and so may each */
    const ms_annotation *by;          /* what colours the nodes, or NULL for their clusters */
    bool by_silhouette;               /* its numbers are those, so their sign matters */
    bool is_network;                  /* its links were given, and not made from points */
    ms_map_marks marks;
    int32_t layer; /* the one to show, of a layered graph */
} ms_map_source;

/* A shade is the number of a colour of palette.h, or on a map of numbers a level. */
enum { MS_MAP_TOP_LEVEL = 254, MS_MAP_NO_SHADE = 255 };
/* Only so many clusters, the largest, have labels or discs. */
enum { MS_MAP_MOST_CLUSTERS = 40 };

typedef struct ms_map_dot {
    ms_map_point at;
    int32_t node;
    uint8_t shade;
    int8_t cluster; /* or -1 if it is past the most */
} ms_map_dot;

/* A cluster as one mark, whose area shows its size. Its dot is one of its nodes. */
typedef struct ms_map_disc {
    ms_map_dot dot;
    float radius; /* as a share of the shorter side */
} ms_map_disc;

typedef struct ms_map_link {
    ms_map_point from, to;
    int32_t ends[2]; /* the nodes of those dots */
    float weight;    /* from 0 to 1 */
} ms_map_link;

/* A row of the legend: a cluster or a class. */
typedef struct ms_map_key {
    int32_t label, nodes;
    const char *name; /* NULL for a cluster without one */
    uint8_t shade;
} ms_map_key;

typedef struct ms_map {
    ms_map_source source;
    int32_t first, end; /* the nodes that it is of: all, or the pairs of one layer */
    ms_map_dot *dots;   /* of those that have a place, shuffled so that no class hides another */
    int32_t dot_count;

    bool of_numbers;
    ms_view_range range; /* the numbers at the lowest and the top level */
    ms_map_key keys[MS_MAP_MOST_CLUSTERS];
    int key_count;
    int32_t unkeyed; /* how many more clusters or classes there are */

    /* If there are discs, they are drawn in place of the dots. */
    ms_map_disc discs[MS_MAP_MOST_CLUSTERS];
    int disc_count, link_count;
    ms_map_link *links;

    char omissions[96]; /* such as "3 nodes have no place", or empty */
} ms_map;

/* With MS_MAP_ANY_MARKS, a large network in few clusters, and coloured by them, gets discs. */
MS_API ms_status ms_map_build(const ms_map_source *source, ms_pool *pool, ms_map *map,
                              ms_context *context);
/* As 0xRRGGBB. `coarse` is for a terminal with 256 colours. */
MS_API uint32_t ms_map_colour(const ms_map *map, uint8_t shade, ms_view_ground ground, bool coarse);
/* Such as "cluster" or the title of an annotation. */
MS_API const char *ms_map_colour_title(const ms_map *map);

/* A sight. Its points are from 0 to 1 across its frame, rightwards and downwards. */

/* NaN is not. */
static inline bool ms_map_is_in_frame(ms_map_point at) {
    return at.x >= 0 && at.x < 1 && at.y >= 0 && at.y < 1;
}

enum { MS_MAP_MOST_ZOOM = 14 };

/* All zeros shows the whole. */
typedef struct ms_map_window {
    double x, y;  /* from the middle of the places to its own */
    int32_t zoom; /* each step halves what is shown */
} ms_map_window;

/* The nearest window that is on the map, whatever a file has said. */
MS_API ms_map_window ms_map_confine(ms_map_window window);

/* A cell of text, with two by four spots. */
typedef struct ms_map_cell {
    int32_t node;  /* one that is there, or -1 */
    uint8_t shade; /* of most of them, or their mean level */
    uint8_t spots; /* 1 << (2 × row + column) for each that holds a node */
} ms_map_cell;

typedef struct ms_map_label {
    ms_view_name name;
    ms_map_point at;
    float radius;   /* of its disc, or of the bulk of its dots */
    int8_t cluster; /* that it names, or -1 if it names a node */
} ms_map_label;

/* Up to so many dots are listed, to be drawn one by one. */
enum { MS_MAP_MOST_LISTED = 3000, MS_MAP_MOST_LABELS = 120 };

typedef struct ms_map_sight {
    /* The caller sets these. */
    ms_map_window window;
    double aspect;     /* of the frame: its width over its height */
    int columns, rows; /* of the cells */

    ms_map_point scale, offset; /* from a place to the frame */
    int32_t visible;            /* how many dots are in the frame */
    double dot_radius;          /* that suits them, as a share of the shorter side */
    ms_map_dot *dots;           /* those, with the highest numbers last; NULL if they are many */
    ms_map_disc *discs;
    ms_map_link *links;   /* between the discs, or the strongest of a network's few nodes */
    ms_map_label *labels; /* the most wanted first */
    int disc_count, link_count, label_count;
    ms_map_cell *cells;
} ms_map_sight;

/* The arrays come from the pool. */
MS_API ms_status ms_map_look(const ms_map *map, ms_pool *pool, ms_map_sight *sight,
                             ms_context *context);
/* That of the node's cluster, or NULL. Here and below, the node may be -1. */
MS_API const ms_map_disc *ms_map_disc_of(const ms_map *map, const ms_map_sight *sight,
                                         int32_t node);
/* Where a node is, or its disc, even outside the frame. NaN if it is not on the map. */
MS_API ms_map_point ms_map_find(const ms_map *map, const ms_map_sight *sight, int32_t node);
/* The coordinates at the two ends of the frame's axis, 0 or 1. */
MS_API ms_view_range ms_map_extent(const ms_map *map, const ms_map_sight *sight, int axis);

/* The node nearest to a point, or with a direction the next one that way; or -1. */
MS_API int32_t ms_map_pick(const ms_map_sight *sight, ms_map_point from, int down, int right);
/* Moves a window, which may be a later one than the sight's, by shares of its frame, and then zooms
 * by so many steps about a point of it. It stays on the map. */
MS_API ms_map_window ms_map_move(const ms_map_sight *sight, ms_map_window window, ms_map_point by,
                                 int steps, ms_map_point about);

/* Rows of 0xAARRGGBB, with the colours multiplied by the opacity. */
typedef struct ms_map_image {
    uint32_t *pixels;
    int width, height;
} ms_map_image;

/* Paints the dots, however many, over an image of the frame. */
MS_API void ms_map_paint(const ms_map *map, const ms_map_sight *sight, ms_view_ground ground,
                         ms_map_image image);

/* Labels that keep off each other, and hide few dots. Lengths are in the caller's units. */

typedef struct ms_map_box {
    double x, y, width, height;
} ms_map_box;

/* Set the fields before `count`, and leave the rest zero. */
typedef struct ms_map_lettering {
    const ms_map_sight *sight;
    double width, height; /* of the frame */
    bool in_cells;        /* the units are cells of text, and labels keep to whole ones */
    int count;
    ms_map_box taken[MS_MAP_MOST_LABELS];
} ms_map_lettering;

typedef enum ms_map_room { MS_MAP_NO_ROOM, MS_MAP_ON_MARK, MS_MAP_BESIDE_MARK } ms_map_room;

/* Finds room for a label of the box's size, and moves the box there. */
MS_API ms_map_room ms_map_letter(ms_map_lettering *lettering, const ms_map_label *label,
                                 ms_map_box *box);

#endif
