/* What every picture of a partition needs, whatever draws it: order, bins, colours and numbers. */
#ifndef MODSCOPE_VIEW_H
#define MODSCOPE_VIEW_H

#include <modscope/annotations.h>
#include <modscope/description.h>
#include <modscope/features.h>
#include <modscope/measure.h>
#include <modscope/optimize.h>
#include <modscope/palette.h>
#include <modscope/partition.h>
#include <modscope/support.h>

/* Numbers as people read them. The results are values, good until the end of the statement. */

typedef struct ms_view_number {
    char text[32];
} ms_view_number;

/* 12,345 */
MS_API ms_view_number ms_view_count(int64_t count);
/* With as many digits as fit in `width` characters, up to four. NaN is a dash. */
MS_API ms_view_number ms_view_brief(double value, int width);
/* To two digits, for a legend. */
MS_API ms_view_number ms_view_rough(double value);
/* With so many decimals, and never a negative zero. NaN is a dash. */
MS_API ms_view_number ms_view_fixed(double value, int decimals);
/* 1 node, 12,345 nodes */
MS_API ms_view_number ms_view_counted(int64_t count, const char *noun);

/* Empty when low > high. */
typedef struct ms_view_range {
    double low, high;
} ms_view_range;

MS_API ms_view_range ms_view_range_empty(void);
MS_API bool ms_view_range_is_empty(ms_view_range range);
/* NaN leaves the range as it is. */
MS_API void ms_view_range_include(ms_view_range *range, double value);
/* The least range that holds it and ends on round numbers, which are about `steps` steps apart. */
MS_API ms_view_range ms_view_range_round(ms_view_range range, int steps);

/* Names in little room. */

typedef struct ms_view_name {
    char text[256];
} ms_view_name;

/* How much room there is, in the units that `width` gives. */
typedef struct ms_view_ruler {
    double room;
    double (*width)(const char *text, void *data);
    void *data;
} ms_view_ruler;

/* Fits names that are shown together, by leaving out what they share before what tells them apart.
 * They are not escaped. The time grows with the square of their number. */
MS_API void ms_view_shorten(const char *const *names, int32_t count, ms_view_ruler ruler,
                            ms_view_name *shortened);

/* The colours of clusters, and of the classes that they are compared with. */

/* Labels below `clusters`, or negative for none, with a colour for each. */
typedef struct ms_view_colouring {
    const int32_t *labels;
    int32_t clusters;
    uint8_t *colours;
} ms_view_colouring;

/* Gives each cluster the colour of the one that it mostly was `before`, which may be NULL. The
 * largest clusters all differ, and so do any two with consecutive numbers. Labels are as
 * ms_labels_renumber leaves them. */
MS_API ms_status ms_view_inherit_colours(const ms_view_colouring *before,
                                         const ms_view_colouring *now, int32_t nodes,
                                         ms_context *context);
/* Gives each class the colour of the cluster that ms_compare would match it with. The others have
 * the colours of classes, from the largest, and then the grey. */
MS_API ms_status ms_view_match_colours(const ms_view_colouring *clusters,
                                       const ms_view_colouring *classes, int32_t nodes,
                                       ms_context *context);

/* From values to places on a colour ramp. */

typedef enum ms_view_spacing {
    MS_VIEW_AUTOMATIC,
    MS_VIEW_LINEAR,
    MS_VIEW_LOG,
    MS_VIEW_RANK
} ms_view_spacing;

/* NULL past the last. */
MS_API const char *ms_view_spacing_name(int spacing);

enum { MS_VIEW_KNOTS = 65 };

/* The values at the ends of a colour bar, where the user has chosen them. */
typedef struct ms_view_limits {
    bool has_low, has_high;
    double low, high;
} ms_view_limits;

typedef struct ms_view_scale {
    /* The caller sets these. Fitting settles those that are left automatic. */
    ms_view_spacing spacing;
    ms_view_ramp ramp;
    ms_view_limits limits;
    bool diverging; /* both signs matter alike, so the ends are as far from 0 */
    bool of_means;  /* a cell stands for several pairs of nodes, linked or not */

    ms_view_range ends;          /* the intensities at the ends of the colour bar */
    bool clipped, saturated;     /* some cells lie below its low end; above its high end */
    double knots[MS_VIEW_KNOTS]; /* the magnitudes at even steps along the ramp */
} ms_view_scale;

