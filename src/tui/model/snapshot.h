/* The state of a session as the screen sees it: a shared object. */
#ifndef TUI_MODEL_SNAPSHOT_H
#define TUI_MODEL_SNAPSHOT_H

#include "tui/model/partition.h"

enum { MOST_DEPTH = 12, MOST_RESULTS = 99, MOST_CANDIDATES = 64 };
/* Of one level: the edits that are listed, and with them the partition shown. */
enum { MOST_EDITS = 16, MOST_UNSAVED = MOST_EDITS + 1 };

/* A partition that the user may want to return to. */
typedef struct result {
    partition *partition;
    int number; /* from 1 */
    const char *method;
    provenance *provenance;
    int64_t steps;
    double seconds; /* NaN unless it came from a run */
} result;

typedef struct candidate {
    int32_t cluster; /* of the partition shown, or -1 for one that has no nodes */
    bool own, chosen;
    double gain, chance;
} candidate;

/* Manual edits that no export holds. */
typedef struct unsaved {
    subject *subject;
    partition *partition;
} unsaved;

typedef struct snapshot {
    subject *subject;
    partition *shown;
    const ms_settings *settings; /* the subject's */
    int depth;                   /* how many clusters have been opened, one inside another */
    int families[MOST_DEPTH];    /* of the whole graph, and of each of those */

    const ms_method_info *method; /* of the step, or else of the next run */
    bool hands_over;              /* evolve carries on after the trace's method */
    ms_view_trace trace;
    bool following; /* the partition shown is the run's, rather than one put in its place */
    bool lagging; /* it is that of an earlier step, for the run is going too fast to keep up with */
    bool leapt;   /* the last order's steps changed many labels at once */
    ms_step step; /* without its candidates */
    candidate candidates[MOST_CANDIDATES]; /* the one chosen, and the likeliest of the rest */
    int candidate_count;
    uint8_t *memberships; /* NULL unless the step has them */
    int32_t columns;

    double best; /* seen in this exploration, under this objective */
    result results[MOST_RESULTS];
    int result_count;
    unsaved unsaved[MOST_DEPTH * MOST_UNSAVED];
    int unsaved_count;
    bool shows_unsaved;
} snapshot;

#endif
