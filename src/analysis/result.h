/* The inside of an ms_result, which is a shared object, and the commands that fill one. */
#ifndef MS_ANALYSIS_RESULT_H
#define MS_ANALYSIS_RESULT_H

#include <jansson.h>

#include "analysis/workspace.h"
#include "base/context.h"

enum { MS_MAX_TABLES = 10 };

struct ms_result {
    ms_settings *settings;
    const ms_listener *listener; /* of the call that is at work on it, or NULL */
    bool by_hand;                /* its partition was edited in an exploration */
    bool holds_search;           /* it cost a search, so no cancellation may lose it */

    const int32_t *labels; /* of a command that makes no assessment of them, or NULL */
    /* Of layers or many files: their labels, end to end, and what sums them up for each node. */
    ms_ensemble ensemble;
    const ms_names *ensemble_names;
    const int32_t *group;
    const double *flexibility;
    const char *const *cluster_names; /* NULL unless one has a name */
    ms_assignment named;              /* the first of LABELS that names its clusters, or zeros */
    json_t *summary;
    struct {
        const char *name;
        ms_table table;
    } tables[MS_MAX_TABLES];
    int table_count;
    char *notes;
    size_t notes_length, notes_capacity;
    bool lost_a_note; /* for want of memory */

    /* What the tables point into, besides the result's pool. Each may be NULL. */
    ms_workspace *workspace;
    ms_assessment *assessment;
    ms_description *description;
    ms_study *study;
    ms_labeling *given;
    ms_labeling **files; /* the operands of `compare` */
    size_t file_count;
    ms_partition_list partitions;
    ms_comparison *comparison;
    ms_names *united_names; /* the nodes of many files */
    json_t *rows;
    ms_view_trace *trace;
};

/* Copies the settings. Even after a failure, what it stores is for ms_result_finish. */
ms_status ms_result_create(const ms_settings *settings, const ms_listener *listener,
                           ms_result **result, ms_context *context);
/* Ends a call that filled the result: frees it unless all went well, and returns how it went. */
ms_status ms_result_finish(ms_result **result, ms_status status, ms_context *context);

/* One line, which is escaped. */
void ms_result_note(ms_result *self, const char *format, ...) MS_PRINTF(2, 3);
/* Lines that are already safe to show. */
void ms_result_add_notes(ms_result *self, const char *lines);
static inline const char *ms_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

/* The ms_column of one field of an array of structs. */
#define MS_FIELD_COLUMN(heading, kind, array, field)                                               \
    {                                                                                              \
        .title = (heading), .type = MS_COLUMN_##kind, .values = &(array)->field,                   \
        .stride = sizeof *(array)                                                                  \
    }

/* Copies the columns, whose values must last as long as the result. `name` is an output setting. A
 * table that begins with the workspace's names also gets their graph, and the layers of pairs. */
ms_status ms_result_add_table(ms_result *self, const char *name, int64_t rows,
                              const ms_column *columns, size_t count, ms_context *context);

/* From tables.c: those with a row for each node. */
ms_status ms_add_assignments(ms_result *self, const ms_assignment *assignment, ms_context *context);
ms_status ms_add_memberships(ms_result *self, const double *memberships, int32_t count,
                             ms_context *context);
/* A column for each level of the sweep so far, which must last as long as the result. */
ms_status ms_add_partitions(ms_result *self, const ms_sweep *sweep, ms_context *context);

/* From commands/. Each fills a result, whose workspace is open unless it is for `compare` or for
 * many files, and whose summary describes the input. */
typedef ms_status ms_command_work(ms_result *self, ms_context *context);
ms_command_work ms_run_cluster, ms_run_many, ms_run_score, ms_run_compare, ms_run_significance,
    ms_run_consensus, ms_run_sweep, ms_run_describe, ms_run_info;

/* Does the work, deaf to cancellation if the result holds a search. */
ms_status ms_result_persist(ms_result *self, ms_command_work *work, ms_context *context);
/* ms_analyze after its checks. */
ms_status ms_run_command(const ms_settings *settings, const ms_listener *listener,
                         ms_result **result, ms_context *context);
/* The search of `cluster`, with its notes and its part of the summary. The result owns the labels.
 */
ms_status ms_find_partition(ms_result *self, int32_t **found, ms_context *context);
/* Assesses the partition, and adds its table, its part of the summary, and its notes. */
ms_status ms_add_partition(ms_result *self, const ms_assignment *assignment, ms_context *context);
/* The agreement of the result's labels with the workspace's reference. */
ms_command_work ms_add_reference;
/* Reads a LABELS operand into `given`, in place of any before. */
ms_status ms_read_given(ms_result *self, const char *path, ms_context *context);
/* Runs the command's study to the end. */
ms_status ms_run_study(ms_result *self, const ms_study_input *input, ms_context *context);
void ms_note_agreement(ms_result *self, const char *other, const ms_comparison *comparison);

#endif