/* The automatic spacing is logarithmic for heavy tails, and otherwise linear. */
MS_API ms_status ms_view_scale_fit(ms_view_scale *scale, const double *cells, size_t count,
                                   ms_context *context);
/* Its place on the ramp: within the ends, and with the sign of the value. Only 0 gives 0. */
MS_API double ms_view_scale_intensity(const ms_view_scale *scale, double value);
/* Whether it has only one value, as the edges of an unweighted graph do. */
MS_API bool ms_view_scale_is_uniform(const ms_view_scale *scale);
/* What a colour bar says at an intensity. */
MS_API ms_view_number ms_view_scale_label(const ms_view_scale *scale, double intensity);

/* The history of a run in bounded memory. Steps share buckets as the run grows, and a bucket keeps
 * its extremes, so that no spike is lost. */

enum { MS_VIEW_TRACE_BUCKETS = 1024 };

enum {
    MS_VIEW_SCORE,
    MS_VIEW_SERIES, /* the first of the method's own */
    MS_VIEW_CLUSTERS = MS_VIEW_SERIES + MS_SERIES,
    MS_VIEW_CHANNELS
};

/* Of the values that can stand on the axis: on a logarithmic one, of their logarithms. */
typedef struct ms_view_mean {
    double sum, count;
} ms_view_mean;

/* Plain data: start from all zeros with the method set, and copy freely. */
typedef struct ms_view_trace {
    const ms_method_info *method;
    int64_t steps;
    int64_t best_step; /* the latest that found a new best partition, or 0 */
    double best;
    int shift; /* a bucket holds 2^shift steps */
    ms_view_range buckets[MS_VIEW_TRACE_BUCKETS][MS_VIEW_CHANNELS];
    ms_view_mean means[MS_VIEW_TRACE_BUCKETS][MS_VIEW_CHANNELS];
} ms_view_trace;

/* Call after each step, in order. */
MS_API void ms_view_trace_add(ms_view_trace *trace, const ms_step *step);

/* One channel, ready to plot from left to right. */
typedef struct ms_view_curve {
    const char *name; /* NULL if the method has no such series */
    bool logarithmic;
    ms_view_range axis; /* empty if there is nothing to plot */
} ms_view_curve;

/* Lists the channels that have something to plot, and returns how many. */
MS_API int ms_view_trace_channels(const ms_view_trace *trace, int channels[MS_VIEW_CHANNELS]);
/* Fills `columns` ranges, which divide the steps evenly. */
MS_API ms_view_curve ms_view_trace_curve(const ms_view_trace *trace, int channel, int columns,
                                         ms_view_range *ranges);
/* The same for the mean in each column, or NaN. A noisy run reads as a line, and fills its axis. */
MS_API ms_view_curve ms_view_trace_line(const ms_view_trace *trace, int channel, int columns,
                                        double *means);
/* The column that holds a step. */
MS_API int ms_view_trace_column(const ms_view_trace *trace, int64_t step, int columns);
/* Whether it varies by no more than rounding. It is then drawn at half height. */
MS_API bool ms_view_curve_is_flat(const ms_view_curve *curve);
/* A value's height on the axis, from 0 to 1. */
MS_API double ms_view_curve_height(const ms_view_curve *curve, double value);
/* The value at a height. */
MS_API double ms_view_curve_value(const ms_view_curve *curve, double height);

/* The order in which nodes and clusters are shown. */

typedef enum ms_view_within {
    MS_VIEW_BY_STRUCTURE, /* as in a dendrogram of the graph, so that nested blocks show */
    MS_VIEW_BY_SILHOUETTE,
    MS_VIEW_BY_STRENGTH,
    MS_VIEW_BY_NAME,
    MS_VIEW_BY_FILE,
    MS_VIEW_BY_KEY /* an annotation or a feature */
} ms_view_within;

typedef enum ms_view_matrix {
    MS_VIEW_WEIGHTS,
    MS_VIEW_RESIDUAL, /* the weights minus the null model */
    MS_VIEW_BLOCKS,   /* cluster by cluster */
    MS_VIEW_MEMBERSHIPS,
    MS_VIEW_COASSIGNMENT,
    MS_VIEW_MARKERS,   /* an ms_marker_map, which no layout or picture has */
    MS_VIEW_ALLEGIANCE /* of the nodes of a layered graph */
} ms_view_matrix;

