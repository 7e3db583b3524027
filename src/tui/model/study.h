/* Significance, consensus and sweeps, which fill in on screen as they run. */
#ifndef TUI_MODEL_STUDY_H
#define TUI_MODEL_STUDY_H

#include <stdatomic.h>

#include "tui/model/snapshot.h"

/* A shared object, whose last three fields belong to the worker that pursues it. */
typedef struct study {
    ms_command kind;
    subject *subject;
    partition *shown;     /* when it began: what is tested, or whose pins are kept */
    atomic_bool exported; /* when it was complete */

    ms_study *runs;
    partition **partitions; /* one for each level of a sweep, or the latest consensus */
    int32_t partition_count;
} study;

/* What a study has found so far, in the field of its kind: a shared object. */
typedef struct findings {
    study *study;
    const char *method;
    bool complete;
    double progress;
    ms_significance significance;
    ms_consensus consensus;
    ms_sweep sweep;
    partition **partitions;
    int32_t partition_count;
} findings;

/* NULL if memory runs out. */
study *study_create(ms_command kind, const snapshot *now);
/* Whether a new study would be of the same thing. */
bool study_is_of(const study *self, const subject *of, const partition *shown);
bool study_is_current(const study *self, const snapshot *now);
/* Whether they are complete, and in no file. */
bool findings_are_unsaved(const findings *self);
void findings_note_export(const findings *self);
/* Writes the partitions of a sweep. The result has the notes, and is to be freed in any case. */
ms_status export_sweep(const findings *found, const char *path, ms_result **made,
                       ms_context *context);
/* A worker's task: posts findings until the study ends, and can take up a cancelled one. */
ms_status study_pursue(void *job, ms_context *context);

#endif
