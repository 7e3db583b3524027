/* What is explored, and partitions of it. Both are shared objects. */
#ifndef TUI_MODEL_PARTITION_H
#define TUI_MODEL_PARTITION_H

#include "app/workspace.h"
#include "base/shared.h"
#include "view/layout.h"

typedef struct subject {
    app_workspace *workspace;
    app_settings settings; /* those that it was made with */
    char title[256];
    int name_length; /* enough for most of its names */
    /* Serial numbers. Subjects of one family have the same nodes. */
    int family, serial;
} subject;

/* Takes over the workspace, even on failure. */
ms_status subject_create(app_workspace *workspace, const app_settings *settings, subject **made,
                         ms_context *context);

typedef struct partition {
    int32_t nodes, clusters;
    int32_t *labels; /* numbered as an export numbers them */
    bool *pinned;
    int32_t pins;
    int32_t *sizes;
    uint8_t *colours;
    double score, effective;
    const char *origin; /* a word or two for the status line, or NULL */
    bool opening;       /* nothing has been done yet: a run starts as it would in batch */
    int edit;           /* the serial number of the last manual edit that led to it, or 0 */

    /* A cache for the results panel, whose worker alone touches it. */
    int measured_subject;
    double mean_silhouette;
} partition;

/* A partition for the caller to label, or NULL. It starts as a copy of `from`, if any. */
partition *partition_draft(int32_t nodes, const partition *from);
/* Numbers, counts and colours a draft, after `before` if any, and scores it if `score` is NaN. A
 * NULL draft is out of memory. On failure the draft is dropped. */
ms_status partition_finish(partition *draft, const subject *of, const partition *before,
                           double score, ms_context *context);
/* A new partition with these labels and no pins. */
ms_status partition_create(const subject *of, const int32_t *labels, const partition *before,
                           double score, partition **made, ms_context *context);

bool partition_equals(const partition *left, const partition *right);
/* The labels of the pinned nodes and -1 for the rest, from the pool; NULL if there are no pins. */
int32_t *partition_pins(const partition *self, ms_pool *pool);
view_source partition_source(const partition *self, const subject *of);

#endif
