/* The partitions of many files, kept until all are found and can be given one set of labels. */
#ifndef MS_ANALYSIS_COMMANDS_MATCHED_H
#define MS_ANALYSIS_COMMANDS_MATCHED_H

#include "analysis/result.h"

/* Start from {0}. */
typedef struct ms_matched {
    struct ms_kept_file *files;
    size_t count, capacity;
    ms_names *nodes; /* of all the files */
    bool unrelated;  /* some file has other nodes, so none is kept */
    ms_pool pool;
} ms_matched;

/* Keeps the result's partition and, if it was written to `path`, its table. */
ms_status ms_matched_add(ms_matched *self, const ms_result *result, const char *path,
                         ms_context *context);
/* Matches the labels, writes those tables again, and gives the whole result its ensemble. */
ms_status ms_matched_finish(ms_matched *self, ms_result *whole, ms_context *context);
void ms_matched_release(ms_matched *self);

#endif