enum { MS_VIEW_TITLE_SIZE = 256 };

/* All zeros is the default. */
typedef struct ms_view_look {
    ms_view_matrix matrix;
    ms_view_spacing spacing;
    ms_view_ramp ramp;
    ms_view_limits limits;
    ms_view_within within;
    bool by_size;    /* put the largest clusters first, rather than follow the dendrogram */
    bool file_order; /* ignore the clusters: keep to the file, or to the key */
    char key[MS_VIEW_TITLE_SIZE]; /* the title of the source's key */
    int32_t layer;                /* the one to show, of a layered graph */
} ms_view_look;

MS_API bool ms_view_look_equals(ms_view_look left, ms_view_look right);
/* Each is NULL past the last. */
MS_API const char *ms_view_within_name(int within);
MS_API const char *ms_view_matrix_name(int matrix);

/* What is shown. */
typedef struct ms_view_source {
    const ms_objective *objective;
    const ms_names *names;
    const int32_t *labels; /* as ms_labels_renumber leaves them */
    int32_t clusters;
    /* The rest may be NULL, unless the look shows it. */
    const ms_silhouette *silhouettes;
    const ms_role *roles;
    const uint8_t *memberships; /* nodes × columns, where 255 is certain */
    int32_t columns;
    const ms_ensemble *ensemble;
    const ms_names *common_names; /* of a layered graph's nodes, in place of its pairs' */
    const ms_annotation *key;     /* sorts by class or by falling value, and the missing last */
    const uint8_t *colours;       /* of the clusters, if not those that they have without a past */
    const int32_t *ranks;         /* those of an earlier layout of the same graph, to save time */
} ms_view_source;

/* What a row calls a node. */
MS_API const char *ms_view_row_name(const ms_view_source *source, int32_t node);
/* The look, with the defaults in place of a matrix or a key that the source does not have. */
MS_API ms_view_look ms_view_possible(ms_view_look look, const ms_view_source *source);

/* The heatmap's rows are items: the nodes in order or, for MS_VIEW_BLOCKS, the clusters. Of a
 * layered graph it has the pairs of one layer; or for the allegiance, one to stand for each node.
 */
typedef struct ms_view_layout {
    int32_t nodes, clusters, items; /* that it has */
    bool of_clusters, in_file_order, of_all_layers;
    int32_t layer;
    double mean_silhouette; /* or NaN */
    int32_t *order;         /* the node at each position */
    int32_t *item; /* of each node; -1 if it is not there, or items are clusters and it has none */
    /* The clusters in order: each one's label, and its first position unless in file order.
     * `start` has one more entry, where the nodes without a cluster begin. */
    int32_t *sequence, *start;
    /* Each node's place in the dendrogram, or NULL if neither the source nor the look called for
     * it. It depends on the graph alone. */
    int32_t *ranks;
} ms_view_layout;

/* Neighbouring clusters differ in colour. The arrays come from the pool. */
MS_API ms_status ms_view_arrange(const ms_view_source *source, const ms_view_look *look,
                                 ms_pool *pool, ms_view_layout *layout, ms_context *context);
/* The position of an item's first node. `items` gives the end of the last. */
MS_API int32_t ms_view_position(const ms_view_layout *layout, int32_t item);

/* Sorts by falling key with NaN last, then by name where there are names, then by index. */
typedef struct ms_view_entry {
    double key;
    const char *name;
    int32_t index;
} ms_view_entry;

MS_API void ms_view_sort(ms_view_entry *entries, int32_t count);

/* A window on the heatmap, reduced to as many cells as there is room for. */

/* `count` items from `first`, divided among no more bins than that. */
typedef struct ms_view_span {
    int32_t first, count, bins;
    const int32_t *edges; /* the bins' first items and the end of the last, or NULL for even bins */
} ms_view_span;

/* With even bins. */
MS_API ms_view_span ms_view_span_of(int32_t first, int32_t count, int32_t most_bins);
/* Stretches the bins, so that each cluster that is large enough to see starts and ends at a
 * multiple of `unit` bins. No border moves by more than half of that. The edges come from the pool.
 */
MS_API ms_status ms_view_span_snap(const ms_view_layout *layout, int unit, ms_pool *pool,
                                   ms_view_span *span, ms_context *context);
