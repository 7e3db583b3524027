/* The names of clusters. A name is kept with the nodes that it was given to, and not with a
 * partition: each partition shows it on the cluster that continues those nodes. So it waits out a
 * random start or another resolution, and is back when its cluster is. */
#ifndef MS_EXPLORATION_NAMING_H
#define MS_EXPLORATION_NAMING_H

#include <modscope/exploration.h>

typedef struct ms_cluster_name {
    const char *text;
    int serial; /* from ms_next_serial when it was given by hand; 0 if it came from a file */
} ms_cluster_name;

/* A shared object. NULL is one without names. */
struct ms_naming {
    int32_t nodes, count;
    ms_cluster_name *names;
    int32_t *of_node; /* each node's name, or -1 */
};

/* With room for so many names, and with no node named; or NULL. */
ms_naming *ms_naming_create(int32_t nodes, int32_t room);
/* Appends a copy. False if memory runs out. */
bool ms_naming_add(ms_naming *self, ms_cluster_name name);
/* The name of each cluster, by its place in the naming, or -1. The array comes from the pool. */
ms_status ms_naming_match(const ms_naming *self, const ms_clustering *of, ms_pool *pool,
                          int32_t **matched, ms_context *context);
/* How many of its names were given by hand after that serial. */
int ms_naming_count_since(const ms_naming *self, int serial);

/* The names that the file of `init` gives its clusters, or NULL. */
ms_status ms_naming_of_start(const ms_workspace *workspace, const ms_naming **made,
                             ms_context *context);

/* New names for some of the clusters of a partition. */
typedef struct ms_renaming {
    const int32_t *labels;
    int32_t clusters;
    ms_cluster_name *given; /* of each cluster. One without a text stays as it is. */
    bool *retired;          /* of each old name: no node keeps it */
} ms_renaming;

/* A naming in which those clusters have just their new names; NULL if no name is left. */
ms_status ms_naming_revise(const ms_naming *old, int32_t nodes, const ms_renaming *change,
                           const ms_naming **made, ms_context *context);

#endif
