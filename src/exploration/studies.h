/* The studies of an exploration: a shared object that, unlike others, changes, under its own lock.
 */
#ifndef MS_EXPLORATION_STUDIES_H
#define MS_EXPLORATION_STUDIES_H

#include <stdatomic.h>

#include "exploration/clustering.h"

/* One study: a shared object, whose last fields belong to the thread that runs it. */
typedef struct ms_study_job {
    ms_command kind;
    ms_provenance provenance;
    const ms_clustering *shown; /* when it began: what is tested, or whose pins are kept */
    atomic_bool saved;          /* a file holds its complete findings */

    const ms_workspace *workspace; /* these two are NULL if it was read from a file */
    ms_study *runs;
} ms_study_job;

/* The inside of an ms_findings, whose arrays are in its pool. */
typedef struct ms_whole_findings {
    ms_findings shown;
    ms_study_job *job;
} ms_whole_findings;

typedef struct ms_studies ms_studies;

/* Each of these three is NULL if memory runs out. The second holds what it is given. */
ms_studies *ms_studies_create(void);
ms_study_job *ms_study_job_create(ms_command kind, ms_provenance provenance,
                                  const ms_clustering *shown);
/* With room for so many partitions. */
ms_whole_findings *ms_findings_create(ms_study_job *job, int32_t partitions);

/* Holds the findings, in place of earlier ones of their job. False if memory runs out. */
bool ms_studies_keep(ms_studies *self, const ms_whole_findings *findings);
/* The complete ones of that node set, from 0, for ms_shared_drop; NULL past the last. */
const ms_whole_findings *ms_studies_complete_at(ms_studies *self, int node_set, size_t index);
int ms_studies_count_unsaved(ms_studies *self, int node_set);
void ms_studies_forget(ms_studies *self, int node_set);
/* For a new study. */
void ms_studies_make_room(ms_studies *self);
/* After its failure. */
void ms_studies_abandon(ms_studies *self, const ms_study_job *job);
/* A file now holds them. That counts only if they are complete. */
void ms_findings_note_saved(const ms_findings *findings);

#endif
