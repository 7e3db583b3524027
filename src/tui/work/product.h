/* What workers derive from a snapshot for the screen to draw: silhouettes, the heatmap, and the
 * panels' figures. Each is a shared object that remembers the request it answers, so the screen can
 * tell when it has gone stale. */
#ifndef TUI_WORK_PRODUCT_H
#define TUI_WORK_PRODUCT_H

#include <modscope/exploration.h>
#include <modscope/map.h>

typedef struct product product;

/* The part of the heatmap that is shown, in items, and the cells that it has. */
typedef struct window {
    int32_t top, rows, left, columns;
    int height, width, strip_width;
    int pixel_height, pixel_width; /* of all those cells, or 0 without graphics */
} window;

/* Fields that the task does not read stay zero. */
typedef struct request {
    ms_status (*task)(product *made, ms_context *context);

    /* These change as a run goes on. */
    const ms_workspace *workspace;
    const ms_clustering *shown;
    product *measured; /* by measures_compute; perhaps of an earlier const ms_clustering */
    product *trusted;  /* by trust_compute, of this very partition; or NULL */
    product *placed;   /* by places_compute */
    const ms_snapshot *snapshot;
    const ms_findings *findings;

    /* These change at the user's word. */
    const ms_naming *naming;
    const ms_settings *settings; /* of the strips, or of a preview */
    const char *path;            /* shared too */
    const ms_clustering *other;
    ms_view_look look;
    window window;
    ms_map_window map_window;
    int32_t node;
    int sort;
    bool reversed;
} request;

bool request_same_wishes(const request *left, const request *right);
bool request_equals(const request *left, const request *right);

struct product {
    request request;
    product *base;             /* an earlier one that the task may borrow from, or NULL */
    void *data;                /* the task's own, from the product's pool */
    ms_comparison *comparison; /* these four are freed with the product */
    ms_assessment *assessment;
    ms_description *description;
    ms_preview *preview;
    const char *const *cluster_names; /* of the request's partition, by its naming; or NULL */

    /* The rows of a table, in order: what each stands for, and a node of it or -1. */
    int32_t rows, *items, *nodes;
};

/* NULL if memory runs out. */
product *product_create(const request *wanted, product *base);
/* A worker's task. */
ms_status product_make(void *job, ms_context *context);
/* Zeroed room for the product's data. */
ms_status product_reserve(product *made, size_t size, ms_context *context);

typedef struct measures {
    const ms_silhouette *silhouettes;
    const ms_role *roles;
    double mean;
    int32_t worst; /* the node of the lowest silhouette, or 0 */
} measures;

/* What pictures are made from. All but the first two may be NULL. */
ms_view_source source_of(const ms_workspace *workspace, const ms_clustering *shown,
                         const ms_assessment *measured, const ms_snapshot *step,
                         const ms_findings *consensus);

/* Of the request's workspace and partition. */
ms_status measures_compute(product *made, ms_context *context);
/* Likewise: an ms_cluster_trust for each cluster. */
ms_status trust_compute(product *made, ms_context *context);

#endif
