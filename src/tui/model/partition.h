/* What is explored, and partitions of it. Both are shared objects. */
#ifndef TUI_MODEL_PARTITION_H
#define TUI_MODEL_PARTITION_H

#include "analysis/workspace.h"
#include "tui/model/provenance.h"

typedef struct subject {
    ms_workspace *workspace;
    provenance *provenance;
    char title[256];
    int name_length; /* enough for most of its names */
    /* Serial numbers. Subjects of one family have the same nodes, and those of one serial
     * the same scores and silhouettes. */
    int family, serial;
} subject;

/* Takes over the workspace, even on failure. `read` is as for provenance_create. */
ms_status subject_create(ms_workspace *workspace, const provenance *read, subject **made,
                         ms_context *context);

enum { NO_NODE = -1, MANY_NODES = -2 };

typedef struct partition {
    int32_t nodes, clusters;
    int32_t *labels; /* numbered as an export numbers them */
    bool *pinned;
    int32_t pins;
    int32_t *pin_groups; /* numbered as they first appear, and -1 if free; NULL without pins */
    int32_t *sizes;
    uint8_t *colours;
    double score, effective;
    const char *origin; /* a word or two for the status line, or NULL */
    bool opening;       /* nothing has been done yet: a run starts as it would in batch */
    int edit;           /* the serial number of the manual edit whose work it holds, or 0 */
    int32_t loose;      /* the node moved by hand and not pinned, which a run may move back */
    /* If the graph leaves nodes of a cluster without edges: the labels and pins, and nothing else,
     * from before they were taken out. */
    struct partition *uncut;

    /* A cache for the results panel, whose worker alone touches it. */
    int measured_subject, carried_subject;
    double mean_silhouette;
    struct partition *carried;
} partition;

/* A partition for the caller to label, or NULL. It starts as a copy of `from`, if any. */
partition *partition_draft(int32_t nodes, const partition *from);
/* Numbers, counts and colours a draft, after `before` if any, and scores it if `score` is NaN. A
 * NULL draft is out of memory. On failure the draft is dropped. */
ms_status partition_finish(partition *draft, const subject *of, const partition *before,
                           double score, ms_context *context);
/* The labels that a method found from `start`, whose pins they keep. */
ms_status partition_derive(const subject *of, const partition *start, const int32_t *labels,
                           const partition *before, double score, partition **made,
                           ms_context *context);
/* A draft in which the nodes that a transform took out are back with their clusters, or NULL. */
partition *partition_restore(const partition *self);
/* The same partition on another graph or objective over its nodes. It can be carried back whole. */
ms_status partition_carry(const partition *old, const subject *onto, partition **made,
                          ms_context *context);
/* Groups the pins by these labels. False if memory runs out. */
bool partition_group_pins(partition *self, const int32_t *labels);
/* Whether nodes that a transform took out bear pins or edits, which an export then lacks. */
bool partition_hides_edits(const partition *self);

bool partition_same_pins(const partition *left, const partition *right);
bool partition_equals(const partition *left, const partition *right);
ms_view_source partition_source(const partition *self, const subject *of);

#endif
