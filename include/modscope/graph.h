/* Weighted graphs, their node names, and the ways to make one graph from another. */
#ifndef MODSCOPE_GRAPH_H
#define MODSCOPE_GRAPH_H

#include <modscope/base.h>
#include <modscope/points.h>

/* A graph never changes once built, so any number of threads may share it. It comes from a dataset
 * (see ms_load and ms_load_arrays), from points, or from another graph. */
typedef struct ms_graph ms_graph;

typedef struct ms_graph_info {
    int32_t nodes, isolated;
    int64_t edges;       /* an undirected edge once */
    double total_weight; /* likewise */
    bool directed, is_signed, bipartite, dense;
    /* If it joins approximate neighbours, their share of the true ones on a sample; else 0. */
    double recall;
} ms_graph_info;

/* The graph among the given distinct nodes, which are numbered in the order given. */
MS_API ms_status ms_graph_induce(const ms_graph *graph, const int32_t *nodes, int32_t count,
                                 ms_graph **subgraph, ms_context *context);
MS_API void ms_graph_free(ms_graph *graph);

MS_API const ms_graph_info *ms_graph_describe(const ms_graph *graph);
/* For a node that the graph lacks, these three give NaN, true and -1. */
MS_API double ms_graph_weight(const ms_graph *graph, int32_t from, int32_t to);
MS_API bool ms_graph_is_isolated(const ms_graph *graph, int32_t node);
/* 0 or 1 in a bipartite graph, and 0 in any other. */
MS_API int ms_graph_side(const ms_graph *graph, int32_t node);

enum { MS_REQUIRE_SYMMETRIC = 1, MS_REQUIRE_NO_LOOPS = 2, MS_REQUIRE_BINARY = 4 };

/* MS_OK if the matrix is square, finite, non-negative, has a mean above 1e-15 and meets the
 * MS_REQUIRE_* flags; otherwise the error says what is wrong and where. Loading never calls it. */
MS_API ms_status ms_check_adjacency(int32_t rows, int32_t columns, const double *weights,
                                    unsigned requirements, ms_context *context);

typedef enum ms_negative { MS_NEGATIVE_KEEP, MS_NEGATIVE_ABS, MS_NEGATIVE_DROP } ms_negative;

/* Applied in the order of the fields. All zeros changes nothing. */
typedef struct ms_transform {
    bool normalize; /* covariance to correlation */
    bool symmetrize;
    ms_negative negative;
    double threshold; /* drop the weights of smaller magnitude */
    double sparsify;  /* keep this fraction of the pairs, heaviest first; 0 keeps all */
    bool binarize;
} ms_transform;

MS_API bool ms_transform_is_identity(const ms_transform *transform);
/* `normalize` divides by the diagonal that the graph was built with, whether it was kept or not. */
MS_API ms_status ms_graph_transform(const ms_graph *graph, const ms_transform *transform,
                                    ms_graph **result, ms_context *context);

typedef enum ms_similarity {
    MS_SIMILARITY_KNN,
    MS_SIMILARITY_CORRELATION,
    MS_SIMILARITY_COVARIANCE,
    MS_SIMILARITY_COSINE
} ms_similarity;

/* How points become a graph. All zeros is the default neighbour graph. */
typedef struct ms_construction {
    ms_similarity similarity;
    int32_t neighbors; /* 0 means 15, or √n if that is smaller */
    bool keep_diagonal;
    ms_metric metric; /* by which features are neighbours */
    bool exact;       /* however many the points */
} ms_construction;

MS_API ms_status ms_graph_from_points(const ms_points *points, const ms_construction *construction,
                                      ms_graph **graph, ms_context *context);

/* Distinct node names, in node order. They are the input's bytes, and may not be valid UTF-8. */
typedef struct ms_names ms_names;

/* Copies `count` distinct strings. With NULL for `texts`, the names are the numbers from 0. */
MS_API ms_status ms_names_create(const char *const *texts, int32_t count, ms_names **names,
                                 ms_context *context);
MS_API void ms_names_free(ms_names *names);
MS_API int32_t ms_names_count(const ms_names *names);
/* NULL if there is no such node. */
MS_API const char *ms_names_get(const ms_names *names, int32_t node);
/* The node of that name, or -1. */
MS_API int32_t ms_names_find(const ms_names *names, const char *name);

#endif
