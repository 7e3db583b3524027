/* The inside of an ms_clustering, and the ways in which one comes from another. */
#ifndef MS_EXPLORATION_CLUSTERING_H
#define MS_EXPLORATION_CLUSTERING_H

#include <modscope/exploration.h>

enum { MS_NO_NODE = -1, MS_MANY_NODES = -2 };

/* What a search starts from, or keeps to. */
typedef enum ms_start {
    MS_START_AS_SET, /* by `init` and `pin` */
    MS_START_FROM_PARTITION,
    MS_START_FROM_PINS,
    MS_START_AT_RANDOM /* and with the pins */
} ms_start;

/* The command that gives a partition. No command gives an edit, but its `from` is still the last
 * partition before it that one gave, if any. */
typedef struct ms_derivation {
    ms_command command; /* MS_COMMAND_EXPLORE if none does */
    ms_provenance provenance;
    double resolution; /* of a sweep's level */
    ms_start start;
    const ms_clustering *from;       /* has that partition or those pins; NULL if there are none */
    bool relayed, finished_by_relay; /* evolve carried on after the method; and did better */
    int length;                      /* of the chain of `from` */
} ms_derivation;

/* Longer chains are cut, for each link holds a partition. */
enum { MS_MAX_DERIVATION = 16 };

/* A draft until it is finished. From then on it is known by its first field. */
typedef struct ms_draft {
    ms_clustering shown;
    int32_t *pin_groups; /* numbered as they first appear, and -1 if free; NULL without pins */
    bool opening;        /* nothing has been done yet: a run starts as it would in batch */
    bool by_hand;        /* it, or one that it came from, was edited */
    int32_t loose;       /* the node moved by hand and not pinned, which a run may move back */
    /* If the graph leaves nodes of a cluster without edges: the labels and pins, and nothing else,
     * from before they were taken out. */
    const ms_clustering *uncut;
    ms_derivation derivation;
    struct ms_appraised *appraised; /* a cache, which appraise.c guards */
} ms_draft;

static inline const ms_draft *ms_inside(const ms_clustering *clustering) {
    return (const ms_draft *)clustering;
}

/* For the caller to label, or NULL. It starts as a copy of `from`, if any, without a derivation. */
ms_draft *ms_draft_create(int32_t nodes, const ms_clustering *from);
/* Numbers and counts a draft. `graph` may be NULL. */
ms_status ms_draft_count(ms_draft *draft, const ms_graph *graph, ms_context *context);
/* Also colours it, after `before` if any, and scores it if `score` is NaN. A NULL draft is out of
 * memory. On failure the draft is dropped. */
ms_status ms_draft_finish(ms_draft *draft, const ms_workspace *of, const ms_clustering *before,
                          double score, ms_context *context);
/* Groups the pins by these labels. False if memory runs out. */
bool ms_draft_group_pins(ms_draft *draft, const int32_t *labels);
/* Holds what the derivation names, and works out its length. */
void ms_draft_set_derivation(ms_draft *draft, ms_derivation derivation);

/* These give drafts that are finished, for the caller to add an origin or a derivation. */

/* The `init` partition, or all nodes together but for those that `pin` sets apart. */
ms_status ms_clustering_opening(const ms_workspace *of, ms_draft **made, ms_context *context);
/* The labels that a method found from `start`, whose pins they keep. */
ms_status ms_clustering_derive(const ms_workspace *of, const ms_clustering *start,
                               const int32_t *labels, const ms_clustering *before, double score,
                               ms_draft **made, ms_context *context);
/* The same partition on another graph or objective over its nodes. It can be carried back whole. */
ms_status ms_clustering_carry(const ms_clustering *old, const ms_workspace *onto, ms_draft **made,
                              ms_context *context);

/* A draft in which the nodes that a transform took out are back with their clusters, or NULL. */
ms_draft *ms_clustering_restore(const ms_clustering *self);
/* Whether nodes that a transform took out bear pins or edits, which an export then lacks. */
bool ms_clustering_hides_edits(const ms_clustering *self);
bool ms_clustering_same_pins(const ms_clustering *left, const ms_clustering *right);
/* The columns `cluster`, `pinned` and, with `names`, `cluster_name`, as CSV that joins by position,
 * for free(); or NULL. A row is one line. With the workspace of a layered graph, `node` and `layer`
 * follow, by which it joins. */
char *ms_clustering_table(const ms_clustering *self, const char *const *names,
                          const ms_workspace *of);

/* From provenance.c. */

/* It borrows the workspace's settings. */
ms_provenance ms_provenance_of(const ms_workspace *workspace);
/* Whether two graphs, or the objectives on them, differ. `text` then says what `then` had. */
bool ms_provenance_differs(ms_provenance then, ms_provenance now, char *text, size_t size);
/* Whether they agree in all that a study of this kind reads, but for files of labels. */
bool ms_provenance_same_study(ms_command kind, ms_provenance left, ms_provenance right);
/* The method of a study, which ms_exploration_choose_method does not change. */
const char *ms_study_method(const ms_settings *settings);
/* The MS_STALE_* flags of all that the change from one to the other spoils. */
unsigned ms_settings_changes(const ms_settings *before, const ms_settings *after);

/* The static string of a word that may name an origin or a result's method, or NULL. */
const char *ms_known_origin(const char *word);
extern const char MS_EDITED[], MS_RELAYED[];

#endif