/* A bin's first item. `bins` gives the end of the last. */
MS_API int32_t ms_view_span_item(ms_view_span span, int32_t bin);
/* An item's bin, or -1 if it lies outside. */
MS_API int32_t ms_view_span_bin(ms_view_span span, int32_t item);
/* The bin to draw at one of `places` even places along the span. */
MS_API int32_t ms_view_span_at(ms_view_span span, int place, int places);

typedef struct ms_view_picture {
    ms_view_span rows, columns;
    double *cells; /* rows.bins × columns.bins means */
    ms_view_scale scale;
} ms_view_picture;

/* Fills in a picture whose spans the caller has set, with cells from the pool. Memberships replace
 * the span of the columns with their own. */
MS_API ms_status ms_view_paint(const ms_view_source *source, const ms_view_look *look,
                               const ms_view_layout *layout, ms_pool *pool,
                               ms_view_picture *picture, ms_context *context);

/* The nodes of one bin. */
typedef struct ms_view_band {
    int32_t nodes;
    /* The worst misfit if the mean is negative, or else the strongest of the majority. */
    int32_t representative;
    double mean;                /* of the silhouettes, or NaN */
    ms_view_range spread, bulk; /* of them all, and without the lowest and highest tenth */
    double misfits;             /* the share of them that are negative */
} ms_view_band;

MS_API ms_view_band ms_view_summarize(const ms_view_source *source, const ms_view_layout *layout,
                                      ms_view_span span, int32_t bin);
/* The label that most of the bin's nodes have, if there is such a majority, or else one of them. */
MS_API int32_t ms_view_majority(const int32_t *labels, const ms_view_layout *layout,
                                ms_view_span span, int32_t bin);
/* Round ends for the axis of these silhouettes, which take in 0 and the bulk of the values.
 * Whatever lies beyond is drawn at the end. */
MS_API ms_view_range ms_view_silhouette_axis(const ms_view_band *bands, int32_t count);

/* An annotation or a feature, as a strip along the heatmap. */

enum { MS_VIEW_MAX_STRIPS = 8, MS_VIEW_NO_COLOUR = -1 };

typedef struct ms_view_strip {
    const ms_annotation *of;
    ms_view_span span;
    int slots; /* across a bin: its classes divide them by their shares, so a mixture shows */

    /* Of classes, and otherwise NULL. */
    int8_t *colours; /* of each: grey past the palette's number of them, and none without nodes */
    int8_t *cells;   /* bins × slots colours, with none for nodes that lack a class */
    /* The classes that have a colour of their own, for a legend. */
    int32_t in_order[MS_VIEW_COLOURS], by_size[MS_VIEW_COLOURS];
    int coloured;
    /* Of numbers. */
    double *intensities; /* of each bin's mean, from 0 to 1, or NaN */
    ms_view_range range; /* the means at those two ends */
} ms_view_strip;

/* Fills in a strip whose first three fields the caller has set, with arrays from the pool. A class
 * that is much the same as a cluster, by ms_clusters_follow, has its colour. The others have the
 * colours of classes, avoiding those `used` by other strips, which start as 0, while any are left.
 */
MS_API ms_status ms_view_paint_strip(const ms_view_layout *layout,
                                     const ms_view_colouring *clusters, unsigned *used,
                                     ms_pool *pool, ms_view_strip *strip, ms_context *context);

/* The best markers of the first clusters, against those clusters. */
typedef struct ms_marker_map {
    int32_t clusters, count;
    const ms_marker **markers; /* cluster by cluster, and best first */
    int32_t *ranks;            /* of each among those of its cluster here, from 0 */
    /* count × clusters: the mean in each cluster, from 0 at the marker's lowest to 1 at its
     * highest */
    double *levels;
} ms_marker_map;

enum { MS_MAX_MAPPED_CLUSTERS = 100 };

/* With at most so many markers of `each` cluster, of the labels that were described. `features` may
 * be NULL. The arrays come from the pool, and point into the description. */
MS_API ms_status ms_view_markers(const ms_features *features, const int32_t *labels,
                                 const ms_description *description, int32_t each, ms_pool *pool,
                                 ms_marker_map *map, ms_context *context);

/* Each node's weight to the nodes that have its label. */
MS_API void ms_view_inner_weights(const ms_graph *graph, const int32_t *labels, double *weights);

#endif
